//! From a place in a scalar's decoded text to the place where it is written.

use super::{Node, Style};
use crate::source::Span;

/// Folding and indentation change only white space, so the other characters pair up in order.
#[derive(Debug)]
pub struct Offsets {
    /// Each offset in the decoded text from which the written one runs in step, with that one.
    runs: Vec<(u32, u32)>,
}

impl Offsets {
    /// `written` is the whole text from which `scalar` was parsed.
    pub fn new(scalar: &Node, written: &str) -> Self {
        let decoded = scalar.text().unwrap_or_default();
        let quote = usize::from(matches!(
            scalar.style,
            Style::SingleQuoted | Style::DoubleQuoted
        ));
        let mut at = scalar.span.start as usize + quote;
        let mut runs = vec![(0, at as u32)];
        for (offset, _) in decoded
            .char_indices()
            .filter(|(_, letter)| !letter.is_whitespace())
        {
            let mut length = 0;
            while let Some((is_visible, size)) =
                written.get(at..).and_then(|rest| unit(rest, scalar.style))
            {
                if is_visible {
                    length = size;
                    break;
                }
                at += size;
            }
            let (offset, place) = (offset as u32, at as u32);
            if runs
                .last()
                .is_none_or(|(from, to)| to + (offset - from) != place)
            {
                runs.push((offset, place));
            }
            at += length;
        }
        Self { runs }
    }

    /// Exact for a span that starts and ends with characters that are written as themselves.
    pub fn written(&self, span: Span) -> Span {
        let start = self.offset(span.start);
        let end = if span.end > span.start {
            self.offset(span.end - 1) + 1
        } else {
            start
        };
        Span { start, end }
    }

    fn offset(&self, decoded: u32) -> u32 {
        let run = self.runs.partition_point(|&(from, _)| from <= decoded);
        let (from, to) = self.runs[run - 1];
        to + (decoded - from)
    }
}

/// Whether the first character or escape stands for anything but white space, and its length.
fn unit(written: &str, style: Style) -> Option<(bool, usize)> {
    let mut letters = written.chars();
    let first = letters.next()?;
    let digits = match (style, first, letters.next()) {
        (Style::SingleQuoted, '\'', _) => return Some((true, 2)),
        (Style::DoubleQuoted, '\\', Some('x')) => 2,
        (Style::DoubleQuoted, '\\', Some('u')) => 4,
        (Style::DoubleQuoted, '\\', Some('U')) => 8,
        (Style::DoubleQuoted, '\\', Some(code)) => {
            let is_blank = code.is_whitespace() || "tnvfrN_LP".contains(code);
            return Some((!is_blank, 1 + code.len_utf8()));
        }
        _ => return Some((!first.is_whitespace(), first.len_utf8())),
    };
    let code = u32::from_str_radix(written.get(2..2 + digits)?, 16).ok()?;
    Some(match char::from_u32(code) {
        Some(letter) => (!letter.is_whitespace(), 2 + digits),
        // Half of a surrogate pair: the first stands for the character.
        None => (code < 0xDC00, 2 + digits),
    })
}
