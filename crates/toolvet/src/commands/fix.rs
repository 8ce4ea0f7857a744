use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;
use toolvet_core::convert::{canonical, convert};
use toolvet_core::fix::Outcome;
use toolvet_core::json::write::to_json;
use toolvet_core::text::phrase::count;
use toolvet_core::text::sanitize::{visible, visible_lines};
use toolvet_core::{FixOptions, FixedText, Linter, Safety};

use crate::args::{Fix, Format};
use crate::console::{self, BOLD, DIM, GREEN, RED};
use crate::output::graded;
use crate::settings::Settings;
use crate::sources::{self, Spec};
use crate::{Exit, files};

const MOST_LINES: usize = 12;

pub(super) fn run(args: &Fix, matches: &ArgMatches) -> Result<Exit> {
    let mut settings = Settings::load(&args.config)?;
    settings.apply(&args.rules);
    let linter = Linter::new(&settings.config)?;
    let is_file = |spec: &Spec| matches!(spec, Spec::Path(path) if path != "-");
    let all_files = sources::specs_or_stdin(&args.sources, matches, &settings)?.iter().all(is_file);
    ensure!(all_files || !args.write, "--write edits files; for stdin or a live source, use --canonical or --to");
    let mut options = FixOptions::default();
    (options.allow_unsafe, options.scaffold) = (args.allow_unsafe, args.scaffold);

    super::with_sources(&args.sources, matches, &settings, |loaded| {
        ensure!(!loaded.incomplete, "nothing was fixed, since the result would lack what could not be read");
        let fixed = linter.fix(&loaded.catalogs, options);
        let mut outcome = linter.outcome(&fixed);
        let converted = args.to.map(|form| convert(&fixed.catalogs, form));
        let document = converted
            .as_ref()
            .map(|converted| converted.document.clone())
            .or_else(|| args.canonical.then(|| canonical(&fixed.catalogs)));
        if let Some(document) = document {
            console::verbatim(&(document.pretty() + "\n"))?;
            outcome.not_held = converted.map(|converted| converted.losses).unwrap_or_default();
            console::styled_aside(&if args.format == Format::Json {
                to_json(&outcome) + "\n"
            } else {
                summary(&outcome, "made")
            });
            return Ok(outcome.ok);
        }
        let mut texts = fixed.texts()?;
        texts.retain(|text| text.before != text.after);
        texts.sort_by(|a, b| a.name.cmp(&b.name));
        texts.dedup_by(|a, b| a.name == b.name);
        for text in texts.iter().filter(|_| args.write) {
            files::rewrite(Path::new(&text.name), &text.before, &text.after)
                .with_context(|| format!("cannot write {}", text.name))?;
        }
        match args.format {
            Format::Json => console::plain(&(to_json(&outcome) + "\n"))?,
            Format::Text if args.write => console::styled(&summary(&outcome, "written"))?,
            Format::Text => {
                let verb =
                    if all_files { "ready; --write applies them" } else { "ready; --canonical prints the result" };
                console::styled(&(texts.iter().map(coloured_diff).collect::<String>() + &summary(&outcome, verb)))?;
            }
        }
        Ok(outcome.ok)
    })
}

fn coloured_diff(text: &FixedText) -> String {
    let line = |line: &str| {
        let style = [("+", GREEN), ("-", RED), ("@", DIM)]
            .into_iter()
            .find(|(mark, _)| line.starts_with(mark))
            .map(|(_, style)| style)
            .unwrap_or_default();
        format!("{style}{line}{style:#}\n")
    };
    visible_lines(&text.diff()).lines().map(line).collect::<String>() + "\n"
}

fn list(out: &mut String, heading: &str, lines: Vec<String>) {
    if !lines.is_empty() {
        _ = writeln!(out, "{BOLD}{heading}{BOLD:#}");
        lines.iter().take(MOST_LINES).for_each(|line| _ = writeln!(out, "  {}", visible(line)));
        if lines.len() > MOST_LINES {
            _ = writeln!(out, "  {DIM}… and {} more; --format json lists all{DIM:#}", lines.len() - MOST_LINES);
        }
    }
}

fn summary(outcome: &Outcome, verb: &str) -> String {
    let mut out = String::new();
    let marked = |safety| if safety == Safety::Unsafe { " (unsafe)" } else { "" };
    let changes =
        outcome.changes.iter().map(|change| format!("{}: {}{}", change.tool, change.title, marked(change.safety)));
    list(&mut out, &format!("{} {verb}", count(outcome.changes.len(), "change")), changes.collect());
    if outcome.changes.is_empty() {
        out.push_str("No change to make.\n");
    }
    list(&mut out, "That form cannot hold", outcome.not_held.clone());
    let errors = outcome.errors.iter().map(|error| {
        format!("{}: {} [{}]", error.tool.as_deref().unwrap_or(&error.catalog), error.message, error.rule)
    });
    list(&mut out, "Errors that remain", errors.collect());
    let left = outcome.left.iter().map(|left| format!("{}: {}", count(left.tools, "tool"), left.fix));
    list(&mut out, "Not fixed; `toolvet score` lists each", left.collect());
    for (safety, flag) in [(Safety::Unsafe, "--unsafe"), (Safety::Scaffold, "--scaffold")] {
        let withheld = outcome.withheld.iter().filter(|change| change.safety == safety).count();
        if withheld > 0 {
            _ = writeln!(out, "{flag} would make {}.", count(withheld, "more change"));
        }
    }
    _ = write!(out, "Score {} → {}", graded(outcome.score_before), graded(outcome.score_after));
    if outcome.score_reachable > outcome.score_after {
        _ = write!(out, " earned now; {} reachable once the scaffolds are written", graded(outcome.score_reachable));
    }
    out + "\n"
}
