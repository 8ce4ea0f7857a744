//! Texts as weighted word stems.

use std::collections::hash_map::Entry;
use std::sync::LazyLock;

use foldhash::HashMap;

use crate::language::split::{self, Split, Word};
use crate::language::word_set::{FUNCTION_WORDS, StemSet};
use crate::language::words::Key;

/// Weighted stems in order of first use. The weights form a vector of length one.
pub(super) type Terms = Vec<(u64, f32)>;

/// Past this much of one text, more words no longer tell tools apart.
pub(super) const MOST_BYTES: usize = 8192;

/// Words that most tools use, whatever they do.
static GENERIC: StemSet = StemSet::new(
    "get return use tool function information detail data name id identifier unique value number type string include result \
     optional required request current user new specific specified given provided based default format parameter option \
     available allow support example true false set list object field need call like various e api",
);

/// Groups of verbs that mean the same in a user's request.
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
    (!FUNCTION_WORDS.has(key)).then(|| key.stem()).map(canonical)
}

#[inline]
fn canonical(stem: u64) -> u64 {
    CANONICAL.get(&stem).copied().unwrap_or(stem)
}

pub(super) fn is_generic(stem: u64) -> bool {
    GENERIC.has(stem)
}

/// The part of a text that counts.
pub(super) fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(MOST_BYTES)]
}

/// Each use of a stem, with how much it counts.
#[derive(Default)]
pub(super) struct Uses(pub(super) Vec<(u64, f32)>);

impl Uses {
    pub(super) fn add_text(&mut self, text: &Split<'_, '_>, weight: f32) {
        for word in text.name_words() {
            self.add(word, weight);
        }
    }

    pub(super) fn add_name(&mut self, name: &str, weight: f32) {
        for word in split::of_name(head(name)) {
            self.add(&word, weight);
        }
    }

    #[inline]
    fn add(&mut self, word: &Word<'_>, weight: f32) {
        if word.is_dense() {
            // With no spaces to go by, two characters in a row stand in for a word.
            let pairs = word.text.chars().zip(word.text.chars().skip(1));
            self.0.extend(pairs.map(|(a, b)| (1 << 63 | u64::from(a) << 21 | u64::from(b), weight / 2.0)));
        } else if let Some(stem) = word.stem() {
            self.0.push((canonical(stem), weight));
        }
    }
}

pub(super) fn of_text(text: &str) -> Terms {
    let mut uses = Uses::default();
    uses.add_text(&Split::new(head(text)), 1.0);
    of_uses(uses.0)
}

/// Merges the repeated uses of each stem. A stem's weight grows with the square root of its count.
pub(super) fn of_uses(mut terms: Vec<(u64, f32)>) -> Terms {
    let mut places: HashMap<u64, usize> = HashMap::with_capacity_and_hasher(terms.len(), Default::default());
    let mut distinct = 0;
    for index in 0..terms.len() {
        let (stem, weight) = terms[index];
        match places.entry(stem) {
            Entry::Occupied(place) => terms[*place.get()].1 += weight,
            Entry::Vacant(place) => {
                place.insert(distinct);
                terms[distinct] = (stem, weight);
                distinct += 1;
            }
        }
    }
    terms.truncate(distinct);
    for (stem, count) in &mut terms {
        *count = count.sqrt() * if is_generic(*stem) { 0.4 } else { 1.0 };
    }
    normalise(&mut terms);
    terms
}

pub(super) fn normalise<K>(terms: &mut [(K, f32)]) {
    let length = terms.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
    for (_, weight) in terms.iter_mut() {
        *weight /= length;
    }
}

pub(super) fn dot(a: &Terms, b: &Terms) -> f32 {
    let theirs: HashMap<u64, f32> = b.iter().copied().collect();
    a.iter().filter_map(|(stem, weight)| Some(weight * theirs.get(stem)?)).sum()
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
