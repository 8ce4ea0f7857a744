//! Answers the web page's questions. The hosted page runs this as wasm, and `toolvet ui` runs it natively.

mod check;
mod fixes;
mod left;
mod pairs;
mod search;
mod tokens;

use std::slice::from_ref;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::catalog::Catalog;
use crate::catalog::canonical::canonical;
use crate::engine::fix::verified::ReadBack;
use crate::engine::run::Run;
use crate::language::phrase::{code, code_list};
use crate::profiles::convert::convert;
use crate::search::Engine;
use crate::syntax::error::{Error, Result};

/// Every question except `Check` is about the one catalog that it names.
#[derive(Debug, Deserialize)]
#[serde(tag = "about", rename_all = "lowercase")]
pub enum Question {
    Check { files: Vec<String> },
    Demands { catalog: String },
    Search { catalog: String, engine: Engine, query: String, most: usize },
    Scores { catalog: String },
    Pairs { catalog: String, tool: Option<String>, most: usize, kept: Vec<[String; 2]> },
    Tokens { catalog: String },
    Fix { catalog: String, choice: fixes::Choice },
    Export { catalog: String, form: String },
}

fn compact(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::new(error.to_string()))
}

/// The answer, as JSON. `read_back` may refuse the edits of a fix.
pub fn answer(run: &Run<'_>, question: &Question, read_back: ReadBack<'_>) -> Result<String> {
    let named = |name: &str| {
        let found = run.catalogs.iter().find(|catalog| catalog.name == name);
        found.ok_or_else(|| Error::new(format!("{} cannot be read as it stands", code(name))))
    };
    match question {
        Question::Check { files } => compact(&check::checked(run, files)?),
        Question::Demands { catalog } => compact(&check::demands(run, named(catalog)?)),
        Question::Search { catalog, engine, query, most } => {
            compact(&search::matches(named(catalog)?, *engine, query, *most))
        }
        Question::Scores { catalog } => compact(&run.linter.score(from_ref(named(catalog)?))),
        Question::Pairs { catalog, tool, most, kept } => {
            compact(&pairs::list(run, named(catalog)?, tool.as_deref(), *most, kept)?)
        }
        Question::Tokens { catalog } => compact(&tokens::spending(run, named(catalog)?)?),
        Question::Fix { catalog, choice } => compact(&fixes::plan(run, named(catalog)?, choice, read_back)?),
        Question::Export { catalog, form } => export(named(catalog)?, form),
    }
}

fn export(catalog: &Catalog, form: &str) -> Result<String> {
    let catalogs = from_ref(catalog);
    let (document, losses) = if form == "canonical" {
        let builtins = (!catalog.builtins.is_empty()).then(|| code_list(&catalog.builtins, 5));
        (canonical(catalogs), Vec::from_iter(builtins.map(|names| format!("provider built-ins: {names}"))))
    } else {
        let converted = convert(catalogs, form.parse()?);
        (converted.document, converted.losses)
    };
    compact(&json!({ "text": document.pretty() + "\n", "losses": losses }))
}
