//! What changed between two catalogs, and what of it breaks callers.

mod schemas;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Serialize;

use crate::json::Json;
use crate::report::OUTPUT_VERSION;
use crate::text::phrase::code;
use crate::{Catalog, Embedder, Extras, Linter, Pair, Result, Subject, Tool};

/// The risk from which a new pair is worth a look.
const NOTABLE_RISK: f64 = 0.2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Impact {
    Breaking,
    Review,
    Harmless,
}

#[derive(Debug, Clone, Serialize)]
pub struct Difference {
    pub impact: Impact,
    pub tool: String,
    pub message: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct Diff {
    pub version: u32,
    pub ok: bool,
    pub old_score: u32,
    pub new_score: u32,
    /// Breaking ones first.
    pub changes: Vec<Difference>,
}

pub fn diff(linter: &Linter, old: &Catalog, new: &Catalog, embedder: &dyn Embedder) -> Result<Diff> {
    let by_label =
        |catalog| Catalog::tools(catalog).iter().rev().map(|tool| (tool.label(), tool)).collect::<BTreeMap<_, _>>();
    let (before, after) = (by_label(old), by_label(new));
    let mut changes = Vec::new();
    for label in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let found = match (before.get(label), after.get(label)) {
            (Some(was), Some(is)) if was.entry == is.entry => continue,
            (Some(was), Some(is)) => compare_tools(&Subject::new(was, old), &Subject::new(is, new)),
            (Some(_), None) => vec![(Impact::Breaking, "the tool was removed".into())],
            _ => vec![(Impact::Harmless, "the tool was added".into())],
        };
        changes.extend(found.into_iter().map(|(impact, message)| Difference { impact, tool: label.clone(), message }));
    }
    let mut config = linter.config.clone();
    config.pairs.top = 2 * old.tools.len().max(new.tools.len());
    let linter = Linter::new(&config)?;
    let check = |catalog| {
        linter.check_with(std::slice::from_ref(catalog), Extras { embedder: Some(embedder), ..Extras::default() })
    };
    let (was, is) = (check(old)?, check(new)?);
    let notable = |pair: &&Pair| {
        config.pairs.threshold.map_or(pair.risk >= NOTABLE_RISK, |threshold| pair.similarity >= threshold)
    };
    let names = |pair: &Pair| BTreeSet::from([pair.a.clone(), pair.b.clone()]);
    let known: BTreeSet<_> = was.pairs.iter().filter(notable).map(names).collect();
    let touched: BTreeSet<String> = changes.iter().map(|change| change.tool.clone()).collect();
    for pair in is
        .pairs
        .iter()
        .filter(notable)
        .filter(|pair| !known.contains(&names(pair)) && !touched.is_disjoint(&names(pair)))
    {
        let message = format!("it may now be mixed up with {} (risk {:.2}): {}", code(&pair.a), pair.risk, pair.hint);
        changes.push(Difference { impact: Impact::Review, tool: pair.b.clone(), message });
    }
    changes.sort_by_key(|change| change.impact);
    let ok = changes.iter().all(|change| change.impact != Impact::Breaking);
    Ok(Diff { version: OUTPUT_VERSION, ok, old_score: was.summary.score, new_score: is.summary.score, changes })
}

type Changes = Vec<(Impact, String)>;

fn compare_tools<'a>(old: &Subject<'a>, new: &Subject<'a>) -> Changes {
    static NO_INPUT: LazyLock<Json> = LazyLock::new(|| Json::object([("type", "object".into())]));
    let [was, is] = [old, new].map(|subject| subject.tool.schema().unwrap_or(&NO_INPUT));
    let mut changes = schemas::compare((was, &old.outline.resolver), (is, &new.outline.resolver));
    let hints = |tool: &Tool| {
        Json::object(
            tool.hints()
                .into_iter()
                .flat_map(Json::entries)
                .filter(|(_, hint)| !hint.is_null())
                .map(|(key, hint)| (key, hint.clone())),
        )
    };
    let output = |tool| Tool::output_schema(tool).map(|(_, schema)| schema);
    let (was, is) = (old.tool, new.tool);
    changes.extend((was.description() != is.description()).then(|| (Impact::Review, "the description changed".into())));
    let comparable = was.dialect.hints_key().is_some() && is.dialect.hints_key().is_some();
    changes.extend(
        (comparable && hints(was) != hints(is))
            .then(|| (Impact::Review, format!("the hints changed from {} to {}", hints(was), hints(is)))),
    );
    changes.extend((output(was) != output(is)).then(|| match output(was) {
        None => (Impact::Harmless, "an output schema was added".into()),
        Some(_) => (Impact::Review, "the output schema changed".into()),
    }));
    changes.extend(
        (was.body().field("title") != is.body().field("title")).then(|| (Impact::Review, "the title changed".into())),
    );
    changes
}
