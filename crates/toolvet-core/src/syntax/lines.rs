//! What ends a line in a file: a line feed, a carriage return, or the two together.

use std::borrow::Cow;

/// The characters that end a line.
pub const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// Where each line but the first starts.
pub(crate) fn later_starts(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at + 1)
}

/// `\r\n` counts once.
pub fn count_line_ends(text: &str) -> usize {
    later_starts(text).count()
}

/// What follows the last line end.
pub fn last_line(text: &str) -> &str {
    text.rsplit(LINE_ENDS).next().unwrap_or_default()
}

/// Replaces each lone carriage return with a line feed, for parsers that do not take it as a line end. No offset
/// changes.
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    let lone_returns = memchr::memchr_iter(b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n"));
    let mut fed = String::new();
    for at in lone_returns {
        fed.push_str(&text[fed.len()..at]);
        fed.push('\n');
    }
    if fed.is_empty() {
        return text.into();
    }
    fed.push_str(&text[fed.len()..]);
    fed.into()
}

/// Where `part` starts in `text`, of which it must be a slice.
pub(crate) fn offset_in(text: &str, part: &str) -> usize {
    let offset = part.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    debug_assert!(offset <= text.len(), "it is a slice of another text");
    offset
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_line_end_counts_once() {
        let text = "é\r\rb\r\nc\nd\re";
        assert_eq!(later_starts(text).collect::<Vec<_>>(), [3, 4, 7, 9, 11]);
        assert_eq!(last_line(text), "e");
        assert_eq!(with_line_feeds(text), "é\n\nb\r\nc\nd\ne");
    }
}
