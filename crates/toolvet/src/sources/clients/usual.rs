//! A client's usual files: those that it reads here, and those that it passes over.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;
use toolvet_core::catalog::client::Client;
use toolvet_core::catalog::client::habits::{Base, Part, Place, Trust};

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
    let mut judged = Vec::new();
    for (place, path) in current {
        judged.push((objection(client, place, &path, &of_user, &here)?, place, path));
    }
    judged.extend(older.into_iter().map(|(place, path)| (Some("a newer file takes its place".into()), place, path)));
    for (place, path) in at_the_root(habits.files, &here).into_iter().filter(|(_, path)| !of_user.contains(path)) {
        judged.push((Some(format!("{} reads it only in the repository's top folder", client.title())), place, path));
    }
    for (objection, place, path) in judged {
        match (ConfigFile::new(path, place.part, client, &here), objection) {
            (file, None) => found.read.push(file?),
            (file, Some(reason)) => found.passed_over.extend(file.ok().map(|file| (file, reason))),
        }
    }
    Ok(found)
}

/// The files that would be read if the working folder were the root of its repository, and are not read here.
fn at_the_root(places: &[Place], here: &Path) -> Vec<(Place, PathBuf)> {
    let only_here = Vec::from_iter(places.iter().copied().filter(|place| place.base == Base::Here));
    git_root(here).filter(|root| *root != here).map_or_else(Vec::new, |root| places::existing(&only_here, root))
}

/// Why the servers of this file must not be started. A record that cannot be read is an error, since it may forbid them.
fn objection(client: Client, place: Place, path: &Path, of_user: &[PathBuf], here: &Path) -> Result<Option<String>> {
    let is_in_project = places::is_in_project(place.base);
    let project = path.ancestors().nth(place.path.split('/').count());
    let is_trusted = match client.habits().trust {
        Trust::Unrecorded => true,
        Trust::Projects => !is_in_project || project.is_some_and(|project| is_trusted_project(project, of_user)),
        Trust::Folders(record) => !is_distrusted_folder(record, here)?,
    };
    Ok(match place.part {
        _ if !is_trusted => Some(format!("{} does not trust this project", client.title())),
        _ if is_in_project && places::is_a_strangers(path, here) => Some("the file belongs to another user".into()),
        Part::Extension(record) if is_extension_off(path, record, here)? => {
            Some("its extension is switched off".into())
        }
        _ => None,
    })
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
fn is_distrusted_folder(record: Place, here: &Path) -> Result<bool> {
    let Some((_, path)) = places::existing(&[record], here).pop() else { return Ok(false) };
    let document = files::read(&path)?;
    let covers = |(path, level): &(&String, &Value)| {
        let path = real(path);
        real(here).starts_with(path.parent().filter(|_| *level == "TRUST_PARENT").unwrap_or(&path))
    };
    let rules = document.as_object().into_iter().flatten().filter(covers);
    Ok(rules.max_by_key(|(path, _)| path.len()).is_some_and(|(_, level)| level == "DO_NOT_TRUST"))
}

/// The last of the extension's `overrides` that covers the working folder decides, and a `!` switches it off.
fn is_extension_off(manifest: &Path, record: &str, here: &Path) -> Result<bool> {
    let records = manifest.ancestors().nth(2).map(|folder| folder.join(record)).filter(|path| path.is_file());
    let Some(records) = records.as_deref().map(files::read).transpose()? else { return Ok(false) };
    let overrides = &records[files::read(manifest)?["name"].as_str().unwrap_or_default()]["overrides"];
    let covers = |rule: &&str| match rule.trim_start_matches('!').strip_suffix('*') {
        Some(folder) => here.starts_with(folder),
        None => here == Path::new(rule.trim_start_matches('!')),
    };
    let mut rules = overrides.as_array().into_iter().flatten().filter_map(Value::as_str);
    Ok(rules.rfind(covers).is_some_and(|rule| rule.starts_with('!')))
}
