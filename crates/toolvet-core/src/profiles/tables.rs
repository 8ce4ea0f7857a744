//! The facts about providers, and every target. `owner/repo#N` is an issue or pull request on GitHub.

use crate::language::name_rule::NameRule;
use crate::profiles::checks::Check::{self, *};
use crate::profiles::checks::Limit;
use crate::profiles::client_tables as clients;
use crate::profiles::directories;
use crate::profiles::schema_checks::Measure;
use crate::profiles::schema_checks::NodeCheck::*;
use crate::profiles::{Entry, GeminiForms, Outcome, Target};
use crate::schema::pattern::Feature;

const READ: &str = "2026-12-25";

const fn rejected(check: Check, source: &'static str) -> Entry {
    Entry::new(check, Outcome::Rejected, source, READ)
}

const fn ignored(check: Check, source: &'static str) -> Entry {
    Entry::new(check, Outcome::Ignored, source, READ)
}

const fn disputed(check: Check, source: &'static str) -> Entry {
    Entry::new(check, Outcome::Disputed, source, READ)
}

const fn name(marks: &'static str, most: usize) -> NameRule {
    NameRule { marks, most, letter_first: false }
}

const MCP_SPEC: &str = "MCP specification 2026-07-28";
const MCP_SDK: &str = "@modelcontextprotocol/sdk 1.32.3";
const OPENAI_DOCS: &str = "OpenAI structured outputs guide";
const OPENAI_JS: &str = "openai 6.49.0 for JavaScript";
const ANTHROPIC_DOCS: &str = "Anthropic structured outputs schema rules";
const GEMINI_DOCS: &str = "Gemini API reference, Schema";
const GEMINI_SDK: &str = "google-genai 3.12.0";
const BOTOCORE: &str = "botocore 1.45.8";

const OPENAI_FORMATS: &[&str] = &["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];
const ANTHROPIC_FORMATS: &[&str] =
    &["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid", "uri"];

/// What a client on the official TypeScript SDK cannot load.
pub(super) static MCP_LOADING: &[Entry] = &[
    rejected(SchemaMissing, MCP_SDK),
    rejected(RootNotObject, "anthropics/claude-code#88049"),
    rejected(InvalidByOwnDraft, MCP_SPEC),
    rejected(
        NullFields(&["description", "title", "annotations", "outputSchema", "icons", "execution", "_meta"]),
        MCP_SDK,
    ),
    rejected(McpFieldShapes, MCP_SDK),
    rejected(BooleanRootProperty, "anomalyco/opencode#49464"),
    rejected(OutputSchemaBroken, "google-labs-code/stitch-sdk#367"),
    rejected(OutputRootNotObject, "@modelcontextprotocol/sdk 1.32.3, though protocol 2026-07-28 allows it"),
];

static MCP: &[Entry] = &[
    rejected(McpHeaders, MCP_SPEC),
    ignored(DescriptionOver(2048), "anthropics/claude-code#87650, on Claude Code"),
    disputed(Name(name("_-.", 128)), "MCP specification 2026-07-28 (SHOULD)"),
    disputed(Request(Limit::SameName), "MCP specification 2026-07-28 (SHOULD NOT)"),
    disputed(OutputDraftSeven, "ankimcp/anki-mcp-server-addon#75, on Claude Desktop"),
];

static OPENAI: &[Entry] = &[
    rejected(Name(name("_-", 64)), "openai/codex#8174"),
    rejected(Request(Limit::Tools(128)), "obot-platform/mcp-catalog#516"),
    rejected(RootNotObject, "goruck/home-generative-agent#545"),
    rejected(RootKeywords(&["oneOf", "anyOf", "allOf", "enum", "const", "not"]), "goruck/home-generative-agent#545"),
    rejected(RootWithoutProperties, "inboxapi/cli#106"),
    rejected(Each(ArrayWithoutItems), "garrytan/gbrain#831"),
    rejected(Invalid2020, "shopware/shopware#18722"),
    rejected(Each(Pattern(Feature::NotInPython)), "BerriAI/litellm#40485"),
];

static OPENAI_DOUBTS: &[Entry] = &[disputed(Each(Pattern(Feature::Lookaround)), "tombii/better-ccflare#357")];

static OPENAI_STRICT: &[Entry] = &[
    rejected(Each(OpenObject), OPENAI_DOCS),
    rejected(Each(OptionalProperty), OPENAI_DOCS),
    rejected(Each(UndeclaredRequired), OPENAI_JS),
    rejected(
        Each(Keywords(&["allOf", "not", "if", "then", "else", "dependentRequired", "dependentSchemas"])),
        OPENAI_DOCS,
    ),
    rejected(Each(Keywords(&["oneOf"])), "ai-dynamo/dynamo#15153"),
    rejected(Each(Untyped), "1jehuang/jcode#713"),
    rejected(Each(Pattern(Feature::Lookaround)), "vercel/ai#21037"),
    rejected(
        Each(Keywords(&[
            "propertyNames",
            "uniqueItems",
            "contains",
            "minContains",
            "maxContains",
            "minProperties",
            "maxProperties",
            "prefixItems",
            "additionalItems",
            "unevaluatedItems",
            "unevaluatedProperties",
            "dependencies",
            "contentEncoding",
            "contentMediaType",
            "contentSchema",
            "$anchor",
            "$dynamicAnchor",
            "$dynamicRef",
            "$recursiveAnchor",
            "$recursiveRef",
        ])),
        OPENAI_JS,
    ),
    rejected(Each(UnresolvedRef), OPENAI_JS),
    rejected(Each(FormatOutside(OPENAI_FORMATS)), "1jehuang/jcode#543"),
    rejected(Over(Measure::Properties, 5000), OPENAI_DOCS),
    rejected(Over(Measure::Levels, 10), OPENAI_DOCS),
    rejected(Over(Measure::EnumValues, 1000), OPENAI_DOCS),
    rejected(Over(Measure::Characters, 120_000), OPENAI_DOCS),
    rejected(Each(LongEnum { values: 250, characters: 15_000 }), OPENAI_DOCS),
    disputed(Each(Keywords(&["patternProperties"])), OPENAI_JS),
    disputed(Each(Keywords(&["default"])), "camel-ai/camel#3001"),
    disputed(Each(BesideRef(&[])), "modelcontextprotocol/typescript-sdk#1082"),
    disputed(Each(DeepRef), "modelcontextprotocol/typescript-sdk#1082"),
];

static ANTHROPIC_TOOLS: &[Entry] = &[
    rejected(Name(name("_-", 128)), "anthropics/claude-code#96152"),
    rejected(Request(Limit::SameName), "danny-avila/LibreChat#13162"),
    rejected(SchemaMissing, "anthropic 2.25.0"),
    rejected(RootNotObject, "anthropic 2.25.0"),
    rejected(RootKeywords(&["oneOf", "anyOf", "allOf"]), "makenotion/notion-mcp-server#341"),
    rejected(Each(RootPropertyName(name("_-.", 64))), "decocms/studio#6874"),
    rejected(Invalid2020, "Dokploy/mcp#74"),
    rejected(InvalidExamples, "anthropic 2.25.0"),
    rejected(DeferredAndCached, "router-for-me/CLIProxyAPI#4561"),
    disputed(NamesDraftSeven, "anthropics/claude-code#586; likely harmless alone"),
];

static ANTHROPIC_STRICT: &[Entry] = &[
    rejected(Each(OpenObject), ANTHROPIC_DOCS),
    rejected(
        Each(Keywords(&[
            "minimum",
            "maximum",
            "exclusiveMinimum",
            "exclusiveMaximum",
            "multipleOf",
            "minLength",
            "maxLength",
            "maxItems",
            "uniqueItems",
            "contains",
            "minContains",
            "maxContains",
            "prefixItems",
            "unevaluatedItems",
            "oneOf",
            "not",
        ])),
        ANTHROPIC_DOCS,
    ),
    rejected(Each(MinItemsOverOne), ANTHROPIC_DOCS),
    rejected(Recursion, ANTHROPIC_DOCS),
    rejected(Each(UnresolvedRef), ANTHROPIC_DOCS),
    rejected(Each(ContainerInEnum), ANTHROPIC_DOCS),
    rejected(Each(AnyOfBesideShape), ANTHROPIC_DOCS),
    rejected(Each(UnmergeableAllOf), ANTHROPIC_DOCS),
    rejected(Each(FormatOutside(ANTHROPIC_FORMATS)), ANTHROPIC_DOCS),
    rejected(Each(Pattern(Feature::Lookaround)), ANTHROPIC_DOCS),
    rejected(Each(Pattern(Feature::Backreference)), ANTHROPIC_DOCS),
    rejected(Each(Pattern(Feature::WordBoundary)), ANTHROPIC_DOCS),
    rejected(Request(Limit::StrictTools(20)), ANTHROPIC_DOCS),
    rejected(Request(Limit::OptionalParams(24)), ANTHROPIC_DOCS),
    rejected(Request(Limit::UnionParams(16)), ANTHROPIC_DOCS),
    ignored(Each(ClosedAndEmpty), ANTHROPIC_DOCS),
    disputed(Each(Pattern(Feature::LargeRepeat)), "Anthropic structured outputs schema rules, which give no number"),
];

static GEMINI_TOOLS: &[Entry] = &[
    rejected(Name(NameRule { marks: "_-.:", most: 128, letter_first: true }), "Finerestaurant/kicad-mcp-python#2"),
    rejected(Request(Limit::SameName), "baguskto/threads-mcp#1"),
    rejected(Request(Limit::Tools(512)), GEMINI_SDK),
    rejected(BothGeminiFields, GEMINI_SDK),
    disputed(Request(Limit::Tools(128)), "Vertex AI function calling reference"),
    disputed(Name(NameRule { marks: "_-.:", most: 64, letter_first: true }), "Vertex AI function calling guide"),
    disputed(Over(Measure::MaxItems, 960), "googleapis/python-genai#2170"),
    disputed(DescriptionMissing, "Gemini API reference, against google-genai 3.12.0"),
];

pub(crate) static GEMINI_SCHEMA: &[Entry] = &[
    rejected(
        Each(KeywordsOutside(&[
            "type",
            "description",
            "properties",
            "required",
            "title",
            "default",
            "enum",
            "items",
            "anyOf",
            "format",
            "nullable",
            "minItems",
            "maxItems",
            "minProperties",
            "maxProperties",
            "minimum",
            "maximum",
            "minLength",
            "maxLength",
            "pattern",
            "example",
            "propertyOrdering",
        ])),
        GEMINI_DOCS,
    ),
    rejected(Each(TypeList), "zed-industries/zed#44875"),
    rejected(Each(NotOneSchema), GEMINI_DOCS),
    rejected(Each(ArrayWithoutItems), "NousResearch/hermes-agent#71804"),
    rejected(Each(EnumNotText), "weave-os/router#952"),
    rejected(Each(UndeclaredRequired), "probelabs/probe#569"),
    rejected(Each(KeywordOnWrongType), "anomalyco/opencode#11888"),
    rejected(InvalidForGemini, GEMINI_SDK),
    ignored(Each(Keywords(&["default"])), GEMINI_DOCS),
    ignored(Each(FormatOutside(&["enum", "date-time", "int32", "int64", "float", "double"])), GEMINI_DOCS),
    disputed(Each(QuotedNumberEnum), "google-genai 3.12.0, against decolua/9router#380"),
    disputed(Each(BesideAnyOf), "vercel/ai#19000"),
    disputed(Each(PropertyName(NameRule { marks: "_", most: 64, letter_first: true })), GEMINI_SDK),
    disputed(Each(Untyped), GEMINI_DOCS),
    disputed(Over(Measure::Levels, 32), "Vertex AI function calling guide"),
    disputed(Each(EmptyObject), "CherryHQ/cherry-studio#3270"),
];

static GEMINI_JSON_SCHEMA: &[Entry] = &[
    rejected(RootNotObject, GEMINI_SDK),
    disputed(RequiredCycle, "juspay/juspay-mcp#132"),
    disputed(Each(BesideRef(&["description", "default"])), "anomalyco/opencode#12295"),
];

pub(crate) static GEMINI_INTERACTIONS: &[Entry] = &[ignored(
    Each(Keywords(&[
        "minLength",
        "maxLength",
        "minProperties",
        "maxProperties",
        "uniqueItems",
        "contains",
        "minContains",
        "maxContains",
    ])),
    GEMINI_SDK,
)];

static BEDROCK: &[Entry] = &[
    rejected(Name(name("_-", 64)), BOTOCORE),
    rejected(DescriptionEmpty, "anomalyco/opencode#48582"),
    rejected(SchemaMissing, BOTOCORE),
    rejected(RootNotObject, "kirodotdev/Kiro#10270"),
    rejected(RootKeywords(&["oneOf", "anyOf", "allOf"]), "zereight/gitlab-mcp#550, on Claude models"),
    rejected(Each(RootPropertyName(name("_-.", 64))), "zereight/gitlab-mcp#550, on Claude models"),
    rejected(Invalid2020, "zereight/gitlab-mcp#550, on Claude models"),
    rejected(Request(Limit::SameName), "danny-avila/LibreChat#13162, on Claude models"),
];

const GEMINI_FORMS: GeminiForms = GeminiForms {
    json_schema: &[GEMINI_TOOLS, GEMINI_JSON_SCHEMA],
    interactions: &[GEMINI_TOOLS, GEMINI_JSON_SCHEMA, GEMINI_INTERACTIONS],
};

const PLAIN: Target =
    Target { id: "", tables: &[], if_strict: &[], strict: false, gemini: None, orders_required: false, remark: None };

pub(crate) static ALL: [Target; 20] = [
    Target { id: "mcp", tables: &[MCP_LOADING, MCP], ..PLAIN },
    Target {
        id: "openai",
        tables: &[OPENAI, OPENAI_DOUBTS],
        if_strict: &[OPENAI_STRICT],
        orders_required: true,
        ..PLAIN
    },
    Target {
        id: "openai-strict",
        tables: &[OPENAI],
        if_strict: &[OPENAI_STRICT],
        strict: true,
        orders_required: true,
        ..PLAIN
    },
    Target { id: "anthropic", tables: &[ANTHROPIC_TOOLS], if_strict: &[ANTHROPIC_STRICT], ..PLAIN },
    Target {
        id: "anthropic-strict",
        tables: &[ANTHROPIC_TOOLS],
        if_strict: &[ANTHROPIC_STRICT],
        strict: true,
        ..PLAIN
    },
    Target { id: "gemini", tables: &[GEMINI_TOOLS, GEMINI_SCHEMA], gemini: Some(GEMINI_FORMS), ..PLAIN },
    Target { id: "gemini-json-schema", tables: GEMINI_FORMS.json_schema, gemini: Some(GEMINI_FORMS), ..PLAIN },
    Target { id: "bedrock", tables: &[BEDROCK], if_strict: &[ANTHROPIC_STRICT], ..PLAIN },
    Target { id: "claude-code", tables: &[MCP_LOADING, clients::CLAUDE_CODE], ..PLAIN },
    Target { id: "claude-desktop", tables: &[MCP_LOADING, clients::CLAUDE_DESKTOP], ..PLAIN },
    Target { id: "claude-directory", tables: &[MCP_LOADING, directories::CLAUDE], ..PLAIN },
    Target { id: "cursor", tables: &[MCP_LOADING, clients::CURSOR], ..PLAIN },
    Target { id: "vscode", tables: &[clients::VSCODE], ..PLAIN },
    Target { id: "codex", tables: &[clients::CODEX], ..PLAIN },
    Target { id: "gemini-cli", tables: &[MCP_LOADING, GEMINI_JSON_SCHEMA, clients::GEMINI_CLI], ..PLAIN },
    Target {
        id: "chatgpt",
        tables: &[clients::CHATGPT, directories::CHATGPT],
        remark: Some("for its directory only"),
        ..PLAIN
    },
    Target { id: "copilot-studio", tables: &[clients::COPILOT_STUDIO], ..PLAIN },
    Target { id: "llama-cpp", tables: &[clients::LLAMA_CPP], ..PLAIN },
    Target { id: "xai", tables: &[clients::XAI], ..PLAIN },
    Target { id: "moonshot", tables: &[clients::MOONSHOT], ..PLAIN },
];
