use crate::analysis::rule::Rule;
use crate::catalog::Catalog;
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::language::verbs::Verb;
use foldhash::HashMap;

pub(crate) const META: Meta = Meta {
    id: "name-prefix-missing",
    severity: Severity::Info,
    summary: "A name that lacks the prefix of nearly all the other tools.",
    why: "A model that has learnt the pattern guesses the name with the prefix, and a search for the prefix misses the \
          tool.",
    example: example(
        r#"[{"name": "shop_pay"}, {"name": "shop_list"}, {"name": "shop_find"}, {"name": "shop_open"}, {"name": "refund"}]"#,
        r#"[{"name": "shop_pay"}, {"name": "shop_list"}, {"name": "shop_find"}, {"name": "shop_open"}, {"name": "shop_refund"}]"#,
    ),
    ..Meta::USUAL
};

rule!(NamePrefixMissing {});

/// A prefix is the catalog's own if at most one tool in this many lacks it.
const ONE_IN: usize = 5;

/// Clients call tools of these names by them.
const FIXED_NAMES: [&str; 2] = ["fetch", "search"];

impl Rule for NamePrefixMissing {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        let tools = &catalog.tools;
        let mut counts: HashMap<&str, usize> = HashMap::default();
        for prefix in tools.iter().filter_map(|tool| prefix_of(tool.name())) {
            *counts.entry(prefix).or_default() += 1;
        }
        let is_usual = |(_, count): &(&str, usize)| ONE_IN * (tools.len() - count) <= tools.len();
        let Some((prefix, _)) = counts.into_iter().find(is_usual).filter(|_| catalog.client().is_none()) else {
            return;
        };
        let word = &prefix[..prefix.len() - 1];
        if Verb::in_name(word).is_some() {
            return;
        }
        let lacks_it = |name: &str| {
            !name.is_empty() && !name.to_lowercase().contains(&word.to_lowercase()) && !FIXED_NAMES.contains(&name)
        };
        for (index, tool) in tools.iter().enumerate().filter(|(_, tool)| lacks_it(tool.name())) {
            findings
                .report(tool.pointer("name"), format!("the other tools' names start with {}", code(prefix)))
                .help(format!("name it {}", code([prefix, tool.name()].concat())))
                .on_tool(index);
        }
    }
}

/// With the mark that ends it.
fn prefix_of(name: &str) -> Option<&str> {
    Some(&name[..=name.find(['_', '-', '.']).filter(|&end| end > 0)?])
}

cases![
    named(&["sea_a", "sea_b", "sea_c", "sea_d", "wind"]).advises("/name"),
    named(&["sea_a", "sea_b", "wind"]).passes(),
    named(&["get_a", "get_b", "get_c", "get_d", "wind"]).passes(),
];
