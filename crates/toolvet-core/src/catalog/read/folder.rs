//! Decides whether a file is a catalog. This is for folders and editors, where most files are not.

use std::sync::Arc;

use crate::catalog::read::collect::{GEMINI_LISTS, LISTS, is_package};
use crate::catalog::read::{Reading, openapi};
use crate::catalog::tool::{Tool, Writing};
use crate::catalog::{Catalog, dialect};
use crate::language::words::whole_matches;
use crate::syntax::builder::Parsed;
use crate::syntax::error::{Error, Result};
use crate::syntax::json::Json;
use crate::syntax::mistaken;
use crate::syntax::source::Source;

/// Keys that hardly any other kind of file has.
const TELLING_KEYS: [&str; 9] = [
    "languageModelTools",
    "inputSchema",
    "input_schema",
    "parametersJsonSchema",
    "parameter_definitions",
    "functionDeclarations",
    "function_declarations",
    "toolSpec",
    "llm_description",
];
/// How Helm's and Jinja's templates start a directive. Until it is rendered, such a file is no YAML.
const TEMPLATE_MARKS: [&str; 4] = ["{{-", "{{ .", "{{.", "{%"];

/// What a file turned out to be.
pub enum Found {
    /// Tools, in one catalog or several.
    Catalogs(Vec<Catalog>),
    /// A catalog with nothing in it to check, and why.
    Empty(Error),
    /// The description of an API. It is checked as tools only where it is named.
    Api,
    /// Some other kind of file.
    Nothing,
}

/// Fails only for a text that is plainly meant as a catalog.
pub fn read_if_catalog(source: &Arc<Source>) -> Result<Found> {
    let text = source.text();
    let is_named_for_tools = source.name().rsplit(['/', '\\']).next().is_some_and(|file| file.starts_with("tools."));
    let may_hold_tools = mentions(text, &LISTS) || mentions(text, &GEMINI_LISTS) || mentions(text, &["name"]);
    if !may_hold_tools && !is_named_for_tools {
        return Ok(Found::Nothing);
    }
    // Many projects describe an API that they make no tools of.
    let unless_an_api = |parsed: Parsed| match parsed.documents.iter().any(openapi::is_description) {
        true => Ok(None),
        false => Reading::of_parsed(parsed, source).map(Some),
    };
    let reading = match source.parsed().and_then(unless_an_api) {
        Ok(Some(reading)) => reading,
        Ok(None) => return Ok(Found::Api),
        Err(error) if is_meant_as_catalog(text) || (is_named_for_tools && !is_template(text)) => return Err(error),
        Err(_) => return Ok(Found::Nothing),
    };
    let is_listed = mentions(text, &LISTS) || mentions(text, &GEMINI_LISTS);
    if reading.tools().any(|tool| is_convincing(tool, is_listed)) {
        return Ok(Found::Catalogs(reading.catalogs));
    }
    let is_only_a_list = |document: &Json| {
        document.has("jsonrpc") || document.entries().all(|(key, _)| LISTS.contains(&key) || key.starts_with("toolvet"))
    };
    let is_empty = match &reading.rest[..] {
        [] => is_named_for_tools,
        [document] if document.is_array() => is_named_for_tools && reading.is_empty_list(),
        documents => reading.is_empty_list() && documents.iter().all(is_only_a_list),
    };
    Ok(match reading.with_tools(source) {
        Err(cause) if is_empty || is_named_for_tools && mistaken::what_it_is(text).is_some() => Found::Empty(cause),
        _ => Found::Nothing,
    })
}

/// Whether one of these stands as a key, in JSON, YAML or Python.
fn mentions(text: &str, keys: &[&str]) -> bool {
    keys.iter().any(|key| {
        whole_matches(text, key).any(|at| text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':'))
    })
}

fn is_template(text: &str) -> bool {
    TEMPLATE_MARKS.iter().any(|mark| text.contains(mark))
}

/// Whether a text seems meant as a catalog, judged by its keys alone. It is for texts that cannot be parsed, or only in
/// part.
pub fn is_meant_as_catalog(text: &str) -> bool {
    let has = |key: &str| mentions(text, &[key]);
    let is_function =
        has("name") && (has("function") || (has("description") && has("parameters") && has("properties")));
    let is_list = has("tools") && has("name") && has("description");
    let starts_as_list = text.trim_start_matches(['{', '"', ' ', '\t', '\r', '\n']).starts_with("tools\"");
    let is_api_description = has("openapi") || has("swagger");
    !is_template(text)
        && !is_api_description
        && (mentions(text, &TELLING_KEYS) || is_function || is_list || starts_as_list)
}

/// Whether an entry really looks like a tool, since many files list things that have a name. `is_listed` says that the
/// file has a key such as `tools`.
fn is_convincing(tool: &Tool, is_listed: bool) -> bool {
    let has_schema = tool.schema().is_some_and(|schema| schema.has("type") || schema.has("properties"));
    let is_wrapped = dialect::wrapper(&tool.entry).is_some();
    let is_tool_key = |(key, value): (&str, &Json)| {
        matches!(key, "name" | "description" | "title" | "annotations") || value.text("type") == Some("object")
    };
    let is_only_a_tool = tool.entry.entries().all(is_tool_key) || (is_listed && !is_package(&tool.entry));
    let is_described = !tool.description().is_empty();
    // A list of `arguments` is common too, so a translated tool needs a description.
    let shows_by_shape = is_wrapped || (has_schema && (is_described || tool.writing != Writing::Translated));
    !tool.name().is_empty() && (shows_by_shape || (is_described && is_only_a_tool))
}
