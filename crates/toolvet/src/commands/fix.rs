use std::fmt::Write;

use anyhow::{Result, ensure};
use clap::ArgMatches;
use toolvet_core::catalog::canonical::canonical;
use toolvet_core::engine::fix::outcome::Outcome;
use toolvet_core::engine::fix::text::Edited;
use toolvet_core::language::phrase::count;
use toolvet_core::profiles::convert::convert;
use toolvet_core::syntax::sanitize::visible;
use toolvet_core::syntax::write::to_json;
use toolvet_core::{Catalog, Change, FixOptions, Linter, Safety};

use crate::args::{Fix, Format};
use crate::console::{self, BOLD, DIM};
use crate::output::{coloured_diff, graded};
use crate::project::{self, Buffers, Purpose};
use crate::settings::Settings;
use crate::{Exit, save, secrets, sources};

const MOST_LINES: usize = 12;

fn options(args: &Fix) -> FixOptions {
    let mut options = FixOptions::default();
    options.allow_unsafe = args.allow_unsafe;
    options.scaffold = args.scaffold;
    options
}

pub(super) fn run(args: &Fix, matches: &ArgMatches) -> Result<Exit> {
    let mut settings = Settings::load(&args.config)?;
    settings.apply(&args.rules);
    let linter = Linter::new(&settings.config)?;
    linter.ensure_selects_a_rule()?;
    let specs = sources::specs_or_project(&args.sources, matches, &settings)?;
    let all_files = specs.iter().all(|spec| spec.target().is_some());
    ensure!(all_files || !args.write, "--write edits files; for stdin or a live source, use --canonical or --to");
    let options = options(args);

    let prints_tools = args.canonical || args.to.is_some();
    let purpose = if prints_tools { Purpose::Check } else { Purpose::Edit };
    super::with_sources(&args.sources, &settings, &specs, purpose, |loaded| {
        ensure!(loaded.is_whole(), "nothing was fixed, since the result would lack what could not be read");
        let notes = super::reading_notes(&linter, loaded);
        // Where stderr is the report, it must be JSON and nothing else.
        if !(prints_tools && args.format == Format::Json) {
            super::print_notes(&notes);
        }
        if prints_tools {
            return print_tools(args, &linter, &loaded.catalogs, notes);
        }
        let read_back = |fixed: &_, texts: &_| project::read_back(&loaded.programs, &Buffers::default(), fixed, texts);
        let edited = linter.fix_verified(&loaded.catalogs, options, &read_back);
        edit_texts(args, &linter, &loaded.catalogs, edited, notes, all_files)
    })
}

/// The tools go to stdout, and the summary to stderr.
fn print_tools(args: &Fix, linter: &Linter, originals: &[Catalog], notes: Vec<String>) -> Result<bool> {
    let fixed = linter.fix(originals, options(args));
    let more = |safety| fixed.more_with(safety, options(args), |wider| linter.fix(originals, wider));
    let mut outcome = Outcome { notes, ..linter.outcome(&fixed) };
    let catalogs = secrets::without_run_secrets(&fixed.catalogs);
    let document = match args.to {
        Some(form) => {
            let converted = convert(&catalogs, form);
            outcome.not_held = converted.losses;
            converted.document
        }
        None => canonical(&catalogs),
    };
    console::verbatim(&console::inert_json(&(document.pretty() + "\n")))?;
    match args.format {
        Format::Json => console::json_aside(&(to_json(&outcome) + "\n")),
        Format::Text => console::styled_aside(&summary(&outcome, "made", more)),
    }
    Ok(outcome.ok)
}

fn edit_texts(
    args: &Fix,
    linter: &Linter,
    originals: &[Catalog],
    Edited { fixed, mut texts, unedited }: Edited,
    notes: Vec<String>,
    all_files: bool,
) -> Result<bool> {
    let mut outcome = Outcome { notes, ..linter.outcome(&fixed) };
    let more = |safety| fixed.more_with(safety, options(args), |wider| linter.fix_texts(originals, wider).fixed);
    outcome.unedited = unedited;
    texts.retain(|text| text.before != text.after);
    texts.sort_by(|a, b| a.name.cmp(&b.name));
    texts.dedup_by(|a, b| a.name == b.name);
    if args.write {
        save::fixed_texts(&texts)?;
        outcome.written = texts.iter().map(|text| text.name.clone()).collect();
    }
    match args.format {
        Format::Json => console::json(&(to_json(&outcome) + "\n"))?,
        Format::Text if args.write => console::styled(&summary(&outcome, "written", more))?,
        Format::Text => {
            let verb = if all_files { "ready; --write applies them" } else { "ready; --canonical prints the result" };
            console::styled(&(texts.iter().map(coloured_diff).collect::<String>() + &summary(&outcome, verb, more)))?;
        }
    }
    ensure!(
        !args.write || outcome.unedited.is_empty(),
        "{} could not be edited",
        count(outcome.unedited.len(), "tool")
    );
    Ok(outcome.ok)
}

fn list(out: &mut String, heading: &str, lines: Vec<String>) {
    if !lines.is_empty() {
        _ = writeln!(out, "{BOLD}{heading}{BOLD:#}");
        for line in lines.iter().take(MOST_LINES) {
            _ = writeln!(out, "  {}", visible(line));
        }
        if lines.len() > MOST_LINES {
            _ = writeln!(out, "  {DIM}… and {} more; --format json lists all{DIM:#}", lines.len() - MOST_LINES);
        }
    }
}

fn summary(outcome: &Outcome, verb: &str, more_with: impl Fn(Safety) -> usize) -> String {
    let mut out = String::new();
    let marked = |safety| if safety == Safety::Unsafe { " (unsafe)" } else { "" };
    let line =
        |change: &Change| format!("{}: {}{} [{}]", change.tool, change.title, marked(change.safety), change.rule);
    // The list may be cut, so what most needs a person's eye leads it.
    let mut changes = Vec::from_iter(&outcome.changes);
    changes.sort_by_key(|change| (change.title != "mark it read-only", change.safety != Safety::Unsafe));
    list(&mut out, &format!("{} {verb}", count(changes.len(), "change")), changes.into_iter().map(line).collect());
    if outcome.changes.is_empty() && outcome.unedited.is_empty() && outcome.in_doubt.is_empty() {
        out.push_str("No change to make.\n");
    }
    for file in &outcome.written {
        _ = writeln!(out, "Wrote {}", visible(file));
    }
    let in_doubt = outcome.in_doubt.iter().map(line).collect();
    list(
        &mut out,
        "Left to you, since other code may use what it would edit, or the file is not one to edit",
        in_doubt,
    );
    let unedited = outcome.unedited.iter().map(|tool| format!("{} in {}: {}", tool.tool, tool.catalog, tool.cause));
    list(&mut out, "Cannot be edited in place; --canonical prints them fixed", unedited.collect());
    list(&mut out, "That form cannot hold", outcome.not_held.clone());
    let errors = outcome.errors.iter().map(|error| {
        format!("{}: {} [{}]", error.tool.as_deref().unwrap_or(&error.catalog), error.message, error.rule)
    });
    list(&mut out, "Errors that remain", errors.collect());
    let left = outcome.left.iter().map(|left| format!("{}: {}", count(left.tools, "tool"), left.fix));
    list(&mut out, "Not fixed; `toolvet score` lists each", left.collect());
    for (safety, flag) in [(Safety::Unsafe, "--unsafe"), (Safety::Scaffold, "--scaffold")] {
        let more = more_with(safety);
        if more > 0 {
            _ = writeln!(out, "{flag} would make {}.", count(more, "more change"));
        }
    }
    _ = write!(out, "Score {} → {}", graded(outcome.score_before), graded(outcome.score_after));
    if outcome.score_reachable > outcome.score_after {
        _ = write!(out, " earned now; {} reachable once the scaffolds are written", graded(outcome.score_reachable));
    }
    out + "\n"
}
