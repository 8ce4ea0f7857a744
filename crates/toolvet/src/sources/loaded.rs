//! What sources gave, with what could not be read.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use toolvet_core::engine::baseline::Baseline;
use toolvet_core::engine::run::Run;
use toolvet_core::{Catalog, Linter};

use crate::project::Program;
use crate::tokenizer::O200k;
use crate::{Exit, console, secrets};

/// A source, or a file of one, that could not be read.
#[derive(Clone)]
pub(crate) struct Unread {
    /// As findings show it.
    pub(crate) file: Option<String>,
    /// It names the source, and may go on with a server's stderr.
    pub(crate) message: String,
}

#[derive(Default, Clone)]
pub(crate) struct Loaded {
    pub(crate) catalogs: Vec<Catalog>,
    /// The catalogs of files that were found in a folder, which may only repeat its source.
    pub(crate) found_files: Vec<Catalog>,
    pub(crate) unread: Vec<Unread>,
    pub(crate) notes: Vec<String>,
    /// The source that was read.
    pub(crate) programs: Vec<Program>,
    /// Whether it is all of one project.
    pub(crate) is_project: bool,
    /// Whether it is a file that was met in a folder, and was not read because it describes an API.
    pub(crate) is_an_api: bool,
}

impl Loaded {
    pub(crate) fn of(catalogs: Vec<Catalog>) -> Self {
        Self { catalogs, ..Self::default() }
    }

    pub(crate) fn fail(&mut self, unread: Unread) {
        self.unread.push(unread);
    }

    pub(crate) fn add(&mut self, outcome: Result<Self>) {
        let more = match outcome {
            Ok(more) => more,
            Err(error) => return self.fail(Unread { file: None, message: format!("{error:#}") }),
        };
        self.catalogs.extend(more.catalogs);
        self.found_files.extend(more.found_files);
        self.unread.extend(more.unread);
        self.notes.extend(more.notes);
        self.programs.extend(more.programs);
        self.is_project |= more.is_project;
    }

    /// Like `add`, for what one file gave.
    pub(crate) fn add_from(&mut self, file: &str, outcome: Result<Self>) {
        match outcome {
            Err(error) => self.fail(Unread { file: Some(file.into()), message: format!("{error:#}") }),
            read => self.add(read),
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.unread.is_empty()
    }

    /// Fails if some tools may be missing. Call it before storing or comparing them. `refusal` starts the message, and
    /// says what will not be done.
    pub(crate) fn ensure_is_complete(&self, refusal: &str) -> Result<()> {
        ensure!(self.is_whole(), "{refusal} what could not be read");
        match self.catalogs.iter().find_map(|catalog| Some((catalog.name(), catalog.gaps().first()?))) {
            Some((name, gap)) => bail!("{refusal} what {name} leaves out: {gap}"),
            None => Ok(()),
        }
    }

    /// A run on these sources. What could not be read becomes a finding, so that the report is not taken for a pass.
    pub(crate) fn run<'a>(&'a self, linter: &'a Linter, baseline: Option<&'a Baseline>) -> Run<'a> {
        let cause = |unread: &Unread| secrets::redact(unread.message.lines().next().unwrap_or_default()).into_owned();
        Run {
            unread: self.unread.iter().map(cause).collect(),
            source_notes: &self.notes,
            baseline,
            tokenizer: Some(&O200k),
            ..Run::new(linter, &self.catalogs)
        }
    }

    pub(crate) fn print_failures(&self) {
        for unread in &self.unread {
            console::error(&unread.message);
        }
    }

    /// Adds `#2` and so on to repeated catalog names. Servers name themselves, so two may have the same name.
    pub(crate) fn number_namesakes(&mut self) {
        let mut typed_names = HashSet::new();
        let mut names = HashSet::new();
        for catalog in self.catalogs.iter_mut().filter(|catalog| typed_names.insert(catalog.typed_name().to_owned())) {
            let numbered = (2..).map(|number| format!("{}#{number}", catalog.name()));
            let name =
                std::iter::once(catalog.name().to_owned()).chain(numbered).find(|name| names.insert(name.clone()));
            if let Some(name) = name.filter(|name| name != catalog.name()) {
                catalog.rename_live_text(&name);
                catalog.rename(name, catalog.typed_name().into());
            }
        }
    }

    pub(crate) fn merged(mut self) -> Self {
        if self.catalogs.len() > 1 {
            let joined = |name_of: fn(&Catalog) -> &str| match &self.catalogs.iter().map(name_of).collect::<Vec<_>>()[..]
            {
                [first, _, _, _, ..] => format!("{first} and others"),
                names => names.join(" + "),
            };
            let (name, typed) = (joined(Catalog::name), joined(Catalog::typed_name));
            let mut catalog = Catalog::merge("", self.catalogs);
            catalog.rename(name, typed);
            self.catalogs = vec![catalog];
        }
        self
    }

    /// The exit status. If some input could not be read, the run counts as broken whatever the gate says.
    pub(crate) fn exit(&self, passed: bool) -> Exit {
        if self.is_whole() { Exit::gate(passed) } else { Exit::Broken }
    }
}
