//! What each provider accepts. `tables` holds the facts, `checks` finds where a tool meets one, and `adapt` fixes it.

mod adapt;
mod checks;
mod request;
mod schema_checks;
mod tables;

use std::fmt::Write;

use serde::Serialize;

use self::checks::{Check, Hit, Probe};
pub(crate) use self::request::request_findings;
use self::tables::ALL;
use crate::dialect::Dialect;
use crate::fix::Fix;
use crate::json::Json;
use crate::text::phrase::unknown;
use crate::{Finding, Severity, Subject, Tool};

pub(crate) struct Target {
    id: &'static str,
    /// Tables in force. Targets share some, as each strict one shares its base's.
    tables: &'static [&'static [Entry]],
    /// More tables for a tool that sets `strict: true`.
    if_strict: &'static [&'static [Entry]],
    strict: bool,
}

struct Entry {
    check: Check,
    outcome: Outcome,
    source: &'static str,
    /// When the source was read.
    read: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Rejected,
    Ignored,
    Disputed,
}

/// Whether one provider takes a catalog as it is.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    pub target: &'static str,
    pub accepted: bool,
    /// Tools that it refuses for something of their own.
    pub rejected_tools: usize,
    /// A limit on the whole request that the catalog is past.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
}

pub fn ids() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|target| target.id)
}

pub(crate) fn named(names: &[String]) -> Result<Vec<&'static Target>, String> {
    match names.iter().find(|name| !ids().any(|id| id == *name)) {
        Some(name) => Err(unknown("target", name, ids())),
        None => Ok(ALL.iter().filter(|target| names.iter().any(|name| name == target.id)).collect()),
    }
}

fn strict_flag(tool: &Tool) -> Option<bool> {
    tool.body().get("strict").and_then(Json::as_bool)
}

impl Target {
    fn is_strict_for(&self, tool: &Tool) -> bool {
        strict_flag(tool).unwrap_or(self.strict) && !self.if_strict.is_empty()
    }

    fn tables_for(&self, tool: &Tool) -> impl Iterator<Item = &'static [Entry]> {
        let in_json_field = tool.dialect == Dialect::Gemini && !tool.has_gemini_schema();
        let own = if self.id == "gemini" && in_json_field { tables::GEMINI_JSON_TABLES } else { self.tables };
        own.iter().chain(if self.is_strict_for(tool) { self.if_strict } else { &[] }).copied()
    }

    pub(crate) fn accepts_name(&self, name: &str) -> bool {
        let mut entries = self.tables.iter().flat_map(|table| *table);
        entries.all(|entry| !matches!(&entry.check, Check::Name(rule) if rule.fault(name).is_some()))
    }
}

/// What the verdicts need to know of one tool.
pub(crate) struct Standing {
    /// For each target, in the order of `ALL`.
    rejected: [bool; ALL.len()],
    optional_params: usize,
    union_params: usize,
}

impl Standing {
    pub(crate) fn of(subject: &Subject<'_>) -> Self {
        let mut probe = Probe::yes_or_no(subject);
        let mut known: Vec<(*const Entry, bool)> = Vec::with_capacity(12);
        let rejected = std::array::from_fn(|index| {
            ALL[index].tables_for(subject.tool).any(|table| {
                known.iter().find(|(seen, _)| *seen == table.as_ptr()).map(|(_, rejects)| *rejects).unwrap_or_else(
                    || {
                        let rejects = rejects(table, &mut probe);
                        known.push((table.as_ptr(), rejects));
                        rejects
                    },
                )
            })
        });
        let is_union = |schema: &Json| schema.has("anyOf") || schema.list("type").len() > 1;
        let params = subject.params().iter();
        Self {
            rejected,
            optional_params: params.clone().filter(|param| !param.required).count(),
            union_params: params.filter(|param| is_union(param.schema)).count(),
        }
    }
}

fn rejects(table: &[Entry], probe: &mut Probe<'_, '_>) -> bool {
    table.iter().any(|entry| entry.outcome == Outcome::Rejected && probe.finds(&entry.check))
}

pub(crate) fn fits_gemini_parameters(subject: &Subject<'_>) -> bool {
    !rejects(tables::GEMINI_SCHEMA, &mut Probe::yes_or_no(subject))
}

pub(crate) fn tool_findings(
    targets: &[&'static Target],
    subject: &Subject<'_>,
    index: usize,
    wants_fixes: bool,
) -> Vec<Finding> {
    let mut found = Found::default();
    for target in targets {
        let mut probe = Probe::detailed(subject, wants_fixes);
        for entry in target.tables_for(subject.tool).flatten() {
            probe.hits(&entry.check).into_iter().for_each(|hit| found.add(target, entry, Some(index), hit));
        }
    }
    found.into_findings()
}

/// Fixes that no finding asks for, but that a target's SDK would otherwise make itself.
pub(crate) fn finishing_touches(targets: &[&'static Target], subject: &Subject<'_>) -> Vec<Fix> {
    let is_openai_strict =
        targets.iter().any(|target| target.id.starts_with("openai") && target.is_strict_for(subject.tool));
    if is_openai_strict { adapt::order_required(&subject.outline) } else { Vec::new() }
}

/// Hits, merged across the targets that share them.
#[derive(Default)]
struct Found {
    list: Vec<(Outcome, Finding)>,
    by_place: foldhash::HashMap<(Option<usize>, String), Vec<usize>>,
}

impl Found {
    fn add(&mut self, target: &Target, entry: &Entry, tool: Option<usize>, hit: Hit) {
        let here = self.by_place.entry((tool, hit.pointer.clone())).or_default();
        for &index in here.iter() {
            let (outcome, finding) = &mut self.list[index];
            let same_keyword = *outcome == Outcome::Rejected && entry.outcome != Outcome::Rejected;
            if finding.targets.contains(&target.id) && (same_keyword || finding.message == hit.message) {
                return;
            } else if *outcome == entry.outcome && finding.message == hit.message {
                return finding.targets.push(target.id);
            }
        }
        let (rule, severity) = match entry.outcome {
            Outcome::Rejected => ("provider-rejects", Severity::Error),
            Outcome::Ignored => ("provider-ignores", Severity::Warn),
            Outcome::Disputed => ("provider-disputed", Severity::Warn),
        };
        let mut finding = Finding::new(rule, severity, hit.message);
        finding.help(format!("source: {} (read {})", entry.source, entry.read));
        (finding.pointer, finding.tool_index, finding.fix, finding.targets) =
            (hit.pointer, tool, hit.fix.map(Box::new), vec![target.id]);
        here.push(self.list.len());
        self.list.push((entry.outcome, finding));
    }

    fn into_findings(self) -> Vec<Finding> {
        let worded = |(outcome, mut finding): (Outcome, Finding)| {
            let who = finding.targets.join(", ");
            let what = match outcome {
                Outcome::Rejected => "rejected by",
                Outcome::Ignored => "silently ignored by",
                Outcome::Disputed => "disputed for",
            };
            finding.message = format!("{what} {who}: {}", finding.message);
            finding
        };
        self.list.into_iter().map(worded).collect()
    }
}

/// Where a target rejects the very place that a general rule blames, the target's finding speaks for both.
pub(crate) fn drop_covered(findings: &mut Vec<Finding>) {
    let place = |finding: &Finding| (finding.catalog_index, finding.tool_index, finding.pointer.clone());
    let rejected: foldhash::HashSet<_> =
        findings.iter().filter(|finding| finding.rule == "provider-rejects").map(place).collect();
    let general = ["schema-invalid", "name-format", "duplicate-name", "required-undeclared"];
    findings.retain(|finding| !(general.contains(&&*finding.rule) && rejected.contains(&place(finding))));
}

/// The tables in Markdown, for `docs/provider-tables.md`.
pub fn reference() -> String {
    let mut out = String::from(
        "# Provider tables\n\nThis page is the output of `toolvet rule --targets`. [Providers](providers.md) says how to read it.\n",
    );
    for target in &ALL {
        _ = write!(out, "\n## {}\n\n| Construct | Outcome | Source | Read |\n|---|---|---|---|\n", target.id);
        let strict = if target.strict { target.if_strict } else { &[] };
        for entry in target.tables.iter().chain(strict).flat_map(|table| *table) {
            _ = writeln!(
                out,
                "| {} | {:?} | {} | {} |",
                entry.check.describe(),
                entry.outcome,
                entry.source,
                entry.read
            );
        }
    }
    out
}
