//! The text of a tool that each client searches.

use crate::catalog::Catalog;
use crate::catalog::dialect::Dialect;
use crate::catalog::tool::Tool;
use crate::language::words::name_words;
use crate::search::Engine;
use crate::syntax::json::Json;

impl Engine {
    /// All that this search knows of a tool.
    pub fn text(self, tool: &Tool, catalog: &Catalog) -> String {
        match self {
            Self::Codex if tool.dialect == Dialect::Mcp => codex_mcp(tool, catalog),
            Self::Codex => codex_function(tool),
            Self::Claude => claude(tool),
        }
    }
}

/// The name that a client's config gives the tool's server. Outside a client's set-up, the catalog's name stands in.
pub(crate) fn server_name<'a>(tool: &'a Tool, catalog: &'a Catalog) -> &'a str {
    if let Some(server) = &tool.server {
        return &server.name;
    }
    let last_part = catalog.name.rsplit(['/', '\\', '#']).next().unwrap_or_default();
    last_part.rsplit_once('.').map_or(last_part, |(stem, _)| stem)
}

/// Parameters' descriptions and values are not in it.
fn codex_mcp(tool: &Tool, catalog: &Catalog) -> String {
    let callable = |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let (name, server) = (callable(tool.name()), server_name(tool, catalog));
    let whole_name = format!("mcp__{}__{name}", callable(server));
    let title = tool.body().text("title").unwrap_or_default();
    let mut parts = vec![&*whole_name, &name, tool.name(), server, title, tool.description()];
    let own_server = tool.server.as_ref().map(|server| &server.name);
    let instructions = catalog.instructions.iter().filter(|told| told.server.as_ref() == own_server);
    parts.extend(instructions.map(|told| told.text.as_str()));
    parts.extend(tool.schema().into_iter().flat_map(|schema| schema.entries_of("properties")).map(|(name, _)| name));
    parts.join(" ")
}

fn codex_function(tool: &Tool) -> String {
    let spaced = tool.name().replace('_', " ");
    let mut parts = vec![tool.name(), &spaced];
    parts.extend(tool.namespace.iter().flat_map(|space| [space.name.as_str(), &space.description]));
    parts.push(tool.description());
    let mut names = Vec::new();
    gather(tool.schema(), &mut names, &mut parts);
    [parts, names].concat().join(" ")
}

/// Anthropic names these fields, but not how they are split. Names are taken here both whole and word by word.
fn claude(tool: &Tool) -> String {
    let (mut names, mut parts) = (vec![tool.name()], vec![tool.description()]);
    names.extend(tool.server.iter().map(|server| server.name.as_str()));
    gather(tool.schema(), &mut names, &mut parts);
    let words = names.iter().filter(|name| name_words(name).count() > 1).flat_map(|name| name_words(name));
    parts.extend(words.chain(names.iter().copied()));
    parts.join(" ")
}

/// The names and descriptions of parameters, at every depth.
fn gather<'a>(schema: Option<&'a Json>, names: &mut Vec<&'a str>, descriptions: &mut Vec<&'a str>) {
    let Some(schema) = schema else { return };
    descriptions.extend(schema.text("description"));
    names.extend(schema.entries_of("properties").map(|(name, _)| name));
    let properties = schema.entries_of("properties").map(|(_, part)| part);
    for part in properties.chain(schema.get("items")).chain(schema.list("anyOf")) {
        gather(Some(part), names, descriptions);
    }
}
