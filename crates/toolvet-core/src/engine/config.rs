//! What `toolvet.toml` holds. The doc comments here become the published JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::analysis::confusion::PairOptions;
use crate::analysis::opinion::JudgeOptions;
use crate::finding::Severity;
use crate::finding::meta::Needs;
use crate::language::phrase::with_nearest_spelling;
use crate::rules;
use crate::rules::custom::CustomRule;
use crate::score::options::ScoreOptions;
use crate::syntax::error::{Error, Result};
use crate::syntax::pointer;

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
    /// Paths or globs, from this config's folder, to read although a project skips them, as it does `examples`.
    pub include: Vec<String>,
    /// Paths or globs, from this config's folder, that a project leaves out.
    pub exclude: Vec<String>,
    /// A file of accepted findings, relative to this config.
    pub baseline: Option<String>,
    /// For each rule: `off`, `on`, `info`, `warn` or `error`, or a table of `severity` and the rule's options.
    pub rules: BTreeMap<String, Value>,
    /// Findings to leave out.
    pub ignores: Vec<Ignore>,
    /// Rules of your own.
    #[doc(hidden)]
    pub custom_rules: Vec<CustomRule>,
    /// The search for tools that a model may mix up.
    pub pairs: PairOptions,
    /// The score.
    pub score: ScoreOptions,
    /// Options of the `typesafe` and `llm` judges.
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
    /// The name of the tool.
    pub tool: Option<String>,
    /// The name of the catalog: its path from the project's root, or its server's name.
    pub catalog: Option<String>,
    /// A JSON Pointer within the tool. It covers all below it.
    pub pointer: Option<String>,
    /// Why, for the next reader.
    pub reason: Option<String>,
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

    /// The lowest score that passes. A config may have stored it as the option of the rule that reports it.
    pub fn min_score(&self) -> Option<u32> {
        self.score.min_score.or_else(|| {
            let rule = rules::all().find(|rule| rule.meta.needs == Needs::LeastScore)?;
            self.rules.get(rule.meta.id)?.get("least")?.as_u64()?.try_into().ok()
        })
    }

    /// The level of each rule that `[rules]` names.
    pub(super) fn levels(&self) -> Result<BTreeMap<String, Level>> {
        let level = |(id, setting): (&String, &Value)| {
            let key = pointer::join("/rules", id);
            let (key, word) = match setting {
                Value::Object(table) => (key + "/severity", table.get("severity").cloned().unwrap_or("on".into())),
                Value::Bool(true) => (key, "on".into()),
                Value::Bool(false) => (key, "off".into()),
                word => (key, word.clone()),
            };
            let blame = |error| Error::in_config(key, format!("rules.{id}: {}", with_nearest_spelling(error)));
            Ok((id.clone(), serde_json::from_value(word).map_err(blame)?))
        };
        self.rules.iter().map(level).collect()
    }

    pub(super) fn rule_options(&self, id: &str) -> Map<String, Value> {
        let mut options = self.rules.get(id).and_then(Value::as_object).cloned().unwrap_or_default();
        options.remove("severity");
        options
    }
}
