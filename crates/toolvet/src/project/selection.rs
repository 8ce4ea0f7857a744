//! Which of a project's files are its own: by their names, and by the config's `include` and `exclude`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet};

use super::absolute;
use super::tree::Tree;
use super::tree::disk::Disk;
use crate::files;
use crate::settings::{CONFIG_FILES, Settings};

const DEPENDENCIES: [&str; 10] = [
    "node_modules",
    "vendor",
    "_vendor",
    "third_party",
    "third-party",
    "venv",
    "site-packages",
    "__pycache__",
    "target",
    "coverage",
];
const TESTS: [&str; 8] = ["test", "tests", "__tests__", "__mocks__", "__fixtures__", "testdata", "fixtures", "e2e"];
const SIDE_FOLDERS: [&str; 6] = ["example", "examples", "samples", "docs", "docs_src", "benchmarks"];
const BUILD_OUTPUT: [&str; 3] = ["dist", "build", "out"];
const GLOB_SIGNS: [char; 4] = ['*', '?', '[', '{'];

/// The role of a file or a folder in the project, ordered from its own code to foreign code. What is inside a folder
/// has the folder's role or a later one, unless `include` names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PathRole {
    Own,
    /// Build output. It is read only if the project's own source has no tools, as in a published package.
    Built,
    /// It is not checked, though it may use the project's code.
    Aside,
    Test,
    /// A dependency, or something hidden.
    Foreign,
}

impl PathRole {
    /// By its own name. In Java, a folder such as `com/example` is only a part of a package's name.
    pub(super) fn of(path: &Path) -> Self {
        let is_in_a_package =
            path.ancestors().skip(1).any(|folder| folder.ends_with("main/java") || folder.ends_with("main/kotlin"));
        // A product's own package may be named `test_runner`.
        let is_a_product = path.parent().is_some_and(|folder| folder.ends_with("src")) && path.extension().is_none();
        let is_named_like_a_test = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"test_"));
        if is_a_product && path.as_os_str().as_encoded_bytes().ends_with(b"Test") {
            // A source set of Gradle's, such as `integrationTest`.
            Self::Test
        } else if is_in_a_package || (is_a_product && is_named_like_a_test) {
            Self::Own
        } else {
            path.file_name().map_or(Self::Own, Self::by_name)
        }
    }

    pub(crate) fn by_name(name: &OsStr) -> Self {
        let name = &*name.to_string_lossy();
        let is_test_file = name.starts_with("test_")
            || name == "conftest.py"
            || name == "tests.rs"
            || (name.ends_with("Tests") && name.contains('.'))
            || [".test.", ".spec.", "_test."].iter().any(|mark| name.contains(mark));
        match () {
            () if name.starts_with('.') || DEPENDENCIES.contains(&name) => Self::Foreign,
            () if name.contains(".d.") || name.contains(".min.") => Self::Foreign,
            () if is_test_file || TESTS.contains(&name) => Self::Test,
            () if SIDE_FOLDERS.contains(&name) => Self::Aside,
            () if BUILD_OUTPUT.contains(&name) => Self::Built,
            () => Self::Own,
        }
    }
}

/// One config's `include` and `exclude`.
#[derive(Default)]
struct Choice {
    folder: PathBuf,
    include: GlobSet,
    exclude: GlobSet,
    /// The part of each `include` that stands before its first wildcard.
    include_starts: Vec<PathBuf>,
}

impl Choice {
    fn new(folder: &Path, include: &[String], exclude: &[String]) -> Result<Self> {
        let start = |pattern: &String| {
            let parts = pattern.split(['/', '\\']).take_while(|part| !part.contains(GLOB_SIGNS));
            toolvet_source::normal(&folder.join(PathBuf::from_iter(parts)))
        };
        let include_starts = include.iter().map(start).collect();
        Ok(Self {
            folder: folder.into(),
            include: globs("include", include)?,
            exclude: globs("exclude", exclude)?,
            include_starts,
        })
    }

    /// From the config that stands right in the folder, if there is one.
    fn found_in(folder: &Path, tree: &dyn Tree) -> Result<Option<Self>> {
        let Some(file) = CONFIG_FILES.into_iter().map(|name| folder.join(name)).find(|file| tree.is_file(file)) else {
            return Ok(None);
        };
        let text = files::decode(&tree.bytes(&file)?)?;
        let is_pyproject = file.ends_with("pyproject.toml");
        if is_pyproject && !text.contains("toolvet") {
            return Ok(None);
        }
        // The parser's own message is dropped, because it quotes a line, which may hold a key.
        let whole: toml::Value = toml::from_str(&text).ok().context("its config is not valid TOML")?;
        let config = if is_pyproject { whole.get("tool").and_then(|tools| tools.get("toolvet")) } else { Some(&whole) };
        let patterns = |key: &str| -> Result<Vec<String>> {
            let list = config.and_then(|config| config.get(key)).cloned().map(toml::Value::try_into).transpose();
            Ok(list.with_context(|| format!("its config's `{key}` is not a list of paths"))?.unwrap_or_default())
        };
        Self::new(folder, &patterns("include")?, &patterns("exclude")?).map(Some)
    }

    fn matches(&self, globs: &GlobSet, path: &Path) -> bool {
        !globs.is_empty() && globs.is_match(super::relative(path, &self.folder))
    }
}

/// The configs that choose paths in one folder: its own, and those above it. Its methods take absolute paths.
#[derive(Clone, Default)]
pub(super) struct Selection {
    choices: Vec<Arc<Choice>>,
    /// False with `--config` or `--no-config`.
    finds_configs: bool,
}

impl Selection {
    pub(super) fn of(settings: &Settings) -> Result<Self> {
        if settings.is_searched {
            return Ok(Self { choices: Vec::new(), finds_configs: true });
        }
        let named = Choice::new(&absolute(&settings.folder), &settings.config.include, &settings.config.exclude)?;
        Ok(Self { choices: vec![Arc::new(named)], finds_configs: false })
    }

    /// Adds the folder's own config. For a commit, both the config on the disk and the one in the commit apply.
    pub(super) fn enter(&mut self, folder: &Path, tree: &dyn Tree) -> Result<()> {
        if self.finds_configs {
            self.choices.extend(Choice::found_in(folder, &Disk::default())?.map(Arc::new));
            // Errors in a commit's config are ignored, because the user cannot fix an old commit.
            let of_commit = tree.is_past().then(|| Choice::found_in(folder, tree).ok().flatten());
            self.choices.extend(of_commit.flatten().map(Arc::new));
        }
        Ok(())
    }

    pub(super) fn includes(&self, path: &Path) -> bool {
        self.choices.iter().any(|choice| choice.matches(&choice.include, path))
    }

    pub(super) fn excludes(&self, path: &Path) -> bool {
        self.choices.iter().any(|choice| choice.matches(&choice.exclude, path))
    }

    /// Whether a skipped folder must still be entered, because `include` may match something in it. A wildcard does not
    /// reach into a dependency.
    pub(super) fn may_include_below(&self, folder: &Path, role: PathRole) -> bool {
        let reaches =
            |start: &PathBuf| start.starts_with(folder) || (folder.starts_with(start) && role != PathRole::Foreign);
        self.include_starts().any(reaches)
    }

    /// The part of each `include` pattern before its first wildcard.
    pub(super) fn include_starts(&self) -> impl Iterator<Item = &PathBuf> {
        self.choices.iter().flat_map(|choice| &choice.include_starts)
    }
}

fn globs(key: &str, patterns: &[String]) -> Result<GlobSet> {
    let mut all = GlobSet::builder();
    for written in patterns {
        let pattern = written.replace('\\', "/");
        let pattern = pattern.trim_start_matches("./").trim_matches('/');
        let is_for_any_folder = pattern.contains(GLOB_SIGNS) && !written.contains('/');
        let pattern = if is_for_any_folder { format!("**/{pattern}") } else { pattern.into() };
        let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
        all.add(glob.with_context(|| format!("the config's `{key}` has a pattern that is not valid"))?);
    }
    Ok(all.build()?)
}
