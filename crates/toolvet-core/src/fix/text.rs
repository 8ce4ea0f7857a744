//! Writes fixed tools back into the text that they came from.

use std::sync::Arc;

use super::{Fixed, Safety};
use crate::json::patch::{self, TextEdit};
use crate::source::Source;
use crate::{Catalog, Error, Finding, Result, Tool, limits};

/// One input after its fixes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FixedText {
    pub name: String,
    pub before: String,
    pub after: String,
}

impl FixedText {
    /// A unified diff.
    pub fn diff(&self) -> String {
        let diff = similar::TextDiff::configure()
            .algorithm(similar::Algorithm::Histogram)
            .diff_lines(&self.before, &self.after);
        diff.unified_diff().context_radius(2).header(&self.name, &self.name).to_string()
    }
}

impl Fixed {
    /// Each input's text with the fixes edited in. Every result is read again, and must give exactly the fixed tools.
    pub fn texts(&self) -> Result<Vec<FixedText>> {
        let pairs: Vec<(&Tool, &Tool)> =
            self.originals.iter().zip(&self.catalogs).flat_map(|(old, new)| old.tools.iter().zip(&new.tools)).collect();
        pairs
            .chunk_by(|a, b| Arc::ptr_eq(&a.0.source, &b.0.source))
            .map(|tools| rewrite(&tools[0].0.source, tools))
            .collect()
    }
}

fn rewrite(source: &Source, tools: &[(&Tool, &Tool)]) -> Result<FixedText> {
    let changed = tools.iter().filter(|(old, new)| old.entry != new.entry);
    let mut edits: Vec<TextEdit> =
        changed.flat_map(|(old, new)| patch::edits(source, &old.entry, &new.entry)).collect();
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    edits.dedup();
    let reads_back = |text: &String| {
        Catalog::read(source.name(), text).is_ok_and(|catalogs| {
            catalogs
                .iter()
                .flat_map(|catalog| &catalog.tools)
                .map(Tool::entry)
                .eq(tools.iter().map(|(_, new)| &new.entry))
        })
    };
    let after = patch::apply(source.text(), &edits).filter(|text| edits.is_empty() || reads_back(text)).ok_or_else(|| {
        let cause = "the fixes cannot be written as small edits, as happens where YAML anchors or repeated keys share the text";
        Error::new(format!("{}: {cause}; --canonical prints the fixed tools", source.name()))
    })?;
    Ok(FixedText { name: source.name().into(), before: source.text().into(), after })
}

/// One finding's fix as edits to its file.
#[derive(Debug, Clone)]
pub struct QuickFix {
    pub title: String,
    pub safety: Safety,
    pub edits: Vec<TextEdit>,
}

/// The report must have been made with `Extras::fixes`.
pub fn quick_fix(catalogs: &[Catalog], finding: &Finding) -> Option<QuickFix> {
    let fix = finding.fix.as_ref()?;
    let tool = catalogs
        .get(finding.catalog_index)?
        .tools
        .get(finding.tool_index?)
        .filter(|tool| tool.origin.is_none() && tool.entry.span.range().len() <= limits::QUICK_FIX_BYTES)?;
    let mut entry = tool.entry.clone();
    fix.apply(&mut entry);
    let edits = patch::edits(&tool.source, &tool.entry, &entry);
    // Edits elsewhere would be in a YAML anchor that other tools share.
    let own = tool.entry.span.start()..=tool.source.line_range(tool.entry.span.end()).end;
    edits.iter().all(|edit| own.contains(&edit.range.end)).then(|| QuickFix {
        title: fix.title.clone(),
        safety: fix.safety,
        edits,
    })
}
