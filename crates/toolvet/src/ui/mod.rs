//! `toolvet ui`: serves the web page on loopback, and answers it as `check` and `fix` would.

mod access;
mod inputs;
mod workspace;

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::ArgMatches;
use tiny_http::{Header, Method, Request, Response, Server};

use self::access::AccessKey;
use self::workspace::Workspace;
use crate::args::Ui;
use crate::settings::variable;
use crate::{Exit, console, secrets};

const TEXT: &str = "text/plain; charset=utf-8";
const KINDS: [(&str, &str); 4] = [
    (".html", "text/html; charset=utf-8"),
    (".js", "text/javascript"),
    (".css", "text/css"),
    (".wasm", "application/wasm"),
];

struct Reply {
    status: u16,
    kind: &'static str,
    body: Vec<u8>,
}

impl Reply {
    fn refusal(status: u16, cause: &str) -> Self {
        Self { status, kind: TEXT, body: secrets::redact(cause).as_bytes().into() }
    }
}

/// Packages keep the page in `share/toolvet/page`, beside the folder that holds the program.
fn page_folder() -> Result<PathBuf> {
    let installed =
        || Some(std::env::current_exe().ok()?.canonicalize().ok()?.parent()?.parent()?.join("share/toolvet/page"));
    variable("TOOLVET_PAGE").map(PathBuf::from).or_else(installed).filter(|folder| folder.join("index.html").is_file()).context(
        "this build has no web page. The wheel and the npm package include it. From a checkout, run `scripts/build-page`, \
         and set TOOLVET_PAGE to the folder that it prints",
    )
}

pub(crate) fn run(args: &Ui, matches: &ArgMatches) -> Result<Exit> {
    let folder = page_folder()?;
    let Some(mut workspace) = Workspace::open(args, matches)? else { return Ok(Exit::Broken) };
    let server = Server::http(("127.0.0.1", args.port))
        .map_err(|error| anyhow!("cannot listen on port {}: {error}", args.port))?;
    let access_key = AccessKey::new()?;
    console::verbatim(&format!("http://{}/#{}\n", server.server_addr(), access_key.as_str()))?;
    console::aside("Open that address in a browser. Ctrl-C stops the server.");
    console::go_quiet();
    for mut request in server.incoming_requests() {
        let Reply { status, kind, body } = reply(&mut request, &access_key, &folder, &mut workspace);
        let headers = [("content-type", kind), ("cache-control", "no-store"), ("x-frame-options", "DENY")];
        let mut response = Response::from_data(body).with_status_code(status);
        for header in headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok()) {
            response.add_header(header);
        }
        _ = request.respond(response);
    }
    Ok(Exit::Passed)
}

fn reply(request: &mut Request, access_key: &AccessKey, folder: &Path, workspace: &mut Workspace<'_>) -> Reply {
    if !access::is_from_own_origin(request) {
        return Reply::refusal(403, "only toolvet's own page may ask");
    }
    if *request.method() != Method::Post {
        return page_file(request.url(), folder).unwrap_or_else(|| Reply::refusal(404, "not found"));
    }
    if !access_key.is_sent_with(request) {
        return Reply::refusal(403, "this address is out of date; open the one that `toolvet ui` printed");
    }
    match access::message(request).and_then(|message| workspace.answer(message)) {
        Ok(json) => Reply { status: 200, kind: "application/json", body: json.into() },
        Err(error) => Reply::refusal(422, &format!("{error:#}")),
    }
}

fn page_file(url: &str, folder: &Path) -> Option<Reply> {
    let path =
        Some(url.split('?').next()?.trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("index.html");
    let (_, kind) = KINDS.into_iter().find(|(extension, _)| path.ends_with(extension))?;
    let stays_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let mut body = stays_inside.then(|| std::fs::read(folder.join(path)).ok())??;
    if path == "index.html" {
        // The mark lets the page tell an address that lacks its key from a copy that is hosted as plain files.
        body = String::from_utf8_lossy(&body).replacen("<html", "<html data-command", 1).into();
    }
    Some(Reply { status: 200, kind, body })
}
