//! TypeScript refuses an object literal that has a key which its type does not name.

use super::index::{Index, Role};
use super::program::{At, Program};
use crate::syntax::tree::Form;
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
    let between = |start: usize, end: usize| file.written(Span { start, end: end.max(start) });
    let mut at = literal;
    loop {
        if is_closed(program, file, cast_of(at)) {
            return true;
        }
        at = match at.role() {
            Role::Entry(outer, _) | Role::PassedOn(outer) | Role::Spread(outer) => at.to(outer),
            Role::Declared { target, .. } => {
                return is_closed(program, file, between(target.span.end, at.expr().span.start));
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
                let name = super::program::last_name(call.expr());
                match name {
                    "map" | "flatMap" | "freeze" | "resolve" => call,
                    _ => {
                        return matches!(name, "push" | "unshift" | "set" | "add" | "concat")
                            || !program.callees(call).is_empty();
                    }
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
