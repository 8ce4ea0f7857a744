//! What a round of fixes bought, and what is left for a person.

use serde::Serialize;

use super::{Change, Fixed};
use crate::report::OUTPUT_VERSION;
use crate::{Finding, Linter, Severity};

#[derive(Debug, Clone, Serialize)]
pub struct Outcome {
    pub version: u32,
    /// False if a chosen target still rejects something.
    pub ok: bool,
    pub score_before: u32,
    pub score_after: u32,
    /// The score once every scaffold is rewritten.
    pub score_reachable: u32,
    pub changes: Vec<Change>,
    pub withheld: Vec<Change>,
    pub errors: Vec<Finding>,
    /// The deductions that remain, the costliest first.
    pub left: Vec<Left>,
    /// What a conversion left out.
    pub not_held: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Left {
    pub fix: &'static str,
    pub tools: usize,
    pub points: u32,
}

impl Linter {
    #[doc(hidden)]
    pub fn outcome(&self, fixed: &Fixed) -> Outcome {
        let after = self.score(&fixed.catalogs);
        let mut errors = self.check(&fixed.catalogs).findings;
        errors.retain(|finding| finding.severity == Severity::Error);
        // A fixed tool is not written anywhere yet, so it has no lines.
        for error in &mut errors {
            error.location = None;
            error.related.iter_mut().for_each(|related| related.location = None);
        }
        let mut left: Vec<Left> = Vec::new();
        for tool in &after.tools {
            for (index, deduction) in tool.deductions.iter().enumerate() {
                let place = left.iter().position(|known| known.fix == deduction.fix).unwrap_or_else(|| {
                    left.push(Left { fix: deduction.fix, tools: 0, points: 0 });
                    left.len() - 1
                });
                left[place].tools +=
                    usize::from(tool.deductions[..index].iter().all(|earlier| earlier.fix != deduction.fix));
                left[place].points += deduction.points;
            }
        }
        left.sort_by_key(|left| std::cmp::Reverse(left.points));
        Outcome {
            version: OUTPUT_VERSION,
            ok: errors.iter().all(|error| error.targets.is_empty()),
            score_before: self.score(&fixed.originals).score,
            score_after: after.score,
            score_reachable: after.reachable,
            changes: fixed.changes.clone(),
            withheld: fixed.withheld.clone(),
            errors,
            left,
            not_held: Vec::new(),
        }
    }
}
