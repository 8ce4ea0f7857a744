use crate::analysis::rule::Rule;
use crate::catalog::Catalog;
use crate::catalog::observation::Fact;
use crate::catalog::tool::Tool;
use crate::finding::meta::{Meta, example_in};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;

pub(crate) const META: Meta = Meta {
    id: "tool-not-listed",
    severity: Severity::Info,
    summary: "A name that a server answers calls for, and does not list.",
    why: "No model calls a tool that it is not told of. Either the tool was left off the list, or its case is dead \
          code. It is only advice, since a server may keep an old name working on purpose.",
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
    if name == "cancel_order":
        return shop.cancel()
    if name == "list_orders":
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

rule!(ToolNotListed {});

impl Rule for ToolNotListed {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        for seen in catalog.tools.iter().flat_map(Tool::observations).filter(|_| !catalog.may_lack_tools()) {
            let Fact::AlsoDispatches { name } = &seen.fact else { continue };
            if catalog.find(name).is_none() && !catalog.unshown.contains(name) {
                findings
                    .report("", format!("the server answers calls of {}, but does not list it", code(name)))
                    .help("list it, or remove its case")
                    .location = Some(seen.location());
            }
        }
    }
}

cases![
    tool(json!({})).seen(Fact::AlsoDispatches { name: "get_wind".into() }).advises(""),
    tool(json!({})).seen(Fact::AlsoDispatches { name: "get_tide".into() }).passes(),
];
