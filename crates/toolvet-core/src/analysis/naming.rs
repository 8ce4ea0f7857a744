//! What a good name looks like, for the score and for renaming.

use crate::analysis::subject::Subject;
use crate::language::verbs::Verb;
use crate::language::word_set::WordSet;
use crate::language::words::{Key, name_words};

static MOSTLY_NOUNS: WordSet = WordSet::new("issue rent hand lodge award");

/// The verbs that a name may start with: ours, and those that the config adds.
#[derive(Clone, Default)]
pub(crate) struct Verbs {
    extra_stems: Vec<u64>,
}

impl Verbs {
    pub(crate) fn with(extra: &[String]) -> Self {
        Self { extra_stems: extra.iter().map(|verb| Key::of(verb).stem()).collect() }
    }

    pub(crate) fn is_extra(&self, word: &str) -> bool {
        let is_prefixed = ["re", "un"]
            .iter()
            .filter_map(|prefix| word.strip_prefix(prefix))
            .any(|rest| rest.len() > 3 && Verb::of(Key::of(rest)).is_some());
        is_prefixed || self.extra_stems.contains(&Key::of(word).stem())
    }

    /// Whether the tool's name starts with a verb, after any namespace.
    pub(crate) fn lead_name(&self, subject: &Subject<'_>) -> bool {
        let name = subject.tool.name();
        // In `issue_refund` it is a verb, and in `issue_read` what is read.
        let mut words = name_words(name);
        if words.next().is_some_and(|first| MOSTLY_NOUNS.contains(first))
            && words.next().is_some_and(|next| Verb::in_name(next).is_none_or(|verb| verb.noun_too))
        {
            return true;
        }
        let first = name_words(name).position(|word| Verb::in_name(word).is_some() || self.is_extra(word));
        let adverbs = || name_words(name).filter(|word| ["batch", "bulk", "force", "safe"].contains(word)).count();
        first.is_some_and(|at| at == 0 || at <= subject.catalog.namespaces().words_in(name) + adverbs())
    }
}

/// Whether a name is in snake case. Dots are allowed, because they may separate a namespace from the rest.
pub(crate) fn is_snake_case(name: &str) -> bool {
    let word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    name.starts_with(|c: char| c.is_ascii_lowercase()) && name.split(['_', '.']).all(word)
}
