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

/// Each word that `whole_matches` can find and that has only letters, digits and `_`.
pub(crate) fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '\\');
    runs.flat_map(|run| {
        let after_escapes = run.split('\\').skip(1).filter_map(|part| part.strip_prefix(['n', 't']));
        run.split('\\').chain(after_escapes).filter(|word| !word.is_empty())
    })
}
