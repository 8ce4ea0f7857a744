//! What changed in one tool.

use std::collections::BTreeSet;

use crate::catalog::canonical::canonical_tool;
use crate::catalog::dialect::{Dialect, OUTPUT_KEYS};
use crate::catalog::origin::{REFUSED_KEY, UNKNOWN_KEY};
use crate::catalog::snapshot::{CATALOG_KEY, DIALECT_KEY};
use crate::catalog::tool::Tool;
use crate::diff::matching::{Match, Placed};
use crate::diff::partial::Coverage;
use crate::finding::fix::Step;
use crate::finding::steps;
use crate::language::phrase::{code, code_list};
use crate::schema::compare::{Change, Impact, compare};
use crate::syntax::json::Json;
use crate::syntax::pointer;

/// Fields that are compared in a way of their own.
const KNOWN_FIELDS: [&str; 10] = [
    CATALOG_KEY,
    DIALECT_KEY,
    "name",
    "description",
    "title",
    "inputSchema",
    "annotations",
    "hints",
    "server",
    "namespace",
];
/// Fields for the client, which no model reads.
const CLIENT_FIELDS: [&str; 3] = ["_meta", "icons", "cache_control"];

pub(super) fn changes(found: &Match<'_>, coverage: &Coverage) -> Vec<Change> {
    match (found.old, found.new) {
        (Some(old), Some(new)) => {
            let mut changes = Vec::from_iter(namespace(old, new));
            if found.has_left_its_server {
                changes.push(Change::new(
                    Impact::Breaking,
                    format!("the tool moved from {} to {}", code(&old.catalog.name), code(&new.catalog.name)),
                ));
            }
            if new.tool.may_not_be_served() && !old.tool.may_not_be_served() && !old.catalog.is_from_server {
                changes.push(Change::new(
                    Impact::Review,
                    "the tool may no longer be served, which only running it would tell",
                ));
            }
            if found.differs() {
                changes.extend(between(old.tool, new.tool));
            }
            changes
        }
        (Some(old), None) if coverage.may_hide(old) => {
            vec![Change::new(Impact::Review, "the tool is not in the part that was read")]
        }
        (Some(_), None) => vec![Change::new(Impact::Breaking, "the tool was removed")],
        (None, _) => vec![Change::new(Impact::Harmless, "the tool was added")],
    }
}

fn namespace(old: Placed<'_>, new: Placed<'_>) -> Option<Change> {
    match (old.tool.namespace.as_deref(), new.tool.namespace.as_deref()) {
        // Release 0.1 left namespaces out of its snapshots.
        (None, _) if old.catalog.is_from_server => None,
        (was, is) if was == is => None,
        (Some(was), Some(is)) if was.name == is.name => {
            Some(Change::of_text("its namespace has another description", &was.description, &is.description))
        }
        (was, is) => {
            let [was, is] =
                [was, is].map(|namespace| namespace.map_or("none".into(), |namespace| code(&namespace.name)));
            Some(Change::new(Impact::Breaking, format!("its namespace changed from {was} to {is}")))
        }
    }
}

/// Makes both entries equal wherever either tool has a part that is known only at run time. If a known part has become
/// unknown, it returns a change to review.
fn set_aside_unknown([old, new]: [&Tool; 2], [was, is]: [&mut Json; 2]) -> Option<Change> {
    for at in old.unknown_parts().chain(new.unknown_parts()) {
        let is_unknown_in_both = old.is_unknown(at) && new.is_unknown(at);
        let has_known_parts = was.at(at).zip(is.at(at)).is_some()
            && ["/description", "/title", "/required"].iter().any(|end| at.ends_with(end));
        if is_unknown_in_both && has_known_parts {
            continue;
        }
        let step = was.at(at).map_or(Step::Remove(at.into()), |value| Step::Set(at.into(), value.clone()));
        steps::apply(&[step], is);
        // Where only one side may have more parameters, those may be the other side's.
        match at.strip_suffix("/*") {
            Some(object) if !old.is_unknown(at) => add_missing_keys(object, was, is),
            Some(object) if !new.is_unknown(at) => add_missing_keys(object, is, was),
            _ => {}
        }
    }
    for entry in [was, is] {
        let steps = [UNKNOWN_KEY, REFUSED_KEY].map(|key| Step::Remove(format!("/_meta/{}", key.replace('/', "~1"))));
        steps::apply(&steps, entry);
        if entry.get("_meta").is_some_and(|meta| meta.entries().next().is_none()) {
            entry.remove("_meta");
        }
    }
    let hidden: Vec<&str> = new.unknown_parts().filter(|at| !old.is_unknown(at)).collect();
    (!hidden.is_empty()).then(|| {
        Change::new(
            Impact::Review,
            format!("{} cannot be compared, since only running it would tell", code_list(hidden, 3)),
        )
    })
}

/// Copies the keys that `to` lacks in the object at this pointer.
fn add_missing_keys(at: &str, from: &Json, to: &mut Json) {
    for (key, value) in from.at(at).into_iter().flat_map(Json::entries) {
        let mut place = at.to_owned();
        pointer::push(&mut place, key);
        if to.at(&place).is_none() {
            steps::apply(&[Step::Set(place, value.clone())], to);
        }
    }
}

fn between(old: &Tool, new: &Tool) -> Vec<Change> {
    let [mut was, mut is] = [old, new].map(canonical_tool);
    let mut changes = Vec::from_iter(set_aside_unknown([old, new], [&mut was, &mut is]));
    for key in ["description", "title"] {
        let [old, new] = [&was, &is].map(|tool| tool.text(key).unwrap_or_default());
        if old != new {
            changes.push(Change::of_text(format!("the {key} changed"), old, new).in_field(key));
        }
    }
    if [old, new].iter().all(|tool| !tool.has_unknown_in("/annotations")) {
        changes.extend(hints(old, new).map(|change| change.in_field(new.dialect.hints_key().unwrap_or_default())));
    }
    // A manifest leaves schemas to the server.
    if [old, new]
        .iter()
        .any(|tool| (tool.dialect == Dialect::Manifest && tool.schema().is_none()) || tool.is_unknown("/inputSchema"))
    {
        return changes;
    }
    if old.takes_free_text() != new.takes_free_text() {
        changes.push(Change::new(Impact::Breaking, "its input changed between free text and JSON"));
        return changes;
    }
    let no_input = Json::object([("type", "object".into())]);
    changes
        .extend(compare(was.field("inputSchema").unwrap_or(&no_input), is.field("inputSchema").unwrap_or(&no_input)));
    changes.extend(
        output_schema(old, new).filter(|_| [old, new].iter().all(|tool| !tool.has_unknown_in("/outputSchema"))),
    );
    if old.dialect == new.dialect {
        changes.extend(other_fields(&was, &is));
    }
    changes
}

fn hints(old: &Tool, new: &Tool) -> Option<Change> {
    let set = |tool: &Tool| {
        tool.dialect.hints_key()?;
        let set = tool.hints().into_iter().flat_map(Json::entries).filter(|(_, hint)| !hint.is_null());
        Some(Json::object(set.map(|(key, hint)| (key, hint.clone()))))
    };
    let (was, is) = (set(old)?, set(new)?);
    (was != is).then(|| {
        Change::new(
            Impact::Review,
            format!("the hints changed from {} to {}", code(was.to_string()), code(is.to_string())),
        )
    })
}

fn output_schema(old: &Tool, new: &Tool) -> Option<Change> {
    match [old, new].map(|tool| tool.output_schema().map(|(_, schema)| schema)) {
        [was, is] if was == is => None,
        [None, _] => Some(Change::new(Impact::Harmless, "an output schema was added")),
        [_, None] => Some(Change::new(Impact::Review, "the output schema was removed")),
        [Some(was), Some(is)] => Some(Change::of_text("the output schema changed", &was.pretty(), &is.pretty())),
    }
}

fn other_fields(was: &Json, is: &Json) -> Vec<Change> {
    let keys: BTreeSet<&str> = was.entries().chain(is.entries()).map(|(key, _)| key).collect();
    let is_other =
        |key: &&str| !KNOWN_FIELDS.contains(key) && !OUTPUT_KEYS.contains(key) && was.field(key) != is.field(key);
    let change = |key: &str| {
        let [old, new] = [was, is].map(|tool| tool.field(key).map_or("none".into(), |value| code(value.to_string())));
        let impact = if CLIENT_FIELDS.contains(&key) { Impact::Harmless } else { Impact::Review };
        Change::new(impact, format!("{} changed from {old} to {new}", code(key))).in_field(key)
    };
    keys.into_iter().filter(is_other).map(change).collect()
}
