//! Lists the files of a folder, in the same way for the disk and for a commit.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::selection::{PathRole, Selection};
use super::tree::{Entry, Kind};
use super::{Project, root};
use crate::settings::CONFIG_FILES;
use crate::sources::Unread;

/// Which files are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Own,
    /// Build output, which git mostly ignores.
    Built,
    /// All that may use the project's code, down to this many levels of folders.
    Users(usize),
}

#[derive(Default)]
pub(super) struct Listing {
    /// In order.
    pub(super) files: Vec<PathBuf>,
    pub(super) unread: Vec<Unread>,
    pub(super) notes: Vec<String>,
}

/// A file or a folder that the walk has met.
#[derive(Clone)]
struct Place {
    path: PathBuf,
    real: PathBuf,
    role: PathRole,
    depth: usize,
    /// The ignore files that apply in its folder, the nearest last.
    ignores: Vec<Gitignore>,
    selection: Selection,
}

struct Walk<'a> {
    project: &'a Project,
    wanted: Wanted,
    /// False in a folder that was asked for although the config excludes it.
    heeds_exclude: bool,
    is_in_git: bool,
    listing: Listing,
    /// The real paths of all that was taken, so that a link does not give a file twice.
    taken: HashSet<PathBuf>,
    links: VecDeque<(Place, Kind)>,
}

impl Project {
    pub(super) fn walk(&self, folder: &Path, wanted: Wanted) -> Listing {
        let absolute = self.absolute(folder);
        let Some(real) = self.tree.real(&absolute) else { return Listing::default() };
        let selection = self.selection_above(&absolute);
        let git_root = root::git_root(&absolute);
        let mut walk = Walk {
            project: self,
            wanted,
            heeds_exclude: !absolute.ancestors().any(|around| selection.excludes(around)),
            is_in_git: git_root.is_some(),
            listing: Listing::default(),
            taken: real.ancestors().skip(1).map(PathBuf::from).collect(),
            links: VecDeque::new(),
        };
        let ignores = git_root.map(|git_root| walk.ignores_above(&absolute, git_root)).unwrap_or_default();
        walk.take(Place { path: folder.into(), real, role: PathRole::Own, depth: 0, ignores, selection }, Kind::Folder);
        // Links come last, so that a file keeps its own name where it has two.
        while let Some((link, kind)) = walk.links.pop_front() {
            walk.take(link, kind);
        }
        walk.listing.files.sort();
        walk.listing
    }

    /// The selection from the configs above a folder. Errors are ignored here, because a broken config is reported when
    /// it is the one that the run uses.
    fn selection_above(&self, folder: &Path) -> Selection {
        let mut selection = self.selection.clone();
        for around in folder.ancestors().skip(1) {
            _ = selection.enter(around, &*self.tree);
        }
        selection
    }

    /// How a walk from `folder` would see this file, as far as names and the config tell.
    pub(super) fn role(&self, folder: &Path, file: &Path) -> PathRole {
        self.role_unless_excluded(folder, file).unwrap_or(PathRole::Aside)
    }

    /// `None` if a config's `exclude` names the file, or a folder around it.
    pub(super) fn role_unless_excluded(&self, folder: &Path, file: &Path) -> Option<PathRole> {
        let mut path = self.absolute(folder);
        let mut selection = self.selection_above(&path);
        let mut role = PathRole::Own;
        for name in file.strip_prefix(folder).unwrap_or(Path::new("")) {
            _ = selection.enter(&path, &*self.tree);
            path.push(name);
            if selection.excludes(&path) {
                return None;
            }
            role = if selection.includes(&path) { PathRole::Own } else { role.max(PathRole::of(&path)) };
        }
        Some(role)
    }
}

impl Walk<'_> {
    fn take(&mut self, place: Place, kind: Kind) {
        let is_wanted = match self.wanted {
            Wanted::Own => place.role == PathRole::Own,
            Wanted::Built => place.role == PathRole::Built,
            Wanted::Users(levels) => {
                let level = if matches!(kind, Kind::Folder) { place.depth } else { place.depth - 1 };
                level <= levels && matches!(place.role, PathRole::Own | PathRole::Aside)
            }
        };
        let may_hold_wanted = || match self.wanted {
            Wanted::Built => place.role == PathRole::Own,
            _ => place.selection.may_include_below(&self.project.absolute(&place.path), place.role),
        };
        match kind {
            Kind::File if is_wanted && self.taken.insert(place.real.clone()) => self.listing.files.push(place.path),
            Kind::Folder if (is_wanted || may_hold_wanted()) && self.taken.insert(place.real.clone()) => {
                self.enter(place)
            }
            Kind::Unreadable(cause) if is_wanted => self.note_unread(&place.path, &cause),
            _ => {}
        }
    }

    fn enter(&mut self, mut folder: Place) {
        let absolute = self.project.absolute(&folder.path);
        let entries = match self.project.tree.entries(&absolute) {
            Ok(entries) => entries,
            Err(error) => return self.note_unread(&folder.path, &format!("{error:#}")),
        };
        let has = |name: &str| entries.iter().any(|entry| entry.name == name);
        if folder.depth > 0 && has("pyvenv.cfg") {
            return;
        }
        if CONFIG_FILES.into_iter().any(has) || self.project.tree.is_past() {
            self.take_in_config(&mut folder, &absolute);
        }
        if has(".gitmodules") {
            self.note_absent_submodules(&folder, &absolute);
        }
        let ignore_files =
            [".gitignore", ".ignore"].into_iter().filter(|name| has(name) && (self.is_in_git || *name == ".ignore"));
        folder.ignores.extend(ignore_files.filter_map(|name| self.ignore_file(&absolute, &absolute.join(name))));
        for entry in entries {
            let Some(role) = self.role_of(&entry, &absolute.join(&entry.name), &folder) else { continue };
            let is_folder = matches!(entry.kind, Kind::Folder);
            let place = Place {
                path: folder.path.join(&entry.name),
                real: entry.link.clone().unwrap_or_else(|| folder.real.join(&entry.name)),
                role,
                depth: folder.depth + 1,
                selection: folder.selection.clone(),
                ignores: if is_folder { folder.ignores.clone() } else { Vec::new() },
            };
            match entry.link {
                Some(_) => self.links.push_back((place, entry.kind)),
                None => self.take(place, entry.kind),
            }
        }
    }

    fn take_in_config(&mut self, folder: &mut Place, absolute: &Path) {
        let earlier = folder.selection.include_starts().count();
        if let Err(error) = folder.selection.enter(absolute, &*self.project.tree) {
            self.note_unread(&folder.path, &format!("{error:#}"));
        }
        let absent = folder
            .selection
            .include_starts()
            .skip(earlier)
            .filter(|path| !self.project.tree.is_past() && !path.exists());
        let note = |path: &PathBuf| format!("the config includes {}, which is not there", self.project.shown(path));
        self.listing.notes.extend(absent.map(note));
    }

    /// Adds a note for each submodule that is not checked out. A submodule is another project, so the run does not
    /// fail, but it must not seem to have been checked.
    fn note_absent_submodules(&mut self, folder: &Place, absolute: &Path) {
        let listed = self.project.tree.bytes(&absolute.join(".gitmodules")).unwrap_or_default();
        for line in String::from_utf8_lossy(&listed).lines() {
            let Some(name) = line.trim().strip_prefix("path = ").map(Path::new) else { continue };
            let path = absolute.join(name);
            let is_own = name.iter().all(|part| PathRole::by_name(part) == PathRole::Own)
                && !path.ancestors().any(|part| folder.selection.excludes(part));
            if is_own && !self.project.tree.is_past() && path.read_dir().is_ok_and(|mut held| held.next().is_none()) {
                let shown = self.project.shown(&path);
                self.listing.notes.push(format!("the submodule {shown} is not checked out, so it was not read"));
            }
        }
    }

    /// The role of an entry. `None` if the config excludes it, unless the walk is looking for users of the project's
    /// code.
    fn role_of(&self, entry: &Entry, absolute: &Path, folder: &Place) -> Option<PathRole> {
        let selection = &folder.selection;
        let by_name = folder.role.max(PathRole::of(absolute));
        if self.heeds_exclude && selection.excludes(absolute) {
            return matches!(self.wanted, Wanted::Users(_)).then_some(by_name);
        }
        let mut verdicts =
            folder.ignores.iter().rev().map(|file| file.matched(absolute, matches!(entry.kind, Kind::Folder)));
        let is_ignored = self.wanted != Wanted::Built
            && verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore());
        Some(match () {
            () if selection.includes(absolute) => PathRole::Own,
            () if is_ignored => PathRole::Foreign,
            () => by_name,
        })
    }

    fn ignores_above(&self, folder: &Path, git_root: &Path) -> Vec<Gitignore> {
        let mut above: Vec<&Path> =
            folder.ancestors().skip(1).take_while(|around| around.starts_with(git_root)).collect();
        above.reverse();
        let of_user = GitignoreBuilder::new(git_root).build_global().0;
        let of_clone = self.ignore_file(git_root, &git_root.join(".git/info/exclude"));
        let of_folders = above.into_iter().filter_map(|around| self.ignore_file(around, &around.join(".gitignore")));
        [of_user].into_iter().chain(of_clone).chain(of_folders).collect()
    }

    fn ignore_file(&self, folder: &Path, file: &Path) -> Option<Gitignore> {
        let bytes = self.project.tree.bytes(file).ok()?;
        let mut builder = GitignoreBuilder::new(folder);
        for line in encoding_rs::UTF_8.decode(&bytes).0.lines() {
            // Git also passes over a pattern that it cannot read.
            _ = builder.add_line(None, line);
        }
        builder.build().ok()
    }

    fn note_unread(&mut self, path: &Path, cause: &str) {
        let shown = self.project.shown(path);
        self.listing.unread.push(Unread { message: format!("{shown}: {cause}"), file: Some(shown) });
    }
}
