//! The result of a trial. Every output format is a function of it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::catalog::tool::Tool;
use crate::chat::NoReply;
use crate::syntax::write::OUTPUT_VERSION;
use crate::trial::Trial;
pub use crate::trial::causes::Cause;
use crate::trial::causes::Causes;
use crate::trial::compare::{Comparison, TrialVerdict};
pub use crate::trial::round::MissKind;
use crate::trial::round::{Asked, Round};
use crate::trial::statistics;

/// The most confusions that get an explanation, since each one needs a check of its own.
const MOST_EXPLAINED: usize = 50;

#[derive(Debug, Clone, Serialize)]
pub struct TrialReport {
    pub version: u32,
    pub catalog: String,
    pub model: String,
    pub seed: u64,
    pub summary: TrialSummary,
    /// Each tool in the catalog's order, then "no tool" if a request expects that.
    pub tools: Vec<ToolTally>,
    /// The most frequent first.
    pub confusions: Vec<Confusion>,
    /// The invalid arguments in calls to the right tool.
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
}

#[derive(Debug, Clone, Serialize)]
pub struct BadArgument {
    pub tool: String,
    pub parameter: Option<String>,
    pub count: usize,
    /// What was wrong in the first such call.
    pub cause: String,
    pub request: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct RequestTally {
    pub request: String,
    pub expect: Vec<String>,
    pub generated: bool,
    pub trials: usize,
    pub right: usize,
    pub failed: usize,
    pub misses: Vec<Miss>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Miss {
    pub picked: Option<String>,
    pub kind: MissKind,
    pub count: usize,
    /// The start of the model's text.
    pub said: String,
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
        let mut summary = summary(round, &requests, min_accuracy);
        let is_worse = comparison.as_ref().is_some_and(|comparison| comparison.verdict == TrialVerdict::Worse);
        summary.ok = !is_worse && !summary.is_under_minimum();
        let mut report = Self {
            version: OUTPUT_VERSION,
            catalog: round.offer.catalog.name.clone(),
            model: trial.chat.model().into(),
            seed: trial.seed,
            summary,
            tools: tool_tallies(&round.offer.catalog.tools, &requests),
            confusions: confusions(&requests),
            arguments: bad_arguments(round),
            requests,
            failures: BTreeMap::new(),
            root_failure: None,
            notes: Vec::new(),
            comparison,
        };
        report.explain(&Causes::new(trial.linter, round.offer.catalog));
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

    fn explain(&mut self, causes: &Causes<'_>) {
        for confusion in self.confusions.iter_mut().take(MOST_EXPLAINED) {
            let picked = confusion.picked.as_deref().filter(|_| confusion.kind != MissKind::InventedName);
            confusion.findings =
                causes.of(&confusion.expected.as_deref().into_iter().chain(picked).collect::<Vec<_>>());
        }
    }
}

impl RequestTally {
    fn new(asked: &Asked<'_>) -> Self {
        let mut misses: BTreeMap<Option<&String>, Miss> = BTreeMap::new();
        for pick in asked.picks() {
            let Some(kind) = pick.miss else { continue };
            let first = || Miss { picked: pick.picked.clone(), kind, count: 0, said: pick.said.clone() };
            misses.entry(pick.picked.as_ref()).or_insert_with(first).count += 1;
        }
        let trials = asked.picks().count();
        Self {
            request: asked.case.text.clone(),
            expect: asked.case.expect.clone(),
            generated: asked.case.is_generated,
            trials,
            right: asked.right(),
            failed: asked.answers.len() - trials,
            misses: misses.into_values().collect(),
        }
    }
}

fn summary(round: &Round<'_>, requests: &[RequestTally], min_accuracy: Option<f64>) -> TrialSummary {
    let answered = || requests.iter().filter(|request| request.trials > 0);
    let trials: usize = answered().map(|request| request.trials).sum();
    let right: usize = answered().map(|request| request.right).sum();
    let accuracy = (trials > 0).then(|| right as f64 / trials as f64);
    let mut misses = BTreeMap::new();
    for miss in answered().flat_map(|request| &request.misses) {
        *misses.entry(miss.kind).or_default() += miss.count;
    }
    TrialSummary {
        ok: true,
        requests: answered().count(),
        generated: answered().filter(|request| request.generated).count(),
        trials,
        right,
        failed: 0,
        accuracy,
        interval: accuracy.map(|share| statistics::interval(share, answered().count())),
        min_accuracy,
        misses,
        bad_arguments: round.asked.iter().flat_map(Asked::picks).filter(|pick| !pick.faults.is_empty()).count(),
    }
}

fn tool_tallies(tools: &[Tool], requests: &[RequestTally]) -> Vec<ToolTally> {
    let mut counts: BTreeMap<Option<String>, (usize, usize)> = BTreeMap::new();
    for request in requests {
        let (trials, right) = counts.entry(request.expect.first().cloned()).or_default();
        *trials += request.trials;
        *right += request.right;
    }
    let no_tool = counts.contains_key(&None).then_some(None);
    let tally = |expected: Option<String>| {
        let (trials, right) = counts.remove(&expected).unwrap_or_default();
        ToolTally { expected, trials, right }
    };
    tools.iter().map(|tool| Some(tool.label())).chain(no_tool).map(tally).collect()
}

pub(super) fn confusions_in(round: &Round<'_>) -> Vec<Confusion> {
    confusions(&round.asked.iter().map(RequestTally::new).collect::<Vec<_>>())
}

fn confusions(requests: &[RequestTally]) -> Vec<Confusion> {
    let mut counts = BTreeMap::new();
    for request in requests {
        for miss in &request.misses {
            *counts.entry((miss.kind, request.expect.first().cloned(), miss.picked.clone())).or_default() += miss.count;
        }
    }
    let confusion =
        |((kind, expected, picked), count)| Confusion { expected, picked, count, kind, findings: Vec::new() };
    let mut confusions: Vec<Confusion> = counts.into_iter().map(confusion).collect();
    confusions.sort_by_key(|confusion| Reverse(confusion.count));
    confusions
}

fn bad_arguments(round: &Round<'_>) -> Vec<BadArgument> {
    let mut found = BTreeMap::new();
    for asked in &round.asked {
        for (pick, fault) in asked.picks().flat_map(|pick| pick.faults.iter().map(move |fault| (pick, fault))) {
            let first = || BadArgument {
                tool: pick.picked.clone().unwrap_or_default(),
                parameter: fault.parameter.clone(),
                count: 0,
                cause: fault.cause.clone(),
                request: asked.case.text.clone(),
            };
            found.entry((&pick.picked, &fault.parameter)).or_insert_with(first).count += 1;
        }
    }
    let mut found: Vec<BadArgument> = found.into_values().collect();
    found.sort_by_key(|argument| Reverse(argument.count));
    found
}
