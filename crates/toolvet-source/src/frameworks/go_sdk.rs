//! The official MCP SDK for Go. mcp-go's tools are such structs too, and so may a project's own be.

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::{Call, Term};
use crate::eval::value::{PlaceId, Value};
use crate::frameworks::Framework;
use crate::handlers::{Calling, Handler};
use crate::node::Node;
use crate::schema::go::{self, Inferrer};
use crate::served::definition::{Protocol, ToolDefinition};
use crate::served::selector::Selector;
use crate::served::{Change, HostKind};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Go],
    marks: &[".Tool{", "AddTool", "RemoveTools(", "InputSchema:"],
    server_marks: &["mcp.NewServer("],
    definers: &["AddTool"],
    libraries: &[LIBRARY],
    on_call,
    on_made,
    read,
    ..Framework::USUAL
};

const LIBRARY: &str = "github.com/modelcontextprotocol/go-sdk";

fn is_of_a_library(tool: Value<'_>) -> bool {
    tool.object().and_then(|object| object.class).is_some_and(|class| {
        class.last_name() == "Tool" && class.library().is_some_and(|library| library.ends_with("/mcp"))
    })
}

fn on_made<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>) -> Option<()> {
    let name = tool.get("Name")?;
    let has_its_shape = tool.instance_of().is_some()
        && name.text().is_some()
        && ["Description", "InputSchema"].iter().all(|field| tool.get(field).is_some());
    (is_of_a_library(tool) || has_its_shape).then(|| evaluator.note_candidate(tool, read, is_of_a_library(tool)))
}

/// A project's own registry is given each tool with its handler. That shows the handler even where the registry is not
/// followed to a server.
pub(super) fn note_handler_beside_tool<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>) {
    let Some(tool) = call.arguments().find(|&argument| is_of_a_library(argument)) else { return };
    let takes_a_request = |function: &Value<'a>| {
        function
            .function()
            .is_some_and(|closure| closure.scope.place(closure.function.head).written().contains("CallToolRequest"))
    };
    // A literal that is written in the call belongs to that call alone.
    if let [function] = Vec::from_iter(call.arguments().filter(takes_a_request))[..]
        && call.place.holds(tool.place)
        && call.place.holds(function.place)
    {
        let handler = Handler::new(function, Calling::GoByTypes);
        evaluator.log.handlers_beside.extend(handler.map(|handler| (identity(tool), handler)));
    }
}

/// Go copies a struct wherever it goes, and a helper makes many tools at one place.
fn identity<'a>(tool: Value<'a>) -> (PlaceId, Option<&'a str>) {
    (tool.place.id(), tool.get("Name").and_then(Value::text))
}

pub(super) fn read<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>) -> Option<ToolDefinition<'a>> {
    let name = tool.object().and(tool.option("Name"))?;
    let mut schema = |raw, field| {
        let given = tool.get(raw).or(tool.option(field))?;
        let parsed = evaluator.parsed_data(given, "json").unwrap_or(given);
        Some(if parsed.object().is_some() {
            evaluator.data(parsed)
        } else {
            Node::unknown_for(parsed.why(), given.place)
        })
    };
    let (input_schema, output_schema) =
        (schema("RawInputSchema", "InputSchema"), schema("RawOutputSchema", "OutputSchema"));
    let mut part =
        |field| tool.option(field).filter(|value| value.sure_text() != Some("")).map(|value| evaluator.data(value));
    let (title, description, annotations) = (part("Title"), part("Description"), part("Annotations"));
    Some(ToolDefinition {
        title,
        description,
        input_schema: input_schema.or(Some(Node::unknown_for(tool.place.because(Reason::Unserved), tool.place))),
        output_schema,
        // Whatever turns the project's own struct into a tool may add hints.
        annotations: if is_of_a_library(tool) { annotations } else { Some(Node::unknown(tool.place)) },
        meta: tool.get("Meta").map(|meta| meta.get("AdditionalFields").unwrap_or(meta)).map(|meta| {
            let entries = evaluator.merged(&[meta], meta.place);
            evaluator.data(entries)
        }),
        handler: evaluator.log.handlers_beside.get(&identity(tool)).copied(),
        ..ToolDefinition::new(tool.place, Protocol::Mcp, name)
    })
}

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let place = call.place;
    let host = call.receiver().and_then(|server| evaluator.log.host_of(server));
    match (call.name(), &call.positional[..]) {
        ("NewServer", _) if result.is_from(LIBRARY) => {
            let host = evaluator.make_host(result, HostKind::Made, Protocol::Mcp, LIBRARY);
            let instructions = call.nth(1).and_then(|options| options.get("Instructions"));
            evaluator.log.hosts[host].instructions = instructions.map(|text| evaluator.data(text));
            evaluator.log.hosts[host].replaces = true;
        }
        ("AddTool", &[server, tool, handler]) if result.is_from(LIBRARY) => {
            let host = evaluator.host_or_unknown(server, Protocol::Mcp, LIBRARY);
            match evaluator.definition_of(tool, read) {
                Some(definition) => {
                    let definition = with_inferred_schemas(evaluator, definition, tool, handler, call);
                    evaluator.add_tool(host, definition, result);
                }
                None => evaluator.note_unknown_tool(host, tool, place),
            }
        }
        ("RemoveTools" | "DeleteTools", names) => {
            let names = evaluator.list(names.to_vec(), place);
            evaluator.change(host?, Change::Remove(Selector::named(names)), place);
        }
        ("AddReceivingMiddleware", all)
            if all.iter().any(|middleware| middleware.place.written().contains("ListTools")) =>
        {
            evaluator.change(host?, Change::Filter(place.because(Reason::Filtered)), place);
        }
        ("Run" | "Connect", _) => evaluator.serve(host?, place),
        _ => return None,
    }
    Some(result)
}

/// A tool with no schemas of its own has those of its handler's types.
fn with_inferred_schemas<'a>(
    evaluator: &mut Evaluator<'a>,
    mut definition: ToolDefinition<'a>,
    tool: Value<'a>,
    handler: Value<'a>,
    call: &Call<'a>,
) -> ToolDefinition<'a> {
    let written = if let Some(Term::Index(_, types)) = call.callee.term() { &types[..] } else { &[] };
    let input = written.first().copied().or_else(|| evaluator.parameter_type(handler, 2));
    let output = written.get(1).copied().or_else(|| evaluator.result_types(handler).get(1).copied());
    definition.handler = Handler::new(handler, Calling::GoInput { fills_defaults: true });
    if tool.option("InputSchema").is_none() {
        definition.input_schema =
            Some(go::of_root_type(evaluator, input.unwrap_or(handler.unknown_at(handler.place)), Inferrer::Google));
    }
    if let Some(output) = output.filter(|output| output.last_name() != "any" && definition.output_schema.is_none()) {
        definition.output_schema = Some(go::of_root_type(evaluator, output, Inferrer::Google));
    }
    definition
}
