//! SARIF 2.1.0.

mod model;
mod places;

use std::collections::{BTreeSet, HashMap};

use toolvet_core::engine::baseline::fingerprint;
use toolvet_core::engine::fix::quick::quick_fix;
use toolvet_core::engine::reference;
use toolvet_core::rules;
use toolvet_core::syntax::write::to_json;
use toolvet_core::{Finding, Severity};

use self::model::{Level, Text};
use self::places::{artifact, physical, region};
use super::{Context, Remark};
use crate::cache::sha256;
use crate::secrets::redact;

pub(super) fn render(run: &Context<'_>) -> String {
    let ids: Vec<&str> = run.report.summary.rules.keys().map(String::as_str).collect();
    let remarks: Vec<_> = run.report.findings.iter().map(Remark::of).collect();
    let mut repeats = HashMap::new();
    let of_finding = |(finding, remark): (&Finding, _)| {
        let related = finding.related.iter().enumerate().map(|(id, related)| model::RelatedLocation {
            id,
            physical_location: physical(&finding.catalog, related.location.as_ref()),
            message: message(&related.message),
        });
        model::Result {
            related_locations: related.collect(),
            fixes: fix(run, finding).into_iter().collect(),
            ..result(remark, &fingerprint(finding), &ids, &mut repeats)
        }
    };
    let results = run.report.findings.iter().zip(&remarks).map(of_finding).collect();
    log(ids, results)
}

pub(super) fn of_changes(remarks: &[Remark<'_>]) -> String {
    let ids: Vec<&str> = BTreeSet::from_iter(remarks.iter().map(|remark| remark.rule)).into_iter().collect();
    let mut repeats = HashMap::new();
    let results = remarks.iter().map(|remark| result(remark, &remark.text, &ids, &mut repeats)).collect();
    log(ids, results)
}

/// `repeats` counts the results so far with each identity, so that no two get one fingerprint.
fn result<'a>(
    remark: &Remark<'a>,
    identity: &str,
    ids: &[&str],
    repeats: &mut HashMap<String, usize>,
) -> model::Result<'a> {
    let hash = sha256(identity)[..32].to_owned();
    let repeat = repeats.entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1);
    model::Result {
        rule_id: remark.rule,
        rule_index: ids.iter().position(|id| *id == remark.rule),
        level: level(remark.severity),
        message: message(&remark.text),
        locations: [model::Location { physical_location: physical(remark.catalog, remark.location) }],
        related_locations: Vec::new(),
        partial_fingerprints: model::Fingerprints {
            own: format!("{hash}:{repeat}"),
            for_github: format!("{}:{repeat}", &hash[..16]),
        },
        fixes: Vec::new(),
    }
}

fn log<'a>(ids: Vec<&'a str>, results: Vec<model::Result<'a>>) -> String {
    let driver = model::Driver {
        name: "toolvet",
        version: env!("CARGO_PKG_VERSION"),
        rules: ids.into_iter().map(rule).collect(),
    };
    to_json(&model::Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [model::Run { tool: model::Tool { driver }, column_kind: "unicodeCodePoints", results }],
    })
}

fn text(text: impl Into<String>) -> Text {
    Text { text: text.into() }
}

fn level(severity: Severity) -> Level {
    match severity {
        Severity::Info => Level::Note,
        Severity::Warn => Level::Warning,
        Severity::Error => Level::Error,
    }
}

/// Escapes a message, because SARIF reads `[a](b)` in it as a link.
fn message(words: &str) -> Text {
    text(words.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]"))
}

fn rule(id: &str) -> model::Rule<'_> {
    let docs = rules::find(id).map(|rule| model::RuleDocs {
        short_description: text(rule.meta.summary),
        full_description: text(rule.meta.why),
        help: model::Help { text: rule.meta.why, markdown: reference::explain(rule) },
        default_configuration: model::Configuration { level: level(rule.meta.severity) },
    });
    model::Rule { id, docs }
}

fn fix(run: &Context<'_>, finding: &Finding) -> Option<model::Fix> {
    // The edits are not read back. That would take as long as a whole check for each finding, and a person reviews a
    // SARIF fix before it is applied.
    let fix = quick_fix(run.catalogs, finding, None)?;
    // A fix whose text holds a secret is dropped. The secret would be masked in the output, and the edit would then
    // write stars.
    if fix.edits.iter().any(|edit| redact(&edit.text) != edit.text) {
        return None;
    }
    let source = run.catalogs[finding.catalog_index?].tools()[finding.tool_index?]
        .source_named(&finding.location.as_ref()?.path);
    let replacements = fix.edits.iter().map(|edit| model::Replacement {
        deleted_region: region(&source.locate(edit.range.clone())),
        inserted_content: text(&edit.text),
    });
    Some(model::Fix {
        description: message(&fix.label()),
        artifact_changes: [model::ArtifactChange {
            artifact_location: artifact(source.name()),
            replacements: replacements.collect(),
        }],
    })
}
