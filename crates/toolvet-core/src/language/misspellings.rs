//! Common misspellings of the words that tools are described with.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::language::words::Key;

/// Each line has a word, and then its misspellings. None of those is an English word.
const LIST: &str = include_str!("misspellings.txt");

static RIGHT_FORMS: LazyLock<HashMap<Key, (&str, &str)>> = LazyLock::new(|| {
    let of_line = |line: &'static str| {
        let (right, mistakes) = line.split_once(' ').unwrap_or_default();
        mistakes.split(' ').map(move |wrong| (Key::of(wrong), (wrong, right)))
    };
    LIST.lines().flat_map(of_line).collect()
});

/// The word that was meant, with the same first capital. `key` is the word's own.
pub(crate) fn right_form(word: &str, key: Key) -> Option<String> {
    let (wrong, right) = RIGHT_FORMS.get(&key)?;
    let (first, rest) = right.split_at(1);
    let first = if word.starts_with(char::is_uppercase) { first.to_uppercase() } else { first.into() };
    (word.get(1..) == wrong.get(1..)).then(|| first + rest)
}
