//! Parsed files that are kept from one reading to the next, since an edit changes only one of them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use toolvet_core::syntax::source::Source;

use crate::syntax::File;

/// The last parse of each file.
#[derive(Default)]
pub struct Parses(Mutex<HashMap<PathBuf, Arc<File>>>);

impl Parses {
    /// The kept parse, if it is of just this name and text.
    pub(crate) fn of(&self, path: &Path, source: &Source) -> Option<Arc<File>> {
        let file = self.0.lock().ok()?.get(path)?.clone();
        let kept = &file.layout.source;
        (kept.name() == source.name() && kept.text() == source.text()).then_some(file)
    }

    pub(crate) fn keep(&self, path: &Path, file: &Arc<File>) {
        if let Ok(mut files) = self.0.lock() {
            files.insert(path.into(), file.clone());
        }
    }
}
