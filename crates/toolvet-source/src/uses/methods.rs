//! Follows a value through the built-in methods of strings, lists, maps and schemas.

use super::flow::Tracer;
use super::held::{Held, Part, Step};
use super::index::Argument;
use super::program::At;
use crate::syntax::Language;
use crate::syntax::tree::{Expr, Form};

/// Their result is the string, somewhat changed.
const OF_STRINGS: [&str; 17] = [
    "capitalize",
    "concat",
    "format",
    "join",
    "lower",
    "lstrip",
    "replace",
    "replaceAll",
    "rstrip",
    "strip",
    "toLowerCase",
    "toString",
    "toUpperCase",
    "trim",
    "trimEnd",
    "trimStart",
    "upper",
];
/// Their result is another schema, and they check no data.
const OF_SCHEMAS: [&str; 20] = [
    "array",
    "default",
    "describe",
    "extend",
    "loose",
    "merge",
    "meta",
    "model_json_schema",
    "nullable",
    "nullish",
    "omit",
    "optional",
    "or",
    "partial",
    "passthrough",
    "pick",
    "required",
    "schema",
    "strict",
    "toJSONSchema",
];
/// They only change the container, or tell of its keys.
const WRITERS: [&str; 11] =
    ["add", "append", "clear", "delete", "extend", "has", "insert", "keys", "push", "set", "update"];
/// Their result is the same container, or a copy of it.
const COPIERS: [&str; 8] = ["concat", "copy", "dict", "model_dump", "reverse", "slice", "bind", "toReversed"];
/// They call a function with each value.
const VISITORS: [&str; 10] =
    ["every", "filter", "find", "findIndex", "flatMap", "forEach", "map", "some", "sort", "toSorted"];
const READERS: [&str; 10] = ["at", "entries", "flat", "get", "items", "join", "pop", "setdefault", "shift", "values"];

pub(super) fn is_built_in(name: &str) -> bool {
    [&COPIERS[..], &VISITORS, &READERS].iter().any(|names| names.contains(&name))
        || matches!(
            name,
            "includes" | "indexOf" | "index" | "count" | "reduce" | "toString" | "model_dump_json" | "json"
        )
}

impl<'a> Tracer<'a> {
    /// `call` runs the method `member` of the value.
    pub(super) fn method(&mut self, member: At<'a>, call: At<'a>, name: &str, held: &Held<'a>) -> bool {
        let Some(outermost) = held.outermost() else {
            let methods: &[&str] = match held.part {
                Part::Words => &OF_STRINGS,
                Part::Constraint => &OF_SCHEMAS,
                Part::NewValue => &[],
            };
            return methods.contains(&name) && self.follow(call, held);
        };
        let is_list = matches!(outermost, Step::Item(_));
        match name {
            // The module is still to come, and goes to a callback.
            "then" => false,
            _ if matches!(outermost, Step::Export(_)) || outermost == Step::Key(Some(name)) => {
                self.follow_read(member, held.read(Some(name)))
            }
            _ if COPIERS.contains(&name) => self.follow(call, &held.reordered()),
            _ if outermost == Step::Result => false,
            _ if WRITERS.contains(&name) => outermost != Step::NewKey || !matches!(name, "keys" | "has"),
            _ if VISITORS.contains(&name) => self.visited_by(call, name, held),
            "get" | "pop" | "setdefault" | "at" | "shift" => {
                self.follow_read(call, held.read(first_argument(call).and_then(Expr::constant)))
            }
            "values" => self.follow(call, &held.as_list()),
            "items" | "entries" => self.follow(call, &held.as_pair().within(Step::Item(None))),
            "flat" if matches!(held.unwrapped().outermost(), Some(Step::Item(_))) => {
                self.follow(call, &held.unwrapped().as_list())
            }
            "flat" => self.follow(call, &held.reordered()),
            "join" => held.unwrapped().is_bare(Part::Words) && self.follow(call, &held.unwrapped()),
            // In JavaScript, this is a function under another key, such as a tool's handler.
            _ if call.language() == Language::JavaScript && !is_list && !is_built_in(name) => {
                self.follow_read(member, held.read(Some(name)))
            }
            _ => false,
        }
    }

    /// The value is in a list or a map whose method calls a function with each item.
    fn visited_by(&mut self, call: At<'a>, name: &str, held: &Held<'a>) -> bool {
        let Some(visitor) = first_argument(call) else { return self.follow(call, &held.reordered()) };
        let definitions = match visitor.name() {
            Some(name) => super::index::listed(&call.file.definitions, name).to_vec(),
            None => Vec::from_iter(call.file.site_around(visitor.span)),
        };
        let given = |position: usize| match (name, position) {
            ("sort" | "toSorted", _) | (_, 0) => Some(held.unwrapped()),
            (_, 2) => Some(held.clone()),
            _ => None,
        };
        let takes_it_harmlessly = |site: &usize| {
            let at = call.to(*site);
            let Form::Function(function) = &at.expr().kind else { return visitor.name() == Some("Boolean") };
            (0..3).all(|position| {
                given(position).is_none_or(|given| {
                    self.given_to_function(at, function, Argument::Position(Some(position)), &given)
                })
            })
        };
        let is_known = !definitions.is_empty() || visitor.name() == Some("Boolean");
        is_known
            && definitions.iter().all(takes_it_harmlessly)
            && match name {
                "find" => self.follow(call, &held.unwrapped()),
                "filter" | "sort" | "toSorted" => self.follow(call, &held.reordered()),
                _ => true,
            }
    }

    /// False also where the method is no built-in one.
    pub(super) fn given_to_built_in_method(
        &mut self,
        call: At<'a>,
        receiver: &'a Expr,
        name: &str,
        argument: Argument<'a>,
        held: &Held<'a>,
    ) -> bool {
        let is_result = held.outermost() == Some(Step::Result);
        let stored = match (name, argument) {
            ("map", _) if is_result => return self.attempt(|tracer| tracer.follow(call, &held.as_list())),
            ("flatMap", _) if is_result => {
                return self.attempt(|tracer| tracer.method(call, call, "flat", &held.as_list()));
            }
            ("forEach", _) if is_result => return true,
            ("push" | "append" | "unshift" | "add", Argument::Position(_)) => held.within(Step::Item(None)),
            ("push" | "unshift", Argument::Spread) | ("extend" | "update", Argument::Position(_)) => held.reordered(),
            ("set" | "setdefault", Argument::Position(Some(1))) => {
                held.within(Step::Key(first_argument(call).and_then(Expr::constant)))
            }
            _ => return false,
        };
        self.attempt(|tracer| tracer.store(call.file, call.scope(), receiver, &stored))
    }
}

fn first_argument(call: At<'_>) -> Option<&Expr> {
    let Form::Call(_, arguments) = &call.expr().kind else { return None };
    arguments.list.first().map(|first| &first.value)
}
