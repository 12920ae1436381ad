//! Masks statements, and the commands in them.

use super::{FILLER, Inside, Scanned, Scanner};
use crate::syntax::powershell::tokens::{self, byte_at, ends_word, is_name, name_end};

impl Scanner<'_> {
    /// The word at hand in lower case, if it is short enough to be a keyword.
    pub(super) fn keyword(&self) -> String {
        let end = name_end(self.source, self.at);
        let next = byte_at(self.source, end);
        match end - self.at <= "dynamicparam".len()
            && (ends_word(next) || b"[$@\"'#".contains(&next))
        {
            true => String::from_utf8_lossy(&self.source[self.at..end]).to_ascii_lowercase(),
            false => String::new(),
        }
    }

    pub(super) fn recorded_statement(&mut self) -> Scanned {
        let start = self.at;
        if self.statement()? {
            self.masked.statements.push(start..self.at);
        }
        Ok(())
    }

    /// Says whether it is a whole statement, and not just a part of a function.
    fn statement(&mut self) -> Scanned<bool> {
        if self.peek(0) == b':' && is_name(self.peek(1)) {
            self.overwrite(name_end(self.source, self.at + 1), b'\t');
            self.blanks(true)?;
        }
        // The grammar takes a second attribute for a cast, so all become one.
        let start = self.at;
        while self.peek(0) == b'[' && self.attribute()? {
            self.blot(start + 1..self.at - 1);
            self.blanks(true)?;
        }
        let keyword = self.keyword();
        match keyword.as_str() {
            "if" | "try" | "do" | "while" | "for" | "foreach" | "switch" | "trap" | "function"
            | "filter" | "class" => self.compound(keyword)?,
            "begin" | "process" | "end" | "dynamicparam" => {
                return self.compound(keyword).map(|()| false);
            }
            "param" => {
                self.at += keyword.len();
                self.blanks(true)?;
                if self.peek(0) == b'(' {
                    self.brackets(Inside::List)?;
                    self.break_line();
                }
                return Ok(false);
            }
            "using" => self.overwrite(self.line_end(), b'\t'),
            "enum" => {
                let start = self.at;
                self.at += keyword.len();
                self.head_and_block(&keyword)?;
                self.erase(start);
            }
            "break" | "continue" => {
                self.at += keyword.len();
                self.blanks(false)?;
                self.overwrite(name_end(self.source, self.at), b'\t');
            }
            "return" | "throw" | "exit" => {
                self.at += keyword.len();
                self.blanks(false)?;
                self.pipeline()?;
            }
            _ => self.pipeline()?,
        }
        Ok(true)
    }

    /// A keyword with its head and its block, and the clauses that go with it.
    fn compound(&mut self, mut keyword: String) -> Scanned {
        loop {
            self.at += keyword.len();
            if !self.head_and_block(&keyword)? {
                return Ok(());
            }
            let (end, directives) = (self.at, self.masked.directives.len());
            self.blanks(true)?;
            let next = self.keyword();
            if matches!((&*keyword, &*next), ("do", "while" | "until")) {
                self.at += next.len();
                self.blanks(true)?;
                return if self.peek(0) == b'(' {
                    self.brackets(Inside::Group)
                } else {
                    Ok(())
                };
            }
            if !matches!(
                (&*keyword, &*next),
                ("if" | "elseif", "elseif" | "else") | ("try" | "catch", "catch" | "finally")
            ) {
                self.masked.text[end..self.at].copy_from_slice(&self.source[end..self.at]);
                self.masked.directives.truncate(directives);
                self.at = end;
                return Ok(());
            }
            keyword = next;
        }
    }

    /// Says whether there was a block.
    fn head_and_block(&mut self, keyword: &str) -> Scanned<bool> {
        let (head, block) = match keyword {
            "switch" => (Inside::Group, Inside::Clauses),
            "if" | "elseif" | "while" => (Inside::Group, Inside::Statements),
            "class" => (Inside::List, Inside::Members),
            "enum" => (Inside::List, Inside::Entries),
            _ => (Inside::List, Inside::Statements),
        };
        loop {
            self.blanks(true)?;
            match self.peek(0) {
                b'{' => return self.brackets(block).map(|()| true),
                b'(' => self.brackets(head)?,
                b'[' => self.operand()?,
                b',' | b':' => self.at += 1,
                b'-' => self.at = name_end(self.source, self.at + 1),
                byte if ends_word(byte) => return Ok(false),
                _ => {
                    let word = self.source[self.at..].iter().take_while(|&&byte| {
                        !ends_word(byte) && (keyword != "class" || byte != b':')
                    });
                    self.overwrite(self.at + word.count(), FILLER);
                }
            }
        }
    }

    pub(super) fn pipeline(&mut self) -> Scanned {
        let mut is_first = true;
        loop {
            if !is_first || self.starts_command() {
                self.command()?
            } else {
                self.expression()?
            }
            is_first = match (self.peek(0), self.peek(1)) {
                (b'|', b'|') | (b'&', b'&') => true,
                (b'|', _) => false,
                (b'\n', _) if self.source[self.at..].trim_ascii_start().starts_with(b"|") => {
                    self.blanks(true)?;
                    false
                }
                _ => return Ok(()),
            };
            self.at += if is_first { 2 } else { 1 };
            self.blanks(true)?;
        }
    }

    /// Whatever cannot start an expression names a command, even a parameter that lost its line.
    fn starts_command(&self) -> bool {
        match (self.peek(0), self.peek(1)) {
            (b'.', next) => !next.is_ascii_digit(),
            (b'-', next) if next.is_ascii_alphabetic() => {
                let word = &self.source[self.at + 1..name_end(self.source, self.at + 1)];
                let unary = ["not", "bnot", "join", "split", "csplit", "isplit"];
                !unary
                    .iter()
                    .any(|operator| word.eq_ignore_ascii_case(operator.as_bytes()))
            }
            (b']', _) => self.inside != Inside::List,
            (b'+' | b'-', b'=') => true,
            (first, _) => first.is_ascii_alphabetic() || b"_%?\\/&=:*`".contains(&first),
        }
    }

    fn command(&mut self) -> Scanned {
        if self.peek(0) == b'&'
            || self.peek(0) == b'.' && (ends_word(self.peek(1)) || b"$\"'".contains(&self.peek(1)))
        {
            self.at += 1;
            self.blanks(false)?;
            let start = self.at;
            self.argument()?;
            if tokens::path_end(self.source, start) == Some(self.at) && self.source[start] == b'$' {
                self.blot(start..self.at);
            }
        } else {
            self.word()?;
        }
        loop {
            self.blanks(self.is_bracketed())?;
            match (self.peek(0), self.peek(1)) {
                (0 | b'\n' | b';' | b'|' | b'&' | b')' | b'}', _) => return Ok(()),
                // The lowering finds the comma between the two arguments.
                (b',', _) => {
                    self.overwrite(self.at + 1, b' ');
                    self.blanks(true)?;
                }
                (b'-', b'-') if self.peek(2) == b'%' => self.verbatim(),
                (b'-', letter) if letter.is_ascii_alphabetic() => {
                    let end = name_end(self.source, self.at + 1);
                    match byte_at(self.source, end) {
                        b':' => self.at = end + 1,
                        next if ends_word(next) => self.at = end,
                        _ => self.word()?,
                    }
                }
                _ if self.redirection()? => {}
                _ => self.argument()?,
            }
        }
    }

    /// After `--%` all is text, up to the end of the line or a pipe outside double quotes.
    fn verbatim(&mut self) {
        let mut is_quoted = false;
        let text = self.source[self.at..].iter().take_while(|&&byte| {
            is_quoted ^= byte == b'"';
            byte != b'\n' && (is_quoted || byte != b'|')
        });
        self.overwrite(self.at + text.count(), FILLER);
    }

    /// Passes a redirection, if one is at hand. Only one of the output is kept.
    pub(super) fn redirection(&mut self) -> Scanned<bool> {
        let (start, stream) = (self.at, self.peek(0));
        let length = match (stream, self.peek(1)) {
            (b'>', _) => 1,
            (b'1'..=b'6' | b'*', b'>') => 2,
            _ => return Ok(false),
        };
        if self.peek(length) == b'&' {
            self.overwrite(self.at + length + 2, b'\t');
            return Ok(true);
        }
        self.at += length + usize::from(self.peek(length) == b'>');
        let operator = start..self.at;
        self.blanks(false)?;
        self.argument()?;
        if (b'2'..=b'6').contains(&stream) {
            self.erase(start);
        } else {
            self.fill(operator.clone(), b'\t');
            self.masked.text[operator.end - 1] = b'>';
        }
        Ok(true)
    }

    pub(super) fn argument(&mut self) -> Scanned {
        let start = self.at;
        if !b"$@({'\"".contains(&self.peek(0)) {
            return self.word();
        }
        self.operand()?;
        while self.suffix()? {}
        if !ends_word(self.peek(0))
            && !b"({".contains(&self.source[start])
            && !self.sees(b"`\n")
            && !self.sees(b"`\r")
            && self.peek(0) != b'>'
        {
            self.word()?;
            self.blot(start..self.at);
        }
        Ok(())
    }

    /// An argument without quotes around it, which may hold variables and quoted parts.
    fn word(&mut self) -> Scanned {
        let start = self.at;
        while !ends_word(self.peek(0)) {
            match (self.peek(0), self.peek(1)) {
                (b'`', b'\n' | b'\r') => break,
                (b'`', _) => self.at = self.source.len().min(self.at + 2),
                (b'$', b'(' | b'{') | (b'"' | b'\'', _) => self.operand()?,
                _ => self.at += 1,
            }
        }
        self.blot(start..self.at);
        Ok(())
    }
}
