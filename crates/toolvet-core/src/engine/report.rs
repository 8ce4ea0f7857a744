//! The result of a check. Every output format is a function of it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::analysis::confusion::{Group, Pair};
use crate::analysis::tokens::Tokens;
use crate::catalog::unknown::UnknownPart;
use crate::engine::coverage::Coverage;
use crate::engine::servers::ServerSummary;
use crate::finding::meta::Unchecked;
use crate::finding::{Finding, Severity};
use crate::language::mask::Mask;
use crate::profiles::verdict::Verdict;
use crate::syntax::write::{OUTPUT_VERSION, to_json};

/// The result of a check.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of the JSON output.
    pub version: u32,
    /// The totals, and the gate.
    pub summary: Summary,
    /// One for each catalog, in the input's order.
    pub catalogs: Vec<CatalogSummary>,
    /// By catalog, then tool, then rule.
    pub findings: Vec<Finding>,
    /// The pairs most at risk in each catalog, highest first.
    pub pairs: Vec<Pair>,
    /// Groups of three or more nearly identical tools.
    pub groups: Vec<Group>,
    /// Remarks on the run itself, such as an ignore that matched nothing.
    pub notes: Vec<String>,
    /// The parts of tools that only running their program would tell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown: Vec<UnknownPart>,
    /// Why a program may have more tools than were read, each with its place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
    /// The credentials in the catalogs, for output that quotes their text.
    #[serde(skip)]
    #[doc(hidden)]
    pub mask: Mask,
    #[serde(skip)]
    pub(super) coverage: Coverage,
    /// The score of each tool, ordered by catalog and then by tool.
    #[serde(skip)]
    pub(crate) tool_scores: Vec<u32>,
}

/// The totals of a check.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Whether the gate passed.
    pub ok: bool,
    /// Whether warnings fail the run too.
    pub strict: bool,
    /// Whether it passed, and with what reservation.
    pub conclusion: Conclusion,
    /// False if there may be tools that were not read.
    pub complete: bool,
    /// How many catalogs were checked.
    pub catalogs: usize,
    /// How many tools.
    pub tools: usize,
    /// How many findings are errors.
    pub errors: usize,
    /// How many are warnings.
    pub warnings: usize,
    /// How many are advice.
    pub infos: usize,
    /// Findings left out because the baseline accepts them.
    pub baselined: usize,
    /// The mean of the tools' scores.
    pub score: u32,
    /// The score as a letter from A to F. A starts at 90, and each later letter starts ten points lower.
    pub grade: char,
    /// How many findings each rule has.
    pub rules: BTreeMap<String, usize>,
}

/// How a check ended. Every output format bases its closing message on this, so that the formats cannot disagree.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Conclusion {
    /// Everything was checked, and nothing fails the gate.
    #[default]
    Passed,
    /// Nothing fails the gate, but a judge gave no answer.
    PassedWithoutJudge,
    /// Nothing fails the gate, but there may be tools that were not read, or parts of a tool that only running would
    /// tell.
    PassedInPart,
    /// The gate failed.
    Failed,
}

/// What a check says of one catalog as a whole.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CatalogSummary {
    /// The name of the catalog.
    pub name: String,
    /// How many tools it has.
    pub tools: usize,
    /// Provider built-ins, which are not checked.
    pub builtins: Vec<String>,
    /// The mean of its tools' scores.
    pub score: u32,
    /// The score as a letter from A to F. A starts at 90, and each later letter starts ten points lower.
    pub grade: char,
    /// One for each target, chosen or not.
    pub verdicts: Vec<Verdict>,
    /// The token counts, if tokens were counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Tokens>,
    /// The MCP client whose set-up this catalog is, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<&'static str>,
    /// A message about the client's limit on all tools together, if the catalog exceeds that limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_limit: Option<String>,
    /// The servers of a set-up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub servers: Vec<ServerSummary>,
}

impl Summary {
    /// Fails the gate for a reason other than a finding.
    #[doc(hidden)]
    pub fn fail(&mut self) {
        self.ok = false;
        self.conclusion = Conclusion::Failed;
    }

    pub(crate) fn count(&mut self, findings: &[Finding], strict: bool, has_unknown_parts: bool) {
        let with = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        self.errors = with(Severity::Error);
        self.warnings = with(Severity::Warn);
        self.infos = with(Severity::Info);
        self.strict = strict;
        self.ok = self.errors == 0 && !(strict && self.warnings > 0);
        let mut rules: BTreeMap<&str, usize> = BTreeMap::new();
        for finding in findings {
            *rules.entry(&finding.rule).or_default() += 1;
        }
        self.rules = rules.into_iter().map(|(rule, count)| (rule.into(), count)).collect();
        let reservation = |id: &String| match crate::rules::find(id)?.meta.unchecked? {
            Unchecked::Tools => Some(Conclusion::PassedInPart),
            Unchecked::Judgement => Some(Conclusion::PassedWithoutJudge),
        };
        let passed = self.rules.keys().filter_map(reservation).max().unwrap_or(Conclusion::Passed);
        self.complete &= passed != Conclusion::PassedInPart;
        let passed = if self.complete && !has_unknown_parts { passed } else { Conclusion::PassedInPart };
        self.conclusion = if self.ok { passed } else { Conclusion::Failed };
    }
}

impl Report {
    pub(super) fn empty() -> Self {
        Self {
            version: OUTPUT_VERSION,
            summary: Summary::default(),
            catalogs: Vec::new(),
            findings: Vec::new(),
            pairs: Vec::new(),
            groups: Vec::new(),
            notes: Vec::new(),
            unknown: Vec::new(),
            doubts: Vec::new(),
            mask: Mask::default(),
            coverage: Coverage::default(),
            tool_scores: Vec::new(),
        }
    }

    /// Masks the catalogs' credentials in every part of the report that quotes catalog text.
    pub(super) fn hide_credentials(&mut self) {
        if self.mask.is_empty() {
            return;
        }
        let mut texts: Vec<&mut String> = Vec::new();
        for finding in &mut self.findings {
            texts.push(&mut finding.message);
            texts.extend(finding.help.as_mut().map(Cow::to_mut));
            texts.extend(&mut finding.suggestion);
        }
        for pair in &mut self.pairs {
            texts.push(&mut pair.hint);
            texts.extend(&mut pair.reasons);
        }
        for group in &mut self.groups {
            texts.push(&mut group.hint);
            texts.extend(&mut group.reasons);
        }
        for text in texts {
            *text = self.mask.hide(text).into_owned();
        }
    }

    /// The report as `toolvet check --format json` prints it.
    pub fn to_json(&self) -> String {
        to_json(self)
    }
}
