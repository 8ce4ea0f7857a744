//! Resolves a path into a project: its root, its source, its catalog files, and what is left out.
//!
//! Every command and the editor read through this module, whether from the disk, from unsaved buffers or from a commit.

pub(crate) mod command;
mod copies;
mod program;
mod read;
mod root;
mod selection;
mod tree;
mod unread;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use toolvet_core::Catalog;

pub(crate) use self::copies::{Leftovers, drop_copied_tools};
pub(crate) use self::program::{Program, read_back};
pub(crate) use self::read::{Intent, Purpose};
pub(crate) use self::root::{absolute, git_root};
use self::selection::Selection;
use self::tree::Tree;
pub(crate) use self::tree::commit::Revision;
pub(crate) use self::tree::disk::Buffers;
use self::tree::disk::Disk;
use crate::settings::Settings;

/// A project. Its paths are relative to its root, so that nothing depends on the working folder.
#[derive(Clone)]
pub(crate) struct Project {
    root: PathBuf,
    /// False where no config, repository or manifest shows where the project ends.
    has_bounds: bool,
    tree: Arc<dyn Tree>,
    /// The initial selection of files, before the configs of any folders are added to it.
    selection: Selection,
    /// Whether the folder that was asked for has a config, and the run's rules come from elsewhere.
    has_unused_config: bool,
    /// The folder that paths in findings are relative to. `None` gives absolute paths.
    shown_from: Option<PathBuf>,
}

/// The part of a project that was asked for.
#[derive(Clone)]
pub(crate) enum Part {
    Folder(PathBuf),
    /// The tools that are defined in these files.
    SourceFiles(Vec<PathBuf>),
    CatalogFile(PathBuf),
}

#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) project: Project,
    pub(crate) part: Part,
    /// As the user wrote it.
    pub(crate) typed: String,
}

/// Turns the paths of one run into targets. They share one root, so that no two catalogs get the same name.
pub(crate) struct Locator<'a> {
    settings: &'a Settings,
    root: Option<PathBuf>,
    working_folder: PathBuf,
}

impl<'a> Locator<'a> {
    pub(crate) fn new<'p>(typed: impl IntoIterator<Item = &'p str>, settings: &'a Settings) -> Result<Self> {
        let working_folder = std::env::current_dir()?;
        let paths: Vec<PathBuf> = typed.into_iter().map(|path| absolute(Path::new(path))).collect();
        Ok(Self { root: root::find(&paths, &working_folder, settings), settings, working_folder })
    }

    pub(crate) fn target(&self, typed: &str) -> Result<Target> {
        let path = absolute(Path::new(typed));
        let root = self.root.as_ref().unwrap_or(&self.working_folder);
        let is_absolute = Path::new(typed).is_absolute();
        let is_apart = is_absolute && !path.starts_with(root);
        let relative = if is_apart { path.clone() } else { relative(&path, root) };
        let part = match () {
            () if path.is_dir() => Part::Folder(relative),
            () if toolvet_source::is_source(&path) => Part::SourceFiles(vec![relative]),
            () => Part::CatalogFile(relative),
        };
        let project = Project {
            root: root.clone(),
            has_bounds: self.root.is_some(),
            tree: Arc::new(Disk::default()),
            selection: Selection::of(self.settings)?,
            has_unused_config: self.settings.is_searched
                && path.is_dir()
                && Settings::is_in(&path)
                && (self.settings.file.is_none() || absolute(&self.settings.folder) != path),
            shown_from: (!is_absolute).then(|| self.working_folder.clone()),
        };
        Ok(Target { project, part, typed: typed.into() })
    }
}

fn relative(path: &Path, folder: &Path) -> PathBuf {
    pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.into())
}

/// With `/` on every system, and `.` for the folder itself.
fn portable(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if text.is_empty() { ".".into() } else { text }
}

impl Project {
    fn absolute(&self, path: &Path) -> PathBuf {
        toolvet_source::normal(&self.root.join(path))
    }

    /// What findings and errors call the file.
    pub(crate) fn shown(&self, path: &Path) -> String {
        let absolute = self.absolute(path);
        let shown = self.shown_from.as_ref().map_or(absolute.clone(), |folder| relative(&absolute, folder));
        self.tree.label(&if shown == Path::new("") { ".".into() } else { shown.to_string_lossy() })
    }

    /// Gives the catalogs that were read from the file `shown` their names from the root. A page's `#name` stays.
    fn name_after(&self, path: &Path, shown: &str, catalogs: &mut [Catalog]) {
        for catalog in catalogs {
            let page = catalog.name().strip_prefix(shown).unwrap_or_default();
            catalog.rename(format!("{}{page}", portable(path)), catalog.name().into());
        }
    }
}

impl Target {
    /// One path by itself.
    pub(crate) fn of(typed: &str, settings: &Settings) -> Result<Self> {
        Locator::new([typed], settings)?.target(typed)
    }

    /// The same target, with these unsaved texts in place of their files.
    pub(crate) fn with_buffers(&self, buffers: &Buffers) -> Self {
        self.on(Arc::new(Disk::with(buffers.clone())))
    }

    /// As it was at a git revision, where it may have had another path.
    pub(crate) fn at_revision(&self, revision: &mut Revision<'_>) -> Result<Self> {
        let commit = revision.around(&self.path())?;
        let former = |path: &PathBuf| {
            let moved = commit.former_path(&self.project.absolute(path));
            moved.map_or_else(|| path.clone(), |moved| relative(&moved, &self.project.root))
        };
        let was_folder = |path| commit.entries(&self.project.absolute(path)).is_ok_and(|entries| !entries.is_empty());
        let part = match &self.part {
            Part::SourceFiles(files) => Part::SourceFiles(files.iter().map(former).collect()),
            // A folder that has been deleted was taken for a file.
            Part::CatalogFile(path) if !was_folder(path) => Part::CatalogFile(former(path)),
            Part::CatalogFile(path) | Part::Folder(path) => Part::Folder(former(path)),
        };
        Ok(Self { part, ..self.on(commit) })
    }

    /// The project's root, if a config, a repository or a manifest marks one.
    pub(crate) fn root(&self) -> Option<&Path> {
        self.project.has_bounds.then_some(&self.project.root)
    }

    fn on(&self, tree: Arc<dyn Tree>) -> Self {
        Self { project: Project { tree, ..self.project.clone() }, ..self.clone() }
    }

    /// The absolute path of its folder, or of its first file.
    pub(crate) fn path(&self) -> PathBuf {
        self.project.absolute(self.own_path())
    }

    fn own_path(&self) -> &Path {
        match &self.part {
            Part::Folder(path) | Part::CatalogFile(path) => path,
            Part::SourceFiles(files) => &files[0],
        }
    }

    /// The name of its folder or its first file, from the root.
    pub(crate) fn name(&self) -> String {
        portable(self.own_path())
    }

    /// Names catalogs from the project's root, for a caller that has read the target's file itself, under the path that
    /// was typed.
    pub(crate) fn name_catalogs(&self, catalogs: &mut [Catalog]) {
        self.project.name_after(self.own_path(), &self.project.tree.label(&self.typed), catalogs);
    }

    pub(crate) fn exists(&self) -> bool {
        self.project.tree.real(&self.path()).is_some()
    }
}
