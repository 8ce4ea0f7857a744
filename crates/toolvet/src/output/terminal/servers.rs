//! A client's set-up, server by server, and what to switch off first.

use std::fmt::Write;

use toolvet_core::CatalogSummary;
use toolvet_core::catalog::client::Client;
use toolvet_core::engine::slimming::{by_weight, spare_servers};
use toolvet_core::syntax::sanitize::visible;

use crate::console::{BOLD, DIM};
use crate::output::server_cells;

pub(super) fn table(out: &mut String, catalog: &CatalogSummary) {
    let Some(client) = catalog.client else { return };
    let servers = &catalog.servers;
    let width = servers.iter().map(|server| visible(&server.name).chars().count()).max().unwrap_or(0).clamp(6, 40);

    _ = writeln!(
        out,
        "{BOLD}{:<width$}  tools  tokens  share  score  errors  warnings  {client} takes{BOLD:#}",
        "server"
    );
    for (server, share) in by_weight(catalog) {
        let name = visible(&server.name);
        let [tools, tokens, share, score, errors, warnings, taken] = server_cells(server, share);
        _ = writeln!(out, "{name:<width$}{tools:>7}{tokens:>8}{share:>7}{score:>7}{errors:>8}{warnings:>10}  {taken}");
    }
    if let Some(known) = Client::titled(client).filter(|_| servers.iter().any(|server| server.dropped_tools > 0)) {
        _ = writeln!(out, "{DIM}--target {} shows what it refuses, and gates on that{DIM:#}", known.target());
    }
    if let Some(excess) = &catalog.client_limit {
        _ = writeln!(out, "{client} may not load them together: {excess}");
    }

    let spares = spare_servers(catalog);
    if !spares.is_empty() {
        _ = writeln!(out, "{BOLD}Switch off first{BOLD:#}");
    }
    for spare in spares {
        _ = writeln!(out, "  {} {DIM}({}){DIM:#}", visible(&format!("{}: {}", spare.name, spare.reason)), spare.saving);
    }
    out.push('\n');
}
