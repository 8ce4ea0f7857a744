//! One tool as it was written, seen the same way in every dialect.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use crate::catalog::client::Client;
use crate::catalog::dialect::{self, Dialect, Hint, OUTPUT_KEYS, SCHEMA_KEYS};
use crate::catalog::origin::Origin;
use crate::syntax::json::Json;
use crate::syntax::pointer;
use crate::syntax::source::{Location, Source};

/// One tool as it was written, seen the same way in every dialect.
#[derive(Debug, Clone)]
pub struct Tool {
    /// The entry never changes. A fix makes a new tool with `with_entry`.
    pub(crate) entry: Json,
    pub(crate) dialect: Dialect,
    pub(crate) source: Arc<Source>,
    wrapper: Option<&'static str>,
    schema_key: &'static str,
    places: Places,
    /// The server that it came from, where a catalog is a client's whole set-up.
    pub(crate) server: Option<Arc<Server>>,
    pub(crate) namespace: Option<Arc<Namespace>>,
    /// Whether a tool of another namespace has the same name.
    pub(crate) has_namesake: bool,
    pub(crate) writing: Writing,
    /// The pointers of keys that are written twice, with different values.
    pub(crate) repeated_keys: Vec<String>,
    /// Pointers to the JSON strings that were written across lines.
    pub(crate) broken_strings: Vec<String>,
    /// The place in a program's source where the tool is written.
    pub(crate) origin: Option<Arc<dyn Origin>>,
    /// Whether source code beside the tool's file also uses its name. Renaming the tool would leave the old name there.
    pub(crate) is_named_in_source: bool,
    /// For a tool from a running server, the same tool as it was read from source code.
    pub(crate) written_as: Option<Arc<Tool>>,
    /// `unknown_parts` as a set. Every parameter is looked up in it, and there may be as many unknown parts as
    /// parameters.
    pub(super) unknown: OnceLock<BTreeSet<String>>,
}

/// Cached indexes of the members that every rule reads. `body` indexes the entry, and the other fields index the body.
#[derive(Debug, Clone, Copy)]
struct Places {
    body: Option<usize>,
    name: Option<usize>,
    description: Option<usize>,
    schema: Option<usize>,
}

/// An MCP server, as a client knows it.
#[derive(Debug, PartialEq, Eq)]
pub struct Server {
    /// Its key in the config.
    pub name: String,
    /// Whose config it is in.
    pub client: Client,
}

/// One of OpenAI's groups of tools. A call names it beside the tool.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Namespace {
    pub(crate) name: String,
    pub(crate) description: String,
}

impl Namespace {
    pub(crate) fn of(entry: &Json) -> Arc<Self> {
        let text = |key| entry.text(key).unwrap_or_default().to_owned();
        Arc::new(Self { name: text("name"), description: text("description") })
    }

    pub(crate) fn to_json(&self) -> Json {
        Json::object([("name", self.name.as_str().into()), ("description", self.description.as_str().into())])
    }
}

/// How a tool's entry relates to the text that it was read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Writing {
    Once,
    /// Several requests of a log offer it.
    Repeated,
    /// Its parameters are written in a form of their own, and the entry has them as JSON Schema.
    Translated,
    /// A program puts it together.
    InProgram,
}

impl Tool {
    pub(crate) fn new(entry: Json, dialect: Dialect, source: Arc<Source>) -> Self {
        let wrapper = dialect::wrapper(&entry);
        let body = wrapper.and_then(|key| entry.get(key)).unwrap_or(&entry);
        let schema_key = SCHEMA_KEYS.into_iter().find(|key| body.has(key)).unwrap_or(dialect.schema_key());
        let places = Places {
            body: wrapper.and_then(|key| entry.place_of(key)),
            name: body.place_of("name"),
            description: body.place_of("description"),
            schema: body.place_of(schema_key).filter(|_| body.has(schema_key)),
        };
        Self {
            entry,
            places,
            dialect,
            source,
            wrapper,
            schema_key,
            server: None,
            namespace: None,
            has_namesake: false,
            writing: Writing::Once,
            repeated_keys: Vec::new(),
            broken_strings: Vec::new(),
            origin: None,
            is_named_in_source: false,
            written_as: None,
            unknown: OnceLock::new(),
        }
    }

    /// The whole entry, wrapper included. A finding's pointer starts here.
    pub fn entry(&self) -> &Json {
        &self.entry
    }

    /// The object that holds the name, the description and the schema.
    pub(crate) fn body(&self) -> &Json {
        self.places.body.map_or(&self.entry, |place| &self.entry.members()[place].value)
    }

    fn part(&self, place: Option<usize>) -> Option<&Json> {
        Some(&self.body().members()[place?].value)
    }

    /// The pointer to one of the tool's own fields, such as `name`.
    pub fn pointer(&self, field: &str) -> String {
        self.wrapper.map_or_else(|| pointer::join("", field), |key| pointer::join(&format!("/{key}"), field))
    }

    /// Empty where the entry has no name.
    pub fn name(&self) -> &str {
        self.part(self.places.name).and_then(Json::as_str).unwrap_or_default()
    }

    /// The name as reports give it: with its server where a catalog has several, and with its namespace where only that
    /// tells it from another.
    pub fn label(&self) -> String {
        match (&self.server, &self.namespace) {
            (Some(server), _) => format!("{}/{}", server.name, self.name()),
            (_, Some(namespace)) if self.has_namesake => format!("{}.{}", namespace.name, self.name()),
            _ => self.name().into(),
        }
    }

    /// Empty where the tool has no description.
    pub fn description(&self) -> &str {
        self.part(self.places.description).and_then(Json::as_str).unwrap_or_default()
    }

    pub(crate) fn namespace_name(&self) -> Option<&str> {
        self.namespace.as_ref().map(|namespace| namespace.name.as_str())
    }

    /// Whether it is one of OpenAI's custom tools, which take free text. Anthropic's `custom` has a schema.
    pub(crate) fn takes_free_text(&self) -> bool {
        self.entry.text("type") == Some("custom") && self.schema().is_none()
    }

    /// Whether the model sees it only once it has searched for it.
    pub(crate) fn is_deferred(&self) -> bool {
        [self.body(), &self.entry].iter().any(|part| part.is_true("defer_loading"))
    }

    pub(crate) fn schema_key(&self) -> &'static str {
        self.schema_key
    }

    /// The input schema, under whichever key the dialect has it.
    pub fn schema(&self) -> Option<&Json> {
        let schema = self.part(self.places.schema)?;
        if self.dialect == Dialect::Bedrock { schema.field("json") } else { Some(schema) }
    }

    /// The pointer to the input schema, or to where it would stand.
    pub fn schema_pointer(&self) -> String {
        self.pointer(self.schema_key) + if self.dialect == Dialect::Bedrock { "/json" } else { "" }
    }

    /// Whether the schema is Gemini's subset of OpenAPI and not JSON Schema.
    pub(crate) fn has_gemini_schema(&self) -> bool {
        self.dialect == Dialect::Gemini && matches!(self.schema_key, "parameters" | "inputSchema")
    }

    pub(crate) fn output_schema(&self) -> Option<(&'static str, &Json)> {
        OUTPUT_KEYS.into_iter().find_map(|key| Some((key, self.body().field(key)?)))
    }

    pub(crate) fn hints(&self) -> Option<&Json> {
        self.body().field(self.dialect.hints_key()?)
    }

    pub(crate) fn hint(&self, hint: Hint) -> Option<bool> {
        self.hints()?.get(self.dialect.hint_key(hint)?)?.as_bool()
    }

    /// Whether the author has said if a call needs asking first. In MCP, `destructiveHint: false` says so too.
    pub(crate) fn declares_consequence(&self) -> bool {
        (self.dialect == Dialect::Mcp && self.hint(Hint::Destructive).is_some())
            || [Hint::ReadOnly, Hint::Destructive, Hint::Consequential]
                .into_iter()
                .any(|hint| self.hint(hint) == Some(true))
    }

    /// `None` where the dialect cannot hold the hint.
    pub(crate) fn hint_pointer(&self, hint: Hint) -> Option<String> {
        Some(pointer::join(&self.pointer(self.dialect.hints_key()?), self.dialect.hint_key(hint)?))
    }

    /// The text that it was read from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Where a pointer's value is in the source. If the tool has no such place, the location is that of its name.
    pub fn locate(&self, pointer: &str) -> Location {
        self.locate_words(pointer, None)
    }

    /// Like `locate`. For a tool in a program's source, the location is narrowed to `words` within a string.
    pub(crate) fn locate_words(&self, pointer: &str, words: Option<&str>) -> Location {
        if let Some(origin) = &self.origin {
            let (source, range) = origin.place(pointer, words);
            return source.locate(range);
        }
        let span = self.entry.span_at(pointer);
        let whole =
            span == self.entry.span || self.wrapper.is_some_and(|key| span == self.entry.span_at(&format!("/{key}")));
        let name = self.body().get("name").filter(|_| whole);
        self.source.locate(name.map_or(span, |name| name.span).range())
    }

    /// A copy with another entry. What was noted of the old text, such as its repeated keys, is dropped.
    pub(crate) fn with_entry(&self, mut entry: Json) -> Self {
        entry.index_wide_objects();
        Self {
            server: self.server.clone(),
            namespace: self.namespace.clone(),
            has_namesake: self.has_namesake,
            writing: self.writing,
            origin: self.origin.clone(),
            ..Self::new(entry, self.dialect, self.source.clone())
        }
    }
}

/// A type's name in the case that the tool writes types in.
pub(crate) fn spelled(tool: &Tool, type_name: &str) -> String {
    let shouts = tool.has_gemini_schema() && tool.schema().and_then(|schema| schema.text("type")) == Some("OBJECT");
    if shouts { type_name.to_ascii_uppercase() } else { type_name.into() }
}
