//! The chance that real models mix a pair up: a logistic model of a few signals, fitted by `bench/confusions.py`.

use serde::Serialize;

use crate::analysis::confusion::features::ToolFeatures;
use crate::analysis::confusion::neighbours::Nearest;
use crate::analysis::confusion::overlap::Profiles;
use crate::analysis::confusion::{Candidate, Ranking, rounded};
use crate::analysis::parallel;
use crate::catalog::tool::Tool;

struct Weights {
    bias: f64,
    overlap: f64,
    rivals: f64,
    similarity: f64,
}

const OFFLINE: Weights = Weights { bias: -3.56, overlap: 3.11, rivals: -0.63, similarity: 0.0 };
const SEMANTIC: Weights = Weights { bias: -3.84, overlap: 2.13, rivals: -0.56, similarity: 1.5 };
/// The weight of the `guided` signal. It is chosen, not fitted, because almost no description in the data names another
/// tool.
const GUIDED: f64 = -1.0;
/// The weight of the `opposed` signal. It is also chosen: the data has only a few such pairs, and none was mixed up.
const OPPOSED: f64 = -1.5;
/// The weight of the `twins` signal, which is chosen too.
const TWINS: f64 = 1.5;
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
    /// Whether either description says when to use the other tool.
    pub guided: bool,
    /// Whether their names differ only in verbs that do different things, as a getter's and its setter's do, or
    /// just one of them deletes.
    pub opposed: bool,
    /// Whether their names differ by one letter, and their first sentences by one word.
    pub twins: bool,
    /// Whether they have the same description and schema, and are not opposed. The risk is then 1.
    pub identical: bool,
}

impl Signals {
    fn risk(&self, similarity: f64, weights: &Weights) -> f64 {
        if self.identical {
            return 1.0;
        }
        let odds = weights.bias
            + weights.overlap * self.overlap.sqrt()
            + weights.rivals * self.rivals.ln_1p()
            + weights.similarity * similarity
            + if self.guided { GUIDED } else { 0.0 }
            + if self.twins { TWINS } else { 0.0 }
            + if self.opposed { OPPOSED } else { 0.0 };
        1.0 / (1.0 + (-odds).exp())
    }
}

fn are_identical(a: &Tool, b: &Tool) -> bool {
    let text = a.description().trim();
    text == b.description().trim() && !text.is_empty() && a.schema() == b.schema() && a.unknown_parts().next().is_none()
}

/// Each pair of neighbours once, by falling risk. `a` and `b` index `tools`.
pub(super) fn rank(tools: &[&ToolFeatures<'_>], profiles: Profiles, nearest: &[Nearest], semantic: bool) -> Ranking {
    let overlaps = profiles.overlaps(nearest);
    let weights = if semantic { &SEMANTIC } else { &OFFLINE };
    let pairs_of = |a: usize| {
        let pair = |(&(b, similarity), &overlap): (&(u32, f32), &f32)| {
            let b = b as usize;
            if b < a && nearest[b].list.iter().any(|&(other, _)| other as usize == a) {
                return None;
            }
            let closer =
                |tool: usize| overlaps[tool].iter().filter(|&&other| other > overlap + 1e-5).count().min(MOST_RIVALS);
            let sends = |from: usize, to: usize| tools[from].parted.sends_to.contains(&tools[to].tool.name());
            let opposed = tools[a].act.as_ref().zip(tools[b].act.as_ref()).is_some_and(|(a, b)| a.opposes(b));
            let signals = Signals {
                overlap: rounded(overlap.into()),
                rivals: (closer(a) + closer(b)) as f64 / 2.0,
                guided: sends(a, b) || sends(b, a),
                opposed,
                twins: tools[a].is_twin_of(tools[b]),
                identical: !opposed && are_identical(tools[a].tool, tools[b].tool),
            };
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
    Ranking { candidates, boilerplate: profiles.boilerplate, common_stems: profiles.common_stems }
}
