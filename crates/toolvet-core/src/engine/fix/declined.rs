//! The changes that a person has turned down.

use foldhash::HashSet;

use crate::finding::Severity;
use crate::finding::fix::{Fix, Step};
use crate::finding::meta::Concern;
use crate::rules;

#[derive(Debug, Clone, Default)]
pub(crate) struct Declined {
    /// Single changes.
    pub(crate) ids: HashSet<String>,
    /// Rules, with all of their changes.
    pub(crate) rules: HashSet<String>,
    /// Whether to leave every change that no target needs.
    pub(crate) all_optional: bool,
}

/// `tool` is the tool's name as it was read.
pub(crate) fn change_id(catalog: &str, tool: &str, rule: &str, pointer: &str) -> String {
    [catalog, tool, rule, pointer].join("\n")
}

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
        id_of: impl Fn(&Fix) -> String,
        refused: &mut Vec<Step>,
    ) -> Vec<Fix> {
        let declined: Vec<Fix> =
            offered.extract_if(.., |fix| !self.ids.is_empty() && self.ids.contains(&id_of(fix))).collect();
        let of_rules = offered.iter().filter(|fix| self.rules.contains(&*fix.rule));
        for step in declined.iter().chain(of_rules).flat_map(|fix| &fix.steps) {
            if !refused.contains(step) {
                refused.push(step.clone());
            }
        }
        offered.retain(|fix| !self.rules_out(fix) && !fix.steps.iter().any(|step| refused.contains(step)));
        declined
    }
}
