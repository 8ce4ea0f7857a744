//! The questions that a model judge is asked, and what its answers mean. The transport is the front end's.

pub mod llm;
pub mod plugin;
pub mod state;
pub mod typesafe;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::analysis::confusion::embedder::Builtin;
use crate::analysis::confusion::{self, PairOptions};
use crate::analysis::opinion::{JudgeOptions, Opinion, Question};
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;

const QUESTIONS_PER_REQUEST: usize = 100;
/// The API takes about 32,000 tokens, and a token is seldom under three bytes.
const BYTES_PER_REQUEST: usize = 64_000;
const LEVELS: [&str; 5] = [
    "Useless: it gives no usable guidance",
    "Vague: an agent would have to guess",
    "Enough to choose by in plain cases",
    "Clear about when to use the tool",
    "Exact about both when to use the tool and when not to",
];

impl Question {
    /// What its answer is stored under.
    pub fn key(self) -> String {
        match self {
            Self::Quality(tool) => format!("q:{tool}"),
            Self::Hint(tool) => format!("h:{tool}"),
            Self::Overlap(a, b) => format!("o:{a}:{b}"),
        }
    }

    fn tools(self) -> [usize; 2] {
        match self {
            Self::Quality(tool) | Self::Hint(tool) => [tool; 2],
            Self::Overlap(a, b) => [a, b],
        }
    }

    fn text(self) -> &'static str {
        match self {
            Self::Quality(_) => "How well does this tool's description let an agent know when to pick it?",
            Self::Hint(_) => {
                "Does a call to this tool alter data, cost money, send something, or otherwise need the user's approval?"
            }
            Self::Overlap(..) => "Is an agent likely to call one of these two tools when it means the other?",
        }
    }
}

/// All that one catalog's judge will be asked.
pub struct Inquiry<'a> {
    catalog: &'a Catalog,
    questions: Vec<Question>,
    skipped_pairs: usize,
}

/// Answers by question key: an expected level from 0 to 4, or a probability.
pub type Answers = BTreeMap<String, f64>;

/// The name of the form that a tool fills, submits or steps through, without any `.step` suffix.
fn form_of(tool: &Tool) -> Option<&str> {
    [".fill", ".submit", ".options", ".goTo", ".next", ".previous"]
        .iter()
        .find_map(|part| tool.name().strip_suffix(part))
        .map(|form| form.trim_end_matches(".step"))
}

impl<'a> Inquiry<'a> {
    /// Chooses the questions, with the most alike pairs first.
    pub fn new(catalog: &'a Catalog, options: &JudgeOptions) -> Self {
        let tools = &catalog.tools;
        let mut questions = Vec::new();
        for (index, tool) in tools.iter().enumerate() {
            questions.push(Question::Quality(index));
            questions.extend(
                (!tool.declares_consequence() && tool.dialect.hints_key().is_some()).then_some(Question::Hint(index)),
            );
        }
        let mut forms: BTreeMap<&str, usize> = BTreeMap::new();
        for form in tools.iter().filter_map(form_of) {
            *forms.entry(form).or_default() += 1;
        }
        let pairs_of = |count: usize| count * count.saturating_sub(1) / 2;
        let eligible = pairs_of(tools.len()) - forms.into_values().map(pairs_of).sum::<usize>();
        let search = PairOptions { top: options.max_pairs.saturating_mul(4), ..PairOptions::default() };
        let mut ranked =
            confusion::rank(catalog, &Builtin, &search).map(|ranking| ranking.candidates).unwrap_or_default();
        ranked.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        // All other pairs follow the ranked ones, in case the limit on pairs is larger than the ranked list.
        let every_pair = (0..tools.len()).flat_map(|a| (a + 1..tools.len()).map(move |b| (a, b)));
        let mut asked = foldhash::HashSet::default();
        let pairs = ranked.iter().map(|pair| (pair.a, pair.b)).chain(every_pair);
        let pairs = pairs.filter(|&(a, b)| {
            form_of(&tools[a]).is_none_or(|form| form_of(&tools[b]) != Some(form)) && asked.insert((a, b))
        });
        let before = questions.len();
        questions.extend(pairs.take(options.max_pairs).map(|(a, b)| Question::Overlap(a, b)));
        Self { catalog, skipped_pairs: eligible - (questions.len() - before), questions }
    }

    /// A question with no answer is left out.
    pub fn opinion(&self, answers: &Answers) -> Opinion {
        let answered = |&question: &Question| Some((question, *answers.get(&question.key())?));
        Opinion::Answered {
            answers: self.questions.iter().filter_map(answered).collect(),
            skipped_pairs: self.skipped_pairs,
        }
    }

    fn instructions(&self, question: Question) -> Value {
        let [a, b] = question.tools().map(|index| self.catalog.tools[index].label());
        match question {
            Question::Overlap(..) => json!({ "question": question.text(), "a": a, "b": b }),
            _ => json!({ "question": question.text(), "tool": a }),
        }
    }
}
