//! LlamaIndex for Python.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::agent_library::{self, AgentLibrary};
use crate::frameworks::python_functions::{Applied, attribute, with_model};
use crate::frameworks::{Framework, made};
use crate::schema::docstring::Reading;
use crate::schema::pydantic::{BareText, Style};
use crate::schema::signature;
use crate::schema::signature::Flavour;
use crate::served::definition::ToolDefinition;
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &[
        "Tool.from_defaults(",
        "QueryEngineTool(",
        "RetrieverTool(",
        "from_tools(",
        "from_tools_or_functions(",
        "to_tool_list(",
    ],
    definers: &["from_defaults", "ToolMetadata"],
    libraries: &["llama_index"],
    on_call,
    agent_library: Some(&AGENT_LIBRARY),
    ..Framework::USUAL
};

const AGENT_LIBRARY: AgentLibrary = AgentLibrary {
    modules: &["llama_index"],
    makers: &["FunctionAgent", "ReActAgent", "CodeActAgent", "from_tools", "from_tools_or_functions"],
    tools_at: &[("from_tools", 0), ("from_tools_or_functions", 0)],
    adopt: |evaluator, function, _, call| {
        let applied = Applied::bare(evaluator, function, call)?;
        Some(of_function(evaluator, applied))
    },
    ..AgentLibrary::USUAL
};

const FLAVOUR: Flavour = Flavour {
    docstrings: Reading::LlamaIndex,
    style: Style { bare_text: BareText::Always, ..Style::PLAIN },
    ..Flavour::PLAIN
};

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, _: Value<'a>) -> Option<Value<'a>> {
    let class = call.receiver().filter(|_| call.name() == "from_defaults").unwrap_or(call.callee);
    let tool = match Some(class.last_name()).filter(|_| AGENT_LIBRARY.has(call.callee))? {
        "FunctionTool" => of_function(evaluator, Applied::of(call)?),
        "QueryEngineTool" => of_index(evaluator, call, "query_engine_tool"),
        "RetrieverTool" => of_index(evaluator, call, "retriever_tool"),
        "to_tool_list" if call.arguments().next().is_none() => return of_spec(evaluator, call.receiver()?, call),
        _ => return None,
    };
    Some(made::as_candidate(evaluator, tool))
}

/// The call that has a tool's name and description: its `ToolMetadata`, or else the one that makes the tool.
fn metadata_of<'a>(call: &'a Call<'a>) -> &'a Call<'a> {
    call.arguments().filter_map(Value::call).find(|given| given.name() == "ToolMetadata").unwrap_or(call)
}

fn of_index<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, usual_name: &str) -> Value<'a> {
    let metadata = metadata_of(call);
    let name = metadata.keyword("name").unwrap_or_else(|| evaluator.made_text(usual_name, call.place));
    agent_library::tool_taking(
        evaluator,
        call,
        call.place,
        [Some(name), metadata.keyword("description")],
        vec!["input"],
    )
}

fn of_function<'a>(evaluator: &mut Evaluator<'a>, applied: Applied<'a>) -> Value<'a> {
    let (place, applied) = (applied.options.place, Applied { options: metadata_of(applied.options), ..applied });
    let (options, name) = (applied.options, applied.name(evaluator, "name"));
    made::tool(evaluator, options.callee, name, place, move |evaluator| {
        let bound = options.named("partial_params").map(Value::fields).unwrap_or_default();
        let left_out = Vec::from_iter(bound.into_iter().map(|(key, _)| key));
        let mut tool = applied.definition(evaluator, name, FLAVOUR, "description", &left_out);
        if options.keyword("description").is_none() {
            open_with_signature(evaluator, &mut tool, applied.function, &left_out);
        }
        with_model(evaluator, tool, options.named("fn_schema"), Style::PLAIN)
    })
}

/// With no description of its own, a tool has its signature, and then its docstring.
fn open_with_signature<'a>(
    evaluator: &mut Evaluator<'a>,
    tool: &mut ToolDefinition<'a>,
    function: Value<'a>,
    left_out: &[&str],
) {
    let Some(signature) = signature::as_printed(evaluator, function, left_out) else { return };
    let docstring = evaluator.member(function, "__doc__", function.place).given();
    let place = docstring.unwrap_or(tool.name).place;
    let head = evaluator.made_text(format!("{}{signature}\n", tool.name.text().unwrap_or_default()), place);
    let whole = evaluator.joined(&Vec::from_iter(std::iter::once(head).chain(docstring)), place);
    let description = evaluator.reworded(whole, |text| text.trim().into());
    tool.description = Some(evaluator.data(description));
}

/// A `BaseToolSpec` offers the methods that it names in `spec_functions`.
fn of_spec<'a>(evaluator: &mut Evaluator<'a>, spec: Value<'a>, call: &'a Call<'a>) -> Option<Value<'a>> {
    let mut tools = Vec::new();
    for name in attribute(evaluator, spec, "spec_functions")?.exact_items()? {
        let method = evaluator.member(spec, name.text()?, name.place);
        let applied = Applied::bare(evaluator, method, call)?;
        let tool = of_function(evaluator, applied);
        tools.push(made::as_candidate(evaluator, tool));
    }
    Some(evaluator.list(tools, call.place))
}
