//! What is asked of a chat model, and what it answers, in each API's wire format. The transport is the front end's.

mod anthropic;
mod gemini;
mod openai;
pub(crate) mod seeded;
pub(crate) mod wanted;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Api {
    /// Chat Completions, which local runtimes and most hosts speak too.
    OpenAi,
    Anthropic,
    Gemini,
}

/// A prompt for a single turn. The model's answer is never sent back to it.
#[derive(Debug, Clone, Default)]
pub struct Prompt {
    /// The system prompt, which is empty if there is none.
    pub system: Arc<str>,
    pub user: String,
    pub tools: Arc<[Offered]>,
    /// The seed of the tools' order.
    pub order: u64,
    /// The schema of the JSON to answer with.
    pub wanted: Option<Value>,
    /// Distinguishes prompts that are otherwise identical, so that each gets its own answer.
    pub draw: u64,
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
    pub text: String,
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

    fn entries(&self) -> Vec<&Value> {
        self.tools_in_order().into_iter().map(|tool| &tool.entry).collect()
    }
}

impl Api {
    /// Builds the request body. It has no sampling parameters, because reasoning models refuse them.
    pub fn body(self, model: &str, prompt: &Prompt) -> Value {
        match self {
            Self::OpenAi => openai::body(model, prompt),
            Self::Anthropic => anthropic::body(model, prompt),
            Self::Gemini => gemini::body(prompt),
        }
    }

    /// Parses a response. A model's refusal is a reply with no call, but a response that is not in the API's format is
    /// an error.
    pub fn reply(self, reply: &Value) -> Answer {
        match self {
            Self::OpenAi => openai::reply(reply),
            Self::Anthropic => anthropic::reply(reply),
            Self::Gemini => gemini::reply(reply),
        }
    }
}

impl Reply {
    /// A reasoning model may spend all its tokens before it says or calls anything.
    fn unless_cut_off(self, is_cut_off: bool) -> Answer {
        if is_cut_off && self.call.is_none() && self.text.trim().is_empty() {
            return Err("the model reached its limit of output tokens before it answered".into());
        }
        Ok(self)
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
