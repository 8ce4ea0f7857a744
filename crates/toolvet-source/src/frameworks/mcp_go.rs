//! The servers of mcp-go.

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::{Framework, go_sdk, mcp_go_options as options};
use crate::handlers::{Calling, Handler};
use crate::served::definition::{Protocol, ToolDefinition};
use crate::served::selector::Selector;
use crate::served::{Change, HostKind};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Go],
    // Every handler has `NewToolResult…`, and defines no tool.
    marks: &["NewTool(", "NewToolWithRawSchema(", "AddTools(", "DeleteTools(", "SetTools("],
    server_marks: &["NewMCPServer("],
    definers: &["NewTool", "NewToolWithRawSchema", "AddTools"],
    libraries: &[LIBRARY],
    on_call,
    on_made: options::add_hints,
    ..Framework::USUAL
};

pub(super) const LIBRARY: &str = "github.com/mark3labs/mcp-go";

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let place = call.place;
    match (call.name(), &call.positional[..]) {
        ("AddTool", &[tool, handler])
            if tool.is_from(LIBRARY)
                || call.receiver().is_some_and(|server| server.library().is_some())
                || tool.library().is_some() =>
        {
            add(evaluator, call.receiver()?, tool, Some(handler), result);
        }
        ("AddTools" | "SetTools", all) if result.is_from(LIBRARY) || all.iter().any(|tool| tool.is_from(LIBRARY)) => {
            let server = call.receiver()?;
            if let Some(host) = evaluator.log.host_of(server).filter(|_| call.name() == "SetTools") {
                evaluator.change(host, Change::Remove(Selector::default()), place);
            }
            for &pair in all {
                evaluator.for_item(pair, |evaluator, pair| {
                    add(evaluator, server, pair.option("Tool").unwrap_or(pair), pair.get("Handler"), result)
                });
            }
        }
        _ if !result.is_from(LIBRARY) => return None,
        ("NewMCPServer", all) => make_server(evaluator, all, result),
        ("ServeStdio" | "NewStdioServer" | "NewSSEServer" | "NewStreamableHTTPServer", &[server, ..]) => {
            evaluator.serve(evaluator.log.host_of(server)?, place)
        }
        ("NewTool" | "NewToolWithRawSchema", _) => {
            let tool = options::new_tool(evaluator, call);
            evaluator.note_candidate(tool, read, true);
            return Some(tool);
        }
        ("NewMetaFromMap", &[entries]) => return Some(entries),
        // A helper of the project's applies an option: `mcp.WithNumber(…)(tool)`.
        (_, &[target]) if call.callee.call().is_some() => options::apply(evaluator, target, call.callee),
        _ => return None,
    }
    Some(result)
}

fn make_server<'a>(evaluator: &mut Evaluator<'a>, options: &[Value<'a>], server: Value<'a>) {
    let host = evaluator.make_host(server, HostKind::Made, Protocol::Mcp, LIBRARY);
    evaluator.log.hosts[host].replaces = true;
    for option in options.iter().filter_map(|option| option.call()) {
        match option.name() {
            "WithInstructions" => {
                evaluator.log.hosts[host].instructions = option.nth(0).map(|text| evaluator.data(text))
            }
            "WithToolFilter" => {
                evaluator.change(host, Change::Filter(option.place.because(Reason::Filtered)), option.place)
            }
            _ => {}
        }
    }
}

fn add<'a>(
    evaluator: &mut Evaluator<'a>,
    server: Value<'a>,
    tool: Value<'a>,
    handler: Option<Value<'a>>,
    result: Value<'a>,
) {
    let host = evaluator.host_or_unknown(server, Protocol::Mcp, LIBRARY);
    match evaluator.definition_of(tool, read) {
        Some(definition) => evaluator.add_tool(
            host,
            ToolDefinition { handler: handler.and_then(handler_of).or(definition.handler), ..definition },
            result,
        ),
        None => evaluator.note_unknown_tool(host, tool, result.place),
    }
}

fn handler_of(given: Value<'_>) -> Option<Handler<'_>> {
    match given.call().map(|call| (call.name(), call.nth(0))) {
        Some(("NewTypedToolHandler" | "NewStructuredToolHandler", inner)) => {
            Handler::new(inner?, Calling::GoInput { fills_defaults: false })
        }
        Some(("ToolHandlerFunc", inner)) => Handler::new(inner?, Calling::GoRequest),
        _ => Handler::new(given, Calling::GoRequest),
    }
}

/// mcp-go writes `properties` and `required` even where they are empty.
fn read<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>) -> Option<ToolDefinition<'a>> {
    let mut definition = go_sdk::read(evaluator, tool)?;
    let is_built = tool.is_from(LIBRARY) && tool.get("RawInputSchema").is_none();
    if let Some(schema) = definition.input_schema.as_mut().filter(|_| is_built) {
        for (key, empty) in [("properties", serde_json::json!({})), ("required", serde_json::json!([]))] {
            if schema.get(key).is_none() {
                schema.set_value(key, empty);
            }
        }
    }
    Some(definition)
}
