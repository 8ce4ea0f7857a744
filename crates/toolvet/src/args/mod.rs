//! The command line.

mod trial;

use std::num::NonZeroU16;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use toolvet_core::catalog::client::Client;
use toolvet_core::profiles::convert::Form;

pub(crate) use self::trial::{ApiName, Asking, Improve, ModelChoice, Requests, Trial, TrialFormat};

/// A linter for the tools that LLM agents call.
#[derive(Parser)]
#[command(
    name = "toolvet",
    version,
    after_help = "Exit codes: 0 passed, 1 the gate failed, 2 bad usage, bad input or a failure to run."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find what will make a model pick wrongly, or a provider refuse the request
    Check(Box<Check>),
    /// Score each tool from 0 to 100, with every deduction
    Score(Score),
    /// Show or apply mechanical fixes, or convert to another provider's form
    Fix(Fix),
    /// See which tool a real model picks for each request, and whether a new version does better
    Trial(Box<Trial>),
    /// Have a model rewrite descriptions, and keep only what it then picks better with
    Improve(Box<Improve>),
    /// Write a file of requests for `trial`, by a model or from logs
    Requests(Box<Requests>),
    /// Save any source as a stable, sorted snapshot
    Dump(Dump),
    /// Say what changed between two sources, OLD then NEW, and what breaks callers
    Diff(Diff),
    /// Choose a threshold from pairs known to be confusable and known to be fine
    Calibrate(Calibrate),
    /// Show which recorded tool choices were close
    Margins(Margins),
    /// List the rules, or explain one
    Rule(Rule),
    /// Open the web page, with any source loaded
    Ui(Ui),
    /// Sign in to a hosted MCP server, in a browser
    Login(Login),
    /// Delete the sign-in to a server, and have the server revoke it
    Logout { url: String },
    /// Set this project up: a config, a baseline of its findings, and if asked a workflow, a hook and a skill
    Init(Init),
    /// Serve editors over the Language Server Protocol, on stdio
    Lsp {
        /// Accepted because some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Run an older tool's command line: `compat toolmark lint …` or `compat agentfootprint …`
    Compat {
        #[arg(value_parser = ["toolmark", "agentfootprint"])]
        tool: String,
    },
}

#[derive(Args, Default)]
#[command(next_help_heading = "Sources")]
pub(crate) struct Sources {
    /// Source files, files of JSON, JSON Lines or YAML, or folders; `-` is stdin [default: the project in this folder]
    #[arg(value_name = "INPUT")]
    pub(crate) inputs: Vec<String>,
    /// The same as an INPUT
    #[arg(long, value_name = "FILE")]
    pub(crate) manifest: Vec<String>,
    /// A web page with toolmark's test hook or WebMCP tools
    #[arg(long)]
    pub(crate) url: Vec<String>,
    /// A Playwright storage state, for pages behind a login
    #[arg(long, value_name = "FILE")]
    pub(crate) storage_state: Option<PathBuf>,
    /// The Chrome, Chromium or Edge to run [env: TOOLVET_BROWSER]
    #[arg(long, value_name = "PATH")]
    pub(crate) browser: Option<PathBuf>,
    /// An MCP server over Streamable HTTP, or HTTP+SSE
    #[arg(long, value_name = "URL")]
    pub(crate) mcp: Vec<String>,
    /// A header for --mcp. ${NAME} in it is read from the environment
    #[arg(long, value_name = "NAME: VALUE", env = "TOOLVET_HEADERS", hide_env_values = true, value_delimiter = '\n')]
    pub(crate) header: Vec<String>,
    /// A client's config: starts every server in it, and checks them as one catalog
    #[arg(long, value_name = "FILE")]
    pub(crate) mcp_config: Vec<String>,
    /// Whose config it is, where its path does not tell. Alone: start the servers in that client's usual files
    #[arg(long, value_parser = client())]
    pub(crate) client: Option<Client>,
    /// A source named in the config
    #[arg(long, value_name = "NAME")]
    pub(crate) source: Vec<String>,
    /// How long a page or a server may take [default: 30], or one call to a model in a trial [default: 120]
    #[arg(long, value_name = "SECONDS")]
    pub(crate) timeout: Option<f64>,
    /// Treat all sources as one catalog
    #[arg(long)]
    pub(crate) merge: bool,
    /// Point at where each tool is written in this folder's source
    #[arg(long, value_name = "DIR")]
    pub(crate) source_root: Option<PathBuf>,
    /// An MCP server to start, over stdio
    #[arg(last = true, value_name = "COMMAND")]
    pub(crate) command: Vec<String>,
}

fn client() -> impl TypedValueParser<Value = Client> {
    PossibleValuesParser::new(Client::ids()).try_map(|id| Client::named(&id).ok_or("unknown client"))
}

#[derive(Args, Default)]
#[command(next_help_heading = "Config")]
pub(crate) struct ConfigFile {
    /// The config to use, in place of the nearest toolvet.toml or pyproject.toml
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// Use no config file
    #[arg(long, conflicts_with = "config")]
    pub(crate) no_config: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(crate) struct Rules {
    /// Run only these rules; `default` is the default set, and `all` every rule
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    pub(crate) select: Vec<String>,
    /// Do not run these rules
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    pub(crate) ignore: Vec<String>,
    /// A provider or client that must accept the tools: mcp, openai, openai-strict, anthropic, anthropic-strict, gemini,
    /// gemini-json-schema, bedrock, claude-code, claude-desktop, claude-directory, cursor, vscode, codex, gemini-cli, chatgpt, copilot-studio,
    /// llama-cpp, xai or moonshot
    #[arg(long, value_delimiter = ',')]
    pub(crate) target: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Similarity")]
pub(crate) struct Embedding {
    /// builtin (the default), minilm, mock, openai:MODEL, or a folder with a model
    #[arg(long, value_name = "NAME")]
    pub(crate) embedder: Option<String>,
    /// The base URL for openai:MODEL [default: https://api.openai.com/v1]
    #[arg(long, value_name = "URL")]
    pub(crate) embedder_url: Option<String>,
    /// How many texts go in one request to openai:MODEL [default: 64]
    #[arg(long, value_name = "N")]
    pub(crate) embedder_batch: Option<NonZeroU16>,
    /// Neither read nor write cached vectors and answers
    #[arg(long)]
    pub(crate) no_cache: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum CheckFormat {
    #[default]
    Text,
    Concise,
    Agent,
    Json,
    Sarif,
    Github,
    Junit,
    Markdown,
    Html,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Args)]
pub(crate) struct Check {
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: CheckFormat,
    /// Show every finding in full
    #[arg(long, short)]
    pub(crate) verbose: bool,
    /// Show the advice too, which the formats text and agent otherwise only count
    #[arg(long)]
    pub(crate) advice: bool,
    /// Warnings fail the run too
    #[arg(long)]
    pub(crate) strict: bool,
    /// The most tools in one catalog [default: 40]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) budget: Option<u32>,
    /// How many pairs to show for each catalog [default: 10]
    #[arg(long, value_name = "N")]
    pub(crate) top: Option<usize>,
    /// Fail on pairs whose similarity reaches this
    #[arg(long, value_name = "0..1")]
    pub(crate) threshold: Option<f64>,
    /// Mark pairs this close under the threshold [default: 0.05]
    #[arg(long, value_name = "0..1")]
    pub(crate) watch_band: Option<f64>,
    /// Count the tokens that the tools take, by cause, and say what can be saved
    #[arg(long)]
    pub(crate) tokens: bool,
    /// Fail if a catalog takes more tokens
    #[arg(long, value_name = "N")]
    pub(crate) token_budget: Option<usize>,
    /// Fail if any tool scores less
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100))]
    pub(crate) min_score: Option<u32>,
    /// Leave out the findings that this file accepts
    #[arg(long, value_name = "FILE")]
    pub(crate) baseline: Option<PathBuf>,
    /// Accept today's findings, in the baseline file [default: toolvet-baseline.json]
    #[arg(long)]
    pub(crate) write_baseline: bool,
    /// A second opinion: typesafe, llm, or a JavaScript module, which is run
    #[arg(long, value_name = "SPEC")]
    pub(crate) judge: Vec<String>,
    /// The model that a judge asks
    #[arg(long, value_name = "NAME")]
    pub(crate) judge_model: Option<String>,
    /// The base URL for --judge llm [default: the provider's own]
    #[arg(long, value_name = "URL")]
    pub(crate) judge_url: Option<String>,
    /// The API that --judge llm speaks [default: openai]
    #[arg(long, value_name = "API")]
    pub(crate) judge_api: Option<ApiName>,
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) rules: Rules,
    #[command(flatten)]
    pub(crate) embedding: Embedding,
    #[command(flatten)]
    pub(crate) config: ConfigFile,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum ScoreFormat {
    #[default]
    Text,
    Concise,
    Json,
}

#[derive(Args)]
pub(crate) struct Score {
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: ScoreFormat,
    /// Score only the tool with this name; repeat it for more
    #[arg(long, value_name = "NAME")]
    pub(crate) tool: Vec<String>,
    /// Fail if any tool scores less
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100))]
    pub(crate) min_score: Option<u32>,
    /// Give no advice that this provider refuses
    #[arg(long, value_delimiter = ',')]
    pub(crate) target: Vec<String>,
    /// Show every tool's deductions
    #[arg(long, short)]
    pub(crate) verbose: bool,
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) config: ConfigFile,
}

#[derive(Args)]
pub(crate) struct Fix {
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
    /// Edit the files in place
    #[arg(long, group = "result")]
    pub(crate) write: bool,
    /// Print the fixed tools as {"tools": [...]}
    #[arg(long, group = "result")]
    pub(crate) canonical: bool,
    /// Print the fixed tools for mcp, openai, openai-responses, anthropic, gemini, gemini-interactions or bedrock
    #[arg(long, value_name = "FORM", group = "result")]
    pub(crate) to: Option<Form>,
    /// Also rename tools, change which arguments are accepted, and guess hints
    #[arg(long = "unsafe")]
    pub(crate) allow_unsafe: bool,
    /// Also add marked placeholder descriptions and examples, for a person to rewrite
    #[arg(long)]
    pub(crate) scaffold: bool,
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) rules: Rules,
    #[command(flatten)]
    pub(crate) config: ConfigFile,
}

#[derive(Args)]
pub(crate) struct Dump {
    /// Where to write it; `-` is stdout
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) config: ConfigFile,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum DiffFormat {
    #[default]
    Text,
    Json,
    Markdown,
    Github,
    Sarif,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum FailOn {
    /// A breaking change or a new safety error, which always fail
    Breaking,
    /// A new error or warning
    Findings,
    /// A lower score, of any tool or in total
    Score,
    /// Any change at all
    Any,
}

#[derive(Args)]
pub(crate) struct Diff {
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: DiffFormat,
    /// Compare files or folders with what they held when this branch left that git revision
    #[arg(long, value_name = "REF")]
    pub(crate) base: Option<String>,
    /// Accept this tool's breaking changes as meant, in toolvet-breaks.toml; `*` matches any text
    #[arg(long, value_name = "TOOL")]
    pub(crate) accept: Vec<String>,
    /// What else fails the run
    #[arg(long, value_enum, value_name = "WHAT", value_delimiter = ',')]
    pub(crate) fail_on: Vec<FailOn>,
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) embedding: Embedding,
    #[command(flatten)]
    pub(crate) config: ConfigFile,
}

#[derive(Args)]
pub(crate) struct Calibrate {
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
    /// Two tools that get mixed up
    #[arg(long, value_name = "A,B", required = true, value_parser = two_names)]
    pub(crate) confusable: Vec<(String, String)>,
    /// Two tools that do not
    #[arg(long, value_name = "A,B", required = true, value_parser = two_names)]
    pub(crate) fine: Vec<(String, String)>,
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) embedding: Embedding,
    #[command(flatten)]
    pub(crate) config: ConfigFile,
}

fn two_names(text: &str) -> Result<(String, String), &'static str> {
    text.split_once(',')
        .map(|(a, b)| (a.trim().into(), b.trim().into()))
        .ok_or("give two tool names with a comma between them")
}

#[derive(Args)]
pub(crate) struct Margins {
    /// The recorder's log, OpenAI or Anthropic request logs, or OpenTelemetry spans; `-` is stdin
    #[arg(value_name = "LOG", required = true)]
    pub(crate) logs: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
    /// A choice that won by less is narrow
    #[arg(long, value_name = "N", default_value_t = toolvet_core::margins::DEFAULT_THRESHOLD)]
    pub(crate) margin: f64,
    #[command(flatten)]
    pub(crate) embedding: Embedding,
    #[command(flatten)]
    pub(crate) config: ConfigFile,
}

#[derive(Args)]
#[group(multiple = false)]
pub(crate) struct Rule {
    pub(crate) id: Option<String>,
    /// Explain every rule, in Markdown
    #[arg(long)]
    pub(crate) all: bool,
    /// Print each provider's table, in Markdown
    #[arg(long)]
    pub(crate) targets: bool,
    /// Print the score's deductions, in Markdown
    #[arg(long)]
    pub(crate) deductions: bool,
}

#[derive(Args)]
pub(crate) struct Init {
    /// Also write a GitHub workflow that checks each pull request, with the Action at this address
    #[arg(long, value_name = "OWNER/REPO@REF", num_args = 0..=1)]
    pub(crate) workflow: Option<Option<String>>,
    /// Also write a hook for pre-commit
    #[arg(long)]
    pub(crate) hook: bool,
    /// Also write a skill for coding agents
    #[arg(long)]
    pub(crate) skill: bool,
    /// Print the config's JSON Schema instead
    #[arg(long, conflicts_with_all = ["workflow", "hook", "skill"])]
    pub(crate) schema: bool,
}

#[derive(Args)]
pub(crate) struct Ui {
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    pub(crate) port: u16,
    /// Leave out the findings that this file accepts
    #[arg(long, value_name = "FILE")]
    pub(crate) baseline: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) rules: Rules,
    #[command(flatten)]
    pub(crate) embedding: Embedding,
    #[command(flatten)]
    pub(crate) config: ConfigFile,
}

#[derive(Args)]
pub(crate) struct Login {
    /// The server, as --mcp or a client's config names it
    pub(crate) url: String,
    /// Only print the address to open
    #[arg(long)]
    pub(crate) no_browser: bool,
    /// What to ask for [default: the least that the server names]
    #[arg(long)]
    pub(crate) scope: Vec<String>,
    /// An app that you registered, whose secret is TOOLVET_CLIENT_SECRET, or the URL of a client ID metadata document
    #[arg(long, value_name = "ID")]
    pub(crate) client_id: Option<String>,
    /// The port of http://127.0.0.1:PORT/callback [default: any free one]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    pub(crate) port: u16,
    /// How long to wait for the browser
    #[arg(long, value_name = "SECONDS", default_value_t = 300.0)]
    pub(crate) timeout: f64,
}
