//! Builds an array. Each constraint that some item must meet is assigned to an index, and then each item is solved
//! separately.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::schema::Types;
use crate::schema::solve::facts::{Atom, Fact};
use crate::schema::solve::{Answer, Goal, Solver, State, first_found};
use crate::schema::validate::rest_start;
use crate::syntax::json::Json;

const MOST_ITEMS: usize = 10_000;

/// What has been settled about the items.
#[derive(Clone, Default)]
struct Plan<'a> {
    placed: Vec<(usize, Goal<'a>)>,
    /// Two indexes that must hold equal values.
    twins: Option<(usize, usize)>,
}

/// For a keyword about all further items: the first index that it applies to.
fn applies_from(atom: &Atom<'_>) -> Option<usize> {
    match atom.keyword {
        "contains" => Some(0),
        "items" | "additionalItems" | "unevaluatedItems" if !atom.rule.is_array() => {
            rest_start(atom.owner.schema, atom.keyword)
        }
        _ => None,
    }
}

/// Whether the keyword asks something of every item, and not of one. `contains` is the reverse of `items`.
fn is_about_every_item(atom: &Atom<'_>) -> bool {
    atom.owner.holds != (atom.keyword == "contains")
}

fn goal_of<'a>(atom: &Atom<'a>) -> Goal<'a> {
    Goal { schema: atom.rule, ..atom.owner }
}

fn goals_at<'a>(state: &State<'a>, plan: &Plan<'a>, index: usize) -> Vec<Goal<'a>> {
    let from_keyword = |atom: &Atom<'a>| match atom.keyword {
        "items" | "prefixItems" if atom.rule.is_array() => {
            atom.rule.items().get(index).map(|part| atom.owner.meets(part))
        }
        _ => (is_about_every_item(atom) && applies_from(atom)? <= index).then(|| goal_of(atom)),
    };
    let placed = plan.placed.iter().filter(|(at, _)| *at == index).map(|(_, goal)| *goal);
    state.atoms().filter_map(from_keyword).chain(placed).collect()
}

impl<'a> Solver<'a, '_> {
    pub(super) fn array(&mut self, state: &State<'a>) -> Answer {
        let mut plan = Plan::default();
        plan.placed.extend(
            state
                .facts
                .iter()
                .filter_map(|fact| if let Fact::Item(index, goal) = *fact { Some((index, goal)) } else { None }),
        );
        let is_about_items =
            |atom: &&Atom<'a>| matches!(atom.keyword, "contains" | "items" | "additionalItems" | "unevaluatedItems");
        let demands: Vec<&Atom<'a>> =
            state.atoms().filter(is_about_items).filter(|atom| !is_about_every_item(atom)).collect();
        // Beyond the tuple positions, all indexes have the same constraints, so one more index for each demand is
        // enough.
        let tuples = state.atoms().map(|atom| {
            if is_about_items(&atom) || atom.keyword == "prefixItems" {
                applies_from(atom).unwrap_or(atom.rule.items().len())
            } else {
                0
            }
        });
        let horizon = tuples.chain(plan.placed.iter().map(|(index, _)| index + 1)).max().unwrap_or(0) + demands.len();
        self.place(state, plan, &demands, horizon)
    }

    fn place(&mut self, state: &State<'a>, plan: Plan<'a>, demands: &[&Atom<'a>], horizon: usize) -> Answer {
        if !self.spend(1) {
            return Answer::Unknown;
        }
        if let [demand, later @ ..] = demands {
            return first_found((applies_from(demand).unwrap_or(horizon)..horizon).map(|index| {
                let mut plan = plan.clone();
                plan.placed.push((index, goal_of(demand)));
                self.place(state, plan, later, horizon)
            }));
        }
        if !state.atoms().any(|atom| atom.keyword == "uniqueItems" && !atom.owner.holds) {
            return self.items(state, &plan);
        }
        let pairs = (1..horizon + 2).flat_map(|later| (0..later).map(move |first| (first, later)));
        first_found(pairs.map(|twins| self.items(state, &Plan { twins: Some(twins), ..plan.clone() })))
    }

    fn items(&mut self, state: &State<'a>, plan: &Plan<'a>) -> Answer {
        let lengths = state.counts("minItems", "maxItems");
        let demanded: BTreeSet<usize> =
            plan.placed.iter().map(|(index, _)| *index).chain(plan.twins.map(|(_, later)| later)).collect();
        let length = lengths.start.max(demanded.last().map_or(0, |last| last + 1));
        let is_unique = state.holding("uniqueItems").any(|atom| atom.rule.as_bool() == Some(true));
        if !lengths.contains(&length) || (is_unique && plan.twins.is_some()) {
            return Answer::Impossible;
        }
        if length > MOST_ITEMS || !self.spend(length) {
            return Answer::Unknown;
        }

        let mut items: BTreeMap<usize, Json> = BTreeMap::new();
        let mut is_known = true;
        for index in demanded.iter().copied().chain(0..length) {
            if items.contains_key(&index) {
                continue;
            }
            let sharing = plan
                .twins
                .filter(|(first, later)| [*first, *later].contains(&index))
                .map_or(vec![index], |(first, later)| vec![first, later]);
            let goals: Vec<Goal<'a>> = sharing.iter().flat_map(|&index| goals_at(state, plan, index)).collect();
            let mut answer = self.part(&goals);
            if is_unique && matches!(&answer, Answer::Found(value) if items.values().any(|other| other == value)) {
                answer = self.another(&goals, items.values().cloned().collect());
            }
            match answer {
                Answer::Found(value) => items.extend(sharing.into_iter().map(|index| (index, value.clone()))),
                Answer::Impossible => return Answer::Impossible,
                Answer::Unknown => is_known = false,
            }
        }
        if is_known { Answer::Found(Json::array(items.into_values())) } else { Answer::Unknown }
    }

    /// Finds a value that differs from all of `taken`. Failing gives `Unknown` and not `Impossible`, because other
    /// choices for the taken values might have left one.
    fn another(&mut self, goals: &[Goal<'a>], taken: Rc<[Json]>) -> Answer {
        self.spend(taken.len());
        match self.solve_in(State { taken, ..State::of(Types::ALL) }, goals) {
            Answer::Impossible => Answer::Unknown,
            answer => answer,
        }
    }
}
