//! Words, their stems, and sentences.

use rust_stemmers::{Algorithm, Stemmer};

use crate::language::stem;

/// Runs of letters and digits.
pub(crate) fn words(text: &str) -> Words<'_> {
    Words { rest: text, at_capitals: false }
}

/// Like `words`, and `getHTTPLog` is three words.
pub(crate) fn name_words(name: &str) -> Words<'_> {
    Words { rest: name, at_capitals: true }
}

#[derive(Clone)]
pub(crate) struct Words<'a> {
    rest: &'a str,
    at_capitals: bool,
}

impl<'a> Words<'a> {
    /// How far the run of word characters, or of other characters, reaches from `from`.
    #[inline]
    fn run(&self, mut from: usize, of_word: bool) -> usize {
        while let Some(&byte) = self.rest.as_bytes().get(from) {
            let (in_word, width) = if byte.is_ascii() {
                (byte.is_ascii_alphanumeric(), 1)
            } else {
                self.rest[from..]
                    .chars()
                    .next()
                    .map_or((false, 1), |c| (is_han(c) || c.is_alphanumeric(), c.len_utf8()))
            };
            if in_word != of_word {
                break;
            }
            from += width;
        }
        from
    }
}

/// A fast path for Han characters, which make up most of a Chinese text. Unicode's tables are slow to search.
fn is_han(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}')
}

const ONES: u128 = u128::MAX / 0xff;
const TOPS: u128 = ONES * 0x80;
/// The bit that makes an ASCII letter lower case. Digits have it already.
const LOWER: u128 = ONES * 0x20;

/// The top bit of each byte that is from `low` to `high`.
#[inline]
fn between(bytes: u128, low: u8, high: u8) -> u128 {
    let ascii = bytes & !TOPS;
    (ascii + ONES * u128::from(0x80 - low)) & !(ascii + ONES * u128::from(0x7f - high)) & !bytes & TOPS
}

/// Up to 16 bytes, the first one lowest. A shorter run is read as two parts that overlap.
#[inline]
fn first_bytes(bytes: &[u8]) -> u128 {
    if let Some(chunk) = bytes.first_chunk() {
        return u128::from_le_bytes(*chunk);
    }
    if let Some((head, tail)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        return u128::from(u64::from_le_bytes(*head))
            | u128::from(u64::from_le_bytes(*tail)) << (8 * (bytes.len() - 8));
    }
    if let Some((head, tail)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        return u128::from(
            u64::from(u32::from_le_bytes(*head)) | u64::from(u32::from_le_bytes(*tail)) << (8 * (bytes.len() - 4)),
        );
    }
    u128::from(bytes.iter().rev().fold(0, |all, &byte| all << 8 | u32::from(byte)))
}

impl<'a> Words<'a> {
    /// Each word with its key.
    pub(crate) fn keyed(mut self) -> impl Iterator<Item = (&'a str, Key)> {
        std::iter::from_fn(move || self.next_keyed())
    }

    /// Every word of a catalog passes here, so a plain one is measured and packed 16 bytes at a time.
    #[inline(always)]
    fn next_keyed(&mut self) -> Option<(&'a str, Key)> {
        let start = self.rest.bytes().position(|byte| !byte.is_ascii() || byte.is_ascii_alphanumeric())?;
        self.rest = &self.rest[start..];
        let bytes = first_bytes(self.rest.as_bytes());
        let letters = between(bytes | LOWER, b'a', b'z');
        let length = ((letters | between(bytes, b'0', b'9')) ^ TOPS).trailing_zeros() as usize / 8;
        let later_capital = (letters & !(bytes << 2) & !0xff).trailing_zeros() as usize / 8;
        if length == 16
            || self.rest.as_bytes().get(length).is_some_and(|byte| !byte.is_ascii())
            || (self.at_capitals && later_capital < length)
        {
            return self.next_unusual().map(|word| (word, Key::of(word)));
        }
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        Some((word, Key::packed(bytes, length)))
    }

    #[inline(never)]
    fn next_unusual(&mut self) -> Option<&'a str> {
        let start = self.run(0, false);
        let bytes = self.rest.as_bytes();
        let hump = |&at: &usize| {
            let ends_acronym = || bytes.get(at + 1).is_some_and(|next| next.is_ascii_lowercase() && *next != b's');
            bytes[at].is_ascii_uppercase() && (!bytes[at - 1].is_ascii_uppercase() || ends_acronym())
        };
        let ascii_run = (start + 1..bytes.len()).take_while(|&at| bytes[at].is_ascii_alphanumeric());
        let hump = if self.at_capitals { ascii_run.into_iter().find(hump) } else { None };
        let (word, rest) = self.rest.split_at(hump.unwrap_or_else(|| self.run(start, true)));
        self.rest = rest;
        Some(&word[start..]).filter(|word| !word.is_empty())
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        self.next_keyed().map(|(word, _)| word)
    }
}

/// A word in lower case, packed into a number: comparing and hashing words is the hot loop of a check.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(u128);

impl Key {
    #[inline]
    fn packed(bytes: u128, length: usize) -> Self {
        Self((bytes | (LOWER & !(bytes >> 2))).swap_bytes().unbounded_shr(128 - 8 * length.min(16) as u32))
    }

    pub(crate) fn of(word: &str) -> Self {
        let bytes = first_bytes(word.as_bytes());
        if bytes & TOPS == 0 {
            return Self::packed(bytes, word.len());
        }
        let lowercase = word[..word.floor_char_boundary(24)].to_lowercase();
        Self::packed(first_bytes(lowercase.as_bytes()), lowercase.len())
    }

    #[inline]
    pub(crate) fn is_ascii(self) -> bool {
        self.0 & TOPS == 0
    }

    /// Its last eight bytes.
    #[inline]
    pub(super) fn ending(self) -> u64 {
        self.0 as u64
    }

    /// The word less `suffix`, if at least three letters remain.
    #[inline]
    pub(crate) fn without(self, suffix: &str) -> Option<Self> {
        let bits = suffix.len() * 8;
        let tail = suffix.bytes().fold(0, |tail, byte| tail << 8 | u128::from(byte));
        (self.0 & ((1 << bits) - 1) == tail && self.0 >> bits > 0xffff).then_some(Self(self.0 >> bits))
    }

    #[inline]
    pub(crate) fn with(self, letter: u8) -> Self {
        Self(self.0 << 8 | u128::from(letter))
    }

    /// What the forms of a word have in common: `reserves`, `reserved` and `reservation` give one stem.
    #[inline]
    pub(crate) fn stem(self) -> u64 {
        if !self.may_have_suffix() {
            return self.folded();
        }
        stem::remembered(self, || self.snowball_stem())
    }

    /// Whether it ends as one of the English Snowball stemmer's suffixes does. Other scripts keep their words whole.
    #[inline]
    fn may_have_suffix(self) -> bool {
        let ending = (self.0 as u16).to_be_bytes();
        let is_suffix = matches!(
            &ending,
            [_, b'e' | b'i' | b's' | b'y']
                | b"al"
                | b"ed"
                | b"er"
                | b"ic"
                | b"ll"
                | b"ng"
                | b"nt"
                | b"on"
                | b"or"
                | b"sm"
                | b"ul"
        );
        is_suffix && self.is_ascii()
    }

    fn snowball_stem(self) -> u64 {
        let bytes = self.0.to_be_bytes();
        let word = String::from_utf8_lossy(&bytes[self.0.leading_zeros() as usize / 8..]);
        Self::of(&Stemmer::create(Algorithm::English).stem(&word)).folded()
    }

    /// The key as 64 bits. The last eight bytes fit as they are, and any earlier bytes are hashed into them.
    #[inline]
    pub(crate) fn folded(self) -> u64 {
        (self.0 as u64) ^ ((self.0 >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

/// Han, kana, Hangul and Thai: a few characters make a word, mostly with no space after it.
pub(crate) fn is_dense_script(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
}

/// Splits a text into sentences, also at line breaks. The dots in `e.g.` and `v2.1` do not end a sentence.
pub(crate) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let bytes = rest.as_bytes();
        let ends = |&at: &usize| {
            let abbreviated = matches!(bytes[..at].last_chunk(), Some(b"e.g" | b"i.e" | b" vs"));
            bytes[at] == b'\n' || (bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace) && !abbreviated)
        };
        let end = memchr::memchr3_iter(b'.', b'\n', b'!', bytes).find(ends).map_or(rest.len(), |at| at + 1);
        let (sentence, after) = rest.split_at(end);
        rest = after;
        Some(sentence).filter(|sentence| !sentence.is_empty())
    })
}

/// Where `needle` stands in `text` with no letter, digit or `_` right beside it.
pub(crate) fn whole_matches<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = usize> + 'a {
    let joins = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let starts = text.match_indices(needle).map(|(at, _)| at);
    starts.filter(move |&at| {
        !needle.is_empty() && !text[..at].ends_with(joins) && !text[at + needle.len()..].starts_with(joins)
    })
}

pub(crate) fn has_phrase(lowercase: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| lowercase.contains(phrase) && whole_matches(lowercase, phrase).next().is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_at_capitals_and_punctuation() {
        assert_eq!(
            name_words("v2Get_HTTPLog.userIDs").collect::<Vec<_>>(),
            ["v2", "Get", "HTTP", "Log", "user", "IDs"]
        );
    }

    #[test]
    fn the_fast_path_agrees_with_the_plain_one() {
        let text = "A zZ09 @[`{/: naïve—Café sixteenlettersxx seventeenlettersx 获取 end";
        let plain: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        assert!(words(text).keyed().eq(plain.into_iter().map(|word| (word, Key::of(&word.to_lowercase())))));
    }

    #[test]
    fn no_word_that_the_stemmer_would_change_is_passed_over() {
        for word in words(include_str!("../../../../docs/rules.md")).filter(|word| word.is_ascii()) {
            assert_eq!(Key::of(word).stem(), Key::of(word).snowball_stem(), "{word}");
        }
    }

    #[test]
    fn forms_of_a_word_share_a_stem() {
        let stem = |word| Key::of(word).stem();
        for (a, b) in [("Reserves", "reservation"), ("queries", "query"), ("searches", "search"), ("Größe", "größe")]
        {
            assert_eq!(stem(a), stem(b), "{a} and {b}");
        }
        for (a, b) in [
            ("status", "state"),
            ("contract", "contrast"),
            ("repository", "reposition"),
            ("transaction", "transcript"),
            ("subscription", "description"),
        ] {
            assert_ne!(stem(a), stem(b), "{a} and {b}");
        }
    }
}
