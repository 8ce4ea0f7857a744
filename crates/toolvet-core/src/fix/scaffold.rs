//! Generated text. It is marked, so that `check` reports it and the score gives it nothing.

use super::{Fix, Safety, Step};
use crate::dialect::Dialect;
use crate::json::{Json, pointer};
use crate::schema::example;
use crate::text::javascript::trim;
use crate::text::phrase::code;
use crate::{Subject, Tool};

pub(crate) const MARK: &str = "TODO(toolvet)";

pub(crate) fn is_marked(text: &str) -> bool {
    static FINDER: std::sync::LazyLock<memchr::memmem::Finder<'_>> =
        std::sync::LazyLock::new(|| memchr::memmem::Finder::new(MARK));
    text.len() >= MARK.len() && FINDER.find(text.as_bytes()).is_some()
}

/// An example of numbers alone has no room for a mark, so one stands beside it. Gemini refuses `$comment`.
fn note_key(tool: &Tool) -> &'static str {
    if tool.has_gemini_schema() { "title" } else { "$comment" }
}

pub(crate) fn marks_example(tool: &Tool, example: &Json) -> bool {
    tool.schema().and_then(|schema| schema.text(note_key(tool))).is_some_and(is_marked)
        || is_marked(&example.to_string())
}

pub(super) fn all(subject: &Subject<'_>) -> Vec<Fix> {
    let tool = subject.tool;
    let blank = |owner: &Json| {
        owner.field("description").is_none_or(|text| text.as_str().is_some_and(|text| trim(text).is_empty()))
    };
    let description = blank(tool.body()).then(|| {
        let text = format!("{MARK}: say what this tool does, when to use it, what comes back and what can fail.");
        Fix::set("scaffold the description", Safety::Scaffold, tool.pointer("description"), text)
    });
    let bare = subject
        .params()
        .iter()
        .filter(|param| param.lacks_description() && param.schema.is_object() && blank(param.schema));
    let params = bare.map(|param| {
        let text = format!("{MARK}: say what this value means, and its form or unit.");
        Fix::set(
            format!("scaffold the description of {}", code(&param.path)),
            Safety::Scaffold,
            pointer::join(&param.pointer, "description"),
            text,
        )
    });
    description.into_iter().chain(params).chain(worked_example(subject)).collect()
}

fn worked_example(subject: &Subject<'_>) -> Option<Fix> {
    let tool = subject.tool;
    let has_examples = !tool.examples().is_empty()
        || subject.params().iter().any(|param| param.schema.has("examples") || param.schema.has("example"));
    let schema = tool.schema().filter(|_| !has_examples && subject.schema_faults().is_empty())?;
    let example = example::generate(schema, &subject.outline.resolver)?;
    let add = match tool.dialect {
        _ if tool.body().has("examples") => Step::Include(tool.pointer("examples"), example),
        Dialect::Anthropic => Step::Include(tool.pointer("input_examples"), example),
        _ if tool.has_gemini_schema() => Step::Set(tool.schema_pointer() + "/example", example),
        _ => Step::Include(tool.schema_pointer() + "/examples", example),
    };
    let before = schema.text(note_key(tool)).map(|text| format!("{text} ")).unwrap_or_default();
    let note = format!("{before}{MARK}: replace the generated example with a real call, then delete this note.");
    Some(Fix::new(
        "scaffold an example",
        Safety::Scaffold,
        [add, Step::Set(pointer::join(&tool.schema_pointer(), note_key(tool)), note.into())],
    ))
}
