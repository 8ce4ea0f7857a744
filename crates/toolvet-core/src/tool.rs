//! One tool as it was written, seen the same way in every dialect.

use std::sync::Arc;

use crate::dialect::{self, Dialect, Hint, OUTPUT_KEYS, SCHEMA_KEYS};
use crate::json::{Json, pointer};
use crate::source::{Location, Source};

#[derive(Debug, Clone)]
pub struct Tool {
    pub(crate) entry: Json,
    pub(crate) dialect: Dialect,
    pub(crate) source: Arc<Source>,
    wrapper: Option<&'static str>,
    schema_key: &'static str,
    /// The server that it came from, where a catalog is a client's whole set-up.
    pub(crate) server: Option<Arc<Server>>,
    /// The place in a program's source where the tool is written.
    pub(crate) origin: Option<(Arc<Source>, std::ops::Range<usize>)>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Server {
    pub name: String,
    pub client: crate::client::Client,
}

/// A worked example of arguments, and where it stands.
pub(crate) struct Example<'a> {
    pub(crate) pointer: String,
    pub(crate) value: &'a Json,
}

impl Tool {
    pub(crate) fn new(entry: Json, dialect: Dialect, source: Arc<Source>) -> Self {
        let wrapper = dialect::wrapper(&entry);
        let body = wrapper.and_then(|key| entry.get(key)).unwrap_or(&entry);
        let schema_key = SCHEMA_KEYS.into_iter().find(|key| body.has(key)).unwrap_or(dialect.schema_key());
        Self { entry, dialect, source, wrapper, schema_key, server: None, origin: None }
    }

    /// The whole entry, wrapper included. A finding's pointer starts here.
    pub fn entry(&self) -> &Json {
        &self.entry
    }

    /// The object that holds the name, the description and the schema.
    pub(crate) fn body(&self) -> &Json {
        self.wrapper.and_then(|key| self.entry.get(key)).unwrap_or(&self.entry)
    }

    /// The pointer to one of the tool's own fields, such as `name`.
    pub fn pointer(&self, field: &str) -> String {
        self.wrapper.map_or_else(|| pointer::join("", field), |key| pointer::join(&format!("/{key}"), field))
    }

    /// Empty where the entry has no name.
    pub fn name(&self) -> &str {
        self.body().text("name").unwrap_or_default()
    }

    /// The name as reports give it: with its server, where a catalog has several.
    pub fn label(&self) -> String {
        match &self.server {
            Some(server) => format!("{}/{}", server.name, self.name()),
            None => self.name().into(),
        }
    }

    /// Empty where the tool has no description.
    pub fn description(&self) -> &str {
        self.body().text("description").unwrap_or_default()
    }

    pub(crate) fn schema_key(&self) -> &'static str {
        self.schema_key
    }

    pub fn schema(&self) -> Option<&Json> {
        let schema = self.body().field(self.schema_key)?;
        if self.dialect == Dialect::Bedrock { schema.field("json") } else { Some(schema) }
    }

    pub fn schema_pointer(&self) -> String {
        self.pointer(self.schema_key) + if self.dialect == Dialect::Bedrock { "/json" } else { "" }
    }

    /// Whether the schema is Gemini's subset of OpenAPI and not JSON Schema.
    pub(crate) fn has_gemini_schema(&self) -> bool {
        self.dialect == Dialect::Gemini && self.schema_key == "parameters"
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

    /// Examples of a whole call, wherever a format keeps them.
    pub(crate) fn examples(&self) -> Vec<Example<'_>> {
        let mut examples = Vec::new();
        for key in ["examples", "input_examples", "inputExamples"] {
            for (index, value) in self.body().list(key).iter().enumerate() {
                examples.push(Example { pointer: format!("{}/{index}", self.pointer(key)), value });
            }
        }
        if let Some(schema) = self.schema() {
            examples.extend(schema_examples(schema, || self.schema_pointer()));
        }
        examples
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The text that this tool's findings point into.
    #[doc(hidden)]
    pub fn located_source(&self) -> &Source {
        self.origin.as_ref().map_or(&self.source, |(source, _)| source)
    }

    #[doc(hidden)]
    pub fn set_origin(&mut self, source: Arc<Source>, range: std::ops::Range<usize>) {
        self.origin = Some((source, range));
    }

    /// A place that the tool lacks is shown at its name.
    pub fn locate(&self, pointer: &str) -> Location {
        if let Some((source, range)) = &self.origin {
            return source.locate(range.clone());
        }
        let span = self.entry.span_at(pointer);
        let whole =
            span == self.entry.span || self.wrapper.is_some_and(|key| span == self.entry.span_at(&format!("/{key}")));
        let name = self.body().get("name").filter(|_| whole);
        self.source.locate(name.map_or(span, |name| name.span).range())
    }

    /// The same tool after a fix changed its entry.
    pub(crate) fn with_entry(&self, entry: Json) -> Self {
        Self { server: self.server.clone(), ..Self::new(entry, self.dialect, self.source.clone()) }
    }
}

pub(crate) fn schema_examples<'a>(schema: &'a Json, base: impl Fn() -> String) -> impl Iterator<Item = Example<'a>> {
    let single = schema.field("example").map(|value| Example { pointer: base() + "/example", value });
    let listed = schema.list("examples").iter().enumerate();
    listed.map(move |(index, value)| Example { pointer: format!("{}/examples/{index}", base()), value }).chain(single)
}
