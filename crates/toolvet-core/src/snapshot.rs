//! `toolvet dump`: a catalog as stable, sorted JSON.

use crate::Catalog;
use crate::convert::canonical_tool;
use crate::dialect::Dialect;
use crate::json::Json;

pub(crate) const KEY: &str = "toolvet_snapshot";
pub(crate) const VERSION: u32 = 1;

/// Tools are sorted by name and keys by spelling. Parameters keep their order, which a model sees.
pub fn snapshot(catalog: &Catalog) -> String {
    let mut tools: Vec<_> = catalog.tools.iter().collect();
    tools.sort_by_cached_key(|tool| tool.label());
    let entries = tools.into_iter().map(|tool| {
        let mut entry = if matches!(tool.dialect, Dialect::Mcp | Dialect::WebMcp | Dialect::Toolmark) {
            canonical_tool(tool)
        } else {
            tool.entry.clone()
        };
        if let Some(server) = &tool.server {
            entry.set("server", server.name.as_str());
        }
        sort_keys(&mut entry, "");
        entry
    });
    let dialect = catalog.tools.first().and_then(|tool| match tool.dialect {
        Dialect::WebMcp => Some("webmcp"),
        Dialect::Gemini => Some("gemini"),
        _ => None,
    });
    let client = catalog.tools.iter().find_map(|tool| tool.server.as_ref()).map(|server| server.client.title());
    let notes =
        [("dialect", dialect), ("client", client)].into_iter().filter_map(|(key, value)| Some((key, value?.into())));
    Json::object([(KEY, f64::from(VERSION).into())].into_iter().chain(notes).chain([("tools", Json::array(entries))]))
        .pretty()
        + "\n"
}

fn sort_keys(value: &mut Json, under: &str) {
    if under != "properties" {
        value.sort_keys_by_key(|key| {
            ["name", "type", "title", "description"].iter().position(|first| *first == key).unwrap_or(usize::MAX)
        });
    }
    value
        .children_mut()
        .for_each(|(key, child)| sort_keys(child, key.filter(|_| under != "properties").unwrap_or_default()));
}
