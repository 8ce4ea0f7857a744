//! What a description says about its own tool. Stock phrases, repetition and unrelated sentences are left out.

use std::cell::LazyCell;

use foldhash::{HashSet, HashSetExt};

use crate::analysis::subject::Subject;
use crate::language::split::{self, Split, Word};
use crate::language::statements::statements;
use crate::language::word_set::FUNCTION_WORDS;
use crate::language::words::name_words;
use crate::score::cues::{self, Cues};
use crate::score::facts;
use crate::syntax::lines::offset_in;

/// For each word that links a sentence to the tool, up to this many of the sentence's words count.
const WORDS_FOR_A_TIE: usize = 8;
/// Only this much of a description is read, because no model needs more.
const MOST_BYTES: usize = 6000;
const MOST_PARAMETERS: usize = 100;
/// The most words that are read from a name, or from a parameter's description.
const MOST_WORDS: usize = 100;

#[derive(Default)]
pub(super) struct Prose {
    /// Distinct words about the tool.
    pub(super) substance: usize,
    /// Whether any of them is not in its name.
    pub(super) adds_to_name: bool,
    pub(super) says: Cues,
    /// The questions that are answered by sentences which have no fact about the tool.
    pub(super) says_untied: Cues,
}

/// One sentence, or one line of a list.
#[derive(Default)]
struct Statement {
    /// The stems of its words that could mean something.
    stems: Vec<u64>,
    /// Those that could be a fact.
    telling: Vec<u64>,
    /// How many figures and terms of the trade it has.
    concrete: usize,
    cues: Cues,
    /// Whether it names data as plainly as "the id and the date".
    names_fields: bool,
    names_a_bare_outcome: bool,
    orders_its_use: bool,
}

impl Statement {
    fn read(text: &Split<'_, '_>) -> Self {
        let mut statement = Self { cues: Cues::of(text), stems: Vec::with_capacity(16), ..Self::default() };
        let mut fields = 0;
        for word in text.name_words() {
            fields += usize::from(cues::FIELDS.has(word.key));
            statement.concrete += usize::from(facts::is_concrete(word));
            if word.is_dense() {
                // In a script without spaces, about three characters count as one meaningful word, allowing for
                // function words.
                let characters: Vec<char> = word.text.chars().collect();
                let runs =
                    characters.chunks_exact(3).map(|run| run.iter().fold(1, |stem, &c| stem << 21 | u64::from(c)));
                statement.stems.extend(runs.clone());
                statement.telling.extend(runs);
            } else {
                statement.stems.extend(meaning(word));
                statement.telling.extend(word.stem().filter(|_| facts::may_tell(word)));
            }
        }
        statement.stems.sort_unstable();
        statement.stems.dedup();
        statement.names_fields = fields >= 2;
        statement.names_a_bare_outcome = facts::names_a_bare_outcome(text);
        statement.orders_its_use = facts::orders_its_use(text);
        statement
    }
}

fn meaning(word: &Word<'_>) -> Option<u64> {
    word.stem().filter(|&stem| !cues::FILLER.has(stem))
}

fn stems_of_name(name: &str) -> impl Iterator<Item = u64> {
    split::of_name(name).take(MOST_WORDS).filter_map(|word| meaning(&word))
}

fn stems_of_parameter_texts(subject: &Subject<'_>) -> HashSet<u64> {
    let mut stems = HashSet::with_capacity(100);
    for param in subject.params().iter().take(MOST_PARAMETERS) {
        stems.extend(subject.split(param.description).name_words().take(MOST_WORDS).filter_map(Word::stem));
    }
    stems
}

impl Prose {
    pub(super) fn read(subject: &Subject<'_>, description: &str) -> Self {
        let description = &description[..description.floor_char_boundary(MOST_BYTES)];
        let params = || subject.params().iter().take(MOST_PARAMETERS);
        let in_parameter_texts = LazyCell::new(|| stems_of_parameter_texts(subject));
        let mut known = HashSet::with_capacity(50);
        known.extend(stems_of_name(subject.tool.name()));
        let in_names: HashSet<u64> =
            params().flat_map(|param| stems_of_name(param.name)).chain(known.iter().copied()).collect();
        let is_in_schema = |stem: u64| {
            subject.catalog.vocabulary().has_name_stem(stem)
                || in_names.contains(&stem)
                || in_parameter_texts.contains(&stem)
        };
        let ties = |statement: &Statement, known: &HashSet<u64>| {
            let is_tie = |stem: &&u64| !cues::VAGUE.has(**stem) && (known.contains(*stem) || is_in_schema(**stem));
            statement.stems.iter().filter(is_tie).count()
        };

        let split = subject.split(description);
        let all: Vec<_> = statements(description).map(|text| (text, Statement::read(&split.of(text)))).collect();
        // A description in another language shares no words with an English name, so it is trusted to be about the
        // tool.
        let is_trusted = !subject.is_english() && !description.contains("orem ipsum");
        let has_only_vague_name = known.iter().all(|&stem| cues::VAGUE.has(stem));
        let opening_counts = has_only_vague_name
            || all.first().is_some_and(|(_, statement)| statement.names_fields)
            || all.iter().any(|(_, statement)| ties(statement, &known) > 0)
            || has_part_of(params().map(|param| param.name).chain([subject.tool.name()]), description);

        let mut prose = Self::default();
        let mut counted = HashSet::with_capacity(50);
        let mut list = List::default();
        for (index, (text, statement)) in all.iter().enumerate() {
            let heading = list.heading_of(text, description);
            let said = statement.cues.or(heading.unwrap_or_default());
            prose.says.result |= statement.names_a_bare_outcome && said.result;
            let is_whole = is_trusted || heading.is_some() || (index == 0 && opening_counts);
            let tied = if is_whole {
                statement.stems.len()
            } else {
                ties(statement, &known)
                    + statement.concrete
                    + usize::from(statement.names_fields && statement.cues.result)
            };
            let after = &description[offset_in(description, text) + text.len()..];
            let leads_bullets = heading.is_none()
                && statement.cues.result
                && after.trim_start_matches('.').trim_start().starts_with("- ");
            if (leads_bullets || text.trim_end_matches('*').ends_with([':', '：']))
                && (tied > 0 || cues::is_heading(text))
            {
                list.open(statement.cues);
            }
            if tied == 0 {
                if statement.stems.len() > 1 {
                    prose.says_untied = prose.says_untied.or(statement.cues);
                }
                continue;
            }
            let is_new = |stem: &&u64| !in_names.contains(*stem) && !counted.contains(*stem);
            let has_a_fact =
                statement.telling.iter().any(|stem| is_new(&stem)) || (statement.names_fields && said.result);
            if index > 0 && heading.is_none() && (!has_a_fact || statement.orders_its_use) {
                prose.says_untied = prose.says_untied.or(statement.cues);
                continue;
            }
            let opening_verb = usize::from(index == 0 && cues::opens_with_another_verb(text, &known));
            let new_words = statement.stems.iter().filter(|&&stem| known.insert(stem)).count();
            prose.adds_to_name |= new_words > opening_verb;
            // The opening must say what the tool does, so the words of its name count there.
            let of_names = statement.stems.iter().filter(|stem| index == 0 && in_names.contains(*stem));
            let earning = statement.telling.iter().chain(of_names).filter(|&&stem| counted.insert(stem));
            prose.substance += earning.count().min(tied * WORDS_FOR_A_TIE);
            prose.says = prose.says.or(said);
        }
        prose
    }
}

/// Whether a word of one of the names occurs inside the description's words, as `board` does in "chessboard" and `repo`
/// in "repository".
fn has_part_of<'a>(names: impl Iterator<Item = &'a str>, description: &str) -> bool {
    let lowercase = description.to_lowercase();
    let is_telling = |word: &Word<'_>| word.text.len() > 3 && meaning(word).is_some();
    names
        .flat_map(|name| split::of_name(name).take(32))
        .filter(is_telling)
        .any(|word| lowercase.contains(&word.text.to_lowercase()))
}

/// Tracks the current heading, so that the lines under `Returns:`, for example, count as describing the result.
#[derive(Default)]
struct List {
    heading: Option<Cues>,
    has_items: bool,
}

impl List {
    fn open(&mut self, heading: Cues) {
        *self = Self { heading: Some(heading), has_items: false };
    }

    /// The cues of the heading that a statement is under. Call it for each statement in order.
    fn heading_of(&mut self, statement: &str, description: &str) -> Option<Cues> {
        let before = &description[..offset_in(description, statement)];
        let breaks = before[before.trim_end().len()..].matches('\n').count();
        if breaks > 1 && self.has_items {
            self.heading = None;
        }
        self.has_items = true;
        self.heading.filter(|_| breaks > 0)
    }
}

/// Whether a parameter's description is only filler, or its name again.
pub(super) fn is_hollow(name: &str, description: &Split<'_, '_>) -> bool {
    description.text.len() < 60
        && description.words().all(|(word, key)| {
            word.len() == 1
                || FUNCTION_WORDS.has(key)
                || cues::STOCK.has(key.stem())
                || name_words(name).keyed().any(|(_, own)| own.stem() == key.stem())
        })
}
