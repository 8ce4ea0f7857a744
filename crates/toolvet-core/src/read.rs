//! Finds the tools in a document, whatever they are wrapped in.

use std::sync::Arc;

use crate::client::Client;
use crate::dialect::{self, Dialect, SCHEMA_KEYS};
use crate::json::{Json, Kind};
use crate::source::Source;
use crate::tool::Server;
use crate::{Catalog, Error, Result, Tool, limits, snapshot};

const GEMINI_LISTS: [&str; 2] = ["functionDeclarations", "function_declarations"];
const LISTS: [&str; 2] = ["tools", "functions"];
/// Objects that may hold a list of tools: a JSON-RPC result, Bedrock's and Gemini's settings, a batch line.
const ENVELOPES: [&str; 5] = ["result", "toolConfig", "tool_config", "config", "body"];
const BUILTIN_KEYS: &str = "googleSearch googleSearchRetrieval googleMaps enterpriseWebSearch codeExecution urlContext \
    retrieval fileSearch computerUse mcpServers cachePoint systemTool";
const BUILTIN_TYPES: &str = "web_search web_fetch file_search code_interpreter code_execution computer bash_ \
    text_editor memory_ image_generation local_shell shell apply_patch mcp tool_search";
const PACKAGE_KEYS: [&str; 8] =
    ["dependencies", "devDependencies", "scripts", "main", "private", "license", "jobs", "version"];

pub fn read(source: &Arc<Source>) -> Result<Vec<Catalog>> {
    let documents = source.parse()?;
    let cause = why_no_tools(&documents);
    let stamp = documents.first().and_then(|document| document.get(snapshot::KEY));
    if let Some(version) = stamp.filter(|version| version.as_f64() != Some(snapshot::VERSION.into())) {
        return Err(Error::new(format!(
            "{}: this release reads snapshot version {}, not {version}",
            source.name(),
            snapshot::VERSION
        )));
    }
    let client = stamp.and_then(|_| Client::titled(documents[0].text("client")?));
    let mut catalogs = collect(source, documents);
    for tool in catalogs.iter_mut().flat_map(|catalog| &mut catalog.tools) {
        tool.server =
            client.zip(tool.entry.text("server")).map(|(client, name)| Arc::new(Server { name: name.into(), client }));
    }
    if catalogs.iter().any(|catalog| catalog.tools.len() > limits::LIST_ITEMS) {
        return Err(Error::new(format!(
            "{}: the number of tools is past the limit of {}",
            source.name(),
            limits::LIST_ITEMS
        )));
    }
    let mut tools = catalogs.iter().flat_map(|catalog| &catalog.tools);
    if tools.any(|tool| tool.body().has("name") || tool.schema().is_some()) {
        return Ok(catalogs);
    }
    let only_builtins = catalogs.iter().any(|catalog| !catalog.builtins.is_empty());
    let cause = if only_builtins { "it holds only provider built-ins" } else { &cause };
    Err(Error::new(format!("{}: no tools found: {cause}", source.name())))
}

/// For a file met in a folder, where most files are not catalogs: those give no catalog and no error.
pub fn read_if_catalog(source: &Arc<Source>) -> Result<Vec<Catalog>> {
    let mentions = |keys: &[&str]| {
        keys.iter()
            .any(|key| source.text().contains(&format!("\"{key}\"")) || source.text().contains(&format!("{key}:")))
    };
    let listed = mentions(&LISTS) || mentions(&GEMINI_LISTS);
    let likely = listed || mentions(&SCHEMA_KEYS) || mentions(&["function"]);
    if !(mentions(&["name"]) && (likely || mentions(&["description"]))) {
        return Ok(Vec::new());
    }
    // Templated YAML is common in a repository, and it often has `parameters` or `tools`.
    let is_template = source.syntax() == crate::source::Syntax::Yaml && source.text().contains("{{");
    let documents = source.parse().or_else(|error| if likely && !is_template { Err(error) } else { Ok(Vec::new()) })?;
    let convincing = |tool: &Tool| {
        let schema = tool.schema().is_some_and(|schema| schema.has("type") || schema.has("properties"));
        let (wrapped, described) = (dialect::wrapper(&tool.entry).is_some(), !tool.description().is_empty());
        let is_tool_key = |(key, value): (&str, &Json)| {
            matches!(key, "name" | "description" | "title" | "annotations") || value.text("type") == Some("object")
        };
        let has_only_tool_keys = tool.entry.entries().all(is_tool_key);
        !tool.name().is_empty()
            && (schema || wrapped || (described && (has_only_tool_keys || (listed && !is_package(&tool.entry)))))
    };
    let catalogs = collect(source, documents);
    Ok(if catalogs.iter().flat_map(|catalog| &catalog.tools).any(convincing) { catalogs } else { Vec::new() })
}

fn why_no_tools(documents: &[Json]) -> String {
    match documents.first() {
        None => "the text is empty".into(),
        Some(document) if document.has("jsonrpc") && document.has("error") => {
            let message = document.at("/error/message").and_then(Json::as_str).unwrap_or_default();
            format!("it is a JSON-RPC error: {}", crate::text::sanitize::excerpt(message, 200))
        }
        Some(document) if document.has("mcpServers") || document.has("servers") => {
            "it looks like an MCP client's config; pass it with --mcp-config".into()
        }
        Some(document) if document.is_object() || document.is_array() => {
            "expected a tool with a `name`, a list of tools, or an object with `tools`".into()
        }
        Some(document) => format!("it holds {}, not an object or a list", document.describe()),
    }
}

fn collect(source: &Arc<Source>, documents: Vec<Json>) -> Vec<Catalog> {
    let mut collector = Collector::default();
    let several = documents.len() > 1;
    for document in documents {
        let is_tool = document.has("name") || dialect::wrapper(&document).is_some() || has_schema(&document);
        let is_entry = several && !document.has("jsonrpc");
        if document.is_array() || holds_tools(&document) || is_entry || (is_tool && !is_package(&document)) {
            collector.entry(document, None, true);
        } else if let Some((_, list)) = document.entries().find(|(_, list)| list.items().iter().any(is_whole_tool)) {
            collector.entry(list.clone(), None, true);
        }
    }
    let Collector { mut pages, loose } = collector;
    if pages.is_empty() || !loose.entries.is_empty() {
        pages.push(loose);
    }
    let several = pages.len() > 1;
    pages.into_iter().map(|page| page.into_catalog(source, several)).collect()
}

#[derive(Default)]
struct Page {
    name: Option<String>,
    entries: Vec<(Json, Option<Dialect>)>,
    builtins: Vec<String>,
}

impl Page {
    fn into_catalog(self, source: &Arc<Source>, several: bool) -> Catalog {
        // A tool that does not show its dialect is taken to be written like its neighbours.
        let usual = self.entries.iter().find_map(|(_, dialect)| *dialect).filter(|usual| *usual != Dialect::Bedrock);
        let tool = |(entry, dialect): (Json, Option<Dialect>)| {
            Tool::new(entry, dialect.or(usual).unwrap_or(Dialect::Mcp), source.clone())
        };
        let name = match &self.name {
            Some(page) if several => format!("{}#{page}", source.name()),
            _ => source.name().into(),
        };
        let mut catalog = Catalog::new(name, self.entries.into_iter().map(tool).collect());
        (catalog.page, catalog.builtins) = (self.name, self.builtins);
        catalog
    }
}

#[derive(Default)]
struct Collector {
    pages: Vec<Page>,
    loose: Page,
}

impl Collector {
    fn entry(&mut self, mut value: Json, dialect: Option<Dialect>, may_be_list: bool) {
        if let (true, Kind::Array(items)) = (may_be_list, &mut value.kind) {
            std::mem::take(items).into_iter().for_each(|item| self.entry(item, dialect, false));
        } else if holds_tools(&value) {
            self.container(value, dialect);
        } else if let Some(builtin) = builtin(&value) {
            self.loose.builtins.push(builtin.into());
        } else {
            let dialect = dialect.or_else(|| Dialect::of(&value));
            self.loose.entries.push((value, dialect));
        }
    }

    fn container(&mut self, mut value: Json, dialect: Option<Dialect>) {
        let page = value.text("page").map(String::from);
        let outer = page.is_some().then(|| std::mem::take(&mut self.loose));
        let dialect = match value.text("dialect") {
            Some("webmcp") => Some(Dialect::WebMcp),
            Some("gemini") => Some(Dialect::Gemini),
            _ => dialect,
        };
        for (key, child) in value.children_mut() {
            let key = key.unwrap_or_default();
            if GEMINI_LISTS.contains(&key) && child.is_array() {
                self.entry(std::mem::take(child), Some(Dialect::Gemini), true);
            } else if (LISTS.contains(&key) && child.is_array()) || (ENVELOPES.contains(&key) && holds_tools(child)) {
                self.entry(std::mem::take(child), dialect, true);
            }
        }
        if let Some(outer) = outer {
            self.pages.push(Page { name: page, ..std::mem::replace(&mut self.loose, outer) });
        }
    }
}

fn has_schema(value: &Json) -> bool {
    SCHEMA_KEYS.iter().any(|key| value.has(key))
}

fn is_whole_tool(value: &Json) -> bool {
    value.has("name") && has_schema(value)
        || dialect::wrapper(value).is_some_and(|key| value.at(&format!("/{key}/name")).is_some())
}

fn is_package(value: &Json) -> bool {
    !has_schema(value) && PACKAGE_KEYS.iter().any(|key| value.has(key))
}

fn holds_tools(value: &Json) -> bool {
    let holds = |(key, child): (&str, &Json)| {
        if child.is_array() {
            LISTS.contains(&key) || GEMINI_LISTS.contains(&key)
        } else {
            ENVELOPES.contains(&key) && holds_tools(child)
        }
    };
    value.entries().any(holds) && !(value.has("name") && has_schema(value))
}

fn builtin(entry: &Json) -> Option<&str> {
    if dialect::wrapper(entry).is_some() {
        return None;
    }
    match entry.text("type") {
        Some("function" | "custom") => None,
        Some(kind) => {
            let known = BUILTIN_TYPES.split_whitespace().any(|prefix| kind.starts_with(prefix));
            (known || !(entry.has("description") || has_schema(entry))).then_some(kind)
        }
        None if entry.has("name") => None,
        None => {
            entry.entries().filter(|(_, value)| !value.is_null()).map(|(key, _)| key).find(|key| {
                BUILTIN_KEYS.split_whitespace().any(|known| known.eq_ignore_ascii_case(&key.replace('_', "")))
            })
        }
    }
}
