//! Writes tools in another provider's form, and says what that form cannot hold.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::dialect::{Dialect, Hint, OUTPUT_KEYS, SCHEMA_KEYS};
use crate::json::Json;
use crate::schema::{Outline, Types};
use crate::text::phrase::{code_list, count, unknown};
use crate::{Catalog, Error, Subject, Tool, targets};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    Mcp,
    /// Chat Completions.
    OpenAi,
    OpenAiResponses,
    Anthropic,
    Gemini,
    Bedrock,
}

const FORMS: [(&str, Form); 6] = [
    ("mcp", Form::Mcp),
    ("openai", Form::OpenAi),
    ("openai-responses", Form::OpenAiResponses),
    ("anthropic", Form::Anthropic),
    ("gemini", Form::Gemini),
    ("bedrock", Form::Bedrock),
];

impl FromStr for Form {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = FORMS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, form)| *form).ok_or_else(|| Error::new(unknown("form", name, FORMS.map(|(name, _)| name))))
    }
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Converted {
    pub document: Json,
    /// One line for each kind of thing that was left out.
    pub losses: Vec<String>,
}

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
            _ if key == "type" || (SCHEMA_KEYS.contains(&key) && value.is_null()) => {}
            _ => out.set(key, value.clone()),
        }
    }
    out
}

/// Gemini's capitals and `nullable`, as JSON Schema writes them.
fn json_schema(tool: &Tool, schema: &Json) -> Json {
    let mut plain = schema.clone();
    if tool.has_gemini_schema() {
        let outline = Outline::new(Some(schema), String::new());
        for node in &outline.nodes {
            let Some(slot) = plain.at_mut(&outline.pointer(node)) else { continue };
            node.schema.entries().filter(|(_, value)| value.is_null()).for_each(|(key, _)| _ = slot.remove(key));
            if let Some(name) = node.types.name() {
                let nullable = node.types != Types::NULL
                    && slot.remove("nullable").is_some_and(|flag| flag.as_bool() == Some(true));
                slot.set("type", if nullable { Json::array([name, "null"]) } else { name.into() });
            }
            let counts = node.schema.entries().filter(|(key, _)| key.starts_with("min") || key.starts_with("max"));
            counts
                .filter_map(|(key, count)| Some((key, count.as_str()?.parse::<f64>().ok()?)))
                .for_each(|(key, count)| slot.set(key, count));
        }
    }
    plain
}

pub fn convert(catalogs: &[Catalog], form: Form) -> Converted {
    let mut lost: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    let mut tools = Vec::new();
    for catalog in catalogs {
        for tool in &catalog.tools {
            tools.push(
                form.tool(&Subject::new(tool, catalog), &mut |key| {
                    lost.entry(key.into()).or_default().push(tool.name())
                }),
            );
        }
    }
    let line = |(key, names): (&String, &Vec<&str>)| {
        format!("`{key}` of {}: {}", count(names.len(), "tool"), code_list(names, 3))
    };
    let builtins: Vec<_> = catalogs.iter().flat_map(|catalog| &catalog.builtins).collect();
    let losses = lost
        .iter()
        .map(line)
        .chain((!builtins.is_empty()).then(|| format!("provider built-ins: {}", code_list(builtins, 5))))
        .collect();
    let tools = Json::array(tools);
    let document = match form {
        Form::Gemini => Json::object([("tools", Json::array([Json::object([("functionDeclarations", tools)])]))]),
        Form::Bedrock => Json::object([("toolConfig", Json::object([("tools", tools)]))]),
        _ => Json::object([("tools", tools)]),
    };
    Converted { document, losses }
}

impl Form {
    /// What the form calls a field other than the name, the description and the schema.
    fn key_for(self, key: &str) -> Option<&str> {
        match (self, key) {
            (Self::Mcp, "title" | "annotations" | "icons" | "_meta" | "execution")
            | (Self::OpenAi | Self::OpenAiResponses | Self::Anthropic | Self::Bedrock, "strict")
            | (Self::OpenAiResponses | Self::Anthropic, "defer_loading")
            | (Self::Anthropic, "cache_control")
            | (Self::Gemini, "behavior") => Some(key),
            (Self::Anthropic, "examples" | "input_examples") => Some("input_examples"),
            (Self::Mcp, _) if OUTPUT_KEYS.contains(&key) => Some("outputSchema"),
            (Self::OpenAiResponses, _) if OUTPUT_KEYS.contains(&key) => Some("output_schema"),
            (Self::Gemini, "response") => Some(key),
            (Self::Gemini, _) if OUTPUT_KEYS.contains(&key) => Some("responseJsonSchema"),
            _ => None,
        }
    }

    fn tool(self, subject: &Subject<'_>, lose: &mut dyn FnMut(&str)) -> Json {
        let tool = subject.tool;
        let canonical = canonical_tool(tool);
        let mut body = Json::object((self == Self::OpenAiResponses).then(|| ("type", "function".into())));
        let llm_name = canonical.text("llmName").filter(|_| self != Self::Mcp);
        body.set("name", llm_name.unwrap_or(tool.name()));
        if !tool.description().is_empty() {
            body.set("description", tool.description());
        }
        let no_input = || Json::object([("type", "object".into()), ("properties", Json::object([]))]);
        let schema = canonical.field("inputSchema").cloned().unwrap_or_else(no_input);
        match self {
            Self::Mcp => body.set("inputSchema", schema),
            Self::OpenAi | Self::OpenAiResponses => body.set("parameters", schema),
            Self::Anthropic => body.set("input_schema", schema),
            Self::Bedrock => body.set("inputSchema", Json::object([("json", schema)])),
            Self::Gemini => match tool.schema() {
                Some(own) if targets::fits_gemini_parameters(subject) => body.set("parameters", own.clone()),
                Some(_) => body.set("parametersJsonSchema", schema),
                None => {}
            },
        }
        for (key, value) in canonical.entries().filter(|(_, value)| !value.is_null()) {
            match self.key_for(key) {
                _ if matches!(key, "name" | "description" | "inputSchema")
                    || (key == "llmName" && llm_name.is_some()) => {}
                _ if key == "hints" && self == Self::Mcp && tool.dialect == Dialect::Toolmark => {
                    body.set("annotations", annotations(tool, lose))
                }
                Some(key) => {
                    body.set(key, if key == "outputSchema" { json_schema(tool, value) } else { value.clone() })
                }
                None => lose(key),
            }
        }
        match self {
            Self::OpenAi => Json::object([("type", "function".into()), ("function", body)]),
            Self::Bedrock => Json::object([("toolSpec", body)]),
            _ => body,
        }
    }
}

fn annotations(tool: &Tool, lose: &mut dyn FnMut(&str)) -> Json {
    let kept = [Hint::ReadOnly, Hint::Destructive];
    let others = tool
        .hints()
        .into_iter()
        .flat_map(Json::entries)
        .filter(|(key, _)| kept.iter().all(|&hint| tool.dialect.hint_key(hint) != Some(key)));
    others.for_each(|(key, _)| lose(&format!("hints.{key}")));
    Json::object(kept.into_iter().filter_map(|hint| Some((Dialect::Mcp.hint_key(hint)?, tool.hint(hint)?.into()))))
}
