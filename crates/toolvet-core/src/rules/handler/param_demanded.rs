use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::observation::Fact;
use crate::finding::fix::{Fix, Safety, Step};
use crate::finding::meta::{Meta, example_in};
use crate::finding::{Findings, Severity};

pub(crate) const META: Meta = Meta {
    id: "param-demanded",
    severity: Severity::Warn,
    summary: "An optional parameter without which the handler always fails.",
    why: "The schema tells the model that it may leave the parameter out, and each call that does is refused. A \
          parameter that only some calls need is left alone. A `default` in the schema is no help unless the framework \
          fills it in.",
    example: example_in(
        "server.py",
        r#"from mcp.server import Server
from mcp.types import Tool
server = Server("shop")

@server.list_tools()
async def list_tools():
    return [Tool(name="list_orders", inputSchema={"type": "object", "properties": {"state": {"type": "string"}}})]

@server.call_tool()
async def call_tool(name, arguments):
    return shop.orders(arguments["state"])"#,
        r#"from mcp.server import Server
from mcp.types import Tool
server = Server("shop")

@server.list_tools()
async def list_tools():
    return [Tool(name="list_orders", inputSchema={"type": "object", "properties": {"state": {"type": "string"}}})]

@server.call_tool()
async def call_tool(name, arguments):
    return shop.orders(arguments.get("state"))"#,
    ),
    fixes: &[Safety::Unsafe],
    ..Meta::USUAL
};

rule!(ParamDemanded {});

impl Rule for ParamDemanded {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for seen in subject.tool.observations() {
            let Fact::Demands { param: path } = &seen.fact else { continue };
            let Some(about) = subject.described_at(path).filter(|about| !about.param.required) else { continue };
            let param = about.param;
            let required = param.required_pointer();
            if subject.tool.has_unknown_in(&required) {
                continue;
            }
            let has_default = param.schema.has("default");
            let help = match has_default {
                true => "nothing fills in the schema's default: have the handler fall back to it",
                false => "require it, or have the handler do without it",
            };
            let require = || {
                Fix::new(
                    format!("require {}", about.name()),
                    Safety::Unsafe,
                    [Step::Include(required, param.name.into())],
                )
            };
            findings
                .report(&param.pointer, format!("{} is optional, but the handler fails without it", about.name()))
                .param(path)
                .help(help)
                .fix(|| (!has_default).then(require))
                .against_code(seen, "it fails here");
        }
    }
}

cases![
    input(json!({ "properties": { "p": {} } }))
        .seen(Fact::Demands { param: "p".into() })
        .warns("/properties/p")
        .fixes("/required", ["p"]),
    input(json!({ "properties": { "p": {} }, "required": ["p"] })).seen(Fact::Demands { param: "p".into() }).passes(),
];
