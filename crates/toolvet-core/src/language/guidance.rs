//! The sentences of a description that send the model to another tool. They are about that tool, and not about this one.

use std::borrow::Cow;
use std::ops::Range;

use crate::language::scan;
use crate::language::statements::statements;
use crate::language::verbs::{Verb, opening};
use crate::language::word_set::{FUNCTION_WORDS, WordSet};
use crate::language::words::{Key, name_words, words};
use crate::syntax::lines::offset_in;

/// Before a name, these say where something comes from: "the id from list_jobs".
static SOURCES: WordSet = WordSet::new("from by of via with through using in on as after before");
static TURNS: WordSet = WordSet::new("instead rather prefer preferred otherwise unlike not go should handled covered");
/// Words that point to another tool without saying when to use it.
static DIRECTS: WordSet = WordSet::new(
    "use call see try prefer choose pick instead rather tool tools related similar please first next afterwards later",
);
/// A sentence with one of these words may be guidance whose tool is named in the next sentence: "This does not erase.
/// Use close_account."
static SETS_UP: WordSet = WordSet::new("not don doesn never cannot if need want");
const PLAIN_MARKS: [&str; 2] = [" tool", " instead"];
const MOST_STATEMENTS: usize = 200;

/// A description, split into what it says about its own tool and the other tools that it points to.
#[derive(Clone)]
pub(crate) struct SplitDescription<'a> {
    /// What it says of its own tool.
    pub(crate) own: Cow<'a, str>,
    /// The tools that it sends the model to.
    pub(crate) sends_to: Vec<&'a str>,
}

struct Named<'a> {
    place: Range<usize>,
    name: &'a str,
}

/// Separates a description's guidance from the rest. `is_other_tool` says whether a name belongs to another tool of the
/// catalog.
pub(crate) fn part<'a>(description: &'a str, is_other_tool: impl Fn(&str) -> bool) -> SplitDescription<'a> {
    let mut parted = SplitDescription { own: description.into(), sends_to: Vec::new() };
    let sibling = |written: &'a str| {
        // A client may put its server's name in front.
        let bare = || {
            let prefixed = Some(written).filter(|written| written.contains('.') || written.contains("__"))?;
            prefixed.rsplit('.').next()?.rsplit("__").next().filter(|bare| bare.contains('_'))
        };
        Some(written).filter(|name| is_other_tool(name)).or_else(|| bare().filter(|name| is_other_tool(name)))
    };
    let siblings_in = |text: &'a str| {
        names_in(text)
            .filter_map(|(at, written)| Some(Named { place: at..at + written.len(), name: sibling(written)? }))
    };
    if siblings_in(description).next().is_none() {
        return parted;
    }
    let mut kept: Vec<&str> = Vec::new();
    let mut all = statements(description);
    for (index, statement) in all.by_ref().take(MOST_STATEMENTS).enumerate() {
        let has_turn = words(statement).any(|word| TURNS.contains(word));
        let is_source = |at: usize| !has_turn && is_given_as_source(&statement[..at]);
        let named: Vec<_> = siblings_in(statement).filter(|named| !is_source(named.place.start)).take(64).collect();
        let Some(first_at) = named.first().map(|named| named.place.start) else {
            kept.push(statement);
            continue;
        };
        if says_when(statement, &named) {
            kept.extend(own_clause(&statement[..first_at]).filter(|_| index == 0));
        } else if is_set_up_by(&kept, statement) {
            kept.pop();
        } else {
            kept.push(statement);
            continue;
        }
        parted.sends_to.extend(named.iter().map(|named| named.name));
    }
    if !parted.sends_to.is_empty() {
        kept.extend(all);
        parted.own = kept.join("\n").into();
    }
    parted
}

/// Each word that may be a tool's name, with its offset. A plain lower-case word counts only if it is quoted or
/// followed by "tool" or "instead".
fn names_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let belongs = |byte: u8| byte.is_ascii_alphanumeric() | (byte == b'_') | (byte == b'-') | (byte == b'.');
    let may_mark_plain_word = PLAIN_MARKS.iter().any(|mark| text.contains(mark)) || scan::has_one_of(text, b"`'\"");
    let is_mark = move |_, next: u8| belongs(next) & (may_mark_plain_word | !next.is_ascii_lowercase());
    scan::marked_runs(text, belongs, is_mark).filter_map(move |run| {
        let at = run.start;
        let name = text[run].trim_end_matches('.');
        let is_code = name.bytes().skip(1).any(|byte| !byte.is_ascii_lowercase());
        let is_marked = || {
            text[..at].ends_with(['`', '\'', '"'])
                || PLAIN_MARKS.iter().any(|mark| text[at + name.len()..].starts_with(mark))
        };
        (is_code || is_marked()).then_some((at, name))
    })
}

fn is_given_as_source(before: &str) -> bool {
    let mut earlier = before
        .rsplit(|c: char| c.is_whitespace() || "`'\"(*".contains(c))
        .filter(|word| !["", "the", "a"].contains(word));
    earlier.next().is_some_and(|word| SOURCES.contains(word))
}

/// Whether a statement says when to use the tools that it names. It must be a sentence, with more in it than the names
/// and words such as "use" or "see also".
fn says_when(statement: &str, named: &[Named<'_>]) -> bool {
    let is_sentence = statement.contains([':', '→', '>'])
        || !statement.is_ascii()
        || words(statement).keyed().any(|(_, key)| {
            FUNCTION_WORDS.has(key) || DIRECTS.has(key) || Verb::of(key).is_some_and(|verb| verb.third_person)
        });
    is_sentence
        && words(statement).keyed().any(|(word, key)| {
            let at = offset_in(statement, word);
            let is_in_name = named.iter().any(|named| named.place.contains(&at));
            !is_in_name && !FUNCTION_WORDS.has(key) && !DIRECTS.has(key)
        })
}

fn is_set_up_by(kept: &[&str], statement: &str) -> bool {
    let has = |text, set: &WordSet| words(text).any(|word| set.contains(word));
    matches!(kept, [_, .., previous] if has(previous, &SETS_UP)) && has(statement, &DIRECTS)
}

/// The opening clause of a guidance sentence, if it describes the tool itself, as in "Gets one row; for more, use
/// list_rows".
fn own_clause(before_name: &str) -> Option<&str> {
    let first = name_words(before_name).next()?;
    let opens_with_verb = opening(before_name).next().is_some_and(|word| Verb::of(Key::of(word)).is_some());
    if !opens_with_verb || DIRECTS.contains(first) || ["to", "do"].iter().any(|word| first.eq_ignore_ascii_case(word)) {
        return None;
    }
    let end = [";", " — ", " - ", " (", ", "].iter().find_map(|mark| before_name.find(mark));
    Some(&before_name[..end.unwrap_or(before_name.len())])
}

#[cfg(test)]
mod tests {
    use super::part;

    #[test]
    fn guidance_is_set_apart_wherever_it_stands() {
        for text in [
            "Locks an account. To erase it, use close_account instead.",
            "To erase it, use `close_account`. Locks an account.",
            "Locks an account. If it must be erased,\n  call the close_account tool.",
            "Locks an account. close_account is the one that erases.",
            "Locks an account. This does not erase it. Use close_account for that.",
            "Locks an account. Erasure is handled by crm.close_account.",
            "Locks an account; to erase it, see close_account.",
        ] {
            let parted = part(text, |name| name == "close_account");
            assert_eq!(
                (parted.own.trim_end_matches('.'), &parted.sends_to[..]),
                ("Locks an account", &["close_account"][..]),
                "{text}"
            );
        }
    }

    #[test]
    fn a_bare_name_or_a_source_is_none() {
        for text in [
            "Locks an account. close_account",
            "Locks an account. Banana close_account banana.",
            "Locks an account. See also: close_account.",
            "Undoes what was done by close_account.",
        ] {
            let parted = part(text, |name| name == "close_account");
            assert_eq!((&*parted.own, parted.sends_to.len()), (text, 0));
        }
    }
}
