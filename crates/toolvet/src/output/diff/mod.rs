//! A diff's formats.

mod review;

use anyhow::Result;
use toolvet_core::diff::{Diff, Difference, Gate};
use toolvet_core::language::phrase::count;
use toolvet_core::schema::compare::Impact;
use toolvet_core::syntax::sanitize::visible;
use toolvet_core::syntax::write::to_json;
use toolvet_core::{Finding, Severity};

use super::{Remark, github, sarif};
use crate::args::DiffFormat;
use crate::{breaks, console};

const MOST_EXAMPLE_BYTES: usize = 400;

pub(crate) fn print(format: DiffFormat, diff: &Diff) -> Result<()> {
    match format {
        DiffFormat::Json => console::json(&(to_json(diff) + "\n")),
        DiffFormat::Text => console::styled(&review::text(diff)),
        DiffFormat::Markdown => console::plain(&review::markdown(diff)),
        DiffFormat::Github => console::annotations(&(github::of_changes(&remarks(diff)) + &verdict(diff))),
        DiffFormat::Sarif => console::json(&(sarif::of_changes(&remarks(diff)) + "\n")),
    }
}

/// Each change, and each new finding that fails the run. `check` reports the other findings.
fn remarks(diff: &Diff) -> Vec<Remark<'_>> {
    let fails = |finding: &&Finding| match finding.severity {
        Severity::Error => diff.failed.contains(&Gate::Safety) || diff.failed.contains(&Gate::Findings),
        Severity::Warn => diff.failed.contains(&Gate::Findings),
        Severity::Info => false,
    };
    diff.changes.iter().map(remark).chain(diff.new_findings.iter().filter(fails).map(Remark::of)).collect()
}

fn remark(change: &Difference) -> Remark<'_> {
    let (rule, severity) = match change.impact {
        Impact::Breaking if change.accepted => ("diff/accepted", Severity::Info),
        Impact::Breaking => ("diff/breaking", Severity::Error),
        Impact::Review => ("diff/review", Severity::Warn),
        Impact::Harmless => ("diff/harmless", Severity::Info),
    };
    let lost = example(change).map(|call| format!("\nwas valid: {}", visible(&call))).unwrap_or_default();
    let text = format!("{}: {}{lost}", visible(&change.tool), visible(&change.message));
    Remark { rule, severity, text, location: change.location.as_ref(), catalog: "." }
}

/// The example call of a change. A long one is replaced by a note, because a shortened call would not be a valid
/// example.
fn example(change: &Difference) -> Option<String> {
    let call = change.example.as_ref()?.to_string();
    Some(if call.len() <= MOST_EXAMPLE_BYTES { call } else { "a long call, which --format json has".into() })
}

fn causes(diff: &Diff) -> String {
    let cause = |gate: &Gate| match gate {
        Gate::Breaking => "a breaking change",
        Gate::Safety => "a new safety error",
        Gate::Findings => "a new finding",
        Gate::Score => "a lower score",
        Gate::Any => "a change",
    };
    diff.failed.iter().map(cause).collect::<Vec<_>>().join(", ")
}

fn advice_on_breaks(diff: &Diff) -> Option<String> {
    let advice = || {
        format!("If a break is meant, run `toolvet diff` again with `--accept TOOL`, and commit {}.", breaks::FILE_NAME)
    };
    diff.failed.contains(&Gate::Breaking).then(advice)
}

fn verdict(diff: &Diff) -> String {
    let outcome = if diff.ok { "Passed".into() } else { format!("Failed: {}", causes(diff)) };
    let advice = advice_on_breaks(diff).map(|advice| advice + "\n").unwrap_or_default();
    format!("{}. {outcome}\n{advice}", count(diff.changes.len(), "change"))
}
