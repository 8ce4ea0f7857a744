//! The text that a string literal stands for.

/// Whose rules the escapes follow.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Escapes {
    Python,
    JavaScript,
    Go,
    Rust,
    /// Those of C# differ only in forms that no description uses.
    Java,
}

/// With each line end as `\n`, as the languages have it.
pub(super) fn raw(written: &str) -> String {
    written.replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn unescaped(written: &str, escapes: Escapes) -> String {
    let written = raw(written);
    let mut text = String::with_capacity(written.len());
    let mut rest = written.as_str();
    while let Some(start) = rest.find('\\') {
        text.push_str(&rest[..start]);
        let escape = &rest[start + 1..];
        rest = match code_point(escape) {
            Some(_) if escapes == Escapes::Go && byte(&rest[start..]).is_some() => {
                push_bytes(&mut text, &rest[start..])
            }
            Some((code, after)) => push_code(&mut text, code, after),
            None => push_letter(&mut text, escape, escapes),
        };
    }
    text + rest
}

/// In Go, `\xe2` and `\342` each stand for one byte of UTF-8.
fn byte(written: &str) -> Option<(u8, &str)> {
    let (code, rest) = code_point(written.strip_prefix('\\').filter(|escape| !escape.starts_with(['u', 'U']))?)?;
    Some((code.try_into().ok()?, rest))
}

fn push_bytes<'a>(text: &mut String, mut written: &'a str) -> &'a str {
    let mut bytes = Vec::new();
    while let Some((next, rest)) = byte(written) {
        bytes.push(next);
        written = rest;
    }
    text.push_str(&String::from_utf8_lossy(&bytes));
    written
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

/// JavaScript and Java may write one character as two halves.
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

fn push_letter<'a>(text: &mut String, escape: &'a str, escapes: Escapes) -> &'a str {
    let mut letters = escape.chars();
    match letters.next() {
        Some('n') => text.push('\n'),
        Some('t') => text.push('\t'),
        Some('r') => text.push('\r'),
        Some('b') => text.push('\u{8}'),
        Some('f') => text.push('\u{c}'),
        Some('v') => text.push('\u{b}'),
        Some('a') if escapes != Escapes::JavaScript => text.push('\u{7}'),
        Some('s') if escapes == Escapes::Java => text.push(' '),
        Some('\n') if escapes == Escapes::Rust => return escape.trim_start(),
        Some('\n') | None => {}
        Some(other) if escapes == Escapes::Python && !"\\'\"".contains(other) => text.extend(['\\', other]),
        Some(other) => text.push(other),
    }
    letters.as_str()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_escapes() {
        assert_eq!(unescaped("a\\\r\nb\\n\\d\\x41\\\"", Escapes::Python), "ab\n\\dA\"");
        assert_eq!(unescaped(r"\d\u{1F600}\uD83D\uDE00\`", Escapes::JavaScript), "d😀😀`");
        assert_eq!(unescaped(r"a\xe2\x80\x94\303\251\u00e9", Escapes::Go), "a—éé");
        assert_eq!(unescaped(r"\uD83D\uDE00\s", Escapes::Java), "😀 ");
        assert_eq!(unescaped("a \\\n    b\\u{e9}", Escapes::Rust), "a bé");
    }
}
