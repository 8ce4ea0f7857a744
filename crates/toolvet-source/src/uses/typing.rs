//! Declared types, which may refuse an edit: a new key in an object, or other words in a string.

use super::held::{Held, Part};
use super::index::{Index, Role, listed};
use super::program::{At, Program, last_name};
use crate::syntax::tree::{Expr, Form, Function, Parameter};
use crate::syntax::{Language, Span};

/// Types that take any key, or only wrap another type.
const OPEN_TYPES: [&str; 9] =
    ["any", "unknown", "object", "Record", "string", "Array", "ReadonlyArray", "readonly", "Promise"];

/// Whether the literal stands where a type of the project's own may be expected of it.
pub(super) fn has_closed_type<'a>(program: &mut Program<'a>, literal: At<'a>) -> bool {
    let file = literal.file;
    if literal.language() != Language::JavaScript
        || !file.file.name().rsplit('.').next().is_some_and(|end| end.to_ascii_lowercase().contains("ts"))
    {
        return false;
    }
    let mut at = literal;
    loop {
        if is_closed(program, file, cast_of(at)) {
            return true;
        }
        at = match at.role() {
            Role::Entry(outer, _) | Role::PassedOn(outer) | Role::Spread(outer) => at.to(outer),
            Role::Declared { target, .. } => {
                let declared = of_variable(at, target);
                let is_inferred = !declared.contains(char::is_alphabetic);
                return if is_inferred { takes_later_values(at, target) } else { is_closed(program, file, declared) };
            }
            Role::Returned => {
                let Some(function) = file.scopes[at.scope()].owner.map(|owner| at.to(owner)) else { return true };
                let Form::Function(definition) = &function.expr().kind else { return true };
                let result_type = file.written(definition.head).rsplit_once(')').map_or("", |(_, rest)| rest);
                if is_closed(program, file, result_type) {
                    return true;
                }
                function
            }
            Role::Argument(call, _) => {
                let call = at.to(call);
                let name = last_name(call.expr());
                match name {
                    "map" | "flatMap" | "freeze" | "resolve" => call,
                    "push" | "unshift" | "set" | "add" | "concat" => {
                        return type_of_receiver(call).is_none_or(|declared| is_closed(program, file, declared));
                    }
                    _ => return !program.callees(call).is_empty(),
                }
            }
            Role::Assigned { .. } => return true,
            _ => return false,
        };
    }
}

/// What follows a literal in `{…} as const` or `[…] satisfies Spec[]`.
fn cast_of(at: At<'_>) -> &str {
    let (Form::Object(_, items) | Form::List(items)) = &at.expr().kind else { return "" };
    let after = items.end.map(|end| at.file.written(Span { start: end.bracket + 1, ..at.expr().span }));
    let after = after.unwrap_or_default().trim_start_matches([')', ' ']);
    after.strip_prefix("as ").or(after.strip_prefix("satisfies ")).unwrap_or(after)
}

/// A library's types for tools and schemas take every key that a fix adds.
fn is_closed(program: &Program<'_>, file: &Index<'_>, written_type: &str) -> bool {
    let names =
        written_type.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').filter(|name| !name.is_empty());
    let mut roots = names.map(|name| name.split('.').next().unwrap_or(name));
    written_type.contains('{') || roots.any(|name| !OPEN_TYPES.contains(&name) && !program.is_library(file, name))
}

/// What is written between a variable's name and its value.
pub(super) fn of_variable<'a>(value: At<'a>, target: &Expr) -> &'a str {
    let start = target.span.end;
    value.file.written(Span { start, end: value.expr().span.start.max(start) })
}

/// What is written after a parameter's name, up to its default or the next parameter.
pub(super) fn of_parameter<'a>(at: At<'a>, function: &Function, parameter: &Parameter) -> &'a str {
    let start = parameter.target.span.end;
    let after = at.file.written(Span { start, end: function.head.end.max(start) });
    after.split([',', ')', '=']).next().unwrap_or_default()
}

/// False where a string is given to a type that may list its values, such as `Literal["list"]` or `Action`.
pub(super) fn takes_any_words(written_type: &str, held: &Held<'_>) -> bool {
    const OF_ANY_STRING: [&str; 12] = [
        "Any",
        "ClassVar",
        "Final",
        "LiteralString",
        "None",
        "Optional",
        "any",
        "null",
        "str",
        "string",
        "undefined",
        "unknown",
    ];
    let declared = written_type.split('=').next().unwrap_or_default();
    let mut names = declared.split(|c: char| !c.is_alphanumeric()).filter(|name| !name.is_empty());
    !held.is_bare(Part::Words) || names.all(|name| OF_ANY_STRING.contains(&name))
}

/// A variable with no type takes that of its first value, so each later value would need the new key too.
fn takes_later_values(value: At<'_>, target: &Expr) -> bool {
    let file = value.file;
    let line = &file.file.text()[file.file.layout.source.line_range(target.span.start).start..target.span.start];
    let is_written_to = |site: &usize| {
        let mut at = value.to(*site);
        while let Role::Owner(outer) = at.role() {
            at = at.to(outer);
        }
        match at.role() {
            Role::Callee(_) => matches!(last_name(at.expr()), "push" | "unshift" | "splice" | "concat" | "fill"),
            role => matches!(role, Role::Unused),
        }
    };
    let is_variable = ["let", "var"].iter().any(|word| line.trim_end().ends_with(word));
    is_variable || target.name().is_some_and(|name| listed(&file.names, name).iter().any(is_written_to))
}

/// The type that the variable before a method is declared with, where there is just one such variable.
fn type_of_receiver(call: At<'_>) -> Option<&str> {
    let Form::Call(callee, _) = &call.expr().kind else { return None };
    let Form::Member(receiver, _) = &callee.kind else { return None };
    let name = receiver.name()?;
    match listed(&call.file.declarations, name) {
        &[site] => match call.to(site).role() {
            Role::Declared { target, .. } => {
                Some(of_variable(call.to(site), target)).filter(|declared| declared.contains(':'))
            }
            _ => None,
        },
        _ => None,
    }
}
