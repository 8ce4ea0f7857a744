//! Finds the nearest neighbours of each vector. Its memory is linear in the number of vectors, and it is exact except for
//! very many sparse ones.

use std::sync::Mutex;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, Axis, s};

use crate::analysis::confusion::embedder::{Shape, Vector};
use crate::analysis::confusion::{shortlist, terms};
use crate::analysis::parallel;

const LANES: usize = 32;
/// Comparing each vector with all others takes time that grows with the square of their number.
const MOST_SEARCHED_EXACTLY: usize = 10_000;

/// One vector's neighbours, nearest first. If two are equally similar, the one with the lower index wins.
#[derive(Clone)]
pub struct Nearest {
    /// Each neighbour's index and similarity.
    pub list: Vec<(u32, f32)>,
    most: usize,
}

impl Nearest {
    pub(super) fn new(most: usize) -> Self {
        Self { list: Vec::with_capacity(most + 1), most }
    }

    pub(super) fn floor(&self) -> f32 {
        if self.list.len() < self.most { f32::MIN } else { self.list[self.most - 1].1 }
    }

    pub(super) fn offer(&mut self, index: usize, similarity: f32) {
        let at = self
            .list
            .partition_point(|&(other, score)| score > similarity || (score == similarity && (other as usize) < index));
        if at < self.most {
            self.list.insert(at, (index as u32, similarity));
            self.list.truncate(self.most);
        }
    }

    /// Considers the vectors from index `first` on as neighbours. Most similarities are too low to enter the list, so
    /// each chunk is tested as a whole first. `reached` is a similarity that enough of them are known to have.
    fn offer_all(&mut self, first: usize, similarities: &[f32], own: usize, reached: f32) {
        let mut floor = self.floor();
        for (chunk, scores) in similarities.chunks(LANES).enumerate() {
            let start = first + chunk * LANES;
            // A score that ties with the last neighbour replaces it only if its index is lower.
            let ties_can_win = self.list.last().is_none_or(|&(last, _)| start < last as usize);
            let least = reached.max(if ties_can_win { floor } else { floor.next_up() });
            if scores.iter().fold(false, |any, &score| any | (score >= least)) {
                for (lane, &score) in
                    scores.iter().enumerate().filter(|&(lane, &score)| score >= least && start + lane != own)
                {
                    self.offer(start + lane, score);
                }
                floor = self.floor();
            }
        }
    }
}

/// A value that at least `count` of the similarities reach. Using it as the first cut-off avoids inserting many
/// neighbours that would be dropped again.
fn reached_by(count: usize, similarities: &[f32]) -> f32 {
    const MOST_CHUNKS: usize = 64;
    let mut highest = [f32::MIN; LANES];
    for chunk in similarities.as_chunks::<LANES>().0.iter().take(MOST_CHUNKS) {
        for (best, &score) in highest.iter_mut().zip(chunk) {
            *best = if score > *best { score } else { *best };
        }
    }
    LANES.checked_sub(count).map_or(f32::MIN, |lower| *highest.select_nth_unstable_by(lower, f32::total_cmp).1)
}

/// For each vector, up to `most` others.
pub fn nearest(vectors: &[Vector], most: usize) -> Vec<Nearest> {
    let sparse =
        vectors.iter().filter_map(|vector| if let Shape::Sparse(terms) = &vector.0 { Some(terms) } else { None });
    match sparse.clone().count() {
        count if count < vectors.len() => by_blocks(vectors, most),
        ..=MOST_SEARCHED_EXACTLY => by_postings(sparse, most),
        _ => shortlist::nearest(sparse, most),
    }
}

/// The rows that hold a term. A common term is kept as a whole column, which adds with vector instructions.
enum Column {
    Few(Vec<(u32, f32)>),
    Many(Vec<f32>),
}

fn by_postings<'a>(vectors: impl Iterator<Item = &'a terms::Terms>, most: usize) -> Vec<Nearest> {
    let (rows, holders) = terms::numbered(vectors);
    let count = rows.len();
    let column = |&holders: &u32| {
        if holders as usize * 6 > count {
            Column::Many(vec![0.0; count])
        } else {
            Column::Few(Vec::with_capacity(holders as usize))
        }
    };
    let mut columns: Vec<Column> = holders.iter().map(column).collect();
    for (index, row) in rows.iter().enumerate() {
        for &(term, weight) in row {
            match &mut columns[term as usize] {
                Column::Few(postings) => postings.push((index as u32, weight)),
                Column::Many(weights) => weights[index] = weight,
            }
        }
    }
    let row = |sums: &mut Vec<f32>, index: usize| {
        sums.fill(0.0);
        for &(term, weight) in &rows[index] {
            match &columns[term as usize] {
                Column::Few(postings) => {
                    for &(other, theirs) in postings {
                        sums[other as usize] += weight * theirs;
                    }
                }
                Column::Many(weights) => {
                    for (sum, theirs) in sums.iter_mut().zip(weights) {
                        *sum += weight * theirs;
                    }
                }
            }
        }
        let mut nearest = Nearest::new(most);
        nearest.offer_all(0, sums, index, reached_by(most + 1, sums));
        nearest
    };
    parallel::map_with(count >= parallel::WORTH_THREADS, count, || vec![0.0; count], row)
}

/// A matrix product in square blocks. It is symmetric, so each block serves both its rows and its columns.
fn by_blocks(vectors: &[Vector], most: usize) -> Vec<Nearest> {
    const SIDE: usize = 384;
    let count = vectors.len();
    let dimensions = vectors[0].values().len();
    let matrix = Array2::from_shape_fn((count, dimensions), |(row, column)| vectors[row].values()[column]);
    let bands: Vec<_> = matrix.axis_chunks_iter(Axis(0), SIDE).collect();
    let results: Vec<_> = bands.iter().map(|band| Mutex::new(vec![Nearest::new(most); band.nrows()])).collect();
    let blocks: Vec<_> = (0..bands.len()).flat_map(|row| (row..bands.len()).map(move |column| (row, column))).collect();
    let lock = |band: usize| results[band].lock().expect("no holder panics");
    let block = |scratch: &mut Array2<f32>, index: usize| {
        let (down, across) = blocks[index];
        let mut product = scratch.slice_mut(s![..bands[down].nrows(), ..bands[across].nrows()]);
        general_mat_mul(1.0, &bands[down], &bands[across].t(), 0.0, &mut product);
        let rows = || product.rows().into_iter().filter_map(|row| row.to_slice()).enumerate();
        for (nearest, (row, scores)) in lock(down).iter_mut().zip(rows()) {
            nearest.offer_all(across * SIDE, scores, down * SIDE + row, f32::MIN);
        }
        if down != across {
            let mut columns = lock(across);
            let mut floors: Vec<f32> = columns.iter().map(Nearest::floor).collect();
            for (row, scores) in rows() {
                if scores.iter().zip(&floors).fold(false, |any, (score, floor)| any | (score >= floor)) {
                    for ((nearest, floor), &score) in
                        columns.iter_mut().zip(&mut floors).zip(scores).filter(|((_, floor), score)| **score >= **floor)
                    {
                        nearest.offer(down * SIDE + row, score);
                        *floor = nearest.floor();
                    }
                }
            }
        }
    };
    parallel::map_with(blocks.len() > 1, blocks.len(), || Array2::zeros((SIDE, SIDE)), block);
    results.into_iter().flat_map(|band| band.into_inner().expect("no holder panics")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::confusion::embedder::{Builtin, Embedder, Mock};

    #[test]
    fn both_searches_agree_with_comparing_every_pair() {
        let topics =
            ["order", "invoice", "user", "ticket", "branch", "file", "label", "alert", "cart", "page", "queue"];
        let texts: Vec<String> =
            (0..900).map(|n| format!("{} {} w{} q{}", topics[n % 11], topics[n * n % 7], n % 89, n % 13)).collect();
        for embedder in [&Builtin as &dyn Embedder, &Mock] {
            let vectors = embedder.embed(&texts).unwrap();
            for (index, found) in nearest(&vectors, 5).iter().enumerate().step_by(37) {
                let mut all: Vec<f64> = (0..900)
                    .filter(|&other| other != index)
                    .map(|other| vectors[index].cosine(&vectors[other]))
                    .collect();
                all.sort_by(|a, b| b.total_cmp(a));
                assert_eq!(found.list.len(), 5);
                for (&(other, score), wanted) in found.list.iter().zip(all) {
                    assert!((f64::from(score) - wanted).abs() < 1e-4 && other as usize != index);
                    assert!((vectors[index].cosine(&vectors[other as usize]) - wanted).abs() < 1e-4);
                }
            }
        }
    }
}
