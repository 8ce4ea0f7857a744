//! All that a judge is told of a tool: its name, title and description, and its parameters' paths and descriptions.

use serde_json::{Value, json};

use crate::catalog::tool::Tool;
use crate::language::javascript::{is_space, trim};
use crate::syntax::json::Json;

/// Two tools must fit in one request.
const BYTES_PER_TOOL: usize = 24_000;

pub(crate) fn tool_state(tool: &Tool) -> Value {
    let cut = |text: &str| text[..text.floor_char_boundary(BYTES_PER_TOOL / 3)].to_owned();
    let mut state = json!({ "name": cut(&tool.label()) });
    if let Some(title) = tool.body().text("title") {
        state["title"] = cut(title).into();
    }
    state["description"] = cut(tool.description()).into();
    let mut params = Vec::new();
    let mut room = BYTES_PER_TOOL / 2;
    if let Some(schema) = tool.schema() {
        gather(schema, "", &mut params, &mut room);
    }
    state["params"] = params.into();
    state
}

fn gather(schema: &Json, parent: &str, params: &mut Vec<Value>, room: &mut usize) {
    for (name, child) in schema.entries_of("properties") {
        let path = if parent.is_empty() { name.into() } else { format!("{parent}.{name}") };
        let text = child.text("description").unwrap_or_default();
        // A page's select and radio fields end with their options, which are user data.
        let options = text.match_indices("Options: ").find(|(at, _)| *at == 0 || text[..*at].ends_with(is_space));
        let text = trim(&text[..options.map_or(text.len(), |(at, _)| at)]);
        let Some(left) = room.checked_sub(path.len() + text.len() + 30) else { continue };
        *room = left;
        params.push(if text.is_empty() {
            json!({ "path": path })
        } else {
            json!({ "path": path, "description": text })
        });
        if child.text("type") == Some("object") {
            gather(child, &path, params, room);
        }
    }
}
