//! The result of a trial. Every output format is a function of it.

mod causes;
mod tally;

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use crate::chat::NoReply;
use crate::search::Engine;
use crate::syntax::write::OUTPUT_VERSION;
use crate::trial::Trial;
pub use crate::trial::attempt::MissKind;
use crate::trial::compare::{Comparison, TrialVerdict};
pub use crate::trial::report::causes::Cause;
use crate::trial::report::causes::Causes;
pub(super) use crate::trial::report::tally::confusions;
use crate::trial::round::Round;
pub use crate::trial::searching::Searched;

/// The most confusions that get an explanation, since each one needs a check of its own.
const MOST_EXPLAINED: usize = 50;

#[derive(Debug, Clone, Serialize)]
pub struct TrialReport {
    pub version: u32,
    pub catalog: String,
    /// `None` where only the search was tried.
    pub model: Option<String>,
    pub search: Option<Engine>,
    pub seed: u64,
    pub summary: TrialSummary,
    pub catalogs: Vec<CatalogTally>,
    /// Each tool in the catalog's order, then "no tool" if a request expects that.
    pub tools: Vec<ToolTally>,
    /// The most frequent first.
    pub confusions: Vec<Confusion>,
    /// The wrong or invalid arguments in calls to the right tool.
    pub arguments: Vec<BadArgument>,
    pub requests: Vec<RequestTally>,
    /// How often each cause kept the API from answering.
    pub failures: BTreeMap<String, usize>,
    /// The failure that best explains the others.
    #[serde(skip)]
    pub root_failure: Option<NoReply>,
    /// Warnings about anything that makes the result weaker than it looks.
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

#[derive(Debug, Clone, Serialize)]
pub struct TrialSummary {
    /// Every call was answered, and the gates passed.
    pub ok: bool,
    /// Distinct requests with an answer.
    pub requests: usize,
    /// Of those, how many are still marked as generated.
    pub generated: usize,
    /// Calls that were answered.
    pub trials: usize,
    /// Calls whose tool and expected arguments are both right.
    pub right: usize,
    /// Calls that the API gave no answer to, for either version.
    pub failed: usize,
    pub accuracy: Option<f64>,
    /// The 95% confidence interval of the accuracy, based on the number of distinct requests.
    pub interval: Option<[f64; 2]>,
    pub min_accuracy: Option<f64>,
    pub misses: BTreeMap<MissKind, usize>,
    /// Calls to the right tool whose arguments its schema rejects.
    pub bad_arguments: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct CatalogTally {
    pub name: String,
    pub trials: usize,
    pub right: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct ToolTally {
    pub expected: Option<String>,
    pub trials: usize,
    pub right: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct Confusion {
    pub expected: Option<String>,
    pub picked: Option<String>,
    pub count: usize,
    pub kind: MissKind,
    pub findings: Vec<Cause>,
    /// The index of the catalog in which it first happened.
    #[serde(skip)]
    pub(super) catalog: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct BadArgument {
    pub tool: String,
    pub parameter: Option<String>,
    pub kind: ArgumentFault,
    pub count: usize,
    /// The number of calls in which it was checked.
    pub of: usize,
    /// What was wrong in the first such call.
    pub cause: String,
    pub request: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ArgumentFault {
    /// It is not the value that the request expects.
    Wrong,
    /// The schema rejects it.
    Rejected,
}

#[derive(Debug, Clone, Serialize)]
pub struct RequestTally {
    pub request: String,
    pub expect: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub never: Vec<String>,
    /// Whether it has no `expect`, so that all is right that `never` allows.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
    pub generated: bool,
    pub trials: usize,
    pub right: usize,
    pub failed: usize,
    pub misses: Vec<Miss>,
    /// The search that went worst for it.
    #[serde(flatten)]
    pub searched: Option<Searched>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Miss {
    pub picked: Option<String>,
    pub kind: MissKind,
    pub count: usize,
    /// The start of the model's text.
    pub said: String,
    /// What was wrong with each argument, in the first such call.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub arguments: BTreeMap<String, String>,
}

impl TrialSummary {
    pub fn is_under_minimum(&self) -> bool {
        self.min_accuracy.zip(self.accuracy).is_some_and(|(least, accuracy)| accuracy < least)
    }
}

impl TrialReport {
    pub(super) fn new(
        trial: &Trial<'_>,
        round: &Round<'_>,
        comparison: Option<Comparison>,
        min_accuracy: Option<f64>,
    ) -> Self {
        let requests: Vec<RequestTally> = round.asked.iter().map(RequestTally::new).collect();
        let mut summary = tally::summary(round, &requests, min_accuracy);
        let is_worse = comparison.as_ref().is_some_and(|comparison| comparison.verdict == TrialVerdict::Worse);
        summary.ok = !is_worse && !summary.is_under_minimum();
        let catalogs = tally::catalogs(round);
        let mut report = Self {
            version: OUTPUT_VERSION,
            catalog: catalogs.iter().map(|catalog| catalog.name.as_str()).collect::<Vec<_>>().join(", "),
            model: trial.chat.map(|chat| chat.model().into()),
            search: trial.search,
            seed: trial.seed,
            summary,
            catalogs,
            tools: tally::tools(round),
            confusions: confusions(round),
            arguments: tally::bad_arguments(round),
            requests,
            failures: BTreeMap::new(),
            root_failure: None,
            notes: Vec::new(),
            comparison,
        };
        report.explain(trial, round);
        report.add_failures(round);
        report
    }

    pub(super) fn add_failures(&mut self, round: &Round<'_>) {
        self.root_failure = NoReply::root_cause(self.root_failure.iter().chain(round.failures())).cloned();
        for failure in round.failures() {
            *self.failures.entry(failure.cause.clone()).or_default() += 1;
            self.summary.failed += 1;
            self.summary.ok = false;
        }
    }

    /// Attaches likely causes to the commonest confusions. A missed search needs none, since its request lists the
    /// missing words.
    fn explain(&mut self, trial: &Trial<'_>, round: &Round<'_>) {
        let mut by_catalog = HashMap::default();
        let picked_badly = self.confusions.iter_mut().filter(|confusion| confusion.kind != MissKind::NotFound);
        for confusion in picked_badly.take(MOST_EXPLAINED) {
            let catalog = round.offers[confusion.catalog].catalog;
            let causes = by_catalog.entry(confusion.catalog).or_insert_with(|| Causes::new(trial.linter, catalog));
            let picked = confusion.picked.as_deref().filter(|_| confusion.kind != MissKind::InventedName);
            confusion.findings =
                causes.of(&confusion.expected.as_deref().into_iter().chain(picked).collect::<Vec<_>>());
        }
    }
}
