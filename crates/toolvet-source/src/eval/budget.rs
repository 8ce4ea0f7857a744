//! What keeps following code quick, whatever it does.

use crate::eval::Evaluator;
use crate::limits;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// What is left for the work at hand, and for the project.
    steps: usize,
    all_steps: usize,
    depth: usize,
    /// How many more calls may leave the project. `None` in code that may lead to a tool.
    unseen_calls: Option<usize>,
    /// How many calls have left the project in all.
    all_unseen_calls: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: 0, all_steps: limits::STEPS, depth: 0, unseen_calls: None, all_unseen_calls: 0 }
    }
}

impl Evaluator<'_> {
    /// Does some work on steps of its own, which its caller is not charged for. `None` if those ran out.
    pub(crate) fn within<T>(&mut self, steps: usize, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outer = std::mem::replace(&mut self.budget.steps, steps);
        let result = work(self);
        let has_finished = self.has_steps();
        self.budget.steps = outer;
        has_finished.then_some(result)
    }

    /// Like `within`, but a caller that has few steps anyway is charged.
    pub(super) fn within_share<T>(&mut self, steps: usize, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.budget.steps > limits::STEPS_ASIDE {
            return self.within(steps, work);
        }
        self.within_part(steps, work)
    }

    /// Does some work on a part of its caller's steps.
    pub(super) fn within_part<T>(&mut self, steps: usize, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let before = self.budget.all_steps;
        let result = self.within(steps.min(self.budget.steps), work);
        self.budget.steps = self.budget.steps.saturating_sub(before.saturating_sub(self.budget.all_steps));
        result
    }

    /// Work that runs out of these steps leaves its caller enough to go on.
    pub(super) fn within_most<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.within_part(self.budget.steps - self.budget.steps / 4, work)
    }

    /// For a new stage of the reading, whatever the earlier ones have spent.
    pub(crate) fn start_budget(&mut self, all_steps: usize) {
        self.budget = Budget { all_steps, ..Budget::default() };
    }

    /// Follows a function's call. One that leads to no tool has steps of its own, so that it cannot use up its caller's,
    /// and is given up once it keeps calling out of the project. It is then doing the program's real work.
    pub(super) fn within_call<T>(&mut self, leads_to_tools: bool, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outer = self.budget.unseen_calls;
        if leads_to_tools == outer.is_none() {
            return Some(work(self));
        }
        self.budget.unseen_calls = (!leads_to_tools).then_some(limits::UNSEEN_CALLS);
        let result = if leads_to_tools { Some(work(self)) } else { self.within_share(limits::STEPS_AT_ONCE / 2, work) };
        self.budget.unseen_calls = outer;
        result
    }

    /// A loop over known items may log or check each of them.
    pub(super) fn allow_unseen_calls_for(&mut self, items: usize) {
        self.budget.unseen_calls =
            self.budget.unseen_calls.map(|left| left.max(items * limits::UNSEEN_CALLS_FOR_AN_ITEM));
    }

    pub(super) fn count_unseen_call(&mut self) {
        self.budget.all_unseen_calls += 1;
        match &mut self.budget.unseen_calls {
            Some(0) => self.budget.steps = 0,
            Some(left) => *left -= 1,
            None => {}
        }
    }

    pub(super) fn unseen_calls_so_far(&self) -> usize {
        self.budget.all_unseen_calls
    }

    /// For a module that is loaded on the way, or an entry point, which start afresh.
    pub(super) fn apart_from_calls<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.budget.unseen_calls.take();
        let result = work(self);
        self.budget.unseen_calls = outer;
        result
    }

    /// False once no steps are left.
    pub(crate) fn spend(&mut self, steps: usize) -> bool {
        self.budget.all_steps = self.budget.all_steps.saturating_sub(steps.min(self.budget.steps));
        self.budget.steps = self.budget.steps.saturating_sub(steps);
        self.has_steps()
    }

    pub(super) fn has_steps(&self) -> bool {
        self.budget.steps > 0 && self.budget.all_steps > 0
    }

    /// Whether more than this many steps are left for the work at hand.
    pub(super) fn has_more_steps_than(&self, steps: usize) -> bool {
        self.budget.steps > steps
    }

    /// Work that has just found a tool may go on for longer. The project's limit still holds.
    pub(crate) fn note_progress(&mut self) {
        if self.budget.steps > 0 {
            self.budget.steps = self.budget.steps.max(limits::STEPS_AT_ONCE);
            self.budget.unseen_calls = self.budget.unseen_calls.map(|_| limits::UNSEEN_CALLS);
        }
    }

    pub(super) fn allow_steps_for(&mut self, text: &str) {
        self.budget.all_steps += text.len() * limits::STEPS_FOR_A_BYTE;
    }

    /// Makes sure of enough steps for a plain file of this size, whatever the files before it have spent.
    pub(super) fn reserve_steps(&mut self, bytes: usize) {
        self.budget.all_steps = self.budget.all_steps.max(limits::STEPS_ASIDE + bytes * limits::STEPS_FOR_A_BYTE);
    }

    /// Like `deeper`, for a step that gives nothing.
    pub(super) fn descend(&mut self, step: impl FnOnce(&mut Self)) {
        self.deeper(|this| {
            step(this);
            Some(())
        });
    }

    /// One step, a level deeper. `None` past either limit.
    pub(crate) fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.budget.depth >= limits::DEPTH {
            self.budget.steps = 0;
        }
        if !self.spend(1) {
            return None;
        }
        self.budget.depth += 1;
        let result = step(self);
        self.budget.depth -= 1;
        result
    }
}
