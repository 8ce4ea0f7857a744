//! Which tools to rewrite.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::catalog::Catalog;
use crate::engine::linter::Linter;
use crate::language::phrase::{code_list, count};
use crate::trial::cases::Case;
use crate::trial::report::Confusion;
use crate::trial::round::{Asked, MissKind};

/// The fewest held-out requests that can show a significant gain. If five all improve, the chance of that being luck is
/// under 5%.
const LEAST_HELD_OUT: usize = 5;

/// What one rewrite is about: a pair that was mixed up, or one tool that was not picked when needed or was called when
/// no tool was needed.
pub(super) struct Subject {
    pub(super) tools: Vec<usize>,
    pub(super) labels: Vec<String>,
    pub(super) motive: String,
    /// Whether it was called where no tool was needed.
    attracts: bool,
}

impl Subject {
    fn has(&self, label: Option<&str>) -> bool {
        self.labels.iter().any(|own| Some(own.as_str()) == label)
    }

    pub(super) fn is_tested_by(&self, case: &Case) -> bool {
        self.has(case.expected()) || (self.attracts && case.expect.is_empty())
    }

    pub(super) fn is_touched_by(&self, asked: &Asked<'_>) -> bool {
        self.is_tested_by(asked.case) || asked.picks().any(|pick| self.has(pick.picked.as_deref()))
    }

    /// Why no rewrite of it could be proved.
    pub(super) fn shortfall(&self, held_out: &[&Case]) -> Option<String> {
        let own = held_out.iter().filter(|case| self.is_tested_by(case)).count();
        (own < LEAST_HELD_OUT).then(|| {
            format!(
                "too few requests to prove a rewrite of {}: it takes {LEAST_HELD_OUT} held-out ones, and there are {own}",
                code_list(&self.labels, 2)
            )
        })
    }
}

/// Chooses what to rewrite. The subjects with the most misses come first, and then those with the lowest score. No tool
/// is in two subjects.
///
/// A tool that was never missed is left alone whatever its score, because no request could show a gain.
pub(super) fn choose(linter: &Linter, catalog: &Catalog, confusions: &[Confusion]) -> Vec<Subject> {
    let known = catalog.tools.iter().enumerate().filter(|(_, tool)| !tool.has_unknown_in(&tool.pointer("description")));
    let indexes: HashMap<String, usize> = known.map(|(index, tool)| (tool.label(), index)).collect();
    let mut misses: BTreeMap<Vec<usize>, usize> = BTreeMap::new();
    let mut attracting = HashSet::default();
    for confusion in confusions {
        let named = [&confusion.expected, &confusion.picked].into_iter().flatten();
        let mut tools: Vec<usize> = named.filter_map(|label| indexes.get(label).copied()).collect();
        tools.sort_unstable();
        if confusion.kind == MissKind::UnwantedCall {
            attracting.extend(tools.iter().copied());
        }
        *misses.entry(tools).or_default() += confusion.count;
    }

    let scores = linter.check(std::slice::from_ref(catalog)).tool_scores;
    let mut ranked: Vec<(Vec<usize>, usize)> = misses.into_iter().collect();
    // A pair's weight includes the misses of each of its tools alone, so that it ranks before either of them.
    let alone = |tool: &usize| ranked.iter().find(|(tools, _)| tools == &[*tool]).map_or(0, |(_, misses)| *misses);
    let weight = |(tools, misses): &(Vec<usize>, usize)| {
        misses + if tools.len() > 1 { tools.iter().map(alone).sum() } else { 0 }
    };
    let weights: HashMap<Vec<usize>, usize> = ranked.iter().map(|entry| (entry.0.clone(), weight(entry))).collect();
    ranked.sort_by_key(|(tools, _)| (Reverse(weights[tools]), tools.iter().map(|&tool| scores[tool]).min()));

    let mut taken = HashSet::default();
    let mut subjects = Vec::new();
    for (tools, misses) in ranked {
        if tools.is_empty() || tools.iter().any(|tool| taken.contains(tool)) {
            continue;
        }
        taken.extend(tools.iter().copied());
        let what = if tools.len() > 1 { "mixed up" } else { "missed or wrongly called" };
        subjects.push(Subject {
            labels: tools.iter().map(|&tool| catalog.tools[tool].label()).collect(),
            motive: format!("{what} {}", count(misses, "time")),
            attracts: tools.iter().any(|tool| attracting.contains(tool)),
            tools,
        });
    }
    subjects
}
