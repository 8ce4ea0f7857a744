//! The call or the object that defines a tool, and what a program does with the tool that it gives.

use super::flow::Tracer;
use super::held::{Held, Part};
use super::index::{Argument, Role, TOP_LEVEL, listed};
use super::program::{At, last_name};
use crate::syntax::tree::{Expr, Form, Item, Key};

/// The members through which a framework's tool gives its text back.
const TEXT_MEMBERS: [&str; 2] = ["description", "Description"];
/// Those through which it checks data against its schema.
const SCHEMA_MEMBERS: [&str; 7] =
    ["args_schema", "ainvoke", "execute", "inputSchema", "invoke", "parameters", "schema"];

impl<'a> Tracer<'a> {
    /// `at` is a part of a definition. False if the program reads that part back from the tool.
    pub(super) fn is_not_read_back(&mut self, at: At<'a>, part: Part) -> bool {
        let Some(name) = tool_variable(at) else { return true };
        let members: &[&str] = if part == Part::Words { &TEXT_MEMBERS } else { &SCHEMA_MEMBERS };
        self.program.files_with(name, at.language()).into_iter().all(|file| {
            let mut unseen = listed(&file.unseen_reads, name).iter().filter_map(|read| read.member);
            let uses = listed(&file.names, name).iter().chain(listed(&file.members, name));
            let mut reads = uses.filter_map(|&site| match file.sites[site].role {
                Role::Owner(member) if members.contains(&last_name(file.sites[member].expr)) => {
                    Some(At { file, site: member })
                }
                _ => None,
            });
            !unseen.any(|member| members.contains(&member))
                && reads.all(|read| part == Part::Words && self.follow(read, &Held::bare(part)))
        })
    }
}

/// The name that the result of the outermost call around `at` is kept under.
fn tool_variable(mut at: At<'_>) -> Option<&str> {
    loop {
        at = match at.role() {
            Role::Declared { target, .. } | Role::Assigned { target, .. } | Role::Decorator(target) => {
                return target.name();
            }
            Role::Exported(name) => return Some(name),
            Role::Argument(outer, _) | Role::Callee(outer) | Role::Owner(outer) | Role::Entry(outer, _) => at.to(outer),
            _ => return None,
        };
    }
}

/// Whether a tool's options stand in a helper or a loop that may also make tools which were not seen.
///
/// A hint that suits the known ones may be untrue of those.
pub(super) fn may_serve_other_tools(options: At<'_>) -> bool {
    let mut naming = Vec::from_iter(name_among(options.expr()));
    if let Role::Callee(call) | Role::Argument(call, Argument::Position(Some(1..))) = options.role()
        && let Form::Call(_, arguments) = &options.to(call).expr().kind
    {
        naming.extend(arguments.list.first().map(|first| &first.value));
    }
    let file = options.file;
    // Sites are numbered in the order of the walk, so those within an expression follow it.
    let within = |outer: &Expr| {
        let first = file.site_around(outer.span).unwrap_or(options.site);
        let span = outer.span;
        file.sites[first..].iter().take_while(move |site| span.holds(site.expr.span))
    };
    let mut names = naming.into_iter().flat_map(within).filter_map(|site| Some((site.expr.name()?, site.scope)));
    names.any(|(name, scope)| {
        let home = file.home_of(name, scope);
        let is_fixed = matches!(name, "self" | "this" | "cls")
            || file.imports.contains_key(name)
            || file.definitions.contains_key(name);
        file.scopes[home].loop_variables.contains(name) || (home != TOP_LEVEL && !is_fixed)
    })
}

/// What gives the tool its name: the entry `name`, or else a call's first argument.
fn name_among(options: &Expr) -> Option<&Expr> {
    let (Form::Object(_, items) | Form::Call(_, items)) = &options.kind else { return None };
    let is_name = |item: &&Item| match &item.key {
        Key::Name(key, _) => key.eq_ignore_ascii_case("name"),
        Key::Computed(key) => key.constant() == Some("name"),
        _ => false,
    };
    let first = items.list.first().filter(|first| matches!(first.key, Key::None));
    items.list.iter().find(is_name).or(first).map(|item| &item.value)
}
