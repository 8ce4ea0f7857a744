//! The schema of a type: as schemars gives it in Rust, and as the MCP frameworks do in Java and C#.

use serde_json::json;

use super::tree::{Item, ItemKind, Type, Unit};
use super::values::Values;
use super::{Language, csharp, java, rust};
use crate::node::{Data, MORE, Members, Node};
use crate::syntax::Span;

/// Names, and the `type` and `format` that each stands for.
const PLAIN_TYPES: [(&[&str], &str, &str); 9] = [
    (&["String", "str", "string", "char", "Character", "PathBuf", "Path"], "string", ""),
    (&["bool", "boolean", "Boolean"], "boolean", ""),
    (
        &[
            "int",
            "Integer",
            "long",
            "Long",
            "short",
            "Short",
            "byte",
            "uint",
            "ulong",
            "ushort",
            "Int32",
            "Int64",
            "BigInteger",
        ],
        "integer",
        "",
    ),
    (&["double", "Double", "float", "Float", "decimal", "BigDecimal", "Number"], "number", ""),
    (
        &["DateTime", "DateTimeOffset", "Instant", "LocalDateTime", "OffsetDateTime", "ZonedDateTime"],
        "string",
        "date-time",
    ),
    (&["DateOnly", "LocalDate", "NaiveDate"], "string", "date"),
    (&["Guid", "UUID", "Uuid"], "string", "uuid"),
    (&["Uri", "URI", "Url"], "string", "uri"),
    (&["JsonObject", "ObjectNode"], "object", ""),
];
const LISTS: [&str; 13] = [
    "[]",
    "Collection",
    "ICollection",
    "IEnumerable",
    "IList",
    "IReadOnlyCollection",
    "IReadOnlyList",
    "List",
    "Set",
    "Vec",
    "VecDeque",
    "BTreeSet",
    "HashSet",
];
const MAPS: [&str; 7] = ["BTreeMap", "Dictionary", "HashMap", "IDictionary", "IReadOnlyDictionary", "IndexMap", "Map"];
const ANYTHING: [&str; 6] = ["JsonElement", "JsonNode", "JsonValue", "Object", "Value", "object"];

/// A parameter, or a field of a type.
pub(super) struct Property {
    pub(super) name: String,
    pub(super) schema: Node,
    pub(super) is_required: bool,
}

pub(super) struct Schemas<'v, 'p> {
    pub(super) values: &'v Values<'p>,
    /// In Rust, the types that are referred to. One that is being read is unknown for now.
    definitions: Members,
    /// The types that the one at hand lies within.
    around: Vec<String>,
}

/// An object with these properties. One that is named `*` says that there may be more.
pub(super) fn object_of(properties: Vec<Property>, unit: &Unit, span: Span) -> Node {
    let (mut all, mut required) = (unit.object(span), Vec::new());
    for property in properties {
        let name = if property.name == MORE { Data::Unknown } else { Data::Text(property.name.clone(), Vec::new()) };
        required.extend(property.is_required.then(|| property.schema.beside(name)));
        all.set(&property.name, property.schema);
    }
    let required = Some(required).filter(|names| !names.is_empty()).map(|names| unit.node(Data::List(names), span));
    unit.object(span).with_value("type", "object").with("properties", all).with("required", required)
}

impl Property {
    /// It stands for any number of properties that are not known.
    pub(super) fn more(unit: &Unit, span: Span) -> Self {
        Self { name: MORE.into(), schema: unit.node(Data::Unknown, span), is_required: true }
    }
}

impl<'v, 'p> Schemas<'v, 'p> {
    pub(super) fn new(values: &'v Values<'p>) -> Self {
        Self { values, definitions: Members::default(), around: Vec::new() }
    }

    fn language(&self) -> Language {
        self.values.program.language
    }

    /// A type that is a tool's whole input or output.
    pub(super) fn of_root(mut self, declared: &Type, unit: &Unit, span: Span) -> Node {
        let mut schema = match self.values.program.find_type(declared, unit) {
            Some((item, home)) => self.of_item(item, home),
            None => self.of_type(declared, unit, span),
        };
        schema.take("description");
        self.finish(schema)
    }

    /// Adds the definitions that the schema refers to.
    pub(super) fn finish(self, schema: Node) -> Node {
        let definitions =
            Some(self.definitions).filter(|all| !all.is_empty()).map(|all| schema.beside(Data::Object(all)));
        schema.with("$defs", definitions)
    }

    pub(super) fn of_member(&mut self, member: &Item, unit: &Unit) -> Node {
        let schema = self.of_type(member.declared.as_ref().unwrap_or(&Type::default()), unit, member.span);
        Node { spot: unit.spot(member.span), ..schema }
    }

    fn of_type(&mut self, declared: &Type, unit: &Unit, span: Span) -> Node {
        self.values.deeper(|| self.known_type(declared, unit, span)).unwrap_or_else(|| unit.object(span).sure_if(false))
    }

    fn known_type(&mut self, declared: &Type, unit: &Unit, span: Span) -> Option<Node> {
        let (name, language) = (&*declared.name, self.language());
        let typed = |name: &str| unit.object(span).with_value("type", name);
        if let Some((item, home)) =
            self.values.program.find_type(declared, unit).filter(|_| declared.arguments.is_empty())
        {
            return self.named(item, home, unit.object(span));
        }
        if let Some((_, kind, format)) = PLAIN_TYPES.iter().find(|(names, ..)| names.contains(&name)) {
            return Some(if format.is_empty() { typed(kind) } else { typed(kind).with_value("format", *format) });
        }
        let mut inner = || Some(self.of_type(declared.arguments.last()?, unit, span));
        Some(match name {
            "Option" | "Nullable" | "?" => or_null(inner()?),
            "Arc" | "Box" | "Cow" | "Optional" | "Rc" => inner()?,
            "BTreeSet" | "HashSet" if language == Language::Rust => {
                typed("array").with("items", inner()).with_value("uniqueItems", true)
            }
            _ if LISTS.contains(&name) => typed("array").with("items", inner()),
            _ if MAPS.contains(&name) => {
                let values = inner().filter(|values| !values.is_sure() || values.json() != json!({}));
                let any = (language == Language::Rust).then(|| unit.node(Data::Scalar(true.into()), span));
                typed("object").with("additionalProperties", values.or(any))
            }
            _ if ANYTHING.contains(&name) => unit.object(span),
            _ => rust::number(name, unit.object(span))?,
        })
    }

    /// One of the project's types. schemars refers to it, and the others write it out.
    fn named(&mut self, item: &Item, home: &Unit, reference: Node) -> Option<Node> {
        let is_inline = self.language() != Language::Rust
            || item.kind == ItemKind::Alias
            || item.option(&["schemars"], "inline").is_some();
        if is_inline {
            return (!self.around.contains(&item.name))
                .then(|| Node { spot: reference.spot, ..self.of_item(item, home) });
        }
        if !self.definitions.contains_key(&item.name) {
            self.definitions.insert(item.name.clone(), reference.beside(Data::Unknown));
            self.definitions[&item.name] = self.of_item(item, home);
        }
        Some(reference.with_value("$ref", format!("#/$defs/{}", item.name)))
    }

    pub(super) fn of_item(&mut self, item: &Item, unit: &Unit) -> Node {
        self.around.push(item.name.clone());
        let schema = match (item.kind, self.language()) {
            (ItemKind::Alias, _) => {
                self.of_member(item, unit).with("description", rust::description(self.values, item, unit))
            }
            (_, Language::Rust) => rust::of_type(self, item, unit),
            (ItemKind::Enum, _) => {
                let name = |variant: &Item| {
                    let renamed = variant
                        .attribute(&["JsonProperty", "JsonStringEnumMemberName"])
                        .and_then(|own| own.first_or("value"));
                    self.values.given(renamed, unit).unwrap_or_else(|| unit.text(&variant.name, variant.span))
                };
                let names = unit.node(Data::List(item.members.iter().map(name).collect()), item.span);
                unit.object(item.span).with_value("type", "string").with("enum", names)
            }
            _ => object_of(self.fields(item, unit), unit, item.span),
        };
        self.around.pop();
        schema
    }

    /// Those of a class in Java or C#, after those of its base.
    fn fields(&mut self, item: &Item, unit: &Unit) -> Vec<Property> {
        let base = item.declared.as_ref().filter(|base| !csharp::is_interface(&base.name));
        let inherited = |base: &Type| {
            let found = self.values.program.find_type(base, unit);
            let fields = found.and_then(|(base, home)| self.values.deeper(|| Some(self.fields(base, home))));
            fields.unwrap_or_else(|| vec![Property::more(unit, item.span)])
        };
        let mut fields = base.map(inherited).unwrap_or_default();
        let is_ignored = |field: &Item| {
            let ignoring = field.attribute(&["JsonIgnore"]);
            ignoring.is_some_and(|own| own.named("Condition").is_none_or(|when| when.name() == Some("Always")))
        };
        for field in item.members.iter().filter(|field| !is_ignored(field)) {
            fields.push(if self.language() == Language::Java {
                java::property(self, field, item, unit)
            } else {
                csharp::field(self, field, unit)
            });
        }
        fields
    }
}

fn or_null(mut schema: Node) -> Node {
    let Some(name) = schema.type_name().map(String::from) else {
        if schema.get("$ref").is_none() {
            return schema;
        }
        let (outer, null) =
            (schema.beside(Data::Object(Members::default())), schema.beside(Data::Scalar(json!({ "type": "null" }))));
        let branches = outer.beside(Data::List(vec![schema, null]));
        return outer.with("anyOf", branches);
    };
    if let Some(Data::List(values)) =
        schema.members().and_then(|keywords| keywords.get_mut("enum")).map(|list| &mut list.data)
    {
        values.extend(values.first().map(|first| first.beside(Data::Scalar(json!(null)))));
    }
    schema.with_value("type", json!([name, "null"]))
}
