//! Searches in the text of source files.

pub(crate) const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Where `words` stands in `text`, with no letter or digit run on to either end.
pub(crate) fn whole_matches<'t>(text: &'t str, words: &'t str) -> impl Iterator<Item = usize> + 't {
    let joins = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_after_escape = |before: &str| before.ends_with("\\n") || before.ends_with("\\t");
    let is_whole = move |&at: &usize| {
        (!text[..at].ends_with(joins) || is_after_escape(&text[..at])) && !text[at + words.len()..].starts_with(joins)
    };
    text.match_indices(words).map(|(at, _)| at).filter(is_whole).filter(move |_| !words.is_empty())
}
