//! The forms that a tool can be written in, and what each can hold. Rules ask here and never name a wrapper key.

use crate::json::Json;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Mcp,
    WebMcp,
    Toolmark,
    OpenAi,
    Anthropic,
    Gemini,
    Bedrock,
}

/// What an author can say about the effect of a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hint {
    ReadOnly,
    Destructive,
    Consequential,
}

const WRAPPERS: [&str; 3] = ["function", "custom", "toolSpec"];
pub(crate) const SCHEMA_KEYS: [&str; 5] =
    ["inputSchema", "input_schema", "parameters", "parametersJsonSchema", "parameters_json_schema"];
pub(crate) const OUTPUT_KEYS: [&str; 5] =
    ["outputSchema", "output_schema", "response", "responseJsonSchema", "response_json_schema"];
const MCP_ONLY_KEYS: [&str; 3] = ["annotations", "_meta", "outputSchema"];

/// The key that a tool's own fields are wrapped in.
pub(crate) fn wrapper(entry: &Json) -> Option<&'static str> {
    WRAPPERS.into_iter().find(|key| !entry.has("name") && entry.get(key).is_some_and(Json::is_object))
}

impl Dialect {
    /// `None` where the entry does not tell, as with a name and a description alone.
    pub(crate) fn of(entry: &Json) -> Option<Self> {
        let shouts = |schema: &Json| schema.text("type") == Some("OBJECT");
        Some(match wrapper(entry) {
            Some("toolSpec") => Self::Bedrock,
            Some(_) => Self::OpenAi,
            None if entry.has("llmName") || entry.has("hints") => Self::Toolmark,
            None if entry.has("inputSchema") || MCP_ONLY_KEYS.iter().any(|key| entry.get(key).is_some()) => Self::Mcp,
            None if entry.has("input_schema") => Self::Anthropic,
            None if SCHEMA_KEYS[3..].iter().any(|key| entry.has(key)) => Self::Gemini,
            None if entry.get("parameters").is_some_and(shouts) => Self::Gemini,
            None if entry.has("parameters") || entry.has("type") => Self::OpenAi,
            None => return None,
        })
    }

    pub(crate) fn schema_key(self) -> &'static str {
        match self {
            Self::OpenAi | Self::Gemini => "parameters",
            Self::Anthropic => "input_schema",
            Self::Mcp | Self::WebMcp | Self::Toolmark | Self::Bedrock => "inputSchema",
        }
    }

    /// Whether leaving the schema out is the form's way to say "no parameters".
    pub(crate) fn schema_is_optional(self) -> bool {
        matches!(self, Self::OpenAi | Self::Gemini | Self::WebMcp)
    }

    pub(crate) fn hints_key(self) -> Option<&'static str> {
        match self {
            Self::Mcp | Self::WebMcp => Some("annotations"),
            Self::Toolmark => Some("hints"),
            _ => None,
        }
    }

    pub(crate) fn hint_key(self, hint: Hint) -> Option<&'static str> {
        match (self, hint) {
            (Self::Mcp | Self::WebMcp, Hint::ReadOnly) => Some("readOnlyHint"),
            (Self::Mcp, Hint::Destructive) => Some("destructiveHint"),
            (Self::WebMcp, Hint::Consequential) => Some("consequentialHint"),
            (Self::Toolmark, Hint::ReadOnly) => Some("readOnly"),
            (Self::Toolmark, Hint::Destructive) => Some("destructive"),
            (Self::Toolmark, Hint::Consequential) => Some("consequential"),
            _ => None,
        }
    }
}
