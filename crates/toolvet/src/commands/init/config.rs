//! A first config, with a source for each of the project's servers.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use toolvet_core::syntax::sanitize::visible;

use crate::console;
use crate::project::{Target, command};

const NO_SERVER: &str = "\n# Then `toolvet check --source server` starts it and checks what it lists.\n\
    # [sources.server]\n# command = [\"python\", \"server.py\"]";

pub(super) fn text(project: &Target, has_baseline: bool) -> Result<String> {
    let starter = include_str!("starter.toml");
    let mut file = if has_baseline { starter.replace("# baseline =", "baseline =") } else { starter.into() };
    let servers = project.servers();
    let mut names = HashSet::new();
    for (server, command) in command::guess_all(&servers) {
        // The largest server is the project's own, and the others go by their places.
        let name = if names.is_empty() { "server".into() } else { unused_name(server, &names) };
        names.insert(name.clone());
        let Some(command) = command else {
            let place = visible(&server.to_string_lossy()).replace('\n', " ");
            writeln!(
                file,
                "\n# The server in {place}. Give the command that starts it.\n# [sources.{name}]\n# command = []"
            )?;
            continue;
        };
        let list = toml::Value::from(command.clone());
        writeln!(
            file,
            "\n# It is only started when it is named: toolvet check --source {name}\n[sources.{name}]\ncommand = {list}"
        )?;
        console::aside(&visible(&format!(
            "`toolvet check --source {name}` starts `{}`, and checks its live tools",
            command.join(" ")
        )));
    }
    if names.is_empty() {
        writeln!(file, "{NO_SERVER}")?;
    }
    Ok(file)
}

/// The last part of the server's path that says which one it is, as a bare key of TOML.
fn unused_name(server: &Path, taken: &HashSet<String>) -> String {
    let stem = server.with_extension("");
    let mut parts = stem.iter().rev().map(|part| part.to_string_lossy());
    let part = parts.find(|part| !["__init__", "__main__", "index", "main", "server", "src"].contains(&&**part));
    let name = part.unwrap_or("server".into()).replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    std::iter::once(name.clone()).chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
}
