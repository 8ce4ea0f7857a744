use crate::analysis::opinion::Question;
use crate::analysis::rule::{CatalogResults, Rule};
use crate::finding::meta::{Meta, Needs, Tier};
use crate::finding::{Findings, Severity};
use crate::rules::registry::{Build, NoOptions, Setup};

pub(crate) const META: Meta = Meta {
    id: "judge/description-quality",
    severity: Severity::Warn,
    tier: Tier::OnRequest,
    summary: "A model rates the description too vague to choose by.",
    why: "The rating runs from 0 to 4, and the limit is `judge.quality-threshold`.",
    needs: Needs::ModelJudge,
    ..Meta::USUAL
};

pub(crate) struct DescriptionQuality {
    threshold: f64,
}

impl Build for DescriptionQuality {
    type Options = NoOptions;

    fn build(_: NoOptions, setup: &Setup) -> Option<Self> {
        Some(Self { threshold: setup.judge.quality_threshold })
    }
}

impl Rule for DescriptionQuality {
    fn check_results(&self, results: &CatalogResults<'_>, findings: &mut Findings<'_>) {
        for (question, answer) in results.answers() {
            if let Question::Quality(index) = question
                && answer < self.threshold
            {
                let at = results.catalog.tools[index].pointer("description");
                let message = format!("the description gives little to choose by: rated {answer:.2} of 4");
                findings.report(at, message).on_tool(index).score = Some(answer);
            }
        }
    }
}

cases![answered(Question::Quality(1), 1.4).warns("/description"), answered(Question::Quality(1), 1.5).passes(),];
