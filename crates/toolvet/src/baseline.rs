//! The baseline as a file.

use std::path::Path;

use anyhow::{Context, Result};
use toolvet_core::engine::baseline::Baseline;
use toolvet_core::syntax::write::to_json;

use crate::{files, save, secrets};

pub(crate) const USUAL_NAME: &str = "toolvet-baseline.json";

pub(crate) fn read(path: &Path) -> Result<Baseline> {
    let text = files::read_text(path).context("cannot read the baseline; --write-baseline makes one")?;
    Ok(Baseline::parse(&path.to_string_lossy(), &text)?)
}

/// Replaces the file with the result of `update`. A file that does not exist yet, a pipe or a device is treated as an
/// empty baseline.
pub(crate) fn update(path: &Path, update: impl FnOnce(&Baseline) -> Baseline) -> Result<()> {
    // Runs for other catalogs may be writing their entries too.
    let _lock = save::lock(path).with_context(|| format!("cannot write {}", path.display()))?;
    let is_there = std::fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0);
    let older = if is_there { read(path)? } else { Baseline::default() };
    save::bytes(path, secrets::handed().hide_known(&(to_json(&update(&older)) + "\n")).as_bytes())
}
