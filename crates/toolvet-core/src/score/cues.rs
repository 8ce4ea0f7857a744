//! The word lists that the score reads a description with.

use foldhash::HashSet;

use crate::language::split::Split;
use crate::language::verbs::Verb;
use crate::language::word_set::{StemSet, WordSet};
use crate::language::words::{Key, words};

static RESULT: WordSet =
    WordSet::new("return returns returned returning response responds output outputs result results yields gives");
/// These words describe the result only if they come later in a sentence. As its first word, they describe what the
/// tool does.
static CONTENTS: WordSet = WordSet::new("provides shows showing includes including");
static FAILURE: WordSet = WordSet::new(
    "error errors fail fails failed failing failure failures raise raises throw throws exception rejects rejected refuses \
     refused denied invalid",
);
static LIMIT: WordSet = WordSet::new(
    "only must cannot not never requires require max maximum limit limits limited most capped truncated irreversible \
     permanently unless expires warning undone doesn won except excludes ignores supports supported",
);
static OCCASION: WordSet =
    WordSet::new("when whenever useful instead prefer before after first ideal best unlike rather");
static HEADINGS: WordSet = WordSet::new(
    "args arguments parameters params returns raises errors example examples usage note notes use cases when to",
);

/// Parts of a result that any tool may have.
pub(super) static FIELDS: WordSet = WordSet::new(
    "id ids number code url link date name names title path count price address size total author amount balance score version \
     timestamp email coordinates latitude longitude confidence",
);

/// Words that fit any tool. They earn nothing.
pub(super) static FILLER: StemSet = StemSet::new(
    "tool function operation action perform execute run do call use useful handle process provide get retrieve fetch return \
     response respond output result yield give error fail failure raise throw exception invalid valid success successful \
     successfully message data information info detail value input parameter argument param request specified given relevant \
     appropriate necessary needed corresponding associated related various thing something anything everything wrong go goes \
     occur happen case otherwise description describe example optional required default object string todo tbd placeholder \
     lorem ipsum need want available work properly correctly dolor sit amet consectetur adipiscing elit quick quickly fast \
     reliable reliably efficient efficiently modern robust powerful helpful great best easy easily seamless seamlessly \
     comprehensive advanced technology unexpected whenever always please simply suitable ideal \
     enterprise grade scalable performance deliver",
);

/// Words that may carry meaning, but are too general to show that a sentence is about this tool.
pub(super) static VAGUE: StemSet = StemSet::new(
    "user system agent assistant model service server api mcp task job feature capability functionality workflow contain \
     include structure format json status complete problem issue situation scenario purpose context help allow support make \
     sure ensure check set new current specific like well good many several other time way part kind type item content \
     missing found access permission network carefully designed range wide common general important note",
);

/// A parameter's description of only these says nothing.
pub(super) static STOCK: StemSet = StemSet::new(
    "value parameter param argument field input string number integer boolean type use todo tbd description",
);

/// Which of a model's questions about a tool a text answers.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Cues {
    /// What comes back?
    pub(super) result: bool,
    /// What can fail, or what limits it?
    pub(super) limit: bool,
    /// When is it the one to choose?
    pub(super) occasion: bool,
}

impl Cues {
    pub(super) const ALL: Self = Self { result: true, limit: true, occasion: true };

    pub(super) fn of(sentence: &Split<'_, '_>) -> Self {
        let use_word = Key::of("use");
        let mut cues = Self::default();
        let mut opens_with_failure = false;
        for (index, (_, key)) in sentence.words().enumerate() {
            let is_failure = FAILURE.has(key);
            opens_with_failure |= is_failure && index < 5;
            cues.result |= RESULT.has(key) || (index > 0 && CONTENTS.has(key));
            cues.limit |= is_failure || LIMIT.has(key);
            // "Fails when…" does not say when to call the tool.
            cues.occasion |= key == use_word || (OCCASION.has(key) && !opens_with_failure);
        }
        // "Returns an error if…" says what can fail, not what comes back.
        cues.result &= !opens_with_failure || sentence.text.contains(';');
        cues
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self {
            result: self.result || other.result,
            limit: self.limit || other.limit,
            occasion: self.occasion || other.occasion,
        }
    }
}

pub(super) fn is_heading(line: &str) -> bool {
    words(line).all(|word| HEADINGS.contains(word))
}

/// Whether the sentence opens with a verb that is not among the known stems. Such a verb only restates the action, and
/// adds nothing to the name.
pub(super) fn opens_with_another_verb(sentence: &str, known: &HashSet<u64>) -> bool {
    let first = words(sentence).keyed().next();
    first.is_some_and(|(_, key)| Verb::of(key).is_some() && !FILLER.has(key.stem()) && !known.contains(&key.stem()))
}
