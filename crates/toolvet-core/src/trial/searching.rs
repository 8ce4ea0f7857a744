//! A catalog whose tools the model sees only once it has searched for them.

use serde::Serialize;
use serde_json::{Value, json};

use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::chat::Offered;
use crate::language::phrase::code_list;
use crate::search::text::server_name;
use crate::search::{Engine, Index};

pub(super) const SEARCH_TOOL: &str = "tool_search";
const MOST_SERVERS_NAMED: usize = 30;

pub(super) struct Search {
    engine: Engine,
    index: Index,
    /// The tool that the model searches with.
    pub(super) tool: Offered,
}

/// How one search went for the expected tool.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Searched {
    /// `None` if the model did not search.
    pub query: Option<String>,
    /// The expected tool's place from 1, if it was returned.
    pub rank: Option<usize>,
    /// Its place among all tools that share a word with the query, returned or not.
    pub place: Option<usize>,
    /// The tools that were returned, in order.
    pub returned: Vec<String>,
    /// The words of the query that the expected tool's text lacks.
    pub lacks: Vec<String>,
}

impl Search {
    /// `as_sent` writes a tool in the form of the model's API.
    pub(super) fn new(engine: Engine, catalog: &Catalog, as_sent: impl Fn(&Subject<'_>) -> Value) -> Self {
        let servers: indexmap::IndexSet<&str> = catalog.tools.iter().map(|tool| server_name(tool, catalog)).collect();
        let description = format!(
            "Finds tools by keywords, and loads the best matches so that you can call them. The tools of {} are not \
             loaded yet, so search before you say that you cannot do something.",
            code_list(servers, MOST_SERVERS_NAMED)
        );
        let properties = json!({
            "query": { "type": "string", "description": "Words for what the tool should do." },
            "limit": { "type": "integer", "description": format!("How many tools to load. The default is {}.", engine.limit()) },
        });
        let schema = json!({ "type": "object", "properties": properties, "required": ["query"] });
        let definition = json!({ "name": SEARCH_TOOL, "description": description, "inputSchema": schema });
        let own = Catalog::read(SEARCH_TOOL, definition.to_string()).expect("the definition is a tool").remove(0);
        let tool = Offered { name: SEARCH_TOOL.into(), entry: as_sent(&Subject::new(&own.tools[0], &own)) };
        Self { engine, index: Index::new(engine, catalog), tool }
    }

    /// The indexes of the tools that come back, and how the best of the `expected` ones fared.
    pub(super) fn run(
        &self,
        catalog: &Catalog,
        query: &str,
        limit: Option<usize>,
        expected: &[usize],
    ) -> (Vec<usize>, Searched) {
        let ranking = self.index.search(query);
        let found = ranking.first(limit.unwrap_or(self.engine.limit()));
        let best = expected
            .iter()
            .map(|&tool| (ranking.place(tool), tool))
            .min_by_key(|(place, _)| place.unwrap_or(usize::MAX));
        let place = best.and_then(|(place, _)| place);
        let searched = Searched {
            query: Some(query.into()),
            rank: place.filter(|&place| place <= found.len()),
            place,
            returned: found.iter().map(|&tool| catalog.tools[tool].label()).collect(),
            lacks: best.map(|(_, tool)| self.index.lacking(query, tool)).unwrap_or_default(),
        };
        (found, searched)
    }
}
