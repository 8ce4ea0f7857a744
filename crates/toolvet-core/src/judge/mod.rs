//! The questions that a model judge is asked, and what its answers mean. The transport is the front end's.

pub mod llm;
pub mod plugin;
mod state;
pub mod typesafe;

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub use self::state::page_label;
use crate::confusion::{self, Builtin};
use crate::text::phrase::code;
use crate::{Catalog, Finding, JudgeOptions, PairOptions, Severity, Tool};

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Question {
    Quality(usize),
    Hint(usize),
    Overlap(usize, usize),
}

impl Question {
    fn key(self) -> String {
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
    options: &'a JudgeOptions,
    questions: Vec<Question>,
    skipped_pairs: usize,
}

/// Answers by question key: an expected level from 0 to 4, or a probability.
pub type Answers = BTreeMap<String, f64>;

/// The form that a tool fills, submits or steps through, with its steps left out.
fn form_of(tool: &Tool) -> Option<&str> {
    [".fill", ".submit", ".options", ".goTo", ".next", ".previous"]
        .iter()
        .find_map(|part| tool.name().strip_suffix(part))
        .map(|form| form.trim_end_matches(".step"))
}

impl<'a> Inquiry<'a> {
    pub fn new(catalog: &'a Catalog, options: &'a JudgeOptions) -> Self {
        let tools = &catalog.tools;
        let mut questions = Vec::new();
        for (index, tool) in tools.iter().enumerate() {
            questions.push(Question::Quality(index));
            questions.extend(
                (!tool.declares_consequence() && tool.dialect.hints_key().is_some()).then_some(Question::Hint(index)),
            );
        }
        let mut forms: BTreeMap<&str, usize> = BTreeMap::new();
        tools.iter().filter_map(form_of).for_each(|form| *forms.entry(form).or_default() += 1);
        let pairs_of = |count: usize| count * count.saturating_sub(1) / 2;
        let eligible = pairs_of(tools.len()) - forms.into_values().map(pairs_of).sum::<usize>();
        let search = PairOptions { top: options.max_pairs.saturating_mul(4), ..PairOptions::default() };
        let mut ranked = confusion::rank(catalog, &Builtin, &search).map(|ranking| ranking.0).unwrap_or_default();
        ranked.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        // Pairs that the search passed over follow, for a limit that is larger than its list.
        let every_pair = (0..tools.len()).flat_map(|a| (a + 1..tools.len()).map(move |b| (a, b)));
        let mut asked = foldhash::HashSet::default();
        let pairs = ranked.iter().map(|pair| (pair.a, pair.b)).chain(every_pair);
        let pairs = pairs.filter(|&(a, b)| {
            form_of(&tools[a]).is_none_or(|form| form_of(&tools[b]) != Some(form)) && asked.insert((a, b))
        });
        let before = questions.len();
        questions.extend(pairs.take(options.max_pairs).map(|(a, b)| Question::Overlap(a, b)));
        Self { catalog, options, skipped_pairs: eligible - (questions.len() - before), questions }
    }

    /// A missing answer gives no finding.
    pub fn findings(&self, answers: &Answers) -> Vec<Finding> {
        let (options, tools) = (self.options, &self.catalog.tools);
        let finding = |question: &Question| {
            let answer = *answers.get(&question.key())?;
            let (rule, severity, message) = match *question {
                Question::Quality(_) if answer < options.quality_threshold => (
                    "judge/description-quality",
                    Severity::Warn,
                    format!("the description gives little to choose by: rated {answer:.2} of 4"),
                ),
                Question::Hint(_) if answer >= options.hint_threshold => {
                    let severity = if options.strict_hints { Severity::Error } else { Severity::Warn };
                    (
                        "judge/consequential-hint",
                        severity,
                        format!("it likely needs the user's approval ({answer:.2}), but no hint says so"),
                    )
                }
                Question::Overlap(a, b) if answer >= options.overlap_threshold => {
                    let (a, b) = (&tools[a], &tools[b]);
                    (
                        "judge/overlap",
                        Severity::Warn,
                        format!(
                            "an agent is likely to mix up {} and {} ({answer:.2})",
                            code(a.label()),
                            code(b.label())
                        ),
                    )
                }
                _ => return None,
            };
            let mut finding = Finding::new(rule, severity, message);
            if let Question::Quality(index) | Question::Hint(index) = *question {
                (finding.tool_index, finding.tool, finding.pointer) =
                    (Some(index), Some(tools[index].label()), tools[index].pointer("description"));
            }
            finding.score = Some(answer);
            Some(finding)
        };
        let truncated = (self.skipped_pairs > 0).then(|| {
            let message = format!(
                "{} pairs were skipped, past the limit of {}; the most alike were judged",
                self.skipped_pairs, options.max_pairs
            );
            Finding::new("judge/overlap-truncated", Severity::Warn, message)
        });
        self.questions.iter().filter_map(finding).chain(truncated).collect()
    }

    fn instructions(&self, question: Question) -> Value {
        let [a, b] = question.tools().map(|index| self.catalog.tools[index].label());
        match question {
            Question::Overlap(..) => json!({ "question": question.text(), "a": a, "b": b }),
            _ => json!({ "question": question.text(), "tool": a }),
        }
    }
}

/// `class` is the TypeSafe SDK's name for the kind of failure.
pub fn unavailable(judge: &str, class: &str, detail: &str) -> Finding {
    Finding::new("judge/unavailable", Severity::Warn, format!("{judge} judge unavailable: {class}: {detail}"))
}

pub fn timed_out(judge: &str, milliseconds: u64) -> Finding {
    Finding::new(
        "judge/timeout",
        Severity::Warn,
        format!("{judge} judge did not finish within {milliseconds} ms, so the page was skipped"),
    )
}
