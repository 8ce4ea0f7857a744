//! `${NAME}` in configs and headers.

use std::path::Path;

use anyhow::{Context, Result};

use crate::secrets;

/// Also the clients' forms: `${env:NAME}`, `${NAME:-default}`, `${workspaceFolder}` and `${userHome}`.
pub(super) fn expand(text: &str, workspace: Option<&Path>) -> Result<String> {
    let (mut out, mut rest) = (String::new(), text);
    while let Some((before, (inner, after))) =
        rest.split_once("${").and_then(|(before, inner)| Some((before, inner.split_once('}')?)))
    {
        let (name, default) =
            inner.split_once(":-").map_or((inner, None), |(name, default)| (name, Some(default.to_owned())));
        let name = name.strip_prefix("env:").unwrap_or(name);
        let value = match name {
            "workspaceFolder" => workspace.map(|folder| folder.to_string_lossy().into()),
            "userHome" => dirs::home_dir().map(|folder| folder.to_string_lossy().into()),
            "pathSeparator" | "/" => Some(std::path::MAIN_SEPARATOR.into()),
            _ => std::env::var(name).ok().inspect(|value| secrets::keep_named(name, value)),
        };
        let missing = || {
            if name.starts_with("input:") {
                format!("only the client can ask for ${{{name}}}")
            } else {
                format!("the variable {name} is not set")
            }
        };
        out.extend([before, &value.or(default).with_context(missing)?]);
        rest = after;
    }
    Ok(out + rest)
}
