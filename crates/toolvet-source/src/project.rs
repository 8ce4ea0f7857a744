//! A project's files: which one an import names, and which package each is in.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use aho_corasick::{AhoCorasick, MatchKind};
use foldhash::{HashMap, HashSet};
use toolvet_core::syntax::source::Source;

use crate::parses::Parses;
use crate::syntax::{File, Language};
use crate::workspace::Workspace;
use crate::{frameworks, limits};

pub(crate) const MANIFESTS: [&str; 5] = ["package.json", "pyproject.toml", "go.mod", "setup.py", "requirements.txt"];
const SCRIPT_EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "mjs", "cjs", "jsx"];
/// A file of another kind is not read as data, since it is more likely to hold a key.
const DATA_EXTENSIONS: [&str; 12] =
    ["csv", "graphql", "html", "j2", "json", "jsonc", "markdown", "md", "rst", "txt", "yaml", "yml"];

/// Where the text of a project comes from: the disk, an editor, or a commit.
pub trait Files: Sync {
    /// `None` where there is no such file.
    fn read(&self, path: &Path) -> Option<String>;

    /// The paths of what a folder holds. Empty for anything else.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// Whether it is a file.
    fn has(&self, path: &Path) -> bool;

    /// Whether the config leaves it out. Its values are still followed, and its tools are not checked.
    fn is_excluded(&self, _path: &Path) -> bool {
        false
    }

    /// Whether it lies within the project, once links are followed.
    fn is_inside(&self, _path: &Path) -> bool {
        true
    }

    /// Where to keep parsed files, for a project that is read again and again.
    fn parses(&self) -> Option<&Parses> {
        None
    }

    /// What findings call the file.
    fn shown(&self, path: &Path) -> String {
        path.to_string_lossy().into()
    }
}

pub(crate) struct Project<'a> {
    pub(crate) files: &'a dyn Files,
    pub(crate) parses: Option<&'a Parses>,
    workspace: Workspace,
    /// Files that may define tools, and are past the limit on size.
    too_large: Mutex<Vec<PathBuf>>,
    /// Answers that many imports ask for again: whether a path is a file, and the file that an import in a folder names.
    /// The keys are plain strings, since a `Path` is hashed and compared part by part, which is several times slower.
    are_files: Mutex<HashMap<OsString, bool>>,
    are_python_folders: Mutex<HashMap<OsString, bool>>,
    /// The names in each folder, less their endings.
    stems: Mutex<HashMap<OsString, Arc<HashSet<OsString>>>>,
    resolved: Mutex<HashMap<(OsString, String), Option<PathBuf>>>,
    /// Whether a folder's package holds a library below a version.
    pub(crate) held_below: Mutex<HashMap<(PathBuf, &'static str, crate::versions::Version), bool>>,
}

/// The answer that is kept for this key, or else a new one. No lock is held while that is worked out.
pub(crate) fn remembered<K: std::hash::Hash + Eq, V: Clone>(
    known: &Mutex<HashMap<K, V>>,
    key: K,
    work: impl FnOnce() -> V,
) -> V {
    let lock = || known.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    let old = lock().get(&key).cloned();
    old.unwrap_or_else(|| {
        let answer = work();
        lock().insert(key, answer.clone());
        answer
    })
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
    AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(words).ok()
}

impl<'a> Project<'a> {
    pub(crate) fn new(files: &'a dyn Files, paths: &[PathBuf]) -> Self {
        Self {
            files,
            parses: None,
            workspace: Workspace::default(),
            too_large: Mutex::default(),
            are_files: Mutex::new(paths.iter().map(|path| (path.into(), true)).collect()),
            are_python_folders: Mutex::default(),
            stems: Mutex::default(),
            resolved: Mutex::default(),
            held_below: Mutex::default(),
        }
    }

    pub(crate) fn parse(&self, path: &Path) -> Option<Arc<File>> {
        let text = self.text(path)?;
        if text.len() > limits::FILE_BYTES {
            let is_marked = frameworks::has_marks(Language::of(path)?, &text) && !self.files.is_excluded(path);
            self.too_large.lock().ok()?.extend(is_marked.then(|| path.into()));
            return None;
        }
        let source = Source::new(self.shown(path), text);
        if let Some(kept) = self.parses.and_then(|parses| parses.of(path, &source)) {
            return Some(kept);
        }
        let file = Arc::new(File::parse(&path.to_string_lossy(), source, frameworks::marks)?);
        if let Some(parses) = self.parses {
            parses.keep(path, &file);
        }
        Some(file)
    }

    pub(crate) fn too_large(&self) -> Vec<PathBuf> {
        let mut paths = self.too_large.lock().map(|paths| paths.clone()).unwrap_or_default();
        paths.sort();
        paths.dedup();
        paths
    }

    /// Whether the program may be followed into this file or folder. It must not bring other files into a report.
    pub(crate) fn is_readable(&self, path: &Path) -> bool {
        let is_hidden =
            |part: Component<'_>| matches!(part, Component::Normal(name) if name.as_encoded_bytes().starts_with(b"."));
        !path.components().any(is_hidden) && self.files.is_inside(path)
    }

    pub(crate) fn read_data(&self, path: &Path) -> Option<Arc<File>> {
        let is_data =
            path.extension().is_some_and(|own| DATA_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)));
        let text = (is_data && self.is_readable(path)).then(|| self.text(path))??;
        (text.len() <= limits::DATA_BYTES)
            .then(|| Arc::new(File::of_data(&path.to_string_lossy(), Source::new(self.shown(path), text))))
    }

    fn has(&self, path: &Path) -> bool {
        remembered(&self.are_files, path.into(), || self.files.has(path))
    }

    pub(crate) fn text(&self, path: &Path) -> Option<String> {
        self.files.read(path)
    }

    pub(crate) fn shown(&self, path: &Path) -> String {
        self.files.shown(path)
    }

    /// The nearest folder with a manifest, or else the topmost.
    pub(crate) fn package_of(&self, path: &Path) -> PathBuf {
        let has_manifest = |folder: &&Path| MANIFESTS.iter().any(|name| self.has(&folder.join(name)));
        path.ancestors().skip(1).find(has_manifest).unwrap_or(Path::new("")).into()
    }

    /// The file, or the package's folder, that an import names. `None` for a library.
    pub(crate) fn resolve(&self, name: &str, from: &Path) -> Option<PathBuf> {
        let resolve = || match Language::of(from)? {
            Language::Python => self.resolve_python(name, from),
            Language::JavaScript => self.resolve_script(name, from),
            Language::Go => self.resolve_go(name, from),
        };
        // A Python file that has the name of what it imports does not mean itself, as its neighbours would.
        let is_namesake = from.file_stem().is_some_and(|stem| name.split('.').any(|part| stem == part))
            || from.ends_with("__init__.py");
        let folder = from.with_file_name(from.extension().unwrap_or_default());
        if is_namesake { resolve() } else { remembered(&self.resolved, (folder.into(), name.into()), resolve) }
    }

    /// The module at a path that the program has worked out.
    pub(crate) fn module_at(&self, path: &Path, language: Language) -> Option<PathBuf> {
        let found = match language {
            Language::JavaScript => self.script(path),
            _ => Some(path.into()).filter(|path: &PathBuf| {
                Language::of(path) == Some(language) && self.has(path) || path.extension().is_none()
            }),
        };
        found.filter(|path| self.is_readable(path))
    }

    /// The `__init__.py` that Python runs before this module.
    pub(crate) fn python_package_around(&self, module: &Path) -> Option<PathBuf> {
        let own = if module.ends_with("__init__.py") { module.parent()? } else { module };
        Some(own.parent()?.join("__init__.py")).filter(|package| self.has(package))
    }

    /// The dotted name of a module, or of a package's folder.
    pub(crate) fn python_name_of(&self, module: &Path) -> String {
        let packages = module.ancestors().skip(1).take_while(|folder| self.has(&folder.join("__init__.py")));
        let mut names: Vec<_> = std::iter::once(module)
            .chain(packages)
            .filter_map(Path::file_stem)
            .map(|name| name.to_string_lossy())
            .collect();
        names.reverse();
        names.join(".")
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
        let roots = folders_of(from).filter(|folder| !self.has(&folder.join("__init__.py")));
        let top = inner.split('.').next().unwrap_or(inner);
        let roots = roots.flat_map(|folder| [folder.join("src"), folder]);
        let roots: Vec<PathBuf> = roots.filter(|root| self.may_hold_module(root, top)).collect();
        let is_own = |found: &PathBuf| {
            found != from
                && !(frameworks::is_library(inner)
                    && found.ends_with("__init__.py")
                    && from.starts_with(found.parent().unwrap_or(found)))
        };
        let module = roots.iter().find_map(|root| self.python_module(&root.join(&relative)).filter(is_own));
        module.or_else(|| {
            roots
                .iter()
                .map(|root| root.join(&relative))
                .filter(|_| !frameworks::is_library(inner))
                .find(|folder| self.holds_python(folder))
        })
    }

    /// Most imports name a library. One listing of a folder rules them all out, where asking for each file would not.
    fn may_hold_module(&self, folder: &Path, name: &str) -> bool {
        let look =
            || Arc::new(self.files.list(folder).iter().filter_map(|path| Some(path.file_stem()?.into())).collect());
        remembered(&self.stems, folder.into(), look).contains(OsStr::new(name))
    }

    fn holds_python(&self, folder: &Path) -> bool {
        let look = || self.files.list(folder).iter().any(|path| Language::of(path) == Some(Language::Python));
        remembered(&self.are_python_folders, folder.into(), look)
    }

    fn python_module(&self, base: &Path) -> Option<PathBuf> {
        [base.join("__init__.py"), base.with_extension("py")].into_iter().find(|path| self.has(path))
    }

    pub(crate) fn python_submodule(&self, package: &Path, name: &str) -> Option<PathBuf> {
        let base = package.join(name);
        self.python_module(&base)
            .or_else(|| Some(base).filter(|folder| name.starts_with(char::is_lowercase) && self.holds_python(folder)))
    }

    fn resolve_script(&self, name: &str, from: &Path) -> Option<PathBuf> {
        if name.starts_with('.') {
            return self.script(&normal(&from.parent()?.join(name)));
        }
        let own = self.package_of(from);
        if let Some(found) = self.workspace.aliases(self.files, &own, name).iter().find_map(|path| self.script(path)) {
            return Some(found);
        }
        // The usual aliases for the root of the source, where a bundler's config sets them.
        let (package, inner) = match ["@/", "~/", "#/", "src/"].iter().find_map(|alias| name.strip_prefix(alias)) {
            Some(inner) => (own, inner.into()),
            None => self.workspace.find(self.files, &own, name)?,
        };
        [package.join("src"), package].iter().find_map(|root| self.script(&root.join(&inner)))
    }

    /// TypeScript imports `./a.ts` as `./a.js`, or as `./a`.
    fn script(&self, base: &Path) -> Option<PathBuf> {
        if base.extension().is_some_and(|extension| extension == "json") {
            return self.has(base).then(|| base.into());
        }
        let bare = if Language::of(base).is_some() { base.with_extension("") } else { base.into() };
        let stems = [bare, base.join("index")];
        let mut candidates =
            stems.iter().flat_map(|stem| SCRIPT_EXTENSIONS.map(|extension| stem.with_added_extension(extension)));
        candidates.find(|path| self.has(path))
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
