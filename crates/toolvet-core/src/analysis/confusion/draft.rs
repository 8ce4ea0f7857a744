//! A draft of the sentences that would tell two tools apart, made of what differs between them.

use foldhash::HashSet;

use crate::analysis::confusion::reasons::parameter_names;
use crate::analysis::confusion::{Candidate, terms, wording};
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::language::english::is_english;
use crate::language::guidance::SplitDescription;
use crate::language::phrase::code;
use crate::language::split::Split;
use crate::language::statements::statements;
use crate::language::verbs::{Verb, base_form, opening};
use crate::language::word_set::{FUNCTION_WORDS, WordSet};
use crate::language::words::{Key, has_phrase, name_words, words};
use crate::schema::required;

const LONGEST_JOB: usize = 110;
/// Words such as "all" and "single". They are too common to make tools alike, yet some tools differ only by them.
static OF_NUMBER: WordSet = WordSet::new("list lists all one single multiple specific new details");

/// No draft sends a model to a tool that says one of these of itself.
const OUT_OF_USE: [&str; 4] = ["not supported", "not implemented", "does not provide", "deprecated"];

static LEADS_ON: WordSet = WordSet::new("include includes including following containing");

/// Drafts a sentence to add to each description. The result is empty if each tool already points to the other, or if
/// their descriptions do not differ in anything that matters.
pub(crate) fn hint(catalog: &Catalog, pair: &Candidate) -> String {
    let mut tools = [&catalog.tools[pair.a], &catalog.tools[pair.b]];
    tools.sort_by_cached_key(|tool| tool.label());
    let [a, b] = tools.map(|tool| Side { tool, parted: wording::parted(tool, catalog) });
    let drafts = [(&a, &b), (&b, &a)].into_iter().filter_map(|(from, to)| {
        let sentence = pointer(from, to)?;
        Some(format!("add to {}: \"{sentence}\"", code(from.tool.label())))
    });
    drafts.collect::<Vec<_>>().join("; ")
}

/// One tool of a pair.
struct Side<'a> {
    tool: &'a Tool,
    parted: SplitDescription<'a>,
}

/// The sentence that sends the model from one tool to the other.
fn pointer(from: &Side<'_>, to: &Side<'_>) -> Option<String> {
    let (tool, other) = (from.tool, to.tool);
    let can_be_named = other.name() != tool.name()
        && other.name().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    if !can_be_named
        || has_phrase(&other.description().to_lowercase(), &OUT_OF_USE)
        || from.parted.sends_to.contains(&other.name())
    {
        return None;
    }
    let other_job = job(&to.parted.own)
        .filter(|job| says_more(job, other.name(), statements(&from.parted.own).next().unwrap_or_default()));
    let condition = match other_job {
        Some(job) => format!("To {job}"),
        None => format!("If the request gives {}", code(needed_only_by(other, tool)?)),
    };
    Some(format!("{condition}, use {} instead.", code(other.name())))
}

/// The task that a description's first sentence states: "Lists the open orders." gives "list the open orders".
fn job(description: &str) -> Option<String> {
    let first = statements(description).next().filter(|first| is_english(&Split::new(first)))?;
    let past_label = first.split_once(" | ").map_or(first, |(_, rest)| rest);
    let verb = opening(past_label).next().filter(|word| Verb::of(Key::of(word)).is_some())?;
    let rest = past_label.get((verb.as_ptr().addr() + verb.len()).checked_sub(past_label.as_ptr().addr())?..)?;
    let rest = rest.split_whitespace().take(60).collect::<Vec<_>>().join(" ");
    let ends = [";", " (", " — ", " - ", ": ", ". ", ", e.g", ", i.e", " e.g", ", then ", " using the specified"]
        .iter()
        .filter_map(|mark| rest.find(mark));
    let mut object = rest[..ends.min().unwrap_or(rest.len())].trim_end_matches(['.', '!', ':']);
    if object.len() > LONGEST_JOB {
        object = &object[..[", ", " with ", " using "].iter().filter_map(|mark| object.find(mark)).min()?];
    }
    let dangles = words(object).last().is_some_and(|last| {
        LEADS_ON.contains(last) || (FUNCTION_WORDS.contains(last) && rest[object.len()..].len() > 1)
    });
    let is_whole = object.starts_with(char::is_alphanumeric)
        && !object.starts_with("of ")
        && object.len() <= LONGEST_JOB
        && !dangles;
    is_whole.then(|| format!("{} {}", base_form(verb), with_verbs_in_base_form(object, verb)))
}

/// Puts the later verbs of a phrase in their base form, so that "Cancels and refunds" can become "To cancel and
/// refund".
fn with_verbs_in_base_form(object: &str, first_verb: &str) -> String {
    let is_third_person = |word: &str| Verb::of(Key::of(word)).is_some_and(|verb| verb.third_person);
    let all: Vec<&str> = object.split(' ').collect();
    let in_base_form = |(index, &word): (usize, &&str)| {
        let is_joined = index > 0 && ["and", "or"].contains(&all[index - 1]) && index + 1 < all.len();
        let is_verb = Verb::in_name(word).is_some()
            || index == 1
            || all.get(index + 1).is_some_and(|next| ["a", "an", "the", "it", "its"].contains(next));
        if is_joined && is_verb && is_third_person(word) && is_third_person(first_verb) {
            base_form(word)
        } else {
            word.into()
        }
    };
    all.iter().enumerate().map(in_base_form).collect::<Vec<_>>().join(" ")
}

/// Whether `job`, the task of the tool called `name`, has a meaningful word that the text `other` lacks.
fn says_more(job: &str, name: &str, other: &str) -> bool {
    let in_name: Vec<u64> = name_words(name).keyed().take(32).filter_map(|(_, key)| terms::stem(key)).collect();
    let telling = |text| {
        words(text).keyed().take(200).filter_map(|(_, key)| match OF_NUMBER.has(key) {
            true => Some(key.stem()),
            false => terms::stem(key).filter(|stem| !terms::is_generic(*stem) || in_name.contains(stem)),
        })
    };
    let known: HashSet<u64> = telling(other).collect();
    telling(job).any(|stem| !known.contains(&stem))
}

fn needed_only_by<'a>(tool: &'a Tool, other: &Tool) -> Option<&'a str> {
    let theirs: HashSet<&str> = parameter_names(other).collect();
    required(tool.schema()?).filter(|name| !theirs.contains(name)).min()
}
