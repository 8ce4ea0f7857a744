//! Records what a check looked at, to tell a finding that was fixed from one that was not checked for.

use crate::analysis::rule::CatalogResults;
use crate::engine::linter::Linter;
use crate::engine::selection::Purpose;
use crate::finding::Finding;
use crate::finding::meta::{Needs, Tier};
use crate::rules;

#[derive(Debug, Clone, Default)]
pub(super) struct Coverage {
    /// For each catalog, the optional inputs that the front end supplied, such as token counts or a judge's opinion.
    supplied: Vec<Vec<Needs>>,
    /// Findings that still hold, but that were dropped because another finding covers them.
    pub(super) superseded: Vec<Finding>,
}

impl Coverage {
    /// Records the inputs of one catalog. Call it once for each catalog, in order.
    pub(super) fn note(&mut self, results: &CatalogResults<'_>) {
        let from_judges = results.opinions.iter().filter_map(|opinion| opinion.provides());
        self.supplied.push(from_judges.chain(results.tokens.map(|_| Needs::Tokens)).collect());
    }

    /// Whether the rule looked at the catalog with this index.
    pub(super) fn ran(&self, linter: &Linter, id: &str, catalog: usize) -> bool {
        let has = |needs| self.supplied[catalog].contains(&needs);
        match linter.checks(id).map(|rule| rule.meta.needs) {
            Some(needs @ (Needs::Tokens | Needs::ModelJudge | Needs::ScriptJudge)) => has(needs),
            Some(_) => true,
            None => {
                let is_known = rules::find(id).is_some() || linter.config.custom_rules.iter().any(|rule| rule.id == id);
                !is_known && has(Needs::ScriptJudge) && linter.selection.runs(id, Tier::OnRequest, Purpose::Check)
            }
        }
    }

    pub(super) fn ran_anywhere(&self, linter: &Linter, id: &str) -> bool {
        (0..self.supplied.len()).any(|catalog| self.ran(linter, id, catalog))
    }
}
