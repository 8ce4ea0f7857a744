//! What sets one library's agents apart from another's. `agents.rs` does the rest.

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Place, Value};
use crate::frameworks::made;
use crate::frameworks::python_functions::Applied;
use crate::node::Node;
use crate::schema::Properties;
use crate::schema::docstring::Reading;
use crate::schema::signature::{Flavour, Retyping};
use crate::served::definition::{Protocol, ToolDefinition};
use crate::syntax::Language;

/// Makes a tool of what is given to a call as one, such as a plain function or another agent. It is also given the key
/// that the value stands under, if any.
pub(super) type Adopt = for<'a> fn(&mut Evaluator<'a>, Value<'a>, Option<Value<'a>>, &'a Call<'a>) -> Option<Value<'a>>;

pub(super) struct AgentLibrary {
    /// The names of its modules.
    pub(super) modules: &'static [&'static str],
    /// The calls that make an agent.
    pub(super) makers: &'static [&'static str],
    /// The calls that take their tools at a position.
    pub(super) tools_at: &'static [(&'static str, usize)],
    pub(super) adopt: Adopt,
    /// The option that lists the agents which an agent can hand over to.
    pub(super) delegates: Option<(&'static str, Adopt)>,
    /// Whether it is a tool of the provider's or of the library's own, whose words the project cannot change.
    pub(super) is_built_in: fn(Value<'_>) -> bool,
}

impl AgentLibrary {
    /// For a library that is not known.
    pub(super) const USUAL: Self = Self {
        modules: &[],
        makers: &[],
        tools_at: &[],
        adopt: adopt_blindly,
        delegates: None,
        is_built_in: |_| false,
    };

    pub(super) fn has(&self, value: Value<'_>) -> bool {
        // `from google import genai` names the library in two steps.
        let is_in_google = |module: &str| {
            let is_named =
                |term: &Term<'_>| matches!(term, Term::Member(_, name) if module.strip_prefix("google.") == Some(name));
            value.steps().any(is_named)
        };
        let Some(library) = value.library() else { return false };
        self.modules.iter().any(|module| belongs_to(library, module) || (library == "google" && is_in_google(module)))
    }
}

/// `langchain_openai` belongs to `langchain`, and `agentscope` does not belong to `agents`.
fn belongs_to(import: &str, module: &str) -> bool {
    import.strip_prefix(module).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// The library that a call is to. Where the callee is not seen to come from one, the imports of its file tell.
pub(super) fn of(call: &Call<'_>) -> &'static AgentLibrary {
    let libraries = || super::of(call.place.language()).filter_map(|framework| framework.agent_library);
    let is_imported = |agent_library: &&AgentLibrary| {
        let mut imports = call.place.file.layout.imports.iter();
        imports.any(|(from, _)| agent_library.modules.iter().any(|module| belongs_to(from, module)))
    };
    let of_file = || match call.name() {
        _ if call.callee.library().is_some() => None,
        "bind_tools" => Some(&super::langchain_python::AGENT_LIBRARY),
        name => libraries()
            .filter(is_imported)
            .find(|agent_library| call.named.contains_key("tools") || agent_library.makers.contains(&name)),
    };
    libraries().find(|agent_library| agent_library.has(call.callee)).or_else(of_file).unwrap_or(&AgentLibrary::USUAL)
}

/// Nearly every library names a tool after its function. What it makes of the docstring and the signature is not known.
fn adopt_blindly<'a>(
    evaluator: &mut Evaluator<'a>,
    function: Value<'a>,
    _: Option<Value<'a>>,
    call: &'a Call<'a>,
) -> Option<Value<'a>> {
    let is_of_a_library = call.callee.library().is_some() && call.place.language() == Language::Python;
    let applied = Applied::bare(evaluator, function, call).filter(|_| is_of_a_library)?;
    let (name, cause) = (applied.name(evaluator, ""), call.place.because(Reason::Library));
    Some(made::tool(evaluator, call.callee, name, function.place, move |evaluator| {
        let flavour = Flavour { docstrings: Reading::Cleaned, retyping: Retyping::Never, ..Flavour::PLAIN };
        let tool = applied.definition(evaluator, name, flavour, "", &[]);
        let input_schema = tool.input_schema.map(|schema| schema.doubted(cause));
        ToolDefinition { input_schema, handler: None, ..tool }
    }))
}

/// An option that an agent was made with.
pub(super) fn option_of<'a>(agent: Value<'a>, key: &str) -> Option<Value<'a>> {
    let made = agent.object().and_then(|object| object.foreign.get()).unwrap_or(agent);
    agent.get(key).or(made.get(key)).or_else(|| made.call()?.nth(0)?.get(key))
}

/// The same, and unknown for an agent that was not seen to be made.
pub(super) fn known_option_of<'a>(agent: Value<'a>, key: &str) -> Option<Value<'a>> {
    let was_seen = agent.object().is_some() || agent.call().and_then(|call| call.nth(0)).is_some_and(Value::is_record);
    option_of(agent, key).or((!was_seen).then(|| agent.unknown_at(agent.place)))
}

/// A tool whose words are the project's, and whose parameters are the library's: these texts, all required.
pub(super) fn tool_taking<'a>(
    evaluator: &mut Evaluator<'a>,
    call: &Call<'a>,
    place: Place<'a>,
    [name, description]: [Option<Value<'a>>; 2],
    parameters: Vec<&'a str>,
) -> Value<'a> {
    let name = name.unwrap_or(place.unknown());
    made::tool(evaluator, call.callee, name, place, move |evaluator| {
        let mut properties = Properties::new(place);
        parameters.iter().for_each(|parameter| properties.add(parameter, Node::typed("string", place), Ok(true)));
        ToolDefinition {
            description: description.map(|text| evaluator.data(text)),
            input_schema: Some(properties.schema()),
            has_library_schema: true,
            ..ToolDefinition::new(place, Protocol::Function, name)
        }
    })
}
