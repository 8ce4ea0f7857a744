//! Variables.

use std::cell::{OnceCell, RefCell};

use indexmap::IndexMap;

use crate::eval::Evaluator;
use crate::eval::classes::Class;
use crate::eval::term::Term;
use crate::eval::value::{Place, Value};
use crate::syntax::tree::Expr;
use crate::syntax::{File, Language, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    /// A function's, or a module's.
    Function,
    Block,
    /// The members of a class, which its methods do not see by their bare names.
    Class,
}

pub(crate) struct Scope<'a> {
    pub(crate) file: &'a File,
    pub(crate) parent: Option<&'a Scope<'a>>,
    pub(super) kind: ScopeKind,
    /// The class whose members it holds.
    pub(super) class: OnceCell<&'a Class<'a>>,
    pub(super) variables: RefCell<IndexMap<&'a str, Variable<'a>, foldhash::fast::RandomState>>,
    /// The modules whose every name it has.
    pub(super) imported_whole: RefCell<Vec<Value<'a>>>,
    pub(super) born: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Variable<'a> {
    Set(Value<'a>),
    /// Worked out when it is first read, as a Go package's variables are.
    Lazy(&'a Expr, &'a Scope<'a>),
    /// Worked out each time, as JavaScript's imports and exports are.
    Live(&'a Expr, &'a Scope<'a>),
    /// Python's `global` or `nonlocal`.
    Outer(&'a Scope<'a>),
}

impl<'a> Scope<'a> {
    pub(crate) fn place(&self, span: Span) -> Place<'a> {
        Place { file: self.file, span }
    }

    pub(super) fn language(&self) -> Language {
        self.file.language()
    }

    /// Gives the name a meaning in every branch.
    pub(super) fn define(&self, name: &'a str, variable: Variable<'a>) {
        self.variables.borrow_mut().insert(name, variable);
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.variables.borrow().contains_key(name)
    }

    pub(crate) fn names(&self) -> Vec<&'a str> {
        self.variables.borrow().keys().copied().collect()
    }

    pub(crate) fn outward(&'a self) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), |scope| scope.parent)
    }

    /// Itself, and the scopes around it whose variables it sees.
    fn visible(&'a self) -> impl Iterator<Item = &'a Self> {
        let sees_own_class = self.language() == Language::Python;
        self.outward()
            .filter(move |scope| scope.kind != ScopeKind::Class || (sees_own_class && std::ptr::eq(*scope, self)))
    }

    pub(super) fn of_function(&'a self) -> &'a Self {
        self.outward().find(|scope| scope.kind != ScopeKind::Block).unwrap_or(self)
    }

    pub(super) fn of_module(&'a self) -> &'a Self {
        self.outward().last().unwrap_or(self)
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn scope(&self, file: &'a File, parent: Option<&'a Scope<'a>>, kind: ScopeKind) -> &'a Scope<'a> {
        self.heap.scopes.alloc(Scope {
            file,
            parent,
            kind,
            class: OnceCell::new(),
            variables: RefCell::default(),
            imported_whole: RefCell::default(),
            born: self.branches.guard,
        })
    }

    pub(super) fn inner(&self, scope: &'a Scope<'a>, kind: ScopeKind) -> &'a Scope<'a> {
        self.scope(scope.file, Some(scope), kind)
    }

    /// A variable of this scope alone.
    pub(crate) fn own(&mut self, scope: &'a Scope<'a>, name: &str) -> Option<Value<'a>> {
        let (name, variable) =
            scope.variables.borrow().get_key_value(name).map(|(name, variable)| (*name, *variable))?;
        Some(match variable {
            Variable::Set(value) => value,
            Variable::Outer(outer) => self.own(outer, name)?,
            Variable::Lazy(expr, within) | Variable::Live(expr, within) => {
                // What needs itself is unknown.
                scope.define(name, Variable::Set(within.place(expr.span).unknown()));
                let is_lazy = matches!(variable, Variable::Lazy(..));
                let value = if is_lazy {
                    self.outside_branches(|this| this.eval(expr, within))
                } else {
                    self.eval(expr, within)
                };
                scope.define(name, if is_lazy && self.has_steps() { Variable::Set(value) } else { variable });
                value
            }
        })
    }

    pub(super) fn find(&mut self, scope: &'a Scope<'a>, name: &'a str, place: Place<'a>) -> Option<Value<'a>> {
        let declared = scope.visible().find_map(|scope| self.own(scope, name));
        declared.or_else(|| scope.outward().find_map(|scope| self.through_whole_imports(scope, name, place)))
    }

    pub(crate) fn look_up(&mut self, scope: &'a Scope<'a>, name: &'a str, place: Place<'a>) -> Value<'a> {
        let found = self.find(scope, name, place).or_else(|| self.implicit_name(scope, name, place));
        found.unwrap_or_else(|| self.term(Term::Global(name), place))
    }

    pub(super) fn declare(&mut self, scope: &'a Scope<'a>, name: &'a str, value: Value<'a>) {
        let home = match scope.variables.borrow().get(name) {
            Some(Variable::Outer(outer)) => outer,
            _ => scope,
        };
        self.write_variable(home, name, Some(Variable::Set(value)));
    }

    pub(super) fn assign_name(&mut self, scope: &'a Scope<'a>, name: &'a str, value: Value<'a>) {
        let home = match scope.language() {
            Language::Python => scope.of_function(),
            _ => scope.visible().find(|scope| scope.has(name)).unwrap_or(scope.of_module()),
        };
        self.declare(home, name, value);
    }

    pub(super) fn declare_outer(&mut self, scope: &'a Scope<'a>, name: &'a str, is_global: bool) {
        let owns =
            |outer: &&Scope<'a>| !is_global && matches!(outer.variables.borrow().get(name), Some(Variable::Set(_)));
        let outer = scope.visible().skip(1).find(owns).unwrap_or(scope.of_module());
        if !std::ptr::eq(outer, scope) {
            scope.define(name, Variable::Outer(outer));
        }
    }
}
