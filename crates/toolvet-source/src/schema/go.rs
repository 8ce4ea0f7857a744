//! JSON Schema from Go: a struct that holds a schema, or a schema that a library infers from a type.

use crate::casing::capitalised;
use crate::edit::{Brackets, Slot};
use crate::eval::Evaluator;
use crate::eval::classes::{Attribute, Class};
use crate::eval::term::Term;
use crate::eval::value::{Kind, Place, Value};
use crate::node::{Data, Node, REFUSAL};
use crate::schema::Properties;

/// The library that infers a schema. Each reads a struct's tags in its own way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inferrer {
    /// google/jsonschema-go, which the official SDK uses.
    Google,
    /// mcp-go, which also reads `jsonschema_description` and `enum`.
    McpGo,
    /// invopop/jsonschema, whose tags are lists of keywords.
    Invopop { requires_by_tag: bool, is_closed: bool },
}

/// The name of the struct's field for a keyword.
pub(crate) fn field_name(keyword: &str) -> String {
    capitalised(keyword.trim_start_matches('$'))
}

fn keyword_of(field: &str) -> String {
    let mut letters = field.chars();
    match field {
        "Ref" | "Defs" | "Schema" => format!("${}", field.to_lowercase()),
        "Types" => "type".into(),
        _ => letters.next().map(|first| first.to_lowercase().chain(letters).collect()).unwrap_or_default(),
    }
}

/// The tags of a struct's field.
#[derive(Clone, Copy)]
struct Tags<'a>(Option<Value<'a>>);

impl<'a> Tags<'a> {
    fn of(evaluator: &mut Evaluator<'a>, attribute: Attribute<'a>) -> Self {
        Self(attribute.value.map(|tags| evaluator.eval(tags, attribute.scope)))
    }

    fn get(self, key: &str) -> Option<String> {
        let text = self.0?.text()?;
        let opening = format!("{key}:\"");
        let (start, _) = text.match_indices(&opening).find(|(at, _)| *at == 0 || text[..*at].ends_with([' ', '\t']))?;
        let quoted = &text[start + opening.len() - 1..];
        serde_json::Deserializer::from_str(quoted).into_iter().next()?.ok()
    }

    /// The field's key in JSON, and whether it is left out when it is empty.
    fn json(self, field: &str) -> (String, bool) {
        let tag = self.get("json").unwrap_or_default();
        let (name, options) = tag.split_once(',').unwrap_or((&tag, ""));
        (if name.is_empty() { field } else { name }.into(), options.contains("omit"))
    }

    /// Some words of the tags, as a text that knows where it is written.
    fn words(self, evaluator: &mut Evaluator<'a>, words: Option<String>) -> Option<Node> {
        let text = evaluator.reworded(self.0?, |_| words.clone().unwrap_or_default());
        words.map(|_| evaluator.data(text))
    }
}

/// The key that a struct's field has in JSON.
pub(crate) fn json_key<'a>(evaluator: &mut Evaluator<'a>, attribute: Attribute<'a>) -> String {
    Tags::of(evaluator, attribute).json(attribute.name).0
}

/// A struct as JSON. A library's struct, such as `jsonschema.Schema{…}`, has each key in lower camel case.
pub(super) fn of_struct_value<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<Node> {
    let object = value.object()?;
    let attributes = value.instance_of().map(Class::attributes);
    let mut node = Node::object(value.place);
    for (name, field) in object
        .fields
        .clone()
        .into_inner()
        .into_iter()
        .filter(|(name, _)| name.starts_with(char::is_uppercase) || *name == REFUSAL)
    {
        let (key, omits_empty) = match &attributes {
            Some(attributes) => {
                Tags::of(evaluator, *attributes.iter().find(|attribute| attribute.name == name)?).json(name)
            }
            None => (
                keyword_of(name),
                !name.ends_with("Hint") && !["Default", "Const", "Properties", "Minimum", "Maximum"].contains(&name),
            ),
        };
        let is_raw_json = name == "Default" && !is_derived(value);
        let part = is_raw_json.then(|| evaluator.parsed_data(field.value, "json")).flatten().unwrap_or(field.value);
        let is_empty = part.is_null()
            || (omits_empty
                && (part.text() == Some("") || part.list().is_some_and(|list| list.items.borrow().is_empty())));
        if key != "-" && !(is_empty && part.is_sure()) {
            node.set(&key, evaluator.data(part).at_key(field.key_place));
        }
    }
    node.slots.extend(object.slots.iter().cloned());
    let literal = Brackets::of_object(value).filter(|_| attributes.is_none()).map(Slot::Literal);
    Some(super::with_open_ends_settled(node).doubted(object.openness.get()).with_slot(literal))
}

fn is_derived(schema: Value<'_>) -> bool {
    schema
        .object()
        .and_then(|object| object.class)
        .is_some_and(|class| matches!(class.term(), Some(Term::Global("Schema"))))
}

/// The schema of a tool's input or output, whose type may be a pointer.
pub(crate) fn of_root_type<'a>(evaluator: &mut Evaluator<'a>, declared: Value<'a>, inferrer: Inferrer) -> Node {
    let declared = declared.type_argument().filter(|_| declared.last_name() == "*").unwrap_or(declared);
    if declared.last_name() == "any" {
        Node::typed("object", declared.place)
    } else {
        Types { evaluator, inferrer }.schema(declared)
    }
}

struct Types<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    inferrer: Inferrer,
}

impl<'a> Types<'_, 'a> {
    fn schema(&mut self, declared: Value<'a>) -> Node {
        let inferrer = self.inferrer;
        let schema = self.evaluator.level(2, |evaluator| Types { evaluator, inferrer }.known_schema(declared));
        schema.map_or(Node::unknown_schema(declared), |schema| schema.doubted(declared.doubt()))
    }

    fn known_schema(&mut self, declared: Value<'a>) -> Option<Node> {
        let (place, element) = (declared.place, declared.type_argument());
        let is_invopop = matches!(self.inferrer, Inferrer::Invopop { .. });
        let or_null = |schema: Node| match schema.type_name().filter(|_| !is_invopop).map(String::from) {
            Some(name) => schema.with_value("type", ["null", &name].as_slice()),
            None => schema,
        };
        Some(match (declared.kind, declared.last_name()) {
            (Kind::Class(class), _) if class.method_names().contains(&"JSONSchema") && is_invopop => return None,
            (Kind::Class(class), _) => self.of_struct(class, place),
            (_, "Time") if is_invopop => Node::typed("string", place).with_value("format", "date-time"),
            (_, "string" | "Time") => Node::typed("string", place),
            (_, "bool") => Node::typed("boolean", place),
            (_, "float32" | "float64") => Node::typed("number", place),
            (_, name) if name.trim_start_matches('u').trim_end_matches(char::is_numeric) == "int" => {
                let bounds = integer_bounds(name).into_iter().filter(|_| !is_invopop);
                bounds.fold(Node::typed("integer", place), |schema, (keyword, bound)| schema.with_value(keyword, bound))
            }
            (_, "any") => Node::object(place),
            (_, "*") => or_null(self.schema(element?)),
            (_, "[]") => or_null(Node::typed("array", place).with("items", true_if_empty(self.schema(element?)))),
            (_, "map") if is_invopop && element?.last_name() == "any" => Node::typed("object", place),
            (_, "map") => {
                Node::typed("object", place).with("additionalProperties", true_if_empty(self.schema(element?)))
            }
            _ => return None,
        })
    }

    fn of_struct(&mut self, class: &'a Class<'a>, place: Place<'a>) -> Node {
        let mut properties = Properties::new(place);
        for attribute in
            class.attributes().into_iter().filter(|attribute| attribute.name.starts_with(char::is_uppercase))
        {
            let tags = Tags::of(self.evaluator, attribute);
            let (key, omits_empty) = tags.json(attribute.name);
            let Some(declared) =
                attribute.annotation.filter(|_| key != "-" && tags.get("jsonschema").as_deref() != Some("-"))
            else {
                continue;
            };
            let declared = self.evaluator.eval(declared, attribute.scope);
            let schema = self.schema(declared).at(attribute.place);
            let (schema, is_required) = self.with_tags(schema, tags, !omits_empty);
            properties.add(&key, true_if_empty(schema), Ok(is_required));
        }
        properties.leave_open(class.foreign_bases().next().map(Value::why));
        let is_closed = !matches!(self.inferrer, Inferrer::Invopop { is_closed: false, .. });
        if is_closed { properties.schema().with_value("additionalProperties", false) } else { properties.schema() }
    }

    /// The field's schema with what its tags say, and whether it is required.
    fn with_tags(&mut self, schema: Node, tags: Tags<'a>, is_required: bool) -> (Node, bool) {
        let tag = tags.get("jsonschema");
        let has_keywords =
            tag.as_ref().is_some_and(|tag| tag.split([' ', '\t', '\n']).next().is_some_and(|word| word.contains('=')));
        let described_apart = tags.words(self.evaluator, tags.get("jsonschema_description"));
        match self.inferrer {
            Inferrer::Google if has_keywords => (
                schema.refused(
                    "its `jsonschema` tag starts with `WORD=`, which jsonschema-go refuses; write only the description",
                ),
                is_required,
            ),
            Inferrer::Google => (schema.with("description", tags.words(self.evaluator, tag)), is_required),
            Inferrer::McpGo if !has_keywords && tag.as_deref() != Some("required") => {
                let values = tags
                    .get("enum")
                    .map(|values| schema.beside(Data::Scalar(values.split(',').map(str::trim).collect())));
                (
                    schema
                        .with("description", described_apart.or(tags.words(self.evaluator, tag)))
                        .with("enum", values),
                    is_required,
                )
            }
            // Older versions of mcp-go infer with invopop's library.
            Inferrer::McpGo | Inferrer::Invopop { .. } => {
                let keywords = split_keywords(&tag.unwrap_or_default());
                let requires_by_tag = matches!(self.inferrer, Inferrer::Invopop { requires_by_tag: true, .. });
                let is_required =
                    keywords.iter().any(|keyword| keyword == "required") || (is_required && !requires_by_tag);
                let schema = keywords
                    .iter()
                    .filter_map(|keyword| keyword.split_once('='))
                    .fold(schema.with("description", described_apart), |schema, (key, text)| {
                        self.with_keyword(schema, key, text, tags)
                    });
                (schema, is_required)
            }
        }
    }

    fn with_keyword(&mut self, mut schema: Node, key: &str, text: &str, tags: Tags<'a>) -> Node {
        let is_about_items = schema.type_name() == Some("array")
            && !["description", "title", "default", "minItems", "maxItems", "uniqueItems"].contains(&key);
        if is_about_items && let Some(items) = schema.take("items") {
            return schema.with("items", self.with_keyword(items, key, text, tags));
        }
        let parsed = || serde_json::from_str(text).unwrap_or(serde_json::Value::from(text));
        let value = if schema.type_name() == Some("string") { text.into() } else { parsed() };
        match key {
            "description" | "title" | "pattern" | "format" => {
                schema.with(key, tags.words(self.evaluator, Some(text.into())))
            }
            "default" if schema.type_name() != Some("array") => schema.with_value(key, value),
            "enum" | "example" | "default" => {
                let key = if key == "example" { "examples" } else { key };
                let mut values = schema.get(key).and_then(|old| old.json().as_array().cloned()).unwrap_or_default();
                values.push(value);
                schema.with_value(key, values)
            }
            "minimum" | "maximum" | "minLength" | "maxLength" | "minItems" | "maxItems" | "multipleOf"
            | "uniqueItems" => schema.with_value(key, parsed()),
            "type" => schema.with_value(key, text),
            _ => schema.sure_if(!key.starts_with("oneof") && !key.starts_with("anyof")),
        }
    }
}

/// A comma parts the keywords of a tag, unless a backslash stands before it.
fn split_keywords(tag: &str) -> Vec<String> {
    tag.replace("\\,", "\0").split(',').map(|keyword| keyword.replace('\0', ",")).collect()
}

fn integer_bounds(name: &str) -> Vec<(&'static str, i64)> {
    let bits = name.trim_start_matches(char::is_alphabetic).parse::<u32>().ok().filter(|bits| (8..64).contains(bits));
    match (name.starts_with('u'), bits) {
        (true, None) => vec![("minimum", 0)],
        (true, Some(bits)) => vec![("minimum", 0), ("maximum", (1 << bits) - 1)],
        (false, Some(bits)) => vec![("minimum", -(1 << (bits - 1))), ("maximum", (1 << (bits - 1)) - 1)],
        (false, None) => Vec::new(),
    }
}

/// Go's libraries write a schema with no keywords as `true`.
fn true_if_empty(schema: Node) -> Node {
    let is_empty = schema.is_sure() && matches!(&schema.data, Data::Object(keywords) if keywords.is_empty());
    if is_empty { schema.beside(Data::Scalar(true.into())) } else { schema }
}
