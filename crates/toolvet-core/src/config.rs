//! What `toolvet.toml` holds. The doc comments here become the published JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Severity;
use crate::rules::custom::CustomRule;
use crate::text::phrase::with_nearest_spelling;

/// The newest config format that this release reads.
pub(crate) const VERSION: u32 = 1;

/// Settings for toolvet.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Config {
    /// The version of this format: 1.
    pub version: Option<u32>,
    /// Warnings fail the run too.
    pub strict: bool,
    /// Run only these rules. `default` stands for the default set, and `all` for every rule.
    pub select: Vec<String>,
    /// Never run these rules.
    pub ignore: Vec<String>,
    /// Providers that must accept the tools.
    pub targets: Vec<String>,
    /// A file of accepted findings, relative to this config.
    pub baseline: Option<String>,
    /// For each rule: `off`, `on`, `info`, `warn` or `error`, or a table of `severity` and the rule's options.
    pub rules: BTreeMap<String, Value>,
    /// Findings to leave out.
    pub ignores: Vec<Ignore>,
    /// Rules of your own.
    #[doc(hidden)]
    pub custom_rules: Vec<CustomRule>,
    pub pairs: PairOptions,
    pub score: ScoreOptions,
    pub judge: JudgeOptions,
    /// Sources to read with `--source NAME`.
    pub sources: BTreeMap<String, NamedSource>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Off,
    On,
    Info,
    #[serde(alias = "warning")]
    Warn,
    Error,
}

impl Level {
    pub(crate) fn severity(self) -> Option<Severity> {
        match self {
            Self::Off | Self::On => None,
            Self::Info => Some(Severity::Info),
            Self::Warn => Some(Severity::Warn),
            Self::Error => Some(Severity::Error),
        }
    }
}

/// Findings that match every field given here are left out. In `tool` and `catalog`, `*` matches any text.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Ignore {
    /// Rule ids. With none, every rule.
    pub rules: Vec<String>,
    pub tool: Option<String>,
    pub catalog: Option<String>,
    /// A JSON Pointer within the tool. It covers all below it.
    pub pointer: Option<String>,
    /// Why, for the next reader.
    pub reason: Option<String>,
}

/// The search for tools that a model may mix up.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct PairOptions {
    /// How many pairs to report for each catalog. With 0 and no threshold, no search runs.
    pub top: usize,
    /// Pairs whose similarity reaches this fail the run.
    pub threshold: Option<f64>,
    /// Pairs within this much below the threshold are marked "watch".
    pub watch_band: f64,
    /// `builtin`, `minilm`, `mock`, `openai:MODEL`, or a folder that holds a model.
    pub embedder: Option<String>,
    /// The base URL for `openai:MODEL`.
    pub embedder_url: Option<String>,
}

impl Default for PairOptions {
    fn default() -> Self {
        Self { top: 10, threshold: None, watch_band: 0.05, embedder: None, embedder_url: None }
    }
}

/// The score.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct ScoreOptions {
    /// `toolvet score` fails if any tool scores less.
    pub min_score: Option<u32>,
    /// Points for each category. They must add up to 100.
    pub weights: Categories,
    /// More words to accept as verbs.
    pub verbs: Vec<String>,
}

/// Points in each category of the score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Categories {
    pub description: u32,
    pub parameters: u32,
    #[serde(rename(deserialize = "best-practices"), alias = "best_practices")]
    pub best_practices: u32,
    pub naming: u32,
    pub examples: u32,
}

impl Default for Categories {
    fn default() -> Self {
        Self { description: 25, parameters: 25, best_practices: 20, naming: 15, examples: 15 }
    }
}

/// Options of the `typesafe` and `llm` judges. A judge runs only when `--judge` names it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct JudgeOptions {
    /// A description rated below this, from 0 to 4, is reported.
    #[serde(alias = "qualityThreshold")]
    pub quality_threshold: f64,
    /// A tool with no hint is reported from this probability that it needs approval.
    #[serde(alias = "hintThreshold")]
    pub hint_threshold: f64,
    /// A pair is reported from this probability that an agent mixes it up.
    #[serde(alias = "overlapThreshold")]
    pub overlap_threshold: f64,
    /// `judge/consequential-hint` is an error.
    #[serde(alias = "strictHints")]
    pub strict_hints: bool,
    /// The most pairs to ask about in one catalog.
    #[serde(alias = "maxPairs")]
    pub max_pairs: usize,
    /// The most time for one judge on one catalog.
    #[serde(alias = "pageTimeoutMs")]
    pub page_timeout_ms: u64,
    /// The model to ask.
    pub model: Option<String>,
    /// The base URL of the `llm` judge's OpenAI-compatible endpoint.
    pub url: Option<String>,
}

impl Default for JudgeOptions {
    fn default() -> Self {
        Self {
            quality_threshold: 1.5,
            hint_threshold: 0.85,
            overlap_threshold: 0.8,
            strict_hints: false,
            max_pairs: 200,
            page_timeout_ms: 120_000,
            model: None,
            url: None,
        }
    }
}

/// A source with one of `file`, `url`, `mcp` and `command`. `${NAME}` stands for an environment variable.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct NamedSource {
    /// A file or folder, relative to this config.
    pub file: Option<String>,
    /// A web page.
    pub url: Option<String>,
    /// A Playwright storage state for `url`.
    pub storage_state: Option<String>,
    /// An MCP server over HTTP.
    pub mcp: Option<String>,
    /// Headers for `mcp`.
    pub headers: BTreeMap<String, String>,
    /// An MCP server over stdio: the program and its arguments.
    pub command: Vec<String>,
    /// More environment for `command`.
    pub env: BTreeMap<String, String>,
    /// The folder that `command` runs in, relative to this config.
    pub cwd: Option<String>,
    /// Seconds to wait for the tools.
    pub timeout: Option<f64>,
}

impl Config {
    /// Sets one option of one rule, and keeps the rule's other settings.
    pub fn set_rule_option(&mut self, rule: &str, option: &str, value: impl Into<Value>) {
        let setting = self.rules.entry(rule.into()).or_insert_with(|| Map::new().into());
        if !setting.is_object() {
            *setting = serde_json::json!({ "severity": setting });
        }
        setting[option] = value.into();
    }

    /// A rule's level, where the config names the rule, and its options.
    pub(crate) fn rule(&self, id: &str) -> Result<(Option<Level>, Value), String> {
        let (level, options) = match self.rules.get(id).cloned() {
            None => return Ok((None, Map::new().into())),
            Some(Value::Object(mut options)) => (options.remove("severity").unwrap_or("on".into()), options),
            Some(Value::Bool(on)) => (if on { "on" } else { "off" }.into(), Map::new()),
            Some(level) => (level, Map::new()),
        };
        Ok((Some(serde_json::from_value(level).map_err(with_nearest_spelling)?), options.into()))
    }

    /// A JSON Schema for the config file, with each rule's options.
    #[doc(hidden)]
    pub fn json_schema() -> Value {
        let mut schema = schemars::schema_for!(Config).to_value();
        let level = serde_json::json!({ "$ref": "#/$defs/Level" });
        let settings = crate::rules::option_schemas().into_iter().map(|(id, mut options)| {
            options["properties"]["severity"] = level.clone();
            options
                .as_object_mut()
                .into_iter()
                .for_each(|options| options.retain(|key, _| key != "$schema" && key != "title"));
            (id.to_owned(), serde_json::json!({ "anyOf": [level, options] }))
        });
        schema["properties"]["rules"]["properties"] = settings.collect::<Map<_, _>>().into();
        schema["$defs"]["Level"] = serde_json::json!({ "enum": ["off", "on", "info", "warn", "error"] });
        schema
    }
}
