//! The config's `[score]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The score.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct ScoreOptions {
    /// `check` and `score` fail if any tool scores less.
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
    /// For the description.
    pub description: u32,
    /// For the parameters.
    pub parameters: u32,
    /// For hints, a closed schema, and documented results and errors.
    #[serde(rename(deserialize = "best-practices"), alias = "best_practices")]
    pub best_practices: u32,
    /// For the name.
    pub naming: u32,
    /// For a worked example.
    pub examples: u32,
}

impl Default for Categories {
    fn default() -> Self {
        Self { description: 25, parameters: 25, best_practices: 20, naming: 15, examples: 15 }
    }
}
