//! What no fix mends, safe or not.

use foldhash::HashMap;
use serde::Serialize;

use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::engine::linter::Linter;
use crate::engine::report::Report;
use crate::finding::Severity;
use crate::score::gains::Gain;

#[derive(Serialize)]
pub(super) struct Left {
    errors: Vec<Chore>,
    deductions: Vec<Chore>,
}

#[derive(Serialize)]
struct Chore {
    text: String,
    /// Empty if it is about a catalog as a whole.
    tools: Vec<String>,
}

fn labels(catalogs: &[Catalog]) -> impl Iterator<Item = String> {
    catalogs.iter().flat_map(Catalog::tools).map(Tool::label)
}

impl Left {
    /// `fully_fixed` are the catalogs with every fix made, and `report` is their check. The user may leave their
    /// renames, so each tool goes by the name that it has in `originals`.
    pub(super) fn after(originals: &[Catalog], fully_fixed: &[Catalog], report: &Report, linter: &Linter) -> Self {
        let old_names: HashMap<String, String> = labels(fully_fixed).zip(labels(originals)).collect();
        let old_name = |name: &str| old_names.get(name).map_or(name, String::as_str).to_owned();
        let with_old_names = |message: &str| Vec::from_iter(message.split('`').map(old_name)).join("`");

        let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let errors = errors.filter(|finding| finding.catalog_index.is_some()).map(|finding| Chore {
            text: with_old_names(&finding.message),
            tools: Vec::from_iter(finding.tool.as_deref().map(old_name)),
        });
        let scores = linter.score(fully_fixed);
        let chore = |gain: &Gain| {
            let losers = scores.tools.iter().filter(|tool| tool.deductions.iter().any(|one| one.cause == gain.cause));
            Chore { text: gain.fix.to_string(), tools: losers.map(|tool| old_name(&tool.name)).collect() }
        };
        Self { errors: errors.collect(), deductions: scores.gains.iter().map(chore).collect() }
    }
}
