use super::{Doc, Example, Tier};
use crate::{Catalog, Findings, Rule, Severity};

pub(super) const DOC: Doc = Doc {
    id: "tool-budget",
    severity: Severity::Warn,
    tier: Tier::Default,
    summary: "More tools than a model chooses well among.",
    why: "Each tool costs context on every request and is one more wrong choice on offer. Some clients also cut the \
          list.",
    example: Some(Example {
        config: r#"{"rules": {"tool-budget": {"budget": 1}}}"#,
        bad: r#"[{"name": "get_a"}, {"name": "get_b"}]"#,
        good: r#"[{"name": "get_a"}]"#,
    }),
};

options!(ToolBudget {
    /// The most tools in one catalog. `--budget` sets it.
    budget: usize = 40,
});

impl Rule for ToolBudget {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        if catalog.tools.len() > self.budget {
            findings
                .report(
                    "",
                    format!("the catalog has {} tools, over the budget of {}", catalog.tools.len(), self.budget),
                )
                .help("merge near-twins, or split the tools into sets that are offered when needed");
        }
    }
}
