use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::observation::Fact;
use crate::catalog::tool::Tool;
use crate::finding::meta::{Meta, example_in};
use crate::finding::{Findings, Severity};
use crate::language::mentions::is_same_folded;
use crate::language::phrase::{code, nearest};
use crate::syntax::json::Json;

pub(crate) const META: Meta = Meta {
    id: "param-undeclared",
    severity: Severity::Warn,
    summary: "A key that the handler reads, and that the schema does not declare.",
    why: "No model sends a key that it is not told of, so that part of the handler is dead, or always gets nothing. An \
          old name that only stands in for a declared one is left alone, and so is a schema that allows more keys in \
          so many words. It is advice for one of several such keys that no text mentions and no other tool declares.",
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
    return shop.orders(arguments.get("state"))"#,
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
    ..Meta::USUAL
};

rule!(ParamUndeclared {});

impl Rule for ParamUndeclared {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;
        for seen in tool.observations() {
            let Fact::ReadsUndeclared { key } = &seen.fact else { continue };
            let at = tool.schema_pointer();
            let is_known = !tool.is_unknown(&format!("{at}/properties/*"));
            let is_declared = || subject.params().iter().any(|param| param.path == *key);
            if key.starts_with('_') || !is_known || tool.schema().is_none_or(takes_other_keys) || is_declared() {
                continue;
            }
            let top_level = subject.params().iter().filter(|param| param.top_level).map(|param| param.name);
            let twin = top_level.clone().find(|name| is_same_folded(name, key));
            let is_unread = |name: &str| {
                tool.observations().iter().any(|other| matches!(&other.fact, Fact::Unread { param } if param == name))
            };
            // With both spellings read, the second is there on purpose.
            if twin.is_some_and(|twin| !is_unread(twin)) {
                continue;
            }
            let meant = twin.or_else(|| nearest(key, top_level.filter(|name| is_unread(name)), 0.5));
            let severity =
                if meant.is_none() && is_a_hidden_option(subject, key) { Severity::Info } else { Severity::Warn };
            let help = match meant {
                Some(meant) => format!("did you mean {}, which it never reads?", code(meant)),
                None => "declare it, or stop reading it".into(),
            };
            findings
                .report(at, format!("the handler reads {}, which the schema does not declare", code(key)))
                .severity(severity)
                .param(key)
                .help(help)
                .against_code(seen, "it is read here");
        }
    }
}

/// Whether it is one of several keys that a shared or older handler still takes, and that nothing promises to a model.
fn is_a_hidden_option(subject: &Subject<'_>, key: &str) -> bool {
    let undeclared = subject
        .tool
        .observations()
        .iter()
        .filter(|seen| matches!(&seen.fact, Fact::ReadsUndeclared { key } if !key.starts_with('_')));
    let declares =
        |tool: &Tool| tool.schema().and_then(|schema| schema.get("properties")).is_some_and(|all| all.has(key));
    undeclared.count() > 1 && !subject.tool.description().contains(key) && !subject.catalog.tools.iter().any(declares)
}

fn takes_other_keys(schema: &Json) -> bool {
    schema.get("additionalProperties").is_some_and(|more| more.as_bool() != Some(false))
        || ["$ref", "allOf", "anyOf", "oneOf", "patternProperties"].iter().any(|keyword| schema.has(keyword))
}

cases![
    input(json!({ "properties": {} })).seen(Fact::ReadsUndeclared { key: "port".into() }).warns(""),
    input(json!({ "additionalProperties": true })).seen(Fact::ReadsUndeclared { key: "port".into() }).passes(),
    input(json!({ "properties": { "port_id": {} } })).seen(Fact::ReadsUndeclared { key: "portId".into() }).passes(),
];
