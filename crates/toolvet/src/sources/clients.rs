//! A client's whole set-up: every server in its config, as one catalog.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use toolvet_core::client::Client;
use toolvet_core::source::Source;
use toolvet_core::{Catalog, Json, tool};

use super::Loaded;
use super::mcp::Server;
use super::variables::expand;
use crate::args::ClientName;
use crate::files;

const SERVERS_AT_ONCE: usize = 16;

pub(super) fn load(path: &str, client: Option<ClientName>, timeout: Duration) -> Result<Loaded> {
    let document = Source::json(path, files::read_text(Path::new(path))?).parse()?.pop().unwrap_or_default();
    let file = std::path::absolute(path)?;
    let client = whose(&file, &document, client);
    let folder = file.parent().unwrap_or(&file);
    let workspace =
        folder.parent().filter(|_| folder.ends_with(".vscode") || folder.ends_with(".cursor")).unwrap_or(folder);
    let here = std::env::current_dir()?;
    let project =
        document.get("projects").and_then(|projects| projects.get(&here.to_string_lossy())?.get("mcpServers"));
    let lists = [
        project,
        document.get("mcpServers"),
        document.get("servers"),
        document.at("/mcp/servers"),
        document.get("mcp.servers"),
    ];
    let mut entries: Vec<(&str, &Json)> = lists.into_iter().flatten().flat_map(Json::entries).collect();
    let mut names = std::collections::HashSet::new();
    entries.retain(|(name, entry)| names.insert(*name) && entry.get("disabled").and_then(Json::as_bool) != Some(true));
    ensure!(!entries.is_empty(), "{path}: no servers found under `mcpServers` or `servers`");

    let bar = ProgressBar::new(entries.len() as u64)
        .with_style(ProgressStyle::with_template("listing tools: {pos}/{len} servers")?);
    bar.tick();
    let query = |&(name, entry): &(&str, &Json)| {
        let catalogs = server(entry, workspace).and_then(|server| server.catalogs(name, timeout));
        bar.inc(1);
        catalogs
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(entries.len().min(SERVERS_AT_ONCE)).build()?;
    let outcomes: Vec<_> = pool.install(|| entries.par_iter().with_max_len(1).map(query).collect());
    bar.finish_and_clear();

    let mut loaded = Loaded::default();
    for ((name, _), outcome) in entries.into_iter().zip(outcomes) {
        let served = |catalog: Catalog| catalog.served_by(tool::Server { name: name.into(), client });
        loaded.add(
            outcome
                .map(|listed| Loaded::of(listed.into_iter().map(served).collect()))
                .with_context(|| format!("the server `{name}` gave no tools")),
        );
    }
    ensure!(!loaded.catalogs.is_empty(), "{path}: no server gave any tools");
    Ok(Loaded { catalogs: vec![Catalog::merge(path, loaded.catalogs)], ..loaded })
}

fn whose(file: &Path, document: &Json, named: Option<ClientName>) -> Client {
    match named {
        Some(ClientName::ClaudeDesktop) => Client::ClaudeDesktop,
        Some(ClientName::ClaudeCode) => Client::ClaudeCode,
        Some(ClientName::Cursor) => Client::Cursor,
        Some(ClientName::Vscode) => Client::VsCode,
        None if file.ends_with("claude_desktop_config.json") => Client::ClaudeDesktop,
        None if file.parent().is_some_and(|folder| folder.ends_with(".cursor")) => Client::Cursor,
        None if ["servers", "mcp", "mcp.servers"].iter().any(|key| document.has(key)) => Client::VsCode,
        None => Client::ClaudeCode,
    }
}

fn server(entry: &Json, workspace: &Path) -> Result<Server> {
    let text = |value: &Json| expand(&value.as_str().map_or_else(|| value.to_string(), String::from), Some(workspace));
    let pairs = |key| {
        entry
            .get(key)
            .into_iter()
            .flat_map(Json::entries)
            .map(|(name, value)| Ok((name.to_owned(), text(value)?)))
            .collect::<Result<Vec<_>>>()
    };
    if let Some(url) = entry.field("url").or(entry.field("serverUrl")) {
        return Ok(Server::Http { url: text(url)?, headers: pairs("headers")? });
    }
    let program = entry.field("command").context("it has neither `command` nor `url`")?;
    let env_file = entry
        .field("envFile")
        .map(|path| files::read_text(&workspace.join(text(path)?)))
        .transpose()?
        .unwrap_or_default();
    let assignments = env_file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('='));
    let env = assignments
        .map(|(name, value)| (name.trim().into(), value.trim().trim_matches(['"', '\'']).into()))
        .chain(pairs("env")?)
        .collect();
    let cwd = entry.field("cwd").map(text).transpose()?.unwrap_or_default();
    Ok(Server::Stdio {
        command: std::iter::once(program).chain(entry.list("args")).map(text).collect::<Result<_>>()?,
        env,
        cwd: Some(workspace.join(cwd)),
    })
}
