//! The forms that a tool can be written in, and what each can hold. Rules ask here and never name a wrapper key.

use crate::syntax::json::Json;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Mcp,
    WebMcp,
    Toolmark,
    OpenAi,
    Anthropic,
    Gemini,
    /// Gemini's Interactions API: OpenAI's flat shape, with JSON Schema.
    GeminiInteractions,
    Bedrock,
    /// A bundle's manifest, which lists tools and leaves their schemas to the server.
    Manifest,
    /// A framework's function, read from source: MCP's keys, and no hints.
    Function,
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

/// Whether a `type` is `function`, or a slip for it.
pub(crate) fn resembles_function(kind: &str) -> bool {
    strsim::damerau_levenshtein(&kind.to_ascii_lowercase(), "function") <= 2
}

/// The key that a tool's own fields are wrapped in.
pub(crate) fn wrapper(entry: &Json) -> Option<&'static str> {
    WRAPPERS.into_iter().find(|key| !entry.has("name") && entry.get(key).is_some_and(Json::is_object))
}

/// The names that a snapshot records for dialects that cannot be recognised from a tool's entry.
const SNAPSHOT_NAMES: [(Dialect, &str); 5] = [
    (Dialect::Function, "function"),
    (Dialect::WebMcp, "webmcp"),
    (Dialect::Gemini, "gemini"),
    (Dialect::GeminiInteractions, "gemini-interactions"),
    (Dialect::Manifest, "mcpb"),
];

impl Dialect {
    pub(crate) fn named(name: &str) -> Option<Self> {
        SNAPSHOT_NAMES.iter().find(|(_, known)| *known == name).map(|(dialect, _)| *dialect)
    }

    pub(crate) fn name(self) -> Option<&'static str> {
        SNAPSHOT_NAMES.iter().find(|(dialect, _)| *dialect == self).map(|(_, name)| *name)
    }

    /// Recognises the dialect of an entry. `None` if the entry does not show it, as when it has only a name and a
    /// description.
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
            Self::OpenAi | Self::Gemini | Self::GeminiInteractions => "parameters",
            Self::Anthropic => "input_schema",
            Self::Mcp | Self::WebMcp | Self::Toolmark | Self::Bedrock | Self::Manifest | Self::Function => {
                "inputSchema"
            }
        }
    }

    /// Whether the form lets a tool go without a schema.
    pub(crate) fn schema_is_optional(self) -> bool {
        matches!(
            self,
            Self::OpenAi | Self::Gemini | Self::GeminiInteractions | Self::WebMcp | Self::Manifest | Self::Function
        )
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
