use crate::analysis::passages::{Described, quoted};
use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::observation::Fact;
use crate::finding::meta::{Meta, example_in};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::rules::agreement::default_mismatch;
use crate::syntax::json::Json;

pub(crate) const META: Meta = Meta {
    id: "handler-default-differs",
    severity: Severity::Warn,
    summary: "A default in the schema or the text that differs from the handler's.",
    why: "The model leaves the argument out, trusting what it was told, and gets something else. A fallback of zero or \
          of an empty text is left alone, since it often stands for the default.",
    example: example_in(
        "server.py",
        r#"from mcp.server import Server
from mcp.types import Tool
server = Server("shop")

@server.list_tools()
async def list_tools():
    return [Tool(name="list_orders", inputSchema={"type": "object", "properties": {"limit": {"type": "integer", "default": 20}}})]

@server.call_tool()
async def call_tool(name, arguments):
    return shop.orders(arguments.get("limit", 50))"#,
        r#"from mcp.server import Server
from mcp.types import Tool
server = Server("shop")

@server.list_tools()
async def list_tools():
    return [Tool(name="list_orders", inputSchema={"type": "object", "properties": {"limit": {"type": "integer", "default": 20}}})]

@server.call_tool()
async def call_tool(name, arguments):
    return shop.orders(arguments.get("limit", 20))"#,
    ),
    ..Meta::USUAL
};

rule!(HandlerDefaultDiffers {});

impl Rule for HandlerDefaultDiffers {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for seen in subject.tool.observations() {
            let Fact::FallsBack { param, values } = &seen.fact else { continue };
            let Some(about) = subject.described_at(param).filter(|about| !about.param.required) else { continue };
            // With several fallbacks, some are only for a message.
            let Some(fallback) = values.first().filter(|first| values.iter().all(|value| value == *first)) else {
                continue;
            };
            let stands_for_none =
                fallback.as_str() == Some("") || fallback.as_f64().is_some_and(|number| number <= 0.0);
            let Some((at, claim)) = other_default(&about, fallback).filter(|_| !stands_for_none) else { continue };
            findings
                .report(at, format!("{claim}, but the handler falls back to {}", code(fallback.to_string())))
                .param(param)
                .help("give both the same default")
                .against_code(seen, "the handler's default");
        }
    }
}

/// Where the model is told of another default, and in what words.
fn other_default(about: &Described<'_, '_>, fallback: &Json) -> Option<(String, String)> {
    if let Some(declared) = about.keyword("default").next() {
        let differs = declared.describe() == fallback.describe() && declared != fallback;
        let claim = format!("the `default` of {} is {}", about.name(), code(declared.to_string()));
        return differs.then(|| (about.keyword_pointer("default"), claim));
    }
    about.passages.iter().find_map(|passage| {
        let quote = default_mismatch::other_than(fallback, passage, about)?;
        Some((about.passage_pointer(passage), format!("the text of {} says {}", about.name(), quoted(quote))))
    })
}

#[cfg(test)]
fn falls_back(value: impl Into<Json>) -> Fact {
    Fact::FallsBack { param: "p".into(), values: vec![value.into()] }
}

cases![
    param(json!({ "default": 20 })).seen(falls_back(50.0)).warns("/default"),
    param(json!({ "default": true })).seen(falls_back(false)).warns("/default"),
    param(json!({ "description": "Rows. Defaults to 20." })).seen(falls_back(50.0)).warns("/description"),
    param(json!({ "default": 20 })).seen(falls_back(0.0)).passes(),
    param(json!({ "default": "m" })).seen(falls_back("m")).passes(),
];
