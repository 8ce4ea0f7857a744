//! Names the branches of a union, so that they can be matched even if their order changes.

use std::collections::BTreeMap;

use crate::schema::Resolver;
use crate::syntax::json::Json;

/// Each branch that has a name of its own: its constant, that of a property, or the definition that it refers to.
pub(super) fn named<'a>(facets: &[&'a Json], resolver: &Resolver<'a>) -> BTreeMap<String, &'a Json> {
    let mut by_name: BTreeMap<String, Option<&'a Json>> = BTreeMap::new();
    for branch in facets.iter().flat_map(|facet| facet.list("anyOf").iter().chain(facet.list("oneOf"))) {
        let body = resolver.follow(branch).unwrap_or(branch);
        let tag = constant(body).or_else(|| body.entries_of("properties").find_map(|(_, property)| constant(property)));
        if let Some(name) = tag.or_else(|| branch.text("$ref")?.rsplit('/').next().map(String::from)) {
            by_name.entry(name).and_modify(|shared| *shared = None).or_insert(Some(branch));
        }
    }
    by_name.into_iter().filter_map(|(name, branch)| Some((name, branch?))).collect()
}

fn constant(schema: &Json) -> Option<String> {
    let only = schema.get("const").or(if let [only] = schema.list("enum") { Some(only) } else { None })?;
    Some(only.as_str().map_or_else(|| only.to_string(), String::from))
}
