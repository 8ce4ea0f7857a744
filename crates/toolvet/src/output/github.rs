//! GitHub Actions annotations.

use toolvet_core::syntax::sanitize::visible;
use toolvet_core::{Finding, Report, Severity};

use super::{full_text, totals};

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&visible(text)).replace(':', "%3A").replace(',', "%2C")
}

fn annotation(finding: &Finding) -> String {
    let place = match &finding.location {
        Some(at) if at.line == at.end_line => {
            format!("{},line={},col={},endColumn={}", property(&at.path), at.line, at.column, at.end_column)
        }
        Some(at) => format!("{},line={},endLine={}", property(&at.path), at.line, at.end_line),
        None => property(&finding.catalog),
    };
    let command = match finding.severity {
        Severity::Info => "notice",
        Severity::Warn => "warning",
        Severity::Error => "error",
    };
    format!(
        "::{command} title={},file={place}::{}\n",
        property(&format!("toolvet ({})", finding.rule)),
        data(&full_text(finding))
    )
}

pub(super) fn render(report: &Report) -> String {
    report.findings.iter().map(annotation).collect::<String>() + &totals(report)
}
