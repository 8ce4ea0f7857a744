//! Turns catalogs and a config into a report. The command, the editor and the web page all go through this module.

use crate::analysis::confusion::embedder::{Builtin, Embedder};
use crate::analysis::opinion::Opinion;
use crate::analysis::tokens::Tokenizer;
use crate::catalog::Catalog;
use crate::engine::baseline::Baseline;
use crate::engine::check;
use crate::engine::linter::Linter;
use crate::engine::report::Report;
use crate::syntax::error::Result;

/// Everything that a report is made from.
#[derive(Clone)]
pub struct Run<'a> {
    /// The config, ready to run.
    pub linter: &'a Linter,
    /// Each catalog is checked by itself.
    pub catalogs: &'a [Catalog],
    /// Why each source that could not be read failed.
    pub unread: Vec<String>,
    /// Remarks from reading the sources. They come first among the report's notes.
    pub source_notes: &'a [String],
    /// The findings that are accepted.
    pub baseline: Option<&'a Baseline>,
    /// Scores how alike two tools are.
    pub embedder: &'a dyn Embedder,
    /// Loading a tokenizer is slow, so it is only used if [`Run::counts_tokens`] says so.
    pub tokenizer: Option<&'a dyn Tokenizer>,
    /// What judges said, each with the index of its catalog.
    pub opinions: Vec<(usize, Opinion)>,
    /// Whether the output shows token counts.
    pub wants_tokens: bool,
    /// Whether the output offers each finding's fix.
    pub wants_fixes: bool,
}

impl<'a> Run<'a> {
    /// A run with the built-in embedder and nothing else.
    pub fn new(linter: &'a Linter, catalogs: &'a [Catalog]) -> Self {
        Self {
            linter,
            catalogs,
            unread: Vec::new(),
            source_notes: &[],
            baseline: None,
            embedder: &Builtin,
            tokenizer: None,
            opinions: Vec::new(),
            wants_tokens: false,
            wants_fixes: false,
        }
    }

    /// Tokens are counted if the output or a rule asks for them, and always for a client's set-up.
    pub fn counts_tokens(&self) -> bool {
        self.wants_tokens || self.linter.needs_tokens() || self.catalogs.iter().any(|one| one.client().is_some())
    }

    /// Checks the catalogs. It fails only if the embedder does.
    pub fn report(&self) -> Result<Report> {
        check::report(self)
    }
}

/// What a program may hand to a check, beyond the catalogs.
#[derive(Default)]
#[non_exhaustive]
pub struct Extras<'a> {
    /// The built-in scorer if `None`.
    pub embedder: Option<&'a dyn Embedder>,
    /// Counts tokens, if given.
    pub tokenizer: Option<&'a dyn Tokenizer>,
}

impl Linter {
    /// Checks each catalog by itself, with the built-in scorer for pairs.
    pub fn check(&self, catalogs: &[Catalog]) -> Report {
        Run::new(self, catalogs).report().expect("only another embedder can fail")
    }

    /// Like `check`, with another embedder or with token counts. Fails only if the embedder does.
    pub fn check_with(&self, catalogs: &[Catalog], extras: Extras<'_>) -> Result<Report> {
        let embedder = extras.embedder.unwrap_or(&Builtin);
        Run { embedder, tokenizer: extras.tokenizer, wants_tokens: true, ..Run::new(self, catalogs) }.report()
    }
}
