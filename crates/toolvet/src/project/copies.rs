//! Catalog files that repeat the tools of a project's source. The source is what runs, so it is what counts.

use std::collections::HashSet;

use toolvet_core::internal::count;
use toolvet_core::{Catalog, Tool};

use crate::sources::Loaded;

/// Takes the repeated tools out of the catalog files that were found beside source.
///
/// The sides of a comparison are settled together. A tool that has left the source must not seem to stay through a stale file.
pub(crate) fn settle_copies(sides: &mut [Loaded]) {
    let tools = sides.iter().flat_map(|side| &side.catalogs).flat_map(Catalog::tools);
    let in_source: HashSet<String> = tools.filter(|tool| tool.is_in_program()).map(|tool| tool.name().into()).collect();
    let is_repeated = |tool: &Tool| in_source.contains(tool.name());
    for side in sides {
        for file in std::mem::take(&mut side.found_files) {
            let repeated = file.tools().iter().filter(|tool| is_repeated(tool)).count();
            let is_copy = repeated > 0 && (file.is_snapshot() || 2 * repeated >= file.tools().len());
            if !is_copy {
                side.catalogs.push(file);
            } else if !file.is_snapshot() {
                side.notes.push(format!(
                    "{} repeats {} of the source, where they are checked; name the file to check it whole",
                    file.name(),
                    count(repeated, "tool")
                ));
                side.catalogs
                    .extend(Some(file.narrowed(|tool| !is_repeated(tool))).filter(|rest| !rest.tools().is_empty()));
            }
        }
    }
}
