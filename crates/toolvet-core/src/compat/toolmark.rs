//! `toolmark lint`.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::analysis::confusion::Ranking;
use crate::analysis::opinion::{JudgeOptions, Opinion};
use crate::analysis::rule::CatalogResults;
use crate::catalog::Catalog;
use crate::catalog::dialect::Dialect;
use crate::compat::javascript::spell;
use crate::compat::{catalog, preset_rule, run_rules, strict_json};
use crate::finding::{Finding, Severity};
use crate::rules;
use crate::rules::active::ActiveRule;
use crate::rules::cost::tool_budget;
use crate::rules::registry::Setup;
use crate::syntax::json::Json;
use crate::syntax::sanitize::escape_json;

const RULES: [(&str, Severity); 9] = [
    ("name-format", Severity::Error),
    ("description-missing", Severity::Warn),
    ("description-short", Severity::Warn),
    ("param-description-missing", Severity::Warn),
    ("schema-invalid", Severity::Error),
    ("llm-name-collision", Severity::Error),
    ("tool-budget", Severity::Warn),
    ("consequential-hint-missing", Severity::Error),
    ("options-without-hint", Severity::Warn),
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
        let score = finding.score.and_then(|score| spell(score).parse().ok());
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
    let rules = RULES.map(|(id, _)| {
        let options = if id == tool_budget::META.id { json!({ "budget": budget }) } else { json!({}) };
        preset_rule(id, options).expect("the preset is valid")
    });
    let line = |mut finding: Finding| {
        if let Some(&(_, severity)) = RULES.iter().find(|(id, _)| finding.rule == *id) {
            finding.severity = severity;
        }
        Line::from(finding)
    };
    pages.iter().flat_map(|page| run_rules(&rules, page)).map(line).collect()
}

/// The findings from one judge's opinion of one page: those on each tool in turn, then those on the page as a whole.
pub fn judged(page: &Catalog, opinion: &Opinion, options: &JudgeOptions) -> Vec<Line> {
    let setup = Setup { judge: options.clone(), ..Setup::default() };
    let results =
        CatalogResults { catalog: page, ranking: &Ranking::default(), scores: &[], tokens: None, opinions: &[opinion] };
    let mut findings = Vec::new();
    for registered in rules::judge::RULES {
        let Ok(Some(rule)) = (registered.build)(json!({}), &setup) else { continue };
        let rule = ActiveRule::built_in(registered.meta, rule);
        rule.rule.check_results(&results, &mut rule.sink(None, false, &mut findings));
    }
    findings.sort_by_key(|finding| (finding.tool_index.is_none(), finding.tool_index));
    for finding in &mut findings {
        finding.catalog = page.page().into();
        finding.tool = finding.tool_index.map(|index| page.tools[index].label());
    }
    findings.into_iter().chain(opinion.findings().iter().cloned()).map(Line::from).collect()
}

/// `None` unless the text is one of the three manifest shapes. `fallback` names a page that has no name.
pub fn read_manifest(fallback: &str, text: String) -> Option<Vec<Catalog>> {
    read(fallback, text, is_tool)
}

/// Reads a manifest without checking its tools, because toolmark's API does not validate them either.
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
    let pages = if document.is_array() { document.items() } else { std::slice::from_ref(&document) };
    pages.iter().map(page).collect()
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

/// Formats the findings, with no final newline. Control characters and bidi marks are deleted.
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
    let errors = errors(lines);
    let mut lines = lines.iter().map(cleaned).collect::<Vec<_>>();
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
