//! A catalog's tokens, with the place of each tool and what could be saved in it.

use std::slice::from_ref;

use foldhash::HashMap;
use serde::Serialize;

use crate::analysis::tokens::causes::TokenCause;
use crate::catalog::Catalog;
use crate::engine::report::CatalogSummary;
use crate::engine::run::Run;
use crate::syntax::error::Result;
use crate::syntax::source::Location;

#[derive(Serialize)]
pub(super) struct Spending {
    #[serde(flatten)]
    summary: CatalogSummary,
    /// In the order of the summary's tools.
    details: Vec<Details>,
}

#[derive(Serialize)]
struct Details {
    location: Option<Location>,
    savable: Vec<TokenCause>,
}

pub(super) fn spending(run: &Run<'_>, catalog: &Catalog) -> Result<Spending> {
    let counted = Run { catalogs: from_ref(catalog), wants_tokens: true, ..run.clone() };
    let summary = counted.report()?.catalogs.swap_remove(0);
    let by_name: HashMap<_, _> = catalog.tools.iter().map(|tool| (tool.label(), tool)).collect();
    let details = summary.tokens.iter().flat_map(|tokens| &tokens.tools).map(|counted| Details {
        location: by_name.get(&counted.name).map(|tool| tool.locate("")),
        savable: counted.savable.clone(),
    });
    Ok(Spending { details: details.collect(), summary })
}
