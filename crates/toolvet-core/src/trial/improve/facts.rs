//! Finds the sentences of a description whose facts a rewrite has dropped.

use foldhash::HashSet;

use crate::language::effect::Effect;
use crate::language::split::{Split, Word};
use crate::language::statements::statements;
use crate::language::verbs::Verb;
use crate::language::word_set::WordSet;
use crate::score::facts::is_concrete;

/// The `t` is what is left of "don't".
static NEGATIONS: WordSet = WordSet::new("not no never cannot t without");
static LIMITS: WordSet = WordSet::new("only must unless except most least max maximum up before after");

/// What a sentence says, in a form that its order of words does not change.
struct Gist {
    stems: HashSet<u64>,
    is_negated: bool,
}

impl Gist {
    fn of(text: &str, counts: fn(&Word<'_>) -> bool) -> Self {
        let split = Split::new(text);
        let counted = split.name_words().filter(|word| counts(word) && !NEGATIONS.has(word.key));
        Self {
            stems: counted.map(|word| word.key.stem()).collect(),
            is_negated: split.name_words().any(|word| NEGATIONS.has(word.key)),
        }
    }

    fn whole(sentence: &str) -> Self {
        Self::of(sentence, |word| word.stem().is_some() || LIMITS.has(word.key))
    }
}

/// The sentences of `old` that hold a fact which `new` lacks. The first sentence says what the tool does, so it may be
/// put in other words, and only its limits, effects and values must stay. Any other stays, unless one sentence of `new`
/// says the same in the same words. A list and its heading always stay.
pub(super) fn dropped<'a>(old: &'a str, new: &str) -> Vec<&'a str> {
    let (all, each): (Gist, Vec<Gist>) = (Gist::of(new, |_| true), statements(new).map(Gist::whole).collect());
    let is_said = |place: usize, sentence: &str| {
        if place == 0 {
            let hard = Gist::of(sentence, is_hard_fact);
            return hard.stems.is_subset(&all.stems) && (all.is_negated || !hard.is_negated);
        }
        let own = Gist::whole(sentence);
        sentence.ends_with('.')
            && each.iter().any(|said| own.stems.is_subset(&said.stems) && own.is_negated == said.is_negated)
    };
    let is_dropped = |&(place, sentence): &(usize, &str)| {
        sentence.ends_with(':') || !is_said(place, sentence) || values(sentence).any(|value| !new.contains(value))
    };
    statements(old).enumerate().filter(is_dropped).map(|(_, sentence)| sentence).collect()
}

/// A sentence of `old` whose opposite `new` says.
pub(super) fn contradicted<'a>(old: &'a str, new: &str) -> Option<&'a str> {
    let each: Vec<Gist> = statements(new).map(Gist::whole).collect();
    statements(old).find(|sentence| {
        let own = Gist::whole(sentence);
        !own.stems.is_empty() && each.iter().any(|said| own.stems == said.stems && own.is_negated != said.is_negated)
    })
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
    use super::{contradicted, dropped};

    #[test]
    fn a_limit_an_effect_or_a_value_must_stay() {
        for (old, new, lost) in [
            ("Gets an order.", "Shows the receipt of one purchase.", vec![]),
            ("Lists up to 50 orders.", "Lists up to 500 orders.", vec!["Lists up to 50 orders."]),
            ("Gets a job and deletes it.", "Gets the next job.", vec!["Gets a job and deletes it."]),
            ("Gets orders that are `open`.", "Gets orders.", vec!["Gets orders that are `open`."]),
            ("Gets a file. Does not follow links.", "Gets a file, and follows links.", vec!["Does not follow links."]),
            ("Gets a file. Does not follow links.", "Reads a file. It does not follow a link.", vec![]),
            ("Books a room. The guest gets an email.", "Books a room by date.", vec!["The guest gets an email."]),
            ("Gets a room. Ask the user first.", "Gets a room for a user.", vec!["Ask the user first."]),
            ("Gets a room. Allowed:\n- open", "Gets a room that is allowed and open.", vec!["Allowed:", "- open"]),
        ] {
            assert_eq!(dropped(old, new), lost, "{old}");
        }
    }

    #[test]
    fn the_opposite_of_an_old_sentence_is_found() {
        let old = "Sends an email. This cannot be undone.";
        assert_eq!(contradicted(old, "Sends no email."), Some("Sends an email."));
        assert_eq!(contradicted(old, "Mails a guest. This can be undone."), Some("This cannot be undone."));
        assert_eq!(contradicted(old, "Sends an email, and not a letter."), None);
    }
}
