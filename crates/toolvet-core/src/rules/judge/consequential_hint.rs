use crate::analysis::opinion::Question;
use crate::analysis::rule::{CatalogResults, Rule};
use crate::finding::meta::{Meta, Needs, Tier};
use crate::finding::{Findings, Severity};
use crate::rules::registry::{Build, NoOptions, Setup};

pub(crate) const META: Meta = Meta {
    id: "judge/consequential-hint",
    severity: Severity::Warn,
    tier: Tier::OnRequest,
    summary: "A model thinks that a tool with no hint needs the user's approval.",
    why: "The limit is `judge.hint-threshold`. With `judge.strict-hints` it is an error.",
    needs: Needs::ModelJudge,
    ..Meta::USUAL
};

pub(crate) struct ConsequentialHint {
    threshold: f64,
    severity: Severity,
}

impl Build for ConsequentialHint {
    type Options = NoOptions;

    fn build(_: NoOptions, setup: &Setup) -> Option<Self> {
        let severity = if setup.judge.strict_hints { Severity::Error } else { Severity::Warn };
        Some(Self { threshold: setup.judge.hint_threshold, severity })
    }
}

impl Rule for ConsequentialHint {
    fn check_results(&self, results: &CatalogResults<'_>, findings: &mut Findings<'_>) {
        for (question, answer) in results.answers() {
            if let Question::Hint(index) = question
                && answer >= self.threshold
            {
                let at = results.catalog.tools[index].pointer("description");
                let message = format!("it likely needs the user's approval ({answer:.2}), but no hint says so");
                findings.report(at, message).on_tool(index).severity(self.severity).score = Some(answer);
            }
        }
    }
}

cases![
    answered(Question::Hint(0), 0.85).warns("/description"),
    answered(Question::Hint(0), 0.85).with(json!({ "judge": { "strict-hints": true } })).errs("/description"),
    answered(Question::Hint(0), 0.84).passes(),
];
