//! `new Promise((resolve) => …)`. A promise is kept as its value.

use foldhash::HashSet;

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::{Call, Term};
use crate::eval::value::{List, Place, Value};
use crate::text::whole_matches;

/// `resolve` is a method by this name, of a list of its calls. No method in source can have the name.
pub(super) const RESOLVE: &str = " resolve";

/// How often an executor's code uses its first parameter.
fn uses_of_resolve(executor: Value<'_>) -> Option<usize> {
    let closure = executor.function()?;
    let name = closure.scope.place(closure.function.parameters.first()?.target.span).written();
    whole_matches(closure.scope.place(closure.function.span).written(), name).count().checked_sub(1)
}

impl<'a> Evaluator<'a> {
    /// What the executor resolves the promise with. Code after an `await` runs only if it does resolve it.
    pub(super) fn promised(&mut self, executor: Value<'a>, place: Place<'a>) -> Value<'a> {
        let unknown = place.unknown_for(Reason::Library);
        let calls = self.list(Vec::new(), place);
        let resolve = self.term(Term::Member(calls, RESOLVE), place);
        self.perhaps(place.because(Reason::Library), |this| this.call_with(executor, &[resolve, unknown]));
        let calls = calls.items().unwrap_or_default();
        // A use that was not followed, such as one in an event's handler, may resolve it with anything.
        let followed: HashSet<_> = calls.iter().map(|call| call.place.id()).collect();
        if uses_of_resolve(executor) != Some(followed.len()) || self.exposure.reaches(resolve) {
            return unknown;
        }
        let result_of = |call: &Value<'a>| {
            call.assumed_present().items().and_then(|items| items.first().copied()).unwrap_or(unknown)
        };
        let cause = place.because(Reason::NotModelled);
        calls.iter().map(result_of).reduce(|first, later| self.either(first, later, cause)).unwrap_or(unknown)
    }

    pub(super) fn note_resolved(&mut self, calls: &'a List<'a>, call: &Call<'a>) -> Value<'a> {
        let noted = self.tuple(vec![call.nth(0).unwrap_or(call.place.nothing())], call.place);
        self.push(calls, vec![noted]);
        call.place.nothing()
    }
}
