//! One self-contained page, with the matrix of what was expected and what was picked.

use std::collections::HashMap;
use std::fmt::Write;

use toolvet_core::trial::report::{MissKind, ToolTally, TrialReport};

use super::sections::{chooser, headlines, percent, sections, status, tool_or_none};
use crate::output::escaped;
use crate::output::html::{document, with_code};

const MOST_TOOLS_PICTURED: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Column<'a> {
    Tool(&'a str),
    NoCall,
    /// Any other miss.
    Other,
}

pub(super) fn render(report: &TrialReport) -> String {
    let mut out = format!(
        "<h1>toolvet trial</h1><p class=\"quiet\">{} on {}, seed {}</p>\n",
        escaped(&chooser(report)),
        escaped(&report.catalog),
        report.seed
    );
    if let Some(status) = status(report) {
        _ = write!(out, "<p class=\"{}\"><b>{status}</b></p>", if report.summary.ok { "good" } else { "error" });
    }
    _ = writeln!(out, "<p>{}</p>", headlines(report).join("<br>"));
    if report.summary.trials > 0 && report.model.is_some() {
        matrix(&mut out, report);
    }
    for section in sections(report, usize::MAX) {
        _ = write!(out, "<h2>{}</h2><ul class=\"rows\">", section.title);
        for row in &section.rows {
            _ = write!(out, "<li>{}", with_code(&row.head));
            for request in &row.requests {
                _ = write!(out, "<div class=\"inset\">{}</div>", escaped(request));
            }
            for note in &row.notes {
                _ = write!(out, "<div class=\"inset quiet\">{}</div>", with_code(note));
            }
            out.push_str("</li>\n");
        }
        out.push_str("</ul>");
    }
    document("toolvet trial", &out)
}

/// The tools that were expected or picked, in the catalog's order. If there are too many, those involved in the most
/// misses are kept.
fn pictured(report: &TrialReport) -> (Vec<&ToolTally>, usize) {
    let mut misses: HashMap<&str, usize> = HashMap::new();
    for confusion in &report.confusions {
        for tool in [&confusion.expected, &confusion.picked].into_iter().flatten() {
            *misses.entry(tool).or_default() += confusion.count;
        }
    }
    let misses_of =
        |tool: &ToolTally| tool.expected.as_deref().map_or(usize::MAX, |name| misses.get(name).copied().unwrap_or(0));
    let mut tools: Vec<_> =
        report.tools.iter().enumerate().filter(|(_, tool)| tool.trials > 0 || misses_of(tool) > 0).collect();
    let left_out = tools.len().saturating_sub(MOST_TOOLS_PICTURED);
    tools.sort_by_key(|(_, tool)| std::cmp::Reverse(misses_of(tool)));
    tools.truncate(MOST_TOOLS_PICTURED);
    tools.sort_by_key(|(place, _)| *place);
    (tools.into_iter().map(|(_, tool)| tool).collect(), left_out)
}

fn matrix(out: &mut String, report: &TrialReport) {
    let (tools, left_out) = pictured(report);
    let named = tools.iter().filter_map(|tool| tool.expected.as_deref()).map(Column::Tool);
    let columns: Vec<Column<'_>> = named.chain([Column::NoCall, Column::Other]).collect();
    let mut misses: HashMap<(Option<&str>, Column<'_>), usize> = HashMap::new();
    for confusion in &report.confusions {
        let column = match (confusion.kind, confusion.picked.as_deref(), &confusion.expected) {
            (MissKind::NoCall, ..) => Column::NoCall,
            (MissKind::WrongTool | MissKind::UnwantedCall, Some(tool), _)
            | (MissKind::ForbiddenCall, Some(tool), Some(_)) => Column::Tool(tool),
            _ => continue,
        };
        *misses.entry((confusion.expected.as_deref(), column)).or_default() += confusion.count;
    }

    let rest =
        if left_out > 0 { format!(", or one of the {left_out} tools that are not shown") } else { String::new() };
    _ = write!(
        out,
        "<h2>Who was taken for whom</h2><p class=\"quiet\">A row is the tool that was expected, and a column the one that was \
         picked, by its number. Green is right, and red a miss. \"Other\" is any other miss, such as wrong arguments or an invented name{rest}.</p>\
         <div class=\"scroll\" tabindex=\"0\"><table class=\"matrix\"><tr><td></td><th scope=\"col\">Right</th>"
    );
    for (index, column) in columns.iter().enumerate() {
        _ = match column {
            Column::Tool(name) => write!(out, "<th scope=\"col\" aria-label=\"{}\">{}</th>", escaped(name), index + 1),
            Column::NoCall => write!(out, "<th scope=\"col\">No call</th>"),
            Column::Other => write!(out, "<th scope=\"col\">Other</th>"),
        };
    }
    out.push_str("</tr>\n");
    for (index, tool) in tools.iter().enumerate() {
        let expected = tool.expected.as_deref();
        let number = expected.map(|_| format!(" <span class=\"quiet\">{}</span>", index + 1)).unwrap_or_default();
        let accuracy = if tool.trials > 0 { percent(tool.right as f64 / tool.trials as f64) } else { String::new() };
        let name = escaped(tool_or_none(expected)).replace('_', "_<wbr>");
        _ = write!(out, "<tr><th scope=\"row\">{name}{number}</th><td>{accuracy}</td>");
        let missed = |column| misses.get(&(expected, column)).copied().unwrap_or(0);
        let others = tool.trials - tool.right - columns.iter().map(|&column| missed(column)).sum::<usize>();
        for &column in &columns {
            let is_right = column == expected.map_or(Column::NoCall, Column::Tool);
            let times = match column {
                _ if is_right => tool.right,
                Column::Other => others,
                _ => missed(column),
            };
            let class = if is_right { "right" } else { "miss" };
            _ = match times {
                0 => write!(out, "<td></td>"),
                _ => write!(
                    out,
                    "<td class=\"{class}\" style=\"--share:{:.2}\">{times}</td>",
                    times as f64 / tool.trials as f64
                ),
            };
        }
        out.push_str("</tr>\n");
    }
    out.push_str("</table></div>");
}
