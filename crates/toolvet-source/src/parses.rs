//! What is kept of each file from one reading to the next, since an edit changes only one of them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use toolvet_core::syntax::source::Source;

use crate::graph::Scanned;
use crate::syntax::File;

#[derive(Default)]
pub struct Parses {
    files: Mutex<HashMap<PathBuf, Arc<File>>>,
    scans: Mutex<HashMap<PathBuf, Arc<Scan>>>,
}

/// What the search of a text found.
struct Scan {
    text: String,
    found: Arc<Scanned>,
}

impl Parses {
    /// The kept parse, if it is of just this name and text.
    pub(crate) fn of(&self, path: &Path, source: &Source) -> Option<Arc<File>> {
        let file = self.files.lock().ok()?.get(path)?.clone();
        let kept = &file.layout.source;
        (kept.name() == source.name() && kept.text() == source.text()).then_some(file)
    }

    pub(crate) fn keep(&self, path: &Path, file: &Arc<File>) {
        if let Ok(mut files) = self.files.lock() {
            files.insert(path.into(), file.clone());
        }
    }

    /// The kept result of the search if the text is the same, and else a new one.
    pub(crate) fn scanned(&self, path: &Path, text: String) -> Option<Arc<Scanned>> {
        let kept = self.scans.lock().ok()?.get(path).cloned();
        if let Some(kept) = kept.filter(|kept| kept.text == text) {
            return Some(kept.found.clone());
        }
        let found = Arc::new(Scanned::of(path, &text)?);
        self.scans.lock().ok()?.insert(path.into(), Arc::new(Scan { text, found: found.clone() }));
        Some(found)
    }
}
