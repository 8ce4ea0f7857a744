//! rmcp: `#[tool]` and `Tool::new`, with schemas as schemars and serde's attributes make them.

use serde_json::json;
use toolvet_core::catalog::origin::ProgramDialect;

use super::Declared;
use super::program::Program;
use super::schemas::{Property, Schemas, object_of};
use super::text::PARAMETER_MARK;
use super::tree::{Call, Expr, Item, ItemKind, Type, Unit};
use super::values::Values;
use crate::casing::{renamed, renamed_field};
use crate::node::{Data, Node};

/// The attributes that shape a schema. schemars reads serde's too, and its own come first.
const SHAPING: [&str; 4] = ["schemars", "serde", "validate", "garde"];
/// With one of these, code of the project's has a say in the schema.
const COMPUTED: [&str; 6] = ["schema_with", "with", "extend", "transform", "tag", "untagged"];
const HINTS: [(&str, &str, &str); 4] = [
    ("readOnlyHint", "read_only_hint", "read_only"),
    ("destructiveHint", "destructive_hint", "destructive"),
    ("idempotentHint", "idempotent_hint", "idempotent"),
    ("openWorldHint", "open_world_hint", "open_world"),
];

pub(super) fn may_define_tools(text: &str) -> bool {
    let builds_one = text.contains("rmcp") && (text.contains("Tool::new") || text.contains(" Tool {"));
    builds_one || ["#[tool(", "#[tool]", "#[rmcp::tool", "mcp_tool(", ", tool("].iter().any(|mark| text.contains(mark))
}

pub(super) fn tools(program: &Program<'_>, unit: &Unit) -> Vec<Declared> {
    let marked = unit.functions.iter().filter_map(|function| Some((function, function.attribute(&["tool"])?)));
    // A function that is written once for each platform or feature is one tool.
    let mut conditional = foldhash::HashSet::default();
    let marked =
        marked.filter(|(function, _)| function.attribute(&["cfg"]).is_none() || conditional.insert(&function.name));
    let structs = unit.types.iter().filter_map(|item| Some((item, item.attribute(&["mcp_tool"])?)));
    let of_attributes =
        marked.chain(structs).map(|(item, attribute)| of_attribute(&Values::new(program), item, attribute, unit));
    let has_own_type = unit.types.iter().any(|item| item.name == "Tool");
    let chains = unit.chains.iter().filter(|_| unit.mentions("rmcp") && !has_own_type);
    let built = chains.filter_map(|chain| of_builder(&Values::new(program), chain, unit));
    of_attributes.chain(built).map(|node| Declared { node, dialect: ProgramDialect::Mcp }).collect()
}

fn of_attribute(values: &Values<'_>, item: &Item, attribute: &Call, unit: &Unit) -> Node {
    let part = |key| values.given(attribute.named(key), unit);
    let doc = item.doc.as_ref().map(|(text, span)| {
        unit.text(Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty())).join("\n"), *span)
    });
    // A `#[doc = …]` attribute is not read.
    let description =
        part("description").or(item.attribute(&["doc"]).map(|doc| unit.node(Data::Unknown, doc.span))).or(doc);
    let input = attribute
        .named("input_schema")
        .map_or_else(|| input_of(values, item, unit), |given| values.schema(given, unit));
    let result = std::iter::successors(item.declared.as_ref(), |declared| declared.arguments.first())
        .take(2)
        .find(|own| own.name == "Json");
    let output = result
        .and_then(|json| json.arguments.first())
        .map(|inner| Schemas::new(values).of_root(inner, unit, item.span));
    unit.object(attribute.span)
        .with("name", part("name").unwrap_or(unit.text(&item.name, item.span)))
        .with("title", part("title"))
        .with("description", description)
        .with("inputSchema", input)
        .with("outputSchema", attribute.named("output_schema").map(|given| values.schema(given, unit)).or(output))
        .with(
            "annotations",
            hints(values, attribute.named("annotations").and_then(Expr::call).unwrap_or(attribute), unit),
        )
}

fn input_of(values: &Values<'_>, item: &Item, unit: &Unit) -> Node {
    let whole = |parameter: &'_ Item| {
        let declared = parameter.declared.as_ref()?;
        let is_aggregate = parameter.option(&["tool"], "aggr").is_some();
        declared
            .arguments
            .first()
            .filter(|_| declared.name == "Parameters")
            .or(is_aggregate.then_some(declared))
            .cloned()
    };
    let own = (item.kind == ItemKind::Record).then(|| Type::named(&item.name));
    if let Some(declared) = own.or_else(|| item.members.iter().find_map(whole)) {
        return Schemas::new(values).of_root(&declared, unit, item.span);
    }
    // rmcp's first versions took each parameter by itself.
    let mut schemas = Schemas::new(values);
    let ends_before = std::iter::once(item).chain(&item.members).map(|before| before.span.end);
    let is_marked = |(parameter, from): &(&Item, usize)| {
        unit.layout.source.text()[*from..parameter.span.start].contains(PARAMETER_MARK)
    };
    let single = item.members.iter().zip(ends_before).filter(is_marked);
    let properties = single.flat_map(|(parameter, _)| properties(&mut schemas, parameter, item, unit)).collect();
    schemas.finish(object_of(properties, unit, item.span))
}

/// From the options of an attribute, the fields of a struct, or the methods of a builder.
fn hints(values: &Values<'_>, call: &Call, unit: &Unit) -> Option<Node> {
    let chain = call.chain();
    let hint = |(key, field, method): (&'static str, &str, &str)| {
        let given = call.named(field).or_else(|| chain.iter().find(|link| link.name == method)?.positional.first());
        Some((key, values.given(given, unit)?))
    };
    let title = values
        .given(call.named("title").filter(|_| call.name != "tool" && call.name != "mcp_tool"), unit)
        .map(|title| ("title", title));
    let all = title.into_iter().chain(HINTS.into_iter().filter_map(hint)).map(|(key, value)| (key.into(), value));
    Some(all.collect())
        .filter(|all: &crate::node::Members| !all.is_empty())
        .map(|all| unit.node(Data::Object(all), call.span))
}

/// `Tool::new(name, description, schema)` with any methods after it, or `Tool { name, … }`.
fn of_builder(values: &Values<'_>, whole: &Expr, unit: &Unit) -> Option<Node> {
    let chain = whole.call()?.chain();
    let first = chain[0];
    let is_literal = first.name == "Tool" && first.named("name").is_some();
    (is_literal || (first.owner() == "Tool" && first.name.starts_with("new") && first.positional.len() == 3))
        .then_some(())?;
    let method = |name: &str| chain.iter().find(|link| link.name.strip_prefix("with_").unwrap_or(&link.name) == name);
    let part = |key: &str, position: usize| {
        if is_literal {
            first.named(key)
        } else {
            method(key).map_or(first.positional.get(position), |link| link.positional.first())
        }
    };
    let derived = |key| Some(Schemas::new(values).of_root(method(key)?.type_argument.as_ref()?, unit, whole.span));
    let schema = |key, position| {
        derived(key)
            .or_else(|| Some(values.schema(part(key, position).filter(|given| given.name() != Some("None"))?, unit)))
    };
    let annotations = part("annotations", usize::MAX)
        .or(part("annotate", usize::MAX))
        .filter(|given| given.name() != Some("None"))
        .map(|given| {
            let inner = given
                .call()
                .filter(|call| call.name == "Some")
                .and_then(|call| call.positional.first())
                .unwrap_or(given);
            let (written, home) = values.followed(inner, unit);
            written.call().and_then(|call| hints(values, call, home)).unwrap_or(unit.node(Data::Unknown, given.span))
        });
    // The tool may be kept in a variable, and given the rest later.
    let set_later = |key| unit.assigned.contains(key).then(|| unit.node(Data::Unknown, whole.span));
    Some(
        unit.object(whole.span)
            .with("name", values.given(part("name", 0), unit))
            .with("title", values.given(part("title", usize::MAX), unit))
            .with("description", values.given(part("description", 1), unit).or(set_later("description")))
            .with("inputSchema", schema("input_schema", 2))
            .with("outputSchema", schema("output_schema", usize::MAX))
            .with("annotations", annotations.or(set_later("annotations"))),
    )
}

/// `i32`, `f64` and the like. `None` for any other name.
pub(super) fn number(name: &str, schema: Node) -> Option<Node> {
    let (letter, size) = name.split_at_checked(1)?;
    let bits = if size == "size" { None } else { Some(size.parse::<u32>().ok()?) };
    let digits = bits.map(|bits| bits.to_string()).unwrap_or_default();
    let small = bits.filter(|bits| (1..=16).contains(bits)).map(|bits| 1_i64 << bits);
    let (kind, format, bounds) = match letter {
        "f" => ("number", if size == "32" { "float" } else { "double" }.into(), [None, None]),
        "i" => ("integer", format!("int{digits}"), [small.map(|count| -count / 2), small.map(|count| count / 2 - 1)]),
        "u" => ("integer", format!("uint{digits}"), [Some(0), small.map(|count| count - 1)]),
        _ => return None,
    };
    let bounds = ["minimum", "maximum"].into_iter().zip(bounds).filter_map(|(key, bound)| Some((key, bound?)));
    Some(bounds.fold(schema.with_value("type", kind).with_value("format", format), |schema, (key, bound)| {
        schema.with_value(key, bound)
    }))
}

pub(super) fn description(values: &Values<'_>, item: &Item, unit: &Unit) -> Option<Node> {
    values
        .given(item.option(&SHAPING, "description"), unit)
        .or_else(|| item.doc.as_ref().map(|(text, span)| unit.text(text, *span)))
}

fn is_computed(item: &Item) -> bool {
    COMPUTED.iter().any(|key| item.option(&SHAPING, key).is_some())
}

fn is_skipped(member: &Item) -> bool {
    ["skip", "skip_deserializing"].iter().any(|key| member.option(&SHAPING, key).is_some())
}

fn name_in_json(member: &Item, owner: &Item) -> String {
    let style = owner.option(&SHAPING, "rename_all").and_then(Expr::literal).unwrap_or_default();
    let in_style = if owner.kind == ItemKind::Enum { renamed } else { renamed_field };
    member
        .option(&SHAPING, "rename")
        .and_then(Expr::literal)
        .map_or_else(|| in_style(&member.name, style), String::from)
}

/// A struct or an enum.
pub(super) fn of_type(schemas: &mut Schemas<'_, '_>, item: &Item, unit: &Unit) -> Node {
    let members = item.members.iter().filter(|member| !is_skipped(member));
    let mut schema = match item.kind {
        ItemKind::Enum => of_variants(schemas.values, item, members.collect(), unit),
        _ => object_of(members.flat_map(|field| properties(schemas, field, item, unit)).collect(), unit, item.span),
    };
    if item.kind != ItemKind::Enum && item.option(&SHAPING, "deny_unknown_fields").is_some() {
        schema.set_value("additionalProperties", false);
    }
    let is_derived = item.attributes.iter().any(|own| own.named("JsonSchema").is_some());
    schema.with("description", description(schemas.values, item, unit)).sure_if(is_derived && !is_computed(item))
}

/// Variants that have descriptions each get a branch of their own.
fn of_variants(values: &Values<'_>, item: &Item, variants: Vec<&Item>, unit: &Unit) -> Node {
    let text = || unit.object(item.span).with_value("type", "string");
    let name = |variant: &Item| unit.text(name_in_json(variant, item), variant.span);
    let are_plain = variants.iter().all(|variant| variant.kind != ItemKind::Record);
    let (described, bare): (Vec<&Item>, Vec<&Item>) =
        variants.into_iter().partition(|variant| description(values, variant, unit).is_some());
    let listed = (!bare.is_empty())
        .then(|| text().with("enum", unit.node(Data::List(bare.into_iter().map(name).collect()), item.span)));
    let branch =
        |variant: &&Item| text().with("const", name(variant)).with("description", description(values, variant, unit));
    let schema = match listed {
        Some(listed) if described.is_empty() => listed,
        listed => unit.object(item.span).with(
            "oneOf",
            unit.node(Data::List(listed.into_iter().chain(described.iter().map(branch)).collect()), item.span),
        ),
    };
    schema.sure_if(are_plain)
}

/// A field is one property, unless it is flattened.
fn properties(schemas: &mut Schemas<'_, '_>, field: &Item, owner: &Item, unit: &Unit) -> Vec<Property> {
    let values = schemas.values;
    let type_name = field.declared.as_ref().map_or("", |declared| &declared.name);
    if field.option(&SHAPING, "flatten").is_some() {
        let inner = field
            .declared
            .as_ref()
            .and_then(|declared| values.program.find_type(declared, unit))
            .filter(|(inner, _)| inner.kind == ItemKind::Record);
        let flattened = inner.and_then(|(inner, home)| {
            let fields = inner.members.iter().filter(|field| !is_skipped(field));
            values.deeper(|| Some(fields.flat_map(|field| properties(schemas, field, inner, home)).collect()))
        });
        return flattened.unwrap_or_else(|| vec![Property::more(unit, field.span)]);
    }
    let mut schema = schemas.of_member(field, unit).with("description", description(values, field, unit));
    add_bounds(values, &mut schema, field, unit);
    let default = field.option(&SHAPING, "default");
    if let Some(default) = default.filter(|_| field.option(&SHAPING, "skip_serializing_if").is_none()) {
        schema = schema.clone().with("default", default_of(values, default, &schema, unit));
    }
    let is_optional = type_name == "Option" || default.is_some() || owner.option(&SHAPING, "default").is_some();
    vec![Property {
        name: name_in_json(field, owner),
        schema: schema.sure_if(!is_computed(field)),
        is_required: !is_optional,
    }]
}

fn add_bounds(values: &Values<'_>, schema: &mut Node, field: &Item, unit: &Unit) {
    let is_list = schema.get("items").is_some();
    let lengths = if is_list { ["minItems", "maxItems"] } else { ["minLength", "maxLength"] };
    for (option, keywords) in [("range", ["minimum", "maximum"]), ("length", lengths)] {
        for (end, keyword) in ["min", "max"].into_iter().zip(keywords) {
            let bound = field.option(&SHAPING, option).and_then(Expr::call).and_then(|call| call.named(end));
            bound.inspect(|bound| schema.set(keyword, values.of(bound, unit)));
        }
    }
    let pattern =
        ["regex", "pattern"].into_iter().find_map(|key| field.option(&SHAPING, key)?.call()?.first_or("pattern"));
    pattern.inspect(|pattern| schema.set("pattern", values.of(pattern, unit)));
}

/// `default = "function"` gives what that function does, and a bare `default` the type's own.
fn default_of(values: &Values<'_>, option: &Expr, schema: &Node, unit: &Unit) -> Option<Node> {
    if let Some(function) = option.literal() {
        let (owner, name) = function.rsplit_once("::").map_or((None, function), |(owner, name)| (Some(owner), name));
        let value =
            values.program.find_constant(owner, name, unit, option.span).map(|(value, home)| values.of(value, home));
        return Some(value.unwrap_or(unit.node(Data::Unknown, option.span)));
    }
    let empty = match schema.type_name() {
        Some("boolean") => json!(false),
        Some("integer" | "number") => json!(0),
        Some("string") => json!(""),
        Some("array") => json!([]),
        Some("object") => json!({}),
        // An enum or a struct of the project's has a default that is not read.
        _ if schema.get("$ref").is_some() => return None,
        _ => json!(null),
    };
    Some(unit.node(Data::Scalar(empty), option.span))
}
