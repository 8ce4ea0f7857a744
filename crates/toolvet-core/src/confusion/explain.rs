//! Why a pair may be mixed up, and what its author should make explicit.

use super::risk::{names, parameters};
use super::{Candidate, terms};
use crate::schema::required;
use crate::text::effect::{self, Effect};
use crate::text::phrase::{code, code_list};
use crate::text::words::{Key, name_words, sentences, words};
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
    let theirs: Vec<u64> =
        name_words(other.name()).chain(words(other.description())).take(400).filter_map(terms::stem).collect();
    let mut seen = Vec::new();
    let mut telling = |word: &&str| {
        let Some(stem) = terms::stem(word)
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

pub(super) fn hint(catalog: &Catalog, pair: &Candidate, members: &[usize]) -> String {
    if members.len() > 2 {
        return family_hint(catalog, members);
    }
    let (a, b) = tools(catalog, pair);
    let (name_a, name_b) = (code(a.label()), code(b.label()));
    let effect = |tool: &Tool| effect::judge(tool.name(), "").effect;
    let retired = |tool: &Tool| words(tool.description()).take(60).any(|word| word.eq_ignore_ascii_case("deprecated"));
    let (only_a, only_b) = (own_name_words(a, b), own_name_words(b, a));
    let stems = |words: &[&str]| words.iter().map(|word| Key::of(word).stem()).collect::<Vec<_>>();
    let lists = |words: &[&str]| {
        words.iter().any(|word| {
            ["list", "all", "multiple", "batch", "many", "bulk"].iter().any(|many| word.eq_ignore_ascii_case(many))
        })
    };
    let is_plural = |many: &[&str], one: &[&str]| {
        many.iter().any(|word| word.ends_with('s') && stems(one).contains(&Key::of(word).stem()))
    };
    let as_one_and_many = |one: &str, many: &str| {
        format!("say that {one} is for one known item, and {many} for several or for finding one")
    };
    let advice = match (effect(a), effect(b)) {
        _ if retired(a) != retired(b) => {
            return format!("{} is marked deprecated: stop offering it", if retired(a) { name_a } else { name_b });
        }
        _ if a.server != b.server && only_a.is_empty() && only_b.is_empty() => {
            return "two servers offer this; turn one off, or say in each what it reaches".into();
        }
        (Effect::Reads, Effect::Writes | Effect::Commits | Effect::Destroys) => {
            format!("say in {name_b} that it changes things, and that {name_a} is for looking first")
        }
        (Effect::Writes | Effect::Commits | Effect::Destroys, Effect::Reads) => {
            format!("say in {name_a} that it changes things, and that {name_b} is for looking first")
        }
        (x, y) if x == y && (is_plural(&only_b, &only_a) || (lists(&only_b) && only_a.is_empty())) => {
            as_one_and_many(&name_a, &name_b)
        }
        (x, y) if x == y && (is_plural(&only_a, &only_b) || (lists(&only_a) && only_b.is_empty())) => {
            as_one_and_many(&name_b, &name_a)
        }
        _ if only_a.is_empty() != only_b.is_empty() => {
            let (general, special, extra) =
                if only_a.is_empty() { (&name_a, &name_b, &only_b) } else { (&name_b, &name_a, &only_a) };
            format!(
                "say in {special} when {} is needed, and in {general} that it is the choice otherwise",
                code(extra.join(" "))
            )
        }
        _ if (1..=3).contains(&only_a.len()) && only_b.len() <= 3 => {
            format!("say which requests call for {} and which for {}", code(only_a.join(" ")), code(only_b.join(" ")))
        }
        _ => "open each description with when to choose it".into(),
    };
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
