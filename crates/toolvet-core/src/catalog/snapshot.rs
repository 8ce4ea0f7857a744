//! `toolvet dump`: a catalog as stable, sorted JSON.

use foldhash::HashSet;

use crate::catalog::canonical::canonical_tool;
use crate::catalog::dialect::Dialect;
use crate::catalog::{Catalog, joined_instructions};
use crate::language::mask::{Mask, STARS};
use crate::syntax::json::Json;

pub(crate) const KEY: &str = "toolvet_snapshot";
/// Version 2 adds `CATALOG_KEY` and `DIALECT_KEY`. A snapshot that needs neither is still written as version 1.
pub(crate) const VERSION: u32 = 2;
/// The key that says which of a project's catalogs a tool is from.
pub(crate) const CATALOG_KEY: &str = "toolvet_catalog";
/// The key that gives a tool's dialect, where the tools do not all have the same.
pub(crate) const DIALECT_KEY: &str = "toolvet_dialect";

/// Tools are sorted by name and keys by spelling. Parameters keep their order, which a model sees.
///
/// Where two catalogs have a tool of one name, each tool says which catalog it is from.
pub fn snapshot(catalogs: &[Catalog]) -> String {
    let mut tools: Vec<_> =
        catalogs.iter().flat_map(|catalog| catalog.tools.iter().map(|tool| (tool, catalog.name()))).collect();
    tools.sort_by_cached_key(|(tool, catalog)| (tool.label(), *catalog));
    let has_namesakes = tools.windows(2).any(|pair| pair[0].0.label() == pair[1].0.label() && pair[0].1 != pair[1].1);
    let is_mixed = tools.windows(2).any(|pair| pair[0].0.dialect.name() != pair[1].0.dialect.name());
    let catalog = &Catalog::merge("", catalogs.to_vec());
    let entries = tools.into_iter().map(|(tool, catalog)| {
        let mut entry = if matches!(tool.dialect, Dialect::Mcp | Dialect::WebMcp | Dialect::Toolmark)
            || (tool.is_in_program() && tool.dialect == Dialect::Gemini)
        {
            canonical_tool(tool)
        } else {
            tool.entry.clone()
        };
        if let Some(server) = &tool.server {
            entry.set("server", server.name.as_str());
        }
        if let Some(namespace) = &tool.namespace {
            entry.set("namespace", namespace.to_json());
        }
        if has_namesakes {
            entry.set(CATALOG_KEY, catalog);
        }
        if let Some(dialect) = tool.dialect.name().filter(|_| is_mixed) {
            entry.set(DIALECT_KEY, dialect);
        }
        sort_keys(&mut entry, "");
        entry
    });
    let mut document = Json::object([(KEY, f64::from(if has_namesakes || is_mixed { VERSION } else { 1 }).into())]);
    if let Some(dialect) = catalog.tools.first().and_then(|tool| tool.dialect.name()).filter(|_| !is_mixed) {
        document.set("dialect", dialect);
    }
    if let Some(server) = catalog.tools.iter().find_map(|tool| tool.server.as_ref()) {
        document.set("client", server.client.title());
    }
    if let Some(instructions) = instructions(catalog) {
        document.set("instructions", instructions);
    }
    document.set("tools", Json::array(entries));
    document.pretty() + "\n"
}

/// The `instructions` to store: one text, or one for each server of a client. An empty text means that the server has
/// none. `None` means that they are not known.
fn instructions(catalog: &Catalog) -> Option<Json> {
    let by_server = joined_instructions(catalog.instructions.iter());
    match by_server.last_key_value()? {
        (None, text) => Some(text.as_str().into()),
        _ => Some(Json::object(by_server.into_iter().map(|(server, text)| (server.unwrap_or_default(), text.into())))),
    }
}

fn sort_keys(value: &mut Json, under: &str) {
    if under != "properties" {
        value.sort_keys_by_key(|key| {
            ["name", "type", "title", "description"].iter().position(|first| *first == key).unwrap_or(usize::MAX)
        });
    }
    for (key, child) in value.children_mut() {
        sort_keys(child, key.filter(|_| under != "properties").unwrap_or_default());
    }
}

/// A copy of `new` in which the mask's values are starred out wherever `old` has stars for them.
///
/// A snapshot has stars for credentials, and an older one also for plain words such as the value of `AUTH_ENV`. Such a
/// snapshot must still compare equal to its server, while a new credential must still be found.
pub fn starred_like(new: &[Catalog], old: &[Catalog], mask: &Mask) -> Vec<Catalog> {
    fn gather<'a>(value: &'a Json, starred: &mut HashSet<&'a str>) {
        starred.extend(value.as_str().filter(|text| text.contains(STARS)));
        for child in value.children() {
            gather(child, starred);
        }
    }
    let mut starred = HashSet::default();
    for catalog in old {
        starred.extend(catalog.instructions.iter().map(|instructions| instructions.text.as_str()));
        for tool in &catalog.tools {
            gather(&tool.entry, &mut starred);
        }
    }
    let as_in_old =
        |text: &str| Some(mask.hide_known(text).into_owned()).filter(|hidden| starred.contains(hidden.as_str()));
    new.iter().map(|catalog| catalog.with_strings(&as_in_old)).collect()
}
