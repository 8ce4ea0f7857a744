//! One module for each command.

mod asking;
mod calibrate;
mod check;
pub(crate) mod compat;
mod diff;
mod fix;
mod improve;
mod init;
mod margins;
mod requests;
mod score;
mod trial;

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, CommandFactory};
use toolvet_core::Linter;
use toolvet_core::analysis::credentials::credential_mask;
use toolvet_core::catalog::snapshot::snapshot;
use toolvet_core::catalog::unknown::unknown_notes;
use toolvet_core::engine::reference;
use toolvet_core::engine::reference::config_schema;
use toolvet_core::language::phrase::{count, unknown};
use toolvet_core::syntax::write::to_json;
use toolvet_core::{profiles, rules};

use crate::args::{self, Cli, Command, Sources};
use crate::project::{self, Intent, Leftovers};
use crate::settings::Settings;
use crate::sources::{self, Loaded, Spec};
use crate::{Exit, console, login, lsp, output, save, secrets, ui};

const MOST_READING_NOTES: usize = 5;

pub(crate) fn run(command: Command, matches: &ArgMatches) -> Result<Exit> {
    match command {
        Command::Check(args) => check::run(&args, matches),
        Command::Score(args) => score::run(&args, matches),
        Command::Fix(args) => fix::run(&args, matches),
        Command::Trial(args) => trial::run(&args, matches),
        Command::Improve(args) => improve::run(&args, matches),
        Command::Requests(args) => requests::run(&args, matches),
        Command::Dump(args) => dump(&args, matches),
        Command::Diff(args) => diff::run(&args, matches),
        Command::Calibrate(args) => calibrate::run(&args, matches),
        Command::Margins(args) => margins::run(&args),
        Command::Rule(args) => rule(&args).and_then(|text| console::verbatim(&text)).map(|()| Exit::Passed),
        Command::Ui(args) => ui::run(&args, matches),
        Command::Init(args) if args.schema => {
            console::verbatim(&(to_json(&config_schema()) + "\n")).map(|()| Exit::Passed)
        }
        Command::Init(args) => init::run(&args),
        Command::Login(args) => login::login(&args),
        Command::Logout { url } => login::logout(&url),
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
    settings: &Settings,
    specs: &[Spec],
    intent: impl Into<Intent>,
    work: impl FnOnce(&Loaded) -> Result<bool>,
) -> Result<Exit> {
    let loaded = sources::load(specs, &intent.into());
    loaded.print_failures();
    if loaded.catalogs.is_empty() {
        print_notes(&loaded.notes);
        return Ok(Exit::Broken);
    }
    let loaded = sources::arranged(args, settings, loaded)?;
    let exit = work(&loaded).map(|passed| loaded.exit(passed));
    // The process is about to end, and freeing a large catalog piece by piece takes a tenth of the run.
    std::mem::forget(loaded);
    exit
}

/// For commands other than `check`: registers the catalogs' credentials for masking, and returns notes on what could
/// not be read. `check` gets both from its report.
fn reading_notes(linter: &Linter, loaded: &Loaded) -> Vec<String> {
    secrets::keep_credentials(&credential_mask(&loaded.catalogs));
    let findings = linter.reading_findings(&loaded.catalogs);
    let shown = findings
        .iter()
        .take(MOST_READING_NOTES)
        .map(|finding| format!("{}: {}", finding.catalog, output::headline(finding)));
    let more = findings.len().saturating_sub(MOST_READING_NOTES);
    let more = (more > 0).then(|| format!("`toolvet check` lists {} like these", count(more, "more place")));
    loaded.notes.iter().cloned().chain(unknown_notes(&loaded.catalogs)).chain(shown).chain(more).collect()
}

fn print_notes(notes: &[String]) {
    for note in notes {
        console::note(note);
    }
}

fn register_secrets_and_print_notes(linter: &Linter, loaded: &Loaded) {
    print_notes(&reading_notes(linter, loaded));
}

fn dump(args: &args::Dump, matches: &ArgMatches) -> Result<Exit> {
    let settings = Settings::load(&args.config)?;
    let linter = Linter::new(&settings.config)?;
    let specs = sources::specs_or_project(&args.sources, matches, &settings)?;
    let intent = Intent {
        leaves_out: Some(project::absolute(&args.output)),
        leftovers: Leftovers::Dropped,
        ..Intent::default()
    };
    with_sources(&args.sources, &settings, &specs, intent, |loaded| {
        loaded.ensure_is_complete("no snapshot was made, since it would lack")?;
        ensure!(
            loaded.catalogs.len() == 1 || (loaded.is_project && specs.len() == 1),
            "a snapshot holds one catalog, and there are {}; --merge joins them",
            loaded.catalogs.len()
        );
        register_secrets_and_print_notes(&linter, loaded);
        let text = console::inert_json(&snapshot(&secrets::without_any_secrets(&loaded.catalogs)));
        save::bytes(&args.output, text.as_bytes())?;
        Ok(true)
    })
}

fn rule(args: &args::Rule) -> Result<String> {
    let metas = rules::all().map(|rule| rule.meta);
    Ok(match &args.id {
        Some(id) => {
            // A rule and a check of the score may have one id.
            let both = [rules::find(id).map(reference::explain), toolvet_core::score::reference::explain(id)];
            let explained = both.into_iter().flatten().reduce(|rule, check| format!("{rule}\n{check}"));
            explained.with_context(|| unknown("rule", id, metas.map(|meta| meta.id)))?
        }
        None if args.all => reference::page(),
        None if args.targets => profiles::reference::page(),
        None if args.deductions => toolvet_core::score::reference::page(),
        None => metas
            .map(|meta| {
                format!("{:<29} {:<6}{:<11} {}\n", meta.id, meta.severity.as_str(), meta.tier.as_str(), meta.summary)
            })
            .collect(),
    })
}
