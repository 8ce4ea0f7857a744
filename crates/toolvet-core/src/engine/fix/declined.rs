//! The changes that a person has turned down.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::finding::Severity;
use crate::finding::fix::{Fix, Step};
use crate::finding::meta::Concern;
use crate::rules;

#[derive(Debug, Clone, Default)]
pub(crate) struct Declined {
    /// Single changes.
    pub(crate) ids: HashSet<ChangeId>,
    /// Rules, with all of their changes.
    pub(crate) rules: HashSet<String>,
    /// Whether to leave every change that no target needs.
    pub(crate) all_optional: bool,
}

/// What tells one change from all others, from one run to the next.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct ChangeId {
    pub(crate) catalog: String,
    /// The tool's name as it was read.
    pub(crate) tool: String,
    rule: String,
    pointer: String,
}

impl ChangeId {
    pub(super) fn of(fix: &Fix, catalog: &Catalog, tool: &Tool) -> Self {
        Self {
            catalog: catalog.name.clone(),
            tool: tool.label(),
            rule: fix.rule.to_string(),
            pointer: fix.pointer().into(),
        }
    }
}

/// The steps of the declined fixes, by their pointers.
pub(super) type RefusedSteps = HashMap<String, Vec<Step>>;

/// Whether a provider requires the fix, or it makes the tool valid.
pub(super) fn is_demanded(fix: &Fix) -> bool {
    rules::find(&fix.rule).is_some_and(|rule| rule.meta.concern == Concern::Acceptance)
}

/// Whether a target rejects the tool without the fix. What it only ignores or disputes can stay.
fn is_needed(fix: &Fix) -> bool {
    is_demanded(fix) && rules::find(&fix.rule).is_some_and(|rule| rule.meta.severity == Severity::Error)
}

impl Declined {
    /// Whether the fix is not even to be offered.
    pub(super) fn rules_out(&self, fix: &Fix) -> bool {
        self.rules.contains(&*fix.rule) || (self.all_optional && !is_needed(fix))
    }

    /// Takes out of `offered` all that is not wanted, and returns the fixes that were declined one by one.
    ///
    /// A person declines an effect, so another rule's fix with the same effect goes too. `refused` holds the steps of
    /// the declined fixes, from one pass over the tool to the next.
    pub(super) fn sift(
        &self,
        offered: &mut Vec<Fix>,
        id_of: impl Fn(&Fix) -> ChangeId,
        refused: &mut RefusedSteps,
    ) -> Vec<Fix> {
        let declined: Vec<Fix> =
            offered.extract_if(.., |fix| !self.ids.is_empty() && self.ids.contains(&id_of(fix))).collect();
        let of_rules = offered.iter().filter(|fix| self.rules.contains(&*fix.rule));
        for step in declined.iter().chain(of_rules).flat_map(|fix| &fix.steps) {
            let at_its_place = refused.entry(step.pointer().into()).or_default();
            if !at_its_place.contains(step) {
                at_its_place.push(step.clone());
            }
        }
        let is_refused = |step: &Step| refused.get(step.pointer()).is_some_and(|steps| steps.contains(step));
        offered.retain(|fix| !self.rules_out(fix) && !fix.steps.iter().any(is_refused));
        declined
    }
}
