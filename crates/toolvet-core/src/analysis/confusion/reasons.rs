//! Why tools may be mixed up. Each reason is true of every tool that it is given for.

use foldhash::HashSet;

use crate::analysis::confusion::wording::{self, Boilerplate};
use crate::analysis::confusion::{Ranking, terms};
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::language::guidance::SplitDescription;
use crate::language::phrase::{code_list, count};
use crate::language::word_set::WordSet;
use crate::language::words::{Key, name_words, words};

/// Words that come from the layout of a description, such as "Args", and say nothing about its subject.
static SCAFFOLDING: WordSet = WordSet::new(
    "args arguments params fails fail error errors raises response responses note important always examples str int dict bool",
);
/// Two tools may share a sentence that is shorter than this by chance.
const LONG_SENTENCE: usize = 40;
const MOST_WORDS: usize = 400;

impl Ranking {
    /// The reasons why two or more tools may be mixed up. `members` holds their indexes in the catalog.
    pub(super) fn reasons(&self, catalog: &Catalog, members: &[usize]) -> Vec<String> {
        // The tools are sorted by name, so that the reasons do not depend on the catalog's order.
        let mut tools: Vec<&Tool> = members.iter().map(|&index| &catalog.tools[index]).collect();
        tools.sort_by_cached_key(|tool| tool.label());
        let parted: Vec<SplitDescription<'_>> = tools.iter().map(|tool| wording::parted(tool, catalog)).collect();
        let all = if tools.len() == 2 { "both" } else { "all" };
        let member_names: HashSet<&str> = tools.iter().map(|tool| tool.name()).collect();
        let is_guided = parted.iter().flat_map(|parted| &parted.sends_to).any(|name| member_names.contains(name));
        let unguided =
            if tools.len() == 2 { "neither says when to use the other" } else { "none says when to use another" };
        let reasons = [
            of_names(&tools),
            self.of_descriptions(&tools, &parted, all),
            of_parameters(&tools, all),
            (!is_guided).then(|| unguided.into()),
        ];
        reasons.into_iter().flatten().collect()
    }

    fn of_descriptions(&self, tools: &[&Tool], parted: &[SplitDescription<'_>], all: &str) -> Option<String> {
        let first = tools[0].description();
        if !first.trim().is_empty() && tools.iter().all(|tool| tool.description() == first) {
            return Some("the descriptions are the same".into());
        }
        let long_sentences =
            |text| self.boilerplate.own_sentences(text).filter(|sentence| sentence.len() > LONG_SENTENCE).collect();
        let copied = in_all(parted.iter().map(|parted| long_sentences(&parted.own)), |sentence| sentence);
        if !copied.is_empty() {
            return Some(format!("the descriptions share {} word for word", count(copied.len(), "sentence")));
        }
        let subjects = parted.iter().map(|parted| telling_words(&parted.own, &self.boilerplate, &self.common_stems));
        let shared = in_all(subjects, str::to_lowercase);
        (!shared.is_empty()).then(|| format!("{all} descriptions speak of {}", code_list(shared.iter().take(4), 4)))
    }
}

/// The items of the first list that every list has, once each.
fn in_all<'a, K: Eq + std::hash::Hash>(
    mut lists: impl Iterator<Item = Vec<&'a str>>,
    key: impl Fn(&'a str) -> K,
) -> Vec<&'a str> {
    let mut shared = lists.next().unwrap_or_default();
    let mut seen = HashSet::default();
    shared.retain(|item| seen.insert(key(item)));
    for list in lists {
        let keys: HashSet<K> = list.into_iter().map(&key).collect();
        shared.retain(|item| keys.contains(&key(item)));
    }
    shared
}

fn telling_words<'a>(text: &'a str, boilerplate: &Boilerplate, common: &HashSet<u64>) -> Vec<&'a str> {
    let is_telling = |word: &&str| {
        let is_subject = |stem| !terms::is_generic(stem) && !common.contains(&stem);
        (3..=24).contains(&word.len())
            && word.starts_with(char::is_alphabetic)
            && !SCAFFOLDING.contains(word)
            && terms::stem(Key::of(word)).is_some_and(is_subject)
    };
    boilerplate.own_sentences(text).flat_map(words).take(MOST_WORDS).filter(is_telling).collect()
}

fn of_names(tools: &[&Tool]) -> Option<String> {
    let words_of =
        |tool: &&'_ Tool| name_words(tool.name()).take(MOST_WORDS).map(str::to_lowercase).collect::<Vec<_>>();
    let names: Vec<Vec<String>> = tools.iter().map(words_of).collect();
    let shared = in_all(names.iter().map(|name| name.iter().map(String::as_str).collect()), |word| word);
    let mut own: Vec<&str> = names.iter().flatten().map(String::as_str).filter(|word| !shared.contains(word)).collect();
    own.sort_unstable();
    own.dedup();
    match own.len() {
        0 => Some("the names have the same words".into()),
        few if few <= tools.len() && !shared.is_empty() => {
            Some(format!("the names differ only by {}", code_list(own, 6)))
        }
        _ => None,
    }
}

pub(super) fn parameter_names(tool: &Tool) -> impl Iterator<Item = &str> {
    tool.schema().into_iter().flat_map(|root| root.entries_of("properties")).map(|(name, _)| name)
}

fn of_parameters(tools: &[&Tool], all: &str) -> Option<String> {
    let mut shared = in_all(tools.iter().map(|tool| parameter_names(tool).collect()), |name| name);
    shared.sort_unstable();
    let are_same = tools.iter().all(|tool| parameter_names(tool).count() == shared.len());
    (!shared.is_empty()).then(|| match are_same {
        true => "they take the same parameters".into(),
        false => format!("{all} take {}", code_list(shared, 4)),
    })
}
