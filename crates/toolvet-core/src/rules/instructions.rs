//! A server's `instructions` are text that the model reads, so the rules for a description's text apply to them too.

use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::{Catalog, INSTRUCTIONS_POINTER};
use crate::finding::Findings;

/// Runs the rule on each server's instructions, as if they were the description of a nameless tool. `help` replaces the
/// rule's own help, which speaks of a tool.
pub(super) fn check(rule: &dyn Rule, catalog: &Catalog, help: Option<&'static str>, findings: &mut Findings<'_>) {
    for (index, instructions) in catalog.instructions.iter().enumerate().filter(|(_, own)| !own.text.is_empty()) {
        let first = findings.list.len();
        rule.check_tool(&Subject::new(&instructions.as_tool(catalog), catalog), findings);
        for finding in &mut findings.list[first..] {
            finding.pointer = INSTRUCTIONS_POINTER.into();
            finding.message = format!("in {}, {}", instructions.title(), finding.message);
            finding.instructions_index = Some(index);
            finding.help = help.map(Into::into).or(finding.help.take());
            finding.fix = None;
            finding.related.clear();
        }
    }
}
