use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::dialect::Hint;
use crate::catalog::observation::Fact;
use crate::finding::meta::{Meta, example_in};
use crate::finding::{Findings, Severity};
use crate::language::effect::Effect;

pub(crate) const META: Meta = Meta {
    id: "hint-too-cautious",
    severity: Severity::Info,
    summary: "A tool that only reads, and says that it changes something.",
    why: "Clients then ask the user before each call. mcp-go gives each tool `readOnlyHint: false` and \
          `destructiveHint: true` unless it is told otherwise.",
    example: example_in(
        "server.py",
        r#"from mcp.server.fastmcp import FastMCP
mcp = FastMCP("shop")

@mcp.tool(annotations={"readOnlyHint": False})
def get_opening_hours():
    """Gets the hours when the shop is open."""
    return "9 to 5""#,
        r#"from mcp.server.fastmcp import FastMCP
mcp = FastMCP("shop")

@mcp.tool(annotations={"readOnlyHint": True})
def get_opening_hours():
    """Gets the hours when the shop is open."""
    return "9 to 5""#,
    ),
    ..Meta::USUAL
};

rule!(HintTooCautious {});

impl Rule for HintTooCautious {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;
        let reason = tool.observations().iter().find_map(|seen| match seen.fact {
            Fact::HintsDefaulted => {
                Some((seen, "its library marks it destructive by default", "no option sets the hint"))
            }
            Fact::DoesNothing => Some((seen, "it is marked as not read-only", "its handler changes nothing")),
            _ => None,
        });
        let Some((seen, claim, evidence)) = reason.filter(|_| tool.hint(Hint::ReadOnly) == Some(false)) else { return };
        if subject.effect().effect == Effect::Reads {
            findings
                .report(tool.hint_pointer(Hint::ReadOnly).unwrap_or_default(), format!("it only reads, but {claim}"))
                .help("mark it read-only, and not destructive")
                .against_code(seen, evidence);
        }
    }
}

cases![
    tool(json!({ "annotations": { "readOnlyHint": false } }))
        .seen(Fact::DoesNothing)
        .advises("/annotations/readOnlyHint"),
    tool(json!({ "annotations": { "readOnlyHint": false } })).passes(),
];
