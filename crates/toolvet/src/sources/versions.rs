//! Sources as the two sides of a comparison, the old one first.

use anyhow::{Result, bail, ensure};

use super::{Loaded, Spec};
use crate::project::{Intent, Leftovers, Part, Purpose, Revision, drop_copied_tools};

/// Reads both sides. If one side is a file inside the other side's folder, the folder is read without it.
pub(crate) fn of_two(old: &Spec, new: &Spec) -> [Loaded; 2] {
    let mut sides = [(old, new), (new, old)].map(|(own, other)| {
        let leaves_out =
            other.target().filter(|target| matches!(target.part, Part::CatalogFile(_))).map(|target| target.path());
        let mut side = Loaded::default();
        side.add(
            own.read(&Intent { purpose: Purpose::Compare, leaves_out, ..Intent::default() })
                .and_then(|read| with_tools(own, read)),
        );
        side
    });
    let are_both_projects = sides.iter().all(|side| side.is_project);
    drop_copied_tools(&mut sides, if are_both_projects { Leftovers::Kept } else { Leftovers::Dropped });
    sides
}

/// Accepts a side whose catalog is an empty list. If no catalog was found at all, the path is probably wrong, so it is
/// read again in the mode that reports that.
fn with_tools(spec: &Spec, read: Loaded) -> Result<Loaded> {
    if read.catalogs.is_empty() && read.found_files.is_empty() { spec.read(&Intent::default()) } else { Ok(read) }
}

/// What the files and folders held at a git revision, and what they hold now.
pub(crate) fn against_base(specs: &[Spec], revision: &str) -> Result<[Loaded; 2]> {
    let mut sides: [Loaded; 2] = Default::default();
    let mut base = Revision::named(revision);
    for spec in specs {
        let Some(now) = spec.target() else {
            bail!("--base compares files and folders; save a live source with `toolvet dump`")
        };
        let then = now.at_revision(&mut base)?;
        let versions = [&then, now];
        ensure!(
            versions.iter().any(|version| version.exists()),
            "{}: there is no such file, now or at `{revision}`",
            now.typed
        );
        let mut read = versions.map(|version| {
            let mut side = Loaded::default();
            if version.exists() || !matches!(version.part, Part::CatalogFile(_)) {
                side.add(version.read(&Purpose::Compare.into()));
            }
            side
        });
        drop_copied_tools(&mut read, Leftovers::Kept);
        for (side, part) in sides.iter_mut().zip(read) {
            side.add(Ok(part));
        }
    }
    Ok(sides)
}
