//! How far two tools overlap in all that a request can match, with each word weighed by its rarity in the catalog.

use foldhash::HashSet;

use crate::analysis::confusion::features::ToolFeatures;
use crate::analysis::confusion::neighbours::Nearest;
use crate::analysis::confusion::terms;
use crate::analysis::confusion::wording::Boilerplate;
use crate::analysis::parallel;

/// Words count as common only in a catalog with this many tools. In a smaller one, a word that most tools share is
/// still their topic.
const COMMON_FROM_TOOLS: usize = 6;

pub(super) struct Profiles {
    /// For each tool, the number and the weight of each of its stems. Each row is scaled to length one.
    rows: Vec<Vec<(u32, f32)>>,
    stem_count: usize,
    pub(super) boilerplate: Boilerplate,
    /// Words that most of a large catalog has.
    pub(super) common_stems: HashSet<u64>,
}

impl Profiles {
    pub(super) fn of(tools: &[&ToolFeatures<'_>]) -> Self {
        let boilerplate = Boilerplate::of(tools.iter().flat_map(|tool| tool.sentences().skip(1)));
        let profiles = parallel::map(tools.len(), |index| tools[index].profile(&boilerplate));
        let (mut rows, holders) = terms::numbered(profiles.iter());
        let is_common =
            |number: u32| tools.len() >= COMMON_FROM_TOOLS && 2 * holders[number as usize] as usize > tools.len();
        let numbered_stems = profiles.iter().flatten().zip(rows.iter().flatten());
        let common_stems =
            numbered_stems.filter(|(_, (number, _))| is_common(*number)).map(|((stem, _), _)| *stem).collect();
        // In a catalog of a few tools, a word that all of them share is still their topic and not boilerplate.
        // The logarithm is taken in double precision, since platforms round the single one differently.
        let rarity: Vec<f32> = holders
            .iter()
            .map(|&holders| ((tools.len() as f64 + 30.0) / (f64::from(holders) + 1.0)).ln() as f32)
            .collect();
        for row in &mut rows {
            for (term, weight) in row.iter_mut() {
                *weight *= rarity[*term as usize];
            }
            terms::normalise(row);
        }
        Self { rows, stem_count: holders.len(), boilerplate, common_stems }
    }

    /// For each tool, its overlap with each of its nearest.
    pub(super) fn overlaps(&self, nearest: &[Nearest]) -> Vec<Vec<f32>> {
        let rows = &self.rows;
        let overlaps_of = |own: &mut Vec<f32>, index: usize| {
            for &(term, weight) in &rows[index] {
                own[term as usize] = weight;
            }
            let overlap = |other: u32| {
                rows[other as usize].iter().map(|&(term, weight)| own[term as usize] * weight).sum::<f32>()
            };
            let overlaps: Vec<f32> = nearest[index].list.iter().map(|&(other, _)| overlap(other)).collect();
            for &(term, _) in &rows[index] {
                own[term as usize] = 0.0;
            }
            overlaps
        };
        parallel::map_with(
            rows.len() >= parallel::WORTH_THREADS,
            rows.len(),
            || vec![0.0; self.stem_count],
            overlaps_of,
        )
    }
}
