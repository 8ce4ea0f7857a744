//! Anthropic's Messages.

use serde_json::{Value, json};

use crate::chat::{Answer, CUT_OFF, Prompt, Reply, ToolCall, Turn, add_part, call_id, lacks, text_of};

/// The API requires a limit on output tokens, and every model accepts this value.
const MOST_TOKENS: u32 = 4096;

fn messages(prompt: &Prompt) -> Vec<Value> {
    if prompt.history.is_empty() && prompt.steps.is_empty() {
        return vec![json!({ "role": "user", "content": prompt.user })];
    }
    let mut messages = Vec::new();
    let mut add = |role, block| add_part(&mut messages, role, "content", block);
    for (place, turn) in prompt.turns().enumerate() {
        match turn {
            Turn::User { user } => add("user", json!({ "type": "text", "text": user })),
            Turn::Assistant { assistant } => add("assistant", json!({ "type": "text", "text": assistant })),
            Turn::Call { call, arguments, result } => {
                add("assistant", json!({ "type": "tool_use", "id": call_id(place), "name": call, "input": arguments }));
                add("user", json!({ "type": "tool_result", "tool_use_id": call_id(place), "content": result }));
            }
        }
    }
    messages
}

/// Builds the request. JSON is asked for only in the prompt's text, because only some models accept a schema, and
/// thinking models refuse a forced tool call.
pub(super) fn body(model: &str, prompt: &Prompt) -> Value {
    let mut body = json!({ "model": model, "max_tokens": MOST_TOKENS, "messages": messages(prompt) });
    if !prompt.system.is_empty() {
        body["system"] = json!(*prompt.system);
    }
    if !prompt.tools.is_empty() {
        body["tools"] = json!(prompt.entries());
    }
    body
}

pub(super) fn reply(reply: &Value) -> Answer {
    let blocks = reply["content"].as_array().ok_or_else(|| lacks(reply, "content"))?;
    let used = blocks.iter().filter(|block| block["type"] == "tool_use");
    let calls: Vec<_> = used.map(|block| ToolCall::new(&block["name"], &block["input"])).collect::<Result<_, _>>()?;
    match reply["stop_reason"].as_str() {
        Some("max_tokens" | "model_context_window_exceeded") => Err(CUT_OFF.into()),
        Some(reason @ ("refusal" | "schema_enforcement_failed")) if calls.is_empty() => {
            Err(format!("the provider withheld the answer: {reason}"))
        }
        _ => Ok(Reply::new(calls, text_of(blocks))),
    }
}
