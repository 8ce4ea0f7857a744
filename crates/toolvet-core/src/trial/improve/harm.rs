//! Detects whether a rewrite helps its own tools at the cost of another tool.

use std::collections::BTreeMap;

use crate::language::phrase::code;
use crate::trial::attempt::Pick;
use crate::trial::compare::Paired;
use crate::trial::statistics::{LEVEL, chance_of_gain};

/// Describes the harm that a rewrite does, if any. `pairs` holds all the held-out requests, and `rewritten` the labels
/// of the tools that changed.
pub(super) fn done(pairs: &[Paired<'_>], rewritten: &[String]) -> Option<String> {
    let mut by_tool: BTreeMap<Option<&str>, Vec<&Paired<'_>>> = BTreeMap::new();
    for pair in pairs {
        by_tool.entry(pair.case.expected()).or_default().push(pair);
    }
    let is_taken =
        |pick: &Pick| pick.miss.is_some() && pick.picked.as_ref().is_some_and(|tool| rewritten.contains(tool));
    for (tool, own) in by_tool {
        let total = |of: &dyn Fn(&Paired<'_>) -> [usize; 2]| {
            [0, 1].map(|side| own.iter().map(|pair| of(pair)[side]).sum::<usize>())
        };
        let [before, after] = total(&|pair| pair.right());
        let [taken_before, taken_after] = total(&|pair| pair.count(is_taken));
        // A tool with few requests can never show a significant loss. So it also counts as harm if it loses a quarter
        // of its right picks to the rewritten tools.
        let lost_to_them = before.saturating_sub(after).min(taken_after.saturating_sub(taken_before));
        // Any loss of a rewritten tool is the rewrite's doing, wherever its requests went.
        let is_rewritten = rewritten.iter().any(|label| Some(label.as_str()) == tool);
        let lost = if is_rewritten { before.saturating_sub(after) } else { lost_to_them };
        let is_robbed = lost > 0 && lost >= before.min(2).max(before.div_ceil(4));
        if is_robbed || chance_of_gain(own.iter().map(|pair| -pair.change())) <= LEVEL {
            let victim = tool.map_or("the requests that need no tool".into(), code);
            return Some(format!("it harms {victim}: {before} right before, and {after} after"));
        }
    }
    let net: i64 = pairs.iter().map(Paired::change).sum();
    (net <= 0).then(|| "the other tools lose as much as these gain".into())
}
