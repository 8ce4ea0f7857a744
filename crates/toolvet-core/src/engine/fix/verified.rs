//! Keeps edits to a program only if the edited source reads back as intended. A change that fails this is left out, and
//! the others are kept.

use std::collections::VecDeque;

use foldhash::HashSet;

use crate::catalog::Catalog;
use crate::engine::fix::declined::{ChangeId, Declined};
use crate::engine::fix::text::{Edited, FixedText};
use crate::engine::fix::{Change, FixOptions, Fixed};
use crate::engine::linter::Linter;

/// Each read-back reads the whole program again. Changes that are still untried after this many are left out.
const MOST_READ_BACKS: usize = 24;

/// What was wrong with edited source.
#[derive(Debug, Default)]
pub struct Mismatch {
    /// The names of the tools that were not read as they were meant. It is empty where that cannot be told.
    pub tools: Vec<String>,
}

/// Reads the edited texts, which the core cannot, and compares their tools with those of the catalogs.
pub type ReadBack<'a> = &'a dyn Fn(&[Catalog], &[FixedText]) -> Result<(), Mismatch>;

impl Linter {
    /// Like `fix_texts`, with only the changes that `read_back` confirms.
    #[doc(hidden)]
    pub fn fix_verified(&self, catalogs: &[Catalog], options: FixOptions, read_back: ReadBack<'_>) -> Edited {
        self.fix_verified_except(catalogs, options, &Declined::default(), read_back)
    }

    pub(crate) fn fix_verified_except(
        &self,
        catalogs: &[Catalog],
        options: FixOptions,
        declined: &Declined,
        read_back: ReadBack<'_>,
    ) -> Edited {
        let attempt = |left_out: &HashSet<&ChangeId>| {
            let mut declined = declined.clone();
            declined.ids.extend(left_out.iter().map(|id| (*id).clone()));
            let edited = self.fix_texts_except(catalogs, options, &declined);
            let verdict = read_back(&edited.fixed.catalogs, &edited.texts);
            (edited, verdict)
        };
        let (whole, verdict) = attempt(&HashSet::default());
        let Err(mismatch) = verdict else { return whole };

        // Start with no changes and add them group by group. A group that makes the read-back fail is halved and tried
        // again.
        let mut left_out: HashSet<&ChangeId> = whole.fixed.changes.iter().map(|change| &change.id).collect();
        let (suspects, others): (Vec<&Change>, _) =
            whole.fixed.changes.iter().partition(|change| mismatch.tools.contains(&change.tool));
        let mut groups = VecDeque::from([&others[..], &suspects[..]]);
        let mut best = None;
        for _ in 0..MOST_READ_BACKS {
            groups.retain(|group| !group.is_empty());
            let Some(group) = groups.pop_front() else { break };
            let mut fewer = left_out.clone();
            for change in group {
                fewer.remove(&change.id);
            }
            match attempt(&fewer) {
                (edited, Ok(())) => (best, left_out) = (Some(edited), fewer),
                _ if group.len() > 1 => groups.extend(<[_; 2]>::from(group.split_at(group.len() / 2))),
                _ => {}
            }
        }
        let mut edited = best.unwrap_or_else(|| unchanged(catalogs));
        edited.fixed.declined.retain(|change| !left_out.contains(&change.id));
        let refused = whole.fixed.changes.iter().filter(|change| left_out.contains(&change.id));
        edited.fixed.in_doubt.extend(refused.cloned());
        edited
    }
}

fn unchanged(catalogs: &[Catalog]) -> Edited {
    let fixed = Fixed { catalogs: catalogs.to_vec(), ..Fixed::unchanged(catalogs.to_vec()) };
    Edited { fixed, texts: Vec::new(), unedited: Vec::new() }
}
