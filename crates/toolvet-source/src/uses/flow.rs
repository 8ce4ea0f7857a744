//! Follows a value from one expression to the next. Each function says whether all of its paths end in a tool.

use foldhash::HashSet;
use indexmap::IndexSet;

use super::held::{Held, Part, Read, Step};
use super::index::{Role, listed};
use super::program::{At, Program, last_name};
use crate::limits;
use crate::syntax::Language;
use crate::syntax::tree::{Expr, Form, Statement, Visits};

/// A value that is wrapped more often than this is in a loop.
const MOST_LEVELS: usize = 24;
/// Decorators with which a function's parameters check data for something other than a tool.
const OTHER_CHECKERS: [&str; 14] = [
    "api_route",
    "beartype",
    "command",
    "delete",
    "get",
    "patch",
    "post",
    "prompt",
    "put",
    "resource",
    "route",
    "typechecked",
    "validate_arguments",
    "validate_call",
];

/// An expression, by its address, with what it holds.
type Visit<'a> = (usize, Held<'a>);

pub(super) struct Tracer<'a> {
    pub(super) program: Program<'a>,
    /// Those of the question at hand.
    visited: IndexSet<Visit<'a>>,
    harmless: HashSet<Visit<'a>>,
    used_elsewhere: HashSet<Visit<'a>>,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(program: Program<'a>) -> Self {
        Self { program, visited: IndexSet::new(), harmless: HashSet::default(), used_elsewhere: HashSet::default() }
    }

    pub(super) fn ends_only_in_tools(&mut self, at: At<'a>, held: Held<'a>) -> bool {
        let is_harmless = self.follow(at, &held);
        // A visit that was met again was taken as harmless, which holds only if the whole answer does.
        let visited = self.visited.drain(..);
        self.harmless.extend(visited.filter(|_| is_harmless));
        is_harmless
    }

    pub(super) fn follow(&mut self, at: At<'a>, held: &Held<'a>) -> bool {
        let visit = (std::ptr::from_ref(at.expr()).addr(), held.clone());
        let is_past_limits = held.steps.len() > MOST_LEVELS || self.visited.len() > limits::USES;
        if is_past_limits || self.used_elsewhere.contains(&visit) {
            return false;
        }
        if self.harmless.contains(&visit) || !self.visited.insert(visit.clone()) {
            return true;
        }
        let is_harmless = self.follow_role(at, held);
        self.used_elsewhere.extend((!is_harmless).then_some(visit));
        is_harmless
    }

    /// Tries one reading of a call, where another is tried if this one fails.
    pub(super) fn attempt(&mut self, follow: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = self.visited.len();
        let is_harmless = follow(self);
        if !is_harmless {
            self.visited.truncate(before);
        }
        is_harmless
    }

    fn follow_role(&mut self, at: At<'a>, held: &Held<'a>) -> bool {
        match at.role() {
            _ if is_repeated_by_go(at) => false,
            Role::Unused | Role::Decorator(_) => true,
            Role::Other => false,
            // Rewording a string does not change whether it is truthy. Adding a key changes a test of that key.
            Role::Tested => !held.is_bare(Part::NewValue),
            Role::Searched => matches!(held.outermost(), Some(Step::Key(_))),
            Role::PassedOn(outer) => self.follow(at.to(outer), held),
            Role::Joined(outer) => self.joined(at.to(outer), held),
            Role::Entry(outer, step) => {
                !is_read_by_own_method(at.to(outer), step) && self.follow(at.to(outer), &held.within(step))
            }
            Role::Spread(outer) => self.spread(at.to(outer), held),
            Role::Owner(outer) => self.accessed(at.to(outer), held),
            Role::Subscript(outer) => self.subscript(at.to(outer), held),
            Role::Callee(call) => match held.outermost() {
                Some(Step::Result) => self.follow(at.to(call), &held.unwrapped()),
                // An instance has what its class has.
                Some(Step::Export(_)) => self.follow(at.to(call), held),
                outermost => outermost == Some(Step::Key(Some("__doc__"))),
            },
            Role::Argument(call, argument) => self.argument(at.to(call), argument, held),
            Role::Declared { target, decorators } => self.declared(at, target, decorators, held),
            Role::Assigned { target, assignment } => {
                self.bind(at, target, held) && self.follow(at.to(assignment), held)
            }
            Role::Default { target, scope } => self.bind_in(at.file, scope, target, held),
            // In Go, this is the name of an import whose names are all taken in.
            Role::Named(".") | Role::ImportedWhole => self.imported_whole(at, held),
            Role::Named(name) => self.variable(at.file, at.scope(), name, held),
            Role::Exported(name) => self.exported(at.file, name, held),
            Role::Iterated { target, takes } => self.iterated(at, target, takes, held),
            Role::Returned => self.returned(at, held),
            Role::ParameterType(function) => {
                matches!(held.outermost(), Some(Step::Export(_)))
                    || (held.is_bare(Part::Constraint)
                        && !checks_other_data(at.to(function))
                        && self.is_not_read_back(at.to(function), held.part))
            }
            Role::VariableType => {
                let scope = &at.file.scopes[at.scope()];
                scope
                    .owner
                    .filter(|_| scope.is_class)
                    .is_none_or(|class| !has_methods(at.to(class)) && self.follow(at.to(class), held))
            }
            Role::Base(subclass) => self.follow(at.to(subclass), held),
            Role::Docstring(owner) => {
                self.docstring(at.to(owner), held) && self.is_not_read_back(at.to(owner), held.part)
            }
        }
    }

    pub(super) fn follow_read(&mut self, at: At<'a>, read: Read<'a>) -> bool {
        match read {
            Read::SomethingElse => true,
            Read::Holder(held) => self.follow(at, &held),
            Read::Derived => false,
        }
    }

    fn joined(&mut self, outer: At<'a>, held: &Held<'a>) -> bool {
        let joins_lists =
            matches!(outer.expr().kind, Form::Binary(..)) && matches!(held.outermost(), Some(Step::Item(_)));
        (joins_lists || held.is_bare(Part::Words)) && self.follow(outer, &held.reordered())
    }

    fn spread(&mut self, outer: At<'a>, held: &Held<'a>) -> bool {
        match (&outer.expr().kind, held.outermost()) {
            (Form::List(_), Some(Step::Item(_))) => self.follow(outer, &held.reordered()),
            (Form::List(_), _) => false,
            _ => self.follow(outer, held),
        }
    }

    /// `access` is a member or an index of the value.
    fn accessed(&mut self, access: At<'a>, held: &Held<'a>) -> bool {
        match (&access.expr().kind, access.role()) {
            (Form::Member(_, name), Role::Callee(call)) => self.method(access, access.to(call), name, held),
            (Form::Member(_, name), _) => self.follow_read(access, held.read(Some(name))),
            (Form::Index(_, keys), _) => match (keys.first().map(|key| &key.kind), held.outermost()) {
                (Some(&Form::Number(asked)), Some(Step::Item(Some(own)))) if asked >= 0.0 && asked != own as f64 => {
                    true
                }
                _ => self.follow_read(access, held.read(keys.first().and_then(Expr::constant))),
            },
            _ => false,
        }
    }

    /// Only Python's types take a value in brackets without looking it up.
    fn subscript(&mut self, outer: At<'a>, held: &Held<'a>) -> bool {
        let name = last_name(outer.expr());
        match held.part {
            _ if outer.language() != Language::Python => false,
            Part::Words if name == "Annotated" => held.steps.is_empty(),
            Part::Words if name != "Literal" => false,
            _ => self.follow(outer, &Held::bare(Part::Constraint)),
        }
    }

    fn iterated(&mut self, at: At<'a>, target: &'a Expr, takes: Visits, held: &Held<'a>) -> bool {
        match (held.outermost(), takes) {
            (Some(Step::Item(_) | Step::Key(_)), Visits::Keys) => true,
            (Some(Step::Key(_)), Visits::Items) if at.language() == Language::Python => true,
            (Some(Step::Item(_)), Visits::Items) => self.bind(at, target, &held.unwrapped()),
            (Some(Step::Item(_) | Step::Key(_)), _) => self.bind(at, target, &held.as_pair()),
            _ => false,
        }
    }

    fn returned(&mut self, at: At<'a>, held: &Held<'a>) -> bool {
        let Some(function) = at.file.scopes[at.scope()].owner.map(|owner| at.to(owner)) else { return false };
        // A function that nothing names is called from outside, or by a computed name. Only a definition may go there.
        let is_accounted_for = super::calls::is_under_describing_key(held) || self.program.is_named_elsewhere(function);
        is_accounted_for
            && self.follow(function, &if is_getter(function) { held.clone() } else { held.within(Step::Result) })
    }
}

/// A JavaScript object's methods reach its keys through `this`.
fn is_read_by_own_method(object: At<'_>, step: Step<'_>) -> bool {
    let Step::Key(key) = step else { return false };
    let uses = listed(&object.file.names, "this").iter().map(|&site| object.to(site));
    let is_of_the_object = |this: &At<'_>| {
        let owner = this.file.scopes[this.scope()].owner;
        object.expr().span.holds(this.expr().span) && owner.is_some_and(|owner| owner > object.site)
    };
    uses.filter(is_of_the_object).any(|this| match this.role() {
        Role::Owner(access) => key.is_none_or(|key| last_name(this.to(access).expr()) == key),
        _ => true,
    })
}

fn decorators_of(function: At<'_>) -> &[Expr] {
    if let Role::Declared { decorators, .. } = function.role() { decorators } else { &[] }
}

fn checks_other_data(function: At<'_>) -> bool {
    // A model's instance can make others.
    [".model_validate", ".parse_obj", ".__class__("].iter().any(|call| function.written().contains(call))
        || decorators_of(function).iter().any(|decorator| OTHER_CHECKERS.contains(&last_name(decorator)))
}

fn is_getter(function: At<'_>) -> bool {
    let before_parameters = function.written().split('(').next().unwrap_or_default();
    before_parameters.split_whitespace().rev().skip(1).any(|word| word == "get")
        || decorators_of(function).iter().any(|decorator| last_name(decorator).ends_with("property"))
}

/// A method may make more instances, through `cls`.
pub(super) fn has_methods(class: At<'_>) -> bool {
    let Form::Class(definition) = &class.expr().kind else { return false };
    definition.body.iter().any(
        |statement| matches!(statement, Statement::Decorated { value, .. } if matches!(value.kind, Form::Function(_))),
    )
}

/// In Go's `const (…)`, a name with no value repeats the value above it.
fn is_repeated_by_go(at: At<'_>) -> bool {
    if at.language() != Language::Go || !matches!(at.role(), Role::Exported(_) | Role::Declared { .. }) {
        return false;
    }
    let later_lines = at.file.file.text()[at.expr().span.end..].lines().skip(1);
    let next = later_lines.map(|line| line.split("//").next().unwrap_or(line).trim()).find(|line| !line.is_empty());
    next.is_some_and(|line| {
        line.chars().all(|c| c.is_alphanumeric() || c == '_') && !["return", "break", "continue"].contains(&line)
    })
}
