//! Writes fixed tools back into the text that they came from.

use std::sync::Arc;

use foldhash::HashSet;

use serde::Serialize;

use crate::catalog::Catalog;
use crate::engine::fix::declined::Declined;
use crate::engine::fix::read_back::{self, ToolEdit};
use crate::engine::fix::{FixOptions, Fixed, Place, program};
use crate::engine::linter::Linter;
use crate::language::phrase::code_list;
use crate::syntax::error::{Error, Result};
use crate::syntax::line_diff::{self, Cuts};

/// One input after its fixes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FixedText {
    /// The name that it was read under.
    pub name: String,
    /// The text as it was read.
    pub before: String,
    /// The text with the fixes edited in.
    pub after: String,
    pub(super) cuts: Cuts,
}

impl FixedText {
    #[doc(hidden)]
    pub fn new(name: String, before: String, after: String) -> Self {
        Self { name, before, after, cuts: Cuts::default() }
    }

    /// A unified diff.
    pub fn diff(&self) -> String {
        line_diff::unified(&self.name, &self.before, &self.after, &self.cuts)
    }
}

/// A tool whose fixes cannot be written into its text.
#[derive(Debug, Clone, Serialize)]
pub struct Unedited {
    /// The name of its catalog.
    pub catalog: String,
    /// The tool's name.
    pub tool: String,
    /// Why not.
    pub cause: &'static str,
    #[serde(skip)]
    place: Place,
}

/// The fixes that can be written, as texts.
pub struct Edited {
    /// The fixed catalogs, in which each tool of `unedited` is unchanged.
    pub fixed: Fixed,
    /// One for each input.
    pub texts: Vec<FixedText>,
    /// The tools that were left as they were.
    pub unedited: Vec<Unedited>,
}

impl Fixed {
    /// Each input's text with the fixes edited in. Every result is read again, and must give exactly the fixed tools, with
    /// every comment and all other data as they were.
    pub fn texts(&self) -> Result<Vec<FixedText>> {
        let (texts, unedited) = self.rewrite();
        let Some(first) = unedited.first() else { return Ok(texts) };
        let tools = code_list(unedited.iter().map(|tool| &tool.tool), 5);
        Err(Error::new(format!(
            "{}: the fixes of {tools} cannot be written as small edits: {}; --canonical prints the fixed tools",
            first.catalog, first.cause
        )))
    }

    fn rewrite(&self) -> (Vec<FixedText>, Vec<Unedited>) {
        let mut tools = Vec::new();
        for (catalog, (old, new)) in self.originals.iter().zip(&self.catalogs).enumerate() {
            tools.extend(old.tools.iter().zip(&new.tools).enumerate().map(|(tool, (old, new))| ToolEdit {
                place: Place { catalog, tool },
                old,
                new,
            }));
        }
        let mut unedited = Vec::new();
        let mut in_programs = Vec::new();
        let is_changed = |edit: &ToolEdit<'_>| edit.old.entry != edit.new.entry;
        for edit in tools.extract_if(.., |edit| edit.old.is_in_program()).filter(is_changed) {
            match program::edits(edit.old, &edit.new.entry) {
                Some(edits) => in_programs.extend(edits),
                None => unedited.push(self.unedited(&edit, "no edit to its source is certain")),
            }
        }
        let mut texts = program::texts(in_programs);
        for of_one_text in tools.chunk_by(|a, b| Arc::ptr_eq(&a.old.source, &b.old.source)) {
            let source = &of_one_text[0].old.source;
            let (text, refused) = read_back::edit(source, of_one_text);
            texts.push(text);
            unedited.extend(refused.into_iter().map(|(edit, cause)| self.unedited(&edit, cause)));
        }
        (texts, unedited)
    }

    fn unedited(&self, edit: &ToolEdit<'_>, cause: &'static str) -> Unedited {
        Unedited {
            catalog: self.originals[edit.place.catalog].name.clone(),
            tool: edit.old.label(),
            cause,
            place: edit.place,
        }
    }
}

/// The tools of files from which only some tools were selected. They are not fixed, because a file can only be edited
/// as a whole.
fn in_partly_read_files(catalogs: &[Catalog]) -> impl Iterator<Item = Place> {
    let narrowed =
        catalogs.iter().enumerate().filter(|(_, catalog)| !catalog.unshown.is_empty() && !catalog.is_from_server);
    narrowed.flat_map(|(catalog, own)| {
        let in_files = own.tools.iter().enumerate().filter(|(_, tool)| !tool.is_in_program());
        in_files.map(move |(tool, _)| Place { catalog, tool })
    })
}

impl Linter {
    /// Like `fix` and then `texts`, but a tool that cannot be edited is left as it is, and the rest are fixed.
    #[doc(hidden)]
    pub fn fix_texts(&self, catalogs: &[Catalog], options: FixOptions) -> Edited {
        self.fix_texts_except(catalogs, options, &Declined::default())
    }

    pub(crate) fn fix_texts_except(&self, catalogs: &[Catalog], options: FixOptions, declined: &Declined) -> Edited {
        let mut unedited: Vec<Unedited> = Vec::new();
        loop {
            // Fixing starts again without the tools that cannot be edited. Otherwise other tools could mention a new
            // name that was never written.
            let frozen: HashSet<Place> =
                unedited.iter().map(|tool| tool.place).chain(in_partly_read_files(catalogs)).collect();
            let fixed = self.fix_except(catalogs, options, Some(&frozen), declined);
            let (texts, more) = fixed.rewrite();
            if more.iter().all(|tool| frozen.contains(&tool.place)) {
                return Edited { fixed, texts, unedited };
            }
            unedited.extend(more);
        }
    }
}
