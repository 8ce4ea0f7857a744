//! Writes tools in another provider's form, and says what that form cannot hold.

use std::collections::BTreeMap;
use std::str::FromStr;

use foldhash::HashMap;

use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::catalog::canonical::{canonical_tool, json_schema};
use crate::catalog::dialect::{Dialect, Hint, OUTPUT_KEYS};
use crate::catalog::tool::{Namespace, Tool};
use crate::language::phrase::{code, code_list, count, unknown};
use crate::profiles::verdict::fits_gemini_parameters;
use crate::syntax::error::Error;
use crate::syntax::json::Json;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    Mcp,
    /// Chat Completions.
    OpenAi,
    OpenAiResponses,
    Anthropic,
    Gemini,
    GeminiInteractions,
    Bedrock,
}

const FORMS: [(&str, Form); 7] = [
    ("mcp", Form::Mcp),
    ("openai", Form::OpenAi),
    ("openai-responses", Form::OpenAiResponses),
    ("anthropic", Form::Anthropic),
    ("gemini", Form::Gemini),
    ("gemini-interactions", Form::GeminiInteractions),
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

pub fn convert(catalogs: &[Catalog], form: Form) -> Converted {
    let mut lost: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    let mut written = Vec::new();
    for catalog in catalogs {
        for tool in &catalog.tools {
            let mut lose = |what: &str| lost.entry(what.into()).or_default().push(tool.name());
            written.push((tool, form.tool(&Subject::new(tool, catalog), &mut lose)));
        }
    }
    let line = |(what, names): (&String, &Vec<&str>)| {
        format!("{what} of {}: {}", count(names.len(), "tool"), code_list(names, 3))
    };
    let mut losses: Vec<String> = lost.iter().map(line).collect();
    let builtins: Vec<_> = catalogs.iter().flat_map(|catalog| &catalog.builtins).collect();
    if !builtins.is_empty() {
        losses.push(format!("provider built-ins: {}", code_list(builtins, 5)));
    }

    let tools = match form {
        Form::OpenAiResponses => in_namespaces(written),
        _ => Json::array(written.into_iter().map(|(_, entry)| entry)),
    };
    let document = match form {
        Form::Gemini => Json::object([("tools", Json::array([Json::object([("functionDeclarations", tools)])]))]),
        Form::Bedrock => Json::object([("toolConfig", Json::object([("tools", tools)]))]),
        _ => Json::object([("tools", tools)]),
    };
    Converted { document, losses }
}

/// Groups the tools by namespace. Each namespace takes the position of its first tool.
fn in_namespaces(written: Vec<(&Tool, Json)>) -> Json {
    let mut groups: Vec<(Option<&Namespace>, Vec<Json>)> = Vec::new();
    let mut places: HashMap<&str, usize> = HashMap::default();
    for (tool, entry) in written {
        let place = tool.namespace_name().map_or(groups.len(), |name| *places.entry(name).or_insert(groups.len()));
        match groups.get_mut(place) {
            Some((_, entries)) => entries.push(entry),
            None => groups.push((tool.namespace.as_deref(), vec![entry])),
        }
    }
    Json::array(groups.into_iter().flat_map(|(namespace, entries)| match namespace {
        Some(Namespace { name, description }) => vec![Json::object([
            ("type", "namespace".into()),
            ("name", name.as_str().into()),
            ("description", description.as_str().into()),
            ("tools", Json::array(entries)),
        ])],
        None => entries,
    }))
}

impl Form {
    /// What the form calls a field other than the name, the description and the schema.
    fn key_for(self, key: &str) -> Option<&str> {
        match (self, key) {
            (Self::Mcp, "title" | "annotations" | "icons" | "_meta" | "execution")
            | (Self::OpenAi | Self::OpenAiResponses | Self::Anthropic | Self::Bedrock, "strict")
            | (Self::OpenAiResponses | Self::Anthropic, "defer_loading")
            | (Self::OpenAiResponses, "allowed_callers" | "async")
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

    /// `lose` is told of each thing that the form cannot hold.
    pub(crate) fn tool(self, subject: &Subject<'_>, lose: &mut dyn FnMut(&str)) -> Json {
        let tool = subject.tool;
        let canonical = canonical_tool(tool);
        let stays_free_text = tool.takes_free_text() && matches!(self, Self::OpenAi | Self::OpenAiResponses);
        let kind = if stays_free_text { "custom" } else { "function" };
        let mut body = Json::object(
            matches!(self, Self::OpenAiResponses | Self::GeminiInteractions).then(|| ("type", kind.into())),
        );

        let llm_name = canonical.text("llmName").filter(|_| self != Self::Mcp);
        match tool.namespace_name().filter(|_| tool.has_namesake && self != Self::OpenAiResponses) {
            Some(namespace) => body.set("name", format!("{namespace}_{}", tool.name())),
            None => body.set("name", llm_name.unwrap_or(tool.name())),
        }
        if !tool.description().is_empty() {
            body.set("description", tool.description());
        }
        if !stays_free_text {
            self.set_schema(&mut body, subject, canonical.field("inputSchema"), lose);
        }

        for (key, value) in canonical.entries().filter(|(_, value)| !value.is_null()) {
            match (key, self.key_for(key)) {
                ("name" | "description" | "inputSchema" | "type", _) => {}
                ("llmName", _) if llm_name.is_some() => {}
                ("namespace", _) if self == Self::OpenAiResponses => {}
                ("format", _) if stays_free_text => body.set(key, self.text_format(value)),
                ("hints", _) if self == Self::Mcp && tool.dialect == Dialect::Toolmark => {
                    body.set("annotations", annotations(tool, lose))
                }
                (_, Some("outputSchema")) => body.set("outputSchema", json_schema(tool, value)),
                (_, Some(key)) => body.set(key, value.clone()),
                (_, None) => lose(&code(key)),
            }
        }
        // With no `strict`, Responses makes the schema strict where it can, and so requires every parameter.
        let was_for_responses = tool.dialect == Dialect::OpenAi && tool.entry.has("type") && tool.entry.has("name");
        if self == Self::OpenAiResponses && !stays_free_text && !body.has("strict") && !was_for_responses {
            body.set("strict", false);
        }
        match self {
            Self::OpenAi => Json::object([("type", kind.into()), (kind, body)]),
            Self::Bedrock => Json::object([("toolSpec", body)]),
            _ => body,
        }
    }

    fn set_schema(self, body: &mut Json, subject: &Subject<'_>, schema: Option<&Json>, lose: &mut dyn FnMut(&str)) {
        let tool = subject.tool;
        let mut made = Json::object([("type", "object".into()), ("properties", Json::object([]))]);
        if tool.takes_free_text() {
            lose("the free-text input, now the string `input`,");
            made.set("properties", Json::object([("input", Json::object([("type", "string".into())]))]));
            made.set("required", Json::array(["input"]));
        } else if tool.dialect == Dialect::Manifest && schema.is_none() {
            lose("the parameters, which only the server knows,");
        }
        let json_schema = schema.cloned().unwrap_or(made);
        match self {
            Self::Mcp => body.set("inputSchema", json_schema),
            Self::OpenAi | Self::OpenAiResponses | Self::GeminiInteractions => body.set("parameters", json_schema),
            Self::Anthropic => body.set("input_schema", json_schema),
            Self::Bedrock => body.set("inputSchema", Json::object([("json", json_schema)])),
            Self::Gemini => match tool.schema() {
                Some(own) if fits_gemini_parameters(subject) => body.set("parameters", own.clone()),
                None if !tool.takes_free_text() => {}
                _ => body.set("parametersJsonSchema", json_schema),
            },
        }
    }

    /// Chat Completions keeps a custom tool's grammar one level deeper than Responses does.
    fn text_format(self, format: &Json) -> Json {
        if format.text("type") != Some("grammar") {
            return format.clone();
        }
        let fields = format
            .get("grammar")
            .unwrap_or(format)
            .entries()
            .filter(|(key, _)| *key != "type")
            .map(|(key, value)| (key, value.clone()));
        let kind = ("type", "grammar".into());
        match self {
            Self::OpenAi => Json::object([kind, ("grammar", Json::object(fields))]),
            _ => Json::object([kind].into_iter().chain(fields)),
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
    for (key, _) in others {
        lose(&code(format!("hints.{key}")));
    }
    Json::object(kept.into_iter().filter_map(|hint| Some((Dialect::Mcp.hint_key(hint)?, tool.hint(hint)?.into()))))
}
