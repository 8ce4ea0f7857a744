//! A client's usual files: those that it reads here, and those that it passes over.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;
use toolvet_core::catalog::client::Client;
use toolvet_core::catalog::client::habits::{Part, Place, Trust};

use super::files::{self, ConfigFile};
use super::places;
use crate::project::git_root;

#[derive(Default)]
pub(super) struct Files {
    /// The one that wins is first.
    pub(super) read: Vec<ConfigFile>,
    /// Each with the reason.
    pub(super) passed_over: Vec<(ConfigFile, String)>,
}

pub(super) fn find(client: Client) -> Result<Files> {
    let (here, habits) = (std::env::current_dir()?, client.habits());
    let [mut current, mut older] = [habits.files, habits.older_files].map(|places| places::existing(places, &here));
    if current.is_empty() {
        current = std::mem::take(&mut older);
    }
    let looked_for = || places::looked_for(habits.files.iter().chain(habits.older_files), &here).join(" or ");
    ensure!(!current.is_empty(), "no config of {} at {}; name it with --mcp-config", client.title(), looked_for());

    // In the home folder, the user's own file is found as the project's too.
    let of_user: Vec<PathBuf> =
        current.iter().filter(|(place, _)| !places::is_in_project(place.base)).map(|(_, path)| path.clone()).collect();
    current.retain(|(place, path)| !places::is_in_project(place.base) || !of_user.contains(path));

    let mut found = Files::default();
    let judged =
        current.into_iter().map(|(place, path)| (objection(client, place, &path, &of_user, &here), place, path));
    let outdated = older.into_iter().map(|(place, path)| (Some("a newer file takes its place".into()), place, path));
    for (objection, place, path) in judged.chain(outdated) {
        match (ConfigFile::new(path, place.part, client, &here), objection) {
            (file, None) => found.read.push(file?),
            (file, Some(reason)) => found.passed_over.extend(file.ok().map(|file| (file, reason))),
        }
    }
    Ok(found)
}

/// Why the servers of this file must not be started.
fn objection(client: Client, place: Place, path: &Path, of_user: &[PathBuf], here: &Path) -> Option<String> {
    let is_in_project = places::is_in_project(place.base);
    let is_trusted = match client.habits().trust {
        Trust::Unrecorded => true,
        Trust::Projects => {
            !is_in_project || is_trusted_project(path.ancestors().nth(place.path.split('/').count())?, of_user)
        }
        Trust::Folders(record) => !is_distrusted_folder(record, here),
    };
    match place.part {
        _ if !is_trusted => Some(format!("{} does not trust this project", client.title())),
        _ if is_in_project && places::is_a_strangers(path, here) => Some("the file belongs to another user".into()),
        Part::Extension(record) if is_extension_off(path, record, here) == Some(true) => {
            Some("its extension is switched off".into())
        }
        _ => None,
    }
}

fn real(path: impl AsRef<Path>) -> PathBuf {
    dunce::canonicalize(&path).unwrap_or_else(|_| path.as_ref().into())
}

/// The entry for the folder itself decides, or else the one for its repository.
fn is_trusted_project(folder: &Path, of_user: &[PathBuf]) -> bool {
    let documents: Vec<Value> = of_user.iter().filter_map(|path| files::read(path).ok()).collect();
    let projects = || documents.iter().filter_map(|document| document["projects"].as_object()).flatten();
    let level = |folder: &Path| projects().find(|(path, _)| real(path) == real(folder))?.1["trust_level"].as_str();
    level(folder).or_else(|| level(git_root(folder)?)).or_else(|| level(&main_checkout(git_root(folder)?)?))
        == Some("trusted")
}

/// The checkout that a git worktree belongs to.
fn main_checkout(worktree: &Path) -> Option<PathBuf> {
    let link = std::fs::read_to_string(worktree.join(".git")).ok()?;
    let own = real(worktree.join(link.strip_prefix("gitdir:")?.trim()));
    // The link is the project's own text, so it counts only if the checkout points back.
    let back = std::fs::read_to_string(own.join("gitdir")).ok()?;
    (real(back.trim()) == real(worktree.join(".git")) && own.parent()?.ends_with(".git/worktrees"))
        .then(|| own.ancestors().nth(3).map(PathBuf::from))?
}

/// The longest path around the working folder decides.
fn is_distrusted_folder(record: Place, here: &Path) -> bool {
    let document =
        places::existing(&[record], here).pop().and_then(|(_, path)| files::read(&path).ok()).unwrap_or_default();
    let covers = |(path, level): &(&String, &Value)| {
        let path = real(path);
        real(here).starts_with(path.parent().filter(|_| *level == "TRUST_PARENT").unwrap_or(&path))
    };
    let rules = document.as_object().into_iter().flatten().filter(covers);
    rules.max_by_key(|(path, _)| path.len()).is_some_and(|(_, level)| level == "DO_NOT_TRUST")
}

/// The last of the extension's `overrides` that covers the working folder decides, and a `!` switches it off.
fn is_extension_off(manifest: &Path, record: &str, here: &Path) -> Option<bool> {
    let records = files::read(&manifest.ancestors().nth(2)?.join(record)).ok()?;
    let overrides = records[files::read(manifest).ok()?["name"].as_str()?]["overrides"].as_array()?.clone();
    let covers = |rule: &&str| match rule.trim_start_matches('!').strip_suffix('*') {
        Some(folder) => here.starts_with(folder),
        None => here == Path::new(rule.trim_start_matches('!')),
    };
    Some(overrides.iter().filter_map(Value::as_str).rfind(covers)?.starts_with('!'))
}
