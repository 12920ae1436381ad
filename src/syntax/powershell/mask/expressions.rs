//! Masks expressions, and the types and strings in them.

use super::{FILLER, Fault, Inside, Scanned, Scanner};
use crate::syntax::powershell::tokens::{self, byte_at, is_name, name_end};

impl Scanner<'_> {
    pub(super) fn expression(&mut self) -> Scanned {
        let mut wants_operand = false;
        loop {
            self.blanks(wants_operand || self.is_bracketed())?;
            let (first, second) = (self.peek(0), self.peek(1));
            wants_operand = true;
            match first {
                0 | b'\n' | b';' | b'|' | b'&' | b')' | b']' | b'}' => return Ok(()),
                b'=' => {
                    self.at += 1;
                    self.blanks(true)?;
                    return self.value();
                }
                b'-' if second.is_ascii_alphabetic() => {
                    let end = name_end(self.source, self.at + 1);
                    // The grammar lacks the operators that only add a way to treat case.
                    if [&b"-cin"[..], b"-cnotin", b"-iin", b"-inotin"]
                        .iter()
                        .any(|rare| rare.eq_ignore_ascii_case(&self.source[self.at..end]))
                    {
                        self.masked.text[self.at..self.at + 2].copy_from_slice(b" -");
                    }
                    self.at = end;
                }
                b'+' | b'-' if second == first => (self.at, wants_operand) = (self.at + 2, false),
                _ if self.redirection()? => wants_operand = false,
                _ if first.is_ascii_alphabetic() => {
                    let is_in = self.keyword() == "in";
                    self.at = name_end(self.source, self.at);
                    if is_in {
                        self.blanks(true)?;
                        return self.value();
                    }
                    wants_operand = false;
                }
                // The grammar takes `1..3` for a command. A product is as unknown as a range.
                b'.' if second == b'.' => {
                    self.masked.text[self.at..self.at + 2].copy_from_slice(b" *");
                    self.at += 2;
                }
                _ if b"$@([{'\"".contains(&first) || first.is_ascii_digit() => {
                    self.operand()?;
                    while self.suffix()? {}
                    wants_operand = false;
                }
                _ => self.at += 1,
            }
        }
    }

    /// What is assigned, or looped over.
    fn value(&mut self) -> Scanned {
        self.deeper(|scanner| match scanner.inside {
            Inside::List => scanner.pipeline(),
            _ => scanner.recorded_statement(),
        })
    }

    /// Passes a member, a call or an index, if one is at hand.
    pub(super) fn suffix(&mut self) -> Scanned<bool> {
        let length = match (self.peek(0), self.peek(1)) {
            (b'[', _) if tokens::type_end(self.source, self.at).is_none() => {
                return self.brackets(Inside::List).map(|()| true);
            }
            (b':', b':') => 2,
            (b'.', next) if is_name(next) || b"$('\"\r\n".contains(&next) => 1,
            _ => return Ok(false),
        };
        self.at += length;
        self.blanks(true)?;
        let end = name_end(self.source, self.at);
        if end == self.at {
            self.operand()?;
        } else if byte_at(self.source, end) == b'{' {
            self.at = end;
        } else {
            self.overwrite(end, FILLER);
        }
        if self.peek(0) == b'(' {
            self.brackets(Inside::List)?;
        }
        Ok(true)
    }

    /// Passes `[Name(arguments)]` as if it were a type, if it is at hand.
    pub(super) fn attribute(&mut self) -> Scanned<bool> {
        let start = self.at;
        let name = self.source[start + 1..]
            .iter()
            .take_while(|&&byte| is_name(byte) || byte == b'.')
            .count();
        if name == 0 || self.peek(1 + name) != b'(' {
            return Ok(false);
        }
        self.brackets(Inside::List)?;
        self.blot(start + 1..self.at - 1);
        Ok(true)
    }

    pub(super) fn operand(&mut self) -> Scanned {
        let start = self.at;
        match (self.peek(0), self.peek(1)) {
            (b'$' | b'@', b'(') | (b'@', b'{') => {
                self.at += 1;
                return self.brackets(if self.peek(0) == b'(' {
                    Inside::Statements
                } else {
                    Inside::Entries
                });
            }
            (b'(', _) => return self.brackets(Inside::Group),
            (b'{', _) => {
                self.brackets(Inside::Statements)?;
                // The grammar has no empty script block.
                if self.masked.text[start + 1..self.at - 1]
                    .trim_ascii()
                    .is_empty()
                {
                    self.fill(start..self.at, FILLER);
                    self.masked.text[start] = b'$';
                }
            }
            (b'[', _) => match tokens::type_end(self.source, start) {
                Some(end) => {
                    self.fill(start + 1..end - 1, FILLER);
                    self.at = end;
                }
                None if self.attribute()? => {}
                None => return self.brackets(Inside::List),
            },
            (b'\'' | b'"', _) | (b'@', b'\'' | b'"') => return self.string(),
            (b'$' | b'@', _) => {
                self.at += 1;
                self.overwrite(
                    tokens::variable_end(self.source, start).unwrap_or(self.at),
                    FILLER,
                );
            }
            (b'0'..=b'9', _) => {
                let mut end = name_end(self.source, start);
                if byte_at(self.source, end) == b'.'
                    && byte_at(self.source, end + 1).is_ascii_digit()
                {
                    end = name_end(self.source, end + 1);
                }
                self.overwrite(end, b'1');
            }
            _ => {}
        }
        Ok(())
    }

    /// Every string becomes a plain one. Only the code inside it is left for the grammar.
    fn string(&mut self) -> Scanned {
        let start = self.at;
        let here = tokens::here_string_start(self.source, start);
        let quote = self.peek(usize::from(self.peek(0) == b'@'));
        let mut shown = b'\'';
        self.overwrite(
            here.map_or(start + 1 + usize::from(self.peek(0) == b'@'), |here| {
                here.1 - 1
            }),
            b'.',
        );
        loop {
            let plain = self.source[self.at..]
                .iter()
                .take_while(|&&byte| byte != quote && !b"\n`$".contains(&byte));
            self.overwrite(self.at + plain.count(), b'.');
            let length = match (self.peek(0), self.peek(1)) {
                _ if self.at >= self.source.len() => return Err(Fault::Unclosed(start)),
                (b'\n', next) if here.is_some() && next == quote && self.peek(2) == b'@' => {
                    self.overwrite(self.at + 3, b'.');
                    break;
                }
                (byte, next) if byte == quote && here.is_none() && next != quote => {
                    self.at += 1;
                    break;
                }
                (byte, _) if byte == quote && here.is_none() => 2,
                (b'`', next) if quote == b'"' && next != b'\n' => 2,
                (b'$', b'(')
                    if quote == b'"'
                        && tokens::plain_subexpression_end(self.source, self.at).is_none() =>
                {
                    shown = b'"';
                    self.operand()?;
                    0
                }
                _ => 1,
            };
            self.overwrite(self.at + length, b'.');
        }
        (self.masked.text[start], self.masked.text[self.at - 1]) = (shown, shown);
        Ok(())
    }
}
