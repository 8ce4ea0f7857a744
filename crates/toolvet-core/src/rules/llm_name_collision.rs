use foldhash::HashMap;
use std::borrow::Cow;

use super::{Doc, Tier, example};
use crate::text::phrase::code_list;
use crate::{Catalog, Findings, Rule, Severity, Tool};

pub(super) const DOC: Doc = Doc {
    id: "llm-name-collision",
    severity: Severity::Error,
    tier: Tier::Default,
    summary: "Different tools that reach the model under one name.",
    why: "The model sees toolmark's `llmName`. For other tools, clients replace what providers refuse with `_`, so \
          `a.b` and `a_b` may clash; that is a warning.",
    example: example(
        r#"[{"name": "cart.add", "llmName": "add"}, {"name": "list.add", "llmName": "add"}]"#,
        r#"[{"name": "cart.add", "llmName": "cart__add"}, {"name": "list.add", "llmName": "list__add"}]"#,
    ),
};

options!(LlmNameCollision {
    /// Report every tool of a clash, exact duplicates too, as toolmark does.
    faithful: bool = false,
});

impl Rule for LlmNameCollision {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        let mut groups: HashMap<Cow<'_, str>, Vec<usize>> = HashMap::default();
        if catalog.tools.iter().all(|tool| matches!(llm_name(tool), Cow::Borrowed(name) if name == tool.name()))
            && !self.faithful
        {
            return;
        }
        for (index, tool) in catalog.tools.iter().enumerate() {
            // A repeated name is for `duplicate-name`.
            if self.faithful || (catalog.find(tool.name()) == Some(index) && !tool.name().is_empty()) {
                groups.entry(llm_name(tool)).or_default().push(index);
            }
        }
        let mut clashes: Vec<_> = groups.into_iter().filter(|(_, group)| group.len() > 1).collect();
        clashes.sort_by_key(|(_, group)| group[0]);
        for (name, group) in clashes {
            for &index in &group[usize::from(!self.faithful)..] {
                let (tool, first) = (&catalog.tools[index], &catalog.tools[group[0]]);
                let others =
                    group.iter().filter(|&&other| other != index).take(20).map(|&other| catalog.tools[other].name());
                let key = if tool.body().has("llmName") { "llmName" } else { "name" };
                let message = format!("the model sees it as \"{name}\", as it does {}", code_list(others, 20));
                let finding = findings.report(tool.pointer(key), message).on_tool(index).help("rename one of them");
                if key == "name" {
                    finding.severity(Severity::Warn);
                }
                if !self.faithful {
                    finding.also_in(group[0], first.pointer(key), "the other tool");
                }
            }
        }
    }
}

fn llm_name(tool: &Tool) -> Cow<'_, str> {
    let refused = ['.', ':', '/'];
    match tool.body().text("llmName") {
        Some(name) => name.into(),
        None if tool.name().contains(refused) => tool.name().replace(refused, "_").into(),
        None => tool.name().into(),
    }
}
