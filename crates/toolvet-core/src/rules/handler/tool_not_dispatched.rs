use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::observation::Fact;
use crate::finding::meta::{Meta, example_in};
use crate::finding::{Findings, Severity};

pub(crate) const META: Meta = Meta {
    id: "tool-not-dispatched",
    severity: Severity::Warn,
    summary: "A tool that is listed, and that the function which answers calls does not know.",
    why: "Each call of it fails.",
    example: example_in(
        "server.py",
        r#"from mcp.server import Server
from mcp.types import Tool
server = Server("shop")

@server.list_tools()
async def list_tools():
    return [Tool(name="list_orders", inputSchema={"type": "object", "properties": {}})]

@server.call_tool()
async def call_tool(name, arguments):
    if name == "get_orders":
        return shop.orders()
    raise ValueError(f"Unknown tool: {name}")"#,
        r#"from mcp.server import Server
from mcp.types import Tool
server = Server("shop")

@server.list_tools()
async def list_tools():
    return [Tool(name="list_orders", inputSchema={"type": "object", "properties": {}})]

@server.call_tool()
async def call_tool(name, arguments):
    if name == "list_orders":
        return shop.orders()
    raise ValueError(f"Unknown tool: {name}")"#,
    ),
    ..Meta::USUAL
};

rule!(ToolNotDispatched {});

impl Rule for ToolNotDispatched {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for seen in subject.tool.observations().iter().filter(|seen| matches!(seen.fact, Fact::NotDispatched)) {
            findings
                .report(subject.tool.pointer("name"), "it is listed, but the server has no case for its name")
                .help("handle it, or take it off the list")
                .against_code(seen, "this answers the calls");
        }
    }
}

cases![tool(json!({})).seen(Fact::NotDispatched).warns("/name"), tool(json!({})).passes(),];
