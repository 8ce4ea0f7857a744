//! The older tools as presets: a choice of rules and options, with their input contracts and output formats.

pub mod agentfootprint;
pub mod agentfootprint_text;
pub mod toolmark;

use std::sync::Arc;

use crate::dialect::Dialect;
use crate::json::Json;
use crate::source::Source;
use crate::{Catalog, Finding, Linter, Subject, Tool};

/// The one document of a text that `JSON.parse` would take: no comments, trailing commas or byte-order mark.
fn strict_json(name: &str, text: String) -> Result<(Arc<Source>, Json), String> {
    serde_json::from_str::<serde::de::IgnoredAny>(&text).map_err(|error| format!("invalid JSON: {error}"))?;
    let source = Arc::new(Source::json(name, text));
    let document = source.parse().map_err(|error| error.to_string())?.pop().unwrap_or_default();
    Ok((source, document))
}

fn catalog(name: &str, entries: Vec<Json>, dialect: Dialect, source: &Arc<Source>) -> Catalog {
    Catalog::new(name.into(), entries.into_iter().map(|entry| Tool::new(entry, dialect, source.clone())).collect())
}

/// Findings by rule, and within a rule in the order that it gave them.
fn run_rules(linter: &Linter, catalog: &Catalog) -> Vec<Finding> {
    let subjects: Vec<Subject<'_>> = catalog.tools.iter().map(|tool| Subject::new(tool, catalog)).collect();
    let mut findings = Vec::new();
    for rule in &linter.rules {
        for (index, subject) in subjects.iter().enumerate() {
            rule.rule.check_tool(subject, &mut rule.sink(Some(index), false, &mut findings));
        }
        rule.rule.check_catalog(catalog, &mut rule.sink(None, false, &mut findings));
    }
    for finding in &mut findings {
        (finding.catalog, finding.tool) =
            (catalog.name.clone(), finding.tool_index.map(|index| catalog.tools[index].name().into()));
    }
    linter.settle(&mut findings);
    findings
}
