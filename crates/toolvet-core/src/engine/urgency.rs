//! Which findings a reader should see first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::engine::linter::Linter;
use crate::engine::report::Report;
use crate::engine::suppress::meta_of;
use crate::finding::meta::{Concern, Needs, Tier};
use crate::finding::{Finding, Severity};

/// The findings of one rule at one severity.
pub struct Batch<'a> {
    /// The rule's id.
    pub rule: &'a str,
    /// The severity that all its findings share.
    pub severity: Severity,
    /// In the report's order.
    pub findings: Vec<&'a Finding>,
    /// Advice that comes by default, and that nobody asked for by name.
    pub is_unasked_advice: bool,
}

/// Groups the findings by rule, and sorts the groups by severity and then by the rule's concern. Among equals, a rare
/// fault comes before one that occurs throughout the catalog.
pub fn by_urgency<'a>(report: &'a Report, linter: &Linter) -> Vec<Batch<'a>> {
    let mut by_rule: BTreeMap<(Severity, &str), Vec<&Finding>> = BTreeMap::new();
    for finding in &report.findings {
        by_rule.entry((finding.severity, &finding.rule)).or_default().push(finding);
    }
    let batch = |((severity, rule), findings): ((Severity, &'a str), Vec<&'a Finding>)| {
        let is_default =
            meta_of(findings[0]).is_some_and(|meta| meta.tier == Tier::Default && meta.needs == Needs::NamedTool);
        let is_named = linter.config.select.iter().any(|id| id == rule);
        Batch { rule, severity, findings, is_unasked_advice: severity == Severity::Info && is_default && !is_named }
    };
    let mut batches: Vec<_> = by_rule.into_iter().map(batch).collect();
    batches.sort_by_key(|batch| {
        let concern = meta_of(batch.findings[0]).map_or(Concern::Quality, |meta| meta.concern);
        (Reverse(batch.severity), concern, batch.findings.len())
    });
    batches
}
