//! Gemini's `generateContent`.

use serde_json::{Value, json};

use crate::chat::{Answer, CUT_OFF, CallFault, Prompt, Reply, ToolCall, Turn, add_part, lacks, text_of};

/// Gemini 3 demands its own signature on each earlier call, and takes this for a call that it did not sign.
const UNSIGNED: &str = "skip_thought_signature_validator";

fn contents(prompt: &Prompt) -> Vec<Value> {
    let mut contents = Vec::new();
    for turn in prompt.turns() {
        match turn {
            Turn::User { user } => contents.push(json!({ "role": "user", "parts": [{ "text": user }] })),
            Turn::Assistant { assistant } => add_part(&mut contents, "model", "parts", json!({ "text": assistant })),
            Turn::Call { call, arguments, result } => {
                let called =
                    json!({ "functionCall": { "name": call, "args": arguments }, "thoughtSignature": UNSIGNED });
                add_part(&mut contents, "model", "parts", called);
                let answered = json!({ "functionResponse": { "name": call, "response": { "output": result } } });
                add_part(&mut contents, "user", "parts", answered);
            }
        }
    }
    contents
}

pub(super) fn body(prompt: &Prompt) -> Value {
    let mut body = json!({ "contents": contents(prompt) });
    if !prompt.system.is_empty() {
        body["systemInstruction"] = json!({ "parts": [{ "text": *prompt.system }] });
    }
    if !prompt.tools.is_empty() {
        body["tools"] = json!([{ "functionDeclarations": prompt.entries() }]);
    }
    if let Some(schema) = &prompt.wanted {
        body["generationConfig"] = json!({ "responseMimeType": "application/json", "responseJsonSchema": schema });
    }
    body
}

pub(super) fn reply(reply: &Value) -> Answer {
    if let Some(reason) = reply["promptFeedback"]["blockReason"].as_str() {
        return Err(format!("the provider blocked the request: {reason}"));
    }
    let candidate = &reply["candidates"][0];
    let finish = candidate["finishReason"].as_str();
    if finish.is_none() && !candidate["content"].is_object() {
        return Err(lacks(reply, "candidates[0].content"));
    }
    let parts = candidate["content"]["parts"].as_array().map_or(&[][..], Vec::as_slice);
    let called = parts.iter().filter_map(|part| part.get("functionCall"));
    let calls: Vec<_> = called.map(|call| ToolCall::new(&call["name"], &call["args"])).collect::<Result<_, _>>()?;
    let faulty = |fault| Ok(Reply::faulty(fault, candidate["finishMessage"].as_str()));
    match finish {
        Some("MAX_TOKENS") => Err(CUT_OFF.into()),
        Some("MALFORMED_FUNCTION_CALL") => faulty(CallFault::Malformed),
        Some("UNEXPECTED_TOOL_CALL") if calls.is_empty() => faulty(CallFault::Undeclared),
        Some(reason) if calls.is_empty() && reason != "STOP" => {
            Err(format!("the provider withheld the answer: {reason}"))
        }
        _ => Ok(Reply::new(calls, text_of(parts.iter().filter(|part| part["thought"] != true)))),
    }
}
