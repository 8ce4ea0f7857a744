//! Each tool's score from 0 to 100, with every deduction.

pub(crate) mod charge;
pub(crate) mod checks;
mod cues;
mod definition;
mod description;
mod examples;
pub(crate) mod facts;
pub(crate) mod gains;
pub(crate) mod options;
mod prose;
pub mod reference;
pub(crate) mod rubric;
mod samples;
pub(crate) mod scorecard;

use foldhash::HashMap;
use serde::Serialize;

use crate::catalog::Catalog;
use crate::language::mask::Mask;
use crate::score::checks::Category;
use crate::score::gains::Gain;
use crate::score::options::Categories;
use crate::score::rubric::Tally;
use crate::syntax::source::Location;
use crate::syntax::write::{OUTPUT_VERSION, to_json};

/// The version of the scoring formula. Raise it whenever the same tool would get a different score.
const FORMULA: u32 = 3;

/// The scores of all the tools of a run.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Scores {
    /// The version of the JSON output.
    pub version: u32,
    /// The version of the formula.
    pub formula: u32,
    /// The mean of the tools' scores.
    pub score: u32,
    /// The score as a letter from A to F. A starts at 90, and each later letter starts ten points lower.
    pub grade: char,
    /// What `score` would be with every scaffold rewritten.
    pub reachable: u32,
    /// The most points in each category.
    pub weights: Categories,
    /// The changes that would earn most, first.
    pub gains: Vec<Gain>,
    /// Worst first.
    pub tools: Vec<ToolScore>,
}

/// One tool's score.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ToolScore {
    /// The tool's name.
    pub name: String,
    /// The name of its catalog.
    pub catalog: String,
    /// Its place in its catalog, from 0.
    pub index: usize,
    /// From 0 to 100.
    pub score: u32,
    /// The score as a letter from A to F. A starts at 90, and each later letter starts ten points lower.
    pub grade: char,
    /// What `score` would be with every scaffold rewritten.
    pub reachable: u32,
    /// The points earned in each category.
    pub categories: Categories,
    /// Their points add up to 100 less the score.
    pub deductions: Vec<Deduction>,
}

/// Points that a tool lost, and why.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Deduction {
    /// An id that is unique within a run, and stays the same in the next run.
    pub id: String,
    /// The id of what it failed.
    pub check: &'static str,
    /// Deductions that one change would earn back together share the same cause.
    pub cause: &'static str,
    /// Where the points are taken from.
    pub category: Category,
    /// How many.
    pub points: u32,
    /// A JSON Pointer within the tool's entry.
    pub pointer: String,
    /// What is lacking.
    pub message: String,
    /// The change that earns the points back.
    pub fix: &'static str,
    /// How such a change is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<String>,
    /// Where `pointer` is written.
    pub location: Location,
}

/// A score as a letter: A from 90, B from 80, C from 70, D from 60, and otherwise F.
pub fn grade(score: u32) -> char {
    [(90, 'A'), (80, 'B'), (70, 'C'), (60, 'D')]
        .into_iter()
        .find(|(least, _)| score >= *least)
        .map_or('F', |(_, grade)| grade)
}

pub(crate) fn total(scores: impl IntoIterator<Item = u32>) -> (u32, char) {
    let (sum, count) = scores.into_iter().fold((0, 0), |(sum, count), score| (sum + u64::from(score), count + 1));
    let mean = (sum + count / 2).checked_div(count).unwrap_or(0) as u32;
    (mean, grade(mean))
}

impl ToolScore {
    pub(crate) fn new(catalog: &Catalog, index: usize, now: Tally, reachable: &Tally) -> Self {
        let Tally { left: categories, mut deductions } = now;
        deductions.sort_by_key(|deduction| deduction.category as usize);
        Self {
            name: catalog.tools[index].label(),
            catalog: catalog.name.clone(),
            index,
            score: categories.sum(),
            grade: grade(categories.sum()),
            reachable: reachable.left.sum().max(categories.sum()),
            categories,
            deductions,
        }
    }
}

impl Scores {
    pub(crate) fn of(mut tools: Vec<ToolScore>, weights: Categories) -> Self {
        let mut seen: HashMap<String, usize> = HashMap::default();
        for tool in &mut tools {
            // `#` is doubled, so that a name with `#2` in it cannot be confused with the second tool of another name.
            let owner = format!("{}:{}", tool.catalog, tool.name).replace('#', "##");
            let repeat = seen.entry(owner.clone()).and_modify(|count| *count += 1).or_insert(1);
            let owner = if *repeat > 1 { format!("{owner}#{repeat}") } else { owner };
            for deduction in &mut tool.deductions {
                deduction.id = format!("{owner}:{}", deduction.check);
            }
        }
        tools.sort_by_key(|tool| tool.score);
        let (score, grade) = total(tools.iter().map(|tool| tool.score));
        let (reachable, _) = total(tools.iter().map(|tool| tool.reachable));
        Self {
            version: OUTPUT_VERSION,
            formula: FORMULA,
            score,
            grade,
            reachable,
            weights,
            gains: gains::across(&tools),
            tools,
        }
    }

    /// The scores of only the tools with one of these names.
    pub fn only(mut self, names: &[String]) -> Self {
        self.tools.retain(|tool| names.contains(&tool.name));
        Self::of(self.tools, self.weights)
    }

    /// Masks the catalogs' credentials in every message and sample, since those quote catalog text.
    pub(crate) fn hide(&mut self, mask: &Mask) {
        for deduction in self.tools.iter_mut().flat_map(|tool| &mut tool.deductions) {
            for text in std::iter::once(&mut deduction.message).chain(&mut deduction.sample) {
                *text = mask.hide(text).into_owned();
            }
        }
    }

    /// The scores as `toolvet score --format json` prints them.
    pub fn to_json(&self) -> String {
        to_json(self)
    }
}
