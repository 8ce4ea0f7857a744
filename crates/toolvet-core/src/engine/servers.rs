//! A client's set-up, server by server.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::analysis::tokens::{Tokenizer, counted_text};
use crate::catalog::Catalog;
use crate::catalog::client::Client;
use crate::finding::{Finding, Severity};
use crate::profiles::verdict::ToolVerdicts;
use crate::score;

/// One server of a client's set-up.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct ServerSummary {
    /// Its key in the client's config.
    pub name: String,
    /// How many of its tools the config lets through.
    pub tools: usize,
    /// The tokens of its tools and its `instructions`, if a tokenizer was given.
    pub tokens: Option<usize>,
    /// The mean of its tools' scores, if it has any.
    pub score: Option<u32>,
    /// The number of errors in its tools and its `instructions`.
    pub errors: usize,
    /// The number of warnings in its tools and its `instructions`.
    pub warnings: usize,
    /// How many of its tools the client refuses. One bad tool can make the client drop all of a server's tools.
    pub dropped_tools: usize,
    /// The earlier server that has the same tools.
    pub copy_of: Option<String>,
}

impl ServerSummary {
    /// How many of its tools the client takes, in words.
    #[doc(hidden)]
    pub fn taken(&self) -> String {
        match self.dropped_tools {
            _ if self.tools == 0 => "no tools".into(),
            0 => "all".into(),
            dropped if dropped == self.tools => "none".into(),
            dropped => format!("{} of {}", self.tools - dropped, self.tools),
        }
    }
}

/// What a check has learned of a catalog. The scores and verdicts are by tool.
pub(super) struct Learned<'a> {
    pub(super) scores: &'a [u32],
    pub(super) tool_verdicts: &'a [ToolVerdicts],
    pub(super) findings: &'a [Finding],
    pub(super) tokenizer: Option<&'a dyn Tokenizer>,
}

/// A summary of each server, in order of name.
pub(super) fn summaries(catalog: &Catalog, client: Client, learned: &Learned<'_>) -> Vec<ServerSummary> {
    let mut servers: BTreeMap<&str, (ServerSummary, Vec<u32>)> = BTreeMap::new();
    let add_tokens = |server: &mut ServerSummary, text: &str| {
        server.tokens = learned.tokenizer.map(|tokenizer| server.tokens.unwrap_or(0) + tokenizer.count(text));
    };
    for instructions in &catalog.instructions {
        if let Some(name) = &instructions.server {
            add_tokens(&mut servers.entry(name).or_default().0, &instructions.text);
        }
    }
    let mut spoiled = BTreeSet::new();
    for (index, tool) in catalog.tools.iter().enumerate() {
        let Some(name) = tool.server_name() else { continue };
        let (server, scores) = servers.entry(name).or_default();
        add_tokens(server, &counted_text(tool));
        server.dropped_tools += usize::from(learned.tool_verdicts[index].is_refused_by(client));
        spoiled.extend(learned.tool_verdicts[index].spoils_list_for(client).then_some(name));
        scores.push(learned.scores[index]);
    }
    for finding in learned.findings {
        let of_tool = finding.tool_index.and_then(|index| catalog.tools[index].server_name());
        let of_instructions = || catalog.instructions[finding.instructions_index?].server.as_deref();
        let Some(name) = of_tool.or_else(of_instructions) else { continue };
        let (server, _) = servers.entry(name).or_default();
        server.errors += usize::from(finding.severity == Severity::Error);
        server.warnings += usize::from(finding.severity == Severity::Warn);
    }
    for copy in catalog.copies() {
        servers.entry(copy.server).or_default().0.copy_of = Some(copy.original.into());
    }
    let finish = |(name, (server, scores)): (&str, (ServerSummary, Vec<u32>))| ServerSummary {
        name: name.into(),
        tools: scores.len(),
        dropped_tools: if spoiled.contains(name) { scores.len() } else { server.dropped_tools },
        score: (!scores.is_empty()).then(|| score::total(scores).0),
        ..server
    };
    servers.into_iter().map(finish).collect()
}
