//! One finding's fix as edits, for editors and SARIF.

use crate::catalog::Catalog;
use crate::catalog::tool::Writing;
use crate::engine::fix::program;
use crate::engine::fix::read_back::may_define_anchor;
use crate::engine::fix::verified::ReadBack;
use crate::finding::Finding;
use crate::finding::fix::Safety;
use crate::syntax::limits;
use crate::syntax::patch::{self, TextEdit};

/// One finding's fix as edits to its file.
#[derive(Debug, Clone)]
pub struct QuickFix {
    /// What it does.
    pub title: String,
    /// What it may change for callers.
    pub safety: Safety,
    /// In order, and with no overlap.
    pub edits: Vec<TextEdit>,
}

impl QuickFix {
    /// The title, which says so where the fix is unsafe.
    pub fn label(&self) -> String {
        if self.safety == Safety::Safe { self.title.clone() } else { format!("{} (unsafe)", self.title) }
    }
}

/// The edits of a finding's fix. The report must have been made with `Run::wants_fixes`. Scaffolds and renames get no
/// quick fix, because only `fix` applies them.
pub fn quick_fix(catalogs: &[Catalog], finding: &Finding, read_back: Option<ReadBack<'_>>) -> Option<QuickFix> {
    let fix = finding.fix.as_ref().filter(|fix| fix.safety != Safety::Scaffold && fix.new_name().is_none())?;
    let tool = catalogs.get(finding.catalog_index?)?.tools.get(finding.tool_index?)?;
    if tool.is_in_program() {
        let edits = program::edits_of(tool, finding)?;
        let is_in_one_file =
            edits.iter().all(|edit| finding.location.as_ref().is_some_and(|at| at.path == edit.source.name()));
        if let Some(read_back) = read_back {
            let mut entry = tool.entry.clone();
            fix.apply(&mut entry);
            let fixed = Catalog::new(finding.catalog.clone(), vec![tool.with_entry(entry)]);
            read_back(&[fixed], &program::texts(edits.clone())).ok()?;
        }
        let edits = edits.into_iter().map(|edit| TextEdit { range: edit.range, text: edit.text }).collect();
        return is_in_one_file.then(|| QuickFix { title: fix.title.clone(), safety: fix.safety, edits });
    }
    let own_text = &tool.source.text()[tool.entry.span.range()];
    if tool.origin.is_some() || tool.writing != Writing::Once || own_text.len() > limits::QUICK_FIX_BYTES {
        return None;
    }
    let mut entry = tool.entry.clone();
    fix.apply(&mut entry);
    let edits = patch::edits(&tool.source, &tool.entry, &entry);
    // These edits are not read back, so none is offered that may drop a comment, or change what a YAML anchor shares.
    let may_hold_comment = |edit: &TextEdit| {
        [" #", "\t#", " //", "/*"].iter().any(|mark| tool.source.text()[edit.range.clone()].contains(mark))
    };
    if may_define_anchor(tool) || edits.iter().any(may_hold_comment) {
        return None;
    }
    Some(QuickFix { title: fix.title.clone(), safety: fix.safety, edits })
}
