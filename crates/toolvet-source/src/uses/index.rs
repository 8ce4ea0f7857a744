//! One file, seen from each expression: what is done with its value, and in which scope it stands.

mod walk;

use foldhash::{HashMap, HashSet};

use super::held::Step;
use crate::syntax::tree::{Expr, Visits};
use crate::syntax::{File, Span};

/// An index into `Index::sites`.
pub(super) type SiteId = usize;
/// An index into `Index::scopes`.
pub(super) type ScopeId = usize;

pub(super) const TOP_LEVEL: ScopeId = 0;

pub(super) struct Site<'a> {
    pub(super) expr: &'a Expr,
    pub(super) role: Role<'a>,
    pub(super) scope: ScopeId,
}

/// What is done with an expression's value. Each `SiteId` is the expression around it.
#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    /// It is thrown away, or is only written to.
    Unused,
    /// Only its truth counts.
    Tested,
    /// The right side of `in`.
    Searched,
    /// It may be the outer value, as either branch of a choice may.
    PassedOn(SiteId),
    /// A piece of a string, or a side of `+`.
    Joined(SiteId),
    Entry(SiteId, Step<'a>),
    Spread(SiteId),
    /// `a` in `a.b` or `a[b]`.
    Owner(SiteId),
    /// `b` in `a[b]`.
    Subscript(SiteId),
    Callee(SiteId),
    Argument(SiteId, Argument<'a>),
    /// It is given to `target`, after these decorators.
    Declared {
        target: &'a Expr,
        decorators: &'a [Expr],
    },
    Assigned {
        target: &'a Expr,
        assignment: SiteId,
    },
    /// It is given to `target`, in this scope, where nothing else is.
    Default {
        target: &'a Expr,
        scope: ScopeId,
    },
    /// A function declaration or an import gives it this name.
    Named(&'a str),
    Exported(&'a str),
    ImportedWhole,
    Iterated {
        target: &'a Expr,
        takes: Visits,
    },
    /// It decorates the definition that is given to this target.
    Decorator(&'a Expr),
    Returned,
    ParameterType(SiteId),
    VariableType,
    Base(SiteId),
    Docstring(SiteId),
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Argument<'a> {
    /// `None` after a spread.
    Position(Option<usize>),
    Keyword(&'a str),
    Spread,
}

/// The top level, a function or a class. Blocks are not told apart, which only merges more variables.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub(super) parent: ScopeId,
    /// The function or class.
    pub(super) owner: Option<SiteId>,
    pub(super) is_class: bool,
    pub(super) declared: HashSet<&'a str>,
    /// The names that hide an outer variable everywhere in it.
    pub(super) hiding: HashSet<&'a str>,
    pub(super) parameters: HashSet<&'a str>,
    pub(super) loop_variables: HashSet<&'a str>,
    /// The names whose value may have other names too, so that what is stored in it cannot be followed.
    pub(super) aliases: HashSet<&'a str>,
}

/// A variable that is read in code which our tree leaves out, such as a type.
pub(super) struct UnseenRead<'a> {
    pub(super) scope: ScopeId,
    pub(super) member: Option<&'a str>,
}

/// What a name was imported from.
#[derive(Clone, Copy)]
pub(super) struct Import<'a> {
    pub(super) module: &'a str,
    pub(super) member: Option<&'a str>,
}

type ByName<'a, T> = HashMap<&'a str, Vec<T>>;

pub(super) struct Index<'a> {
    pub(super) file: &'a File,
    pub(super) sites: Vec<Site<'a>>,
    pub(super) scopes: Vec<Scope<'a>>,
    pub(super) names: ByName<'a, SiteId>,
    /// `a.name` and `a["name"]`.
    pub(super) members: ByName<'a, SiteId>,
    /// Functions, methods and classes.
    pub(super) definitions: ByName<'a, SiteId>,
    /// The value of each declaration of a name.
    pub(super) declarations: ByName<'a, SiteId>,
    pub(super) imports: HashMap<&'a str, Import<'a>>,
    pub(super) import_sites: Vec<SiteId>,
    pub(super) unseen_reads: ByName<'a, UnseenRead<'a>>,
    /// Members that are read by a pattern, or in code that our tree leaves out.
    pub(super) unseen_members: HashSet<&'a str>,
    /// What stands before each `.__doc__` in such code.
    pub(super) unseen_docstrings: Vec<&'a str>,
    /// The words of imports in such code.
    pub(super) unseen_imports: HashSet<&'a str>,
    /// Whether it reaches variables by their names in a string, as `globals()` does.
    pub(super) reflects: bool,
    /// Whether it imports a module whose name is computed.
    pub(super) imports_dynamically: bool,
    by_span: HashMap<Span, SiteId>,
    docstrings: Vec<SiteId>,
    scope_of_owner: HashMap<SiteId, ScopeId>,
}

impl<'a> Index<'a> {
    /// The innermost expression that is written just there, or the docstring that holds the place.
    pub(super) fn site_around(&self, span: Span) -> Option<SiteId> {
        let in_docstring = || self.docstrings.iter().copied().find(|&site| self.sites[site].expr.span.holds(span));
        self.by_span.get(&span).copied().or_else(in_docstring)
    }

    /// The scope that a function or a class opens.
    pub(super) fn scope_of(&self, owner: SiteId) -> ScopeId {
        self.scope_of_owner[&owner]
    }

    pub(super) fn written(&self, span: Span) -> &'a str {
        self.file.text().get(span.range()).unwrap_or_default()
    }

    /// The scope, and then each around it.
    pub(super) fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| (scope != TOP_LEVEL).then(|| self.scopes[scope].parent))
    }

    /// The scope of the variable that this name means.
    pub(super) fn home_of(&self, name: &str, from: ScopeId) -> ScopeId {
        let declares = |scope: &ScopeId| !self.scopes[*scope].is_class && self.scopes[*scope].declared.contains(name);
        self.outward(from).find(declares).unwrap_or(TOP_LEVEL)
    }

    /// Whether the name, where it stands in `from`, may mean the variable of `home`.
    pub(super) fn reaches(&self, name: &str, from: ScopeId, home: ScopeId) -> bool {
        self.outward(from).find(|&scope| scope == home || self.scopes[scope].hiding.contains(name)) == Some(home)
    }
}

pub(super) fn listed<'m, T>(by_name: &'m ByName<'_, T>, name: &str) -> &'m [T] {
    by_name.get(name).map_or(&[], Vec::as_slice)
}
