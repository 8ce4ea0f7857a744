//! The methods that make one schema of another.

use super::constructors::{is_bare_type, undescribed};
use super::{Reader, Type, shapes};
use crate::edit::Slot;
use crate::eval::term::Call;
use crate::eval::value::{Kind, Value};
use crate::node::{Data, Node};

/// Methods that put a schema inside another, which looks the same.
const UNSEEN_WRAPPERS: [&str; 6] = ["brand", "pipe", "readonly", "refine", "superRefine", "transform"];
/// Methods that change nothing in the schema of the input.
const UNSEEN: [&str; 8] =
    ["check", "finite", "innerType", "normalize", "openapi", "toLowerCase", "toUpperCase", "trim"];

/// Whether the method still runs and compiles once the string before it is an enum.
fn suits_an_enum(call: &Call<'_>) -> bool {
    match call.name() {
        "describe" | "meta" | "optional" | "nullable" | "nullish" | "array" => true,
        // A variable may have the wider type `string`.
        "default" => call.nth(0).is_some_and(|value| {
            value.is_sure() && value.place.written().starts_with(['"', '\'']) && call.place.holds(value.place)
        }),
        _ => false,
    }
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn method(&mut self, receiver: Value<'a>, call: &Call<'a>) -> Option<Type<'a>> {
        let mut read = match call.name() {
            "optional" => Type { requirement: Ok(false), ..self.wrapped(receiver) },
            "nonoptional" => Type { requirement: Ok(true), ..self.wrapped(receiver) },
            "default" | "prefault" | "catch" => self.with_default(receiver, call)?,
            "nullable" => self.or_null(receiver, call),
            "nullish" => Type { requirement: Ok(false), ..self.or_null(receiver, call) },
            "or" => self.union(&[receiver, call.nth(0)?], call.place),
            "array" => Type::of(Node::typed("array", call.place).with("items", self.at("items", receiver).0)),
            "transform" if self.conversion.is_of_output && !self.is_version_3 => return None,
            "refine" | "superRefine" | "transform" if self.is_version_3 => {
                // Version 3 asks the function whether the key may be left out.
                let read = self.wrapped(receiver);
                let may_refuse_nothing = call.name() == "refine" && matches!(read.requirement, Ok(false));
                Type {
                    requirement: if may_refuse_nothing { Err(call.place.unknown().why()) } else { read.requirement },
                    ..read
                }
            }
            name if UNSEEN_WRAPPERS.contains(&name) => self.wrapped(receiver),
            _ => {
                let base = self.read_anew(receiver);
                self.changed(base, call)?
            }
        };
        if !suits_an_enum(call) {
            read.schema.slots.retain(|slot| !matches!(slot, Slot::ZodString(_)));
        }
        Some(read)
    }

    /// A wrapper has the description of what it wraps, even where that is a reference.
    fn wrapped(&mut self, inner: Value<'a>) -> Type<'a> {
        let read = self.read(inner);
        let description = inner.address().and_then(|address| self.first_uses.get(&address)?.description.clone());
        Type { schema: read.schema.with("description", description), ..read }
    }

    fn with_default(&mut self, receiver: Value<'a>, call: &Call<'a>) -> Option<Type<'a>> {
        let mut read = self.wrapped(receiver);
        let given = call.nth(0)?;
        let default = if given.function().is_some() { self.evaluator.call_with(given, &[]) } else { given };
        let is_catch = call.name() == "catch";
        let is_left_out =
            (is_catch && self.is_version_3) || (matches!(default.kind, Kind::Undefined) && default.is_sure());
        if !is_left_out {
            read.schema.set("default", self.evaluator.data(default));
        }
        let requirement = if is_catch && !self.is_version_3 {
            read.requirement
        } else {
            Ok(self.conversion.is_of_output && !self.is_version_3)
        };
        Some(Type { requirement, ..read })
    }

    fn or_null(&mut self, receiver: Value<'a>, call: &Call<'a>) -> Type<'a> {
        if self.is_version_3
            && let Some(bare) = undescribed(receiver).filter(|call| is_bare_type(call))
        {
            let read = self.read_anew(receiver);
            let schema = Node { slots: Vec::new(), ..read.schema.with_value("type", [bare.name(), "null"].as_slice()) };
            return Type::of(schema);
        }
        let (mut inner, requirement) = self.at("anyOf/0", receiver);
        let description = inner.get("description").filter(|_| self.is_version_3).cloned();
        if self.is_version_3 && receiver.call().is_some_and(|call| call.name() == "optional") {
            let never = Node::object(call.place).with("not", Node::object(call.place));
            inner = Node::object(call.place)
                .with("anyOf", Node::new(Data::List(vec![never, inner]), call.place))
                .with("description", description.clone());
        }
        let branches = Node::new(Data::List(vec![inner, Node::typed("null", call.place)]), call.place);
        Type { requirement, ..Type::of(self.any_of(branches).with("description", description)) }
    }

    /// A method that gives a changed copy of the schema.
    fn changed(&mut self, mut base: Type<'a>, call: &Call<'a>) -> Option<Type<'a>> {
        match call.name() {
            "describe" => match call.nth(0).and_then(Value::given) {
                Some(text) => base.schema.set("description", self.evaluator.data(text)),
                None => _ = base.schema.take("description"),
            },
            "meta" => {
                for (key, field) in call.nth(0)?.fields().into_iter().filter(|(key, _)| *key != "id") {
                    base.schema.set(key, self.evaluator.data(field.value));
                }
                base.schema = base.schema.doubted(call.nth(0)?.openness());
            }
            name if UNSEEN.contains(&name) => {}
            _ if base.shape.is_some() => return self.object_method(base, call),
            _ => {
                let is_known = self.add_check(&mut base.schema, call).is_some();
                base.schema.doubt_unless(is_known);
                // A method that is not known may make it optional.
                base.requirement = if is_known { base.requirement } else { Err(call.place.unknown().why()) };
            }
        }
        Some(base)
    }

    fn object_method(&mut self, mut base: Type<'a>, call: &Call<'a>) -> Option<Type<'a>> {
        base.shape = Some(shapes::after_method(self.evaluator, base.shape?, call)?);
        if !self.is_version_3 || call.name() == "merge" {
            base.schema.take("description");
        }
        match call.name() {
            "strict" | "passthrough" | "loose" => return Some(self.taking_others(base, call.name() != "strict")),
            "catchall" => base.schema.set("additionalProperties", self.at("additionalProperties", call.nth(0)?).0),
            "strip" => _ = base.schema.take("additionalProperties"),
            _ => {}
        }
        Some(base)
    }
}
