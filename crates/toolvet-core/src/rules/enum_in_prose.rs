use super::{Doc, Tier, example};
use crate::fix::improve;
use crate::json::{Json, pointer};
use crate::schema::Types;
use crate::text::phrase::code;
use crate::text::{javascript, value_list};
use crate::{Findings, Rule, Severity, Subject, Tool};

pub(super) const DOC: Doc = Doc {
    id: "enum-in-prose",
    severity: Severity::Warn,
    tier: Tier::Default,
    summary: "A parameter's values listed in its description, with no `enum`.",
    why: "Providers can hold a model to an `enum`, and not to prose. Lists that are only samples (\"e.g.\", \"such \
          as\", \"etc.\") are left alone.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"state": {"type": "string", "description": "One of: open, paid."}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"state": {"type": "string", "enum": ["open", "paid"]}}}}"#,
    ),
};

options!(EnumInProse {
    /// Search top-level parameters with agentfootprint's two patterns.
    faithful: bool = false,
});

impl Rule for EnumInProse {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        if self.faithful {
            return like_agentfootprint(subject.tool, findings);
        }
        for param in subject.params().iter().filter(|param| !param.listed && !param.schema.has("pattern")) {
            let is_text = param.types.is_empty() || param.types.without(Types::NULL) == Types::STRING;
            let Some(values) = Some(param.description).filter(|_| is_text).and_then(value_list::find) else { continue };
            // A default outside the list shows that the list is not whole.
            if param.schema.text("default").is_some_and(|default| !default.is_empty() && !values.contains(&default)) {
                continue;
            }
            let suggestion = suggestion(&values);
            let help = format!("add {suggestion}");
            findings
                .report(
                    pointer::join(&param.pointer, "description"),
                    format!("{} lists its values in prose", code(&param.path)),
                )
                .param(&param.path)
                .help(help)
                .fix(|| improve::list_values(param, &values))
                .suggestion = Some(suggestion);
        }
    }
}

fn suggestion(values: &[&str]) -> String {
    format!("\"enum\": {}", Json::array(values.iter().copied()))
}

/// What agentfootprint calls parameters: the top level only, in JavaScript's order, with their pointers.
pub(super) fn top_level(tool: &Tool) -> impl Iterator<Item = (String, String, &Json)> {
    let properties =
        tool.schema().and_then(|schema| schema.get("properties")).map(javascript::entries).unwrap_or_default();
    let base = tool.schema_pointer() + "/properties";
    let properties = properties.into_iter().filter(|(_, schema)| schema.is_object() || schema.is_array());
    properties.map(move |(name, schema)| (pointer::join(&base, &name), name, schema))
}

fn like_agentfootprint(tool: &Tool, findings: &mut Findings<'_>) {
    for (at, name, schema) in top_level(tool) {
        let is_text = schema.get("enum").is_none()
            && schema.get("type").is_none_or(|declared| declared.as_str() == Some("string"));
        let description = schema.text("description").filter(|_| is_text).unwrap_or_default();
        if let Some(values) = value_list::find_like_agentfootprint(description) {
            let message =
                format!("param '{name}' lists its values in prose (\"{}\")", javascript::head(description, 80));
            findings.report(at, message).param(name).suggestion = Some(suggestion(&values));
        }
    }
}
