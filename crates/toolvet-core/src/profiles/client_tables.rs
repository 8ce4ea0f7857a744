//! The facts about MCP clients and local or compatible runtimes. `owner/repo#N` is an issue or pull request on GitHub.

use crate::catalog::client::Client;
use crate::language::name_rule::NameRule;
use crate::profiles::checks::Check::{self, *};
use crate::profiles::checks::Limit;
use crate::profiles::schema_checks::Measure;
use crate::profiles::schema_checks::NodeCheck::*;
use crate::profiles::{Entry, Outcome};
use crate::schema::pattern::Feature;

const READ: &str = "2026-12-26";

pub(super) const fn rejected(check: Check, source: &'static str) -> Entry {
    Entry::new(check, Outcome::Rejected, source, READ)
}

const fn ignored(check: Check, source: &'static str) -> Entry {
    Entry::new(check, Outcome::Ignored, source, READ)
}

pub(super) const fn disputed(check: Check, source: &'static str) -> Entry {
    Entry::new(check, Outcome::Disputed, source, READ)
}

const fn name_with_prefix(client: Client) -> Check {
    PrefixedName(client, client.most_name_chars().expect("its limit is known"))
}

const CLAUDE_CODE_DOCS: &str = "Claude Code's MCP guide";
const CLAUDE_CODE_CUT: &str = "anthropics/claude-code#41593; 4,096 from version 2.1.296";
const VSCODE_SCHEMAS: &str = "microsoft/vscode-copilot-chat, toolSchemaNormalizer.ts";
const COPILOT_STUDIO_DOCS: &str = "Copilot Studio's MCP troubleshooting page; microsoft/cat-agent-skills#316";
const LLAMA_CPP_SOURCE: &str = "ggml-org/llama.cpp, common/json-schema.cpp";
const LLAMA_CPP_PATTERNS: &str = "ggml-org/llama.cpp#26930 and #27580, on builds of August 2026";
const MOONSHOT_DOCS: &str = "MoonshotAI/walle, validation-principles.md";
const UNIONS: &[&str] = &["oneOf", "anyOf", "allOf"];

pub(super) static CLAUDE_CODE: &[Entry] = &[
    rejected(name_with_prefix(Client::CLAUDE_CODE), CLAUDE_CODE_DOCS),
    rejected(Each(RootPropertyName(NameRule { marks: "_-.", most: 64, letter_first: false })), CLAUDE_CODE_DOCS),
    ignored(DescriptionOver(2048), CLAUDE_CODE_CUT),
    ignored(Request(Limit::Instructions(2048)), CLAUDE_CODE_CUT),
    ignored(
        RootKeywords(UNIONS),
        "Claude Code's MCP guide: flattened, or else the tool is dropped (anthropics/claude-code#95504)",
    ),
];

pub(super) static CLAUDE_DESKTOP: &[Entry] = &[
    rejected(Name(NameRule { marks: "_-", most: 64, letter_first: false }), "l22-io/orchard-mcp#14"),
    rejected(OutputDraftSeven, "ankimcp/anki-mcp-server-addon#75"),
    disputed(TitleOrHintMissing, "compiler-explorer/compiler-explorer#8697, for the directory"),
];

pub(super) static CURSOR: &[Entry] = &[
    rejected(name_with_prefix(Client::CURSOR), "ComposioHQ/composio#2788"),
    disputed(Request(Limit::Tools(40)), "anyproto/anytype-mcp#5; 80 in Snowflake-Labs/mcp#77; both of 2025"),
];

pub(super) static VSCODE: &[Entry] = &[
    rejected(InvalidDraftSeven, VSCODE_SCHEMAS),
    rejected(Each(EnumRepeats), "postmanlabs/postman-mcp-server#106"),
    rejected(Each(EmptyList(&["enum"])), VSCODE_SCHEMAS),
    rejected(Each(ArrayWithoutItems), VSCODE_SCHEMAS),
    rejected(Request(Limit::Tools(128)), "microsoft/vscode-copilot-release#11653, unless it groups them"),
    ignored(name_with_prefix(Client::VS_CODE), "microsoft/vscode, mcpTypes.ts"),
    ignored(RootKeywords(&["oneOf", "anyOf", "allOf", "not", "if", "then", "else"]), VSCODE_SCHEMAS),
];

pub(super) static CODEX: &[Entry] = &[
    ignored(CompactedByCodex(5000), "openai/codex#43902, and json_schema/compaction.rs"),
    disputed(PrefixedName(Client::CODEX, 64), "openai/codex#1289: cut, with a hash; 128 in newer versions"),
];

pub(super) static GEMINI_CLI: &[Entry] = &[
    rejected(Request(Limit::Tools(512)), "google-genai 3.12.0"),
    ignored(name_with_prefix(Client::GEMINI_CLI), "google-gemini/gemini-cli, generateValidName"),
];

pub(super) static CHATGPT: &[Entry] = &[
    rejected(
        HintsMissing(&["readOnlyHint", "destructiveHint", "openWorldHint"]),
        "OpenAI's plugin guidelines, for the directory",
    ),
    disputed(SchemaBytesOver(20_000), "directus/mcp#14, which gives 5,000 tokens"),
];

pub(super) static COPILOT_STUDIO: &[Entry] = &[
    rejected(Each(NumberFrom { keywords: &["exclusiveMinimum"], least: f64::MIN, depth: 0 }), "mondaycom/mcp#334"),
    rejected(Each(Keywords(&["$ref"])), COPILOT_STUDIO_DOCS),
    rejected(OutputRef, COPILOT_STUDIO_DOCS),
    ignored(Each(TypeList), COPILOT_STUDIO_DOCS),
    disputed(
        Each(NumberFrom { keywords: &["exclusiveMaximum"], least: f64::MIN, depth: 0 }),
        "by its likeness to mondaycom/mcp#334",
    ),
];

pub(super) static LLAMA_CPP: &[Entry] = &[
    rejected(
        Each(NumberFrom { keywords: &["maxLength"], least: 2000.0, depth: 2 }),
        "openclaw/openclaw#117070 and ggml-org/llama.cpp#25746, on builds before September 2026",
    ),
    rejected(Each(Pattern(Feature::Unanchored)), LLAMA_CPP_PATTERNS),
    rejected(Each(Pattern(Feature::ClassEscape)), LLAMA_CPP_PATTERNS),
    rejected(Each(BooleanSchema), LLAMA_CPP_SOURCE),
    rejected(Each(UnresolvedRef), LLAMA_CPP_SOURCE),
    rejected(Each(EmptyList(&["enum", "anyOf", "oneOf", "type"])), LLAMA_CPP_SOURCE),
    disputed(
        Each(NumberFrom { keywords: &["minLength", "minItems", "maxItems"], least: 2000.0, depth: 0 }),
        "ggml-org/llama.cpp#27087",
    ),
];

pub(super) static XAI: &[Entry] = &[
    rejected(Each(SlashInEnum), "NousResearch/hermes-agent#28021"),
    rejected(RootBranchNotObject, "router-for-me/CLIProxyAPI#4397"),
    rejected(Request(Limit::Tools(200)), "router-for-me/CLIProxyAPI#5214; 350 in github/copilot-cli#4836"),
    disputed(RootKeywords(&["oneOf", "anyOf"]), "lidge-jun/opencodex#1726, against chenyme/grok2api#1029"),
];

pub(super) static MOONSHOT: &[Entry] = &[
    rejected(RootNotObject, "14790897/MiqroForge-Desktop#1165"),
    rejected(Each(NotOneSchema), MOONSHOT_DOCS),
    rejected(Each(EmptyList(&["enum", "anyOf"])), MOONSHOT_DOCS),
    rejected(Each(UnresolvedRef), MOONSHOT_DOCS),
    rejected(Each(RefOutsideDefs), "vercel/ai#18921"),
    rejected(RequiredCycle, MOONSHOT_DOCS),
    rejected(SchemaBytesOver(120_000), MOONSHOT_DOCS),
    rejected(Over(Measure::Levels, 30), MOONSHOT_DOCS),
    rejected(Over(Measure::Properties, 3000), MOONSHOT_DOCS),
    rejected(Over(Measure::EnumValues, 1000), MOONSHOT_DOCS),
    disputed(
        Name(NameRule { marks: "_-", most: 128, letter_first: true }),
        "MoonshotAI/kimi-cli#2531, for the first character",
    ),
    disputed(Each(AnyOfBesideShape), "nicobailon/pi-subagents#127; its validator has taken it since September 2026"),
    disputed(Each(BesideRef(&["description", "default"])), "MoonshotAI/kimi-code#1610; likewise"),
    disputed(Each(UndeclaredRequired), "vercel/ai#18921; likewise"),
];
