//! The text that a string literal stands for.

use crate::syntax::Language;

/// With each line end as `\n`, as all three languages have it.
pub(super) fn raw(written: &str) -> String {
    written.replace("\r\n", "\n").replace('\r', "\n")
}

pub(super) fn unescaped(written: &str, language: Language) -> String {
    let written = raw(written);
    let mut text = String::with_capacity(written.len());
    let mut rest = written.as_str();
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        rest = match code_point(after) {
            Some((code, after)) => push_code(&mut text, code, after),
            None => push_letter(&mut text, after, language),
        };
    }
    text + rest
}

fn code_point(escape: &str) -> Option<(u32, &str)> {
    let (digits, rest) = match escape.split_at_checked(1)? {
        ("u", braced) if braced.starts_with('{') => braced[1..].split_once('}')?,
        ("x", rest) => rest.split_at_checked(2)?,
        ("u", rest) => rest.split_at_checked(4)?,
        ("U", rest) => rest.split_at_checked(8)?,
        _ => {
            let length = escape.bytes().take(3).take_while(|digit| (b'0'..b'8').contains(digit)).count();
            return Some((u32::from_str_radix(&escape[..length], 8).ok()?, &escape[length..]));
        }
    };
    Some((u32::from_str_radix(digits, 16).ok()?, rest))
}

/// JavaScript may write one character as two halves.
fn push_code<'a>(text: &mut String, code: u32, rest: &'a str) -> &'a str {
    let low = rest.strip_prefix('\\').and_then(code_point).filter(|(low, _)| (0xdc00..0xe000).contains(low));
    let (code, rest) = match low {
        Some((low, after)) if (0xd800..0xdc00).contains(&code) => {
            (0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00), after)
        }
        _ => (code, rest),
    };
    text.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
    rest
}

fn push_letter<'a>(text: &mut String, escape: &'a str, language: Language) -> &'a str {
    let mut letters = escape.chars();
    match letters.next() {
        Some('n') => text.push('\n'),
        Some('t') => text.push('\t'),
        Some('r') => text.push('\r'),
        Some('b') => text.push('\u{8}'),
        Some('f') => text.push('\u{c}'),
        Some('v') => text.push('\u{b}'),
        Some('a') if language != Language::JavaScript => text.push('\u{7}'),
        Some('\n') | None => {}
        Some(other) if language == Language::Python && !"\\'\"".contains(other) => text.extend(['\\', other]),
        Some(other) => text.push(other),
    }
    letters.as_str()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_escapes() {
        assert_eq!(unescaped("a\\\r\nb\\n\\d\\x41\\\"", Language::Python), "ab\n\\dA\"");
        assert_eq!(unescaped(r"\d\u{1F600}\uD83D\uDE00\`", Language::JavaScript), "d😀😀`");
    }
}
