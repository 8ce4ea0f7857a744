//! Pydantic AI.

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::python_functions::{Applied, named_call};
use crate::frameworks::{Framework, made};
use crate::schema::docstring::Reading;
use crate::schema::signature::Flavour;
use crate::served::definition::{Protocol, ToolDefinition};
use crate::served::{Change, HostId, HostKind};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &[".tool_plain", "add_function("],
    server_marks: &["Agent(", "Agent[", "FunctionToolset"],
    definers: &["tool_plain", "add_function"],
    libraries: &[LIBRARY],
    on_call,
    ..Framework::USUAL
};

const LIBRARY: &str = "pydantic_ai";

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = named_call(call);
    let is_ours = result.is_from(LIBRARY)
        || (options.name().contains("tool")
            && result.library().is_none()
            && call.place.file.mentions("from pydantic_ai"));
    match Some(options.name()).filter(|_| is_ours)? {
        "Agent" | "FunctionToolset" => make_agent(evaluator, call, result),
        "Tool" => {
            let tool = of_function(evaluator, Applied::of(call)?, false);
            evaluator.note_candidate(tool, made::read, true);
            return Some(tool);
        }
        "prefixed" | "filtered" | "prepared" | "renamed" | "approval_required" => {
            let child = evaluator.log.exactly_host(options.receiver()?)?;
            wrap_toolset(evaluator, child, call, result);
        }
        "add_tool" => {
            let host = evaluator.host_or_unknown(options.receiver()?, Protocol::Function, LIBRARY);
            evaluator.add_value(host, call.nth(0)?, made::read, result);
        }
        method @ ("tool" | "tool_plain" | "add_function") => {
            let (Some(applied), owner) = (Applied::of(call), options.receiver()?) else { return Some(result) };
            let is_toolset = owner.call().is_some_and(|maker| maker.name() == "FunctionToolset");
            let tool = of_function(evaluator, applied, method == "tool" && !is_toolset);
            let host = evaluator.host_or_unknown(owner, Protocol::Function, LIBRARY);
            evaluator.add_value(host, tool, made::read, result);
            return Some(applied.function);
        }
        _ => return None,
    }
    Some(result)
}

fn make_agent<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>, agent: Value<'a>) {
    let host = evaluator.make_host(agent, HostKind::Made, Protocol::Function, LIBRARY);
    let listed = |list: Option<Value<'a>>| list.map(Value::items_or_self).unwrap_or_default();
    for tool in listed(call.named("tools").or(call.nth(0).filter(|_| call.name() == "FunctionToolset"))) {
        evaluator.for_item(tool, |evaluator, tool| add_given(evaluator, host, tool, call));
    }
    for toolset in listed(call.named("toolsets")) {
        let change = evaluator
            .log
            .exactly_host(toolset)
            .map_or(Change::Gap(toolset.why()), |child| Change::Mount { child, prefix: None });
        evaluator.run_under(toolset.doubt(), |evaluator| evaluator.change(host, change, call.place));
    }
    if let Some(filter) = call.named("prepare_tools") {
        evaluator.change(host, Change::Filter(filter.place.because(Reason::Filtered)), call.place);
    }
}

fn wrap_toolset<'a>(evaluator: &mut Evaluator<'a>, child: HostId, call: &Call<'a>, wrapper: Value<'a>) {
    let (host, place) = (evaluator.make_host(wrapper, HostKind::Made, Protocol::Function, LIBRARY), call.place);
    let prefix = call.argument(0, "prefix").filter(|_| call.name() == "prefixed");
    evaluator.change(host, Change::Mount { child, prefix }, place);
    match call.name() {
        "filtered" | "prepared" => evaluator.change(host, Change::Filter(place.because(Reason::Filtered)), place),
        "renamed" => evaluator.lose_track_of(host, place),
        _ => {}
    }
}

fn add_given<'a>(evaluator: &mut Evaluator<'a>, host: HostId, given: Value<'a>, call: &Call<'a>) {
    let tool = Applied::bare(evaluator, given, call).map_or(given, |applied| of_function(evaluator, applied, false));
    evaluator.add_value(host, tool, made::read, call.place.unknown());
}

fn of_function<'a>(evaluator: &mut Evaluator<'a>, applied: Applied<'a>, takes_context: bool) -> Value<'a> {
    let (options, name) = (applied.options, applied.name(evaluator, "name"));
    let takes_context_first =
        options.named("takes_ctx").map_or(takes_context, |flag| evaluator.truth(flag).likely == Some(true));
    let docstrings = Reading::PydanticAi { has_return_type: false };
    let flavour = Flavour { docstrings, closes: true, unwraps_a_model: true, takes_context_first, ..Flavour::PLAIN };
    made::tool(evaluator, options.callee, name, options.place, move |evaluator| ToolDefinition {
        absence: options.named("prepare").map(|prepare| prepare.place.because(Reason::Filtered)),
        ..applied.definition(evaluator, name, flavour, "description", &[])
    })
}
