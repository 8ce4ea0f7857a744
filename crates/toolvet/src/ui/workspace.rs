//! What the page may ask of `toolvet ui`: its files, the engine's answers, and a save.

use std::collections::{BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ArgMatches;
use serde::Deserialize;
use serde_json::json;
use toolvet_core::engine::run::Run;
use toolvet_core::view::{self, Question};
use toolvet_core::{Catalog, Embedder, FixedText, Linter};

use super::inputs::{Edits, Inputs};
use crate::args::Ui;
use crate::project::{self, Buffers, Intent, Purpose, Target};
use crate::settings::{CONFIG_FILES, Settings};
use crate::sources::{self, Loaded};
use crate::{baseline, embed, files, save};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub(super) enum Message {
    /// The files, or `null` if nothing has changed since this stamp.
    List {
        stamp: Option<String>,
    },
    /// `texts` are those that differ from the listed ones, or that the page opened itself.
    Answer {
        texts: Vec<(String, String)>,
        targets: Vec<String>,
        question: Question,
    },
    Save {
        files: Vec<Saved>,
    },
}

#[derive(Deserialize)]
pub(super) struct Saved {
    name: String,
    before: String,
    after: String,
}

pub(super) struct Workspace<'a> {
    args: &'a Ui,
    inputs: Inputs,
    embedder: Box<dyn Embedder>,
    /// The files that the page has been shown. It may edit and save these, and no others.
    given: BTreeSet<String>,
}

impl<'a> Workspace<'a> {
    /// `None` if the sources that were named left nothing to show. Their errors have then been printed.
    pub(super) fn open(args: &'a Ui, matches: &ArgMatches) -> Result<Option<Self>> {
        let settings = settings(args)?;
        Linter::new(&settings.config)?;
        baseline_path(args, &settings).as_deref().map(baseline::read).transpose()?;
        let specs = sources::asked_for(&args.sources, matches, &settings)?;
        let is_named = !specs.is_empty();
        let inputs = if is_named { Inputs::of(specs)? } else { Inputs::unnamed(&settings)? };
        let embedder = embed::choose(&args.embedding, &settings)?;
        let mut workspace = Self { args, inputs, embedder, given: BTreeSet::new() };
        if is_named {
            workspace.expose_files(&settings, &workspace.files(&settings)?)?.print_failures();
        }
        let has_text = workspace.given.iter().any(|name| Path::new(name).is_file())
            || !workspace.inputs.held().is_empty()
            || workspace.inputs.trial().is_some();
        Ok((has_text || !is_named).then_some(workspace))
    }

    /// The answer is JSON.
    pub(super) fn answer(&mut self, message: Message) -> Result<String> {
        match message {
            Message::List { stamp } => self.list(stamp.as_deref()),
            Message::Answer { texts, targets, question } => self.ask(texts, targets, &question),
            Message::Save { files } => self.save(files).map(|()| "null".into()),
        }
    }

    fn files(&self, settings: &Settings) -> Result<Vec<String>> {
        let root = self
            .args
            .sources
            .source_root
            .as_ref()
            .map(|root| Target::of(&root.to_string_lossy(), settings))
            .transpose()?;
        Ok(self.inputs.files().into_iter().chain(root.iter().flat_map(Target::files)).collect())
    }

    /// Gives the page each of these files that holds part of a tool, or could not be read.
    fn expose_files(&mut self, settings: &Settings, files: &[String]) -> Result<Loaded> {
        let loaded = self.inputs.load(&Buffers::default(), &self.inputs.held(), &Intent::default());
        let loaded = sources::arranged(&self.args.sources, settings, loaded)?;
        let tools = || loaded.catalogs.iter().flat_map(Catalog::tools);
        let catalog_files = tools().filter(|tool| !tool.is_in_program()).map(|tool| tool.source().name());
        let program_files = tools().flat_map(|tool| tool.program_files()).map(|source| source.name());
        let unread = loaded.unread.iter().filter_map(|unread| unread.file.as_deref());
        let wanted: HashSet<&str> = catalog_files.chain(program_files).chain(unread).collect();
        let shown = files.iter().filter(|name| wanted.contains(name.as_str()));
        self.given.extend(shown.cloned());
        Ok(loaded)
    }

    fn list(&mut self, known: Option<&str>) -> Result<String> {
        self.inputs.poll_pipe();
        let settings = settings(self.args)?;
        let files = self.files(&settings)?;
        let held = self.inputs.held();
        let configs = CONFIG_FILES.map(|name| settings.folder.join(name));
        let others =
            configs.into_iter().chain(self.args.config.config.clone()).chain(baseline_path(self.args, &settings));
        let stamp = stamp(files.iter().map(PathBuf::from).chain(others), &held);
        if known == Some(&stamp) {
            return Ok("null".into());
        }
        self.expose_files(&settings, &files)?;
        let on_disk = self.given.iter().filter_map(|name| {
            Some(json!({ "name": name, "text": files::read_text(Path::new(name)).ok()?, "home": "disk" }))
        });
        let in_memory = held.iter().map(|(name, text)| json!({ "name": name, "text": text, "home": "command" }));
        let files: Vec<_> = on_disk.chain(in_memory).collect();
        Ok(json!({ "stamp": stamp, "targets": settings.config.targets, "files": files, "trial": self.inputs.trial() })
            .to_string())
    }

    fn ask(&self, edits: Vec<(String, String)>, targets: Vec<String>, question: &Question) -> Result<String> {
        let mut settings = settings(self.args)?;
        if !targets.is_empty() {
            settings.config.targets = targets;
        }
        let baseline = baseline_path(self.args, &settings).as_deref().map(baseline::read).transpose()?;
        let purpose = if matches!(question, Question::Fix { .. }) { Purpose::Edit } else { Purpose::Check };
        let (buffers, loaded) = self.load(&settings, edits, purpose)?;
        let linter = Linter::new(&settings.config)?;
        let run = Run { embedder: &*self.embedder, ..loaded.run(&linter, baseline.as_ref()) };
        Ok(view::answer(&run, question, &|fixed, texts| project::read_back(&loaded.programs, &buffers, fixed, texts))?)
    }

    fn load(&self, settings: &Settings, edits: Vec<(String, String)>, purpose: Purpose) -> Result<(Buffers, Loaded)> {
        let mut buffers = Buffers::default();
        let mut held = self.inputs.held();
        let mut opened = Vec::new();
        for (name, text) in edits {
            if let Some(old) = held.get_mut(&name) {
                *old = text;
            } else if self.given.contains(&name) && Path::new(&name).is_file() {
                buffers.set(&name, &text);
            } else {
                opened.push((name, text));
            }
        }
        let mut loaded = self.inputs.load(&buffers, &held, &purpose.into());
        for (name, text) in opened {
            loaded.add(Catalog::read(name, text).map(Loaded::of).map_err(Into::into));
        }
        Ok((buffers, sources::arranged(&self.args.sources, settings, loaded)?))
    }

    fn save(&self, files: Vec<Saved>) -> Result<()> {
        let mut texts = Vec::new();
        for Saved { name, before, after } in files {
            ensure!(self.given.contains(&name), "{name} is not one of the files that `toolvet ui` was given");
            texts.push(FixedText::new(name, before, after));
        }
        save::fixed_texts(&texts)
    }
}

/// Loads the settings. They are read again for each question, so that the page picks up changes to the config.
fn settings(args: &Ui) -> Result<Settings> {
    let mut settings = Settings::load(&args.config)?;
    settings.apply(&args.rules);
    Ok(settings)
}

fn baseline_path(args: &Ui, settings: &Settings) -> Option<PathBuf> {
    args.baseline.clone().or_else(|| settings.baseline_path())
}

/// A hash that changes whenever one of these files or held texts changes.
fn stamp(paths: impl Iterator<Item = PathBuf>, held: &Edits) -> String {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        let state = path.metadata().ok().map(|found| (found.len(), found.modified().ok()));
        (path, state).hash(&mut hasher);
    }
    held.hash(&mut hasher);
    hasher.finish().to_string()
}
