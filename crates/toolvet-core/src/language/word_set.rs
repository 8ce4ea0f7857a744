//! Fixed lists of words.

use std::sync::OnceLock;

use foldhash::HashSet;

use crate::language::words::Key;

/// Words in lower case, separated by spaces. They are matched whole and in any case.
pub(crate) struct WordSet {
    words: &'static str,
    /// One bit for each word, by its hash. Most other words are ruled out by that alone.
    filter: [u64; 8],
    keys: OnceLock<HashSet<Key>>,
}

/// The index and the bit in a filter, from the last eight bytes of a key.
#[inline]
const fn filter_place(ending: u64) -> (usize, u64) {
    let hash = ending.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 55;
    (hash as usize / 64, 1 << (hash % 64))
}

impl WordSet {
    pub(crate) const fn new(words: &'static str) -> Self {
        let bytes = words.as_bytes();
        let mut filter = [0; 8];
        let mut start = 0;
        while start < bytes.len() {
            let mut ending = 0;
            let mut end = start;
            while end < bytes.len() && bytes[end] != b' ' {
                assert!(bytes[end].is_ascii_lowercase() || bytes[end].is_ascii_digit() || !bytes[end].is_ascii());
                if end - start < size_of::<Key>() {
                    ending = ending << 8 | bytes[end] as u64;
                }
                end += 1;
            }
            let (index, bit) = filter_place(ending);
            filter[index] |= bit;
            start = end + 1;
        }
        Self { words, filter, keys: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn has(&self, key: Key) -> bool {
        let (index, bit) = filter_place(key.ending());
        self.filter[index] & bit != 0 && self.has_surely(key)
    }

    #[inline(never)]
    fn has_surely(&self, key: Key) -> bool {
        self.keys.get_or_init(|| self.words.split_whitespace().map(Key::of).collect()).contains(&key)
    }

    #[inline]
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

#[cfg(test)]
mod tests {
    use super::WordSet;

    #[test]
    fn a_set_has_its_words_and_no_others() {
        let set = WordSet::new("a ed25519  ninechars seventeenlettersx 返回 größe");
        assert!(
            ["A", "ED25519", "NineChars", "seventeenlettersx", "返回", "GRÖßE"].iter().all(|word| set.contains(word))
        );
        assert!(!["", "b", "xinechars", "返"].iter().any(|word| set.contains(word)));
    }
}
