//! The OpenAI Agents SDK for Python. `handoffs.rs` has what it shares with the one for JavaScript.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::agent_library::AgentLibrary;
use crate::frameworks::python_functions::{Applied, named_call};
use crate::frameworks::{Framework, handoffs, made};
use crate::node::{Data, MORE, Node};
use crate::schema::docstring::Reading;
use crate::schema::pydantic::{BareText, Style};
use crate::schema::signature::Flavour;
use crate::served::definition::{Protocol, ToolDefinition};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &["function_tool", "FunctionTool(", "@tool", ".as_tool("],
    definers: &["function_tool", "FunctionTool"],
    libraries: &["agents"],
    on_call,
    agent_library: Some(&AGENT_LIBRARY),
    ..Framework::USUAL
};

const AGENT_LIBRARY: AgentLibrary = AgentLibrary {
    modules: &["agents"],
    makers: &["Agent", "RealtimeAgent"],
    adopt: |_, _, _, _| None,
    delegates: Some(("handoffs", handoffs::adopt)),
    is_built_in: |tool| tool.is_from("agents") && tool.call().is_some_and(|call| call.name().ends_with("Tool")),
    ..AgentLibrary::USUAL
};

/// A definition that refers to itself is written out only this deep.
const MOST_INLINED: usize = 4;

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = Some(named_call(call)).filter(|_| result.is_from("agents"))?;
    match options.name() {
        "FunctionTool" => {
            let name = call.argument(0, "name")?;
            Some(made::candidate(evaluator, call.callee, name, call.place, move |evaluator| {
                let mut part =
                    |index, name| call.argument(index, name).or(call.keyword(name)).map(|value| evaluator.data(value));
                let (description, input_schema) = (part(1, "description"), part(2, "params_json_schema"));
                finished(
                    evaluator,
                    ToolDefinition {
                        description,
                        input_schema,
                        ..ToolDefinition::new(call.place, Protocol::Function, name)
                    },
                    call,
                    "strict_json_schema",
                )
            }))
        }
        "as_tool" => Some(handoffs::agent_as_tool(evaluator, call)),
        "handoff" | "realtime_handoff" => handoffs::of_call(evaluator, call),
        "function_tool" | "tool" => {
            let Some(applied) = Applied::of(call) else { return Some(result) };
            let name = applied.name(evaluator, "name_override");
            Some(made::candidate(evaluator, options.callee, name, options.place, move |evaluator| {
                let docstrings = if is_on(evaluator, options, "use_docstring_info") {
                    Reading::OpenAiAgents
                } else {
                    Reading::Ignored
                };
                let style = Style { bare_text: BareText::Always, ignores_discriminators: true, ..Style::PLAIN };
                let flavour = Flavour { docstrings, style, prefers_docstring: true, ..Flavour::PLAIN };
                let tool = applied.definition(evaluator, name, flavour, "description_override", &[]);
                finished(evaluator, tool, options, "strict_mode")
            }))
        }
        _ => None,
    }
}

fn is_on<'a>(evaluator: &Evaluator<'a>, options: &Call<'a>, name: &str) -> bool {
    options.named(name).is_none_or(|flag| evaluator.truth(flag).likely != Some(false))
}

fn finished<'a>(
    evaluator: &mut Evaluator<'a>,
    mut tool: ToolDefinition<'a>,
    options: &Call<'a>,
    strict_option: &str,
) -> ToolDefinition<'a> {
    tool.provider = Some("openai");
    tool.is_strict = is_on(evaluator, options, strict_option);
    if let Some(schema) = tool.input_schema.as_mut().filter(|_| tool.is_strict) {
        schema.visit(&mut make_strict);
        let definitions = schema.get("$defs").cloned();
        definitions.inspect(|definitions| write_out_references(evaluator, schema, definitions, 0));
    }
    let is_always_on = |flag: &Value<'a>| matches!(flag.kind, crate::eval::value::Kind::Bool(true)) && flag.is_sure();
    tool.absence = options
        .named("is_enabled")
        .filter(|flag| !is_always_on(flag))
        .map(|flag| flag.doubt().unwrap_or(flag.place.because(crate::eval::doubt::Reason::Filtered)));
    tool
}

/// Each object takes nothing else and requires all, and a default of `None` goes.
pub(super) fn make_strict(schema: &mut Node) {
    if schema.get("default").is_some_and(|default| matches!(default.data, Data::Scalar(serde_json::Value::Null))) {
        schema.take("default");
    }
    let Some(Node { data: Data::Object(properties), .. }) =
        schema.get("properties").filter(|_| schema.type_name() == Some("object"))
    else {
        return;
    };
    let names: Vec<String> = properties.keys().filter(|name| *name != MORE).cloned().collect();
    let doubt = properties.get(MORE).and_then(|more| more.doubt.clone());
    schema.set("required", Node { doubt, ..schema.beside(Data::Scalar(names.into())) });
    schema.set_value("additionalProperties", false);
}

/// Strict mode allows nothing beside a `$ref`, so the SDK writes such a reference out.
fn write_out_references(evaluator: &mut Evaluator<'_>, schema: &mut Node, definitions: &Node, mut depth: usize) {
    let target = schema
        .get("$ref")
        .and_then(|target| definitions.get(target.json().as_str()?.strip_prefix("#/$defs/")?))
        .cloned();
    let has_siblings = schema.members().is_some_and(|keywords| keywords.len() > 1);
    if let Some(Node { data: Data::Object(mut keywords), doubt, .. }) =
        target.filter(|_| has_siblings && depth < MOST_INLINED && evaluator.spend(64))
    {
        schema.take("$ref");
        keywords.extend(schema.members().map(std::mem::take).unwrap_or_default());
        schema.set_all(keywords);
        schema.cast_doubt(doubt);
        depth += 1;
    }
    match &mut schema.data {
        Data::Object(children) => {
            children.values_mut().for_each(|child| write_out_references(evaluator, child, definitions, depth))
        }
        Data::List(items) => {
            items.iter_mut().for_each(|item| write_out_references(evaluator, item, definitions, depth))
        }
        _ => {}
    }
}
