//! What a program does to a server or a tool without the framework's own methods.

use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Reason};
use crate::eval::term::Term;
use crate::eval::value::{Field, Place, Value};
use crate::frameworks::made;
use crate::node::Node;
use crate::served::definition::ToolDefinition;
use crate::served::selector::Selector;
use crate::served::{Change, HostId};

/// The members in which servers keep their tools, or the handlers that list them.
const INSIDES: [&str; 5] = ["_components", "_registeredTools", "_requestHandlers", "_tools", "request_handlers"];
/// The methods that list tools. To replace one is to take the listing over.
const LISTERS: [&str; 4] = ["_list_tools", "_mcp_list_tools", "get_tools", "list_tools"];

pub(super) fn on_member<'a>(evaluator: &mut Evaluator<'a>, owner: Value<'a>, name: &str, place: Place<'a>) {
    if let Some(host) = INSIDES.contains(&name).then(|| evaluator.log.host_of(owner)).flatten() {
        evaluator.change(host, Change::Filter(place.because(Reason::Filtered)), place);
    }
}

/// `name` is empty where an item is set or deleted.
pub(super) fn on_set<'a>(evaluator: &mut Evaluator<'a>, owner: Value<'a>, name: &'a str, value: Value<'a>) {
    let place = value.place;
    if let Some((host, added)) = evaluator.log.added_as(owner) {
        return set_on_added_tool(evaluator, host, added, name, value);
    }
    if let Some(tool) = made::around(owner) {
        evaluator.set_field(tool, made::CHANGED, Field::of(place.flag(true)));
        if let Some((host, added)) = evaluator.log.added_as(tool) {
            set_on_added_tool(evaluator, host, added, "parameters", value);
        }
    }
    let is_inside = |term: &Term<'_>| matches!(term, Term::Member(_, name) if INSIDES.contains(name) || name.starts_with("get_tool"));
    let through = owner
        .steps()
        .filter(|term| is_inside(term))
        .find_map(|term| if let Term::Member(server, _) = term { evaluator.log.host_of(*server) } else { None });
    match (evaluator.log.host_of(owner), name) {
        (Some(host), "instructions") => evaluator.log.hosts[host].instructions = Some(evaluator.data(value)),
        (Some(host), _) if LISTERS.contains(&name) || matches!(name, "include_tags" | "exclude_tags") => {
            evaluator.lose_track_of(host, place)
        }
        _ => through.into_iter().for_each(|host| evaluator.lose_track_of(host, place)),
    }
}

fn set_on_added_tool<'a>(evaluator: &mut Evaluator<'a>, host: HostId, added: usize, name: &str, value: Value<'a>) {
    let place = value.place;
    let mut newer = ToolDefinition::new(place, evaluator.log.hosts[host].protocol, place.nothing());
    match name {
        "enabled" => return set_enabled(evaluator, host, added, value),
        "name" => newer.name = value,
        "title" => newer.title = Some(evaluator.data(value)),
        "description" => newer.description = Some(evaluator.data(value)),
        "annotations" => newer.annotations = Some(evaluator.data(value)),
        "parameters" | "inputSchema" => newer.input_schema = Some(Node::unknown(place)),
        _ => return,
    }
    evaluator.change(host, Change::Update(added, Box::new(newer)), place);
}

pub(super) fn set_enabled<'a>(evaluator: &mut Evaluator<'a>, host: HostId, added: usize, flag: Value<'a>) {
    let truth = evaluator.truth(flag);
    let selector = Selector { doubt: truth.doubt(), ..Selector::added_by(added) };
    evaluator.change(
        host,
        if truth.sure() == Some(true) { Change::Show(selector) } else { Change::Hide(selector) },
        flag.place,
    );
}

/// Code that cannot be seen may add tools to a server that it is given. A call that is only given up leads to no tool.
pub(super) fn on_escape<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>, cause: Cause<'a>) {
    if let Some(host) = evaluator.log.exactly_host(value).filter(|_| cause.reason != Reason::Limit) {
        evaluator.change(host, Change::Gap(cause), cause.place);
    }
}

/// A subclass of a server may list its tools in its own way.
pub(super) fn note_own_listing<'a>(evaluator: &mut Evaluator<'a>, host: HostId, server: Value<'a>) {
    if let Some(class) = server.instance_of().filter(|class| LISTERS.iter().any(|method| class.has_method(method))) {
        evaluator.change(host, Change::Filter(class.place.because(Reason::Filtered)), class.place);
    }
}
