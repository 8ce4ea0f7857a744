use std::borrow::Cow;

use foldhash::HashMap;

use crate::analysis::rule::Rule;
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::finding::meta::{Meta, example};
use crate::finding::{Finding, Findings, Severity};
use crate::language::phrase::code_list;

pub(crate) const META: Meta = Meta {
    id: "llm-name-collision",
    severity: Severity::Error,
    summary: "Different tools that reach the model under one name.",
    why: "The model sees toolmark's `llmName`. For other tools, clients replace what providers refuse with `_`, so \
          `a.b` and `a_b` may clash; that is a warning.",
    example: example(
        r#"[{"name": "cart.add", "llmName": "add"}, {"name": "list.add", "llmName": "add"}]"#,
        r#"[{"name": "cart.add", "llmName": "cart__add"}, {"name": "list.add", "llmName": "list__add"}]"#,
    ),
    ..Meta::USUAL
};

rule!(LlmNameCollision {});

impl Rule for LlmNameCollision {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        if catalog.tools.iter().all(|tool| llm_name(tool) == tool.name()) {
            return;
        }
        // A repeated name is left for `duplicate-name` to report.
        let is_first_named = |&index: &usize| {
            let name = catalog.tools[index].name();
            !name.is_empty() && catalog.find(name) == Some(index)
        };
        for clash in clashes(catalog, (0..catalog.tools.len()).filter(is_first_named)) {
            for &index in &clash[1..] {
                let first = catalog.tools[clash[0]].pointer(name_key(&catalog.tools[index]));
                report(catalog, &clash, index, findings).also_in(clash[0], first, "the other tool");
            }
        }
    }
}

/// Each set of these tools that share one name for the model, in the catalog's order.
pub(crate) fn clashes(catalog: &Catalog, among: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let mut groups: HashMap<Cow<'_, str>, Vec<usize>> = HashMap::default();
    for index in among {
        groups.entry(llm_name(&catalog.tools[index])).or_default().push(index);
    }
    let mut clashes: Vec<_> = groups.into_values().filter(|group| group.len() > 1).collect();
    clashes.sort();
    clashes
}

pub(crate) fn report<'f>(
    catalog: &Catalog,
    clash: &[usize],
    index: usize,
    findings: &'f mut Findings<'_>,
) -> &'f mut Finding {
    let tool = &catalog.tools[index];
    let others = clash.iter().filter(|&&other| other != index).take(20).map(|&other| catalog.tools[other].name());
    let message = format!("the model sees it as \"{}\", as it does {}", llm_name(tool), code_list(others, 20));
    let severity = if tool.body().has("llmName") { Severity::Error } else { Severity::Warn };
    findings.report(tool.pointer(name_key(tool)), message).on_tool(index).severity(severity).help("rename one of them")
}

fn name_key(tool: &Tool) -> &'static str {
    if tool.body().has("llmName") { "llmName" } else { "name" }
}

fn llm_name(tool: &Tool) -> Cow<'_, str> {
    let refused = ['.', ':', '/'];
    match tool.body().text("llmName") {
        Some(name) => name.into(),
        None if tool.name().contains(refused) => tool.name().replace(refused, "_").into(),
        None => tool.name().into(),
    }
}

cases![
    named(&["cart.add", "cart_add"]).warns("/name"),
    named(&["cart.add", "cart.add"]).passes(),
    named(&["cart.add", "cart.add"])
        .with(json!({ "rules": { "llm-name-collision": { "faithful": true } } }))
        .warns("/name")
        .warns("/name"),
];
