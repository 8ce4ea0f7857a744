//! Walks documents, and takes each tool out of its wrapping.

use std::sync::Arc;

use crate::catalog::dialect::{self, Dialect, SCHEMA_KEYS};
use crate::catalog::read::{builtins, requests, translate};
use crate::catalog::snapshot::DIALECT_KEY;
use crate::catalog::tool::{Namespace, Writing};
use crate::language::phrase::code;
use crate::syntax::json::{Json, Kind};

pub(super) const GEMINI_LISTS: [&str; 2] = ["functionDeclarations", "function_declarations"];
pub(super) const LISTS: [&str; 2] = ["tools", "functions"];
/// Objects that may hold a list of tools: a JSON-RPC result, Bedrock's and Gemini's settings, a line of a batch or a log.
const ENVELOPES: [&str; 10] =
    ["result", "toolConfig", "tool_config", "config", "body", "request", "params", "input", "options", "defaultTest"];
/// Lists of promptfoo's models and tests, each with the tools that it is offered.
const PROVIDER_LISTS: [&str; 3] = ["providers", "targets", "tests"];
const PACKAGE_KEYS: [&str; 8] =
    ["dependencies", "devDependencies", "scripts", "main", "private", "license", "jobs", "version"];
const REQUEST_KEYS: [&str; 5] = ["messages", "input", "contents", "model", "modelId"];
/// Keys of a log's other lines: a reply, or a request that offers no tools.
const EXCHANGE_KEYS: [&str; 8] =
    ["messages", "contents", "model", "choices", "candidates", "request", "response", "body"];

pub(super) struct Entry {
    pub(super) value: Json,
    /// `None` where neither the entry nor its wrapping shows it.
    pub(super) dialect: Option<Dialect>,
    pub(super) namespace: Option<Arc<Namespace>>,
    pub(super) writing: Writing,
}

/// The tools and other data that will become one catalog.
#[derive(Default)]
pub(super) struct Page {
    pub(super) name: Option<String>,
    pub(super) entries: Vec<Entry>,
    pub(super) builtins: Vec<String>,
    pub(super) gaps: Vec<String>,
    pub(super) instructions: Option<String>,
    pub(super) has_next_page: bool,
}

/// What the wrapping says of the tools inside it.
#[derive(Clone, Default)]
struct Within {
    dialect: Option<Dialect>,
    namespace: Option<Arc<Namespace>>,
    is_request: bool,
}

#[derive(Default)]
pub(super) struct Collector {
    /// toolmark's pages.
    named: Vec<Page>,
    /// The tools of each request to a model.
    requests: Vec<Page>,
    current: Page,
    pub(super) has_list: bool,
}

impl Collector {
    /// Leaves `null` where each tool stood.
    pub(super) fn of(documents: &mut [Json]) -> Self {
        let mut collector = Self::default();
        let several = documents.len() > 1;
        let is_log = several && documents.iter().any(holds_tools);
        for document in documents {
            let is_tool = looks_like_tool(document) && !is_package(document);
            let is_exchange = is_log && !has_schema(document) && EXCHANGE_KEYS.iter().any(|key| document.has(key));
            let is_entry = several && !document.has("jsonrpc") && !is_exchange;
            if document.is_array() {
                collector.list(document, &Within::default());
            } else if holds_tools(document) || is_tool || is_entry {
                collector.entry(document, &Within::default());
            } else {
                for (_, list) in document.children_mut().filter(|(_, list)| list.items().iter().any(is_whole_tool)) {
                    collector.list(list, &Within::default());
                }
            }
        }
        collector
    }

    pub(super) fn into_pages(self) -> Vec<Page> {
        let Self { mut named, requests, mut current, .. } = self;
        let variants = requests::merge(requests, &mut current);
        if named.is_empty() || !current.entries.is_empty() {
            named.push(current);
        }
        named.extend(variants);
        named
    }

    fn list(&mut self, list: &mut Json, within: &Within) {
        self.has_list = true;
        let is_log = list.items().iter().any(|item| holds_tools(item) && is_request(item));
        for (_, item) in list.children_mut().filter(|(_, item)| !is_log || holds_tools(item) || looks_like_tool(item)) {
            self.entry(item, within);
        }
    }

    fn entry(&mut self, value: &mut Json, within: &Within) {
        if holds_tools(value) {
            self.container(value, within.clone());
        } else if let Some(builtin) = builtins::name_of(value) {
            self.current.builtins.push(builtin.into());
        } else if is_file_reference(value) {
            self.note_reference(value);
        } else {
            let recorded = value.text(DIALECT_KEY).and_then(Dialect::named);
            let dialect = recorded.or(within.dialect).or_else(|| Dialect::of(value));
            let namespace = within.namespace.clone();
            self.current.entries.push(Entry {
                value: std::mem::take(value),
                dialect,
                namespace,
                writing: Writing::Once,
            });
        }
    }

    fn container(&mut self, value: &mut Json, mut within: Within) {
        let page = value.text("page").map(String::from);
        let starts_request = !within.is_request && page.is_none() && is_request(value);
        let outer = (page.is_some() || starts_request).then(|| std::mem::take(&mut self.current));
        within.is_request |= starts_request;
        within.dialect = dialect_shown_by(value).or(within.dialect);
        if value.text("type") == Some("namespace") {
            within.namespace = Some(Namespace::of(value));
        } else if !within.is_request {
            // If a file holds several saved pages of a tool list, the last one says whether more pages follow.
            self.current.has_next_page = value.text("nextCursor").is_some_and(|cursor| !cursor.is_empty());
            self.current.instructions =
                value.text("instructions").map(String::from).or(self.current.instructions.take());
        }
        if GEMINI_LISTS.iter().any(|key| value.has(key)) {
            self.current.builtins.extend(builtins::known_keys(value).map(String::from));
        }

        for (key, child) in value.children_mut() {
            self.member(key.unwrap_or_default(), child, &within);
        }

        if let Some(outer) = outer {
            let finished = Page { name: page, ..std::mem::replace(&mut self.current, outer) };
            if starts_request { self.requests.push(finished) } else { self.named.push(finished) }
        }
    }

    fn member(&mut self, key: &str, value: &mut Json, within: &Within) {
        if !member_holds_tools(key, value) {
            return;
        }
        match &value.kind {
            Kind::String(_) => self.note_reference(value),
            Kind::Object(_) => self.container(value, within.clone()),
            _ if GEMINI_LISTS.contains(&key) => {
                self.list(value, &Within { dialect: Some(Dialect::Gemini), ..within.clone() })
            }
            _ if LISTS.contains(&key) => self.list(value, within),
            _ => {
                for (_, provider) in value.children_mut().filter(|(_, provider)| holds_tools(provider)) {
                    self.container(provider, within.clone());
                }
            }
        }
    }

    fn note_reference(&mut self, reference: &Json) {
        let file = code(reference.as_str().unwrap_or_default().trim_start_matches("file://"));
        self.current.gaps.push(format!("it takes tools from {file}, which is not read through it; name that file too"));
    }
}

fn dialect_shown_by(container: &Json) -> Option<Dialect> {
    let names_gemini =
        container.text("model").is_some_and(|model| model.trim_start_matches("models/").starts_with("gemini"));
    let has_its_builtins = container.list("tools").iter().any(builtins::is_of_interactions);
    let is_flat = container.list("tools").iter().all(|tool| tool.has("type") && dialect::wrapper(tool).is_none());
    if container.has("manifest_version") || container.has("dxt_version") {
        Some(Dialect::Manifest)
    } else if is_flat && (has_its_builtins || (names_gemini && container.has("input"))) {
        Some(Dialect::GeminiInteractions)
    } else {
        Dialect::named(container.text("dialect")?)
    }
}

/// A request to a model, or one of promptfoo's providers.
fn is_request(value: &Json) -> bool {
    REQUEST_KEYS.iter().any(|key| value.has(key))
        || (value.has("id") && value.has("config"))
        || ["request", "body", "custom_id", "options"].iter().any(|key| value.has(key))
}

fn is_file_reference(value: &Json) -> bool {
    value.as_str().is_some_and(|text| text.starts_with("file://"))
}

pub(super) fn has_schema(value: &Json) -> bool {
    SCHEMA_KEYS.iter().any(|key| value.has(key))
}

fn looks_like_tool(value: &Json) -> bool {
    value.has("name") || dialect::wrapper(value).is_some() || has_schema(value) || translate::is_dify(value)
}

fn is_whole_tool(value: &Json) -> bool {
    value.has("name") && has_schema(value)
        || dialect::wrapper(value).is_some_and(|key| value.at(&format!("/{key}/name")).is_some())
}

pub(super) fn is_package(value: &Json) -> bool {
    !has_schema(value) && PACKAGE_KEYS.iter().any(|key| value.has(key))
}

pub(super) fn leads_to_tools(key: &str) -> bool {
    [&LISTS[..], &GEMINI_LISTS, &ENVELOPES, &PROVIDER_LISTS].iter().any(|keys| keys.contains(&key))
}

fn member_holds_tools(key: &str, value: &Json) -> bool {
    match &value.kind {
        Kind::Array(items) if PROVIDER_LISTS.contains(&key) => items.iter().any(holds_tools),
        Kind::Array(_) => LISTS.contains(&key) || GEMINI_LISTS.contains(&key),
        Kind::Object(_) => ENVELOPES.contains(&key) && holds_tools(value),
        _ => LISTS.contains(&key) && is_file_reference(value),
    }
}

fn holds_tools(value: &Json) -> bool {
    value.entries().any(|(key, child)| member_holds_tools(key, child)) && !(value.has("name") && has_schema(value))
}
