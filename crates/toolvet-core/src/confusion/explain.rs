//! Why a pair may be mixed up, and what its author should make explicit.

use super::risk::{names, parameters};
use super::{Candidate, terms};
use crate::schema::required;
use crate::text::effect::{self, Effect};
use crate::text::phrase::{code, code_list};
use crate::text::verbs::Verb;
use crate::text::words::{Key, WordSet, name_words, sentences, words};
use crate::{Catalog, Tool};

/// Words of `tool`'s name that no form of stands in `other`'s. A plural counts, since it is often the whole difference.
fn own_name_words<'a>(tool: &'a Tool, other: &Tool) -> Vec<&'a str> {
    name_words(tool.name())
        .take(32)
        .filter(|word| !name_words(other.name()).take(32).any(|theirs| theirs.eq_ignore_ascii_case(word)))
        .collect()
}

fn own_parameters<'a>(tool: &'a Tool, other: &Tool) -> Vec<&'a str> {
    let mut own: Vec<&str> = parameters(tool)
        .map(|(name, _)| name)
        .filter(|name| parameters(other).all(|(theirs, _)| theirs != *name))
        .collect();
    own.sort_by_key(|name| {
        (!tool.schema().is_some_and(|schema| required(schema).any(|needed| needed == *name)), *name)
    });
    own
}

/// The first telling words of `tool`'s description that `other` lacks, or shares.
fn description_words<'a>(tool: &'a Tool, other: &Tool, shared: bool) -> Vec<&'a str> {
    let theirs: Vec<u64> = name_words(other.name())
        .chain(words(other.description()))
        .take(400)
        .map(Key::of)
        .filter_map(terms::stem)
        .collect();
    let mut seen = Vec::new();
    let mut telling = |word: &&str| {
        let Some(stem) = terms::stem(Key::of(word))
            .filter(|&stem| (3..=24).contains(&word.len()) && !terms::is_generic(stem) && !seen.contains(&stem))
        else {
            return false;
        };
        seen.push(stem);
        theirs.contains(&stem) == shared
    };
    words(tool.description()).take(60).filter(|word| telling(word)).take(if shared { 4 } else { 3 }).collect()
}

/// Explanations are in order of name, so that they do not depend on the catalog's order.
fn tools<'a>(catalog: &'a Catalog, pair: &Candidate) -> (&'a Tool, &'a Tool) {
    let (a, b) = (&catalog.tools[pair.a], &catalog.tools[pair.b]);
    if a.label() <= b.label() { (a, b) } else { (b, a) }
}

pub(super) fn reasons(catalog: &Catalog, pair: &Candidate) -> Vec<String> {
    let (a, b) = tools(catalog, pair);
    let (only_a, only_b) = (own_name_words(a, b), own_name_words(b, a));
    let name = match only_a.len() + only_b.len() {
        0 => Some("the names have the same words".into()),
        1 | 2 if only_a.len() < name_words(a.name()).count() => {
            Some(format!("the names differ only by {}", code_list(only_a.iter().chain(&only_b), 2)))
        }
        _ => None,
    };
    let long =
        |tool| sentences(Tool::description(tool)).take(100).filter(|sentence| sentence.len() > 40).map(str::trim);
    let (copied, shared) =
        (long(a).filter(|sentence| long(b).any(|other| other == *sentence)).count(), description_words(a, b, true));
    let description = match copied {
        _ if !a.description().is_empty() && a.description() == b.description() => {
            Some("the descriptions are the same".into())
        }
        0 => (!shared.is_empty()).then(|| format!("both descriptions speak of {}", code_list(shared, 4))),
        _ => Some(format!("the descriptions share {} word for word", crate::text::phrase::count(copied, "sentence"))),
    };
    let mut both: Vec<&str> =
        parameters(a).map(|(name, _)| name).filter(|name| parameters(b).any(|(theirs, _)| theirs == *name)).collect();
    both.sort_unstable();
    let params = match both.len() {
        0 => None,
        all if all == parameters(a).count() && all == parameters(b).count() => {
            Some("they take the same parameters".into())
        }
        _ => Some(format!("both take {}", code_list(both, 4))),
    };
    let guidance = (!pair.signals.guided).then(|| "neither says when to use the other".into());
    [name, description, params, guidance].into_iter().flatten().collect()
}

/// The long sentences that stand in both descriptions.
fn copied<'a>(a: &'a Tool, b: &'a Tool) -> impl Iterator<Item = &'a str> {
    let long =
        |tool: &'a Tool| sentences(tool.description()).take(100).map(str::trim).filter(|sentence| sentence.len() >= 20);
    let theirs: Vec<&str> = long(b).collect();
    long(a).filter(move |sentence| theirs.contains(sentence))
}

/// Advice from how the names differ, about `a` against `b`. `None` if it is better put the other way round, or not at all.
fn by_names(a: &Tool, b: &Tool) -> Option<String> {
    static MANY: WordSet = WordSet::new("list all multiple batch many bulk");
    static ONE: WordSet = WordSet::new("get describe retrieve read fetch details detail info a by id");
    static MAKES: WordSet = WordSet::new("create add install insert");
    static CHANGES: WordSet = WordSet::new("update upgrade edit modify patch");
    let (name_a, name_b) = (code(a.label()), code(b.label()));
    let (only_a, only_b) = (own_name_words(a, b), own_name_words(b, a));
    let (said_a, said_b) = (code(only_a.join(" ")), code(only_b.join(" ")));
    let [effect_a, effect_b] = [a, b].map(|tool| effect::judge(tool.name(), "").effect);
    let has = |words: &[&str], set: &WordSet| words.iter().any(|word| set.contains(word));
    let has_verb = |words: &[&str]| words.iter().any(|word| Verb::in_name(word).is_some_and(|verb| !verb.noun_too));
    let is_twin =
        |word: &str, others: &[&str]| others.iter().any(|other| Key::of(other).stem() == Key::of(word).stem());
    let is_plural = |word: &&str| MANY.contains(word) || (word.ends_with('s') && is_twin(word, &only_a));
    let is_one_of_many = only_a.iter().all(|word| ONE.contains(word) || is_twin(word, &only_b))
        && !only_b.is_empty()
        && only_b.iter().all(is_plural);
    Some(match (effect_a, effect_b) {
        (Effect::Reads, Effect::Writes | Effect::Commits | Effect::Destroys) => {
            format!("say in {name_b} that it changes things, and that {name_a} only looks")
        }
        (Effect::Writes, Effect::Destroys) => {
            format!("say in {name_b} what is lost for good, and when {name_a} will do instead")
        }
        _ if is_one_of_many => {
            format!("say that {name_a} is for one known item, and {name_b} for several or for finding one")
        }
        _ if has(&only_a, &MAKES) && has(&only_b, &CHANGES) => {
            format!("say that {name_a} is for one that does not exist yet, and {name_b} for one that does")
        }
        _ if only_a.is_empty() && !only_b.is_empty() && !has_verb(&only_b) => {
            format!("say in {name_b} when {said_b} is needed, and in {name_a} that it is the choice otherwise")
        }
        _ if a.label() > b.label()
            || !(1..=3).contains(&only_a.len())
            || !(1..=3).contains(&only_b.len())
            || by_names(b, a).is_some() =>
        {
            return None;
        }
        _ if has_verb(&only_a) || has_verb(&only_b) => {
            format!("say what {said_a} does that {said_b} does not, and the reverse")
        }
        _ => format!("say what sets {said_a} apart from {said_b}, so that a model can tell which a request means"),
    })
}

pub(super) fn hint(catalog: &Catalog, pair: &Candidate, members: &[usize]) -> String {
    let (a, b) = tools(catalog, pair);
    let (name_a, name_b) = (code(a.label()), code(b.label()));
    let is_retired =
        |tool: &Tool| words(tool.description()).take(60).any(|word| word.eq_ignore_ascii_case("deprecated"));
    let mostly_copied = a.description() != b.description()
        && 2 * copied(a, b).map(str::len).sum::<usize>() > a.description().len().max(b.description().len());
    let advice = match () {
        () if mostly_copied => "most of each description is the same text: cut that, and open with what differs".into(),
        () if members.len() > 2 => return family_hint(catalog, members),
        () if is_retired(a) != is_retired(b) => {
            return format!("{} is marked deprecated: stop offering it", if is_retired(a) { name_a } else { name_b });
        }
        () if a.name() == b.name() => {
            return "two servers offer this; turn one off, or say in each what it reaches".into();
        }
        () => {
            by_names(a, b).or_else(|| by_names(b, a)).unwrap_or("open each description with when to choose it".into())
        }
    };
    if members.len() > 2 {
        return advice;
    }
    let contrast = |own_a: Vec<&str>, own_b: Vec<&str>, verb: &str| {
        let sides = [(&name_a, own_a), (&name_b, own_b)].into_iter().filter(|(_, own)| !own.is_empty());
        let sides: Vec<String> =
            sides.map(|(name, own)| format!("only {name} {verb} {}", code_list(own.into_iter().take(3), 3))).collect();
        Some(sides.join(", ")).filter(|text| !text.is_empty())
    };
    let apart = contrast(own_parameters(a, b), own_parameters(b, a), "takes")
        .or_else(|| contrast(description_words(a, b, false), description_words(b, a, false), "mentions"));
    let advice = match (names(a, b), names(b, a)) {
        (true, true) => "each already points to the other; check that the conditions exclude each other".into(),
        (true, false) => format!("{name_a} points to {name_b}; add the way back in {name_b}"),
        (false, true) => format!("{name_b} points to {name_a}; add the way back in {name_a}"),
        (false, false) => advice,
    };
    apart.map_or_else(
        || format!("{advice}; nothing but the names tells them apart, so consider one tool"),
        |apart| format!("{advice} ({apart})"),
    )
}

fn family_hint(catalog: &Catalog, members: &[usize]) -> String {
    let names = || members.iter().take(50).map(|&index| catalog.tools[index].name());
    let common = |word: &&str| names().all(|name| name_words(name).any(|other| other.eq_ignore_ascii_case(word)));
    let mut variants: Vec<String> = names()
        .map(|name| name_words(name).take(32).filter(|word| !common(word)).collect::<Vec<_>>().join(" "))
        .collect();
    variants.retain(|variant| !variant.is_empty());
    variants.sort_unstable();
    format!(
        "they differ by {}: say in each when that applies, or make them one tool with a parameter for it",
        code_list(variants, 5)
    )
}
