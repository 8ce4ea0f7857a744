//! LangChain for JavaScript.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::registry::Protocol;
use crate::frameworks::{Framework, plain};
use crate::schema::zod::Mode;
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::JavaScript],
    marks: &[" tool(", "[tool(", "DynamicStructuredTool"],
    definers: &["DynamicStructuredTool"],
    on_call,
    ..Framework::USUAL
};

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = match call.name() {
        "tool" => call.nth(1)?,
        "DynamicStructuredTool" => call.nth(0)?,
        _ => return None,
    };
    if !result.is_from("@langchain") && !result.is_from("langchain") {
        return None;
    }
    plain::define(evaluator, options, "schema", Protocol::Function, Mode::Output);
    Some(result)
}
