//! What only running a program would tell of its tools, for the report.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::catalog::Catalog;
use crate::catalog::dialect::Dialect;
use crate::catalog::origin::Unknown;
use crate::language::phrase::{code, code_list, count};
use crate::syntax::pointer;

/// More causes than this are only counted in the notes.
const MOST_CAUSES: usize = 8;

/// A part of a tool that is not known, with its cause.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct UnknownPart {
    /// The name of the tool's catalog.
    pub catalog: String,
    /// The name of the tool.
    pub tool: String,
    /// The part, and why it is not known.
    #[serde(flatten)]
    pub unknown: Unknown,
}

pub(crate) fn unknown_parts(catalogs: &[Catalog]) -> Vec<UnknownPart> {
    let mut parts = Vec::new();
    for catalog in catalogs {
        for tool in
            catalog.tools.iter().filter(|tool| tool.may_not_be_served() || tool.unknown_parts().next().is_some())
        {
            let own = tool.origin.iter().flat_map(|origin| origin.unknowns());
            parts.extend(own.map(|unknown| UnknownPart { catalog: catalog.name.clone(), tool: tool.label(), unknown }));
        }
    }
    parts
}

/// The name of the part at a pointer, for a person.
fn part_name(at: &str) -> String {
    let keys: Vec<String> = pointer::keys(at).map(Into::into).collect();
    match Vec::from_iter(keys.iter().map(String::as_str))[..] {
        [] => "whether it is served".into(),
        ["inputSchema", "properties", name, ..] => format!("parameter {}", code(name)),
        ["inputSchema", ..] => "its parameters".into(),
        ["outputSchema", ..] => "its output schema".into(),
        ["annotations", ..] => "its hints".into(),
        [key, ..] => format!("its {key}"),
    }
}

/// Notes on how much of these catalogs only running would tell: a count, and a line for each cause.
pub fn unknown_notes(catalogs: &[Catalog]) -> Vec<String> {
    let tools = || catalogs.iter().flat_map(|catalog| &catalog.tools);
    let partly_known = tools().filter(|tool| tool.unknown_parts().next().is_some()).count();
    let mut notes = Vec::from_iter((partly_known > 0).then(|| {
        format!(
            "parts of {partly_known} of {} are only known at run time, and were not checked",
            count(tools().count(), "tool")
        )
    }));
    let parts = unknown_parts(catalogs);
    let mut by_cause: IndexMap<String, (IndexSet<&str>, IndexSet<String>)> = IndexMap::new();
    for UnknownPart { tool, unknown: Unknown { pointer, reason, location }, .. } in &parts {
        let (tools, names) = by_cause.entry(format!("at {}:{}, {reason}", location.path, location.line)).or_default();
        tools.insert(tool);
        names.insert(part_name(pointer));
    }
    let of_parts = by_cause.into_iter().map(|(cause, (tools, names))| {
        let more = if names.len() > 2 { " and more" } else { "" };
        let names: Vec<String> = names.into_iter().take(2).collect();
        format!("unknown in {}: {}{more} ({cause})", code_list(tools, 4), names.join(", "))
    });
    let doubts: IndexSet<&String> = catalogs.iter().flat_map(|catalog| &catalog.doubts).collect();
    let causes: Vec<String> =
        doubts.into_iter().map(|doubt| format!("there may be more tools ({doubt})")).chain(of_parts).collect();
    let untold = causes.len().saturating_sub(MOST_CAUSES);
    notes.extend(causes.into_iter().take(MOST_CAUSES));
    notes.extend((untold > 0).then(|| {
        format!("`toolvet check --format json` lists {} under `unknown` and `doubts`", count(untold, "more cause"))
    }));
    // An agent has no server to ask.
    let may_be_served = tools().next().is_none() || tools().any(|tool| tool.dialect == Dialect::Mcp);
    if let Some(last) = notes.last_mut().filter(|_| may_be_served) {
        last.push_str("; `toolvet check --source-root . -- COMMAND` checks the live server");
    }
    notes
}
