//! One finding with the source around it.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use toolvet_core::syntax::sanitize::visible;
use toolvet_core::syntax::source::Source;
use toolvet_core::{Finding, Location, Severity};

use super::{Context, headline};
use crate::secrets;

/// Catalogs are often one line of a megabyte, so only a window of a line is shown.
const BYTES_BEFORE: usize = 36;
const BYTES_SHOWN: usize = 100;
/// Secrets are searched for this far outside the window, in case one reaches into it.
const SECRET_REACH: usize = 4096;
const MOST_RELATED: usize = 2;
/// Room for a window whose every character is shown as an escape.
const WIDTH: usize = 10 * BYTES_SHOWN;

pub(super) fn render(run: &Context<'_>, finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warn => Level::WARNING,
        Severity::Info => Level::INFO,
    };
    let title = level.clone().primary_title(visible(&headline(finding)).into_owned()).id(visible(&finding.rule));
    let origin = finding.location.as_ref().map_or_else(|| Origin::path(visible(&finding.catalog)), origin_of);
    // A snippet with no path is drawn as a second file, unless it stands first in its group.
    let mut groups = vec![Group::with_title(title).element(origin)];
    let new_group = || Group::with_level(level.clone());
    let snippet = |at: &Location, tool: Option<usize>, kind: AnnotationKind, label: Option<String>| {
        let tool = &run.catalogs[finding.catalog_index?].tools()[tool.or(finding.tool_index)?];
        let (text, marked) = window(tool.source_named(&at.path), at);
        Some(new_group().element(Snippet::source(text).line_start(at.line).annotation(kind.span(marked).label(label))))
    };

    if let Some(first) = &finding.location {
        groups.extend(snippet(first, None, AnnotationKind::Primary, None));
        let mut path = &first.path;
        for related in finding.related.iter().take(MOST_RELATED) {
            let Some(at) = &related.location else { continue };
            if std::mem::replace(&mut path, &at.path) != &at.path {
                groups.push(new_group().element(origin_of(at)));
            }
            groups.extend(snippet(
                at,
                related.tool_index,
                AnnotationKind::Context,
                Some(visible(&related.message).into()),
            ));
        }
    }
    if let Some(help) = &finding.help
        && let Some(last) = groups.pop()
    {
        groups.push(last.element(Level::HELP.message(visible(help))));
    }
    let rendered = Renderer::styled().term_width(WIDTH).render(&groups);
    let mut lines: Vec<&str> = rendered.lines().collect();
    // Where two groups meet, each draws an empty line, and one is enough.
    lines.dedup();
    lines.join("\n") + "\n"
}

/// The file, line and column to show. They are given separately, because a snippet holds only a window of its line and
/// would get the column wrong.
fn origin_of(at: &Location) -> Origin<'_> {
    Origin::path(visible(&at.path)).line(at.line).char_column(at.column)
}

/// The text to show, and the part of it to mark.
fn window(source: &Source, location: &Location) -> (String, Range<usize>) {
    let text = source.text();
    let mark_start = location.span.start();
    let line = source.line_range(mark_start);
    let line_end = line.end.max(mark_start);
    let first_word = line.start + text[line.start..mark_start].bytes().take_while(u8::is_ascii_whitespace).count();
    let start = text.ceil_char_boundary(mark_start.saturating_sub(BYTES_BEFORE).max(first_word));
    let end = text.floor_char_boundary((start + BYTES_SHOWN).min(line_end));
    let mark_end = location.span.end().clamp(mark_start, end);

    let around =
        text.floor_char_boundary(start.saturating_sub(SECRET_REACH))..text.floor_char_boundary(end + SECRET_REACH);
    let starred = secrets::for_lines_of(&text[around.clone()]).star_out(&text[around.clone()]);
    let shown = |part: Range<usize>| visible(&starred[part.start - around.start..part.end - around.start]);
    let cut_mark = |is_cut: bool| if is_cut { "…" } else { "" };
    let before = [cut_mark(start > first_word), &shown(start..mark_start)].concat();
    let marked = shown(mark_start..mark_end);
    let range = before.len()..before.len() + marked.len();
    ([&*before, &marked, &shown(mark_end..end), cut_mark(end < line_end)].concat(), range)
}
