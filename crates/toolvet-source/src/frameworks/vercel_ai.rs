//! The Vercel AI SDK, and the libraries that write a tool as it does. A tool's name is the key that it is offered under.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::registry::{Name, Protocol};
use crate::frameworks::{Framework, plain};
use crate::schema::zod::Mode;
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::JavaScript],
    marks: &["tool({", "Tool({", "execute:", "generateText(", "streamText(", "Agent({"],
    definers: &["dynamicTool", "createTool"],
    on_call,
    ..Framework::USUAL
};

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = call.nth(0).filter(|_| matches!(call.name(), "tool" | "dynamicTool" | "createTool"))?;
    let has_its_shape =
        ["description", "execute"].iter().all(|key| options.get(key).is_some()) && options.get("name").is_none();
    if !(result.is_from("ai") || result.is_from("@ai-sdk") || has_its_shape) {
        return None;
    }
    // Before version 5, the schema was `parameters`.
    let key = if options.get("parameters").is_some() { "parameters" } else { "inputSchema" };
    evaluator.define(result, Name::NotYet, Protocol::Function, move |evaluator| {
        plain::tool(evaluator, options, key, Mode::Closed)
    });
    evaluator.registry.offer(result, None);
    Some(result)
}
