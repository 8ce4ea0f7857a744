//! What a handler does to things that the model names. Its own scratch files and caches do not count.

use toolvet_core::catalog::observation::{Deed, Fact};

use super::Facts;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Place, Value};
use crate::eval::watch::Watched;

const FILE_LIBRARIES: [&str; 8] = ["aiofiles", "fs", "fs-extra", "fs/promises", "io/ioutil", "os", "pathlib", "shutil"];

/// These give another spelling of the path that they are given last, or that they are a method of.
const RESPELLERS: [&str; 11] = [
    "Abs",
    "Clean",
    "Path",
    "abspath",
    "absolute",
    "expanduser",
    "normalize",
    "normpath",
    "realpath",
    "resolve",
    "realpathSync",
];

pub(super) fn of<'a>(whole: &Watched<'a>, site: Place<'a>) -> Facts<'a> {
    let calls = &whole.watch.library_calls;
    let deeds =
        calls.iter().filter_map(|call| Some((Fact::Does(on_files(call).or_else(|| over_http(call))?), call.place)));
    let is_pure = calls.is_empty() && !whole.watch.has_gaps && !whole.has_written;
    deeds.chain(is_pure.then_some((Fact::DoesNothing, site))).collect()
}

/// Whether it is an argument, perhaps made absolute.
fn is_given_path(value: Value<'_>) -> bool {
    let mut path = value;
    while let Some(call) = path.call().filter(|call| RESPELLERS.contains(&call.name())) {
        let Some(inner) = call.positional.last().copied().or(call.receiver()) else { break };
        path = inner;
    }
    matches!(path.term(), Some(Term::Argument(_)))
}

fn on_files(call: &Call<'_>) -> Option<Deed> {
    let library = call.callee.library().map(|library| library.trim_start_matches("node:"));
    let is_built_in = matches!(call.callee.term(), Some(Term::Global("open")));
    (is_built_in || FILE_LIBRARIES.contains(&library?)).then_some(())?;
    let is_of_a_path = library == Some("pathlib");
    let path = if is_of_a_path { call.receiver() } else { call.nth(0) }?;
    let mode = call.argument(usize::from(!is_of_a_path), "mode").and_then(Value::sure_text);
    match call.name().trim_end_matches("Sync") {
        "rename" | "move" | "Rename" if path.comes_from_request() => Some(Deed::MovesFile),
        _ if !is_given_path(path) => None,
        "open" if mode?.starts_with(['w', 'a']) => Some(Deed::WritesFile),
        "writeFile" | "appendFile" | "createWriteStream" | "write_text" | "write_bytes" | "WriteFile" | "Create" => {
            Some(Deed::WritesFile)
        }
        "unlink" | "rm" | "remove" | "rmtree" | "Remove" | "RemoveAll" => Some(Deed::DeletesFile),
        _ => None,
    }
}

fn over_http(call: &Call<'_>) -> Option<Deed> {
    let is_of_a_client =
        ["aiohttp", "axios", "got", "httpx", "ky", "requests"].iter().any(|own| call.callee.is_from(own));
    // The call itself has cast doubt on its options, since a library might change them.
    let in_options = || call.arguments().find_map(|options| options.get("method")).and_then(Value::text);
    let method = match call.name() {
        "fetch" => in_options()?,
        "request" if is_of_a_client => call.argument(0, "method").and_then(Value::sure_text).or_else(in_options)?,
        name if is_of_a_client => name,
        _ => return None,
    };
    let address = |given: Value<'_>| given.get("url").unwrap_or(given).comes_from_request();
    (method.eq_ignore_ascii_case("delete") && call.arguments().any(address)).then_some(Deed::SendsDelete)
}
