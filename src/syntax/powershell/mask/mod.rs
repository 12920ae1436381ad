//! Respells a script, byte for byte, in the part of PowerShell that the grammar reads well.
//!
//! The grammar stumbles over much that is common: generic types, `1GB`, paths as arguments, a `#`
//! in a string. One stumble can cost the rest of the file. So types, words and strings are
//! overwritten with filler of the same length, and comments with blanks. The tree then gives the
//! structure, and the lowering reads what each leaf says from the original.

mod expressions;
mod statements;

use std::ops::Range;

use super::NESTING;
use super::tokens::{byte_at, ends_word, is_name, name_end};

/// The letter that stands for any word.
const FILLER: u8 = b'x';

pub struct Masked {
    pub text: Vec<u8>,
    /// The stretches that can be parsed by themselves, inner ones before those around them.
    pub statements: Vec<Range<usize>>,
    /// The comments that start a line.
    pub directives: Vec<Range<usize>>,
}

pub enum Fault {
    /// At this offset something opens that never closes.
    Unclosed(usize),
    /// At this offset something closes that is not open.
    Unopened(usize),
    TooDeep(usize),
}

type Scanned<T = ()> = Result<T, Fault>;

/// What stands between a pair of brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inside {
    Statements,
    /// One pipeline, which may run over several lines.
    Group,
    /// Arguments, parameters, an index or the head of a loop.
    List,
    Entries,
    Clauses,
    Members,
}

struct Scanner<'a> {
    source: &'a [u8],
    masked: Masked,
    at: usize,
    depth: u32,
    inside: Inside,
}

pub fn mask(source: &str) -> Scanned<Masked> {
    let source = source.as_bytes();
    let masked = Masked {
        text: source.to_vec(),
        statements: Vec::new(),
        directives: Vec::new(),
    };
    let mut scanner = Scanner {
        source,
        masked,
        at: 0,
        depth: 0,
        inside: Inside::Statements,
    };
    scanner.contents()?;
    if scanner.at < source.len() {
        Err(Fault::Unopened(scanner.at))
    } else {
        Ok(scanner.masked)
    }
}

impl Scanner<'_> {
    fn peek(&self, ahead: usize) -> u8 {
        byte_at(self.source, self.at + ahead)
    }

    fn sees(&self, text: &[u8]) -> bool {
        self.source[self.at..].starts_with(text)
    }

    fn fill(&mut self, range: Range<usize>, byte: u8) {
        self.masked.text[range].fill(byte);
    }

    /// Overwrites what lies before `end`, and moves there.
    fn overwrite(&mut self, end: usize, byte: u8) {
        let end = end.min(self.source.len());
        self.fill(self.at..end, byte);
        self.at = end;
    }

    /// Makes the grammar see the end of a statement here, if there is room for one.
    fn break_line(&mut self) {
        if matches!(self.peek(0), b' ' | b'\t') {
            self.overwrite(self.at + 1, b'\n');
        }
    }

    fn line_end(&self) -> usize {
        memchr::memchr(b'\n', &self.source[self.at..])
            .map_or(self.source.len(), |end| self.at + end)
    }

    /// Passes blanks and comments. The grammar wants one space between words, and skips tabs faster.
    fn blanks(&mut self, across_lines: bool) -> Scanned {
        let start = self.at;
        loop {
            self.at += match (self.peek(0), self.peek(1)) {
                (b' ' | b'\t' | b'\r' | 0x0c, _) => 1,
                (b'\n', _) if across_lines => 1,
                (b'`', b'\n') | (0xc2, 0xa0) => 2,
                (b'`', b'\r') if self.peek(2) == b'\n' => 3,
                (b'#', _) => {
                    let end = self.line_end();
                    if self.at == 0 || self.source[self.at - 1] == b'\n' {
                        self.masked.directives.push(self.at..end);
                    }
                    end - self.at
                }
                (b'<', b'#') => {
                    let end = memchr::memmem::find(&self.source[self.at + 2..], b"#>");
                    end.ok_or(Fault::Unclosed(self.at))? + 4
                }
                _ => break,
            };
        }
        if self.at > start {
            self.fill(start..self.at, b'\t');
            self.masked.text[start] = b' ';
        }
        Ok(())
    }

    fn is_bracketed(&self) -> bool {
        matches!(self.inside, Inside::Group | Inside::List)
    }

    fn deeper(&mut self, scan: impl FnOnce(&mut Self) -> Scanned) -> Scanned {
        if self.depth >= NESTING {
            return Err(Fault::TooDeep(self.at));
        }
        self.depth += 1;
        let scanned = scan(self);
        self.depth -= 1;
        scanned
    }

    /// Passes a pair of brackets, of which the first is at hand.
    fn brackets(&mut self, inside: Inside) -> Scanned {
        let (start, around) = (self.at, std::mem::replace(&mut self.inside, inside));
        let closing = match self.peek(0) {
            b'(' => b')',
            b'[' => b']',
            _ => b'}',
        };
        self.at += 1;
        self.deeper(Self::contents)?;
        if self.peek(0) != closing {
            return Err(Fault::Unclosed(start));
        }
        (self.at, self.inside) = (self.at + 1, around);
        Ok(())
    }

    fn contents(&mut self) -> Scanned {
        loop {
            self.blanks(self.is_bracketed())?;
            let start = self.at;
            match (self.peek(0), self.inside) {
                _ if self.at >= self.source.len() => return Ok(()),
                (b')' | b'}', _) | (b']', Inside::List) => return Ok(()),
                (b'\n' | b';', _) => self.at += 1,
                (_, Inside::Entries) => self.entry()?,
                (_, Inside::Clauses) => self.clause()?,
                (_, Inside::Members) => self.member()?,
                (_, Inside::List) => self.expression()?,
                (_, Inside::Statements | Inside::Group) => self.recorded_statement()?,
            }
            self.at = self.at.max(start + 1);
        }
    }

    fn entry(&mut self) -> Scanned {
        if is_name(self.peek(0)) {
            let key = self.source[self.at..]
                .iter()
                .take_while(|&&byte| !ends_word(byte) && byte != b'=');
            self.overwrite(self.at + key.count(), FILLER);
        }
        self.expression()
    }

    fn clause(&mut self) -> Scanned {
        let start = self.at;
        match self.peek(0) {
            b'{' | b'(' => self.operand()?,
            // The grammar takes any run of letters for a condition, and little else.
            _ => {
                self.argument()?;
                let text = &self.source[start..self.at];
                if !text.contains(&b'(') || matches!(text[0], b'\'' | b'"') {
                    self.blot(start..self.at);
                }
            }
        }
        self.blanks(true)?;
        if self.peek(0) == b'{' {
            self.brackets(Inside::Statements)?;
            self.break_line();
        }
        Ok(())
    }

    /// A property or a method of a class.
    fn member(&mut self) -> Scanned {
        match self.peek(0) {
            b'(' => self.brackets(Inside::List),
            b'{' => self.brackets(Inside::Statements),
            b'[' => self.operand(),
            b'$' => self.expression(),
            b':' => {
                // `: base(arguments)`
                let start = self.at;
                self.at += 1;
                self.blanks(true)?;
                self.at = name_end(self.source, self.at);
                self.blanks(true)?;
                if self.peek(0) == b'(' {
                    self.brackets(Inside::List)?;
                }
                self.erase(start);
                Ok(())
            }
            _ => {
                self.at = name_end(self.source, self.at);
                Ok(())
            }
        }
    }

    /// Turns what has been scanned since `start` into blanks.
    fn erase(&mut self, start: usize) {
        self.blot(start..self.at);
        self.fill(start..self.at, b'\t');
    }

    /// Turns what has been scanned into one word.
    fn blot(&mut self, range: Range<usize>) {
        let statements = &mut self.masked.statements;
        statements.truncate(
            statements
                .iter()
                .rposition(|earlier| earlier.start < range.start)
                .map_or(0, |last| last + 1),
        );
        self.fill(range, FILLER);
    }
}
