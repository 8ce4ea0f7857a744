//! The trait that built-in and custom rules implement.

use std::cell::OnceCell;

use crate::schema::Outline;
use crate::schema::meta::{self, Draft, Fault, Reading};
use crate::schema::params::{Param, params};
use crate::text::effect::{self, Judgement};
use crate::text::intent::{self, Intent};
use crate::text::language::is_english;
use crate::texts::Texts;
use crate::{Catalog, Findings, Tool};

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
}

/// A tool under check, with the analysis that rules share.
pub struct Subject<'a> {
    pub tool: &'a Tool,
    pub catalog: &'a Catalog,
    pub(crate) outline: Outline<'a>,
    params: OnceCell<Vec<Param<'a>>>,
    faults: OnceCell<Vec<Fault>>,
    effect: OnceCell<Judgement<'a>>,
    english: OnceCell<bool>,
    texts: OnceCell<Texts<'a>>,
    intents: OnceCell<Vec<(Intent, &'a str, String)>>,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(tool: &'a Tool, catalog: &'a Catalog) -> Self {
        Self {
            tool,
            catalog,
            outline: Outline::new(tool.schema(), tool.schema_pointer()),
            params: OnceCell::new(),
            faults: OnceCell::new(),
            effect: OnceCell::new(),
            english: OnceCell::new(),
            texts: OnceCell::new(),
            intents: OnceCell::new(),
        }
    }

    /// Every parameter at every depth.
    pub fn params(&self) -> &[Param<'a>] {
        self.params
            .get_or_init(|| self.tool.schema().map(|root| params(root, &self.outline.resolver)).unwrap_or_default())
    }

    /// Why the schema is not valid by its own draft.
    pub(crate) fn schema_faults(&self) -> &[Fault] {
        self.faults.get_or_init(|| {
            let draft = self.tool.schema().and_then(Draft::named_in).unwrap_or(Draft::Seven);
            let mut faults = meta::shape_faults(
                &self.outline,
                Reading { draft, null_is_absent: true, gemini: self.tool.has_gemini_schema() },
            );
            faults.extend(meta::compile_faults(&self.outline, false));
            faults
        })
    }

    pub(crate) fn effect(&self) -> Judgement<'a> {
        *self.effect.get_or_init(|| {
            effect::judge(self.tool.name(), if self.is_english() { self.tool.description() } else { "" })
        })
    }

    pub(crate) fn texts(&self) -> &Texts<'a> {
        self.texts.get_or_init(|| Texts::of(&self.tool.entry))
    }

    /// Suspect sentences, with their pointers.
    pub(crate) fn intents(&self) -> &[(Intent, &'a str, String)] {
        self.intents.get_or_init(|| {
            let texts = self.texts();
            let prose = texts.all.iter().filter(|text| text.text.len() > 15);
            prose
                .flat_map(|text| {
                    intent::find(text.text)
                        .into_iter()
                        .map(move |(intent, sentence)| (intent, sentence, texts.pointer(text)))
                })
                .collect()
        })
    }

    pub(crate) fn is_english(&self) -> bool {
        *self.english.get_or_init(|| is_english(self.tool.description()))
    }
}
