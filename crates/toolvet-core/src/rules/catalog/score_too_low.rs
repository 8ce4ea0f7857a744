use crate::analysis::rule::{CatalogResults, Rule};
use crate::finding::meta::{Meta, Needs, Tier, example_with};
use crate::finding::{Findings, Severity};
use crate::rules::registry::{Build, Setup};

pub(crate) const META: Meta = Meta {
    id: "score-too-low",
    severity: Severity::Error,
    tier: Tier::OnRequest,
    summary: "A tool that scores less than `--min-score`, or the config's `score.min-score`.",
    why: "It lets one command gate on findings and on the score.",
    example: example_with(
        r#"{"score": {"min-score": 50}}"#,
        r#"{"name": "ping"}"#,
        r#"{"name": "ping", "description": "Pings the server, and says how long it took.", "inputSchema": {"type": "object"}}"#,
    ),
    needs: Needs::LeastScore,
    ..Meta::USUAL
};

options!(ScoreTooLowOptions {
    /// The lowest score that passes, where `score.min-score` is not set.
    least: Option<u32> = None,
});

pub(crate) struct ScoreTooLow {
    least: u32,
}

impl Build for ScoreTooLow {
    type Options = ScoreTooLowOptions;

    fn build(options: ScoreTooLowOptions, setup: &Setup) -> Option<Self> {
        Some(Self { least: setup.min_score.or(options.least)? })
    }
}

impl Rule for ScoreTooLow {
    fn check_results(&self, results: &CatalogResults<'_>, findings: &mut Findings<'_>) {
        for (index, &score) in results.scores.iter().enumerate().filter(|(_, score)| **score < self.least) {
            let finding = findings
                .report(
                    results.catalog.tools[index].pointer("name"),
                    format!("it scores {score}, under the minimum of {}", self.least),
                )
                .help("`toolvet score` shows what earns most")
                .on_tool(index);
            finding.score = Some(score.into());
        }
    }
}

cases![
    named(&["ping"]).with(json!({ "rules": { "score-too-low": { "least": 50 } } })).errs("/name"),
    named(&["ping"]).with(json!({ "score": { "min-score": 50 } })).errs("/name"),
    named(&["ping"]).with(json!({ "score": { "min-score": 5 } })).passes(),
];
