//! The text of a file, and places in it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// Byte offsets into decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self {
            start: narrow(range.start),
            end: narrow(range.end),
        }
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// A stretch of a file. It holds no text, so that a file can be dropped once it is analysed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub path: Arc<Path>,
    pub span: Span,
    pub start: Position,
    pub end: Position,
}

/// A decoded file.
#[derive(Debug)]
pub struct Source {
    pub path: Arc<Path>,
    pub text: String,
    line_starts: std::sync::OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(path: impl Into<Arc<Path>>, text: String) -> Self {
        Self {
            path: path.into(),
            text,
            line_starts: std::sync::OnceLock::new(),
        }
    }

    /// UTF-8, or what a byte order mark says. Stray bytes, as in a Latin-1 comment, are replaced.
    pub fn decode(path: impl Into<Arc<Path>>, bytes: &[u8]) -> Self {
        Self::new(path, encoding_rs::UTF_8.decode(bytes).0.into_owned())
    }

    pub fn place(&self, span: Span) -> Place {
        Place {
            path: self.path.clone(),
            span,
            start: self.position(span.start),
            end: self.position(span.end),
        }
    }

    pub fn position(&self, offset: u32) -> Position {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0)
                .chain(breaks.map(|at| at as u32 + 1))
                .collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        let before = starts[line - 1] as usize..self.text.floor_char_boundary(offset as usize);
        Position {
            line: line as u32,
            column: self.text[before].chars().count() as u32 + 1,
        }
    }
}

/// Why a file cannot be read or parsed, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    pub place: Place,
    pub cause: String,
}
