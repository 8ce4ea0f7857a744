//! Reading and writing text files.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use toolvet_core::limits::FILE_BYTES;

/// `-` is stdin.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let too_large = || format!("the size is past the limit of {FILE_BYTES} bytes");
    let (reader, size): (Box<dyn Read>, _) = if path == "-" {
        (Box::new(std::io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        (Box::new(file), size)
    };
    ensure!(size <= FILE_BYTES as u64, too_large());
    let mut bytes = Vec::with_capacity(size as usize);
    reader.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= FILE_BYTES, too_large());
    Ok(bytes)
}

/// UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let read = || {
        let bytes = read_bytes(path)?;
        let (text, encoding, malformed) = UTF_8.decode(&bytes);
        let line = || text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
        ensure!(!malformed, "line {} is not valid {}; save the file as UTF-8", line(), encoding.name());
        Ok(text.into_owned())
    };
    read().with_context(|| display_name(&path.to_string_lossy()).to_owned())
}

pub(crate) fn display_name(path: &str) -> &str {
    if path == "-" { "<stdin>" } else { path }
}

/// Replaces a text file that still holds `before`, in the encoding that it has.
pub(crate) fn rewrite(path: &Path, before: &str, after: &str) -> Result<()> {
    let old = read_bytes(path)?;
    ensure!(UTF_8.decode(&old).0 == before, "it changed while it was being fixed");
    ensure!(!fs::metadata(path)?.permissions().readonly(), "it is read-only");
    let (encoding, mark) = Encoding::for_bom(&old).unwrap_or((UTF_8, 0));
    let unit = |unit: u16| if encoding == UTF_16BE { unit.to_be_bytes() } else { unit.to_le_bytes() };
    let body =
        if encoding == UTF_8 { after.as_bytes().to_vec() } else { after.encode_utf16().flat_map(unit).collect() };
    write_atomically(path, &[&old[..mark], &body].concat())
}

/// The file is either all old or all new, whatever stops the write. Its mode and a symlink to it stay.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(".toolvet-").tempfile_in(target.parent().context("it is not a file")?)?;
    if let Ok(old) = fs::metadata(&target) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root can give a file away, and only root's rewrite would change its owner.
            _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&target)?;
    Ok(())
}
