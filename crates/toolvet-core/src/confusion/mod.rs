//! Which tools a model may mix up.
//!
//! An embedder gives each pair a similarity. Each tool's nearest neighbours then get a risk, from `risk`'s small model.

pub mod calibrate;
mod embedder;
mod explain;
mod groups;
pub mod neighbours;
pub mod picture;
mod risk;
mod terms;

use serde::Serialize;

pub(crate) use self::embedder::opened_name;
pub use self::embedder::{Builtin, Embedder, Mock, Vector, embed_checked, text_of};
pub use self::risk::Signals;
use crate::config::PairOptions;
use crate::text::phrase::code_list;
use crate::{Catalog, Finding, Report, Result, Severity, parallel};

/// Up to this many tools, every pair gets a risk.
const ALL_PAIRS_UP_TO: usize = 64;
const NEIGHBOURS: usize = 6;
const MOST_NEIGHBOURS: usize = 64;

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Pair {
    pub catalog: String,
    /// The earlier tool in the catalog.
    pub a: String,
    pub b: String,
    /// The cosine of the two tools' names and descriptions. `--threshold` applies to it.
    pub similarity: f64,
    /// The estimated chance that real models mix the pair up.
    pub risk: f64,
    /// Against the threshold, where one is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    pub signals: Signals,
    /// Why they may be mixed up.
    pub reasons: Vec<String>,
    /// What to make explicit.
    pub hint: String,
    /// Its family's index in `Report::groups`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Confusable,
    Watch,
}

/// Three or more near-twins.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Group {
    pub catalog: String,
    pub tools: Vec<String>,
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
    status: Option<Status>,
}

impl Candidate {
    fn are_twins(&self) -> bool {
        self.signals.overlap >= 0.72 || (self.signals.overlap >= 0.55 && self.similarity >= 0.75)
    }
}

/// Candidates by falling risk.
#[derive(Default)]
pub(crate) struct Ranking(pub(crate) Vec<Candidate>);

pub(crate) fn rank(catalog: &Catalog, embedder: &dyn Embedder, options: &PairOptions) -> Result<Ranking> {
    if options.top == 0 && options.threshold.is_none() {
        return Ok(Ranking::default());
    }
    // In order of name, so that ties fall the same way however the catalog is ordered.
    let key = |index: &usize| {
        (catalog.tools[*index].name(), catalog.tools[*index].server.as_ref().map(|server| &server.name))
    };
    let mut members: Vec<usize> = (0..catalog.tools.len()).filter(|index| !key(index).0.is_empty()).collect();
    members.sort_by_cached_key(key);
    members.dedup_by(|a, b| key(a) == key(b));
    if members.len() < 2 {
        return Ok(Ranking::default());
    }
    let tools: Vec<_> = members.iter().map(|&index| &catalog.tools[index]).collect();
    let texts = parallel::map(tools.len(), |index| text_of(tools[index].name(), tools[index].description()));
    let vectors = embed_checked(embedder, &texts)?;
    let wanted =
        (2 * options.top.min(MOST_NEIGHBOURS * tools.len())).div_ceil(tools.len()).clamp(NEIGHBOURS, MOST_NEIGHBOURS);
    let nearest = neighbours::nearest(&vectors, if tools.len() <= ALL_PAIRS_UP_TO { tools.len() - 1 } else { wanted });
    let mut candidates = risk::candidates(&tools, &nearest, embedder.is_semantic());
    for candidate in &mut candidates {
        let (a, b) = (members[candidate.a], members[candidate.b]);
        (candidate.a, candidate.b) = (a.min(b), a.max(b));
        candidate.status = options.threshold.and_then(|threshold| match candidate.similarity {
            similarity if similarity >= threshold => Some(Status::Confusable),
            similarity => (similarity >= threshold - options.watch_band).then_some(Status::Watch),
        });
    }
    Ok(Ranking(candidates))
}

impl Ranking {
    /// Drops ignored pairs, then gives one finding for each family at the threshold and for each watched pair.
    pub(crate) fn findings(
        &mut self,
        catalog: &Catalog,
        options: &PairOptions,
        ignored: impl Fn(usize, usize) -> bool,
    ) -> Vec<Finding> {
        self.0.retain(|pair| !ignored(pair.a, pair.b));
        let Some(threshold) = options.threshold else { return Vec::new() };
        let with = |status| self.0.iter().filter(move |pair| pair.status == Some(status));
        let families = groups::families(catalog.tools.len(), with(Status::Confusable))
            .into_iter()
            .map(|family| (family, Severity::Error, "at or over"));
        let watched = with(Status::Watch)
            .take(options.top.max(10))
            .map(|pair| ((*pair, vec![pair.a, pair.b]), Severity::Info, "just under"));
        let finding = |((pair, members), severity, side): ((Candidate, Vec<usize>), Severity, &str)| {
            let names = code_list(members.iter().map(|&index| catalog.tools[index].label()), 6);
            let message =
                format!("{names} are alike: similarity {:.2}, {side} the threshold of {threshold}", pair.similarity);
            let mut finding = Finding::new("confusable-pair", severity, message);
            finding.on_tool(members[0]).help(explain::hint(catalog, &pair, &members));
            for &index in &members[1..] {
                finding.also_in(index, catalog.tools[index].pointer("name"), "alike");
            }
            (finding.pointer, finding.score) = (catalog.tools[members[0]].pointer("name"), Some(pair.similarity));
            finding
        };
        families.chain(watched).map(finding).collect()
    }

    pub(crate) fn report(&self, catalog: &Catalog, top: usize, report: &mut Report) {
        let families = groups::families(catalog.tools.len(), self.0.iter().filter(|pair| pair.are_twins()));
        let mut family_of = vec![None; catalog.tools.len()];
        families.iter().enumerate().filter(|(_, (_, members))| members.len() > 2).for_each(|(family, (_, members))| {
            members.iter().for_each(|&index| family_of[index] = Some(family));
        });
        let mut reported = vec![None; families.len()];
        for pair in self.0.iter().take(top) {
            let group = family_of[pair.a].filter(|_| family_of[pair.a] == family_of[pair.b]).map(|family| {
                *reported[family].get_or_insert_with(|| {
                    let members = &families[family].1;
                    let tools = members.iter().map(|&index| catalog.tools[index].label()).collect();
                    report.groups.push(Group {
                        catalog: catalog.name.clone(),
                        tools,
                        hint: explain::hint(catalog, pair, members),
                    });
                    report.groups.len() - 1
                })
            });
            report.pairs.push(Pair {
                catalog: catalog.name.clone(),
                a: catalog.tools[pair.a].label(),
                b: catalog.tools[pair.b].label(),
                similarity: pair.similarity,
                risk: pair.risk,
                status: pair.status,
                signals: pair.signals,
                reasons: explain::reasons(catalog, pair),
                hint: explain::hint(catalog, pair, &[pair.a, pair.b]),
                group,
            });
        }
    }
}

/// Five decimals: all that single-precision vectors can tell, and the same on every platform.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1e5).round() / 1e5 + 0.0
}
