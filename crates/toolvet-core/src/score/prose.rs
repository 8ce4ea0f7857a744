//! What a description really says, once the name and the rubric's own words are set aside.

use crate::text::verbs::Verb;
use crate::text::words::{FUNCTION_WORDS, Key, StemSet, WordSet, is_dense_script, name_words, sentences, words};

static RESULT_CUES: WordSet =
    WordSet::new("return returns returned returning response responds output outputs result results yields gives");
static FAILURE_CUES: WordSet = WordSet::new(
    "error errors fail fails failed failing failure failures raise raises throw throws exception rejects rejected refuses \
     refused denied invalid",
);
/// Words that fit any tool.
static FILLER: StemSet = StemSet::new(
    "tool function operation action perform execute run do call use useful handle process provide get retrieve fetch return \
     response respond output result yield give error fail failure raise throw exception invalid valid success successful \
     successfully message data information info detail value input parameter argument param request specified given relevant \
     appropriate necessary needed corresponding associated related various thing something anything everything wrong go goes \
     occur happen case otherwise description describe example optional required default object string todo tbd placeholder \
     lorem ipsum need want available work properly correctly dolor sit amet consectetur adipiscing elit quick quickly fast \
     reliable reliably efficient efficiently modern robust powerful helpful great best easy easily seamless seamlessly \
     comprehensive advanced technology unexpected",
);

#[derive(Default)]
pub(super) struct Prose {
    pub(super) words: usize,
    /// Distinct words that are neither in the name nor filler, counted up to `ENOUGH`.
    pub(super) substance: usize,
    pub(super) says_result: bool,
    pub(super) says_failure: bool,
}

const ENOUGH: usize = 4;

impl Prose {
    pub(super) fn read(name: &str, description: &str) -> Self {
        let mut known: Vec<u64> = name_words(name).take(32).map(|word| Key::of(word).stem()).collect();
        let mut prose = Self::default();
        for sentence in sentences(description) {
            let (mut result, mut failure, mut says_something) = (false, false, false);
            for (word, key) in words(sentence).keyed() {
                let dense = if key.is_ascii() {
                    0
                } else {
                    word.chars().filter(|&c| is_dense_script(c)).collect::<foldhash::HashSet<_>>().len() / 2
                };
                prose.words += dense.max(1);
                result |= RESULT_CUES.has(key);
                failure |= FAILURE_CUES.has(key);
                if (says_something && prose.substance >= ENOUGH) || FUNCTION_WORDS.has(key) || FILLER.has(key.stem()) {
                    continue;
                }
                // Another verb for the same act adds nothing to the name.
                let opening_verb = prose.words == 1 && Verb::of(key).is_some();
                says_something |= !opening_verb;
                if prose.substance < ENOUGH && !opening_verb && !known.contains(&key.stem()) {
                    known.push(key.stem());
                    prose.substance += dense.max(1);
                }
            }
            prose.says_result |= result && says_something && !(failure && starts_with_failure(sentence));
            prose.says_failure |= failure && says_something;
        }
        prose
    }

    pub(super) fn is_full(&self) -> bool {
        self.words >= 10 && self.substance >= ENOUGH
    }
}

/// "Returns an error if…" says what can fail, not what comes back.
fn starts_with_failure(sentence: &str) -> bool {
    words(sentence).take(5).any(|word| FAILURE_CUES.contains(word)) && !sentence.contains(';')
}

/// Whether a parameter's description is only filler, or its name again.
pub(super) fn is_hollow(name: &str, description: &str) -> bool {
    description.len() < 60
        && words(description).keyed().all(|(_, key)| {
            FUNCTION_WORDS.has(key)
                || STOCK.has(key.stem())
                || name_words(name).keyed().any(|(_, own)| own.stem() == key.stem())
        })
}

static STOCK: StemSet = StemSet::new(
    "value parameter param argument field input string number integer boolean type use todo tbd description",
);
