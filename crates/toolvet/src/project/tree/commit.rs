//! A repository as it was at one revision.

use crate::project::git_root;
use std::collections::{BTreeMap, HashMap, hash_map};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};

use super::disk::may_lead_to_tools;
use super::git::{self, Objects};
use super::{Entry, Kind, Tree};

const LINK: &str = "120000";
const SUBMODULE: &str = "160000";
/// As many links as a system follows in one path.
const MOST_LINKS: usize = 40;

enum Stored {
    File(Arc<Objects>, String),
    Link(PathBuf),
    /// A submodule that is checked out, and lacks the commit that the revision names.
    Unfetched,
}

pub(in crate::project) struct Commit {
    revision: String,
    id: String,
    root: PathBuf,
    stored: BTreeMap<PathBuf, Stored>,
    /// Each file that has been moved since, as its old and its new path.
    moves: OnceLock<Vec<[PathBuf; 2]>>,
}

/// One revision of each repository that a run asks for. Listing a repository is slow, so it is done once.
pub(crate) struct Revision<'a> {
    name: &'a str,
    by_repository: HashMap<Option<PathBuf>, Arc<Commit>>,
}

impl<'a> Revision<'a> {
    pub(crate) fn named(name: &'a str) -> Self {
        Self { name, by_repository: HashMap::new() }
    }

    pub(in crate::project) fn around(&mut self, path: &Path) -> Result<Arc<Commit>> {
        let folder = path.ancestors().find_map(|folder| dunce::canonicalize(folder).ok().filter(|real| real.is_dir()));
        Ok(match self.by_repository.entry(folder.as_deref().and_then(git_root).map(PathBuf::from)) {
            hash_map::Entry::Occupied(known) => known.get().clone(),
            hash_map::Entry::Vacant(new) => new.insert(Arc::new(Commit::around(path, self.name)?)).clone(),
        })
    }
}

impl Commit {
    /// The repository that holds the path, where the checked-out work branched off from `revision`. The path may have been
    /// deleted since.
    fn around(path: &Path, revision: &str) -> Result<Self> {
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(path);
        let commit =
            git::run(folder, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]);
        let commit = commit.with_context(|| {
            format!(
                "--base: cannot find the revision `{revision}` for {}; a shallow clone must fetch it first",
                path.display()
            )
        })?;
        let commit = git::merge_base(folder, &commit).unwrap_or_else(|| {
            crate::console::note(&format!(
                "the history at hand does not show where this branch left `{revision}`, so its tip is compared, and its own \
                 changes count too; in a shallow clone, run `git fetch --unshallow`"
            ));
            commit
        });
        let root = dunce::canonicalize(git::run(folder, &["rev-parse", "--show-toplevel"])?)?;
        let mut tree = Self {
            revision: revision.into(),
            id: commit.clone(),
            root: root.clone(),
            stored: BTreeMap::new(),
            moves: OnceLock::new(),
        };
        tree.add(&root, &commit)?;
        Ok(tree)
    }

    /// Where a file or a folder was in this commit, if it has been moved since.
    pub(in crate::project) fn former_path(&self, path: &Path) -> Option<PathBuf> {
        if self.real(path).is_some() {
            return None;
        }
        self.moves.get_or_init(|| git::moves(&self.root, &self.id).unwrap_or_default()).iter().find_map(|[old, new]| {
            let within = new.strip_prefix(path).ok()?;
            old.ancestors().nth(within.iter().count()).filter(|_| old.ends_with(within)).map(PathBuf::from)
        })
    }

    fn add(&mut self, repository: &Path, commit: &str) -> Result<()> {
        let objects = Arc::new(Objects::of(repository)?);
        for git::Listed { mode, object, path } in git::list(repository, commit)? {
            let stored = match mode.as_str() {
                LINK => Stored::Link(String::from_utf8_lossy(&objects.bytes(&object)?).as_ref().into()),
                // A submodule that is not checked out counts as empty on both sides of a comparison.
                SUBMODULE if !path.join(".git").exists() || self.add(&path, &object).is_ok() => continue,
                SUBMODULE => Stored::Unfetched,
                _ => Stored::File(objects.clone(), object),
            };
            self.stored.insert(path, stored);
        }
        Ok(())
    }

    /// The path with its links followed. Links inside the repository come from the commit, and links above it from the
    /// disk.
    fn followed(&self, path: &Path) -> Option<PathBuf> {
        let is_root = |folder: &&Path| dunce::canonicalize(folder).is_ok_and(|real| real == self.root);
        let linked_root = (!path.starts_with(&self.root)).then(|| path.ancestors().find(is_root)).flatten();
        let mut path =
            linked_root.and_then(|root| path.strip_prefix(root).ok()).map_or(path.into(), |rest| self.root.join(rest));
        for _ in 0..MOST_LINKS {
            let target_of = |link: &Path| match self.stored.get(link)? {
                Stored::Link(target) => Some(link.parent()?.join(target).join(path.strip_prefix(link).ok()?)),
                _ => None,
            };
            let Some(next) = path.ancestors().find_map(target_of) else { return Some(path) };
            path = toolvet_source::normal(&next);
        }
        None
    }

    fn names_in<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a OsStr> {
        let below = self.stored.range(folder.to_owned()..).map_while(move |(path, _)| path.strip_prefix(folder).ok());
        below.filter_map(|rest| rest.iter().next())
    }

    fn entry(&self, folder: &Path, name: &OsStr) -> Option<Entry> {
        let path = folder.join(name);
        let real = self.followed(&path)?;
        let kind = match self.stored.get(&real) {
            Some(Stored::Unfetched) => Kind::Unreadable("the submodule lacks that commit; fetch it there".into()),
            Some(_) => Kind::File,
            None if real.starts_with(&self.root) && self.names_in(&real).next().is_some() => Kind::Folder,
            None if real.is_dir() || may_lead_to_tools(&path) => {
                Kind::Unreadable("it is a link to something that the commit does not hold".into())
            }
            None => return None,
        };
        Some(Entry { name: name.into(), kind, link: (real != path).then_some(real) })
    }
}

impl Tree for Commit {
    fn entries(&self, folder: &Path) -> std::io::Result<Vec<Entry>> {
        let folder = self.followed(folder).ok_or_else(|| std::io::Error::other("it is a circle of links"))?;
        let mut names: Vec<&OsStr> = self.names_in(&folder).collect();
        names.dedup();
        Ok(names.into_iter().filter_map(|name| self.entry(&folder, name)).collect())
    }

    fn bytes(&self, file: &Path) -> Result<Vec<u8>> {
        match self.followed(file).and_then(|real| self.stored.get(&real)) {
            Some(Stored::File(objects, object)) => objects.bytes(object),
            _ => bail!("the commit does not hold it"),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        self.followed(path).is_some_and(|real| matches!(self.stored.get(&real), Some(Stored::File(..))))
    }

    /// A link counts as present even if it leads out of the commit, so that reading it gives an error.
    fn real(&self, path: &Path) -> Option<PathBuf> {
        let real = self.followed(path)?;
        let is_there =
            self.stored.contains_key(path) || self.stored.contains_key(&real) || self.names_in(&real).next().is_some();
        is_there.then_some(real)
    }

    fn is_past(&self) -> bool {
        true
    }

    fn label(&self, name: &str) -> String {
        format!("{}:{name}", self.revision)
    }
}
