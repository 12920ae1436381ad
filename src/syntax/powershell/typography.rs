//! PowerShell takes typographic quotes and dashes for the plain ones.

use std::borrow::Cow;

/// The text with plain characters. Blanks fill the rest of their bytes, so that no offset moves.
pub fn plain(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let mut plain = Cow::Borrowed(text);
    for at in memchr::memchr_iter(0xe2, bytes) {
        let opens = bytes[..at]
            .last()
            .is_none_or(|before| before.is_ascii_whitespace() || b"=,;([{".contains(before));
        let replacement = match (text[at..].chars().next(), opens) {
            (Some('\u{2013}'..='\u{2015}'), _) => "  -",
            (Some('\u{2018}'..='\u{201b}'), true) => "  '",
            (Some('\u{2018}'..='\u{201b}'), false) => "'  ",
            (Some('\u{201c}'..='\u{201e}'), true) => "  \"",
            (Some('\u{201c}'..='\u{201e}'), false) => "\"  ",
            _ => continue,
        };
        let range = at..at + replacement.len();
        plain.to_mut().replace_range(range, replacement);
    }
    plain
}
