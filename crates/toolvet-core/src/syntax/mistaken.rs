//! Recognises texts that people mistake for a catalog, so that the error can say what they are.

use crate::syntax::json::Json;
use crate::syntax::lines::LINE_ENDS;
use crate::syntax::parse::parse_json;
use crate::syntax::yaml::parse_yaml;

/// Only the start of a refused text is read.
const BYTES_READ: usize = 100_000;

/// For a text that gave no tools: what it is and what to do, if that is plain.
pub(crate) fn what_it_is(text: &str) -> Option<&'static str> {
    let text = text[..text.floor_char_boundary(BYTES_READ)].trim_start();
    let is_python_object = ["(name='", "(name=\"", "(type='function'"].iter().any(|call| text.contains(call));
    let is_python_dict = text.starts_with(['[', '{']) && text.contains("'name': ");
    if text.contains('\0') {
        Some("this is not text, or is UTF-16 with no byte-order mark; save the file as UTF-8")
    } else if text.split(LINE_ENDS).any(|line| line.starts_with("```")) {
        Some("the tools are in a Markdown fence; keep only what is between the lines of backticks")
    } else if (is_python_object || is_python_dict) && !text.contains("\"name\":") {
        Some("this is a Python `repr`, not JSON; write it with `json.dumps(…)` or `model_dump_json()`")
    } else if text.split(LINE_ENDS).any(opens_python) {
        Some("this is Python source; run toolvet in its project, or on a file whose name ends in `.py`")
    } else if text.starts_with('"') && text.trim_end().ends_with('}') && parse_json(&format!("{{{text}")).is_ok() {
        Some("invalid JSON: the first `{` is missing")
    } else {
        None
    }
}

fn opens_python(line: &str) -> bool {
    let is_function = (line.starts_with("def ") || line.starts_with("async def ")) && line.contains('(');
    is_function || (line.starts_with("from ") && line.contains(" import "))
}

/// Whether a text that is not JSON is a YAML list or map in block style.
pub(crate) fn is_block_yaml(text: &str) -> bool {
    let is_collection = |value: &Json| !value.items().is_empty() || !value.members().is_empty();
    text.len() <= BYTES_READ
        && !text.trim_start().starts_with(['{', '[', '"', '/'])
        && parse_yaml(text).is_ok_and(|parsed| parsed.documents.iter().any(is_collection))
}

/// Whether a string is itself JSON, as it is where a value was serialised twice.
pub(crate) fn holds_json(value: &Json) -> bool {
    value.as_str().is_some_and(|text| text.trim_start().starts_with(['{', '[']) && parse_json(text).is_ok())
}
