//! What a client, each provider and the directories make of the tools.

use std::fmt::Write;
use std::slice::from_ref;

use toolvet_core::engine::slimming::{by_weight, spare_servers};
use toolvet_core::language::phrase::code_list;
use toolvet_core::profiles::directories::{Mark, checklists};
use toolvet_core::profiles::reasons::reasons;
use toolvet_core::{Catalog, CatalogSummary};

use super::with_code;
use crate::output::{escaped, server_cells};

const MOST_NAMED: usize = 10;

pub(super) fn servers(out: &mut String, catalog: &CatalogSummary) {
    let Some(client) = catalog.client else { return };
    let heads = ["Server", "Tools", "Tokens", "Share", "Score", "Errors", "Warnings", &format!("{client} takes")];
    let heads = heads.map(|head| format!("<th scope=\"col\">{head}</th>")).concat();
    _ = write!(out, "<h3>Servers</h3><div class=\"scroll\" tabindex=\"0\"><table class=\"servers\"><tr>{heads}</tr>");
    for (server, share) in by_weight(catalog) {
        let cells = server_cells(server, share).map(|cell| format!("<td>{cell}</td>")).concat();
        _ = writeln!(out, "<tr><th scope=\"row\">{}</th>{cells}</tr>", escaped(&server.name));
    }
    out.push_str("</table></div>");
    if let Some(excess) = &catalog.client_limit {
        _ = write!(out, "<p class=\"warn\">{client} may not load them together: {}</p>", with_code(excess));
    }
    let spares = spare_servers(catalog);
    if !spares.is_empty() {
        out.push_str("<h4>Switch off first</h4><ul class=\"rows\">");
        for spare in spares {
            _ = writeln!(
                out,
                "<li><b>{}</b>: {} ({})</li>",
                escaped(&spare.name),
                escaped(&spare.reason),
                spare.saving
            );
        }
        out.push_str("</ul>");
    }
}

pub(super) fn verdicts(out: &mut String, summary: &CatalogSummary, catalog: &Catalog) {
    out.push_str("<ul class=\"verdicts\">");
    for verdict in &summary.verdicts {
        let class = if verdict.accepted { "good" } else { "warn" };
        _ = write!(out, "<li class=\"{class}\"><b>{}</b> {}</li>", verdict.target, escaped(&verdict.words()));
    }
    out.push_str("</ul>");
    for verdict in summary.verdicts.iter().filter(|verdict| verdict.rejected_tools > 0) {
        _ = write!(out, "<details><summary>Why {} rejects tools</summary><ul class=\"rows\">", verdict.target);
        for reason in reasons(verdict.target, catalog) {
            _ = writeln!(
                out,
                "<li>{}: {}</li>",
                with_code(&reason.fault),
                with_code(&code_list(&reason.tools, MOST_NAMED))
            );
        }
        out.push_str("</ul></details>");
    }
}

pub(super) fn directories(out: &mut String, targets: &[String], catalog: &Catalog) {
    for checklist in checklists(targets, from_ref(catalog)) {
        _ = write!(out, "<h4>What {} objects to</h4><ul class=\"rows\">", checklist.target);
        for item in &checklist.items {
            let (class, word) = match item.mark {
                Mark::None => ("good", "none"),
                Mark::Found => ("error", "found"),
                Mark::Maybe => ("warn", "maybe"),
            };
            let (fault, tools) = (with_code(&item.fault), with_code(&code_list(&item.tools, MOST_NAMED)));
            _ = writeln!(out, "<li><b class=\"{class}\">{word}</b> {fault}<div>{tools}</div></li>");
        }
        out.push_str("</ul><h4>Only a person can check</h4><ul class=\"rows\">");
        for item in checklist.for_a_person {
            _ = writeln!(out, "<li>{}</li>", with_code(item));
        }
        out.push_str("</ul>");
    }
}
