//! Which calls are followed while symbols are watched.

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::functions::Closure;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Kind, Value};
use crate::limits;
use crate::syntax::tree::Collection;

impl Value<'_> {
    /// Whether it is worked out from what the client sent.
    pub(crate) fn comes_from_request(self) -> bool {
        self.comes_from_request_within(4)
    }

    fn comes_from_request_within(self, levels: usize) -> bool {
        let through_a_call = |term: &Term<'_>| matches!(term, Term::Call(call) if call.arguments().any(|given| given.comes_from_request_within(levels - 1)));
        (self.is_opaque() || !self.is_sure())
            && (self.why().reason == Reason::Request || (levels > 0 && self.steps().take(4).any(through_a_call)))
    }
}

impl<'a> Evaluator<'a> {
    /// `None` for a call that goes on as it would if nothing were watched.
    pub(in crate::eval) fn watched_call(&mut self, call: &Call<'a>) -> Option<Value<'a>> {
        self.watch.as_ref()?;
        if let Some(closure) = call.callee.function() {
            return Some(self.follow_watched(closure, call));
        }
        if let Some(result) = (self.hooks.on_watched_call)(self, call) {
            return Some(result);
        }
        let has_key = call.nth(0).and_then(Value::sure_text).is_some();
        match (call.name(), call.receiver()) {
            ("get" | "pop" | "hasOwnProperty", Some(owner)) if owner.is_record() && has_key => {
                call.arguments().for_each(|argument| self.note_use(argument));
            }
            ("isinstance" | "isArray", _) => call.arguments().for_each(|argument| self.note_test(argument)),
            ("locals" | "vars" | "eval" | "exec", None) => self.watch.as_mut()?.note_all_possible(),
            _ => self.note_handed_over(call),
        }
        None
    }

    fn note_handed_over(&mut self, call: &Call<'a>) {
        for given in call.arguments().chain(call.receiver()).chain([call.callee]) {
            self.note_use(given);
        }
    }

    fn follow_watched(&mut self, closure: &'a Closure<'a>, call: &Call<'a>) -> Value<'a> {
        let Some(watch) = &self.watch else { return call.place.unknown() };
        let given = || call.arguments().chain(closure.this);
        let has_any = given().any(|given| watch.carries(given) || self.is_absent_argument(given));
        // A function that was made during the call may see symbols without being given them.
        let is_on_the_way = closure.scope.born >= watch.born
            || self.stack.is_empty()
            || given().any(|given| {
                given.list().is_none_or(|list| list.collection == Collection::Tuple)
                    && !given.is_opaque()
                    && watch.carries(given)
            });
        // Another function may be the one that is called, or a library's wrapper may see the arguments first.
        if !call.callee.is_sure() || closure.wrapped_by_library().is_some() {
            self.note_handed_over(call);
        }
        let result = match (is_on_the_way, has_any) {
            (true, _) => self.within_most(|this| this.invoke(closure, call)),
            (false, true) => self.within_part(limits::STEPS_FOR_AN_ARGUMENT, |this| this.invoke(closure, call)),
            (false, false) => self.follow_briefly(closure, call),
        };
        if result.is_some_and(|result| result.is_opaque() && result.why().reason == Reason::Recursion) {
            self.note_handed_over(call);
        }
        result.unwrap_or_else(|| self.give_up_watched(closure, call))
    }

    /// The function's parameters hold what it was given, so its mentions of those show what it may use.
    fn give_up_watched(&mut self, closure: &'a Closure<'a>, call: &Call<'a>) -> Value<'a> {
        let uses = self.use_count();
        let result = self.give_up(closure, call);
        if let Some(watch) = &mut self.watch {
            watch.uses.truncate(uses);
            watch.has_gaps = true;
            watch.is_cut_short |= self.stack.is_empty();
            watch.holders.cut_short.insert(closure.scope.place(closure.function.span).id());
        }
        result
    }

    /// A call that is given no symbol may still make the handler's client, its error or its result.
    fn follow_briefly(&mut self, closure: &'a Closure<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let address = std::ptr::from_ref(closure.function).addr();
        if self.long_functions.contains(&address) {
            return None;
        }
        let had_steps = self.has_more_steps_than(limits::STEPS_BESIDE_A_WATCH);
        let result = self.within_part(limits::STEPS_BESIDE_A_WATCH, |this| this.invoke(closure, call));
        self.long_functions.extend((result.is_none() && had_steps).then_some(address));
        // With no arguments, it can only have failed on the program's state, which may be another by now.
        let is_spurious = call.arguments().next().is_none() && self.branches.unwinding.take().is_some();
        result.filter(|_| !is_spurious)
    }

    pub(in crate::eval) fn note_library_call(&mut self, result: Value<'a>) {
        if let (Some(watch), Kind::Term(Term::Call(call))) = (&mut self.watch, result.kind) {
            watch.library_calls.push(call);
        }
    }
}
