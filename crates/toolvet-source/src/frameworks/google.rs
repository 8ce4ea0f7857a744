//! Google's Agent Development Kit, and its Gen AI SDK, for Python.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::kit::{self, Kit};
use crate::frameworks::python_functions::{Applied, with_model};
use crate::frameworks::read_tool;
use crate::frameworks::{Framework, made};
use crate::schema::docstring::Reading;
use crate::schema::pydantic::Style;
use crate::schema::signature::Flavour;
use crate::syntax::Language;

pub(super) const ADK: Framework = Framework {
    languages: &[Language::Python],
    marks: &["FunctionTool(", "AgentTool("],
    libraries: &["google.adk"],
    on_call,
    kit: Some(&ADK_KIT),
    ..Framework::USUAL
};

pub(super) const GEN_AI: Framework =
    Framework { languages: &[Language::Python], kit: Some(&GEN_AI_KIT), ..Framework::USUAL };

const ADK_KIT: Kit = Kit {
    modules: &["google.adk"],
    makers: &["Agent", "LlmAgent"],
    adopt: |evaluator, function, _, call| {
        Some(Applied::bare(evaluator, function, call)?.tool(evaluator, FLAVOUR, &FILLED_IN))
    },
    is_built_in: |tool| {
        let class = tool.object().and_then(|object| object.class).unwrap_or(tool);
        let name = tool.call().map_or(class.last_name(), Call::name);
        ADK_KIT.has(tool) && !name.is_empty() && !name.ends_with("Toolset") && !WRAPPERS.contains(&name)
    },
    ..Kit::USUAL
};

const GEN_AI_KIT: Kit = Kit {
    modules: &["google.genai", "google.generativeai"],
    adopt: |evaluator, function, _, call| {
        let flavour = Flavour { style: Style { inlines: true, ..Style::PLAIN }, ..FLAVOUR };
        Some(Applied::bare(evaluator, function, call)?.tool(evaluator, flavour, &[]))
    },
    is_built_in: |tool| GEN_AI_KIT.has(tool) && tool.call().is_some_and(|call| call.name() == "Tool"),
    ..Kit::USUAL
};

const FLAVOUR: Flavour = Flavour { docstrings: Reading::Cleaned, skips_the_rest: true, ..Flavour::PLAIN };
const FILLED_IN: [&str; 2] = ["tool_context", "input_stream"];
/// These offer another library's tool as it is.
const WRAPPERS: [&str; 2] = ["CrewaiTool", "LangchainTool"];

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, _: Value<'a>) -> Option<Value<'a>> {
    let tool = match Some(call.name()).filter(|_| ADK_KIT.has(call.callee))? {
        "FunctionTool" | "LongRunningFunctionTool" | "AuthenticatedFunctionTool" => {
            Applied::of(call)?.tool(evaluator, FLAVOUR, &FILLED_IN)
        }
        "AgentTool" => agent_as_tool(evaluator, call.argument(0, "agent")?, call),
        name if WRAPPERS.contains(&name) => {
            let inner = call.argument(0, "tool").filter(|_| call.arguments().count() == 1)?;
            return read_tool(evaluator, inner).map(|_| inner);
        }
        _ => return None,
    };
    Some(made::as_candidate(evaluator, tool))
}

fn agent_as_tool<'a>(evaluator: &mut Evaluator<'a>, agent: Value<'a>, call: &'a Call<'a>) -> Value<'a> {
    // An agent that only runs others is a plain call, since it has no tools.
    let option = |key| agent.call().and_then(|made| made.named(key)).or_else(|| kit::known_option_of(agent, key));
    let tool = kit::tool_taking(evaluator, call, call.place, [option("name"), option("description")], vec!["request"]);
    let Some((model, plain)) = kit::option_of(agent, "input_schema").zip(made::read(evaluator, tool)) else {
        return tool;
    };
    made::tool(evaluator, call.callee, plain.name, call.place, move |evaluator| {
        with_model(evaluator, plain.clone(), Some(model), Style::PLAIN)
    })
}
