//! The tools of the MCP SDK for Python, and of FastMCP.

use crate::edit::Slot;
use crate::eval::Evaluator;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Field, Object, Place, Value};
use crate::frameworks::mcp_python::{FASTMCP, SDK};
use crate::frameworks::python_functions::{Applied, named_call};
use crate::frameworks::{made, plain};
use crate::node::Node;
use crate::schema::docstring::Reading;
use crate::schema::pydantic::{BareText, Style};
use crate::schema::signature::{self, Flavour};
use crate::served::definition::{Protocol, ToolDefinition};
use crate::served::selector::Words;
use crate::versions::Version;

const FIRST_WITH_HINTS: [(&str, Version); 2] = [(SDK, [1, 7, 0]), (FASTMCP, [2, 2, 7])];
const FIRST_WITH_OUTPUT: Version = [1, 10, 0];
const HINTS: &[&str] = &["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];
/// The attribute in which FastMCP's `@tool` leaves its options.
const MARK: &str = "__fastmcp__";

/// A call of one of the library's own functions or classes, or of a method of what those made.
pub(super) fn on_call<'a>(
    evaluator: &mut Evaluator<'a>,
    call: &'a Call<'a>,
    result: Value<'a>,
    library: &'static str,
) -> Option<Value<'a>> {
    let place = call.place;
    match named_call(call).name() {
        "tool" if library == FASTMCP => Some(Applied::of(call).map_or(result, |applied| mark(evaluator, applied))),
        // Prompts and resources are made so too.
        "from_function" if is_tool_class(call.receiver()?) => {
            let applied = Applied::of(call)?;
            let options = marked_options(applied.function).filter(|_| call.named.is_empty()).unwrap_or(applied.options);
            let tool = of_function(evaluator, Applied { options, ..applied }, library);
            evaluator.note_candidate(tool, made::read, true);
            Some(tool)
        }
        "Tool" if library == SDK => {
            let keys = keywords_taken_by(evaluator, call, library);
            let tool = model(evaluator, call, keys);
            evaluator.note_candidate(tool, plain::read_listed, true);
            Some(tool)
        }
        "ToolAnnotations" => Some(model(evaluator, call, HINTS)),
        "ListToolsResult" => Some(model(evaluator, call, &[])),
        "ServerResult" => call.argument(0, "root"),
        "model_validate" if call.receiver()?.last_name() == "Tool" => call.nth(0),
        "model_copy" => {
            let copy = evaluator.shallow_copy(call.receiver().filter(|original| original.object().is_some())?);
            call.named("update").inspect(|&changes| evaluator.update(copy, changes));
            Some(copy)
        }
        "model_dump" => Some(
            evaluator
                .merged(&[call.receiver().filter(|model| model.object().is_some() && !made::is_tool(*model))?], place),
        ),
        _ => None,
    }
}

/// One of the SDK's models, whose fields are its arguments. `keys` can be added to the call.
fn model<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>, keys: &'static [&'static str]) -> Value<'a> {
    let slots = Vec::from_iter(Slot::keywords(call, keys));
    evaluator.object(
        Object {
            fields: call.named.clone().into(),
            openness: call.openness.into(),
            class: Some(call.callee),
            slots,
            ..Object::default()
        },
        call.place,
    )
}

/// The library's, or one of the project's that derives from it.
fn is_tool_class(class: Value<'_>) -> bool {
    let is_named_so = |class: Value<'_>| class.last_name().ends_with("Tool");
    is_named_so(class) || class.class().is_some_and(|own| own.foreign_bases().any(is_named_so))
}

/// FastMCP's `@tool` with no server gives the function back. A server is then given it, or a method of some instance.
fn mark<'a>(evaluator: &mut Evaluator<'a>, applied: Applied<'a>) -> Value<'a> {
    let place = applied.options.place;
    let options = evaluator.term(Term::Call(applied.options.clone()), place);
    let Some(closure) = applied.function.function() else { return applied.function };
    evaluator.set_field(place.value(crate::eval::value::Kind::Object(closure.attributes)), MARK, Field::of(options));
    let is_method =
        matches!(closure.function.parameters.first().and_then(|first| first.target.name()), Some("self" | "cls"));
    let function = if is_method { evaluator.bound(applied.function, place.unknown()) } else { applied.function };
    let read: crate::served::Reader = |evaluator, function| {
        let tool = of_function(evaluator, Applied { options: marked_options(function)?, function }, FASTMCP);
        made::read(evaluator, tool)
    };
    evaluator.note_candidate(function, read, true);
    applied.function
}

pub(super) fn marked_options<'a>(function: Value<'a>) -> Option<&'a Call<'a>> {
    function.function()?.attribute(MARK)?.call()
}

pub(super) fn is_fastmcp_2(evaluator: &Evaluator<'_>, library: &str, place: Place<'_>) -> bool {
    library == FASTMCP && evaluator.project.holds_below(place, FASTMCP, [3, 0, 0])
}

fn flavour_of(evaluator: &Evaluator<'_>, library: &str, place: Place<'_>) -> Flavour {
    let style = Style { bare_text: BareText::Alone, ..Style::PLAIN };
    match library {
        SDK => Flavour { assumes_strings: true, ..Flavour::PLAIN },
        _ if is_fastmcp_2(evaluator, library, place) => {
            Flavour { docstrings: Reading::Cleaned, style, ..Flavour::PLAIN }
        }
        _ => Flavour {
            docstrings: Reading::FastMcp,
            style: Style { inlines: true, ..style },
            closes: true,
            ..Flavour::PLAIN
        },
    }
}

pub(super) fn of_function<'a>(evaluator: &mut Evaluator<'a>, applied: Applied<'a>, library: &'static str) -> Value<'a> {
    let (options, name) = (applied.options, applied.name(evaluator, "name"));
    let tool = made::tool(evaluator, options.callee, name, options.place, move |evaluator| {
        let flavour = flavour_of(evaluator, library, options.place);
        let is_bare_decorator =
            options.end.is_none() && options.place.file.text()[..options.place.span.start].ends_with('@');
        let keys = keywords_taken_by(evaluator, options, library);
        let decorator = is_bare_decorator.then(|| Slot::Decorator(options.place.spot(), keys));
        ToolDefinition {
            protocol: Protocol::Mcp,
            title: options.keyword("title").map(|title| evaluator.data(title)),
            annotations: options.keyword("annotations").map(|given| annotations(evaluator, given)),
            meta: options.named("meta").map(|meta| evaluator.data(meta)),
            output_schema: output_schema(evaluator, applied, flavour.style, library),
            tags: options.keyword("tags").map(Words::of).unwrap_or_default(),
            version: options.named("version"),
            slots: Slot::keywords(options, keys).into_iter().chain(decorator).collect(),
            ..applied.definition(evaluator, name, flavour, "description", &[])
        }
    });
    evaluator.set_field(tool, "fn", Field::of(applied.function));
    for (key, value) in ["tags", "annotations"].into_iter().filter_map(|key| Some((key, options.named(key)?))) {
        evaluator.set_field(tool, key, Field::of(value));
    }
    tool
}

fn output_schema<'a>(evaluator: &mut Evaluator<'a>, applied: Applied<'a>, style: Style, library: &str) -> Option<Node> {
    if let Some(given) = applied.options.named.get("output_schema") {
        return given.value.given().map(|schema| evaluator.data(schema));
    }
    let is_off =
        applied.options.named("structured_output").is_some_and(|flag| evaluator.truth(flag).sure() == Some(false));
    let is_too_old = evaluator.project.holds_below(applied.options.place, SDK, FIRST_WITH_OUTPUT);
    signature::output(
        evaluator,
        applied.function,
        Style { bare_text: BareText::Never, is_of_output: true, ..style },
        library == FASTMCP,
    )
    .filter(|_| !is_off && !is_too_old)
}

/// The keyword arguments that can be added to the call with no error at start.
fn keywords_taken_by<'a>(evaluator: &Evaluator<'a>, options: &Call<'a>, library: &str) -> &'static [&'static str] {
    let is_overridden =
        options.receiver().and_then(Value::instance_of).is_some_and(|class| class.has_method(options.name()));
    let takes_only_a_tool = library == FASTMCP && options.name() == "add_tool";
    // A second positional argument may be the description.
    if is_overridden || takes_only_a_tool || options.positional.len() > 1 {
        return &[];
    }
    let lacks_hints = FIRST_WITH_HINTS
        .into_iter()
        .any(|(library, version)| evaluator.project.holds_below(options.place, library, version));
    if lacks_hints { &["description"] } else { &["description", "annotations"] }
}

/// A `ToolAnnotations`, or plain data.
pub(super) fn annotations<'a>(evaluator: &mut Evaluator<'a>, given: Value<'a>) -> Node {
    let Some(model) =
        given.object().filter(|object| object.class.is_some_and(|class| class.last_name() == "ToolAnnotations"))
    else {
        return evaluator.data(given);
    };
    let mut node = Node::object(given.place).doubted(given.doubt().or(model.openness.get()));
    for (name, field) in given.fields().into_iter().filter(|(_, field)| field.value.given().is_some()) {
        let key = HINTS.iter().copied().find(|hint| hint.eq_ignore_ascii_case(&name.replace('_', ""))).unwrap_or(name);
        node.set(key, evaluator.data(field.value));
    }
    Node { slots: model.slots.clone(), ..node }
}
