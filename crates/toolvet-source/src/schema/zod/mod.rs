//! The JSON Schema that a zod schema is turned into. Versions 3 and 4 differ in many small ways.

mod checks;
mod constructors;
mod methods;
pub(crate) mod shapes;

use foldhash::HashMap;

use crate::edit::Slot;
use crate::eval::Evaluator;
use crate::eval::doubt::Cause;
use crate::eval::term::Term;
use crate::eval::value::{Place, PlaceId, Value};
use crate::node::{Data, Members, Node};
use crate::schema::{Properties, Requirement};

/// How a framework has the schema converted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Conversion {
    /// In version 4, objects take no other keys. In version 3 they never do.
    pub(crate) closes: bool,
    /// In version 4, it describes what comes out of parsing, so a key with a default is required.
    pub(crate) is_of_output: bool,
    /// In version 3, the second use of a schema is a `$ref` to the first.
    pub(crate) refers: bool,
}

impl Conversion {
    pub(crate) const INPUT: Self = Self { closes: false, is_of_output: false, refers: true };
    pub(crate) const CLOSED: Self = Self { closes: true, ..Self::INPUT };
    pub(crate) const OUTPUT: Self = Self { is_of_output: true, ..Self::CLOSED };
}

struct Type<'a> {
    schema: Node,
    requirement: Requirement<'a>,
    /// The schemas of an object's keys. They are only read once the object is complete.
    shape: Option<Value<'a>>,
}

/// Where a schema was first written out.
struct FirstUse<'a> {
    pointer: String,
    description: Option<Node>,
    requirement: Requirement<'a>,
    /// Why that place may not be in the schema.
    absence: Option<Cause<'a>>,
}

struct Reader<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    conversion: Conversion,
    is_version_3: bool,
    /// Whether a union of bare types is written as one `type`.
    compacts_unions: bool,
    /// Of the schema that is being read.
    pointer: String,
    /// Why that schema may not be there.
    absence: Option<Cause<'a>>,
    first_uses: HashMap<usize, FirstUse<'a>>,
    /// The lazy schemas that are being read, by their functions' places, each with whether it has met itself.
    lazies: HashMap<PlaceId, (String, bool)>,
    definitions: Members,
}

pub(crate) fn is_zod(value: Value<'_>) -> bool {
    let is_named_so = |term: &Term<'_>| matches!(term, Term::Member(_, "z") | Term::Global("z") | Term::Parameter("z"));
    value.term().is_some() && (value.is_from("zod") || value.steps().any(is_named_so))
}

/// A tool's input or output: a zod schema, an object of zod schemas, or JSON Schema.
pub(crate) fn of_input<'a>(evaluator: &mut Evaluator<'a>, input: Value<'a>, conversion: Conversion) -> Node {
    let is_json_schema =
        ["type", "$ref", "$schema"].iter().any(|key| input.get(key).is_some_and(|name| name.text().is_some()))
            || input.get("properties").is_some_and(Value::is_record)
            || ["anyOf", "oneOf", "allOf"]
                .iter()
                .any(|key| input.get(key).is_some_and(|branches| branches.list().is_some()));
    if is_json_schema { evaluator.data(input) } else { of_schema(evaluator, input, conversion) }
}

pub(crate) fn of_schema<'a>(evaluator: &mut Evaluator<'a>, schema: Value<'a>, conversion: Conversion) -> Node {
    let sample =
        schema.fields().into_iter().map(|(_, field)| field.value).find(|&field| is_zod(field)).unwrap_or(schema);
    let is_below = |version| evaluator.project.holds_below(sample.place, "zod", version);
    let is_version_3 = match sample.library() {
        Some(library) if library.contains("/v4") || library.contains("mini") => false,
        Some("zod/v3") => true,
        _ => is_below([4, 0, 0]),
    };
    let compacts_unions = is_version_3 || !is_below([4, 5, 0]);
    let mut reader = Reader {
        evaluator,
        conversion,
        is_version_3,
        compacts_unions,
        pointer: "#".into(),
        absence: None,
        first_uses: HashMap::default(),
        lazies: HashMap::default(),
        definitions: Members::default(),
    };
    let read = if schema.is_record() { Type::object(schema, schema.place) } else { reader.read(schema) };
    let schema = reader.finish(read);
    let definitions =
        Some(reader.definitions).filter(|all| !all.is_empty()).map(|all| schema.beside(Data::Object(all)));
    schema.with("$defs", definitions)
}

impl<'a> Type<'a> {
    fn of(schema: Node) -> Self {
        Self { schema, requirement: Ok(true), shape: None }
    }

    fn object(shape: Value<'a>, place: Place<'a>) -> Self {
        Self { shape: Some(shape), ..Self::of(Node::typed("object", place)) }
    }

    fn doubted(self, cause: Option<Cause<'a>>) -> Self {
        Self { schema: self.schema.doubted(cause), requirement: cause.map_or(self.requirement, Err), ..self }
    }
}

impl<'a> Reader<'_, 'a> {
    fn finish(&mut self, read: Type<'a>) -> Node {
        let Type { schema: mut own, shape: Some(shape), .. } = read else { return read.schema };
        let mut properties = Properties::new(shape.place);
        for (name, field) in
            self.evaluator.fields_of(shape).into_iter().filter(|(_, field)| field.value.given().is_some())
        {
            let (schema, requirement) = self.at(&format!("properties/{name}"), field.value);
            properties.add(name, schema.at(field.key_place), requirement);
        }
        properties.leave_open(shape.openness());
        let mut built = properties.schema();
        for key in ["properties", "required"] {
            own = own.with(key, built.take(key));
        }
        if own.get("additionalProperties").is_none() && (self.conversion.closes || self.is_version_3) {
            own.set_value("additionalProperties", false);
        }
        own
    }

    /// A whole schema that stands within the current one.
    fn at(&mut self, key: &str, value: Value<'a>) -> (Node, Requirement<'a>) {
        let (length, outer_absence) = (self.pointer.len(), self.absence);
        self.absence = outer_absence.or(value.doubt());
        self.pointer.extend(["/", key]);
        self.evaluator.log.schema_levels += 2;
        let read = self.read(value);
        let requirement = read.requirement;
        let schema = self.finish(read);
        self.evaluator.log.schema_levels -= 2;
        self.pointer.truncate(length);
        self.absence = outer_absence;
        (schema, requirement)
    }

    /// In version 4, a schema that holds itself is written once, under `$defs`.
    fn lazy(&mut self, function: Value<'a>, place: Place<'a>) -> Type<'a> {
        let id = function.place.id();
        let reference = |name: &str| Type::of(Node::object(place).with_value("$ref", format!("#/$defs/{name}")));
        if let Some((name, is_recursive)) = self.lazies.get_mut(&id) {
            *is_recursive = true;
            return reference(name);
        }
        let name = format!("__schema{}", self.lazies.len());
        self.lazies.insert(id, (name.clone(), false));
        let inner = self.evaluator.call_with(function, &[]);
        let read = self.read(inner);
        let (requirement, schema) = (read.requirement, self.finish(read));
        let is_recursive = self.lazies[&id].1;
        if is_recursive {
            self.definitions.insert(name.clone(), schema.clone());
        } else {
            self.lazies.remove(&id);
        }
        let is_root = self.pointer == "#";
        Type { requirement, ..if is_recursive && !is_root { reference(&name) } else { Type::of(schema) } }
    }

    /// The schemas in a list, under a keyword such as `anyOf`.
    fn all_at(&mut self, keyword: &str, members: &[Value<'a>], place: Place<'a>) -> (Node, Vec<Requirement<'a>>) {
        let (schemas, requirements) =
            members.iter().enumerate().map(|(index, &member)| self.at(&format!("{keyword}/{index}"), member)).unzip();
        (Node::new(Data::List(schemas), place), requirements)
    }

    /// A use of a schema, which may be a reference to an earlier one.
    fn read(&mut self, value: Value<'a>) -> Type<'a> {
        let Some(address) = value.address().filter(|_| self.is_version_3 && self.conversion.refers) else {
            return self.read_anew(value);
        };
        if let Some(first) = self.first_uses.get(&address).filter(|first| first.pointer != self.pointer) {
            let reference = Node::object(value.place).with_value("$ref", first.pointer.as_str()).doubted(first.absence);
            return Type { requirement: first.requirement, ..Type::of(reference) }.doubted(value.doubt());
        }
        self.first_uses.insert(
            address,
            FirstUse { pointer: self.pointer.clone(), description: None, requirement: Ok(true), absence: self.absence },
        );
        let read = self.read_anew(value);
        let description = read.schema.get("description").cloned();
        self.first_uses.insert(
            address,
            FirstUse {
                pointer: self.pointer.clone(),
                description,
                requirement: read.requirement,
                absence: self.absence,
            },
        );
        read
    }

    /// A schema that another one is a changed copy of, and so is never a reference.
    fn read_anew(&mut self, value: Value<'a>) -> Type<'a> {
        self.evaluator.log.schema_levels += 1;
        let read = self.evaluator.level(0, |_| Some(())).and_then(|()| self.term(value));
        self.evaluator.log.schema_levels -= 1;
        let mut read = read
            .unwrap_or_else(|| Type { requirement: Err(value.why()), ..Type::of(Node::unknown_schema(value)) })
            .doubted(value.doubt());
        read.schema.slots.retain(|slot| !matches!(slot, Slot::Chain(_)));
        read.schema
            .slots
            .extend(value.call().filter(|_| takes_methods(value)).map(|_| Slot::Chain(value.place.spot())));
        read
    }

    fn term(&mut self, value: Value<'a>) -> Option<Type<'a>> {
        let call = value.call()?;
        match call.receiver().filter(|receiver| is_schema(*receiver)) {
            Some(receiver) => self.method(receiver, call),
            None if is_zod(value) => self.constructor(call),
            None => None,
        }
    }
}

/// Whether it may be a schema, and is not the library itself or a part of that, such as `z.coerce`.
fn is_schema(value: Value<'_>) -> bool {
    !is_zod(value) || value.steps().any(|term| matches!(term, Term::Call(_)))
}

/// Whether `.describe(…)` can follow it. A cast cannot take it, and zod's `mini` has no such method.
fn takes_methods(schema: Value<'_>) -> bool {
    schema.place.written().ends_with(')') && !schema.library().is_some_and(|library| library.contains("mini"))
}
