//! A client's whole set-up: every server in its config, as one catalog.

mod entry;
mod files;
mod switches;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::{Map, Value};
use toolvet_core::Catalog;
use toolvet_core::catalog::client::Client;
use toolvet_core::language::phrase::{code_list, count};
use toolvet_core::syntax::sanitize::visible;

use self::files::ConfigFile;
use self::switches::Switches;
use super::Loaded;
use crate::console;
use crate::project::Target;

const SERVERS_AT_ONCE: usize = 16;
const MOST_SERVERS: usize = 500;

/// With no `file`, the client's usual files.
pub(super) fn load(file: Option<&Target>, client: Option<Client>, timeout: Duration) -> Result<Loaded> {
    let path = file.map(|file| file.typed.as_str());
    let (files, label) = match (path, client) {
        (Some(path), _) => (vec![ConfigFile::named(path, client)?], path.to_owned()),
        (None, client) => {
            let client = client.context("name a client")?;
            (files::usual(client)?, client.title().to_owned())
        }
    };
    let client = files[0].client;
    let switches = Switches::read(&files);
    let mut servers = servers(&files);
    ensure!(!servers.is_empty(), "{label}: no servers found, as {} would read it", client.title());
    let off: Vec<_> = servers.extract_if(.., |server| switches.is_off(&server.name, &server.entry)).collect();
    if !off.is_empty() {
        console::note(&format!(
            "not started, since switched off: {}",
            code_list(off.iter().map(|server| &server.name), 50)
        ));
    }
    ensure!(!servers.is_empty(), "{label}: all its servers are switched off");
    ensure!(servers.len() <= MOST_SERVERS, "{label}: the number of servers is past the limit of {MOST_SERVERS}");
    let hosted: Vec<_> = servers.iter().filter(|server| server.entry["command"].is_null()).collect();
    if client == Client::ClaudeDesktop && !hosted.is_empty() {
        let names = code_list(hosted.iter().map(|server| &server.name), 50);
        console::note(&format!(
            "Claude Desktop starts only a `command` from this file, so add {names} there as a connector"
        ));
    }
    if path.is_none() {
        let paths: Vec<_> = files.iter().map(|file| file.path.to_string_lossy()).collect();
        let names = code_list(servers.iter().map(|server| &server.name), 50);
        console::aside(&visible(&format!("Starting the servers of {}: {names}", paths.join(" and "))));
    }

    let mut loaded = Loaded::default();
    for (server, outcome) in servers.iter().zip(list_all(&servers, timeout)?) {
        let served = outcome.map(|catalog| {
            let catalog = allowed_part(&catalog, server, &switches);
            Loaded::of(vec![
                catalog.served_by(toolvet_core::catalog::tool::Server { name: server.name.clone(), client }),
            ])
        });
        loaded.add(served.with_context(|| format!("the server `{}` gave no tools", server.name)));
    }
    let mut catalog = Catalog::merge("", std::mem::take(&mut loaded.catalogs));
    if catalog.tools().is_empty() {
        loaded.add(Err(anyhow!("{label}: no server gave any tools")));
        return Ok(loaded);
    }
    catalog.rename(file.map_or(label.clone(), Target::name), label);
    Ok(Loaded { catalogs: vec![catalog], ..loaded })
}

/// One server, as the config has it.
struct Configured<'f> {
    name: String,
    entry: Value,
    file: &'f ConfigFile,
}

/// Merges the servers of all the files. The nearest file's entry wins. If it only adjusts a server, for example by
/// switching it off, the other fields come from the next file.
fn servers(files: &[ConfigFile]) -> Vec<Configured<'_>> {
    let mut servers: Vec<Configured<'_>> = Vec::new();
    for file in files {
        for (name, entry) in file.server_lists().into_iter().flatten() {
            match servers.iter_mut().find(|server| server.name == *name) {
                Some(nearer) if !entry::says_how_to_start(&nearer.entry) => {
                    let mut whole: Map<String, Value> = entry.as_object().cloned().unwrap_or_default();
                    whole.extend(nearer.entry.as_object().cloned().unwrap_or_default());
                    nearer.entry = whole.into();
                }
                Some(_) => {}
                None => servers.push(Configured { name: name.clone(), entry: entry.clone(), file }),
            }
        }
    }
    servers
}

fn list_all(servers: &[Configured<'_>], timeout: Duration) -> Result<Vec<Result<Catalog>>> {
    let bar = ProgressBar::new(servers.len() as u64)
        .with_style(ProgressStyle::with_template("listing tools: {pos}/{len} servers")?);
    bar.tick();
    let list = |configured: &Configured<'_>| {
        let server = entry::server(&configured.entry, configured.file);
        let catalog = server.and_then(|server| server.catalog(Some(&configured.name), timeout));
        bar.inc(1);
        catalog
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(servers.len().min(SERVERS_AT_ONCE)).build()?;
    let outcomes = pool.install(|| servers.par_iter().with_max_len(1).map(list).collect());
    bar.finish_and_clear();
    Ok(outcomes)
}

/// The tools that the client would show the model.
fn allowed_part(catalog: &Catalog, server: &Configured<'_>, switches: &Switches) -> Catalog {
    let allowed = catalog.narrowed(|tool| switches.allows(&server.name, &server.entry, tool.name()));
    let left_out = catalog.tools().len() - allowed.tools().len();
    if left_out > 0 {
        console::note(&format!("the config leaves out {} of `{}`", count(left_out, "tool"), server.name));
    }
    allowed
}

fn home() -> PathBuf {
    dirs::home_dir().unwrap_or_default()
}
