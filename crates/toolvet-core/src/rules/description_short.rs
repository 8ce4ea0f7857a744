use super::{Doc, Tier, example};
use crate::text::javascript;
use crate::text::words::is_dense_script;
use crate::{Findings, Rule, Severity, Subject, Tool};

pub(super) const DOC: Doc = Doc {
    id: "description-short",
    severity: Severity::Warn,
    tier: Tier::Default,
    summary: "A description too short to choose by.",
    why: "Two or three words mostly repeat the name. A Chinese, Japanese, Korean or Thai character counts as three.",
    example: example(
        r#"{"name": "get_user", "description": "Get user"}"#,
        r#"{"name": "get_user", "description": "Looks up one account by its email address."}"#,
    ),
};

options!(DescriptionShort {
    /// The fewest characters.
    min_chars: usize = 20,
    /// Count UTF-16 units in every script, as toolmark does.
    faithful: bool = false,
});

impl Rule for DescriptionShort {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        report_short(subject.tool, self.min_chars, self.faithful, findings);
    }
}

pub(super) fn report_short(tool: &Tool, least: usize, in_utf16: bool, findings: &mut Findings<'_>) {
    let text = javascript::trim(tool.description());
    let weight = |c: char| {
        if in_utf16 {
            c.len_utf16()
        } else if is_dense_script(c) {
            3
        } else {
            1
        }
    };
    let length: usize = text.chars().take(least).map(weight).sum();
    if (1..least).contains(&length) {
        findings
            .report(
                tool.pointer("description"),
                format!("the description is too short to choose by: length {length}, under {least}"),
            )
            .help(super::description_missing::HELP);
    }
}
