//! SARIF 2.1.0.

use std::collections::HashMap;

use serde_json::{Value, json};
use toolvet_core::baseline::fingerprint;
use toolvet_core::fix::quick_fix;
use toolvet_core::json::write::to_json;
use toolvet_core::rules::{self, reference};
use toolvet_core::{Finding, Location, Safety, Severity};

use super::{Run, full_text};
use crate::cache::sha256;

fn level(severity: Severity) -> &'static str {
    ["note", "warning", "error"][severity as usize]
}

fn artifact(path: &str) -> Value {
    let absolute =
        url::Url::from_file_path(path).ok().or_else(|| url::Url::parse(path).ok().filter(url::Url::has_host));
    let encode =
        |part: &str| url::form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>().replace('+', "%20");
    json!({ "uri": absolute.map_or_else(|| path.trim_start_matches("./").split(['/', '\\']).map(encode).collect::<Vec<_>>().join("/"), String::from) })
}

fn region(at: &Location) -> Value {
    json!({ "startLine": at.line, "startColumn": at.column, "endLine": at.end_line, "endColumn": at.end_column })
}

fn physical(finding: &Finding, at: Option<&Location>) -> Value {
    match at {
        Some(at) => json!({ "artifactLocation": artifact(&at.path), "region": region(at) }),
        None => json!({ "artifactLocation": artifact(&finding.catalog), "region": { "startLine": 1 } }),
    }
}

fn rule(id: &str) -> Value {
    let Some(doc) = rules::find(id) else { return json!({ "id": id }) };
    json!({
        "id": id,
        "shortDescription": { "text": doc.summary },
        "fullDescription": { "text": doc.why },
        "help": { "text": doc.why, "markdown": reference::explain(doc) },
        "defaultConfiguration": { "level": level(doc.severity) },
    })
}

fn fix(run: &Run<'_>, finding: &Finding) -> Option<Value> {
    let fix = quick_fix(run.catalogs, finding)?;
    let source = run.catalogs[finding.catalog_index].tools()[finding.tool_index?].source();
    let edits = fix.edits.iter().map(|edit| json!({ "deletedRegion": region(&source.locate(edit.range.clone())), "insertedContent": { "text": edit.text } }));
    Some(json!({
        "description": { "text": fix.title + if fix.safety == Safety::Safe { "" } else { " (unsafe)" } },
        "artifactChanges": [{ "artifactLocation": artifact(source.name()), "replacements": edits.collect::<Vec<_>>() }],
    }))
}

pub(super) fn render(run: &Run<'_>) -> String {
    let ids: Vec<&str> = run.report.summary.rules.keys().map(String::as_str).collect();
    let mut seen: HashMap<String, usize> = HashMap::new();
    let result = |finding: &Finding| {
        let hash = sha256(fingerprint(finding))[..32].to_owned();
        let repeat = seen.entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1);
        let related = finding.related.iter().enumerate().map(|(id, related)| {
            json!({ "id": id, "physicalLocation": physical(finding, related.location.as_ref()), "message": { "text": related.message } })
        });
        json!({
            "ruleId": finding.rule,
            "ruleIndex": ids.iter().position(|id| *id == finding.rule),
            "level": level(finding.severity),
            "message": { "text": full_text(finding) },
            "locations": [{ "physicalLocation": physical(finding, finding.location.as_ref()) }],
            "relatedLocations": related.collect::<Vec<_>>(),
            "partialFingerprints": { "toolvet/v1": format!("{hash}:{repeat}") },
            "fixes": fix(run, finding).into_iter().collect::<Vec<_>>(),
        })
    };
    let results: Vec<Value> = run.report.findings.iter().map(result).collect();
    let driver = json!({ "name": "toolvet", "version": env!("CARGO_PKG_VERSION"), "rules": ids.into_iter().map(rule).collect::<Vec<_>>() });
    to_json(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    }))
}
