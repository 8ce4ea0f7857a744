//! OpenAI's Chat Completions.

use serde_json::{Value, json};

use crate::chat::{Answer, Prompt, Reply, ToolCall, lacks, text_of};

pub(super) fn body(model: &str, prompt: &Prompt) -> Value {
    let system = (!prompt.system.is_empty()).then(|| json!({ "role": "system", "content": *prompt.system }));
    let messages: Vec<Value> = system.into_iter().chain([json!({ "role": "user", "content": prompt.user })]).collect();
    let mut body = json!({ "model": model, "messages": messages });
    if !prompt.tools.is_empty() {
        body["tools"] = json!(prompt.entries());
    }
    if let Some(schema) = &prompt.wanted {
        body["response_format"] =
            json!({ "type": "json_schema", "json_schema": { "name": "answer", "strict": true, "schema": schema } });
    }
    body
}

pub(super) fn reply(reply: &Value) -> Answer {
    let choice = &reply["choices"][0];
    let message = &choice["message"];
    let finish = choice["finish_reason"].as_str();
    if message.as_object().is_none_or(|fields| fields.is_empty()) || finish == Some("error") {
        return Err(lacks(if choice["error"].is_null() { reply } else { choice }, "choices[0].message"));
    }
    let call = match (&message["tool_calls"][0], &message["function_call"]) {
        (Value::Null, Value::Null) => None,
        (Value::Null, older) => Some(ToolCall::new(&older["name"], &older["arguments"])?),
        (call, _) if call["custom"].is_object() => Some(ToolCall::new(&call["custom"]["name"], &Value::Null)?),
        (call, _) => Some(ToolCall::new(&call["function"]["name"], &call["function"]["arguments"])?),
    };
    let has_odd_calls = !(message["tool_calls"].is_null() || message["tool_calls"].is_array());
    if call.is_none() && has_odd_calls {
        return Err(lacks(reply, "tool_calls[0]"));
    }
    if call.is_none() && finish == Some("content_filter") {
        return Err("the provider's content filter withheld the answer".into());
    }
    let text = match &message["content"] {
        // Mistral sends the content as an array of chunks.
        Value::Array(chunks) => text_of(chunks),
        content => content.as_str().or(message["refusal"].as_str()).unwrap_or_default().into(),
    };
    Reply { call, text }.unless_cut_off(finish == Some("length"))
}
