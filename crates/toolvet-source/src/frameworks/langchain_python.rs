//! LangChain and LangGraph for Python.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::agent_library::{self, AgentLibrary};
use crate::frameworks::python_functions::{Applied, named_call, of_base_tool, with_model};
use crate::frameworks::{Framework, made};
use crate::schema::docstring::Reading;
use crate::schema::pydantic::{BareText, Style};
use crate::schema::signature::Flavour;
use crate::served::definition::{Protocol, ToolDefinition};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &["@tool", " tool(", "StructuredTool", "BaseTool)", "create_retriever_tool(", " Tool("],
    definers: &["StructuredTool"],
    libraries: &["langchain", "langchain_core"],
    on_call,
    on_made,
    read: read_subclass,
    agent_library: Some(&AGENT_LIBRARY),
    ..Framework::USUAL
};

pub(super) const AGENT_LIBRARY: AgentLibrary = AgentLibrary {
    modules: &["langchain", "langgraph", "deepagents"],
    makers: &["create_agent", "create_react_agent", "create_deep_agent"],
    tools_at: &[("create_agent", 1), ("create_react_agent", 1), ("create_tool_calling_agent", 1), ("ToolNode", 0)],
    adopt,
    ..AgentLibrary::USUAL
};

const STYLE: Style = Style {
    inlines: true,
    bare_text: BareText::Always,
    ignores_aliases: true,
    ignores_discriminators: true,
    is_of_output: false,
};
/// The parameters that LangChain fills in itself, whatever their types.
const FILLED_IN: [&str; 2] = ["callbacks", "run_manager"];

fn is_ours(value: Value<'_>) -> bool {
    value.library().is_some_and(|library| library.starts_with("langchain"))
}

fn flavour(docstrings: Reading) -> Flavour {
    Flavour { docstrings, style: STYLE, ..Flavour::PLAIN }
}

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = Some(named_call(call)).filter(|_| is_ours(result))?;
    let class = options.receiver().map_or("", Value::last_name);
    let of_one_text = match (class, options.name()) {
        (_, "Tool") => Some(([(0, "name"), (2, "description")], "__arg1")),
        ("Tool", "from_function") => Some(([(1, "name"), (2, "description")], "__arg1")),
        (_, "create_retriever_tool") => Some(([(1, "name"), (2, "description")], "query")),
        _ => None,
    };
    if let Some((words, parameter)) = of_one_text.filter(|_| call.named("args_schema").is_none()) {
        let words = words.map(|(position, keyword)| call.argument(position, keyword));
        let tool = agent_library::tool_taking(evaluator, call, call.place, words, vec![parameter]);
        return Some(made::as_candidate(evaluator, tool));
    }
    let is_structured =
        matches!(options.name(), "tool" | "StructuredTool") || class == "StructuredTool" || of_one_text.is_some();
    if let Some(model) = call.nth(0).filter(|given| is_structured && given.class().is_some()) {
        return adopt(evaluator, model, None, call).map(|tool| made::as_candidate(evaluator, tool));
    }
    let Some(applied) = Applied::of(call).filter(|_| is_structured) else { return is_structured.then_some(result) };
    let is_parted = options.named("parse_docstring").is_some_and(|flag| evaluator.truth(flag).likely == Some(true));
    let name = applied.name(evaluator, "name");
    Some(made::candidate(evaluator, options.callee, name, options.place, move |evaluator| {
        let tool = applied.definition(
            evaluator,
            name,
            flavour(if is_parted { Reading::LangChain } else { Reading::Cleaned }),
            "description",
            &FILLED_IN,
        );
        with_model(evaluator, tool, options.keyword("args_schema"), STYLE)
    }))
}

fn on_made<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<()> {
    let class = value.class().filter(|class| is_ours(value) && class.derives_from("BaseTool"))?;
    evaluator.class_member(class, "name").map(|_| evaluator.note_candidate(value, read_subclass, true))
}

fn read_subclass<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<ToolDefinition<'a>> {
    is_ours(value).then(|| of_base_tool(evaluator, value, flavour(Reading::Cleaned), &FILLED_IN))?
}

/// A plain function, or a model that stands for a call's arguments.
fn adopt<'a>(
    evaluator: &mut Evaluator<'a>,
    given: Value<'a>,
    _: Option<Value<'a>>,
    call: &'a Call<'a>,
) -> Option<Value<'a>> {
    if let Some(class) = given.class() {
        let name = evaluator.made_text(&*class.definition.name, given.place);
        return Some(made::tool(evaluator, call.callee, name, given.place, move |evaluator| {
            with_model(evaluator, ToolDefinition::new(given.place, Protocol::Function, name), Some(given), STYLE)
        }));
    }
    let docstrings = if call.name() == "bind_tools" { Reading::LangChain } else { Reading::Cleaned };
    Some(Applied::bare(evaluator, given, call)?.tool(evaluator, flavour(docstrings), &FILLED_IN))
}
