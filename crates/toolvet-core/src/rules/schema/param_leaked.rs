use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::fix::{Fix, Safety, Step};
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::schema::Types;
use crate::schema::params::Param;

pub(crate) const META: Meta = Meta {
    id: "param-leaked",
    severity: Severity::Warn,
    summary: "`self`, `ctx`, `kwargs` or their kin, published as a parameter.",
    why: "A framework took the function's own argument for the model's. The model makes a value up, or the call fails \
          without one. One with a description of its own is taken to be meant, but for `self`.",
    example: example(
        r#"{"name": "ping", "inputSchema": {"type": "object", "properties": {"ctx": {"type": "string"}}}}"#,
        r#"{"name": "ping", "inputSchema": {"type": "object", "properties": {}}}"#,
    ),
    fixes: &[Safety::Unsafe],
    concern: Concern::Consistency,
    ..Meta::USUAL
};

rule!(ParamLeaked {});

const OF_FRAMEWORKS: [&str; 11] = [
    "self",
    "cls",
    "ctx",
    "kwargs",
    "**kwargs",
    "*args",
    "v__args",
    "run_manager",
    "tool_context",
    "run_context",
    "__class__",
];

/// Whether this is the name of an argument that a framework may supply itself, so that the model never sees it.
pub(crate) fn is_injected(name: &str) -> bool {
    OF_FRAMEWORKS.contains(&name) || matches!(name, "context" | "args")
}

impl Rule for ParamLeaked {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for param in subject
            .params()
            .iter()
            .filter(|param| param.top_level && is_injected(param.name) && is_leaked(param, subject))
        {
            let list = param.required_pointer();
            let steps = [Step::Remove(param.pointer.clone()), Step::Exclude(list, param.name.into())];
            let help = match param.name {
                "self" | "cls" => "register the bound method, not the function",
                name if name.contains("args") => "name each argument in the function's signature",
                _ => "annotate it with the framework's context type, so that it is filled in",
            };
            findings
                .report(
                    &param.pointer,
                    format!(
                        "{} looks like the function's own argument, and no parameter for a model",
                        code(param.name)
                    ),
                )
                .param(&param.path)
                .help(help)
                .fix(|| Some(Fix::new(format!("remove {}", code(param.name)), Safety::Unsafe, steps)));
        }
    }
}

fn is_leaked(param: &Param<'_>, subject: &Subject<'_>) -> bool {
    let in_docstring = subject.docstring().iter().any(|argument| argument.name == param.name);
    let is_bare = param.description.is_empty();
    match param.name {
        "self" => param.types != Types::BOOLEAN,
        "context" => {
            is_bare
                && (param.schema.text("title") == Some("context")
                    || param.schema.text("$ref").is_some_and(|target| target.ends_with("/Context")))
        }
        "args" => {
            is_bare
                && !in_docstring
                && !param.has_parts
                && subject.params().iter().take(200).any(|other| other.name == "kwargs")
        }
        "kwargs" => is_bare && !param.has_parts && !(in_docstring && param.types.has(Types::OBJECT)),
        _ => is_bare,
    }
}

cases![
input(json!({ "properties": { "kwargs": { "type": "string" }, "a": {} }, "required": ["a", "kwargs"] })).warns("/properties/kwargs").fixes("/required", ["a"]),
input(json!({ "properties": { "self": {} } })).warns("/properties/self"),
input(json!({ "properties": { "ctx": { "description": "The cluster." }, "context": { "title": "Context" }, "args": { "type": "array" } } })).passes(),
];
