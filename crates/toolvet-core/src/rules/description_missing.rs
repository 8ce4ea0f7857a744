use super::{Doc, Tier, example};
use crate::text::javascript::trim;
use crate::{Findings, Rule, Severity, Subject, Tool};

pub(super) const DOC: Doc = Doc {
    id: "description-missing",
    severity: Severity::Error,
    tier: Tier::Default,
    summary: "A tool with no description.",
    why: "The model can only guess from the name what the tool does and when to call it.",
    example: example(
        r#"{"name": "reset_port"}"#,
        r#"{"name": "reset_port", "description": "Restarts one switch port. Traffic on it stops briefly."}"#,
    ),
};

options!(DescriptionMissing {});

impl Rule for DescriptionMissing {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        if is_missing(subject.tool) {
            findings.report(subject.tool.pointer("description"), MESSAGE).help(HELP);
        }
    }
}

pub(super) const MESSAGE: &str = "the tool has no description";
pub(super) const HELP: &str = "say what it does, when to use it and what comes back";

/// A description of the wrong kind is for `tool-malformed`.
pub(super) fn is_missing(tool: &Tool) -> bool {
    tool.body()
        .field("description")
        .is_none_or(|description| description.as_str().is_some_and(|text| trim(text).is_empty()))
}
