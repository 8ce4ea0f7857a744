//! Finds the words of a text that look like code.

use std::ops::Range;

/// The runs of `belongs` bytes, which are ASCII, in which some byte is followed by one that passes `is_mark`.
pub(crate) fn marked_runs(
    text: &str,
    belongs: impl Fn(u8) -> bool + Copy,
    is_mark: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut done = 0;
    std::iter::from_fn(move || {
        let mark = done + bytes[done..].windows(2).position(|pair| is_mark(pair[1]) && belongs(pair[0]))?;
        let start = mark - bytes[..mark].iter().rev().take_while(|&&byte| belongs(byte)).count();
        done = mark + bytes[mark..].iter().take_while(|&&byte| belongs(byte)).count();
        Some(start..done)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_runs_with_a_mark_are_found() {
        let text = "ab! cd !ef gh!";
        let runs = marked_runs(text, |byte| byte.is_ascii_alphabetic(), |next| next == b'!');
        assert_eq!(runs.map(|run| &text[run]).collect::<Vec<_>>(), ["ab", "gh"]);
    }
}
