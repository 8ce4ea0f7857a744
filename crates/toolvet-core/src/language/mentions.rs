//! Words in a text that are written as names in code are: `get_user`, `userId`, or anything in backticks.

use std::ops::Range;

use crate::language::scan;
use crate::language::word_set::WordSet;
use crate::language::words::{sentences, words};

/// After a name, these words say that it is a parameter's.
pub(crate) static PARAMETER: WordSet = WordSet::new("parameter param argument");
static OF_EXAMPLES: WordSet = WordSet::new("example examples g eg like such");
static OF_RESULTS: WordSet = WordSet::new(
    "return returns returned returning response responses output outputs result results yields raises include includes \
 including contains containing fields columns 返回",
);
static GONE_BEFORE: WordSet = WordSet::new("no old former formerly legacy replaces supersedes internally");
static GONE_AFTER: WordSet = WordSet::new("removed supported unsupported longer gone renamed");
/// How far the words around a name are read, in bytes each way.
const CONTEXT_BYTES: usize = 300;

/// What a stretch of text is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Use,
    Example,
    Result,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Mention<'a> {
    pub(crate) name: &'a str,
    pub(crate) is_quoted: bool,
    /// The parts of its sentence before and after the name, without any quotes around the name.
    pub(crate) before: &'a str,
    pub(crate) after: &'a str,
    /// The topic of the heading or code fence that the name is under.
    section: Topic,
}

impl<'a> Mention<'a> {
    pub(crate) fn topic(&self) -> Topic {
        if self.section != Topic::Use {
            return self.section;
        }
        match topic_of(self.before.rsplit("; ").next().unwrap_or_default()) {
            Topic::Result if ["using", "use"].contains(&self.previous_word()) => Topic::Use,
            topic => topic,
        }
    }

    /// The word just before it, past an article.
    pub(crate) fn previous_word(&self) -> &'a str {
        let mut tokens = self.before.split_whitespace().rev().skip_while(|token| ["the", "a", "an"].contains(token));
        tokens.next().unwrap_or_default().trim_matches(['(', '*', ':'])
    }

    /// Whether it is named only to say that it is gone, or is not for the model.
    pub(crate) fn is_denied(&self) -> bool {
        let just_before = self.before.split_whitespace().rev().take(3).flat_map(words);
        let clause = self.after.split([',', ';', '(']).next().unwrap_or_default();
        let is_gone = words(clause).take(5).any(|word| GONE_AFTER.contains(word));
        is_gone || just_before.into_iter().any(|word| GONE_BEFORE.contains(word))
    }

    /// The word just after it, past any `()`.
    pub(crate) fn next_word(&self) -> &'a str {
        let after = self.after.trim_start_matches("()").trim_start_matches(QUOTES);
        after
            .strip_prefix(' ')
            .filter(|rest| rest.starts_with(char::is_alphabetic))
            .and_then(|rest| words(rest).next())
            .unwrap_or_default()
    }
}

const QUOTES: [char; 4] = ['`', '\'', '"', '*'];

fn topic_of(text: &str) -> Topic {
    let topic = |word| {
        OF_EXAMPLES.contains(word).then_some(Topic::Example).or(OF_RESULTS.contains(word).then_some(Topic::Result))
    };
    words(text).find_map(topic).unwrap_or(Topic::Use)
}

pub(crate) fn find(text: &str) -> Vec<Mention<'_>> {
    let mut found = Vec::new();
    if candidates(text).next().is_none() {
        return found;
    }
    let mut section = Topic::Use;
    let mut is_fenced = false;
    for line in text.lines().map(str::trim) {
        if line.starts_with("```") {
            is_fenced = !is_fenced;
        } else if line.starts_with('#') && !is_fenced
            || line.trim_end_matches('*').ends_with([':', '：']) && !line.starts_with('-') && !line.contains('_')
        {
            section = topic_of(line);
        }
        for sentence in sentences(line) {
            in_sentence(sentence, if is_fenced { Topic::Example } else { section }, &mut found);
        }
    }
    found
}

/// The words with a capital, a `_` or a `-` inside, or a quote or `=` after. Most texts have none.
fn candidates(text: &str) -> impl Iterator<Item = Range<usize>> {
    let belongs = |byte: u8| byte.is_ascii_alphanumeric() | (byte == b'_') | (byte == b'-');
    let is_mark = |_, next: u8| next.is_ascii_uppercase() | scan::is_one_of(next, b"_-`'\"*=");
    scan::marked_runs(text, belongs, is_mark)
        .filter(|run| run.len() > 1 && text.as_bytes()[run.start].is_ascii_alphabetic())
}

fn in_sentence<'a>(sentence: &'a str, section: Topic, found: &mut Vec<Mention<'a>>) {
    for run in candidates(sentence) {
        let start = run.start;
        let token = &sentence.as_bytes()[run];
        let (before, rest) = sentence.split_at(start);
        let (name, after) = rest.split_at(token.len());
        let is_camel = token[0].is_ascii_lowercase() && token.iter().any(u8::is_ascii_uppercase);
        let is_code = is_camel
            || token.iter().any(|byte| matches!(byte, b'_' | b'-'))
            || (before.ends_with('`') && after.starts_with('`'))
            || (before.ends_with(QUOTES)
                && after.starts_with(QUOTES)
                && [" param", " argument"].iter().any(|kind| after[1..].starts_with(kind)))
            || after.starts_with('=');
        // Part of a path, an address, a flag, a pattern or a placeholder.
        let is_part = before.ends_with(['/', '.', '@', '#', '$', '{', '<', '[', '=', '?', '&', '\\', ':'])
            || after.starts_with(['/', '[', '{', '@'])
            || name.ends_with(['_', '-'])
            || after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        if is_code && !is_part {
            let near = &before[before.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES))..];
            found.push(Mention {
                name,
                is_quoted: before.ends_with(QUOTES),
                before: near.trim_end_matches(QUOTES),
                after: after[..after.floor_char_boundary(CONTEXT_BYTES)].trim_start_matches(QUOTES),
                section,
            });
        }
    }
}

/// A name in lower case with no marks between its words, so that `userId` and `user_id` are one.
pub(crate) fn folded(name: &str) -> String {
    if name.is_ascii() {
        let mut folded = name.to_ascii_lowercase();
        folded.retain(|c| c.is_ascii_alphanumeric());
        return folded;
    }
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether two names differ only in case and in the marks between their words.
pub(crate) fn is_same_folded(a: &str, b: &str) -> bool {
    let letters = |name| {
        str::bytes(name)
            .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
            .map(|byte| byte.to_ascii_lowercase())
    };
    letters(a).eq(letters(b))
}

#[cfg(test)]
mod tests {
    use super::{Topic, find};

    #[test]
    fn knows_what_each_name_is_mentioned_for() {
        let text = "Call get_port first, not /api/get_x or a.b_c. It returns `depth`.\nExample:\n  portId = 3\nNotes:\nSee list-ports.";
        let found: Vec<_> = find(text).iter().map(|mention| (mention.name, mention.topic())).collect();
        assert_eq!(
            found,
            [
                ("get_port", Topic::Use),
                ("depth", Topic::Result),
                ("portId", Topic::Example),
                ("list-ports", Topic::Use)
            ]
        );
    }
}
