//! What a parameter's text says that its schema could say too: a default, bounds, and whether it is required.

use crate::language::quantity::Quantity;
use crate::language::split::Split;
use crate::language::word_set::{FUNCTION_WORDS, WordSet};
use crate::language::words::{Key, sentences, words};
use crate::syntax::lines::offset_in;

/// No claims are read from a longer text. It is more of a manual, and its numbers are about many different things.
const MOST_BYTES: usize = 2000;

static CUES: WordSet = WordSet::new("default defaults max maximum min minimum up at no cannot capped");
/// After one of these words, a sentence gives examples or advice and does not state a rule.
static HEDGES: WordSet = WordSet::new(
    "g eg example examples recommended recommend typical typically usually suggested ideal ideally optimal common try 例如 建议",
);
static OF_OTHERS: WordSet = WordSet::new("each every takes take returns costs");
static CONDITIONS: WordSet = WordSet::new("if when unless for either or only with without not one except");

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Literal<'a> {
    Number(Quantity<'a>),
    Flag(bool),
    Quoted(&'a str),
    /// A bare word, which may as well be the start of a phrase.
    Word(&'a str),
}

/// A value, with the words that state it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Stated<'a, T> {
    pub(crate) value: T,
    pub(crate) quote: &'a str,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Claims<'a> {
    pub(crate) defaults: Vec<Stated<'a, Literal<'a>>>,
    pub(crate) minimums: Vec<Stated<'a, Quantity<'a>>>,
    pub(crate) maximums: Vec<Stated<'a, Quantity<'a>>>,
    /// The numbers in the text that belong to no claim. One of them may state the schema's value in wording that is not
    /// recognised.
    pub(crate) other_numbers: Vec<f64>,
}

impl<'a> Claims<'a> {
    pub(crate) fn read(split: &Split<'_, 'a>) -> Self {
        let text = split.text;
        let mut claims = Self::default();
        if text.len() > MOST_BYTES {
            return claims;
        }
        let mut done = 0;
        for (word, key) in split.words() {
            let is_number = word.as_bytes()[0].is_ascii_digit();
            if !is_number && !CUES.has(key) && key.is_ascii() {
                continue;
            }
            let start = offset_in(text, word);
            if start < done {
                continue;
            }
            let rest = match (is_number, key.is_ascii()) {
                (true, _) => claims.number(text, start),
                (false, true) => claims.after_cue(text, start, word),
                (false, false) => word.find("默认").and_then(|at| claims.stated_default(&text[start + at..], "默认")),
            };
            done = rest.map_or(done, |rest| text.len() - rest.len());
        }
        claims
    }

    /// Reads the claim that starts at a cue word, such as "default". Like the other readers here, it returns the text
    /// after what it has read.
    fn after_cue(&mut self, text: &'a str, start: usize, cue: &str) -> Option<&'a str> {
        let (before, from_cue) = text.split_at(start);
        if before.ends_with(['\'', '"', '`']) && from_cue[cue.len()..].starts_with(['\'', '"', '`']) {
            // A cue word in quotes is itself a value, and starts no claim.
            return None;
        }
        if cue[..cue.len().min(3)].eq_ignore_ascii_case("def") {
            if is_anothers(before) {
                return None;
            }
            return self
                .marked_default(before, from_cue)
                .or_else(|| self.switched_by_default(text, start))
                .or_else(|| self.stated_default(from_cue, cue));
        }
        let upper = ["maximum", "max", "up to", "at most", "no more than", "cannot exceed", "capped at"];
        let lower = ["minimum", "min", "at least", "no less than"];
        let (bounds, rest) = match (skip_one(from_cue, &upper), skip_one(from_cue, &lower)) {
            (Some(rest), _) => (&mut self.maximums, rest),
            (_, rest) => (&mut self.minimums, rest?),
        };
        let (value, rest) =
            Quantity::read(skip_all(rest, &["value", "limit", "allowed", "length", "is", "of", ":", "=", "`"]))?;
        if is_hedged(before, rest) || counts_something_else(before, value, rest) {
            return None;
        }
        bounds.push(Stated { value, quote: up_to(from_cue, rest) });
        Some(rest)
    }

    fn stated_default(&mut self, from_cue: &'a str, cue: &str) -> Option<&'a str> {
        let after_cue = &from_cue[cue.len()..];
        let start = skip_all(after_cue, &["value", "is", "to", "set", ":", "=", "：", "值", "为", "是"]);
        let (value, rest) = literal(start)?;
        // "The default branch" names no value.
        if matches!(value, Literal::Word(_)) && start == after_cue.trim_start() {
            return None;
        }
        self.defaults.push(Stated { value, quote: up_to(from_cue, rest) });
        Some(rest)
    }

    /// `'asc' (default)`.
    fn marked_default(&mut self, before: &'a str, from_cue: &'a str) -> Option<&'a str> {
        let rest = skip_one(from_cue, &["default)"])?;
        let lead = before.strip_suffix('(')?.trim_end();
        let quote = lead.rsplit([' ', '(', ':', '\n']).next()?;
        let (value, _) = literal(quote).filter(|(_, after)| after.is_empty())?;
        self.defaults.push(Stated { value, quote });
        Some(rest)
    }

    /// "Enabled by default".
    fn switched_by_default(&mut self, text: &'a str, start: usize) -> Option<&'a str> {
        let lead = text[..start].strip_suffix(" by ")?;
        let word = lead.rsplit([' ', '(', '\n']).next()?;
        let opens_clause =
            lead[..lead.len() - word.len()].trim_end().chars().next_back().is_none_or(|c| ".(;,".contains(c));
        let states =
            [("enabled", true), ("on", true), ("true", true), ("disabled", false), ("off", false), ("false", false)];
        let (_, flag) = states.into_iter().find(|(state, _)| opens_clause && word.eq_ignore_ascii_case(state))?;
        let end = start + "default".len();
        self.defaults.push(Stated { value: Literal::Flag(flag), quote: &text[lead.len() - word.len()..end] });
        Some(&text[end..])
    }

    /// A range, or a number by itself.
    fn number(&mut self, text: &'a str, start: usize) -> Option<&'a str> {
        let before = &text[..start];
        let is_negative =
            before.strip_suffix('-').is_some_and(|lead| lead.is_empty() || lead.ends_with([' ', '(', '[']));
        let (before, from_number) = text.split_at(start - usize::from(is_negative));
        let (low, rest) = Quantity::read(from_number)?;
        let is_between = before.to_ascii_lowercase().ends_with("between ");
        let joints: &[&str] = if is_between { &["and", "-"] } else { &["-", "–", "~", "to", ".."] };
        let high = skip_one(rest.trim_start(), joints).and_then(|rest| Quantity::read(rest.trim_start()));
        let is_part_of_more =
            |after: &str| before.ends_with([':', '-', '/', '.', '\'', '"', '`']) || after.starts_with('-');
        match high {
            Some((high, after))
                if low.value < high.value
                    && !is_part_of_more(after)
                    && !is_hedged(before, after)
                    && !counts_something_else(before, high, after) =>
            {
                let quote = up_to(from_number, after);
                self.minimums.push(Stated { value: Quantity { noun: high.noun, ..low }, quote });
                self.maximums.push(Stated { value: high, quote });
                Some(after)
            }
            _ => {
                if !is_hedged(before, "") {
                    self.other_numbers.push(low.value);
                }
                Some(rest)
            }
        }
    }
}

fn up_to<'a>(text: &'a str, rest: &str) -> &'a str {
    &text[..text.len() - rest.len()]
}

fn skip_one<'a>(text: &'a str, phrases: &[&str]) -> Option<&'a str> {
    phrases.iter().find_map(|phrase| {
        let (head, rest) = text.split_at_checked(phrase.len())?;
        let splits_word = phrase.ends_with(|c: char| c.is_ascii_alphabetic())
            && rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        (head.eq_ignore_ascii_case(phrase) && !splits_word).then_some(rest)
    })
}

fn skip_all<'a>(mut text: &'a str, phrases: &[&str]) -> &'a str {
    while let Some(rest) = skip_one(text.trim_start_matches(' '), phrases) {
        text = rest;
    }
    text.trim_start_matches(' ')
}

fn is_hedged(before: &str, after: &str) -> bool {
    let sentence = sentences(before).last().filter(|last| !last.ends_with(['.', '\n']) || last.ends_with("e.g."));
    let clause = sentence.unwrap_or_default().rsplit(')').next().unwrap_or_default();
    let next_words = words(after.split([',', '.', ';', ')', '(']).next().unwrap_or_default()).take(3);
    words(clause).chain(next_words).any(|word| HEDGES.contains(word))
}

/// Whether the default belongs to something other than the parameter, as in "Postgres default is 5432" or "GitHub's
/// default".
fn is_anothers(before: &str) -> bool {
    let word = before.strip_suffix(' ').and_then(|before| before.rsplit([' ', '\n']).next()).unwrap_or_default();
    let is_name =
        word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphabetic) && !FUNCTION_WORDS.contains(word);
    let opens_sentence = before.trim_end().strip_suffix(word).is_some_and(|earlier| earlier.ends_with(". "));
    (is_name && opens_sentence && !word.eq_ignore_ascii_case("optional")) || word.ends_with("'s")
}

/// Whether a number is about something other than the parameter: it is part of a sum, or a rate of other things, or a
/// later sentence counts other things with it.
fn counts_something_else(before: &str, quantity: Quantity<'_>, after: &str) -> bool {
    let sentence = before.rsplit(". ").next().unwrap_or_default();
    let noun = Key::of(quantity.noun).stem();
    let is_new_noun = !quantity.noun.is_empty()
        && !FUNCTION_WORDS.contains(quantity.noun)
        && words(before).keyed().all(|(_, key)| key.stem() != noun);
    let is_rate = words(after).nth(1) == Some("per");
    let has_own_subject = sentence.len() < before.len() && words(sentence).any(|word| OF_OTHERS.contains(word));
    sentence.contains(" + ") || (is_new_noun && (is_rate || has_own_subject))
}

fn literal(text: &str) -> Option<(Literal<'_>, &str)> {
    if let Some(quote) = text.chars().next().filter(|c| matches!(c, '\'' | '"' | '`')) {
        let (inner, rest) = text[1..].split_once(quote)?;
        let unquoted = literal(inner).filter(|(value, after)| after.is_empty() && !matches!(value, Literal::Word(_)));
        return Some((unquoted.map_or(Literal::Quoted(inner), |(value, _)| value), rest));
    }
    if let Some((quantity, rest)) = Quantity::read(text) {
        return Some((Literal::Number(quantity), rest));
    }
    let end = text.find(|c: char| !(c.is_ascii_alphanumeric() || "_-.".contains(c))).unwrap_or(text.len());
    let (word, rest) = text.split_at(text[..end].trim_end_matches('.').len());
    let flag = word.to_ascii_lowercase().parse().ok();
    (!word.is_empty()).then(|| (flag.map_or(Literal::Word(word), Literal::Flag), rest))
}

/// Whether the text calls its parameter required, or optional. `has_parts` says that the parameter has fields, which
/// the text may be describing instead.
pub(crate) fn requirement(text: &str, has_parts: bool) -> Option<Stated<'_, bool>> {
    let first_line = text.lines().next()?.trim_end();
    let marks =
        memchr::memchr2_iter(b'q', b'Q', first_line.as_bytes()).filter_map(|at| Some((at.checked_sub(2)?, "required")));
    let others =
        memchr::memchr2_iter(b'p', b'P', first_line.as_bytes()).filter_map(|at| Some((at.checked_sub(1)?, "optional")));
    marks.chain(others).find_map(|(at, word)| {
        let (before, from_word) = first_line.split_at_checked(at)?;
        let after = skip_one(from_word, &[word])?;
        let is_required = word == "required";
        let is_first = before.chars().all(|c| "([* ".contains(c));
        let is_last = after.chars().all(|c| ")].* ".contains(c));
        // In "a host, with port (optional)", it is the port that may be left out.
        let is_of_a_part = before.ends_with('(')
            && before
                .rsplit(", ")
                .next()
                .is_some_and(|clause| clause.len() < before.len() && clause.starts_with("with "));
        let is_set_off = !is_of_a_part
            && (before.trim_end().ends_with(['(', '[', '.']) || (is_last && before.ends_with(", ")))
            && (is_last || after.starts_with([')', ']', '.', ',', ':']) || after.starts_with(" - "));
        let is_mark = match is_first {
            // "Optional limit" is optional, but "Required scopes" need not be required.
            true => {
                !after.starts_with('[')
                    && (!is_required || !after.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '('))
            }
            false => is_set_off && (is_last || !has_parts),
        };
        let rest_of_sentence = after.split(['.', ')']).next().unwrap_or_default();
        let opening = words(before.rsplit(". ").next().unwrap_or_default()).take(1);
        let has_condition =
            is_required && opening.chain(words(rest_of_sentence).take(3)).any(|word| CONDITIONS.contains(word));
        (is_mark && !has_condition).then(|| Stated { value: is_required, quote: &from_word[..word.len()] })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_defaults_and_bounds() {
        for (text, quotes) in [
            ("Rows (default: 10, max: 1,000).", &["default: 10", "max: 1,000"][..]),
            ("Between -1 and 1. Defaults to `0.5`.", &["Defaults to `0.5`", "-1 and 1"]),
            ("Order: 'asc' (default) or 'desc'", &["'asc'"]),
            ("数量，默认为10", &["默认为10"]),
            ("Hops (1-3 recommended), on the default branch", &[]),
            ("A day, e.g. 1-31, as in 2030-01-31 or 09:00-17:00", &[]),
            ("Between 0 and 2π", &[]),
            ("Caching. Enabled by default.", &["Enabled by default"]),
            ("Page number (up to 100 items per page). Each takes 2-3 seconds.", &[]),
            ("Port. Postgres default is 5432. port + spare must be at most 9000", &[]),
            ("One of 'default', 'fast' or 'max' 3", &[]),
        ] {
            let claims = Claims::read(&Split::new(text));
            let defaults = claims.defaults.iter().map(|stated| stated.quote);
            assert_eq!(
                defaults.chain(claims.maximums.iter().map(|stated| stated.quote)).collect::<Vec<_>>(),
                quotes,
                "{text}"
            );
        }
    }

    #[test]
    fn reads_only_a_plain_mark_of_requirement() {
        for (text, wanted) in [
            ("Optional limit.", Some(false)),
            ("The port (optional, else any).", Some(false)),
            ("REQUIRED: the port.", Some(true)),
            ("The port. Required.", Some(true)),
            ("The port, optional", Some(false)),
            ("A host, with port (optional)", None),
            ("Required scopes.", None),
            ("The port (required if at sea).", None),
            ("The port, with an optional berth.", None),
            ("Fetch again if more is required.", None),
            ("Optional[str]", None),
        ] {
            assert_eq!(requirement(text, false).map(|stated| stated.value), wanted, "{text}");
        }
    }
}
