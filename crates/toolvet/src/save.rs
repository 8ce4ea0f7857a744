//! Writing files, so that each is either all old or all new, whatever stops the write.

use std::fs::{self, File, Metadata};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use toolvet_core::FixedText;

use crate::{console, files, process};

/// `-` is stdout. A pipe or a device is written through, and never replaced.
pub(crate) fn bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || match fs::metadata(path) {
        _ if path == "-" => console::write_bytes(std::io::stdout().lock(), bytes),
        // `/dev/stdout` is a regular file where the shell has sent stdout to one.
        Ok(found) if is_stream(&found, std::io::stdout()) => console::write_bytes(std::io::stdout().lock(), bytes),
        Ok(found) if is_stream(&found, std::io::stderr()) => console::write_bytes(std::io::stderr().lock(), bytes),
        Ok(found) if !found.is_file() => console::write_bytes(File::options().write(true).open(path)?, bytes),
        Err(_) if path.is_symlink() => Ok(fs::write(path, bytes)?),
        _ => Staged::new(path, bytes)?.commit(),
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(unix)]
fn is_stream(file: &Metadata, stream: impl std::os::fd::AsFd) -> bool {
    use std::os::unix::fs::MetadataExt;
    let own = stream.as_fd().try_clone_to_owned().and_then(|stream| File::from(stream).metadata());
    own.is_ok_and(|own| (own.dev(), own.ino()) == (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn is_stream(_: &Metadata, _: impl Write) -> bool {
    false
}

/// Replaces each file with its fixed text. Nothing is replaced until every new file is on the disk.
pub(crate) fn fixed_texts(texts: &[FixedText]) -> Result<()> {
    let stage = |text: &FixedText| {
        stage_fixed(text).with_context(|| format!("cannot write {}, so no file was changed", text.name))
    };
    let staged = texts.iter().map(stage).collect::<Result<Vec<_>>>()?;
    let commit = |(index, file): (usize, Staged)| {
        file.commit().with_context(|| {
            let written: Vec<&str> = texts[..index].iter().map(|text| text.name.as_str()).collect();
            format!("cannot write {}; written before it: [{}]", texts[index].name, written.join(", "))
        })
    };
    process::uninterrupted(|| staged.into_iter().enumerate().try_for_each(commit))
}

/// The file must still hold the old text, and keeps its encoding.
fn stage_fixed(text: &FixedText) -> Result<Staged> {
    let path = Path::new(&text.name);
    let found = fs::metadata(path)?;
    ensure!(found.is_file(), "it is not a regular file");
    ensure!(!found.permissions().readonly(), "it is read-only");
    let old = files::read_bytes(path)?;
    ensure!(UTF_8.decode(&old).0 == text.before, "it has changed since it was read");
    let (encoding, mark) = Encoding::for_bom(&old).unwrap_or((UTF_8, 0));
    let unit = |unit: u16| if encoding == UTF_16BE { unit.to_be_bytes() } else { unit.to_le_bytes() };
    let body = if encoding == UTF_8 {
        text.after.as_bytes().to_vec()
    } else {
        text.after.encode_utf16().flat_map(unit).collect()
    };
    Staged::new(path, &[&old[..mark], &body].concat())
}

/// A new file, written beside the one that it will replace. The old file's mode is kept, and so is a symlink to it.
struct Staged {
    file: tempfile::TempPath,
    target: PathBuf,
}

impl Staged {
    fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        let target = real_path(path)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let folder = target.parent().context("it is not a file")?;
        let mut file = process::temporary_file(|| builder.prefix(".toolvet-").tempfile_in(folder))?;
        if let Ok(old) = fs::metadata(&target) {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root's rewrite would change the owner, and only root can set it back, so a failure is ignored.
                _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(Self { file: file.into_temp_path(), target })
    }

    fn commit(self) -> Result<()> {
        Ok(self.file.persist(&self.target)?)
    }
}

fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

/// Waits until no other run holds the lock for this file, and holds it until the result is dropped.
///
/// The file itself cannot carry the lock, since each write replaces it.
pub(crate) fn lock(path: &Path) -> Result<File> {
    let target = real_path(path)?;
    let holder = if cfg!(unix) {
        File::open(target.parent().unwrap_or(&target))?
    } else {
        File::create(target.with_added_extension("lock"))?
    };
    holder.lock()?;
    Ok(holder)
}
