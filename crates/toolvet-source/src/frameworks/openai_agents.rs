//! The OpenAI Agents SDK for Python.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::Framework;
use crate::frameworks::python_functions::Applied;
use crate::frameworks::registry::{Name, Protocol};
use crate::node::{Data, Node};
use crate::schema::pydantic::Style;
use crate::schema::signature::{Docstrings, Flavour};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &["function_tool", "FunctionTool("],
    libraries: &["agents"],
    definers: &["function_tool", "FunctionTool"],
    on_call,
    ..Framework::USUAL
};

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    if call.name() == "FunctionTool" && result.is_from("agents") {
        return Some(evaluator.define(
            result,
            Name::Given(call.keyword("name")?),
            Protocol::Function,
            move |evaluator| {
                let mut part = |name| call.keyword(name).map(|value| evaluator.data(value));
                Node::object(call.place)
                    .with("description", part("description"))
                    .with("inputSchema", part("params_json_schema"))
            },
        ));
    }
    let applied =
        Applied::of(call).filter(|applied| applied.options.name() == "function_tool" && result.is_from("agents"))?;
    let is_on = |option| applied.options.keyword(option).and_then(Value::truth) != Some(false);
    let docstrings = if is_on("use_docstring_info") { Docstrings::Parted } else { Docstrings::AsWritten };
    let flavour =
        Flavour { docstrings, style: Style { reads_bare_text: true, ..Style::default() }, ..Flavour::default() };
    let is_strict = is_on("strict_mode");
    let name = applied.name(evaluator, "name_override");
    Some(evaluator.define(result, name, Protocol::Function, move |evaluator| {
        let mut tool = applied.tool(evaluator, flavour, "description_override");
        if is_strict {
            tool.visit(&mut make_strict);
            tool.set_value("strict", true);
        }
        tool
    }))
}

/// Each object takes nothing else and requires all, and a default of `None` goes.
fn make_strict(schema: &mut Node) {
    if schema.get("default").is_some_and(|default| matches!(default.data, Data::Scalar(serde_json::Value::Null))) {
        schema.take("default");
    }
    let Some(Node { data: Data::Object(properties), .. }) =
        schema.get("properties").filter(|_| schema.type_name() == Some("object"))
    else {
        return;
    };
    let names: Vec<String> = properties.keys().filter(|name| *name != crate::node::MORE).cloned().collect();
    let is_whole = names.len() == properties.len();
    schema.set("required", schema.beside(Data::Scalar(names.into())).sure_if(is_whole));
    schema.set_value("additionalProperties", false);
}
