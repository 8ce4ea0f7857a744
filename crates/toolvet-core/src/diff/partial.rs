//! Whether a tool that is gone may only be in a part of the new side that was not read.

use std::ptr;

use foldhash::HashMap;

use crate::catalog::Catalog;
use crate::diff::matching::{Match, Placed};

pub(super) struct Coverage {
    /// For each old catalog, by its address: how well the new catalogs that have its other tools were read.
    of_successors: HashMap<usize, Unread>,
    of_new_side: Unread,
    most_old_doubts: usize,
}

#[derive(Clone, Copy, Default)]
struct Unread {
    has_gaps: bool,
    most_doubts: usize,
}

impl Unread {
    fn with(self, catalog: &Catalog) -> Self {
        Self {
            has_gaps: self.has_gaps || !catalog.gaps.is_empty(),
            most_doubts: self.most_doubts.max(catalog.own_doubts),
        }
    }
}

impl Coverage {
    pub(super) fn of(old: &[Catalog], new: &[Catalog], matches: &[Match<'_>]) -> Self {
        let mut of_successors: HashMap<usize, Unread> = HashMap::default();
        for (old, new) in matches.iter().filter_map(|found| found.old.zip(found.new)) {
            let unread = of_successors.entry(ptr::from_ref(old.catalog).addr()).or_default();
            *unread = unread.with(new.catalog);
        }
        Self {
            of_successors,
            of_new_side: new.iter().fold(Unread::default(), Unread::with),
            most_old_doubts: old.iter().fold(Unread::default(), Unread::with).most_doubts,
        }
    }

    /// A doubt about another server does not explain why this tool is gone, and nor does one that the old side had too.
    pub(super) fn may_hide(&self, gone: Placed<'_>) -> bool {
        let (unread, old_doubts) = match self.of_successors.get(&ptr::from_ref(gone.catalog).addr()) {
            Some(&unread) => (unread, gone.catalog.own_doubts),
            None => (self.of_new_side, self.most_old_doubts),
        };
        let is_of_a_program = gone.tool.is_in_program() || gone.catalog.is_from_server;
        unread.has_gaps || (is_of_a_program && unread.most_doubts > old_doubts)
    }
}
