//! CrewAI.

use crate::casing::snake_case;
use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::agent_library::AgentLibrary;
use crate::frameworks::python_functions::{Applied, attribute, named_call, of_base_tool};
use crate::frameworks::{Framework, made};
use crate::schema::docstring::Reading;
use crate::schema::pydantic::Style;
use crate::schema::signature::Flavour;
use crate::served::definition::ToolDefinition;
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    libraries: &["crewai"],
    on_call,
    on_made,
    read: read_subclass,
    agent_library: Some(&AGENT_LIBRARY),
    ..Framework::USUAL
};

const AGENT_LIBRARY: AgentLibrary =
    AgentLibrary { modules: &["crewai"], makers: &["Agent"], adopt: |_, _, _, _| None, ..AgentLibrary::USUAL };

const FLAVOUR: Flavour = Flavour {
    docstrings: Reading::AsWritten,
    style: Style { inlines: true, ..Style::PLAIN },
    skips_the_rest: true,
    ..Flavour::PLAIN
};

/// A project names its tools in plain words, and the model is given them in snake case.
fn as_offered<'a>(evaluator: &mut Evaluator<'a>, name: Value<'a>) -> Value<'a> {
    // Nothing would be left of a name in another script, and the rules can say more of it as it is written.
    evaluator
        .reworded(name, |name| if name.is_ascii() { snake_case(&name.replace(['"', '\''], "")) } else { name.into() })
}

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options =
        Some(named_call(call)).filter(|options| options.name() == "tool" && AGENT_LIBRARY.has(options.callee))?;
    if options.callee.is_from("crewai.project") || options.receiver().is_some_and(|own| own.last_name() == "project") {
        // This `@tool` only marks a method that gives one.
        return call.nth(0);
    }
    let Some(applied) = Applied::of(call) else { return Some(result) };
    let written = applied.name(evaluator, "");
    let name = as_offered(evaluator, written);
    Some(made::candidate(evaluator, options.callee, name, options.place, move |evaluator| {
        applied.definition(evaluator, name, FLAVOUR, "", &["self"])
    }))
}

fn on_made<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<()> {
    value.class().filter(|class| AGENT_LIBRARY.has(value) && class.derives_from("BaseTool"))?;
    attribute(evaluator, value, "name").map(|_| evaluator.note_candidate(value, read_subclass, true))
}

fn read_subclass<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<ToolDefinition<'a>> {
    let tool = AGENT_LIBRARY.has(value).then(|| of_base_tool(evaluator, value, FLAVOUR, &[]))??;
    Some(ToolDefinition { name: as_offered(evaluator, tool.name), ..tool })
}
