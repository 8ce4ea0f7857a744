//! The sources that `toolvet ui` was given, read with the page's unsaved texts in place of their own.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use anyhow::Result;
use serde::de::IgnoredAny;
use toolvet_core::Catalog;
use toolvet_core::syntax::source::Source;

use crate::project::{Buffers, Intent, Target};
use crate::settings::Settings;
use crate::sources::{self, Loaded, Spec};
use crate::{console, files, secrets};

/// Texts by their name.
pub(super) type Edits = BTreeMap<String, String>;

enum Input {
    /// Read again for each question.
    OnDisk(Target),
    Piped(String),
    /// The servers and pages, which are asked once.
    Live(Loaded),
    /// The result of a trial, which only the page reads.
    Trial(String),
}

/// The text of the file, if it is what `trial --format json` writes.
fn trial_in(path: &str) -> Option<String> {
    let text = path.ends_with(".json").then(|| files::read_text(Path::new(path)).ok())??;
    let keys: BTreeMap<String, IgnoredAny> = serde_json::from_str(&text).ok()?;
    ["confusions", "requests", "summary"].iter().all(|key| keys.contains_key(*key)).then_some(text)
}

pub(super) struct Inputs {
    inputs: Vec<Input>,
    /// Piped text arrives through this channel, so that a pipe that never ends does not block the page.
    pipe: Option<Receiver<String>>,
}

impl Inputs {
    pub(super) fn of(specs: Vec<Spec>) -> Result<Self> {
        let (mut inputs, mut live) = (Vec::new(), Vec::new());
        for spec in specs {
            match spec {
                Spec::OnDisk(target) => {
                    inputs.push(trial_in(&target.typed).map_or(Input::OnDisk(target), Input::Trial))
                }
                Spec::Stdin => inputs.push(Input::Piped(files::read_text(Path::new("-"))?)),
                other => live.push(other),
            }
        }
        // They are loaded together, so that the texts of two servers of one name get different names.
        inputs.extend((!live.is_empty()).then(|| Input::Live(sources::load(&live, &Intent::default()))));
        Ok(Self { inputs, pipe: None })
    }

    /// The inputs if none was named: the project in the working folder, if it has tools, until piped text arrives.
    pub(super) fn unnamed(settings: &Settings) -> Result<Self> {
        let (sender, pipe) = mpsc::channel();
        std::thread::spawn(move || sources::stdin::piped().ok().flatten().map(|text| sender.send(text)));
        let project = Some(Target::of(".", settings)?).filter(|project| {
            project.read(&Intent::default()).inspect_err(|error| console::note(&format!("{error:#}"))).is_ok()
        });
        Ok(Self { inputs: Vec::from_iter(project.map(Input::OnDisk)), pipe: Some(pipe) })
    }

    pub(super) fn poll_pipe(&mut self) {
        if let Some(text) = self.pipe.as_ref().and_then(|pipe| pipe.try_recv().ok()) {
            self.inputs = vec![Input::Piped(text)];
        }
    }

    pub(super) fn trial(&self) -> Option<&str> {
        self.inputs.iter().rev().find_map(|input| if let Input::Trial(text) = input { Some(&**text) } else { None })
    }

    /// The texts that have no file, less the keys that this run was handed.
    pub(super) fn held(&self) -> Edits {
        let mut held = Edits::new();
        for input in &self.inputs {
            match input {
                Input::OnDisk(_) | Input::Trial(_) => {}
                Input::Piped(text) => _ = held.insert(files::STDIN_NAME.into(), text.clone()),
                Input::Live(loaded) => {
                    for source in loaded.catalogs.iter().flat_map(Catalog::tools).map(|tool| tool.source()) {
                        held.entry(source.name().into())
                            .or_insert_with(|| secrets::handed().hide_known(source.text()).into_owned());
                    }
                }
            }
        }
        held
    }

    /// The files that may bear on the result, under the names that findings give them.
    pub(super) fn files(&self) -> Vec<String> {
        let targets =
            self.inputs.iter().filter_map(|input| if let Input::OnDisk(target) = input { Some(target) } else { None });
        targets.flat_map(Target::files).collect()
    }

    /// `buffers` has the edited files, and `held` each text that has no file, as it now stands.
    pub(super) fn load(&self, buffers: &Buffers, held: &Edits, intent: &Intent) -> Loaded {
        let mut loaded = Loaded::default();
        for input in &self.inputs {
            match input {
                Input::OnDisk(target) => {
                    loaded.add_from(&target.typed, Spec::OnDisk(target.with_buffers(buffers)).load(intent))
                }
                Input::Piped(_) => loaded.add(Spec::Piped(held[files::STDIN_NAME].clone()).load(intent)),
                Input::Trial(_) => {}
                Input::Live(live) => {
                    loaded.unread.extend_from_slice(&live.unread);
                    for catalog in &live.catalogs {
                        loaded.add(edited(catalog, held).map(|catalog| Loaded::of(vec![catalog])));
                    }
                }
            }
        }
        loaded.number_namesakes();
        loaded
    }
}

fn edited(live: &Catalog, held: &Edits) -> Result<Catalog> {
    let sources: BTreeMap<&str, &str> =
        live.tools().iter().map(|tool| (tool.source().name(), tool.source().text())).collect();
    let mut catalog = live.clone();
    for (name, _) in sources.into_iter().filter(|(name, text)| held[*name] != *text) {
        catalog = catalog.reread(&Arc::new(Source::json(name, held[name].clone())))?;
    }
    Ok(catalog)
}
