//! Gathers what the code around each tool shows, beyond the tool's definition.

use foldhash::HashMap;
use toolvet_core::catalog::observation::{Fact, Observation};

use crate::collect::Tool;
use crate::eval::Evaluator;
use crate::eval::value::{Place, PlaceId};
use crate::handlers::{self, Handled};
use crate::node::Data;
use crate::served::definition::Protocol;

pub(super) fn observation((fact, place): (Fact, Place<'_>)) -> Observation {
    Observation { fact, source: place.file.layout.source.clone(), range: place.span.range() }
}

pub(super) fn observe<'a>(evaluator: &mut Evaluator<'a>, mut tools: Vec<&mut Tool<'a>>) {
    let written_hints = hints_by_their_neighbours(evaluator);
    for tool in tools.iter_mut().filter(|tool| tool.protocol == Protocol::Mcp) {
        let fact = dropped_hints(tool, &written_hints).or_else(|| default_hints(tool));
        tool.observations.extend(fact.map(observation));
    }

    tools.retain(|tool| tool.handler.is_some());
    let handled: Vec<_> = tools.iter().filter_map(|tool| as_handled(tool)).collect();
    let facts = handlers::observe(evaluator, &handled);
    for (tool, facts) in tools.into_iter().zip(facts) {
        tool.observations.extend(facts.into_iter().map(observation));
    }
}

fn as_handled<'t, 'a>(tool: &'t Tool<'a>) -> Option<Handled<'t, 'a>> {
    Some(Handled { name: &tool.name, node: &tool.node, handler: tool.handler?, is_sure: tool.absence.is_none() })
}

/// The hints of each object that has some, by the places of its name and of the literals of its description.
fn hints_by_their_neighbours<'a>(evaluator: &Evaluator<'a>) -> HashMap<PlaceId, Place<'a>> {
    let mut found = HashMap::default();
    for object in &evaluator.log.hinted {
        let Some(hints) = object.get("annotations") else { continue };
        let neighbours = ["name", "description"].into_iter().filter_map(|key| object.get(key));
        found.extend(neighbours.filter(|text| text.sure_text().is_some()).map(|text| (text.place.id(), hints.place)));
    }
    found
}

fn dropped_hints<'a>(tool: &Tool<'a>, written: &HashMap<PlaceId, Place<'a>>) -> Option<(Fact, Place<'a>)> {
    let has_none =
        tool.node.get("annotations").is_none_or(|hints| matches!(hints.data, Data::Scalar(_)) && hints.is_sure());
    let description = tool.node.get("description").map(|text| text.spot.id());
    let hints = description.into_iter().chain([tool.name_place.id()]).find_map(|place| written.get(&place))?;
    // A tool that was only seen to be defined has whatever hints its server gives it.
    (has_none && tool.owner.is_some()).then_some((Fact::HintsDropped, *hints))
}

/// A hint that a library has set stands at the whole call.
fn default_hints<'a>(tool: &Tool<'a>) -> Option<(Fact, Place<'a>)> {
    let hint = tool.node.get("annotations")?.get("destructiveHint")?;
    (hint.is_sure() && hint.spot.id() == tool.site.id()).then_some((Fact::HintsDefaulted, tool.site))
}
