use crate::analysis::opinion::Opinion;
use crate::analysis::rule::{CatalogResults, Rule};
use crate::finding::meta::Unchecked;
use crate::finding::meta::{Meta, Needs, Tier};
use crate::finding::{Findings, Severity};

pub(crate) const META: Meta = Meta {
    id: "judge/unavailable",
    severity: Severity::Warn,
    tier: Tier::OnRequest,
    summary: "The judge's API failed.",
    why: "The message names the class of error. That catalog's answers are dropped.",
    needs: Needs::ModelJudge,
    unchecked: Some(Unchecked::Judgement),
    ..Meta::USUAL
};

rule!(Unavailable {});

impl Rule for Unavailable {
    fn check_results(&self, results: &CatalogResults<'_>, findings: &mut Findings<'_>) {
        for opinion in results.opinions {
            if let Opinion::Unavailable { judge, class, detail } = opinion {
                findings.report("", format!("{judge} judge unavailable: {class}: {detail}"));
            }
        }
    }
}

cases![
    judged(Opinion::Unavailable { judge: "LLM", class: "APIError", detail: "503".into() }).warns(""),
    judged(Opinion::TimedOut { judge: "LLM" }).passes(),
];
