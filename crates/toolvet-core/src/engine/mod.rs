//! Runs the rules that a config chooses, suppresses what it says to, and reports, scores or fixes.

pub mod baseline;
mod check;
pub mod closing;
pub(crate) mod config;
mod coverage;
pub mod fix;
mod ignore;
pub(crate) mod linter;
mod notes;
pub mod reference;
pub mod report;
pub mod run;
mod score;
pub(crate) mod selection;
pub(crate) mod servers;
pub mod slimming;
pub(crate) mod suppress;
mod tools;
pub mod urgency;
mod validate;

#[cfg(test)]
mod rule_cases;
