//! Answers the web page's questions. The hosted page runs this as wasm, and `toolvet ui` runs it natively.

mod fixes;
mod pairs;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::analysis::confusion::embedder::Embedder;
use crate::analysis::tokens::Tokenizer;
use crate::catalog::Catalog;
use crate::catalog::canonical::canonical;
use crate::engine::baseline::Baseline;
use crate::engine::check::Extras;
use crate::engine::fix::verified::ReadBack;
use crate::engine::linter::Linter;
use crate::engine::report::Report;
use crate::language::phrase::{code, code_list};
use crate::profiles::convert::convert;
use crate::syntax::error::{Error, Result};
use crate::syntax::source::Location;

/// The catalogs and settings from which the page's questions are answered.
pub struct ViewContext<'a> {
    pub linter: &'a Linter,
    pub catalogs: &'a [Catalog],
    /// Why each source that could not be read failed.
    pub unread: &'a [String],
    pub baseline: Option<&'a Baseline>,
    pub embedder: &'a dyn Embedder,
    pub tokenizer: Option<&'a dyn Tokenizer>,
}

/// Each but the first is about one catalog, by its name.
#[derive(Debug, Deserialize)]
#[serde(tag = "about", rename_all = "lowercase")]
pub enum Question {
    Check,
    Scores { catalog: String },
    Pairs { catalog: String, tool: Option<String>, most: usize },
    Tokens { catalog: String },
    Fix { catalog: String, choice: fixes::Choice },
    Export { catalog: String, form: String },
}

/// The report is that of `check --format json`.
#[derive(Serialize)]
struct Checked<'a> {
    report: Report,
    unread: &'a [String],
    /// Where each catalog starts.
    starts: Vec<Option<Location>>,
}

fn compact(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::new(error.to_string()))
}

impl ViewContext<'_> {
    /// The answer, as JSON. `read_back` may refuse the edits of a fix.
    pub fn answer(&self, question: &Question, read_back: ReadBack<'_>) -> Result<String> {
        match question {
            Question::Check => compact(&self.check()?),
            Question::Scores { catalog } => compact(&self.linter.score(std::slice::from_ref(self.named(catalog)?))),
            Question::Pairs { catalog, tool, most } => {
                compact(&pairs::list(self, self.named(catalog)?, tool.as_deref(), *most)?)
            }
            Question::Tokens { catalog } => {
                let report = self.report(std::slice::from_ref(self.named(catalog)?), self.tokenizer)?;
                compact(&report.catalogs[0])
            }
            Question::Fix { catalog, choice } => compact(&fixes::plan(self, self.named(catalog)?, choice, read_back)?),
            Question::Export { catalog, form } => export(self.named(catalog)?, form),
        }
    }

    fn named(&self, name: &str) -> Result<&Catalog> {
        let found = self.catalogs.iter().find(|catalog| catalog.name == name);
        found.ok_or_else(|| Error::new(format!("{} cannot be read as it stands", code(name))))
    }

    fn check(&self) -> Result<Checked<'_>> {
        let counts = self.linter.needs_tokens() || self.catalogs.iter().any(|catalog| catalog.client().is_some());
        Ok(Checked {
            report: self.report(self.catalogs, self.tokenizer.filter(|_| counts))?,
            unread: self.unread,
            starts: self.catalogs.iter().map(|catalog| Some(catalog.tools.first()?.locate(""))).collect(),
        })
    }

    fn report(&self, catalogs: &[Catalog], tokenizer: Option<&dyn Tokenizer>) -> Result<Report> {
        let extras = Extras {
            embedder: Some(self.embedder),
            tokenizer,
            unread: self.unread.to_vec(),
            baseline: self.baseline,
            ..Extras::default()
        };
        self.linter.check_with(catalogs, extras)
    }
}

fn export(catalog: &Catalog, form: &str) -> Result<String> {
    let catalogs = std::slice::from_ref(catalog);
    let (document, losses) = if form == "canonical" {
        let builtins = (!catalog.builtins.is_empty()).then(|| code_list(&catalog.builtins, 5));
        (canonical(catalogs), Vec::from_iter(builtins.map(|names| format!("provider built-ins: {names}"))))
    } else {
        let converted = convert(catalogs, form.parse()?);
        (converted.document, converted.losses)
    };
    compact(&json!({ "text": document.pretty() + "\n", "losses": losses }))
}
