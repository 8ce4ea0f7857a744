use crate::analysis::rule::{CatalogResults, Rule};
use crate::finding::meta::{Meta, Needs, Tier, example_with};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code_list;
use crate::rules::registry::{Build, Setup};

pub(crate) const META: Meta = Meta {
    id: "token-budget",
    severity: Severity::Error,
    tier: Tier::OnRequest,
    summary: "A catalog that takes more tokens than `--token-budget`.",
    why: "Every request pays for every tool, and the room is taken from the conversation.",
    example: example_with(
        r#"{"rules": {"token-budget": {"budget": 20}}}"#,
        r#"{"name": "ping",
  "description": "Checks, with one small request and as quickly as it can, that the server answers."}"#,
        r#"{"name": "ping", "description": "Checks that the server answers."}"#,
    ),
    needs: Needs::Tokens,
    ..Meta::USUAL
};

options!(TokenBudgetOptions {
    /// The most tokens in one catalog. `--token-budget` sets it.
    budget: Option<usize> = None,
});

pub(crate) struct TokenBudget {
    budget: usize,
}

impl Build for TokenBudget {
    type Options = TokenBudgetOptions;

    fn build(options: TokenBudgetOptions, _: &Setup) -> Option<Self> {
        Some(Self { budget: options.budget? })
    }
}

impl Rule for TokenBudget {
    fn check_results(&self, results: &CatalogResults<'_>, findings: &mut Findings<'_>) {
        let Some(tokens) = results.tokens.filter(|tokens| tokens.total > self.budget) else { return };
        let heaviest = code_list(tokens.tools.iter().take(3).map(|tool| &tool.name), 3);
        findings
            .report("", format!("the tools take about {} tokens, over the budget of {}", tokens.total, self.budget))
            .help(format!("trim the heaviest first: {heaviest}"));
    }
}

cases![
    tool(json!({})).with(json!({ "rules": { "token-budget": { "budget": 5 } } })).errs(""),
    tool(json!({})).passes(),
];
