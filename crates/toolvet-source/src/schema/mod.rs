//! JSON Schema from each way of writing one.

pub(crate) mod docstring;
pub(crate) mod go;
pub(crate) mod pydantic;
pub(crate) mod signature;
pub(crate) mod zod;

use crate::edit::{Brackets, Slot};
use crate::eval::Evaluator;
use crate::eval::term::Term;
use crate::eval::value::{Kind, Place, Value};
use crate::node::{Data, MORE, Node};
use crate::syntax::Language;

/// Deeper parts are unknown. With their keywords, they stay within what a catalog may nest.
const MOST_LEVELS: usize = 100;

/// An object's schema in the making.
pub(crate) struct Properties {
    properties: Node,
    required: Vec<Node>,
}

impl Properties {
    pub(crate) fn new(place: Place<'_>) -> Self {
        Self { properties: Node::object(place), required: Vec::new() }
    }

    pub(crate) fn beside(schema: &Node) -> Self {
        Self { properties: schema.beside(Data::Object(Default::default())), required: Vec::new() }
    }

    /// `is_required` is `None` where that is not known.
    pub(crate) fn add(&mut self, name: &str, schema: Node, is_required: Option<bool>) {
        if self.properties.get(name).is_some() {
            self.required.retain(|old| !matches!(&old.data, Data::Text(old, _) if old == name));
        }
        match is_required {
            Some(true) => self.required.push(schema.beside(Data::Text(name.into(), Vec::new()))),
            Some(false) => {}
            None => self.required.push(schema.beside(Data::Unknown)),
        }
        self.properties.set(name, schema);
    }

    /// It may have others.
    pub(crate) fn leave_open(&mut self) {
        self.add(MORE, self.properties.beside(Data::Unknown), None);
    }

    pub(crate) fn schema(self) -> Node {
        let required = Some(self.required)
            .filter(|names| !names.is_empty())
            .map(|names| self.properties.beside(Data::List(names)));
        let schema = self.properties.beside(Data::Object(Default::default())).with_value("type", "object");
        schema.with("properties", self.properties).with("required", required)
    }
}

impl<'a> Evaluator<'a> {
    /// A value as JSON. A schema that a library derives within it is worked out too.
    pub(crate) fn data(&mut self, value: Value<'a>) -> Node {
        self.level(|this| this.plain_data(value)).unwrap_or(Node::unknown(value.place)).sure_if(value.is_sure)
    }

    /// One level deeper in a schema. `None` past the limits.
    pub(crate) fn level<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.registry.levels += 1;
        let result = if self.registry.levels < MOST_LEVELS && self.spend(4) { step(self) } else { None };
        self.registry.levels -= 1;
        result
    }

    fn plain_data(&mut self, value: Value<'a>) -> Option<Node> {
        let data = match value.kind {
            Kind::Null => Data::Scalar(serde_json::Value::Null),
            Kind::Bool(flag) => Data::Scalar(flag.into()),
            Kind::Number(number) if number.fract() == 0.0 && number.abs() < 1e16 => {
                Data::Scalar((number as i64).into())
            }
            Kind::Number(number) => Data::Scalar(number.into()),
            Kind::Text(text) if self.spend(text.string.len() / 64) => {
                Data::Text(text.string.clone(), text.literals.iter().map(|literal| literal.spot()).collect())
            }
            Kind::List(_) => Data::List(value.items()?.into_iter().map(|item| self.data(item)).collect()),
            Kind::Object(object) if object.class.is_none() => return Some(self.object_data(value)),
            Kind::Object(_) => return go::of_literal(self, value),
            Kind::Term(Term::Member(owner, key)) => return self.data(*owner).take(key),
            Kind::Term(_) => {
                return zod::converted(self, value)
                    .or_else(|| pydantic::converted(self, value))
                    .or_else(|| go::converted(self, value));
            }
            _ => return None,
        };
        Some(Node::new(data, value.place))
    }

    fn object_data(&mut self, value: Value<'a>) -> Node {
        let mut node = Node::object(value.place);
        let Some(object) = value.object() else { return node };
        let spreads = object.spreads.borrow().clone();
        for spread in spreads {
            match self.data(spread) {
                Node { data: Data::Object(children), is_sure: true, .. } => node.set_all(children),
                _ => node.set(MORE, Node::unknown(spread.place)),
            }
        }
        for (key, field) in value.fields() {
            let is_undefined = field.value.is_null()
                && field.value.is_sure
                && field.value.place.written() != "null"
                && value.place.file.language() != Language::Python;
            let child = self.data(field.value);
            if !is_undefined {
                node.set(key, if matches!(child.data, Data::Text(..)) { child } else { child.at(field.key_place) });
            }
        }
        settle_open_ends(&mut node);
        node.with_slot(Brackets::of_object(value).map(Slot::Literal))
    }
}

/// A schema with unknown keywords is unknown, and one with unknown properties may require any of them.
fn settle_open_ends(node: &mut Node) {
    let is_schema =
        node.type_name().is_some() || node.get("description").is_some_and(|text| matches!(text.data, Data::Text(..)));
    if is_schema && node.take(MORE).is_some() {
        node.is_sure = false;
    }
    if node.get("properties").is_some_and(|properties| !properties.is_sure || properties.get(MORE).is_some()) {
        let required = node.take("required").unwrap_or_else(|| node.beside(Data::Unknown));
        node.set("required", required.sure_if(false));
    }
}
