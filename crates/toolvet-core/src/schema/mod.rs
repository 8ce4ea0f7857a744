//! JSON Schema, read in place: no schema is compiled, and no `$ref` is fetched.

pub mod compare;
pub(crate) mod example;
pub(crate) mod keywords;
pub(crate) mod merge;
pub(crate) mod meta;
pub(crate) mod outline;
pub(crate) mod params;
pub(crate) mod pattern;
pub(crate) mod resolve;
mod solve;
pub(crate) mod types;
pub(crate) mod validate;

use foldhash::{HashSet, HashSetExt};

use crate::syntax::json::Json;

pub(crate) use outline::{Node, Outline};
pub(crate) use resolve::Resolver;
pub(crate) use types::Types;

pub(crate) const UNIONS: [&str; 3] = ["anyOf", "oneOf", "allOf"];
/// Keywords that say something about a value and constrain nothing.
pub(crate) const ANNOTATIONS: [&str; 9] =
    ["description", "title", "default", "examples", "example", "deprecated", "readOnly", "writeOnly", "$comment"];

pub(crate) fn branches(schema: &Json) -> impl Iterator<Item = &Json> {
    schema.entries().filter(|(key, _)| UNIONS.contains(key)).flat_map(|(_, list)| list.items())
}

pub(crate) fn required(schema: &Json) -> impl Iterator<Item = &str> + Clone {
    schema.list("required").iter().filter_map(Json::as_str)
}

/// An object's `required`, for many look-ups.
pub(crate) enum Required<'a> {
    Few(&'a [Json]),
    Many(foldhash::HashSet<&'a str>),
}

impl<'a> Required<'a> {
    pub(crate) fn of(schema: &'a Json) -> Self {
        match schema.list("required") {
            names if names.len() <= 16 => Self::Few(names),
            _ => Self::Many(required(schema).collect()),
        }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        match self {
            Self::Few(names) => names.iter().any(|other| other.as_str() == Some(name)),
            Self::Many(names) => names.contains(name),
        }
    }
}

/// Whether two values of an `enum` are written alike.
pub(crate) fn has_repeats(values: &[Json]) -> bool {
    let is_plainly_distinct =
        values.len() < 16 && (1..values.len()).all(|index| !values[..index].contains(&values[index]));
    if is_plainly_distinct {
        return false;
    }
    let mut texts = HashSet::with_capacity(values.len());
    let mut others = HashSet::new();
    !values.iter().all(|value| match value.as_str() {
        Some(text) => texts.insert(text),
        None => others.insert(value.to_string()),
    })
}

/// Whether anything but `keyword` and `type` constrains the value.
pub(crate) fn has_rules_beside(schema: &Json, keyword: &str) -> bool {
    schema.entries().any(|(other, _)| {
        other != keyword && other != "type" && !other.starts_with('$') && !ANNOTATIONS.contains(&other)
    })
}

/// Whether it is `true` or `{}`.
pub(crate) fn allows_anything(schema: &Json) -> bool {
    schema.as_bool() == Some(true) || (schema.is_object() && schema.members().is_empty())
}
