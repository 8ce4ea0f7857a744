//! Where a project's files come from. All paths here are absolute.

pub(super) mod commit;
pub(super) mod disk;
mod git;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use toolvet_source::Parses;

pub(super) trait Tree: Send + Sync {
    /// What a folder holds, with links followed.
    fn entries(&self, folder: &Path) -> std::io::Result<Vec<Entry>>;

    fn bytes(&self, file: &Path) -> Result<Vec<u8>>;

    fn is_file(&self, path: &Path) -> bool;

    /// The path with every link followed. `None` if nothing is there.
    fn real(&self, path: &Path) -> Option<PathBuf>;

    /// Where its parsed files are kept, if they are.
    fn parses(&self) -> Option<&Parses> {
        None
    }

    /// Whether it is an earlier state of the disk.
    fn is_past(&self) -> bool {
        false
    }

    /// What messages call the file that has this name on the disk.
    fn label(&self, name: &str) -> String {
        name.into()
    }
}

pub(super) struct Entry {
    pub(super) name: OsString,
    pub(super) kind: Kind,
    /// The real path, if it is a link.
    pub(super) link: Option<PathBuf>,
}

pub(super) enum Kind {
    File,
    Folder,
    /// It may hold tools, and cannot be looked into for this reason.
    Unreadable(String),
}
