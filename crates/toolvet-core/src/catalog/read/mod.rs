//! Finds the tools in a text, whatever they are wrapped in.

mod builtins;
mod collect;
pub mod folder;
mod formats;
pub mod openapi;
mod requests;
mod translate;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use self::collect::{Collector, LISTS, Page};
use crate::catalog::client::Client;
use crate::catalog::dialect::Dialect;
use crate::catalog::tool::{Namespace, Server, Tool};
use crate::catalog::{Catalog, Instructions, snapshot};
use crate::language::phrase::code;
use crate::syntax::builder::Parsed;
use crate::syntax::error::{Error, Result};
use crate::syntax::json::{Json, Span};
use crate::syntax::sanitize::excerpt;
use crate::syntax::source::Source;
use crate::syntax::{limits, mistaken, pointer, reply};

/// The result of reading a text: its catalogs, and the data around their tools.
pub(crate) struct Reading {
    pub(crate) catalogs: Vec<Catalog>,
    /// Its documents, with `null` where each tool stood.
    pub(crate) rest: Vec<Json>,
    /// Whether it has a list for tools, even an empty one.
    has_list: bool,
}

/// The catalogs in a text. One with no tools is an error.
pub fn read(source: &Arc<Source>) -> Result<Vec<Catalog>> {
    Reading::of(source)?.with_tools(source)
}

/// Like `read`, but an empty list of tools is also accepted as a catalog.
pub fn read_even_if_empty(source: &Arc<Source>) -> Result<Vec<Catalog>> {
    let reading = Reading::of(source)?;
    if reading.is_empty_list() { Ok(reading.catalogs) } else { reading.with_tools(source) }
}

impl Reading {
    pub(crate) fn of(source: &Arc<Source>) -> Result<Self> {
        Self::of_parsed(source.parsed()?, source)
    }

    fn of_parsed(parsed: Parsed, source: &Arc<Source>) -> Result<Self> {
        let refuse = |cause: String| Err(Error::new(format!("{}: {cause}", source.name())));
        let Parsed { documents: mut rest, loses_values, broken_strings } = parsed;
        let stamp = rest.first().and_then(|document| document.get(snapshot::KEY));
        if let Some(version) =
            stamp.filter(|version| !(1..=snapshot::VERSION).any(|known| version.as_f64() == Some(known.into())))
        {
            return refuse(format!("this release reads snapshots up to version {}, not {version}", snapshot::VERSION));
        }
        let is_snapshot = stamp.is_some();

        let (has_list, pages) = match formats::page_of(&mut rest) {
            Some(page) => (true, vec![page]),
            None => {
                let collector = Collector::of(&mut rest);
                (collector.has_list, collector.into_pages())
            }
        };
        let mut catalogs = into_catalogs(pages, source);
        if catalogs.iter().any(|catalog| catalog.tools.len() > limits::LIST_ITEMS) {
            return refuse(format!("the number of tools is past the limit of {}", limits::LIST_ITEMS));
        }
        for catalog in &mut catalogs {
            if is_snapshot {
                restore(catalog, &rest[0]);
            }
            mark_namesakes(&mut catalog.tools);
        }
        if loses_values {
            note_repeated_keys(&mut catalogs, &rest);
        }
        if !broken_strings.is_empty() {
            for tool in catalogs.iter_mut().flat_map(|catalog| &mut catalog.tools) {
                point_at(&broken_strings, &tool.entry, "", &mut tool.broken_strings);
            }
        }
        if is_snapshot {
            catalogs = catalogs.into_iter().flat_map(apart_by_catalog).collect();
        }
        Ok(Self { catalogs, rest, has_list })
    }

    pub(crate) fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.catalogs.iter().flat_map(|catalog| &catalog.tools)
    }

    fn is_empty_list(&self) -> bool {
        self.has_list && self.catalogs.iter().all(|catalog| catalog.tools.is_empty() && catalog.gaps.is_empty())
    }

    fn with_tools(self, source: &Source) -> Result<Vec<Catalog>> {
        if self.tools().any(|tool| tool.body().has("name") || tool.schema().is_some()) {
            return Ok(self.catalogs);
        }
        Err(Error::new(format!("{}: no tools found: {}", source.name(), self.why_no_tools(source))))
    }

    fn why_no_tools(&self, source: &Source) -> String {
        if let Some(cause) = mistaken::what_it_is(source.text()) {
            return cause.into();
        }
        if let Some(gap) = self.catalogs.iter().flat_map(|catalog| &catalog.gaps).next() {
            return gap.clone();
        }
        if let Some(status) = reply::failed_status(source.text()) {
            return format!("it is an HTTP reply with the status {}", excerpt(status, 60));
        }
        let Some(document) = self.rest.first() else { return "the text is empty".into() };
        let mut lists = std::iter::once(document).chain(LISTS.iter().filter_map(|key| document.get(key)));
        if self.catalogs.iter().any(|catalog| !catalog.builtins.is_empty()) {
            "it holds only provider built-ins".into()
        } else if lists.any(mistaken::holds_json) || self.tools().any(|tool| mistaken::holds_json(&tool.entry)) {
            "the JSON is held in a string; it was serialised twice".into()
        } else if document.has("jsonrpc") && document.has("error") {
            let message = document.at("/error/message").and_then(Json::as_str).unwrap_or_default();
            format!("it is a JSON-RPC error: {}", excerpt(message, 200))
        } else if document.has("openapi") || document.has("swagger") {
            "it describes an API that has no operations".into()
        } else if document.has("mcpServers") || document.has("servers") {
            "it looks like an MCP client's config; pass it with --mcp-config".into()
        } else if self.is_empty_list() {
            "its list of tools is empty".into()
        } else if document.is_object() || document.is_array() || document.is_null() {
            "expected a tool with a `name`, a list of tools, or an object with `tools`".into()
        } else {
            format!("it holds {}, not an object or a list", document.describe())
        }
    }
}

fn into_catalogs(pages: Vec<Page>, source: &Arc<Source>) -> Vec<Catalog> {
    let several = pages.len() > 1;
    let catalog = |mut page: Page| {
        translate::all(&mut page.entries);
        // A tool that does not show its dialect is taken to be written like its neighbours.
        let usual = page.entries.iter().find_map(|entry| entry.dialect).filter(|usual| *usual != Dialect::Bedrock);
        let tools = page.entries.into_iter().map(|entry| {
            let mut tool = Tool::new(entry.value, entry.dialect.or(usual).unwrap_or(Dialect::Mcp), source.clone());
            tool.namespace = entry.namespace;
            tool.writing = entry.writing;
            tool
        });
        let name = match &page.name {
            Some(page) if several => format!("{}#{page}", source.name()),
            _ => source.name().into(),
        };
        let mut catalog = Catalog::new(name, tools.collect());
        catalog.page = page.name;
        catalog.builtins = page.builtins;
        catalog.gaps = page.gaps;
        catalog.instructions.extend(page.instructions.map(|text| Instructions { server: None, text, origin: None }));
        if page.has_next_page {
            catalog.gaps.push("this reply has a `nextCursor`, so it holds only one page of the server's tools".into());
        }
        catalog
    };
    pages.into_iter().map(catalog).collect()
}

/// Restores the extra data that a snapshot stores, such as the servers' instructions and the server of each tool.
fn restore(catalog: &mut Catalog, snapshot: &Json) {
    catalog.is_from_server = true;
    catalog.is_snapshot = true;
    let of_server = |(server, text): (&str, &Json)| {
        let server = Some(server.to_owned()).filter(|name| !name.is_empty());
        Some(Instructions { server, text: text.as_str()?.into(), origin: None })
    };
    catalog.instructions.extend(snapshot.entries_of("instructions").filter_map(of_server));
    let client = snapshot.text("client").and_then(Client::titled);
    for tool in &mut catalog.tools {
        tool.server =
            client.zip(tool.entry.text("server")).map(|(client, name)| Arc::new(Server { name: name.into(), client }));
        tool.namespace = tool.entry.get("namespace").filter(|namespace| namespace.is_object()).map(Namespace::of);
    }
}

/// The snapshot of a project may hold several catalogs.
fn apart_by_catalog(whole: Catalog) -> Vec<Catalog> {
    let mut by_name: BTreeMap<&str, Vec<Tool>> = BTreeMap::new();
    for tool in &whole.tools {
        let Some(name) = tool.entry.text(snapshot::CATALOG_KEY) else { return vec![whole] };
        by_name.entry(name).or_default().push(tool.clone());
    }
    if by_name.is_empty() {
        return vec![whole];
    }
    let catalog = |(name, tools): (&str, Vec<Tool>)| {
        let mut part = whole.with_tools(tools);
        part.name = format!("{}#{name}", whole.name);
        part.page = Some(name.into());
        part
    };
    by_name.into_iter().map(catalog).collect()
}

fn mark_namesakes(tools: &mut [Tool]) {
    if tools.iter().all(|tool| tool.namespace.is_none()) {
        return;
    }
    let mut namespaces: HashMap<String, HashSet<Option<String>>> = HashMap::default();
    for tool in tools.iter() {
        namespaces.entry(tool.name().into()).or_default().insert(tool.namespace_name().map(String::from));
    }
    for tool in tools {
        tool.has_namesake = namespaces[tool.name()].len() > 1;
    }
}

fn note_repeated_keys(catalogs: &mut [Catalog], rest: &[Json]) {
    for tool in catalogs.iter_mut().flat_map(|catalog| &mut catalog.tools) {
        tool.repeated_keys = tool.entry.repeated_keys();
    }
    let outside: Vec<String> = rest.iter().flat_map(Json::repeated_keys).collect();
    let keys: BTreeSet<_> = outside.iter().filter_map(|at| pointer::keys(at).next_back()).collect();
    for key in keys.into_iter().filter(|key| collect::leads_to_tools(key)) {
        catalogs[0].gaps.push(format!("{} is written twice, and only the last one is read", code(key)));
    }
}

/// Gathers the pointers to the values that stand at these spans, which are in order.
fn point_at(spans: &[Span], value: &Json, at: &str, found: &mut Vec<String>) {
    if value.as_str().is_some() && spans.binary_search_by_key(&value.span.start(), |span| span.start()).is_ok() {
        found.push(at.into());
    }
    for (key, child) in value.entries() {
        point_at(spans, child, &pointer::join(at, key), found);
    }
    for (index, item) in value.items().iter().enumerate() {
        point_at(spans, item, &format!("{at}/{index}"), found);
    }
}
