//! The files in which an edited piece may be used. Each is parsed when it is first needed.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use typed_arena::Arena;

use super::index::{Index, Role, ScopeId, SiteId, listed};
use crate::project::Project;
use crate::syntax::tree::{Expr, Form};
use crate::syntax::{File, Language};
use crate::text::{plain_words, whole_matches};

/// An expression in one of the files.
#[derive(Clone, Copy)]
pub(super) struct At<'a> {
    pub(super) file: &'a Index<'a>,
    pub(super) site: SiteId,
}

impl<'a> At<'a> {
    pub(super) fn expr(self) -> &'a Expr {
        self.file.sites[self.site].expr
    }

    pub(super) fn role(self) -> Role<'a> {
        self.file.sites[self.site].role
    }

    pub(super) fn scope(self) -> ScopeId {
        self.file.sites[self.site].scope
    }

    /// Another expression of the same file.
    pub(super) fn to(self, site: SiteId) -> Self {
        Self { site, ..self }
    }

    pub(super) fn written(self) -> &'a str {
        self.file.written(self.expr().span)
    }

    pub(super) fn language(self) -> Language {
        self.file.file.language()
    }
}

pub(super) struct Program<'a> {
    project: &'a Project<'a>,
    texts: Vec<(&'a Path, String)>,
    files: &'a Arena<Arc<File>>,
    indexes: &'a Arena<Index<'a>>,
    by_path: HashMap<PathBuf, Option<&'a Index<'a>>>,
    /// The indexes in `texts` of the files that have each word. It is made for the first search.
    by_word: OnceCell<HashMap<String, Vec<usize>>>,
    /// The file that each import names, by the address of its expression.
    imported: HashMap<usize, Option<PathBuf>>,
}

fn index_of_words(texts: &[(&Path, String)]) -> HashMap<String, Vec<usize>> {
    let of_each: Vec<HashSet<&str>> = texts.par_iter().map(|(_, text)| plain_words(text).collect()).collect();
    let mut by_word: HashMap<&str, Vec<usize>> = HashMap::default();
    for (index, words) in of_each.into_iter().enumerate() {
        words.into_iter().for_each(|word| by_word.entry(word).or_default().push(index));
    }
    by_word.into_iter().map(|(word, files)| (word.into(), files)).collect()
}

impl<'a> Program<'a> {
    pub(super) fn new(
        project: &'a Project<'a>,
        paths: &'a [PathBuf],
        files: &'a Arena<Arc<File>>,
        indexes: &'a Arena<Index<'a>>,
    ) -> Self {
        let texts = paths.par_iter().filter_map(|path| Some((path.as_path(), project.text(path)?))).collect();
        Self {
            project,
            texts,
            files,
            indexes,
            by_path: HashMap::default(),
            by_word: OnceCell::new(),
            imported: HashMap::default(),
        }
    }

    /// `None` for a file that is too large to parse.
    pub(super) fn index(&mut self, path: &Path) -> Option<&'a Index<'a>> {
        if let Some(known) = self.by_path.get(path) {
            return *known;
        }
        let index = self.project.parse(path).map(|file| &*self.indexes.alloc(Index::of(self.files.alloc(file))));
        self.by_path.insert(path.into(), index);
        index
    }

    pub(super) fn paths(&self, language: Language) -> impl Iterator<Item = &'a Path> {
        self.texts.iter().map(|(path, _)| *path).filter(move |path| Language::of(path) == Some(language))
    }

    pub(super) fn paths_with(&self, word: &str, language: Language) -> Vec<&'a Path> {
        let by_word = self.by_word.get_or_init(|| index_of_words(&self.texts));
        // A name such as `get-tide` is looked up by its first part, and then searched for.
        let first_part = plain_words(word).next();
        let candidates = match first_part {
            Some(part) => by_word.get(part).cloned().unwrap_or_default(),
            None => (0..self.texts.len()).collect(),
        };
        let is_plain = first_part == Some(word);
        let has_word = |(path, text): &&(&Path, String)| {
            Language::of(path) == Some(language) && (is_plain || whole_matches(text, word).next().is_some())
        };
        candidates.into_iter().map(|index| &self.texts[index]).filter(has_word).map(|(path, _)| *path).collect()
    }

    /// The files that have this word. One that is too large to parse is a bundle or data, and is left out.
    pub(super) fn files_with(&mut self, word: &str, language: Language) -> Vec<&'a Index<'a>> {
        self.paths_with(word, language).into_iter().filter_map(|path| self.index(path)).collect()
    }

    /// Whether a file that is not parsed, such as a Vue component, has the names of both a module and its export.
    pub(super) fn is_in_a_template(&self, module: &str, export: &str) -> bool {
        let mut templates = self.texts.iter().filter(|(path, _)| Language::of(path).is_none());
        let has = |text: &str, word| whole_matches(text, word).next().is_some();
        templates.any(|(_, text)| has(text, module) && (export == "default" || has(text, export)))
    }

    /// `None` for a library.
    pub(super) fn imported_file(&mut self, import: At<'a>) -> Option<PathBuf> {
        let Form::Import(specifier) = &import.expr().kind else { return None };
        let resolve = || self.project.resolve(specifier, Path::new(import.file.file.name()));
        self.imported.entry(std::ptr::from_ref(import.expr()).addr()).or_insert_with(resolve).clone()
    }

    /// Whether the name is imported from outside the project.
    pub(super) fn is_library(&self, file: &Index<'_>, name: &str) -> bool {
        file.imports.get(name).is_some_and(|import| {
            let may_be_an_alias = import.module.starts_with(['.', '~', '#']) || import.module.starts_with("@/");
            !may_be_an_alias && self.project.resolve(import.module, Path::new(file.file.name())).is_none()
        })
    }

    /// False for a function whose name stands only where it is defined.
    pub(super) fn is_named_elsewhere(&mut self, function: At<'a>) -> bool {
        let name = match function.role() {
            Role::Declared { target, .. } => target.name(),
            Role::Named(name) | Role::Exported(name) => name.rsplit('.').next(),
            _ => None,
        };
        name.is_none_or(|name| {
            self.files_with(name, function.language()).into_iter().any(|file| {
                let mut sites = listed(&file.names, name).iter().chain(listed(&file.members, name));
                sites.any(|&site| !matches!(file.sites[site].role, Role::Exported(_)))
            })
        })
    }

    /// The project's functions and classes that a call may run. They are found by name, so there may be too many.
    pub(super) fn callees(&mut self, call: At<'a>) -> Vec<At<'a>> {
        let Form::Call(callee, _) = &call.expr().kind else { return Vec::new() };
        let file = call.file;
        let defined_in =
            |file: &'a Index<'a>, name| listed(&file.definitions, name).iter().map(move |&site| At { file, site });
        if root_name(callee).is_some_and(|root| self.is_library(file, root)) {
            return Vec::new();
        }
        let name = match callee.name() {
            Some(name) if file.scopes[file.home_of(name, call.scope())].parameters.contains(name) => return Vec::new(),
            Some(name) if file.definitions.contains_key(name) => return defined_in(file, name).collect(),
            Some(name) => {
                file.imports.get(name).and_then(|import| import.member).filter(|own| *own != "default").unwrap_or(name)
            }
            None => last_name(callee),
        };
        self.files_with(name, call.language()).into_iter().flat_map(|file| defined_in(file, name)).collect()
    }
}

/// `tool` of `mcp.tool`, of `mcp.tool()` and of `tool[T]`. Empty for anything else.
pub(super) fn last_name(expr: &Expr) -> &str {
    match &expr.kind {
        Form::Name(name) | Form::Member(_, name) => name,
        Form::Call(inner, _) | Form::Index(inner, _) => last_name(inner),
        _ => "",
    }
}

/// `z` of `z.string().optional()`.
pub(super) fn root_name(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        Form::Name(name) => Some(name),
        Form::Member(inner, _) | Form::Call(inner, _) | Form::Index(inner, _) => root_name(inner),
        _ => None,
    }
}
