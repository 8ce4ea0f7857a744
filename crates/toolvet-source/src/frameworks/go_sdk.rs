//! The official MCP SDK for Go. mcp-go's tools can be written as such a struct too, and so can a project's own.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::Framework;
use crate::frameworks::registry::{Name, Protocol};
use crate::node::Node;
use crate::schema::go;
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Go],
    marks: &[".Tool{", "AddTool", "InputSchema:"],
    server_marks: &["mcp.NewServer("],
    definers: &["AddTool"],
    on_call,
    on_object,
    ..Framework::USUAL
};

/// The field of a tool that keeps its handler. No Go field can have this name.
const HANDLER: &str = " handler";

fn on_object<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>) -> Option<()> {
    let class = tool.object()?.class?;
    let is_the_sdks = class.last_name() == "Tool" && class.library().is_some_and(|library| library.ends_with("/mcp"));
    if !is_the_sdks && !is_own_tool(tool, class) {
        return None;
    }
    evaluator.define(tool, Name::Given(tool.get("Name")?), Protocol::Mcp, move |evaluator| {
        // Whatever turns the project's own struct into a tool may add hints.
        build(evaluator, tool).with("annotations", (!is_the_sdks).then(|| Node::unknown(tool.place)))
    });
    Some(())
}

fn is_own_tool(literal: Value<'_>, class: Value<'_>) -> bool {
    class.class().is_some()
        && literal.get("Name").is_some_and(|name| name.text().is_some())
        && ["Description", "InputSchema"].iter().all(|field| literal.get(field).is_some())
}

/// `mcp.AddTool(server, tool, handler)`.
fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let [server, tool, handler] = call.positional[..] else { return None };
    if call.name() == "AddTool" && evaluator.registry.offer(tool, Some(server)) {
        evaluator.outside_branches(|evaluator| evaluator.set_field(tool, Some(HANDLER), call.place, handler));
    }
    Some(result)
}

fn build<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>) -> Node {
    let given = tool
        .get("InputSchema")
        .or(tool.get("RawInputSchema"))
        .map(|schema| evaluator.parsed_json(schema).unwrap_or(schema));
    let schema = given.map(|schema| evaluator.data(schema)).or_else(|| inferred(evaluator, tool.get(HANDLER)?));
    let mut node = Node::object(tool.place).with("inputSchema", schema.unwrap_or(Node::unknown(tool.place)));
    for (field, key) in [("Title", "title"), ("Description", "description"), ("Annotations", "annotations")] {
        node = node.with(key, tool.get(field).map(|value| evaluator.data(value)));
    }
    node.with("outputSchema", tool.get("OutputSchema").map(|schema| Node::unknown(schema.place)))
}

/// From the type of the handler's last parameter.
fn inferred<'a>(evaluator: &mut Evaluator<'a>, handler: Value<'a>) -> Option<Node> {
    let closure = handler.function()?;
    let declared = evaluator.eval(closure.function.parameters.get(2)?.annotation.as_ref()?, closure.scope);
    Some(if declared.last_name() == "any" {
        Node::typed("object", declared.place)
    } else {
        go::of_type(evaluator, declared)
    })
}
