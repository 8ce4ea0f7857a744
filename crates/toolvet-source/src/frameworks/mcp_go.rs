//! mcp-go, whose tools are built from options.

use crate::edit::Slot;
use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::registry::{Name, Protocol};
use crate::frameworks::{Framework, mcp_go_fields};
use crate::node::Node;
use crate::schema::{Properties, go};
use crate::syntax::Language;
use crate::syntax::tree::ListEnd;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Go],
    // Every handler has `NewToolResult…`, and defines no tool.
    marks: &["NewTool(", "NewToolWith"],
    server_marks: &["NewMCPServer("],
    definers: &["NewTool", "NewToolWithRawSchema", "AddTools"],
    on_call,
    ..Framework::USUAL
};

const LIBRARY: &str = "github.com/mark3labs/mcp-go";
/// The field of a tool that keeps the options which it was given. No Go field can have this name.
const OPTIONS: &str = " options";
/// Each with the value that it has unless an option sets it.
const HINTS: [(&str, bool); 4] =
    [("readOnlyHint", false), ("destructiveHint", true), ("idempotentHint", false), ("openWorldHint", true)];
const KEYWORDS: [(&str, &str); 14] = [
    ("Description", "description"),
    ("Title", "title"),
    ("Min", "minimum"),
    ("Max", "maximum"),
    ("MinLength", "minLength"),
    ("MaxLength", "maxLength"),
    ("MinItems", "minItems"),
    ("MaxItems", "maxItems"),
    ("MultipleOf", "multipleOf"),
    ("UniqueItems", "uniqueItems"),
    ("Pattern", "pattern"),
    ("Items", "items"),
    ("Properties", "properties"),
    ("AdditionalProperties", "additionalProperties"),
];

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    match call.name() {
        "AddTool" => {
            let tool = as_added(evaluator, call.nth(0)?);
            evaluator.registry.offer(tool, call.receiver()).then_some(result)
        }
        _ if !result.is_from(LIBRARY) => None,
        "NewTool" => Some(new_tool(evaluator, call)),
        "NewToolWithRawSchema" => {
            Some(evaluator.define(result, Name::Given(call.nth(0)?), Protocol::Mcp, move |evaluator| {
                let description = call.nth(1).map(|text| evaluator.data(text));
                Node::object(call.place)
                    .with("description", description)
                    .with("inputSchema", call.nth(2).map(|raw| raw_schema(evaluator, raw)))
            }))
        }
        // A helper of the project's applies an option: `mcp.WithNumber(…)(tool)`.
        _ => {
            apply(evaluator, call.nth(0).filter(|_| call.callee.call().is_some())?, call.callee);
            Some(result)
        }
    }
}

fn new_tool<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>) -> Value<'a> {
    let place = call.place;
    let name = call.nth(0).unwrap_or(place.unknown());
    let options = evaluator.list(Vec::new(), place);
    let tool = mcp_go_fields::new_tool(evaluator, call.callee, [("Name", name), (OPTIONS, options)], place);
    for &option in call.positional.iter().skip(1) {
        match option.function() {
            Some(_) => _ = evaluator.call_with(option, &[tool]),
            None => apply(evaluator, tool, option),
        }
    }
    define(evaluator, tool)
}

fn define<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>) -> Value<'a> {
    evaluator.define(tool, Name::Field(tool, "Name"), Protocol::Mcp, move |evaluator| build(evaluator, tool))
}

/// The server takes a copy, and the same tool may then be changed and added again.
fn as_added<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>) -> Value<'a> {
    let Some(object) = tool.object().filter(|_| tool.get(OPTIONS).is_some()) else { return tool };
    let copy = evaluator.object_of(object.fields.borrow().clone(), tool.place);
    define(evaluator, copy)
}

fn apply<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>, option: Value<'a>) {
    let Some(options) = tool.get(OPTIONS) else { return apply_to_struct(evaluator, tool, option) };
    let append = evaluator.member(options, "push", option.place);
    evaluator.call_with(append, &[option]);
}

/// A tool that is written as a struct keeps no options, so the field that one sets is no longer known.
fn apply_to_struct<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>, option: Value<'a>) {
    let field = match option.call().map_or("", Call::name) {
        "WithDescription" => "Description",
        name if name.ends_with("Annotation") => "Annotations",
        name if name.ends_with("OutputSchema") => "OutputSchema",
        _ => "InputSchema",
    };
    if evaluator.registry.knows(tool) {
        evaluator.set_field(tool, Some(field), option.place, option.place.unknown());
    }
}

fn raw_schema<'a>(evaluator: &mut Evaluator<'a>, raw: Value<'a>) -> Node {
    evaluator.parsed_json(raw).map_or(Node::unknown(raw.place), |json| evaluator.data(json))
}

fn build<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>) -> Node {
    let mut node = Node::object(tool.place);
    let mut hints =
        HINTS.into_iter().fold(Node::object(tool.place), |hints, (key, value)| hints.with_value(key, value));
    let mut properties = Properties::new(tool.place);
    for option in tool.get(OPTIONS).and_then(Value::items).unwrap_or_default() {
        let Some(call) = option.call().filter(|_| option.is_from(LIBRARY)) else {
            properties.leave_open();
            continue;
        };
        let first = call.nth(0).unwrap_or(call.place.unknown());
        match call.name().trim_start_matches("With") {
            "Description" => node.set("description", evaluator.data(first)),
            "ToolAnnotation" => hints = evaluator.data(first),
            "RawInputSchema" => node.set("inputSchema", raw_schema(evaluator, first)),
            "InputSchema" => {
                node.set("inputSchema", go::of_type(evaluator, go::type_argument(call.callee).unwrap_or(first)))
            }
            "OutputSchema" | "RawOutputSchema" => node.set("outputSchema", Node::unknown(call.place)),
            kind @ ("String" | "Number" | "Integer" | "Boolean" | "Array" | "Object" | "Any") => match first.text() {
                Some(name) => {
                    let (schema, is_required) = property(evaluator, kind, &call.positional[1..], call);
                    properties.add(name, schema.at(first.place).sure_if(option.is_sure), is_required);
                }
                None => properties.leave_open(),
            },
            name => {
                if let Some(hint) = name.strip_suffix("Annotation") {
                    hints.set(&(hint[..1].to_lowercase() + &hint[1..]), evaluator.data(first));
                }
            }
        }
    }
    // Code may have set its fields since.
    let raw = tool.get("RawInputSchema").map(|raw| raw_schema(evaluator, raw));
    let mut built = properties.schema();
    if built.get("required").is_none() {
        built.set_value("required", serde_json::json!([]));
    }
    let built = mcp_go_fields::schema(evaluator, tool, built);
    let hints = mcp_go_fields::hints(evaluator, tool, hints);
    let schema = raw.or(node.take("inputSchema")).unwrap_or(built);
    node.with("description", tool.get("Description").map(|text| evaluator.data(text)))
        .with("inputSchema", schema)
        .with("annotations", hints)
}

fn property<'a>(
    evaluator: &mut Evaluator<'a>,
    kind: &str,
    options: &[Value<'a>],
    whole: &Call<'a>,
) -> (Node, Option<bool>) {
    let mut schema =
        if kind == "Any" { Node::object(whole.place) } else { Node::typed(&kind.to_lowercase(), whole.place) };
    let mut is_required = Some(false);
    for &option in options {
        let Some(call) = option.call().filter(|_| option.is_from(LIBRARY) && option.is_sure) else {
            (schema.is_sure, is_required) = (false, None);
            continue;
        };
        let first = call.nth(0).unwrap_or(call.place.unknown());
        match call.name() {
            "Required" => is_required = Some(true),
            "Enum" => {
                let values = evaluator.list(call.positional.clone(), call.place);
                schema.set("enum", evaluator.data(values));
            }
            "WithStringEnumItems" => {
                schema.set("items", Node::typed("string", call.place).with("enum", evaluator.data(first)))
            }
            name if name.starts_with("Default") => schema.set("default", evaluator.data(first)),
            name => match name.strip_prefix("With").and_then(|name| name.strip_suffix("Items")) {
                Some(kind) => schema.set("items", property(evaluator, kind, &call.positional, call).0),
                None => {
                    for (_, keyword) in KEYWORDS.iter().filter(|(option, _)| *option == name) {
                        schema.set(keyword, evaluator.data(first));
                    }
                }
            },
        }
    }
    // Nothing may follow `options...`.
    let ends_in_spread =
        |end: &ListEnd| end.last_item.is_some_and(|last| whole.place.to(last).written().ends_with("..."));
    let end = whole.end.filter(|end| !ends_in_spread(end));
    (schema.with_slot(end.map(|end| Slot::GoOptions(whole.place.spot(), end))), is_required)
}
