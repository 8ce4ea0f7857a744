//! Tools that are written out as data: in MCP's form, or in a provider's.

use crate::edit::{Brackets, Slot};
use crate::eval::Evaluator;
use crate::eval::value::Value;
use crate::frameworks::Framework;
use crate::frameworks::registry::{Name, Protocol};
use crate::node::Node;
use crate::schema::zod::{self, Mode};
use crate::syntax::Language;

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
    on_object,
    ..Framework::USUAL
};

fn on_object<'a>(evaluator: &mut Evaluator<'a>, object: Value<'a>) -> Option<()> {
    // A schema of tools has the same keys.
    let name = object.get("name").filter(|name| !zod::is_zod(*name))?;
    let key = ["inputSchema", "input_schema", "parameters"].into_iter().find(|key| object.get(key).is_some())?;
    let schema = object.get(key)?;
    // Many things have a name and parameters, and a client copies tools that are not its own.
    let is_schema = schema.get("type").and_then(Value::text).is_some_and(|name| name.eq_ignore_ascii_case("object"))
        || schema.get("properties").is_some()
        || zod::is_zod(schema);
    let is_tool = if key == "parameters" {
        is_schema && object.get("description").is_some()
    } else {
        is_schema || name.text().is_some() || is_parameter(name)
    };
    is_tool
        .then(|| {
            define(
                evaluator,
                object,
                key,
                if key == "inputSchema" { Protocol::Mcp } else { Protocol::Function },
                Mode::Input,
            )
        })
        .map(drop)
}

fn is_parameter(value: Value<'_>) -> bool {
    matches!(value.term(), Some(crate::eval::term::Term::Parameter(_)))
}

/// An object with a name, which has its schema under `key`.
pub(super) fn define<'a>(
    evaluator: &mut Evaluator<'a>,
    object: Value<'a>,
    key: &'static str,
    protocol: Protocol,
    mode: Mode,
) -> Value<'a> {
    let name = object.get("name").unwrap_or(object.place.unknown());
    evaluator.define(object, Name::Given(name), protocol, move |evaluator| tool(evaluator, object, key, mode))
}

/// All but the name, from an object of options.
pub(super) fn tool<'a>(evaluator: &mut Evaluator<'a>, options: Value<'a>, schema_key: &str, mode: Mode) -> Node {
    let place = options.place;
    let part = |key| options.get(key).or(options.is_open().then(|| place.unknown()));
    let mut schema_of = |input: Value<'a>| match place.file.language() {
        Language::JavaScript if input.get("properties").is_none_or(zod::is_zod) => {
            zod::of_input(evaluator, input, mode)
        }
        _ => evaluator.data(input),
    };
    let mut tool = Node::object(place)
        .with("inputSchema", part(schema_key).map(&mut schema_of))
        .with("outputSchema", options.get("outputSchema").map(schema_of));
    for key in ["title", "description", "annotations"] {
        tool = tool.with(key, part(key).map(|value| evaluator.data(value)));
    }
    tool.with_slot(Brackets::of_object(options).map(Slot::Options))
}
