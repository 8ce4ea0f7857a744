//! Strands Agents for Python.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Kind;
use crate::eval::value::Value;
use crate::frameworks::agent_library::{self, AgentLibrary};
use crate::frameworks::python_functions::{Applied, named_call};
use crate::frameworks::{Framework, made};
use crate::schema::docstring::Reading;
use crate::schema::pydantic::{BareText, Style};
use crate::schema::signature::{Flavour, Retyping};
use crate::schema::simple;
use crate::served::definition::{Protocol, ToolDefinition};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &["TOOL_SPEC"],
    libraries: &["strands"],
    on_call,
    agent_library: Some(&AGENT_LIBRARY),
    ..Framework::USUAL
};

const AGENT_LIBRARY: AgentLibrary =
    AgentLibrary { modules: &["strands"], makers: &["Agent"], adopt, ..AgentLibrary::USUAL };

const FLAVOUR: Flavour = Flavour {
    docstrings: Reading::Strands,
    style: Style { bare_text: BareText::Always, ..Style::PLAIN },
    retyping: Retyping::OnlyLiteral,
    ..Flavour::PLAIN
};

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = Some(named_call(call)).filter(|options| options.callee.is_from("strands"))?;
    match options.name() {
        "tool" => {
            let Some(applied) = Applied::of(call) else { return Some(result) };
            let name = applied.name(evaluator, "name");
            Some(made::candidate(evaluator, options.callee, name, options.place, move |evaluator| {
                of_function(evaluator, applied, name)
            }))
        }
        "as_tool" => {
            let tool = agent_as_tool(evaluator, call.receiver()?, Some(call), call);
            Some(made::as_candidate(evaluator, tool))
        }
        _ => None,
    }
}

fn of_function<'a>(evaluator: &mut Evaluator<'a>, applied: Applied<'a>, name: Value<'a>) -> ToolDefinition<'a> {
    let context = applied.options.named("context").and_then(Value::text).unwrap_or("tool_context");
    let mut tool = applied.definition(evaluator, name, FLAVOUR, "description", &["self", "cls", "agent", context]);
    match applied.options.named("inputSchema") {
        Some(schema) => tool.input_schema = Some(evaluator.data(schema.get("json").unwrap_or(schema))),
        None => tool.input_schema.iter_mut().for_each(simple::drop_null_of_optional_parameters),
    }
    tool
}

fn agent_as_tool<'a>(
    evaluator: &mut Evaluator<'a>,
    agent: Value<'a>,
    options: Option<&Call<'a>>,
    call: &Call<'a>,
) -> Value<'a> {
    let words = ["name", "description"]
        .map(|key| options.and_then(|options| options.named(key)).or(agent_library::known_option_of(agent, key)));
    agent_library::tool_taking(
        evaluator,
        call,
        options.map_or(agent.place, |options| options.place),
        words,
        vec!["input"],
    )
}

/// Another agent, or a module that has a `TOOL_SPEC`.
fn adopt<'a>(
    evaluator: &mut Evaluator<'a>,
    given: Value<'a>,
    _: Option<Value<'a>>,
    call: &'a Call<'a>,
) -> Option<Value<'a>> {
    let Kind::Module(module) = given.kind else {
        return evaluator.log.is_agent(given).then(|| agent_as_tool(evaluator, given, None, call));
    };
    let spec = evaluator.module_member(module, "TOOL_SPEC", given.place)?;
    let name = spec.get("name")?;
    Some(made::tool(evaluator, call.callee, name, spec.place, move |evaluator| ToolDefinition {
        description: spec.option("description").map(|text| evaluator.data(text)),
        input_schema: spec.option("inputSchema").map(|schema| evaluator.data(schema.get("json").unwrap_or(schema))),
        ..ToolDefinition::new(spec.place, Protocol::Function, name)
    }))
}
