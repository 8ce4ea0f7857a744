//! Finds a value that some schemas accept and others refuse, or shows that there is none.
//!
//! Each goal is broken into facts about the value, and choices between facts. A value is built from the facts alone, and
//! only a choice that it fails is branched on. The work is bounded, so the answer may be "unknown".

mod arrays;
mod facts;
mod objects;
mod same;
mod scalars;

use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use self::facts::{Atom, Choice, Fact, Task};
use crate::schema::validate::{self, PLACEHOLDER, Verdict};
use crate::schema::{Resolver, Types};
use crate::syntax::json::Json;

/// The limit on recursion, which counts both nested values and nested choices.
const MOST_DEPTH: usize = 96;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Old,
    New,
}

/// A schema that the value must meet, or must fail.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub(super) schema: &'a Json,
    pub(super) side: Side,
    pub(super) holds: bool,
}

impl<'a> Goal<'a> {
    fn meets(self, schema: &'a Json) -> Self {
        Self { schema, holds: true, ..self }
    }

    fn fails(self, schema: &'a Json) -> Self {
        Self { schema, holds: false, ..self }
    }
}

#[derive(Debug, Clone)]
pub(super) enum Answer {
    /// A value was found. It holds `PLACEHOLDER` for any part that is required, does not affect the answer, and could
    /// not be generated.
    Found(Json),
    Impossible,
    Unknown,
}

/// The first value that is found. There is none only if every way is impossible.
fn first_found(answers: impl IntoIterator<Item = Answer>) -> Answer {
    let mut outcome = Answer::Impossible;
    for answer in answers {
        match answer {
            Answer::Found(_) => return answer,
            Answer::Unknown => outcome = answer,
            Answer::Impossible => {}
        }
    }
    outcome
}

/// All that is asked of one value on one branch of the search.
#[derive(Clone)]
struct State<'a> {
    types: Types,
    facts: Vec<Fact<'a>>,
    /// The choices that are still open. Those from a schema that must hold come first.
    choices: Vec<Choice<'a>>,
    goals: Vec<Goal<'a>>,
    /// The value is a call's arguments.
    is_root: bool,
    /// Values that it must differ from.
    taken: Rc<[Json]>,
}

impl<'a> State<'a> {
    fn of(types: Types) -> Self {
        Self { types, facts: Vec::new(), choices: Vec::new(), goals: Vec::new(), is_root: false, taken: Rc::default() }
    }

    fn atoms(&self) -> impl Iterator<Item = &Atom<'a>> + Clone {
        self.facts.iter().filter_map(|fact| if let Fact::Keyword(atom) = fact { Some(atom) } else { None })
    }

    /// The keywords of this name that must hold.
    fn holding(&self, keyword: &'static str) -> impl Iterator<Item = &Atom<'a>> + Clone {
        self.atoms().filter(move |atom| atom.owner.holds && atom.keyword == keyword)
    }

    /// The range of lengths or counts that a minimum and a maximum keyword allow.
    fn counts(&self, min_keyword: &str, max_keyword: &str) -> Range<usize> {
        let mut counts = 0..usize::MAX;
        for atom in self.atoms().filter(|atom| [min_keyword, max_keyword].contains(&atom.keyword)) {
            let Some(bound) = atom.rule.as_f64() else { continue };
            let is_min = atom.keyword == min_keyword;
            let border = (bound as usize).saturating_add(usize::from(!is_min));
            if is_min == atom.owner.holds {
                counts.start = counts.start.max(border);
            } else {
                counts.end = counts.end.min(border);
            }
        }
        counts
    }
}

/// A set of goals, by the addresses of their schemas.
type Key = Vec<(*const Json, bool)>;

pub(super) struct Solver<'a, 'r> {
    old: &'r Resolver<'a>,
    new: &'r Resolver<'a>,
    pub(super) steps_left: usize,
    depth: usize,
    solved: HashMap<Key, Answer>,
    /// The goals that are being solved. Meeting one of them again means that the schema is recursive.
    pending: HashSet<Key>,
    cycles_cut: usize,
    sameness: HashMap<(*const Json, *const Json), bool>,
}

impl<'a, 'r> Solver<'a, 'r> {
    pub(super) fn new(old: &'r Resolver<'a>, new: &'r Resolver<'a>, steps: usize) -> Self {
        Self {
            old,
            new,
            steps_left: steps,
            depth: 0,
            solved: HashMap::default(),
            pending: HashSet::default(),
            cycles_cut: 0,
            sameness: HashMap::default(),
        }
    }

    /// Arguments that `old` takes and `new` refuses.
    pub(super) fn lost_call(&mut self, old: &'a Json, new: &'a Json) -> Answer {
        self.search(State { is_root: true, ..State::of(Types::OBJECT) }, Self::lost(old, new).map(Task::Goal).into())
    }

    /// Any value that `old` takes and `new` refuses.
    pub(super) fn lost_value(&mut self, old: &'a Json, new: &'a Json) -> Answer {
        self.solve(&Self::lost(old, new))
    }

    fn lost(old: &'a Json, new: &'a Json) -> [Goal<'a>; 2] {
        [Goal { schema: old, side: Side::Old, holds: true }, Goal { schema: new, side: Side::New, holds: false }]
    }

    fn resolver(&self, side: Side) -> &'r Resolver<'a> {
        match side {
            Side::Old => self.old,
            Side::New => self.new,
        }
    }

    /// False once the steps are used up.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps_left = self.steps_left.saturating_sub(steps);
        self.steps_left > 0
    }

    fn solve(&mut self, goals: &[Goal<'a>]) -> Answer {
        let mut key: Key = goals.iter().map(|goal| (std::ptr::from_ref(goal.schema), goal.holds)).collect();
        key.sort_unstable();
        key.dedup();
        if let Some(answer) = self.solved.get(&key).cloned() {
            let size = if let Answer::Found(value) = &answer { value.size() } else { 1 };
            return if self.spend(size) { answer } else { Answer::Unknown };
        }
        // The cycle can be cut here, because the smallest value that meets these goals never contains another value
        // that meets them.
        if !self.pending.insert(key.clone()) {
            self.cycles_cut += 1;
            return Answer::Impossible;
        }
        let cycles_before = self.cycles_cut;
        let answer = self.solve_in(State::of(Types::ALL), goals);
        self.pending.remove(&key);
        if self.cycles_cut == cycles_before || matches!(answer, Answer::Found(_)) {
            self.solved.insert(key, answer.clone());
        }
        answer
    }

    fn solve_in(&mut self, state: State<'a>, goals: &[Goal<'a>]) -> Answer {
        self.search(state, goals.iter().copied().map(Task::Goal).collect())
    }

    /// Solves for a required part of a value. If the part only has to be valid under the old schema and the search is
    /// undecided, a valid value is assumed to exist.
    fn part(&mut self, goals: &[Goal<'a>]) -> Answer {
        match self.solve(goals) {
            Answer::Unknown if self.steps_left > 0 && goals.iter().all(|goal| goal.holds && goal.side == Side::Old) => {
                Answer::Found(PLACEHOLDER.into())
            }
            answer => answer,
        }
    }

    fn search(&mut self, mut state: State<'a>, tasks: Vec<Task<'a>>) -> Answer {
        if !self.spend(4 + state.facts.len()) || self.depth == MOST_DEPTH {
            return Answer::Unknown;
        }
        if !self.absorb(&mut state, tasks) {
            return Answer::Impossible;
        }
        self.depth += 1;
        let answer = self.build_or_branch(state);
        self.depth -= 1;
        answer
    }

    fn build_or_branch(&mut self, mut state: State<'a>) -> Answer {
        let answer = self.build(&state);
        let unmet = match &answer {
            Answer::Impossible => None,
            Answer::Found(value) => state.choices.iter().position(|choice| !self.meets_choice(value, choice)),
            Answer::Unknown => (!state.choices.is_empty()).then_some(0),
        };
        let Some(unmet) = unmet else { return answer };
        let choice = state.choices.remove(unmet);
        first_found(choice.options.iter().map(|option| {
            if option.iter().any(|task| self.is_ruled_out(task, &state)) {
                Answer::Impossible
            } else {
                self.search(state.clone(), option.clone())
            }
        }))
    }

    /// A value that meets the facts.
    fn build(&mut self, state: &State<'a>) -> Answer {
        let answer = match scalars::listed(state) {
            Some(values) => self.first_that_fits(state, values.iter().cloned()),
            None => first_found(
                [Types::STRING, Types::NUMBER, Types::BOOLEAN, Types::OBJECT, Types::ARRAY, Types::NULL]
                    .into_iter()
                    .map(|kind| self.build_as(kind, state)),
            ),
        };
        let is_opaque = state.facts.iter().any(|fact| matches!(fact, Fact::Opaque));
        if is_opaque && matches!(answer, Answer::Found(_)) { Answer::Unknown } else { answer }
    }

    fn build_as(&mut self, kind: Types, state: &State<'a>) -> Answer {
        let built = match kind {
            _ if state.types.and(kind).is_empty() => return Answer::Impossible,
            Types::STRING => return self.string(state),
            Types::NUMBER => return self.number(state),
            Types::BOOLEAN => return self.first_that_fits(state, [true.into(), false.into()]),
            Types::NULL => return self.first_that_fits(state, [Json::default()]),
            Types::OBJECT => self.object(state),
            _ => self.array(state),
        };
        // The builders do not take these keywords into account, so the one value that was built may violate them.
        let is_approximated = |atom: &&Atom<'a>| matches!(atom.keyword, "enum" | "const" | "unevaluatedProperties");
        match &built {
            Answer::Found(value)
                if state.taken.contains(value)
                    || state
                        .atoms()
                        .filter(is_approximated)
                        .any(|atom| self.meets_atom(value, atom) == Some(false)) =>
            {
                Answer::Unknown
            }
            _ => built,
        }
    }

    /// Whether the value meets the goal, or only the given keyword of it. `None` if that is not known.
    fn verdict(&mut self, value: &Json, goal: Goal<'a>, keyword: Option<&str>) -> Option<bool> {
        if self.steps_left == 0 {
            return None;
        }
        let (verdict, steps) = validate::metered(value, goal.schema, keyword, self.resolver(goal.side));
        self.spend(steps);
        match verdict {
            Verdict::Valid => Some(goal.holds),
            Verdict::Invalid(_) => Some(!goal.holds),
            Verdict::Unknown => None,
        }
    }

    fn meets_atom(&mut self, value: &Json, atom: &Atom<'a>) -> Option<bool> {
        self.verdict(value, atom.owner, Some(atom.keyword))
    }

    fn meets_fact(&mut self, value: &Json, fact: &Fact<'a>) -> Option<bool> {
        match *fact {
            Fact::Is(types) => Some(types.admits(value)),
            Fact::Has(name, _) => Some(value.get(name).is_some()),
            Fact::Lacks(name) => Some(value.get(name).is_none()),
            Fact::Property(name, goal) => value.get(name).map_or(Some(false), |part| self.verdict(part, goal, None)),
            Fact::Item(index, goal) => {
                value.items().get(index).map_or(Some(false), |part| self.verdict(part, goal, None))
            }
            Fact::Keyword(ref atom) => self.meets_atom(value, atom),
            Fact::Opaque => None,
        }
    }

    fn meets_choice(&mut self, value: &Json, choice: &Choice<'a>) -> bool {
        choice.options.iter().any(|option| {
            option.iter().all(|task| match task {
                Task::Goal(goal) => self.verdict(value, *goal, None) == Some(true),
                Task::Fact(fact) => self.meets_fact(value, fact) == Some(true),
                Task::Choice(choice) => self.meets_choice(value, choice),
            })
        })
    }
}
