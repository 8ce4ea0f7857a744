//! A fix as a list of changes to take or leave.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::analysis::credentials::credential_mask;
use crate::catalog::Catalog;
use crate::engine::fix::declined::{ChangeId, Declined};
use crate::engine::fix::text::{Edited, FixedText, Unedited};
use crate::engine::fix::verified::ReadBack;
use crate::engine::fix::{Change, FixOptions, Fixed};
use crate::engine::run::Run;
use crate::finding::fix::Safety;
use crate::language::mask::Mask;
use crate::profiles::verdict::Verdict;
use crate::syntax::error::Result;
use crate::view::left::Left;

#[derive(Debug, Deserialize)]
pub struct Choice {
    allow_unsafe: bool,
    scaffold: bool,
    /// The ids of the changes to leave.
    declined: Vec<String>,
    /// The rules to leave, with all of their changes.
    declined_rules: Vec<String>,
    /// Whether to take only what the targets demand.
    only_needed: bool,
}

/// A target's verdict before and after the fix, in words.
#[derive(Serialize)]
struct VerdictChange {
    target: &'static str,
    before: String,
    after: String,
    accepted: bool,
    /// Whether the fix makes the target reject more.
    is_worse: bool,
    /// Whether the target accepts the tools once all fixes are made, the unsafe ones too.
    can_be_met: bool,
}

#[derive(Serialize)]
pub(super) struct Plan {
    /// How many changes are taken.
    taken: usize,
    tools: Vec<ToolPlan>,
    /// The files that change.
    texts: Vec<NewText>,
    more_unsafe: usize,
    more_scaffolds: usize,
    score_before: u32,
    score_after: u32,
    score_reachable: u32,
    verdicts: Vec<VerdictChange>,
    #[serde(flatten)]
    left: Left,
    unedited: Vec<Unedited>,
}

#[derive(Serialize)]
struct ToolPlan {
    catalog: String,
    name: String,
    changes: Vec<Offer>,
    /// A diff of the tool as indented JSON, however its file is laid out.
    diff: String,
}

#[derive(Serialize)]
struct Offer {
    id: String,
    #[serde(skip)]
    taken: bool,
    #[serde(flatten)]
    change: Change,
}

#[derive(Serialize)]
struct NewText {
    name: String,
    before: String,
    after: String,
    diff: String,
}

/// What the page calls each declined change, by the id that the change has now.
type Marks<'a> = BTreeMap<ChangeId, &'a String>;

/// What the page calls a change. It has the tool's place as well as its name, so that it outlives a rename.
fn mark_of(change: &Change) -> String {
    serde_json::json!([change.tool_index, change.id]).to_string()
}

/// The id of the change that a mark stands for. If its tool's name is gone, the tool in that place has been renamed.
fn change_meant(mark: &str, catalogs: &[Catalog]) -> Option<ChangeId> {
    let (place, mut id): (usize, ChangeId) = serde_json::from_str(mark).ok()?;
    let tools = &catalogs.iter().find(|catalog| catalog.name == id.catalog)?.tools;
    if tools.iter().all(|tool| tool.label() != id.tool) {
        id.tool = tools.get(place)?.label();
    }
    Some(id)
}

/// The catalog, and the other pages of its file: a file is edited whole.
fn with_its_file(catalog: &Catalog, all: &[Catalog]) -> Vec<Catalog> {
    let file = |catalog: &Catalog| {
        catalog.tools.first().filter(|tool| !tool.is_in_program()).map(|tool| Arc::as_ptr(&tool.source))
    };
    let belongs =
        |other: &&Catalog| other.name == catalog.name || (file(other).is_some() && file(other) == file(catalog));
    all.iter().filter(belongs).cloned().collect()
}

pub(super) fn plan(run: &Run<'_>, catalog: &Catalog, choice: &Choice, read_back: ReadBack<'_>) -> Result<Plan> {
    let linter = run.linter;
    let catalogs = with_its_file(catalog, run.catalogs);
    let own = catalogs.iter().position(|other| other.name == catalog.name).unwrap_or_default();
    let options = FixOptions { allow_unsafe: choice.allow_unsafe, scaffold: choice.scaffold };
    let marks: Marks<'_> =
        choice.declined.iter().filter_map(|mark| Some((change_meant(mark, &catalogs)?, mark))).collect();
    let declined = Declined {
        ids: marks.keys().cloned().collect(),
        rules: choice.declined_rules.iter().cloned().collect(),
        all_optional: choice.only_needed,
    };
    let fix_with = |options| linter.fix_texts_except(&catalogs, options, &declined);
    let Edited { fixed, texts, unedited } = linter.fix_verified_except(&catalogs, options, &declined, read_back);

    let fully_fixed = linter.fix_texts(&catalogs, FixOptions { allow_unsafe: true, scaffold: false }).fixed.catalogs;
    let at_best = Run { catalogs: &fully_fixed, tokenizer: None, ..run.clone() }.report()?;
    let (before, after) = (linter.check(&catalogs), linter.check(&fixed.catalogs));
    let compared = |(index, verdict): (usize, &Verdict)| VerdictChange {
        target: verdict.target,
        before: before.catalogs[own].verdicts[index].words(),
        after: verdict.words(),
        accepted: verdict.accepted,
        is_worse: verdict.rejected_tools > before.catalogs[own].verdicts[index].rejected_tools,
        can_be_met: at_best.catalogs[own].verdicts[index].accepted,
    };
    let changed = texts.into_iter().filter(|text| text.before != text.after);
    let mask = credential_mask(&catalogs);
    let new_text = |text: FixedText| NewText {
        diff: mask.with_assigned(&text.before).hide(&text.diff()).into_owned(),
        name: text.name,
        before: text.before,
        after: text.after,
    };
    Ok(Plan {
        taken: fixed.changes.len(),
        tools: by_tool(&fixed, &marks, &mask),
        texts: changed.map(new_text).collect(),
        more_unsafe: fixed.more_with(Safety::Unsafe, options, |wider| fix_with(wider).fixed),
        more_scaffolds: fixed.more_with(Safety::Scaffold, options, |wider| fix_with(wider).fixed),
        score_before: before.summary.score,
        score_after: after.summary.score,
        score_reachable: linter.score(&fixed.catalogs).reachable,
        verdicts: after.catalogs[own].verdicts.iter().enumerate().map(compared).collect(),
        left: Left::after(&catalogs, &fully_fixed, &at_best, linter),
        unedited,
    })
}

/// Each tool that changes, or would. A rename also changes the tools that mention the name.
fn by_tool(fixed: &Fixed, marks: &Marks<'_>, mask: &Mask) -> Vec<ToolPlan> {
    let mut offers: BTreeMap<(&str, usize), Vec<Offer>> = BTreeMap::new();
    for (changes, taken) in [(&fixed.changes, true), (&fixed.declined, false)] {
        for change in changes {
            let shown = Change { title: mask.hide(&change.title).into_owned(), ..change.clone() };
            let id = marks.get(&change.id).map_or_else(|| mark_of(change), |mark| mark.to_string());
            let offer = Offer { id, taken, change: shown };
            offers.entry((&change.catalog, change.tool_index)).or_default().push(offer);
        }
    }
    let mut plans = Vec::new();
    for (original, new) in fixed.originals.iter().zip(&fixed.catalogs) {
        for (index, (old, new)) in original.tools.iter().zip(&new.tools).enumerate() {
            let mut changes = offers.remove(&(original.name.as_str(), index)).unwrap_or_default();
            if changes.is_empty() && old.entry == new.entry {
                continue;
            }
            // Sorting by id keeps the order the same, whichever changes are taken.
            changes.sort_by(|a, b| a.change.id.cmp(&b.change.id));
            changes.dedup_by(|a, b| a.id == b.id && !a.taken && !b.taken);
            let text = FixedText::new(String::new(), old.entry.pretty() + "\n", new.entry.pretty() + "\n");
            let diff = mask.hide(&text.diff()).into_owned();
            plans.push(ToolPlan { catalog: original.name.clone(), name: old.label(), changes, diff });
        }
    }
    plans
}
