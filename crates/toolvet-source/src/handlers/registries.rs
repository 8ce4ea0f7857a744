//! A table that other code can add to is no fixed list of values, even where nothing is seen to add to it.

use crate::eval::value::Place;
use crate::text::whole_matches;

const ADDERS: [&str; 7] = [".add(", ".append(", ".extend(", ".push(", ".set(", ".setdefault(", ".update("];

/// Whether the entry stands in a top-level variable that some code in its file writes to.
pub(super) fn may_grow(entry: Place<'_>) -> bool {
    let text = entry.file.text();
    let statement =
        text[..entry.span.start].lines().rev().find(|line| line.starts_with(|c: char| c.is_alphabetic() || c == '_'));
    let Some((declared, _)) = statement.and_then(|line| line.split_once('=')) else { return false };
    let mut names = declared.split(':').next().unwrap_or(declared).split_whitespace();
    names.any(|name| whole_matches(text, name).any(|at| adds_an_entry(&text[at + name.len()..])))
}

/// `code` follows a variable's name.
fn adds_an_entry(code: &str) -> bool {
    let after_key = || code.strip_prefix('[')?.lines().next()?.split_once(']').map(|(_, rest)| rest.trim_start());
    ADDERS.iter().any(|adder| code.starts_with(adder))
        || after_key().is_some_and(|rest| rest.starts_with('=') && !rest.starts_with("=="))
}
