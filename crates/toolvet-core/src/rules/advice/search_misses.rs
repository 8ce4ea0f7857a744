use crate::analysis::parallel;
use crate::analysis::rule::Rule;
use crate::catalog::Catalog;
use crate::catalog::dialect::Dialect;
use crate::catalog::tool::Tool;
use crate::finding::meta::{Cost, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::{code, code_list};
use crate::language::words::name_words;
use crate::search::{Engine, Index};

pub(crate) const META: Meta = Meta {
    id: "search-misses",
    severity: Severity::Info,
    summary: "An MCP tool that a search for the words of its own name does not return.",
    why: "Codex hides MCP tools behind a search, which returns eight. It takes `list_orders` for one word, and reads \
          no parameter's description, so the words must stand in the tool's title or description. A catalog of over \
          2,000 tools is not searched.",
    example: example(
        r#"{"name": "list_orders", "description": "Shows what a customer has bought.", "inputSchema": {"type": "object"}}"#,
        r#"{"name": "list_orders", "description": "Lists the orders of a customer.", "inputSchema": {"type": "object"}}"#,
    ),
    cost: Cost::Nothing,
    ..Meta::USUAL
};

/// Each tool is ranked against all others, so the work grows with the square of their number.
const MOST_TOOLS: usize = 2000;

rule!(SearchMisses {});

impl Rule for SearchMisses {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        if catalog.tools.len() > MOST_TOOLS || !catalog.tools.iter().any(is_searched) {
            return;
        }
        let index = Index::of_words(Engine::Codex, catalog, |word| !word.contains('_'));
        let misses = parallel::map(catalog.tools.len(), |place| miss(&index, &catalog.tools[place], place));
        for (place, (message, help)) in misses.into_iter().enumerate().filter_map(|(place, miss)| Some((place, miss?)))
        {
            findings.report(catalog.tools[place].pointer("description"), message).on_tool(place).help(help);
        }
    }
}

/// A tool with no description has a finding of its own.
fn is_searched(tool: &Tool) -> bool {
    tool.dialect == Dialect::Mcp && !tool.description().is_empty() && !tool.has_unknown_in(&tool.pointer("description"))
}

/// The message and the help, if the search misses this tool for want of words that its author can add.
fn miss(index: &Index, tool: &Tool, place: usize) -> Option<(String, String)> {
    let query = name_words(tool.name()).collect::<Vec<_>>().join(" ").to_lowercase();
    let lacking = index.lacking(&query, place);
    if lacking.is_empty() || !is_searched(tool) {
        return None;
    }
    let outcome = match index.search(&query).place(place) {
        None => "does not find it".into(),
        Some(rank) if rank > Engine::Codex.limit() => {
            format!("returns {} tools, and it is number {rank}", Engine::Codex.limit())
        }
        Some(_) => return None,
    };
    Some((
        format!("Codex's tool search for {} {outcome}", code(&query)),
        format!("use {} in its description or title", code_list(&lacking, 5)),
    ))
}

#[cfg(test)]
fn crowded() -> serde_json::Value {
    let tool = |name: String, text: &str| serde_json::json!({ "name": name, "description": text, "inputSchema": {} });
    let others = (0..8).map(|number| tool(format!("tide_{number}"), "Gets a tide table."));
    others.chain([tool("get_tide_table".into(), "Says when the tide is high.")]).collect()
}

cases![
    tool(json!({ "description": "Says when the water is high." })).advises("/description"),
    catalog(crowded()).advises("/description"),
    tool(json!({ "description": "Says when the water is high.", "title": "Tides" })).passes(),
    tool(json!({ "name": "get-tide", "description": "Says when the water is high." })).passes(),
];
