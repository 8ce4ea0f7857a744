//! Treats new descriptions as a fix, so that they are written to a file in the same way as other fixes.

use crate::catalog::Catalog;
use crate::engine::fix::Fixed;
use crate::finding::fix::Step;
use crate::finding::steps;

impl Catalog {
    /// A copy in which the tools at these indexes have these descriptions.
    pub(crate) fn described(&self, descriptions: &[(usize, String)]) -> Self {
        let mut tools = self.tools.clone();
        for (index, description) in descriptions {
            let tool = &mut tools[*index];
            let mut entry = tool.entry.clone();
            steps::apply(&[Step::Set(tool.pointer("description"), description.as_str().into())], &mut entry);
            *tool = tool.with_entry(entry);
        }
        self.with_tools(tools)
    }
}

impl Fixed {
    /// The same catalogs before and after `improve`.
    #[doc(hidden)]
    pub fn describing(before: &[Catalog], after: Vec<Catalog>) -> Self {
        Self { catalogs: after, ..Self::unchanged(before.to_vec()) }
    }
}
