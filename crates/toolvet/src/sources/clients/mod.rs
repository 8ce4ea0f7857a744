//! A client's whole set-up: every server in its config, as one catalog. What differs between clients is data in the core.

mod entry;
mod env_file;
mod files;
mod headers_helper;
mod merging;
mod places;
mod switches;
mod usual;

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use toolvet_core::Catalog;
use toolvet_core::catalog::client::Client;
use toolvet_core::catalog::tool::Server;
use toolvet_core::language::phrase::{code_list, count};
use toolvet_core::syntax::sanitize::visible;

use self::files::ConfigFile;
use self::merging::Configured;
use self::switches::Switches;
use self::usual::Files;
use super::Loaded;
use crate::console;
use crate::project::Target;
use crate::settings::variable;

const SERVERS_AT_ONCE: usize = 16;
const MOST_SERVERS: usize = 500;
const MOST_NAMED: usize = 50;

/// With no `file`, the client's usual files.
pub(super) fn load(file: Option<&Target>, client: Option<Client>, timeout: Duration) -> Result<Loaded> {
    let (files, label) = match file {
        Some(file) => (Files { read: ConfigFile::named(&file.typed, client)?, ..Files::default() }, file.typed.clone()),
        None => {
            let client = client.context("name a client")?;
            (usual::find(client)?, client.title().to_owned())
        }
    };
    let mut notes: Vec<String> =
        files.passed_over.iter().filter_map(|(file, reason)| passed_over(file, reason)).collect();
    let nothing =
        |cause: &str, notes: &[String]| anyhow!("{label}: {}", [&[cause.to_owned()], notes].concat().join("; "));
    let client = files.read.first().ok_or_else(|| nothing("no server may be started", &notes))?.client;
    let switches = Switches::read(&files.read)?;
    notes.extend(files.read.iter().filter_map(strays));
    let (off, servers): (Vec<_>, Vec<_>) =
        merging::servers(&files.read).into_iter().partition(|server| switches.is_off(server.name, &server.entry()));
    notes.extend((!off.is_empty()).then(|| format!("not started, since switched off: {}", names(&off))));
    if servers.is_empty() {
        let none = format!("no servers found, as {} would read it", client.title());
        return Err(nothing(if off.is_empty() { &none } else { "all its servers are switched off" }, &notes));
    }
    ensure!(servers.len() <= MOST_SERVERS, "{label}: the number of servers is past the limit of {MOST_SERVERS}");
    notes.extend(unsupported_url_note(client, &servers));
    if file.is_none() {
        console::aside(&visible(&format!("Starting the servers of {}: {}", client.title(), names(&servers))));
        notes.insert(0, format!("read {}", paths(&files.read)));
        let unread = client.habits().unread_variables.iter().filter(|name| variable(name).is_some());
        notes.extend(unread.map(|name| format!("left out the config in ${name}; save it as a file for --mcp-config")));
    }

    let mut loaded = Loaded { notes, ..Loaded::default() };
    for (server, outcome) in servers.iter().zip(list_all(&servers, timeout)?) {
        let served = outcome.map(|catalog| allowed_part(&catalog, server, &switches));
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

fn names<'s>(servers: impl IntoIterator<Item = &'s Configured<'s>>) -> String {
    code_list(servers.into_iter().map(|server| server.name), MOST_NAMED)
}

/// Each file once, though two parts of it may be read.
fn paths(files: &[ConfigFile]) -> String {
    let firsts =
        files.iter().enumerate().filter(|(index, file)| files[..*index].iter().all(|other| other.path != file.path));
    firsts.map(|(_, file)| file.path.to_string_lossy()).collect::<Vec<_>>().join(", ")
}

/// `None` if the file has no servers.
fn passed_over(file: &ConfigFile, reason: &str) -> Option<String> {
    let names = code_list(file.servers().map(|(name, _)| name), MOST_NAMED);
    let path = file.path.display();
    (!names.is_empty())
        .then(|| format!("left out {names} of {path}, since {reason}; --mcp-config starts a file that you name"))
}

fn strays(file: &ConfigFile) -> Option<String> {
    let (keys, client) = (code_list(file.stray_keys(), MOST_NAMED), file.client);
    let list = client.habits().lists[0].trim_start_matches('/').replace('/', ".");
    (!keys.is_empty()).then(|| {
        format!("left out {keys} of {}, since {} looks for servers under `{list}`", file.path.display(), client.title())
    })
}

fn unsupported_url_note(client: Client, servers: &[Configured<'_>]) -> Option<String> {
    let hosted = names(servers.iter().filter(|server| server.entry()["command"].is_null()));
    (!client.habits().takes_urls && !hosted.is_empty()).then(|| {
        format!("{} starts only a `command` from this file, so add {hosted} there as a connector", client.title())
    })
}

fn list_all(servers: &[Configured<'_>], timeout: Duration) -> Result<Vec<Result<Catalog>>> {
    let first = servers[0].file();
    let fallbacks = entry::loaded_variables(first.client.habits().variables.env_files, &first.workspace)?;
    let bar = ProgressBar::new(servers.len() as u64)
        .with_style(ProgressStyle::with_template("listing tools: {pos}/{len} servers")?);
    bar.tick();
    let list = |configured: &Configured<'_>| {
        let server = entry::server(configured, &fallbacks, timeout);
        let catalog = server.and_then(|server| server.catalog(Some(configured.name), timeout));
        bar.inc(1);
        catalog
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(servers.len().min(SERVERS_AT_ONCE)).build()?;
    let outcomes = pool.install(|| servers.par_iter().with_max_len(1).map(list).collect());
    bar.finish_and_clear();
    Ok(outcomes)
}

/// The tools that the client would show the model.
fn allowed_part(catalog: &Catalog, server: &Configured<'_>, switches: &Switches) -> Loaded {
    let entry = server.entry();
    let allowed = catalog.narrowed(|tool| switches.allows(server.name, &entry, tool.name()));
    let left_out = catalog.tools().len() - allowed.tools().len();
    let note =
        (left_out > 0).then(|| format!("the config leaves out {} of `{}`", count(left_out, "tool"), server.name));
    let served = allowed.served_by(Server { name: server.name.into(), client: server.file().client });
    Loaded { notes: Vec::from_iter(note), ..Loaded::of(vec![served]) }
}
