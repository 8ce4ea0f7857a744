//! A Python function as a tool: its description and its schemas, from its docstring and its signature.

use toolvet_core::syntax::lines::LINE_ENDS;

use crate::edit::Slot;
use crate::eval::Evaluator;
use crate::eval::builtins::python::introspection::{Parameter, Signature};
use crate::eval::term::Term;
use crate::eval::value::{Kind, Place, Value};
use crate::node::{Data, Node, Spot};
use crate::schema::Properties;
use crate::schema::docstring::{Docstring, Reading};
use crate::schema::pydantic::{Builder, Declared, Style, unannotated};
use crate::schema::simple::{self, Mapping};
use crate::syntax::Span;
use crate::syntax::tree::Takes;

/// Types and markers of the arguments that a framework fills in itself.
const INJECTED: [&str; 16] = [
    "Context",
    "FunctionInvocationContext",
    "RunContext",
    "RunContextWrapper",
    "ToolContext",
    "ToolRuntime",
    "RunnableConfig",
    "CallbackManagerForToolRun",
    "AsyncCallbackManagerForToolRun",
    "InjectedToolArg",
    "InjectedToolCallId",
    "InjectedState",
    "InjectedStore",
    "Depends",
    "Resolve",
    "Progress",
];

/// A tool that returns one of these has no output schema.
const CONTENT: [&str; 9] = [
    "Audio",
    "CallToolResult",
    "ContentBlock",
    "EmbeddedResource",
    "File",
    "Image",
    "ImageContent",
    "TextContent",
    "ToolResult",
];

/// What a framework makes of a function.
#[derive(Clone, Copy)]
pub(crate) struct Flavour {
    pub(crate) docstrings: Reading,
    pub(crate) style: Style,
    /// It sets `additionalProperties: false`.
    pub(crate) closes: bool,
    /// The fields of a function's only parameter, if that is a model, are the tool's parameters.
    pub(crate) unwraps_a_model: bool,
    /// The first parameter is the context, whatever its type.
    pub(crate) takes_context_first: bool,
    /// An entry in the docstring takes the place of a `Field`'s description.
    pub(crate) prefers_docstring: bool,
    /// A parameter with no type is a string.
    pub(crate) assumes_strings: bool,
    /// `*args` and `**kwargs` are no parameters.
    pub(crate) skips_the_rest: bool,
    /// Set where it does not ask Pydantic for the types.
    pub(crate) mapping: Option<Mapping>,
    pub(crate) retyping: Retyping,
}

/// Which types a fix may give a parameter. A framework may refuse others, when it starts or when the tool is called.
#[derive(Clone, Copy)]
pub(crate) enum Retyping {
    /// `Annotated` with a `Field`, and `Literal`.
    Any,
    OnlyLiteral,
    Never,
}

impl Retyping {
    fn allows(self, slot: &Slot) -> bool {
        match slot {
            Slot::Annotation(_) => matches!(self, Self::Any),
            Slot::Str(_) => !matches!(self, Self::Never),
            _ => true,
        }
    }
}

impl Flavour {
    pub(crate) const PLAIN: Self = Self {
        docstrings: Reading::AsWritten,
        style: Style::PLAIN,
        closes: false,
        unwraps_a_model: false,
        takes_context_first: false,
        prefers_docstring: false,
        assumes_strings: false,
        skips_the_rest: false,
        mapping: None,
        retyping: Retyping::Any,
    };
}

/// The description, if it has one, and the schema of the input.
pub(crate) fn read<'a>(
    evaluator: &mut Evaluator<'a>,
    function: Value<'a>,
    mut flavour: Flavour,
    left_out: &[&str],
) -> (Option<Node>, Node) {
    let Some(signature) = evaluator.signature_of(function) else {
        let unknown = Node::unknown_for(function.why(), function.place);
        return (Some(unknown.clone()), unknown);
    };
    let closure = signature.closure;
    if let Reading::PydanticAi { has_return_type } = &mut flavour.docstrings {
        *has_return_type = closure.function.returns.is_some();
    }
    let docstring = evaluator.member(function, "__doc__", function.place).given();
    // A library's decorator may give it one.
    let docstring = docstring.or(closure.wrapped_by_library().map(|cause| cause.unknown_at(function.place)));
    let parted = match docstring.map(|text| text.kind) {
        Some(Kind::Text(text)) => Docstring::read(&text.string, flavour.docstrings),
        _ => Docstring::default(),
    };
    let description = docstring
        .map(|text| evaluator.reworded(text, |_| parted.description.clone()).after(text))
        .map(|text| evaluator.data(text));

    let mut schema = parameters(evaluator, &signature, flavour, left_out);
    schema.visit(&mut |node| node.slots.retain(|slot| flavour.retyping.allows(slot)));
    if let Some(whole) = &description {
        offer_entries(&mut schema, parted.parameters.last(), whole);
        describe(&mut schema, parted.parameters, whole, flavour.prefers_docstring);
    }
    let head = closure.function.head;
    let is_half_typed =
        closure.scope.file.errors.iter().any(|error| error.span.start <= head.end && head.start <= error.span.end);
    let description = description
        .filter(|text| !text.is_sure() || !parted.description.is_empty())
        .or_else(|| schema.take("description"));
    (description, schema.sure_if(!is_half_typed))
}

fn place_of<'a>(signature: &Signature<'a>) -> Place<'a> {
    let function = signature.closure.function;
    signature.closure.scope.place(function.name.as_ref().map_or(function.span, |(_, span)| *span))
}

fn given_by_model<'s, 'a>(signature: &'s Signature<'a>, flavour: Flavour, left_out: &[&str]) -> Vec<&'s Parameter<'a>> {
    let is_given = |parameter: &&Parameter<'a>| {
        !left_out.contains(&parameter.name)
            && (parameter.takes == Takes::One || !flavour.skips_the_rest)
            && !parameter.annotation.is_some_and(|annotation| is_injected(annotation.value, 0))
            && !parameter.default.is_some_and(|default| is_marker(default.value))
    };
    signature.parameters.iter().skip(usize::from(flavour.takes_context_first)).filter(is_given).collect()
}

/// `(a: int, b: str = 'x') -> str`, much as Python prints it. Types keep the spelling that they have in the source.
pub(crate) fn as_printed<'a>(evaluator: &mut Evaluator<'a>, function: Value<'a>, left_out: &[&str]) -> Option<String> {
    let signature = evaluator.signature_of(function)?;
    let printed = |parameter: &Parameter<'a>| {
        let annotation = parameter.annotation.map(|written| format!(": {}", written.key_place.written()));
        let equals = if annotation.is_some() { " = " } else { "=" };
        let default = parameter.default.filter(|default| default.value.call().is_none());
        let default = default.map(|default| format!("{equals}{}", default.key_place.written()));
        format!("{}{}{}", parameter.name, annotation.unwrap_or_default(), default.unwrap_or_default()).replace('"', "'")
    };
    let parameters =
        Vec::from_iter(given_by_model(&signature, Flavour::PLAIN, left_out).into_iter().map(printed)).join(", ");
    let closure = signature.closure;
    let result =
        closure.function.returns.as_ref().map(|written| format!(" -> {}", closure.scope.place(written.span).written()));
    Some(format!("({parameters}){}", result.unwrap_or_default()))
}

fn parameters<'a>(
    evaluator: &mut Evaluator<'a>,
    signature: &Signature<'a>,
    flavour: Flavour,
    left_out: &[&str],
) -> Node {
    let (place, scope) = (place_of(signature), signature.closure.scope);
    let given = given_by_model(signature, flavour, left_out);
    if let Some(mapping) = flavour.mapping {
        let mut properties = Properties::new(place);
        for parameter in given.into_iter().filter(|parameter| parameter.takes == Takes::One) {
            let (schema, requirement) = simple::of_parameter(evaluator, parameter, scope, mapping);
            properties.add(
                parameter.name,
                schema.doubted(parameter.absence),
                parameter.absence.map_or(requirement, Err),
            );
        }
        properties.leave_open(signature.openness);
        return properties.schema();
    }
    let mut builder = Builder::new(evaluator, flavour.style);
    if let ([Parameter { annotation: Some(annotation), .. }], true) = (&given[..], flavour.unwraps_a_model)
        && let Some(model) = annotation.value.class().filter(|class| !class.is_enum)
    {
        let schema = builder.model(model, place);
        return builder.finish(schema);
    }
    let mut properties = Properties::new(place);
    for parameter in given {
        if parameter.takes != Takes::One {
            // The frameworks differ on these.
            properties.leave_open(parameter.place.unknown().why());
            continue;
        }
        let declared = Declared {
            name: parameter.name,
            place: parameter.place,
            annotation: parameter.annotation,
            default: parameter.default,
            scope,
        };
        let mut property = builder.property(declared);
        if parameter.annotation.is_none() && flavour.assumes_strings {
            property.schema.set_value("type", "string");
        }
        properties.add(
            property.name,
            property.schema.doubted(parameter.absence),
            parameter.absence.map_or(property.requirement, Err),
        );
    }
    properties.leave_open(signature.openness);
    let schema = builder.finish(properties.schema());
    if flavour.closes { schema.with_value("additionalProperties", false) } else { schema }
}

fn is_marker(value: Value<'_>) -> bool {
    let name = value.call().map_or(value.last_name(), |call| call.name());
    INJECTED.contains(&name) || (name.starts_with("Current") && value.is_from("fastmcp"))
}

fn is_injected(annotation: Value<'_>, depth: usize) -> bool {
    let (inner, notes) = unannotated(annotation);
    let members = match inner.term().filter(|_| depth < 3) {
        Some(Term::Union(left, right)) => vec![*left, *right],
        Some(Term::Index(_, parts)) if matches!(inner.last_name(), "Optional" | "Union") => parts.clone(),
        _ => inner.class().map(|class| class.foreign_bases().collect()).unwrap_or_default(),
    };
    let is_quoted_marker =
        inner.text().is_some_and(|name| INJECTED.contains(&name.split(['[', ' ']).next().unwrap_or(name)));
    is_marker(inner)
        || is_quoted_marker
        || notes.into_iter().any(is_marker)
        || members.into_iter().any(|member| is_injected(member, depth + 1))
}

/// Whether a type is or holds one of the SDK's kinds of content. The project's own `File` or `Image` is none.
fn holds_content(annotation: Value<'_>, depth: usize) -> bool {
    let members = match annotation.term().filter(|_| depth < 8) {
        Some(Term::Union(left, right)) => vec![*left, *right],
        Some(Term::Index(_, parts)) => parts.clone(),
        _ => Vec::new(),
    };
    let mut quoted_names = annotation.text().unwrap_or_default().split(|c: char| !c.is_alphanumeric());
    CONTENT.contains(&annotation.last_name())
        || quoted_names.any(|name| CONTENT.contains(&name))
        || members.into_iter().any(|member| holds_content(member, depth + 1))
}

/// The schema that an MCP server infers from the type of the result. `None` where it infers none.
pub(crate) fn output<'a>(
    evaluator: &mut Evaluator<'a>,
    function: Value<'a>,
    style: Style,
    is_fastmcp: bool,
) -> Option<Node> {
    let closure = evaluator.signature_of(function)?.closure;
    let annotation = closure.function.returns.as_ref()?;
    let place = closure.scope.place(annotation.span);
    let returned = evaluator.eval(annotation, closure.scope);
    let (bare, _) = unannotated(returned);
    let is_unstructured = holds_content(returned, 0) || bare.last_name() == "Any";
    let is_bare_container =
        !is_fastmcp && ["dict", "list"].contains(&bare.last_name()) && bare.type_argument().is_none();
    if is_unstructured || is_bare_container || (is_fastmcp && bare.is_null()) {
        return None;
    }
    let mut builder = Builder::new(evaluator, style);
    let schema = match bare.class().filter(|class| !class.is_enum) {
        Some(model) => builder.model(model, place),
        None => builder.of_type(returned, closure.scope),
    };
    let mut schema = builder.finish(schema.at(place));
    // A type that is part of a result is not the model's to fill in, so no fix is offered there.
    schema.visit(&mut |node| node.slots.clear());
    if schema.type_name() == Some("object") || !schema.is_sure() {
        return Some(schema);
    }
    let definitions = schema.take("$defs");
    let mut wrapper = Properties::new(place);
    wrapper.add("result", schema, Ok(true));
    Some(wrapper.schema().with("$defs", definitions))
}

/// Gives each parameter its entry in the docstring.
fn describe(schema: &mut Node, entries: Vec<(String, String)>, whole: &Node, overrides: bool) {
    let Some(properties) = schema.members().and_then(|keywords| keywords.get_mut("properties")?.members()) else {
        return;
    };
    for (name, text) in entries {
        let Some(property) = properties.get_mut(&name) else { continue };
        // The docstring of a model or an enum that is written out in place gives way too.
        let is_own = |own: &Node| {
            !own.spot.written().ends_with("\"\"\"") || property.get("enum").or(property.get("properties")).is_none()
        };
        if (overrides || !property.get("description").is_some_and(is_own)) && !text.is_empty() {
            let spot = entry_in(&whole.spot, &name, &text).unwrap_or(whole.spot.clone());
            property.set(
                "description",
                Node { doubt: whole.doubt.clone(), ..Node::at_spot(Data::Text(text, vec![spot.clone()]), spot) },
            );
        }
    }
}

/// A function that has `Args:` gets its new descriptions there, and keeps its signature.
fn offer_entries(schema: &mut Node, last: Option<&(String, String)>, whole: &Node) -> Option<()> {
    let (name, text) = last.filter(|_| whole.is_sure() && whole.spot.written().contains("Args:"))?;
    let spot = entry_in(&whole.spot, name, text)?;
    let source = &spot.layout.source;
    let opens_its_line = source.text()[source.line_range(spot.span.start)].trim_start().starts_with(name.as_str());
    let ends_its_line = source.line_range(spot.span.end).end == spot.span.end;
    (opens_its_line && ends_its_line).then_some(())?;
    for (parameter, property) in schema.members()?.get_mut("properties")?.members()?.iter_mut() {
        property.slots.retain(|slot| !matches!(slot, Slot::Annotation(_)));
        property.slots.push(Slot::Entry(spot.clone(), parameter.to_string()));
    }
    Some(())
}

fn entry_in(docstring: &Spot, name: &str, text: &str) -> Option<Spot> {
    let written = docstring.written();
    let starts_entry = |&(at, _): &(usize, &str)| {
        let before = written[..at].trim_end_matches(' ');
        (before.ends_with(LINE_ENDS) || before.ends_with(":param"))
            && written[at + name.len()..].starts_with([':', ' ', '('])
    };
    let (entry, _) = written.match_indices(name).find(starts_entry)?;
    let start = entry + written[entry..].find(text.lines().next()?)?;
    let last_line = text.lines().last()?;
    let end = start + written[start..].find(last_line)? + last_line.len();
    Some(Spot {
        span: Span { start: docstring.span.start + start, end: docstring.span.start + end },
        ..docstring.clone()
    })
}
