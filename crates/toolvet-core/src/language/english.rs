//! Whether English word lists apply to a text.

use crate::language::split::Split;
use crate::language::verbs::Verb;
use crate::language::word_set::{FUNCTION_WORDS, WordSet};
use crate::language::words::Key;

/// Short words that are common in other languages of the Latin script, and are not English.
static FOREIGN: WordSet = WordSet::new(
    "de la el los las del una un para por con que en y le les des du une pour avec est et dans sur au aux der die das und ein \
     eine einen einer eines mit von zu den dem im auf aus nach alle um uma os da dos em ao il di che della dei gli het een van \
     voor naar yang dan untuk dari och att av og til som bir ve ile na dla jest z w",
);

/// Whether a text is English. In doubt it says no, because a missed finding costs less than a false one.
pub(crate) fn is_english(text: &Split<'_, '_>) -> bool {
    let opening = text.words().take(24);
    let foreignness =
        |(word, key): (&str, Key)| if word.is_ascii() { usize::from(FOREIGN.has(key)) } else { word.len().div_ceil(6) };
    let is_plain_english = |&(word, key): &(&str, Key)| {
        word.len() > 1 && foreignness((word, key)) == 0 && (FUNCTION_WORDS.has(key) || Verb::of(key).is_some())
    };
    let foreign: usize = opening.clone().map(foreignness).sum();
    foreign == 0 || opening.filter(is_plain_english).count() > foreign
}
