//! Builds an object. Each constraint that some property must meet is assigned to a name, and then each property is
//! solved separately.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use crate::schema::resolve::every_facet;
use crate::schema::solve::facts::{Atom, Fact};
use crate::schema::solve::{Answer, Goal, Side, Solver, State, first_found};
use crate::schema::{Types, allows_anything, pattern, required};
use crate::syntax::json::Json;

/// Invented property names, for schemas that accept any name.
const MADE_UP: [&str; 4] = ["extra", "other", "x", "undeclared_argument"];

/// The properties that must be there, each with a goal beyond those of the keywords.
type Plan<'a> = Vec<(String, Option<Goal<'a>>)>;

/// A keyword that must fail for some property.
struct Demand<'a> {
    /// The properties that could make the keyword fail, each with the goal that it must meet.
    ways: Plan<'a>,
    /// Whether `ways` is exhaustive, so that no other property can work if none of these does.
    is_complete: bool,
}

/// Whether the schema's `properties` or `patternProperties` takes the name. `None` where that is not known.
fn declares(schema: &Json, name: &str) -> Option<bool> {
    if schema.get("properties").is_some_and(|known| known.get(name).is_some()) {
        return Some(true);
    }
    schema
        .entries_of("patternProperties")
        .try_fold(false, |found, (pattern, _)| Some(found || pattern::matches(pattern, name)?))
}

fn patterns<'a>(state: &State<'a>) -> impl Iterator<Item = &'a str> + Clone {
    state
        .atoms()
        .filter(|atom| atom.keyword == "patternProperties")
        .flat_map(|atom| atom.rule.entries())
        .map(|(pattern, _)| pattern)
}

/// Whether calls that were written for the old schema never send this name, because that schema declares parameters and
/// this is not one of them.
///
/// Strictly, a schema that is not closed accepts any name with any value. By that reading, every new parameter would be
/// a breaking change.
fn is_never_sent(state: &State<'_>, name: &str) -> bool {
    let of_old = || state.atoms().filter(|atom| atom.owner.holds && atom.owner.side == Side::Old);
    let speaks_of_it = |atom: &Atom<'_>| match atom.keyword {
        "properties" => atom.rule.get(name).is_some(),
        "required" => required(atom.owner.schema).any(|other| other == name),
        "additionalProperties" | "unevaluatedProperties" => !allows_anything(atom.rule),
        "patternProperties" => declares(atom.owner.schema, name) != Some(false),
        _ => false,
    };
    let is_asked_for = state.facts.iter().any(|fact| matches!(*fact, Fact::Has(other, Side::Old) | Fact::Property(other, Goal { side: Side::Old, .. }) if other == name));
    let has_parameters =
        state.is_root || of_old().any(|atom| atom.keyword == "properties" && !atom.rule.members().is_empty());
    has_parameters && !is_asked_for && !of_old().any(speaks_of_it)
}

impl<'a> Solver<'a, '_> {
    pub(super) fn object(&mut self, state: &State<'a>) -> Answer {
        let mut needed: Vec<(&str, Side, Option<Goal<'a>>)> = Vec::new();
        for fact in &state.facts {
            match *fact {
                // The part that must differ goes first, since it is the likeliest to be impossible.
                Fact::Property(name, goal) => needed.insert(0, (name, goal.side, Some(goal))),
                Fact::Has(name, side) => needed.push((name, side, None)),
                Fact::Keyword(atom) if atom.keyword == "required" => {
                    needed.extend(required(atom.owner.schema).map(|name| (name, atom.owner.side, None)))
                }
                _ => {}
            }
        }
        if needed.iter().any(|(name, side, _)| *side == Side::New && is_never_sent(state, name)) {
            // A branch of the old schema that is still to be chosen may declare it.
            let may_be_declared =
                state.choices.iter().any(|choice| choice.owner.holds && choice.owner.side == Side::Old);
            return if may_be_declared { Answer::Unknown } else { Answer::Impossible };
        }
        let failing = state.atoms().filter(|atom| !atom.owner.holds);
        let demands: Vec<Demand<'a>> = failing.filter_map(|atom| self.demand(state, atom)).collect();
        self.name_each(state, needed.into_iter().map(|(name, _, goal)| (name.into(), goal)).collect(), &demands)
    }

    /// Every name that the facts give a reason to try.
    fn names_to_try(&mut self, state: &State<'a>) -> Vec<String> {
        let declared = state.holding("properties").flat_map(|atom| atom.rule.entries()).map(|(name, _)| name);
        let needed = state.holding("required").flat_map(|atom| required(atom.owner.schema));
        let asked = state.facts.iter().filter_map(|fact| {
            if let Fact::Has(name, _) | Fact::Property(name, _) = *fact { Some(name) } else { None }
        });
        let mut names: Vec<String> = declared.chain(needed).chain(asked).chain(MADE_UP).map(String::from).collect();
        names.extend(
            patterns(state).flat_map(|pattern| [0, 1].map(|longer| pattern::samples(pattern, longer)).concat()),
        );
        let of_names: Vec<Goal<'a>> = state
            .atoms()
            .filter(|atom| atom.keyword == "propertyNames")
            .map(|atom| Goal { schema: atom.rule, ..atom.owner })
            .collect();
        if !of_names.is_empty()
            && let Answer::Found(name) = self.solve_in(State::of(Types::STRING), &of_names)
        {
            names.extend(name.as_str().map(String::from));
        }
        let mut seen = HashSet::default();
        names.retain(|name| seen.insert(name.clone()));
        self.spend(names.len());
        names
    }

    fn demand(&mut self, state: &State<'a>, atom: &Atom<'a>) -> Option<Demand<'a>> {
        match atom.keyword {
            "additionalProperties" | "unevaluatedProperties" => Some(self.undeclared_that_fails(state, atom)),
            "patternProperties" => Some(self.matching_that_fails(state, atom)),
            "propertyNames" => Some(self.name_that_fails(state, atom)),
            _ => None,
        }
    }

    fn undeclared_that_fails(&mut self, state: &State<'a>, atom: &Atom<'a>) -> Demand<'a> {
        let mut ways = Vec::new();
        let mut is_each_known = true;
        for name in self.names_to_try(state) {
            let is_left = self.is_left_to(atom, &name);
            is_each_known &= is_left.is_some();
            ways.extend((is_left == Some(true)).then(|| (name, Some(atom.owner.fails(atom.rule)))));
        }
        let is_complete = allows_anything(atom.rule)
            || self.is_met_by_every_property(state, atom)
            || (is_each_known && self.made_up_names_stand_for_all(state, atom, &ways));
        Demand { ways, is_complete }
    }

    /// Whether another keyword already holds every property to this one's rule.
    fn is_met_by_every_property(&mut self, state: &State<'a>, atom: &Atom<'a>) -> bool {
        state.holding("additionalProperties").any(|other| {
            let covers_all = other.owner.schema.entries_of("properties").next().is_none()
                && !other.owner.schema.has("patternProperties");
            covers_all
                && matches!(
                    self.solve(&[other.owner.meets(other.rule), atom.owner.fails(atom.rule)]),
                    Answer::Impossible
                )
        })
    }

    /// Whether every name that was not tried would give the same result as an invented name did.
    fn made_up_names_stand_for_all(&mut self, state: &State<'a>, atom: &Atom<'a>, ways: &Plan<'a>) -> bool {
        let schema = atom.owner.schema;
        let is_unevaluated = atom.keyword == "unevaluatedProperties";
        let has_no_say = is_unevaluated && schema.has("additionalProperties");
        let was_one_tried = ways.iter().any(|(name, _)| MADE_UP.contains(&name.as_str()));
        let own = schema.get("patternProperties");
        let has_other_patterns = patterns(state).any(|pattern| own.is_none_or(|own| own.get(pattern).is_none()));
        let depends_on_value = is_unevaluated
            && !has_no_say
            && ["anyOf", "oneOf", "if", "dependentSchemas"].iter().any(|key| schema.has(key));
        let are_allowed = state.holding("propertyNames").all(|names| {
            MADE_UP.iter().all(|&name| self.verdict(&name.into(), names.owner.meets(names.rule), None) == Some(true))
        });
        (was_one_tried || has_no_say) && !has_other_patterns && !depends_on_value && are_allowed
    }

    fn matching_that_fails(&mut self, state: &State<'a>, atom: &Atom<'a>) -> Demand<'a> {
        let mut demand = Demand { ways: Vec::new(), is_complete: true };
        let names = self.names_to_try(state);
        for (pattern, part) in atom.rule.entries() {
            let fails = atom.owner.fails(part);
            let same_pattern = state
                .holding("patternProperties")
                .filter_map(|other| Some(other.owner.meets(other.rule.get(pattern)?)));
            if !matches!(self.solve(&same_pattern.chain([fails]).collect::<Vec<_>>()), Answer::Impossible) {
                let matching = names.iter().filter(|name| pattern::matches(pattern, name) == Some(true));
                demand.ways.extend(matching.map(|name| (name.clone(), Some(fails))));
                demand.is_complete = false;
            }
        }
        demand
    }

    fn name_that_fails(&mut self, state: &State<'a>, atom: &Atom<'a>) -> Demand<'a> {
        let fails = atom.owner.fails(atom.rule);
        let goals: Vec<Goal<'a>> =
            state.holding("propertyNames").map(|other| other.owner.meets(other.rule)).chain([fails]).collect();
        if matches!(self.solve_in(State::of(Types::STRING), &goals), Answer::Impossible) {
            return Demand { ways: Vec::new(), is_complete: true };
        }
        let mut names = self.names_to_try(state);
        names.retain(|name| self.verdict(&name.as_str().into(), fails, None) == Some(true));
        Demand { ways: names.into_iter().map(|name| (name, None)).collect(), is_complete: false }
    }

    /// Whether this `additionalProperties` or `unevaluatedProperties` keyword applies to a name. `None` if that is not
    /// known.
    fn is_left_to(&self, atom: &Atom<'a>, name: &str) -> Option<bool> {
        if atom.keyword == "additionalProperties" {
            return declares(atom.owner.schema, name).map(|is_declared| !is_declared);
        }
        let takes = |facet: &Json| {
            let is_inner = !std::ptr::eq(facet, atom.owner.schema);
            Some(
                facet.has("additionalProperties")
                    || (is_inner && facet.has("unevaluatedProperties"))
                    || declares(facet, name)?,
            )
        };
        every_facet(&[atom.owner.schema], self.resolver(atom.owner.side))
            .into_iter()
            .try_fold(true, |is_left, facet| Some(is_left && !takes(facet)?))
    }

    fn name_each(&mut self, state: &State<'a>, plan: Plan<'a>, demands: &[Demand<'a>]) -> Answer {
        let [demand, later @ ..] = demands else { return self.properties(state, &plan) };
        let answers = demand.ways.iter().map(|way| {
            if !self.spend(plan.len() + 1) {
                return Answer::Unknown;
            }
            self.name_each(state, std::iter::once(way).chain(&plan).cloned().collect(), later)
        });
        first_found(answers.chain((!demand.is_complete).then_some(Answer::Unknown)))
    }

    fn properties(&mut self, state: &State<'a>, plan: &Plan<'a>) -> Answer {
        let counts = state.counts("minProperties", "maxProperties");
        let names: BTreeSet<&str> = plan.iter().map(|(name, _)| name.as_str()).collect();
        if counts.is_empty() || names.len() >= counts.end {
            return Answer::Impossible;
        }
        let with_goals: Plan<'a> = plan.iter().filter(|(_, goal)| goal.is_some()).cloned().collect();
        let mut values: BTreeMap<String, Json> = BTreeMap::new();
        let mut is_known = true;
        for (name, _) in plan {
            if !values.contains_key(name) {
                match self.property(state, name, &with_goals) {
                    Answer::Found(value) => _ = values.insert(name.clone(), value),
                    Answer::Impossible => return Answer::Impossible,
                    Answer::Unknown => is_known = false,
                }
            }
        }
        if values.len() < counts.start {
            let numbered = (2..counts.start.min(1000) + 2).map(|number| format!("extra{number}"));
            for name in self.names_to_try(state).into_iter().chain(numbered) {
                if values.len() < counts.start
                    && !values.contains_key(&name)
                    && let Answer::Found(value) = self.property(state, &name, &with_goals)
                {
                    values.insert(name, value);
                }
            }
        }
        if !is_known || values.len() < counts.start {
            return Answer::Unknown;
        }
        let mut object = Json::object(values.iter().map(|(name, value)| (name.as_str(), value.clone())));
        object.index_wide_objects();
        Answer::Found(object)
    }

    fn property(&mut self, state: &State<'a>, name: &str, plan: &Plan<'a>) -> Answer {
        if state.facts.iter().any(|fact| matches!(fact, Fact::Lacks(absent) if *absent == name)) {
            return Answer::Impossible;
        }
        if !self.spend(1 + state.facts.len() / 4) {
            return Answer::Unknown;
        }
        let mut goals = Vec::new();
        let mut is_known = true;
        for atom in state.atoms().filter(|atom| atom.owner.holds) {
            let applying: Vec<(Option<bool>, &'a Json)> = match atom.keyword {
                "properties" => Vec::from_iter(atom.rule.get(name).map(|part| (Some(true), part))),
                "patternProperties" => {
                    atom.rule.entries().map(|(pattern, part)| (pattern::matches(pattern, name), part)).collect()
                }
                "additionalProperties" | "unevaluatedProperties" => vec![(self.is_left_to(atom, name), atom.rule)],
                "propertyNames" => match self.verdict(&name.into(), atom.owner.meets(atom.rule), None) {
                    Some(false) => return Answer::Impossible,
                    verdict => vec![(verdict.map(|_| false), atom.rule)],
                },
                _ => continue,
            };
            for (applies, part) in applying {
                is_known &= applies.is_some();
                goals.extend((applies == Some(true)).then(|| atom.owner.meets(part)));
            }
        }
        goals.extend(plan.iter().filter(|(other, _)| other == name).filter_map(|(_, goal)| *goal));
        match self.part(&goals) {
            Answer::Found(_) if !is_known => Answer::Unknown,
            answer => answer,
        }
    }
}
