//! Runs rules, the score and the pair search over catalogs, and puts the report together.

use foldhash::HashSet;
use indexmap::IndexSet;

use crate::analysis::confusion::Ranking;
use crate::analysis::confusion::features::ToolFeatures;
use crate::analysis::credentials;
use crate::analysis::opinion::Opinion;
use crate::analysis::rule::{CatalogResults, Rule};
use crate::analysis::subject::Subject;
use crate::analysis::tokens::{self, Tokenizer};
use crate::analysis::{confusion, parallel};
use crate::catalog::Catalog;
use crate::catalog::client::Client;
use crate::catalog::unknown::{unfollowed_note, unknown_notes, unknown_parts};
use crate::engine::baseline::UnmatchedEntries;
use crate::engine::fix::program;
use crate::engine::linter::{Linter, check_tool};
use crate::engine::notes::Note;
use crate::engine::report::{CatalogSummary, Report};
use crate::engine::run::Run;
use crate::engine::selection::{Purpose, is_set_name};
use crate::engine::servers::{self, Learned};
use crate::engine::suppress::{Suppressor, label};
use crate::engine::tools::{self, Checked};
use crate::finding::meta::Concern;
use crate::finding::{Finding, Findings};
use crate::profiles::verdict::{client_limit, verdicts};
use crate::syntax::error::Result;
use crate::{rules, score};

/// The catalog that findings about unread sources are listed under.
const SOURCES: &str = "(sources)";

pub(super) fn report(run: &Run<'_>) -> Result<Report> {
    let mut check = Check {
        run,
        linter: run.linter,
        tokenizer: run.tokenizer.filter(|_| run.counts_tokens()),
        suppressor: Suppressor::new(run.linter, Purpose::Check),
        report: Report::empty(),
        of_shared_tools: HashSet::default(),
    };
    check.suppressor.unmatched = run.baseline.map(|baseline| UnmatchedEntries::of(baseline, run.catalogs));
    for (index, catalog) in run.catalogs.iter().enumerate() {
        check.check_catalog(index, catalog)?;
    }
    check.check_unread();
    Ok(check.finish())
}

impl Linter {
    /// The findings that say that part of these catalogs was not read, for the commands that report no findings.
    #[doc(hidden)]
    pub fn reading_findings(&self, catalogs: &[Catalog]) -> Vec<Finding> {
        let rules: Vec<_> = self.for_check.iter().filter(|rule| rule.meta.concern == Concern::Reading).collect();
        let mut all = Vec::new();
        for catalog in catalogs {
            let of_tool = |index: usize| {
                check_tool(rules.iter().copied(), &Subject::new(&catalog.tools[index], catalog), index, false)
            };
            let mut findings = parallel::map(catalog.tools.len(), of_tool).concat();
            for rule in &rules {
                rule.rule.check_catalog(catalog, &mut rule.sink(None, false, &mut findings));
            }
            label(&mut findings, &catalog.name, |tool| &catalog.tools[tool]);
            Suppressor::new(self, Purpose::Check).filter(catalog, &mut findings);
            all.extend(findings);
        }
        all
    }
}

/// A check in progress.
struct Check<'a> {
    run: &'a Run<'a>,
    linter: &'a Linter,
    /// `None` if no tokens are counted.
    tokenizer: Option<&'a dyn Tokenizer>,
    suppressor: Suppressor<'a>,
    report: Report,
    /// The findings so far on tools that several agents may have, each by its tool, rule, pointer and message.
    of_shared_tools: HashSet<((String, usize), [String; 4])>,
}

/// Calls `ask` on every rule and gathers the findings. It is for the rule methods that are not about a single tool.
fn ask_each(linter: &Linter, wants_fixes: bool, ask: impl Fn(&dyn Rule, &mut Findings<'_>)) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in &linter.for_run {
        ask(&*rule.rule, &mut rule.sink(None, wants_fixes, &mut findings));
    }
    findings
}

fn place_in(index: usize, catalog: &Catalog, findings: &mut Vec<Finding>) {
    for finding in findings.iter_mut() {
        // A custom rule may name a tool that is not there.
        finding.tool_index = finding.tool_index.filter(|&tool| tool < catalog.tools.len());
        finding.catalog_index = Some(index);
    }
    label(findings, &catalog.name, |tool| &catalog.tools[tool]);
}

fn locate(catalog: &Catalog, finding: &mut Finding) {
    if let Some(origin) = finding.instructions_index.and_then(|index| catalog.instructions[index].origin.as_ref()) {
        let (source, range) = origin.place("/description", finding.words.as_deref());
        finding.location = Some(source.locate(range));
    }
    let Some(own) = finding.tool_index else { return };
    let tool = &catalog.tools[own];
    finding.location = Some(tool.locate_words(&finding.pointer, finding.words.as_deref()));
    program::reword_help(tool, finding);
    for related in finding.related.iter_mut().filter(|related| related.location.is_none()) {
        related.location = Some(catalog.tools[related.tool_index.unwrap_or(own)].locate(&related.pointer));
    }
}

impl Check<'_> {
    fn check_catalog(&mut self, index: usize, catalog: &Catalog) -> Result<()> {
        let linter = self.linter;
        let wants_fixes = self.run.wants_fixes;
        let threads = catalog.tools.len() >= parallel::WORTH_THREADS;
        if threads {
            // One thread would build each of these when it first needs it, while the others wait.
            parallel::join(threads, || catalog.vocabulary(), || catalog.terms());
        }
        let (checked, of_catalog) = parallel::join(
            threads,
            || tools::check(linter, catalog, wants_fixes),
            || ask_each(linter, wants_fixes, |rule, findings| rule.check_catalog(catalog, findings)),
        );
        let Checked { mut findings, losses, tool_verdicts, credentials, features } = checked;
        let judge_tools = || {
            findings.extend(of_catalog);
            place_in(index, catalog, &mut findings);
            (linter.totals(catalog, &losses, &findings), verdicts(catalog, &tool_verdicts))
        };
        let (ranking, (scores, verdicts)) = parallel::join(threads, || self.add_pairs(catalog, features), judge_tools);
        let ranking = ranking?;

        for credential in credentials.into_iter().chain(credentials::in_instructions(catalog)) {
            self.report.mask.add(credential);
        }

        let tokens = self.tokenizer.map(|tokenizer| tokens::count(catalog, tokenizer));
        let opinions: Vec<&Opinion> =
            self.run.opinions.iter().filter(|(of, _)| *of == index).map(|(_, opinion)| opinion).collect();
        let results = CatalogResults {
            catalog,
            ranking: &ranking,
            scores: &scores,
            tokens: tokens.as_ref(),
            opinions: &opinions,
        };
        let mut of_results = ask_each(linter, wants_fixes, |rule, findings| rule.check_results(&results, findings));
        of_results.extend(opinions.iter().flat_map(|opinion| opinion.findings()).cloned());
        place_in(index, catalog, &mut of_results);
        findings.extend(of_results);
        self.report.coverage.note(&results);
        let earlier = self.report.findings.len();
        self.add_findings(catalog, findings);
        let client = catalog.client();
        let learned = Learned {
            scores: &scores,
            tool_verdicts: &tool_verdicts,
            findings: &self.report.findings[earlier..],
            tokenizer: self.tokenizer,
        };
        let servers = client.map(|client| servers::summaries(catalog, client, &learned)).unwrap_or_default();

        let (score, grade) = score::total(scores.iter().copied());
        self.report.tool_scores.extend(scores);
        self.report.catalogs.push(CatalogSummary {
            name: catalog.name.clone(),
            tools: catalog.tools.len(),
            builtins: catalog.builtins.clone(),
            score,
            grade,
            verdicts,
            tokens,
            client: client.map(Client::title),
            client_limit: client.and_then(|client| client_limit(catalog, client, &tool_verdicts)),
            servers,
        });
        Ok(())
    }

    fn add_pairs(&mut self, catalog: &Catalog, features: Vec<ToolFeatures<'_>>) -> Result<Ranking> {
        let options = &self.linter.config.pairs;
        let mut ranking = confusion::rank_features(catalog, &features, self.run.embedder, options)?;
        self.suppressor.filter_pairs(catalog, &mut ranking);
        ranking.report(catalog, options.top, &mut self.report.pairs, &mut self.report.groups);
        Ok(ranking)
    }

    fn add_findings(&mut self, catalog: &Catalog, mut findings: Vec<Finding>) {
        findings.sort_by_key(|finding| finding.tool_index);
        self.drop_repeats(catalog, &mut findings);
        self.suppressor.filter(catalog, &mut findings);
        parallel::for_each(&mut findings, |finding| locate(catalog, finding));
        self.report.findings.append(&mut findings);
    }

    /// A fault of a tool that several agents have is reported once, with the first of them.
    fn drop_repeats(&mut self, catalog: &Catalog, findings: &mut Vec<Finding>) {
        let key_of = |finding: &Finding| {
            let tool = &catalog.tools[finding.tool_index?];
            Some((
                tool.shared_place()?,
                [tool.name(), &finding.rule, &finding.pointer, &finding.message].map(String::from),
            ))
        };
        let mut new_keys = Vec::new();
        findings.retain(|finding| {
            let Some(key) = key_of(finding) else { return true };
            let is_new = !self.of_shared_tools.contains(&key);
            new_keys.extend(is_new.then_some(key));
            is_new
        });
        self.of_shared_tools.extend(new_keys);
    }

    fn check_unread(&mut self) {
        for cause in &self.run.unread {
            for finding in ask_each(self.linter, false, |rule, findings| rule.check_unread(cause, findings)) {
                self.report.findings.push(Finding { catalog: SOURCES.into(), ..finding });
            }
        }
    }

    fn finish(self) -> Report {
        let Self { run, linter, suppressor, mut report, .. } = self;
        let catalogs = run.catalogs;
        report.coverage.superseded = suppressor.superseded;
        let mut notes = idle_rules(linter, &report);
        for (index, ignore) in linter.config.ignores.iter().enumerate() {
            if ignore.is_blanket() {
                notes.push(Note::BlanketIgnore(index));
            } else if !suppressor.used_ignores[index] && ignore.is_tried_by(linter, catalogs) {
                notes.push(Note::UnusedIgnore(index));
            }
        }
        if let Some(unmatched) = suppressor.unmatched {
            notes.extend(unmatched.notes(linter, catalogs, &report.coverage));
        }
        report.notes = run.source_notes.to_vec();
        report.notes.extend(unknown_notes(catalogs));
        report.notes.extend(unfollowed_note(catalogs));
        report.unknown = unknown_parts(catalogs);
        report.doubts =
            catalogs.iter().flat_map(|catalog| catalog.doubts.clone()).collect::<IndexSet<_>>().into_iter().collect();
        report.summary.complete = run.unread.is_empty() && !catalogs.iter().any(Catalog::may_lack_tools);
        report.notes.extend(notes.iter().map(Note::to_string));
        report.summary.catalogs = catalogs.len();
        report.summary.tools = report.tool_scores.len();
        report.summary.baselined = suppressor.baselined;
        (report.summary.score, report.summary.grade) = score::total(report.tool_scores.iter().copied());
        let mut tools = catalogs.iter().flat_map(|catalog| &catalog.tools);
        let has_unknown_parts = tools.any(|tool| tool.unknown_parts().next().is_some());
        report.summary.count(&report.findings, linter.config.strict, has_unknown_parts);
        report.hide_credentials();
        report
    }
}

fn idle_rules(linter: &Linter, report: &Report) -> Vec<Note> {
    let named = linter.config.select.iter().filter(|id| !is_set_name(id) && !linter.config.ignore.contains(id));
    let idle = named.filter(|id| !report.coverage.ran_anywhere(linter, id));
    idle.map(|id| Note::IdleRule { id: id.clone(), needs: rules::find(id).map(|rule| rule.meta.needs) }).collect()
}
