use std::collections::BTreeSet;

use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::tool::Tool;
use crate::finding::meta::{Meta, Tier};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code_list;
use crate::schema;

pub(crate) const META: Meta = Meta {
    id: "source-differs",
    severity: Severity::Info,
    tier: Tier::OnRequest,
    summary: "A live tool that is not as its source under `--source-root` has it.",
    why: "The server may be an older build, or may change the tool as it runs. The description and the parameters' names \
          are compared, where the source alone tells them.",
    ..Meta::USUAL
};

rule!(SourceDiffers {});

impl Rule for SourceDiffers {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let live = subject.tool;
        let Some(written) = &live.written_as else { return };
        let help = "rebuild the server, or see what changes the tool as it runs";
        let [said, served] = [written, live].map(|tool| tool.description().split_whitespace().collect::<Vec<_>>());
        // Some versions of a framework cut a docstring's sections off, so that difference is not reported.
        let is_cut = |short: &[&str], long: &[&str]| {
            long.strip_prefix(short).is_some_and(|rest| rest.first().is_none_or(|word| word.contains(':')))
        };
        if !written.is_unknown("/description") && !is_cut(&said, &served) && !is_cut(&served, &said) {
            findings
                .report(live.pointer("description"), "the live tool has another description than its source")
                .help(help);
        }
        let [declared, taken] = [written, live].map(parameters);
        let differing: BTreeSet<&str> = declared.symmetric_difference(&taken).map(|(name, _)| *name).collect();
        if !written.has_unknown_in("/inputSchema/required")
            && !written.is_unknown("/inputSchema/properties")
            && !differing.is_empty()
        {
            findings
                .report(
                    live.schema_pointer(),
                    format!("the live tool and its source differ in {}", code_list(differing, 5)),
                )
                .help(help);
        }
    }
}

/// Each name, and whether it is required.
fn parameters(tool: &Tool) -> BTreeSet<(&str, bool)> {
    let Some(root) = tool.schema() else { return BTreeSet::new() };
    let required: BTreeSet<&str> = schema::required(root).collect();
    root.entries_of("properties").map(|(name, _)| (name, required.contains(name))).collect()
}

cases![
    tool(json!({ "description": "Gets the tide." }))
        .written_as(json!({ "name": "get_tide", "description": "Gets the wind." }))
        .advises("/description"),
    tool(json!({ "description": "Gets the tide." }))
        .written_as(json!({ "name": "get_tide", "description": "Gets the  tide.\nArgs: none" }))
        .passes(),
];
