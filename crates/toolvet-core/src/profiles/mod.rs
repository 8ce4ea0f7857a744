//! What each provider and client accepts. `tables` and `client_tables` hold the facts, and `checks` finds where a tool meets one.

pub(crate) mod checks;
pub(crate) mod chosen;
mod client_tables;
#[allow(missing_docs, reason = "only the front ends use it")]
pub mod convert;
mod demands;
pub mod directories;
mod fields;
pub(crate) mod objections;
pub mod reasons;
pub mod reference;
pub(crate) mod request;
pub(crate) mod schema_checks;
pub(crate) mod tables;
pub(crate) mod usual;
pub(crate) mod verdict;

use crate::catalog::dialect::Dialect;
use crate::catalog::tool::Tool;
use crate::profiles::checks::Check;
use crate::profiles::tables::ALL;
use crate::schema::keywords::KeywordSet;
use crate::syntax::json::Json;

pub(crate) struct Target {
    id: &'static str,
    /// The tables that apply. Targets share some of them: a strict target, for example, has those of its base target.
    tables: &'static [&'static [Entry]],
    /// More tables for a tool that sets `strict: true`.
    if_strict: &'static [&'static [Entry]],
    strict: bool,
    gemini: Option<GeminiForms>,
    /// Whether its SDKs rewrite a strict object's `required`, unless that follows the order of the properties.
    orders_required: bool,
    /// A remark for a target whose refusals apply only to one way of using it.
    remark: Option<&'static str>,
}

/// The tables for tools that show which of Gemini's forms they are written for.
struct GeminiForms {
    json_schema: &'static [&'static [Entry]],
    interactions: &'static [&'static [Entry]],
}

pub(crate) struct Entry {
    pub(crate) check: Check,
    outcome: Outcome,
    pub(crate) source: &'static str,
    /// When the source was read.
    pub(crate) read: &'static str,
    /// The check can only match a schema that has one of these keywords.
    needs: Option<KeywordSet>,
}

impl Entry {
    const fn new(check: Check, outcome: Outcome, source: &'static str, read: &'static str) -> Self {
        let needs = if let Check::Each(check) = &check { check.needs() } else { None };
        Self { check, outcome, source, read, needs }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Rejected,
    Ignored,
    Disputed,
}

/// What `--target` takes.
pub fn ids() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|target| target.id)
}

/// The targets with these ids, in the order of the tables.
pub(crate) fn named(names: &[String]) -> Vec<&'static Target> {
    ALL.iter().filter(|target| names.iter().any(|name| name == target.id)).collect()
}

fn strict_flag(tool: &Tool) -> Option<bool> {
    tool.body().get("strict").and_then(Json::as_bool)
}

impl Target {
    fn is_strict_for(&self, tool: &Tool) -> bool {
        self.is_strict_with(strict_flag(tool))
    }

    fn is_strict_with(&self, flag: Option<bool>) -> bool {
        flag.unwrap_or(self.strict) && !self.if_strict.is_empty()
    }

    fn loads_as_the_sdk(&self) -> bool {
        self.tables.iter().any(|table| std::ptr::eq(*table, tables::MCP_LOADING))
    }

    fn tables_for(&self, tool: &Tool) -> impl Iterator<Item = &'static [Entry]> {
        let own = match &self.gemini {
            Some(forms) if tool.dialect == Dialect::GeminiInteractions => forms.interactions,
            Some(forms) if tool.dialect == Dialect::Gemini && !tool.has_gemini_schema() => forms.json_schema,
            _ => self.tables,
        };
        own.iter().chain(if self.is_strict_for(tool) { self.if_strict } else { &[] }).copied()
    }

    pub(crate) fn orders_required_of(&self, tool: &Tool) -> bool {
        self.orders_required && self.is_strict_for(tool)
    }

    pub(crate) fn accepts_name(&self, name: &str) -> bool {
        let mut entries = self.tables.iter().flat_map(|table| *table);
        entries.all(|entry| !matches!(&entry.check, Check::Name(rule) if rule.fault(name).is_some()))
    }
}
