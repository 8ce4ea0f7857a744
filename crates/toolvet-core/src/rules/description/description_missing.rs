use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::tool::Tool;
use crate::finding::fix::{Fix, Safety};
use crate::finding::meta::{Cost, Meta, example};
use crate::finding::{Finding, Findings, Severity};
use crate::language::javascript::trim;
use crate::language::scaffold::MARK;
use crate::syntax::json::Json;

pub(crate) const META: Meta = Meta {
    id: "description-missing",
    severity: Severity::Error,
    summary: "A tool with no description.",
    why: "The model can only guess from the name what the tool does and when to call it.",
    example: example(
        r#"{"name": "reset_port"}"#,
        r#"{"name": "reset_port", "description": "Restarts one switch port. Traffic on it stops briefly."}"#,
    ),
    fixes: &[Safety::Scaffold],
    cost: Cost::Within(&["description-missing"]),
    ..Meta::USUAL
};

rule!(DescriptionMissing {});

impl Rule for DescriptionMissing {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        if is_missing(subject.tool) {
            report(subject.tool, findings);
        }
    }
}

pub(crate) const HELP: &str = "say what it does, when to use it and what comes back";

/// Whether the tool has no description. One of the wrong JSON type is left for `tool-malformed` to report.
pub(super) fn is_missing(tool: &Tool) -> bool {
    is_undescribed(tool.body())
}

pub(super) fn is_undescribed(owner: &Json) -> bool {
    owner.field("description").is_none_or(|description| description.as_str().is_some_and(|text| trim(text).is_empty()))
}

pub(super) fn report<'f>(tool: &Tool, findings: &'f mut Findings<'_>) -> &'f mut Finding {
    let at = tool.pointer("description");
    findings.report(&at, "the tool has no description").help(HELP).fix(|| {
        let text = format!("{MARK}: say what this tool does, when to use it, what comes back and what can fail.");
        Some(Fix::set("scaffold the description", Safety::Scaffold, at, text))
    })
}

cases![
    tool(json!({ "description": " \n" })).errs("/description").fixes(
        "/description",
        format!("{MARK}: say what this tool does, when to use it, what comes back and what can fail.")
    ),
    tool(json!({ "description": 7 })).passes(),
];
