//! The calls that are being followed, and how far a function is followed into itself.

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::functions::Closure;
use crate::eval::term::Call;
use crate::eval::value::{Place, Value};
use crate::limits;
use crate::syntax::Span;

pub(super) struct Frame<'a> {
    pub(super) closure: &'a Closure<'a>,
    first_argument: Option<Value<'a>>,
    /// The list of what a generator has yielded.
    pub(super) yielded: Option<Value<'a>>,
    /// The innermost undecided branch when it began.
    guard: usize,
    /// The length of the hooks' log when it began.
    logged: usize,
}

impl<'a> Evaluator<'a> {
    /// `None` where the call is left out. What it might have defined or changed is then unknown.
    pub(super) fn in_frame<T>(
        &mut self,
        closure: &'a Closure<'a>,
        call: &Call<'a>,
        yielded: Option<Value<'a>>,
        run: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.recurses_in_vain(closure, call) {
            self.leave_out(closure, call);
            return None;
        }
        self.stack.push(Frame {
            closure,
            first_argument: call.nth(0),
            yielded,
            guard: self.branches.guard,
            logged: self.log.length(),
        });
        let result = run(self);
        self.stack.pop();
        Some(result)
    }

    fn recurses_in_vain(&self, closure: &Closure<'a>, call: &Call<'a>) -> bool {
        // Two closures of one function, such as a decorator's wrappers, are no recursion.
        let mut outer_calls =
            self.stack.iter().filter(|frame| std::ptr::eq(frame.closure.attributes, closure.attributes));
        let depth = outer_calls.clone().count();
        let Some(outer) = outer_calls.next_back() else { return false };
        let (first, outer_first) = (call.nth(0), outer.first_argument);
        let is_passed_on = first.zip(outer_first).is_some_and(|(first, outer)| first.place.id() == outer.place.id());
        // Recursion on an unknown argument would take every branch at every level, and learn nothing.
        let walks_blind = first.is_some_and(|first| first.is_opaque() && first.library().is_none()) && !is_passed_on;
        // With every test decided, or on data that is known, it ends where the real one does.
        let walks_known_data = first
            .is_some_and(|first| first.is_sure() && (first.list().is_some() || first.is_record()))
            && !is_passed_on;
        let ends =
            (outer.guard == self.branches.guard || walks_known_data) && self.has_more_steps_than(limits::STEPS_ASIDE);
        walks_blind || depth >= if ends { limits::DECIDED_RECURSION } else { limits::RECURSION }
    }

    fn leave_out(&mut self, closure: &Closure<'a>, call: &Call<'a>) {
        let place = closure.scope.place(closure.function.span);
        let cause = call.place.because(Reason::Recursion);
        let is_blind = call.nth(0).is_some_and(|first| first.why().reason == Reason::Uncalled);
        let outer = self.stack.iter().find(|frame| std::ptr::eq(frame.closure.attributes, closure.attributes));
        let has_found_tools = outer.is_some_and(|outer| outer.logged < self.log.length());
        if !is_blind && (has_found_tools || place.file.has_mark_in(place.span)) {
            self.note_gap(call.place, Reason::Recursion);
        }
        if let Some(walked) = call.nth(0).filter(|first| first.is_record()) {
            self.may_set_any_field(walked, cause);
        }
    }

    /// A call has thrown for sure. If its caller would have gone on to define tools, that may be misjudged.
    pub(super) fn note_what_a_throw_skips(&mut self, call: Place<'a>) {
        let Some(caller) = self.stack.last().map(|frame| frame.closure.scope.place(frame.closure.function.span)) else {
            return;
        };
        let began_with_the_call = self.stack.last().is_some_and(|frame| frame.guard == self.branches.guard);
        if began_with_the_call
            && caller.holds(call)
            && caller.file.has_mark_in(Span { start: call.span.end, end: caller.span.end })
        {
            self.note_gap(call, Reason::Failure);
        }
    }

    /// Whether the code that is being followed is Python.
    pub(super) fn is_in_python(&self) -> bool {
        let file = self
            .stack
            .last()
            .map(|frame| frame.closure.scope.file)
            .or(self.modules.running.and_then(|module| module.file()));
        file.is_some_and(|file| file.language() == crate::syntax::Language::Python)
    }
}
