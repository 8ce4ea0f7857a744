//! Fixed lists of words.

use std::sync::OnceLock;

use foldhash::HashSet;

use crate::language::words::Key;

/// Words in lower case, separated by spaces. They are matched whole and in any case.
pub(crate) struct WordSet {
    words: &'static str,
    keys: OnceLock<HashSet<Key>>,
}

impl WordSet {
    pub(crate) const fn new(words: &'static str) -> Self {
        Self { words, keys: OnceLock::new() }
    }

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
