use crate::analysis::confusion::groups::families;
use crate::analysis::confusion::{Candidate, Status, draft};
use crate::analysis::rule::{CatalogResults, Rule};
use crate::catalog::Catalog;
use crate::finding::meta::{Meta, Needs, Tier, example_with};
use crate::finding::{Finding, Findings, Severity};
use crate::language::phrase::code_list;
use crate::rules::registry::{Build, NoOptions, Setup};

pub(crate) const META: Meta = Meta {
    id: "confusable-pair",
    severity: Severity::Error,
    tier: Tier::OnRequest,
    summary: "Tools whose similarity reaches `--threshold`.",
    why: "A model that cannot tell two tools apart picks one silently. A family of such tools is one finding. A pair \
          in the watch band is info, which never fails a run.",
    example: example_with(
        r#"{"pairs": {"threshold": 0.7}}"#,
        r#"[{"name": "get_ports", "description": "Switch ports and their state."},
 {"name": "influx_get_ports", "description": "Switch ports and their state."}]"#,
        r#"[{"name": "get_ports", "description": "Use for what a switch reports right now."},
 {"name": "get_port_history", "description": "Use for trends over past days, from stored samples."}]"#,
    ),
    needs: Needs::Threshold,
    ..Meta::USUAL
};

pub(crate) struct ConfusablePair {
    threshold: f64,
    most_watched: usize,
}

impl Build for ConfusablePair {
    type Options = NoOptions;

    fn build(_: NoOptions, setup: &Setup) -> Option<Self> {
        Some(Self { threshold: setup.pairs.threshold?, most_watched: setup.pairs.top.max(10) })
    }
}

impl Rule for ConfusablePair {
    fn check_results(&self, results: &CatalogResults<'_>, findings: &mut Findings<'_>) {
        let catalog = results.catalog;
        let with = |status| results.ranking.candidates.iter().filter(move |pair| pair.status == Some(status));
        for (pair, members) in families(catalog.tools.len(), with(Status::Confusable)) {
            self.report(catalog, &pair, &members, "at or over", findings);
        }
        for pair in with(Status::Watch).take(self.most_watched) {
            self.report(catalog, pair, &[pair.a, pair.b], "just under", findings).severity(Severity::Info);
        }
    }
}

impl ConfusablePair {
    fn report<'f>(
        &self,
        catalog: &Catalog,
        pair: &Candidate,
        members: &[usize],
        side: &str,
        findings: &'f mut Findings<'_>,
    ) -> &'f mut Finding {
        let names = code_list(members.iter().map(|&index| catalog.tools[index].label()), 6);
        let message =
            format!("{names} are alike: similarity {:.2}, {side} the threshold of {}", pair.similarity, self.threshold);
        let finding = findings.report(catalog.tools[members[0]].pointer("name"), message).on_tool(members[0]);
        for &index in &members[1..] {
            finding.also_in(index, catalog.tools[index].pointer("name"), "alike");
        }
        finding.score = Some(pair.similarity);
        // Guidance alone lowers the risk but not the similarity, so the help asks for more than that.
        let mut help = String::from("open each description with what only that tool does, or make them one tool");
        let hint = draft::hint(catalog, pair);
        if !hint.is_empty() {
            help += &format!("; and {hint}");
        }
        finding.help(help)
    }
}

cases![
    named(&["get_order", "get_orders", "fetch_order"]).with(json!({ "pairs": { "threshold": 0.9 } })).errs("/name"),
    named(&["get_order", "get_orders"])
        .with(json!({ "pairs": { "threshold": 0.9 }, "ignores": [{ "tool": "get_orders" }] }))
        .passes(),
    named(&["get_order", "get_orders"]).passes(),
];
