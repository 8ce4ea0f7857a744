//! The fix loop. Fixes change a copy of each tool's entry, and the `text` module then finds the smallest text edits for
//! that change.

pub(crate) mod declined;
mod describe;
#[allow(missing_docs, reason = "only the front ends use it")]
pub mod outcome;
mod pass;
pub(crate) mod program;
pub mod quick;
mod read_back;
mod rename;
pub mod text;
mod tool;
pub mod verified;

use foldhash::HashSet;
use serde::Serialize;

use crate::analysis::parallel;
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::engine::fix::declined::{ChangeId, Declined};
use crate::engine::fix::tool::{FixedTool, ToolFixer};
use crate::engine::linter::Linter;
use crate::finding::fix::{Fix, Safety};

const MOST_ROUNDS: usize = 8;

/// Which fixes to apply, beyond the safe ones.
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

/// One fix on one tool.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The name of its catalog.
    pub catalog: String,
    /// The tool's name.
    pub tool: String,
    /// The rule whose fix it is.
    pub rule: String,
    /// A JSON Pointer to the first place that it changes.
    pub pointer: String,
    /// What it does.
    pub title: String,
    /// What it may change for callers.
    pub safety: Safety,
    #[serde(skip)]
    pub(crate) tool_index: usize,
    /// Identifies the change. It stays the same in another run that makes different changes.
    #[serde(skip)]
    pub(crate) id: ChangeId,
}

impl Change {
    /// `catalog` is the catalog as it was read, and `tool` is the tool after the fixes so far.
    fn new(catalog: &Catalog, index: usize, tool: &Tool, fix: &Fix) -> Self {
        Self {
            tool_index: index,
            id: ChangeId::of(fix, catalog, &catalog.tools[index]),
            catalog: catalog.name.clone(),
            tool: tool.label(),
            rule: fix.rule.to_string(),
            pointer: fix.pointer().into(),
            title: fix.title.clone(),
            safety: fix.safety,
        }
    }
}

/// The result of [`Linter::fix`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fixed {
    /// The fixed tools, in the input's order.
    pub catalogs: Vec<Catalog>,
    /// The fixes that were applied, in order.
    pub changes: Vec<Change>,
    /// Fixes that the options did not allow.
    pub withheld: Vec<Change>,
    pub(crate) declined: Vec<Change>,
    /// Fixes that are left to a person, since their edits may change more than the tool.
    pub(crate) in_doubt: Vec<Change>,
    pub(crate) originals: Vec<Catalog>,
}

impl Fixed {
    /// A result that holds only the originals. The fixed catalogs are still to be added.
    fn unchanged(originals: Vec<Catalog>) -> Self {
        Self {
            catalogs: Vec::new(),
            changes: Vec::new(),
            withheld: Vec::new(),
            declined: Vec::new(),
            in_doubt: Vec::new(),
            originals,
        }
    }
}

/// A tool, by its index and that of its catalog.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    catalog: usize,
    tool: usize,
}

impl Linter {
    /// Applies the fixes of every rule that is on, except where it is ignored. The input is left as it is.
    pub fn fix(&self, catalogs: &[Catalog], options: FixOptions) -> Fixed {
        self.fix_except(catalogs, options, None, &Declined::default())
    }

    /// Like `fix`, but without the `declined` changes. `frozen` holds the tools that must stay as they are, and is
    /// given only if the fixes will be written in place.
    fn fix_except(
        &self,
        catalogs: &[Catalog],
        options: FixOptions,
        frozen: Option<&HashSet<Place>>,
        declined: &Declined,
    ) -> Fixed {
        let is_in_place = frozen.is_some();
        let mut fixed = Fixed::unchanged(catalogs.to_vec());
        for (index, catalog) in catalogs.iter().enumerate() {
            let frozen = (0..catalog.tools.len())
                .map(|tool| frozen.is_some_and(|frozen| frozen.contains(&Place { catalog: index, tool })))
                .collect();
            let mut progress = Progress {
                linter: self,
                options,
                is_in_place,
                frozen,
                declined,
                original: catalog,
                catalog: catalog.clone(),
                changes: Vec::new(),
                withheld: Vec::new(),
                in_doubt: Vec::new(),
            };
            progress.run();
            fixed.catalogs.push(progress.catalog);
            fixed.changes.extend(progress.changes);
            fixed.in_doubt.extend(progress.in_doubt);
            for change in progress.withheld {
                if declined.ids.contains(&change.id) {
                    fixed.declined.push(change);
                } else {
                    fixed.withheld.push(change);
                }
            }
        }
        fixed
    }
}

/// The state of one catalog while it is being fixed.
struct Progress<'a> {
    linter: &'a Linter,
    options: FixOptions,
    is_in_place: bool,
    /// For each tool, whether it must stay as it is.
    frozen: Vec<bool>,
    declined: &'a Declined,
    original: &'a Catalog,
    catalog: Catalog,
    changes: Vec<Change>,
    /// The changes that the options did not allow, or that a person declined.
    withheld: Vec<Change>,
    in_doubt: Vec<Change>,
}

impl Progress<'_> {
    fn run(&mut self) {
        self.rename_tools();
        self.fix_tools();
        // A rename can free another name, and a cleaned description can suggest one.
        for _ in 1..MOST_ROUNDS {
            if !self.options.allow_unsafe || !self.rename_tools() {
                break;
            }
            self.withheld.clear();
            self.in_doubt.clear();
            self.fix_tools();
        }
    }

    fn fixer(&self, index: usize) -> ToolFixer<'_> {
        ToolFixer {
            linter: self.linter,
            catalog: &self.catalog,
            index,
            original: &self.original.tools[index],
            is_in_place: self.is_in_place,
            declined: self.declined,
        }
    }

    /// Applies the renames that rules offer. Returns whether any tool was renamed.
    fn rename_tools(&mut self) -> bool {
        let mut renames =
            rename::plan(&self.catalog, parallel::map(self.catalog.tools.len(), |index| self.fixer(index).rename()));
        // A tool in a program is not renamed in place, because the program may use its name in places that an edit
        // would miss.
        renames.retain(|(index, _)| {
            !(self.frozen[*index] || (self.is_in_place && self.catalog.tools[*index].is_in_program()))
        });
        let mut taken = Vec::new();
        for (index, fix) in renames {
            let change = Change::new(self.original, index, &self.catalog.tools[index], &fix);
            if self.is_in_place && self.original.tools[index].is_named_in_source {
                self.in_doubt.extend(self.options.allow_unsafe.then_some(change));
            } else if self.options.allow_unsafe && !self.declined.ids.contains(&change.id) {
                self.changes.push(change);
                taken.push((index, fix));
            } else {
                self.withheld.push(change);
            }
        }
        if taken.is_empty() {
            return false;
        }
        self.catalog = rename::apply(&self.catalog, &taken, &self.frozen);
        true
    }

    fn fix_tools(&mut self) {
        let catalog = &self.catalog;
        let fix = |index: usize| match self.frozen[index] {
            true => FixedTool::unchanged(&catalog.tools[index]),
            false => self.fixer(index).fix(self.options),
        };
        let mut tools = Vec::with_capacity(catalog.tools.len());
        for (index, FixedTool { tool, applied, withheld, in_doubt }) in
            parallel::map(catalog.tools.len(), fix).into_iter().enumerate()
        {
            let change = |fix| Change::new(self.original, index, &tool, fix);
            self.changes.extend(applied.iter().map(change));
            self.withheld.extend(withheld.iter().map(change));
            self.in_doubt.extend(in_doubt.iter().map(change));
            tools.push(tool);
        }
        self.catalog = catalog.with_tools(tools);
    }
}
