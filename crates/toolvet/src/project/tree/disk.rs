//! The disk, with unsaved texts in place of some of its files.

use std::collections::BTreeMap;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use toolvet_source::Parses;

use super::{Entry, Kind, Tree};
use crate::files;
use crate::project::absolute;

/// Texts that an editor, the page or a fix has changed and not saved.
#[derive(Default, Clone)]
pub(crate) struct Buffers {
    texts: BTreeMap<PathBuf, Arc<str>>,
    parses: Option<Arc<Parses>>,
}

impl Buffers {
    /// For an editor, which reads the project again at each edit.
    pub(crate) fn keeping_parses() -> Self {
        Self { parses: Some(Arc::default()), ..Self::default() }
    }

    /// `name` is the file as findings show it.
    pub(crate) fn set(&mut self, name: &str, text: &str) {
        self.texts.insert(absolute(Path::new(name)), text.into());
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.texts.remove(&absolute(Path::new(name)));
    }
}

#[derive(Default)]
pub(in crate::project) struct Disk {
    buffers: Buffers,
}

impl Disk {
    pub(in crate::project) fn with(buffers: Buffers) -> Self {
        Self { buffers }
    }
}

impl Tree for Disk {
    fn entries(&self, folder: &Path) -> std::io::Result<Vec<Entry>> {
        let listed = fs::read_dir(folder)?.collect::<std::io::Result<Vec<DirEntry>>>()?;
        Ok(listed.iter().filter_map(entry).collect())
    }

    fn bytes(&self, file: &Path) -> Result<Vec<u8>> {
        // A byte-order mark is added, so that a buffer is decoded as UTF-8 whatever encoding its text declares.
        let of_buffer = |text: &Arc<str>| ["\u{feff}", text.trim_start_matches('\u{feff}')].concat().into_bytes();
        self.buffers.texts.get(file).map(of_buffer).map_or_else(|| files::read_bytes(file), Ok)
    }

    fn parses(&self) -> Option<&Parses> {
        self.buffers.parses.as_deref()
    }

    fn is_file(&self, path: &Path) -> bool {
        self.buffers.texts.contains_key(path) || path.is_file()
    }

    fn real(&self, path: &Path) -> Option<PathBuf> {
        dunce::canonicalize(path).ok().or_else(|| self.buffers.texts.contains_key(path).then(|| path.into()))
    }
}

/// `None` for what holds no text, such as a socket.
fn entry(listed: &DirEntry) -> Option<Entry> {
    let path = listed.path();
    let is_link = listed.file_type().is_ok_and(|kind| kind.is_symlink());
    let file_type = if is_link { fs::metadata(&path).map(|found| found.file_type()) } else { listed.file_type() };
    let kind = match file_type {
        Ok(file_type) if file_type.is_dir() => Kind::Folder,
        Ok(file_type) => file_type.is_file().then_some(Kind::File)?,
        Err(error) if error.kind() == std::io::ErrorKind::NotFound && !may_lead_to_tools(&path) => return None,
        Err(error) => Kind::Unreadable(error.to_string()),
    };
    Some(Entry { name: listed.file_name(), kind, link: is_link.then(|| dunce::canonicalize(&path).unwrap_or(path)) })
}

/// Whether a broken link may have led to tools. One with no extension was probably a folder.
pub(super) fn may_lead_to_tools(link: &Path) -> bool {
    link.extension().is_none() || toolvet_source::is_source(link) || crate::project::read::may_be_catalog(link)
}
