//! One pass over a tool: applies as many of the offered fixes as go together and do no harm.

use std::collections::VecDeque;

use crate::catalog::tool::Tool;
use crate::finding::fix::{Fix, Step};
use crate::finding::steps;
use crate::syntax::pointer;

/// Limits on the search for one rule's harmful fixes. Each try checks the whole tool, so the search ends after reading
/// `MOST_VALUES_READ` JSON values, but is always allowed `LEAST_TRIES` tries.
const MOST_VALUES_READ: usize = 100_000;
const LEAST_TRIES: usize = 24;

/// Returns the fixed tool and the fixes that were kept, or `None` if no fix was kept. The returned tool is the last one
/// that `is_harmless` accepted.
pub(super) fn apply(
    tool: &Tool,
    fixes: &[Fix],
    is_harmless: &mut dyn FnMut(&Tool) -> bool,
) -> Option<(Tool, Vec<Fix>)> {
    let mut pass = Pass { start: tool, fixed: None, kept: Vec::new(), is_harmless };
    let mut waiting: Vec<&Fix> = fixes.iter().collect();
    // A fix that overlaps a harmful one is not in the first batch, so later batches are tried until some fix is kept.
    for _ in 0..LEAST_TRIES {
        if waiting.is_empty() || pass.fixed.is_some() {
            break;
        }
        let (batch, others) = without_overlaps(&waiting);
        if !pass.keeps(&batch) && batch.len() > 1 {
            pass.keep_harmless_part(batch);
        }
        waiting = others;
    }
    Some((pass.fixed?, pass.kept))
}

struct Pass<'a> {
    start: &'a Tool,
    fixed: Option<Tool>,
    kept: Vec<Fix>,
    is_harmless: &'a mut dyn FnMut(&Tool) -> bool,
}

impl Pass<'_> {
    /// Applies all the fixes if together they change the tool and do no harm, and otherwise none. Returns whether it
    /// did.
    fn keeps(&mut self, fixes: &[&Fix]) -> bool {
        let tool = self.fixed.as_ref().unwrap_or(self.start);
        let mut entry = tool.entry.clone();
        steps::apply(fixes.iter().flat_map(|fix| &fix.steps), &mut entry);
        let next = tool.with_entry(entry);
        if next.entry == tool.entry || !(self.is_harmless)(&next) {
            return false;
        }
        self.fixed = Some(next);
        self.kept.extend(fixes.iter().copied().cloned());
        true
    }

    /// Harm mostly comes from one rule, so each rule's fixes are tried together, and then in halves.
    fn keep_harmless_part(&mut self, mut batch: Vec<&Fix>) {
        let most_tries = LEAST_TRIES.max(MOST_VALUES_READ / self.start.entry.size());
        while let Some(&first) = batch.first() {
            let of_rule: Vec<&Fix> = batch.extract_if(.., |fix| fix.rule == first.rule).collect();
            let mut groups = VecDeque::from([&of_rule[..]]);
            for _ in 0..most_tries {
                let Some(group) = groups.pop_front() else { break };
                if !self.keeps(group) && group.len() > 1 {
                    let (earlier, later) = group.split_at(group.len().div_ceil(2));
                    groups.extend([earlier, later]);
                }
            }
        }
    }
}

/// Splits the fixes into those that can be applied together and those that must wait. A fix waits if an earlier one
/// replaces what it touches, or touches what it replaces.
fn without_overlaps<'f>(fixes: &[&'f Fix]) -> (Vec<&'f Fix>, Vec<&'f Fix>) {
    let mut claims = Claims::default();
    let replaces = |step: &&Step| matches!(step, Step::Set(..) | Step::Remove(_) | Step::RenameKey(..));
    let mut batch = Vec::new();
    let mut waiting = Vec::new();
    for &fix in fixes {
        let replaced = || fix.steps.iter().filter(replaces).map(Step::pointer);
        if !fix.steps.iter().any(|step| claims.is_replaced(step.pointer()))
            && !replaced().any(|at| claims.touched.contains(at))
        {
            claims.replaced.extend(replaced());
            for step in &fix.steps {
                claims.touch(step.pointer());
            }
            batch.push(fix);
        } else {
            waiting.push(fix);
        }
    }
    (batch, waiting)
}

/// The places that the fixes of a pass have taken.
#[derive(Default)]
struct Claims<'f> {
    replaced: foldhash::HashSet<&'f str>,
    /// The touched places and all their ancestors. None is inside a replaced place, so a walk toward the root can stop
    /// at the first place that is in either set.
    touched: foldhash::HashSet<&'f str>,
}

fn lineage(at: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(at), |at| Some(pointer::parent(at)).filter(|_| !at.is_empty()))
}

impl<'f> Claims<'f> {
    fn is_replaced(&self, at: &str) -> bool {
        let nearest = lineage(at).find(|at| self.replaced.contains(at) || self.touched.contains(at));
        nearest.is_some_and(|at| self.replaced.contains(at))
    }

    fn touch(&mut self, at: &'f str) {
        if at.is_empty() || !self.is_replaced(pointer::parent(at)) {
            _ = lineage(at).all(|at| self.touched.insert(at));
        }
    }
}
