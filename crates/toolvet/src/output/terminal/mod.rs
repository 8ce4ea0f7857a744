//! The default output: what is most worth doing, and then counts of the rest.

mod catalogs;
mod checklist;
mod findings;
mod pairs;
mod servers;
mod tokens;

use toolvet_core::Conclusion;
use toolvet_core::engine::closing::Closing;
use toolvet_core::engine::urgency::by_urgency;
use toolvet_core::syntax::sanitize::visible;

use super::{Context, graded};
use crate::console::{DIM, GREEN, RED, YELLOW};

/// With more catalogs, their tokens are only in the table.
const MOST_DETAILED: usize = 3;
/// The lines of a first screen. What a flag asks for comes on top.
const SCREEN: usize = 60;
const MOST_IN_FULL: usize = 3;

pub(super) fn render(run: &Context<'_>) -> String {
    let (folded, shown): (Vec<_>, Vec<_>) = by_urgency(run.report, run.linter)
        .into_iter()
        .partition(|batch| batch.is_unasked_advice && !run.advice && !run.verbose);
    let mut ending = String::new();
    findings::counted(&mut ending, run, &shown, &folded);
    summary(&mut ending, run);

    let screen = |in_full: usize, pairs: usize| {
        let mut out = String::new();
        findings::in_full(&mut out, run, &shown, in_full);
        pairs::alike(&mut out, run, pairs);
        out
    };
    let fits = |opening: &String| opening.lines().count() + ending.lines().count() <= SCREEN;
    let mut out = match (run.verbose, run.advice) {
        (true, _) => screen(usize::MAX, usize::MAX),
        (false, true) => screen(shown.len().max(MOST_IN_FULL), 3),
        (false, false) => {
            let shrinking = [(MOST_IN_FULL, 3), (MOST_IN_FULL, 2), (MOST_IN_FULL, 1), (MOST_IN_FULL, 0), (2, 0)];
            shrinking
                .into_iter()
                .map(|(in_full, pairs)| screen(in_full, pairs))
                .find(fits)
                .unwrap_or_else(|| screen(1, 0))
        }
    };
    if run.tokens && (run.verbose || run.report.catalogs.len() <= MOST_DETAILED) {
        run.report.catalogs.iter().for_each(|catalog| tokens::spent(&mut out, catalog));
    }
    checklist::of_directories(&mut out, run);
    out + &ending
}

fn summary(out: &mut String, run: &Context<'_>) {
    let report = run.report;
    for catalog in &report.catalogs {
        servers::table(out, catalog);
    }
    match &report.catalogs[..] {
        [] => {}
        [only] => catalogs::providers(out, run, only),
        _ => catalogs::table(out, run),
    }
    catalogs::unchosen(out, run);
    let gating = match run.linter.config().min_score().is_some() {
        true => "",
        false => " is advice, and gates nothing without --min-score",
    };
    let score =
        format!("Score {}{DIM}{gating}; `toolvet score` shows what earns most{DIM:#}", graded(report.summary.score));
    let Closing { verdict, counts, reason } = Closing::of(report);
    let reason = reason.map(|reason| format!("{DIM}{}{DIM:#}\n", visible(&reason))).unwrap_or_default();
    let style = match report.summary.conclusion {
        Conclusion::Passed => GREEN,
        Conclusion::Failed => RED,
        _ => YELLOW,
    };
    out.push_str(&format!("{score}\n{reason}{style}{verdict}{style:#}. {counts}.\n"));
}
