//! Finds a closed list of values written in a parameter's description.

use super::javascript::is_space;
use super::words::{FUNCTION_WORDS, WordSet, has_phrase, sentences, whole_matches, words};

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
/// Words that make a list a sample, or let the value hold several of its members.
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
static KINDS_OF_VALUE: WordSet =
    WordSet::new("string number integer boolean null none object array id url path name email uuid");

/// Before a colon, these announce the values of a choice.
static CHOICES: WordSet =
    WordSet::new("type kind mode order format unit units state status level direction method action by style priority");
static CLOSING: WordSet = WordSet::new("valid allowed accepted");

pub(crate) fn find(description: &str) -> Option<Vec<&str>> {
    if memchr::memchr3(b'|', b',', b'\'', description.as_bytes()).is_none() && !description.contains(" or ") {
        return None;
    }
    let values = sentences(description).find_map(in_sentence)?;
    let lowercase = description.to_ascii_lowercase();
    let several =
        has_phrase(&lowercase, &["separated", "comma", "json", "or any", "can also", "also accepts", "custom"]);
    (!several).then_some(values)
}

fn in_sentence(sentence: &str) -> Option<Vec<&str>> {
    // One bullet is one of several forms that the value may take.
    if sentence.len() > 2000 || sentence.starts_with("- ") {
        return None;
    }
    let piped =
        sentence.find('|').map(|pipe| sentence[..pipe].trim_end().rfind([' ', '(', ':', '[']).map_or(0, |at| at + 1));
    let introduces = |lead: &str| {
        words(lead).last().is_some_and(|last| CHOICES.contains(last)) || words(lead).any(|word| CLOSING.contains(word))
    };
    let colon = sentence.find(": ").filter(|&at| introduces(&sentence[..at])).map(|at| at + 1);
    let lowercase = sentence.to_ascii_lowercase();
    let announced =
        ["one of", "values", "options", "choices", " be ", "either"].iter().any(|word| lowercase.contains(word));
    let marker = MARKERS.iter().filter(|_| announced).find_map(|marker| {
        let at = if marker.ends_with(':') { lowercase.find(marker) } else { whole_matches(&lowercase, marker).next() }?;
        if lowercase[..at].ends_with('(') && *marker == "either" {
            return None;
        }
        // "Can be" and its kin lead into plain prose too, so their values must be quoted.
        Some((at + marker.len(), matches!(*marker, "must be" | "can be" | "either")))
    });
    let starts = [marker, piped.map(|at| (at, false)), colon.map(|at| (at, true))];
    let values = starts.into_iter().flatten().find_map(|(start, quoted_only)| list(&sentence[start..], quoted_only))?;
    (!has_phrase(&lowercase, &OPEN_ENDED) && !sentence.contains("...") && !sentence.contains('…')).then_some(values)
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
            Some(next)
                if !words(next)
                    .next()
                    .is_some_and(|word| word.eq_ignore_ascii_case("default") && next[7..].starts_with([':', ' '])) =>
            {
                rest = next
            }
            Some(_) => break,
            None if rest.is_empty() || rest.starts_with(['.', ';', ')', ']', '}']) => break,
            None => return None,
        }
    }
    (values.len() > 1 && !values.iter().all(|value| KINDS_OF_VALUE.contains(value))).then_some(values)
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

/// agentfootprint's search, with its accidents: no word boundaries, and `or` can be a value.
pub(crate) fn find_like_agentfootprint(description: &str) -> Option<Vec<&str>> {
    fn literal_end(text: &str) -> usize {
        text.find(|c: char| !(c.is_ascii_alphanumeric() || "_.-".contains(c))).unwrap_or(text.len())
    }
    fn joined(mut text: &str, mark: char) -> Option<Vec<&str>> {
        let mut values = Vec::new();
        while text.starts_with(|c: char| c.is_ascii_alphabetic()) {
            let (value, after) = text.split_at(literal_end(text));
            values.push(value);
            text =
                after.trim_start_matches(is_space).strip_prefix(mark).unwrap_or_default().trim_start_matches(is_space);
        }
        (values.len() > 1).then_some(values)
    }
    let mut rest = description;
    while let Some(start) = rest.find(|c: char| c.is_ascii_alphabetic()) {
        if let Some(values) = joined(&rest[start..], '|') {
            return Some(values);
        }
        rest = &rest[start + literal_end(&rest[start..])..];
    }
    let markers = ["one of", "allowed values", "allowed value", "valid values", "valid value", "options", "values"];
    let starts = description.char_indices().flat_map(|(at, _)| markers.map(|marker| (at, marker)));
    starts.into_iter().find_map(|(at, marker)| {
        description.get(at..at + marker.len()).filter(|found| found.eq_ignore_ascii_case(marker))?;
        let rest = description[at + marker.len()..].trim_start_matches(is_space);
        joined(rest.strip_prefix(':').unwrap_or(rest).trim_start_matches(is_space), ',')
    })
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
