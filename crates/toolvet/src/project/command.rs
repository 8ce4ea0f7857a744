//! The commands that are likely to start a project's servers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{portable, root, unread};
use crate::files::read_text;

/// Each of these files makes a server. The first in each package is taken for the one that the package's manifest starts.
/// A server has no command where nothing shows one.
pub(crate) fn guess_all(servers: &[PathBuf]) -> Vec<(&Path, Option<Vec<String>>)> {
    let (mut packages, mut met) = (HashSet::new(), HashSet::new());
    let mut guesses = Vec::new();
    for server in servers {
        let is_package =
            |folder: &&Path| root::has_manifest(folder, Path::is_file) || compiled_manifest(folder).is_some();
        let package = server.ancestors().skip(1).find(is_package).unwrap_or(Path::new(""));
        let of_package = packages.insert(package).then(|| of_package(package, server)).flatten();
        let command = of_package.or_else(|| of_file(server));
        if met.insert(command.clone().ok_or(server)) {
            guesses.push((server.as_path(), command));
        }
    }
    guesses
}

fn compiled_manifest(folder: &Path) -> Option<PathBuf> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    entries.map(|entry| folder.join(entry.file_name())).find(|file| unread::is_compiled_package(file))
}

fn of_package(package: &Path, server: &Path) -> Option<Vec<String>> {
    match server.extension()?.to_str()? {
        "py" => python_script(package),
        "go" => Some(words(["go"], "-C", package, ["run", &go_program(package)?])),
        "rs" => Some(
            ["cargo", "run", "--quiet", "--manifest-path", &portable(&compiled_manifest(package)?)]
                .map(String::from)
                .into(),
        ),
        "cs" => Some(words(["dotnet", "run"], "--project", package, [])),
        "java" => None,
        _ => Some(vec!["node".into(), node_program(package)?]),
    }
}

fn of_file(server: &Path) -> Option<Vec<String>> {
    let runner: &[&str] = match server.extension()?.to_str()? {
        "py" => &["python"],
        "go" if read_text(server).ok()?.contains("func main(") => {
            return Some(words(["go"], "-C", server.parent()?, ["run", "."]));
        }
        "go" | "rs" | "java" | "cs" => return None,
        extension if extension.contains("ts") => &["npx", "tsx"],
        _ => &["node"],
    };
    Some(runner.iter().map(|word| word.to_string()).chain([portable(server)]).collect())
}

/// A command that names the package's folder after `flag`, unless that is the working folder.
fn words<const N: usize, const M: usize>(start: [&str; N], flag: &str, package: &Path, end: [&str; M]) -> Vec<String> {
    let folder = [flag.into(), portable(package)].into_iter().filter(|_| package != Path::new(""));
    start.into_iter().map(String::from).chain(folder).chain(end.map(String::from)).collect()
}

/// The first name that contains "mcp" or "server", or else the first name.
fn likeliest<'a>(names: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    names.min_by_key(|name| !name.contains("mcp") && !name.contains("server"))
}

fn python_script(package: &Path) -> Option<Vec<String>> {
    let manifest: toml::Table = read_text(&package.join("pyproject.toml")).ok()?.parse().ok()?;
    let script = likeliest(manifest.get("project")?.get("scripts")?.as_table()?.keys())?;
    let uses_uv = package.join("uv.lock").exists();
    Some(if uses_uv { words(["uv", "run"], "--project", package, [script]) } else { vec![script.clone()] })
}

fn node_program(package: &Path) -> Option<String> {
    let manifest: serde_json::Value = serde_json::from_str(&read_text(&package.join("package.json")).ok()?).ok()?;
    let programs = manifest.get("bin")?;
    let named = programs.as_object().and_then(|programs| programs.get(likeliest(programs.keys())?));
    Some(package.join(named.unwrap_or(programs).as_str()?).to_string_lossy().into())
}

fn go_program(package: &Path) -> Option<String> {
    let folders = package.join("cmd").read_dir().into_iter().flatten().flatten();
    let mut programs: Vec<String> = folders.map(|entry| format!("./cmd/{}", entry.file_name().display())).collect();
    programs.sort();
    package.join("main.go").exists().then(|| ".".into()).or(likeliest(programs.iter()).cloned())
}
