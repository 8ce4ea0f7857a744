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
//! What is documented here keeps working in later releases. Hidden items serve toolvet's own front ends, and may change.

mod catalog;
mod check;
mod dialect;
mod error;
mod finding;
mod ignore;
mod linter;
mod parallel;
mod rule;
mod schema;
mod texts;

#[doc(hidden)]
pub mod baseline;
#[doc(hidden)]
pub mod client;
#[doc(hidden)]
pub mod compat;
#[doc(hidden)]
pub mod config;
#[doc(hidden)]
pub mod confusion;
#[doc(hidden)]
pub mod convert;
#[doc(hidden)]
pub mod diff;
#[doc(hidden)]
pub mod fix;
#[doc(hidden)]
pub mod json;
#[doc(hidden)]
pub mod judge;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod margins;
#[doc(hidden)]
pub mod read;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod rules;
#[doc(hidden)]
pub mod score;
#[doc(hidden)]
pub mod snapshot;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod targets;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod tokens;
#[doc(hidden)]
pub mod tool;

pub use catalog::Catalog;
pub use check::Extras;
pub use config::{Categories, Config, Ignore, JudgeOptions, NamedSource, PairOptions, ScoreOptions};
pub use confusion::{Builtin, Embedder, Group, Pair, Signals, Status, Vector};
pub use error::{Error, Result};
pub use finding::{Finding, Findings, Related, Severity};
pub use fix::{Change, FixOptions, Fixed, FixedText, Safety};
pub use json::Json;
pub use linter::Linter;
pub use margins::{Call, ClosePair, Margin, Margins, Recorder};
pub use report::{CatalogSummary, Report, Summary};
pub use rule::{Rule, Subject};
pub use schema::params::Param;
pub use score::{Category, Deduction, Scores, ToolScore};
pub use source::Location;
pub use targets::Verdict;
pub use tokens::{Tokenizer, Tokens, ToolTokens};
pub use tool::Tool;
