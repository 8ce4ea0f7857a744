//! Texts as weighted word stems.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::text::words::{FUNCTION_WORDS, Key, StemSet, is_dense_script, name_words};

/// Stems in rising order, with weights of length one.
pub(super) type Terms = Vec<(u64, f32)>;

/// Past this much of one text, more words no longer tell tools apart.
const MOST_BYTES: usize = 8192;

/// Words that most tools use, whatever they do.
static GENERIC: StemSet = StemSet::new(
    "get return use tool function information detail data name id identifier unique value number type string include result \
     optional required request current user new specific specified given provided based default format parameter option \
     available allow support example true false set list object field need call like various e api",
);

/// Verbs that a request does not tell apart.
const SYNONYMS: [&str; 7] = [
    "get retrieve fetch obtain read show view display lookup",
    "search find query look browse",
    "create add make insert",
    "update edit modify change patch",
    "delete remove erase drop destroy",
    "run execute exec invoke",
    "calculate compute",
];

static CANONICAL: LazyLock<HashMap<u64, u64>> = LazyLock::new(|| {
    let stems = |words: &'static str| words.split(' ').map(|word| Key::of(word).stem());
    SYNONYMS.into_iter().flat_map(|words| stems(words).zip(stems(words).take(1).cycle())).collect()
});

/// `None` for a word that carries no meaning by itself.
#[inline]
pub(super) fn stem(key: Key) -> Option<u64> {
    (!FUNCTION_WORDS.has(key)).then(|| key.stem()).map(|stem| CANONICAL.get(&stem).copied().unwrap_or(stem))
}

pub(super) fn is_generic(stem: u64) -> bool {
    GENERIC.has(stem)
}

/// Each text counts as often as its weight says. A word's weight grows with the root of its count.
pub(super) fn of_texts<'a>(texts: impl IntoIterator<Item = (&'a str, f32)>) -> Terms {
    let mut terms: Terms = Vec::with_capacity(96);
    for (text, weight) in texts {
        for (word, key) in name_words(&text[..text.floor_char_boundary(MOST_BYTES)]).keyed() {
            if key.is_ascii() || !word.contains(is_dense_script) {
                terms.extend(stem(key).map(|stem| (stem, weight)));
            } else {
                // With no spaces to go by, two characters in a row stand in for a word.
                let pairs = word.chars().zip(word.chars().skip(1));
                terms.extend(pairs.map(|(a, b)| (1 << 63 | u64::from(a) << 21 | u64::from(b), weight / 2.0)));
            }
        }
    }
    terms.sort_unstable_by_key(|(stem, _)| *stem);
    terms.dedup_by(|later, first| {
        first.1 += if later.0 == first.0 { later.1 } else { 0.0 };
        later.0 == first.0
    });
    terms.iter_mut().for_each(|(stem, count)| *count = count.sqrt() * if is_generic(*stem) { 0.4 } else { 1.0 });
    normalise(&mut terms);
    terms.shrink_to_fit();
    terms
}

pub(super) fn normalise<K>(terms: &mut [(K, f32)]) {
    let length = terms.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
    terms.iter_mut().for_each(|(_, weight)| *weight /= length);
}

pub(super) fn dot(a: &Terms, b: &Terms) -> f32 {
    a.iter()
        .filter_map(|(stem, weight)| Some(weight * b[b.binary_search_by_key(stem, |(stem, _)| *stem).ok()?].1))
        .sum()
}

/// Rows with their stems numbered from 0, and how many rows hold each number.
pub(super) fn numbered<'a>(rows: impl Iterator<Item = &'a Terms>) -> (Vec<Vec<(u32, f32)>>, Vec<u32>) {
    let mut numbers: HashMap<u64, u32> = HashMap::with_capacity_and_hasher(4096, Default::default());
    let mut holders = Vec::new();
    let mut number = |&(stem, weight): &(u64, f32)| {
        let number = *numbers.entry(stem).or_insert(holders.len() as u32);
        holders.resize(holders.len().max(number as usize + 1), 0);
        holders[number as usize] += 1;
        (number, weight)
    };
    (rows.map(|row| row.iter().map(&mut number).collect()).collect(), holders)
}
