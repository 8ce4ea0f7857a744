use std::fmt::Write;

use anyhow::Result;
use clap::ArgMatches;
use toolvet_core::text::phrase::count;
use toolvet_core::text::sanitize::visible;
use toolvet_core::{Linter, Scores};

use crate::Exit;
use crate::args::{Format, Score};
use crate::console::{self, BOLD, DIM, RED};
use crate::output::{breakdown, graded};
use crate::settings::Settings;

pub(super) fn run(args: &Score, matches: &ArgMatches) -> Result<Exit> {
    let settings = Settings::load(&args.config)?;
    let linter = Linter::new(&settings.config)?;
    let least = args.min_score.or(settings.config.score.min_score).unwrap_or(0);
    super::with_sources(&args.sources, matches, &settings, |loaded| {
        let scores = linter.score(&loaded.catalogs);
        let under = scores.tools.iter().filter(|tool| tool.score < least).count();
        match args.format {
            Format::Json => console::plain(&(scores.to_json() + "\n"))?,
            Format::Text => console::styled(&text(&scores, loaded.catalogs.len() > 1))?,
        }
        if under > 0 {
            console::styled_aside(&format!(
                "{RED}failed{RED:#}: {} under the minimum score of {least}\n",
                count(under, "tool")
            ));
        }
        Ok(under == 0)
    })
}

fn text(scores: &Scores, several_catalogs: bool) -> String {
    let mut out = String::new();
    for tool in &scores.tools {
        let from = if several_catalogs { format!(" {DIM}{}{DIM:#}", visible(&tool.catalog)) } else { String::new() };
        _ = writeln!(
            out,
            "{}  {BOLD}{}{BOLD:#}{from}\n  {DIM}{}{DIM:#}",
            graded(tool.score),
            visible(&tool.name),
            breakdown(tool, scores)
        );
        for deduction in &tool.deductions {
            _ = writeln!(
                out,
                "  {:>3}  {}{DIM}: {}{DIM:#}",
                format!("-{}", deduction.points),
                visible(&deduction.message),
                deduction.fix
            );
        }
        out.push('\n');
    }
    _ = write!(out, "Total {} for {}", graded(scores.score), count(scores.tools.len(), "tool"));
    if scores.reachable > scores.score {
        _ = write!(out, "; {} once the scaffolds are written", graded(scores.reachable));
    }
    out + "\n"
}
