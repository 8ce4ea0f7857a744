//! How the OpenAI Agents SDK offers one agent to another, in Python and in JavaScript.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::agent_library::{self, AgentLibrary, known_option_of};
use crate::frameworks::{Framework, made, openai_agents};
use crate::node::Node;
use crate::schema::pydantic::{self, Style};
use crate::schema::zod::{self, Conversion};
use crate::served::definition::ToolDefinition;
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::JavaScript],
    marks: &[".asTool("],
    on_call: |evaluator, call, _| match Some(call.name()).filter(|_| AGENT_LIBRARY.has(call.callee))? {
        "asTool" => Some(agent_as_tool(evaluator, call)),
        "handoff" => of_call(evaluator, call),
        _ => None,
    },
    agent_library: Some(&AGENT_LIBRARY),
    ..Framework::USUAL
};

const AGENT_LIBRARY: AgentLibrary = AgentLibrary {
    modules: &["@openai/agents"],
    makers: &["Agent", "RealtimeAgent", "create"],
    delegates: Some(("handoffs", adopt)),
    is_built_in: |tool| AGENT_LIBRARY.has(tool) && tool.call().is_some_and(|call| call.name().ends_with("Tool")),
    ..AgentLibrary::USUAL
};

/// An option of a call, under its names in Python and in JavaScript.
fn option<'a>(call: &Call<'a>, [in_python, in_javascript]: [&str; 2]) -> Option<Value<'a>> {
    call.named(in_python).or_else(|| call.positional.last().filter(|options| options.is_record())?.get(in_javascript))
}

fn as_identifier<'a>(evaluator: &mut Evaluator<'a>, name: Value<'a>) -> Value<'a> {
    let is_python = name.place.language() == Language::Python;
    evaluator.reworded(name, |name| {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if is_python { name.to_ascii_lowercase() } else { name }
    })
}

/// An agent that stands in `handoffs` by itself.
pub(super) fn adopt<'a>(
    evaluator: &mut Evaluator<'a>,
    agent: Value<'a>,
    _: Option<Value<'a>>,
    call: &'a Call<'a>,
) -> Option<Value<'a>> {
    let tool = handoff(evaluator, agent, call, [None, None])?;
    Some(with_input(evaluator, tool, None, call))
}

/// `handoff(agent, …)`.
pub(super) fn of_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>) -> Option<Value<'a>> {
    let overrides =
        [["tool_name_override", "toolNameOverride"], ["tool_description_override", "toolDescriptionOverride"]];
    let tool = handoff(evaluator, call.argument(0, "agent")?, call, overrides.map(|names| option(call, names)))?;
    Some(with_input(evaluator, tool, option(call, ["input_type", "inputType"]), call))
}

fn handoff<'a>(
    evaluator: &mut Evaluator<'a>,
    agent: Value<'a>,
    call: &Call<'a>,
    [name, description]: [Option<Value<'a>>; 2],
) -> Option<Value<'a>> {
    let agent_name = known_option_of(agent, "name")?;
    let purpose =
        ["handoff_description", "handoffDescription"].into_iter().find_map(|key| agent_library::option_of(agent, key));
    // The SDK's own words stand at the agent's name, which the project can add to.
    let place = purpose.unwrap_or(agent_name).place;
    let [verb, opening, closing] = ["transfer_to_", "Handoff to the ", " agent to handle the request. "]
        .map(|words| evaluator.made_text(words, place));
    let identifier = as_identifier(evaluator, agent_name);
    let name = name.unwrap_or_else(|| evaluator.joined(&[verb, identifier], agent_name.place));
    let words = Vec::from_iter([opening, agent_name, closing].into_iter().chain(purpose));
    let description = description.unwrap_or_else(|| evaluator.joined(&words, place));
    Some(agent_library::tool_taking(evaluator, call, name.place, [Some(name), Some(description)], Vec::new()))
}

/// `agent.as_tool(…)`.
pub(super) fn agent_as_tool<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>) -> Value<'a> {
    let in_order = |position| call.nth(position).filter(|given| !given.is_record()).and_then(Value::given);
    let own_name =
        call.receiver().and_then(|agent| known_option_of(agent, "name")).map(|name| as_identifier(evaluator, name));
    let name = option(call, ["tool_name", "toolName"]).or(in_order(0)).or(own_name);
    let description = option(call, ["tool_description", "toolDescription"]).or(in_order(1));
    let tool = agent_library::tool_taking(evaluator, call, call.place, [name, description], vec!["input"]);
    let tool = with_input(evaluator, tool, option(call, ["parameters"; 2]), call);
    made::as_candidate(evaluator, tool)
}

/// The SDK makes the parameters strict. A model of the project's takes the place of its own.
fn with_input<'a>(
    evaluator: &mut Evaluator<'a>,
    tool: Value<'a>,
    model: Option<Value<'a>>,
    call: &Call<'a>,
) -> Value<'a> {
    let Some(plain) = made::read(evaluator, tool) else { return tool };
    made::tool(evaluator, call.callee, plain.name, model.map_or(tool.place, |_| call.place), move |evaluator| {
        let own = model.map(|model| match model.place.language() {
            Language::Python => {
                pydantic::of_model(evaluator, model, Style::PLAIN).unwrap_or(Node::unknown_schema(model))
            }
            _ => zod::of_input(evaluator, model, Conversion::CLOSED),
        });
        let mut input_schema = own.or(plain.input_schema.clone());
        input_schema.iter_mut().for_each(|schema| schema.visit(&mut openai_agents::make_strict));
        ToolDefinition { input_schema, has_library_schema: model.is_none(), is_strict: true, ..plain.clone() }
    })
}
