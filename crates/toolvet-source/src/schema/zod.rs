//! The JSON Schema that a zod schema is turned into.

use std::path::Path;

use crate::edit::Slot;
use crate::eval::Evaluator;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Kind, Place, Value};
use crate::node::{Data, Members, Node};
use crate::schema::Properties;
use crate::syntax::tree::Visits;
use indexmap::IndexMap;

const FORMATS: [(&str, &str); 9] = [
    ("url", "uri"),
    ("email", "email"),
    ("uuid", "uuid"),
    ("datetime", "date-time"),
    ("date", "date"),
    ("time", "time"),
    ("duration", "duration"),
    ("ipv4", "ipv4"),
    ("ipv6", "ipv6"),
];
/// Methods that change nothing in the schema of the input.
const UNSEEN: [&str; 14] = [
    "refine",
    "superRefine",
    "transform",
    "check",
    "brand",
    "readonly",
    "trim",
    "toLowerCase",
    "toUpperCase",
    "finite",
    "pipe",
    "innerType",
    "safe",
    "openapi",
];

/// What the converter does beyond zod 4's schema of the input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Input,
    /// Objects take no other keys.
    Closed,
    /// They take no other keys, and what has a default is required.
    Output,
}

#[derive(Clone)]
struct Type<'a> {
    schema: Node,
    /// `None` where that is not known.
    is_required: Option<bool>,
    /// Of an object. They are only read once it is complete.
    shape: Option<Shape<'a>>,
}

#[derive(Clone, Default)]
struct Shape<'a> {
    fields: IndexMap<&'a str, (Place<'a>, Type<'a>)>,
    is_open: bool,
}

struct Reader<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    mode: Mode,
    is_version_3: bool,
}

pub(crate) fn is_zod(value: Value<'_>) -> bool {
    value.term().is_some()
        && (value.is_from("zod")
            || value
                .steps()
                .any(|term| matches!(term, Term::Member(_, "z") | Term::Global("z") | Term::Parameter("z"))))
}

/// A call that turns a zod schema into JSON Schema, or wraps one for a framework.
pub(super) fn converted<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<Node> {
    let call = value.call()?;
    let is_of_input = call.positional.iter().any(|options| options.get("io").and_then(Value::text) == Some("input"));
    let mode = match call.name() {
        "jsonSchema" | "fromJsonSchema" => return Some(evaluator.data(call.nth(0)?)),
        "zodToJsonSchema" | "zodSchema" => Mode::Closed,
        "default" if value.is_from("zod-to-json-schema") => Mode::Closed,
        "toJSONSchema" if is_of_input => Mode::Input,
        "toJSONSchema" => Mode::Output,
        _ => return None,
    };
    // With a name, the schema is put under `definitions`.
    let is_named =
        call.nth(1).is_some_and(|options| options.text().or(options.get("name").and_then(Value::text)).is_some());
    let schema = call.nth(0).filter(|first| first.term().is_some()).or(call.receiver())?;
    Some(of_schema(evaluator, schema, mode).sure_if(!is_named))
}

/// A tool's input: a zod object, an object of zod schemas, or JSON Schema.
pub(crate) fn of_input<'a>(evaluator: &mut Evaluator<'a>, input: Value<'a>, mode: Mode) -> Node {
    let is_json_schema = input.get("type").is_some_and(|name| name.text().is_some());
    let is_converted = input.call().is_some_and(|call| call.name().to_ascii_lowercase().ends_with("schema"));
    if is_json_schema || is_converted { evaluator.data(input) } else { of_schema(evaluator, input, mode) }
}

fn of_schema<'a>(evaluator: &mut Evaluator<'a>, schema: Value<'a>, mode: Mode) -> Node {
    let file = schema.place.file;
    let is_version_3 = match () {
        () if file.text().contains("zod/v4") => false,
        () if file.text().contains("zod/v3") => true,
        () => evaluator.is_below(Path::new(file.name()), "zod", 4),
    };
    let mut reader = Reader { evaluator, mode: if is_version_3 { Mode::Closed } else { mode }, is_version_3 };
    let read = match schema.call() {
        Some(_) => reader.read(schema),
        None => reader.object(schema, schema.place),
    };
    reader.finish(read).sure_if(schema.is_sure)
}

/// Whether `.describe(…)` can follow it. A cast cannot take it, and zod's `mini` has no such method.
fn takes_methods(schema: Value<'_>) -> bool {
    schema.place.written().ends_with(')') && !schema.library().is_some_and(|library| library.contains("mini"))
}

/// `z.string()`, which `z.enum(…)` can replace. There is no `z.coerce.enum`.
fn is_plain_string(call: &Call<'_>) -> bool {
    call.place.written().ends_with(".string()") && call.receiver().is_some_and(|owner| owner.last_name() != "coerce")
}

/// Whether the method still runs and compiles once the string before it is an enum.
fn suits_an_enum(call: &Call<'_>) -> bool {
    match call.name() {
        "describe" | "meta" | "optional" | "nullable" | "nullish" | "array" => true,
        // A variable may have the wider type `string`.
        "default" => call.nth(0).is_some_and(|value| {
            value.is_sure && value.place.written().starts_with(['"', '\'']) && call.place.span.holds(value.place.span)
        }),
        _ => false,
    }
}

impl<'a> Type<'a> {
    fn of(schema: Node) -> Self {
        Self { schema, is_required: Some(true), shape: None }
    }

    fn unknown(place: Place<'a>) -> Self {
        Self { schema: Node::unknown_schema(place), is_required: None, shape: None }
    }
}

impl<'a> Reader<'_, 'a> {
    fn finish(&mut self, read: Type<'a>) -> Node {
        let Type { schema: mut own, shape: Some(shape), .. } = read else { return read.schema };
        let mut properties = Properties::beside(&own);
        for (name, (place, field)) in shape.fields {
            let is_required = field.is_required;
            properties.add(name, self.finish(field).at(place), is_required);
        }
        if shape.is_open {
            properties.leave_open();
        }
        let mut built = properties.schema();
        for key in ["properties", "required"] {
            own = own.with(key, built.take(key));
        }
        if own.get("additionalProperties").is_none() && self.mode != Mode::Input {
            own.set_value("additionalProperties", false);
        }
        own
    }

    fn schema(&mut self, value: Value<'a>) -> Node {
        let read = self.read(value);
        self.finish(read)
    }

    fn read(&mut self, value: Value<'a>) -> Type<'a> {
        self.evaluator.registry.levels += 1;
        let is_within_limits = self.evaluator.level(|_| Some(())).is_some();
        let read = is_within_limits.then(|| self.term(value)).flatten();
        self.evaluator.registry.levels -= 1;
        let mut read = read.unwrap_or(Type::unknown(value.place));
        read.schema.is_sure &= value.is_sure;
        read.is_required = read.is_required.filter(|_| value.is_sure);
        read.schema.slots.retain(|slot| !matches!(slot, Slot::Chain(_)));
        read.schema
            .slots
            .extend(value.call().filter(|_| takes_methods(value)).map(|_| Slot::Chain(value.place.spot())));
        read
    }

    fn term(&mut self, value: Value<'a>) -> Option<Type<'a>> {
        if let Term::Member(shape, name) = value.term()? {
            return Some(self.shape(*shape).fields.swap_remove(name)?.1);
        }
        let call = value.call()?;
        match call.receiver() {
            Some(receiver) if receiver.steps().any(|term| matches!(term, Term::Call(_))) => {
                let base = self.read(receiver);
                self.method(base, call)
            }
            _ if is_zod(value) => self.constructor(call),
            _ => None,
        }
    }

    /// An object of schemas, or `schema.shape`.
    fn shape(&mut self, value: Value<'a>) -> Shape<'a> {
        let unknown = Shape { is_open: true, ..Shape::default() };
        if let Some(Term::Member(object, "shape")) = value.term() {
            return self.read(*object).shape.unwrap_or(unknown);
        }
        let Some(object) = value.object() else { return unknown };
        let mut shape = Shape::default();
        let spreads = object.spreads.borrow().clone();
        for spread in spreads {
            let inner = self.shape(spread);
            shape.fields.extend(inner.fields);
            shape.is_open |= inner.is_open;
        }
        shape
            .fields
            .extend(value.fields().into_iter().map(|(name, field)| (name, (field.key_place, self.read(field.value)))));
        shape
    }

    fn object(&mut self, shape: Value<'a>, place: Place<'a>) -> Type<'a> {
        Type { shape: Some(self.shape(shape)), ..Type::of(Node::typed("object", place)) }
    }

    fn constructor(&mut self, call: &Call<'a>) -> Option<Type<'a>> {
        let place = call.place;
        let first = call.nth(0);
        let typed = |name| Node::typed(name, place);
        let options =
            first.and_then(|options| options.get("description")).filter(|text| matches!(text.kind, Kind::Text(_)));
        let schema = match call.name() {
            "object" | "strictObject" | "looseObject" => {
                let object = self.object(first?, place);
                return Some(match call.name() {
                    "object" => object,
                    name => self.takes_others(object, name == "looseObject"),
                });
            }
            "optional" | "nullable" | "nullish" => {
                let inner = self.read(first?);
                return self.method(inner, call);
            }
            "preprocess" => {
                // Whether its input may be left out differs within version 4.
                let read = self.read(call.nth(1)?);
                return Some(Type {
                    is_required: read.is_required.filter(|&is_required| self.is_version_3 || !is_required),
                    ..read
                });
            }
            "any" | "unknown" => {
                return Some(Type { is_required: Some(!self.is_version_3), ..Type::of(Node::object(place)) });
            }
            "string" => typed("string").with_slot(is_plain_string(call).then(|| Slot::ZodString(place.spot()))),
            name @ ("number" | "boolean" | "null") => typed(name),
            "int" | "bigint" => typed("integer"),
            "literal" if first?.items().is_none() => self.listed("const", first?, &[first?]),
            "enum" | "nativeEnum" | "literal" => {
                let values = match first?.object() {
                    Some(_) => first?.fields().into_iter().map(|(_, field)| field.value).collect(),
                    None => self.evaluator.visits(first?, Visits::Items),
                };
                let list = self.evaluator.list(values.clone(), first?.place);
                self.listed("enum", list, &values)
            }
            "array" => typed("array").with("items", self.schema(first?)),
            "tuple" => typed("array").with("items", self.all(first?)).sure_if(false),
            "record" => typed("object").with(
                "additionalProperties",
                self.schema(*call.positional.iter().take(2).rfind(|part| part.term().is_some())?),
            ),
            "union" => self.union(first?),
            "discriminatedUnion" => {
                Node::object(place).with(if self.is_version_3 { "anyOf" } else { "oneOf" }, self.all(call.nth(1)?))
            }
            name => typed("string").with_value("format", FORMATS.iter().find(|(method, _)| *method == name)?.1),
        };
        Some(Type::of(schema.with("description", options.map(|text| self.evaluator.data(text)))))
    }

    fn listed(&mut self, keyword: &str, written: Value<'a>, values: &[Value<'a>]) -> Node {
        let name = match values.first().map(|value| value.kind) {
            Some(Kind::Number(_)) => "number",
            Some(Kind::Bool(_)) => "boolean",
            _ => "string",
        };
        Node::typed(name, written.place).with(keyword, self.evaluator.data(written))
    }

    fn all(&mut self, list: Value<'a>) -> Node {
        let members = self.evaluator.visits(list, Visits::Items);
        Node::new(Data::List(members.into_iter().map(|member| self.schema(member)).collect()), list.place)
    }

    fn union(&mut self, list: Value<'a>) -> Node {
        let branches = self.all(list);
        self.any_of(branches)
    }

    /// Version 3 writes a union of bare types as one `type`.
    fn any_of(&mut self, branches: Node) -> Node {
        let object = branches.beside(Data::Object(Members::default()));
        let Data::List(all) = &branches.data else { return object };
        let bare = |branch: &'_ Node| {
            branch
                .type_name()
                .filter(|_| matches!(&branch.data, Data::Object(keywords) if keywords.len() == 1))
                .map(String::from)
        };
        match all.iter().map(bare).collect::<Option<Vec<_>>>().filter(|_| self.is_version_3) {
            Some(names) => object.with_value("type", names),
            None => object.sure_if(all.iter().all(|branch| branch.is_sure)).with("anyOf", branches),
        }
    }

    fn takes_others(&mut self, mut object: Type<'a>, does: bool) -> Type<'a> {
        object.schema.set_value(
            "additionalProperties",
            if does && !self.is_version_3 { serde_json::json!({}) } else { does.into() },
        );
        object
    }

    fn method(&mut self, mut base: Type<'a>, call: &Call<'a>) -> Option<Type<'a>> {
        let place = call.place;
        let first = call.nth(0);
        if !suits_an_enum(call) {
            base.schema.slots.retain(|slot| !matches!(slot, Slot::ZodString(_)));
        }
        match call.name() {
            "describe" => base.schema.set("description", self.evaluator.data(first?)),
            "meta" => {
                for (key, field) in first?.fields().into_iter().filter(|(key, _)| *key != "id") {
                    base.schema.set(key, self.evaluator.data(field.value));
                }
            }
            "optional" => base.is_required = Some(false),
            "default" | "prefault" | "catch" => {
                base.is_required = Some(self.mode == Mode::Output);
                base.schema.set("default", self.evaluator.data(first?));
            }
            "nullable" | "nullish" => {
                let is_required = if call.name() == "nullish" { Some(false) } else { base.is_required };
                let branches = Node::new(Data::List(vec![self.finish(base), Node::typed("null", place)]), place);
                return Some(Type { is_required, ..Type::of(self.any_of(branches)) });
            }
            "or" => {
                let branches = Node::new(Data::List(vec![self.finish(base), self.schema(first?)]), place);
                return Some(Type::of(self.any_of(branches)));
            }
            "array" => return Some(Type::of(Node::typed("array", place).with("items", self.finish(base)))),
            name if UNSEEN.contains(&name) => {}
            _ if base.shape.is_some() => return self.object_method(base, call),
            _ => base.schema.is_sure &= self.bound(&mut base.schema, call).is_some(),
        }
        Some(base)
    }

    /// `None` for a method that is not known.
    fn bound(&mut self, schema: &mut Node, call: &Call<'a>) -> Option<()> {
        let [least, most] = match schema.type_name()? {
            "string" => ["minLength", "maxLength"],
            "array" => ["minItems", "maxItems"],
            _ => ["minimum", "maximum"],
        };
        let argument = call.nth(0).map(|first| {
            self.evaluator.data(
                first.call().filter(|regex| regex.name() == "RegExp").and_then(|regex| regex.nth(0)).unwrap_or(first),
            )
        });
        match call.name() {
            "min" | "gte" => schema.set(least, argument?),
            "max" | "lte" => schema.set(most, argument?),
            "length" => [least, most]
                .into_iter()
                .try_for_each(|keyword| argument.clone().map(|length| schema.set(keyword, length)))?,
            "gt" => schema.set("exclusiveMinimum", argument?),
            "lt" => schema.set("exclusiveMaximum", argument?),
            "multipleOf" | "step" => schema.set("multipleOf", argument?),
            "regex" => schema.set("pattern", argument?),
            "nonempty" => schema.set_value(least, 1),
            "positive" => schema.set_value("exclusiveMinimum", 0),
            "nonnegative" => schema.set_value("minimum", 0),
            "int" => schema.set_value("type", "integer"),
            "startsWith" | "endsWith" | "includes" => schema.set("pattern", Node::unknown(call.place)),
            name => schema.set_value("format", FORMATS.iter().find(|(method, _)| *method == name)?.1),
        }
        Some(())
    }

    fn object_method(&mut self, mut base: Type<'a>, call: &Call<'a>) -> Option<Type<'a>> {
        let first = call.nth(0);
        let shape = base.shape.as_mut()?;
        let is_chosen = |name: &str| first.is_none_or(|mask| mask.get(name).is_some());
        match call.name() {
            "extend" | "safeExtend" | "merge" => {
                let more = if call.name() == "merge" { self.read(first?).shape? } else { self.shape(first?) };
                shape.fields.extend(more.fields);
                shape.is_open |= more.is_open;
            }
            "pick" | "omit" if !first?.is_open() => {
                shape.fields.retain(|name, _| is_chosen(name) == (call.name() == "pick"))
            }
            "partial" | "required" => {
                for (_, (_, field)) in shape.fields.iter_mut().filter(|(name, _)| is_chosen(name)) {
                    field.is_required = Some(call.name() == "required");
                }
            }
            "strict" | "passthrough" | "loose" => return Some(self.takes_others(base, call.name() != "strict")),
            "catchall" => base.schema.set("additionalProperties", self.schema(first?)),
            "strip" => _ = base.schema.take("additionalProperties"),
            _ => return None,
        }
        Some(base)
    }
}
