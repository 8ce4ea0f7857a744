//! The baseline of accepted findings. A finding is identified by rule, tool and place, so order and layout do not
//! matter.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::analysis::confusion::PairOptions;
use crate::catalog::Catalog;
use crate::catalog::agents::Agents;
use crate::engine::coverage::Coverage;
use crate::engine::linter::Linter;
use crate::engine::notes::Note;
use crate::engine::report::Report;
use crate::finding::meta::Needs;
use crate::finding::{Finding, Severity};
use crate::language::digest::digest;
use crate::language::mask::STARS;
use crate::language::wildcard::wildcard;
use crate::syntax::error::{Error, Result};
use crate::{profiles, rules};

const VERSION: u32 = 2;
const MOST_STALE_NOTES: usize = 20;

/// The content of a baseline file.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    findings: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    catalog: String,
    tool: Option<String>,
    rule: String,
    place: String,
    /// The digest of a text that a safety rule's finding rests on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// The highest severity that the entry accepts. An entry of version 1 has no severity, and no `text` either.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    severity: Option<Severity>,
    /// The lowest score that it accepts, for a tool that is under the minimum.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    score: Option<u32>,
}

impl Entry {
    fn is_of_version_1(&self) -> bool {
        self.severity.is_none()
    }

    /// Whether this is a version 1 entry for a safety rule. It stores no text, so it would accept any later attack at
    /// its place.
    fn must_be_written_again(&self) -> bool {
        self.is_of_version_1() && rules::find(&self.rule).is_some_and(|rule| rule.meta.finds_attacks)
    }

    /// The stored entries that would accept this entry's finding, with the closest match first.
    fn acceptable(&self) -> impl Iterator<Item = Self> {
        let as_grave = [Severity::Warn, Severity::Error].into_iter().filter(|&other| Some(other) >= self.severity);
        let as_low = || (0..=self.score.unwrap_or(0)).rev().map(|score| self.score.and(Some(score)));
        let of_version_1 = Self { text: None, severity: None, score: None, ..self.clone() };
        as_grave
            .flat_map(move |severity| {
                as_low().map(move |score| Self { severity: Some(severity), score, ..self.clone() })
            })
            .chain(Some(of_version_1).filter(|entry| !entry.must_be_written_again()))
    }
}

/// Normalises a catalog's path, so that it is the same however it was typed.
fn portable(catalog: &str) -> String {
    catalog.replace('\\', "/").trim_start_matches("./").into()
}

/// The current name of a catalog that a version 1 entry refers to. Version 1 stored the name as it was typed, with
/// stars in place of anything that looked secret.
fn name_since_version_1(stored: &str, catalogs: &[Catalog]) -> Option<String> {
    let is_meant = |catalog: &&Catalog| {
        let typed = portable(catalog.typed_name());
        typed == stored || (stored.contains(STARS) && wildcard(stored, &typed))
    };
    catalogs.iter().find(is_meant).map(|catalog| portable(&catalog.name))
}

fn with_its_first_agent(entry: Entry, agents: &Agents) -> Entry {
    let first = entry.tool.as_deref().and_then(|tool| agents.first_with(tool, &entry.catalog));
    Entry { catalog: first.map_or(entry.catalog, portable), ..entry }
}

/// The tools and places that identify a finding, apart from its catalog.
pub(crate) fn places(finding: &Finding) -> Vec<(Option<String>, String)> {
    let related = || finding.related.iter().filter(|related| !related.is_evidence);
    // A finding about several tools is identified by all of them, because which one it is reported on depends on their
    // order.
    let tools: BTreeSet<&String> = related().filter_map(|related| related.tool.as_ref()).chain(&finding.tool).collect();
    if tools.len() > 1 {
        return tools.into_iter().map(|tool| (Some(tool.clone()), String::new())).collect();
    }
    let own = related().filter(|related| related.tool.is_none()).map(|related| &related.pointer);
    let place = |pointer: &String| {
        // A list may be reordered too, so its indexes are left out.
        let keys = pointer.split('/').map(|key| if key.parse::<usize>().is_ok() { "*" } else { key });
        keys.collect::<Vec<_>>().join("/")
    };
    // For a limit on the whole request, the tool that exceeds it also depends on order, so the tool is left out.
    let tool = finding.tool.as_ref().filter(|_| finding.targets.is_empty() || !finding.pointer.is_empty());
    std::iter::once(&finding.pointer).chain(own).map(|pointer| (tool.cloned(), place(pointer))).collect()
}

/// A finding has an entry for each of its places and texts, so that a new one of either is a new finding.
fn entries(finding: &Finding) -> Vec<Entry> {
    let texts: Vec<Option<String>> = match &finding.grounds[..] {
        [] => vec![None],
        // Whitespace is normalised, so that rewrapping a sentence does not make its finding new.
        grounds => grounds
            .iter()
            .map(|text| Some(digest(&text.split_ascii_whitespace().collect::<Vec<_>>().join(" "))))
            .collect(),
    };
    let is_of_the_score = rules::find(&finding.rule).is_some_and(|rule| rule.meta.needs == Needs::LeastScore);
    let mut entries = Vec::new();
    for (tool, place) in places(finding) {
        entries.extend(texts.iter().map(|text| Entry {
            catalog: portable(&finding.catalog),
            tool: tool.clone(),
            rule: finding.rule.to_string(),
            place: place.clone(),
            text: text.clone(),
            severity: Some(finding.severity),
            score: finding.score.filter(|_| is_of_the_score).map(|score| score as u32),
        }));
    }
    entries
}

/// Text that stays the same for a finding while the file around it changes.
pub fn fingerprint(finding: &Finding) -> String {
    let (tool, place) = places(finding).into_iter().min().unwrap_or_default();
    [&portable(&finding.catalog), &tool.unwrap_or_default(), &*finding.rule, &place].join("\0")
}

impl Baseline {
    /// `name` is for error messages.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let baseline: Self =
            serde_json::from_str(text).map_err(|error| Error::new(format!("{name}: not a baseline: {error}")))?;
        if !(1..=VERSION).contains(&baseline.version) {
            return Err(Error::new(format!(
                "{name}: this release reads baselines up to version {VERSION}, not {}",
                baseline.version
            )));
        }
        Ok(baseline)
    }
}

impl Linter {
    /// A baseline that accepts the report's errors and warnings. It keeps the entries of `older` about anything that
    /// this run did not check.
    #[doc(hidden)]
    pub fn baseline(&self, catalogs: &[Catalog], report: &Report, older: &Baseline) -> Baseline {
        let gating = report.findings.iter().filter(|finding| finding.severity != Severity::Info);
        let mut findings: Vec<Entry> = gating.flat_map(entries).collect();
        let mut unmatched = UnmatchedEntries::of(older, catalogs);
        for entry in report.findings.iter().flat_map(entries) {
            unmatched.claim(&entry);
        }
        findings.extend(unmatched.sort_out(self, catalogs, &report.coverage).out_of_sight);
        findings.sort();
        Baseline { version: VERSION, findings }
    }

    /// What the targets that were not chosen would find. This is needed because an entry does not record its target.
    fn findings_of_other_targets(&self, catalogs: &[Catalog]) -> Vec<Finding> {
        let mut config = self.config.clone();
        config.targets = profiles::ids().map(String::from).filter(|id| !self.config.targets.contains(id)).collect();
        config.pairs = PairOptions { top: 0, ..PairOptions::default() };
        let mut findings = Linter::new(&config).map(|linter| linter.check(catalogs).findings).unwrap_or_default();
        findings.retain(|finding| !finding.targets.is_empty());
        findings
    }
}

/// A baseline's entries, each with how many more findings it accepts.
pub(super) struct UnmatchedEntries {
    counts: BTreeMap<Entry, usize>,
    agents: Agents,
}

/// The entries that no finding claimed.
#[derive(Default)]
struct Leftovers {
    /// Entries whose finding is fixed: the run checked for it and did not find it.
    stale: Vec<Entry>,
    /// Entries that may still hold: their catalog, rule or target did not run, or another finding superseded theirs.
    out_of_sight: Vec<Entry>,
}

impl UnmatchedEntries {
    pub(super) fn of(baseline: &Baseline, catalogs: &[Catalog]) -> Self {
        let mut new_names: BTreeMap<&str, Option<String>> = BTreeMap::new();
        let (mut counts, agents) = (BTreeMap::new(), Agents::of(catalogs));
        for stored in &baseline.findings {
            let mut entry = stored.clone();
            if stored.is_of_version_1() {
                let name =
                    new_names.entry(&stored.catalog).or_insert_with(|| name_since_version_1(&stored.catalog, catalogs));
                entry.catalog = name.clone().unwrap_or(entry.catalog);
            }
            *counts.entry(with_its_first_agent(entry, &agents)).or_default() += 1;
        }
        Self { counts, agents }
    }

    /// Uses up a stored entry that accepts the finding of `entry`. Returns whether there was one.
    fn claim(&mut self, entry: &Entry) -> bool {
        with_its_first_agent(entry.clone(), &self.agents).acceptable().any(|acceptable| {
            self.counts.get_mut(&acceptable).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        })
    }

    /// Takes the accepted places out of a finding. False if nothing new is left of it.
    pub(super) fn leaves_some_of(&mut self, finding: &mut Finding) -> bool {
        let is_new: Vec<bool> = entries(finding).iter().map(|entry| !self.claim(entry)).collect();
        if !finding.grounds.is_empty() || finding.related.iter().any(|related| related.tool_index.is_some()) {
            return is_new.contains(&true);
        }
        let mut is_new = is_new.into_iter();
        finding.keep_places(|_| is_new.next().unwrap_or(true))
    }

    fn left(&self) -> impl Iterator<Item = &Entry> {
        self.counts.iter().flat_map(|(entry, &left)| std::iter::repeat_n(entry, left))
    }

    fn sort_out(mut self, linter: &Linter, catalogs: &[Catalog], coverage: &Coverage) -> Leftovers {
        let indexes: BTreeMap<String, usize> =
            catalogs.iter().enumerate().map(|(index, catalog)| (portable(&catalog.name), index)).collect();
        let was_checked = |entry: &Entry| {
            indexes.get(&entry.catalog).is_some_and(|&catalog| coverage.ran(linter, &entry.rule, catalog))
        };
        let is_of_a_target =
            |entry: &Entry| linter.checks(&entry.rule).is_some_and(|rule| rule.meta.needs == Needs::Target);
        let of_other_targets = match self.left().any(|entry| was_checked(entry) && is_of_a_target(entry)) {
            true => linter.findings_of_other_targets(catalogs),
            false => Vec::new(),
        };

        let mut leftovers = Leftovers::default();
        let still_true = coverage.superseded.iter().chain(&of_other_targets).flat_map(entries);
        leftovers.out_of_sight.extend(still_true.filter(|entry| self.claim(entry)));
        for entry in self.left() {
            if was_checked(entry) {
                leftovers.stale.push(entry.clone());
            } else {
                leftovers.out_of_sight.push(entry.clone());
            }
        }
        leftovers
    }

    /// The notes to report about baseline entries that matched no finding.
    pub(super) fn notes(self, linter: &Linter, catalogs: &[Catalog], coverage: &Coverage) -> Vec<Note> {
        let checked: BTreeSet<String> = catalogs.iter().map(|catalog| portable(&catalog.name)).collect();
        if let Some(other) = self.counts.keys().next()
            && self.counts.keys().all(|entry| !checked.contains(&entry.catalog))
        {
            return vec![Note::ForeignBaseline(other.catalog.clone())];
        }
        let mut stale = self.sort_out(linter, catalogs, coverage).stale;
        stale.dedup();
        let outdated = stale.extract_if(.., |entry| entry.must_be_written_again()).count();
        let note = |entry: &Entry| Note::StaleEntry {
            rule: entry.rule.clone(),
            subject: entry.tool.as_ref().unwrap_or(&entry.catalog).clone(),
            place: entry.place.clone(),
        };
        let mut notes: Vec<Note> = stale.iter().take(MOST_STALE_NOTES).map(note).collect();
        notes.extend((!stale.is_empty()).then_some(Note::StaleEntries(stale.len())));
        notes.extend((outdated > 0).then_some(Note::OutdatedEntries(outdated)));
        notes
    }
}
