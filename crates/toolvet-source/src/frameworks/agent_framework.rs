//! Microsoft's Agent Framework for Python.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::agent_library::{self, AgentLibrary};
use crate::frameworks::python_functions::{Applied, named_call, with_model};
use crate::frameworks::{Framework, made};
use crate::schema::docstring::Reading;
use crate::schema::pydantic::{BareText, Style};
use crate::schema::signature::Flavour;
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &["@ai_function", "AIFunction("],
    definers: &["ai_function"],
    libraries: &["agent_framework"],
    on_call,
    agent_library: Some(&AGENT_LIBRARY),
    ..Framework::USUAL
};

const AGENT_LIBRARY: AgentLibrary = AgentLibrary {
    modules: &["agent_framework"],
    makers: &["Agent", "ChatAgent", "as_agent", "create_agent"],
    adopt: |evaluator, function, _, call| {
        Some(Applied::bare(evaluator, function, call)?.tool(evaluator, FLAVOUR, &["self"]))
    },
    is_built_in: |tool| {
        let name = tool.call().map_or("", Call::name);
        !name.to_lowercase().contains("mcp")
            && (name.starts_with("Hosted") || (name.starts_with("get_") && name.ends_with("_tool")))
    },
    ..AgentLibrary::USUAL
};

const FLAVOUR: Flavour = Flavour {
    docstrings: Reading::AsWritten,
    style: Style { bare_text: BareText::Always, ..Style::PLAIN },
    assumes_strings: true,
    skips_the_rest: true,
    ..Flavour::PLAIN
};

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = Some(named_call(call)).filter(|options| AGENT_LIBRARY.has(options.callee))?;
    match options.name() {
        "tool" | "ai_function" | "FunctionTool" | "AIFunction" => {
            let Some(applied) = Applied::of(call) else { return Some(result) };
            let name = applied.name(evaluator, "name");
            Some(made::candidate(evaluator, options.callee, name, options.place, move |evaluator| {
                let tool = applied.definition(evaluator, name, FLAVOUR, "description", &["self"]);
                with_model(evaluator, tool, options.named("schema").or(options.named("input_model")), Style::PLAIN)
            }))
        }
        "as_tool" => {
            let agent = call.receiver()?;
            let own_name = agent_library::known_option_of(agent, "name")
                .map(|name| evaluator.reworded(name, |name| name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")));
            let words = [
                call.named("name").or(own_name),
                call.named("description").or(agent_library::known_option_of(agent, "description")),
            ];
            let parameter = call.named("arg_name").and_then(Value::text).unwrap_or("task");
            let tool = agent_library::tool_taking(evaluator, call, call.place, words, vec![parameter]);
            Some(made::as_candidate(evaluator, tool))
        }
        _ => None,
    }
}
