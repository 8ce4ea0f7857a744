//! The words that end a check. The terminal, the HTML report and the page all take them from here.

use serde::Serialize;

use crate::engine::report::{Conclusion, Report};
use crate::finding::Finding;
use crate::language::phrase::count;
use crate::rules;

/// How a check ended, in words.
#[derive(Debug, Serialize)]
pub struct Closing {
    /// Whether it passed.
    pub verdict: &'static str,
    /// How many tools, errors and warnings there are.
    pub counts: String,
    /// Why it did not simply pass, where the counts do not tell. It may quote a catalog.
    pub reason: Option<String>,
}

impl Closing {
    /// The closing words of this report.
    pub fn of(report: &Report) -> Self {
        let verdict = match report.summary.conclusion {
            Conclusion::Passed => "Passed",
            Conclusion::PassedWithoutJudge => "Passed without the judge",
            Conclusion::PassedInPart => "Passed only in the part that was read",
            Conclusion::Failed => "Failed",
        };
        Self { verdict, counts: counts(report), reason: reason(report) }
    }
}

fn counts(report: &Report) -> String {
    let summary = &report.summary;
    let within = if summary.catalogs > 1 { format!(" in {} catalogs", summary.catalogs) } else { String::new() };
    let accepted =
        if summary.baselined > 0 { format!(", {} in the baseline", summary.baselined) } else { String::new() };
    format!(
        "{}{within}: {}, {}{accepted}",
        count(summary.tools, "tool"),
        count(summary.errors, "error"),
        count(summary.warnings, "warning")
    )
}

fn reason(report: &Report) -> Option<String> {
    let summary = &report.summary;
    let tells_of_a_gap =
        |finding: &&Finding| rules::find(&finding.rule).is_some_and(|rule| rule.meta.unchecked.is_some());
    match summary.conclusion {
        Conclusion::Passed => None,
        Conclusion::Failed => (summary.errors == 0 && summary.strict && summary.warnings > 0)
            .then(|| "`strict` is on, so warnings fail the check".into()),
        Conclusion::PassedInPart | Conclusion::PassedWithoutJudge => {
            report.findings.iter().find(tells_of_a_gap).map(|finding| finding.message.clone())
        }
    }
}
