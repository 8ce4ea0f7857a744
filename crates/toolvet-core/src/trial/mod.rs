//! Which tool a real model picks for each request, and whether a rewrite makes it pick better. No tool is ever run.

mod arguments;
mod cases;
mod causes;
pub mod compare;
pub mod compose;
pub mod improve;
mod offer;
pub mod report;
pub mod requests;
mod rewrite;
mod round;
mod statistics;

use crate::catalog::Catalog;
use crate::chat::Chat;
use crate::engine::linter::Linter;
use crate::syntax::error::{Error, Result};
use crate::trial::cases::Case;
use crate::trial::compare::Comparison;
use crate::trial::offer::Offer;
use crate::trial::report::TrialReport;
use crate::trial::requests::Requests;

/// How requests are put to a model.
pub struct Trial<'a> {
    pub chat: &'a dyn Chat,
    pub linter: &'a Linter,
    /// The user's system prompt, which is empty if there is none.
    pub system: &'a str,
    pub repeats: usize,
    pub seed: u64,
}

impl Trial<'_> {
    /// With an `old` version, both get the same requests and the same order of tools.
    pub fn run(
        &self,
        catalog: &Catalog,
        old: Option<&Catalog>,
        requests: &Requests,
        min_accuracy: Option<f64>,
    ) -> Result<TrialReport> {
        let cases = cases::of(requests, catalog, old, self.repeats)?;
        let cases: Vec<&Case> = cases.iter().collect();
        let notes = cases::notes(requests, catalog, old);
        let offer = Offer::new(catalog, self);
        let Some(old) = old else {
            let [round] = self.rounds([(&offer, &cases)], 0);
            return Ok(TrialReport { notes, ..TrialReport::new(self, &round, None, min_accuracy) });
        };
        let old_offer = Offer::new(old, self);
        // A request whose expected tools the old version lacks is not compared, because that miss would say nothing
        // about the wording.
        let shared: Vec<&Case> = cases.iter().copied().filter(|case| case.can_be_met_by(old)).collect();
        if shared.len() < cases.len() && shared.iter().all(|case| case.expect.is_empty()) {
            return Err(Error::new(
                "nothing was compared, since the old version has none of the expected tools; after a rename, list both names in `expect`",
            ));
        }
        let [round, before] = self.rounds([(&offer, &cases), (&old_offer, &shared)], 0);
        let mut comparison = Comparison::new(&before, &round, statistics::LEVEL);
        comparison.left_out = cases.len() - shared.len();
        let mut report = TrialReport { notes, ..TrialReport::new(self, &round, Some(comparison), min_accuracy) };
        report.add_failures(&before);
        Ok(report)
    }
}
