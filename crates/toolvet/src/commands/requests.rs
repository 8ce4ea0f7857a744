use std::path::Path;

use anyhow::{Result, ensure};
use clap::ArgMatches;
use toolvet_core::Linter;
use toolvet_core::language::phrase::{code_list, count};
use toolvet_core::trial::compose::compose;
use toolvet_core::trial::requests::{Request, requests_from_log, write_requests};

use super::asking::{Caller, on_offer};
use crate::args::Requests;
use crate::project::Purpose;
use crate::settings::Settings;
use crate::{Exit, console, save, secrets, sources};

pub(super) fn run(args: &Requests, matches: &ArgMatches) -> Result<Exit> {
    ensure!(
        !std::fs::metadata(&args.output).is_ok_and(|found| found.is_file() && found.len() > 0),
        "{} exists, and may hold reviewed requests; name a new file",
        args.output.display()
    );
    let folder = args.output.parent().filter(|folder| *folder != "");
    ensure!(folder.is_none_or(Path::is_dir), "cannot write {}: its folder does not exist", args.output.display());
    if !args.from_log.is_empty() {
        let recorder = super::margins::read_logs(&args.from_log)?;
        let advice = "each `expect` is what the model did, which may be wrong";
        return write(&args.output, requests_from_log(&recorder), advice).map(|()| Exit::Passed);
    }

    let settings = Settings::load(&args.config)?;
    let linter = Linter::new(&settings.config)?;
    let caller = Caller::new(&args.model, &args.sources)?;
    let model = caller.model()?;
    let specs = sources::specs_or_project(&args.sources, matches, &settings)?;
    super::with_sources(&args.sources, &settings, &specs, Purpose::Check, |loaded| {
        let catalogs = secrets::without_any_secrets(&on_offer(loaded, &args.sources, &linter)?);
        let composed = compose(&model, &linter, &catalogs, args.per_tool.into())
            .map_err(|error| caller.cut_short(error.into()))?;
        if let Some(cause) = composed.failures.first() {
            console::note(&format!("got nothing from {}: {cause}", count(composed.failures.len(), "call")));
        }
        if composed.dropped > 0 {
            console::note(&format!(
                "left out {} that named a tool, copied its description or came twice",
                count(composed.dropped, "request")
            ));
        }
        if !composed.uncovered.is_empty() {
            console::note(&format!("the model wrote no usable request for {}", code_list(&composed.uncovered, 8)));
        }
        write(&args.output, composed.requests, "a model wrote them, so review each `expect`").map(|()| true)
    })
}

fn write(path: &Path, mut requests: Vec<Request>, advice: &str) -> Result<()> {
    ensure!(!requests.is_empty(), "there is no usable request to write");
    // Secrets are redacted, because the file is meant to be committed and users paste keys into chats.
    for request in &mut requests {
        request.text = secrets::redact(&request.text).into_owned();
    }
    save::bytes(path, write_requests(&path.to_string_lossy(), &requests).as_bytes())?;
    console::aside(&format!("wrote {}; {advice}", count(requests.len(), "request")));
    Ok(())
}
