//! The pairs of a catalog or of one tool, with what it takes to compare the two.

use foldhash::HashSet;
use serde::Serialize;

use crate::analysis::confusion::{self, Group, Pair, PairOptions};
use crate::analysis::credentials::credential_mask;
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::engine::run::Run;
use crate::engine::selection::Purpose;
use crate::engine::suppress::Suppressor;
use crate::syntax::error::Result;
use crate::syntax::sanitize::excerpt;
use crate::syntax::source::Location;

const MOST_CHARACTERS: usize = 3000;

#[derive(Serialize)]
pub(super) struct PairList {
    /// The tool whose pairs these are, or `None` for the pairs of the whole catalog.
    tool: Option<String>,
    /// The riskiest first.
    pairs: Vec<Pair>,
    /// How many were ranked.
    total: usize,
    groups: Vec<Group>,
    /// Details of the tools in `pairs` and `groups`.
    profiles: Vec<Profile>,
    /// The names of all the catalog's tools.
    names: Vec<String>,
}

#[derive(Serialize)]
struct Profile {
    name: String,
    description: String,
    params: Vec<String>,
    location: Location,
}

/// The `kept` pairs are listed however low they rank, so that a pair stays in view while the user mends it.
pub(super) fn list(
    run: &Run<'_>,
    catalog: &Catalog,
    tool: Option<&str>,
    most: usize,
    kept: &[[String; 2]],
) -> Result<PairList> {
    let names: Vec<String> = catalog.tools.iter().map(Tool::label).collect();
    let chosen = &run.linter.config.pairs;
    let options = PairOptions { top: chosen.top.max(1), ..chosen.clone() };
    let around = names.iter().position(|name| Some(name.as_str()) == tool);
    let mut ranking = match around {
        Some(index) => confusion::rank_around(catalog, run.embedder, &options, index)?,
        None => confusion::rank(catalog, run.embedder, &options)?,
    };
    Suppressor::new(run.linter, Purpose::Check).filter_pairs(catalog, &mut ranking);
    let mut pairs = Vec::new();
    let mut groups = Vec::new();
    ranking.report(catalog, most, &mut pairs, &mut groups);
    for [a, b] in kept {
        let is_listed = pairs.iter().any(|pair| (&pair.a, &pair.b) == (a, b));
        let Some(index) = names.iter().position(|name| name == a).filter(|_| !is_listed) else { continue };
        let mut of_one = confusion::rank_around(catalog, run.embedder, &options, index)?;
        of_one.candidates.retain(|pair| names[pair.b] == *b);
        of_one.report(catalog, 1, &mut pairs, &mut groups);
    }

    let mask = credential_mask(std::slice::from_ref(catalog));
    let of_pairs = pairs.iter_mut().flat_map(|pair| pair.reasons.iter_mut().chain([&mut pair.hint]));
    for text in of_pairs.chain(groups.iter_mut().flat_map(|group| group.reasons.iter_mut().chain([&mut group.hint]))) {
        *text = mask.hide(text).into_owned();
    }
    let paired: HashSet<&String> =
        pairs.iter().flat_map(|pair| [&pair.a, &pair.b]).chain(groups.iter().flat_map(|group| &group.tools)).collect();
    let profile = |(tool, name): (&Tool, &String)| Profile {
        name: name.clone(),
        description: excerpt(&mask.hide(tool.description()), MOST_CHARACTERS).to_string(),
        params: tool
            .schema()
            .into_iter()
            .flat_map(|schema| schema.entries_of("properties"))
            .map(|(name, _)| name.into())
            .collect(),
        location: tool.locate(""),
    };
    let profiles = catalog.tools.iter().zip(&names).filter(|(_, name)| paired.contains(name)).map(profile).collect();
    let tool = around.map(|index| names[index].clone());
    Ok(PairList { tool, pairs, total: ranking.candidates.len(), groups, profiles, names })
}
