//! smolagents.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::agent_library::{self, AgentLibrary};
use crate::frameworks::python_functions::{Applied, attribute};
use crate::frameworks::{Framework, made};
use crate::node::{Data, MORE, Node};
use crate::schema::Properties;
use crate::schema::docstring::Reading;
use crate::schema::signature::{Flavour, Retyping};
use crate::schema::simple::Mapping;
use crate::served::definition::{Protocol, ToolDefinition};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &["(Tool)", "managed_agents"],
    libraries: &["smolagents"],
    on_call,
    on_made,
    read: read_subclass,
    agent_library: Some(&AGENT_LIBRARY),
    ..Framework::USUAL
};

const AGENT_LIBRARY: AgentLibrary = AgentLibrary {
    modules: &["smolagents", "transformers"],
    makers: &["CodeAgent", "ToolCallingAgent"],
    tools_at: &[("CodeAgent", 0), ("ToolCallingAgent", 0)],
    adopt: |_, _, _, _| None,
    delegates: Some(("managed_agents", |evaluator, agent, _, call| {
        let words = ["name", "description"].map(|key| agent_library::known_option_of(agent, key));
        Some(agent_library::tool_taking(evaluator, call, agent.place, words, vec!["task"]))
    })),
    is_built_in: |tool| tool.call().is_some_and(|call| call.name() == "FinalAnswerTool"),
};

const FLAVOUR: Flavour = Flavour {
    docstrings: Reading::Smolagents,
    mapping: Some(Mapping::Smolagents),
    prefers_docstring: true,
    retyping: Retyping::Never,
    ..Flavour::PLAIN
};

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, _: Value<'a>) -> Option<Value<'a>> {
    let applied =
        Applied::of(call).filter(|applied| applied.options.name() == "tool" && AGENT_LIBRARY.has(call.callee))?;
    let tool = applied.tool(evaluator, FLAVOUR, &[]);
    Some(made::as_candidate(evaluator, tool))
}

fn on_made<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<()> {
    value.class().filter(|class| AGENT_LIBRARY.has(value) && class.derives_from("Tool"))?;
    attribute(evaluator, value, "name").map(|_| evaluator.note_candidate(value, read_subclass, true))
}

fn read_subclass<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<ToolDefinition<'a>> {
    value.class().or(value.instance_of()).filter(|class| AGENT_LIBRARY.has(value) && class.derives_from("Tool"))?;
    let mut part = |key| attribute(evaluator, value, key);
    let (name, description, inputs) = (part("name")?, part("description"), part("inputs")?);
    Some(ToolDefinition {
        description: description.map(|text| evaluator.data(text)),
        input_schema: Some(of_inputs(evaluator, inputs)),
        ..ToolDefinition::new(name.place, Protocol::Function, name)
    })
}

/// Each input is required unless it is `nullable`.
fn of_inputs<'a>(evaluator: &mut Evaluator<'a>, inputs: Value<'a>) -> Node {
    let mut properties = Properties::new(inputs.place);
    for (name, input) in inputs.fields().into_iter().filter(|(name, _)| *name != MORE) {
        let mut schema = evaluator.data(input.value).at(input.key_place);
        // Its media types are no types of JSON Schema, and reach a model as text.
        if matches!(schema.type_name(), Some("any" | "image" | "audio")) {
            schema.set_value("type", "string");
        }
        let is_nullable =
            schema.take("nullable").is_some_and(|flag| matches!(flag.data, Data::Scalar(flag) if flag == true));
        properties.add(name, schema, input.value.openness().map_or(Ok(!is_nullable), Err));
    }
    properties.leave_open(inputs.openness());
    properties.schema()
}
