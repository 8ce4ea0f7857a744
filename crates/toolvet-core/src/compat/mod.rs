//! The older tools as presets: a choice of rules and options, with their input contracts and output formats.

use std::sync::Arc;

use serde_json::Value;

use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::catalog::dialect::Dialect;
use crate::catalog::tool::Tool;
use crate::finding::Finding;
use crate::finding::meta::Meta;
use crate::language::phrase::{code, with_nearest_spelling};
use crate::rules;
use crate::rules::active::ActiveRule;
use crate::rules::registry::{Builder, Setup};
use crate::syntax::json::Json;
use crate::syntax::source::Source;

/// Declares a twin: an older tool's version of one of our rules. It takes the same options as our rule.
macro_rules! twin {
    ($name:ident of $rule:ident) => {
        struct $name($rule);

        impl $crate::rules::registry::Build for $name {
            type Options = $rule;

            fn build(options: $rule, _: &$crate::rules::registry::Setup) -> Option<Self> {
                Some(Self(options))
            }
        }
    };
}

pub mod agentfootprint;
pub mod agentfootprint_rules;
pub mod agentfootprint_text;
pub mod javascript;
pub mod toolmark;
mod toolmark_rules;

/// The one document of a text that `JSON.parse` would take: no comments, trailing commas or byte-order mark.
fn strict_json(name: &str, text: String) -> Result<(Arc<Source>, Json), String> {
    serde_json::from_str::<serde::de::IgnoredAny>(&text).map_err(|error| format!("invalid JSON: {error}"))?;
    let source = Arc::new(Source::json(name, text));
    let document = source.parse().map_err(|error| error.to_string())?.pop().unwrap_or_default();
    Ok((source, document))
}

fn catalog(name: &str, entries: Vec<Json>, dialect: Dialect, source: &Arc<Source>) -> Catalog {
    Catalog::new(name.into(), entries.into_iter().map(|entry| Tool::new(entry, dialect, source.clone())).collect())
}

/// The option that swaps a rule for its twin.
pub(crate) const FAITHFUL: &str = "faithful";

/// An older tool's version of one of our rules.
pub(crate) struct Twin {
    pub(crate) meta: &'static Meta,
    /// What `faithful` does, for the reference.
    pub(crate) difference: &'static str,
    pub(crate) build: Builder,
}

pub(crate) fn twin_of(id: &str) -> Option<&'static Twin> {
    toolmark_rules::TWINS.iter().chain(agentfootprint_rules::TWINS).find(|twin| twin.meta.id == id)
}

/// Builds one rule of a preset. If the rule has a twin, the twin is used.
fn preset_rule(id: &str, options: Value) -> std::result::Result<ActiveRule, String> {
    let registered = rules::find(id).ok_or_else(|| format!("unknown rule {}", code(id)))?;
    let build = twin_of(id).map_or(registered.build, |twin| twin.build);
    let rule =
        build(options, &Setup::default()).map_err(|error| format!("rules.{id}: {}", with_nearest_spelling(error)))?;
    Ok(ActiveRule::built_in(registered.meta, rule.ok_or_else(|| format!("{} is in no preset", code(id)))?))
}

/// Findings by rule, and within a rule in the order that it gave them.
fn run_rules(rules: &[ActiveRule], catalog: &Catalog) -> Vec<Finding> {
    let subjects: Vec<Subject<'_>> = catalog.tools.iter().map(|tool| Subject::new(tool, catalog)).collect();
    let mut findings = Vec::new();
    for rule in rules {
        for (index, subject) in subjects.iter().enumerate() {
            rule.rule.check_tool(subject, &mut rule.sink(Some(index), false, &mut findings));
        }
        rule.rule.check_catalog(catalog, &mut rule.sink(None, false, &mut findings));
    }
    for finding in &mut findings {
        finding.catalog.clone_from(&catalog.name);
        finding.tool = finding.tool_index.map(|index| catalog.tools[index].name().into());
    }
    findings
}
