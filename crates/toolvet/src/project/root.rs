//! Where a project starts.

use std::path::{Path, PathBuf};

use crate::settings::Settings;

const MANIFESTS: [&str; 4] = ["package.json", "pyproject.toml", "go.mod", "setup.py"];

/// The absolute path, with the links in its folders followed. A link in the last part is not followed, since that may
/// be a pipe.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let whole = std::env::current_dir().unwrap_or_default().join(path);
    let is_plain = path.is_relative() && !path.iter().any(|part| part == "..");
    let followed = || match whole.parent().zip(whole.file_name()) {
        Some((folder, name)) => Some(dunce::canonicalize(folder).ok()?.join(name)),
        None => dunce::canonicalize(&whole).ok(),
    };
    (!is_plain).then(followed).flatten().unwrap_or_else(|| toolvet_source::normal(&whole))
}

pub(super) fn has_manifest(folder: &Path, is_file: impl Fn(&Path) -> bool) -> bool {
    MANIFESTS.iter().any(|name| is_file(&folder.join(name)))
}

pub(crate) fn git_root(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| folder.join(".git").exists())
}

/// The folder that holds all of the paths and has the config, or else `.git`, or else a manifest.
pub(super) fn find(paths: &[PathBuf], working_folder: &Path, settings: &Settings) -> Option<PathBuf> {
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let first = paths.first().map_or(working_folder, PathBuf::as_path);
    let shared = first.ancestors().filter(|folder| folder.is_dir()).find(holds_all)?;
    let nearest = |is_marked: &dyn Fn(&Path) -> bool| {
        let mut around = working_folder.ancestors().filter(holds_all).chain(shared.ancestors());
        around.find(|folder| is_marked(folder)).map(PathBuf::from)
    };
    let of_config = settings.file.as_ref().map(|_| absolute(&settings.folder));
    of_config
        .filter(|folder| holds_all(&folder.as_path()))
        .or_else(|| settings.is_searched.then(|| nearest(&Settings::is_in))?)
        .or_else(|| nearest(&|folder| folder.join(".git").exists()))
        .or_else(|| nearest(&|folder| has_manifest(folder, Path::is_file)))
}
