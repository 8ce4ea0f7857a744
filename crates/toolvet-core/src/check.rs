//! Runs rules, targets, the score and the pair search over catalogs, and puts the report together.

use crate::baseline::Baseline;
use crate::confusion::{self, Builtin, Embedder};
use crate::report::{CatalogSummary, OUTPUT_VERSION, Report, Summary};
use crate::tokens::{self, Tokenizer};
use crate::{Catalog, Finding, Linter, Result, Subject, ignore, parallel, score, targets};

/// What a front end hands to a check, beyond the catalogs.
#[derive(Default)]
#[non_exhaustive]
pub struct Extras<'a> {
    /// The built-in scorer if `None`.
    pub embedder: Option<&'a dyn Embedder>,
    /// Counts tokens, if given.
    pub tokenizer: Option<&'a dyn Tokenizer>,
    /// Findings from judges and sources.
    #[doc(hidden)]
    pub findings: Vec<Finding>,
    #[doc(hidden)]
    pub baseline: Option<&'a Baseline>,
    /// Work out each finding's fix, for `fix::edits_for`.
    #[doc(hidden)]
    pub fixes: bool,
}

impl Linter {
    /// Checks each catalog by itself, with the built-in scorer for pairs.
    pub fn check(&self, catalogs: &[Catalog]) -> Report {
        self.check_with(catalogs, Extras::default()).expect("only another embedder can fail")
    }

    /// Fails only if the embedder does.
    pub fn check_with(&self, catalogs: &[Catalog], mut extras: Extras<'_>) -> Result<Report> {
        let mut report = Report {
            version: OUTPUT_VERSION,
            summary: Summary { catalogs: catalogs.len(), ..Summary::default() },
            catalogs: Vec::new(),
            findings: std::mem::take(&mut extras.findings),
            pairs: Vec::new(),
            groups: Vec::new(),
            notes: Vec::new(),
        };
        let mut scores = Vec::new();
        for (index, catalog) in catalogs.iter().enumerate() {
            let start = report.findings.len();
            scores.extend(self.check_catalog(catalog, &extras, &mut report)?);
            report.findings[start..].iter_mut().for_each(|finding| finding.catalog_index = index);
        }
        self.finish(catalogs, &mut report);
        if let Some(baseline) = extras.baseline {
            baseline.apply(catalogs, self, &mut report);
        }
        report.summary.tools = scores.len();
        (report.summary.score, report.summary.grade) = score::total(scores);
        report.summary.count(&report.findings, self.config.strict);
        Ok(report)
    }

    fn check_catalog(&self, catalog: &Catalog, extras: &Extras<'_>, report: &mut Report) -> Result<Vec<u32>> {
        let (options, wants_fixes) = (&self.config.pairs, extras.fixes);
        let embedder = extras.embedder.unwrap_or(&Builtin);
        let check_tools = || {
            parallel::map(catalog.tools.len(), |index| {
                let subject = Subject::new(&catalog.tools[index], catalog);
                (
                    self.check_tool(&subject, index, wants_fixes),
                    self.rubric.points(&subject),
                    targets::Standing::of(&subject),
                )
            })
        };
        let threads = catalog.tools.len() >= parallel::WORTH_THREADS;
        let check_whole = || {
            let mut findings = Vec::new();
            self.rules
                .iter()
                .for_each(|rule| rule.rule.check_catalog(catalog, &mut rule.sink(None, wants_fixes, &mut findings)));
            (findings, confusion::rank(catalog, embedder, options))
        };
        let ((of_catalog, ranking), checked) = parallel::join(threads, check_whole, check_tools);
        let (mut scores, mut standings) = (Vec::new(), Vec::new());
        for (findings, score, standing) in checked {
            report.findings.extend(findings);
            scores.push(score);
            standings.push(standing);
        }
        report.findings.extend(of_catalog);
        let (verdicts, findings) = targets::request_findings(&self.targets, catalog, &standings);
        report.findings.extend(findings);
        let mut ranking = ranking?;
        report.findings.extend(ranking.findings(catalog, options, |a, b| self.ignores_pair(catalog, a, b)));
        ranking.report(catalog, options.top, report);
        let tokens = extras.tokenizer.map(|tokenizer| tokens::count(catalog, tokenizer));
        report.findings.extend(tokens.as_ref().and_then(|tokens| tokens.over_budget(&self.config)));
        let (score, grade) = score::total(scores.iter().copied());
        let (name, builtins) = (catalog.name.clone(), catalog.builtins.clone());
        report.catalogs.push(CatalogSummary { name, tools: scores.len(), builtins, score, grade, verdicts, tokens });
        Ok(scores)
    }

    /// A pair is ignored through either of its tools.
    fn ignores_pair(&self, catalog: &Catalog, a: usize, b: usize) -> bool {
        let covers = |ignore: &crate::config::Ignore, index: usize| {
            ignore.tool.is_some()
                && ignore.covers("confusable-pair", &catalog.name, Some(&catalog.tools[index].label()), "")
        };
        self.config.ignores.iter().any(|ignore| covers(ignore, a) || covers(ignore, b))
    }

    /// Names, filters, orders and locates the findings.
    fn finish(&self, catalogs: &[Catalog], report: &mut Report) {
        let findings = &mut report.findings;
        self.settle(findings);
        findings.sort_by_key(|finding| (finding.catalog_index, finding.tool_index));
        targets::drop_covered(findings);
        for finding in findings.iter_mut() {
            let Some(catalog) = catalogs.get(finding.catalog_index) else { continue };
            finding.catalog.clone_from(&catalog.name);
            let Some(tool) = finding.tool_index.and_then(|index| catalog.tools.get(index)) else { continue };
            finding.tool = Some(tool.label()).filter(|label| !label.is_empty());
            finding.location = Some(tool.locate(&finding.pointer));
            for related in &mut finding.related {
                let other = related.tool_index.and_then(|index| catalog.tools.get(index));
                related.tool = other.map(crate::Tool::label);
                related.location = Some(other.unwrap_or(tool).locate(&related.pointer));
            }
        }
        let mut used = vec![false; self.config.ignores.len()];
        ignore::apply(&self.config.ignores, findings, &mut used);
        // An entry for a tool that this run does not hold may serve another run.
        let applies = |entry: &crate::config::Ignore| {
            let holds = |pattern| {
                catalogs.iter().flat_map(|catalog| &catalog.tools).any(|tool| ignore::wildcard(pattern, &tool.label()))
            };
            let is_on = |id: &String| id != "confusable-pair" && self.rules.iter().any(|rule| rule.id == **id);
            entry.catalog.is_none() && entry.tool.as_deref().is_none_or(holds) && entry.rules.iter().all(is_on)
        };
        for (index, _) in
            self.config.ignores.iter().enumerate().filter(|(index, entry)| !used[*index] && applies(entry))
        {
            report.notes.push(format!("entry {} of [[ignores]] matched nothing", index + 1));
        }
    }
}
