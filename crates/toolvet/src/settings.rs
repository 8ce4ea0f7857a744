//! Finds and reads the config.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::de::{DeTable, DeValue};
use toolvet_core::language::phrase::with_nearest_spelling;
use toolvet_core::syntax::pointer;
use toolvet_core::syntax::source::Source;
use toolvet_core::{Config, Linter};

use crate::args::{ConfigFile, Rules};
use crate::files;

pub(crate) const CONFIG_FILES: [&str; 2] = ["toolvet.toml", "pyproject.toml"];

#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) config: Config,
    /// `None` where there is no config.
    pub(crate) file: Option<PathBuf>,
    /// Whether the config is found by searching for the nearest one. It is not with `--config` or `--no-config`.
    pub(crate) is_searched: bool,
    /// What the config's relative paths start from.
    pub(crate) folder: PathBuf,
    /// Whether the user named the file. A config that was only found by searching is not allowed to open network
    /// connections.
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
        let paths = start.ancestors().flat_map(|folder| CONFIG_FILES.map(|name| folder.join(name)));
        let found = paths.filter(|path| path.is_file()).find_map(|path| read(&path).transpose()).transpose()?;
        Ok(Self { is_searched: true, ..found.unwrap_or_default() })
    }

    /// Whether the folder has a config.
    pub(crate) fn is_in(folder: &Path) -> bool {
        // One that cannot be read is a config all the same.
        CONFIG_FILES.map(|name| folder.join(name)).iter().any(|path| path.is_file() && !matches!(read(path), Ok(None)))
    }

    pub(crate) fn baseline_path(&self) -> Option<PathBuf> {
        self.config.baseline.as_ref().map(|path| self.folder.join(path))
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
        let root = if path.ends_with("pyproject.toml") { "/tool/toolvet" } else { "" };
        let offset = place_of(source.text(), &format!("{root}{}", error.config_key().unwrap_or_default()));
        return Err(source.error_at(offset, &error.to_string()).into());
    }
    let folder = path.parent().unwrap_or(path).into();
    Ok(Some(Settings { config, file: Some(path.into()), folder, ..Settings::default() }))
}

/// Where the setting at this JSON Pointer is written, or else the nearest that holds it.
fn place_of(text: &str, key: &str) -> usize {
    let Ok(document) = DeTable::parse(text) else { return 0 };
    let document = DeValue::Table(document.into_inner());
    let mut value = &document;
    let mut offset = 0;
    for step in pointer::keys(key) {
        let found = match value {
            DeValue::Table(table) => table.get_key_value(&*step).map(|(key, child)| (key.span(), child)),
            _ => step.parse::<usize>().ok().and_then(|index| value.get(index)).map(|item| (item.span(), item)),
        };
        let Some((span, child)) = found else { break };
        offset = span.start;
        value = child.get_ref();
    }
    offset
}

/// An environment variable, trimmed. Blank counts as unset.
pub(crate) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
