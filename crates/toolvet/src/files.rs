//! Reading text files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::UTF_8;
use toolvet_core::syntax::limits::FILE_BYTES;
use toolvet_core::syntax::lines::count_line_ends;

pub(crate) const STDIN_NAME: &str = "<stdin>";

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
    read_bytes(path).and_then(|bytes| decode(&bytes)).with_context(|| display_name(&path.to_string_lossy()).to_owned())
}

pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, malformed) = UTF_8.decode(bytes);
    let line = || count_line_ends(text.split('\u{fffd}').next().unwrap_or_default()) + 1;
    ensure!(!malformed, "line {} is not valid {}; save the file as UTF-8", line(), encoding.name());
    Ok(text.into_owned())
}

pub(crate) fn start_of(path: &Path, most_bytes: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most_bytes as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn display_name(path: &str) -> &str {
    if path == "-" { STDIN_NAME } else { path }
}
