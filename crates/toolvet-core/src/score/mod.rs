//! Each tool's score from 0 to 100, with every deduction.

mod checks;
mod prose;
mod rubric;

use foldhash::HashMap;
use serde::Serialize;

pub use self::checks::Category;
pub(crate) use self::rubric::{Rubric, is_snake_case};
use crate::config::Categories;
use crate::report::OUTPUT_VERSION;
use crate::{Catalog, Linter, Location, Subject, parallel};

/// It rises whenever the same tool would get other points.
const FORMULA: u32 = 1;

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Scores {
    pub version: u32,
    pub formula: u32,
    /// The mean of the tools' scores.
    pub score: u32,
    pub grade: char,
    /// What `score` would be with every scaffold rewritten.
    pub reachable: u32,
    pub weights: Categories,
    /// Worst first.
    pub tools: Vec<ToolScore>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ToolScore {
    pub name: String,
    pub catalog: String,
    /// Its place in its catalog, from 0.
    pub index: usize,
    pub score: u32,
    pub grade: char,
    pub reachable: u32,
    pub categories: Categories,
    /// Their points add up to 100 less the score.
    pub deductions: Vec<Deduction>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Deduction {
    /// Unique in a run, and the same in the next.
    pub id: String,
    pub check: &'static str,
    pub category: Category,
    pub points: u32,
    pub pointer: String,
    pub message: String,
    /// The change that earns the points back.
    pub fix: &'static str,
    pub location: Location,
}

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

impl Linter {
    pub fn score(&self, catalogs: &[Catalog]) -> Scores {
        let each = |catalog: &Catalog| {
            parallel::map(catalog.tools.len(), |index| {
                self.rubric.explain(&Subject::new(&catalog.tools[index], catalog), index)
            })
        };
        let mut tools: Vec<ToolScore> = catalogs.iter().flat_map(each).collect();
        let mut seen: HashMap<String, usize> = HashMap::default();
        for tool in &mut tools {
            // `#` is escaped so that no name can pass for another's repeat.
            let owner = format!("{}:{}", tool.catalog, tool.name).replace('#', "##");
            let repeat = seen.entry(owner.clone()).and_modify(|count| *count += 1).or_insert(1);
            let owner = if *repeat > 1 { format!("{owner}#{repeat}") } else { owner };
            tool.deductions.iter_mut().for_each(|deduction| deduction.id = format!("{owner}:{}", deduction.check));
        }
        tools.sort_by_key(|tool| tool.score);
        let (score, grade) = total(tools.iter().map(|tool| tool.score));
        let (reachable, _) = total(tools.iter().map(|tool| tool.reachable));
        Scores {
            version: OUTPUT_VERSION,
            formula: FORMULA,
            score,
            grade,
            reachable,
            weights: self.config.score.weights,
            tools,
        }
    }
}

impl Scores {
    /// The scores as `toolvet score --format json` prints them.
    pub fn to_json(&self) -> String {
        crate::json::write::to_json(self)
    }
}
