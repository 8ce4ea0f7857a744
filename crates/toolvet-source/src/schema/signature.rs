//! A Python function as a tool: its description and its schema, from its docstring and its signature.

use toolvet_core::syntax::lines::LINE_ENDS;

use crate::eval::Evaluator;
use crate::eval::term::Term;
use crate::eval::texts::cleaned;
use crate::eval::value::{Closure, Kind, Value};
use crate::node::{Data, Node, Spot};
use crate::schema::Properties;
use crate::schema::docstring::Docstring;
use crate::schema::pydantic::{Builder, Declared, Property, Style, unannotated};
use crate::syntax::Span;
use crate::syntax::tree::Takes;

/// Types and markers of the arguments that a framework fills in itself.
const INJECTED: [&str; 14] = [
    "Context",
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
];

/// What a framework makes of a docstring.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Docstrings {
    #[default]
    AsWritten,
    /// Without its indent.
    Cleaned,
    /// Its summary describes the tool, and its entries the parameters.
    Parted,
    /// Like `Parted` if it has entries, and else like `Cleaned`.
    PartedIfItCanBe,
}

/// What a framework makes of a function.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flavour {
    pub(crate) docstrings: Docstrings,
    pub(crate) style: Style,
    /// It sets `additionalProperties: false`.
    pub(crate) closes: bool,
    /// The fields of a function's only parameter, if that is a model, are the tool's parameters.
    pub(crate) unwraps_a_model: bool,
}

/// The description, if it has one, and the schema.
pub(crate) fn read<'a>(
    evaluator: &mut Evaluator<'a>,
    function: Value<'a>,
    flavour: Flavour,
    left_out: &[&str],
) -> (Option<Node>, Node) {
    let Some(closure) = function.function() else {
        return (Some(Node::unknown(function.place)), Node::unknown(function.place));
    };
    // A decorator that was not followed may give it one.
    let is_other_decorator =
        |line: &str| line.trim_start().starts_with('@') && !["tool", "method"].iter().any(|word| line.contains(word));
    let is_decorated = closure.scope.place(closure.function.head).written().split(LINE_ENDS).any(is_other_decorator);
    let docstring = evaluator.docstring_of(closure).or(is_decorated.then(|| function.place.unknown()));
    let parted = match (flavour.docstrings, docstring.map(|text| text.kind)) {
        (Docstrings::Parted, Some(Kind::Text(text))) => Some(Docstring::read(&text.string)),
        (Docstrings::PartedIfItCanBe, Some(Kind::Text(text))) => {
            Some(Docstring::read(&text.string)).filter(|parted| !parted.parameters.is_empty())
        }
        _ => None,
    };
    let description = docstring.map(|text| match (&parted, flavour.docstrings) {
        (Some(parted), _) => evaluator.reworded(text, |_| parted.summary.clone()),
        (None, Docstrings::AsWritten) => text,
        (None, _) => evaluator.reworded(text, cleaned),
    });
    let description = description.map(|text| evaluator.data(text));

    let mut schema = parameters(evaluator, closure, flavour, left_out);
    if let Some((parted, whole)) = parted.zip(description.as_ref()) {
        describe(&mut schema, parted, whole);
    }
    let head = closure.function.head;
    let is_half_typed =
        closure.scope.file.errors.iter().any(|error| error.span.start <= head.end && head.start <= error.span.end);
    (description, schema.sure_if(function.is_sure && !is_half_typed))
}

fn parameters<'a>(
    evaluator: &mut Evaluator<'a>,
    closure: &'a Closure<'a>,
    flavour: Flavour,
    left_out: &[&str],
) -> Node {
    let scope = closure.scope;
    let place = scope.place(closure.function.name.as_ref().map_or(closure.function.span, |(_, span)| *span));
    let is_rewritten = evaluator.has_signature_rewritten(closure);
    let mut builder = Builder::new(evaluator, flavour.style);
    let mut properties = Properties::new(place);
    let mut declared = Vec::new();
    for parameter in closure.function.parameters.iter().skip(usize::from(closure.this.is_some())) {
        let name = parameter.target.name().unwrap_or_default();
        let mut said = [&parameter.annotation, &parameter.default]
            .into_iter()
            .flatten()
            .map(|expr| builder.evaluator.eval(expr, scope));
        if parameter.takes != Takes::One {
            // The frameworks differ on these, and a wrapper's are never the real ones.
            properties.leave_open();
        } else if !left_out.contains(&name) && !said.any(|value| is_injected(value, 0)) {
            declared.push(Declared {
                name,
                place: scope.place(parameter.target.span),
                annotation: parameter.annotation.as_ref(),
                default: parameter.default.as_ref(),
                scope,
            });
        }
    }
    if let ([Declared { annotation: Some(annotation), .. }], true) = (&declared[..], flavour.unwraps_a_model)
        && let Some(model) = builder.evaluator.eval(annotation, scope).class().filter(|class| !class.is_enum())
    {
        let schema = builder.model(model, place);
        return builder.finish(schema);
    }
    for (index, one) in declared.into_iter().enumerate() {
        let Property { name, schema, is_required } = builder.property(one);
        // What a decorator fills in stands first, or has no type that a model could write.
        let is_typed = ["type", "anyOf", "$ref", "enum"].iter().any(|keyword| schema.get(keyword).is_some());
        let may_be_filled_in = is_rewritten && (index == 0 || !is_typed);
        properties.add(name, schema.sure_if(!may_be_filled_in), is_required.filter(|_| !may_be_filled_in));
    }
    if is_rewritten {
        properties.leave_open();
    }
    let schema = builder.finish(properties.schema());
    if flavour.closes { schema.with_value("additionalProperties", false) } else { schema }
}

fn is_injected(annotation: Value<'_>, depth: usize) -> bool {
    let (inner, notes) = unannotated(annotation);
    let is_marker = |value: Value<'_>| {
        let name = value.call().map_or(value.last_name(), |call| call.name());
        INJECTED.contains(&name) || (name.starts_with("Current") && value.is_from("fastmcp"))
    };
    let members = match inner.term().filter(|_| depth < 3) {
        Some(Term::Union(left, right)) => vec![*left, *right],
        Some(Term::Index(_, parts)) if matches!(inner.last_name(), "Optional" | "Union") => parts.clone(),
        _ => inner.class().map(|class| class.foreign_bases().collect()).unwrap_or_default(),
    };
    is_marker(inner)
        || notes.into_iter().any(is_marker)
        || members.into_iter().any(|member| is_injected(member, depth + 1))
}

/// Gives each parameter that has no description of its own its entry in the docstring.
fn describe(schema: &mut Node, parted: Docstring, whole: &Node) {
    let Some(properties) = schema.members().and_then(|keywords| keywords.get_mut("properties")?.members()) else {
        return;
    };
    for (name, text) in parted.parameters {
        let Some(property) = properties.get_mut(&name) else { continue };
        // A model's own docstring gives way too.
        let is_described = property.get("description").is_some_and(|own| {
            !own.spot.written().ends_with("\"\"\"") || property.get("enum").or(property.get("properties")).is_none()
        });
        if !is_described && !text.is_empty() {
            let spot = entry_in(&whole.spot, &name, &text).unwrap_or(whole.spot.clone());
            property.set(
                "description",
                Node { data: Data::Text(text, vec![spot.clone()]), spot, is_sure: whole.is_sure, slots: Vec::new() },
            );
        }
    }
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
