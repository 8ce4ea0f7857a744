//! The trait that built-in and custom rules implement.

use crate::analysis::confusion::Ranking;
use crate::analysis::opinion::{Opinion, Question};
use crate::analysis::subject::Subject;
use crate::analysis::tokens::Tokens;
use crate::catalog::Catalog;
use crate::finding::Findings;

/// A check. Implement either method, and add it with [`Linter::add_rule`](crate::Linter::add_rule).
///
/// ```
/// use toolvet_core::{Catalog, Config, Findings, Linter, Rule, Severity, Subject};
///
/// struct EndsWithPeriod;
///
/// impl Rule for EndsWithPeriod {
///     fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
///         if !subject.tool.description().ends_with('.') {
///             findings.report(subject.tool.pointer("description"), "the description must end with a period");
///         }
///     }
/// }
///
/// let mut linter = Linter::new(&Config::default())?;
/// linter.add_rule("house/period", Severity::Warn, EndsWithPeriod);
/// let catalogs = Catalog::read("tools.json", r#"{"name": "ping", "description": "Checks that the server answers"}"#)?;
/// assert_eq!(linter.check(&catalogs).findings[0].rule, "house/period");
/// # Ok::<(), toolvet_core::Error>(())
/// ```
pub trait Rule: Send + Sync {
    /// Called once for each tool, perhaps on several threads.
    fn check_tool(&self, _subject: &Subject<'_>, _findings: &mut Findings<'_>) {}

    /// Called once for each catalog.
    fn check_catalog(&self, _catalog: &Catalog, _findings: &mut Findings<'_>) {}

    /// Called once for each catalog, with what the run has learned of it.
    #[doc(hidden)]
    fn check_results(&self, _results: &CatalogResults<'_>, _findings: &mut Findings<'_>) {}

    /// Called once for each source that could not be read.
    #[doc(hidden)]
    fn check_unread(&self, _cause: &str, _findings: &mut Findings<'_>) {}
}

/// What a run has learned of one catalog, beyond its text.
pub struct CatalogResults<'a> {
    pub(crate) catalog: &'a Catalog,
    pub(crate) ranking: &'a Ranking,
    /// The score of each tool.
    pub(crate) scores: &'a [u32],
    pub(crate) tokens: Option<&'a Tokens>,
    pub(crate) opinions: &'a [&'a Opinion],
}

impl CatalogResults<'_> {
    /// Each question that a model answered, with the answer.
    pub(crate) fn answers(&self) -> impl Iterator<Item = (Question, f64)> {
        self.opinions.iter().flat_map(|opinion| opinion.answers()).copied()
    }
}
