//! Accepted findings. They are known by rule, tool and place, so order and layout do not matter.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::text::phrase::count;
use crate::{Catalog, Error, Finding, Linter, Report, Result, Severity};

const VERSION: u32 = 1;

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
}

/// One path, however it was typed.
fn portable(catalog: &str) -> String {
    catalog.replace('\\', "/").trim_start_matches("./").into()
}

/// A finding about several places has an entry for each, so that a new place is a new finding.
fn entries(finding: &Finding) -> Vec<Entry> {
    let entry = |tool: Option<&String>, place: String| Entry {
        catalog: portable(&finding.catalog),
        tool: tool.cloned(),
        rule: finding.rule.to_string(),
        place,
    };
    // Which of two clashing tools comes first depends on their order.
    let tools: BTreeSet<&String> =
        finding.related.iter().filter_map(|related| related.tool.as_ref()).chain(&finding.tool).collect();
    if tools.len() > 1 {
        return tools.into_iter().map(|tool| entry(Some(tool), String::new())).collect();
    }
    let own = finding.related.iter().filter(|related| related.tool.is_none()).map(|related| &related.pointer);
    let place = |pointer: &String| {
        // A list may be reordered too, so its indexes are left out.
        let keys = pointer.split('/').map(|key| if key.parse::<usize>().is_ok() { "*" } else { key });
        keys.collect::<Vec<_>>().join("/")
    };
    // Which tool is past a limit on the whole request depends on order as well.
    let tool = finding.tool.as_ref().filter(|_| finding.targets.is_empty() || !finding.pointer.is_empty());
    std::iter::once(&finding.pointer).chain(own).map(|pointer| entry(tool, place(pointer))).collect()
}

/// Text that stays the same for a finding while the file around it changes.
pub fn fingerprint(finding: &Finding) -> String {
    let first = entries(finding).into_iter().min();
    first
        .map(|entry| [entry.catalog, entry.tool.unwrap_or_default(), entry.rule, entry.place].join("\0"))
        .unwrap_or_default()
}

impl Baseline {
    pub fn of(report: &Report) -> Self {
        let gating = report.findings.iter().filter(|finding| finding.severity != Severity::Info);
        let mut findings: Vec<Entry> = gating.flat_map(entries).collect();
        findings.sort();
        Self { version: VERSION, findings }
    }

    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let baseline: Self =
            serde_json::from_str(text).map_err(|error| Error::new(format!("{name}: not a baseline: {error}")))?;
        if baseline.version != VERSION {
            return Err(Error::new(format!(
                "{name}: this release reads baseline version {VERSION}, not {}",
                baseline.version
            )));
        }
        Ok(baseline)
    }

    /// Keeps what an older baseline says about the catalogs and rules that this run left out.
    pub fn keep_others(&mut self, older: Self, catalogs: &[Catalog], linter: &Linter) {
        let checked: BTreeSet<String> = catalogs.iter().map(|catalog| portable(&catalog.name)).collect();
        self.findings.extend(
            older.findings.into_iter().filter(|entry| !checked.contains(&entry.catalog) || linter.skips(&entry.rule)),
        );
        self.findings.sort();
    }

    pub(crate) fn apply(&self, catalogs: &[Catalog], linter: &Linter, report: &mut Report) {
        let mut unused: BTreeMap<&Entry, usize> = BTreeMap::new();
        self.findings.iter().for_each(|entry| *unused.entry(entry).or_default() += 1);
        let before = report.findings.len();
        report.findings.retain_mut(|finding| {
            let mut is_new =
                |entry: &Entry| unused.get_mut(entry).filter(|left| **left > 0).map(|left| *left -= 1).is_none();
            let mut new = entries(finding).iter().map(&mut is_new).collect::<Vec<_>>().into_iter();
            if finding.related.iter().any(|related| related.tool_index.is_some()) {
                return new.any(|is_new| is_new);
            }
            finding.keep_places(|_| new.next().unwrap_or(true))
        });
        report.summary.baselined = before - report.findings.len();
        let checked: BTreeSet<String> = catalogs.iter().map(|catalog| portable(&catalog.name)).collect();
        let stale: Vec<&Entry> = unused
            .into_iter()
            .filter(|(entry, left)| *left > 0 && checked.contains(&entry.catalog) && !linter.skips(&entry.rule))
            .map(|(entry, _)| entry)
            .collect();
        if let Some(other) =
            self.findings.first().filter(|_| self.findings.iter().all(|entry| !checked.contains(&entry.catalog)))
        {
            report.notes.push(format!(
                "the baseline has nothing for these catalogs; it names them as they were typed, such as {}",
                other.catalog
            ));
        }
        for entry in stale.iter().take(20) {
            let tool = entry.tool.as_deref().unwrap_or(&entry.catalog);
            report
                .notes
                .push(format!("stale baseline entry: {} on {tool} {}", entry.rule, entry.place).trim_end().into());
        }
        if !stale.is_empty() {
            report.notes.push(format!(
                "the baseline lists {} no longer found; --write-baseline drops them",
                count(stale.len(), "place")
            ));
        }
    }
}
