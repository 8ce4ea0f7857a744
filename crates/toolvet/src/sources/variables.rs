//! Variables in configs and headers, as each program reads them.

use std::path::Path;

use anyhow::{Context, Result, bail};
use toolvet_core::catalog::client::Client;

use crate::{console, files, secrets};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// Nothing is expanded.
    Literal,
    /// toolvet's own, and for a file of no known client: `${NAME}`, `${NAME:-default}`, and the editors' forms.
    Any,
    ClaudeCode,
    Cursor,
    VsCode,
    /// `$NAME` too.
    GeminiCli,
    /// `{env:NAME}` and `{file:PATH}`.
    Opencode,
    Windsurf,
    Cline,
}

pub(super) fn expand(text: &str, workspace: Option<&Path>) -> Result<String> {
    Syntax::Any.expand(text, workspace)
}

impl Syntax {
    pub(super) fn of(client: Client) -> Self {
        match client {
            Client::ClaudeDesktop | Client::Codex | Client::Zed => Self::Literal,
            Client::ClaudeCode => Self::ClaudeCode,
            Client::Cursor => Self::Cursor,
            Client::VsCode => Self::VsCode,
            Client::GeminiCli => Self::GeminiCli,
            Client::Opencode => Self::Opencode,
            Client::Windsurf => Self::Windsurf,
            Client::Cline => Self::Cline,
        }
    }

    pub(super) fn expand(self, text: &str, workspace: Option<&Path>) -> Result<String> {
        let mut out = String::new();
        let mut rest = text;
        while let Some(start) = rest.find(if self == Self::Opencode { '{' } else { '$' }) {
            let (before, marked) = rest.split_at(start);
            let (inner, length) = self.reference_at(marked).unwrap_or(("", 1));
            let value = if inner.is_empty() { None } else { self.value(inner, workspace)? };
            out.extend([before, value.as_deref().unwrap_or(&marked[..length])]);
            rest = &marked[length..];
        }
        Ok(out + rest)
    }

    /// What the reference that opens this text names, and its length.
    fn reference_at(self, text: &str) -> Option<(&str, usize)> {
        let opening = if self == Self::Opencode { "{" } else { "${" };
        if let Some((inner, _)) = text.strip_prefix(opening).and_then(|rest| rest.split_once('}')) {
            // In JSON, a brace may open an object that holds a reference.
            return (self != Self::Opencode || !inner.contains('{'))
                .then_some((inner, opening.len() + inner.len() + 1));
        }
        let name = text[1..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        (self == Self::GeminiCli).then_some((name, name.len() + 1))
    }

    /// `None` where the reference stays as it is written.
    fn value(self, inner: &str, workspace: Option<&Path>) -> Result<Option<String>> {
        let is_editor = matches!(self, Self::Any | Self::Cursor | Self::VsCode);
        let takes_bare_names = matches!(self, Self::Any | Self::Cursor | Self::ClaudeCode | Self::GeminiCli);
        let shown = |path: &Path| path.to_string_lossy().into_owned();
        let folder = match inner {
            "workspaceFolder" | "workspaceRoot" | "cwd" if is_editor => workspace.map(shown),
            "workspaceFolderBasename" if is_editor => {
                workspace.and_then(Path::file_name).map(|name| shown(name.as_ref()))
            }
            "userHome" if is_editor => dirs::home_dir().as_deref().map(shown),
            "pathSeparator" | "/" if is_editor => Some(std::path::MAIN_SEPARATOR.into()),
            "CLAUDE_PLUGIN_ROOT" | "CLAUDE_PROJECT_DIR" if takes_bare_names => workspace.map(shown),
            _ => None,
        };
        match inner.split_once(':').filter(|(_, rest)| !rest.starts_with('-')) {
            _ if folder.is_some() => Ok(folder),
            Some(("env", name)) if !matches!(self, Self::Literal | Self::ClaudeCode | Self::GeminiCli) => {
                self.variable(name)
            }
            Some(("file", path)) if matches!(self, Self::Opencode | Self::Windsurf) => {
                secret_in_file(path, workspace).map(Some)
            }
            Some(("input" | "command" | "config", _)) if is_editor => bail!("only the client can ask for ${{{inner}}}"),
            _ if takes_bare_names => self.variable(inner),
            _ => Ok(None),
        }
    }

    fn variable(self, reference: &str) -> Result<Option<String>> {
        let (name, default) =
            reference.split_once(":-").map_or((reference, None), |(name, default)| (name, Some(default)));
        let value = std::env::var(name).ok().inspect(|value| secrets::keep_named(name, value));
        if let Some(value) = value.or(default.map(String::from)) {
            return Ok(Some(value));
        }
        let (stand_in, effect) = match self {
            Self::Any => bail!("the variable {name} is not set"),
            Self::ClaudeCode | Self::GeminiCli | Self::Cline => (None, "stays as it is written"),
            _ => (Some(String::new()), "is empty"),
        };
        console::note(&format!("the variable {name} is not set, so it {effect}, as in the client"));
        Ok(stand_in)
    }
}

fn secret_in_file(path: &str, workspace: Option<&Path>) -> Result<String> {
    let path = match path.strip_prefix("~/") {
        Some(rest) => dirs::home_dir().context("there is no home folder")?.join(rest),
        None => workspace.unwrap_or(Path::new("")).join(path),
    };
    let text = files::read_text(&path)?.trim().to_owned();
    secrets::keep_named("secret", &text);
    Ok(text)
}
