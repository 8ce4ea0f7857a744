//! Source files that are read together, and read again after an edit.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8};
use toolvet_core::engine::fix::verified::Mismatch;
use toolvet_core::{Catalog, FixedText, Tool};
use toolvet_source::{Depth, Editing, Fault, Files, Parses, Reading, is_source};

use super::tree::disk::Disk;
use super::{Buffers, Project, portable};

#[derive(Clone)]
pub(crate) struct Program {
    pub(super) project: Project,
    pub(super) paths: Vec<PathBuf>,
}

/// A project's files as the source reader asks for them.
struct SourceFiles<'a> {
    project: &'a Project,
    /// The files that were asked for, in order.
    paths: &'a [PathBuf],
    /// The real folders that the program may read data and modules from.
    bounds: Vec<PathBuf>,
    are_excluded: Mutex<HashMap<PathBuf, bool>>,
    /// The files that exist but cannot be read, each with the cause.
    failures: Mutex<BTreeMap<PathBuf, String>>,
}

impl Files for SourceFiles<'_> {
    fn read(&self, path: &Path) -> Option<String> {
        let absolute = self.project.absolute(path);
        let bytes = self.project.tree.is_file(&absolute).then(|| self.project.tree.bytes(&absolute))?;
        let note = |error: &anyhow::Error| {
            self.failures.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into(), format!("{error:#}"));
        };
        // Invalid bytes are replaced, because a stray byte in a comment must not hide a file's tools. Such a file is
        // never edited.
        bytes.and_then(|bytes| Ok(encoding_of(path, &bytes)?.decode(&bytes).0.into_owned())).inspect_err(note).ok()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = self.project.tree.entries(&self.project.absolute(folder)).unwrap_or_default();
        entries.into_iter().map(|entry| folder.join(entry.name)).collect()
    }

    fn has(&self, path: &Path) -> bool {
        self.project.tree.is_file(&self.project.absolute(path))
    }

    fn parses(&self) -> Option<&Parses> {
        self.project.tree.parses()
    }

    fn is_excluded(&self, path: &Path) -> bool {
        let look = || self.project.role_unless_excluded(Path::new(""), path).is_none();
        let is_asked_for = self.paths.binary_search_by(|own| own.as_path().cmp(path)).is_ok();
        !is_asked_for
            && *self.are_excluded.lock().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_insert_with(look)
    }

    fn is_inside(&self, path: &Path) -> bool {
        // A file that only an editor's buffer holds has no real path yet.
        let real = self.project.tree.real(&self.project.absolute(path));
        real.is_none_or(|real| self.bounds.iter().any(|folder| real.starts_with(folder)))
    }

    fn shown(&self, path: &Path) -> String {
        self.project.shown(path)
    }
}

/// A Python file may declare its encoding in a comment on one of its first two lines.
fn encoding_of(path: &Path, bytes: &[u8]) -> Result<&'static Encoding> {
    let is_python = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"));
    let declared = |line: &[u8]| {
        let line = String::from_utf8_lossy(line);
        let (_, rest) = line.trim_start().strip_prefix('#')?.split_once("coding")?;
        let name = rest
            .strip_prefix([':', '='])?
            .trim_start()
            .split(|c: char| !c.is_alphanumeric() && !"-_".contains(c))
            .next()?;
        Some(name.to_ascii_lowercase().replace('_', "-"))
    };
    let Some(name) = bytes.split(|&byte| byte == b'\n').take(2).find_map(declared).filter(|_| is_python) else {
        return Ok(UTF_8);
    };
    let spellings = [name.trim_end_matches("-sig").to_owned(), name.replace('-', "")];
    let known = spellings.iter().find_map(|spelling| Encoding::for_label(spelling.as_bytes()));
    known.with_context(|| format!("it declares the encoding `{name}`, which is not known; save it as UTF-8"))
}

impl Program {
    /// Its catalogs are named from the root, and its faults include the files that could not be opened.
    pub(super) fn read(&self, depth: Depth, editing: Option<&Editing<'_>>) -> Reading {
        if self.paths.is_empty() {
            return Reading::default();
        }
        let shared_folder =
            self.paths[0].ancestors().skip(1).find(|folder| self.paths.iter().all(|path| path.starts_with(folder)));
        let real = |folder: &Path| self.project.tree.real(&self.project.absolute(folder));
        let bounds = shared_folder.into_iter().chain([Path::new("")]).filter_map(real).collect();
        let files = SourceFiles {
            project: &self.project,
            paths: &self.paths,
            bounds,
            are_excluded: Mutex::default(),
            failures: Mutex::default(),
        };
        let mut reading = toolvet_source::read(&files, &self.paths, depth, editing);
        let failures = files.failures.into_inner().unwrap_or_else(PoisonError::into_inner);
        let of_own_source = failures.into_iter().filter(|(path, _)| self.paths.binary_search(path).is_ok());
        let fault = |(path, cause): (PathBuf, String)| Fault {
            message: format!("{}: {cause}", self.project.shown(&path)),
            path,
        };
        reading.faults.extend(of_own_source.map(fault));
        for catalog in &mut reading.catalogs {
            let typed = portable(Path::new(&self.project.shown(Path::new(catalog.name()))));
            catalog.rename(portable(Path::new(catalog.name())), typed);
        }
        reading
    }
}

impl Project {
    /// Whether a fix can replace the file and lose nothing of it.
    pub(super) fn can_rewrite(&self, path: &Path) -> bool {
        let absolute = self.absolute(path);
        let is_read_only = absolute.metadata().is_ok_and(|found| found.permissions().readonly());
        let is_unicode = |bytes: Vec<u8>| {
            let is_declared_so = encoding_of(path, &bytes).is_ok_and(|encoding| encoding == UTF_8);
            (is_declared_so || bytes.is_ascii()) && !UTF_8.decode(&bytes).2
        };
        !is_read_only && self.tree.bytes(&absolute).is_ok_and(is_unicode)
    }
}

/// Checks that the edited source parses as well as it did before, and gives the fixed tools. `unsaved` holds the
/// buffers that the source was first read with.
pub(crate) fn read_back(
    programs: &[Program],
    unsaved: &Buffers,
    fixed: &[Catalog],
    edited: &[FixedText],
) -> Result<(), Mismatch> {
    let edited: Vec<&FixedText> = edited.iter().filter(|text| is_source(Path::new(&text.name))).collect();
    if edited.is_empty() {
        return Ok(());
    }
    let mut buffers = unsaved.clone();
    for text in edited {
        let errors = |source| toolvet_source::syntax_errors(&text.name, source);
        if errors(&text.after) > errors(&text.before) {
            return Err(Mismatch::default());
        }
        buffers.set(&text.name, &text.after);
    }
    let tree = std::sync::Arc::new(Disk::with(buffers));
    let read_again = |program: &Program| {
        let project = Project { tree: tree.clone(), ..program.project.clone() };
        Program { project, paths: program.paths.clone() }.read(Depth::Definitions, None).catalogs
    };
    let catalogs: Vec<Catalog> = programs.iter().flat_map(read_again).collect();
    let mut by_name: HashMap<&str, Vec<&Tool>> = HashMap::new();
    for tool in catalogs.iter().flat_map(Catalog::tools) {
        by_name.entry(tool.name()).or_default().push(tool);
    }
    let is_as_meant = |tool: &Tool| {
        by_name.get(tool.name()).is_some_and(|found| found.iter().any(|again| again.entry() == tool.entry()))
    };
    let differing = fixed.iter().flat_map(Catalog::tools).filter(|tool| tool.is_in_program() && !is_as_meant(tool));
    let tools: Vec<String> = differing.map(Tool::label).collect();
    if tools.is_empty() { Ok(()) } else { Err(Mismatch { tools }) }
}
