//! Breaks a goal into facts about the value, and choices between them.

use std::rc::Rc;

use crate::schema::solve::{Goal, Side, Solver, State};
use crate::schema::validate::is_plain_array;
use crate::schema::{Types, required};
use crate::syntax::json::Json;

/// `oneOf` gives a choice for each pair of branches, so a wider one is not looked into.
const MOST_EXCLUSIVE_BRANCHES: usize = 150;

/// One keyword of a schema. It must hold or fail as its owner says.
#[derive(Clone, Copy)]
pub(super) struct Atom<'a> {
    pub(super) owner: Goal<'a>,
    pub(super) keyword: &'a str,
    pub(super) rule: &'a Json,
}

#[derive(Clone, Copy)]
pub(super) enum Fact<'a> {
    Is(Types),
    /// The value has this property. The side is that of the schema that asks for it.
    Has(&'a str, Side),
    Lacks(&'a str),
    /// It has this property, which meets the goal.
    Property(&'a str, Goal<'a>),
    /// It has an item at this index, which meets the goal.
    Item(usize, Goal<'a>),
    Keyword(Atom<'a>),
    /// Something that cannot be reasoned about, such as a `$ref` that leads nowhere.
    Opaque,
}

#[derive(Clone)]
pub(super) enum Task<'a> {
    Goal(Goal<'a>),
    Fact(Fact<'a>),
    Choice(Choice<'a>),
}

/// A choice between options. All the tasks of one option must be met.
#[derive(Clone)]
pub(super) struct Choice<'a> {
    pub(super) options: Rc<[Vec<Task<'a>>]>,
    /// The goal that the choice comes from.
    pub(super) owner: Goal<'a>,
}

fn choice<'a>(owner: Goal<'a>, options: impl IntoIterator<Item = Vec<Task<'a>>>) -> Task<'a> {
    Task::Choice(Choice { options: options.into_iter().collect(), owner })
}

fn is<'a>(types: Types) -> Task<'a> {
    Task::Fact(Fact::Is(types))
}

/// The type of value that a keyword constrains, for those that the builders read.
fn constrained_type(keyword: &str) -> Option<Types> {
    Some(match keyword {
        "enum" | "const" => Types::ALL,
        "minLength" | "maxLength" | "pattern" => Types::STRING,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => Types::NUMBER,
        "items" | "prefixItems" | "additionalItems" | "unevaluatedItems" | "contains" | "minItems" | "maxItems"
        | "uniqueItems" => Types::ARRAY,
        "properties"
        | "required"
        | "additionalProperties"
        | "patternProperties"
        | "unevaluatedProperties"
        | "propertyNames"
        | "minProperties"
        | "maxProperties" => Types::OBJECT,
        _ => return None,
    })
}

fn is_opaque(Atom { owner, keyword, rule }: Atom<'_>) -> bool {
    match keyword {
        "$dynamicRef" | "$recursiveRef" => true,
        "type" => Types::declared(owner.schema).is_empty(),
        "oneOf" => rule.items().len() > MOST_EXCLUSIVE_BRANCHES,
        "contains" => owner.schema.has("minContains") || owner.schema.has("maxContains"),
        "unevaluatedItems" => !is_plain_array(owner.schema),
        _ => false,
    }
}

impl<'a> Solver<'a, '_> {
    /// Adds the tasks to the state. Returns false if they contradict it.
    pub(super) fn absorb(&mut self, state: &mut State<'a>, mut tasks: Vec<Task<'a>>) -> bool {
        tasks.reverse();
        while let Some(task) = tasks.pop() {
            if !self.spend(1 + state.goals.len() / 8) {
                state.facts.push(Fact::Opaque);
                break;
            }
            match task {
                Task::Fact(Fact::Is(types)) => state.types = state.types.and(types),
                Task::Fact(fact) => state.facts.push(fact),
                Task::Choice(choice) => state.choices.push(choice),
                Task::Goal(goal) => {
                    if state.goals.iter().any(|other| other.holds != goal.holds && self.same(goal, *other)) {
                        return false;
                    }
                    if !state.goals.iter().any(|other| std::ptr::eq(other.schema, goal.schema)) {
                        state.goals.push(goal);
                        tasks.extend(self.tasks_of(goal).into_iter().rev());
                    }
                }
            }
        }
        state.choices.sort_by_key(|choice| !choice.owner.holds);
        !state.types.is_empty()
    }

    fn tasks_of(&mut self, goal: Goal<'a>) -> Vec<Task<'a>> {
        if let Some(allows) = goal.schema.as_bool() {
            return if allows == goal.holds { Vec::new() } else { vec![is(Types::default())] };
        }
        let set = goal.schema.entries().filter(|(keyword, rule)| !rule.is_null() || *keyword == "const");
        let atoms = set.map(|(keyword, rule)| Atom { owner: goal, keyword, rule });
        let is_nullable = goal.schema.is_true("nullable");
        if goal.holds {
            let all: Vec<Task<'a>> = atoms.flat_map(|atom| self.to_meet(atom)).collect();
            return if is_nullable { vec![choice(goal, [all, vec![is(Types::NULL)]])] } else { all };
        }
        let ways: Vec<_> = atoms.flat_map(|atom| self.ways_to_fail(atom)).collect();
        self.spend(ways.len());
        is_nullable.then(|| is(Types::ALL.without(Types::NULL))).into_iter().chain([choice(goal, ways)]).collect()
    }

    fn to_meet(&self, atom: Atom<'a>) -> Vec<Task<'a>> {
        let Atom { owner, keyword, rule } = atom;
        let meets = |schema: &'a Json| Task::Goal(owner.meets(schema));
        let fails = |schema: &'a Json| Task::Goal(owner.fails(schema));
        match keyword {
            _ if is_opaque(atom) => vec![Task::Fact(Fact::Opaque)],
            "type" => vec![is(Types::declared(owner.schema))],
            "$ref" => vec![self.resolver(owner.side).follow(owner.schema).map_or(Task::Fact(Fact::Opaque), meets)],
            "allOf" => rule.items().iter().map(meets).collect(),
            "anyOf" => vec![choice(owner, rule.items().iter().map(|branch| vec![meets(branch)]))],
            "oneOf" => {
                let only = |branch: &'a Json| {
                    let others = rule.items().iter().filter(|other| !std::ptr::eq(*other, branch));
                    std::iter::once(meets(branch)).chain(others.map(fails)).collect()
                };
                vec![choice(owner, rule.items().iter().map(only))]
            }
            "not" => vec![fails(rule)],
            "if" => {
                let then = |first: Task<'a>, keyword| {
                    [first].into_iter().chain(owner.schema.field(keyword).map(meets)).collect()
                };
                vec![choice(owner, [then(fails(rule), "else"), then(meets(rule), "then")])]
            }
            "dependencies" | "dependentRequired" | "dependentSchemas" => {
                let has = |name| Task::Fact(Fact::Has(name, owner.side));
                let dependency = |(name, needs): (&'a str, &'a Json)| {
                    let with_it = [is(Types::OBJECT), has(name), meets(needs)]
                        .into_iter()
                        .chain(needs.items().iter().filter_map(Json::as_str).map(has));
                    choice(owner, [vec![Task::Fact(Fact::Lacks(name))], with_it.collect()])
                };
                rule.entries().map(dependency).collect()
            }
            _ if constrained_type(keyword).is_some() => vec![Task::Fact(Fact::Keyword(atom))],
            _ => Vec::new(),
        }
    }

    fn ways_to_fail(&self, atom: Atom<'a>) -> Vec<Vec<Task<'a>>> {
        let Atom { owner, keyword, rule } = atom;
        let meets = |schema: &'a Json| Task::Goal(owner.meets(schema));
        let fails = |schema: &'a Json| Task::Goal(owner.fails(schema));
        let object = |facts: &[Fact<'a>]| {
            [Fact::Is(Types::OBJECT)].iter().chain(facts).copied().map(Task::Fact).collect::<Vec<_>>()
        };
        let branches = rule.items();
        match keyword {
            _ if is_opaque(atom) => vec![vec![Task::Fact(Fact::Opaque)]],
            "type" => vec![vec![is(Types::ALL.without(Types::declared(owner.schema)))]],
            "$ref" => {
                vec![vec![self.resolver(owner.side).follow(owner.schema).map_or(Task::Fact(Fact::Opaque), fails)]]
            }
            "allOf" => branches.iter().map(|branch| vec![fails(branch)]).collect(),
            "anyOf" => vec![branches.iter().map(fails).collect()],
            "oneOf" => {
                let pairs =
                    branches.iter().enumerate().flat_map(|(index, a)| branches[..index].iter().map(move |b| (a, b)));
                std::iter::once(branches.iter().map(fails).collect())
                    .chain(pairs.map(|(a, b)| vec![meets(a), meets(b)]))
                    .collect()
            }
            "not" => vec![vec![meets(rule)]],
            "if" => {
                let then = |first: Task<'a>, keyword| Some(vec![first, fails(owner.schema.field(keyword)?)]);
                [then(meets(rule), "then"), then(fails(rule), "else")].into_iter().flatten().collect()
            }
            "dependencies" | "dependentRequired" | "dependentSchemas" => {
                let mut ways = Vec::new();
                for (name, needs) in rule.entries() {
                    let has = Fact::Has(name, owner.side);
                    ways.extend(
                        needs.items().iter().filter_map(Json::as_str).map(|needed| object(&[has, Fact::Lacks(needed)])),
                    );
                    ways.push([object(&[has]), vec![fails(needs)]].concat());
                }
                ways
            }
            "required" => required(owner.schema).map(|name| object(&[Fact::Lacks(name)])).collect(),
            "properties" => {
                rule.entries().map(|(name, part)| object(&[Fact::Property(name, owner.fails(part))])).collect()
            }
            "items" | "prefixItems" if rule.is_array() => {
                let way = |(index, part)| vec![is(Types::ARRAY), Task::Fact(Fact::Item(index, owner.fails(part)))];
                branches.iter().enumerate().map(way).collect()
            }
            "uniqueItems" if rule.as_bool() != Some(true) => Vec::new(),
            _ => {
                Vec::from_iter(constrained_type(keyword).map(|types| vec![is(types), Task::Fact(Fact::Keyword(atom))]))
            }
        }
    }

    /// Whether the state plainly makes the task impossible. This quick test pays because most ways to fail the new
    /// schema are excluded by the same rule in the old one.
    pub(super) fn is_ruled_out(&mut self, task: &Task<'a>, state: &State<'a>) -> bool {
        match *task {
            Task::Fact(Fact::Is(types)) => state.types.and(types).is_empty(),
            Task::Fact(Fact::Lacks(name)) => {
                state.types == Types::OBJECT
                    && state.holding("required").any(|atom| required(atom.owner.schema).any(|other| other == name))
            }
            Task::Fact(Fact::Property(name, goal)) => state
                .holding("properties")
                .any(|atom| atom.rule.get(name).is_some_and(|part| self.same(goal, atom.owner.meets(part)))),
            Task::Fact(Fact::Keyword(failing)) => state.atoms().any(|atom| atom.owner.holds && implies(atom, &failing)),
            _ => false,
        }
    }
}

/// Whether `other` must hold if `holding` does. It covers only keywords whose meaning depends on nothing but their own
/// value.
fn implies(holding: &Atom<'_>, other: &Atom<'_>) -> bool {
    match (holding.keyword, holding.rule.as_f64().zip(other.rule.as_f64())) {
        _ if holding.keyword != other.keyword => false,
        ("multipleOf", Some((own, theirs))) => (own / theirs).fract() == 0.0,
        ("pattern" | "enum" | "const" | "uniqueItems", _) => holding.rule == other.rule,
        _ => false,
    }
}
