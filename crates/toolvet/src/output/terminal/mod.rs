//! The default output: what is most worth doing, and then counts of the rest.

mod catalogs;
mod findings;
mod pairs;
mod servers;
mod tokens;

use toolvet_core::Conclusion;
use toolvet_core::engine::urgency::by_urgency;

use super::{Run, conclusion, counts, graded};
use crate::console::{DIM, GREEN, RED, YELLOW};

/// With more catalogs, each gets only its row in the table.
const MOST_DETAILED: usize = 3;

pub(super) fn render(run: &Run<'_>) -> String {
    let report = run.report;
    let mut out = String::new();
    let (folded, shown): (Vec<_>, Vec<_>) = by_urgency(report, run.linter)
        .into_iter()
        .partition(|batch| batch.is_unasked_advice && !run.advice && !run.verbose);
    findings::in_full(&mut out, run, &shown);
    if run.verbose || report.catalogs.len() <= MOST_DETAILED {
        for pairs in report.pairs.chunk_by(|a, b| a.catalog == b.catalog) {
            pairs::alike(&mut out, run, pairs);
        }
        for catalog in report.catalogs.iter().filter(|_| run.tokens) {
            tokens::spent(&mut out, catalog);
        }
    }
    findings::counted(&mut out, &shown, &folded);
    for catalog in &report.catalogs {
        servers::table(&mut out, catalog);
    }
    match &report.catalogs[..] {
        [] => {}
        [only] => catalogs::providers(&mut out, run, only),
        _ => catalogs::table(&mut out, run),
    }
    let gating = match run.linter.config().min_score().is_some() {
        true => "",
        false => " is advice, and gates nothing without --min-score",
    };
    let score =
        format!("Score {}{DIM}{gating}; `toolvet score` shows what earns most{DIM:#}", graded(report.summary.score));
    let verdict = conclusion(report);
    let style = match report.summary.conclusion {
        Conclusion::Passed => GREEN,
        Conclusion::Failed => RED,
        _ => YELLOW,
    };
    out + &format!("{score}\n{style}{verdict}{style:#}. {}.\n", counts(report))
}
