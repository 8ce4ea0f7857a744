//! The Claude Agent SDK, in Python and in TypeScript. Its tools are served by an MCP server within the program.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::python_functions::named_call;
use crate::frameworks::{Framework, made, mcp_python_tools, plain};
use crate::handlers::{Calling, Handler};
use crate::node::Node;
use crate::schema::simple;
use crate::schema::zod::{self, Conversion};
use crate::served::HostKind;
use crate::served::definition::{Protocol, ToolDefinition};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python, Language::JavaScript],
    marks: &["SdkMcpTool("],
    server_marks: &["create_sdk_mcp_server(", "createSdkMcpServer("],
    libraries: &LIBRARIES,
    on_call,
    ..Framework::USUAL
};

const LIBRARIES: [&str; 4] =
    ["claude_agent_sdk", "claude_code_sdk", "@anthropic-ai/claude-agent-sdk", "@anthropic-ai/claude-code"];

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = Some(named_call(call)).filter(|_| LIBRARIES.iter().any(|library| result.is_from(library)))?;
    let is_decorator = call.place.language() == Language::Python && options.name() == "tool";
    match options.name() {
        "tool" if is_decorator && call.callee.call().is_none() => Some(result),
        "tool" | "SdkMcpTool" => {
            let function = if is_decorator { call.nth(0) } else { call.argument(3, "handler") };
            let name = options.argument(0, "name")?;
            Some(made::candidate(evaluator, options.callee, name, options.place, move |evaluator| {
                definition(evaluator, options, name, function)
            }))
        }
        "create_sdk_mcp_server" | "createSdkMcpServer" => {
            let host = evaluator.make_host(result, HostKind::Made, Protocol::Mcp, LIBRARIES[0]);
            let tools =
                call.argument(2, "tools").or_else(|| call.nth(0).filter(|first| first.is_record())?.option("tools"));
            for tool in tools.map(Value::items_or_self).unwrap_or_default() {
                evaluator.add_value(host, tool, made::read, call.place.unknown());
            }
            evaluator.serve(host, call.place);
            Some(result)
        }
        _ => None,
    }
}

fn definition<'a>(
    evaluator: &mut Evaluator<'a>,
    options: &Call<'a>,
    name: Value<'a>,
    function: Option<Value<'a>>,
) -> ToolDefinition<'a> {
    let input = options.argument(2, "input_schema").unwrap_or(options.place.unknown());
    let (input_schema, hints, handler) = match options.place.language() {
        Language::Python => {
            let handler = function.and_then(|function| Handler::new(function, Calling::Arguments));
            (of_python_input(evaluator, input), options.named("annotations"), handler)
        }
        _ => {
            let hints = options.nth(4).and_then(|more| more.option("annotations"));
            (
                zod::of_input(evaluator, input, Conversion::INPUT),
                hints,
                function.and_then(|function| plain::handler_of(input, function)),
            )
        }
    };
    ToolDefinition {
        description: options.argument(1, "description").map(|text| evaluator.data(text)),
        input_schema: Some(input_schema),
        annotations: hints.map(|hints| mcp_python_tools::annotations(evaluator, hints)),
        handler,
        ..ToolDefinition::new(options.place, Protocol::Mcp, name)
    }
}

/// JSON Schema, a dict from names to types, or a `TypedDict`.
fn of_python_input<'a>(evaluator: &mut Evaluator<'a>, input: Value<'a>) -> Node {
    if input.get("type").and_then(Value::text).is_some() && input.get("properties").is_some() {
        return evaluator.data(input);
    }
    simple::of_claude_input(evaluator, input)
}
