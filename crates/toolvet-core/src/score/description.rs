//! The points for what a description says.

use crate::language::javascript::trim;
use crate::language::phrase::count;
use crate::language::scaffold;
use crate::language::verbs::{Verb, opening};
use crate::language::words::{Key, words};
use crate::score::checks::{self, Check};
use crate::score::cues::Cues;
use crate::score::prose::Prose;
use crate::score::scorecard::{Detail, Scorecard};
use crate::syntax::json::Json;

/// Four or five sentences of facts hold this many distinct words that tell something. More earn nothing.
pub(super) const ENOUGH_WORDS: usize = 24;

impl Scorecard<'_, '_> {
    pub(super) fn description(&mut self) {
        let tool = self.subject.tool;
        let text = trim(tool.description());
        let is_scaffold = scaffold::is_marked(text);
        if (is_scaffold && self.trusts_scaffolds()) || tool.is_unknown(&tool.pointer("description")) {
            return;
        }
        let prose = if is_scaffold { Prose::default() } else { Prose::read(self.subject, text) };
        let is_real = prose.adds_to_name;
        let mut says = match is_real {
            true if self.subject.is_english() => prose.says,
            true => Cues::ALL,
            false => Cues::default(),
        };
        says.result |= tool.has_unknown_in("/outputSchema")
            || tool.output_schema().is_some_and(|(_, schema)| documents_result(schema));

        if is_real {
            self.substance(prose.substance);
            self.opening(text);
            self.questions(says, prose.says_untied);
        } else if is_scaffold {
            self.in_description(&checks::NO_DESCRIPTION, "its description is a scaffold");
        } else if text.is_empty() {
            self.in_description(&checks::NO_DESCRIPTION, "it has no description");
        } else {
            self.in_description(&checks::HOLLOW, "no sentence both names what it acts on and says more than its name");
        }
        if !says.result {
            self.in_description(&checks::RESULT_UNDOCUMENTED, NO_RESULT);
        }
        if !says.limit {
            self.in_description(&checks::ERRORS_UNDOCUMENTED, NO_LIMIT);
        }
        if let Some((whole, parts)) = self.losses.split_first_mut().filter(|_| !is_real) {
            // Writing a description earns these points back too, so they share its advice.
            for part in parts {
                part.advice = whole.check;
            }
        }
    }

    fn in_description(&mut self, check: &'static Check, message: &str) {
        let tool = self.subject.tool;
        self.lose(check, || Detail::new(tool.pointer("description"), message));
    }

    /// Deducts points for having too few distinct words. The first words earn the most.
    fn substance(&mut self, substance: usize) {
        let tool = self.subject.tool;
        if substance < ENOUGH_WORDS {
            let filled = substance as f64 / ENOUGH_WORDS as f64;
            // The word lists cannot tell which questions a text in another language answers, so its word count decides
            // those points too.
            let for_questions = if self.subject.is_english() { 0.0 } else { checks::QUESTIONS_SHARE * (1.0 - filled) };
            let share = 1.0 - filled.sqrt() + for_questions;
            self.lose_share(&checks::FEW_WORDS, share, || {
                let message = format!(
                    "its description has only {} that tell something, and {ENOUGH_WORDS} earn all the points",
                    count(substance, "distinct word")
                );
                Detail::new(tool.pointer("description"), message)
            });
        }
    }

    fn opening(&mut self, text: &str) {
        if !self.subject.is_english() {
            return;
        }
        let split = self.subject.split(text);
        let starts = |phrase: &[&str]| {
            split.words().take(phrase.len()).map(|(_, key)| key).eq(phrase.iter().map(|word| Key::of(word)))
        };
        let verb = opening(text).next().unwrap_or_default();
        let has_verb = Verb::of(Key::of(verb)).is_some() || self.rubric.verbs.is_extra(verb);
        if starts(&["this", "tool"]) || starts(&["this", "function"]) {
            self.in_description(&checks::SLOW_OPENING, "its description opens with words that every tool could");
        } else if !has_verb && !starts(&["use"]) {
            self.in_description(
                &checks::NO_OPENING_VERB,
                "its description opens with neither what it does nor when to use it",
            );
        } else if text.starts_with(|c: char| c.is_ascii_lowercase()) {
            self.in_description(&checks::LOWER_CASE, "its description starts in lower case");
        }
    }

    fn questions(&mut self, says: Cues, untied: Cues) {
        let subject = self.subject;
        let lack = |is_untied, unsaid, said_apart| if is_untied { said_apart } else { unsaid };
        if !says.occasion && subject.parted().sends_to.is_empty() {
            self.in_description(
                &checks::NO_OCCASION,
                lack(
                    untied.occasion,
                    "nothing says when to choose it",
                    "the sentence on when to choose it has no new fact about this tool",
                ),
            );
        }
        if !says.result {
            self.in_description(
                &checks::NO_RESULT,
                lack(untied.result, NO_RESULT, "the sentence on what comes back has no new fact about this tool"),
            );
        }
        if !says.limit {
            self.in_description(
                &checks::NO_FAILURE,
                lack(untied.limit, NO_LIMIT, "the sentence on what limits it has no new fact about this tool"),
            );
        }
    }
}

const NO_RESULT: &str = "nothing says what comes back";
const NO_LIMIT: &str = "nothing says what limits it, or what can fail";

/// Whether an output schema really describes the result. A framework's `{"result": string}` or `{"type": "object"}`
/// does not.
fn documents_result(schema: &Json) -> bool {
    let is_wrapper = |name: &str| ["result", "results", "content", "output", "data", "value"].contains(&name);
    let mut parts = schema
        .get("items")
        .into_iter()
        .chain(["anyOf", "oneOf", "allOf"].into_iter().flat_map(|keyword| schema.list(keyword)));
    schema.has("$ref")
        || schema.text("description").is_some_and(|text| words(text).nth(2).is_some() && !text.contains("wrapper"))
        || schema.entries_of("properties").any(|(name, part)| !is_wrapper(name) || documents_result(part))
        || parts.any(documents_result)
}
