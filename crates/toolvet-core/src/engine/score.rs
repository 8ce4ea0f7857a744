//! The score, from the rubric and from the default rules' findings.

use foldhash::HashSet;

use crate::analysis::credentials::credential_mask;
use crate::analysis::parallel;
use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::engine::linter::{Linter, check_tool};
use crate::engine::suppress::{label, meta_of};
use crate::finding::Finding;
use crate::finding::meta::{Concern, Meta};
use crate::score::charge::Charge;
use crate::score::scorecard::{Loss, ScoreMode};
use crate::score::{Scores, ToolScore};

impl Linter {
    /// Each tool's score from 0 to 100, with every deduction.
    pub fn score(&self, catalogs: &[Catalog]) -> Scores {
        let mut scores =
            Scores::of(catalogs.iter().flat_map(|catalog| self.explain(catalog)).collect(), self.config.score.weights);
        scores.hide(&credential_mask(catalogs));
        scores
    }

    fn explain(&self, catalog: &Catalog) -> Vec<ToolScore> {
        let rules = || self.for_run.iter().filter(|rule| rule.meta.is_scored());
        let assess = |index: usize| {
            let subject = Subject::new(&catalog.tools[index], catalog);
            let losses =
                [ScoreMode::Explained, ScoreMode::Reachable].map(|reading| self.rubric.losses(&subject, reading));
            (check_tool(rules(), &subject, index, false), losses)
        };
        let (findings, losses): (Vec<_>, Vec<_>) = parallel::map(catalog.tools.len(), assess).into_iter().unzip();
        let mut findings = findings.concat();
        for rule in rules() {
            rule.rule.check_catalog(catalog, &mut rule.sink(None, false, &mut findings));
        }
        label(&mut findings, &catalog.name, |tool| &catalog.tools[tool]);
        let score = |(index, ([explained, reachable], charges)): (usize, (&[Vec<Loss>; 2], Vec<Charge<'_>>))| {
            let tool = &catalog.tools[index];
            let now = self.rubric.tally(tool, explained, &charges, ScoreMode::Explained);
            ToolScore::new(catalog, index, now, &self.rubric.tally(tool, reachable, &charges, ScoreMode::Reachable))
        };
        losses.iter().zip(self.charges(catalog, &findings)).enumerate().map(score).collect()
    }

    /// Each tool's score. The findings must be labelled, but not yet filtered by the suppressor.
    pub(super) fn totals(&self, catalog: &Catalog, losses: &[Vec<Loss>], findings: &[Finding]) -> Vec<u32> {
        let each = catalog.tools.iter().zip(losses).zip(self.charges(catalog, findings));
        each.map(|((tool, losses), charges)| self.rubric.tally(tool, losses, &charges, ScoreMode::Total).left.sum())
            .collect()
    }

    /// For each tool, the findings that cost it points. Only `[[ignores]]` excuses a finding, because turning a rule
    /// off does not make a tool better.
    fn charges<'f>(&self, catalog: &Catalog, findings: &'f [Finding]) -> impl Iterator<Item = Vec<Charge<'f>>> {
        let is_excused = |finding: &Finding| {
            let ignores = self.ignores_of(finding, catalog);
            finding.places().all(|at| ignores.iter().any(|(_, ignore)| !ignore.is_blanket() && ignore.reaches(at)))
        };
        let mut by_tool: Vec<Vec<(&'static Meta, &Finding)>> = vec![Vec::new(); catalog.tools.len()];
        let mut of_catalog = Vec::new();
        let mut superseded = HashSet::default();
        for finding in findings.iter().filter(|finding| !is_excused(finding)) {
            let Some(meta) = meta_of(finding).filter(|meta| meta.is_scored()) else { continue };
            superseded.extend(meta.supersedes.iter().map(|&id| (id, finding.tool_index, finding.pointer.as_str())));
            match finding.tool_index {
                Some(index) => by_tool[index].push((meta, finding)),
                // If part of a catalog could not be read, the tools that were read lose no points for it.
                None if meta.concern == Concern::Reading => {}
                None => of_catalog.push((meta, finding)),
            }
        }
        by_tool.into_iter().map(move |own| {
            let own_findings = own
                .into_iter()
                .filter(|(meta, finding)| !superseded.contains(&(meta.id, finding.tool_index, &finding.pointer)));
            Charge::gather(own_findings.chain(of_catalog.iter().copied()))
        })
    }
}
