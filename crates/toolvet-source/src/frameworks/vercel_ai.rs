//! The Vercel AI SDK, and the libraries that write a tool as it does. A tool's name is the key that it is offered under.

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::{Framework, plain};
use crate::schema::zod::Conversion;
use crate::served::definition::{Protocol, ToolDefinition};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::JavaScript],
    marks: &["tool({", "createTool({", "dynamicTool({", "execute:"],
    weak_marks: &["generateText(", "streamText(", "Agent({"],
    definers: &["dynamicTool", "createTool"],
    libraries: &["ai", "@ai-sdk"],
    on_call,
    ..Framework::USUAL
};

/// `tool(options)` gives its options back.
fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = call
        .nth(0)
        .filter(|options| options.is_record() && matches!(call.name(), "tool" | "dynamicTool" | "createTool"))?;
    let has_its_shape =
        result.library().is_some() && ["description", "execute"].iter().all(|key| options.get(key).is_some());
    if options.get("name").is_some() && has_its_shape {
        // OpenAI's Agents SDK names the tool in its options, as plain data does.
        return Some(options);
    }
    (result.is_from("ai") || result.is_from("@ai-sdk") || has_its_shape)
        .then(|| evaluator.note_candidate(options, read, true))?;
    Some(options)
}

/// Until it is offered, it goes by the key or the variable that it is kept under.
pub(super) fn read<'a>(evaluator: &mut Evaluator<'a>, options: Value<'a>) -> Option<ToolDefinition<'a>> {
    // Before version 5, the schema was `parameters`.
    let key = if options.get("parameters").is_some() { "parameters" } else { "inputSchema" };
    options.get(key).or(options.get("description"))?;
    let name = match options.object()?.label.get() {
        Some((name, place, is_key)) => {
            evaluator.made_text(name, place).doubted((!is_key).then(|| place.because(Reason::Unserved)))
        }
        // With a text of its own, it is a real tool and no helper's draft.
        None if options.get("description").and_then(Value::sure_text).is_some() => options.place.unknown(),
        None => options.place.unknown_for(Reason::Uncalled),
    };
    let tool = plain::definition(evaluator, options, name, key, Conversion { refers: false, ..Conversion::CLOSED });
    Some(ToolDefinition { protocol: Protocol::Function, ..tool })
}
