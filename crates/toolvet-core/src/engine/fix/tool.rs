//! Applies fixes to one tool until none is left, and keeps only those that do no harm.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::engine::fix::declined::{ChangeId, Declined, RefusedSteps, is_demanded};
use crate::engine::fix::{FixOptions, pass, program};
use crate::engine::linter::{Linter, check_tool};
use crate::engine::selection::Purpose;
use crate::engine::suppress::{Suppressor, label, meta_of};
use crate::finding::fix::{Fix, Safety};
use crate::finding::{Finding, Severity};
use crate::rules::active::ActiveRule;

const MOST_PASSES: usize = 200;

pub(super) struct FixedTool {
    pub(super) tool: Tool,
    pub(super) applied: Vec<Fix>,
    /// Those that the options did not allow, or a person declined.
    pub(super) withheld: Vec<Fix>,
    /// Those whose edit to a program may change more than the tool.
    pub(super) in_doubt: Vec<Fix>,
}

impl FixedTool {
    pub(super) fn unchanged(tool: &Tool) -> Self {
        Self { tool: tool.clone(), applied: Vec::new(), withheld: Vec::new(), in_doubt: Vec::new() }
    }
}

/// The order in which fixes are tried. A later stage waits until the earlier ones have nothing left.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// Fixes that a provider requires or that make the tool valid. They are applied even if they uncover other faults.
    Demanded,
    Optional,
    Scaffold,
}

impl Stage {
    fn of(fix: &Fix) -> Self {
        match fix.safety {
            Safety::Scaffold => Self::Scaffold,
            _ if is_demanded(fix) => Self::Demanded,
            _ => Self::Optional,
        }
    }
}

/// Fixes one tool of a catalog, and lints it again after each fix.
pub(super) struct ToolFixer<'a> {
    pub(super) linter: &'a Linter,
    pub(super) catalog: &'a Catalog,
    pub(super) index: usize,
    /// The tool as it was read. After a rename, ignores still match its original name.
    pub(super) original: &'a Tool,
    /// Whether only fixes that can be written into a program's source count.
    pub(super) is_in_place: bool,
    pub(super) declined: &'a Declined,
}

impl ToolFixer<'_> {
    pub(super) fn fix(&self, options: FixOptions) -> FixedTool {
        let mut fixed = FixedTool::unchanged(&self.catalog.tools[self.index]);
        if fixed.tool.name().is_empty() {
            return fixed;
        }
        // Each earlier form of the tool, with how many fixes had led to it.
        let mut history: Vec<(Tool, usize)> = Vec::new();
        // One target may demand what another refuses. Such fixes undo each other, so their places are left alone.
        let mut contested: HashSet<String> = HashSet::default();
        let mut examined = None;
        let mut refused = RefusedSteps::default();
        for _ in 0..MOST_PASSES {
            let Examined { mut offered, harm } =
                examined.take().unwrap_or_else(|| self.examine(&fixed.tool, &self.linter.for_fix));
            offered.retain(|fix| fix.new_name().is_none());
            fixed.in_doubt = offered.extract_if(.., |fix| !self.can_write(&fixed.tool, fix)).collect();
            offered.retain(|fix| !contested.contains(fix.pointer()));
            fixed.withheld = self.declined.sift(&mut offered, |fix| self.id_of(fix), &mut refused);
            fixed.withheld.extend(offered.extract_if(.., |fix| !options.allows(fix.safety)));
            let Some((next, fixes)) = self.next_step(&fixed.tool, offered, &harm, &mut examined) else { break };
            history.push((std::mem::replace(&mut fixed.tool, next), fixed.applied.len()));
            fixed.applied.extend(fixes);
            if let Some(seen) = history.iter().position(|(earlier, _)| earlier.entry == fixed.tool.entry) {
                let (earlier, applied) = history.swap_remove(seen);
                history.truncate(seen);
                contested.extend(fixed.applied.drain(applied..).map(|fix| fix.pointer().into()));
                fixed.tool = earlier;
                examined = None;
            }
        }
        fixed.in_doubt.retain(|fix| {
            options.allows(fix.safety) && program::proposed_for(self.original, &fixed.tool.entry, fix).is_some()
        });
        fixed.withheld.sort_by(|a, b| (a.pointer(), &a.title).cmp(&(b.pointer(), &b.title)));
        fixed.withheld.dedup_by(|a, b| a.pointer() == b.pointer() && a.title == b.title);
        fixed
    }

    fn id_of(&self, fix: &Fix) -> ChangeId {
        ChangeId::of(fix, self.catalog, self.original)
    }

    fn can_write(&self, tool: &Tool, fix: &Fix) -> bool {
        if !self.is_in_place || !tool.is_in_program() {
            return true;
        }
        program::edits_for(self.original, &tool.entry, fix).is_some()
    }

    /// The fix that renames the tool, if a rule offers one.
    pub(super) fn rename(&self) -> Option<Fix> {
        let rules = self.linter.for_fix.iter().filter(|rule| rule.meta.renames);
        let offered = self.examine(&self.catalog.tools[self.index], rules).offered;
        offered.into_iter().find(|fix| fix.new_name().is_some() && !self.declined.rules_out(fix))
    }

    fn examine<'r>(&self, tool: &Tool, rules: impl IntoIterator<Item = &'r Arc<ActiveRule>>) -> Examined {
        let mut findings = check_tool(rules, &Subject::new(tool, self.catalog), self.index, true);
        // Harm is counted before ignores are applied: ignoring a rule does not allow a fix to break what the rule
        // guards.
        let guards = |finding: &Finding| meta_of(finding).is_some_and(|meta| meta.concern.is_guarded());
        let mut harm = Harm::default();
        harm.count(findings.iter().filter(|finding| guards(finding)));

        let names = if tool.name() == self.original.name() { &[tool][..] } else { &[tool, self.original] };
        for &named in names {
            label(&mut findings, &self.catalog.name, |_| named);
            let mut suppressor = Suppressor::new(self.linter, Purpose::Fix);
            suppressor.filter(self.catalog, &mut findings);
            findings.append(&mut suppressor.superseded);
        }
        harm.count(findings.iter().filter(|finding| finding.severity == Severity::Error && !guards(finding)));
        Examined { offered: findings.into_iter().flat_map(Finding::into_fixes).collect(), harm }
    }

    /// Applies the next batch of fixes. If the resulting tool was checked on the way, `examined` is set to the result
    /// of that check.
    fn next_step(
        &self,
        tool: &Tool,
        mut offered: Vec<Fix>,
        harm: &Harm,
        examined: &mut Option<Examined>,
    ) -> Option<(Tool, Vec<Fix>)> {
        let mut is_harmless = |next: &Tool| {
            let found = self.examine(next, &self.linter.for_fix);
            let is_harmless = !found.harm.exceeds(harm);
            if is_harmless {
                *examined = Some(found);
            }
            is_harmless
        };
        [Stage::Demanded, Stage::Optional, Stage::Scaffold].into_iter().find_map(|stage| {
            let fixes: Vec<Fix> = offered.extract_if(.., |fix| Stage::of(fix) == stage).collect();
            pass::apply(tool, &fixes, &mut |next| stage == Stage::Demanded || is_harmless(next))
        })
    }
}

/// The result of checking one version of a tool.
struct Examined {
    /// The fixes of the findings that are not suppressed.
    offered: Vec<Fix>,
    harm: Harm,
}

/// The findings that no optional fix may add to, counted by rule.
#[derive(Default)]
struct Harm(BTreeMap<Cow<'static, str>, usize>);

impl Harm {
    fn count<'f>(&mut self, findings: impl Iterator<Item = &'f Finding>) {
        for finding in findings {
            *self.0.entry(finding.rule.clone()).or_default() += 1;
        }
    }

    fn exceeds(&self, before: &Self) -> bool {
        self.0.iter().any(|(rule, count)| count > before.0.get(rule).unwrap_or(&0))
    }
}
