//! What a round of fixes achieved, and what is left for a person to do.

use serde::Serialize;

use crate::engine::fix::text::Unedited;
use crate::engine::fix::{Change, FixOptions, Fixed};
use crate::engine::linter::Linter;
use crate::finding::fix::Safety;
use crate::finding::{Finding, Severity};
use crate::score::gains::Gain;
use crate::syntax::write::OUTPUT_VERSION;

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
    /// Fixes that are left to a person, since their edits may change more than the tool.
    pub in_doubt: Vec<Change>,
    pub errors: Vec<Finding>,
    /// The deductions that remain, the costliest first.
    pub left: Vec<Gain>,
    /// What a conversion left out.
    pub not_held: Vec<String>,
    /// The tools whose fixes cannot be written into their text.
    pub unedited: Vec<Unedited>,
    /// The files that were replaced.
    pub written: Vec<String>,
    /// Remarks on the run, such as what is unknown in source.
    pub notes: Vec<String>,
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
            for related in &mut error.related {
                related.location = None;
            }
        }
        Outcome {
            version: OUTPUT_VERSION,
            ok: errors.iter().all(|error| error.targets.is_empty()),
            score_before: self.score(&fixed.originals).score,
            score_after: after.score,
            score_reachable: after.reachable,
            changes: fixed.changes.clone(),
            withheld: fixed.withheld.clone(),
            in_doubt: fixed.in_doubt.clone(),
            errors,
            left: after.gains,
            not_held: Vec::new(),
            unedited: Vec::new(),
            written: Vec::new(),
            notes: Vec::new(),
        }
    }
}

impl Fixed {
    /// How many more changes a run makes that also allows this kind. A withheld fix may prove harmful, or open the way
    /// to others, so only that run can tell.
    #[doc(hidden)]
    pub fn more_with(&self, safety: Safety, mut options: FixOptions, run: impl FnOnce(FixOptions) -> Self) -> usize {
        if self.withheld.iter().all(|change| change.safety != safety) {
            return 0;
        }
        options.allow_unsafe |= safety == Safety::Unsafe;
        options.scaffold |= safety == Safety::Scaffold;
        run(options).changes.len().saturating_sub(self.changes.len())
    }
}
