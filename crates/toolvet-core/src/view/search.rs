//! What a client's tool search returns for a query.

use serde::Serialize;

use crate::catalog::Catalog;
use crate::search::{Engine, Index};
use crate::syntax::source::Location;

#[derive(Serialize)]
pub(super) struct Matches {
    /// Every tool that shares a word with the query, the best first, up to the number that was asked for.
    tools: Vec<Match>,
    total: usize,
    /// How many of them the client gives the model.
    returned: usize,
    caveat: Option<&'static str>,
}

#[derive(Serialize)]
struct Match {
    name: String,
    location: Location,
    /// The query's words that its text lacks.
    lacks: Vec<String>,
}

pub(super) fn matches(catalog: &Catalog, engine: Engine, query: &str, most: usize) -> Matches {
    let index = Index::new(engine, catalog);
    let ranked = index.search(query).first(usize::MAX);
    let describe = |&tool: &usize| Match {
        name: catalog.tools[tool].label(),
        location: catalog.tools[tool].locate(""),
        lacks: index.lacking(query, tool),
    };
    Matches {
        tools: ranked.iter().take(most).map(describe).collect(),
        total: ranked.len(),
        returned: engine.limit(),
        caveat: engine.caveat(),
    }
}
