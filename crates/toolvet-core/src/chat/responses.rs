//! OpenAI's Responses.

use serde_json::{Value, json};

use crate::chat::{Answer, CUT_OFF, Prompt, Reply, ToolCall, Turn, call_id, lacks};
use crate::language::phrase::code;

fn items((place, turn): (usize, Turn)) -> Vec<Value> {
    match turn {
        Turn::User { user } => vec![json!({ "role": "user", "content": user })],
        Turn::Assistant { assistant } => vec![json!({ "role": "assistant", "content": assistant })],
        Turn::Call { call, arguments, result } => vec![
            json!({ "type": "function_call", "call_id": call_id(place), "name": call, "arguments": arguments.to_string() }),
            json!({ "type": "function_call_output", "call_id": call_id(place), "output": result }),
        ],
    }
}

pub(super) fn body(model: &str, prompt: &Prompt) -> Value {
    let input: Vec<Value> = prompt.turns().enumerate().flat_map(items).collect();
    // The API keeps each response on its side unless it is told not to.
    let mut body = json!({ "model": model, "input": input, "store": false });
    if !prompt.system.is_empty() {
        body["instructions"] = json!(*prompt.system);
    }
    if !prompt.tools.is_empty() {
        body["tools"] = json!(prompt.entries());
    }
    if let Some(schema) = &prompt.wanted {
        body["text"] =
            json!({ "format": { "type": "json_schema", "name": "answer", "strict": true, "schema": schema } });
    }
    body
}

pub(super) fn reply(reply: &Value) -> Answer {
    match (reply["status"].as_str(), reply["incomplete_details"]["reason"].as_str()) {
        (None | Some("completed"), _) => {}
        (_, Some("content_filter")) => return Err("the provider's content filter withheld the answer".into()),
        (Some("incomplete"), _) => return Err(CUT_OFF.into()),
        (Some(status), _) if reply["error"].is_null() => {
            return Err(format!("the response has the status {}", code(status)));
        }
        _ => return Err(lacks(reply, "output")),
    }
    let output = reply["output"].as_array().ok_or_else(|| lacks(reply, "output"))?;
    let called = output.iter().filter(|item| item["type"] == "function_call" || item["type"] == "custom_tool_call");
    let calls = called.map(|item| ToolCall::new(&item["name"], &item["arguments"])).collect::<Result<_, _>>()?;
    let parts = output.iter().filter(|item| item["type"] == "message").filter_map(|item| item["content"].as_array());
    let text = parts.flatten().filter_map(|part| part["text"].as_str().or(part["refusal"].as_str())).collect();
    Ok(Reply::new(calls, text))
}
