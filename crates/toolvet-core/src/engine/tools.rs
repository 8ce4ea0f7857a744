//! The part of a check that takes each tool by itself.

use std::ops::Range;

use crate::analysis::confusion::features::ToolFeatures;
use crate::analysis::credentials::Credential;
use crate::analysis::parallel;
use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::engine::linter::Linter;
use crate::finding::Finding;
use crate::profiles::verdict::ToolVerdicts;
use crate::score::scorecard::{Loss, ScoreMode};

/// Each rule runs on this many tools before the next rule starts. The code of all rules together does not fit in the
/// processor's cache, and the benchmark shows the difference.
const BATCH: usize = 16;

/// Everything that is gathered about the tools while each one's analysis is in memory. It is in the tools' order.
#[derive(Default)]
pub(super) struct Checked<'a> {
    pub(super) findings: Vec<Finding>,
    pub(super) losses: Vec<Vec<Loss>>,
    pub(super) tool_verdicts: Vec<ToolVerdicts>,
    pub(super) credentials: Vec<&'a str>,
    /// The input of the pair search. It is empty if that search is off.
    pub(super) features: Vec<ToolFeatures<'a>>,
}

pub(super) fn check<'a>(linter: &Linter, catalog: &'a Catalog, wants_fixes: bool) -> Checked<'a> {
    let count = catalog.tools.len();
    let batch =
        |(): &mut (), nth: usize| check_batch(linter, catalog, nth * BATCH..count.min((nth + 1) * BATCH), wants_fixes);
    let mut all = Checked::default();
    for batch in parallel::map_with(count >= parallel::WORTH_THREADS, count.div_ceil(BATCH), || (), batch) {
        all.findings.extend(batch.findings);
        all.losses.extend(batch.losses);
        all.tool_verdicts.extend(batch.tool_verdicts);
        all.credentials.extend(batch.credentials);
        all.features.extend(batch.features);
    }
    all
}

fn check_batch<'a>(linter: &Linter, catalog: &'a Catalog, indexes: Range<usize>, wants_fixes: bool) -> Checked<'a> {
    let subjects: Vec<_> = catalog.tools[indexes.clone()].iter().map(|tool| Subject::new(tool, catalog)).collect();
    let mut findings = vec![Vec::new(); subjects.len()];
    for rule in &linter.for_run {
        for ((index, subject), found) in indexes.clone().zip(&subjects).zip(&mut findings) {
            // For a tool in source code, fixes are always computed, because a finding's help shows the code of its fix.
            rule.check_tool(subject, index, wants_fixes || subject.tool.is_in_program(), found);
        }
    }
    Checked {
        findings: findings.into_iter().flatten().collect(),
        losses: subjects.iter().map(|subject| linter.rubric.losses(subject, ScoreMode::Total)).collect(),
        tool_verdicts: subjects.iter().map(ToolVerdicts::of).collect(),
        credentials: subjects.iter().flat_map(Subject::credentials).flat_map(Credential::spellings).collect(),
        features: subjects.iter().filter(|_| linter.config.pairs.searches()).map(ToolFeatures::of).collect(),
    }
}
