//! Tools that are written out as data: in MCP's form, or in a provider's.

use crate::edit::{Brackets, Slot};
use crate::eval::Evaluator;
use crate::eval::term::Term;
use crate::eval::value::Value;
use crate::frameworks::{Framework, mcp_python_tools};
use crate::handlers::{Calling, Handler};
use crate::node::Node;
use crate::schema::zod::{self, Conversion};
use crate::served::definition::{Protocol, ToolDefinition};
use crate::syntax::Language;
use crate::text::whole_matches;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python, Language::JavaScript],
    marks: &[
        "inputSchema",
        "input_schema",
        "\"parameters\":",
        "'parameters':",
        "parameters: {",
        "parameters:{",
        "parameters: z",
    ],
    on_made,
    read,
    ..Framework::USUAL
};

const NOT_CONVERTED: &str = "a zod schema is listed as it is, so clients get zod's own fields and no JSON Schema; \
                             convert it, as with `z.toJSONSchema(schema)`";

const SCHEMA_KEYS: [&str; 3] = ["inputSchema", "input_schema", "parameters"];

fn on_made<'a>(evaluator: &mut Evaluator<'a>, object: Value<'a>) -> Option<()> {
    if object.list().is_some() {
        note_copies(evaluator, object);
    }
    let is_a_hint = |(key, _): &(&str, _)| key.ends_with("Hint");
    if object.get("annotations").is_some_and(|hints| hints.is_sure() && hints.fields().iter().any(is_a_hint)) {
        evaluator.log.hinted.push(object);
    }
    // A schema of tools has the same keys.
    let name = object.get("name").filter(|name| !zod::is_zod(*name) && !name.is_record())?;
    let key = schema_key(object)?;
    let schema = object.get(key)?;
    // Many things have a name and parameters, and a client copies tools that are not its own.
    let is_schema = schema.get("type").and_then(Value::text).is_some_and(|name| name.eq_ignore_ascii_case("object"))
        || schema.get("properties").is_some()
        || zod::is_zod(schema);
    let is_tool = match key {
        "parameters" => is_schema && object.get("description").is_some(),
        _ => is_schema || name.text().is_some() || matches!(name.term(), Some(Term::Parameter(_))),
    };
    is_tool.then(|| evaluator.note_candidate(object, read, false))
}

/// Notes each entry that repeats an earlier one of its list. A filter would keep both, so they are duplicates and not
/// alternatives.
fn note_copies<'a>(evaluator: &mut Evaluator<'a>, list: Value<'a>) {
    let mut met = foldhash::HashSet::default();
    for entry in list.exact_items().unwrap_or_default().into_iter().filter(|&item| schema_key(item).is_some()) {
        let Some(name) = entry.get("name") else { continue };
        let texts = name.sure_text().zip(entry.get("description").and_then(Value::sure_text));
        if texts.is_some_and(|texts| !met.insert(texts)) {
            evaluator.log.copied_names.insert(name.place.id());
        }
    }
}

fn schema_key(object: Value<'_>) -> Option<&'static str> {
    SCHEMA_KEYS.into_iter().find(|key| object.get(key).is_some())
}

/// An object with a name and a schema, or OpenAI's wrapper around one.
fn read<'a>(evaluator: &mut Evaluator<'a>, object: Value<'a>) -> Option<ToolDefinition<'a>> {
    let wrapped = object.get("function").filter(|inner| inner.is_record());
    let object = wrapped.unwrap_or(object);
    let key = schema_key(object).or(wrapped.map(|_| "parameters"))?;
    let is_mcp = key == "inputSchema" || object.is_from("mcp") || object.is_from("mcp_types");
    let mut tool = definition(evaluator, object, object.option("name")?, key, Conversion::INPUT);
    tool.protocol = if is_mcp { Protocol::Mcp } else { Protocol::Function };
    tool.is_for_gemini = key == "parameters" && tool.input_schema.as_ref().and_then(Node::type_name) == Some("OBJECT");
    tool.is_strict = object.get("strict").is_some_and(|flag| evaluator.truth(flag).sure() == Some(true));
    Some(tool)
}

/// Whatever a server's handler lists is a tool, if it has a name.
pub(super) fn read_listed<'a>(evaluator: &mut Evaluator<'a>, object: Value<'a>) -> Option<ToolDefinition<'a>> {
    let name = object.object().and(object.option("name"))?;
    let key = if object.get("input_schema").is_some() { "input_schema" } else { "inputSchema" };
    let mut tool = definition(evaluator, object, name, key, Conversion::INPUT);
    if object.get(key).is_some_and(|schema| {
        schema.is_sure() && schema.call().is_some_and(|call| call.name() != "toJSONSchema") && zod::is_zod(schema)
    }) {
        tool.input_schema = tool.input_schema.map(|schema| schema.refused(NOT_CONVERTED));
    }
    Some(ToolDefinition { handler: None, ..tool })
}

/// A JavaScript handler that is given what this schema makes of the arguments. That may have other keys than they do.
pub(super) fn handler_of<'a>(schema: Value<'a>, function: Value<'a>) -> Option<Handler<'a>> {
    let closure = function.function()?;
    // Before version 1, Mastra gave the arguments under `context`.
    let first =
        closure.function.parameters.first().map_or("", |first| closure.scope.place(first.target.span).written());
    let code = function.place.written();
    let calling = match () {
        () if schema.place.written().contains("context:") || !function.place.file.mentions("mastra") => Calling::Object,
        () if first.starts_with('{') && whole_matches(first, "context").next().is_some() => Calling::UnderContext,
        () if code.contains(".context") || code.contains("{ context") => return None,
        () => Calling::Object,
    };
    Handler::new(function, calling).filter(|_| !crate::handlers::libraries::may_reshape(schema))
}

/// An MCP tool from an object of options, which has its schema under `schema_key`.
pub(super) fn definition<'a>(
    evaluator: &mut Evaluator<'a>,
    options: Value<'a>,
    name: Value<'a>,
    schema_key: &str,
    conversion: Conversion,
) -> ToolDefinition<'a> {
    let is_javascript = options.place.language() == Language::JavaScript;
    let mut schema_of = |schema: Value<'a>, conversion| match is_javascript && !schema.place.file.layout.is_data {
        true => zod::of_input(evaluator, schema, conversion),
        false => evaluator.data(schema),
    };
    let input_schema = options.option(schema_key).map(|schema| schema_of(schema, conversion));
    let output = options.get("output_schema").or(options.option("outputSchema"));
    let output_schema =
        output.map(|schema| schema_of(schema, Conversion { refers: conversion.refers, ..Conversion::OUTPUT }));
    let mut part = |key| -> Option<Node> { Some(evaluator.data(options.option(key)?)) };
    let (title, description) = (part("title"), part("description"));
    let meta =
        options.get("_meta").or(options.get("meta").filter(|_| !options.is_record())).map(|meta| evaluator.data(meta));
    let annotations = options.option("annotations").map(|given| mcp_python_tools::annotations(evaluator, given));
    let of_call =
        options.object().filter(|object| object.class.is_some()).map(|object| object.slots.clone()).unwrap_or_default();
    let slots = of_call.into_iter().chain(Brackets::of_object(options).map(Slot::Options)).collect();
    ToolDefinition {
        title,
        description,
        input_schema,
        output_schema,
        annotations,
        meta,
        slots,
        handler: options
            .get(schema_key)
            .zip(options.get("execute"))
            .and_then(|(schema, function)| handler_of(schema, function)),
        ..ToolDefinition::new(options.place, Protocol::Mcp, name)
    }
}
