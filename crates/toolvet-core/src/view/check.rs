//! The check, with all that the terminal says beside its findings.

use std::slice::from_ref;

use foldhash::HashSet;
use serde::Serialize;

use crate::catalog::Catalog;
use crate::engine::closing::Closing;
use crate::engine::report::{CatalogSummary, Report};
use crate::engine::run::Run;
use crate::engine::slimming::{Spare, spare_servers};
use crate::profiles::directories::{Checklist, checklists};
use crate::profiles::reasons::{Reason, reasons};
use crate::profiles::verdict::Verdict;
use crate::syntax::error::Result;
use crate::syntax::source::Location;

#[derive(Serialize)]
pub(super) struct Checked {
    /// That of `check --format json`.
    report: Report,
    closing: Closing,
    unread: Vec<String>,
    /// One for each catalog of the report.
    details: Vec<Details>,
}

#[derive(Serialize)]
struct Details {
    start: Option<Location>,
    /// Those of the page's files that hold a part of the catalog.
    files: Vec<String>,
    /// Each verdict, in words.
    verdicts: Vec<String>,
    spare_servers: Vec<Spare>,
}

/// What the chosen targets make of a catalog.
#[derive(Serialize)]
pub(super) struct Demands {
    reasons: Vec<(String, Vec<Reason>)>,
    checklists: Vec<Checklist>,
}

pub(super) fn checked(run: &Run<'_>, files: &[String]) -> Result<Checked> {
    let report = run.report()?;
    let details = |(catalog, summary): (&Catalog, &CatalogSummary)| Details {
        start: catalog.tools.first().map(|tool| tool.locate("")),
        files: files_of(catalog, files),
        verdicts: summary.verdicts.iter().map(Verdict::words).collect(),
        spare_servers: spare_servers(summary),
    };
    let details = run.catalogs.iter().zip(&report.catalogs).map(details).collect();
    Ok(Checked { closing: Closing::of(&report), report, unread: run.unread.clone(), details })
}

fn files_of(catalog: &Catalog, files: &[String]) -> Vec<String> {
    let sources = catalog.tools.iter().flat_map(|tool| tool.program_files().chain([&*tool.source]));
    let own: HashSet<&str> = sources.map(|source| source.name()).chain([&*catalog.name]).collect();
    files.iter().filter(|file| own.contains(file.as_str())).cloned().collect()
}

pub(super) fn demands(run: &Run<'_>, catalog: &Catalog) -> Demands {
    let targets = &run.linter.config.targets;
    Demands {
        reasons: targets.iter().map(|target| (target.clone(), reasons(target, catalog))).collect(),
        checklists: checklists(targets, from_ref(catalog)),
    }
}
