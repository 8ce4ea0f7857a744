//! Mastra's agents and servers. Its `createTool` is read as the AI SDK's `tool` is.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::{Field, Value};
use crate::frameworks::agent_library::{self, AgentLibrary};
use crate::frameworks::{Framework, vercel_ai};
use crate::served::definition::{Protocol, ToolDefinition};
use crate::served::{Change, HostKind};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::JavaScript],
    server_marks: &["new MCPServer("],
    libraries: &[LIBRARY],
    on_call,
    agent_library: Some(&AGENT_LIBRARY),
    ..Framework::USUAL
};

const LIBRARY: &str = "@mastra";
const AGENT_LIBRARY: AgentLibrary = AgentLibrary {
    modules: &[LIBRARY],
    makers: &["Agent"],
    delegates: Some(("agents", agent_as_tool)),
    ..AgentLibrary::USUAL
};

fn agent_as_tool<'a>(
    evaluator: &mut Evaluator<'a>,
    agent: Value<'a>,
    key: Option<Value<'a>>,
    call: &'a Call<'a>,
) -> Option<Value<'a>> {
    let (key, prefix) = (key?, evaluator.made_text("agent-", call.place));
    let name = evaluator.joined(&[prefix, key], key.place);
    Some(agent_library::tool_taking(
        evaluator,
        call,
        key.place,
        [Some(name), agent_library::known_option_of(agent, "description")],
        vec!["prompt"],
    ))
}

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = call.nth(0).filter(|_| call.name() == "MCPServer" && result.is_from(LIBRARY))?;
    let host = evaluator.make_host(result, HostKind::Made, Protocol::Mcp, LIBRARY);
    evaluator.log.hosts[host].instructions = options.get("instructions").map(|text| evaluator.data(text));
    let tools = options.option("tools")?;
    for (key, Field { key_place, value }) in evaluator.fields_of(tools) {
        let Some(tool) = evaluator.definition_of(value, vercel_ai::read) else {
            evaluator.note_unknown_tool(host, value, call.place);
            continue;
        };
        let annotations = value.get("mcp").and_then(|mcp| mcp.option("annotations")).map(|hints| evaluator.data(hints));
        let name = evaluator.made_text(key, key_place);
        // Its hints stand under `mcp`, where no fix knows to add them.
        let tool = ToolDefinition { name, annotations, protocol: Protocol::Mcp, slots: Vec::new(), ..tool };
        evaluator.add_tool(host, tool, call.place.unknown());
    }
    let others = ["agents", "workflows"].into_iter().filter_map(|key| options.get(key)).map(Value::why);
    for cause in tools.openness().into_iter().chain(others) {
        evaluator.change(host, Change::Gap(cause), call.place);
    }
    Some(result)
}
