//! Takes secrets out of text that is about to be written.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::{Bound, Range};
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::language::secrets::{self, looks_random};
use crate::language::words::words;
use crate::syntax::write::quoted;

pub(crate) const STARS: &str = "***";
/// Messages may quote single words, so each random-looking word of a secret is hidden too if it has at least this
/// length.
const LEAST_PART: usize = 8;
/// A message may cut a quoted secret short and end it with `…`. The remainder is recognised if its length is in this
/// range.
const CUT_LENGTHS: Range<usize> = 4..400;

/// Secrets known by their value.
#[derive(Clone, Default)]
pub struct Mask {
    spellings: BTreeSet<String>,
    searcher: OnceLock<Option<AhoCorasick>>,
}

/// Prints no secrets, because a report holds a mask and may be printed with `{:?}`.
impl std::fmt::Debug for Mask {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Mask").finish_non_exhaustive()
    }
}

impl Mask {
    /// Adds a secret, in each spelling that an output format gives it.
    pub fn add(&mut self, secret: &str) {
        let in_json = |text: &str| {
            let quoted = quoted(text);
            quoted[1..quoted.len() - 1].to_owned()
        };
        let in_markup = secret.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
        let in_workflow_command = secret.replace('%', "%25");
        // PHP escapes slashes, Go escapes markup, and YAML doubles an apostrophe.
        let in_other_json = in_json(secret).replace('&', "\\u0026").replace('<', "\\u003c").replace('>', "\\u003e");
        self.spellings.extend([in_json(secret).replace('/', "\\/"), in_other_json, secret.replace('\'', "''")]);
        let parts = words(secret).filter(|part| part.len() >= LEAST_PART && looks_random(part));
        self.spellings.extend([
            secret.into(),
            in_json(secret),
            in_json(&in_json(secret)),
            in_markup,
            in_workflow_command,
        ]);
        self.spellings.extend(parts.map(String::from));
        self.searcher.take();
    }

    /// Adds all that another mask hides.
    pub fn include(&mut self, other: &Self) {
        self.spellings.extend(other.spellings.iter().cloned());
        self.searcher.take();
    }

    /// A copy that also hides the values that a file's text assigns to names such as `password`. Use it to show lines
    /// of that file.
    pub fn with_assigned(&self, text: &str) -> Self {
        let mut mask = self.clone();
        for value in secrets::assigned_secrets(text) {
            mask.add(value);
        }
        mask
    }

    /// Whether it knows no secret.
    pub fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    /// The text with `***` for each secret, and for each credential in a well-known format.
    pub fn hide<'t>(&self, text: &'t str) -> Cow<'t, str> {
        replace(text, self.all_places(text), |_| STARS.into())
    }

    /// Like `hide`, with a star for each byte, so that offsets stay true.
    pub fn star_out<'t>(&self, text: &'t str) -> Cow<'t, str> {
        replace(text, self.all_places(text), |length| "*".repeat(length))
    }

    /// The text with `***` for each secret that was added, and for nothing else.
    pub fn hide_known<'t>(&self, text: &'t str) -> Cow<'t, str> {
        replace(text, self.known_places(text), |_| STARS.into())
    }

    fn known_places(&self, text: &str) -> Vec<Range<usize>> {
        if self.is_empty() {
            return Vec::new();
        }
        let build = || AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&self.spellings).ok();
        let Some(searcher) = self.searcher.get_or_init(build) else {
            // There are more secrets than can be searched for, so nothing may be shown.
            return std::iter::once(0..text.len()).collect();
        };
        searcher.find_iter(text).map(|found| found.range()).collect()
    }

    fn all_places(&self, text: &str) -> Vec<Range<usize>> {
        let mut places = self.known_places(text);
        places.extend(secrets::find(text).map(|(_, place)| place));
        if !self.is_empty() {
            places.extend(text.match_indices('…').filter_map(|(cut, _)| self.cut_secret(&text[..cut])));
        }
        places
    }

    /// Where `text` ends with the start of a secret.
    fn cut_secret(&self, text: &str) -> Option<Range<usize>> {
        let starts_a_secret = |tail: &str| {
            let from_tail = (Bound::Included(tail), Bound::Unbounded);
            self.spellings.range::<str, _>(from_tail).next().is_some_and(|secret| secret.starts_with(tail))
        };
        let mut starts = CUT_LENGTHS.rev().filter_map(|length| text.len().checked_sub(length));
        starts.find(|&start| text.get(start..).is_some_and(starts_a_secret)).map(|start| start..text.len())
    }
}

fn replace(text: &str, mut places: Vec<Range<usize>>, stars: impl Fn(usize) -> String) -> Cow<'_, str> {
    if places.is_empty() {
        return text.into();
    }
    places.sort_by_key(|place| place.start);
    places.dedup_by(|later, first| {
        let overlaps = later.start < first.end;
        if overlaps {
            first.end = first.end.max(later.end);
        }
        overlaps
    });
    let mut out = String::with_capacity(text.len());
    let mut done = 0;
    for place in places {
        out.extend([&text[done..place.start], &stars(place.len())]);
        done = place.end;
    }
    (out + &text[done..]).into()
}

#[cfg(test)]
mod tests {
    use super::Mask;

    #[test]
    fn a_secret_is_hidden_when_it_is_escaped_cut_or_split() {
        let mut mask = Mask::default();
        mask.add("k8\"Zq&2-vLx9wR4t");
        for (text, hidden) in [
            ("the key k8\"Zq&2-vLx9wR4t.", "the key ***."),
            (r#"{"default": "k8\"Zq&2-vLx9wR4t"}"#, r#"{"default": "***"}"#),
            ("<b>k8&quot;Zq&amp;2-vLx9wR4t</b>", "<b>***</b>"),
            ("`é k8\"Zq&…` is long…", "`é ***…` is long…"),
            ("both speak of `vLx9wR4t`", "both speak of `***`"),
        ] {
            assert_eq!(mask.hide(text), hidden);
            assert_eq!(mask.star_out(text).len(), text.len());
        }
    }
}
