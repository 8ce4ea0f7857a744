//! One finding with the source around it.

use std::fmt::Write;
use std::ops::Range;

use toolvet_core::source::Source;
use toolvet_core::text::sanitize::visible;
use toolvet_core::{Finding, Location};
use unicode_width::UnicodeWidthStr;

use super::{Run, headline, place};
use crate::console::{BOLD, DIM, RED, YELLOW};
use crate::secrets::redact_report;

/// Catalogs are often one line of a megabyte, so only a window of a line is shown.
const BYTES_BEFORE: usize = 36;
const BYTES_SHOWN: usize = 100;
const MOST_RELATED: usize = 2;

pub(super) struct Snippets<'a> {
    run: &'a Run<'a>,
    /// Places that hold a credential. No window may show any of one.
    secret: Vec<&'a Location>,
}

impl<'a> Snippets<'a> {
    pub(super) fn new(run: &'a Run<'a>) -> Self {
        let leaks = run.report.findings.iter().filter(|finding| finding.rule == "credential-in-catalog");
        Self { run, secret: leaks.filter_map(|finding| finding.location.as_ref()).collect() }
    }

    pub(super) fn render(&self, finding: &Finding) -> String {
        let (style, level) = [(DIM, "info"), (YELLOW, "warning"), (RED, "error")][finding.severity as usize];
        let mut out = format!(
            "{style}{level}[{}]{style:#}: {BOLD}{}{BOLD:#}\n",
            visible(&finding.rule),
            visible(&headline(finding))
        );
        let related = finding
            .related
            .iter()
            .take(MOST_RELATED)
            .map(|related| (&related.location, related.tool_index, &*related.message));
        let places = std::iter::once((&finding.location, None, "")).chain(related);
        let places: Vec<_> =
            places.filter_map(|(at, tool, label)| Some((at.as_ref()?, tool.or(finding.tool_index)?, label))).collect();
        let width = places.iter().map(|(at, ..)| at.line.to_string().len()).max().unwrap_or(1);
        let mut path = places.first().map(|(at, ..)| &at.path);
        _ = writeln!(out, "{:width$}{DIM}-->{DIM:#} {}", "", visible(&place(finding)));
        for (at, tool, label) in places {
            if path.replace(&at.path) != Some(&at.path) {
                _ = writeln!(out, "{:width$}{DIM}:::{DIM:#} {}:{}:{}", "", visible(&at.path), at.line, at.column);
            }
            let (text, marked) =
                self.window(self.run.catalogs[finding.catalog_index].tools()[tool].located_source(), at);
            let (indent, marks) = (
                text[..marked.start].width(),
                if label.is_empty() { "^" } else { "-" }.repeat(text[marked].width().max(1)),
            );
            _ = writeln!(out, "{DIM}{:>width$} |{DIM:#} {text}", at.line);
            _ = writeln!(
                out,
                "{DIM}{:width$} |{DIM:#} {:indent$}{style}{}{style:#}",
                "",
                "",
                format!("{marks} {}", visible(label)).trim_end()
            );
        }
        finding.help.iter().for_each(|help| _ = writeln!(out, "{:width$} {DIM}= help:{DIM:#} {}", "", visible(help)));
        out
    }

    /// The text to show, and the part of it to mark.
    fn window(&self, source: &Source, location: &Location) -> (String, Range<usize>) {
        let (text, span) = (source.text(), location.span.range());
        let line = source.line_range(span.start);
        let (line, span) = (line.start..line.end.max(span.start), span.start..span.end.min(line.end).max(span.start));
        let indent = text[line.start..span.start].bytes().take_while(u8::is_ascii_whitespace).count();
        let start = text.ceil_char_boundary(span.start.saturating_sub(BYTES_BEFORE).max(line.start + indent));
        let end = text.floor_char_boundary((start + BYTES_SHOWN).min(line.end));
        let shown = |part: Range<usize>| {
            let is_secret = |at: usize| {
                self.secret.iter().any(|secret| secret.path == location.path && secret.span.range().contains(&at))
            };
            let starred: String = text[part.clone()]
                .char_indices()
                .map(|(at, c)| if is_secret(part.start + at) { '*' } else { c })
                .collect();
            visible(&redact_report(&starred)).into_owned()
        };
        let before = format!("{}{}", if start > line.start + indent { "…" } else { "" }, shown(start..span.start));
        let (marked, after) = (shown(span.start..span.end.min(end)), shown(span.end.min(end)..end));
        let range = before.len()..before.len() + marked.len();
        (format!("{before}{marked}{after}{}", if end < line.end { "…" } else { "" }), range)
    }
}
