//! Reads the tools of a folder, of source files or of a catalog file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use toolvet_core::catalog::read::folder::is_meant_as_catalog;
use toolvet_core::catalog::read::{read, read_even_if_empty};
use toolvet_core::language::phrase::count;
use toolvet_core::{Catalog, Tool};
use toolvet_source::{Depth, Editing, Reading, is_source};

use super::selection::PathRole;
use super::walk::Wanted;
use super::{Leftovers, Part, Program, Project, Target, root, unread};
use crate::files;
use crate::sources::{Loaded, Unread, texts};

const EXTENSIONS: [&str; 6] = ["json", "jsonc", "jsonl", "ndjson", "yaml", "yml"];
const PACKAGING: [&str; 3] = ["package-lock.json", "composer.json", "pnpm-lock.yaml"];
/// A folder that is not marked as a project may be a home folder, so only this many levels of it are searched for code
/// that uses the source.
const LEVELS_WITH_NO_BOUNDS: usize = 3;
/// How much of a file that cannot be read is looked at, to tell whether it is a catalog.
const GLIMPSE_BYTES: usize = 1 << 20;

const CHECK_IT_RUNNING: &str = "check the running server with `toolvet check -- COMMAND` or `toolvet check --mcp URL`";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Purpose {
    #[default]
    Check,
    /// It also works out which parts of the source can be edited, which takes longer.
    Edit,
    /// One side of a comparison, which may well have no tools.
    Compare,
}

#[derive(Clone, Default)]
pub(crate) struct Intent {
    pub(crate) purpose: Purpose,
    /// The absolute path of a file that is no part of the folder it is in, such as the snapshot that is being written.
    pub(crate) leaves_out: Option<PathBuf>,
    pub(crate) leftovers: Leftovers,
}

impl From<Purpose> for Intent {
    fn from(purpose: Purpose) -> Self {
        Self { purpose, ..Self::default() }
    }
}

pub(super) fn may_be_catalog(path: &Path) -> bool {
    let is_data =
        path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)));
    is_data && !PACKAGING.iter().any(|name| path.ends_with(name))
}

impl Target {
    /// Reads the target. A folder's catalog files stay in `found_files` until `drop_copied_tools` has removed the
    /// repeated tools.
    pub(crate) fn read(&self, intent: &Intent) -> Result<Loaded> {
        let (loaded, doubts) = match &self.part {
            Part::CatalogFile(_) => return self.read_catalog_file(intent.purpose),
            Part::Folder(folder) => self.project.read_folder(folder, intent),
            Part::SourceFiles(files) => self.project.read_source_files(files, intent.purpose)?,
        };
        let is_empty = loaded.catalogs.is_empty() && loaded.found_files.is_empty();
        if is_empty && loaded.is_whole() && intent.purpose != Purpose::Compare {
            let cause = doubts.first().or(loaded.notes.first()).map(|doubt| format!(" ({doubt})")).unwrap_or_default();
            bail!("no tools found in {}{cause}; give a file or a folder, or {CHECK_IT_RUNNING}", self.described());
        }
        Ok(loaded)
    }

    fn described(&self) -> String {
        match &self.part {
            Part::Folder(_) if self.typed == "." => "the source, JSON or YAML of this folder".into(),
            Part::Folder(_) => format!("the source, JSON or YAML of {}", self.typed),
            Part::SourceFiles(files) if files.len() > 1 => {
                format!("{} or {}", self.typed, count(files.len() - 1, "other file"))
            }
            _ => self.typed.clone(),
        }
    }

    fn read_catalog_file(&self, purpose: Purpose) -> Result<Loaded> {
        let shown = self.project.tree.label(&self.typed);
        if let Some(language) = unread::other_language(self.own_path()) {
            bail!("{shown}: toolvet does not read {language}; {CHECK_IT_RUNNING}");
        }
        let text =
            self.project.tree.bytes(&self.path()).and_then(|bytes| files::decode(&bytes)).context(shown.clone())?;
        let mut loaded =
            texts::named(&shown, text, if purpose == Purpose::Compare { read_even_if_empty } else { read })?;
        self.name_catalogs(&mut loaded.catalogs);
        if purpose == Purpose::Edit {
            let around = self.project.users_around(self.own_path().parent().unwrap_or(Path::new("")));
            self.project.mark_names_in_source(&self.project.program_of(around), &mut loaded.catalogs);
        }
        Ok(loaded)
    }

    /// The files that may bear on the result, as findings show them.
    pub(crate) fn files(&self) -> Vec<String> {
        let project = &self.project;
        let paths: Vec<PathBuf> = match &self.part {
            Part::CatalogFile(_) => return vec![self.typed.clone()],
            Part::Folder(folder) => {
                [Wanted::Own, Wanted::Built].into_iter().flat_map(|wanted| project.walk(folder, wanted).files).collect()
            }
            Part::SourceFiles(files) => files.iter().flat_map(|file| project.program_around(file).paths).collect(),
        };
        paths.iter().filter(|path| is_source(path) || may_be_catalog(path)).map(|path| project.shown(path)).collect()
    }

    /// Whether a check of the whole project would skip this target, as it does tests and paths that the config
    /// excludes.
    pub(crate) fn is_left_out_of_project(&self) -> bool {
        self.project.has_bounds && self.project.role(Path::new(""), self.own_path()) > PathRole::Built
    }

    /// The files that make MCP servers, as findings show them. The largest server's is first.
    pub(crate) fn servers(&self) -> Vec<PathBuf> {
        let Part::Folder(folder) = &self.part else { return Vec::new() };
        let (_, reading) =
            self.project.read_source(folder, self.project.walk(folder, Wanted::Own).files, Purpose::Check);
        reading.servers.iter().map(|server| self.project.shown(server).into()).collect()
    }
}

impl Project {
    /// Reads a folder's tools. It also returns the reasons why there may be more.
    fn read_folder(&self, folder: &Path, intent: &Intent) -> (Loaded, Vec<String>) {
        let mut listing = self.walk(folder, Wanted::Own);
        listing.files.retain(|path| intent.leaves_out.as_ref().is_none_or(|other| self.absolute(path) != *other));
        let mut loaded = Loaded { is_project: true, ..Loaded::default() };
        loaded.notes = listing.notes;
        if self.has_unused_config {
            loaded.notes.push(format!(
                "{} has a config of its own, which only chose its paths; run toolvet there, or pass --config, for its rules too",
                self.shown(folder)
            ));
        }
        for unread in listing.unread {
            loaded.fail(unread);
        }
        let (mut in_files, mut apis) = (Loaded::default(), Vec::new());
        for path in listing.files.iter().filter(|path| may_be_catalog(path)) {
            let found = self.read_found_file(path);
            if found.as_ref().is_ok_and(|found| found.is_an_api) {
                apis.push(format!("{} describes an API, and is checked as tools if you name it", self.shown(path)));
            }
            in_files.add_from(&self.shown(path), found);
        }
        in_files.found_files = std::mem::take(&mut in_files.catalogs);

        if intent.purpose == Purpose::Edit {
            self.mark_names_in_source(&self.program_of(listing.files.clone()), &mut in_files.found_files);
        }
        let (program, reading) = self.read_source(folder, listing.files.clone(), intent.purpose);
        let mut doubts = self.add_reading(&mut loaded, program, reading);
        let unread = self.unread_frameworks(&listing.files, &loaded.catalogs);
        if let Some(first) = loaded.catalogs.first_mut().or(in_files.found_files.first_mut()) {
            unread.iter().for_each(|doubt| first.add_doubt(doubt.clone()));
        }
        let other_language = listing.files.iter().find_map(|file| unread::other_language(file));
        doubts.extend(
            unread
                .into_iter()
                .chain(apis)
                .chain(other_language.map(|language| format!("toolvet does not read its {language}"))),
        );
        loaded.add(Ok(in_files));
        (loaded, doubts)
    }

    /// Build output is read only where nothing else has a tool, and is never edited.
    fn read_source(&self, folder: &Path, own_files: Vec<PathBuf>, purpose: Purpose) -> (Program, Reading) {
        let own = self.program_of(own_files);
        let real_folder = self.tree.real(&self.absolute(folder)).unwrap_or_default();
        let may_edit = |path: &Path| {
            let is_inside = self.tree.real(&self.absolute(path)).is_some_and(|real| real.starts_with(&real_folder));
            is_inside && own.paths.binary_search_by(|other| other.as_path().cmp(path)).is_ok()
        };
        let reading = self.read_program(&own, folder, purpose, &may_edit);
        if !reading.catalogs.is_empty() || !reading.doubts.is_empty() || !reading.faults.is_empty() {
            return (own, reading);
        }
        let built = self.program_of(self.walk(folder, Wanted::Built).files);
        let mut reading = built.read(Depth::Handlers, None);
        // If the build output has no tools either, its faults are dropped: a bundle that is too large to read does not
        // suggest that there are any.
        if reading.catalogs.is_empty() {
            reading.faults.clear();
        }
        (built, reading)
    }

    fn program_of(&self, mut paths: Vec<PathBuf>) -> Program {
        paths.retain(|path| is_source(path));
        paths.sort();
        paths.dedup();
        Program { project: self.clone(), paths }
    }

    fn read_program(
        &self,
        program: &Program,
        folder: &Path,
        purpose: Purpose,
        may_edit: &(dyn Fn(&Path) -> bool + Sync),
    ) -> Reading {
        if purpose != Purpose::Edit || program.paths.is_empty() {
            return program.read(if purpose == Purpose::Compare { Depth::Definitions } else { Depth::Handlers }, None);
        }
        let mut users = [self.users_around(folder), program.paths.clone()].concat();
        users.retain(|path| toolvet_source::may_use_source(path));
        users.sort();
        users.dedup();
        program.read(
            Depth::Handlers,
            Some(&Editing { may_edit: &|path| may_edit(path) && self.can_rewrite(path), users: &users }),
        )
    }

    /// The files whose code may use the code in this folder.
    fn users_around(&self, folder: &Path) -> Vec<PathBuf> {
        let is_apart = folder.starts_with("..") || folder.is_absolute();
        let (start, levels) = match () {
            () if self.has_bounds => (Path::new(""), usize::MAX),
            () if is_apart => (folder, LEVELS_WITH_NO_BOUNDS),
            () => (Path::new(""), folder.iter().count() + LEVELS_WITH_NO_BOUNDS),
        };
        self.walk(start, Wanted::Users(levels)).files
    }

    /// Adds a reading to `loaded`, and returns the reasons why there may be more tools.
    fn add_reading(&self, loaded: &mut Loaded, program: Program, reading: Reading) -> Vec<String> {
        for fault in reading.faults {
            loaded.fail(Unread { file: Some(self.shown(&fault.path)), message: fault.message });
        }
        loaded.notes.extend(reading.notes);
        loaded.catalogs.extend(reading.catalogs);
        loaded.programs.push(program);
        reading.doubts
    }

    /// A file that was met in a folder, where most files are no catalogs.
    fn read_found_file(&self, path: &Path) -> Result<Loaded> {
        let shown = self.shown(path);
        let absolute = self.absolute(path);
        let is_something_else =
            |start: &[u8]| !is_meant_as_catalog(&encoding_rs::UTF_8.decode(&start[..start.len().min(GLIMPSE_BYTES)]).0);
        // A file that is too large, or in another encoding, matters only if it is a catalog.
        let text = match self.tree.bytes(&absolute).map(|bytes| (files::decode(&bytes), bytes)) {
            Ok((Err(_), bytes)) if is_something_else(&bytes) => return Ok(Loaded::default()),
            Err(_) if files::start_of(&absolute, GLIMPSE_BYTES).is_ok_and(|start| is_something_else(&start)) => {
                return Ok(Loaded::default());
            }
            read => read.and_then(|(text, _)| text).context(shown.clone())?,
        };
        if path.ends_with("package.json") && !text.contains("languageModelTools") {
            return Ok(Loaded::default());
        }
        let mut loaded = texts::found(&shown, text)?;
        self.name_after(path, &shown, &mut loaded.catalogs);
        Ok(loaded)
    }

    /// Marks the tools whose names occur in the program, so that no fix renames them. A program that loads a catalog
    /// file looks its handlers up by those names.
    fn mark_names_in_source(&self, program: &Program, catalogs: &mut [Catalog]) {
        let names: Vec<String> = catalogs.iter().flat_map(Catalog::tools).map(|tool| tool.name().into()).collect();
        let Some(searcher) = aho_corasick::AhoCorasick::new(&names).ok().filter(|_| !names.is_empty()) else { return };
        let mut used = HashSet::new();
        for bytes in program.paths.iter().filter_map(|path| self.tree.bytes(&self.absolute(path)).ok()) {
            let is_in_a_word =
                |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_some_and(|&byte| byte.is_ascii_alphanumeric());
            let whole = searcher
                .find_overlapping_iter(&bytes)
                .filter(|found| !is_in_a_word(found.start().checked_sub(1)) && !is_in_a_word(Some(found.end())));
            used.extend(whole.map(|found| found.pattern().as_usize()));
        }
        let tools = catalogs.iter_mut().flat_map(Catalog::tools_mut).enumerate();
        for (_, tool) in tools.filter(|(index, _)| used.contains(index)) {
            tool.set_named_in_source();
        }
    }

    /// Each file is read with the rest of its package, which may mount or list its tools.
    fn read_source_files(&self, files: &[PathBuf], purpose: Purpose) -> Result<(Loaded, Vec<String>)> {
        let mut programs: Vec<(&Path, Program)> = Vec::new();
        for file in files {
            let absolute = self.absolute(file);
            if purpose == Purpose::Compare && self.tree.real(&absolute).is_none() {
                continue;
            }
            self.tree.bytes(&absolute).with_context(|| self.shown(file))?;
            if !programs.iter().any(|(_, program)| program.paths.binary_search(file).is_ok()) {
                programs.push((file.parent().unwrap_or(file), self.program_around(file)));
            }
        }
        let shown: HashSet<String> = files.iter().map(|file| self.shown(file)).collect();
        let is_asked_for = |tool: &Tool| tool.program_files().any(|source| shown.contains(source.name()));
        let is_named = |path: &Path| files.iter().any(|file| file == path);
        let mut loaded = Loaded::default();
        let mut doubts = Vec::new();
        for (folder, program) in programs {
            let mut reading = self.read_program(&program, folder, purpose, &is_named);
            let is_new = |catalog: &Catalog| loaded.catalogs.iter().all(|old| old.name() != catalog.name());
            let narrowed = reading.catalogs.iter().map(|catalog| catalog.narrowed(is_asked_for));
            reading.catalogs = narrowed.filter(|catalog| !catalog.tools().is_empty() && is_new(catalog)).collect();
            reading.faults.retain(|fault| is_named(&fault.path));
            doubts.extend(self.add_reading(&mut loaded, program, reading));
        }
        Ok((loaded, doubts))
    }

    /// The source files that may affect a file's tools: those of its package, or of its own folder if there is no
    /// manifest.
    fn program_around(&self, file: &Path) -> Program {
        let has_manifest = |folder: &&Path| {
            let folder = self.absolute(folder);
            let entries = || self.tree.entries(&folder).unwrap_or_default();
            root::has_manifest(&folder, |path| self.tree.is_file(path))
                || entries().iter().any(|entry| unread::is_compiled_package(Path::new(&entry.name)))
        };
        let mut paths = match file.ancestors().skip(1).find(has_manifest) {
            Some(package) => match self.role(package, file) {
                PathRole::Own => self.walk(package, Wanted::Own).files,
                PathRole::Built => self.walk(package, Wanted::Built).files,
                _ => Vec::new(),
            },
            None => self.walk(file.parent().unwrap_or(file), Wanted::Users(0)).files,
        };
        paths.push(file.into());
        self.program_of(paths)
    }
}
