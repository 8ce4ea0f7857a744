//! Searches for rare bytes. Each tests a block at a time with no branch, which compiles to vector instructions.

use std::ops::Range;

const BLOCK: usize = 16;

/// Unlike `contains` or `matches!`, it has no branch.
#[inline(always)]
pub(crate) fn is_one_of<const N: usize>(byte: u8, wanted: &[u8; N]) -> bool {
    wanted.iter().fold(false, |any, &other| any | (byte == other))
}

#[inline]
pub(crate) fn has_one_of<const N: usize>(text: &str, wanted: &[u8; N]) -> bool {
    has_byte(text, |byte| is_one_of(byte, wanted))
}

#[inline]
pub(crate) fn has_byte(text: &str, is_wanted: impl Fn(u8) -> bool) -> bool {
    let is_in = |bytes: &[u8]| bytes.iter().fold(false, |any, &byte| any | is_wanted(byte));
    match text.as_bytes().last_chunk::<BLOCK>() {
        Some(last) => is_in(last) || text.as_bytes().as_chunks::<BLOCK>().0.iter().any(|block| is_in(block)),
        None => is_in(text.as_bytes()),
    }
}

/// The offset of the first byte that `is_mark` accepts, given the byte after it.
#[inline]
fn find_pair(bytes: &[u8], is_mark: &impl Fn(u8, u8) -> bool) -> Option<usize> {
    let is_in = |block: &[u8; BLOCK + 1]| (0..BLOCK).fold(false, |any, at| any | is_mark(block[at], block[at + 1]));
    let mut start = 0;
    while bytes[start..].first_chunk().is_some_and(|block| !is_in(block)) {
        start += BLOCK;
    }
    let is_in_last_block = bytes.len() - start <= BLOCK;
    if is_in_last_block && bytes.last_chunk().is_some_and(|block| !is_in(block)) {
        return None;
    }
    bytes[start..].windows(2).position(|pair| is_mark(pair[0], pair[1])).map(|at| start + at)
}

/// The runs of `belongs` bytes, which are ASCII, in which some byte and the byte after it pass `is_mark`.
#[inline]
pub(crate) fn marked_runs(
    text: &str,
    belongs: impl Fn(u8) -> bool + Copy,
    is_mark: impl Fn(u8, u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut done = 0;
    std::iter::from_fn(move || {
        let mark = done + find_pair(&bytes[done..], &|byte, next| belongs(byte) & is_mark(byte, next))?;
        let start = mark - bytes[..mark].iter().rev().take_while(|&&byte| belongs(byte)).count();
        done = mark + bytes[mark..].iter().take_while(|&&byte| belongs(byte)).count();
        Some(start..done)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_found_at_every_offset() {
        for (before, after) in (0..40).flat_map(|before| (0..40).map(move |after| (before, after))) {
            let text = format!("{}ab!{}", " ".repeat(before), " ".repeat(after));
            let runs = marked_runs(&text, |byte| byte.is_ascii_alphabetic(), |_, next| next == b'!');
            assert_eq!(runs.map(|run| &text[run]).collect::<Vec<_>>(), ["ab"]);
            assert!(has_byte(&text, |byte| byte == b'!') && !has_byte(&text, |byte| byte == b'?'));
        }
    }
}
