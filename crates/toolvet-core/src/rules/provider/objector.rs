//! What the three provider rules share: each reports one outcome of the targets' tables.

use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::finding::{Finding, Findings};
use crate::profiles::objections::{self, Objection};
use crate::profiles::{Outcome, Target};
use crate::rules::naming::name_style::Namer;
use crate::rules::provider::adapt;
use crate::rules::registry::Setup;

pub(super) struct Objector {
    outcome: Outcome,
    /// What a message opens with, before the targets' names.
    lead: &'static str,
    targets: Vec<&'static Target>,
    namer: Namer,
}

impl Objector {
    /// `None` where no target is chosen.
    pub(super) fn new(outcome: Outcome, lead: &'static str, setup: &Setup) -> Option<Self> {
        (!setup.targets.is_empty()).then(|| Self {
            outcome,
            lead,
            targets: setup.targets.clone(),
            namer: Namer::new(setup),
        })
    }

    pub(super) fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for objection in objections::to_tool(&self.targets, subject, self.outcome) {
            report(self.lead, &objection, findings).fix(|| adapt::fix(subject, &objection, &self.namer));
        }
    }

    pub(super) fn check_request(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        for objection in objections::to_request(&self.targets, catalog, self.outcome) {
            report(self.lead, &objection, findings).tool_index = objection.tool;
        }
    }
}

pub(super) fn report<'f>(lead: &str, objection: &Objection, findings: &'f mut Findings<'_>) -> &'f mut Finding {
    let Objection { hit, entry, targets, .. } = objection;
    let finding = findings.report(&hit.pointer, format!("{lead} {}: {}", targets.join(", "), hit.message));
    finding.targets.clone_from(targets);
    finding.help(format!("source: {} (read {})", entry.source, entry.read))
}
