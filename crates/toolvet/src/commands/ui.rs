//! Serves the web page on loopback. The page does all the work; this only hands it its files and the tools.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::ArgMatches;
use tiny_http::{Header, Request, Response, Server};
use toolvet_core::Catalog;
use toolvet_core::convert::canonical;

use crate::args::Ui;
use crate::settings::{Settings, variable};
use crate::{Exit, console, sources};

/// Packages keep the page in `share/toolvet/page`, beside the folder that holds the program.
fn page_folder() -> Result<PathBuf> {
    let installed =
        || Some(std::env::current_exe().ok()?.canonicalize().ok()?.parent()?.parent()?.join("share/toolvet/page"));
    variable("TOOLVET_PAGE").map(PathBuf::from).or_else(installed).filter(|folder| folder.join("index.html").is_file()).context(
        "this build has no web page. The wheel and the npm package include it. From a checkout, run `scripts/build-page`, \
         and set TOOLVET_PAGE to the folder that it prints",
    )
}

/// One file is shown as it is written; several sources are joined.
fn input(catalogs: &[Catalog]) -> serde_json::Value {
    let mut sources = catalogs.iter().flat_map(Catalog::tools).map(|tool| tool.source());
    match sources.next().filter(|first| sources.all(|other| std::ptr::eq(*first, other))) {
        Some(source) => serde_json::json!({ "text": source.text() }),
        None => serde_json::json!({ "text": canonical(catalogs).pretty() }),
    }
}

pub(super) fn run(args: &Ui, matches: &ArgMatches) -> Result<Exit> {
    let folder = page_folder()?;
    let specs = sources::specs(&args.sources, matches, &Settings::load(&args.config)?)?;
    let input = match specs.is_empty() {
        true => None,
        false => match sources::load(&args.sources, &specs)? {
            Some(loaded) => Some(input(&loaded.catalogs).to_string()),
            None => return Ok(Exit::Broken),
        },
    };
    let server = Server::http(("127.0.0.1", args.port))
        .map_err(|error| anyhow!("cannot listen on port {}: {error}", args.port))?;
    console::plain(&format!("http://{}/{}\n", server.server_addr(), if input.is_some() { "#input" } else { "" }))?;
    console::aside("Open that address in a browser. Ctrl-C stops the server.");
    for request in server.incoming_requests() {
        let response = match content(&request, &folder, input.as_deref()) {
            Some((kind, bytes)) => Response::from_data(bytes)
                .with_header(Header::from_bytes("content-type", kind).map_err(|()| anyhow!("bad header"))?),
            None => Response::from_data("not found").with_status_code(404),
        };
        _ = request.respond(response);
    }
    Ok(Exit::Passed)
}

fn content(request: &Request, folder: &Path, input: Option<&str>) -> Option<(&'static str, Vec<u8>)> {
    // Another site could point its own name at 127.0.0.1 and read the catalog.
    let host = request.headers().iter().find(|header| header.field.equiv("host"))?.value.as_str();
    host.split(':').next().filter(|name| ["127.0.0.1", "localhost"].contains(name))?;
    let path = Some(request.url().split('?').next()?.trim_start_matches('/'))
        .filter(|path| !path.is_empty())
        .unwrap_or("index.html");
    if path == "input.json" {
        return Some(("application/json", input?.into()));
    }
    let kinds = [
        (".html", "text/html; charset=utf-8"),
        (".js", "text/javascript"),
        (".css", "text/css"),
        (".wasm", "application/wasm"),
    ];
    let kind = kinds
        .into_iter()
        .find(|(extension, _)| path.ends_with(extension))
        .map_or("text/plain; charset=utf-8", |(_, kind)| kind);
    let stays_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    Some((kind, stays_inside.then(|| std::fs::read(folder.join(path)).ok())??))
}
