use crate::analysis::opinion::Question;
use crate::analysis::rule::{CatalogResults, Rule};
use crate::finding::meta::{Meta, Needs, Tier};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::rules::registry::{Build, NoOptions, Setup};

pub(crate) const META: Meta = Meta {
    id: "judge/overlap",
    severity: Severity::Warn,
    tier: Tier::OnRequest,
    summary: "A model thinks that an agent would mix up two tools.",
    why: "The limit is `judge.overlap-threshold`.",
    needs: Needs::ModelJudge,
    ..Meta::USUAL
};

pub(crate) struct Overlap {
    threshold: f64,
}

impl Build for Overlap {
    type Options = NoOptions;

    fn build(_: NoOptions, setup: &Setup) -> Option<Self> {
        Some(Self { threshold: setup.judge.overlap_threshold })
    }
}

impl Rule for Overlap {
    fn check_results(&self, results: &CatalogResults<'_>, findings: &mut Findings<'_>) {
        for (question, answer) in results.answers() {
            if let Question::Overlap(a, b) = question
                && answer >= self.threshold
            {
                let [a, b] = [a, b].map(|index| code(results.catalog.tools[index].label()));
                findings.report("", format!("an agent is likely to mix up {a} and {b} ({answer:.2})")).score =
                    Some(answer);
            }
        }
    }
}

cases![answered(Question::Overlap(0, 1), 0.8).warns(""), answered(Question::Overlap(0, 1), 0.79).passes(),];
