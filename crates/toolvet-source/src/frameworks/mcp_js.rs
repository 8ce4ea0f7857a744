//! The MCP SDK for TypeScript, and FastMCP's `addTool`.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::{Kind, Value};
use crate::frameworks::registry::{Name, Protocol};
use crate::frameworks::{Framework, plain};
use crate::node::Node;
use crate::schema::Properties;
use crate::schema::zod::{self, Mode};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::JavaScript],
    marks: &["registerTool", "registerAppTool", ".tool(", "addTool(", "ListToolsRequestSchema,", "tools/list"],
    server_marks: &["McpServer(", "new Server(", "FastMCP(", "FastMCP<"],
    methods: &["registerTool", "tool", "addTool", "setRequestHandler"],
    definers: &["registerAppTool", "registerToolTask"],
    on_call,
    ..Framework::USUAL
};

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    // The high-level server has the low-level one as its `server`.
    let server = call.receiver().map(|server| match server.term() {
        Some(crate::eval::term::Term::Member(outer, "server")) => *outer,
        _ => server,
    });
    let (tool, server) = match call.name() {
        "registerTool" if call.positional.len() > 1 => {
            (registered(evaluator, result, call.nth(0)?, call.nth(1)?), server)
        }
        "registerToolTask" => (registered(evaluator, result, call.nth(0)?, call.nth(1)?), None),
        "registerAppTool" => (registered(evaluator, result, call.nth(1)?, call.nth(2)?), call.nth(0)),
        "tool" if call.positional.len() > 1 && server.is_some() => (
            evaluator.define(result, Name::Given(call.nth(0)?), Protocol::Mcp, move |evaluator| {
                by_position(evaluator, call)
            }),
            server,
        ),
        "addTool" if call.positional.len() == 1 => {
            let options = call.nth(0).filter(|options| options.is_opaque() || options.get("execute").is_some())?;
            let name = options.get("name").unwrap_or(options);
            let build = move |evaluator: &mut Evaluator<'a>| {
                with_schema(plain::tool(evaluator, options, "parameters", Mode::Closed), options)
            };
            (evaluator.define(result, Name::Given(name), Protocol::Mcp, build), server)
        }
        "setRequestHandler"
            if call.nth(0)?.last_name() == "ListToolsRequestSchema" || call.nth(0)?.text() == Some("tools/list") =>
        {
            let listed = evaluator.call(Call::with_unknown_arguments(call.nth(1)?, call.place));
            evaluator.registry.offer_all(listed.get("tools").unwrap_or(listed), server);
            return Some(result);
        }
        _ => return None,
    };
    evaluator.registry.offer(tool, server);
    Some(result)
}

fn registered<'a>(evaluator: &mut Evaluator<'a>, result: Value<'a>, name: Value<'a>, options: Value<'a>) -> Value<'a> {
    evaluator.define(result, Name::Given(name), Protocol::Mcp, move |evaluator| {
        with_schema(plain::tool(evaluator, options, "inputSchema", Mode::Input), options)
    })
}

/// A tool that is given no schema takes nothing.
fn with_schema(tool: Node, options: Value<'_>) -> Node {
    let empty = tool.get("inputSchema").is_none().then(|| Properties::new(options.place).schema());
    tool.with("inputSchema", empty)
}

/// `tool(name, description?, shape?, annotations?, handler)`.
fn by_position<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>) -> Node {
    let mut tool = Node::object(call.place);
    let arguments = &call.positional[1..call.positional.len() - 1];
    for (index, &argument) in arguments.iter().enumerate() {
        let are_hints =
            argument.fields().iter().any(|(_, field)| matches!(field.value.kind, Kind::Bool(_) | Kind::Text(_)))
                && argument.get("type").is_none();
        let is_description =
            index == 0 && (matches!(argument.kind, Kind::Text(_)) || (argument.is_opaque() && !zod::is_zod(argument)));
        match () {
            () if is_description => tool.set("description", evaluator.data(argument)),
            () if are_hints || tool.get("inputSchema").is_some() => tool.set("annotations", evaluator.data(argument)),
            () => tool.set("inputSchema", zod::of_input(evaluator, argument, Mode::Input)),
        }
    }
    // One unknown argument may be the description or the shape.
    let is_in_doubt = matches!(arguments, [only] if only.is_opaque() && !zod::is_zod(*only));
    with_schema(tool.with("inputSchema", is_in_doubt.then(|| Node::unknown(call.place))), call.place.unknown())
}
