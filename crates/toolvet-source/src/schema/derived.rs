//! A schema that a library derives, as a value that the program can go on to read and change.

use crate::edit::Slot;
use crate::eval::Evaluator;
use crate::eval::doubt::Cause;
use crate::eval::term::Term;
use crate::eval::value::{Field, Fields, Kind, Object, Place, Text, Value};
use crate::node::{Data, Doubt, MORE, Node};
use crate::schema::go;

/// What the program is given for a JSON object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holder {
    /// A dict, or an object literal.
    Record,
    /// A Go struct of a schema.
    Struct,
    /// A Go map from names to such structs.
    MapOfStructs,
}

impl<'a> Evaluator<'a> {
    /// `fallback` stands for a place in a file that is not known.
    pub(crate) fn value_of(&mut self, node: &Node, holder: Holder, fallback: Place<'a>) -> Value<'a> {
        let place = self.place_of(&node.spot).unwrap_or(fallback);
        let cause = node.doubt.as_ref().map(|doubt| self.cause_of(doubt, place));
        let value = match &node.data {
            Data::Unknown => return cause.map_or(place.unknown(), |cause| cause.unknown_at(place)),
            Data::Scalar(json) => self.value_of_json(json, place),
            Data::Text(string, literals) => {
                let literals = literals.iter().filter_map(|literal| self.place_of(literal)).collect();
                let has_holes = node.doubt.as_ref().is_some_and(|doubt| doubt.is_only_holes);
                self.text(Text { string: string.clone(), literals, has_holes, ..Text::default() }, place)
            }
            Data::List(items) => {
                let items = items.iter().map(|item| self.value_of(item, holder, place)).collect();
                self.list(items, place)
            }
            Data::Object(_) => self.object_of_node(node, holder, place),
        };
        value.doubted(cause)
    }

    fn cause_of(&self, doubt: &Doubt, fallback: Place<'a>) -> Cause<'a> {
        self.place_of(&doubt.spot).unwrap_or(fallback).because(doubt.reason)
    }

    fn object_of_node(&mut self, node: &Node, holder: Holder, place: Place<'a>) -> Value<'a> {
        let Data::Object(children) = &node.data else { return place.unknown() };
        let mut fields = Fields::default();
        for (key, child) in children.iter().filter(|(key, _)| *key != MORE) {
            let inner = match (holder, key.as_str()) {
                (Holder::Struct, "properties" | "$defs") => Holder::MapOfStructs,
                (Holder::Struct, "default" | "const" | "enum" | "examples") | (Holder::Record, _) => Holder::Record,
                _ => Holder::Struct,
            };
            let name = if holder == Holder::Struct { go::field_name(key) } else { key.clone() };
            fields.insert(self.kept(name), Field::of(self.value_of(child, inner, place)));
        }
        let openness = children.get(MORE).and_then(|more| more.doubt.as_ref()).map(|doubt| self.cause_of(doubt, place));
        let class = (holder == Holder::Struct).then(|| self.term(Term::Global("Schema"), place));
        // A literal within the schema is another object than this copy of it.
        let slots = node.slots.iter().filter(|slot| !matches!(slot, Slot::Literal(_))).cloned().collect();
        let object = self.object(
            Object { fields: fields.into(), openness: openness.into(), class, slots, ..Object::default() },
            place,
        );
        if class.is_some() { object.as_pointer() } else { object }
    }

    fn value_of_json(&mut self, json: &serde_json::Value, place: Place<'a>) -> Value<'a> {
        match json {
            serde_json::Value::Null => place.value(Kind::Null),
            serde_json::Value::Bool(flag) => place.flag(*flag),
            serde_json::Value::Number(number) => place.value(Kind::Number(number.as_f64().unwrap_or_default())),
            serde_json::Value::String(string) => self.made_text(string, place),
            serde_json::Value::Array(items) => {
                let items = items.iter().map(|item| self.value_of_json(item, place)).collect();
                self.list(items, place)
            }
            serde_json::Value::Object(members) => {
                let fields: Vec<_> =
                    members.iter().map(|(key, member)| (self.kept(key), self.value_of_json(member, place))).collect();
                self.record(None, fields, place)
            }
        }
    }
}
