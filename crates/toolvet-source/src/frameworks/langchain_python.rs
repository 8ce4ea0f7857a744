//! LangChain for Python.

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::Framework;
use crate::frameworks::python_functions::Applied;
use crate::frameworks::registry::{Name, Protocol};
use crate::node::Node;
use crate::schema::pydantic::{self, Style};
use crate::schema::signature::{self, Docstrings, Flavour};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &["@tool", " tool(", "StructuredTool", "BaseTool)"],
    libraries: &["langchain", "langchain_core"],
    definers: &["StructuredTool"],
    on_call,
    on_class,
    ..Framework::USUAL
};

const STYLE: Style = Style { inlines: true, reads_bare_text: true, ignores_aliases: true };
const FLAVOUR: Flavour =
    Flavour { docstrings: Docstrings::Cleaned, style: STYLE, closes: false, unwraps_a_model: false };

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let applied = Applied::of(call).filter(|_| result.is_from("langchain"))?;
    let options = applied.options;
    // Its plain `Tool` takes one string, whatever the function's signature.
    let is_structured = options.name() == "tool"
        || options.name() == "StructuredTool"
        || options.receiver()?.last_name() == "StructuredTool";
    let is_parted = options.keyword("parse_docstring").and_then(Value::truth) == Some(true);
    let flavour = Flavour { docstrings: if is_parted { Docstrings::Parted } else { Docstrings::Cleaned }, ..FLAVOUR };
    let name = is_structured.then(|| applied.name(evaluator, "name"))?;
    Some(evaluator.define(result, name, Protocol::Function, move |evaluator| {
        let tool = applied.tool(evaluator, flavour, "description");
        with_model(evaluator, tool, options.keyword("args_schema"))
    }))
}

/// A subclass of `BaseTool`.
fn on_class<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<()> {
    let class = value.class().filter(|class| value.is_from("langchain") && class.derives_from("BaseTool"))?;
    let name = evaluator.class_member(class, "name")?;
    evaluator.define(value, Name::Given(name), Protocol::Function, move |evaluator| {
        let run = evaluator
            .class_member(class, "_run")
            .map_or(value.place.unknown(), |method| evaluator.bound(method, value));
        let (_, schema) = signature::read(evaluator, run, FLAVOUR, &["run_manager"]);
        let description =
            evaluator.class_member(class, "description").map_or(Node::unknown(name.place), |text| evaluator.data(text));
        let model = evaluator.class_member(class, "args_schema");
        with_model(
            evaluator,
            Node::object(name.place).with("description", description).with("inputSchema", schema),
            model,
        )
    });
    Some(())
}

/// `args_schema` takes the signature's place, and its docstring describes a tool that has none.
fn with_model<'a>(evaluator: &mut Evaluator<'a>, tool: Node, model: Option<Value<'a>>) -> Node {
    let Some(model) = model.filter(|model| !model.is_null()) else { return tool };
    let mut schema = pydantic::of_model(evaluator, model, STYLE).unwrap_or_else(|| evaluator.data(model));
    let description = schema.take("description").filter(|_| tool.get("description").is_none());
    tool.with("description", description).with("inputSchema", schema)
}
