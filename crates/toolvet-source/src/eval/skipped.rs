//! The functions that do the program's own work, such as logging. They are called often, cost much and tell nothing.

use foldhash::HashMap;

use crate::eval::functions::Closure;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Kind, Value};
use crate::limits;

/// For each function, by its address: how often it has left the project, in calls that gave nothing known.
#[derive(Default)]
pub(super) struct SkippedFunctions(HashMap<usize, usize>);

fn address(closure: &Closure<'_>) -> usize {
    std::ptr::from_ref(closure.function).addr()
}

/// Whether nothing is lost if unseen code changes it.
fn is_disposable(argument: Value<'_>, call: &Call<'_>) -> bool {
    let is_container = |value: Value<'_>| value.list().is_some() || value.object().is_some();
    match argument.kind {
        Kind::Object(_) => {
            call.place.holds(argument.place) && !argument.fields().iter().any(|(_, field)| is_container(field.value))
        }
        Kind::List(_) | Kind::Function(_) | Kind::Class(_) | Kind::Module(_) => false,
        // Such as `tools.append`.
        Kind::Term(Term::Member(owner, _)) => !is_container(*owner),
        _ => true,
    }
}

impl SkippedFunctions {
    /// `result` is `None` if the call was given up.
    pub(super) fn note(&mut self, closure: &Closure<'_>, result: Option<Value<'_>>, unseen_calls: usize) {
        let tells_nothing = |result: Value<'_>| match result.kind {
            Kind::Text(_) => !result.is_sure(),
            _ => result.is_null() || (result.is_opaque() && !result.is_something()),
        };
        if unseen_calls >= limits::UNSEEN_CALLS_TO_SKIP && result.is_none_or(tells_nothing) {
            *self.0.entry(address(closure)).or_default() += unseen_calls;
        }
    }

    /// Whether the call need not be followed.
    pub(super) fn has(&self, closure: &Closure<'_>, call: &Call<'_>) -> bool {
        self.0.get(&address(closure)).is_some_and(|&unseen_calls| unseen_calls >= limits::UNSEEN_CALLS)
            && call.arguments().all(|argument| is_disposable(argument, call))
    }
}
