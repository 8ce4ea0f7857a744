//! Forms that list parameters in a way of their own: Docker's registry, Dify and Cohere. Each becomes JSON Schema,
//! whose parts keep the places that they came from.

use indexmap::IndexMap;

use crate::catalog::dialect::Dialect;
use crate::catalog::read::collect::{Entry, has_schema};
use crate::catalog::tool::Writing;
use crate::schema::Types;
use crate::schema::meta::intended_type;
use crate::syntax::json::{Json, Span};
use crate::syntax::pointer;

pub(super) fn all(entries: &mut [Entry]) {
    // Docker omits `arguments` for a tool that has none, so one tool in Docker's form marks the whole list as Docker's.
    let is_docker = entries.iter().any(|entry| has_docker_arguments(&entry.value));
    for entry in entries {
        let tool = &entry.value;
        let (value, dialect) = if is_dify(tool) {
            (from_dify(tool), Dialect::OpenAi)
        } else if has_schema(tool) || !tool.has("name") {
            continue;
        } else if let Some(definitions) = COHERE_KEYS.into_iter().find(|key| tool.get(key).is_some_and(Json::is_object))
        {
            (from_cohere(tool, definitions), Dialect::OpenAi)
        } else if has_docker_arguments(tool) || (is_docker && tool.get("arguments").is_none_or(is_empty)) {
            (from_docker(tool), Dialect::Mcp)
        } else {
            continue;
        };
        *entry =
            Entry { value, dialect: Some(dialect), namespace: entry.namespace.take(), writing: Writing::Translated };
    }
}

const COHERE_KEYS: [&str; 2] = ["parameter_definitions", "parameterDefinitions"];

fn is_empty(list: &Json) -> bool {
    list.is_null() || (list.is_array() && list.items().is_empty())
}

fn has_docker_arguments(tool: &Json) -> bool {
    let arguments = tool.list("arguments");
    !arguments.is_empty() && !has_schema(tool) && arguments.iter().all(|argument| argument.text("name").is_some())
}

pub(super) fn is_dify(tool: &Json) -> bool {
    tool.at("/identity/name").is_some()
        && !tool.has("name")
        && (tool.at("/description/llm").is_some() || tool.has("parameters"))
}

/// An object schema in the making.
pub(super) struct Parameters {
    properties: IndexMap<String, (Span, Json)>,
    required: Vec<Json>,
    place: Span,
}

impl Parameters {
    pub(super) fn at(place: Span) -> Self {
        Self { properties: IndexMap::new(), required: Vec::new(), place }
    }

    /// Adds a parameter. Each of `keywords` that has a value goes into the parameter's schema.
    pub(super) fn add(
        &mut self,
        name: &str,
        place: Span,
        is_required: bool,
        keywords: impl IntoIterator<Item = (&'static str, Option<Json>)>,
    ) {
        let mut schema = Json::object([]);
        for (keyword, value) in keywords {
            if let Some(value) = value {
                schema.set_from(keyword, value, place);
            }
        }
        self.properties.insert(name.into(), (place, schema));
        self.required.extend(is_required.then(|| name.into()));
    }

    pub(super) fn put_on(self, mut tool: Json, key: &str) -> Json {
        let mut schema = Json::object([]);
        schema.set_from("type", "object", self.place);
        let properties = self.properties.into_iter().map(|(name, (place, schema))| (name, place, schema));
        schema.set_from("properties", Json::placed(properties.collect()), self.place);
        schema.set_from("required", Json::array(self.required), self.place);
        tool.set_from(key, schema, self.place);
        tool
    }
}

fn from_docker(tool: &Json) -> Json {
    let mut parameters = Parameters::at(tool.span_at(if tool.has("arguments") { "/arguments" } else { "/name" }));
    for argument in tool.list("arguments") {
        let own = |key: &str| argument.field(key).cloned();
        // An MCP prompt's arguments have this shape too, with `required` in place of `optional`.
        let is_required =
            if argument.has("required") { argument.is_true("required") } else { !argument.is_true("optional") };
        let keywords = [
            ("type", own("type").filter(|name| name.as_str() != Some(""))),
            ("description", own("desc").or_else(|| own("description"))),
            ("items", own("items")),
            ("enum", own("enum")),
            ("default", own("default")),
        ];
        parameters.add(argument.text("name").unwrap_or_default(), argument.span_at("/name"), is_required, keywords);
    }
    let mut tool = tool.clone();
    tool.remove("arguments");
    parameters.put_on(tool, "inputSchema")
}

fn from_cohere(tool: &Json, key: &str) -> Json {
    let mut parameters = Parameters::at(tool.span_at(&pointer::join("", key)));
    for member in tool.get(key).map_or(&[][..], Json::members) {
        let definition = &member.value;
        let typed = of_annotation(definition.text("type").unwrap_or_default(), 0);
        let keywords = [
            ("type", typed.get("type").cloned()),
            ("items", typed.get("items").cloned()),
            ("description", definition.field("description").cloned()),
        ];
        parameters.add(&member.key, member.key_span, definition.is_true("required"), keywords);
    }
    let mut tool = tool.clone();
    tool.remove(key);
    parameters.put_on(tool, "parameters")
}

/// The schema for a Python type, such as `Optional[List[str]]`.
fn of_annotation(annotation: &str, depth: usize) -> Json {
    let annotation = annotation.trim().trim_end_matches(']');
    let (outer, inner) = annotation.split_once('[').filter(|_| depth < 8).unwrap_or((annotation, ""));
    match intended_type(outer) {
        _ if outer == "Optional" && !inner.is_empty() => of_annotation(inner, depth + 1),
        Some("array") if !inner.is_empty() => {
            Json::object([("type", "array".into()), ("items", of_annotation(inner, depth + 1))])
        }
        name => Json::object(name.map(|name| ("type", name.into()))),
    }
}

/// Translates a Dify tool. It takes the `llm` texts and only the parameters that the model fills in, so form fields and
/// files are left out.
fn from_dify(tool: &Json) -> Json {
    let mut parameters = Parameters::at(tool.span_at("/parameters"));
    for parameter in
        tool.list("parameters").iter().filter(|parameter| parameter.text("form").is_none_or(|form| form == "llm"))
    {
        let own = |key: &str| parameter.field(key).cloned();
        let json_type = match parameter.text("type") {
            Some("file" | "files" | "system-files") => continue,
            Some(name @ ("number" | "boolean" | "array" | "object")) => name,
            _ => "string",
        };
        let options: Vec<Json> =
            parameter.list("options").iter().filter_map(|option| option.field("value").cloned()).collect();
        let as_text = |value: Json| if value.as_str().is_some() { value } else { value.to_string().into() };
        let values =
            (json_type == "string" && !options.is_empty()).then(|| Json::array(options.into_iter().map(as_text)));
        let of_schema = ["properties", "required", "items"]
            .map(|keyword| (keyword, parameter.get("input_schema").and_then(|schema| schema.field(keyword)).cloned()));
        let default = own("default")
            .filter(|value| Types::named(json_type).admits(value) || values.is_some())
            .map(|value| if values.is_some() { as_text(value) } else { value });
        let bound = |key| own(key).filter(|_| json_type == "number");
        let keywords = [
            ("type", Some(json_type.into())),
            ("description", own("llm_description")),
            ("enum", values),
            ("default", default),
            ("minimum", bound("min")),
            ("maximum", bound("max")),
        ];
        let keywords = keywords.into_iter().chain(of_schema);
        parameters.add(
            parameter.text("name").unwrap_or_default(),
            parameter.span_at("/name"),
            parameter.is_true("required"),
            keywords,
        );
    }
    let mut entry = Json { span: tool.span, ..Json::object([]) };
    for (key, at) in
        [("name", "/identity/name"), ("description", "/description/llm"), ("output_schema", "/output_schema")]
    {
        if let Some(value) = tool.at(at) {
            entry.set_from(key, value.clone(), value.span);
        }
    }
    parameters.put_on(entry, "parameters")
}
