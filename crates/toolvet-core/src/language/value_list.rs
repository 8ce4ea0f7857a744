//! Finds a closed list of values written in a parameter's description.

use crate::language::scan;
use crate::language::word_set::{FUNCTION_WORDS, WordSet};
use crate::language::words::{has_phrase, sentences, whole_matches, words};

const MARKERS: [&str; 20] = [
    "one of the following",
    "one of",
    "allowed values",
    "valid values",
    "possible values",
    "accepted values",
    "supported values",
    "available values",
    "valid options",
    "available options",
    "possible options",
    "supported options",
    "options are",
    "options:",
    "values are",
    "values:",
    "choices:",
    "must be",
    "can be",
    "either",
];
/// Words that show that a list is only a sample, or that the value may hold several of its members.
const OPEN_ENDED: [&str; 18] = [
    "e.g",
    "eg",
    "i.e",
    "example",
    "examples",
    "such as",
    "like",
    "etc",
    "including",
    "include",
    "includes",
    "common",
    "separated",
    "multiple",
    "custom",
    "any",
    "combination",
    "regex",
];
pub(crate) static KINDS_OF_VALUE: WordSet =
    WordSet::new("string number integer boolean null none object array id url path name email uuid");

/// Before a colon, these announce the values of a choice.
static CHOICES: WordSet =
    WordSet::new("type kind mode order format unit units state status level direction method action by style priority");
/// A text that ends in one of these names a thing, and a list after it gives the kinds of that thing.
static OF_THINGS: WordSet =
    WordSet::new("name names id identifier query text term keyword keywords for location address");
static FORBIDDING: WordSet = WordSet::new(
    "not t never cannot neither none invalid unsupported forbidden disallowed prohibited reserved banned except",
);
const OF_PARTS: [&str; 12] = [
    "start with",
    "starts with",
    "starting with",
    "begin with",
    "begins with",
    "end with",
    "ends with",
    "ending with",
    "end in",
    "ends in",
    "ending in",
    "must contain",
];
static CLOSING: WordSet = WordSet::new("valid allowed accepted");

pub(crate) fn find(description: &str) -> Option<Vec<&str>> {
    if memchr::memchr3(b'|', b',', b'\'', description.as_bytes()).is_none() && !description.contains(" or ") {
        return None;
    }
    let values = sentences(description).find_map(in_sentence)?;
    let lowercase = description.to_ascii_lowercase();
    let several = has_phrase(
        &lowercase,
        &["separated", "comma", "json", "or any", "can also", "also accepts", "custom", "prefix", "suffix", "prefixed"],
    );
    let has_pattern = values.iter().any(|value| ["YYYY", "yyyy", "HH"].iter().any(|mark| value.contains(mark)));
    // Two long names out of many are samples, and a text that goes on to quote another value has listed kinds.
    let are_samples = values.len() == 2 && values.iter().all(|value| value.len() > 15 && value.contains(['.', '/']));
    let is_quoted = |value: &str| in_quotes(description).any(|quoted| quoted == value);
    let are_kinds = !is_quoted(values[0])
        && in_quotes(description)
            .filter(|quoted| quoted.contains(' ') || quoted.starts_with(char::is_uppercase))
            .any(|quoted| !values.iter().any(|value| value.eq_ignore_ascii_case(quoted)));
    (!several && !has_pattern && !are_samples && !are_kinds).then_some(values)
}

/// Like `find`, for a parameter that is a list, and so may hold "any of" the values.
pub(crate) fn find_for_items(description: &str) -> Option<Vec<&str>> {
    let announced = |sentence: &str| {
        let lowercase = sentence.to_ascii_lowercase();
        let end = ["any of", "one or more of", "any combination of", "subset of"]
            .iter()
            .find_map(|lead| Some(position(&lowercase, lead)? + lead.len()))?;
        (!has_phrase(&lowercase[end..], &OPEN_ENDED)).then_some(end)
    };
    find(description)
        .or_else(|| sentences(description).take(8).find_map(|sentence| list(&sentence[announced(sentence)?..], false)))
}

/// The values that a text puts in quotes, or at the head of a bullet, whether or not they make a closed list.
pub(crate) fn offered(text: &str) -> Vec<&str> {
    let mut values = Vec::new();
    if !has_quote(text) && !text.contains(':') && !text.contains(" - ") {
        return values;
    }
    for line in text.lines().map(str::trim_start).take(200) {
        let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(". ");
        let head = line.strip_prefix("- ").or(line.strip_prefix("* ")).or(after_number).and_then(literal);
        let is_head = |(value, quoted, after): &(&str, bool, &str)| {
            !quoted && !value.starts_with(char::is_uppercase) && (after.starts_with(':') || after.starts_with(" - "))
        };
        values.extend(head.filter(is_head).map(|(value, ..)| value));
        for sentence in sentences(line).take(40).filter(|sentence| has_quote(sentence)) {
            let sample = ["e.g", "example", "such as"].iter().filter_map(|lead| position(sentence, lead)).min();
            values.extend(in_quotes(&sentence[..sample.unwrap_or(sentence.len())]));
        }
    }
    let mut seen = foldhash::HashSet::default();
    values.retain(|value| seen.insert(*value));
    values
}

/// A run of bare words, such as "open, closed or merged" or "open/closed", of which at least two are `known`.
pub(crate) fn run_with(text: &str, known: impl Fn(&str) -> bool) -> Option<Vec<&str>> {
    let in_clause = |clause| {
        let items =
            str::trim_end_matches(clause, ['.', '\n']).split([',', '/', '|']).flat_map(|part| part.split(" or "));
        let items: Vec<&str> = items.map(str::trim).filter(|item| !item.is_empty()).collect();
        let is_bare = |item: &&str| item.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
        (items.iter().all(is_bare) && items.iter().filter(|item| known(item)).count() >= 2).then_some(items)
    };
    let has_joint = |text: &&str| scan::has_one_of(text, b",/|") || text.contains(" or ");
    sentences(text).take(8).filter(has_joint).find_map(|sentence| {
        let run = sentence.split(['(', ')', ':', ';']).filter(has_joint).find_map(in_clause)?;
        (!has_phrase(&sentence.to_ascii_lowercase(), &OPEN_ENDED)).then_some(run)
    })
}

fn has_quote(text: &str) -> bool {
    scan::has_one_of(text, b"'\"`")
}

/// Like `str::find`, which is slow to set up. The quicker `contains` runs first, to skip texts without the phrase.
fn position(text: &str, phrase: &str) -> Option<usize> {
    text.contains(phrase).then(|| text.find(phrase))?
}

fn in_quotes(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            let (before, from_quote) = text.split_at(text.find(['\'', '"', '`'])?);
            let window = &from_quote[..from_quote.floor_char_boundary(48)];
            // A quote mark right after a letter or digit is an apostrophe, and does not open a value.
            match literal(window).filter(|_| !before.ends_with(|c: char| c.is_ascii_alphanumeric())) {
                Some((value, ..)) => {
                    text = &from_quote[value.len() + 2..];
                    return Some(value);
                }
                None if from_quote.starts_with('`') => text = from_quote[1..].split_once('`')?.1,
                None => text = &from_quote[1..],
            }
        }
    })
}

fn in_sentence(sentence: &str) -> Option<Vec<&str>> {
    // A very long sentence is skipped. So is a bullet, which gives only one of the forms that the value may take.
    if sentence.len() > 2000 || sentence.starts_with("- ") {
        return None;
    }
    let piped =
        sentence.find('|').map(|pipe| sentence[..pipe].trim_end().rfind([' ', '(', ':', '[']).map_or(0, |at| at + 1));
    let introduces = |lead: &str| {
        words(lead).last().is_some_and(|last| CHOICES.contains(last)) || words(lead).any(|word| CLOSING.contains(word))
    };
    let colon = position(sentence, ": ").filter(|&at| introduces(&sentence[..at])).map(|at| at + 1);
    let lowercase = sentence.to_ascii_lowercase();
    let announced =
        ["one of", "values", "options", "choices", " be ", "either"].iter().any(|word| lowercase.contains(word));
    let marker = MARKERS.iter().filter(|marker| announced && lowercase.contains(*marker)).find_map(|marker| {
        let at = if marker.ends_with(':') { lowercase.find(marker) } else { whole_matches(&lowercase, marker).next() }?;
        if lowercase[..at].ends_with('(') && *marker == "either" {
            return None;
        }
        // "Can be" and its kin lead into plain prose too, so their values must be quoted.
        Some((at + marker.len(), matches!(*marker, "must be" | "can be" | "either")))
    });
    // After any other colon, bare words count only as a whole choice: "raise, lower or stop".
    let choice = position(sentence, ": ").filter(|&at| is_a_choice_of_words(&sentence[..at], &sentence[at + 2..]));
    let starts = [marker, piped.map(|at| (at, false)), colon.map(|at| (at, true)), choice.map(|at| (at + 1, false))];
    let list_at = |(start, quoted_only): (usize, bool)| Some((start, list(&sentence[start..], quoted_only)?));
    let (start, values) = starts.into_iter().flatten().find_map(list_at)?;
    if leads_to_other_things(&lowercase[..start]) {
        return None;
    }
    (!has_phrase(&lowercase, &OPEN_ENDED) && !sentence.contains("...") && !sentence.contains('…')).then_some(values)
}

/// Whether the clause before a list shows that it holds forbidden values, parts of a value, or only some of the
/// choices.
fn leads_to_other_things(lead: &str) -> bool {
    let clause = lead.rsplit([',', ';', '(']).next().unwrap_or(lead).trim_start();
    let offers_more = clause.starts_with("or ") || lead.contains(" or one of");
    offers_more || words(clause).any(|word| FORBIDDING.contains(word)) || has_phrase(clause, &OF_PARTS)
}

fn is_a_choice_of_words(lead: &str, rest: &str) -> bool {
    let Some((earlier, last)) = rest.trim_end().trim_end_matches('.').rsplit_once(" or ") else { return false };
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let is_of_kinds = words(lead).last().is_some_and(|last| OF_THINGS.contains(last));
    let mut items = earlier.trim_end_matches(',').split(", ").chain([last]);
    earlier.contains(", ") && !is_of_kinds && items.all(|item| is_word(item) && !KINDS_OF_VALUE.contains(item))
}

/// Values joined by commas, `|` or "or", up to the end of the sentence or of a bracket.
fn list(text: &str, quoted_only: bool) -> Option<Vec<&str>> {
    let text = text.trim_start_matches([' ', ':']);
    let mut rest = text.strip_prefix("are").unwrap_or(text).trim_start_matches([' ', ':', '[', '(', '{']);
    let mut values = Vec::new();
    loop {
        let (value, quoted, after) = literal(rest)?;
        let prose = !quoted
            && (quoted_only
                || (value.len() > 1
                    && FUNCTION_WORDS.contains(value)
                    && !matches!(value, "all" | "any" | "on" | "no" | "both")));
        let is_range =
            value.split_once('-').is_some_and(|(low, high)| low.parse::<f64>().is_ok() && high.parse::<f64>().is_ok());
        if prose || is_range || values.contains(&value) {
            return None;
        }
        values.push(value);
        rest = after.trim_start();
        if let Some((_, after)) = rest.strip_prefix('(').and_then(|note| note.split_once(')')) {
            rest = after.trim_start();
        }
        let after_mark = rest.strip_prefix([',', '|']).map(str::trim_start);
        let joined = ["or ", "and "].iter().find_map(|word| after_mark.unwrap_or(rest).strip_prefix(word));
        match joined.or(after_mark) {
            Some(next) if !opens_with_default(next) => rest = next,
            Some(_) => break,
            None if rest.is_empty() || rest.starts_with(['.', ';', ')', ']', '}']) => break,
            None => return None,
        }
    }
    (values.len() > 1 && !values.iter().all(|value| KINDS_OF_VALUE.contains(value))).then_some(values)
}

fn opens_with_default(text: &str) -> bool {
    let parts = text.split_at_checked("default".len());
    parts.is_some_and(|(word, rest)| word.eq_ignore_ascii_case("default") && rest.starts_with([':', ' ']))
}

fn literal(text: &str) -> Option<(&str, bool, &str)> {
    if let Some(quote) = text.chars().next().filter(|c| matches!(c, '\'' | '"' | '`')) {
        let (value, after) = text[1..].split_once(quote)?;
        return (!value.is_empty() && value.len() <= 40 && !value.contains(['<', '{', '*', ':']))
            .then_some((value, true, after));
    }
    let end = text.find(|c: char| !(c.is_ascii_alphanumeric() || "_.-".contains(c))).unwrap_or(text.len());
    let value = text[..end].trim_end_matches('.');
    (!value.is_empty()).then(|| (value, false, &text[value.len()..]))
}

#[cfg(test)]
mod tests {
    use super::find;

    #[test]
    fn finds_closed_lists() {
        for (text, values) in [
            ("Unit: kg | lb.", vec!["kg", "lb"]),
            ("One of: a, b, or c", vec!["a", "b", "c"]),
            ("Window (1h | 24h)", vec!["1h", "24h"]),
            ("Valid values are open, closed. Defaults to open.", vec!["open", "closed"]),
            ("Order: 'asc' (default) or 'desc'", vec!["asc", "desc"]),
        ] {
            assert_eq!(find(text), Some(values), "{text}");
        }
    }

    #[test]
    fn leaves_samples_and_prose_alone() {
        for text in [
            "A shell command, e.g. ls | wc",
            "One of the files, folders or links to open",
            "Comma-separated. Valid values: a, b",
            "Can be empty or omitted",
            "Type: string | null",
            "Values: 'YYYY-MM-DD' or 'today'",
            "One of: 'a', 'b'. Prefix with - to reverse.",
            "How long ago:\n- In words: 'last night'\n- Short format: '3h', '2w'",
            "Allowed values: 1-100, all",
            "Options: red, green, etc.",
            "What to look for. Filters: `from:`, `to:`",
            "Name the topic. Too vague: 'help' or 'misc'",
        ] {
            assert_eq!(find(text), None, "{text}");
        }
    }
}
