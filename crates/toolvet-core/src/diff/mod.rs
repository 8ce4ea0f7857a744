//! What changed between two sets of catalogs: what breaks callers, and what a reviewer should see.

mod effects;
mod instructions;
mod matching;
mod partial;
mod places;
mod tools;
pub mod words;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::effects::Checked;
use crate::analysis::confusion::embedder::Embedder;
use crate::analysis::parallel;
use crate::analysis::tokens::{self, Tokenizer};
use crate::catalog::Catalog;
use crate::diff::places::Places;
use crate::engine::linter::Linter;
use crate::finding::{Finding, Severity};
use crate::schema::compare::{Change, Impact};
use crate::syntax::error::Result;
use crate::syntax::source::Location;
use crate::syntax::write::OUTPUT_VERSION;

pub use self::effects::{PairChange, ToolChange};

/// What a change to a server's `instructions` is listed under.
const INSTRUCTIONS: &str = "(instructions)";

/// The conditions that can fail a diff. `Breaking` and `Safety` are always in force.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    Breaking,
    /// A new error of a safety rule.
    Safety,
    /// A new error or warning.
    Findings,
    /// A tool scores less, or the total does.
    Score,
    /// Any change at all.
    Any,
}

#[derive(Debug, Clone, Serialize)]
pub struct Difference {
    pub impact: Impact,
    pub tool: String,
    pub message: String,
    /// For a changed text, `old` and `new` hold its two versions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<String>,
    /// Arguments that were valid, and no longer are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Value>,
    /// Where it is written in the new version, or in the old one if the tool is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Whether it is a break that the project has accepted.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub accepted: bool,
    /// For a break, what tells it from another with the same message.
    #[serde(skip)]
    pub digest: Option<String>,
    #[serde(skip)]
    pub home: Option<Home>,
}

/// Which tool a change is in. Unlike its label, this does not depend on what else is compared.
#[derive(Debug, Clone)]
pub struct Home {
    pub tool: String,
    /// The name of its catalog in the old version.
    pub catalog: String,
}

/// A break that is meant.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AcceptedBreak {
    pub tool: String,
    /// With none, it is for that tool in any catalog.
    pub catalog: Option<String>,
    pub change: String,
    /// An entry that was written by hand has none, and goes by the message alone.
    pub digest: Option<String>,
    /// For reviewers.
    pub reason: Option<String>,
}

impl Difference {
    fn new(tool: &str, Change { impact, message, texts, example, .. }: Change) -> Self {
        let (old, new) = texts.unzip();
        let example = example.and_then(|call| serde_json::from_str(&call.to_string()).ok());
        Self {
            impact,
            tool: tool.into(),
            message,
            old,
            new,
            example,
            location: None,
            accepted: false,
            digest: None,
            home: None,
        }
    }

    fn of_match(found: &matching::Match<'_>, places: &Places<'_, '_>, change: Change) -> Self {
        let location = places.location(&change.part);
        let digest = (change.impact == Impact::Breaking).then(|| places.fingerprint(&change.part));
        let home = found.old.map(|old| Home { tool: found.own_label().into(), catalog: old.catalog.name.clone() });
        Self { location, digest, home, ..Self::new(&found.label, change) }
    }

    pub fn is_unaccepted_break(&self) -> bool {
        self.impact == Impact::Breaking && !self.accepted
    }

    fn is_accepted_by(&self, entry: &AcceptedBreak) -> bool {
        let is_same_tool = match (&entry.catalog, &self.home) {
            (Some(catalog), Some(home)) => (&entry.tool, catalog) == (&home.tool, &home.catalog),
            _ => entry.tool == self.tool,
        };
        self.impact == Impact::Breaking
            && is_same_tool
            && entry.change == self.message
            && (entry.digest.is_none() || entry.digest == self.digest)
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Diff {
    pub version: u32,
    pub ok: bool,
    /// The gates that failed.
    pub failed: Vec<Gate>,
    pub old_score: u32,
    pub new_score: u32,
    /// The token count of all tools. Tokens are counted only if some tool changed.
    pub old_tokens: Option<usize>,
    pub new_tokens: Option<usize>,
    /// The changes, with the breaking ones first.
    pub changes: Vec<Difference>,
    pub new_findings: Vec<Finding>,
    pub mended_findings: Vec<Finding>,
    /// The tools that came or went, or whose score or tokens changed.
    pub tools: Vec<ToolChange>,
    /// The pairs whose risk changed notably.
    pub pairs: Vec<PairChange>,
    /// What could not be compared.
    pub notes: Vec<String>,
}

pub struct DiffOptions<'a> {
    pub embedder: &'a dyn Embedder,
    pub tokenizer: Option<&'a dyn Tokenizer>,
    /// Gates beyond those that always hold.
    pub fail_on: &'a [Gate],
    pub accepted: &'a [AcceptedBreak],
}

pub fn diff(linter: &Linter, old: &[Catalog], new: &[Catalog], options: &DiffOptions<'_>) -> Result<Diff> {
    let matches = matching::pair_up(old, new);
    let coverage = partial::Coverage::of(old, new, &matches);
    let of_match = |index: usize| {
        let changes = tools::changes(&matches[index], &coverage);
        let places = Places::of(&matches[index]);
        changes.into_iter().map(|change| Difference::of_match(&matches[index], &places, change)).collect::<Vec<_>>()
    };
    let mut changes = parallel::map(matches.len(), of_match).concat();
    let instructions = instructions::Instructions::of(old, new);
    let of_instructions = |(label, change): (String, Change)| Difference {
        location: instructions::location(new),
        ..Difference::new(&label, change)
    };
    changes.extend(instructions.changes().map(of_instructions));

    let was = Checked::of(linter, old, options.embedder)?;
    let is = Checked::of(linter, new, options.embedder)?;
    let (mut new_findings, mut mended_findings) = effects::findings(&was, &is);
    let of_instructions = effects::safety_of_instructions(linter, &instructions);
    new_findings
        .retain(|new| new.instructions_index.is_none() || of_instructions.iter().all(|own| own.rule != new.rule));
    new_findings.extend(of_instructions);
    let touched: HashSet<&str> =
        matches.iter().filter(|found| found.differs()).map(matching::Match::own_label).collect();
    // Source and a snapshot of it are not held to quite the same rules, so there only a tool that changed can be mended.
    if old.iter().any(Catalog::is_snapshot) && !new.iter().any(Catalog::is_snapshot) {
        mended_findings
            .retain(|finding| finding.tool.as_deref().map_or(!touched.is_empty(), |tool| touched.contains(tool)));
    }
    let pairs = effects::pairs(&was, &is, &touched, linter.config.pairs.threshold);
    let in_new: HashMap<&str, _> =
        matches.iter().rev().filter(|found| found.new.is_some()).map(|found| (found.own_label(), found)).collect();
    let of_confusion = |pair: &PairChange| {
        let change = pair.as_new_confusion()?;
        let own = in_new.get(pair.b.as_str());
        Some(Difference {
            location: own.and_then(|found| Places::of(found).location(&change.part)),
            ..Difference::new(&pair.b, change)
        })
    };
    changes.extend(pairs.iter().filter_map(of_confusion));
    for change in &mut changes {
        change.accepted = options.accepted.iter().any(|entry| change.is_accepted_by(entry));
    }
    changes.sort_by_key(|change| (change.impact, change.accepted));

    let tokenizer = options.tokenizer.filter(|_| !touched.is_empty());
    let total_tokens = |catalogs: &[Catalog]| {
        tokenizer.map(|tokenizer| catalogs.iter().map(|catalog| tokens::total(catalog, tokenizer)).sum())
    };
    let mut diff = Diff {
        version: OUTPUT_VERSION,
        ok: true,
        failed: Vec::new(),
        old_score: was.score(),
        new_score: is.score(),
        old_tokens: total_tokens(old),
        new_tokens: total_tokens(new),
        changes,
        new_findings,
        mended_findings,
        tools: effects::tools(&was, &is, &matches, tokenizer),
        pairs,
        notes: instructions.notes,
    };
    let gates = [Gate::Breaking, Gate::Safety, Gate::Findings, Gate::Score, Gate::Any];
    let is_on = |gate: &Gate| matches!(gate, Gate::Breaking | Gate::Safety) || options.fail_on.contains(gate);
    diff.failed = gates.into_iter().filter(is_on).filter(|&gate| diff.fails(gate)).collect();
    diff.ok = diff.failed.is_empty();
    Ok(diff)
}

impl Diff {
    fn fails(&self, gate: Gate) -> bool {
        match gate {
            Gate::Breaking => self.changes.iter().any(Difference::is_unaccepted_break),
            Gate::Safety => self.new_findings.iter().any(effects::is_safety_error),
            Gate::Findings => self.new_findings.iter().any(|finding| finding.severity != Severity::Info),
            Gate::Score => {
                self.new_score < self.old_score
                    || self.tools.iter().any(|tool| tool.new_score.is_some() && tool.new_score < tool.old_score)
            }
            Gate::Any => !self.changes.is_empty(),
        }
    }
}
