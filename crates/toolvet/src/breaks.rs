//! The file of breaking changes that a project has accepted.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use toolvet_core::diff::{AcceptedBreak, Difference};
use toolvet_core::language::phrase::with_nearest_spelling;
use toolvet_core::syntax::source::Source;

use crate::{files, save, secrets};

pub(crate) const FILE_NAME: &str = "toolvet-breaks.toml";
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stored {
    version: Option<u32>,
    breaks: Vec<AcceptedBreak>,
}

pub(crate) struct Breaks {
    pub(crate) path: PathBuf,
    text: String,
    pub(crate) accepted: Vec<AcceptedBreak>,
}

impl Breaks {
    /// A folder with no such file accepts nothing.
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let text = if path.exists() { files::read_text(&path)? } else { String::new() };
        let stored: Stored = toml::from_str(&text).map_err(|error: toml::de::Error| {
            let at = error.span().map_or(0, |span| span.start);
            Source::new(path.to_string_lossy(), text.as_str()).error_at(at, &with_nearest_spelling(error.message()))
        })?;
        let version = stored.version.unwrap_or(VERSION);
        ensure!(
            version == VERSION,
            "{}: this release reads version {VERSION}, not {version}; upgrade toolvet",
            path.display()
        );
        Ok(Self { path, text, accepted: stored.breaks })
    }

    /// Appends to the file, so that its comments and reasons stay. `names_catalogs` is for two versions of one project,
    /// whose catalogs have the same names from run to run.
    pub(crate) fn accept(&mut self, changes: &[&Difference], names_catalogs: bool) -> Result<()> {
        let entry = |change: &&Difference| AcceptedBreak {
            tool: change.home.as_ref().filter(|_| names_catalogs).map_or(&change.tool, |home| &home.tool).clone(),
            catalog: change.home.as_ref().filter(|_| names_catalogs).map(|home| home.catalog.clone()),
            change: change.message.clone(),
            digest: change.digest.clone(),
            reason: Some(String::new()),
        };
        let added = Stored { version: None, breaks: changes.iter().map(entry).collect() };
        if self.text.trim().is_empty() {
            self.text = format!("# Breaking changes that are meant. Say why in each `reason`.\nversion = {VERSION}\n");
        }
        self.text = format!("{}\n\n{}", self.text.trim_end(), secrets::redact(&toml::to_string(&added)?));
        toml::from_str::<Stored>(&self.text)
            .with_context(|| format!("cannot add to {}; write each entry as [[breaks]]", self.path.display()))?;
        save::bytes(&self.path, self.text.as_bytes())?;
        self.accepted.extend(added.breaks);
        Ok(())
    }
}
