//! What a change does to findings, scores, tokens and the risk of pairs.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::analysis::confusion::embedder::Embedder;
use crate::analysis::confusion::{NOTABLE_RISK, Pair};
use crate::analysis::tokens::{Tokenizer, counted_text};
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::diff::instructions::{Instructions, Rewording};
use crate::diff::matching::{Match, Placed};
use crate::engine::baseline;
use crate::engine::linter::Linter;
use crate::engine::report::Report;
use crate::engine::run::Extras;
use crate::finding::meta::Concern;
use crate::finding::{Finding, Severity};
use crate::language::phrase::code;
use crate::rules;
use crate::schema::compare::{Change, Impact};
use crate::syntax::error::Result;
use crate::syntax::json::Json;

const NOTABLE_SHIFT: f64 = 0.02;

/// The check results for the old or the new side of a diff.
pub(super) struct Checked {
    report: Report,
    scores: HashMap<*const Tool, u32>,
}

impl Checked {
    pub(super) fn of(linter: &Linter, catalogs: &[Catalog], embedder: &dyn Embedder) -> Result<Self> {
        let mut config = linter.config.clone();
        config.pairs.top = 2 * catalogs.iter().map(|catalog| catalog.tools.len()).max().unwrap_or(0);
        let report =
            Linter::new(&config)?.check_with(catalogs, Extras { embedder: Some(embedder), ..Extras::default() })?;
        let tools = catalogs.iter().flat_map(|catalog| &catalog.tools).map(std::ptr::from_ref);
        Ok(Self { scores: tools.zip(report.tool_scores.iter().copied()).collect(), report })
    }

    pub(super) fn score(&self) -> u32 {
        self.report.summary.score
    }
}

pub(super) fn is_safety_error(finding: &Finding) -> bool {
    finding.severity == Severity::Error
        && rules::find(&finding.rule).is_some_and(|rule| rule.meta.concern == Concern::Safety)
}

/// The new findings, and the mended ones.
pub(super) fn findings(was: &Checked, is: &Checked) -> (Vec<Finding>, Vec<Finding>) {
    let all_places = |finding: &Finding| {
        let own = baseline::places(finding).into_iter();
        own.map(|place| (finding.rule.clone(), place)).collect::<Vec<_>>()
    };
    // A finding about several parameters is not mended while it still holds for one of them.
    let left: HashSet<_> = is.report.findings.iter().flat_map(all_places).collect();
    let mut mended = not_among(&was.report.findings, &is.report.findings);
    mended
        .retain(|finding| finding.related.is_empty() || !all_places(finding).iter().any(|place| left.contains(place)));
    (not_among(&is.report.findings, &was.report.findings), mended)
}

fn not_among(findings: &[Finding], others: &[Finding]) -> Vec<Finding> {
    // A warning that has become an error counts as a new finding. So does a second attack in a text that already held
    // one.
    let identities =
        |finding: &Finding| {
            let wordings = match &finding.grounds[..] {
                [] if is_safety_error(finding) => std::slice::from_ref(&finding.message),
                [] => &[String::new()],
                grounds => grounds,
            };
            let mut all = Vec::new();
            for (tool, place) in baseline::places(finding) {
                all.extend(wordings.iter().map(|wording| {
                    (finding.rule.clone(), finding.severity, tool.clone(), place.clone(), wording.clone())
                }));
            }
            all
        };
    let mut known: HashMap<_, usize> = HashMap::default();
    for identity in others.iter().flat_map(identities) {
        *known.entry(identity).or_default() += 1;
    }
    let mut is_new = |identity| known.get_mut(&identity).filter(|left| **left > 0).map(|left| *left -= 1).is_none();
    // Matching an identity uses up a known one, so every identity must be tried. `any` would stop at the first new one.
    findings
        .iter()
        .filter(|finding| identities(finding).into_iter().fold(false, |any, identity| is_new(identity) | any))
        .cloned()
        .collect()
}

/// The safety errors that new `instructions` bring. They are read as the description of a tool.
pub(super) fn safety_of_instructions(linter: &Linter, instructions: &Instructions) -> Vec<Finding> {
    let errors = |label: &str, text: &str| {
        let tool = Json::object([("type", "function".into()), ("name", label.into()), ("description", text.into())]);
        let catalogs = Catalog::read(label, tool.to_string()).unwrap_or_default();
        let found = linter.check(&catalogs).findings.into_iter().filter(is_safety_error);
        found.map(|finding| Finding { location: None, pointer: String::new(), ..finding }).collect::<Vec<_>>()
    };
    instructions
        .changed
        .iter()
        .chain(&instructions.first_seen)
        .flat_map(|Rewording { label, old, new }| not_among(&errors(label, new), &errors(label, old)))
        .collect()
}

/// A figure is `None` on the side that lacks the tool.
#[derive(Debug, Clone, Serialize)]
pub struct ToolChange {
    pub name: String,
    pub old_score: Option<u32>,
    pub new_score: Option<u32>,
    pub old_tokens: Option<usize>,
    pub new_tokens: Option<usize>,
}

pub(super) fn tools(
    was: &Checked,
    is: &Checked,
    matches: &[Match<'_>],
    tokenizer: Option<&dyn Tokenizer>,
) -> Vec<ToolChange> {
    let score =
        |side: &Checked, placed: Option<Placed<'_>>| side.scores.get(&std::ptr::from_ref(placed?.tool)).copied();
    let tokens = |placed: Option<Placed<'_>>| Some(tokenizer?.count(&counted_text(placed?.tool)));
    let change = |found: &Match<'_>| ToolChange {
        name: found.label.clone(),
        old_score: score(was, found.old),
        new_score: score(is, found.new),
        old_tokens: tokens(found.old),
        new_tokens: tokens(found.new),
    };
    let changes = matches.iter().filter(|found| found.differs()).map(change);
    changes.filter(|change| change.old_score != change.new_score || change.old_tokens != change.new_tokens).collect()
}

/// A risk is `None` on the side where the pair is not among the likeliest, or does not exist.
#[derive(Debug, Clone, Serialize)]
pub struct PairChange {
    pub a: String,
    pub b: String,
    pub old_risk: Option<f64>,
    pub new_risk: Option<f64>,
    /// For a pair that has become worth a look: what to make explicit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl PairChange {
    pub(super) fn as_new_confusion(&self) -> Option<Change> {
        let hint = self.hint.as_ref()?;
        let advice = if hint.is_empty() { String::new() } else { format!(": {hint}") };
        let message = format!("it may now be mixed up with {} (risk {:.2}){advice}", code(&self.a), self.new_risk?);
        Some(Change::new(Impact::Review, message))
    }
}

/// The pairs of the `touched` tools that are or were worth a look, and whose risk moved. The largest move is first.
pub(super) fn pairs(was: &Checked, is: &Checked, touched: &HashSet<&str>, threshold: Option<f64>) -> Vec<PairChange> {
    let mut by_names: BTreeMap<BTreeSet<&str>, [Option<&Pair>; 2]> = BTreeMap::new();
    for (side, checked) in [was, is].into_iter().enumerate() {
        for pair in checked
            .report
            .pairs
            .iter()
            .filter(|pair| touched.contains(pair.a.as_str()) || touched.contains(pair.b.as_str()))
        {
            by_names.entry([pair.a.as_str(), pair.b.as_str()].into()).or_default()[side].get_or_insert(pair);
        }
    }
    let is_notable = |pair: Option<&Pair>| {
        pair.is_some_and(|pair| threshold.map_or(pair.risk >= NOTABLE_RISK, |threshold| pair.similarity >= threshold))
    };
    let shift = |change: &PairChange| (change.new_risk.unwrap_or(0.0) - change.old_risk.unwrap_or(0.0)).abs();
    let mut changes = Vec::new();
    for [old, new] in by_names.into_values().filter(|sides| sides.iter().copied().any(is_notable)) {
        let Some(pair) = new.or(old) else { continue };
        let hint = (!is_notable(old)).then(|| pair.hint.clone());
        let change = PairChange {
            a: pair.a.clone(),
            b: pair.b.clone(),
            old_risk: old.map(|pair| pair.risk),
            new_risk: new.map(|pair| pair.risk),
            hint,
        };
        if change.hint.is_some() || shift(&change) >= NOTABLE_SHIFT {
            changes.push(change);
        }
    }
    changes.sort_by(|x, y| shift(y).total_cmp(&shift(x)));
    changes
}
