//! Whether English word lists apply to a text.

use super::verbs::Verb;
use super::words::{FUNCTION_WORDS, WordSet, words};

/// Short words that are common in other languages of the Latin script, and are not English.
static FOREIGN: WordSet = WordSet::new(
    "de la el los las del una un para por con que en y le les des du une pour avec est et dans sur au aux der die das und ein \
     eine einen einer eines mit von zu den dem im auf aus nach alle um uma os da dos em ao il di che della dei gli het een van \
     voor naar yang dan untuk dari och att av og til som bir ve ile na dla jest z w",
);

/// Errs toward "no": text that is wrongly spared costs less than text that is wrongly blamed.
pub(crate) fn is_english(text: &str) -> bool {
    let (mut english, mut foreign) = (0, 0);
    for (word, key) in words(text).keyed().take(24) {
        if !word.is_ascii() {
            foreign += word.len().div_ceil(6);
        } else if FOREIGN.has(key) {
            foreign += 1;
        } else if word.len() > 1 && (FUNCTION_WORDS.has(key) || Verb::of(key).is_some()) {
            english += 1;
        }
    }
    foreign == 0 || english > foreign
}
