//! Follows a value into a variable or a field, and on to each place that reads it.

use super::flow::Tracer;
use super::held::{Held, Part, Read, Step};
use super::index::{Index, Role, ScopeId, TOP_LEVEL, UnseenRead, listed};
use super::program::{At, last_name};
use crate::syntax::Language;
use crate::syntax::tree::{Expr, Form, Item, Key};

/// Decorators that give what a function returns to nobody but its callers.
const PLAIN_DECORATORS: [&str; 7] =
    ["staticmethod", "classmethod", "property", "cached_property", "cache", "lru_cache", "override"];

impl<'a> Tracer<'a> {
    pub(super) fn declared(&mut self, at: At<'a>, target: &'a Expr, decorators: &[Expr], held: &Held<'a>) -> bool {
        let keeps_result =
            |decorator| PLAIN_DECORATORS.contains(&last_name(decorator)) || last_name(decorator) == "list_tools";
        if !held.is_bare(Part::Constraint) && !decorators.iter().all(keeps_result) {
            return false;
        }
        if !at.expr().is_definition() && !super::typing::takes_any_words(super::typing::of_variable(at, target), held) {
            return false;
        }
        let scope = &at.file.scopes[at.scope()];
        match (target.name(), scope.owner.filter(|_| scope.is_class)) {
            (Some(name), Some(class)) => {
                // An enum, a model or a data class hands its values out in many ways.
                let is_data = !at.expr().is_definition() && is_extended_by_python(at.to(class));
                !is_data
                    && self.reads_in(at.file, at.scope(), name, held)
                    && self.field(at.language(), name, held)
                    && (at.expr().is_definition() || self.follow(at.to(class), &held.within(Step::Export(name))))
            }
            _ => self.bind(at, target, held),
        }
    }

    /// Gives the value to a name, a pattern or a field, which stands in the scope of `at`.
    pub(super) fn bind(&mut self, at: At<'a>, target: &'a Expr, held: &Held<'a>) -> bool {
        self.bind_in(at.file, at.scope(), target, held)
    }

    pub(super) fn bind_in(&mut self, file: &'a Index<'a>, scope: ScopeId, target: &'a Expr, held: &Held<'a>) -> bool {
        match &target.kind {
            Form::Name(name) => self.variable(file, file.home_of(name, scope), name, held),
            // The gap in `[, second]`.
            Form::Undefined => true,
            Form::Assign(inner, _) => self.bind_in(file, scope, inner, held),
            Form::List(parts) => {
                let Some(Step::Item(position)) = held.outermost() else { return false };
                let position = position.filter(|_| parts.list.iter().all(|part| matches!(part.key, Key::None)));
                let bind_part = |(index, part): (usize, &'a Item)| match part.key {
                    Key::None if position.is_some_and(|own| own != index) => true,
                    Key::None => self.bind_in(file, scope, &part.value, &held.unwrapped()),
                    _ => self.bind_in(file, scope, &part.value, &held.reordered()),
                };
                parts.list.iter().enumerate().all(bind_part)
            }
            Form::Object(_, parts) => parts.list.iter().all(|part| {
                let read = match &part.key {
                    Key::Name(key, _) => held.read(Some(key)),
                    Key::Computed(key) => held.read(key.constant()),
                    _ => Read::Holder(held.clone()),
                };
                match read {
                    Read::Holder(inner) => self.bind_in(file, scope, &part.value, &inner),
                    other => matches!(other, Read::SomethingElse),
                }
            }),
            Form::Member(..) | Form::Index(..) => self.store(file, scope, target, held),
            _ => false,
        }
    }

    /// `place` now holds the value, because something was stored in it.
    pub(super) fn store(&mut self, file: &'a Index<'a>, scope: ScopeId, place: &'a Expr, held: &Held<'a>) -> bool {
        match (&place.kind, held.outermost()) {
            _ if matches!(file.written(place.span), "exports" | "module.exports") => self.common_exports(file, held),
            (Form::Member(owner, key), _) => self.store(file, scope, owner, &held.within(Step::Key(Some(key)))),
            (Form::Index(owner, keys), _) => {
                self.store(file, scope, owner, &held.within(Step::Key(keys.first().and_then(Expr::constant))))
            }
            (Form::Name(name), Some(Step::Key(Some(key)))) if matches!(&**name, "this" | "self" | "cls") => {
                let class = file.outward(scope).map(|scope| &file.scopes[scope]).find(|scope| scope.is_class);
                let instances = class.and_then(|class| class.owner).map(|site| At { file, site });
                self.field(file.file.language(), key, &held.unwrapped())
                    && instances.is_some_and(|class| self.follow(class, &held.unwrapped().within(Step::Export(key))))
            }
            (Form::Name(name), _) => {
                let home = file.home_of(name, scope);
                let is_only_name =
                    file.scopes[home].declared.contains(&**name) && !file.scopes[home].aliases.contains(&**name);
                is_only_name && self.variable(file, home, name, held)
            }
            _ => false,
        }
    }

    pub(super) fn variable(&mut self, file: &'a Index<'a>, home: ScopeId, name: &'a str, held: &Held<'a>) -> bool {
        let is_exported = home == TOP_LEVEL && file.file.language() == Language::Python;
        self.reads_in(file, home, name, held) && (!is_exported || self.exported(file, name, held))
    }

    /// Follows each read of the variable in its own file.
    pub(super) fn reads_in(&mut self, file: &'a Index<'a>, home: ScopeId, name: &str, held: &Held<'a>) -> bool {
        let reaches =
            |from: ScopeId| if file.scopes[home].is_class { from == home } else { file.reaches(name, from, home) };
        let takes_something_else = |read: &UnseenRead<'_>| {
            let may_be_a_method = |member| super::methods::is_built_in(member);
            read.member.is_some_and(|member| {
                !may_be_a_method(member) && matches!(held.read(Some(member)), Read::SomethingElse)
            })
        };
        let mut unseen = listed(&file.unseen_reads, name).iter().filter(|read| reaches(read.scope));
        let mut seen = listed(&file.names, name).iter().map(|&site| At { file, site }).filter(|at| reaches(at.scope()));
        !file.reflects && unseen.all(takes_something_else) && seen.all(|at| self.follow(at, held))
    }

    /// The types of instances are not known, so each read of a member with this name counts.
    pub(super) fn field(&mut self, language: Language, name: &str, held: &Held<'a>) -> bool {
        self.program.files_with(name, language).into_iter().all(|file| self.members_in(file, name, held))
    }

    pub(super) fn members_in(&mut self, file: &'a Index<'a>, name: &str, held: &Held<'a>) -> bool {
        !file.unseen_members.contains(name)
            && listed(&file.members, name).iter().all(|&site| self.follow(At { file, site }, held))
    }
}

/// Whether a Python class has a base or a decorator.
fn is_extended_by_python(class: At<'_>) -> bool {
    let has_bases = matches!(&class.expr().kind, Form::Class(definition) if !definition.bases.is_empty());
    let has_decorators = matches!(class.role(), Role::Declared { decorators, .. } if !decorators.is_empty());
    class.language() == Language::Python && (has_bases || has_decorators)
}
