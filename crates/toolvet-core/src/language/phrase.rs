//! Small pieces of messages.

use std::fmt::Display;

use crate::syntax::sanitize::excerpt;

/// "1 tool", "2 tools".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Catalog text in backticks, cut to a length that fits a message.
pub(crate) fn code(text: impl AsRef<str>) -> String {
    ["`", &excerpt(text.as_ref(), 80), "`"].concat()
}

/// "`a`, `b` and 3 more".
pub fn code_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most).map(code).collect::<Vec<_>>().join(", ");
    // `size_hint` is used where it is exact, because `count` would format each remaining item.
    let (least, most) = items.size_hint();
    match if most == Some(least) { least } else { items.count() } {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// A cheap upper bound on how alike two words are. Each letter that only one of them has takes an edit, and counting
/// those letters is far cheaper than aligning the words.
fn likeness_at_most(a: &str, b: &str) -> f64 {
    let mut unmatched = [0_usize; 128];
    let slot = |c: char| c as usize % 128;
    for c in a.chars() {
        unmatched[slot(c)] += 1;
    }
    let mut shared = 0;
    for c in b.chars() {
        shared += usize::from(unmatched[slot(c)] > 0);
        unmatched[slot(c)] = unmatched[slot(c)].saturating_sub(1);
    }
    shared as f64 / a.chars().count().max(b.chars().count()).max(1) as f64
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>, likeness: f64) -> Option<&'a str> {
    let fold = |text: &str| excerpt(text, 64).to_lowercase().replace(['_', '-'], "");
    let word = fold(word);
    let score = |candidate: &str| {
        let candidate = fold(candidate);
        let part = word.len() > 3 && candidate.len() > 3 && (candidate.contains(&word) || word.contains(&candidate));
        let may_reach = likeness_at_most(&word, &candidate) + 1e-9 >= likeness;
        let longest = word.chars().count().max(candidate.chars().count()).max(1);
        let spelling =
            if may_reach { 1.0 - strsim::osa_distance(&word, &candidate) as f64 / longest as f64 } else { 0.0 };
        spelling.max(if part { 0.6 } else { 0.0 })
    };
    let scored = candidates.into_iter().map(|candidate| (score(candidate), candidate));
    scored.filter(|(score, _)| *score >= likeness).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// "unknown rule `x`; did you mean `y`?"
pub fn unknown<'a>(what: &str, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let guess = nearest(word, candidates, 0.3).map(|guess| format!("; did you mean `{guess}`?"));
    format!("unknown {what} {}{}", code(word), guess.unwrap_or_default())
}

/// Rewrites serde's "unknown field `x`, expected one of …" to name the nearest right spelling.
pub fn with_nearest_spelling(error: impl Display) -> String {
    let message = error.to_string();
    let what = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    let mut quoted = message.split('`').skip(1).step_by(2);
    match (what, quoted.next()) {
        (Some((_, what)), Some(word)) if nearest(word, quoted.clone(), 0.3).is_some() => unknown(what, word, quoted),
        _ => message,
    }
}
