//! Control flow: how a block is left, and the statements that choose a way.

use crate::eval::Evaluator;
use crate::eval::branches::Unwinding;
use crate::eval::doubt::{Cause, Reason};
use crate::eval::scope::{Scope, ScopeKind};
use crate::eval::value::Value;
use crate::syntax::Language;
use crate::syntax::tree::{Case, Expr, Form, Statement, Try};

#[derive(Clone, Copy)]
pub(super) enum Exit<'a> {
    Return(Value<'a>),
    Break(Option<&'a str>),
    Continue(Option<&'a str>),
}

/// The ways in which a statement may end.
pub(super) struct Flow<'a> {
    /// Whether the next statement may run.
    pub(super) goes_on: bool,
    /// The likeliest first.
    pub(super) exits: Vec<Exit<'a>>,
    /// Why there is more than one way.
    pub(super) cause: Option<Cause<'a>>,
}

impl<'a> Flow<'a> {
    pub(super) const NEXT: Self = Self { goes_on: true, exits: Vec::new(), cause: None };
    /// After a `throw`, or once the steps have run out.
    pub(super) const STOP: Self = Self { goes_on: false, exits: Vec::new(), cause: None };

    pub(super) fn exit(exit: Exit<'a>) -> Self {
        Self { exits: vec![exit], ..Self::STOP }
    }

    pub(super) fn or(mut self, other: Self, cause: Cause<'a>) -> Self {
        self.exits.extend(other.exits);
        Self { goes_on: self.goes_on || other.goes_on, cause: self.cause.or(other.cause).or(Some(cause)), ..self }
    }

    /// This flow, and then `later` wherever it goes on.
    pub(super) fn then(mut self, later: Self) -> Self {
        self.exits.extend(later.exits);
        Self { goes_on: later.goes_on, cause: self.cause.or(later.cause), ..self }
    }

    /// Why the next statement may not run.
    pub(super) fn doubt(&self) -> Option<Cause<'a>> {
        self.cause.filter(|_| !self.exits.is_empty())
    }

    /// After the construct that these exits lead out of.
    pub(super) fn landing(mut self, lands: impl Fn(&Exit<'a>) -> bool) -> Self {
        let before = self.exits.len();
        self.exits.retain(|exit| !lands(exit));
        Self { goes_on: self.goes_on || self.exits.len() < before, ..self }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn run(&mut self, statements: &'a [Statement], scope: &'a Scope<'a>) -> Flow<'a> {
        for (index, statement) in statements.iter().enumerate() {
            let mut rest = &statements[index + 1..];
            let flow = self.deeper(|this| Some(this.statement(statement, &mut rest, scope))).unwrap_or(Flow::STOP);
            if self.is_unwinding() {
                return Flow::STOP;
            }
            let is_rest_taken = rest.len() < statements.len() - index - 1;
            match flow.doubt() {
                _ if !flow.goes_on || is_rest_taken => return flow,
                Some(cause) if !rest.is_empty() => {
                    let later = self.perhaps(cause, |this| this.deeper(|this| Some(this.run(rest, scope))));
                    return flow.then(later.flatten().unwrap_or(Flow::STOP));
                }
                Some(_) => return flow,
                None => {}
            }
        }
        Flow::NEXT
    }

    pub(super) fn block_scope(&self, scope: &'a Scope<'a>) -> &'a Scope<'a> {
        if scope.language() == Language::Python { scope } else { self.inner(scope, ScopeKind::Block) }
    }

    pub(super) fn block(&mut self, statements: &'a [Statement], scope: &'a Scope<'a>) -> Flow<'a> {
        if statements.is_empty() { Flow::NEXT } else { self.run(statements, self.block_scope(scope)) }
    }

    /// Follows `then` if the test holds, `otherwise` if it does not, and both if that cannot be told. `otherwise` is
    /// told whether `then` is sure to leave the block.
    pub(super) fn fork(
        &mut self,
        test: Value<'a>,
        then: impl FnOnce(&mut Self) -> Flow<'a>,
        otherwise: impl FnOnce(&mut Self, bool) -> Flow<'a>,
    ) -> Flow<'a> {
        let truth = self.truth(test);
        match truth.sure() {
            Some(true) => return then(self),
            Some(false) => return otherwise(self, false),
            None => {}
        }
        let cause = truth.cause;
        let then = self.attempt(cause, then);
        let leaves = !then.result.goes_on && then.unwinding.is_none();
        let otherwise = self.attempt(cause, |this| otherwise(this, leaves));
        let (likely, other) = if truth.likely == Some(false) { (otherwise, then) } else { (then, otherwise) };
        match self.join(likely, other, cause) {
            (likely, Some(other)) => likely.or(other, cause),
            (only, None) => only,
        }
    }

    /// Where `then` is sure to leave, the statements after the `if` belong to the other branch, and are taken out of `rest`.
    pub(super) fn branch(
        &mut self,
        test: &'a Expr,
        [then, otherwise]: [&'a [Statement]; 2],
        rest: &mut &'a [Statement],
        scope: &'a Scope<'a>,
    ) -> Flow<'a> {
        let name_tests = self.name_tests();
        let test = self.eval_tested(test, scope);
        self.note_choice(name_tests, test, then);
        let other_way = |this: &mut Self, has_left: bool| {
            let flow = this.block(otherwise, scope);
            let takes_rest = has_left && flow.goes_on && flow.exits.is_empty();
            if takes_rest { this.run(std::mem::take(rest), scope) } else { flow }
        };
        self.fork(test, |this| this.block(then, scope), other_way)
    }

    pub(super) fn switch(&mut self, cases: &'a [Case], takes_break: bool, scope: &'a Scope<'a>) -> Flow<'a> {
        self.match_from(0, cases, scope).landing(|exit| takes_break && matches!(exit, Exit::Break(None)))
    }

    fn match_from(&mut self, first: usize, cases: &'a [Case], scope: &'a Scope<'a>) -> Flow<'a> {
        for (index, case) in cases.iter().enumerate().skip(first) {
            let Some(test) = &case.test else { continue };
            let name_tests = self.name_tests();
            let test = self.eval_tested(test, scope);
            if self.truth(test).sure() != Some(false) {
                let body = cases[index..].iter().map(|case| &case.body[..]).find(|body| !body.is_empty());
                self.note_choice(name_tests, test, body.unwrap_or_default());
                let later = |this: &mut Self, _| {
                    this.deeper(|this| Some(this.match_from(index + 1, cases, scope))).unwrap_or(Flow::STOP)
                };
                return self.fork(test, |this| this.run_cases(&cases[index..], scope), later);
            }
        }
        let default = cases.iter().position(|case| case.test.is_none());
        default.map_or(Flow::NEXT, |index| self.run_cases(&cases[index..], scope))
    }

    /// The first case, and each that it falls through to.
    fn run_cases(&mut self, cases: &'a [Case], scope: &'a Scope<'a>) -> Flow<'a> {
        let mut flow = Flow::NEXT;
        for case in cases {
            let own = self.run_under(flow.doubt(), |this| this.block(&case.body, scope));
            flow = flow.then(own.unwrap_or(Flow::STOP));
            if !flow.goes_on || !case.falls_through {
                break;
            }
        }
        flow
    }

    pub(super) fn catching(&mut self, attempt: &'a Try, scope: &'a Scope<'a>) -> Flow<'a> {
        let flow = if attempt.handlers.is_empty() {
            self.block(&attempt.body, scope)
        } else {
            self.with_handlers(attempt, scope)
        };
        let unwinding = self.branches.unwinding.take();
        let last = self.block(&attempt.finally, scope);
        if !last.goes_on {
            return last;
        }
        self.branches.unwinding = unwinding;
        Flow { goes_on: flow.goes_on, ..flow.then(last) }
    }

    fn with_handlers(&mut self, attempt: &'a Try, scope: &'a Scope<'a>) -> Flow<'a> {
        let cause = scope.place(attempt.span).because(Reason::Failure);
        let possible_throws = self.branches.possible_throws;
        let mut may_fail = false;
        let body = self.attempt(cause, |this| {
            let flow = this.block(&attempt.body, scope);
            may_fail = this.branches.possible_throws > possible_throws;
            let later =
                flow.goes_on.then(|| this.run_under(flow.doubt(), |this| this.block(&attempt.otherwise, scope)));
            flow.then(later.flatten().unwrap_or(Flow::STOP))
        });
        if matches!(body.unwinding, Some(Unwinding::Throw)) {
            // What it did before it threw stays done.
            self.commit(body.changes);
            return self.handlers(&attempt.handlers, cause, scope);
        }
        if !may_fail || body.unwinding.is_some() || self.only_tries_another_import(attempt, scope) {
            return self.settle_on(body);
        }
        let failed = self.attempt(cause, |this| {
            this.merge_changes(body.changes.clone(), Default::default(), cause);
            this.handlers(&attempt.handlers, cause, scope)
        });
        match self.join(body, failed, cause) {
            (whole, Some(failed)) => whole.or(failed, cause),
            (only, None) => only,
        }
    }

    /// Which of several handlers takes an error is not followed.
    fn handlers(&mut self, handlers: &'a [Vec<Statement>], cause: Cause<'a>, scope: &'a Scope<'a>) -> Flow<'a> {
        match handlers {
            [] => Flow::NEXT,
            [only] => self.block(only, scope),
            [first, others @ ..] => self.fork(
                cause.unknown_at(cause.place),
                |this| this.block(first, scope),
                |this, _| this.deeper(|this| Some(this.handlers(others, cause, scope))).unwrap_or(Flow::STOP),
            ),
        }
    }

    /// Whether the body and the handler only import the same names, as code does that runs both in and out of a package.
    fn only_tries_another_import(&mut self, attempt: &'a Try, scope: &'a Scope<'a>) -> bool {
        fn imported<'a>(statements: &'a [Statement], names: &mut Vec<&'a str>) {
            for statement in statements {
                match statement {
                    Statement::Block(inner) => imported(inner, names),
                    Statement::Named(name, Expr { kind: Form::Import(_) | Form::Member(..), .. }) => names.push(name),
                    _ => {}
                }
            }
        }
        let (mut first, mut second) = (Vec::new(), Vec::new());
        imported(&attempt.body, &mut first);
        imported(attempt.handlers.first().map_or(&[], Vec::as_slice), &mut second);
        let only_imports = attempt.body.iter().all(|statement| matches!(statement, Statement::Block(_)));
        scope.language() == Language::Python && only_imports && !first.is_empty() && first == second
    }
}
