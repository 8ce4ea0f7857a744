//! The parts of a tool that only running its program would tell, and the notes on them.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::catalog::Catalog;
use crate::catalog::dialect::Dialect;
use crate::catalog::observation::Fact;
use crate::catalog::origin::{REFUSED_KEY, UNKNOWN_KEY, Unknown};
use crate::catalog::tool::Tool;
use crate::language::phrase::{code, code_list, count};
use crate::syntax::json::Json;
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

impl Tool {
    fn marked_pointers(&self) -> impl Iterator<Item = &str> + Clone {
        self.entry.get("_meta").map_or(&[][..], |meta| meta.list(UNKNOWN_KEY)).iter().filter_map(Json::as_str)
    }

    /// The pointers whose value only running its program would tell.
    #[doc(hidden)]
    pub fn unknown_parts(&self) -> impl Iterator<Item = &str> {
        // `/properties/*` followed by `/properties` says only that the object may have more keys. Its listed keys are
        // known, so the second pointer is skipped.
        let earlier = std::iter::once("").chain(self.marked_pointers());
        let is_a_part = |(before, at): &(&str, &str)| !at.is_empty() && before.strip_suffix("/*") != Some(at);
        earlier.zip(self.marked_pointers()).filter(is_a_part).map(|(_, at)| at)
    }

    /// Whether its program may leave it out, as it does a tool behind a setting.
    pub(crate) fn may_not_be_served(&self) -> bool {
        self.marked_pointers().any(str::is_empty)
    }

    /// The places where its framework fails on its schema, each with the cause.
    pub(crate) fn refusals(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.entry.get("_meta").and_then(|meta| meta.get(REFUSED_KEY));
        all.into_iter().flat_map(Json::entries).filter_map(|(at, why)| Some((at, why.as_str()?)))
    }

    fn unknown_set(&self) -> &BTreeSet<String> {
        self.unknown.get_or_init(|| self.unknown_parts().map(String::from).collect())
    }

    pub(crate) fn is_unknown(&self, at: &str) -> bool {
        let unknown = self.unknown_set();
        let mut ancestors = at.match_indices('/').map(|(end, _)| &at[..end]);
        !unknown.is_empty() && (unknown.contains(at) || ancestors.any(|ancestor| unknown.contains(ancestor)))
    }

    /// Whether the place, or anything in it, is unknown.
    pub(crate) fn has_unknown_in(&self, at: &str) -> bool {
        let unknown = self.unknown_set();
        if unknown.is_empty() {
            return false;
        }
        let first_below = unknown.range(format!("{at}/")..).next();
        self.is_unknown(at) || first_below.is_some_and(|part| pointer::contains(at, part))
    }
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

/// Names the tools that the handler rules could not check.
pub(crate) fn unfollowed_note(catalogs: &[Catalog]) -> Option<String> {
    let is_unfollowed = |tool: &&Tool| tool.observations().iter().any(|seen| matches!(seen.fact, Fact::NotFollowed));
    let tools = catalogs.iter().flat_map(|catalog| &catalog.tools).filter(is_unfollowed);
    let names: IndexSet<String> = tools.map(Tool::label).collect();
    (!names.is_empty()).then(|| {
        format!("too long to follow, and so not compared with the definition: the code of {}", code_list(names, 4))
    })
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
