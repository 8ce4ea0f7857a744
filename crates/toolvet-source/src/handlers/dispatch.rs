//! Where one function answers for all of a server's tools: whether it knows the same tools as the list does.

use foldhash::HashSet;
use indexmap::IndexMap;
use toolvet_core::catalog::observation::Fact;

use super::calling::{CallCase, Presence};
use super::{Handled, Outcome};
use crate::eval::Evaluator;
use crate::eval::value::Place;
use crate::eval::watch::Watched;

/// What a handler makes of a tool's name.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Route {
    #[default]
    Unknown,
    Found,
    /// It compares the name with others only, and then fails or gives nothing.
    Missing,
}

fn names_compared<'w, 'a>(watched: &'w Watched<'a>) -> &'w [(&'a str, Place<'a>)] {
    watched.watch.name.map_or(&[], |(index, _)| &watched.watch.symbols[index].compared)
}

fn comes_to_nothing(watched: &Watched<'_>) -> bool {
    watched.result.is_none_or(|result| result.is_null() && result.is_sure()) && !watched.watch.has_gaps
}

impl Route {
    pub(super) fn of(name: &str, whole: &Watched<'_>) -> Self {
        let compared = names_compared(whole);
        let has_read_any = whole.watch.symbols.iter().any(|symbol| symbol.read_at.is_some());
        match compared.iter().any(|(other, _)| *other == name) {
            true => Self::Found,
            false if !compared.is_empty() && comes_to_nothing(whole) && !has_read_any => Self::Missing,
            false => Self::Unknown,
        }
    }
}

pub(super) fn add_facts<'a>(evaluator: &mut Evaluator<'a>, tools: &[Handled<'_, 'a>], outcomes: &mut [Outcome<'a>]) {
    let routes: &[Route] = &Vec::from_iter(outcomes.iter().map(|outcome| outcome.route));
    let listed: HashSet<&str> = tools.iter().map(|tool| tool.name).collect();
    let mut by_handler: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (index, tool) in tools.iter().enumerate().filter(|(_, tool)| tool.handler.dispatches()) {
        by_handler.entry(tool.handler.place().id()).or_default().push(index);
    }
    for indexes in by_handler.into_values() {
        let handler = tools[indexes[0]].handler;
        let with = |route| indexes.iter().copied().filter(move |&index| routes[index] == route);
        // A function that knows few of them keeps the others in a table that is filled out of sight.
        if indexes.len() > 1 && 2 * with(Route::Found).count() < indexes.len() {
            continue;
        }
        for index in with(Route::Missing).filter(|&index| tools[index].is_sure) {
            outcomes[index].facts.push((Fact::NotDispatched, handler.place()));
        }
        let trial = CallCase { name: None, parameters: &[], presence: Presence::All, unnamed: None };
        let Some(refused) = handler.follow(evaluator, &trial).filter(comes_to_nothing) else { continue };
        let mut met = listed.clone();
        let unlisted = names_compared(&refused).iter().filter(|(name, _)| !name.is_empty() && met.insert(name));
        outcomes[indexes[0]]
            .facts
            .extend(unlisted.map(|(name, place)| (Fact::AlsoDispatches { name: (*name).into() }, *place)));
    }
}
