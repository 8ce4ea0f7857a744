use foldhash::{HashMap, HashSet};

use crate::analysis::passages::quoted;
use crate::analysis::rule::Rule;
use crate::catalog::Catalog;
use crate::finding::meta::{Concern, Cost, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::language::scaffold;
use crate::language::words::{name_words, words};

pub(crate) const META: Meta = Meta {
    id: "description-copied",
    severity: Severity::Warn,
    summary: "Two tools with the same description.",
    why: "It is wrong for one of them, or too vague for both, and the model has only their names to choose by. The \
          first tool that has it is spared, unless another's name fits it better.",
    example: example(
        r#"[{"name": "get_order", "description": "Gets one order."}, {"name": "get_refund", "description": "Gets one order."}]"#,
        r#"[{"name": "get_order", "description": "Gets one order."}, {"name": "get_refund", "description": "Gets one refund."}]"#,
    ),
    concern: Concern::Consistency,
    cost: Cost::Category,
    ..Meta::USUAL
};

rule!(DescriptionCopied {});

impl Rule for DescriptionCopied {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        for (index, other) in copies(catalog) {
            let (tool, original) = (&catalog.tools[index], &catalog.tools[other]);
            let message =
                format!("its description is also that of {}: {}", code(original.label()), quoted(tool.description()));
            findings
                .report(tool.pointer("description"), message)
                .help("say what this tool does that the other does not")
                .on_tool(index)
                .against_in(other, original.pointer("description"), "the same text");
        }
    }
}

/// Each tool to blame, with another that has its description.
fn copies(catalog: &Catalog) -> Vec<(usize, usize)> {
    let mut first_with: HashMap<_, usize> = HashMap::default();
    let mut blamed_firsts = HashSet::default();
    let mut copies = Vec::new();
    for (index, tool) in catalog.tools.iter().enumerate() {
        let text = tool.description().trim().trim_end_matches('.');
        let first = *first_with.entry((tool.server.as_ref().map(|server| &server.name), text)).or_insert(index);
        let original = &catalog.tools[first];
        if text.is_empty() || original.name() == tool.name() || scaffold::is_marked(text) {
            continue;
        }
        copies.push((index, first));
        if !blamed_firsts.contains(&first) && fit(tool.name(), text) > fit(original.name(), text) {
            blamed_firsts.insert(first);
            copies.push((first, index));
        }
    }
    copies
}

/// How well a text fits a name: the share of the name's words that occur in the text's first 24 words.
fn fit(name: &str, text: &str) -> f64 {
    let stems: Vec<u64> = words(text).keyed().take(24).map(|(_, key)| key.stem()).collect();
    let found = name_words(name).keyed().filter(|(_, key)| stems.contains(&key.stem())).count();
    found as f64 / name_words(name).count().max(1) as f64
}

cases![
catalog(json!([{ "name": "get_tide", "description": "Gets the tide." }, { "name": "get_wind", "description": "Gets the tide" }])).warns("/description"),
catalog(json!([{ "name": "get_wind", "description": "Gets the tide." }, { "name": "get_tide", "description": "Gets the tide." }])).warns("/description").warns("/description"),
named(&["get_tide", "get_wind"]).passes(),
];
