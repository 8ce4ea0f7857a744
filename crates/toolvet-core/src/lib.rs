//! The toolvet engine. It reads, checks, scores and fixes catalogs of the tools that LLM agents call, and touches no
//! file, network, clock or terminal.
//!
//! ```
//! use toolvet_core::{Catalog, Config, Linter};
//!
//! let catalogs = Catalog::read("tools.json", r#"[{"name": "get weather", "description": "Looks up today's forecast."}]"#)?;
//! let report = Linter::new(&Config::default())?.check(&catalogs);
//! assert_eq!(report.findings[0].rule, "name-format");
//! assert!(!report.summary.ok);
//! # Ok::<(), toolvet_core::Error>(())
//! ```
//!
//! The types at the crate's root keep working in later releases. The modules are the engine's layers: toolvet's own front
//! ends import from them, and they may change in any release.

#![warn(missing_docs)]

// The layers. Each imports only from those above it, and `tests/engine/layers.rs` reads their order here.
pub mod syntax;

pub mod language;

pub mod schema;

pub mod catalog;

mod finding;

pub mod analysis;

pub mod search;

pub mod profiles;

#[macro_use]
pub mod rules;

pub mod score;

#[allow(missing_docs, reason = "only the front ends use it")]
pub mod chat;

pub mod judge;

#[allow(missing_docs, reason = "only the front ends use it")]
pub mod compat;

pub mod engine;

#[allow(missing_docs, reason = "only the front ends use it")]
pub mod diff;

pub mod margins;

#[allow(missing_docs, reason = "only the front ends use it")]
pub mod trial;

#[allow(missing_docs, reason = "only the front ends use it")]
pub mod view;

/// The manual's example runs as a test.
#[cfg(doctest)]
#[allow(rustdoc::invalid_codeblock_attributes, reason = "its examples in other languages name their files")]
#[doc = include_str!("../../../docs/api.md")]
struct Manual;

#[doc(inline)]
pub use self::{
    analysis::confusion::embedder::{Builtin, Embedder, Vector},
    analysis::confusion::risk::Signals,
    analysis::confusion::{Group, Pair, PairOptions, Status},
    analysis::opinion::JudgeOptions,
    analysis::rule::Rule,
    analysis::subject::Subject,
    analysis::tokens::causes::TokenCause,
    analysis::tokens::{Tokenizer, Tokens, ToolTokens},
    catalog::Catalog,
    catalog::tool::Tool,
    engine::config::{Config, Ignore, NamedSource},
    engine::fix::text::FixedText,
    engine::fix::{Change, FixOptions, Fixed},
    engine::linter::Linter,
    engine::report::{CatalogSummary, Conclusion, Report, Summary},
    engine::run::Extras,
    engine::servers::ServerSummary,
    finding::fix::Safety,
    finding::{Finding, Findings, Related, Severity},
    margins::{Call, ClosePair, Margin, Margins, Recorder},
    profiles::verdict::Verdict,
    schema::params::Param,
    score::checks::Category,
    score::gains::Gain,
    score::options::{Categories, ScoreOptions},
    score::{Deduction, Scores, ToolScore},
    syntax::error::{Error, Result},
    syntax::json::Json,
    syntax::source::Location,
};
