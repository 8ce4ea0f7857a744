//! The command that is likely to start a project's server.

use std::path::Path;

use crate::files::read_text;

/// Guesses the command. `server` is the source file that creates the server.
pub(crate) fn guess(server: &Path) -> Option<Vec<String>> {
    let words = match server.extension()?.to_str()? {
        "py" => python_script().unwrap_or_else(|| vec!["python".into(), server.to_string_lossy().into()]),
        "go" => vec!["go".into(), "run".into(), go_program()?],
        extension => match node_program() {
            Some(program) => vec!["node".into(), program],
            None if extension.contains("ts") => vec!["npx".into(), "tsx".into(), server.to_string_lossy().into()],
            None => vec!["node".into(), server.to_string_lossy().into()],
        },
    };
    Some(words)
}

/// The first name that contains "mcp" or "server", or else the first name.
fn likeliest<'a>(names: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    names.min_by_key(|name| !name.contains("mcp") && !name.contains("server"))
}

fn python_script() -> Option<Vec<String>> {
    let manifest: toml::Table = read_text(Path::new("pyproject.toml")).ok()?.parse().ok()?;
    let script = likeliest(manifest.get("project")?.get("scripts")?.as_table()?.keys())?.clone();
    let runner = ["uv", "run"].into_iter().filter(|_| Path::new("uv.lock").exists()).map(String::from);
    Some(runner.chain([script]).collect())
}

fn node_program() -> Option<String> {
    let manifest: serde_json::Value = serde_json::from_str(&read_text(Path::new("package.json")).ok()?).ok()?;
    let programs = manifest.get("bin")?;
    let named = programs.as_object().and_then(|programs| programs.get(likeliest(programs.keys())?));
    named.unwrap_or(programs).as_str().map(String::from)
}

fn go_program() -> Option<String> {
    let mut programs: Vec<String> = Path::new("cmd")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| format!("./{}", entry.path().display()))
        .collect();
    programs.sort();
    Path::new("main.go").exists().then(|| ".".into()).or(likeliest(programs.iter()).cloned())
}
