//! Finds and reads the config.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use toolvet_core::source::Source;
use toolvet_core::text::phrase::with_nearest_spelling;
use toolvet_core::{Config, Linter};

use crate::args::{ConfigFile, Rules};
use crate::files;

#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) config: Config,
    /// What the config's relative paths start from.
    pub(crate) folder: PathBuf,
    /// Whether the user named the file. One that was only found may open no connection.
    pub(crate) named: bool,
}

#[derive(Deserialize)]
struct Pyproject {
    tool: Option<PyprojectTools>,
}

#[derive(Deserialize)]
struct PyprojectTools {
    toolvet: Option<Config>,
}

impl Settings {
    pub(crate) fn load(choice: &ConfigFile) -> Result<Self> {
        match &choice.config {
            Some(path) => Ok(Self {
                named: true,
                ..read(path)?.with_context(|| format!("{}: it has no [tool.toolvet]", path.display()))?
            }),
            None if choice.no_config => Ok(Self::default()),
            None => Self::nearest(&std::env::current_dir()?),
        }
    }

    pub(crate) fn nearest(start: &Path) -> Result<Self> {
        let paths =
            start.ancestors().flat_map(|folder| ["toolvet.toml", "pyproject.toml"].map(|name| folder.join(name)));
        Ok(paths
            .filter(|path| path.is_file())
            .find_map(|path| read(&path).transpose())
            .transpose()?
            .unwrap_or_default())
    }

    pub(crate) fn apply(&mut self, rules: &Rules) {
        let config = &mut self.config;
        if !rules.select.is_empty() {
            config.select.clone_from(&rules.select);
            config.ignore.retain(|id| !rules.select.contains(id));
        }
        if !rules.target.is_empty() {
            config.targets.clone_from(&rules.target);
        }
        config.ignore.extend(rules.ignore.iter().cloned());
    }
}

fn read(path: &Path) -> Result<Option<Settings>> {
    let source = Source::new(path.to_string_lossy(), files::read_text(path)?);
    let parsed = match path.ends_with("pyproject.toml") {
        true if !source.text().contains("toolvet") => Ok(None),
        true => toml::from_str::<Pyproject>(source.text()).map(|project| project.tool?.toolvet),
        false => toml::from_str(source.text()).map(Some),
    };
    let located = |error: toml::de::Error| {
        source.error_at(error.span().map_or(0, |span| span.start), &with_nearest_spelling(error.message()))
    };
    let Some(config) = parsed.map_err(located)? else { return Ok(None) };
    if let Err(error) = Linter::new(&config) {
        // Rule ids and options are checked after parsing, so their place is found by their text.
        let message = error.to_string();
        let offset = message.split('`').nth(1).and_then(|word| source.text().find(word));
        return Err(offset.map_or_else(
            || anyhow!("{}: {message}", source.name()),
            |offset| source.error_at(offset, &message).into(),
        ));
    }
    Ok(Some(Settings { config, folder: path.parent().unwrap_or(path).into(), named: false }))
}

/// An environment variable, trimmed. Blank counts as unset.
pub(crate) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
