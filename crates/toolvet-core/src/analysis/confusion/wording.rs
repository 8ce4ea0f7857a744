//! Finds what a description says about its own tool, leaving out guidance about other tools and the catalog's
//! boilerplate.

use foldhash::{HashMap, HashSet};

use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::language::guidance::{self, SplitDescription};
use crate::language::words::sentences;

/// A sentence is boilerplate if this many tools have it after their first sentence. No request is about such a
/// sentence.
const BOILERPLATE_FROM: u32 = 3;
pub(super) const MOST_SENTENCES: usize = 200;

pub(crate) fn parted<'a>(tool: &'a Tool, catalog: &Catalog) -> SplitDescription<'a> {
    guidance::part(tool.description(), |name| name != tool.name() && catalog.find(name).is_some())
}

#[derive(Default)]
pub(super) struct Boilerplate(HashSet<String>);

pub(super) fn bare_sentences(text: &str) -> impl Iterator<Item = &str> {
    sentences(text).take(MOST_SENTENCES).map(|sentence| sentence.trim_end().trim_end_matches('.'))
}

impl Boilerplate {
    pub(super) fn of<'t>(later_sentences: impl Iterator<Item = &'t str>) -> Self {
        let mut uses: HashMap<&str, u32> = HashMap::default();
        for sentence in later_sentences {
            *uses.entry(sentence).or_default() += 1;
        }
        Self(
            uses.into_iter()
                .filter(|&(_, uses)| uses >= BOILERPLATE_FROM)
                .map(|(sentence, _)| sentence.into())
                .collect(),
        )
    }

    /// Whether a sentence is boilerplate. `index` is its position in its description, and a first sentence never is.
    pub(super) fn has(&self, index: usize, sentence: &str) -> bool {
        index > 0 && self.0.contains(sentence)
    }

    /// The sentences of `text` that are not boilerplate, without their full stops.
    pub(super) fn own_sentences<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let is_own = |&(index, sentence): &(usize, &str)| !self.has(index, sentence);
        bare_sentences(text).enumerate().filter(is_own).map(|(_, sentence)| sentence)
    }
}
