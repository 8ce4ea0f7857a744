//! Loops and comprehensions.

use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Presence, Reason};
use crate::eval::flow::{Exit, Flow};
use crate::eval::patterns::Binding;
use crate::eval::scope::{Scope, ScopeKind};
use crate::eval::value::{Kind, List, Object, Place, Value};
use crate::limits;
use crate::syntax::Language;
use crate::syntax::tree::{Clause, Collection, Comprehension, Expr, Key, Loop, LoopHead, Statement, Visits};

impl<'a> Evaluator<'a> {
    pub(super) fn repeat(&mut self, repeated: &'a Loop, scope: &'a Scope<'a>) -> Flow<'a> {
        let flow = match &repeated.head {
            LoopHead::Each { target, over, takes } => self.for_each(repeated, target, (over, *takes), scope),
            LoopHead::While { test, update, tests_first } => {
                self.while_true(repeated, test, update, *tests_first, scope)
            }
        };
        let last = flow.goes_on.then(|| self.run_under(flow.doubt(), |this| this.block(&repeated.otherwise, scope)));
        let last = last.flatten().unwrap_or(Flow::STOP);
        let is_left_by_else = !last.exits.is_empty();
        let flow = flow.then(Flow { exits: Vec::new(), ..last }).landing(|exit| matches!(exit, Exit::Break(None)));
        if is_left_by_else { Flow { goes_on: flow.goes_on, ..flow.then(last) } } else { flow }
    }

    fn pass(&mut self, repeated: &'a Loop, scope: &'a Scope<'a>) -> Flow<'a> {
        let is_own = |label: &Option<&str>| label.is_none_or(|label| repeated.label.as_deref() == Some(label));
        self.run(&repeated.body, scope).landing(|exit| matches!(exit, Exit::Continue(label) if is_own(label)))
    }

    /// Code that runs any number of times. A second pass sees what the first one left in doubt.
    pub(super) fn any_number_of_times<T>(
        &mut self,
        cause: Cause<'a>,
        mut pass: impl FnMut(&mut Self) -> T,
    ) -> Option<T> {
        let mut has_written = false;
        let first = self.perhaps(cause, |this| {
            let length = this.journal_length();
            let result = pass(this);
            has_written = this.journal_length() > length;
            result
        });
        if has_written && first.is_some() { self.perhaps(cause, pass).or(first) } else { first }
    }

    /// Follows `visit` as often as the item is in its list. `None` if it throws.
    pub(crate) fn for_item<T>(
        &mut self,
        item: Value<'a>,
        mut visit: impl FnMut(&mut Self, Value<'a>) -> T,
    ) -> Option<T> {
        match item.presence {
            Presence::Many => self.any_number_of_times(item.why(), |this| visit(this, item.assumed_present())),
            _ => self.run_under(item.absence(), |this| visit(this, item.assumed_present())),
        }
    }

    fn for_each(
        &mut self,
        repeated: &'a Loop,
        target: &'a Expr,
        (over, takes): (&'a Expr, Visits),
        scope: &'a Scope<'a>,
    ) -> Flow<'a> {
        let over = self.eval(over, scope);
        let mut flow = Flow::NEXT;
        let mut items = self.visits(over, takes);
        let mut index = 0;
        while let Some(&item) = items.get(index).filter(|_| flow.goes_on && !self.is_unwinding()) {
            let item = item.perhaps(flow.doubt());
            let own = self.for_item(item, |this, item| {
                let scope = this.block_scope(scope);
                this.bind(target, item, scope, Binding::Declare);
                this.pass(repeated, scope)
            });
            let own = match item.absence() {
                Some(cause) => own.unwrap_or(Flow::STOP).or(Flow::NEXT, cause),
                None => own.unwrap_or(Flow::STOP),
            };
            flow = if self.has_steps() { flow.then(own) } else { Flow::STOP };
            index += 1;
            // Outside Go, a loop also meets what its body adds to the list.
            let has_changed =
                over.is_sure() && over.list().is_some_and(|list| list.items.borrow().len() != items.len());
            if has_changed && scope.language() != Language::Go && item.presence == Presence::Sure {
                items = self.visits(over, takes);
            }
        }
        flow
    }

    fn while_true(
        &mut self,
        repeated: &'a Loop,
        test: &'a Expr,
        update: &'a [Statement],
        tests_first: bool,
        scope: &'a Scope<'a>,
    ) -> Flow<'a> {
        let pass = |this: &mut Self| {
            let flow = this.pass(repeated, this.block_scope(scope));
            if flow.goes_on {
                this.run_under(flow.doubt(), |this| this.run(update, scope));
            }
            flow
        };
        let mut flow = if tests_first { Flow::NEXT } else { pass(self) };
        let possible_throws = self.branches.possible_throws;
        for round in 0.. {
            if !flow.goes_on || self.is_unwinding() || !self.has_steps() {
                return Flow { goes_on: false, ..flow };
            }
            let holds = self.run_under(flow.doubt(), |this| this.eval(test, scope));
            let truth = self.truth(holds.unwrap_or(scope.place(test.span).unknown()));
            // A loop that keeps calling out of the project is waiting for something.
            let is_endless = round >= limits::ROUNDS
                || (round > 0
                    && self.branches.possible_throws > possible_throws
                    && matches!(test.kind, crate::syntax::tree::Form::Bool(_)));
            let endless = is_endless.then(|| scope.place(test.span).because(Reason::Limit));
            let cause = match (truth.sure(), flow.doubt().or(endless)) {
                (Some(false), _) => break,
                (Some(true), None) => {
                    flow = pass(self);
                    continue;
                }
                (Some(true), Some(cause)) => cause,
                (None, _) => truth.cause,
            };
            let later = self.any_number_of_times(cause, |this| {
                let flow = pass(this);
                this.eval(test, scope);
                flow
            });
            return flow.then(later.unwrap_or(Flow::STOP).or(Flow::NEXT, cause));
        }
        flow
    }

    pub(super) fn comprehension(
        &mut self,
        comprehension: &'a Comprehension,
        outer: &'a Scope<'a>,
        place: Place<'a>,
    ) -> Value<'a> {
        let result = match comprehension.item.key {
            Key::None => self.collection(List::of(Vec::new(), comprehension.collection), place),
            _ => self.object(Object::default(), place),
        };
        self.clauses(comprehension, &comprehension.clauses, result, outer);
        match result.list().filter(|list| list.collection == Collection::Set) {
            Some(list) => self.set_of(list.items.take(), place),
            None => result,
        }
    }

    fn clauses(&mut self, whole: &'a Comprehension, clauses: &'a [Clause], result: Value<'a>, scope: &'a Scope<'a>) {
        let go_on = |this: &mut Self, scope| this.descend(|this| this.clauses(whole, &clauses[1..], result, scope));
        match (clauses.first(), result.kind) {
            (Some(Clause::For { target, over }), _) => {
                let over = self.eval(over, scope);
                if let Some(list) = result.list() {
                    list.disorder.set(list.disorder.get().or(over.disorder()));
                }
                for item in self.visits(over, Visits::Items) {
                    self.for_item(item, |this, item| {
                        let inner = this.inner(scope, ScopeKind::Block);
                        this.bind(target, item, inner, Binding::Declare);
                        go_on(this, inner);
                    });
                    if item.presence == Presence::Many {
                        self.leave_open(result, item.why());
                    }
                }
            }
            (Some(Clause::If(test)), _) => {
                let test = self.eval(test, scope);
                let truth = self.truth(test);
                if truth.sure() != Some(false) {
                    self.run_under(truth.doubt(), |this| go_on(this, scope));
                }
            }
            (None, Kind::List(list)) => {
                let item = self.eval(&whole.item.value, scope);
                self.push(list, vec![item]);
            }
            (None, _) => self.add_entry(result, &whole.item, scope),
        }
    }
}
