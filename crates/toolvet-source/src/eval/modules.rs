//! The project's files as modules. Each is followed once, when it is first imported.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::eval::Evaluator;
use crate::eval::branches::Branch;
use crate::eval::doubt::Reason;
use crate::eval::scope::{Scope, ScopeKind, Variable};
use crate::eval::term::Term;
use crate::eval::value::{Kind, Place, PlaceId, Value};
use crate::limits;
use crate::node::Spot;
use crate::syntax::tree::{Expr, Form, Statement};
use crate::syntax::{File, Language, Span};

/// A file, a Go package, or a Python package's folder.
pub(crate) struct Module<'a> {
    pub(crate) path: PathBuf,
    /// What other files see. A Python package with no `__init__.py` has none.
    exports: Option<&'a Scope<'a>>,
    top_level: Option<&'a Scope<'a>>,
    is_loading: Cell<bool>,
    /// What the modules that it imports whole have under each name that was asked for.
    passed_on: RefCell<HashMap<&'a str, Option<Value<'a>>>>,
}

/// One module imports another.
pub(crate) struct Import<'a> {
    pub(crate) from: &'a Module<'a>,
    pub(crate) to: &'a Module<'a>,
    pub(crate) branch: Option<&'a Branch<'a>>,
}

#[derive(Default)]
pub(crate) struct Modules<'a> {
    files: HashMap<PathBuf, Option<&'a File>>,
    /// Each file by the address of its layout.
    by_layout: HashMap<usize, &'a File>,
    loaded: HashMap<PathBuf, &'a Module<'a>>,
    /// What each import statement has given.
    resolved: HashMap<PlaceId, HashMap<&'a str, Value<'a>>>,
    /// The module whose top level or entry point is being followed.
    pub(crate) running: Option<&'a Module<'a>>,
    pub(crate) imports: Vec<Import<'a>>,
    /// The last names of the imports that name no file of the project. One that is computed is empty.
    pub(crate) unresolved: HashSet<&'a str>,
}

impl<'a> Modules<'a> {
    /// The module of this file, if no other one imports it.
    pub(crate) fn unimported(&self, file: &Path) -> Option<&'a Module<'a>> {
        let module = *self.loaded.get(file)?;
        self.imports
            .iter()
            .all(|import| import.to.id() != module.id() || import.from.id() == module.id())
            .then_some(module)
    }
}

impl<'a> Module<'a> {
    pub(crate) fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub(crate) fn file(&self) -> Option<&'a File> {
        self.top_level.map(|scope| scope.file)
    }

    /// The folder of a package.
    pub(super) fn folder(&self) -> Option<&Path> {
        if self.path.ends_with("__init__.py") {
            self.path.parent()
        } else {
            Some(self.path.as_path()).filter(|path| path.extension().is_none())
        }
    }

    /// The values of its variables, as far as they have been worked out.
    pub(crate) fn values(&self) -> Vec<Value<'a>> {
        let set = |variable: &Variable<'a>| if let Variable::Set(value) = variable { Some(*value) } else { None };
        let values = self
            .top_level
            .into_iter()
            .flat_map(|scope| scope.variables.borrow().values().filter_map(set).collect::<Vec<_>>());
        values.filter(|value| !matches!(value.kind, Kind::Module(_))).collect()
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn keep_file(&mut self, path: PathBuf, file: Option<Arc<File>>) -> Option<&'a File> {
        let file = file.map(|file| &**self.heap.files.alloc(file));
        if let Some(file) = file {
            self.allow_steps_for(file.text());
            self.modules.by_layout.insert(Arc::as_ptr(&file.layout).addr(), file);
        }
        self.modules.files.insert(path, file);
        file
    }

    /// The files that were parsed as source, in order.
    pub(crate) fn parsed_files(&self) -> Vec<&'a File> {
        let mut files: Vec<_> =
            self.modules.files.values().flatten().copied().filter(|file| !file.layout.is_data).collect();
        files.sort_by_key(|file| file.name());
        files
    }

    pub(crate) fn place_of(&self, spot: &Spot) -> Option<Place<'a>> {
        Some(Place { file: self.modules.by_layout.get(&spot.id().0)?, span: spot.span })
    }

    pub(super) fn known_file(&self, path: &Path) -> Option<Option<&'a File>> {
        self.modules.files.get(path).copied()
    }

    pub(super) fn parse_together(&mut self, paths: &[PathBuf]) -> Vec<&'a File> {
        let project = self.project;
        let unread: Vec<&PathBuf> = paths.iter().filter(|path| !self.modules.files.contains_key(*path)).collect();
        let parsed: Vec<_> = unread.into_par_iter().with_max_len(1).map(|path| (path, project.parse(path))).collect();
        for (path, file) in parsed {
            self.keep_file(path.clone(), file);
        }
        paths.iter().filter_map(|path| self.known_file(path)?).collect()
    }

    pub(super) fn import(&mut self, name: &'a str, place: Place<'a>) -> Value<'a> {
        let known = self.modules.resolved.get(&place.id()).and_then(|all| all.get(name)).copied();
        let imported = known.unwrap_or_else(|| self.resolve(name, place));
        self.modules.resolved.entry(place.id()).or_default().insert(name, imported);
        match imported.kind {
            Kind::Module(module) if known.is_some() && is_declaration(place) => self.value_of_module(module, place),
            // A function may import it again, on another condition.
            Kind::Module(module) => self.imported(module, place),
            _ => {
                self.branches.possible_throws +=
                    usize::from(imported.is_opaque() && !imported.library().is_some_and(self.hooks.knows_library));
                imported
            }
        }
    }

    fn resolve(&mut self, name: &'a str, place: Place<'a>) -> Value<'a> {
        if let Some(library) = (self.hooks.vendored_library)(name) {
            return self.term(Term::Import(library), place);
        }
        if let Some(path) = self.project.resolve(name, Path::new(place.file.name())) {
            return self.load(&path, place);
        }
        let last = if place.language() == Language::Python {
            name.rsplit('.').next()
        } else {
            Path::new(name).file_stem().and_then(|stem| stem.to_str())
        };
        self.modules.unresolved.extend(last.filter(|last| !last.is_empty() && !(self.hooks.knows_library)(name)));
        if name.starts_with('.') { place.unknown_for(Reason::Unresolved) } else { self.term(Term::Import(name), place) }
    }

    /// A module of the project, or a JSON file that JavaScript imports.
    fn load(&mut self, path: &Path, place: Place<'a>) -> Value<'a> {
        if path.extension().is_some_and(|extension| extension == "json") && place.language() == Language::JavaScript {
            let text = self.read_file(path, place);
            let data = self.outside_branches(|this| this.parsed_data(text, "json")).unwrap_or(text.unknown_at(place));
            data.object().inspect(|object| object.is_exports.set(true));
            return if data.list().is_some() { self.exporting(data, place) } else { data };
        }
        place.value(Kind::Module(self.module(path, place.language())))
    }

    /// `import rows from "./rows.json"` asks a list for its `default`, and `require` does not.
    fn exporting(&mut self, list: Value<'a>, place: Place<'a>) -> Value<'a> {
        if place.written().starts_with("require") { list } else { self.record(None, [("default", list)], place) }
    }

    /// A file whose path the program has worked out.
    pub(super) fn import_file(&mut self, path: &Path, place: Place<'a>) -> Value<'a> {
        match self.project.module_at(path, place.language()).map(|path| self.load(&path, place)) {
            Some(Value { kind: Kind::Module(module), .. }) => self.imported(module, place),
            Some(data) => data,
            None => self.import_unknown(place.unknown_for(Reason::Unresolved)),
        }
    }

    /// Any of the project's files may be the one that is imported.
    pub(super) fn import_unknown(&mut self, name: Value<'a>) -> Value<'a> {
        self.modules.unresolved.insert("");
        self.branches.possible_throws += 1;
        name.unknown_at(name.place)
    }

    fn imported(&mut self, module: &'a Module<'a>, place: Place<'a>) -> Value<'a> {
        let branch = self.branches.current;
        self.modules.imports.extend(self.modules.running.map(|from| Import { from, to: module, branch }));
        self.value_of_module(module, place)
    }

    /// A CommonJS module is whatever it sets `module.exports` to.
    fn value_of_module(&mut self, module: &'a Module<'a>, place: Place<'a>) -> Value<'a> {
        let is_common =
            !module.is_loading.get() && module.exports.is_some_and(|exports| exports.variables.borrow().is_empty());
        let is_used = |exports: &Value<'a>| {
            exports.object().is_none_or(|object| !object.fields.borrow().is_empty() || object.class.is_some())
        };
        let common = self.common_exports(module).filter(|exports| is_common && is_used(exports));
        common.and_then(Value::object).inspect(|object| object.is_exports.set(true));
        common.unwrap_or(place.value(Kind::Module(module)))
    }

    fn common_exports(&mut self, module: &'a Module<'a>) -> Option<Value<'a>> {
        let top_level = module.top_level.filter(|scope| scope.language() == Language::JavaScript)?;
        self.own(top_level, "module")?.get("exports")
    }

    /// Whether a Python import asked for a name that its module has not yet set, since the two import each other.
    pub(super) fn is_still_loading(&self, import: &Expr, value: Value<'a>) -> bool {
        matches!(import.kind, Form::Member(..)) && matches!(value.kind, Kind::Unknown)
    }

    pub(super) fn is_loaded(&self, path: &Path) -> bool {
        self.modules.loaded.contains_key(path)
    }

    pub(crate) fn top_level_of(&mut self, file: &File) -> Option<&'a Scope<'a>> {
        self.module_of(file).top_level
    }

    /// The module that a file is, or is part of.
    pub(super) fn module_of(&mut self, file: &File) -> &'a Module<'a> {
        self.module(module_path(Path::new(file.name())), file.language())
    }

    /// `path` is a file, or the folder of a package.
    pub(super) fn module(&mut self, path: &Path, language: Language) -> &'a Module<'a> {
        if let Some(module) = self.modules.loaded.get(path) {
            return module;
        }
        // Python runs a package before its modules, and the package may import this one.
        let package = (language == Language::Python).then(|| self.project.python_package_around(path)).flatten();
        let package = package.map(|package| self.module(&package, language));
        if let Some(module) = self.modules.loaded.get(path) {
            return module;
        }
        let paths = if language == Language::Go { self.project.go_files(path) } else { vec![path.into()] };
        let files = self.parse_together(&paths);
        let exports =
            files.first().map(|file| self.outside_branches(|this| this.scope(file, None, ScopeKind::Function)));
        let mut scope_of = |&file: &&'a File| match (language, exports) {
            (Language::Python, Some(exports)) => exports,
            _ => self.outside_branches(|this| {
                this.scope(file, exports.filter(|_| language == Language::Go), ScopeKind::Function)
            }),
        };
        let scopes: Vec<&Scope<'a>> = files.iter().map(&mut scope_of).collect();
        let top_level = if language == Language::Go { exports } else { scopes.first().copied() };
        let module =
            Module { path: path.into(), exports, top_level, is_loading: true.into(), passed_on: RefCell::default() };
        let module = &*self.heap.modules.alloc(module);
        self.modules.loaded.insert(path.into(), module);
        self.modules.imports.extend(package.map(|to| Import { from: module, to, branch: None }));
        if let Some(exports) = exports {
            let outer = (self.modules.running.replace(module), std::mem::take(&mut self.stack), self.watch.take());
            self.apart_from_calls(|this| this.outside_branches(|this| this.run_module(&scopes, exports)));
            (self.modules.running, self.stack, self.watch) = outer;
        }
        module.is_loading.set(false);
        module
    }

    fn run_module(&mut self, scopes: &[&'a Scope<'a>], exports: &'a Scope<'a>) {
        let exported = |scope: &&'a Scope<'a>| {
            let scope = *scope;
            scope.file.statements.iter().filter_map(move |statement| match statement {
                Statement::Export(name, expr) => Some((&**name, expr, scope)),
                _ => None,
            })
        };
        let is_go = exports.language() == Language::Go;
        for (name, expr, scope) in
            scopes.iter().flat_map(exported).filter(|(name, ..)| !name.starts_with("init ") && *name != "_")
        {
            exports.define(name, if is_go { Variable::Lazy(expr, scope) } else { Variable::Live(expr, scope) });
        }
        for &scope in scopes {
            if scope.language() == Language::JavaScript {
                self.within(limits::STEPS_ASIDE, |this| this.declare_common_exports(scope));
            }
            for statement in &scope.file.statements {
                self.apart_from_calls(|this| this.run_at_top_level(statement, scope));
            }
        }
        // Go sets a package's variables, and then calls each `init`.
        let (inits, others): (Vec<_>, Vec<_>) =
            scopes.iter().filter(|_| is_go).flat_map(exported).partition(|(name, ..)| name.starts_with("init "));
        for (name, expr, scope) in others.into_iter().chain(inits) {
            let finished = self.within(limits::STEPS_AT_ONCE, |this| {
                let value = this.own(exports, name).unwrap_or_else(|| this.eval(expr, scope));
                name.starts_with("init ").then(|| this.call_with(value, &[]));
            });
            self.note_unfinished(finished, scope.place(expr.span));
        }
    }

    /// Each statement has steps of its own. One that ends the module is a guard, and the rest is still of use.
    fn run_at_top_level(&mut self, statement: &'a Statement, scope: &'a Scope<'a>) {
        let finished = self.within(limits::STEPS_AT_ONCE, |this| match statement {
            // A module that is passed on is loaded with this one.
            Statement::Export(_, expr) if scope.language() == Language::JavaScript && expr.name().is_none() => {
                _ = this.eval(expr, scope)
            }
            _ => _ = this.run(std::slice::from_ref(statement), scope),
        });
        let place = scope.place(statement.span().unwrap_or(Span { start: 0, end: scope.file.text().len() }));
        if finished.is_none() {
            let words: HashSet<&str> = place.written().split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            let named = scope.names().into_iter().filter(|name| words.contains(name)).collect();
            self.within(limits::STEPS_AT_ONCE, |this| this.doubt_variables(scope, named, place.because(Reason::Limit)));
        }
        self.note_unfinished(finished, place);
    }

    fn note_unfinished(&mut self, finished: Option<()>, place: Place<'a>) {
        if finished.is_none() && self.leads_to_marks(place, None) {
            self.note_gap(place, Reason::Limit);
        }
    }

    fn declare_common_exports(&mut self, scope: &'a Scope<'a>) {
        let place = scope.place(Span::default());
        let exports = self.record(None, [], place);
        let module = self.record(None, [("exports", exports)], place);
        self.declare(scope, "exports", exports);
        self.declare(scope, "module", module);
    }

    pub(crate) fn module_member(
        &mut self,
        module: &'a Module<'a>,
        name: &'a str,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let exported = module.exports.and_then(|exports| self.own(exports, name));
        let known = exported.filter(|value| !matches!(value.kind, Kind::Unknown));
        let found = known.or_else(|| self.submodule(module, name, place)).or(exported).or_else(|| {
            let common = self.common_exports(module);
            let own = common.and_then(|exports| exports.get(name)).or(common.filter(|_| name == "default"));
            own.or_else(|| self.passed_on(module, name, place)).or_else(|| self.python_module_name(module, name, place))
        });
        // A file that could not be read may have any name.
        found.or(module
            .top_level
            .is_none_or(|scope| !scope.file.errors.is_empty())
            .then(|| place.unknown_for(Reason::Unresolved)))
    }

    pub(super) fn set_in_module(&mut self, module: &'a Module<'a>, name: &'a str, value: Value<'a>) {
        if let Some(exports) = module.exports {
            self.declare(exports, name, value);
        }
    }

    fn submodule(&mut self, package: &Module<'a>, name: &str, place: Place<'a>) -> Option<Value<'a>> {
        let path =
            self.project.python_submodule(package.folder().filter(|_| place.language() == Language::Python)?, name)?;
        let module = self.module(&path, Language::Python);
        Some(self.imported(module, place))
    }

    pub(super) fn import_whole(&mut self, import: &'a Expr, scope: &'a Scope<'a>) {
        let module = self.eval(import, scope);
        scope.imported_whole.borrow_mut().push(module);
        if let Some(running) = self.modules.running {
            running.passed_on.borrow_mut().clear();
        }
        // In Python, it also replaces the names that are there already.
        for name in scope.names().into_iter().filter(|_| scope.language() == Language::Python) {
            if let Some(value) = self.public_member(module, name, module.place).filter(|value| !value.is_opaque()) {
                self.declare(scope, name, value);
            }
        }
    }

    /// Each name is sought once in each module, however many ways lead there.
    fn passed_on(&mut self, module: &'a Module<'a>, name: &'a str, place: Place<'a>) -> Option<Value<'a>> {
        let scope = module.top_level.filter(|scope| !scope.imported_whole.borrow().is_empty())?;
        if let Some(known) = module.passed_on.borrow().get(name) {
            return *known;
        }
        // Modules may import each other.
        module.passed_on.borrow_mut().insert(name, None);
        let found = self.through_whole_imports(scope, name, place);
        if module.is_loading.get() || !self.has_steps() {
            module.passed_on.borrow_mut().remove(name);
        } else {
            module.passed_on.borrow_mut().insert(name, found);
        }
        found
    }

    pub(super) fn through_whole_imports(
        &mut self,
        scope: &'a Scope<'a>,
        name: &'a str,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let count = scope.imported_whole.borrow().len();
        let nth = |index: usize| scope.imported_whole.borrow()[index];
        let own = (0..count).rev().find_map(|index| self.deeper(|this| this.public_member(nth(index), name, place)));
        own.or_else(|| {
            // A library that is imported whole may have any name, and the built-in ones are in lower case.
            let libraries = (0..count).map(nth).filter(|module| module.is_opaque());
            let library = libraries.max_by_key(|module| module.library().is_some_and(self.hooks.knows_library))?;
            (name.starts_with(char::is_uppercase)
                || scope.language() == Language::JavaScript && !std::ptr::eq(scope.file, place.file))
            .then(|| self.term(Term::Member(library, name), place))
        })
    }

    /// A name that `import *` takes from a module.
    fn public_member(&mut self, module: Value<'a>, name: &'a str, place: Place<'a>) -> Option<Value<'a>> {
        let Kind::Module(inner) = module.kind else { return module.get(name) };
        let exports = inner.exports?;
        let listed = self.own(exports, "__all__").and_then(Value::exact_items);
        let is_public = match (place.language(), &listed) {
            (Language::Python, Some(listed)) => {
                self.spend(listed.len() / 16) && listed.iter().any(|own| own.text().is_none_or(|own| own == name))
            }
            (Language::Python, None) => !name.starts_with('_'),
            _ => name != "default",
        };
        let found = is_public.then(|| self.own(exports, name).or_else(|| self.passed_on(inner, name, place)))?;
        found.or_else(|| listed.and_then(|_| self.submodule(inner, name, place)))
    }

    pub(super) fn exported_names(&mut self, module: &'a Module<'a>) -> Vec<&'a str> {
        let mut names = indexmap::IndexSet::new();
        let mut seen = HashSet::default();
        let mut waiting = vec![module];
        while let Some(next) = waiting.pop().filter(|_| self.spend(1)) {
            if seen.insert(next.id()) {
                names.extend(next.exports.map(Scope::names).unwrap_or_default());
                names.extend(
                    self.common_exports(next).map(Value::fields).unwrap_or_default().into_iter().map(|(name, _)| name),
                );
                let whole = next.top_level.map(|scope| scope.imported_whole.borrow().clone()).unwrap_or_default();
                waiting.extend(
                    whole
                        .into_iter()
                        .filter_map(|value| if let Kind::Module(inner) = value.kind { Some(inner) } else { None }),
                );
            }
        }
        let mut names: Vec<&str> = names.into_iter().filter(|name| !name.starts_with(' ')).collect();
        if module.file().is_some_and(|file| file.language() == Language::JavaScript) {
            names.sort_unstable();
        }
        names
    }
}

/// A Go file is a part of its folder's package.
pub(crate) fn module_path(file: &Path) -> &Path {
    if Language::of(file) == Some(Language::Go) { file.parent().unwrap_or(file) } else { file }
}

/// Whether it is JavaScript's `import … from` or `export … from`, which is worked out again at each use of its names.
fn is_declaration(import: Place<'_>) -> bool {
    import.language() == Language::JavaScript && !import.written().trim_end_matches(';').ends_with(')')
}
