use super::description_missing::{HELP, MESSAGE, is_missing};
use super::description_short::report_short;
use super::{Doc, Tier, example};
use crate::{Findings, Rule, Severity, Subject};

pub(super) const DOC: Doc = Doc {
    id: "description-missing-or-short",
    severity: Severity::Warn,
    tier: Tier::OptIn,
    summary: "No description (an error), or a short one.",
    why: "A stricter form of `description-missing` and `description-short`. While it is on, those two are silent.",
    example: example(
        r#"{"name": "get_user", "description": "Looks up one account."}"#,
        r#"{"name": "get_user", "description": "Looks up one account by its email address or id."}"#,
    ),
};

options!(DescriptionMissingOrShort {
    /// The fewest characters.
    min_chars: usize = 40,
    /// Count UTF-16 units in every script, as agentfootprint does.
    faithful: bool = false,
});

impl Rule for DescriptionMissingOrShort {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        if is_missing(subject.tool) {
            findings.report(subject.tool.pointer("description"), MESSAGE).severity(Severity::Error).help(HELP);
        }
        report_short(subject.tool, self.min_chars, self.faithful, findings);
    }
}
