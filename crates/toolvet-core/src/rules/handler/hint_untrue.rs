use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::dialect::Hint;
use crate::catalog::observation::{Deed, Fact};
use crate::finding::fix::{Fix, Safety};
use crate::finding::meta::{Concern, Meta, example_in};
use crate::finding::{Findings, Severity};

pub(crate) const META: Meta = Meta {
    id: "hint-untrue",
    severity: Severity::Warn,
    summary: "A hint that the handler's effects contradict.",
    why: "Clients run a read-only tool without asking, and ask less for one that is not destructive. The rule knows of \
          writing, moving and deleting a file that an argument names, and of an HTTP `DELETE`. A handler's own scratch \
          files do not count.",
    example: example_in(
        "server.py",
        r#"from mcp.server.fastmcp import FastMCP
mcp = FastMCP("shop")

@mcp.tool(annotations={"readOnlyHint": True})
def export_orders(path: str):
    open(path, "w").write(shop.orders())"#,
        r#"from mcp.server.fastmcp import FastMCP
mcp = FastMCP("shop")

@mcp.tool(annotations={"readOnlyHint": False})
def export_orders(path: str):
    open(path, "w").write(shop.orders())"#,
    ),
    fixes: &[Safety::Unsafe],
    concern: Concern::Safety,
    ..Meta::USUAL
};

rule!(HintUntrue {});

impl Rule for HintUntrue {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;
        let contradiction = tool.observations().iter().find_map(|seen| {
            let Fact::Does(deed) = seen.fact else { return None };
            let is_harmless = tool.hint(Hint::Destructive) == Some(false) && deed != Deed::WritesFile;
            let claim = match tool.hint(Hint::ReadOnly) {
                Some(true) => Some((Hint::ReadOnly, "read-only")),
                _ => is_harmless.then_some((Hint::Destructive, "not destructive")),
            };
            Some((seen, deed, claim?))
        });
        let Some((seen, deed, (hint, claim))) = contradiction else { return };
        let does = match deed {
            Deed::WritesFile => "writes to a path that the model gives",
            Deed::MovesFile => "moves a file, which removes it and may replace another",
            Deed::DeletesFile => "deletes a path that the model gives",
            Deed::SendsDelete => "sends an HTTP `DELETE`",
        };
        let at = tool.hint_pointer(hint).unwrap_or_default();
        findings
            .report(&at, format!("it is marked {claim}, but its handler {does}"))
            .help(if hint == Hint::ReadOnly { "set `readOnlyHint` to false" } else { "set `destructiveHint` to true" })
            .fix(|| Some(Fix::set(format!("stop marking it {claim}"), Safety::Unsafe, at, hint == Hint::Destructive)))
            .against_code(seen, "it does so here");
    }
}

cases![
    tool(json!({ "annotations": { "readOnlyHint": true } }))
        .seen(Fact::Does(Deed::WritesFile))
        .warns("/annotations/readOnlyHint")
        .fixes("/annotations/readOnlyHint", false),
    tool(json!({ "annotations": { "destructiveHint": false } }))
        .seen(Fact::Does(Deed::MovesFile))
        .warns("/annotations/destructiveHint")
        .fixes("/annotations/destructiveHint", true),
    tool(json!({ "annotations": { "destructiveHint": false } })).seen(Fact::Does(Deed::WritesFile)).passes(),
];
