//! The fix that writes one word for another in a text.

use crate::finding::fix::{Fix, Safety};
use crate::language::phrase::code;
use crate::language::words::whole_matches;

/// Where a name stands by itself, and not within a longer name, a path or a URL.
fn places_of<'t>(name: &'t str, text: &'t str) -> impl Iterator<Item = usize> + 't {
    whole_matches(text, name).filter(move |&at| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_joined_before =
            before.strip_suffix(['-', '.']).is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
        let is_joined_after =
            after.strip_prefix(['-', '.']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        !is_joined_before && !is_joined_after && !before.ends_with(['/', '#', '=', '?', '&']) && !after.starts_with('/')
    })
}

/// `at` points to `text`.
pub(crate) fn respell_name(text: &str, at: String, wrong: &str, right: &str) -> Fix {
    respell(text, at, places_of(wrong, text), wrong, right)
}

/// `places` are the offsets of `wrong` in `text`, in order.
pub(crate) fn respell(text: &str, at: String, places: impl Iterator<Item = usize>, wrong: &str, right: &str) -> Fix {
    let mut mended = String::new();
    let mut done = 0;
    for start in places {
        mended.extend([&text[done..start], right]);
        done = start + wrong.len();
    }
    Fix::set(format!("write {} for {}", code(right), code(wrong)), Safety::Unsafe, at, mended + &text[done..])
}
