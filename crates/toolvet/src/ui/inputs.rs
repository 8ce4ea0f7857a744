//! The sources that `toolvet ui` was given, read with the page's unsaved texts in place of their own.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use anyhow::Result;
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
    /// A server or a page, which is asked once.
    Live(Loaded),
}

pub(super) struct Inputs {
    inputs: Vec<Input>,
    /// Piped text arrives through this channel, so that a pipe that never ends does not block the page.
    pipe: Option<Receiver<String>>,
}

impl Inputs {
    pub(super) fn of(specs: Vec<Spec>) -> Result<Self> {
        let input = |spec: Spec| match spec {
            Spec::OnDisk(target) => Ok(Input::OnDisk(target)),
            Spec::Stdin => files::read_text(Path::new("-")).map(Input::Piped),
            live => Ok(Input::Live(sources::load(&[live], &Intent::default()))),
        };
        Ok(Self { inputs: specs.into_iter().map(input).collect::<Result<_>>()?, pipe: None })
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

    pub(super) fn take_in_pipe(&mut self) {
        if let Some(text) = self.pipe.as_ref().and_then(|pipe| pipe.try_recv().ok()) {
            self.inputs = vec![Input::Piped(text)];
        }
    }

    /// The texts that have no file, less the keys that this run was handed.
    pub(super) fn held(&self) -> Edits {
        let mut held = Edits::new();
        for input in &self.inputs {
            match input {
                Input::OnDisk(_) => {}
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
