//! What is asked of a chat model, and what it answers, in each API's wire format. The transport is the front end's.

mod anthropic;
pub mod errors;
mod gemini;
mod openai;
mod responses;
pub(crate) mod seeded;
pub(crate) mod wanted;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Api {
    /// Chat Completions, which local runtimes and most hosts speak too.
    OpenAi,
    OpenAiResponses,
    Anthropic,
    Gemini,
}

/// One question to a model, with all that it is told.
#[derive(Debug, Clone, Default)]
pub struct Prompt {
    /// The system prompt, which is empty if there is none.
    pub system: Arc<str>,
    /// The turns before the user's message.
    pub history: Vec<Turn>,
    pub user: String,
    /// The calls that the model has made since the user's message, with their results.
    pub steps: Vec<Turn>,
    pub tools: Arc<[Offered]>,
    /// The seed of the tools' order.
    pub order: u64,
    /// The schema of the JSON to answer with.
    pub wanted: Option<Value>,
    /// Distinguishes prompts that are otherwise identical, so that each gets its own answer.
    pub draw: u64,
}

/// One turn of a conversation, as a requests file writes it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Turn {
    User { user: String },
    Assistant { assistant: String },
    Call { call: String, arguments: Value, result: String },
}

/// A tool as it is sent.
#[derive(Debug, Clone)]
pub struct Offered {
    /// A name that the API takes.
    pub name: String,
    /// In the API's own form.
    pub entry: Value,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    /// The model's tool call, or the first if it made several.
    pub call: Option<ToolCall>,
    /// The calls that it made beside the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_calls: Vec<ToolCall>,
    /// Set where the provider reports the model's faulty call in place of handing it on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<CallFault>,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallFault {
    Malformed,
    /// It named a tool that was not offered.
    Undeclared,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    pub name: String,
    /// As the model wrote them, which may not be JSON.
    pub arguments: String,
}

/// A reply, or why the API's response holds none.
pub type Answer = Result<Reply, String>;

/// Why a prompt has no reply.
#[derive(Debug, Clone)]
pub struct NoReply {
    pub cause: String,
    /// Whether the prompt was never sent, which usually follows from another prompt's failure.
    pub was_skipped: bool,
    /// Whether the host did reply, with something of no use, such as a text that was cut off.
    pub was_unusable: bool,
}

impl NoReply {
    /// The failure that best explains them all.
    pub fn root_cause<'a>(failures: impl IntoIterator<Item = &'a Self>) -> Option<&'a Self> {
        failures.into_iter().min_by_key(|failure| failure.was_skipped)
    }
}

pub trait Chat {
    fn api(&self) -> Api;

    fn model(&self) -> &str;

    /// One answer for each prompt, in order.
    fn ask(&self, prompts: &[Prompt]) -> Vec<Result<Reply, NoReply>>;
}

impl Prompt {
    /// The tools, shuffled. A tool's position depends only on the seed and its name, so two versions of a catalog are
    /// offered in the same order.
    pub fn tools_in_order(&self) -> Vec<&Offered> {
        let mut tools: Vec<&Offered> = self.tools.iter().collect();
        tools.sort_by_cached_key(|tool| seeded::mix(self.order, &tool.name));
        tools
    }

    /// The whole conversation, after the system prompt.
    fn turns(&self) -> impl Iterator<Item = Turn> {
        let request = Turn::User { user: self.user.clone() };
        self.history.iter().cloned().chain([request]).chain(self.steps.iter().cloned())
    }

    fn entries(&self) -> Vec<&Value> {
        self.tools_in_order().into_iter().map(|tool| &tool.entry).collect()
    }
}

impl Api {
    /// Builds the request body. It has no sampling parameters, because reasoning models refuse them.
    pub fn body(self, model: &str, prompt: &Prompt) -> Value {
        match self {
            Self::OpenAi => openai::body(model, prompt),
            Self::OpenAiResponses => responses::body(model, prompt),
            Self::Anthropic => anthropic::body(model, prompt),
            Self::Gemini => gemini::body(prompt),
        }
    }

    /// Parses a response. A model's refusal is a reply with no call, but a response that is not in the API's format is
    /// an error.
    pub fn reply(self, reply: &Value) -> Answer {
        match self {
            _ if tells_of_a_faulty_call(reply) => {
                let said = [&reply["error"]["failed_generation"], &reply["error"]["message"]];
                let text = said.into_iter().filter_map(Value::as_str).find(|text| !text.is_empty());
                Ok(Reply::faulty(CallFault::Malformed, text))
            }
            Self::OpenAi => openai::reply(reply),
            Self::OpenAiResponses => responses::reply(reply),
            Self::Anthropic => anthropic::reply(reply),
            Self::Gemini => gemini::reply(reply),
        }
    }

    /// How many tokens of the prompt the host says that the model read.
    pub fn tokens_read(self, reply: &Value) -> Option<u64> {
        let usage = &reply["usage"];
        match self {
            Self::OpenAi => usage["prompt_tokens"].as_u64(),
            Self::OpenAiResponses => usage["input_tokens"].as_u64(),
            Self::Anthropic => ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"]
                .iter()
                .filter_map(|part| usage[part].as_u64())
                .reduce(u64::saturating_add),
            Self::Gemini => reply["usageMetadata"]["promptTokenCount"].as_u64(),
        }
    }
}

/// Groq checks a call itself, and answers a faulty one with an error. That is the model's mistake, not the API's.
pub fn tells_of_a_faulty_call(reply: &Value) -> bool {
    reply["error"]["code"] == "tool_use_failed"
}

/// Even a reply that holds a call is no answer once it is cut, since the call's arguments may be unfinished.
const CUT_OFF: &str = "the reply was cut off at the model's limit of output tokens; raise that limit on the server, or with --model-option";

impl Reply {
    fn new(calls: Vec<ToolCall>, text: String) -> Self {
        let mut calls = calls.into_iter();
        Self { call: calls.next(), other_calls: calls.collect(), fault: None, text }
    }

    fn faulty(fault: CallFault, text: Option<&str>) -> Self {
        Self { fault: Some(fault), text: text.unwrap_or_default().into(), ..Self::default() }
    }

    pub fn calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.call.iter().chain(&self.other_calls)
    }
}

/// The id of the call at this place in a conversation. Mistral takes only nine letters or digits.
fn call_id(place: usize) -> String {
    format!("call{place:05}")
}

/// Adds a part to the last message if that has the same role, and else starts a message. `key` is what the API calls a
/// message's parts.
fn add_part(messages: &mut Vec<Value>, role: &str, key: &str, part: Value) {
    match messages.last_mut().filter(|last| last["role"] == role).and_then(|last| last[key].as_array_mut()) {
        Some(parts) => parts.push(part),
        None => messages.push(json!({ "role": role, key: [part] })),
    }
}

impl ToolCall {
    fn new(name: &Value, arguments: &Value) -> Result<Self, String> {
        let name = name.as_str().ok_or("the reply has a tool call with no name")?.into();
        let arguments = match arguments {
            Value::Null => "{}".into(),
            Value::String(text) if text.trim().is_empty() => "{}".into(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        Ok(Self { name, arguments })
    }
}

/// Some hosts send an error with the status 200.
fn lacks(reply: &Value, part: &str) -> String {
    match reply["error"]["message"].as_str().or(reply["error"].as_str()) {
        Some(message) => format!("the reply is an error: {}", crate::syntax::sanitize::excerpt(message, 200)),
        None => format!("the reply has no `{part}`"),
    }
}

fn text_of<'a>(parts: impl IntoIterator<Item = &'a Value>) -> String {
    parts.into_iter().filter_map(|part| part["text"].as_str()).collect()
}
