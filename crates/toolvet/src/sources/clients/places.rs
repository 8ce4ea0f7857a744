//! Turns a client's places into the files that exist.

use std::path::{Path, PathBuf};

use toolvet_core::catalog::client::habits::{Base, Place};
use toolvet_core::language::wildcard::wildcard;

use crate::project::git_root;
use crate::settings::variable;

pub(super) fn home() -> PathBuf {
    dirs::home_dir().unwrap_or_default()
}

/// Whether files from this base belong to the project, and not to the user.
pub(super) fn is_in_project(base: Base) -> bool {
    matches!(base, Base::Here | Base::Upwards | Base::UpToRoot | Base::DownFromRoot)
}

fn folders(base: Base, here: &Path) -> Vec<PathBuf> {
    let up_to_root = || {
        let root = git_root(here).unwrap_or(here);
        here.ancestors().take_while(move |folder| folder.starts_with(root)).map(PathBuf::from)
    };
    match base {
        Base::Here => vec![here.into()],
        Base::Upwards => here.ancestors().map(PathBuf::from).collect(),
        Base::UpToRoot => up_to_root().collect(),
        Base::DownFromRoot => up_to_root().collect::<Vec<_>>().into_iter().rev().collect(),
        Base::Home => vec![home()],
        Base::Settings => Vec::from_iter(dirs::config_dir()),
        Base::Variable(name, usual) => vec![variable(name).map_or_else(|| home().join(usual), PathBuf::from)],
        Base::Only(name) => Vec::from_iter(variable(name).map(PathBuf::from)),
    }
}

fn matching(folder: &Path, path: &str) -> Vec<PathBuf> {
    if path.is_empty() {
        return vec![folder.into()];
    }
    let steps: Vec<&str> = path.split('/').collect();
    let Some(at) = steps.iter().position(|step| step.contains('*')) else { return vec![folder.join(path)] };
    let entries = std::fs::read_dir(folder.join(steps[..at].join("/"))).into_iter().flatten().flatten();
    let named = entries.filter(|entry| wildcard(steps[at], &entry.file_name().to_string_lossy()));
    let mut paths: Vec<PathBuf> = named.map(|entry| entry.path().join(steps[at + 1..].join("/"))).collect();
    paths.sort();
    paths
}

/// Each file with its place, the one that wins first. Where places in a row have one base, the folder decides first.
pub(super) fn existing(places: &[Place], here: &Path) -> Vec<(Place, PathBuf)> {
    let mut found = Vec::new();
    for group in places.chunk_by(|a, b| a.base == b.base) {
        for folder in folders(group[0].base, here) {
            for place in group {
                found.extend(
                    matching(&folder, place.path).into_iter().filter(|path| path.is_file()).map(|path| (*place, path)),
                );
            }
        }
    }
    found
}

/// The nearest path of each place, for a message.
pub(super) fn looked_for<'p>(places: impl Iterator<Item = &'p Place>, here: &Path) -> Vec<String> {
    let nearest = |place: &Place| {
        let folder = if is_in_project(place.base) { here.into() } else { folders(place.base, here).pop()? };
        Some(folder.join(place.path).to_string_lossy().into_owned())
    };
    let mut paths: Vec<String> = places.filter_map(nearest).collect();
    paths.sort();
    paths.dedup();
    paths
}

/// Whether someone else could have planted the file above the working folder, as anyone can in a folder for temporary files.
#[cfg(unix)]
pub(super) fn is_a_strangers(path: &Path, here: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let owner = |path: &Path| path.metadata().ok().map(|found| found.uid());
    !path.starts_with(here) && ![Some(0), Some(rustix::process::geteuid().as_raw()), owner(here)].contains(&owner(path))
}

#[cfg(not(unix))]
pub(super) fn is_a_strangers(_: &Path, _: &Path) -> bool {
    false
}
