//! One module for each command.

mod calibrate;
mod check;
pub(crate) mod compat;
mod diff;
mod fix;
mod lsp;
mod margins;
mod score;
mod ui;

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, CommandFactory};
use toolvet_core::json::write::to_json;
use toolvet_core::rules::{self, BUILTINS, reference};
use toolvet_core::text::phrase::unknown;
use toolvet_core::{Config, snapshot, targets};

use crate::args::{self, Cli, Command, Sources};
use crate::settings::Settings;
use crate::sources::{self, Loaded};
use crate::{Exit, console, files};

pub(crate) fn run(command: Command, matches: &ArgMatches) -> Result<Exit> {
    match command {
        Command::Check(args) => check::run(&args, matches),
        Command::Score(args) => score::run(&args, matches),
        Command::Fix(args) => fix::run(&args, matches),
        Command::Dump(args) => dump(&args, matches),
        Command::Diff(args) => diff::run(&args, matches),
        Command::Calibrate(args) => calibrate::run(&args, matches),
        Command::Margins(args) => margins::run(&args),
        Command::Rule(args) => rule(&args).and_then(|text| console::verbatim(&text)).map(|()| Exit::Passed),
        Command::Ui(args) => ui::run(&args, matches),
        Command::Init { schema: true } => {
            console::verbatim(&(to_json(&Config::json_schema()) + "\n")).map(|()| Exit::Passed)
        }
        Command::Init { schema: false } => init(),
        Command::Lsp { .. } => lsp::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "toolvet", &mut script);
            console::verbatim(&String::from_utf8(script)?).map(|()| Exit::Passed)
        }
        Command::Compat { tool } => compat::run(&["compat".into(), tool]).context("unknown tool")?,
    }
}

/// Reads the sources and hands them to `work`, which says whether the gate passed.
fn with_sources(
    args: &Sources,
    matches: &ArgMatches,
    settings: &Settings,
    work: impl FnOnce(&mut Loaded) -> Result<bool>,
) -> Result<Exit> {
    let Some(mut loaded) = sources::load(args, &sources::specs_or_stdin(args, matches, settings)?)? else {
        return Ok(Exit::Broken);
    };
    let exit = work(&mut loaded).map(|passed| loaded.exit(passed));
    // The process is about to end, and freeing a large catalog piece by piece takes a tenth of the run.
    std::mem::forget(loaded);
    exit
}

fn dump(args: &args::Dump, matches: &ArgMatches) -> Result<Exit> {
    with_sources(&args.sources, matches, &Settings::load(&args.config)?, |loaded| {
        ensure!(!loaded.incomplete, "no snapshot was made, since it would lack what could not be read");
        ensure!(
            loaded.catalogs.len() == 1,
            "a snapshot holds one catalog, and there are {}; --merge joins them",
            loaded.catalogs.len()
        );
        let text = snapshot::snapshot(&loaded.catalogs[0]);
        match &args.output {
            Some(path) => files::write_atomically(path, text.as_bytes())
                .with_context(|| format!("cannot write {}", path.display()))?,
            None => console::verbatim(&text)?,
        }
        Ok(true)
    })
}

fn rule(args: &args::Rule) -> Result<String> {
    let docs = || BUILTINS.iter().map(|builtin| builtin.doc);
    Ok(match &args.id {
        Some(id) => reference::explain(rules::find(id).with_context(|| unknown("rule", id, docs().map(|doc| doc.id)))?),
        None if args.all => reference::page(),
        None if args.targets => targets::reference(),
        None => docs()
            .map(|doc| {
                format!("{:<29} {:<6}{:<11} {}\n", doc.id, doc.severity.as_str(), doc.tier.as_str(), doc.summary)
            })
            .collect(),
    })
}

fn init() -> Result<Exit> {
    let mut file = std::fs::File::create_new("toolvet.toml").context("cannot write toolvet.toml")?;
    std::io::Write::write_all(&mut file, include_bytes!("starter.toml"))?;
    console::aside("wrote toolvet.toml");
    Ok(Exit::Passed)
}
