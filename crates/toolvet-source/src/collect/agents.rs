//! Which agents are catalogs. Code that gives the same tools to a model in several places is one.

use foldhash::{HashMap, HashSet};

use crate::collect::Tool;
use crate::eval::value::{PlaceId, Value};
use crate::served::{HostId, HostKind};

/// What a tool is given to: an agent, or a single request.
#[derive(Clone, Copy)]
pub(super) struct Agent<'a> {
    pub(super) id: HostId,
    pub(super) kind: HostKind,
    /// `None` for a request, and for an agent that is filled like a server.
    pub(super) options: Option<Value<'a>>,
}

impl<'a> Agent<'a> {
    /// The name that it is given, or else that of its variable.
    pub(super) fn name(self) -> Option<&'a str> {
        let options = self.options?;
        let given = ["name", "id", "role"].into_iter().find_map(|key| options.get(key)?.sure_text());
        given.filter(|name| name.len() <= 60).or_else(|| Some(options.object()?.label.get()?.0))
    }

    fn is_only_a_request(self) -> bool {
        self.kind != HostKind::Made && self.options.is_none()
    }
}

type Identity = (String, PlaceId);

fn identities(tools: &[Tool<'_>]) -> HashSet<Identity> {
    tools.iter().map(|tool| (tool.name.clone(), tool.site.id())).collect()
}

/// Drops each agent that shows nothing which another does not. The rest keep their order.
pub(super) fn without_repeats(homes: Vec<Vec<Tool<'_>>>) -> Vec<Vec<Tool<'_>>> {
    let sets: Vec<HashSet<Identity>> = homes.iter().map(|tools| identities(tools)).collect();
    let is_executor = |index: usize| homes[index][0].agent.is_some_and(|agent| agent.kind == HostKind::Executor);
    let is_request = |index: usize| homes[index][0].agent.is_some_and(Agent::is_only_a_request);
    let mut order: Vec<usize> = (0..homes.len()).collect();
    order.sort_by_key(|&index| (is_executor(index), std::cmp::Reverse(sets[index].len()), is_request(index)));

    let mut holders: HashMap<&Identity, Vec<usize>> = HashMap::default();
    let mut is_kept = vec![true; homes.len()];
    for index in order.into_iter().filter(|&index| homes[index][0].agent.is_some()) {
        let own = &sets[index];
        let made_at = |index: usize| homes[index][0].owner.map(|place| place.id());
        let covers = |&other: &usize| {
            let may_have_fewer = is_request(index) || made_at(index) == made_at(other);
            (may_have_fewer || own.len() == sets[other].len()) && own.is_subset(&sets[other])
        };
        let rarest =
            own.iter().map(|tool| holders.get(tool).map_or(&[][..], Vec::as_slice)).min_by_key(|all| all.len());
        let others = rarest.unwrap_or_default();
        is_kept[index] = if is_executor(index) { others.is_empty() } else { !others.iter().any(covers) };
        own.iter().filter(|_| is_kept[index]).for_each(|tool| holders.entry(tool).or_default().push(index));
    }
    homes.into_iter().zip(is_kept).filter_map(|(tools, is_kept)| is_kept.then_some(tools)).collect()
}
