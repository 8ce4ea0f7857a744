//! What is said of each catalog as a whole: who refuses it and, where there are several, how they compare.

use std::cmp::Reverse;
use std::fmt::Write;

use toolvet_core::language::phrase::{code_list, count};
use toolvet_core::profiles::directories::is_directory;
use toolvet_core::syntax::sanitize::visible;
use toolvet_core::{CatalogSummary, Severity, Verdict};

use crate::console::{BOLD, DIM, GREEN, YELLOW};
use crate::output::{Context, verdicts};

const MOST_ROWS: usize = 8;

/// The verdicts of the chosen targets. With none chosen, only the loss of a whole list is worth more than a quiet line.
fn wanted<'a>(run: &Context<'a>, catalog: &'a CatalogSummary) -> impl Iterator<Item = &'a Verdict> {
    let chosen = &run.linter.config().targets;
    catalog.verdicts.iter().filter(|verdict| {
        (chosen.is_empty() && verdict.loses_the_list()) || chosen.iter().any(|name| name == verdict.target)
    })
}

pub(super) fn providers(out: &mut String, run: &Context<'_>, catalog: &CatalogSummary) {
    // Only a directory's reviewers can accept a server, so its checklist is all that is said.
    let accepts = |verdict: &&Verdict| verdict.refusal().is_none() && !is_directory(verdict.target);
    let accepting: Vec<_> = wanted(run, catalog).filter(accepts).map(|verdict| verdict.target).collect();
    let mut by_refusal: Vec<(String, Vec<&str>)> = Vec::new();
    for (words, target) in wanted(run, catalog).filter_map(|verdict| Some((verdict.refusal()?, verdict.target))) {
        match by_refusal.iter_mut().find(|(known, _)| *known == words) {
            Some((_, targets)) => targets.push(target),
            None => by_refusal.push((words, vec![target])),
        }
    }
    let refusing: Vec<_> =
        by_refusal.iter().map(|(words, targets)| format!("{} ({words})", targets.join(", "))).collect();
    if !accepting.is_empty() {
        _ = writeln!(out, "{GREEN}Accepted by{GREEN:#} {}", accepting.join(", "));
    }
    if !refusing.is_empty() {
        _ = writeln!(out, "{YELLOW}Rejected by{YELLOW:#} {}", visible(&refusing.join("; ")));
    }
    builtins(out, catalog.builtins.len());
}

/// One quiet line, where no target is chosen.
pub(super) fn unchosen(out: &mut String, run: &Context<'_>) {
    let all = verdicts(run.report);
    let stricter = Vec::from_iter(all.iter().filter(|(_, accepts, _)| !accepts).map(|(target, ..)| target));
    if run.linter.config().targets.is_empty() && !stricter.is_empty() {
        let (fitting, names) = (all.len() - stricter.len(), code_list(stricter, 3).replace('`', ""));
        _ = writeln!(
            out,
            "{DIM}Fits {fitting} of {} targets; --target NAME shows what is lacking for {names}{DIM:#}",
            all.len()
        );
    }
}

/// The catalogs with most to mend come first.
pub(super) fn table(out: &mut String, run: &Context<'_>) {
    let report = run.report;
    let mut rows: Vec<_> = report.catalogs.iter().map(|catalog| (catalog, 0, 0)).collect();
    for finding in &report.findings {
        let Some((_, errors, warnings)) = finding.catalog_index.map(|index| &mut rows[index]) else { continue };
        *errors += usize::from(finding.severity == Severity::Error);
        *warnings += usize::from(finding.severity == Severity::Warn);
    }
    rows.sort_by_key(|&(_, errors, warnings)| Reverse((errors, warnings)));

    let tokens_heading = if report.catalogs[0].tokens.is_some() { "  tokens  savable" } else { "" };
    let refusers = if run.linter.config().targets.is_empty() { "" } else { ", and who rejects it" };
    _ = writeln!(out, "{BOLD}errors  warnings  tools  score{tokens_heading}  catalog{refusers}{BOLD:#}");
    let left_out = if run.verbose { 0 } else { rows.drain(rows.len().min(MOST_ROWS)..).count() };
    for (catalog, errors, warnings) in rows {
        let tokens = catalog
            .tokens
            .as_ref()
            .map(|tokens| format!("{:>8}{:>9}", tokens.total, tokens.savable))
            .unwrap_or_default();
        let refusing: Vec<_> =
            wanted(run, catalog).filter(|verdict| verdict.refusal().is_some()).map(|verdict| verdict.target).collect();
        let refusing =
            if refusing.is_empty() { String::new() } else { format!("  {DIM}{}{DIM:#}", refusing.join(", ")) };
        _ = writeln!(
            out,
            "{errors:>6}{warnings:>10}{:>7}{:>5} {}{tokens}  {}{refusing}",
            catalog.tools,
            catalog.score,
            catalog.grade,
            visible(&catalog.name)
        );
    }
    if left_out > 0 {
        _ = writeln!(out, "{DIM}… and {}; --verbose shows all{DIM:#}", count(left_out, "more catalog"));
    }
    builtins(out, report.catalogs.iter().map(|catalog| catalog.builtins.len()).sum());
}

fn builtins(out: &mut String, builtins: usize) {
    if builtins > 0 {
        _ = writeln!(out, "{DIM}{} not checked{DIM:#}", count(builtins, "provider built-in"));
    }
}
