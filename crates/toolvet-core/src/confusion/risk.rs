//! The chance that real models mix a pair up: a logistic model of three signals, fitted by `bench/confusions.py`.

use foldhash::HashMap;
use serde::Serialize;

use super::neighbours::Nearest;
use super::{Candidate, rounded, terms};
use crate::json::Json;
use crate::text::words::{name_words, sentences, whole_matches};
use crate::{Tool, parallel};

struct Weights {
    bias: f64,
    overlap: f64,
    rivals: f64,
    similarity: f64,
}

const OFFLINE: Weights = Weights { bias: -3.6, overlap: 3.16, rivals: -0.59, similarity: 0.0 };
const SEMANTIC: Weights = Weights { bias: -3.88, overlap: 2.16, rivals: -0.52, similarity: 1.53 };
/// Chosen, not fitted: the data has next to no description that names another tool.
const GUIDED: f64 = -1.0;
const MOST_RIVALS: usize = 6;

/// What a pair's risk is made of.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[non_exhaustive]
pub struct Signals {
    /// The cosine of all that a request can match: names, descriptions and parameters. Words that much of the catalog
    /// shares count for less.
    pub overlap: f64,
    /// How many other tools overlap more with one of the two, on average. A wrong pick goes to those first.
    pub rivals: f64,
    /// Whether either description names the other tool.
    pub guided: bool,
}

impl Signals {
    fn risk(&self, similarity: f64, weights: &Weights) -> f64 {
        let odds = weights.bias
            + weights.overlap * self.overlap.sqrt()
            + weights.rivals * self.rivals.ln_1p()
            + weights.similarity * similarity
            + if self.guided { GUIDED } else { 0.0 };
        1.0 / (1.0 + (-odds).exp())
    }
}

/// The top-level parameters, through a `$ref` or one wrapper object.
pub(super) fn parameters(tool: &Tool) -> impl Iterator<Item = (&str, &Json)> {
    let root = tool.schema();
    let own = root.into_iter().flat_map(|root| root.entries_of("properties"));
    own.flat_map(move |(name, schema)| {
        let target = schema.text("$ref").and_then(|reference| root?.at(reference.strip_prefix('#')?)).unwrap_or(schema);
        std::iter::once((name, schema)).chain(target.entries_of("properties"))
    })
    .take(200)
}

/// What follows a description's first sentence.
fn later_sentences(tool: &Tool) -> impl Iterator<Item = &str> {
    sentences(tool.description()).take(200).skip(1).map(str::trim)
}

/// A later sentence that stands in three tools or more is boilerplate, and no request is about it.
fn profile(tool: &Tool, uses: &HashMap<&str, u32>) -> terms::Terms {
    let own = sentences(tool.description()).take(1).chain(later_sentences(tool).filter(|sentence| uses[sentence] < 3));
    let params = parameters(tool)
        .flat_map(|(name, schema)| [(name, 2.0), (schema.text("description").unwrap_or_default(), 0.5)]);
    terms::of_texts(own.map(|sentence| (sentence, 1.0)).chain([(tool.name(), 2.0)]).chain(params))
}

/// Whether `tool`'s description names `other`. A name that is one plain word must be in backticks.
pub(super) fn names(tool: &Tool, other: &Tool) -> bool {
    let (text, name) = (tool.description(), other.name());
    text.contains(name)
        && name != tool.name()
        && whole_matches(text, name).any(|at| name_words(name).nth(1).is_some() || text[..at].ends_with('`'))
}

/// Each pair of neighbours once, by falling risk. `a` and `b` index `tools`.
pub(super) fn candidates(tools: &[&Tool], nearest: &[Nearest], semantic: bool) -> Vec<Candidate> {
    let mut uses: HashMap<&str, u32> = HashMap::default();
    tools.iter().flat_map(|tool| later_sentences(tool)).for_each(|sentence| *uses.entry(sentence).or_default() += 1);
    let profiles = parallel::map(tools.len(), |index| profile(tools[index], &uses));
    let (mut rows, holders) = terms::numbered(profiles.iter());
    drop(profiles);
    // In a catalog of a few tools, a word that all of them share is still their topic and not boilerplate.
    // The logarithm is taken in double precision, since platforms round the single one differently.
    let rarity: Vec<f32> =
        holders.iter().map(|&holders| ((tools.len() as f64 + 30.0) / (f64::from(holders) + 1.0)).ln() as f32).collect();
    for row in &mut rows {
        row.iter_mut().for_each(|(term, weight)| *weight *= rarity[*term as usize]);
        terms::normalise(row);
    }
    let overlaps_of = |own: &mut Vec<f32>, index: usize| {
        rows[index].iter().for_each(|&(term, weight)| own[term as usize] = weight);
        let overlap =
            |other: u32| rows[other as usize].iter().map(|&(term, weight)| own[term as usize] * weight).sum::<f32>();
        let overlaps: Vec<f32> = nearest[index].list.iter().map(|&(other, _)| overlap(other)).collect();
        rows[index].iter().for_each(|&(term, _)| own[term as usize] = 0.0);
        overlaps
    };
    let overlaps = parallel::map_with(
        tools.len() >= parallel::WORTH_THREADS,
        tools.len(),
        || vec![0.0; holders.len()],
        overlaps_of,
    );
    let weights = if semantic { &SEMANTIC } else { &OFFLINE };
    let pairs_of = |a: usize| {
        let pair = |(&(b, similarity), &overlap): (&(u32, f32), &f32)| {
            let b = b as usize;
            if b < a && nearest[b].list.iter().any(|&(other, _)| other as usize == a) {
                return None;
            }
            let closer =
                |tool: usize| overlaps[tool].iter().filter(|&&other| other > overlap + 1e-5).count().min(MOST_RIVALS);
            let guided = names(tools[a], tools[b]) || names(tools[b], tools[a]);
            let signals =
                Signals { overlap: rounded(overlap.into()), rivals: (closer(a) + closer(b)) as f64 / 2.0, guided };
            let similarity = rounded(similarity.into());
            Some(Candidate {
                a: a.min(b),
                b: a.max(b),
                similarity,
                signals,
                risk: rounded(signals.risk(similarity, weights)),
                status: None,
            })
        };
        nearest[a].list.iter().zip(&overlaps[a]).filter_map(pair).collect::<Vec<_>>()
    };
    let mut candidates = parallel::map(tools.len(), pairs_of).concat();
    candidates.sort_unstable_by(|x, y| {
        y.risk.total_cmp(&x.risk).then(y.similarity.total_cmp(&x.similarity)).then((x.a, x.b).cmp(&(y.a, y.b)))
    });
    candidates
}
