use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::observation::Fact;
use crate::finding::meta::{Meta, example_in};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::schema::Types;
use crate::syntax::json::Json;
use crate::syntax::pointer;
use serde_json::Value;

pub(crate) const META: Meta = Meta {
    id: "output-mismatch",
    severity: Severity::Warn,
    summary: "A result that does not fit the tool's output schema.",
    why: "The SDK or the client checks each result against the schema, and turns a call that went well into an error.",
    example: example_in(
        "server.ts",
        r#"import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
const server = new McpServer({ name: "shop", version: "1" });
server.registerTool("count_orders", { inputSchema: {}, outputSchema: { count: z.number() } }, async () => ({
  content: [{ type: "text", text: "7" }],
}));"#,
        r#"import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
const server = new McpServer({ name: "shop", version: "1" });
server.registerTool("count_orders", { inputSchema: {}, outputSchema: { count: z.number() } }, async () => ({
  content: [{ type: "text", text: "7" }],
  structuredContent: { count: 7 },
}));"#,
    ),
    ..Meta::USUAL
};

rule!(OutputMismatch {});

impl Rule for OutputMismatch {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;
        let Some((key, schema)) = tool.output_schema() else { return };
        for seen in tool.observations() {
            let fault = match &seen.fact {
                Fact::GivesOnlyText => Some((tool.pointer(key), "has no `structuredContent`".into())),
                Fact::Gives { sample } => misfit(sample, schema, &tool.pointer(key), ""),
                _ => None,
            };
            if let Some((at, fault)) = fault.filter(|(at, _)| !tool.is_unknown(&pointer::join(at, "required"))) {
                findings
                    .report(at, format!("the handler's result does not fit the output schema: it {fault}"))
                    .help("return what the schema says, or correct the schema")
                    .against_code(seen, "the result");
            }
        }
    }
}

/// The first place in the schema that the sample does not fit, and what the sample has there.
fn misfit(sample: &Value, schema: &Json, at: &str, path: &str) -> Option<(String, String)> {
    let declared = Types::declared(schema);
    // Frameworks turn one plain value into another, so those are not told apart.
    let (kind, fits) = match sample {
        Value::Null => return None,
        Value::Array(_) => ("a list", declared.has(Types::ARRAY)),
        Value::Object(_) => ("an object", declared.has(Types::OBJECT)),
        _ => ("a plain value", !declared.without(Types::ARRAY.or(Types::OBJECT).or(Types::NULL)).is_empty()),
    };
    let inner = |key: &str| if path.is_empty() { key.into() } else { format!("{path}.{key}") };
    if !fits && !declared.is_empty() {
        let wanted = Vec::from_iter(declared.names()).join(" or ");
        let subject = if path.is_empty() { format!("is {kind}") } else { format!("has {kind} in {}", code(path)) };
        return Some((at.into(), format!("{subject}, where the schema says `{wanted}`")));
    }
    if let Some(first) = sample.get(0) {
        return misfit(first, schema.get("items")?, &pointer::join(at, "items"), &format!("{path}[]"));
    }
    let fields = sample.as_object()?;
    let mut required = schema.list("required").iter().filter_map(Json::as_str);
    if let Some(name) = required.find(|name| !fields.contains_key(*name) && !fields.contains_key("*")) {
        return Some((at.into(), format!("lacks {}, which the schema requires", code(inner(name)))));
    }
    let properties = schema.get("properties")?;
    let is_closed = schema.get("additionalProperties").and_then(Json::as_bool) == Some(false) && !properties.has("*");
    fields.iter().filter(|(key, _)| *key != "*").find_map(|(key, field)| match properties.get(key) {
        Some(own) => misfit(field, own, &pointer::join(&pointer::join(at, "properties"), key), &inner(key)),
        // A value that is not known may be `undefined`, which is left out.
        None if is_closed && !field.is_null() => {
            Some((at.into(), format!("has {}, which the schema forbids", code(inner(key)))))
        }
        None => None,
    })
}

#[cfg(test)]
fn giving(sample: Value) -> crate::rules::cases::Case {
    let schema = serde_json::json!({
        "type": "object", "properties": { "m": { "type": "number" } }, "required": ["m"], "additionalProperties": false,
    });
    crate::rules::cases::tool(serde_json::json!({ "outputSchema": schema })).seen(Fact::Gives { sample })
}

cases![
    giving(json!({ "m": [] })).warns("/outputSchema/properties/m"),
    giving(json!({})).warns("/outputSchema"),
    giving(json!({ "m": 0, "ft": 0 })).warns("/outputSchema"),
    giving(json!({ "m": null })).passes(),
    giving(json!({ "*": null })).passes(),
    giving(json!({})).seen(Fact::GivesOnlyText).warns("/outputSchema"),
];
