//! A client's set-up, server by server, and what to switch off first.

use std::cmp::Reverse;
use std::fmt::Write;

use toolvet_core::catalog::client::Client;
use toolvet_core::language::phrase::count;
use toolvet_core::syntax::sanitize::visible;
use toolvet_core::{CatalogSummary, ServerSummary};

use crate::console::{BOLD, DIM};

const MOST_SUGGESTED: usize = 3;
/// A server with fewer tokens is not worth switching off, whatever its share.
const HEAVY_TOKENS: usize = 1000;

pub(super) fn table(out: &mut String, catalog: &CatalogSummary) {
    let Some(client) = catalog.client else { return };
    let mut servers: Vec<&ServerSummary> = catalog.servers.iter().collect();
    servers.sort_by_key(|server| Reverse((server.tokens, server.tools)));
    let total: usize = servers.iter().filter_map(|server| server.tokens).sum();
    let share = |server: &ServerSummary| (100 * server.tokens.unwrap_or(0) + total / 2) / total.max(1);
    let width = servers.iter().map(|server| visible(&server.name).chars().count()).max().unwrap_or(0).clamp(6, 40);

    _ = writeln!(
        out,
        "{BOLD}{:<width$}  tools  tokens  share  score  errors  warnings  {client} takes{BOLD:#}",
        "server"
    );
    for &server in &servers {
        let loads = match server.dropped_tools {
            _ if server.tools == 0 => "no tools".into(),
            0 => "all".into(),
            dropped if dropped == server.tools => "none".into(),
            dropped => format!("{} of {}", server.tools - dropped, server.tools),
        };
        _ = writeln!(
            out,
            "{:<width$}{:>7}{:>8}{:>6}%{:>7}{:>8}{:>10}  {loads}",
            visible(&server.name),
            server.tools,
            server.tokens.unwrap_or(0),
            share(server),
            server.score.map_or("-".into(), |score| score.to_string()),
            server.errors,
            server.warnings,
        );
    }
    if let Some(known) = Client::titled(client).filter(|_| servers.iter().any(|server| server.dropped_tools > 0)) {
        _ = writeln!(out, "{DIM}--target {} shows what it refuses, and gates on that{DIM:#}", known.target());
    }
    if let Some(excess) = &catalog.client_limit {
        _ = writeln!(out, "{client} may not load them together: {excess}");
    }

    // Copies are listed first, since switching one off loses nothing. Next come servers that take more than their share
    // of the tokens, since every request pays for those.
    let with_tools = servers.iter().filter(|server| server.tools > 0).count();
    let is_copied = |server: &ServerSummary| servers.iter().any(|other| other.copy_of.as_ref() == Some(&server.name));
    let copies = servers.iter().filter_map(|server| Some((server, format!("a copy of {}", server.copy_of.as_ref()?))));
    let heavy = servers
        .iter()
        .filter(|server| server.copy_of.is_none() && !is_copied(server))
        .filter(|server| share(server) * with_tools > 100 && server.tokens >= Some(HEAVY_TOKENS));
    let suggested: Vec<_> =
        copies.chain(heavy.take(MOST_SUGGESTED).map(|server| (server, "heavy, if you seldom use it".into()))).collect();
    if !suggested.is_empty() {
        _ = writeln!(out, "{BOLD}Switch off first{BOLD:#}");
    }
    for (server, reason) in suggested {
        let line = visible(&format!("{}: {reason}", server.name)).into_owned();
        _ = writeln!(
            out,
            "  {line} {DIM}(saves {} and {}% of the tokens){DIM:#}",
            count(server.tools, "tool"),
            share(server)
        );
    }
    out.push('\n');
}
