//! Variables in configs and headers, as each program reads them.

use std::path::Path;

use anyhow::{Context, Result, bail};
use toolvet_core::catalog::client::habits::{Folder, Unset, Variables};

use crate::{console, files, secrets};

/// All that the references in one config's texts can stand for.
#[derive(Clone, Copy)]
pub(super) struct Expander<'a> {
    pub(super) variables: Variables,
    pub(super) workspace: Option<&'a Path>,
    pub(super) folder_of_file: Option<&'a Path>,
    /// Variables from a file, which count where the environment lacks them.
    pub(super) fallbacks: &'a [(String, String)],
}

/// Expands a text of toolvet's own config or flags.
pub(super) fn expand(text: &str) -> Result<String> {
    Expander { variables: Variables::OWN, workspace: None, folder_of_file: None, fallbacks: &[] }.expand(text)
}

impl Expander<'_> {
    /// For the values of `env` and `headers`.
    pub(super) fn for_pairs(mut self) -> Self {
        if self.variables.unset == Unset::EmptyInPairs {
            self.variables.unset = Unset::Empty;
        }
        self
    }

    pub(super) fn expand(&self, text: &str) -> Result<String> {
        let mut out = String::new();
        let mut rest = text;
        while let Some(start) = rest.find(&self.variables.opening[..1]) {
            let (before, marked) = rest.split_at(start);
            let (inner, length) = self.reference_at(marked).unwrap_or(("", 1));
            let value = if inner.is_empty() { None } else { self.value(inner)? };
            out.extend([before, value.as_deref().unwrap_or(&marked[..length])]);
            within_limit(&out)?;
            rest = &marked[length..];
        }
        Ok(out + rest)
    }

    /// What the reference that opens this text names, and its length.
    fn reference_at<'t>(&self, text: &'t str) -> Option<(&'t str, usize)> {
        let opening = self.variables.opening;
        if let Some((inner, _)) = text.strip_prefix(opening).and_then(|rest| rest.split_once('}')) {
            // In JSON, a brace may open an object that holds a reference.
            return (opening != "{" || !inner.contains('{')).then_some((inner, opening.len() + inner.len() + 1));
        }
        let name = text[1..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        self.variables.without_braces.then_some((name, name.len() + 1))
    }

    fn folder(&self, name: &str) -> Option<String> {
        let (_, folder) = self.variables.folders.iter().find(|(known, _)| *known == name)?;
        let shown = |path: &Path| path.to_string_lossy().into_owned();
        match folder {
            Folder::Workspace => self.workspace.map(shown),
            Folder::WorkspaceName => Some(shown(self.workspace?.file_name()?.as_ref())),
            Folder::OfFile => self.folder_of_file.map(shown),
            Folder::Home => dirs::home_dir().as_deref().map(shown),
            Folder::Separator => Some(std::path::MAIN_SEPARATOR.into()),
        }
    }

    /// `None` where the reference stays as it is written.
    fn value(&self, inner: &str) -> Result<Option<String>> {
        let (variables, folder) = (self.variables, self.folder(inner));
        match inner.split_once(':').filter(|(_, rest)| !rest.starts_with('-')) {
            _ if folder.is_some() => Ok(folder),
            Some(("env", name)) if variables.by_env => self.variable(name),
            Some(("file", path)) if variables.by_file => self.secret_in_file(path).map(Some),
            Some(("input" | "command" | "config", _)) if variables.by_asking => {
                bail!("only the client can ask for ${{{inner}}}")
            }
            None if variables.by_name => self.variable(inner),
            Some(_) if variables.unset == Unset::Error => self.variable(inner),
            _ => Ok(None),
        }
    }

    fn variable(&self, reference: &str) -> Result<Option<String>> {
        let (name, default) =
            reference.split_once(":-").map_or((reference, None), |(name, default)| (name, Some(default)));
        let in_file = || self.fallbacks.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.clone());
        let value = std::env::var(name).ok().or_else(in_file).inspect(|value| secrets::keep_named(name, value));
        if let Some(value) = value.or(default.map(String::from)) {
            return Ok(Some(value));
        }
        let (stand_in, effect) = match self.variables.unset {
            Unset::Error => bail!("the variable {name} is not set"),
            Unset::Stays | Unset::EmptyInPairs => (None, "stays as it is written"),
            Unset::Empty => (Some(String::new()), "is empty"),
        };
        console::note(&format!("the variable {name} is not set, so it {effect}, as in the client"));
        Ok(stand_in)
    }

    fn secret_in_file(&self, path: &str) -> Result<String> {
        let path = match path.strip_prefix("~/") {
            Some(rest) => dirs::home_dir().context("there is no home folder")?.join(rest),
            None => self.folder_of_file.unwrap_or(Path::new("")).join(path),
        };
        let text = files::read_text(&path)?.trim().to_owned();
        secrets::keep_named("secret", &text);
        Ok(text)
    }
}

/// Fails for a value that is longer than Linux allows for one argument or variable.
pub(super) fn within_limit(value: &str) -> Result<()> {
    const MOST_BYTES: usize = 128 << 10;
    anyhow::ensure!(value.len() <= MOST_BYTES, "a value, once expanded, is past the limit of {MOST_BYTES} bytes");
    Ok(())
}
