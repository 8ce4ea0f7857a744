//! The only place where findings are hidden. First, `label` drops findings about parts of a tool that are unknown, or
//! that a source comment ignores. Then `filter` hides findings by rule level, by `[[ignores]]`, because another finding
//! supersedes them, and by the baseline.

use foldhash::HashMap;

use crate::analysis::confusion::Ranking;
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::engine::baseline::UnmatchedEntries;
use crate::engine::config::Ignore;
use crate::engine::linter::Linter;
use crate::engine::selection::Purpose;
use crate::finding::meta::{Meta, Needs, Tier};
use crate::finding::{Finding, Severity};
use crate::rules;

pub(crate) struct Suppressor<'a> {
    linter: &'a Linter,
    purpose: Purpose,
    /// For each entry of `[[ignores]]`, whether it has matched.
    pub(super) used_ignores: Vec<bool>,
    /// The baseline's entries that no finding has claimed.
    pub(super) unmatched: Option<UnmatchedEntries>,
    /// Findings that still hold, but that were dropped because another finding covers them.
    pub(super) superseded: Vec<Finding>,
    pub(super) baselined: usize,
}

impl<'a> Suppressor<'a> {
    pub(crate) fn new(linter: &'a Linter, purpose: Purpose) -> Self {
        Self {
            linter,
            purpose,
            used_ignores: vec![false; linter.config.ignores.len()],
            unmatched: None,
            superseded: Vec::new(),
            baselined: 0,
        }
    }

    /// Keeps the findings that are to be shown. `label` must already have given them the names of their catalog and
    /// tool.
    pub(super) fn filter(&mut self, catalog: &Catalog, findings: &mut Vec<Finding>) {
        findings.retain_mut(|finding| match meta_of(finding).map_or(Tier::OnRequest, |meta| meta.tier) {
            Tier::Always => true,
            tier => self.apply_level(finding, tier) && self.apply_ignores(catalog, finding),
        });
        self.supersede(findings);
        if let Some(unmatched) = &mut self.unmatched {
            let before = findings.len();
            findings.retain_mut(|finding| unmatched.leaves_some_of(finding));
            self.baselined += before - findings.len();
        }
    }

    /// Gives the finding the severity that the config sets. Returns false if its rule is off.
    fn apply_level(&self, finding: &mut Finding, tier: Tier) -> bool {
        let selection = &self.linter.selection;
        finding.severity = selection.severity(&finding.rule).unwrap_or(finding.severity);
        selection.runs(&finding.rule, tier, self.purpose)
    }

    /// Takes out each ignored place. False if none is left.
    fn apply_ignores(&mut self, catalog: &Catalog, finding: &mut Finding) -> bool {
        let concerned = self.linter.ignores_of(finding, catalog);
        finding.keep_places(|at| {
            let Some((index, _)) = concerned.iter().find(|(_, ignore)| ignore.reaches(at)) else { return true };
            self.used_ignores[*index] = true;
            false
        })
    }

    /// Drops each finding that a superseding rule covers. The covering finding must be at the same place, not hidden,
    /// and at least as severe.
    fn supersede(&mut self, findings: &mut Vec<Finding>) {
        let mut covered: HashMap<(&str, Option<usize>, &str), Severity> = HashMap::default();
        for finding in findings.iter() {
            for &id in meta_of(finding).map_or(&[][..], |meta| meta.supersedes) {
                let most = covered.entry((id, finding.tool_index, &finding.pointer)).or_insert(finding.severity);
                *most = finding.severity.max(*most);
            }
        }
        if covered.is_empty() {
            return;
        }
        let gives_way = |finding: &Finding| {
            let place = (&*finding.rule, finding.tool_index, finding.pointer.as_str());
            covered.get(&place).is_some_and(|&most| most >= finding.severity)
        };
        let mut verdicts = findings.iter().map(gives_way).collect::<Vec<_>>().into_iter();
        self.superseded.extend(findings.extract_if(.., |_| verdicts.next() == Some(true)));
    }

    /// Drops the pairs of each tool that is ignored for a rule about pairs.
    pub(crate) fn filter_pairs(&mut self, catalog: &Catalog, ranking: &mut Ranking) {
        let pair_rules = || rules::all().filter(|rule| rule.meta.needs == Needs::Threshold);
        let is_about_pairs = |ignore: &Ignore| {
            ignore.rules.is_empty() || pair_rules().any(|rule| ignore.rules.iter().any(|id| id == rule.meta.id))
        };
        for (index, ignore) in self
            .linter
            .config
            .ignores
            .iter()
            .enumerate()
            .filter(|(_, ignore)| ignore.tool.is_some() && ignore.reaches("") && is_about_pairs(ignore))
        {
            let is_ignored =
                |tool: &Tool| pair_rules().any(|rule| ignore.concerns(rule.meta.id, catalog, Some(&tool.label())));
            let ignored: Vec<bool> = catalog.tools.iter().map(is_ignored).collect();
            let before = ranking.candidates.len();
            ranking.candidates.retain(|pair| !ignored[pair.a] && !ignored[pair.b]);
            self.used_ignores[index] |= ranking.candidates.len() < before;
        }
    }
}

/// `None` for a custom rule's finding, or a judge's own.
pub(super) fn meta_of(finding: &Finding) -> Option<&'static Meta> {
    rules::find(&finding.rule).map(|rule| rule.meta)
}

/// Whether a finding still holds, given the tool's source. It does not if it is about a part that is known only at run
/// time, or if a comment in the source turns its rule off.
fn stands_in_source<'t>(finding: &mut Finding, tool_at: &impl Fn(usize) -> &'t Tool) -> bool {
    let Some(own) = finding.tool_index else { return true };
    let tool = tool_at(own);

    let mut evidence = finding.related.iter().filter(|related| related.is_evidence && related.location.is_none());
    if evidence.any(|related| tool_at(related.tool_index.unwrap_or(own)).has_unknown_in(&related.pointer)) {
        return false;
    }
    let rule = finding.rule.clone();
    // An attack counts in whatever text is known or likely, and so do words that stand beside a hole.
    let (is_attack, quotes_words) = (meta_of(finding).is_some_and(|meta| meta.finds_attacks), finding.words.is_some());
    let holds_anyway = |at: &str| {
        (is_attack && tool.entry.at(at).is_some_and(|text| text.as_str().is_some()))
            || (quotes_words && tool.has_sure_words(at))
    };
    finding.keep_places(|at| (!tool.is_unknown(at) || holds_anyway(at)) && !tool.has_comment_against(&rule, at))
}

/// Gives each finding the names of its catalog and its tools, which ignores and baselines match on. Findings that fail
/// `stands_in_source` are dropped.
pub(super) fn label<'t>(findings: &mut Vec<Finding>, catalog: &str, tool_at: impl Fn(usize) -> &'t Tool) {
    findings.retain_mut(|finding| stands_in_source(finding, &tool_at));
    for finding in findings {
        finding.catalog = catalog.into();
        if let Some(index) = finding.tool_index {
            finding.tool = Some(tool_at(index).label()).filter(|label| !label.is_empty());
        }
        for related in &mut finding.related {
            related.tool = related.tool_index.map(|index| tool_at(index).label());
        }
    }
}
