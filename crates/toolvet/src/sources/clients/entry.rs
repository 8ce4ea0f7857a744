//! How one entry of a client's config says to start a server, or to reach it.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::files::ConfigFile;
use super::merging::Configured;
use super::{env_file, headers_helper, places};
use crate::secrets;
use crate::sources::mcp::Server;
use crate::sources::variables::Expander;

/// Gemini CLI's, the usual one, and Windsurf's.
const URL_KEYS: [&str; 3] = ["httpUrl", "url", "serverUrl"];
/// The other keys whose texts may hold variables, beside those of `PAIR_KEYS`.
const LAUNCH_KEYS: [&str; 6] = ["command", "path", "args", "cwd", "envFile", "transport"];
const PAIR_KEYS: [&str; 4] = ["env", "environment", "headers", "http_headers"];

fn field<'e>(entry: &'e Value, keys: &[&str]) -> Option<&'e Value> {
    keys.iter().map(|key| &entry[key]).find(|value| !value.is_null())
}

pub(super) fn says_how_to_start(entry: &Value) -> bool {
    field(entry, &URL_KEYS).or(field(entry, &["command"])).is_some()
}

pub(super) fn expanded(entry: &Value, file: &ConfigFile, fallbacks: &[(String, String)]) -> Result<Value> {
    let mut entry = entry.clone();
    expand_within(&mut entry, file, file.expander(fallbacks), false)?;
    Ok(entry)
}

fn expand_within(value: &mut Value, file: &ConfigFile, expander: Expander<'_>, is_in_pairs: bool) -> Result<()> {
    match value {
        Value::String(text) => *text = expander.expand(&file.with_inputs(text)?)?,
        Value::Array(items) => {
            items.iter_mut().try_for_each(|item| expand_within(item, file, expander, is_in_pairs))?
        }
        Value::Object(fields) => {
            for (key, value) in fields {
                if is_in_pairs || PAIR_KEYS.contains(&key.as_str()) {
                    expand_within(value, file, expander.for_pairs(), true)?;
                } else if URL_KEYS.contains(&key.as_str()) || LAUNCH_KEYS.contains(&key.as_str()) {
                    expand_within(value, file, expander, false)?;
                }
            }
        }
        _ => {}
    }
    Ok(())
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn pairs(holder: &Value, keys: &[&str]) -> Vec<(String, String)> {
    let pairs = field(holder, keys).and_then(Value::as_object).into_iter().flatten();
    pairs.filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.clone(), text(value))).collect()
}

/// `fallbacks` are the variables that the client has loaded from a file.
pub(super) fn server(configured: &Configured<'_>, fallbacks: &[(String, String)], timeout: Duration) -> Result<Server> {
    let entry = configured.expanded(fallbacks)?;
    // Cline's newer files nest these settings under `transport`.
    let entry = Some(&entry["transport"]).filter(|inner| inner.is_object()).unwrap_or(&entry);
    let Some(url) = field(entry, &URL_KEYS).map(text) else { return local(entry, configured.file(), fallbacks) };
    ensure!(!url.starts_with("ws"), "WebSocket is no standard MCP transport, and toolvet does not speak it");
    let mut headers = pairs(entry, &["headers", "http_headers"]);
    headers.extend(headers_from_variables(entry)?);
    if let Some(command) = entry["headersHelper"].as_str() {
        let given = headers_helper::run(command, configured.name, &url, &configured.file().workspace, timeout)?;
        headers.retain(|(name, _)| given.iter().all(|(other, _)| !other.eq_ignore_ascii_case(name)));
        headers.extend(given);
    }
    Ok(Server::Http { url, headers })
}

fn local(entry: &Value, file: &ConfigFile, fallbacks: &[(String, String)]) -> Result<Server> {
    let habits = file.client.habits();
    let command = field(entry, &["command"]).with_context(|| {
        format!("it has neither `command` nor `url`, so only {} could start it", file.client.title())
    })?;
    let word = |value: &Value| match value.as_str().and_then(|word| word.strip_prefix('~')) {
        Some(rest) if habits.expands_tilde && (rest.is_empty() || rest.starts_with(['/', '\\'])) => {
            format!("{}{rest}", places::home().display())
        }
        _ => text(value),
    };
    // `command` is an object in Zed's older files, and a list in opencode's.
    let (launch, program) = if command.is_object() { (command, &command["path"]) } else { (entry, command) };
    let words = program.as_array().map_or(std::slice::from_ref(program), Vec::as_slice);
    let command = words.iter().chain(launch["args"].as_array().into_iter().flatten()).map(word).collect();

    let mut env: Vec<_> = fallbacks.iter().filter(|(name, _)| std::env::var_os(name).is_none()).cloned().collect();
    if let Some(path) = field(entry, &["envFile"]) {
        env.extend(env_file::read(&file.workspace.join(text(path)))?);
    }
    for (name, value) in pairs(launch, &["env", "environment"]) {
        let value = if habits.appends_path && name == "PATH" { path_with(&env, &value)? } else { value };
        env.push((name, value));
    }
    let cwd = file.workspace.join(field(entry, &["cwd"]).map(word).unwrap_or_default());
    Ok(Server::Stdio { command, env, cwd: Some(cwd) })
}

/// The path so far, and then these folders.
fn path_with(env: &[(String, String)], more: &str) -> Result<String> {
    let so_far =
        env.iter().rfind(|(name, _)| name == "PATH").map(|(_, path)| path.clone()).or(std::env::var("PATH").ok());
    let folders = so_far.iter().map(String::as_str).chain([more]).flat_map(std::env::split_paths);
    Ok(std::env::join_paths(folders)?.to_string_lossy().into())
}

/// The variables that the client loads before it reads its config, from the nearest such file.
pub(super) fn loaded_variables(names: &[&str], here: &Path) -> Result<Vec<(String, String)>> {
    let home = places::home();
    let paths = here.ancestors().chain([&*home]).flat_map(|folder| names.iter().map(|name| folder.join(name)));
    let nearest = paths.into_iter().find(|path| path.is_file() && !places::is_a_strangers(path, here));
    nearest.map_or(Ok(Vec::new()), |path| env_file::read(&path))
}

/// The headers that Codex takes from the environment. Its config names the variables, because it does not expand
/// `${…}`.
fn headers_from_variables(entry: &Value) -> Result<Vec<(String, String)>> {
    let named = entry["env_http_headers"].as_object().into_iter().flatten();
    let mut headers: Vec<_> =
        named.filter_map(|(header, name)| Some((header.clone(), secrets::key_from(&[name.as_str()?])?))).collect();
    if let Some(name) = entry["bearer_token_env_var"].as_str() {
        let token = secrets::key_from(&[name]).with_context(|| format!("the variable {name} is not set"))?;
        headers.push(("Authorization".into(), format!("Bearer {token}")));
    }
    Ok(headers)
}
