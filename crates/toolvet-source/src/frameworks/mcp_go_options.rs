//! mcp-go builds a tool from options. Each is applied to the tool's struct here, as the library applies it.

use crate::edit::Slot;
use crate::eval::Evaluator;
use crate::eval::doubt::Cause;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Field, Kind, Object, Place, Value};
use crate::frameworks::mcp_go::LIBRARY;
use crate::schema::derived::Holder;
use crate::schema::go::{self, Inferrer};
use crate::syntax::tree::ListEnd;

/// Each with the value that it has unless an option sets it.
const HINTS: [(&str, bool); 4] =
    [("ReadOnlyHint", false), ("DestructiveHint", true), ("IdempotentHint", false), ("OpenWorldHint", true)];
/// The options of a property that set one keyword.
const KEYWORDS: [(&str, &str); 17] = [
    ("Description", "description"),
    ("Title", "title"),
    ("Min", "minimum"),
    ("Max", "maximum"),
    ("MinLength", "minLength"),
    ("MaxLength", "maxLength"),
    ("MinItems", "minItems"),
    ("MaxItems", "maxItems"),
    ("MinProperties", "minProperties"),
    ("MaxProperties", "maxProperties"),
    ("MultipleOf", "multipleOf"),
    ("UniqueItems", "uniqueItems"),
    ("Pattern", "pattern"),
    ("Items", "items"),
    ("Properties", "properties"),
    ("PropertyNames", "propertyNames"),
    ("AdditionalProperties", "additionalProperties"),
];

fn new_struct<'a>(
    evaluator: &mut Evaluator<'a>,
    name: &'a str,
    fields: Vec<(&'a str, Value<'a>)>,
    place: Place<'a>,
) -> Value<'a> {
    let package = evaluator.term(Term::Import("github.com/mark3labs/mcp-go/mcp"), place);
    let class = evaluator.term(Term::Member(package, name), place);
    evaluator.record(Some(class), fields, place)
}

/// A tool that is written as a struct has a struct of hints too, which code may fill in. Others still see the tool.
pub(super) fn add_hints<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>) -> Option<()> {
    let class = tool.object()?.class?;
    if class.last_name() == "Tool" && class.is_from(LIBRARY) && tool.get("Annotations").is_none() {
        let hints = new_struct(evaluator, "ToolAnnotation", Vec::new(), tool.place);
        evaluator.set_field(tool, "Annotations", Field::of(hints));
    }
    None
}

pub(super) fn new_tool<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>) -> Value<'a> {
    let place = call.place;
    let argument = |index| call.nth(index).unwrap_or(place.unknown());
    if call.name() == "NewToolWithRawSchema" {
        return new_struct(
            evaluator,
            "Tool",
            vec![("Name", argument(0)), ("Description", argument(1)), ("RawInputSchema", argument(2))],
            place,
        );
    }
    let schema = vec![
        ("Type", evaluator.made_text("object", place)),
        ("Properties", evaluator.record(None, [], place)),
        ("Required", evaluator.list(Vec::new(), place)),
    ];
    let schema = new_struct(evaluator, "ToolInputSchema", schema, place);
    let hints =
        new_struct(evaluator, "ToolAnnotation", HINTS.map(|(name, flag)| (name, place.flag(flag))).into(), place);
    let tool = new_struct(
        evaluator,
        "Tool",
        vec![("Name", argument(0)), ("InputSchema", schema), ("Annotations", hints)],
        place,
    );
    apply_all(evaluator, tool.as_pointer(), call.positional.get(1..).unwrap_or_default());
    tool
}

fn apply_all<'a>(evaluator: &mut Evaluator<'a>, target: Value<'a>, options: &[Value<'a>]) {
    for &option in options {
        evaluator.for_item(option, |evaluator, option| match option.function() {
            Some(_) => _ = evaluator.call_with(option, &[target]),
            None => apply(evaluator, target, option),
        });
    }
}

/// `target` is a tool, or the map that holds a property's schema.
pub(super) fn apply<'a>(evaluator: &mut Evaluator<'a>, target: Value<'a>, option: Value<'a>) {
    let call = option.call().filter(|_| option.is_from(LIBRARY));
    match (call, target.is_record()) {
        (Some(call), true) => {
            _ = evaluator.run_under(option.doubt(), |evaluator| apply_to_property(evaluator, target, call))
        }
        (Some(call), false) => {
            _ = evaluator.run_under(option.doubt(), |evaluator| apply_to_tool(evaluator, target, call))
        }
        (None, true) => evaluator.leave_open(target, option.why()),
        (None, false) => apply_unknown(evaluator, target, option.why()),
    }
}

/// An option that is not known may add parameters, a description and hints.
fn apply_unknown<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>, cause: Cause<'a>) {
    for part in ["Properties", "Required"].into_iter().filter_map(|field| tool.get("InputSchema")?.get(field)) {
        evaluator.leave_open(part, cause);
    }
    tool.get("Annotations").inspect(|&hints| evaluator.leave_open(hints, cause));
    if tool.get("Description").is_none() {
        evaluator.set_field(tool, "Description", Field::of(cause.unknown_at(tool.place)));
    }
}

fn apply_to_tool<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>, option: &Call<'a>) -> Option<()> {
    let first = option.nth(0).unwrap_or(option.place.unknown());
    let (owner, field, value) = match option.name().strip_prefix("With")? {
        "Description" => (tool, "Description", first),
        "ToolTitle" => (tool, "Title", first),
        "ToolAnnotation" => (tool, "Annotations", evaluator.shallow_copy(first)),
        field @ ("RawInputSchema" | "RawOutputSchema") => (tool, field, first),
        field @ ("InputSchema" | "OutputSchema") => {
            let schema = go::of_root_type(evaluator, option.callee.type_argument().unwrap_or(first), Inferrer::McpGo);
            (
                tool,
                if field == "InputSchema" { "RawInputSchema" } else { field },
                evaluator.value_of(&schema, Holder::Struct, option.place),
            )
        }
        "SchemaAdditionalProperties" => (tool.get("InputSchema")?, "AdditionalProperties", first),
        kind @ ("String" | "Number" | "Integer" | "Boolean" | "Array" | "Object" | "Any") => {
            return add_property(evaluator, tool, kind, option);
        }
        name => (tool.get("Annotations")?, name.strip_suffix("Annotation")?, first),
    };
    evaluator.set_field(owner, field, Field::of(value));
    Some(())
}

fn add_property<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>, kind: &str, option: &Call<'a>) -> Option<()> {
    let (name, place) = (option.nth(0)?, option.place);
    let Some((properties, required)) =
        tool.get("InputSchema").and_then(|schema| schema.get("Properties").zip(schema.get("Required")?.list()))
    else {
        evaluator.set_field(tool, "InputSchema", Field::of(place.unknown()));
        return None;
    };
    let schema = property(evaluator, kind, &option.positional[1..], option);
    let flag = schema.option("required").filter(|flag| flag.list().is_none());
    if let Some(flag) = flag {
        evaluator.push(required, vec![name.perhaps(flag.doubt())]);
        schema.object()?.fields.borrow_mut().shift_remove("required");
    }
    evaluator.set_item(properties, name, schema);
    Some(())
}

fn property<'a>(evaluator: &mut Evaluator<'a>, kind: &str, options: &[Value<'a>], whole: &Call<'a>) -> Value<'a> {
    let place = whole.place;
    // Nothing may follow `options...`.
    let ends_in_spread = |end: &ListEnd| end.last_item.is_some_and(|last| place.to(last).written().ends_with("..."));
    let slots =
        Vec::from_iter(whole.end.filter(|end| !ends_in_spread(end)).map(|end| Slot::GoOptions(place.spot(), end)));
    let schema = evaluator.object(Object { slots, ..Object::default() }, place);
    if kind != "Any" {
        let name = evaluator.made_text(kind.to_lowercase(), place);
        evaluator.set_field(schema, "type", Field::of(name));
    }
    if kind == "Object" {
        let none = evaluator.record(None, [], place);
        evaluator.set_field(schema, "properties", Field::of(none));
    }
    apply_all(evaluator, schema, options);
    schema
}

fn apply_to_property<'a>(evaluator: &mut Evaluator<'a>, schema: Value<'a>, option: &Call<'a>) {
    let place = option.place;
    let first = option.nth(0).unwrap_or(place.unknown());
    let (keyword, value) = match option.name() {
        "Required" => ("required", place.value(Kind::Bool(true))),
        "Enum" => ("enum", evaluator.list(option.positional.clone(), place)),
        "WithStringEnumItems" => {
            let name = evaluator.made_text("string", place);
            ("items", evaluator.record(None, [("type", name), ("enum", first)], place))
        }
        name if name.starts_with("Default") => ("default", first),
        name if let Some(kind) = name.strip_prefix("With").and_then(|name| name.strip_suffix("Items")) => {
            let items = evaluator.deeper(|evaluator| Some(property(evaluator, kind, &option.positional, option)));
            ("items", items.unwrap_or(place.unknown()))
        }
        name if let Some((_, keyword)) = KEYWORDS.iter().find(|(own, _)| *own == name) => (*keyword, first),
        _ => return evaluator.leave_open(schema, place.unknown().why()),
    };
    evaluator.set_field(schema, keyword, Field::of(value));
}
