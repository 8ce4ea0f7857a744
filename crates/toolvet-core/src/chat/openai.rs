//! OpenAI's Chat Completions.

use serde_json::{Value, json};

use crate::chat::{Answer, CUT_OFF, Prompt, Reply, ToolCall, Turn, call_id, lacks, text_of};

fn messages((place, turn): (usize, Turn)) -> Vec<Value> {
    match turn {
        Turn::User { user } => vec![json!({ "role": "user", "content": user })],
        Turn::Assistant { assistant } => vec![json!({ "role": "assistant", "content": assistant })],
        Turn::Call { call, arguments, result } => {
            let function = json!({ "name": call, "arguments": arguments.to_string() });
            let call = json!({ "id": call_id(place), "type": "function", "function": function });
            vec![
                json!({ "role": "assistant", "tool_calls": [call] }),
                json!({ "role": "tool", "tool_call_id": call_id(place), "content": result }),
            ]
        }
    }
}

pub(super) fn body(model: &str, prompt: &Prompt) -> Value {
    let system = (!prompt.system.is_empty()).then(|| json!({ "role": "system", "content": *prompt.system }));
    let messages: Vec<Value> = system.into_iter().chain(prompt.turns().enumerate().flat_map(messages)).collect();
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
    if finish == Some("length") {
        return Err(CUT_OFF.into());
    }
    let calls = match (&message["tool_calls"], &message["function_call"]) {
        (Value::Array(calls), _) if !calls.is_empty() => calls.iter().map(call).collect::<Result<_, _>>()?,
        (_, older @ Value::Object(_)) => vec![ToolCall::new(&older["name"], &older["arguments"])?],
        (Value::Null | Value::Array(_), _) => Vec::new(),
        _ => return Err(lacks(reply, "tool_calls[0]")),
    };
    if calls.is_empty() && finish == Some("content_filter") {
        return Err("the provider's content filter withheld the answer".into());
    }
    let text = match &message["content"] {
        // Mistral sends the content as an array of chunks.
        Value::Array(chunks) => text_of(chunks),
        content => content.as_str().or(message["refusal"].as_str()).unwrap_or_default().into(),
    };
    Ok(Reply::new(calls, text))
}

fn call(call: &Value) -> Result<ToolCall, String> {
    match &call["custom"] {
        custom @ Value::Object(_) => ToolCall::new(&custom["name"], &Value::Null),
        _ => ToolCall::new(&call["function"]["name"], &call["function"]["arguments"]),
    }
}
