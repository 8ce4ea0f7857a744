//! Code that may or may not run.

use std::cell::Cell;

use crate::eval::Evaluator;
use crate::eval::doubt::Cause;
use crate::eval::journal::Changes;
use crate::eval::value::Value;

/// The guard while a module is loaded on a condition. It is older than every other branch.
const LOADING: usize = 1;

pub(crate) struct Branch<'a> {
    /// Each branch has a higher number than all that began before it.
    pub(crate) number: usize,
    pub(crate) parent: Option<&'a Branch<'a>>,
    /// Why it may not run. It is cleared if the only other way turns out to end the program.
    pub(crate) cause: Cell<Option<Cause<'a>>>,
    /// Set if it is an entry point, which no code was seen to reach.
    pub(crate) entry: Option<Entry<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Entry<'a> {
    /// What a file does when it is run as a program.
    Main,
    /// A function or a class, with the name that it goes by.
    Uncalled(Value<'a>, &'a str),
}

impl<'a> Branch<'a> {
    /// The branch, and each around it.
    pub(crate) fn chain(innermost: Option<&'a Self>) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(innermost, |branch| branch.parent)
    }
}

/// How the code is being left, other than by `return`, `break` or `continue`.
#[derive(Clone, Copy)]
pub(super) enum Unwinding<'a> {
    Throw,
    /// A function returns this, which reports an error.
    Failure(Value<'a>),
}

pub(crate) struct Branches<'a> {
    pub(crate) current: Option<&'a Branch<'a>>,
    /// The number of the latest branch to begin.
    pub(crate) latest: usize,
    /// Writes to whatever was born before this number go into the journal.
    pub(super) guard: usize,
    pub(super) unwinding: Option<Unwinding<'a>>,
    /// Whether a `throw` here has anywhere to go: into a `try`, or out of a branch that may not be taken.
    pub(super) can_throw: bool,
    /// Counts the steps that may throw when the program runs.
    pub(super) possible_throws: usize,
}

impl Default for Branches<'_> {
    fn default() -> Self {
        Self { current: None, latest: LOADING, guard: 0, unwinding: None, can_throw: false, possible_throws: 0 }
    }
}

/// A branch that was followed and undone.
pub(super) struct Attempt<'a, T> {
    pub(super) result: T,
    pub(super) changes: Changes<'a>,
    pub(super) branch: &'a Branch<'a>,
    pub(super) unwinding: Option<Unwinding<'a>>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn attempt<T>(&mut self, cause: Cause<'a>, run: impl FnOnce(&mut Self) -> T) -> Attempt<'a, T> {
        self.attempt_as(None, cause, run)
    }

    pub(super) fn attempt_as<T>(
        &mut self,
        entry: Option<Entry<'a>>,
        cause: Cause<'a>,
        run: impl FnOnce(&mut Self) -> T,
    ) -> Attempt<'a, T> {
        self.branches.latest += 1;
        let Branches { current: parent, latest: number, guard, can_throw, .. } = self.branches;
        let branch = &*self.heap.branches.alloc(Branch { number, parent, cause: Some(cause).into(), entry });
        let length = self.journal_length();
        let outer_unwinding = self.branches.unwinding;
        self.branches = Branches { current: Some(branch), guard: number, can_throw: entry.is_none(), ..self.branches };
        let uses = self.use_count();
        let result = run(self);
        let unwinding = self.branches.unwinding;
        if unwinding.is_some() {
            self.weaken_uses_since(uses);
        }
        self.branches = Branches { current: parent, guard, can_throw, unwinding: outer_unwinding, ..self.branches };
        Attempt { result, changes: self.undo(length), branch, unwinding }
    }

    /// Keeps what the branch did as the only way on.
    pub(super) fn settle_on<T>(&mut self, attempt: Attempt<'a, T>) -> T {
        attempt.branch.cause.set(None);
        self.commit(attempt.changes);
        self.branches.unwinding = attempt.unwinding;
        attempt.result
    }

    /// Goes on after one of two branches. A program that serves tools did not take one that throws, so such a
    /// branch's result is `None`.
    pub(super) fn join<T>(
        &mut self,
        likely: Attempt<'a, T>,
        other: Attempt<'a, T>,
        cause: Cause<'a>,
    ) -> (T, Option<T>) {
        self.branches.possible_throws += usize::from(likely.unwinding.or(other.unwinding).is_some());
        match (likely.unwinding, other.unwinding) {
            (_, Some(_)) => (self.settle_on(likely), None),
            (Some(_), None) => (self.settle_on(other), None),
            (None, None) => {
                self.merge_changes(likely.changes, other.changes, cause);
                (likely.result, Some(other.result))
            }
        }
    }

    /// Follows code that may not run. `None` if it throws.
    pub(crate) fn perhaps<T>(&mut self, cause: Cause<'a>, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let attempt = self.attempt(cause, run);
        if attempt.unwinding.is_some() {
            self.branches.possible_throws += 1;
            return None;
        }
        self.merge_changes(attempt.changes, Changes::default(), cause);
        Some(attempt.result)
    }

    /// Like `perhaps` if there is a cause. Otherwise the code is sure to run.
    pub(crate) fn run_under<T>(&mut self, cause: Option<Cause<'a>>, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        match cause {
            Some(cause) => self.perhaps(cause, run),
            None => Some(run(self)),
        }
    }

    /// The value of `then` if the test holds, and else of `otherwise`.
    pub(super) fn choose(
        &mut self,
        test: Value<'a>,
        then: impl FnOnce(&mut Self) -> Value<'a>,
        otherwise: impl FnOnce(&mut Self) -> Value<'a>,
    ) -> Value<'a> {
        let truth = self.truth(test);
        match truth.sure() {
            Some(true) => return then(self),
            Some(false) => return otherwise(self),
            None => {}
        }
        let cause = truth.cause;
        let (then, otherwise) = (self.attempt(cause, then), self.attempt(cause, otherwise));
        let (likely, other) = if truth.likely == Some(false) { (otherwise, then) } else { (then, otherwise) };
        match self.join(likely, other, cause) {
            (likely, Some(other)) => self.either(likely, other, cause),
            (only, None) => only,
        }
    }

    /// For a module or a constant, which is made once and stays, whichever branch first asks for it.
    pub(super) fn outside_branches<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let mut conditions = Branch::chain(self.branches.current).filter(|branch| branch.entry.is_none());
        let condition = conditions.find_map(|branch| branch.cause.get());
        let Branches { current, guard, can_throw, unwinding, .. } = self.branches;
        let own_guard = if condition.is_some() { LOADING } else { 0 };
        self.branches =
            Branches { current: None, guard: own_guard, can_throw: false, unwinding: None, ..self.branches };
        let length = self.journal_length();
        let result = run(self);
        let changes = self.undo(length);
        self.branches.guard = 0;
        if let Some(cause) = condition {
            self.merge_changes(changes, Changes::default(), cause);
        }
        self.branches = Branches { current, guard, can_throw, unwinding, ..self.branches };
        result
    }

    /// A `throw` that nothing could stop would keep the program from ever serving. It more likely shows that some
    /// value was misjudged, so the code after it is followed.
    pub(super) fn throw(&mut self) {
        if self.branches.can_throw {
            self.branches.unwinding = Some(Unwinding::Throw);
        }
    }

    pub(super) fn throw_if(&mut self, fails: bool) {
        if fails {
            self.throw();
        }
    }

    pub(super) fn is_unwinding(&self) -> bool {
        self.branches.unwinding.is_some()
    }
}
