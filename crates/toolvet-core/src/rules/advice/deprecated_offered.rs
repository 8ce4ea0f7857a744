use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::words::whole_matches;
use crate::syntax::json::Json;

pub(crate) const META: Meta = Meta {
    id: "deprecated-offered",
    severity: Severity::Info,
    summary: "A tool that says that it is deprecated, and is still offered.",
    why: "It costs tokens on every request and competes with its successor. A server can go on answering a name that it \
          no longer lists.",
    example: example(
        r#"{"name": "get_order", "description": "Deprecated: use fetch_order."}"#,
        r#"{"name": "fetch_order", "description": "Gets one order."}"#,
    ),
    ..Meta::USUAL
};

rule!(DeprecatedOffered {});

impl Rule for DeprecatedOffered {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;
        let is_flagged = |owner: &Json| owner.is_true("deprecated");
        let field = if is_flagged(tool.body()) {
            "deprecated"
        } else if says_so(tool.description()) {
            "description"
        } else {
            return;
        };
        findings
            .report(tool.pointer(field), "the tool is deprecated, and still offered")
            .help("leave it out of the list");
    }
}

fn says_so(description: &str) -> bool {
    if !description.contains("eprecated") && !description.contains("DEPRECATED") {
        return false;
    }
    let text = description[..description.floor_char_boundary(600)].to_ascii_lowercase();
    whole_matches(&text, "deprecated").any(|at| {
        let before = text[..at].trim_end_matches(|c: char| !c.is_alphanumeric() && c != '.');
        let after = text[at + "deprecated".len()..].trim_start_matches('*');
        let is_label = (before.is_empty() || before.ends_with('.'))
            && [":", "]", ")", ".", ",", " -", " —", " use", " in favo"].iter().any(|mark| after.starts_with(mark));
        is_label || ["this tool is", "this function is", "this tool has been"].iter().any(|lead| before.ends_with(lead))
    })
}

cases![
    tool(json!({ "description": "Gets the tide. DEPRECATED: use get_tides." })).advises("/description"),
    tool(json!({ "description": "Lists deprecated ports. The `old` flag is deprecated." })).passes(),
];
