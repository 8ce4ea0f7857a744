//! Finds near neighbours among very many sparse vectors, in time that is linear in their number.
//!
//! Two tools that are much alike share their rare words. So a vector's rarest terms pick a shortlist, and only that is
//! compared in full. The similarities are exact, but a neighbour that shares only common terms may be missed.

use crate::analysis::confusion::neighbours::Nearest;
use crate::analysis::confusion::terms::{self, Terms};
use crate::analysis::parallel;

/// How many holders of its terms are looked at for one vector.
const MOST_HOLDERS: usize = 2000;
/// How many are compared in full, for each neighbour that is wanted.
const SHORTLISTED: usize = 4;

/// Numbers, each with a weight: a vector's terms, or a term's holders.
type Weights = Vec<(u32, f32)>;

struct Index {
    rows: Vec<Weights>,
    holders: Vec<Weights>,
}

/// Both are all zeros between two searches.
struct Scratch {
    by_row: Vec<f32>,
    by_term: Vec<f32>,
}

pub(super) fn nearest<'a>(vectors: impl Iterator<Item = &'a Terms>, most: usize) -> Vec<Nearest> {
    let (rows, counts) = terms::numbered(vectors);
    let mut holders: Vec<Weights> = counts.iter().map(|&count| Vec::with_capacity(count as usize)).collect();
    for (row, terms) in rows.iter().enumerate() {
        for &(term, weight) in terms {
            holders[term as usize].push((row as u32, weight));
        }
    }
    let index = Index { rows, holders };
    let scratch = || Scratch { by_row: vec![0.0; index.rows.len()], by_term: vec![0.0; index.holders.len()] };
    parallel::map_with(true, index.rows.len(), scratch, |scratch, own| {
        let shortlist = index.shortlist(own, SHORTLISTED * most, &mut scratch.by_row);
        index.nearest_among(own, &shortlist, most, &mut scratch.by_term)
    })
}

impl Index {
    /// The rows that are most like this one in its rarest terms.
    fn shortlist(&self, own: usize, length: usize, sums: &mut [f32]) -> Nearest {
        let mut terms = self.rows[own].clone();
        terms.sort_by_key(|&(term, _)| self.holders[term as usize].len());
        let mut read: Vec<&[(u32, f32)]> = Vec::new();
        let mut allowance = MOST_HOLDERS;
        for (term, weight) in terms {
            let holders = window(&self.holders[term as usize], own, allowance);
            allowance -= holders.len();
            for &(other, theirs) in holders {
                sums[other as usize] += weight * theirs;
            }
            read.push(holders);
        }
        sums[own] = 0.0;
        let mut shortlist = Nearest::new(length);
        let mut floor = 0.0;
        for &(other, _) in read.into_iter().flatten() {
            let sum = std::mem::take(&mut sums[other as usize]);
            if sum > floor {
                shortlist.offer(other as usize, sum);
                floor = shortlist.floor().max(0.0);
            }
        }
        shortlist
    }

    fn nearest_among(&self, own: usize, shortlist: &Nearest, most: usize, weights: &mut [f32]) -> Nearest {
        for &(term, weight) in &self.rows[own] {
            weights[term as usize] = weight;
        }
        let mut nearest = Nearest::new(most);
        for &(other, _) in &shortlist.list {
            let products = self.rows[other as usize].iter().map(|&(term, theirs)| weights[term as usize] * theirs);
            nearest.offer(other as usize, products.sum());
        }
        for &(term, _) in &self.rows[own] {
            weights[term as usize] = 0.0;
        }
        nearest
    }
}

/// At most `length` holders, around this row. Rows are in order of name, so those are the likeliest.
fn window(holders: &[(u32, f32)], own: usize, length: usize) -> &[(u32, f32)] {
    let length = length.min(holders.len());
    let middle = holders.partition_point(|&(row, _)| (row as usize) < own);
    &holders[middle.saturating_sub(length / 2).min(holders.len() - length)..][..length]
}

#[cfg(test)]
mod tests {
    use super::nearest;
    use crate::analysis::confusion::embedder::{Builtin, Embedder, Shape};

    #[test]
    fn each_of_many_texts_finds_its_distant_twin_with_their_exact_similarity() {
        const TWINS: usize = 1500;
        let word =
            |number: usize| String::from_iter([1, 20, 400].map(|unit| char::from(b'b' + (number / unit % 20) as u8)));
        let text = |index: usize| format!("lists the orders of warehouse z{}z", word(index % TWINS));
        let vectors = Builtin.embed(&Vec::from_iter((0..2 * TWINS).map(text))).unwrap();
        let sparse =
            vectors.iter().filter_map(|one| if let Shape::Sparse(terms) = &one.0 { Some(terms) } else { None });
        let found = nearest(sparse, 3);
        assert_eq!(found.len(), 2 * TWINS);
        for (index, found) in found.iter().enumerate() {
            assert_eq!(found.list[0].0 as usize, (index + TWINS) % (2 * TWINS));
            for &(other, similarity) in &found.list {
                assert!((vectors[index].cosine(&vectors[other as usize]) - f64::from(similarity)).abs() < 1e-4);
            }
        }
    }
}
