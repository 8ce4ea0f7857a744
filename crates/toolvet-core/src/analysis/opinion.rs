//! What judges said of a catalog, as plain values for the rules.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::finding::Finding;
use crate::finding::meta::Needs;

/// A question to a model, about the tools at these indexes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// How good is the tool's description?
    Quality(usize),
    /// Does the tool have consequences that its hints should declare?
    Hint(usize),
    /// Could a model take one of the two tools for the other?
    Overlap(usize, usize),
}

/// What one judge said about one catalog.
#[derive(Debug, Clone)]
#[allow(missing_docs, reason = "only the front ends use it")]
pub enum Opinion {
    /// A model's answers: a level from 0 to 4 for quality, and otherwise a probability.
    Answered {
        answers: Vec<(Question, f64)>,
        skipped_pairs: usize,
    },
    /// The model's API failed. `class` is the TypeSafe SDK's name for the kind of failure.
    Unavailable {
        judge: &'static str,
        class: &'static str,
        detail: String,
    },
    TimedOut {
        judge: &'static str,
    },
    /// A JavaScript judge's own findings.
    Reported(Vec<Finding>),
    /// A JavaScript judge threw, hung or returned nonsense.
    Failed {
        judge: String,
        cause: String,
    },
}

impl Opinion {
    pub(crate) fn answers(&self) -> &[(Question, f64)] {
        if let Self::Answered { answers, .. } = self { answers } else { &[] }
    }

    pub(crate) fn findings(&self) -> &[Finding] {
        if let Self::Reported(findings) = self { findings } else { &[] }
    }

    /// Which need of the rules this opinion meets. A judge that failed meets none.
    pub(crate) fn provides(&self) -> Option<Needs> {
        match self {
            Self::Answered { .. } => Some(Needs::ModelJudge),
            Self::Reported(_) => Some(Needs::ScriptJudge),
            Self::Unavailable { .. } | Self::TimedOut { .. } | Self::Failed { .. } => None,
        }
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
