//! What the Python frameworks share: a function becomes a tool, by a decorator or by a call.

use crate::eval::Evaluator;
use crate::eval::doubt::Certainty;
use crate::eval::term::{Call, Term};
use crate::eval::value::Value;
use crate::frameworks::made;
use crate::handlers::{Calling, Handler};
use crate::schema::pydantic::{self, Style};
use crate::schema::signature::{self, Flavour};
use crate::served::definition::{Protocol, ToolDefinition};

/// `tool(function, …)` or `tool(…)(function)`.
#[derive(Clone, Copy)]
pub(super) struct Applied<'a> {
    /// The call that has the options.
    pub(super) options: &'a Call<'a>,
    pub(super) function: Value<'a>,
}

/// The call that names the framework's function: `tool(…)` of `tool(…)(function)`, or else the call itself.
pub(super) fn named_call<'a>(call: &'a Call<'a>) -> &'a Call<'a> {
    call.callee.call().unwrap_or(call)
}

/// Whether the call stands after `@`, or its result is called right there. Only then is it sure to make a decorator.
fn is_applied_at_once(call: &Call<'_>) -> bool {
    let (text, span) = (call.place.file.text(), call.place.span);
    text[..span.start].ends_with('@') || text[span.end..].starts_with('(')
}

impl<'a> Applied<'a> {
    /// `None` for a call that only makes a decorator.
    pub(super) fn of(call: &'a Call<'a>) -> Option<Self> {
        let by_keyword = || {
            ["fn", "func", "function", "coroutine", "name_or_fn", "async_fn"]
                .into_iter()
                .filter_map(|name| call.named(name))
                .find(|given| given.text().is_none())
        };
        let is_function = |value: &Value<'a>| {
            let may_be_a_name = call.callee.call().is_none() && call.name() == "tool" && is_applied_at_once(call);
            value.function().is_some()
                || value.partial().is_some()
                || value.object().is_some() && value.text().is_none()
                || (value.is_opaque() && !may_be_a_name)
        };
        let function = call.nth(0).filter(is_function).or_else(by_keyword)?;
        Some(Self { options: named_call(call), function })
    }

    /// A function that `call` is given as a tool, with no options of its own. `None` for any other value.
    pub(super) fn bare(evaluator: &mut Evaluator<'a>, function: Value<'a>, call: &Call<'a>) -> Option<Self> {
        function.function()?;
        let options = evaluator.term(Term::Call(Call::new(call.callee, Vec::new(), function.place)), function.place);
        Some(Self { options: options.call()?, function })
    }

    /// The tool of a framework whose options are `name` and `description`.
    pub(super) fn tool(
        self,
        evaluator: &mut Evaluator<'a>,
        flavour: Flavour,
        left_out: &'static [&'static str],
    ) -> Value<'a> {
        let name = self.name(evaluator, "name");
        made::tool(evaluator, self.options.callee, name, self.options.place, move |evaluator| {
            self.definition(evaluator, name, flavour, "description", left_out)
        })
    }

    /// The name that is given first or under this keyword, or else the function's own.
    pub(super) fn name(self, evaluator: &mut Evaluator<'a>, keyword: &str) -> Value<'a> {
        let is_name = |given: &Value<'a>| given.function().is_none() && given.place.id() != self.function.place.id();
        let in_order = self.options.positional.iter().take(2).copied().filter_map(Value::given).find(is_name);
        let own = evaluator.member(self.function, "__name__", self.function.place);
        match self.options.named(keyword).or(in_order) {
            // A name that may be `None` gives way to the function's own.
            Some(given) if given.is_null() || given.certainty == Certainty::OrNothing => {
                evaluator.either(given.assumed_not_null(), own, given.why())
            }
            Some(given) => given,
            None => own.doubted(self.options.openness),
        }
    }

    /// A description under `keyword` takes the docstring's place.
    pub(super) fn definition(
        self,
        evaluator: &mut Evaluator<'a>,
        name: Value<'a>,
        flavour: Flavour,
        keyword: &str,
        left_out: &[&'a str],
    ) -> ToolDefinition<'a> {
        let excluded = self.options.named("exclude_args");
        let names = excluded.and_then(Value::items).unwrap_or_default().into_iter().filter_map(Value::text);
        let left_out: Vec<&str> = names.chain(left_out.iter().copied()).collect();
        let (docstring, schema) = signature::read(evaluator, self.function, flavour, &left_out);
        let description = match self.options.named(keyword).filter(|text| text.sure_text() != Some("")) {
            Some(text) if text.is_null() => docstring.map(|text| text.doubted(self.options.place.unknown().why())),
            Some(text) => Some(evaluator.data(text)),
            None => docstring
                .map(|text| text.doubted(self.options.openness))
                .or(self.options.keyword(keyword).map(|text| evaluator.data(text))),
        };
        let schema = schema.doubted(excluded.filter(|names| names.exact_items().is_none()).map(Value::why));
        ToolDefinition {
            description,
            input_schema: Some(schema),
            handler: Handler::new(self.function, Calling::Keywords),
            ..ToolDefinition::new(self.options.place, Protocol::Function, name)
        }
    }
}

/// A model, or a schema as data, takes the signature's place. Its docstring describes a tool that has none.
pub(super) fn with_model<'a>(
    evaluator: &mut Evaluator<'a>,
    tool: ToolDefinition<'a>,
    model: Option<Value<'a>>,
    style: Style,
) -> ToolDefinition<'a> {
    let Some(model) = model.and_then(Value::given) else { return tool };
    let mut schema = pydantic::of_model(evaluator, model, style).unwrap_or_else(|| evaluator.data(model));
    let of_model = schema.take("description");
    ToolDefinition { description: tool.description.or(of_model), input_schema: Some(schema), ..tool }
}

/// An attribute of a tool that is written as a class, or as an instance of one.
pub(super) fn attribute<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>, key: &str) -> Option<Value<'a>> {
    let written = tool.get(key).or_else(|| evaluator.class_member(tool.class().or(tool.instance_of())?, key))?;
    let field = written.call().filter(|call| call.name() == "Field");
    field.map_or(Some(written), |field| field.argument(0, "default")).and_then(Value::given)
}

/// A subclass of `BaseTool`, or an instance of one, as LangChain and CrewAI both have it.
pub(super) fn of_base_tool<'a>(
    evaluator: &mut Evaluator<'a>,
    tool: Value<'a>,
    flavour: Flavour,
    left_out: &[&str],
) -> Option<ToolDefinition<'a>> {
    tool.class().or(tool.instance_of()).filter(|class| class.derives_from("BaseTool"))?;
    let mut part = |key| attribute(evaluator, tool, key);
    let (name, description, model) = (part("name")?, part("description"), part("args_schema"));
    let run = part("_run").or_else(|| part("_arun"));
    let run = run.map_or(tool.place.unknown(), |method| evaluator.bound(method, tool));
    let definition = ToolDefinition {
        description: Some(evaluator.data(description.unwrap_or(name.place.unknown()))),
        input_schema: Some(signature::read(evaluator, run, flavour, left_out).1),
        ..ToolDefinition::new(name.place, Protocol::Function, name)
    };
    Some(with_model(evaluator, definition, model, flavour.style))
}
