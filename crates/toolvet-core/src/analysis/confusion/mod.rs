//! Which tools a model may mix up.
//!
//! An embedder gives each pair a similarity. Each tool's nearest neighbours then get a risk, from `risk`'s small model.

#[allow(missing_docs, reason = "only the front ends use it")]
pub mod calibrate;
pub(crate) mod draft;
pub mod embedder;
pub(crate) mod features;
pub(crate) mod groups;
pub mod neighbours;
mod overlap;
mod reasons;
pub(crate) mod risk;
mod shortlist;
pub(crate) mod terms;
pub(crate) mod wording;

use foldhash::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::confusion::embedder::{Embedder, embed_checked};
use crate::analysis::confusion::features::ToolFeatures;
use crate::analysis::confusion::neighbours::Nearest;
use crate::analysis::confusion::overlap::Profiles;
use crate::analysis::confusion::risk::Signals;
use crate::analysis::confusion::wording::Boilerplate;
use crate::analysis::parallel;
use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::syntax::error::Result;

/// A pair with at least this risk is worth pointing out to the catalog's author.
pub(crate) const NOTABLE_RISK: f64 = 0.2;
/// Up to this many tools, every pair gets a risk.
const ALL_PAIRS_UP_TO: usize = 64;
const NEIGHBOURS: usize = 6;
const MOST_NEIGHBOURS: usize = 64;

/// The search for tools that a model may mix up.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct PairOptions {
    /// How many pairs to report for each catalog. With 0 and no threshold, no search runs.
    pub top: usize,
    /// Pairs whose similarity reaches this fail the run.
    pub threshold: Option<f64>,
    /// Pairs within this much below the threshold are marked "watch".
    pub watch_band: f64,
    /// `builtin`, `minilm`, `mock`, `openai:MODEL`, or a folder that holds a model.
    pub embedder: Option<String>,
    /// The base URL for `openai:MODEL`.
    pub embedder_url: Option<String>,
    /// How many texts go in one request to `openai:MODEL`. The default is 64.
    pub embedder_batch: Option<std::num::NonZeroU16>,
}

impl Default for PairOptions {
    fn default() -> Self {
        Self { top: 10, threshold: None, watch_band: 0.05, embedder: None, embedder_url: None, embedder_batch: None }
    }
}

impl PairOptions {
    pub(crate) fn searches(&self) -> bool {
        self.top > 0 || self.threshold.is_some()
    }
}

/// Two tools that a model may mix up.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// The name of its catalog.
    pub catalog: String,
    /// The earlier tool in the catalog.
    pub a: String,
    /// The later tool.
    pub b: String,
    /// The cosine of the two tools' names and descriptions, less any guidance. `--threshold` applies to it.
    pub similarity: f64,
    /// The estimated chance that real models mix the pair up.
    pub risk: f64,
    /// Against the threshold, where one is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// What the risk is made of.
    pub signals: Signals,
    /// Why they may be mixed up.
    pub reasons: Vec<String>,
    /// A draft of the sentences to add. Empty if there is none to give.
    pub hint: String,
    /// Whether it is worth its author's time: it is near the threshold, or its risk is high and nothing guides the model.
    pub notable: bool,
    /// Its family's index in `Report::groups`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
}

/// Where a pair's similarity stands against the threshold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// At or over it.
    Confusable,
    /// Within the watch band under it.
    Watch,
}

/// Three or more near-twins.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// The name of its catalog.
    pub catalog: String,
    /// In the catalog's order.
    pub tools: Vec<String>,
    /// Why they may be mixed up. Each is true of all of them.
    pub reasons: Vec<String>,
    /// That of its riskiest pair.
    pub hint: String,
}

/// Two tools by their indexes in the catalog, `a` first.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) a: usize,
    pub(crate) b: usize,
    pub(crate) similarity: f64,
    signals: Signals,
    risk: f64,
    pub(crate) status: Option<Status>,
}

impl Candidate {
    fn are_twins(&self) -> bool {
        let signals = self.signals;
        let are_alike = signals.overlap >= 0.72 || (signals.overlap >= 0.55 && self.similarity >= 0.75);
        signals.identical || (are_alike && !signals.opposed && !signals.guided)
    }

    fn is_notable(&self) -> bool {
        self.status.is_some() || (self.risk >= NOTABLE_RISK && !self.signals.guided && !self.signals.opposed)
    }
}

#[derive(Default)]
pub(crate) struct Ranking {
    /// By falling risk.
    pub(crate) candidates: Vec<Candidate>,
    boilerplate: Boilerplate,
    /// Words that most of a large catalog has.
    common_stems: HashSet<u64>,
}

pub(crate) fn rank(catalog: &Catalog, embedder: &dyn Embedder, options: &PairOptions) -> Result<Ranking> {
    rank_features(catalog, &features(catalog), embedder, options)
}

fn features(catalog: &Catalog) -> Vec<ToolFeatures<'_>> {
    parallel::map(catalog.tools.len(), |index| ToolFeatures::of(&Subject::new(&catalog.tools[index], catalog)))
}

/// Ranks the pairs of a catalog. `features` must have an entry for each tool if the options ask for a search.
pub(crate) fn rank_features(
    catalog: &Catalog,
    features: &[ToolFeatures<'_>],
    embedder: &dyn Embedder,
    options: &PairOptions,
) -> Result<Ranking> {
    rank_with(catalog, features, embedder, options, None)
}

/// Ranks every pair that includes `tool`, however unlike the two tools are. A pair that `rank` also finds has the same
/// figures here as there.
pub(crate) fn rank_around(
    catalog: &Catalog,
    embedder: &dyn Embedder,
    options: &PairOptions,
    tool: usize,
) -> Result<Ranking> {
    let has_tool = |pair: &Candidate| pair.a == tool || pair.b == tool;
    let features = features(catalog);
    let near = rank_features(catalog, &features, embedder, options)?.candidates.into_iter().filter(has_tool);
    let near: HashMap<_, _> = near.map(|pair| ((pair.a, pair.b), pair)).collect();
    let mut ranking = rank_with(catalog, &features, embedder, options, Some(tool))?;
    ranking.candidates.retain(has_tool);
    for pair in &mut ranking.candidates {
        *pair = *near.get(&(pair.a, pair.b)).unwrap_or(pair);
    }
    ranking.candidates.sort_by(|x, y| y.risk.total_cmp(&x.risk));
    Ok(ranking)
}

/// Ranks the pairs. If `centre` is given, that tool is paired with every other tool, not only with its nearest ones.
fn rank_with(
    catalog: &Catalog,
    features: &[ToolFeatures<'_>],
    embedder: &dyn Embedder,
    options: &PairOptions,
    centre: Option<usize>,
) -> Result<Ranking> {
    if !options.searches() {
        return Ok(Ranking::default());
    }
    // In order of name, so that ties fall the same way however the catalog is ordered.
    let key = |index: &usize| {
        let tool = &catalog.tools[*index];
        (tool.name(), tool.server.as_ref().map(|server| &server.name), tool.namespace_name())
    };
    let copied = catalog.copied_tools();
    let mut members: Vec<usize> =
        (0..catalog.tools.len()).filter(|index| !key(index).0.is_empty() && !copied.contains(index)).collect();
    members.sort_by_cached_key(key);
    members.dedup_by(|a, b| key(a) == key(b));
    if members.len() < 2 {
        return Ok(Ranking::default());
    }
    let tools: Vec<_> = members.iter().map(|&index| &features[index]).collect();
    let centre = members.iter().position(|&index| Some(index) == centre);
    let (nearest, profiles) = parallel::join(
        tools.len() >= parallel::WORTH_THREADS,
        || nearest_of_each(&tools, embedder, options.top, centre),
        || Profiles::of(&tools),
    );
    let mut ranking = risk::rank(&tools, profiles, &nearest?, embedder.is_semantic());
    for candidate in &mut ranking.candidates {
        let a = members[candidate.a];
        let b = members[candidate.b];
        candidate.a = a.min(b);
        candidate.b = a.max(b);
        candidate.status = options.threshold.and_then(|threshold| match candidate.similarity {
            similarity if similarity >= threshold => Some(Status::Confusable),
            similarity => (similarity >= threshold - options.watch_band).then_some(Status::Watch),
        });
    }
    Ok(ranking)
}

fn nearest_of_each(
    tools: &[&ToolFeatures<'_>],
    embedder: &dyn Embedder,
    top: usize,
    centre: Option<usize>,
) -> Result<Vec<Nearest>> {
    let vectors = match embedder.is_builtin() {
        true => parallel::map(tools.len(), |index| tools[index].builtin_vector()),
        false => embed_checked(embedder, &parallel::map(tools.len(), |index| tools[index].text()))?,
    };
    let wanted = (2 * top.min(MOST_NEIGHBOURS * tools.len())).div_ceil(tools.len()).clamp(NEIGHBOURS, MOST_NEIGHBOURS);
    let mut nearest =
        neighbours::nearest(&vectors, if tools.len() <= ALL_PAIRS_UP_TO { tools.len() - 1 } else { wanted });
    if let Some(own) = centre {
        let others = vectors.iter().enumerate().filter(|&(other, _)| other != own);
        nearest[own].list = others.map(|(other, vector)| (other as u32, vectors[own].cosine(vector) as f32)).collect();
    }
    Ok(nearest)
}

impl Ranking {
    /// Adds the riskiest pairs to a report's, and their families to its groups.
    pub(crate) fn report(&self, catalog: &Catalog, top: usize, pairs: &mut Vec<Pair>, groups: &mut Vec<Group>) {
        let families = groups::families(catalog.tools.len(), self.candidates.iter().filter(|pair| pair.are_twins()));
        let mut family_of = vec![None; catalog.tools.len()];
        for (family, (_, members)) in families.iter().enumerate().filter(|(_, (_, members))| members.len() > 2) {
            for &index in members {
                family_of[index] = Some(family);
            }
        }
        let mut reported = vec![None; families.len()];
        for pair in self.candidates.iter().take(top) {
            let group = family_of[pair.a].filter(|_| family_of[pair.a] == family_of[pair.b]).map(|family| {
                *reported[family].get_or_insert_with(|| {
                    let members = &families[family].1;
                    let tools = members.iter().map(|&index| catalog.tools[index].label()).collect();
                    groups.push(Group {
                        catalog: catalog.name.clone(),
                        tools,
                        reasons: self.reasons(catalog, members),
                        hint: draft::hint(catalog, pair),
                    });
                    groups.len() - 1
                })
            });
            pairs.push(Pair {
                catalog: catalog.name.clone(),
                a: catalog.tools[pair.a].label(),
                b: catalog.tools[pair.b].label(),
                similarity: pair.similarity,
                risk: pair.risk,
                status: pair.status,
                signals: pair.signals,
                reasons: self.reasons(catalog, &[pair.a, pair.b]),
                hint: draft::hint(catalog, pair),
                notable: pair.is_notable(),
                group,
            });
        }
    }
}

/// Rounds to five decimals. Single-precision vectors are no more exact than that, and every platform agrees on the
/// result.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1e5).round() / 1e5 + 0.0
}
