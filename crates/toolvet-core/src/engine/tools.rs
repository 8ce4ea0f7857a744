//! The part of a check that takes each tool by itself.

use crate::analysis::confusion::features::ToolFeatures;
use crate::analysis::credentials::Credential;
use crate::analysis::parallel;
use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::engine::linter::{Linter, check_tool};
use crate::finding::Finding;
use crate::profiles::verdict::ToolVerdicts;
use crate::score::scorecard::{Loss, Reading};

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
    let check_one = |index: usize| {
        let subject = Subject::new(&catalog.tools[index], catalog);
        // For a tool in source code, fixes are always computed, because a finding's help shows the code of its fix.
        let wants_fixes = wants_fixes || subject.tool.is_in_program();
        CheckedTool {
            findings: check_tool(&linter.for_run, &subject, index, wants_fixes),
            losses: linter.rubric.losses(&subject, Reading::Total),
            verdicts: ToolVerdicts::of(&subject),
            credentials: subject.credentials().iter().flat_map(Credential::spellings).collect(),
            features: linter.config.pairs.searches().then(|| ToolFeatures::of(&subject)),
        }
    };
    let mut all = Checked::default();
    for tool in parallel::map(catalog.tools.len(), check_one) {
        all.findings.extend(tool.findings);
        all.losses.push(tool.losses);
        all.tool_verdicts.push(tool.verdicts);
        all.credentials.extend(tool.credentials);
        all.features.extend(tool.features);
    }
    all
}

struct CheckedTool<'a> {
    findings: Vec<Finding>,
    losses: Vec<Loss>,
    verdicts: ToolVerdicts,
    credentials: Vec<&'a str>,
    features: Option<ToolFeatures<'a>>,
}
