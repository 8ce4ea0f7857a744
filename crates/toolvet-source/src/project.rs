//! A project's files: which one an import names, and which package each is in.

use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use aho_corasick::{AhoCorasick, MatchKind};
use rayon::prelude::*;
use toolvet_core::syntax::source::Source;

use crate::syntax::{File, Language};
use crate::workspace::Workspace;
use crate::{frameworks, limits};

pub(crate) const MANIFESTS: [&str; 5] = ["package.json", "pyproject.toml", "go.mod", "setup.py", "requirements.txt"];
const SCRIPT_EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "mjs", "cjs", "jsx"];

/// Where the text of a project comes from: the disk, an editor, or a commit.
pub trait Files: Sync {
    /// `None` where there is no such file.
    fn read(&self, path: &Path) -> Option<String>;

    /// The paths of what a folder holds. Empty for anything else.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// Whether it is a file.
    fn has(&self, path: &Path) -> bool;

    /// What findings call the file.
    fn shown(&self, path: &Path) -> String {
        path.to_string_lossy().into()
    }
}

pub(crate) struct Project<'a> {
    pub(crate) files: &'a dyn Files,
    paths: &'a [PathBuf],
    workspace: Workspace,
    /// Files that may define tools, and are past the limit on size.
    pub(crate) too_large: Mutex<Vec<PathBuf>>,
}

/// Without `.`, and with each `..` taken against the name before it.
pub fn normal(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.into_iter().collect()
}

/// The folders that hold it, from the nearest. Those above a relative path's start count too.
pub(crate) fn folders_of(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_ABOVE: usize = 4;
    let above = (1..=MOST_ABOVE)
        .filter(|_| path.is_relative() && !path.starts_with(".."))
        .map(|levels| PathBuf::from_iter(vec![".."; levels]));
    path.ancestors().skip(1).map(PathBuf::from).chain(above)
}

/// Finds any of the words in a text. Only a leftmost search can use vector instructions.
pub(crate) fn searcher(words: impl IntoIterator<Item: AsRef<[u8]>>) -> Option<AhoCorasick> {
    AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(words).ok()
}

impl<'a> Project<'a> {
    pub(crate) fn new(files: &'a dyn Files, paths: &'a [PathBuf]) -> Self {
        Self { files, paths, workspace: Workspace::default(), too_large: Mutex::default() }
    }

    pub(crate) fn parse(&self, path: &Path) -> Option<File> {
        self.parse_text(path, self.text(path).filter(|text| text.len() <= limits::FILE_BYTES)?)
    }

    fn parse_text(&self, path: &Path, text: String) -> Option<File> {
        File::parse(&path.to_string_lossy(), Source::new(self.shown(path), text))
    }

    pub(crate) fn text(&self, path: &Path) -> Option<String> {
        self.files.read(path)
    }

    pub(crate) fn shown(&self, path: &Path) -> String {
        self.files.shown(path)
    }

    /// Most files of a project cannot define a tool, and a search of their text shows that.
    pub(crate) fn parse_if_marked(&self, path: &Path) -> Option<File> {
        let text = self.files.read(path)?;
        frameworks::marks(Language::of(path)?, &text).next()?;
        if text.len() > limits::FILE_BYTES {
            self.too_large.lock().ok()?.push(path.into());
            return None;
        }
        self.parse_text(path, text)
    }

    pub(crate) fn files_naming(&self, names: &[&str]) -> Vec<PathBuf> {
        let Some(searcher) = searcher(names) else { return Vec::new() };
        let names_one = |path: &&PathBuf| self.files.read(path).is_some_and(|text| searcher.is_match(&text));
        self.paths.par_iter().filter(names_one).cloned().collect()
    }

    /// The nearest folder with a manifest, or else the topmost.
    pub(crate) fn package_of(&self, path: &Path) -> PathBuf {
        let has_manifest = |folder: &&Path| MANIFESTS.iter().any(|name| self.files.has(&folder.join(name)));
        path.ancestors().skip(1).find(has_manifest).unwrap_or(Path::new("")).into()
    }

    /// The file, or the package's folder, that an import names. `None` for a library.
    pub(crate) fn resolve(&self, name: &str, from: &Path) -> Option<PathBuf> {
        match Language::of(from)? {
            Language::Python => self.resolve_python(name, from),
            Language::JavaScript => self.resolve_script(name, from),
            Language::Go => self.resolve_go(name, from),
        }
    }

    fn resolve_python(&self, name: &str, from: &Path) -> Option<PathBuf> {
        let inner = name.trim_start_matches('.');
        let relative = inner.replace('.', "/");
        let dots = name.len() - inner.len();
        if dots > 0 {
            let base = normal(&from.join(PathBuf::from_iter(vec![".."; dots]))).join(relative);
            return self.python_module(&base).or(Some(base));
        }
        // A folder that is a package is not searched, or its `mcp/` would hide the library.
        let roots = folders_of(from).filter(|folder| !self.files.has(&folder.join("__init__.py")));
        let roots: Vec<PathBuf> = roots.flat_map(|folder| [folder.join("src"), folder]).collect();
        let is_own = |found: &PathBuf| {
            found != from
                && !(frameworks::is_library(inner)
                    && found.ends_with("__init__.py")
                    && from.starts_with(found.parent().unwrap_or(found)))
        };
        let module = roots.iter().find_map(|root| self.python_module(&root.join(&relative)).filter(is_own));
        let holds_python =
            |folder: &PathBuf| self.files.list(folder).iter().any(|path| Language::of(path) == Some(Language::Python));
        module.or_else(|| {
            roots.iter().map(|root| root.join(&relative)).filter(|_| !frameworks::is_library(inner)).find(holds_python)
        })
    }

    fn python_module(&self, base: &Path) -> Option<PathBuf> {
        [base.join("__init__.py"), base.with_extension("py")].into_iter().find(|path| self.files.has(path))
    }

    pub(crate) fn python_submodule(&self, package: &Path, name: &str) -> Option<PathBuf> {
        let folder = if package.ends_with("__init__.py") {
            package.parent()?
        } else {
            Some(package).filter(|path| path.extension().is_none())?
        };
        self.python_module(&folder.join(name))
    }

    fn resolve_script(&self, name: &str, from: &Path) -> Option<PathBuf> {
        if name.starts_with('.') {
            return self.script(&normal(&from.parent()?.join(name)));
        }
        // The usual aliases for the root of the source.
        let own = self.package_of(from);
        let (package, inner) = match ["@/", "~/", "#/", "src/"].iter().find_map(|alias| name.strip_prefix(alias)) {
            Some(inner) => (own, inner.into()),
            None => self.workspace.find(self.files, &own, name)?,
        };
        [package.join("src"), package].iter().find_map(|root| self.script(&root.join(&inner)))
    }

    /// TypeScript imports `./a.ts` as `./a.js`, or as `./a`.
    fn script(&self, base: &Path) -> Option<PathBuf> {
        let bare = if Language::of(base).is_some() { base.with_extension("") } else { base.into() };
        let stems = [bare, base.join("index")];
        let mut candidates =
            stems.iter().flat_map(|stem| SCRIPT_EXTENSIONS.map(|extension| stem.with_added_extension(extension)));
        candidates.find(|path| self.files.has(path))
    }

    fn resolve_go(&self, name: &str, from: &Path) -> Option<PathBuf> {
        let (root, manifest) =
            folders_of(from).find_map(|folder| Some((folder.clone(), self.files.read(&folder.join("go.mod"))?)))?;
        let module = manifest.lines().find_map(|line| line.strip_prefix("module "))?.trim();
        let inner = name.strip_prefix(module).filter(|inner| inner.is_empty() || inner.starts_with('/'))?;
        Some(normal(&root.join(inner.trim_start_matches('/'))))
    }

    pub(crate) fn go_files(&self, package: &Path) -> Vec<PathBuf> {
        let is_code =
            |path: &PathBuf| Language::of(path) == Some(Language::Go) && !path.to_string_lossy().ends_with("_test.go");
        let mut paths: Vec<PathBuf> = self.files.list(package).into_iter().filter(is_code).collect();
        paths.sort();
        paths
    }
}
