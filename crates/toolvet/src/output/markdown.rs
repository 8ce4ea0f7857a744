//! A summary for a pull request.

use std::fmt::Write;

use toolvet_core::Report;
use toolvet_core::engine::closing::Closing;
use toolvet_core::syntax::sanitize::visible;

use super::{place, totals, verdicts};

/// Findings are limited because a comment on GitHub holds at most 65,536 characters.
const MOST_FINDINGS: usize = 50;

/// Catalog text in a code span, where it can be no link, image, mention or markup, and stays exact.
pub(super) fn code_span(text: &str) -> String {
    let text = visible(text);
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() { " " } else { "" };
    [&fence, padding, &text, padding, &fence].concat()
}

/// A code span for a table, in which `|` and `\` have a meaning even there.
pub(super) fn table_cell(text: &str) -> String {
    format!("`{}`", visible(text).replace('`', "'").replace('\\', "\u{29f5}").replace('|', "\\|"))
}

pub(super) fn render(report: &Report) -> String {
    let mut out = format!("## toolvet {}\n\n{}\n", Closing::of(report).verdict.to_lowercase(), totals(report));
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    if !findings.is_empty() {
        out.push_str("\n| Severity | Rule | Tool | Finding | Place |\n|---|---|---|---|---|\n");
    }
    for finding in findings.iter().take(MOST_FINDINGS) {
        let cells = [&finding.rule, finding.tool.as_deref().unwrap_or("(catalog)"), &finding.message, &place(finding)]
            .map(table_cell);
        _ = writeln!(out, "| {} | {} |", finding.severity.as_str(), cells.join(" | "));
    }
    if findings.len() > MOST_FINDINGS {
        _ = writeln!(out, "\n… and {} more.", findings.len() - MOST_FINDINGS);
    }
    let notable = || report.pairs.iter().filter(|pair| pair.notable);
    if notable().next().is_some() {
        out.push_str("\n<details><summary>Most alike</summary>\n\n| Risk | Tools | What to add |\n|---|---|---|\n");
        for pair in notable().take(MOST_FINDINGS) {
            _ = writeln!(
                out,
                "| {:.0}% | {}, {} | {} |",
                pair.risk * 100.0,
                table_cell(&pair.a),
                table_cell(&pair.b),
                if pair.hint.is_empty() { String::new() } else { table_cell(&pair.hint) }
            );
        }
        out.push_str("\n</details>\n");
    }
    out.push_str("\n<details><summary>Providers</summary>\n\n");
    for (target, _, words) in verdicts(report) {
        _ = writeln!(out, "- {target}: {}", code_span(&words));
    }
    out + "\n</details>"
}
