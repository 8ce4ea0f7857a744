//! LangChain for Python.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::python_functions::{Applied, named_call};
use crate::frameworks::{Framework, made};
use crate::schema::docstring::Reading;
use crate::schema::pydantic::{self, BareText, Style};
use crate::schema::signature::{self, Flavour};
use crate::served::definition::{Protocol, ToolDefinition};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &["@tool", " tool(", "StructuredTool", "BaseTool)"],
    definers: &["StructuredTool"],
    libraries: &["langchain", "langchain_core"],
    on_call,
    on_made,
    read: read_subclass,
    ..Framework::USUAL
};

const STYLE: Style = Style {
    inlines: true,
    bare_text: BareText::Always,
    ignores_aliases: true,
    ignores_discriminators: true,
    is_of_output: false,
};
/// The parameters that LangChain fills in itself, whatever their types.
const FILLED_IN: [&str; 2] = ["callbacks", "run_manager"];

fn is_ours(value: Value<'_>) -> bool {
    value.library().is_some_and(|library| library.starts_with("langchain"))
}

fn flavour(docstrings: Reading) -> Flavour {
    Flavour { docstrings, style: STYLE, ..Flavour::default() }
}

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = Some(named_call(call)).filter(|_| is_ours(result))?;
    // Its plain `Tool` takes one string, whatever the function's signature.
    let is_structured =
        matches!(options.name(), "tool" | "StructuredTool") || options.receiver()?.last_name() == "StructuredTool";
    let Some(applied) = Applied::of(call).filter(|_| is_structured) else { return is_structured.then_some(result) };
    let is_parted = options.named("parse_docstring").is_some_and(|flag| evaluator.truth(flag).likely == Some(true));
    let name = applied.name(evaluator, "name");
    Some(made::candidate(evaluator, options.callee, name, options.place, move |evaluator| {
        let tool = applied.definition(
            evaluator,
            name,
            flavour(if is_parted { Reading::LangChain } else { Reading::Cleaned }),
            "description",
            &FILLED_IN,
        );
        with_model(evaluator, tool, options.keyword("args_schema"))
    }))
}

fn on_made<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<()> {
    let class = value.class().filter(|class| is_ours(value) && class.derives_from("BaseTool"))?;
    evaluator.class_member(class, "name").map(|_| evaluator.note_candidate(value, read_subclass, true))
}

/// A subclass of `BaseTool`, or an instance of one.
fn read_subclass<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<ToolDefinition<'a>> {
    let class =
        value.class().or(value.instance_of()).filter(|class| is_ours(value) && class.derives_from("BaseTool"))?;
    let mut part = |key| value.get(key).or_else(|| evaluator.class_member(class, key));
    let (name, description, model, run) = (part("name")?, part("description"), part("args_schema"), part("_run"));
    let run = run.map_or(value.place.unknown(), |method| evaluator.bound(method, value));
    let (_, schema) = signature::read(evaluator, run, flavour(Reading::Cleaned), &FILLED_IN);
    let description = Some(evaluator.data(description.unwrap_or(name.place.unknown())));
    let tool = ToolDefinition {
        description,
        input_schema: Some(schema),
        ..ToolDefinition::new(name.place, Protocol::Function, name)
    };
    Some(with_model(evaluator, tool, model))
}

/// `args_schema` takes the signature's place, and its docstring describes a tool that has none.
fn with_model<'a>(
    evaluator: &mut Evaluator<'a>,
    tool: ToolDefinition<'a>,
    model: Option<Value<'a>>,
) -> ToolDefinition<'a> {
    let Some(model) = model.and_then(Value::given) else { return tool };
    let mut schema = pydantic::of_model(evaluator, model, STYLE).unwrap_or_else(|| evaluator.data(model));
    let of_model = schema.take("description");
    ToolDefinition { description: tool.description.or(of_model), input_schema: Some(schema), ..tool }
}
