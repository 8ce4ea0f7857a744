//! Which servers of a client's set-up to switch off first.

use std::cmp::Reverse;

use serde::Serialize;

use crate::engine::report::CatalogSummary;
use crate::engine::servers::ServerSummary;
use crate::language::phrase::count;

const MOST_HEAVY: usize = 3;
/// A server with fewer tokens is not worth switching off, whatever its share.
const HEAVY_TOKENS: usize = 1000;

/// A server that is worth switching off.
#[derive(Debug, Serialize)]
pub struct Spare {
    /// Its key in the client's config.
    pub name: String,
    /// Why it is worth it.
    pub reason: String,
    /// What switching it off saves.
    pub saving: String,
}

/// Each server with its percentage of the set-up's tokens, the heaviest first.
pub fn by_weight(catalog: &CatalogSummary) -> Vec<(&ServerSummary, usize)> {
    let total: usize = catalog.servers.iter().filter_map(|server| server.tokens).sum();
    let share = |server: &ServerSummary| (100 * server.tokens.unwrap_or(0) + total / 2) / total.max(1);
    let mut servers = Vec::from_iter(catalog.servers.iter().map(|server| (server, share(server))));
    servers.sort_by_key(|(server, _)| Reverse((server.tokens, server.tools)));
    servers
}

/// Copies come first, since switching one off loses nothing. Next come servers that take more than their share of the
/// tokens, since every request pays for those.
pub fn spare_servers(catalog: &CatalogSummary) -> Vec<Spare> {
    let servers = by_weight(catalog);
    let with_tools = servers.iter().filter(|(server, _)| server.tools > 0).count();
    let is_copied = |name: &String| servers.iter().any(|(other, _)| other.copy_of.as_ref() == Some(name));
    let spare = |&(server, share): &(&ServerSummary, usize), reason: String| Spare {
        name: server.name.clone(),
        reason,
        saving: format!("saves {} and {share}% of the tokens", count(server.tools, "tool")),
    };
    let copies = servers.iter().filter_map(|row| Some(spare(row, format!("a copy of {}", row.0.copy_of.as_ref()?))));
    let heavy = servers
        .iter()
        .filter(|(server, _)| server.copy_of.is_none() && !is_copied(&server.name))
        .filter(|(server, share)| share * with_tools > 100 && server.tokens >= Some(HEAVY_TOKENS));
    copies.chain(heavy.take(MOST_HEAVY).map(|row| spare(row, "heavy, if you seldom use it".into()))).collect()
}
