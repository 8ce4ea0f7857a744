//! A trial's formats. Text, Markdown and HTML lay out the same sections.

mod html;
pub(crate) mod improvement;
mod junit;
mod sections;

use std::fmt::Write;

use anyhow::Result;
use toolvet_core::syntax::sanitize::visible;
use toolvet_core::syntax::write::to_json;
use toolvet_core::trial::report::TrialReport;

use self::sections::{chooser, headlines, sections, status};
use super::markdown::code_span;
use crate::args::TrialFormat;
use crate::console::{self, BOLD, DIM, GREEN, RED};

const MOST_ROWS: usize = 8;
const MOST_ROWS_IN_MARKDOWN: usize = 20;
const MOST_REQUESTS: usize = 5;

pub(crate) fn print(format: TrialFormat, report: &TrialReport, verbose: bool) -> Result<()> {
    let most = |usual: usize| if verbose { usize::MAX } else { usual };
    let line = |text: String| text + "\n";
    match format {
        TrialFormat::Text => console::styled(&text(report, most(MOST_ROWS), most(MOST_REQUESTS))),
        TrialFormat::Json => console::json(&line(to_json(report))),
        TrialFormat::Junit => console::markup(&line(junit::render(report))),
        TrialFormat::Markdown => {
            console::plain(&line(markdown(report, most(MOST_ROWS_IN_MARKDOWN), most(MOST_REQUESTS))))
        }
        TrialFormat::Html => console::markup(&line(html::render(report))),
    }
}

fn text(report: &TrialReport, most_rows: usize, most_requests: usize) -> String {
    let mut out = String::new();
    for section in sections(report, most_requests) {
        _ = writeln!(out, "{BOLD}{}{BOLD:#}", section.title);
        for row in section.rows.iter().take(most_rows) {
            _ = writeln!(out, "  {}", visible(&row.head));
            for request in &row.requests {
                _ = writeln!(out, "      {}", visible(request));
            }
            for note in &row.notes {
                _ = writeln!(out, "      {DIM}{}{DIM:#}", visible(note));
            }
        }
        if section.rows.len() > most_rows {
            _ = writeln!(out, "  {DIM}… and {} more; --verbose lists all{DIM:#}", section.rows.len() - most_rows);
        }
        out.push('\n');
    }
    for line in headlines(report) {
        _ = writeln!(out, "{}", visible(&line));
    }
    let style = if report.summary.ok { GREEN } else { RED };
    out.extend(status(report).map(|status| format!("{style}{status}{style:#}\n")));
    out
}

fn markdown(report: &TrialReport, most_rows: usize, most_requests: usize) -> String {
    let mut out = format!("## toolvet trial of {}\n\n", code_span(&chooser(report)));
    out.extend(status(report).map(|status| format!("**{status}**\n\n")));
    for line in headlines(report) {
        _ = writeln!(out, "- {line}");
    }
    for section in sections(report, most_requests) {
        _ = writeln!(out, "\n### {}\n", section.title);
        for row in section.rows.iter().take(most_rows) {
            _ = writeln!(out, "- {}", code_span(&row.head));
            for line in row.requests.iter().chain(&row.notes) {
                _ = writeln!(out, "  - {}", code_span(line));
            }
        }
        if section.rows.len() > most_rows {
            _ = writeln!(out, "- … and {} more", section.rows.len() - most_rows);
        }
    }
    out.trim_end().into()
}
