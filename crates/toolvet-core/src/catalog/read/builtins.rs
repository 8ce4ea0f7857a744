//! Tools that a provider runs itself, such as web search. Providers keep adding them, so their shape counts too.

use crate::catalog::dialect;
use crate::catalog::read::collect::has_schema;
use crate::syntax::json::Json;

/// The keys by which Gemini and Bedrock name a built-in. They are folded, so that both camel case and snake case match.
const KEYS: &str = "googlesearch googlesearchretrieval googlemaps enterprisewebsearch codeexecution urlcontext retrieval \
                    filesearch computeruse mcpservers parallelaisearch exaaisearch cachepoint systemtool";
/// Other providers name a built-in in `type`, often with a version after it.
const TYPES: &str = "web_search web_fetch file_search code_interpreter code_execution computer bash_ text_editor memory_ \
                     image_generation local_shell shell apply_patch mcp tool_search";
const INTERACTIONS_TYPES: [&str; 4] = ["google_search", "google_maps", "url_context", "mcp_server"];

pub(super) fn name_of(entry: &Json) -> Option<&str> {
    if dialect::wrapper(entry).is_some() {
        return None;
    }
    match entry.text("type") {
        Some(kind) => is_builtin_type(kind, entry).then_some(kind),
        None if entry.has("name") => None,
        None => known_keys(entry).next().or_else(|| only_key(entry)),
    }
}

fn is_builtin_type(kind: &str, entry: &Json) -> bool {
    let is_function = kind == "custom" || dialect::resembles_function(kind) || (entry.has("name") && has_schema(entry));
    let is_known = TYPES.split_whitespace().any(|prefix| kind.starts_with(prefix));
    let is_dated = kind.rsplit_once('_').is_some_and(|(_, date)| date.len() == 8 && date.parse::<u32>().is_ok());
    let is_described = entry.has("name") && entry.has("description");
    !is_function && (is_known || is_dated || !(is_described || has_schema(entry)))
}

pub(super) fn known_keys(entry: &Json) -> impl Iterator<Item = &str> {
    let set_keys = entry.entries().filter(|(_, value)| !value.is_null()).map(|(key, _)| key);
    set_keys.filter(|key| KEYS.split_whitespace().any(|known| known.eq_ignore_ascii_case(&key.replace('_', ""))))
}

/// The key of an entry that looks like a built-in unknown to toolvet: it has only one key, whose value does not look
/// like a tool.
fn only_key(entry: &Json) -> Option<&str> {
    let mut set = entry.entries().filter(|(_, value)| !value.is_null());
    let (key, settings) = set.next().filter(|_| set.next().is_none())?;
    let is_part_of_a_tool =
        has_schema(entry) || has_schema(settings) || ["description", "properties"].iter().any(|key| settings.has(key));
    (settings.is_object() && !is_part_of_a_tool && !dialect::resembles_function(key)).then_some(key)
}

pub(super) fn is_of_interactions(entry: &Json) -> bool {
    entry.text("type").is_some_and(|kind| INTERACTIONS_TYPES.contains(&kind))
}
