//! Follows a value out of its module, into each file that imports it.

use std::path::{Path, PathBuf};

use super::flow::Tracer;
use super::held::{Held, Step};
use super::index::{Index, TOP_LEVEL};
use super::program::At;
use crate::syntax::Language;
use crate::syntax::tree::Form;

impl<'a> Tracer<'a> {
    pub(super) fn exported(&mut self, file: &'a Index<'a>, name: &'a str, held: &Held<'a>) -> bool {
        let language = file.file.language();
        if language == Language::Go {
            if let Some((_, method)) = name.split_once('.') {
                return self.field(language, method, held);
            }
            let is_in_package = |other: &&Index<'_>| module_of(other) == module_of(file);
            let mut package = self.program.files_with(name, language).into_iter().filter(is_in_package);
            if !package.all(|other| self.reads_in(other, TOP_LEVEL, name, held)) {
                return false;
            }
        }
        let module = held.within(Step::Export(name));
        self.module(file, &module) && self.imported_unseen(file, name, held)
    }

    /// CommonJS's `module.exports` now holds the value.
    pub(super) fn common_exports(&mut self, file: &'a Index<'a>, held: &Held<'a>) -> bool {
        // A function among the exports reaches the others through `this`.
        let is_read_through_this =
            matches!(held.outermost(), Some(Step::Key(Some(key))) if file.file.text().contains(&format!("this.{key}")));
        !is_read_through_this
            && self.reads_in(file, TOP_LEVEL, "exports", held)
            && self.members_in(file, "exports", held)
            && self.module(file, held)
            && self.module(file, &held.within(Step::Export("default")))
    }

    pub(super) fn imported_whole(&mut self, at: At<'a>, held: &Held<'a>) -> bool {
        match (at.language(), held.outermost()) {
            (Language::JavaScript, _) => self.module(at.file, held),
            (_, Some(Step::Export(name))) => self.variable(at.file, TOP_LEVEL, name, &held.unwrapped()),
            _ => false,
        }
    }

    /// The file's module holds the value. In Python, so does each package above it.
    fn module(&mut self, file: &'a Index<'a>, held: &Held<'a>) -> bool {
        let language = file.file.language();
        let module = module_of(file);
        let stem = module.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        // A relative import of a package does not name it, and nor does an import of a Go module's root.
        let is_inside = |path: &&Path| path.starts_with(module);
        let mut candidates: Vec<&Path> = self.program.paths(language).filter(is_inside).collect();
        candidates.extend(self.program.paths_with(stem, language));
        if let Some(Step::Export(name)) = held.outermost().filter(|step| *step != Step::Export("default")) {
            // A package of a workspace is imported by a name that is not its file's.
            candidates.extend(self.program.paths_with(name, language));
        }
        candidates.sort();
        candidates.dedup();
        if !self.importers(module, &candidates, held) {
            return false;
        }
        let mut held = held.clone();
        module.ancestors().filter(|_| language == Language::Python).all(|inner| {
            let Some((package, name)) = inner.parent().zip(inner.file_name().and_then(|name| name.to_str())) else {
                return true;
            };
            held = held.within(Step::Export(name));
            let candidates = self.program.paths_with(stem, language);
            self.importers(package, &candidates, &held)
        })
    }

    fn importers(&mut self, module: &Path, candidates: &[&Path], held: &Held<'a>) -> bool {
        let files: Vec<_> = candidates.iter().filter_map(|path| self.program.index(path)).collect();
        let imports = files.into_iter().flat_map(|file| file.import_sites.iter().map(move |&site| At { file, site }));
        let of_module: Vec<At<'a>> = imports.filter(|&import| self.may_import(import, module)).collect();
        of_module.into_iter().all(|import| self.follow(import, held))
    }

    fn may_import(&mut self, import: At<'a>, module: &Path) -> bool {
        let Form::Import(specifier) = &import.expr().kind else { return false };
        match self.program.imported_file(import) {
            Some(path) => module_at(&path) == module,
            // An alias that is not understood, such as `@app/texts`, or a folder that is put on `sys.path`.
            None => {
                let is_library =
                    crate::frameworks::is_library(specifier) || specifier.starts_with("@modelcontextprotocol/");
                let name = match import.language() {
                    Language::Python => specifier.rsplit('.').next().map(PathBuf::from),
                    _ => Path::new(&**specifier).file_stem().filter(|_| specifier.contains('/')).map(PathBuf::from),
                };
                !is_library && import.language() != Language::Go && name.is_some_and(|name| module.ends_with(name))
            }
        }
    }

    /// A file may also import the module by a computed name, or in code that our tree leaves out.
    fn imported_unseen(&mut self, file: &'a Index<'a>, name: &'a str, held: &Held<'a>) -> bool {
        let stem = module_of(file).file_name().and_then(|name| name.to_str()).unwrap_or_default();
        if self.program.is_in_a_template(stem, name) {
            return false;
        }
        let others = self.program.files_with(name, file.file.language()).into_iter();
        others.filter(|other| !std::ptr::eq(*other, file)).all(|other| {
            !other.unseen_imports.contains(stem) && (!other.imports_dynamically || self.members_in(other, name, held))
        })
    }
}

fn module_of<'a>(file: &Index<'a>) -> &'a Path {
    module_at(Path::new(file.file.name()))
}

/// What tells one module from another: a file less its extension, or a package's folder.
fn module_at(path: &Path) -> &Path {
    let is_named = |stem: &str| path.file_stem().is_some_and(|own| own == stem);
    let is_package = match Language::of(path) {
        None => return path,
        Some(Language::Python) => is_named("__init__"),
        Some(Language::JavaScript) => is_named("index"),
        Some(Language::Go) => true,
    };
    let without_extension = path.to_str().and_then(|path| Some(Path::new(path.rsplit_once('.')?.0)));
    if is_package { path.parent() } else { without_extension }.unwrap_or(path)
}
