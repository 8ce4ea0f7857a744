//! The result of a check. Every output format is a function of it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::confusion::{Group, Pair};
use crate::targets::Verdict;
use crate::tokens::Tokens;
use crate::{Finding, Severity};

/// The version of every JSON output.
pub const OUTPUT_VERSION: u32 = 1;

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub version: u32,
    pub summary: Summary,
    pub catalogs: Vec<CatalogSummary>,
    /// By catalog, then tool, then rule.
    pub findings: Vec<Finding>,
    /// The pairs most at risk in each catalog, highest first.
    pub pairs: Vec<Pair>,
    /// Families of near-twins.
    pub groups: Vec<Group>,
    /// Remarks on the run itself, such as an ignore that matched nothing.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Whether the gate passed.
    pub ok: bool,
    pub catalogs: usize,
    pub tools: usize,
    pub errors: usize,
    pub warnings: usize,
    pub infos: usize,
    /// Findings left out because the baseline accepts them.
    pub baselined: usize,
    pub score: u32,
    pub grade: char,
    /// How many findings each rule has.
    pub rules: BTreeMap<String, usize>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CatalogSummary {
    pub name: String,
    pub tools: usize,
    /// Provider built-ins, which are not checked.
    pub builtins: Vec<String>,
    pub score: u32,
    pub grade: char,
    pub verdicts: Vec<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Tokens>,
}

impl Summary {
    pub(crate) fn count(&mut self, findings: &[Finding], strict: bool) {
        let with = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        (self.errors, self.warnings, self.infos) = (with(Severity::Error), with(Severity::Warn), with(Severity::Info));
        self.ok = self.errors == 0 && !(strict && self.warnings > 0);
        let mut rules: BTreeMap<&str, usize> = BTreeMap::new();
        findings.iter().for_each(|finding| *rules.entry(&finding.rule).or_default() += 1);
        self.rules = rules.into_iter().map(|(rule, count)| (rule.into(), count)).collect();
    }
}

impl Report {
    /// The report as `toolvet check --format json` prints it.
    pub fn to_json(&self) -> String {
        crate::json::write::to_json(self)
    }
}
