use crate::analysis::opinion::Opinion;
use crate::analysis::rule::{CatalogResults, Rule};
use crate::finding::meta::{Meta, Needs, Tier};
use crate::finding::{Findings, Severity};
use crate::rules::registry::{Build, NoOptions, Setup};

pub(crate) const META: Meta = Meta {
    id: "judge/overlap-truncated",
    severity: Severity::Warn,
    tier: Tier::OnRequest,
    summary: "A catalog has more pairs than `judge.max-pairs`.",
    why: "The most alike pairs were judged, and the rest were skipped.",
    needs: Needs::ModelJudge,
    ..Meta::USUAL
};

pub(crate) struct OverlapTruncated {
    max_pairs: usize,
}

impl Build for OverlapTruncated {
    type Options = NoOptions;

    fn build(_: NoOptions, setup: &Setup) -> Option<Self> {
        Some(Self { max_pairs: setup.judge.max_pairs })
    }
}

impl Rule for OverlapTruncated {
    fn check_results(&self, results: &CatalogResults<'_>, findings: &mut Findings<'_>) {
        for opinion in results.opinions {
            if let Opinion::Answered { skipped_pairs: skipped @ 1.., .. } = opinion {
                let limit = self.max_pairs;
                findings.report(
                    "",
                    format!("{skipped} pairs were skipped, past the limit of {limit}; the most alike were judged"),
                );
            }
        }
    }
}

cases![
    judged(Opinion::Answered { answers: Vec::new(), skipped_pairs: 1 }).warns(""),
    answered(Question::Overlap(0, 1), 1.0).passes(),
];
