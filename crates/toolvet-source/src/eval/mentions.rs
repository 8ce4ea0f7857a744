//! The names that a file's code uses and that may mean a definition at the top of some file.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::eval::modules::module_path;
use crate::project::Project;
use crate::syntax::File;
use crate::syntax::tree::{Expr, Form, Function, Statement};
use crate::syntax::walk::{Visitor, walk_expr, walk_function, walk_statement};

pub(super) struct Mention<'a> {
    /// Its offset in the file.
    pub(super) at: usize,
    pub(super) name: &'a str,
    pub(super) home: Home,
}

/// Where the definition that a name means is to be sought.
#[derive(Clone)]
pub(super) enum Home {
    /// In the file's own module. If that lacks it, it is inherited or imported with all the names of another.
    Own,
    Module(PathBuf),
    /// It is a member of some value, so any class may have it.
    AnyClass,
}

/// What an import has given a name.
#[derive(Clone)]
struct Imported<'a> {
    /// `None` for a library.
    module: Option<PathBuf>,
    /// `None` for the module itself.
    member: Option<&'a str>,
}

struct Finder<'a, 'p, Wanted> {
    project: &'p Project<'p>,
    file: &'a File,
    is_wanted: Wanted,
    imports: HashMap<&'a str, Imported<'a>>,
    /// The variables of the functions around the code at hand, each with whether it is the function's own.
    locals: Vec<(&'a str, bool)>,
    depth: usize,
    found: Vec<Mention<'a>>,
}

/// Each use of a wanted name, in order. A function's own variables and a library's names are left out.
pub(super) fn mentions_in<'a>(
    project: &Project<'_>,
    file: &'a File,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Mention<'a>> {
    let (imports, locals, found) = Default::default();
    let mut finder = Finder { project, file, is_wanted, imports, locals, depth: 0, found };
    finder.block(&file.statements);
    finder.found.sort_by_key(|mention| mention.at);
    finder.found
}

impl<'a, Wanted: Fn(&str) -> bool> Finder<'a, '_, Wanted> {
    fn imported(&self, value: &'a Expr) -> Option<Imported<'a>> {
        let (import, member) = match &value.kind {
            Form::Member(owner, member) => (&**owner, Some(&**member)),
            _ => (value, None),
        };
        let Form::Import(name) = &import.kind else { return None };
        let module = self.project.resolve(name, Path::new(self.file.name()));
        Some(Imported { module: module.map(|path| module_path(&path).into()), member })
    }

    fn is_local(&self, name: &str) -> bool {
        self.locals.iter().find(|(own, _)| *own == name).is_some_and(|(_, is_own)| *is_own)
    }

    fn note(&mut self, at: usize, name: &'a str, home: impl FnOnce(&Self) -> Option<Home>) {
        if let Some(home) = (self.is_wanted)(name).then(|| home(self)).flatten() {
            self.found.push(Mention { at, name, home });
        }
    }

    fn note_name(&mut self, at: usize, written: &'a str) {
        // What a module exports as its default mostly keeps its name.
        let original = self.imports.get(written).and_then(|import| import.member).filter(|name| *name != "default");
        self.note(at, original.unwrap_or(written), |this| match this.imports.get(written) {
            _ if this.is_local(written) => None,
            Some(import) => import.module.clone().map(Home::Module),
            None => Some(Home::Own),
        });
    }

    fn home_of_members(&self, owner: &'a Expr) -> Option<Home> {
        let import = match owner.name() {
            Some("self" | "this" | "cls") => return Some(Home::Own),
            Some(name) => self.imports.get(name).filter(|_| !self.is_local(name)).cloned(),
            None => self.imported(owner),
        };
        match import {
            Some(Imported { module, member: None }) => module.map(Home::Module),
            Some(Imported { module: None, .. }) => None,
            _ => Some(Home::AnyClass),
        }
    }
}

impl<'a, Wanted: Fn(&str) -> bool> Visitor<'a> for Finder<'a, '_, Wanted> {
    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            Form::Name(name) => self.note_name(expr.span.start, name),
            Form::Member(owner, name) => {
                self.note(expr.span.end.saturating_sub(1), name, |this| this.home_of_members(owner));
            }
            _ => {}
        }
        walk_expr(self, expr);
    }

    fn statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Named(name, value) if let Some(import) = self.imported(value) => {
                self.imports.insert(name, import);
            }
            Statement::Outer { names, .. } => self.locals.extend(names.iter().map(|name| (&**name, false))),
            _ => {}
        }
        walk_statement(self, statement);
    }

    fn function(&mut self, function: &'a Function) {
        let outer = self.locals.len();
        self.depth += 1;
        walk_function(self, function);
        self.depth -= 1;
        self.locals.truncate(outer);
    }

    fn declared(&mut self, target: &'a Expr) {
        match &target.kind {
            Form::Name(name) if self.depth > 0 && ((self.is_wanted)(name) || self.imports.contains_key(&**name)) => {
                self.locals.push((name, true));
            }
            Form::Name(_) => {}
            Form::List(parts) | Form::Object(_, parts) => parts.list.iter().for_each(|part| self.declared(&part.value)),
            Form::Assign(inner, default) => {
                self.expr(default);
                self.declared(inner);
            }
            _ => self.expr(target),
        }
    }
}
