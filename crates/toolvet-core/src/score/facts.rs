//! Which words of a description can tell a model something that the tool's name and schema do not.

use crate::language::effect::Effect;
use crate::language::split::{Split, Word};
use crate::language::verbs::Verb;
use crate::language::word_set::{StemSet, WordSet};
use crate::score::cues::{FILLER, VAGUE};

/// The words that advice on any tool is framed in: "Use it when the id is known. Fails if it does not exist."
static FRAME: StemSet = StemSet::new(
    "know known unknown exist existing mention ask asking wish intend refer talk interested supply supplied enter pass send \
     correct incorrect bad malformed unavailable unable cannot possible able proper right every time already back come \
     full whole entire require requirement limit limitation prefer preferred instead rather first choose choice select \
     invoke apply applicable accept expect receive take based according regarding related concerning matching match \
     raise encounter refuse reject cause reason answer question query prompt conversation topic subject kind sort form \
     outcome confirmation confirm indicate report attempt try verify validate step next further later case moment \
     otherwise actual particular certain desired intended target chosen requested resource entity record entry element",
);

/// The words of a sales pitch.
static PITCH: StemSet = StemSet::new(
    "enable empower facilitate streamline simplify leverage utilize optimize enhance improve boost unlock offer serve aim \
     manage management interact interaction integrate integration convenient convenience simple straightforward smooth \
     smoothly effective effectively flexible flexibility versatile essential crucial critical vital valuable excellent \
     perfect optimal accurate accurately accuracy precise precisely consistent consistently consistency dependable trusted \
     secure securely safe safely standard standardized practice quality experience insight insightful solution benefit \
     productivity productive efficiency effortless effortlessly intuitive friendly clear clearly clean informative \
     meaningful actionable rich thorough thoroughly graceful gracefully typical typically usual usually everyday \
     variety broad diverse numerous overall approach manner mechanism method means core key main primary fundamental \
     goal objective effort fit suited suit well built build rely confidence confident recommended recommend choice \
     application app platform environment ecosystem toolkit suite developer team organization business professional \
     automation automate automated automatic pipeline process activity decision informed understand understanding \
     keep stay maintain achieve accomplish carry focus overhead hassle minimal seamless downstream larger broader readily \
     ready timely promptly directly handy capable ability reliability dependably organized structured expected clarity",
);

/// Words for a tool's true limits and results, whatever it acts on.
static CONCRETE: StemSet = StemSet::new(
    "undone undo irreversible permanent permanently idempotent atomic rate quota throttle timeout cache cached \
     stale expire paginate pagination cursor page sorted newest oldest ascending descending alphabetical truncate utc \
     timezone millisecond second minute hour byte kilobyte megabyte character overwrite duplicate sensitive insensitive \
     admin administrator token credential authentication oauth scope billed credit asynchronous background retry \
     markdown csv html xml yaml base64 http sql regex glob iso null boolean array wildcard recursive recursively silently",
);

/// It is matched as a whole word, because its stem is that of the filler word "available".
static EXACTLY_CONCRETE: WordSet = WordSet::new("availability");

static ORDERS: WordSet = WordSet::new("must always should prefer preferred prioritize");
static CALLS: WordSet = WordSet::new("call use invoke choose pick prefer called used preferred prioritize");
static ITSELF: WordSet = WordSet::new("this it");
/// With one of these, an order tells of a step that something depends on.
static SEQUENCE: WordSet = WordSet::new("before after until not never");
static OUTCOMES: WordSet = WordSet::new("success confirmation");
static TEXTS: WordSet = WordSet::new("message string text");

/// Whether the word could be a fact about a tool whose name and parameters do not have it.
pub(super) fn may_tell(word: &Word<'_>) -> bool {
    let is_general = |stem| [&FILLER, &VAGUE, &FRAME, &PITCH].iter().any(|set| set.has(stem));
    let only_looks = || Verb::of(word.key).is_some_and(|verb| verb.effect == Effect::Reads && !verb.noun_too);
    EXACTLY_CONCRETE.has(word.key) || word.stem().is_some_and(|stem| !is_general(stem) && !only_looks())
}

/// Whether the word shows that its sentence is about a program's behaviour, as a figure or a term of the trade does.
pub(crate) fn is_concrete(word: &Word<'_>) -> bool {
    word.text.starts_with(|c: char| c.is_ascii_digit())
        || EXACTLY_CONCRETE.has(word.key)
        || word.stem().is_some_and(|stem| CONCRETE.has(stem))
}

fn has_one_of_each(sentence: &Split<'_, '_>, sets: &[&WordSet]) -> bool {
    sets.iter().all(|set| sentence.words().any(|(_, key)| set.has(key)))
}

/// "You must call this tool whenever…".
pub(super) fn orders_its_use(sentence: &Split<'_, '_>) -> bool {
    has_one_of_each(sentence, &[&ORDERS, &CALLS, &ITSELF]) && !has_one_of_each(sentence, &[&SEQUENCE])
}

/// "A success message", which says that no data comes back.
pub(super) fn names_a_bare_outcome(sentence: &Split<'_, '_>) -> bool {
    has_one_of_each(sentence, &[&OUTCOMES, &TEXTS])
}
