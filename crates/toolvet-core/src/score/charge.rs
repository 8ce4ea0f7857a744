//! What findings cost.

use foldhash::HashMap;

use crate::catalog::tool::Tool;
use crate::finding::meta::{Concern, Meta};
use crate::finding::{Finding, Severity};
use crate::score::checks::Category;
use crate::syntax::pointer;

/// The findings of one rule on one tool.
pub(crate) struct Charge<'f> {
    pub(super) meta: &'static Meta,
    /// The first finding with the highest severity.
    pub(super) finding: &'f Finding,
    pub(super) count: u32,
}

pub(super) fn base_points(severity: Severity) -> u32 {
    match severity {
        Severity::Error => 15,
        Severity::Warn => 4,
        Severity::Info => 1,
    }
}

impl<'f> Charge<'f> {
    /// One for each rule, the most severe first.
    pub(crate) fn gather(findings: impl Iterator<Item = (&'static Meta, &'f Finding)>) -> Vec<Self> {
        let mut charges: Vec<Self> = Vec::new();
        let mut places: HashMap<&str, usize> = HashMap::default();
        for (meta, finding) in findings {
            let place = *places.entry(meta.id).or_insert(charges.len());
            match charges.get_mut(place) {
                Some(charge) => {
                    charge.count += 1;
                    if finding.severity > charge.finding.severity {
                        charge.finding = finding;
                    }
                }
                None => charges.push(Self { meta, finding, count: 1 }),
            }
        }
        charges.sort_by_key(|charge| std::cmp::Reverse(charge.finding.severity));
        charges
    }

    /// The points to deduct. Each repeat of the finding costs one more point, up to double the base cost. A finding
    /// about the whole catalog has a base cost of one for each tool.
    pub(super) fn points(&self) -> u32 {
        let base = if self.finding.tool_index.is_some() { base_points(self.finding.severity) } else { 1 };
        base + (self.count - 1).min(base)
    }

    /// The category to deduct from, which is that of the part of the tool that needs fixing.
    pub(super) fn category(&self, tool: &Tool) -> Category {
        let finding = self.finding;
        let places = || std::iter::once(&finding.pointer).chain(finding.related.iter().map(|related| &related.pointer));
        if finding.severity == Severity::Info || self.meta.concern == Concern::Safety || finding.tool_index.is_none() {
            Category::BestPractices
        } else if finding.pointer == tool.pointer("name") {
            Category::Naming
        } else if places().any(|place| pointer::contains(&tool.schema_pointer(), place)) {
            Category::Parameters
        } else if finding.pointer == tool.pointer("description") {
            Category::Description
        } else {
            Category::BestPractices
        }
    }
}
