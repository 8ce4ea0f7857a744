//! Anthropic's Messages.

use serde_json::{Value, json};

use crate::chat::{Answer, Prompt, Reply, ToolCall, lacks, text_of};

/// The API requires a limit on output tokens, and every model accepts this value.
const MOST_TOKENS: u32 = 4096;

/// Builds the request. JSON is asked for only in the prompt's text, because only some models accept a schema, and
/// thinking models refuse a forced tool call.
pub(super) fn body(model: &str, prompt: &Prompt) -> Value {
    let mut body =
        json!({ "model": model, "max_tokens": MOST_TOKENS, "messages": [{ "role": "user", "content": prompt.user }] });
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
    let used = blocks.iter().find(|block| block["type"] == "tool_use");
    let call = used.map(|block| ToolCall::new(&block["name"], &block["input"])).transpose()?;
    match reply["stop_reason"].as_str() {
        Some(reason @ ("refusal" | "schema_enforcement_failed")) if call.is_none() => {
            Err(format!("the provider withheld the answer: {reason}"))
        }
        reason => Reply { call, text: text_of(blocks) }
            .unless_cut_off(matches!(reason, Some("max_tokens" | "model_context_window_exceeded"))),
    }
}
