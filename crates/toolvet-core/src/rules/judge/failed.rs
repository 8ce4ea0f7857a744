use crate::analysis::opinion::Opinion;
use crate::analysis::rule::{CatalogResults, Rule};
use crate::finding::meta::Unchecked;
use crate::finding::meta::{Meta, Needs, Tier};
use crate::finding::{Findings, Severity};

pub(crate) const META: Meta = Meta {
    id: "judge-failed",
    severity: Severity::Warn,
    tier: Tier::OnRequest,
    summary: "A `--judge` threw, hung or returned something that is not a list of findings.",
    why: "That judge gave no opinion on that catalog. Other judges and catalogs still run.",
    needs: Needs::ScriptJudge,
    unchecked: Some(Unchecked::Judgement),
    ..Meta::USUAL
};

rule!(Failed {});

impl Rule for Failed {
    fn check_results(&self, results: &CatalogResults<'_>, findings: &mut Findings<'_>) {
        for opinion in results.opinions {
            if let Opinion::Failed { judge, cause } = opinion {
                findings.report("", format!("judge \"{judge}\" failed: {cause}"));
            }
        }
    }
}

cases![
    judged(Opinion::Failed { judge: "house".into(), cause: "it threw".into() }).warns(""),
    judged(Opinion::Reported(Vec::new())).passes(),
];
