//! `z.string()`, `z.object(…)` and the other functions that start a schema.

use super::{Reader, Type};
use crate::edit::Slot;
use crate::eval::term::Call;
use crate::eval::value::{Kind, Place, Value};
use crate::node::{Data, Node};
use crate::syntax::tree::Visits;

/// Version 4 throws when it is asked for the JSON Schema of one of these.
const WITHOUT_JSON: [&str; 10] =
    ["bigint", "custom", "date", "instanceof", "map", "nan", "set", "symbol", "undefined", "void"];

/// `z.string()`, which `z.enum(…)` can replace. There is no `z.coerce.enum`.
fn is_plain_string(call: &Call<'_>) -> bool {
    call.place.written().ends_with(".string()") && call.receiver().is_some_and(|owner| owner.last_name() != "coerce")
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn constructor(&mut self, call: &Call<'a>) -> Option<Type<'a>> {
        let mut read = self.bare_constructor(call)?;
        let options = call
            .positional
            .iter()
            .skip(usize::from(call.name().ends_with("bject")))
            .find_map(|options| options.get("description"));
        if let Some(text) = options.filter(|text| self.is_version_3 && matches!(text.kind, Kind::Text(_))) {
            read.schema.set("description", self.evaluator.data(text));
        }
        Some(read)
    }

    fn bare_constructor(&mut self, call: &Call<'a>) -> Option<Type<'a>> {
        let (place, first) = (call.place, call.nth(0));
        let typed = |name| Node::typed(name, place);
        let is_iso = call.receiver().is_some_and(|owner| owner.last_name() == "iso");
        Some(Type::of(match call.name() {
            name if WITHOUT_JSON.contains(&name) && !self.is_version_3 && !is_iso => {
                Node::object(place).refused(format!("zod 4 cannot turn `z.{name}()` into JSON Schema, and throws; use a type that JSON has, such as `z.iso.datetime()` for a date"))
            }
            "object" => {
                return Some(Type::object(first.unwrap_or_else(|| self.evaluator.record(None, [], place)), place));
            }
            name @ ("strictObject" | "looseObject") => {
                return Some(self.taking_others(Type::object(first?, place), name == "looseObject"));
            }
            "optional" | "nullable" | "nullish" | "array" => return self.method(first?, call),
            "preprocess" => {
                // Whether its input may be left out differs within version 4.
                let read = self.read(call.nth(1)?);
                let is_settled = self.is_version_3 || !matches!(read.requirement, Ok(true));
                return Some(Type {
                    requirement: if is_settled { read.requirement } else { Err(place.unknown().why()) },
                    ..read
                });
            }
            "lazy" if !self.is_version_3 => return Some(self.lazy(first?, place)),
            "lazy" => {
                let inner = self.evaluator.call_with(first?, &[]);
                return (self.pointer.matches('/').count() < 8).then(|| self.read(inner));
            }
            "any" | "unknown" => {
                return Some(Type { requirement: Ok(!self.is_version_3), ..Type::of(Node::object(place)) });
            }
            "string" => typed("string").with_slot(is_plain_string(call).then(|| Slot::ZodString(place.spot()))),
            name @ ("number" | "boolean" | "null") => typed(name),
            "int" => self.as_integer(typed("number")),
            "bigint" => typed("integer").with_value("format", "int64"),
            "date" if !is_iso => typed("string").with_value("format", "date-time"),
            "literal" if first?.list().is_none() => self.listed("const", first?, &[first?])?,
            "enum" | "nativeEnum" | "literal" => self.enumeration(first?)?,
            "tuple" => {
                let members = first?.exact_items().filter(|_| call.positional.len() == 1)?;
                let row = typed("array").with("items", self.all_at("items", &members, place).0);
                row.with_value("minItems", members.len())
                    .with_value("maxItems", members.len())
                    .sure_if(self.is_version_3)
            }
            "record" => self.record(call)?,
            "union" => {
                let members = self.evaluator.visits(first?, Visits::Items);
                return Some(self.union(&members, place));
            }
            "discriminatedUnion" => {
                let keyword = if self.is_version_3 { "anyOf" } else { "oneOf" };
                let members = self.evaluator.visits(call.nth(1)?, Visits::Items);
                Node::object(place).with(keyword, self.all_at(keyword, &members, place).0)
            }
            _ => self.with_format(typed("string"), call)?,
        }))
    }

    fn enumeration(&mut self, given: Value<'a>) -> Option<Node> {
        let values = match given.is_record() {
            // A TypeScript enum of numbers also maps each number back to its name.
            true => given
                .fields()
                .into_iter()
                .filter(|(key, _)| key.parse::<f64>().is_err())
                .map(|(_, field)| field.value)
                .chain(given.openness().map(|cause| cause.many()))
                .collect(),
            false => self.evaluator.visits(given, Visits::Items),
        };
        let list = self.evaluator.list(values.clone(), given.place).doubted(given.disorder());
        self.listed("enum", list, &values)
    }

    fn listed(&mut self, keyword: &str, written: Value<'a>, values: &[Value<'a>]) -> Option<Node> {
        let name = match values.first().map(|value| value.kind) {
            Some(Kind::Number(_) | Kind::Float(_)) => "number",
            Some(Kind::Bool(_)) => "boolean",
            Some(Kind::Null | Kind::Undefined) => return None,
            _ => "string",
        };
        Some(Node::typed(name, written.place).with(keyword, self.evaluator.data(written)))
    }

    fn record(&mut self, call: &Call<'a>) -> Option<Node> {
        let schemas: Vec<Value<'a>> = call.positional.iter().copied().take(2).filter(|part| part.is_opaque()).collect();
        let (&values, keys) = schemas.split_last()?;
        let mut schema = Node::typed("object", call.place);
        let mut names = keys.first().map(|&keys| self.read_anew(keys).schema);
        if self.is_version_3 {
            names.as_mut().and_then(|names| names.take("type"));
            names = names.filter(|names| names.json() != serde_json::json!({}));
        } else if let Some(all) = names.as_ref().and_then(|names| names.get("enum")) {
            schema.set("required", all.clone());
        }
        if let Some(names) = &mut names {
            names.slots.clear();
        }
        Some(
            schema.with("propertyNames", names).with("additionalProperties", self.at("additionalProperties", values).0),
        )
    }

    pub(super) fn union(&mut self, members: &[Value<'a>], place: Place<'a>) -> Type<'a> {
        if self.is_version_3
            && let Some(schema) = self.compact_union_of_version_3(members, place)
        {
            return Type::of(schema);
        }
        let (branches, requirements) = self.all_at("anyOf", members, place);
        let requirement = requirements.into_iter().try_fold(true, |all, own| Ok(all && own?));
        Type { requirement, ..Type::of(self.any_of(branches)) }
    }

    /// Version 3 writes bare types as one `type`, and literals or enums as one `enum`. It drops their descriptions.
    fn compact_union_of_version_3(&mut self, members: &[Value<'a>], place: Place<'a>) -> Option<Node> {
        let calls: Vec<&Call<'a>> =
            members.iter().map(|&member| undescribed(member).filter(|_| member.is_sure())).collect::<Option<_>>()?;
        if calls.iter().all(|call| is_bare_type(call)) {
            return Some(
                Node::object(place).with_value("type", calls.iter().map(|call| call.name()).collect::<Vec<_>>()),
            );
        }
        let kind = calls.first()?.name();
        (matches!(kind, "literal" | "enum") && calls.iter().all(|call| call.name() == kind)).then_some(())?;
        let values: Vec<Value<'a>> =
            calls.iter().filter_map(|call| call.nth(0)).flat_map(Value::items_or_self).collect();
        let is_mixed =
            values.iter().any(|value| std::mem::discriminant(&value.kind) != std::mem::discriminant(&values[0].kind));
        let list = self.evaluator.list(values.clone(), place);
        Some(self.listed("enum", list, &values)?.sure_if(!is_mixed))
    }

    pub(super) fn any_of(&self, branches: Node) -> Node {
        let object = branches.beside(Data::Object(Default::default()));
        let Data::List(all) = &branches.data else { return object };
        let bare = |branch: &Node| {
            branch
                .type_name()
                .filter(|_| branch.is_sure() && matches!(&branch.data, Data::Object(keywords) if keywords.len() == 1))
                .map(String::from)
        };
        match all.iter().map(bare).collect::<Option<Vec<_>>>().filter(|_| self.compacts_unions) {
            Some(names) => object.with_value("type", names),
            None => {
                Node { doubt: all.iter().find_map(|branch| branch.doubt.clone()), ..object }.with("anyOf", branches)
            }
        }
    }

    pub(super) fn taking_others(&self, mut object: Type<'a>, does: bool) -> Type<'a> {
        object.schema.set_value(
            "additionalProperties",
            if does && !self.is_version_3 { serde_json::json!({}) } else { does.into() },
        );
        object
    }
}

/// The call that makes the schema, under any `.describe(…)`.
pub(super) fn undescribed<'a>(schema: Value<'a>) -> Option<&'a Call<'a>> {
    let mut calls = std::iter::successors(schema.call(), |call| call.receiver()?.call()).take(8);
    calls.find(|call| call.name() != "describe")
}

pub(super) fn is_bare_type(call: &Call<'_>) -> bool {
    matches!(call.name(), "string" | "number" | "boolean" | "null")
}
