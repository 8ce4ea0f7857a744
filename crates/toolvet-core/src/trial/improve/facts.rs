//! Finds the sentences of a description whose facts a rewrite has dropped.

use foldhash::HashSet;

use crate::language::effect::Effect;
use crate::language::split::{Split, Word};
use crate::language::statements::statements;
use crate::language::verbs::Verb;
use crate::language::word_set::WordSet;
use crate::score::facts::{is_concrete, may_tell};

/// Each of these turns the sense of a sentence, or narrows it.
static LIMITS: WordSet =
    WordSet::new("not no never cannot t without only must unless except most least max maximum up");

/// The sentences of `old` that hold a fact which `new` lacks. The first sentence says what the tool does, so it may be
/// put in other words, and only its limits, effects and values must stay. Any other sentence must keep each of its words
/// that tells something.
pub(super) fn dropped<'a>(old: &'a str, new: &str) -> Vec<&'a str> {
    let said: HashSet<u64> = Split::new(new).name_words().map(|word| word.key.stem()).collect();
    let is_dropped = |(place, sentence): &(usize, &str)| {
        let must_stay = |word: &&Word<'_>| is_hard_fact(word) || (*place > 0 && may_tell(word));
        Split::new(sentence).name_words().filter(must_stay).any(|word| !said.contains(&word.key.stem()))
            || values(sentence).any(|value| !new.contains(value))
    };
    statements(old).enumerate().filter(is_dropped).map(|(_, sentence)| sentence).collect()
}

fn is_hard_fact(word: &Word<'_>) -> bool {
    let has_an_effect = Verb::of(word.key)
        .is_some_and(|verb| !verb.noun_too && !matches!(verb.effect, Effect::Reads | Effect::Unknown));
    has_an_effect || is_concrete(word) || LIMITS.has(word.key) || word.is_dense()
}

/// What is quoted, or written as a name or a figure in code is.
fn values(sentence: &str) -> impl Iterator<Item = &str> {
    let is_code = |text: &str| text.contains(['_', '/', '=']) || text.contains(|c: char| c.is_ascii_digit());
    let is_shouted = |text: &str| text.len() > 1 && text.chars().all(|c| c.is_ascii_uppercase());
    sentence.split_whitespace().filter_map(move |written| {
        let bare = written.trim_matches(|c: char| !c.is_alphanumeric());
        let is_quoted = written.trim_start_matches('(').starts_with(['`', '"', '\'']);
        (is_quoted || is_code(bare) || is_shouted(bare)).then_some(bare)
    })
}

#[cfg(test)]
mod tests {
    use super::dropped;

    #[test]
    fn a_limit_an_effect_or_a_value_must_stay() {
        for (old, new, lost) in [
            ("Gets an order.", "Shows the receipt of one purchase.", vec![]),
            ("Lists up to 50 orders.", "Lists up to 500 orders.", vec!["Lists up to 50 orders."]),
            ("Gets a job and deletes it.", "Gets the next job.", vec!["Gets a job and deletes it."]),
            ("Gets orders that are `open`.", "Gets orders.", vec!["Gets orders that are `open`."]),
            ("Gets a file. Does not follow links.", "Gets a file, and follows links.", vec!["Does not follow links."]),
            ("Gets a file. Does not follow links.", "Reads a file, and does not follow a link.", vec![]),
            ("Books a room. The guest gets an email.", "Books a room by date.", vec!["The guest gets an email."]),
        ] {
            assert_eq!(dropped(old, new), lost, "{old}");
        }
    }
}
