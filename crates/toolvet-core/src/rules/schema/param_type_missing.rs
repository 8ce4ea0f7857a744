use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::tool::spelled;
use crate::finding::fix::{Fix, Safety};
use crate::finding::meta::{Cost, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::language::words::has_phrase;
use crate::schema::{self, Types};
use crate::syntax::json::Json;
use crate::syntax::pointer;

pub(crate) const META: Meta = Meta {
    id: "param-type-missing",
    severity: Severity::Warn,
    summary: "A parameter with no `type`.",
    why: "A number, list or object then tends to arrive as a string, and some providers refuse the schema. It is only \
          advice where `enum` or `const` implies the type, which is then safe to state. A text that says that any value \
          will do is believed.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"state": {"enum": ["open", "paid"]}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"state": {"enum": ["open", "paid"], "type": "string"}}}}"#,
    ),
    fixes: &[Safety::Safe, Safety::Unsafe],
    cost: Cost::Within(&["parameters-untyped"]),
    ..Meta::USUAL
};

rule!(ParamTypeMissing {});

impl Rule for ParamTypeMissing {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for param in subject.params().iter().filter(|param| param.types.is_empty()) {
            let name = code(&param.path);
            let fix = give_type(subject, param.schema, &param.pointer, &name);
            let is_implied = param.listed || param.has_parts;
            let is_dangling = param.schema.has("$ref") && subject.outline.resolver.follow(param.schema).is_none();
            let is_misspelt =
                subject.outline.resolver.facets(param.schema).any(|facet| facet.has("type") || facet.has("not"));
            if fix.is_some()
                || (param.schema.is_object()
                    && !is_implied
                    && !is_dangling
                    && !is_misspelt
                    && !takes_anything(param.description))
            {
                let is_wrapped_twice =
                    param.path == "properties" && param.schema.children().all(|child| child.has("type"));
                let help = match is_wrapped_twice {
                    true => "a whole schema seems to stand where its `properties` belong: take one level out",
                    false => "give it one, or list each type that it takes",
                };
                // A described `value` is most often meant to take anything, as a setting's does.
                let may_be_meant = param.name == "value" && !param.description.is_empty() && fix.is_none();
                // A model sends a string unless it is told otherwise.
                let is_said_to_be_text = subject
                    .docstring()
                    .iter()
                    .any(|said| said.name == param.name && said.note.split(',').next() == Some("str"));
                findings
                    .report(&param.pointer, format!("{name} has no `type`"))
                    .severity(if is_implied || may_be_meant || is_said_to_be_text {
                        Severity::Info
                    } else {
                        Severity::Warn
                    })
                    .param(&param.path)
                    .help(help)
                    .fix(|| fix);
            }
        }
    }
}

fn takes_anything(description: &str) -> bool {
    has_phrase(
        &description.to_lowercase(),
        &["any type", "any value", "any json", "any valid json", "arbitrary json", "any data type", "any kind"],
    )
}

/// A fix that adds `type`. It is safe if `enum` or `const` already implies the type, but a type guessed from other
/// keywords narrows the schema.
pub(crate) fn give_type(subject: &Subject<'_>, schema: &Json, at: &str, what: &str) -> Option<Fix> {
    if !schema.is_object() || schema.has("type") || schema.has("$ref") || schema::branches(schema).next().is_some() {
        return None;
    }
    let listed = schema.list("enum").iter().chain(schema.get("const")).map(Types::of).reduce(Types::or);
    let clues = [
        ("properties", Types::OBJECT),
        ("items", Types::ARRAY),
        ("pattern", Types::STRING),
        ("format", Types::STRING),
        ("maxLength", Types::STRING),
        ("minLength", Types::STRING),
        ("minimum", Types::NUMBER),
        ("maximum", Types::NUMBER),
    ];
    let guessed = || {
        let by_keyword = clues.into_iter().find(|(keyword, _)| schema.has(keyword)).map(|(_, types)| types);
        let by_default = schema
            .field("default")
            .map(Types::of)
            .map(|types| if types == Types::INTEGER { Types::NUMBER } else { types });
        by_default.or(by_keyword)
    };
    let name = listed.or_else(guessed)?.name()?;
    let safety = if listed.is_some() { Safety::Safe } else { Safety::Unsafe };
    Some(Fix::set(
        format!("give {what} the type `{name}`"),
        safety,
        pointer::join(at, "type"),
        spelled(subject.tool, name),
    ))
}

cases![
    param(json!({ "enum": [1, 2] })).advises("").fixes("/type", "integer"),
    param(json!({ "description": "How many." })).warns(""),
    param(json!({ "description": "Any JSON value." })).passes(),
    input(json!({ "properties": { "value": { "description": "What to store." } } })).advises("/properties/value"),
    tool(json!({ "description": "Sorts.\n\nArgs:\n  by (str): A column.", "inputSchema": { "properties": { "by": {} } } }))
        .advises("/inputSchema/properties/by"),
    param(json!({ "default": 3 })).warns("").fixes("/type", "number"),
    param(json!({ "enum": [1, "a"] })).passes(),
];
