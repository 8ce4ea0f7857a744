//! The commands that ask a chat model.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::Value;
use toolvet_core::chat::Api;
use toolvet_core::search::Engine;

use super::{ConfigFile, Format, Sources};

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ApiName {
    Openai,
    OpenaiResponses,
    Anthropic,
    Gemini,
}

impl From<ApiName> for Api {
    fn from(name: ApiName) -> Self {
        match name {
            ApiName::Openai => Self::OpenAi,
            ApiName::OpenaiResponses => Self::OpenAiResponses,
            ApiName::Anthropic => Self::Anthropic,
            ApiName::Gemini => Self::Gemini,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum SearchName {
    Codex,
    Claude,
}

impl From<SearchName> for Engine {
    fn from(name: SearchName) -> Self {
        match name {
            SearchName::Codex => Self::Codex,
            SearchName::Claude => Self::Claude,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct ModelChoice {
    /// The model to ask
    #[arg(long, value_name = "NAME", env = "TOOLVET_MODEL")]
    pub(crate) model: Option<String>,
    /// Its base URL, such as http://localhost:8080/v1. Its key is TOOLVET_MODEL_KEY [default: the provider's own]
    #[arg(long, value_name = "URL", env = "TOOLVET_MODEL_URL", hide_env_values = true)]
    pub(crate) model_url: Option<String>,
    /// The API that it speaks [default: openai-responses at OpenAI's own host, openai at any other URL, and that of a claude… or gemini… model with no URL]
    #[arg(long, value_name = "API")]
    pub(crate) model_api: Option<ApiName>,
    /// A field to set in each call, such as temperature=0
    #[arg(long, value_name = "KEY=VALUE", value_parser = field)]
    pub(crate) model_option: Vec<(String, Value)>,
    /// How many calls run side by side
    #[arg(long, short, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=64))]
    pub(crate) jobs: u16,
    /// Stop after this many calls; 0 only says what the run would take
    #[arg(long, value_name = "N")]
    pub(crate) max_calls: Option<usize>,
    /// Neither read nor write cached answers
    #[arg(long)]
    pub(crate) no_cache: bool,
}

fn field(text: &str) -> Result<(String, Value), &'static str> {
    let (key, value) = text.split_once('=').filter(|(key, _)| !key.trim().is_empty()).ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share =
        text.strip_suffix('%').map_or(text.parse(), |percent| percent.parse::<f64>().map(|percent| percent / 100.0));
    share.ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a share from 0 to 1, such as 0.9, or 90%")
}

#[derive(Args)]
#[command(next_help_heading = "Requests")]
pub(crate) struct Asking {
    /// What users ask, and the tool that each needs: YAML or JSON Lines
    #[arg(long, value_name = "FILE")]
    pub(crate) requests: PathBuf,
    /// Hide the tools behind this client's search. With no model, each request is the query
    #[arg(long, value_name = "CLIENT")]
    pub(crate) search: Option<SearchName>,
    /// How often each is asked, with the tools in another order
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=100))]
    pub(crate) repeats: u16,
    /// Another seed gives other orders, and new answers
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    /// The agent's system prompt
    #[arg(long, value_name = "TEXT")]
    pub(crate) system: Option<String>,
    /// A file that holds it
    #[arg(long, value_name = "FILE", conflicts_with = "system")]
    pub(crate) system_file: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum TrialFormat {
    #[default]
    Text,
    Json,
    Junit,
    Markdown,
    Html,
}

#[derive(Args)]
pub(crate) struct Trial {
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: TrialFormat,
    /// Show every miss and flip
    #[arg(long, short)]
    pub(crate) verbose: bool,
    /// Fail if a smaller share of the calls is right
    #[arg(long, value_name = "0..1", value_parser = share)]
    pub(crate) min_accuracy: Option<f64>,
    /// Compare with an older version: a file or a folder. Worse fails
    #[arg(long, value_name = "OLD")]
    pub(crate) against: Option<String>,
    /// Compare with what the source held when this branch left that git revision. Worse fails
    #[arg(long, value_name = "REF", conflicts_with = "against")]
    pub(crate) base: Option<String>,
    #[command(flatten)]
    pub(crate) asking: Asking,
    #[command(flatten)]
    pub(crate) model: ModelChoice,
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) config: ConfigFile,
}

#[derive(Args)]
pub(crate) struct Improve {
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
    /// Edit the rewrites that were kept into the files
    #[arg(long)]
    pub(crate) write: bool,
    /// How many rewrites to try for each pair or tool
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=50))]
    pub(crate) candidates: u16,
    /// The most pairs or tools to rewrite
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=50))]
    pub(crate) top: u16,
    /// The model that writes [default: --model]
    #[arg(long, value_name = "NAME")]
    pub(crate) writer: Option<String>,
    /// Its base URL. Its key is TOOLVET_WRITER_KEY [default: that of --model]
    #[arg(long, value_name = "URL", requires = "writer")]
    pub(crate) writer_url: Option<String>,
    /// The API that it speaks; with no --writer-url, at the provider's own address
    #[arg(long, value_name = "API", requires = "writer")]
    pub(crate) writer_api: Option<ApiName>,
    #[command(flatten)]
    pub(crate) asking: Asking,
    #[command(flatten)]
    pub(crate) model: ModelChoice,
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) config: ConfigFile,
}

#[derive(Args)]
pub(crate) struct Requests {
    /// A new file: YAML, or JSON Lines if it ends in .jsonl; `-` is stdout
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    pub(crate) output: PathBuf,
    /// How many to write for each tool
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=50))]
    pub(crate) per_tool: u16,
    /// Take them from a log that `toolvet margins` reads, and ask no model
    #[arg(long, value_name = "LOG", conflicts_with = "Sources")]
    pub(crate) from_log: Vec<String>,
    #[command(flatten)]
    pub(crate) model: ModelChoice,
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) config: ConfigFile,
}
