//! Where PowerShell's smallest pieces end. Each function takes the offset at which one starts.

pub fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Whether a command's argument ends before this byte. The end of the text reads as zero.
pub fn ends_word(byte: u8) -> bool {
    byte.is_ascii_whitespace() || b"\0;|&,(){}".contains(&byte)
}

pub fn byte_at(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(0)
}

pub fn name_end(text: &[u8], at: usize) -> usize {
    at + text
        .iter()
        .skip(at)
        .take_while(|&&byte| is_name(byte))
        .count()
}

/// `$name`, `$scope:name`, `${any name}`, `$?` or `@name`. `None` where the `$` is only text.
pub fn variable_end(text: &[u8], at: usize) -> Option<usize> {
    match byte_at(text, at + 1) {
        b'{' => Some(at + 1 + memchr::memchr(b'}', &text[at..])?),
        b'?' | b'$' | b'^' => Some(at + 2),
        first if is_name(first) => {
            let end = name_end(text, at + 1);
            let is_scoped = byte_at(text, end) == b':' && is_name(byte_at(text, end + 1));
            Some(if is_scoped {
                name_end(text, end + 1)
            } else {
                end
            })
        }
        _ => None,
    }
}

/// A variable, and the plain `.members` after it.
pub fn path_end(text: &[u8], at: usize) -> Option<usize> {
    let mut end = variable_end(text, at)?;
    while byte_at(text, end) == b'.' && is_name(byte_at(text, end + 1)) {
        end = name_end(text, end + 1);
    }
    Some(end)
}

/// `$($variable.member)`, which is too simple to need the grammar.
pub fn plain_subexpression_end(text: &[u8], at: usize) -> Option<usize> {
    let end = path_end(text, at + 2).filter(|_| text[at..].starts_with(b"$($"))?;
    (byte_at(text, end) == b')').then_some(end + 1)
}

/// `[Some.Type[with, arguments]]`. `None` where the bracket opens an index or an attribute.
pub fn type_end(text: &[u8], at: usize) -> Option<usize> {
    let first = text[at + 1..].iter().find(|byte| **byte != b' ')?;
    if !first.is_ascii_alphabetic() {
        return None;
    }
    let mut open = 0;
    for (offset, &byte) in text[at..].iter().enumerate() {
        match byte {
            b'[' => open += 1,
            b']' if open == 1 => return Some(at + offset + 1),
            b']' => open -= 1,
            _ if is_name(byte) || byte.is_ascii_whitespace() || b".,`+=".contains(&byte) => {}
            _ => break,
        }
    }
    None
}

/// The quote and where the content starts, if a here-string opens at `at`.
pub fn here_string_start(text: &[u8], at: usize) -> Option<(u8, usize)> {
    let quote @ (b'"' | b'\'') = byte_at(text, at + 1) else {
        return None;
    };
    let blanks = text[at + 2..]
        .iter()
        .take_while(|byte| b" \t\r".contains(byte))
        .count();
    (text[at] == b'@' && byte_at(text, at + 2 + blanks) == b'\n')
        .then_some((quote, at + 3 + blanks))
}

/// The value of a numeral such as `12`, `0x1F` or `64KB`, if it is a small whole number.
pub fn integer(numeral: &str) -> Option<i32> {
    let numeral = numeral.to_ascii_lowercase();
    let units = ["kb", "mb", "gb"].into_iter().zip([10, 20, 30]);
    let mut scaled = units.filter_map(|(unit, shift)| Some((numeral.strip_suffix(unit)?, shift)));
    let (digits, shift) = scaled.next().unwrap_or((&numeral, 0));
    let number: i32 = match digits.strip_prefix("0x") {
        Some(hexadecimal) => i32::from_str_radix(hexadecimal, 16).ok()?,
        None => digits.parse().ok()?,
    };
    number.checked_mul(1 << shift)
}
