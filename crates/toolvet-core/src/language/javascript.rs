//! JavaScript's idea of white space, length and key order, which stored logs and the older tools' results depend on.

use crate::syntax::json::Json;

pub(crate) fn is_space(c: char) -> bool {
    (c.is_whitespace() && c != '\u{85}') || c == '\u{feff}'
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// The first `units` UTF-16 units of the text. A surrogate pair that would be cut in half is left out.
pub(crate) fn head(text: &str, units: usize) -> &str {
    let mut seen = 0;
    let past = |(_, c): &(usize, char)| {
        seen += c.len_utf16();
        seen > units
    };
    &text[..text.char_indices().find(past).map_or(text.len(), |(at, _)| at)]
}

/// `Object.entries(value)`: array indexes first and ascending, then other keys as written.
pub(crate) fn entries(value: &Json) -> Vec<(String, &Json)> {
    let items = value.items().iter().enumerate().map(|(index, item)| (index.to_string(), item));
    let mut entries: Vec<_> = items.chain(value.entries().map(|(key, value)| (key.to_owned(), value))).collect();
    entries.sort_by_cached_key(|(key, _)| {
        key.parse::<u32>().ok().filter(|index| index.to_string() == *key).unwrap_or(u32::MAX)
    });
    entries
}
