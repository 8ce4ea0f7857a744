//! Which of a project's files are its own: by their names, and by the config's `include` and `exclude`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet};

use super::absolute;
use crate::settings::Settings;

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

/// What a file or a folder is to the project. What is in a folder is at least as far from its own code as the folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Own,
    /// It is read only where it is all there is, as in a published package.
    Built,
    /// It is not checked, though it may use the project's code.
    Aside,
    Test,
    /// A dependency, or something hidden.
    Foreign,
}

impl Standing {
    pub(super) fn by_name(name: &OsStr) -> Self {
        let name = &*name.to_string_lossy();
        let is_test_file = name.starts_with("test_")
            || name == "conftest.py"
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

/// The config's `include` and `exclude`. Its methods take absolute paths.
#[derive(Default)]
pub(super) struct Selection {
    folder: PathBuf,
    include: GlobSet,
    exclude: GlobSet,
    /// The part of each `include` that stands before its first wildcard.
    include_starts: Vec<PathBuf>,
}

impl Selection {
    /// From the config that was named, or else from the one that is nearest to the path.
    pub(super) fn of(path: &Path, settings: &Settings) -> Result<Self> {
        let nearest = settings.is_searched.then(|| Settings::nearest(path)).transpose()?;
        let Settings { config, folder, .. } = nearest.as_ref().unwrap_or(settings);
        let folder = absolute(folder);
        let start = |pattern: &String| {
            let parts = pattern.split(['/', '\\']).take_while(|part| !part.contains(GLOB_SIGNS));
            toolvet_source::normal(&folder.join(PathBuf::from_iter(parts)))
        };
        let include_starts = config.include.iter().map(start).collect();
        Ok(Self {
            include: globs("include", &config.include)?,
            exclude: globs("exclude", &config.exclude)?,
            include_starts,
            folder,
        })
    }

    fn matches(&self, globs: &GlobSet, path: &Path) -> bool {
        !globs.is_empty() && globs.is_match(super::relative(path, &self.folder))
    }

    pub(super) fn includes(&self, path: &Path) -> bool {
        self.matches(&self.include, path)
    }

    pub(super) fn excludes(&self, path: &Path) -> bool {
        self.matches(&self.exclude, path)
    }

    /// Whether a folder that is skipped must still be looked into. A wildcard does not reach into a dependency.
    pub(super) fn may_include_below(&self, folder: &Path, standing: Standing) -> bool {
        let reaches =
            |start: &PathBuf| start.starts_with(folder) || (folder.starts_with(start) && standing != Standing::Foreign);
        self.include_starts.iter().any(reaches)
    }

    /// The paths of `include` within this folder, as far as they are spelled out.
    pub(super) fn included_in(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        self.include_starts.iter().filter(move |start| start.starts_with(folder))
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
