//! Applies fixes to each tool until none is left, and keeps only those that do no harm.

use serde::Serialize;

use super::{Fix, Safety, Step, improve, rename, scaffold};
use crate::json::pointer;
use crate::{Catalog, Finding, Linter, Severity, Subject, Tool, ignore, parallel, targets};

const MOST_ROUNDS: usize = 8;
const MOST_PASSES: usize = 200;

#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct FixOptions {
    /// Also rename, narrow schemas and guess hints.
    pub allow_unsafe: bool,
    /// Also add marked placeholder text.
    pub scaffold: bool,
}

impl FixOptions {
    fn allows(self, safety: Safety) -> bool {
        match safety {
            Safety::Safe => true,
            Safety::Unsafe => self.allow_unsafe,
            Safety::Scaffold => self.scaffold,
        }
    }
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Change {
    pub catalog: String,
    pub tool: String,
    pub pointer: String,
    pub title: String,
    pub safety: Safety,
}

impl Change {
    fn new(catalog: &Catalog, tool: &Tool, fix: &Fix) -> Self {
        Self {
            catalog: catalog.name.clone(),
            tool: tool.label(),
            pointer: fix.pointer().into(),
            title: fix.title.clone(),
            safety: fix.safety,
        }
    }
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fixed {
    /// The fixed tools, in the input's order.
    pub catalogs: Vec<Catalog>,
    pub changes: Vec<Change>,
    /// Fixes that the options did not allow.
    pub withheld: Vec<Change>,
    pub(super) originals: Vec<Catalog>,
}

impl Linter {
    pub fn fix(&self, catalogs: &[Catalog], options: FixOptions) -> Fixed {
        let mut fixed =
            Fixed { catalogs: Vec::new(), changes: Vec::new(), withheld: Vec::new(), originals: catalogs.to_vec() };
        for catalog in catalogs {
            let (mut current, earlier_withheld) = (catalog.clone(), fixed.withheld.len());
            // A rename can free another name, and a cleaned description can suggest one.
            for round in 0..MOST_ROUNDS {
                let renames = rename::plan(self, &current);
                let renamed = options.allow_unsafe && !renames.is_empty();
                if round > 0 && !renamed {
                    break;
                }
                fixed.withheld.truncate(earlier_withheld);
                let listed = renames.iter().map(|(index, name)| {
                    Change::new(catalog, &current.tools[*index], &rename::fix(&current.tools[*index], name))
                });
                if renamed { &mut fixed.changes } else { &mut fixed.withheld }.extend(listed);
                if renamed {
                    current = rename::apply(&current, &renames);
                }
                let mut tools = Vec::new();
                for (tool, applied, withheld) in
                    parallel::map(current.tools.len(), |index| self.fix_tool(&current, index, options))
                {
                    fixed.changes.extend(applied.iter().map(|fix| Change::new(catalog, &tool, fix)));
                    fixed.withheld.extend(withheld.iter().map(|fix| Change::new(catalog, &tool, fix)));
                    tools.push(tool);
                }
                current = catalog.with_tools(tools);
            }
            fixed.catalogs.push(current);
        }
        fixed
    }

    fn findings_for_fix(&self, subject: &Subject<'_>, index: usize, wants_fixes: bool) -> Vec<Finding> {
        let mut findings = self.check_tool(subject, index, wants_fixes);
        self.settle(&mut findings);
        for finding in &mut findings {
            (finding.tool, finding.catalog) = (Some(subject.tool.label()), subject.catalog.name.clone());
        }
        ignore::apply(&self.config.ignores, &mut findings, &mut vec![false; self.config.ignores.len()]);
        findings
    }

    /// The fixed tool, the fixes that were applied, and those that were withheld.
    fn fix_tool(&self, catalog: &Catalog, index: usize, options: FixOptions) -> (Tool, Vec<Fix>, Vec<Fix>) {
        let (mut tool, mut applied, mut withheld) = (catalog.tools[index].clone(), Vec::new(), Vec::new());
        for _ in 0..if tool.name().is_empty() { 0 } else { MOST_PASSES } {
            let subject = Subject::new(&tool, catalog);
            let findings = self.findings_for_fix(&subject, index, true);
            let harm = Harm::of(&findings);
            let (mut needed, mut wanted) = (Vec::new(), Vec::new());
            for finding in findings {
                // What a provider demands, or validity does, comes first and may uncover other faults.
                let demanded = !finding.targets.is_empty() || finding.rule == "schema-invalid";
                if demanded { &mut needed } else { &mut wanted }.extend(finding.fix.map(|fix| *fix));
            }
            wanted
                .extend(improve::all(&subject).into_iter().chain(targets::finishing_touches(&self.targets, &subject)));
            let stages = [needed, wanted, scaffold::all(&subject)];
            withheld = stages.iter().flatten().filter(|fix| !options.allows(fix.safety)).cloned().collect();
            let harmless = |next: &Tool| {
                !Harm::of(&self.findings_for_fix(&Subject::new(next, catalog), index, false)).exceeds(&harm)
            };
            let step = stages.into_iter().enumerate().find_map(|(stage, mut fixes)| {
                fixes.retain(|fix| options.allows(fix.safety));
                attempt(&tool, fixes, &|next| stage == 0 || harmless(next))
            });
            let Some((next, fixes)) = step else { break };
            tool = next;
            applied.extend(fixes);
        }
        withheld.sort_by(|a, b| (a.pointer(), &a.title).cmp(&(b.pointer(), &b.title)));
        withheld.dedup_by(|a, b| a.pointer() == b.pointer() && a.title == b.title);
        (tool, applied, withheld)
    }
}

/// Applies the fixes together or, where that does harm, the first half of them that does none.
fn attempt(tool: &Tool, mut fixes: Vec<Fix>, harmless: &dyn Fn(&Tool) -> bool) -> Option<(Tool, Vec<Fix>)> {
    if fixes.is_empty() {
        return None;
    }
    let batch = without_overlaps(&fixes);
    let mut entry = tool.entry.clone();
    batch.iter().for_each(|fix| fix.apply(&mut entry));
    let next = tool.with_entry(entry);
    if next.entry != tool.entry && harmless(&next) {
        return Some((next, batch.into_iter().cloned().collect()));
    }
    let later = fixes.split_off(fixes.len().div_ceil(2));
    (!later.is_empty()).then(|| attempt(tool, fixes, harmless).or_else(|| attempt(tool, later, harmless)))?
}

/// A fix waits for the next pass if an earlier one replaces what it touches, or touches what it replaces.
fn without_overlaps(fixes: &[Fix]) -> Vec<&Fix> {
    let (mut replaced, mut touched) = (foldhash::HashSet::default(), foldhash::HashSet::default());
    let lineage =
        |at| std::iter::successors(Some(at), |at: &&str| Some(pointer::parent(at)).filter(|_| !at.is_empty()));
    let replaces = |step: &&Step| matches!(step, Step::Set(..) | Step::Remove(_) | Step::RenameKey(..));
    let mut batch = Vec::new();
    for fix in fixes {
        let under_replaced = fix.steps.iter().flat_map(|step| lineage(step.pointer())).any(|at| replaced.contains(at));
        if !under_replaced && !fix.steps.iter().filter(replaces).any(|step| touched.contains(step.pointer())) {
            replaced.extend(fix.steps.iter().filter(replaces).map(Step::pointer));
            touched.extend(fix.steps.iter().flat_map(|step| lineage(step.pointer())));
            batch.push(fix);
        }
    }
    batch
}

/// The findings that no optional fix may add to, counted by rule.
struct Harm(std::collections::BTreeMap<String, usize>);

impl Harm {
    fn of(findings: &[Finding]) -> Self {
        let mut counts = std::collections::BTreeMap::new();
        let harmful = |finding: &&Finding| {
            finding.severity == Severity::Error || finding.rule.ends_with("-invalid") || !finding.targets.is_empty()
        };
        findings.iter().filter(harmful).for_each(|finding| *counts.entry(finding.rule.to_string()).or_default() += 1);
        Self(counts)
    }

    fn exceeds(&self, before: &Self) -> bool {
        self.0.iter().any(|(rule, count)| count > before.0.get(rule).unwrap_or(&0))
    }
}
