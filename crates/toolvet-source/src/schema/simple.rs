//! The schemas of Python's frameworks that map types by a short table of their own, and do not ask Pydantic.

use crate::eval::Evaluator;
use crate::eval::builtins::python::introspection::Parameter;
use crate::eval::scope::Scope;
use crate::eval::term::Term;
use crate::eval::value::{Kind, Value};
use crate::node::{Data, Node};
use crate::schema::pydantic::{Builder, Style, unannotated};
use crate::schema::{Properties, Requirement};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mapping {
    ClaudeAgents,
    SemanticKernel,
    Smolagents,
}

/// The keywords that Pydantic would give, and these frameworks do not.
const LEFT_OUT: [&str; 4] = ["default", "format", "prefixItems", "uniqueItems"];

/// A parameter's schema, and whether it is required.
pub(super) fn of_parameter<'a>(
    evaluator: &mut Evaluator<'a>,
    parameter: &Parameter<'a>,
    scope: &'a Scope<'a>,
    mapping: Mapping,
) -> (Node, Requirement<'a>) {
    let (schema, takes_none) = match parameter.annotation {
        Some(annotation) => of_type(evaluator, annotation.value, scope, mapping),
        None => (Node::typed("object", parameter.place), false),
    };
    // Semantic Kernel cannot tell a default of `None` from no default.
    let has_default =
        parameter.default.is_some_and(|default| mapping != Mapping::SemanticKernel || !default.value.is_null());
    (schema.at(parameter.place), Ok(!takes_none && !has_default))
}

/// The schema of a type without its `None`, and whether it had one.
fn of_type<'a>(
    evaluator: &mut Evaluator<'a>,
    annotation: Value<'a>,
    scope: &'a Scope<'a>,
    mapping: Mapping,
) -> (Node, bool) {
    let (bare, notes) = unannotated(annotation);
    let mut schema = Builder::new(evaluator, Style { inlines: true, ..Style::PLAIN }).of_type(bare, scope);
    let takes_none = drop_null(&mut schema);
    schema.visit(&mut |node| {
        node.slots.clear();
        if node.type_name().is_some() {
            LEFT_OUT.iter().for_each(|keyword| _ = node.take(keyword));
            let takes_any = matches!(node.get("additionalProperties"), Some(Node { data: Data::Scalar(_), .. }));
            if takes_any || mapping == Mapping::ClaudeAgents {
                node.take("additionalProperties");
            }
        }
    });
    schema.take("description");
    let is_untyped = schema.is_sure() && schema.members().is_some_and(|keywords| keywords.is_empty());
    if is_untyped || (mapping != Mapping::Smolagents && is_literal(bare)) {
        schema = Node::typed(if mapping == Mapping::SemanticKernel { "object" } else { "string" }, bare.place);
    }
    let text = notes.into_iter().find(|note| matches!(note.kind, Kind::Text(_)));
    (schema.with("description", text.map(|text| evaluator.data(text))), takes_none)
}

fn is_literal(annotation: Value<'_>) -> bool {
    let inner = match annotation.term() {
        Some(Term::Union(left, _)) => *left,
        _ => annotation.type_argument().filter(|_| annotation.last_name() == "Optional").unwrap_or(annotation),
    };
    inner.last_name() == "Literal"
}

/// Turns `T | None` into `T`. False for any other schema.
fn drop_null(schema: &mut Node) -> bool {
    let Some(Node { data: Data::List(branches), .. }) = schema.get("anyOf") else { return false };
    let [Node { data: Data::Object(inner), doubt, .. }, null] = &branches[..] else { return false };
    let (inner, doubt) = (inner.clone(), doubt.clone());
    let is_optional = null.type_name() == Some("null");
    if is_optional {
        schema.take("anyOf");
        schema.set_all(inner);
        schema.cast_doubt(doubt);
    }
    is_optional
}

/// A default of `None` goes with it, since the function does take that, and no rule should blame it.
pub(crate) fn drop_null_of_optional_parameters(schema: &mut Node) {
    let Some(properties) = schema.members().and_then(|keywords| keywords.get_mut("properties")?.members()) else {
        return;
    };
    for property in properties.values_mut().filter(|property| property.get("default").is_some()) {
        if drop_null(property) && property.get("default").is_some_and(|default| default.json().is_null()) {
            property.take("default");
        }
    }
}

/// The Claude Agent SDK's dict from names to types, all of which are required, or a `TypedDict`.
pub(crate) fn of_claude_input<'a>(evaluator: &mut Evaluator<'a>, input: Value<'a>) -> Node {
    let mut properties = Properties::new(input.place);
    let scope = evaluator.top_level_of(input.place.file);
    let Some(class) = input.class() else {
        for (name, field) in input.fields() {
            // Whatever it does not know is a string, even a schema that is written out.
            let schema = match scope.filter(|_| !field.value.is_record() && field.value.text().is_none()) {
                Some(scope) => of_type(evaluator, field.value, scope, Mapping::ClaudeAgents).0,
                None => Node::typed("string", field.key_place),
            };
            properties.add(name, schema.at(field.key_place), field.value.absence().map_or(Ok(true), Err));
        }
        properties.leave_open(input.openness());
        return properties.schema();
    };
    let is_total = class.keywords.get("total").is_none_or(|flag| evaluator.truth(flag.value).likely != Some(false));
    for attribute in class.attributes().into_iter().filter(|_| class.derives_from("TypedDict")) {
        let Some(written) = attribute.annotation else { continue };
        let annotation = evaluator.eval(written, attribute.scope);
        let is_required = annotation.last_name() == "Required" || (is_total && annotation.last_name() != "NotRequired");
        let (schema, _) = of_type(evaluator, annotation, attribute.scope, Mapping::ClaudeAgents);
        properties.add(attribute.name, schema.at(attribute.place), Ok(is_required));
    }
    properties.schema()
}
