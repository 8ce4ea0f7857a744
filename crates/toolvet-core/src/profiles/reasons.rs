//! Why a target rejects tools. Like a verdict, and unlike a finding, no baseline or ignore hides a reason.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::profiles::{Outcome, named, objections};

/// One fault for which a target rejects tools.
#[derive(Debug, Serialize)]
pub struct Reason {
    /// The fault, in words.
    pub fault: String,
    /// The names of the tools that have it.
    pub tools: Vec<String>,
}

/// The target's reasons to reject tools of the catalog, in the order in which they first occur.
pub fn reasons(target: &str, catalog: &Catalog) -> Vec<Reason> {
    let targets = named(&[target.into()]);
    let mut by_fault: IndexMap<String, IndexSet<String>> = IndexMap::new();
    for tool in &catalog.tools {
        let objections = objections::to_tool(&targets, &Subject::new(tool, catalog), Outcome::Rejected);
        let known = objections.iter().filter(|objection| !tool.is_unknown(&objection.hit.pointer));
        let of_framework = tool.refusals().next().map(|_| "a definition that its own framework refuses".into());
        for fault in known.map(|objection| objection.entry.check.describe()).chain(of_framework) {
            by_fault.entry(fault).or_default().insert(tool.label());
        }
    }
    by_fault.into_iter().map(|(fault, tools)| Reason { fault, tools: tools.into_iter().collect() }).collect()
}
