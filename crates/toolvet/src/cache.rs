//! Vectors and models' answers on disk, one file for each, named by a hash of the model and the content.
//!
//! An entry is written whole under another name and then renamed, and it carries a checksum. So parallel runs cannot mix
//! their writes, and a damaged entry is only a miss.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Once;

use sha2::{Digest, Sha256};

/// The version of the layout.
const VERSION: &str = "v1";
const CHECKSUM_BYTES: usize = 8;

pub(crate) fn folder() -> Option<PathBuf> {
    crate::settings::variable("TOOLVET_CACHE_DIR")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("toolvet")))
}

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) struct Cache(Option<PathBuf>);

impl Cache {
    pub(crate) fn open(model: &str, enabled: bool) -> Self {
        Self(folder().filter(|_| enabled).map(|folder| folder.join(VERSION).join(&sha256(model)[..16])))
    }

    fn path(&self, content: &str) -> Option<PathBuf> {
        let hash = sha256(content);
        Some(self.0.as_ref()?.join(&hash[..2]).join(&hash[2..]))
    }

    fn checksum(content: &str, value: &[u8]) -> Vec<u8> {
        Sha256::new().chain_update(content).chain_update(value).finalize()[..CHECKSUM_BYTES].to_vec()
    }

    pub(crate) fn get(&self, content: &str) -> Option<Vec<u8>> {
        let bytes = std::fs::read(self.path(content)?).ok()?;
        let (checksum, value) = bytes.split_at_checked(CHECKSUM_BYTES)?;
        (checksum == Self::checksum(content, value)).then(|| value.to_vec())
    }

    /// Whether `put` would work, where the cache is on.
    pub(crate) fn probe(&self) -> std::io::Result<()> {
        let Some(folder) = &self.0 else { return Ok(()) };
        std::fs::create_dir_all(folder)?;
        tempfile::tempfile_in(folder).map(drop)
    }

    /// Stores a value. A failure does not end the run, but the user is told once that a rerun will pay again.
    pub(crate) fn put(&self, content: &str, value: &[u8]) {
        static TOLD: Once = Once::new();
        let Some(path) = self.path(content) else { return };
        let write = || {
            let folder = path.parent().unwrap_or(&path);
            std::fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&[&Self::checksum(content, value), value].concat())?;
            file.persist(&path).map_err(std::io::Error::from)
        };
        if let Err(error) = write() {
            TOLD.call_once(|| {
                crate::console::note(&format!(
                    "the cache cannot be written ({}), so a rerun will ask again; set TOOLVET_CACHE_DIR to a writable folder",
                    error.kind()
                ));
            });
        }
    }
}
