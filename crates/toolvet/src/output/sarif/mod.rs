//! SARIF 2.1.0.

mod model;
mod places;

use std::collections::HashMap;

use toolvet_core::engine::baseline::fingerprint;
use toolvet_core::engine::fix::quick::quick_fix;
use toolvet_core::engine::reference;
use toolvet_core::rules;
use toolvet_core::syntax::write::to_json;
use toolvet_core::{Finding, Severity};

use self::model::{Level, Text};
use self::places::{artifact, physical, region};
use super::{Run, full_text};
use crate::cache::sha256;
use crate::secrets::redact;

pub(super) fn render(run: &Run<'_>) -> String {
    let ids: Vec<&str> = run.report.summary.rules.keys().map(String::as_str).collect();
    let mut repeats: HashMap<String, usize> = HashMap::new();
    let mut results = Vec::new();
    for finding in &run.report.findings {
        let hash = sha256(fingerprint(finding))[..32].to_owned();
        let repeat = repeats.entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1);
        let related = finding.related.iter().enumerate().map(|(id, related)| model::RelatedLocation {
            id,
            physical_location: physical(finding, related.location.as_ref()),
            message: message(&related.message),
        });
        results.push(model::Result {
            rule_id: &finding.rule,
            rule_index: ids.iter().position(|id| *id == finding.rule),
            level: level(finding.severity),
            message: message(&full_text(finding)),
            locations: [model::Location { physical_location: physical(finding, finding.location.as_ref()) }],
            related_locations: related.collect(),
            partial_fingerprints: model::Fingerprints {
                own: format!("{hash}:{repeat}"),
                for_github: format!("{}:{repeat}", &hash[..16]),
            },
            fixes: fix(run, finding).into_iter().collect(),
        });
    }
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

fn fix(run: &Run<'_>, finding: &Finding) -> Option<model::Fix> {
    // The edits are not read back. That would take as long as a whole check for each finding, and a person reviews a
    // SARIF fix before it is applied.
    let fix = quick_fix(run.catalogs, finding, &|_, _| Ok(()))?;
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
