//! The object that a framework gives back for a tool. A program can read it, change it and hand it to a server.

use std::rc::Rc;

use crate::eval::Evaluator;
use crate::eval::term::Term;
use crate::eval::value::{Place, Value};
use crate::node::Node;
use crate::schema::derived::Holder;
use crate::served::definition::ToolDefinition;

/// The field that holds the index of the tool's recipe. No field in source can have this name.
const RECIPE: &str = " recipe";
/// The field that is set once the program has changed something within the tool.
pub(super) const CHANGED: &str = " changed";

/// `class` is the library's function that made the tool.
pub(super) fn tool<'a>(
    evaluator: &mut Evaluator<'a>,
    class: Value<'a>,
    name: Value<'a>,
    place: Place<'a>,
    recipe: impl Fn(&mut Evaluator<'a>) -> ToolDefinition<'a> + 'a,
) -> Value<'a> {
    let index = place.count(evaluator.log.recipes.len());
    evaluator.log.recipes.push(Rc::new(recipe));
    evaluator.record(Some(class), [("name", name), (RECIPE, index)], place)
}

/// The same, for a tool that no server has been given yet.
pub(super) fn candidate<'a>(
    evaluator: &mut Evaluator<'a>,
    class: Value<'a>,
    name: Value<'a>,
    place: Place<'a>,
    recipe: impl Fn(&mut Evaluator<'a>) -> ToolDefinition<'a> + 'a,
) -> Value<'a> {
    let tool = tool(evaluator, class, name, place, recipe);
    as_candidate(evaluator, tool)
}

pub(super) fn as_candidate<'a>(evaluator: &mut Evaluator<'a>, tool: Value<'a>) -> Value<'a> {
    evaluator.note_candidate(tool, read, true);
    tool
}

pub(super) fn is_tool(value: Value<'_>) -> bool {
    value.field(RECIPE).is_some()
}

/// The tool that a term such as `tool.parameters["properties"]` is a part of.
pub(super) fn around(part: Value<'_>) -> Option<Value<'_>> {
    part.steps().find_map(|term| match term {
        Term::Member(owner, _) => Some(*owner).filter(|&owner| is_tool(owner)),
        _ => None,
    })
}

/// A part of the tool that the program reads.
pub(super) fn member<'a>(
    evaluator: &mut Evaluator<'a>,
    tool: Value<'a>,
    name: &str,
    place: Place<'a>,
) -> Option<Value<'a>> {
    let description = (name == "description").then(|| read(evaluator, tool))??.description;
    Some(description.map_or(place.nothing(), |text| evaluator.value_of(&text, Holder::Record, place)))
}

/// The tool as it is now.
pub(super) fn read<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<ToolDefinition<'a>> {
    let recipe = Rc::clone(evaluator.log.recipes.get(value.field(RECIPE)?.number()? as usize)?);
    let mut tool = recipe(evaluator);
    tool.name = value.get("name").map_or(tool.name, Value::assumed_not_null);
    tool.description = value.get("description").map(|text| evaluator.data(text)).or(tool.description);
    let replaced = ["parameters", "params_json_schema", "args_schema", "schema", CHANGED]
        .into_iter()
        .find_map(|key| value.get(key));
    if let Some(replaced) = replaced {
        let cause = replaced.place.unknown().why();
        tool.input_schema = Some(tool.input_schema.unwrap_or(Node::unknown(value.place)).doubted(cause));
    }
    Some(tool)
}
