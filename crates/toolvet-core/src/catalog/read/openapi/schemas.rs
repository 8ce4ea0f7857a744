//! OpenAPI's schemas as JSON Schema. What they refer to is written out, or kept under `$defs` where it holds itself.

use indexmap::IndexMap;

use super::{resolved, target_of};
use crate::syntax::json::Json;
use crate::syntax::pointer;

/// Keywords that JSON Schema lacks or that FastMCP drops, and the keys of a Swagger parameter that are not of its schema.
const DROPPED: [&str; 13] = [
    "allowEmptyValue",
    "collectionFormat",
    "deprecated",
    "discriminator",
    "externalDocs",
    "in",
    "name",
    "nullable",
    "readOnly",
    "writeOnly",
    "xml",
    "x-nullable",
    "$ref",
];
const OF_ONE_SCHEMA: [&str; 4] = ["additionalProperties", "items", "not", "propertyNames"];
const OF_A_LIST: [&str; 4] = ["allOf", "anyOf", "oneOf", "prefixItems"];
/// References that nest deeper than this are not written out.
const MOST_LEVELS: usize = 12;

pub(super) struct Converter<'a> {
    pub(super) document: &'a Json,
    /// Of the schema that is being made, within its tool.
    pointer: String,
    unknown: Vec<String>,
    /// The flag of the properties that this direction lacks.
    hidden_by: &'static str,
    schemas_left: usize,
    /// The references that are being written out. `None` where they are kept.
    within: Option<Vec<&'a str>>,
    cannot_write_out: bool,
    /// By their references: the name and the schema of each that is kept.
    definitions: IndexMap<&'a str, (String, &'a Json)>,
}

/// Makes the schema at `root` of a tool. The pointers of what is not known in it are added to `unknown`.
pub(super) fn convert<'a>(
    document: &'a Json,
    root: &str,
    budget: usize,
    unknown: &mut Vec<String>,
    make: impl Fn(&mut Converter<'a>) -> Json,
) -> Json {
    let start = |within| Converter {
        document,
        pointer: root.into(),
        unknown: Vec::new(),
        hidden_by: if root == "/inputSchema" { "readOnly" } else { "writeOnly" },
        schemas_left: budget,
        within,
        cannot_write_out: false,
        definitions: IndexMap::new(),
    };
    let mut converter = start(Some(Vec::new()));
    let mut schema = make(&mut converter);
    if converter.cannot_write_out {
        converter = start(None);
        schema = make(&mut converter);
        converter.add_definitions(&mut schema);
    }
    unknown.append(&mut converter.unknown);
    schema
}

/// A schema and those that its `allOf` joins, with references followed.
pub(super) fn parts_of<'a>(document: &'a Json, schema: &'a Json) -> Vec<&'a Json> {
    let (mut parts, mut waiting) = (Vec::<&Json>::new(), vec![schema]);
    while let Some(next) = waiting.pop().filter(|_| parts.len() < 200) {
        let Some(part) = resolved(document, next).filter(|part| !parts.iter().any(|met| std::ptr::eq(*met, *part)))
        else {
            continue;
        };
        parts.push(part);
        waiting.extend(part.list("allOf"));
    }
    parts.reverse();
    parts
}

pub(super) fn is_flagged(document: &Json, schema: &Json, flag: &str) -> bool {
    schema.is_true(flag) || resolved(document, schema).is_some_and(|target| target.is_true(flag))
}

impl<'a> Converter<'a> {
    /// Notes that the tool may have more parameters.
    pub(super) fn leave_open(&mut self) {
        self.unknown
            .extend(["/properties/*", "/properties", "/required"].map(|part| format!("{}{part}", self.pointer)));
    }

    pub(super) fn property(&mut self, name: &str, schema: &'a Json) -> Json {
        self.at(&["properties", name], schema)
    }

    /// MCP wants an object, so any other result is wrapped in one.
    pub(super) fn output(&mut self, result: &'a Json) -> Json {
        let schema = self.at(&[], resolved(self.document, result).unwrap_or(result));
        if schema.text("type") == Some("object") {
            return schema;
        }
        Json::object([
            ("type", "object".into()),
            ("properties", Json::object([("result", schema)])),
            ("required", Json::array(["result"])),
        ])
    }

    fn at(&mut self, keys: &[&str], schema: &'a Json) -> Json {
        let length = self.pointer.len();
        keys.iter().for_each(|key| pointer::push(&mut self.pointer, key));
        let converted = self.schema(schema);
        self.pointer.truncate(length);
        converted
    }

    fn schema(&mut self, schema: &'a Json) -> Json {
        if !schema.is_object() || self.cannot_write_out {
            return schema.as_bool().map(Json::from).unwrap_or_default();
        }
        self.schemas_left = self.schemas_left.saturating_sub(1);
        let mut converted = match schema.text("$ref") {
            Some(reference) => self.reference(reference),
            None => Json::object([]),
        };
        converted.span = schema.span;
        for member in schema.members().iter().filter(|member| !DROPPED.contains(&member.key.as_str())) {
            let key = if member.key == "oneOf" { "anyOf" } else { member.key.as_str() };
            if let Some(value) = self.keyword(key, &member.value, schema) {
                converted.set_from(key, Json { span: member.value.span, ..value }, member.key_span);
            }
        }
        with_bounds_as_numbers(&mut converted);
        if schema.is_true("nullable") || schema.is_true("x-nullable") {
            allow_null(&mut converted);
        }
        converted
    }

    fn keyword(&mut self, key: &str, value: &'a Json, schema: &'a Json) -> Option<Json> {
        let (document, flag) = (self.document, self.hidden_by);
        let is_shown = |property: &Json| !is_flagged(document, property, flag);
        Some(match key {
            "properties" => {
                let shown = value.members().iter().filter(|member| is_shown(&member.value));
                Json::placed(
                    shown
                        .map(|member| {
                            (member.key.to_string(), member.key_span, self.property(&member.key, &member.value))
                        })
                        .collect(),
                )
            }
            // A Swagger parameter says so of itself.
            "required" if !value.is_array() && schema.has("in") => return None,
            "required" if value.is_array() => {
                let property = |name: &Json| schema.get("properties")?.get(name.as_str()?);
                Json::array(value.items().iter().filter(|name| property(name).is_none_or(is_shown)).cloned())
            }
            "type" if value.as_str() == Some("file") => "string".into(),
            _ if OF_ONE_SCHEMA.contains(&key) && value.is_object() => self.at(&[key], value),
            _ if OF_A_LIST.contains(&key) && value.is_array() => Json::array(
                value
                    .items()
                    .iter()
                    .enumerate()
                    .map(|(index, item)| self.at(&[key, &index.to_string()], item))
                    .collect::<Vec<_>>(),
            ),
            _ => value.clone(),
        })
    }

    fn reference(&mut self, reference: &'a str) -> Json {
        let Some(target) = target_of(reference, self.document) else {
            return self.not_known();
        };
        let Some(within) = &mut self.within else {
            let count = self.definitions.len();
            let own_name = reference
                .rsplit('/')
                .next()
                .unwrap_or_default()
                .replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "_");
            // Only a component's own name is sure to be the only one.
            let is_component = ["#/components/schemas", "#/definitions"].contains(&pointer::parent(reference));
            let (name, _) = self
                .definitions
                .entry(reference)
                .or_insert_with(|| (if is_component { own_name } else { format!("{own_name}_{count}") }, target));
            return Json::object([("$ref", format!("#/$defs/{name}").into())]);
        };
        self.cannot_write_out |= within.contains(&reference) || within.len() == MOST_LEVELS || self.schemas_left == 0;
        within.push(reference);
        let schema = self.schema(target);
        self.within.iter_mut().for_each(|within| _ = within.pop());
        schema
    }

    /// It has a description, so that no rule asks for one.
    fn not_known(&mut self) -> Json {
        self.unknown.push(self.pointer.clone());
        Json::object([("description", "…".into())])
    }

    /// The nearest come first, and those that the budget does not reach are unknown.
    fn add_definitions(&mut self, root: &mut Json) {
        let mut all = Vec::new();
        self.pointer.push_str("/$defs");
        while let Some((name, target)) = self.definitions.get_index(all.len()).map(|(_, definition)| definition.clone())
        {
            let schema = if self.schemas_left > 0 {
                self.at(&[&name], target)
            } else {
                self.unknown.push(pointer::join(&self.pointer, &name));
                Json::object([
                    ("type", target.get("type").cloned().unwrap_or("object".into())),
                    ("description", "…".into()),
                ])
            };
            all.push((name, target.span, schema));
        }
        if !all.is_empty() {
            root.set_from("$defs", Json::placed(all), root.span);
        }
    }
}

/// Before OpenAPI 3.1, a flag says that a bound is exclusive.
fn with_bounds_as_numbers(schema: &mut Json) {
    for (exclusive, plain) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        let Some(is_exclusive) = schema.get(exclusive).and_then(Json::as_bool) else { continue };
        schema.remove(exclusive);
        if let Some(bound) = is_exclusive.then(|| schema.remove(plain)).flatten() {
            schema.set_from(exclusive, bound.clone(), bound.span);
        }
    }
}

fn allow_null(schema: &mut Json) {
    let (place, null) = (schema.span, || Json::object([("type", "null".into())]));
    if let Some(name) = schema.text("type").map(String::from) {
        schema.set_from("type", Json::array([name.as_str(), "null"]), place);
    } else if let Some(branches) = schema.remove("anyOf") {
        schema.set_from("anyOf", Json::array(branches.items().iter().cloned().chain([null()])), place);
    } else if let Some(parts) = schema.remove("allOf") {
        schema.set_from("anyOf", Json::array([Json::object([("allOf", parts)]), null()]), place);
    }
    if let Some(values) = schema.get("enum").filter(|values| !values.items().iter().any(Json::is_null)) {
        let with_null =
            Json { span: values.span, ..Json::array(values.items().iter().cloned().chain([Json::default()])) };
        schema.set_from("enum", with_null, place);
    }
}
