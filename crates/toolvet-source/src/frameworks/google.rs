//! Google's Agent Development Kit, and its Gen AI SDK, for Python.

use crate::casing::renamed;
use crate::edit::Slot;
use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::{Field, Fields, Object, Value};
use crate::frameworks::agent_library::{self, AgentLibrary};
use crate::frameworks::python_functions::{Applied, with_model};
use crate::frameworks::read_tool;
use crate::frameworks::{Framework, made};
use crate::schema::docstring::Reading;
use crate::schema::pydantic::Style;
use crate::schema::signature::{Flavour, Retyping};
use crate::served::definition::{Protocol, ToolDefinition};
use crate::syntax::Language;

pub(super) const ADK: Framework = Framework {
    languages: &[Language::Python],
    marks: &["FunctionTool(", "AgentTool("],
    libraries: &["google.adk"],
    on_call,
    agent_library: Some(&ADK_AGENTS),
    ..Framework::USUAL
};

pub(super) const GEN_AI: Framework = Framework {
    languages: &[Language::Python],
    marks: &["FunctionDeclaration"],
    on_call: on_gen_ai_call,
    agent_library: Some(&GEN_AI_AGENTS),
    ..Framework::USUAL
};

const ADK_AGENTS: AgentLibrary = AgentLibrary {
    modules: &["google.adk"],
    makers: &["Agent", "LlmAgent"],
    adopt: |evaluator, function, _, call| {
        Some(Applied::bare(evaluator, function, call)?.tool(evaluator, FLAVOUR, &FILLED_IN))
    },
    is_built_in: |tool| {
        let class = tool.object().and_then(|object| object.class).unwrap_or(tool);
        let name = tool.call().map_or(class.last_name(), Call::name);
        ADK_AGENTS.has(tool) && !name.is_empty() && !name.ends_with("Toolset") && !WRAPPERS.contains(&name)
    },
    ..AgentLibrary::USUAL
};

const GEN_AI_AGENTS: AgentLibrary = AgentLibrary {
    modules: &["google.genai", "google.generativeai"],
    adopt: |evaluator, function, _, call| declare(evaluator, function, call),
    is_built_in: |tool| GEN_AI_AGENTS.has(tool) && tool.call().is_some_and(|call| call.name() == "Tool"),
    ..AgentLibrary::USUAL
};

const FLAVOUR: Flavour = Flavour { docstrings: Reading::Cleaned, skips_the_rest: true, ..Flavour::PLAIN };
const FILLED_IN: [&str; 2] = ["tool_context", "input_stream"];
/// These offer another library's tool as it is.
const WRAPPERS: [&str; 2] = ["CrewaiTool", "LangchainTool"];

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, _: Value<'a>) -> Option<Value<'a>> {
    let tool = match Some(call.name()).filter(|_| ADK_AGENTS.has(call.callee))? {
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
    let option =
        |key| agent.call().and_then(|made| made.named(key)).or_else(|| agent_library::known_option_of(agent, key));
    let tool = agent_library::tool_taking(
        evaluator,
        call,
        call.place,
        [option("name"), option("description")],
        vec!["request"],
    );
    let Some((model, plain)) = agent_library::option_of(agent, "input_schema").zip(made::read(evaluator, tool)) else {
        return tool;
    };
    made::tool(evaluator, call.callee, plain.name, call.place, move |evaluator| {
        with_model(evaluator, plain.clone(), Some(model), Style::PLAIN)
    })
}

fn declare<'a>(evaluator: &mut Evaluator<'a>, function: Value<'a>, call: &'a Call<'a>) -> Option<Value<'a>> {
    // The SDK tests each argument with `isinstance`, which neither `Annotated` nor `Literal` can stand.
    let flavour = Flavour { style: Style { inlines: true, ..Style::PLAIN }, retyping: Retyping::Never, ..FLAVOUR };
    Some(Applied::bare(evaluator, function, call)?.tool(evaluator, flavour, &[]))
}

fn on_gen_ai_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, _: Value<'a>) -> Option<Value<'a>> {
    let tool = match Some(call.name()).filter(|_| GEN_AI_AGENTS.has(call.callee))? {
        "Schema" => return Some(schema(evaluator, call)),
        "FunctionDeclaration" => declaration(evaluator, call)?,
        "from_callable" | "from_callable_with_api_option" => declare(evaluator, call.named("callable")?, call)?,
        _ => return None,
    };
    Some(made::as_candidate(evaluator, tool))
}

fn declaration<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>) -> Option<Value<'a>> {
    let name = call.named("name")?;
    Some(made::tool(evaluator, call.callee, name, call.place, move |evaluator| {
        let in_json_schema = call.named("parameters_json_schema");
        ToolDefinition {
            description: call.keyword("description").map(|text| evaluator.data(text)),
            input_schema: in_json_schema.or(call.keyword("parameters")).map(|schema| evaluator.data(schema)),
            is_for_gemini: in_json_schema.is_none(),
            slots: Vec::from_iter(Slot::keywords(call, &["description"])),
            ..ToolDefinition::new(call.place, Protocol::Function, name)
        }
    }))
}

/// `Schema(type=Type.STRING, max_length=3)`, as the JSON that is sent for it.
fn schema<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>) -> Value<'a> {
    let mut fields = Fields::default();
    for (&key, &field) in &call.named {
        let is_a_member_of_type = key.starts_with("type") && GEN_AI_AGENTS.has(field.value);
        let value = match is_a_member_of_type {
            true => evaluator.made_text(field.value.last_name(), field.value.place),
            false => field.value,
        };
        fields.insert(evaluator.kept(renamed(key, "camelCase")), Field { value, ..field });
    }
    let slots = Vec::from_iter(Slot::keywords(call, &["description"]));
    let object = Object { fields: fields.into(), openness: call.openness.into(), slots, ..Object::default() };
    evaluator.object(object, call.place)
}
