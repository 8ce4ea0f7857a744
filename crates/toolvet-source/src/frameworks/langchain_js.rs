//! LangChain for JavaScript.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::{Framework, made, plain};
use crate::schema::zod::Conversion;
use crate::served::definition::{Protocol, ToolDefinition};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::JavaScript],
    marks: &[" tool(", "[tool(", "DynamicStructuredTool"],
    definers: &["DynamicStructuredTool"],
    libraries: &["@langchain", "langchain"],
    on_call,
    ..Framework::USUAL
};

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = match call.name() {
        "tool" => call.nth(1)?,
        "DynamicStructuredTool" => call.nth(0)?,
        _ => return None,
    };
    let name = options.option("name").filter(|_| result.is_from("@langchain") || result.is_from("langchain"))?;
    Some(made::candidate(evaluator, call.callee, name, call.place, move |evaluator| ToolDefinition {
        protocol: Protocol::Function,
        handler: options
            .get("schema")
            .zip(options.get("func").or(call.nth(0)))
            .and_then(|(schema, function)| plain::handler_of(schema, function)),
        ..plain::definition(evaluator, options, name, "schema", Conversion::OUTPUT)
    }))
}
