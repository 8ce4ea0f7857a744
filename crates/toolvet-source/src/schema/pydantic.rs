//! The JSON Schema that Pydantic gives for a Python type.

use toolvet_core::syntax::lines::LINE_ENDS;

use crate::edit::Slot;
use crate::eval::Evaluator;
use crate::eval::classes::Class;
use crate::eval::scope::Scope;
use crate::eval::term::{Call, Term};
use crate::eval::texts::cleaned;
use crate::eval::value::{Kind, Place, Value};
use crate::node::{Data, Members, Node};
use crate::schema::Properties;
use crate::syntax::tree::{Expr, Visits};
use indexmap::IndexMap;

/// Names, and the `type` and `format` that each stands for.
const PLAIN_TYPES: [(&[&str], &str, Option<&str>); 14] = [
    (&["str", "StrictStr", "constr", "LiteralString"], "string", None),
    (&["int", "StrictInt", "conint", "PositiveInt", "NonNegativeInt"], "integer", None),
    (&["float", "StrictFloat", "confloat", "PositiveFloat", "NonNegativeFloat"], "number", None),
    (&["bool", "StrictBool"], "boolean", None),
    (&["bytes"], "string", Some("binary")),
    (&["date"], "string", Some("date")),
    (&["datetime", "AwareDatetime", "NaiveDatetime"], "string", Some("date-time")),
    (&["time"], "string", Some("time")),
    (&["timedelta"], "string", Some("duration")),
    (&["UUID"], "string", Some("uuid")),
    (&["Path"], "string", Some("path")),
    (&["AnyUrl", "HttpUrl", "AnyHttpUrl"], "string", Some("uri")),
    (&["EmailStr"], "string", Some("email")),
    (&["SecretStr"], "string", Some("password")),
];
/// `Field`'s arguments that are keywords of the schema.
const KEYWORDS: [(&str, &str); 8] = [
    ("description", "description"),
    ("ge", "minimum"),
    ("gt", "exclusiveMinimum"),
    ("le", "maximum"),
    ("lt", "exclusiveMaximum"),
    ("multiple_of", "multipleOf"),
    ("pattern", "pattern"),
    ("examples", "examples"),
];

/// `Field`'s arguments that constrain nothing.
const SUIT_ANY_TYPE: [&str; 7] =
    ["alias", "default", "default_factory", "description", "examples", "title", "validation_alias"];

/// How a framework departs from plain Pydantic.
#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    /// A model or an enum is written out where it is used.
    pub(crate) inlines: bool,
    /// `Annotated[int, "How many."]` has a description.
    pub(crate) reads_bare_text: bool,
    pub(crate) ignores_aliases: bool,
}

/// A parameter, or a field of a model.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub(crate) name: &'a str,
    pub(crate) place: Place<'a>,
    pub(crate) annotation: Option<&'a Expr>,
    pub(crate) default: Option<&'a Expr>,
    pub(crate) scope: &'a Scope<'a>,
}

pub(crate) struct Property<'a> {
    pub(crate) name: &'a str,
    pub(crate) schema: Node,
    pub(crate) is_required: Option<bool>,
}

pub(crate) struct Builder<'e, 'a> {
    pub(crate) evaluator: &'e mut Evaluator<'a>,
    style: Style,
    /// `None` while one is being built.
    definitions: IndexMap<&'a str, Option<Node>>,
    /// Those that are referred to by name.
    referred: Vec<&'a str>,
}

/// `Model.model_json_schema()`, or `TypeAdapter(T).json_schema()`.
pub(super) fn converted<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<Node> {
    let call = value.call().filter(|call| matches!(call.name(), "model_json_schema" | "schema" | "json_schema"))?;
    let receiver = call.receiver()?;
    let model = receiver
        .call()
        .filter(|adapter| adapter.name() == "TypeAdapter")
        .map_or(Some(receiver), |adapter| adapter.nth(0))?;
    of_model(evaluator, model, Style::default())
}

pub(crate) fn of_model<'a>(evaluator: &mut Evaluator<'a>, model: Value<'a>, style: Style) -> Option<Node> {
    let mut builder = Builder::new(evaluator, style);
    let schema = builder.model(model.class()?, model.place);
    Some(builder.finish(schema))
}

fn is_field(call: &&Call<'_>) -> bool {
    matches!(call.name(), "Field" | "field")
}

/// The type within `Annotated[…]`, and all that is said of it.
pub(crate) fn unannotated(mut annotation: Value<'_>) -> (Value<'_>, Vec<Value<'_>>) {
    let mut notes = Vec::new();
    while let (Some(Term::Index(_, parts)), "Annotated" | "Required" | "NotRequired" | "Final") =
        (annotation.term(), annotation.last_name())
    {
        let Some((&inner, more)) = parts.split_first() else { break };
        notes.splice(..0, more.iter().copied());
        annotation = inner;
    }
    (annotation, notes)
}

impl<'e, 'a> Builder<'e, 'a> {
    pub(crate) fn new(evaluator: &'e mut Evaluator<'a>, style: Style) -> Self {
        Self { evaluator, style, definitions: IndexMap::new(), referred: Vec::new() }
    }

    /// Adds the definitions that the schema refers to.
    pub(crate) fn finish(self, schema: Node) -> Node {
        let used = self.definitions.into_iter().filter(|(name, _)| self.referred.contains(name));
        let definitions: Members = used.filter_map(|(name, node)| Some((name.into(), node?))).collect();
        let definitions = Some(definitions).filter(|all| !all.is_empty()).map(|all| schema.beside(Data::Object(all)));
        schema.with("$defs", definitions)
    }

    pub(crate) fn property(&mut self, declared: Declared<'a>) -> Property<'a> {
        let annotation = declared.annotation.map(|expr| self.evaluator.eval(expr, declared.scope));
        let default = declared.default.map(|expr| self.evaluator.eval(expr, declared.scope));
        let schema =
            annotation.map_or(Node::object(declared.place), |annotation| self.of_type(annotation, declared.scope));
        let mut property = Property { name: declared.name, schema: schema.at(declared.place), is_required: Some(true) };

        let notes = annotation.map(|annotation| unannotated(annotation).1).unwrap_or_default();
        let fields: Vec<&Call<'a>> =
            notes.iter().chain(&default).filter_map(|note| note.call().filter(is_field)).collect();
        for field in &fields {
            self.apply_presence(field, &mut property);
        }
        match default.map(|default| (default, default.call().filter(is_field))) {
            Some((_, Some(field))) => self.apply_keywords(field, &mut property.schema),
            Some((default, None)) => self.apply_default(default, &mut property),
            None => {}
        }
        if annotation.is_some_and(|annotation| annotation.last_name() == "NotRequired") {
            property.is_required = Some(false);
        }

        let written = declared.annotation.map(|expr| declared.scope.place(expr.span));
        let is_own = |place: Place<'a>| {
            [declared.annotation, declared.default].into_iter().flatten().any(|expr| expr.span.holds(place.span))
                && std::ptr::eq(place.file, declared.place.file)
        };
        let own_field = fields.iter().find(|field| is_own(field.place) && field.name() == "Field");
        let slot = match own_field {
            Some(field) => Slot::keywords(field, &["description"]),
            None => written
                .filter(|place| !place.written().starts_with(['"', '\'']))
                .map(|place| Slot::Annotation(place.spot())),
        };
        property.schema.slots.extend(slot);
        property
    }

    fn apply_default(&mut self, default: Value<'a>, property: &mut Property<'a>) {
        if default.last_name() != "Ellipsis" {
            property.is_required = Some(false);
            let node = self.evaluator.data(default);
            property.schema.set("default", node);
        }
    }

    /// What a `Field` says of the name, and of leaving it out.
    fn apply_presence(&mut self, field: &Call<'a>, property: &mut Property<'a>) {
        if let Some(default) = field.nth(0).or(field.named.get("default").map(|default| default.value)) {
            self.apply_default(default, property);
        }
        if field.named.contains_key("default_factory") {
            property.is_required = Some(false);
        }
        if field.is_open {
            property.is_required = None;
        }
        let alias =
            field.keyword("validation_alias").or(field.keyword("alias")).filter(|_| !self.style.ignores_aliases);
        let first_choice = alias.and_then(|alias| alias.call().map_or(Some(alias), |choices| choices.nth(0)));
        property.name = first_choice.and_then(Value::text).unwrap_or(property.name);
    }

    fn apply_keywords(&mut self, field: &Call<'a>, schema: &mut Node) {
        schema.is_sure &= !field.is_open;
        if field.named.keys().any(|name| !SUIT_ANY_TYPE.contains(name)) {
            keep_as_string(schema);
        }
        for (argument, value) in
            field.named.iter().map(|(name, field)| (*name, field.value)).filter(|(_, value)| !value.is_null())
        {
            let node = self.evaluator.data(value);
            if argument == "json_schema_extra" {
                match node.data {
                    Data::Object(extra) => schema.set_all(extra),
                    _ => schema.is_sure = false,
                }
                continue;
            }
            let is_note = matches!(argument, "description" | "examples");
            let bounded = if is_note { &mut *schema } else { non_null(schema) };
            let is_list = bounded.type_name() == Some("array");
            let keyword = match argument {
                "min_length" | "min_items" => Some(if is_list { "minItems" } else { "minLength" }),
                "max_length" | "max_items" => Some(if is_list { "maxItems" } else { "maxLength" }),
                _ => KEYWORDS.iter().find(|(name, _)| *name == argument).map(|(_, keyword)| *keyword),
            };
            if let Some(keyword) = keyword {
                bounded.set(keyword, node);
            }
        }
    }

    pub(crate) fn of_type(&mut self, annotation: Value<'a>, scope: &'a Scope<'a>) -> Node {
        self.evaluator.registry.levels += 2;
        let is_within_limits = self.evaluator.level(|_| Some(())).is_some();
        let schema = is_within_limits.then(|| self.annotated(annotation, scope)).flatten();
        self.evaluator.registry.levels -= 2;
        schema.unwrap_or(Node::unknown_schema(annotation.place)).sure_if(annotation.is_sure)
    }

    fn annotated(&mut self, annotation: Value<'a>, scope: &'a Scope<'a>) -> Option<Node> {
        let (inner, notes) = unannotated(annotation);
        let mut schema = self.bare_type(inner, scope).unwrap_or(Node::unknown_schema(inner.place));
        for note in notes {
            match (note.call(), note.kind) {
                (Some(call), _) if is_field(&call) || call.name() == "StringConstraints" => {
                    self.apply_keywords(call, &mut schema)
                }
                (Some(call), _) if call.name() == "WithJsonSchema" => schema = self.evaluator.data(call.nth(0)?),
                (_, Kind::Text(_)) if self.style.reads_bare_text => {
                    let text = self.evaluator.data(note);
                    schema.set("description", text);
                }
                (_, Kind::Unknown) => schema.is_sure = false,
                (_, Kind::Text(_)) => {}
                _ => keep_as_string(&mut schema),
            }
        }
        Some(schema)
    }

    fn bare_type(&mut self, annotation: Value<'a>, scope: &'a Scope<'a>) -> Option<Node> {
        let place = annotation.place;
        match (annotation.kind, annotation.term()) {
            (Kind::Null, _) => Some(Node::typed("null", place)),
            // A name in quotes is one that is defined later.
            (Kind::Text(_), _) => {
                let later = self.evaluator.look_up(scope, annotation.text()?, place);
                Some(self.of_type(later, scope))
            }
            (Kind::Class(class), _) => self.named(class, place),
            (_, Some(Term::Union(left, right))) => Some(self.union(&[*left, *right], scope, place)),
            (_, Some(Term::Index(_, parts))) => self.generic(annotation.last_name(), parts, scope, place),
            (_, Some(Term::Call(call))) => {
                let mut schema = self.generic(call.name(), &call.positional, scope, place)?;
                self.apply_keywords(call, &mut schema);
                Some(schema)
            }
            _ => self.generic(annotation.last_name(), &[], scope, place),
        }
    }

    fn generic(&mut self, name: &str, parts: &[Value<'a>], scope: &'a Scope<'a>, place: Place<'a>) -> Option<Node> {
        if let Some((_, type_name, format)) = PLAIN_TYPES.iter().find(|(names, ..)| names.contains(&name)) {
            let mut schema =
                Node::typed(type_name, place).with_slot((place.written() == "str").then(|| Slot::Str(place.spot())));
            if let Some(format) = *format {
                schema.set_value("format", format);
            }
            if name.starts_with("Positive") || name.starts_with("NonNegative") {
                schema.set_value(if name.starts_with("Positive") { "exclusiveMinimum" } else { "minimum" }, 0);
            }
            return Some(schema);
        }
        let mut part = |index: usize| parts.get(index).map_or(Node::object(place), |&part| self.of_type(part, scope));
        Some(match name {
            "Any" | "object" | "JsonValue" => Node::object(place),
            "Optional" => self.union(&[*parts.first()?, place.value(Kind::Null)], scope, place),
            "Union" => self.union(parts, scope, place),
            "Literal" => self.choices(parts, place),
            "list" | "List" | "Sequence" | "Iterable" | "conlist" => Node::typed("array", place).with("items", part(0)),
            "set" | "Set" | "frozenset" => {
                Node::typed("array", place).with("items", part(0)).with_value("uniqueItems", true)
            }
            "tuple" | "Tuple" if parts.get(1).is_none_or(|second| second.last_name() == "Ellipsis") => {
                Node::typed("array", place).with("items", part(0))
            }
            "tuple" | "Tuple" => {
                let items = Node::new(Data::List((0..parts.len()).map(part).collect()), place);
                Node::typed("array", place)
                    .with("prefixItems", items)
                    .with_value("minItems", parts.len())
                    .with_value("maxItems", parts.len())
            }
            "dict" | "Dict" | "Mapping" => match part(1) {
                values if values.is_sure && values.json() == serde_json::json!({}) => {
                    Node::typed("object", place).with_value("additionalProperties", true)
                }
                values => Node::typed("object", place).with("additionalProperties", values),
            },
            _ => return None,
        })
    }

    fn union(&mut self, members: &[Value<'a>], scope: &'a Scope<'a>, place: Place<'a>) -> Node {
        let mut branches = Vec::new();
        for &member in members {
            let mut schema = self.of_type(member, scope);
            let is_bare_union =
                schema.members().is_some_and(|keywords| keywords.len() == 1 && keywords.contains_key("anyOf"));
            match is_bare_union.then(|| schema.take("anyOf")).flatten() {
                Some(Node { data: Data::List(inner), .. }) => branches.extend(inner),
                _ => branches.push(schema),
            }
        }
        branches.sort_by_key(|branch| branch.type_name() == Some("null"));
        branches.dedup_by(|a, b| a.type_name() == Some("null") && b.type_name() == Some("null"));
        let is_sure = branches.iter().all(|branch| branch.is_sure);
        Node::object(place).with("anyOf", Node::new(Data::List(branches), place)).sure_if(is_sure)
    }

    fn choices(&mut self, parts: &[Value<'a>], place: Place<'a>) -> Node {
        let laid_out = |&part: &Value<'a>| match part.term() {
            Some(Term::Index(_, inner)) => inner.clone(),
            _ if part.items().is_some() => self.evaluator.visits(part, Visits::Items),
            _ => vec![part],
        };
        let values: Vec<Value<'a>> = parts.iter().flat_map(laid_out).collect();
        let type_of = |value: &Value<'a>| match value.kind {
            Kind::Text(_) => Some("string"),
            Kind::Number(number) => Some(if number.fract() == 0.0 { "integer" } else { "number" }),
            Kind::Bool(_) => Some("boolean"),
            _ => None,
        };
        let shared =
            values.first().and_then(type_of).filter(|first| values.iter().all(|value| type_of(value) == Some(first)));
        let schema = shared
            .map_or(Node::object(place), |name| Node::typed(name, place))
            .sure_if(values.iter().all(|value| !value.is_opaque()));
        match values[..] {
            [only] => schema.with("const", self.evaluator.data(only)),
            _ => schema.with(
                "enum",
                Node::new(Data::List(values.into_iter().map(|value| self.evaluator.data(value)).collect()), place),
            ),
        }
    }

    /// A model or an enum, by reference or written out.
    fn named(&mut self, class: &'a Class<'a>, place: Place<'a>) -> Option<Node> {
        let name = &*class.definition.name;
        if !self.definitions.contains_key(name) {
            self.definitions.insert(name, None);
            let schema = self.model(class, place);
            self.definitions.insert(name, Some(schema));
        }
        if self.style.inlines
            && let Some(mut schema) = self.definitions[name].clone()
        {
            let mut size = 0;
            schema.visit(&mut |_| size += 1);
            return self.evaluator.spend(size).then_some(schema);
        }
        self.referred.push(name);
        Some(Node::object(place).with_value("$ref", format!("#/$defs/{name}")))
    }

    pub(crate) fn model(&mut self, class: &'a Class<'a>, place: Place<'a>) -> Node {
        let schema = if class.is_enum() {
            let values = self.evaluator.enum_values(class);
            self.choices(&values, place)
        } else {
            self.fields(class, place)
        };
        let docstring = self.evaluator.docstring(class.definition.docstring.as_ref(), class.scope);
        let description =
            docstring.map(|text| self.evaluator.reworded(text, cleaned)).map(|text| self.evaluator.data(text));
        schema.with("description", description)
    }

    fn fields(&mut self, class: &'a Class<'a>, place: Place<'a>) -> Node {
        let config = self.evaluator.class_member(class, "model_config");
        let setting =
            |name| config.and_then(|config| config.call().map_or(config.get(name), |call| call.keyword(name)));
        let is_partial =
            place.written().split(LINE_ENDS).next().is_some_and(|head| head.replace(' ', "").contains("total=False"));
        let mut properties = Properties::new(place);
        for attribute in class.attributes() {
            let Some(annotation) = attribute.annotation else { continue };
            if attribute.name.starts_with('_')
                || attribute.name == "model_config"
                || attribute.scope.place(annotation.span).written().contains("ClassVar")
            {
                continue;
            }
            let declared = Declared {
                name: attribute.name,
                place: attribute.place,
                annotation: Some(annotation),
                default: attribute.value,
                scope: attribute.scope,
            };
            let property = self.property(declared);
            let is_marked_required = attribute.scope.place(annotation.span).written().starts_with("Required");
            properties.add(
                property.name,
                property.schema,
                property.is_required.map(|is_required| is_required && (!is_partial || is_marked_required)),
            );
        }
        let is_plain =
            class.foreign_bases().all(|base| matches!(base.last_name(), "BaseModel" | "TypedDict" | "NamedTuple"));
        let mut schema = properties.schema().sure_if(is_plain && setting("alias_generator").is_none());
        if let Some(extra) = setting("extra").and_then(Value::text).filter(|extra| *extra != "ignore") {
            schema.set_value("additionalProperties", extra == "allow");
        }
        schema
    }
}

/// In `int | None`, a bound is the integer's.
fn non_null(schema: &mut Node) -> &mut Node {
    let is_optional = schema.get("anyOf").is_some_and(|union| matches!(&union.data, Data::List(branches) if branches.len() == 2 && branches[1].type_name() == Some("null")));
    if !is_optional {
        return schema;
    }
    match schema.members().and_then(|keywords| keywords.get_mut("anyOf")).map(|union| &mut union.data) {
        Some(Data::List(branches)) => &mut branches[0],
        _ => unreachable!("it has two branches"),
    }
}

/// Pydantic refuses a string's constraints and validators on a `Literal`.
fn keep_as_string(schema: &mut Node) {
    schema.visit(&mut |node| node.slots.retain(|slot| !matches!(slot, Slot::Str(_))));
}
