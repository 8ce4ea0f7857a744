//! The JSON Schema that Pydantic gives for a parameter or a field.

mod models;
mod types;

use indexmap::IndexMap;

use crate::edit::Slot;
use crate::eval::Evaluator;
use crate::eval::scope::Scope;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Field, Kind, Place, Value};
use crate::node::{Data, MORE, Members, Node};
use crate::schema::Requirement;

/// `Field`'s arguments that are keywords of the schema.
const KEYWORDS: [(&str, &str); 9] = [
    ("description", "description"),
    ("examples", "examples"),
    ("title", "title"),
    ("ge", "minimum"),
    ("gt", "exclusiveMinimum"),
    ("le", "maximum"),
    ("lt", "exclusiveMaximum"),
    ("multiple_of", "multipleOf"),
    ("pattern", "pattern"),
];
/// `Field`'s arguments that constrain nothing.
const SUIT_ANY_TYPE: [&str; 7] =
    ["alias", "default", "default_factory", "description", "examples", "title", "validation_alias"];

/// How a framework departs from plain Pydantic.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// A model or an enum is written out where it is used.
    pub(crate) inlines: bool,
    pub(crate) bare_text: BareText,
    pub(crate) ignores_aliases: bool,
    /// A union stays `anyOf`, even with a discriminator.
    pub(crate) ignores_discriminators: bool,
    /// It describes what a model is written out as, and not what it is read from.
    pub(crate) is_of_output: bool,
}

impl Style {
    pub(crate) const PLAIN: Self = Self {
        inlines: false,
        bare_text: BareText::Never,
        ignores_aliases: false,
        ignores_discriminators: false,
        is_of_output: false,
    };
}

/// When the text in `Annotated[int, "How many."]` describes a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BareText {
    Never,
    /// Only if nothing else stands beside it.
    Alone,
    Always,
}

/// A parameter, or a field of a model. The place of a key is that of the expression which gave its value.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub(crate) name: &'a str,
    pub(crate) place: Place<'a>,
    pub(crate) annotation: Option<Field<'a>>,
    pub(crate) default: Option<Field<'a>>,
    pub(crate) scope: &'a Scope<'a>,
}

pub(crate) struct Property<'a> {
    pub(crate) name: &'a str,
    pub(crate) schema: Node,
    pub(crate) requirement: Requirement<'a>,
    has_alias: bool,
}

/// A model or an enum that the schema uses.
struct Definition {
    name: String,
    /// `None` while it is being built.
    schema: Option<Node>,
    is_referred_to: bool,
}

pub(crate) struct Builder<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    style: Style,
    /// By the address of the class.
    definitions: IndexMap<usize, Definition>,
    /// How many models the type that is being read lies within.
    models_around: usize,
}

/// What `Model.model_json_schema()` gives. `None` for what is no class of the project's.
pub(crate) fn of_model<'a>(evaluator: &mut Evaluator<'a>, model: Value<'a>, style: Style) -> Option<Node> {
    let mut builder = Builder::new(evaluator, style);
    let schema = builder.model(model.class()?, model.place);
    Some(builder.finish(schema).doubted(model.assumed_not_null().doubt()))
}

fn as_field<'a>(value: Value<'a>) -> Option<&'a Call<'a>> {
    value.call().filter(|call| matches!(call.name(), "Field" | "field"))
}

/// The type within `Annotated[…]`, and all that is said of it.
pub(crate) fn unannotated(mut annotation: Value<'_>) -> (Value<'_>, Vec<Value<'_>>) {
    let mut notes = Vec::new();
    while let (Some(Term::Index(_, parts)), "Annotated" | "Required" | "NotRequired" | "ReadOnly" | "Final") =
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
        Self { evaluator, style, definitions: IndexMap::new(), models_around: 0 }
    }

    /// Adds the definitions that the schema refers to.
    pub(crate) fn finish(self, schema: Node) -> Node {
        let used = self.definitions.into_values().filter(|definition| definition.is_referred_to);
        let definitions: Members = used.filter_map(|definition| Some((definition.name, definition.schema?))).collect();
        let definitions = Some(definitions).filter(|all| !all.is_empty()).map(|all| schema.beside(Data::Object(all)));
        schema.with("$defs", definitions)
    }

    pub(crate) fn property(&mut self, declared: Declared<'a>) -> Property<'a> {
        let (annotation, default) =
            (declared.annotation.map(|field| field.value), declared.default.map(|field| field.value));
        let schema =
            annotation.map_or(Node::object(declared.place), |annotation| self.of_type(annotation, declared.scope));
        let mut property = Property {
            name: declared.name,
            schema: schema.at(declared.place),
            requirement: Ok(true),
            has_alias: false,
        };

        let notes = annotation.map(|annotation| unannotated(annotation).1).unwrap_or_default();
        self.apply_bare_text(&notes, &mut property.schema);
        let fields: Vec<&Call<'a>> = notes.iter().copied().chain(default).filter_map(as_field).collect();
        for field in &fields {
            self.apply_presence(field, &mut property);
        }
        match default.map(|default| (default, as_field(default))) {
            Some((default, Some(field))) => {
                self.apply_keywords(field, &mut property.schema);
                property.schema = property.schema.doubted(default.doubt());
            }
            Some((default, None)) => self.apply_default(default, &mut property),
            None => {}
        }
        if annotation.is_some_and(|annotation| annotation.last_name() == "NotRequired") {
            property.requirement = Ok(false);
        }
        property.schema.slots.extend(slot_for_description(declared, &fields));
        property
    }

    fn apply_bare_text(&mut self, notes: &[Value<'a>], schema: &mut Node) {
        let is_read = match self.style.bare_text {
            _ if self.models_around > 0 => false,
            BareText::Never => false,
            BareText::Alone => notes.len() == 1,
            BareText::Always => true,
        };
        if let Some(&text) = notes.iter().find(|note| is_read && matches!(note.kind, Kind::Text(_))) {
            schema.set("description", self.evaluator.data(text));
        }
    }

    fn apply_default(&mut self, default: Value<'a>, property: &mut Property<'a>) {
        if default.last_name() == "Ellipsis" {
            return;
        }
        // What cannot be seen may be a `Field`, or a marker that takes the parameter out.
        let may_be_a_field =
            matches!(default.kind, Kind::Unknown) && default.why().reason != crate::eval::doubt::Reason::Setting;
        property.requirement = if may_be_a_field { Err(default.why()) } else { Ok(false) };
        property.schema.set("default", self.evaluator.data(default));
    }

    /// What a `Field` says of the name, and of leaving it out.
    fn apply_presence(&mut self, field: &Call<'a>, property: &mut Property<'a>) {
        if let Some(default) = field.nth(0).or(field.named.get("default").map(|default| default.value)) {
            self.apply_default(default, property);
            property.requirement = property.requirement.or(Ok(false));
        }
        if field.named("default_factory").is_some() {
            property.requirement = Ok(false);
        }
        property.requirement = field.openness.map_or(property.requirement, Err);
        let alias = field.named("validation_alias").or(field.named("alias")).filter(|_| !self.style.ignores_aliases);
        if let Some(alias) = alias.and_then(|alias| alias.call().map_or(Some(alias), |choices| choices.nth(0))) {
            (property.name, property.has_alias) = (alias.text().unwrap_or(property.name), true);
            property.schema.cast_doubt(alias.sure_text().is_none().then(|| alias.why().into()));
        }
    }

    fn apply_keywords(&mut self, field: &Call<'a>, schema: &mut Node) {
        schema.cast_doubt(field.openness.map(Into::into));
        if field.named.keys().any(|name| !SUIT_ANY_TYPE.contains(name)) {
            keep_as_string(schema);
        }
        for (argument, value) in field.named.keys().filter_map(|name| Some((*name, field.named(name)?))) {
            self.apply_keyword(argument, value, schema);
        }
    }

    fn apply_keyword(&mut self, argument: &str, value: Value<'a>, schema: &mut Node) {
        let bounded = if ["description", "examples", "title", "json_schema_extra", "metadata"].contains(&argument) {
            schema
        } else {
            non_null(schema)
        };
        let measure = match bounded.type_name() {
            Some("array") => "Items",
            Some("object") => "Properties",
            _ => "Length",
        };
        let keyword = match argument {
            "json_schema_extra" => return self.add_extra(value, bounded),
            "metadata" => {
                return value
                    .option("description")
                    .into_iter()
                    .for_each(|text| bounded.set("description", self.evaluator.data(text)));
            }
            "discriminator" if !self.style.ignores_discriminators => {
                let branches = bounded.take("anyOf");
                return branches.into_iter().for_each(|branches| bounded.set("oneOf", branches));
            }
            "min_length" | "min_items" => Some(format!("min{measure}")),
            "max_length" | "max_items" => Some(format!("max{measure}")),
            _ => KEYWORDS.iter().find(|(name, _)| *name == argument).map(|(_, keyword)| keyword.to_string()),
        };
        if let Some(keyword) = keyword {
            let pattern = if let Some(Term::Regex(pattern, _)) = value.term() { *pattern } else { value };
            bounded.set(&keyword, self.evaluator.data(pattern));
        }
    }

    fn add_extra(&mut self, extra: Value<'a>, schema: &mut Node) {
        match self.evaluator.data(extra) {
            Node { data: Data::Object(keywords), doubt: None, .. } if !keywords.contains_key(MORE) => {
                schema.set_all(keywords)
            }
            _ => schema.cast_doubt(Some(extra.why().into())),
        }
    }
}

/// A description goes into the parameter's own `Field`, or else around its type.
fn slot_for_description<'a>(declared: Declared<'a>, fields: &[&Call<'a>]) -> Option<Slot> {
    let is_written_here = |place: Place<'a>| {
        [declared.annotation, declared.default].into_iter().flatten().any(|said| said.key_place.holds(place))
    };
    match fields.iter().find(|field| is_written_here(field.place) && field.name() == "Field") {
        Some(field) => Slot::keywords(field, &["description"]),
        None => {
            let written = declared.annotation?.key_place;
            let follows_name = std::ptr::eq(written.file, declared.place.file)
                && written
                    .file
                    .text()
                    .get(declared.place.span.end..written.span.start)
                    .is_some_and(|between| between.trim() == ":");
            (follows_name && !written.written().starts_with(['"', '\''])).then(|| Slot::Annotation(written.spot()))
        }
    }
}

/// In `int | None`, a bound is the integer's.
fn non_null(schema: &mut Node) -> &mut Node {
    let is_optional = |union: &Node| matches!(&union.data, Data::List(branches) if branches.len() == 2 && branches[1].type_name() == Some("null"));
    if !schema.get("anyOf").is_some_and(is_optional) {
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
