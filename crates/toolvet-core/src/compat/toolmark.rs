//! `toolmark lint`.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{catalog, run_rules, strict_json};
use crate::dialect::Dialect;
use crate::json::Json;
use crate::text::sanitize::escape_json;
use crate::{Catalog, Config, Finding, Linter};

const RULES: [(&str, &str, bool); 9] = [
    ("name-format", "error", false),
    ("description-missing", "warn", false),
    ("description-short", "warn", true),
    ("param-description-missing", "warn", true),
    ("schema-invalid", "error", true),
    ("llm-name-collision", "error", true),
    ("tool-budget", "warn", false),
    ("consequential-hint-missing", "error", true),
    ("options-without-hint", "warn", true),
];

/// A finding as toolmark's formats and API have it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Line {
    rule: String,
    #[serde(default)]
    severity: String,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<serde_json::Number>,
}

impl From<Finding> for Line {
    fn from(finding: Finding) -> Self {
        let score = finding.score.and_then(|score| crate::text::javascript::spell(score).parse().ok());
        let page = Some(finding.catalog).filter(|page| !page.is_empty());
        Self {
            rule: finding.rule.into(),
            severity: finding.severity.as_str().into(),
            message: finding.message,
            tool: finding.tool,
            page,
            score,
        }
    }
}

pub fn lint(pages: &[Catalog], budget: usize) -> Vec<Line> {
    let mut config = Config::default();
    for (id, severity, faithful) in RULES {
        config.select.push(id.into());
        config.rules.insert(
            id.into(),
            if faithful { json!({ "severity": severity, "faithful": true }) } else { severity.into() },
        );
    }
    config.set_rule_option("tool-budget", "budget", budget);
    let linter = Linter::new(&config).expect("the preset is valid");
    pages.iter().flat_map(|page| run_rules(&linter, page)).map(Line::from).collect()
}

/// `None` unless the text is one of the three manifest shapes. `fallback` names a page that has no name.
pub fn read_manifest(fallback: &str, text: String) -> Option<Vec<Catalog>> {
    read(fallback, text, is_tool)
}

/// The API validates nothing.
pub fn read_unchecked(text: String) -> Option<Vec<Catalog>> {
    read("", text, |_| true)
}

fn read(fallback: &str, text: String, accepts: fn(&Json) -> bool) -> Option<Vec<Catalog>> {
    let (source, document) = strict_json(fallback, text).ok()?;
    let page = |page: &Json| {
        let from_hook = !document.is_array() && page.get("rev").and_then(Json::as_f64).is_some();
        let tools = page.get("tools").filter(|tools| tools.is_array() && tools.items().iter().all(accepts))?;
        Some(catalog(
            page.text("page").or(from_hook.then_some(fallback))?,
            tools.items().to_vec(),
            Dialect::Toolmark,
            &source,
        ))
    };
    if document.is_array() { document.items() } else { std::slice::from_ref(&document) }.iter().map(page).collect()
}

fn is_tool(tool: &Json) -> bool {
    let is_hint = |(key, value): (&str, &Json)| {
        ["readOnly", "consequential", "destructive", "untrustedContent"].contains(&key) && value.as_bool().is_some()
    };
    ["name", "llmName", "description"].iter().all(|key| tool.text(key).is_some())
        && tool.get("hints").is_some_and(|hints| hints.is_object() && hints.entries().all(is_hint))
        && tool.get("inputSchema").is_some_and(Json::is_object)
        && tool.get("title").is_none_or(|title| title.as_str().is_some())
        && tool.get("outputSchema").is_none_or(Json::is_object)
        && tool.get("mode").is_none_or(|mode| mode.as_str() == Some("stepwise"))
}

pub fn errors(lines: &[Line]) -> usize {
    lines.iter().filter(|line| line.severity == "error").count()
}

/// With no final newline. Control characters and bidi marks are deleted.
pub fn format(lines: &[Line], as_json: bool) -> String {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let clean = |text: &String| text.replace(steers, "");
    let cleaned = |line: &Line| Line {
        rule: clean(&line.rule),
        severity: clean(&line.severity),
        message: clean(&line.message),
        tool: line.tool.as_ref().map(clean),
        page: line.page.as_ref().map(clean),
        score: line.score.clone(),
    };
    let (errors, mut lines) = (errors(lines), lines.iter().map(cleaned).collect::<Vec<_>>());
    let warnings = lines.len() - errors;
    if as_json {
        return escape_json(
            json!({ "findings": lines, "summary": { "errors": errors, "warnings": warnings } }).to_string(),
        );
    }
    let page = |line: &Line| line.page.clone().unwrap_or_default();
    let first_seen: foldhash::HashMap<String, usize> =
        lines.iter().enumerate().rev().map(|(index, line)| (page(line), index)).collect();
    lines.sort_by_cached_key(|line| first_seen[&page(line)]);
    let print = |line: &Line| {
        let tool = line.tool.as_ref().map(|tool| format!(" {tool}")).unwrap_or_default();
        format!("{} {} {}{tool}: {}\n", line.severity, line.rule, page(line), line.message)
    };
    lines.iter().map(print).collect::<String>() + &format!("{errors} error(s), {warnings} warning(s)")
}
