//! Which tools to rewrite.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use crate::catalog::Catalog;
use crate::engine::linter::Linter;
use crate::language::phrase::{code_list, count};
use crate::trial::cases::Case;
use crate::trial::improve::{NewDescription, Rewrite};
use crate::trial::report::{Confusion, MissKind};
use crate::trial::round::Asked;

/// The fewest held-out requests that can show a significant gain. If five all improve, the chance of that being luck is
/// under 5%.
const LEAST_HELD_OUT: usize = 5;
/// The fewest held-out requests that can show harm to a tool.
const LEAST_TO_COVER: usize = 2;

/// What one rewrite is about: a pair that was mixed up, or one tool that was not picked when needed or was called when
/// no tool was needed.
pub(super) struct Subject {
    /// The index of the catalog, and of the tools in it.
    pub(super) catalog: usize,
    pub(super) tools: Vec<usize>,
    pub(super) labels: Vec<String>,
    pub(super) motive: String,
    /// Whether it was called where no tool was needed.
    attracts: bool,
    /// The tools that a rewrite is most likely to take requests from.
    rivals: Vec<String>,
    /// How many misses it ranks by, and its lowest score.
    rank: (Reverse<usize>, Option<u32>),
}

impl Subject {
    fn has(&self, label: Option<&str>) -> bool {
        self.labels.iter().any(|own| Some(own.as_str()) == label)
    }

    pub(super) fn rewrite(&self, changes: Vec<NewDescription>) -> Rewrite {
        Rewrite { tools: self.labels.clone(), motive: self.motive.clone(), changes, evidence: None, reason: None }
    }

    pub(super) fn is_tested_by(&self, case: &Case) -> bool {
        self.has(case.expected()) || (self.attracts && case.expect.is_empty())
    }

    pub(super) fn is_touched_by(&self, asked: &Asked<'_>) -> bool {
        self.is_tested_by(asked.case) || asked.picks().any(|pick| self.has(pick.picked.as_deref()))
    }

    /// Why no rewrite of it could be proved.
    pub(super) fn shortfall(&self, held_out: &[&Case]) -> Option<String> {
        let uncovered: Vec<&String> =
            self.labels.iter().chain(&self.rivals).filter(|label| !is_covered(label, held_out)).collect();
        if !uncovered.is_empty() {
            return Some(format!(
                "no rewrite of {} was tried, since none could be shown to be harmless to {}: add three requests or more for each",
                code_list(&self.labels, 2),
                code_list(uncovered, 4)
            ));
        }
        let own = held_out.iter().filter(|case| self.is_tested_by(case)).count();
        (own < LEAST_HELD_OUT).then(|| {
            format!(
                "too few requests to prove a rewrite of {}: it takes {LEAST_HELD_OUT} held-out ones, and there are {own}",
                code_list(&self.labels, 2)
            )
        })
    }
}

pub(super) fn is_covered(label: &str, held_out: &[&Case]) -> bool {
    held_out.iter().filter(|case| case.expected() == Some(label)).count() >= LEAST_TO_COVER
}

/// Chooses what to rewrite. The subjects with the most misses come first, and then those with the lowest score. No tool
/// is in two subjects.
///
/// A tool that was never missed is left alone whatever its score, because no request could show a gain.
pub(super) fn choose(linter: &Linter, catalogs: &[Catalog], confusions: &[Confusion]) -> Vec<Subject> {
    let of_catalog = |(index, catalog)| {
        let own: Vec<&Confusion> = confusions.iter().filter(|confusion| confusion.catalog == index).collect();
        if own.is_empty() { Vec::new() } else { subjects_in(linter, index, catalog, &own) }
    };
    let mut subjects: Vec<Subject> = catalogs.iter().enumerate().flat_map(of_catalog).collect();
    subjects.sort_by_key(|subject| subject.rank);
    let mut taken = HashSet::default();
    subjects.retain(|subject| {
        let is_free = subject.labels.iter().all(|label| !taken.contains(label));
        taken.extend(subject.labels.iter().filter(|_| is_free).cloned());
        is_free
    });
    subjects
}

fn subjects_in(linter: &Linter, index: usize, catalog: &Catalog, confusions: &[&Confusion]) -> Vec<Subject> {
    let known = catalog.tools.iter().enumerate().filter(|(_, tool)| !tool.has_unknown_in(&tool.pointer("description")));
    let indexes: HashMap<String, usize> = known.map(|(index, tool)| (tool.label(), index)).collect();
    let mut misses: BTreeMap<Vec<usize>, usize> = BTreeMap::new();
    let mut attracting = HashSet::default();
    for confusion in confusions {
        let named = [&confusion.expected, &confusion.picked].into_iter().flatten();
        let mut tools: Vec<usize> = named.filter_map(|label| indexes.get(label).copied()).collect();
        tools.sort_unstable();
        if confusion.expected.is_none() {
            attracting.extend(tools.iter().copied());
        }
        *misses.entry(tools).or_default() += confusion.count;
    }

    let report = linter.check(std::slice::from_ref(catalog));
    let alike = report.pairs.iter().filter(|pair| pair.notable).map(|pair| [&pair.a, &pair.b]);
    let real_tools = confusions.iter().filter(|confusion| confusion.kind != MissKind::InventedName);
    let mixed_up = real_tools.filter_map(|confusion| Some([confusion.expected.as_ref()?, confusion.picked.as_ref()?]));
    let rivalries: Vec<[&String; 2]> = alike.chain(mixed_up).collect();
    let subject = |(tools, &times): (&Vec<usize>, &usize)| {
        let labels: Vec<String> = tools.iter().map(|&tool| catalog.tools[tool].label()).collect();
        let own_rivalries = rivalries.iter().filter(|pair| pair.iter().any(|label| labels.contains(label)));
        let rivals: BTreeSet<&String> =
            own_rivalries.flatten().copied().filter(|label| !labels.contains(label)).collect();
        // A pair's weight includes the misses of each of its tools alone, so that it ranks before either of them.
        let alone = tools.iter().filter(|_| tools.len() > 1).filter_map(|&tool| misses.get(&vec![tool])).sum::<usize>();
        let what = if tools.len() > 1 { "mixed up" } else { "missed or wrongly called" };
        Subject {
            catalog: index,
            tools: tools.clone(),
            motive: format!("{what} {}", count(times, "time")),
            attracts: tools.iter().any(|tool| attracting.contains(tool)),
            rivals: rivals.into_iter().cloned().collect(),
            rank: (Reverse(times + alone), tools.iter().map(|&tool| report.tool_scores[tool]).min()),
            labels,
        }
    };
    misses.iter().filter(|(tools, _)| !tools.is_empty()).map(subject).collect()
}
