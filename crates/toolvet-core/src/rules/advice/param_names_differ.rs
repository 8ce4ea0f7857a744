use foldhash::{HashMap, HashSet};

use crate::analysis::rule::Rule;
use crate::catalog::Catalog;
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::mentions::folded;
use crate::language::phrase::{code, count};
use crate::syntax::pointer;

pub(crate) const META: Meta = Meta {
    id: "param-names-differ",
    severity: Severity::Info,
    summary: "One idea under several parameter names.",
    why: "A model carries the name from one tool to the next. The rule knows one name in two styles, and the usual \
          names for a page size, a cursor, a search text, a file and a repository.",
    example: example(
        r#"[{"name": "get_user", "inputSchema": {"type": "object", "properties": {"user_id": {"type": "string"}}}},
 {"name": "ban_user", "inputSchema": {"type": "object", "properties": {"userId": {"type": "string"}}}}]"#,
        r#"[{"name": "get_user", "inputSchema": {"type": "object", "properties": {"user_id": {"type": "string"}}}},
 {"name": "ban_user", "inputSchema": {"type": "object", "properties": {"user_id": {"type": "string"}}}}]"#,
    ),
    ..Meta::USUAL
};

rule!(ParamNamesDiffer {});

/// Groups of parameter names that mean the same thing, in lower case and without separators.
const SYNONYMS: [&[&str]; 5] = [
    &["limit", "maxresults", "numresults", "pagesize", "perpage", "maxitems", "resultlimit"],
    &["cursor", "pagetoken", "nextpagetoken", "nexttoken", "startcursor", "continuationtoken"],
    &["query", "q", "searchquery", "searchterm", "searchtext"],
    &["filepath", "pathtofile"],
    &["repo", "repository", "reponame", "repositoryname"],
];

/// A name for an idea, with the tools that use it.
struct Spelling<'a> {
    name: &'a str,
    tools: Vec<usize>,
}

impl Rule for ParamNamesDiffer {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        for mut spellings in by_idea(catalog).into_iter().filter(|spellings| spellings.len() > 1) {
            // If one tool uses two of the names, they mean different things, so the group is skipped.
            let mut users = HashSet::default();
            if !spellings.iter().flat_map(|spelling| &spelling.tools).all(|tool| users.insert(tool)) {
                continue;
            }
            spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.tools.len()));
            let usual = &spellings[0];
            let at = |spelling: &Spelling<'_>| {
                pointer::join(&(catalog.tools[spelling.tools[0]].schema_pointer() + "/properties"), spelling.name)
            };
            for other in &spellings[1..] {
                let message = format!(
                    "{} is {} in {}",
                    code(other.name),
                    code(usual.name),
                    count(usual.tools.len(), "other tool")
                );
                findings
                    .report(at(other), message)
                    .param(other.name)
                    .help("use one name")
                    .on_tool(other.tools[0])
                    .against_in(usual.tools[0], at(usual), "the usual name");
            }
        }
    }
}

/// The top-level parameter names of each server's tools, grouped by meaning, in order of first use.
fn by_idea(catalog: &Catalog) -> Vec<Vec<Spelling<'_>>> {
    let mut ideas: Vec<Vec<Spelling<'_>>> = Vec::new();
    let mut idea_places = HashMap::default();
    let mut name_places = HashMap::default();
    for (index, tool) in catalog.tools.iter().enumerate() {
        let server = tool.server.as_ref().map(|server| &server.name);
        for (name, _) in tool.schema().into_iter().flat_map(|schema| schema.entries_of("properties")) {
            let (idea, spelling) = *name_places.entry((server, name)).or_insert_with(|| {
                let folded = folded(name);
                let key = SYNONYMS
                    .iter()
                    .find(|names| names.contains(&folded.as_str()))
                    .map_or(folded, |names| names[0].into());
                let idea = *idea_places.entry((server, key)).or_insert(ideas.len());
                ideas.resize_with(ideas.len().max(idea + 1), Vec::new);
                ideas[idea].push(Spelling { name, tools: Vec::new() });
                (idea, ideas[idea].len() - 1)
            });
            ideas[idea][spelling].tools.push(index);
        }
    }
    ideas
}

cases![
catalog(json!([{ "name": "a", "inputSchema": { "properties": { "limit": {} } } }, { "name": "b", "inputSchema": { "properties": { "perPage": {} } } }])).advises("/inputSchema/properties/perPage"),
input(json!({ "properties": { "limit": {}, "page_size": {} } })).passes(),
];
