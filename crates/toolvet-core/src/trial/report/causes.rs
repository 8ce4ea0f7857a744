//! What toolvet's own analysis has to say about a confusion that a model really made.

use serde::Serialize;

use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::engine::linter::Linter;
use crate::engine::report::Report;
use crate::score::Scores;
use crate::score::checks::Category;
use crate::syntax::source::Location;

const MOST_FINDINGS: usize = 4;

/// A finding, a likeness or a deduction that may explain a confusion.
#[derive(Debug, Clone, Serialize)]
pub struct Cause {
    /// A rule's id, `pair`, or `score`.
    pub rule: String,
    pub tool: Option<String>,
    pub message: String,
    pub help: Option<String>,
    pub location: Option<Location>,
}

pub(super) struct Causes<'a> {
    linter: &'a Linter,
    catalog: &'a Catalog,
    report: Report,
    scores: Scores,
}

impl<'a> Causes<'a> {
    pub(super) fn new(linter: &'a Linter, catalog: &'a Catalog) -> Self {
        let catalogs = std::slice::from_ref(catalog);
        Self { linter, catalog, report: linter.check(catalogs), scores: linter.score(catalogs) }
    }

    /// `labels` are the tool that was expected and the one that was picked, where there is one.
    pub(super) fn of(&self, labels: &[&str]) -> Vec<Cause> {
        let mut causes = Vec::from_iter(self.likeness(labels));
        causes.extend(self.findings(labels).take(MOST_FINDINGS));
        for &label in labels {
            if causes.iter().all(|cause| cause.tool.as_deref() != Some(label)) {
                causes.extend(self.deduction(label));
            }
        }
        causes
    }

    /// Why the two tools look alike. They are checked on their own, because `check` may not rank this pair among its
    /// first.
    fn likeness(&self, labels: &[&str]) -> Option<Cause> {
        let two = self.catalog.narrowed(|tool| labels.contains(&tool.label().as_str()));
        let pair = self.linter.check(&[two]).pairs.pop().filter(|pair| !pair.reasons.is_empty())?;
        Some(Cause {
            rule: "pair".into(),
            tool: None,
            message: pair.reasons.join("; "),
            help: Some(pair.hint).filter(|hint| !hint.is_empty()),
            location: None,
        })
    }

    /// The findings on these tools' names and descriptions, which are what a model chooses by.
    fn findings(&self, labels: &[&str]) -> impl Iterator<Item = Cause> {
        let is_read_to_choose =
            |tool: &Tool, at: &str| ["name", "description"].iter().any(|field| tool.pointer(field) == at);
        self.report.findings.iter().filter_map(move |finding| {
            let tool = &self.catalog.tools[finding.tool_index?];
            let is_cause = labels.contains(&finding.tool.as_deref()?) && is_read_to_choose(tool, &finding.pointer);
            is_cause.then(|| Cause {
                rule: finding.rule.to_string(),
                tool: finding.tool.clone(),
                message: finding.message.clone(),
                help: finding.help.as_deref().map(String::from),
                location: finding.location.clone(),
            })
        })
    }

    fn deduction(&self, label: &str) -> Option<Cause> {
        let deductions = &self.scores.tools.iter().find(|tool| tool.name == label)?.deductions;
        let of_description = deductions.iter().filter(|deduction| deduction.category == Category::Description);
        of_description.max_by_key(|deduction| deduction.points).map(|deduction| Cause {
            rule: "score".into(),
            tool: Some(label.into()),
            message: deduction.message.clone(),
            help: Some(deduction.fix.into()),
            location: Some(deduction.location.clone()),
        })
    }
}
