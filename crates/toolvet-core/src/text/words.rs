//! Words, their stems, and fixed lists of them.

use std::sync::OnceLock;

use foldhash::HashSet;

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
                self.rest[from..].chars().next().map_or((false, 1), |c| (c.is_alphanumeric(), c.len_utf8()))
            };
            if in_word != of_word {
                break;
            }
            from += width;
        }
        from
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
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

/// A word in lower case, packed into a number: comparing and hashing words is the hot loop of a check.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(u128);

impl Key {
    #[inline]
    pub(crate) fn of(word: &str) -> Self {
        let pack = |key: u128, byte: u8| key << 8 | u128::from(byte.to_ascii_lowercase());
        if word.is_ascii() {
            Self(word.bytes().take(16).fold(0, pack))
        } else {
            Self(super::sanitize::excerpt(word, 16).to_lowercase().bytes().take(16).fold(0, pack))
        }
    }

    #[inline]
    fn len(self) -> u32 {
        16 - self.0.leading_zeros() / 8
    }

    /// The word less `suffix`, if at least three letters remain.
    #[inline]
    pub(crate) fn without(self, suffix: &str) -> Option<Self> {
        let (bits, tail) = (suffix.len() * 8, suffix.bytes().fold(0, |tail, byte| tail << 8 | u128::from(byte)));
        (self.0 & ((1 << bits) - 1) == tail && self.len() as usize >= suffix.len() + 3).then_some(Self(self.0 >> bits))
    }

    #[inline]
    pub(crate) fn with(self, letter: u8) -> Self {
        Self(self.0 << 8 | u128::from(letter))
    }

    /// What the forms of a word have in common: `reserves`, `reserved` and `reservation` give one stem.
    #[inline]
    pub(crate) fn stem(self) -> u64 {
        let plural = self.without("s").filter(|word| !matches!(word.0 as u8, b's' | b'u'));
        let word = self.without("ies").map(|word| word.with(b'y')).or(plural).unwrap_or(self);
        let word = word.without("ing").or_else(|| word.without("ed")).or_else(|| word.without("ion")).unwrap_or(word);
        let word = word.without("e").unwrap_or(word);
        let ascii = word.0 & 0x8080_8080_8080_8080_8080_8080_8080_8080 == 0;
        (word.0 >> (8 * word.len().saturating_sub(if ascii { 6 } else { 8 }))) as u64
    }
}

/// Words separated by spaces, matched whole and in any case.
pub(crate) struct WordSet {
    words: &'static str,
    keys: OnceLock<HashSet<Key>>,
}

impl WordSet {
    pub(crate) const fn new(words: &'static str) -> Self {
        Self { words, keys: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn has(&self, key: Key) -> bool {
        self.keys.get_or_init(|| self.words.split_whitespace().map(Key::of).collect()).contains(&key)
    }

    pub(crate) fn contains(&self, word: &str) -> bool {
        self.has(Key::of(word))
    }
}

/// Words separated by spaces, matched in any of their forms.
pub(crate) struct StemSet {
    words: &'static str,
    stems: OnceLock<HashSet<u64>>,
}

impl StemSet {
    pub(crate) const fn new(words: &'static str) -> Self {
        Self { words, stems: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn has(&self, stem: u64) -> bool {
        self.stems
            .get_or_init(|| self.words.split_whitespace().map(|word| Key::of(word).stem()).collect())
            .contains(&stem)
    }

    pub(crate) fn has_form_of(&self, word: &str) -> bool {
        self.has(Key::of(word).stem())
    }
}

pub(crate) static FUNCTION_WORDS: WordSet = WordSet::new(
    "a about after all also an and any are as at be been before being both but by can could did do does doesn don each e either eg etc \
     for from g had has have how i if in into is it its just may might more must no not of on one only onto or other out over \
     per s same shall should so some such t than that the their them then there these they this those through to under until \
     up upon us very via was we were what when where whether which while who whose will with within without would you your",
);

/// Han, kana, Hangul and Thai: a few characters make a word, mostly with no space after it.
pub(crate) fn is_dense_script(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
}

/// Sentences, and lines of a list. `e.g.` and `v2.1` end none.
pub(crate) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let bytes = rest.as_bytes();
        let ends = |&at: &usize| {
            let abbreviated = ["e.g", "i.e", " vs"].iter().any(|short| rest[..at].ends_with(short));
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
    phrases.iter().any(|phrase| whole_matches(lowercase, phrase).next().is_some())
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
    fn forms_of_a_word_share_a_stem() {
        let stem = |word| Key::of(word).stem();
        for (a, b) in [("Reserves", "reservation"), ("queries", "query"), ("searches", "search"), ("Größe", "größe")]
        {
            assert_eq!(stem(a), stem(b), "{a} and {b}");
        }
        assert_ne!(stem("status"), stem("state"));
    }
}
