//! JSON Schema from each way of writing one.

pub(crate) mod derived;
pub(crate) mod docstring;
pub(crate) mod go;
pub(crate) mod pydantic;
pub(crate) mod signature;
pub(crate) mod simple;
pub(crate) mod zod;

use crate::edit::{Brackets, Slot};
use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Certainty, Reason};
use crate::eval::term::Term;
use crate::eval::value::{Kind, Place, Value};
use crate::node::{Data, Doubt, MORE, Node, REFUSAL};
use crate::syntax::Language;

/// Deeper parts are unknown. With their keywords, they stay within what a catalog may nest.
const MOST_LEVELS: usize = 100;

/// Whether a property must be given, or why that is not known.
pub(crate) type Requirement<'a> = Result<bool, Cause<'a>>;

/// An object's schema in the making.
pub(crate) struct Properties<'a> {
    place: Place<'a>,
    properties: Node,
    required: Vec<Node>,
}

impl<'a> Properties<'a> {
    pub(crate) fn new(place: Place<'a>) -> Self {
        Self { place, properties: Node::object(place), required: Vec::new() }
    }

    pub(crate) fn add(&mut self, name: &str, schema: Node, requirement: Requirement<'a>) {
        if self.properties.get(name).is_some() {
            self.required.retain(|old| !matches!(&old.data, Data::Text(old, _) if old == name));
        }
        match requirement {
            Ok(true) => self.required.push(schema.beside(Data::Text(name.into(), Vec::new()))),
            Ok(false) => {}
            Err(cause) => self.required.push(Node::unknown_for(cause, self.place)),
        }
        self.properties.set(name, schema);
    }

    /// If there is a cause, the object may have other properties.
    pub(crate) fn leave_open(&mut self, cause: impl Into<Option<Cause<'a>>>) {
        if let Some(cause) = cause.into() {
            self.add(MORE, Node::unknown_for(cause, self.place), Err(cause));
        }
    }

    pub(crate) fn schema(self) -> Node {
        let required =
            Some(self.required).filter(|names| !names.is_empty()).map(|names| Node::new(Data::List(names), self.place));
        Node::typed("object", self.place).with("properties", self.properties).with("required", required)
    }
}

impl Node {
    /// Notes that the framework fails when it turns this schema into JSON Schema.
    pub(crate) fn refused(self, why: impl Into<String>) -> Self {
        let why = self.beside(Data::Text(why.into(), Vec::new()));
        self.with(REFUSAL, why)
    }
}

impl<'a> Evaluator<'a> {
    /// A value as JSON.
    pub(crate) fn data(&mut self, value: Value<'a>) -> Node {
        let Some(node) = self.level(1, |this| this.plain_data(value.plain())) else {
            let is_cut = !value.is_opaque() && (self.log.schema_levels + 1 >= MOST_LEVELS || !self.spend(0));
            return Node::unknown_for(
                if is_cut { value.place.because(Reason::Limit) } else { value.why() },
                value.place,
            );
        };
        let is_only_holes = matches!(value.kind, Kind::Text(_)) && !value.is_guess() && value.absence().is_none();
        let doubt = value.doubt().or(value.plain().doubt()).map(|cause| Doubt { is_only_holes, ..cause.into() });
        Node { doubt: node.doubt.or(doubt), ..node }
    }

    /// Takes a step this many levels deeper into a schema. `None` past the limits.
    pub(crate) fn level<T>(&mut self, levels: usize, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.log.schema_levels += levels;
        let result = if self.log.schema_levels < MOST_LEVELS && self.spend(4) { step(self) } else { None };
        self.log.schema_levels -= levels;
        result
    }

    fn plain_data(&mut self, value: Value<'a>) -> Option<Node> {
        let data = match value.kind {
            Kind::Null | Kind::Undefined if value.certainty == Certainty::Sure => Data::Scalar(serde_json::Value::Null),
            Kind::Bool(flag) => Data::Scalar(flag.into()),
            Kind::Number(number) | Kind::Float(number) if number.fract() == 0.0 && number.abs() < 1e16 => {
                Data::Scalar((number as i64).into())
            }
            Kind::Number(number) | Kind::Float(number) if number.is_finite() => Data::Scalar(number.into()),
            Kind::Text(text) if self.spend(text.string.len() / 64) => {
                Data::Text(text.string.clone(), text.literals.iter().map(|literal| literal.spot()).collect())
            }
            Kind::List(list) => {
                let items = list.items.clone().into_inner().into_iter().map(|item| self.data(item)).collect();
                return Some(Node::new(Data::List(items), value.place).doubted(value.disorder()));
            }
            Kind::Object(_) if value.is_record() => return Some(self.record_data(value)),
            Kind::Object(_) if value.place.language() == Language::Go => return go::of_struct_value(self, value),
            _ => return None,
        };
        Some(Node::new(data, value.place))
    }

    fn record_data(&mut self, record: Value<'a>) -> Node {
        let mut node = Node::object(record.place);
        let Some(object) = record.object() else { return node };
        for (key, field) in object.fields.clone().into_inner() {
            // JSON has no `undefined`, so such a key is left out.
            if !matches!(field.value.kind, Kind::Undefined) || field.value.certainty != Certainty::Sure {
                let child = self.data(field.value);
                if let Some(why) = json_word_in_python(field.value) {
                    node = node.refused(why);
                }
                node.set(key.trim_start_matches('\0'), child.at_key(field.key_place));
            }
        }
        node.slots.extend(object.slots.iter().cloned());
        let node = node.with(MORE, object.openness.get().map(|cause| Node::unknown_for(cause, record.place)));
        with_open_ends_settled(node).with_slot(Brackets::of_object(record).map(Slot::Literal))
    }
}

/// Why a name such as `false` fails, where it stands in Python.
fn json_word_in_python(value: Value<'_>) -> Option<String> {
    let Some(Term::Global(written)) = value.term().filter(|_| value.place.language() == Language::Python) else {
        return None;
    };
    let (_, meant) =
        [("true", "True"), ("false", "False"), ("null", "None")].into_iter().find(|(json, _)| json == written)?;
    Some(format!("Python has no `{written}`, and raises an error here; write `{meant}`"))
}

/// A schema with unknown keywords is unknown, and one with unknown properties may require any of them.
fn with_open_ends_settled(mut node: Node) -> Node {
    let is_schema =
        node.type_name().is_some() || node.get("description").is_some_and(|text| matches!(text.data, Data::Text(..)));
    if is_schema && let Some(more) = node.take(MORE) {
        node.cast_doubt(more.doubt);
    }
    let of_properties =
        node.get("properties").and_then(|properties| properties.get(MORE).unwrap_or(properties).doubt.clone());
    if of_properties.is_some() && node.type_name().is_some() {
        let mut required = node.take("required").unwrap_or_else(|| node.beside(Data::Unknown));
        required.doubt = of_properties;
        node.set("required", required);
    }
    node
}
