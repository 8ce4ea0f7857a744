//! Chooses a threshold from pairs that are known to be confusable and known to be fine.

use serde::Serialize;

use crate::analysis::confusion::embedder::{Embedder, embed_checked, text_of};
use crate::analysis::confusion::wording;
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::language::phrase::unknown;
use crate::syntax::error::{Error, Result};
use crate::syntax::write::OUTPUT_VERSION;

#[derive(Debug, Clone, Serialize)]
pub struct Known {
    pub a: String,
    pub b: String,
    pub confusable: bool,
    pub similarity: f64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Calibration {
    pub version: u32,
    pub embedder: String,
    /// Midway between `lowest_confusable` and `highest_fine`. `None` if the two kinds of pair overlap.
    pub threshold: Option<f64>,
    pub lowest_confusable: f64,
    pub highest_fine: f64,
    /// By falling similarity.
    pub pairs: Vec<Known>,
}

pub fn calibrate(catalogs: &[Catalog], mut pairs: Vec<Known>, embedder: &dyn Embedder) -> Result<Calibration> {
    if pairs.iter().all(|pair| pair.confusable) || pairs.iter().all(|pair| !pair.confusable) {
        return Err(Error::new("give at least one confusable pair and one fine pair"));
    }
    let tools = || catalogs.iter().flat_map(|catalog| &catalog.tools);
    let text = |name: &String| {
        let mut placed = catalogs.iter().flat_map(|catalog| catalog.tools.iter().map(move |tool| (tool, catalog)));
        let found = placed.find(|(tool, _)| tool.name() == name || tool.label() == *name);
        found
            .map(|(tool, catalog)| text_of(tool.name(), &wording::parted(tool, catalog).own))
            .ok_or_else(|| Error::new(unknown("tool", name, tools().map(Tool::name))))
    };
    let texts = pairs.iter().flat_map(|pair| [&pair.a, &pair.b]).map(text).collect::<Result<Vec<_>>>()?;
    let vectors = embed_checked(embedder, &texts)?;
    for (pair, both) in pairs.iter_mut().zip(vectors.chunks(2)) {
        pair.similarity = both[0].cosine(&both[1]);
    }
    pairs.sort_by(|x, y| y.similarity.total_cmp(&x.similarity));
    let of = |confusable| pairs.iter().filter(move |pair| pair.confusable == confusable).map(|pair| pair.similarity);
    let lowest_confusable = of(true).fold(f64::MAX, f64::min);
    let highest_fine = of(false).fold(f64::MIN, f64::max);
    let shortest = [1e2, 1e3, 1e4, 1e6]
        .into_iter()
        .map(|scale| (lowest_confusable.midpoint(highest_fine) * scale).round() / scale);
    let threshold = shortest.into_iter().find(|&threshold| highest_fine < threshold && threshold <= lowest_confusable);
    Ok(Calibration {
        version: OUTPUT_VERSION,
        embedder: embedder.id(),
        threshold,
        lowest_confusable,
        highest_fine,
        pairs,
    })
}
