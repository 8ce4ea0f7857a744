//! How one entry of a client's config says to start a server, or to reach it.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::files::{ConfigFile, within_limit};
use crate::sources::mcp::Server;
use crate::{files, secrets};

/// Gemini CLI's, the usual one, and Windsurf's.
const URL_KEYS: [&str; 3] = ["httpUrl", "url", "serverUrl"];
/// The most uses of variables in one `envFile`.
const MOST_USES: usize = 1000;

fn field<'e>(entry: &'e Value, keys: &[&str]) -> Option<&'e Value> {
    keys.iter().map(|key| &entry[key]).find(|value| !value.is_null())
}

pub(super) fn says_how_to_start(entry: &Value) -> bool {
    field(entry, &URL_KEYS).or(field(entry, &["command"])).is_some()
}

pub(super) fn server(entry: &Value, file: &ConfigFile) -> Result<Server> {
    // Cline's newer files nest these settings under `transport`.
    let entry = Some(&entry["transport"]).filter(|inner| inner.is_object()).unwrap_or(entry);
    let text = |value: &Value| file.expand(&value.as_str().map_or_else(|| value.to_string(), String::from));
    let pairs = |holder: &Value, keys: &[&str]| {
        let pairs =
            field(holder, keys).and_then(Value::as_object).into_iter().flatten().filter(|(_, value)| !value.is_null());
        pairs.map(|(name, value)| Ok((name.clone(), text(value)?))).collect::<Result<Vec<_>>>()
    };
    if let Some(url) = field(entry, &URL_KEYS) {
        let url = text(url)?;
        ensure!(!url.starts_with("ws"), "WebSocket is no standard MCP transport, and toolvet does not speak it");
        let mut headers = pairs(entry, &["headers", "http_headers"])?;
        headers.extend(headers_from_variables(entry)?);
        return Ok(Server::Http { url, headers });
    }

    let command = field(entry, &["command"]).with_context(|| {
        format!("it has neither `command` nor `url`, so only {} could start it", file.client.title())
    })?;
    // `command` is an object in Zed's older files, and a list in opencode's.
    let (launch, program) = if command.is_object() { (command, &command["path"]) } else { (entry, command) };
    let words = program.as_array().map_or(std::slice::from_ref(program), Vec::as_slice);
    let words = words.iter().chain(launch["args"].as_array().into_iter().flatten());
    let mut env = match field(entry, &["envFile"]) {
        Some(path) => env_file(&file.workspace.join(text(path)?))?,
        None => Vec::new(),
    };
    env.extend(pairs(launch, &["env", "environment"])?);
    let cwd = field(entry, &["cwd"]).map(text).transpose()?.unwrap_or_default();
    Ok(Server::Stdio { command: words.map(text).collect::<Result<_>>()?, env, cwd: Some(file.workspace.join(cwd)) })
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

fn env_file(path: &Path) -> Result<Vec<(String, String)>> {
    let text = files::read_text(path)?;
    // The parser's own message is dropped, because it quotes the line, which may hold a key.
    let unreadable = |index: usize| {
        anyhow!("{}: entry {} is not NAME=value; a value with spaces needs quotes", path.display(), index + 1)
    };
    // Each use of a variable copies it, so a few lines could fill the memory.
    ensure!(
        text.matches('$').count() <= MOST_USES,
        "{}: the number of `$` is past the limit of {MOST_USES}",
        path.display()
    );
    let checked = |(index, entry): (usize, dotenvy::Result<(String, String)>)| {
        let (name, value) = entry.map_err(|_| unreadable(index))?;
        within_limit(&value).with_context(|| format!("{}: entry {}", path.display(), index + 1))?;
        Ok((name, value))
    };
    dotenvy::from_read_iter(text.as_bytes()).enumerate().map(checked).collect()
}
