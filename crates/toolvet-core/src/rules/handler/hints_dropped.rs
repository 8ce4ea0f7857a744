use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::observation::Fact;
use crate::finding::meta::{Meta, example_in};
use crate::finding::{Findings, Severity};
use crate::rules::safety::consequential_hint_missing;

pub(crate) const META: Meta = Meta {
    id: "hints-dropped",
    severity: Severity::Warn,
    summary: "Hints that are written for a tool, and never passed on to its server.",
    why: "The source looks right, and clients get a tool with no hints. A loop or a wrapper that copies only some keys \
          is the usual cause.",
    example: example_in(
        "server.ts",
        r#"import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
const server = new McpServer({ name: "shop", version: "1" });
const tools = [{ name: "list_orders", annotations: { readOnlyHint: true }, run: shop.orders }];
for (const { name, annotations, run } of tools) server.registerTool(name, {}, run);"#,
        r#"import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
const server = new McpServer({ name: "shop", version: "1" });
const tools = [{ name: "list_orders", annotations: { readOnlyHint: true }, run: shop.orders }];
for (const { name, annotations, run } of tools) server.registerTool(name, { annotations }, run);"#,
    ),
    supersedes: &[consequential_hint_missing::META.id],
    ..Meta::USUAL
};

rule!(HintsDropped {});

impl Rule for HintsDropped {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;
        let dropped = tool.observations().iter().find(|seen| matches!(seen.fact, Fact::HintsDropped));
        if let Some(seen) = dropped.filter(|_| tool.hints().is_none()) {
            findings
                .report(tool.pointer("name"), "its hints are written, but its server is not given them")
                .help("pass `annotations` on where the tool is registered")
                .against_code(seen, "these hints are lost");
        }
    }
}

cases![
    tool(json!({})).seen(Fact::HintsDropped).warns("/name"),
    tool(json!({ "annotations": { "readOnlyHint": true } })).seen(Fact::HintsDropped).passes(),
];
