use crate::analysis::rule::Rule;
use crate::catalog::Catalog;
use crate::finding::meta::{Meta, example_with};
use crate::finding::{Findings, Severity};

pub(crate) const META: Meta = Meta {
    id: "tool-budget",
    severity: Severity::Warn,
    summary: "More tools than a model chooses well among.",
    why: "Each tool costs context on every request and is one more wrong choice on offer. Some clients also cut the \
          list. A tool with `defer_loading` does not count.",
    example: example_with(
        r#"{"rules": {"tool-budget": {"budget": 1}}}"#,
        r#"[{"name": "get_a"}, {"name": "get_b"}]"#,
        r#"[{"name": "get_a"}]"#,
    ),
    ..Meta::USUAL
};

rule!(ToolBudget {
    /// The most tools in one catalog. `--budget` sets it.
    budget: usize = 40,
});

impl Rule for ToolBudget {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        let loaded = catalog.tools.iter().filter(|tool| !tool.is_deferred()).count();
        // Where the source may hide tools, a count that is only just over proves nothing.
        let perhaps_hidden = catalog.tools.iter().filter(|tool| tool.may_not_be_served()).count();
        if loaded > self.budget + perhaps_hidden.min(self.budget / 4) {
            findings
                .report("", format!("the catalog has {loaded} tools, over the budget of {}", self.budget))
                .help("merge near-twins, or split the tools into sets that are offered when needed");
        }
    }
}

cases![
    catalog(vec![json!({ "name": "ping", "_meta": { "toolvet/unknown": [""] } }); 42].into()).passes(),
    catalog(vec![json!({ "name": "ping", "defer_loading": true }); 41].into()).passes(),
    named(&["ping"; 41]).warns(""),
    named(&["ping"; 40]).passes(),
];
