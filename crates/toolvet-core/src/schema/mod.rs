//! JSON Schema, read in place: no schema is compiled, and no `$ref` is fetched.

pub(crate) mod example;
pub(crate) mod meta;
mod outline;
pub(crate) mod params;
pub(crate) mod pattern;
mod resolve;
mod types;
pub(crate) mod validate;

pub(crate) use outline::{Node, Outline};
pub(crate) use resolve::Resolver;
pub(crate) use types::Types;

pub(crate) const UNIONS: [&str; 3] = ["anyOf", "oneOf", "allOf"];
/// Keywords that say something about a value and constrain nothing.
pub(crate) const ANNOTATIONS: [&str; 9] =
    ["description", "title", "default", "examples", "example", "deprecated", "readOnly", "writeOnly", "$comment"];

pub(crate) fn branches(schema: &crate::json::Json) -> impl Iterator<Item = &crate::json::Json> {
    schema.entries().filter(|(key, _)| UNIONS.contains(key)).flat_map(|(_, list)| list.items())
}

pub(crate) fn required(schema: &crate::json::Json) -> impl Iterator<Item = &str> + Clone {
    schema.list("required").iter().filter_map(crate::json::Json::as_str)
}

/// Whether anything but `keyword` and `type` constrains the value.
pub(crate) fn has_rules_beside(schema: &crate::json::Json, keyword: &str) -> bool {
    schema.entries().any(|(other, _)| {
        other != keyword && other != "type" && !other.starts_with('$') && !ANNOTATIONS.contains(&other)
    })
}
