use crate::analysis::opinion::Opinion;
use crate::analysis::rule::{CatalogResults, Rule};
use crate::finding::meta::Unchecked;
use crate::finding::meta::{Meta, Needs, Tier};
use crate::finding::{Findings, Severity};
use crate::rules::registry::{Build, NoOptions, Setup};

pub(crate) const META: Meta = Meta {
    id: "judge/timeout",
    severity: Severity::Warn,
    tier: Tier::OnRequest,
    summary: "The judge took longer than `judge.page-timeout-ms`.",
    why: "That catalog's answers are dropped.",
    needs: Needs::ModelJudge,
    unchecked: Some(Unchecked::Judgement),
    ..Meta::USUAL
};

pub(crate) struct Timeout {
    milliseconds: u64,
}

impl Build for Timeout {
    type Options = NoOptions;

    fn build(_: NoOptions, setup: &Setup) -> Option<Self> {
        Some(Self { milliseconds: setup.judge.page_timeout_ms })
    }
}

impl Rule for Timeout {
    fn check_results(&self, results: &CatalogResults<'_>, findings: &mut Findings<'_>) {
        for opinion in results.opinions {
            if let Opinion::TimedOut { judge } = opinion {
                let limit = self.milliseconds;
                findings.report("", format!("{judge} judge did not finish within {limit} ms, so the page was skipped"));
            }
        }
    }
}

cases![judged(Opinion::TimedOut { judge: "LLM" }).warns(""), answered(Question::Quality(0), 0.0).passes(),];
