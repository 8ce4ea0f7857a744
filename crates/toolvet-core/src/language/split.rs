//! A tool's texts split into words once, for the rules, the score and the pairs alike.

use std::borrow::Cow;
use std::ops::Range;

use crate::language::word_set::FUNCTION_WORDS;
use crate::language::words::{Key, is_dense_script, name_words};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a str,
    pub(crate) key: Key,
    stem: u64,
    is_function_word: bool,
    role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Role {
    Alone,
    /// A word such as `userId`. Its parts follow it in the list.
    Compound,
    Part,
}

impl<'a> Word<'a> {
    #[inline]
    fn new(text: &'a str, key: Key) -> Self {
        let is_function_word = FUNCTION_WORDS.has(key);
        let stem = if is_function_word { 0 } else { key.stem() };
        Self { text, key, stem, is_function_word, role: Role::Alone }
    }

    /// `None` for a word that carries no meaning by itself.
    #[inline]
    pub(crate) fn stem(&self) -> Option<u64> {
        (!self.is_function_word).then_some(self.stem)
    }

    /// Whether it is a run of a script that puts no spaces between words.
    #[inline]
    pub(crate) fn is_dense(&self) -> bool {
        !self.key.is_ascii() && self.text.contains(is_dense_script)
    }
}

fn addresses(text: &str) -> Range<usize> {
    let start = text.as_ptr().addr();
    start..start + text.len()
}

/// The words of a name. They are not cached, because names are short.
pub(crate) fn of_name(name: &str) -> impl Iterator<Item = Word<'_>> {
    name_words(name).keyed().map(|(word, key)| Word::new(word, key))
}

fn split_into<'a>(text: &'a str, all: &mut Vec<Word<'a>>) {
    let offset = |word: &str| addresses(word).start - addresses(text).start;
    // The index of the latest whole word.
    let mut whole = 0;
    let mut previous_end = None;
    for word in of_name(text) {
        let start = offset(word.text);
        let end = start + word.text.len();
        if previous_end.replace(end) != Some(start) {
            whole = all.len();
            all.push(word);
            continue;
        }
        let so_far = all[whole];
        if so_far.role == Role::Alone {
            all.push(Word { role: Role::Part, ..so_far });
        }
        all.push(Word { role: Role::Part, ..word });
        let joined = &text[offset(so_far.text)..end];
        all[whole] = Word { text: joined, key: Key::of(joined), role: Role::Compound, ..so_far };
    }
}

/// A text with its words.
pub(crate) struct Split<'s, 'a> {
    pub(crate) text: &'a str,
    all: Cow<'s, [Word<'a>]>,
}

impl<'a> Split<'_, 'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let mut all = Vec::new();
        split_into(text, &mut all);
        Self { text, all: all.into() }
    }

    /// As `words` gives them.
    #[inline]
    pub(crate) fn words(&self) -> impl Iterator<Item = (&'a str, Key)> + Clone {
        self.all.iter().filter(|word| word.role != Role::Part).map(|word| (word.text, word.key))
    }

    /// As `name_words` gives them.
    #[inline]
    pub(crate) fn name_words(&self) -> impl Iterator<Item = &Word<'a>> {
        self.all.iter().filter(|word| word.role != Role::Compound)
    }

    /// The words of a slice of this text. Any other text is split anew.
    pub(crate) fn of<'t>(&self, part: &'t str) -> Split<'_, 't>
    where
        'a: 't,
    {
        within(self.text, &self.all, part)
    }
}

fn within<'s, 't>(text: &str, all: &'s [Word<'t>], part: &'t str) -> Split<'s, 't> {
    let outer = addresses(text);
    let inner = addresses(part);
    if inner == outer {
        return Split { text: part, all: all.into() };
    }
    let is_inside = outer.start <= inner.start && inner.end <= outer.end;
    let cuts_a_word = |address: usize| {
        let (before, after) = text.split_at(address - outer.start);
        before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
    };
    if !is_inside || cuts_a_word(inner.start) || cuts_a_word(inner.end) {
        return Split::new(part);
    }
    let words_before = |address: usize| all.partition_point(|word| addresses(word.text).start < address);
    Split { text: part, all: all[words_before(inner.start)..words_before(inner.end)].into() }
}

/// Several texts with their words.
pub(crate) struct Splits<'a> {
    /// The texts, sorted by memory address, each with the range of its words in `all`.
    texts: Vec<(&'a str, Range<usize>)>,
    all: Vec<Word<'a>>,
}

impl<'a> Splits<'a> {
    pub(crate) fn new(texts: impl Iterator<Item = &'a str>) -> Self {
        const BYTES_OF_A_WORD: usize = 5;
        let mut texts: Vec<_> = texts.map(|text| (text, 0..0)).collect();
        texts.sort_unstable_by_key(|(text, _)| text.as_ptr());
        let mut all = Vec::with_capacity(texts.iter().map(|(text, _)| text.len()).sum::<usize>() / BYTES_OF_A_WORD);
        for (text, range) in &mut texts {
            let start = all.len();
            split_into(text, &mut all);
            *range = start..all.len();
        }
        Self { texts, all }
    }

    /// The words of one of the texts, or of a slice of one. Any other text is split anew.
    pub(crate) fn of<'t>(&self, part: &'t str) -> Split<'_, 't>
    where
        'a: 't,
    {
        match self.texts[..self.texts.partition_point(|(text, _)| text.as_ptr() <= part.as_ptr())].last() {
            Some((text, range)) => within(text, &self.all[range.clone()], part),
            None => Split::new(part),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::words::words;

    #[test]
    fn every_slice_has_the_words_that_splitting_it_would_give() {
        let texts = ["Gets the userIDs, of getHTTPLog's naïveCafé.", "v2Get 获取limit是 a_b sixteenlettersxxY"];
        let splits = Splits::new(texts.into_iter());
        for text in texts.into_iter().chain(["anotherText"]) {
            let ranges = (0..text.len()).flat_map(|start| (start..=text.len()).map(move |end| start..end));
            for part in ranges.filter_map(|range| text.get(range)) {
                let split = splits.of(part);
                assert!(split.words().eq(words(part).keyed()), "{part}");
                assert!(split.name_words().map(|word| (word.text, word.key)).eq(name_words(part).keyed()), "{part}");
            }
        }
    }
}
