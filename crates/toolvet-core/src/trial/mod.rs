//! Which tool a real model picks for each request, and whether a rewrite makes it pick better. No tool is ever run.

mod arguments;
mod attempt;
mod cases;
pub mod compare;
pub mod compose;
pub mod improve;
mod names;
mod offer;
pub mod report;
pub mod requests;
mod round;
mod searching;
mod statistics;

use crate::catalog::Catalog;
use crate::chat::Chat;
use crate::engine::linter::Linter;
use crate::language::phrase::{code, count};
use crate::search::Engine;
use crate::syntax::error::{Error, Result};
use crate::trial::cases::Case;
use crate::trial::compare::Comparison;
use crate::trial::offer::Offer;
use crate::trial::report::TrialReport;
use crate::trial::requests::Requests;

/// How requests are put to a model.
pub struct Trial<'a> {
    /// With no model, each request is itself the query of a search.
    pub chat: Option<&'a dyn Chat>,
    /// The search that the tools are behind, if any.
    pub search: Option<Engine>,
    pub linter: &'a Linter,
    /// The user's system prompt, which is empty if there is none.
    pub system: &'a str,
    pub repeats: usize,
    pub seed: u64,
}

impl Trial<'_> {
    /// Each catalog is offered by itself. With an `old` version, both get the same requests and the same order of tools.
    pub fn run(
        &self,
        catalogs: &[Catalog],
        old: Option<&[Catalog]>,
        requests: &Requests,
        min_accuracy: Option<f64>,
    ) -> Result<TrialReport> {
        let mut cases = cases::of(requests, catalogs, old.unwrap_or_default(), self.repeats)?;
        let mut notes = cases::notes(requests, catalogs, old.unwrap_or_default());
        notes.extend(self.search.and_then(Engine::caveat).map(String::from));
        if self.chat.is_none() {
            notes.extend(self.keep_what_a_search_can_try(&mut cases)?);
        }
        let cases: Vec<&Case> = cases.iter().collect();
        let offers = Offer::of_each(catalogs, self);
        let Some(old) = old else {
            let [round] = self.rounds([(&offers, &cases)], 0);
            return Ok(TrialReport { notes, ..TrialReport::new(self, &round, None, min_accuracy) });
        };
        let old = counterparts(catalogs, old);
        let old_offers = Offer::of_each(&old, self);
        let shared: Vec<&Case> =
            cases.iter().copied().filter(|case| !round::calls_for(case, &old_offers).is_empty()).collect();
        if shared.len() < cases.len() && shared.iter().all(|case| case.expect.is_empty()) {
            return Err(Error::new(
                "nothing was compared, since the old version has none of the expected tools; after a rename, list both names in `expect`",
            ));
        }
        let [round, before] = self.rounds([(&offers, &cases), (&old_offers, &shared)], 0);
        let mut comparison = Comparison::new(&before, &round, statistics::LEVEL);
        comparison.left_out = cases.len() - shared.len();
        notes.extend(
            comparison.worse_in.iter().map(|name| format!("{} by itself is worse than its old version", code(name))),
        );
        let mut report = TrialReport { notes, ..TrialReport::new(self, &round, Some(comparison), min_accuracy) };
        report.add_failures(&before);
        Ok(report)
    }

    /// With no model, a request can only ask whether its tool comes back. The note says what was left out.
    fn keep_what_a_search_can_try(&self, cases: &mut Vec<Case>) -> Result<Option<String>> {
        let all = cases.len();
        cases.retain(|case| case.expected().is_some());
        if self.search.is_none() || cases.is_empty() {
            return Err(Error::new("with no model, a trial needs a search, and requests that expect a tool"));
        }
        for case in cases.iter_mut() {
            case.times = 1;
        }
        let left_out = all - cases.len();
        Ok((left_out > 0).then(|| {
            format!("left out {} with no expected tool, which only a model can try", count(left_out, "request"))
        }))
    }
}

/// The old version of each catalog: its namesake, or else the one with most of its tools. It is empty if there is none.
fn counterparts(catalogs: &[Catalog], old: &[Catalog]) -> Vec<Catalog> {
    let counterpart = |catalog: &Catalog| {
        let shared = |other: &Catalog| catalog.tools.iter().filter(|tool| other.find(tool.name()).is_some()).count();
        let best = old.iter().max_by_key(|other| (other.name == catalog.name, shared(other)));
        best.filter(|other| catalogs.len() == 1 || other.name == catalog.name || shared(other) > 0)
            .cloned()
            .unwrap_or_default()
    };
    catalogs.iter().map(counterpart).collect()
}
