//! Any call that gives a model a list of tools: an agent's constructor, or a request to a provider.

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::Call;
use crate::eval::value::{Field, Value};
use crate::frameworks::{Framework, made, read_tool, vercel_ai};
use crate::served::definition::ToolDefinition;
use crate::served::selector::Selector;
use crate::served::{Change, HostKind};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python, Language::JavaScript],
    marks: &["tools=", "bind_tools(", "bindTools(", "ToolNode(", "create_agent(", "react_agent(", "calling_agent("],
    on_call,
    ..Framework::USUAL
};

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = call.arguments().find(|argument| argument.is_record() && argument.get("tools").is_some());
    let option = |name| call.named(name).or_else(|| options?.get(name));
    let holds_made_tools = |list: &Value<'a>| {
        list.list().is_some_and(|list| {
            list.items.borrow().iter().any(|&item| made::is_tool(item) || item.is_from("langchain_core"))
        })
    };
    let in_order = || match call.name() {
        "bind_tools" | "bindTools" => call.nth(0),
        _ => call
            .positional
            .iter()
            .copied()
            .find(holds_made_tools)
            .filter(|_| call.callee.library().is_some_and(|library| library.contains("lang"))),
    };
    let given = ["tools", "function_declarations"].into_iter().find_map(option).or_else(in_order)?;
    let mut tools = read_all(evaluator, given.something());
    let is_declaration = |list: Value<'a>| declarations_in(list).is_some();
    if option("function_declarations").is_some()
        || given.items().is_some_and(|items| items.into_iter().any(is_declaration))
    {
        tools.iter_mut().filter_map(|(_, tool)| tool.as_mut()).for_each(|tool| tool.is_for_gemini = true);
    }
    // A client passes on tools that are not its own.
    let protocol = tools.iter().filter_map(|(_, tool)| tool.as_ref()).find(|tool| tool.name.text().is_some())?.protocol;
    let host = evaluator.make_host(result, HostKind::Request, protocol, "");
    for (value, tool) in tools {
        match tool {
            Some(tool) => evaluator.add_tool(
                host,
                ToolDefinition { provider: provider_of(call).or(tool.provider), ..tool },
                call.place.unknown(),
            ),
            None if is_hosted(value) => {}
            None => evaluator.note_unknown_tool(host, value, call.place),
        }
    }
    if let Some(active) = option("activeTools") {
        evaluator.change(host, Change::Hide(Selector::default()), call.place);
        evaluator.change(host, Change::Show(Selector::named(active)), call.place);
    }
    let has_any = |list: &Value<'a>| list.items().is_none_or(|items| !items.is_empty());
    for more in ["handoffs", "mcp_servers", "mcpServers"].into_iter().filter_map(option).filter(has_any) {
        evaluator.change(host, Change::Gap(more.place.because(Reason::Library)), more.place);
    }
    Some(result)
}

fn provider_of(call: &Call<'_>) -> Option<&'static str> {
    const BY_LIBRARY: [(&str, &str); 5] = [
        ("openai", "openai"),
        ("langchain_openai", "openai"),
        ("anthropic", "anthropic"),
        ("@anthropic-ai/sdk", "anthropic"),
        ("langchain_anthropic", "anthropic"),
    ];
    BY_LIBRARY.into_iter().find(|(library, _)| call.callee.is_from(library)).map(|(_, target)| target)
}

/// Each item of a list, or each value of an object that names its tools by their keys.
fn read_all<'a>(evaluator: &mut Evaluator<'a>, given: Value<'a>) -> Vec<(Value<'a>, Option<ToolDefinition<'a>>)> {
    if let Some(items) = given.items() {
        let declared = |item: Value<'a>| declarations_in(item).unwrap_or(vec![item]);
        return items
            .into_iter()
            .flat_map(declared)
            .map(|item| (item, evaluator.definition_of(item, read_tool)))
            .collect();
    }
    let fields = if given.place.language() == Language::JavaScript { evaluator.fields_of(given) } else { Vec::new() };
    let by_key = |(key, Field { key_place, value }): (&'a str, Field<'a>)| {
        let name = evaluator.made_text(key, key_place);
        (value, evaluator.definition_of(value, vercel_ai::read).map(|tool| ToolDefinition { name, ..tool }))
    };
    let mut tools: Vec<_> = fields.into_iter().filter(|(_, field)| field.value.given().is_some()).map(by_key).collect();
    tools.extend(given.object().and(given.openness()).map(|cause| (cause.many(), None)));
    tools
}

/// Gemini's tools are lists of functions.
fn declarations_in(tool: Value<'_>) -> Option<Vec<Value<'_>>> {
    tool.get("functionDeclarations").or(tool.get("function_declarations"))?.items()
}

/// A tool that the provider defines and runs, such as its web search.
fn is_hosted(tool: Value<'_>) -> bool {
    let is_of_agents_sdk = tool.is_from("agents") && tool.call().is_some_and(|call| call.name().ends_with("Tool"));
    is_of_agents_sdk
        || tool.is_from("@ai-sdk")
        || tool.get("type").and_then(Value::text).is_some_and(|kind| kind != "function" && kind != "mcp")
}
