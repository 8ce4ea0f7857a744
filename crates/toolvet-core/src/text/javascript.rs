//! JavaScript's idea of white space, length, numbers and key order, which the older tools' results depend on.

use crate::json::Json;

pub fn is_space(c: char) -> bool {
    (c.is_whitespace() && c != '\u{85}') || c == '\u{feff}'
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub fn length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// The first `units` UTF-16 units, less half a pair.
pub fn head(text: &str, units: usize) -> &str {
    let mut seen = 0;
    let past = |(_, c): &(usize, char)| {
        seen += c.len_utf16();
        seen > units
    };
    &text[..text.char_indices().find(past).map_or(text.len(), |(at, _)| at)]
}

/// `Number(text)`, where it is finite.
pub fn number(text: &str) -> Option<f64> {
    let text = trim(text).to_ascii_lowercase();
    let radix = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(mark, radix)| Some((text.strip_prefix(mark)?, radix)));
    match radix {
        Some((digits, radix)) => {
            u128::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+')).map(|n| n as f64)
        }
        None if text.is_empty() => Some(0.0),
        None => text.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

/// `String(number)`.
pub fn spell(number: f64) -> String {
    match number.abs() {
        f64::INFINITY => "Infinity".into(),
        0.0 => "0".into(),
        ..1e-6 => format!("{number:e}"),
        1e21.. => format!("{number:e}").replace('e', "e+"),
        _ => number.to_string(),
    }
}

/// `number.toFixed(digits)`, which rounds an exact tie away from zero.
pub fn fixed(number: f64, digits: usize) -> String {
    let exact = format!("{number:.60}");
    let tie = exact.split_once('.').is_some_and(|(_, decimals)| decimals[digits..].trim_end_matches('0') == "5");
    format!("{:.digits$}", if tie { number * (1.0 + f64::EPSILON) } else { number })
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
