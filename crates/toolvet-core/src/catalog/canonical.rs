//! Tools in MCP's shape, whatever dialect they came in.

use crate::catalog::Catalog;
use crate::catalog::dialect::SCHEMA_KEYS;
use crate::catalog::tool::Tool;
use crate::schema::{Outline, Types};
use crate::syntax::json::Json;

/// `{"tools": [...]}`: every tool in MCP's shape with all its other fields, whatever dialect it came in.
pub fn canonical(catalogs: &[Catalog]) -> Json {
    Json::object([("tools", Json::array(catalogs.iter().flat_map(|catalog| &catalog.tools).map(canonical_tool)))])
}

pub(crate) fn canonical_tool(tool: &Tool) -> Json {
    if !tool.body().is_object() {
        return tool.entry.clone();
    }
    let beside_wrapper = tool
        .entry
        .entries()
        .filter(|(_, value)| !std::ptr::eq(*value, tool.body()) && !std::ptr::eq(&tool.entry, tool.body()));
    let mut out = Json::object([]);
    for (key, value) in tool.body().entries().chain(beside_wrapper) {
        match tool.schema() {
            Some(schema) if key == tool.schema_key() => out.set("inputSchema", json_schema(tool, schema)),
            _ if (key == "type" && !tool.takes_free_text()) || (SCHEMA_KEYS.contains(&key) && value.is_null()) => {}
            _ => out.set(key, value.clone()),
        }
    }
    if let Some(namespace) = tool.namespace_name() {
        out.set("namespace", namespace);
    }
    out
}

/// The schema as plain JSON Schema: Gemini's upper-case types and its `nullable` are translated.
pub(crate) fn json_schema(tool: &Tool, schema: &Json) -> Json {
    let mut plain = schema.clone();
    if tool.has_gemini_schema() {
        let outline = Outline::new(Some(schema), String::new());
        for node in &outline.nodes {
            let Some(slot) = plain.at_mut(&outline.pointer(node)) else { continue };
            for (key, _) in node.schema.entries().filter(|(_, value)| value.is_null()) {
                _ = slot.remove(key);
            }
            if let Some(name) = node.types.name() {
                let nullable = node.types != Types::NULL
                    && slot.remove("nullable").is_some_and(|flag| flag.as_bool() == Some(true));
                slot.set("type", if nullable { Json::array([name, "null"]) } else { name.into() });
            }
            let counts = node.schema.entries().filter(|(key, _)| key.starts_with("min") || key.starts_with("max"));
            for (key, count) in counts.filter_map(|(key, count)| Some((key, count.as_str()?.parse::<f64>().ok()?))) {
                slot.set(key, count);
            }
        }
    }
    plain
}
