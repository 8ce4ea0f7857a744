//! The tokens that Codex's search compares. They are those of the `bm25` crate for English, with which a test compares them.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

use crate::language::words::Key;

pub(super) type Token = u64;

static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| stop_words::get(stop_words::LANGUAGE::English).iter().copied().collect());

/// Gives each word that counts in a search, in lower case. `list_orders` is one word.
pub(super) fn each_word(text: &str, take: impl FnMut(&str)) {
    let text = if text.is_ascii() { text.into() } else { deunicode::deunicode_with_tofu_cow(text, "[?]") };
    text.to_ascii_lowercase().unicode_words().filter(|word| !STOP_WORDS.contains(word)).for_each(take);
}

pub(super) fn token(word: &str) -> Token {
    // The other rules have already stemmed most plain words, and `Key` remembers those stems.
    let is_plain = |word: &str| word.len() <= size_of::<Key>() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    if is_plain(word) {
        return Key::of(word).stem();
    }
    let stem = Stemmer::create(Algorithm::English).stem(word);
    if is_plain(&stem) { Key::of(&stem).folded() } else { FixedState::default().hash_one(stem) }
}
