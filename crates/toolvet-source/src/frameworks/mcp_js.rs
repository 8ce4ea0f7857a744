//! The MCP SDK for TypeScript, and FastMCP's `addTool`.

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Kind, Value};
use crate::frameworks::{Framework, plain, tampering};
use crate::handlers::{Calling, Handler};
use crate::node::Node;
use crate::schema::Properties;
use crate::schema::zod::{self, Conversion};
use crate::served::definition::{Protocol, ToolDefinition};
use crate::served::selector::Selector;
use crate::served::{Change, HostId, HostKind};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::JavaScript],
    marks: &[
        "registerTool",
        "registerToolTask",
        "registerAppTool",
        ".tool(",
        "addTool(",
        "addTools(",
        "ListToolsRequestSchema,",
        "tools/list",
    ],
    server_marks: &["McpServer(", "new Server(", "FastMCP(", "FastMCP<", "createMcpHandler("],
    definers: &["registerTool", "tool", "addTool", "setRequestHandler", "registerAppTool", "registerToolTask"],
    libraries: &[SDK, "fastmcp"],
    on_call,
    ..Framework::USUAL
};

const SDK: &str = "@modelcontextprotocol";

/// Vercel's adapter makes a server, and hands it to a function that adds the tools.
const HANDLER_LIBRARIES: [&str; 2] = ["mcp-handler", "@vercel/mcp-adapter"];

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let place = call.place;
    if let Some((host, added)) = call.receiver().and_then(|handle| evaluator.log.added_as(handle)) {
        return change_tool(evaluator, host, added, call).map(|()| place.nothing());
    }
    match call.name() {
        "McpServer" | "Server" | "FastMCP" if result.is_from(SDK) || result.is_from("fastmcp") => {
            make_server(evaluator, call, result)
        }
        "createMcpHandler" if HANDLER_LIBRARIES.iter().any(|library| result.is_from(library)) => {
            let class = evaluator.term(Term::Import("@modelcontextprotocol/sdk"), place);
            let server = evaluator.term(Term::Call(Call { makes_something: true, ..call.to(class) }), place);
            make_server(evaluator, call, server);
            evaluator.call_with(call.nth(0)?, &[server]);
            evaluator.serve(evaluator.log.exactly_host(server)?, place);
        }
        "registerAppTool" => {
            let tool = registered(evaluator, call, call.nth(1)?, call.nth(2)?);
            add(evaluator, call.nth(0)?, tool, result);
        }
        _ => call_method(evaluator, call.receiver()?, call, result)?,
    }
    Some(result)
}

fn make_server<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>, server: Value<'a>) {
    let host = evaluator.make_host(server, HostKind::Made, Protocol::Mcp, SDK);
    let instructions = call.positional.iter().find_map(|options| options.get("instructions"));
    evaluator.log.hosts[host].instructions = instructions.map(|text| evaluator.data(text));
    evaluator.log.hosts[host].replaces = call.name() == "FastMCP";
}

fn call_method<'a>(evaluator: &mut Evaluator<'a>, server: Value<'a>, call: &Call<'a>, result: Value<'a>) -> Option<()> {
    let (host, place) = (evaluator.log.host_of(server), call.place);
    match (call.name(), &call.positional[..]) {
        ("registerTool" | "registerToolTask", [_, _, ..]) => {
            let tool = registered(evaluator, call, call.nth(0)?, call.nth(1)?);
            add(evaluator, server, tool, result);
        }
        ("tool", [_, _, ..]) => {
            let tool = by_position(evaluator, call)?;
            add(evaluator, server, tool, result);
        }
        ("registerTool" | "tool", [spread]) if spread.absence().is_some() => {
            evaluator.note_unknown_tool(host?, *spread, place)
        }
        // A web page registers its tools so too.
        ("addTool" | "registerTool", [options]) if host.is_some() || options.get("execute").is_some() => {
            add_options(evaluator, server, *options, result)
        }
        ("addTools", [all]) if host.is_some() => {
            for options in all.items_or_self() {
                add_options(evaluator, server, options, result);
            }
        }
        ("removeTool" | "removeTools", [names]) => {
            evaluator.change(host?, Change::Remove(Selector::named(*names)), place)
        }
        ("setRequestHandler", [request, handler, ..])
            if request.last_name() == "ListToolsRequestSchema" || request.text() == Some("tools/list") =>
        {
            let host = evaluator.host_or_unknown(server, Protocol::Mcp, SDK);
            if evaluator.log.hosts[host].kind == HostKind::Made && evaluator.log.exactly_host(server).is_none() {
                // The handler takes the place of the one that lists the registered tools.
                evaluator.change(host, Change::Filter(place.because(Reason::Filtered)), place);
            }
            evaluator.set_lister(host, *handler, plain::read_listed);
        }
        ("setRequestHandler", [request, handler, ..])
            if request.last_name() == "CallToolRequestSchema" || request.text() == Some("tools/call") =>
        {
            let host = evaluator.host_or_unknown(server, Protocol::Mcp, SDK);
            evaluator.log.hosts[host].dispatcher = Handler::new(*handler, Calling::Request);
        }
        ("connect" | "start", _) => evaluator.serve(host?, place),
        _ => return None,
    }
    Some(())
}

fn add<'a>(evaluator: &mut Evaluator<'a>, server: Value<'a>, mut tool: ToolDefinition<'a>, handle: Value<'a>) {
    // A tool that is given no schema takes nothing.
    tool.input_schema = tool.input_schema.or_else(|| Some(Properties::new(tool.site).schema()));
    let host = evaluator.host_or_unknown(server, Protocol::Mcp, SDK);
    evaluator.add_tool(host, tool, handle);
}

fn add_options<'a>(evaluator: &mut Evaluator<'a>, server: Value<'a>, options: Value<'a>, handle: Value<'a>) {
    let read: crate::served::Reader = |evaluator, options| {
        let key = if options.get("inputSchema").is_some() { "inputSchema" } else { "parameters" };
        let tool = plain::definition(
            evaluator,
            options,
            options.object().and(options.option("name"))?,
            key,
            Conversion::CLOSED,
        );
        Some(ToolDefinition {
            absence: options.get("canAccess").map(|test| test.place.because(Reason::Request)),
            ..tool
        })
    };
    match evaluator.definition_of(options, read) {
        Some(tool) => add(evaluator, server, tool, handle),
        None => {
            let host = evaluator.host_or_unknown(server, Protocol::Mcp, SDK);
            evaluator.note_unknown_tool(host, options, handle.place);
        }
    }
}

fn registered<'a>(
    evaluator: &mut Evaluator<'a>,
    call: &Call<'a>,
    name: Value<'a>,
    options: Value<'a>,
) -> ToolDefinition<'a> {
    let mut tool = plain::definition(evaluator, options.assumed_not_null(), name, "inputSchema", Conversion::INPUT);
    // Version 1 of the SDK serves no parameters at all for a zod schema that is not a plain object.
    let is_no_object = options
        .get("inputSchema")
        .is_some_and(|schema| zod::is_zod(schema) && zod::shapes::shape_of(evaluator, schema).is_none());
    let is_dropped = is_no_object && call.callee.is_from("@modelcontextprotocol/sdk");
    tool.input_schema = tool.input_schema.map(|schema| schema.sure_if(!is_dropped));
    if let Some(schema) = options.get("inputSchema") {
        finish(&mut tool, schema, call);
    }
    // A comment that turns a rule off stands above the call.
    ToolDefinition {
        site: if call.place.holds(options.place) || options.object().is_none() { call.place } else { tool.site },
        ..tool
    }
}

/// For a tool that is given a schema. One with none has a handler that takes no arguments.
fn finish<'a>(tool: &mut ToolDefinition<'a>, schema: Value<'a>, call: &Call<'a>) {
    const NOT_ZOD: &str = "this is JSON Schema where the SDK wants zod, so it serves no parameters or throws at start; \
                           write the parameters in zod, as in `{ city: z.string() }`";
    let is_json_schema = schema.get("type").and_then(Value::sure_text) == Some("object") && schema.is_sure();
    if is_json_schema && call.callee.is_from("@modelcontextprotocol/sdk") {
        tool.input_schema = tool.input_schema.take().map(|schema| schema.refused(NOT_ZOD));
    } else {
        tool.handler = call.positional.last().and_then(|&handler| plain::handler_of(schema, handler));
    }
}

/// `tool(name, description?, shape?, annotations?, handler)`.
fn by_position<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>) -> Option<ToolDefinition<'a>> {
    let mut tool = ToolDefinition::new(call.place, Protocol::Mcp, call.nth(0)?);
    let arguments = &call.positional[1..call.positional.len() - 1];
    let is_unknown = |argument: Value<'a>| argument.is_opaque() && !zod::is_zod(argument);
    for (index, &argument) in arguments.iter().enumerate().filter(|(_, argument)| argument.given().is_some()) {
        let are_hints =
            argument.fields().iter().any(|(_, field)| matches!(field.value.kind, Kind::Bool(_) | Kind::Text(_)))
                && argument.get("type").is_none();
        if index == 0 && (matches!(argument.kind, Kind::Text(_)) || is_unknown(argument)) {
            tool.description = Some(evaluator.data(argument));
        } else if are_hints || tool.input_schema.is_some() {
            tool.annotations = Some(evaluator.data(argument));
        } else {
            tool.input_schema = Some(zod::of_input(evaluator, argument, Conversion::INPUT));
            finish(&mut tool, argument, call);
        }
    }
    // One unknown argument may be the description or the shape, and a spread may be all of them.
    let spread = call.positional.iter().find_map(|argument| argument.absence());
    if let Some(cause) =
        spread.or(arguments.first().filter(|&&only| arguments.len() == 1 && is_unknown(only)).map(|only| only.why()))
    {
        for (key, part) in
            tool.parts().into_iter().filter(|(key, _)| ["description", "inputSchema", "annotations"].contains(key))
        {
            let is_unsure = key != "annotations" || spread.is_some();
            *part = part.take().or(is_unsure.then(|| Node::unknown_for(cause, call.place)));
        }
    }
    Some(tool)
}

/// A method of what `registerTool` gave back.
fn change_tool<'a>(evaluator: &mut Evaluator<'a>, host: HostId, added: usize, call: &Call<'a>) -> Option<()> {
    let place = call.place;
    match call.name() {
        name @ ("enable" | "disable") => tampering::set_enabled(evaluator, host, added, place.flag(name == "enable")),
        "remove" => evaluator.change(host, Change::Remove(Selector::added_by(added)), place),
        "update" => {
            let options = call.nth(0)?;
            if options.field("name").is_some_and(|name| matches!(name.kind, Kind::Null)) {
                evaluator.change(host, Change::Remove(Selector::added_by(added)), place);
            }
            if let Some(flag) = options.option("enabled") {
                tampering::set_enabled(evaluator, host, added, flag);
            }
            let newer = plain::definition(
                evaluator,
                options,
                options.option("name").unwrap_or(place.nothing()),
                "paramsSchema",
                Conversion::INPUT,
            );
            evaluator.change(host, Change::Update(added, Box::new(newer)), place);
        }
        _ => return None,
    }
    Some(())
}
