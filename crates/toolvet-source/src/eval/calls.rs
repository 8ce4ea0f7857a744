//! Calls.

use crate::eval::Evaluator;
use crate::eval::branches::Unwinding;
use crate::eval::doubt::{Certainty, Presence, Reason};
use crate::eval::explore::body_of;
use crate::eval::flow::{Exit, Flow};
use crate::eval::functions::Closure;
use crate::eval::patterns::Binding;
use crate::eval::scope::{Scope, ScopeKind, Variable};
use crate::eval::skipped::SkippedFunctions;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Kind, Object, Place, Value};
use crate::syntax::Language;
use crate::syntax::tree::{Expr, Form, FunctionRole, Items, Key, Special, Takes};

const LONGEST_CHAIN: usize = 24;

impl<'a> Evaluator<'a> {
    pub(super) fn eval_call(
        &mut self,
        callee: &'a Expr,
        arguments: &'a Items,
        scope: &'a Scope<'a>,
        place: Place<'a>,
    ) -> Value<'a> {
        let callee_place = scope.place(callee.span);
        let callee = match &callee.kind {
            Form::Member(owner, name) => {
                let owner = self.eval_moved(owner, scope);
                if owner.is_null() && callee_place.written().contains("?.") {
                    return place.nothing().after(owner);
                }
                self.method(owner, name, callee_place)
            }
            Form::Name(name) if &**name == "super" && scope.language() == Language::Python => {
                return self.look_up(scope, "super", place);
            }
            _ => self.eval(callee, scope),
        };
        let (positional, _) = self.positional(&arguments.list, scope);
        let mut call = Call { end: arguments.end, ..Call::new(callee, positional, place) };
        for item in &arguments.list {
            match &item.key {
                Key::Name(name, span) => {
                    let field = crate::eval::value::Field {
                        key_place: scope.place(*span),
                        value: self.eval_moved(&item.value, scope),
                    };
                    call.named.insert(name, field);
                }
                Key::SpreadNamed => {
                    let spread = self.eval_moved(&item.value, scope);
                    self.note_part_taken(spread);
                    call.named.extend(spread.fields());
                    call.openness = call.openness.or(spread.openness());
                }
                _ => {}
            }
        }
        if scope.language() == Language::Go {
            return self.call_with_pointers(call, arguments, scope);
        }
        if matches!(callee.term(), Some(Term::Global("exec" | "eval"))) {
            self.doubt_all_variables(scope, place);
        }
        self.call(call)
    }

    /// What `owner.name(…)` calls. A member that it lacks may be a built-in method.
    pub(crate) fn method(&mut self, owner: Value<'a>, name: &'a str, place: Place<'a>) -> Value<'a> {
        self.note_part_taken_at(owner, place);
        let found = self
            .find_member(owner.assumed_not_null(), name, place)
            .filter(|found| !matches!(found.kind, Kind::Undefined));
        let method = found.unwrap_or_else(|| self.term(Term::Member(owner.assumed_not_null(), name), place));
        method.or_nothing(
            owner.doubt().filter(|_| owner.certainty == Certainty::OrNothing && place.written().contains("?.")),
        )
    }

    /// A Go function may assign through a pointer to a number or a text, which has no address here.
    fn call_with_pointers(&mut self, call: Call<'a>, arguments: &'a Items, scope: &'a Scope<'a>) -> Value<'a> {
        let pointed_at = |item: &'a crate::syntax::tree::Item| match &item.value.kind {
            Form::Special(Special::AddressOf, operands) => operands.first(),
            _ => None,
        };
        let targets: Vec<_> = arguments
            .list
            .iter()
            .zip(call.positional.clone())
            .filter_map(|(item, old)| Some((pointed_at(item)?, old)))
            .collect();
        let place = call.place;
        if let [(target, old)] = targets[..]
            && self.watch.is_some()
            && let Some(decoded) = (self.hooks.decoded_into)(self, &call, old)
        {
            self.bind(target, decoded, scope, Binding::Assign);
            return place.value(Kind::Null);
        }
        if let [(target, old)] = targets[..]
            && let Some(decoded) = self.unmarshalled(&call, old)
        {
            self.bind(target, decoded, scope, Binding::Assign);
            return place.value(Kind::Null);
        }
        let reason = if call.callee.library().is_some_and(|library| library.contains("flag")) {
            Reason::Setting
        } else {
            Reason::Escaped
        };
        let result = self.call(call);
        for (target, old) in targets.into_iter().filter(|(_, old)| old.address().is_none()) {
            self.bind(target, Value { place: old.place, ..place.unknown_for(reason) }, scope, Binding::Assign);
        }
        result
    }

    fn doubt_all_variables(&mut self, scope: &'a Scope<'a>, place: Place<'a>) {
        // Code that a function builds when it runs is taken to keep to that function.
        for scope in scope.outward().filter(|outer| outer.parent.is_some() || scope.of_function().parent.is_none()) {
            self.doubt_variables(scope, scope.names(), place.because(Reason::NotModelled));
        }
    }

    pub(crate) fn call_with(&mut self, callee: Value<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        self.call(Call::new(callee, arguments.to_vec(), callee.place))
    }

    pub(crate) fn call(&mut self, call: Call<'a>) -> Value<'a> {
        let (callee, place) = (call.callee, call.place);
        if self.is_unwinding() {
            return place.unknown();
        }
        let is_optional = callee.certainty == Certainty::OrNothing && place.written().contains("?.");
        let is_own = callee.function().is_some() || callee.class().is_some();
        let doubt = callee.doubt().filter(|_| is_optional || (is_own && callee.certainty == Certainty::Likely));
        let result = self.deeper(|this| {
            this.run_under(doubt, |this| this.dispatch(Call { callee: callee.assumed_not_null(), ..call }))
        });
        match result {
            Some(result) if is_optional => result.or_nothing(doubt),
            Some(result) => result.doubted(doubt),
            None => place.unknown_for(if self.has_steps() { Reason::Failure } else { Reason::Limit }),
        }
    }

    fn dispatch(&mut self, call: Call<'a>) -> Value<'a> {
        if let Some(result) = self.watched_call(&call) {
            return result;
        }
        match call.callee.kind {
            Kind::Function(closure) => self.invoke_within_limits(closure, &call),
            Kind::Class(class) => self.instantiate(class, &call),
            Kind::Term(Term::Super(instance, class)) => self.construct_base(*instance, class, &call),
            Kind::Object(_) if let Some(method) = self.inherited_member(call.callee, "__call__", call.place) => {
                self.call(call.to(method))
            }
            _ => self.built_in(&call).unwrap_or_else(|| self.call_library(call)),
        }
    }

    pub(super) fn call_library(&mut self, call: Call<'a>) -> Value<'a> {
        let (result, known) = self.show_call(call);
        known.unwrap_or_else(|| {
            self.note_library_call(result);
            result.call().inspect(|call| self.call_unseen(call));
            // A long chain of calls says no more than its first links, unless a schema is being built.
            let is_long =
                result.steps().nth(LONGEST_CHAIN).is_some() && !result.library().is_some_and(self.hooks.knows_library);
            if is_long { result.unknown_at(result.place) } else { result }
        })
    }

    /// The term for the call's result, and what the hooks make of it.
    pub(super) fn show_call(&mut self, call: Call<'a>) -> (Value<'a>, Option<Value<'a>>) {
        let is_constructor = match call.place.language() {
            Language::Go => call.name().starts_with("New"),
            _ => call.name().starts_with(char::is_uppercase),
        };
        let is_builder = call.callee.is_from("zod") || call.callee.dotted_name().is_some();
        let makes_something =
            is_constructor || (is_builder && call.callee.library().is_some_and(self.hooks.knows_library));
        let place = call.place;
        let result = self.term(Term::Call(Call { makes_something, ..call }), place);
        (result, result.call().and_then(|call| (self.hooks.on_call)(self, call, result)))
    }

    fn invoke_within_limits(&mut self, closure: &'a Closure<'a>, call: &Call<'a>) -> Value<'a> {
        (self.hooks.on_own_call)(self, call);
        let is_request = call.openness.is_some_and(|cause| cause.reason == Reason::Request);
        if is_request {
            // A wrapper that told nothing around other handlers may now carry the list of tools.
            self.skipped = SkippedFunctions::default();
        }
        let own_name = closure.function.name.as_ref().map(|(name, _)| &**name);
        let body = body_of(call.callee);
        let leads_to_tools = is_request || self.leads_to_marks(body, own_name);
        let before = (self.unseen_calls_so_far(), self.log.length());
        let is_followed = leads_to_tools || !self.skipped.has(closure, call);
        let result = is_followed.then(|| self.within_call(leads_to_tools, |this| this.invoke(closure, call))).flatten();
        if !leads_to_tools && self.log.length() == before.1 {
            self.skipped.note(closure, result, self.unseen_calls_so_far() - before.0);
        }
        result.unwrap_or_else(|| self.give_up(closure, call))
    }

    pub(super) fn give_up(&mut self, closure: &'a Closure<'a>, call: &Call<'a>) -> Value<'a> {
        let cause = call.place.because(Reason::Limit);
        call.arguments().for_each(|argument| self.escape(argument, cause));
        closure.this.and_then(Value::object).inspect(|receiver| receiver.open(cause));
        cause.unknown_at(call.place)
    }

    pub(super) fn invoke(&mut self, closure: &'a Closure<'a>, call: &Call<'a>) -> Value<'a> {
        let function = closure.function;
        // Go's `Handler(f)` only converts its argument.
        if function.body.is_empty() && function.head == function.span && call.place.language() == Language::Go {
            return call.nth(0).unwrap_or(call.place.unknown());
        }
        let scope = self.inner(closure.scope, ScopeKind::Function);
        let yielded = function.is_generator.then(|| self.list(Vec::new(), call.place));
        let flow = self.in_frame(closure, call, yielded, |this| {
            this.note_followed(closure);
            this.bind_arguments(closure, call, scope);
            this.run(&function.body, scope)
        });
        let Some(flow) = flow else { return call.place.unknown_for(Reason::Recursion) };
        match self.branches.unwinding {
            Some(Unwinding::Failure(results)) => {
                self.branches.unwinding = None;
                results
            }
            Some(Unwinding::Throw) => {
                self.note_what_a_throw_skips(call.place);
                call.place.unknown_for(Reason::Failure)
            }
            None if !self.has_steps() => call.place.unknown_for(Reason::Limit),
            None => yielded.unwrap_or_else(|| self.result_of(flow, call.place)),
        }
    }

    fn result_of(&mut self, flow: Flow<'a>, place: Place<'a>) -> Value<'a> {
        let returned =
            flow.exits.iter().filter_map(|exit| if let Exit::Return(value) = exit { Some(*value) } else { None });
        let cause = flow.cause.unwrap_or(place.because(Reason::NotModelled));
        let results = returned.chain(flow.goes_on.then(|| place.nothing()));
        results.reduce(|likely, other| self.either(likely, other, cause)).unwrap_or(cause.unknown_at(place))
    }

    /// A generator is followed to its end at once, and gives a list. `None` outside one.
    pub(super) fn yielded(&mut self, items: Vec<Value<'a>>, place: Place<'a>) -> Option<Value<'a>> {
        self.push(self.stack.last()?.yielded?.list()?, items);
        Some(place.unknown())
    }

    fn bind_arguments(&mut self, closure: &'a Closure<'a>, call: &Call<'a>, scope: &'a Scope<'a>) {
        let function = closure.function;
        let language = scope.language();
        let mut positional = call.positional.clone();
        match language {
            Language::Python => positional.splice(..0, closure.this).for_each(drop),
            Language::JavaScript
                if function.role != FunctionRole::Unbound
                    && function.parameters.len() < positional.len().max(1)
                    && scope.place(function.span).written().contains("arguments") =>
            {
                let all = self.list(
                    positional.iter().copied().chain(call.openness.map(|cause| cause.many())).collect(),
                    call.place,
                );
                self.note_use(all);
                scope.define("arguments", Variable::Set(all));
            }
            _ => self.infer_types(closure, call, scope),
        }
        if let Some(this) = if language == Language::Python {
            positional.first().copied().filter(|_| closure.is_method())
        } else {
            closure.this
        } {
            let name =
                function.receiver.as_deref().unwrap_or(if language == Language::Python { " self" } else { "this" });
            self.note_held(scope, name, this);
            scope.define(name, Variable::Set(this));
        }
        let mut positional = positional.into_iter();
        let mut named = call.named.clone();
        // A library that wraps the function may pass other arguments than it was given.
        let mut openness = call.openness.or(closure.wrapped_by_library());
        for (index, parameter) in function.parameters.iter().enumerate() {
            let place = scope.place(parameter.target.span);
            let name = parameter.target.name().unwrap_or_default();
            let given = match parameter.takes {
                Takes::One => match positional.next() {
                    Some(spread) if spread.presence != Presence::Sure => {
                        positional.by_ref().chain([spread]).for_each(|lost| self.expose(lost));
                        openness = Some(spread.why());
                        None
                    }
                    next => next.or_else(|| Some(named.shift_remove(name)?.value)),
                },
                Takes::TheRest => {
                    let more = openness.filter(|_| call.named.is_empty()).map(|cause| cause.many());
                    Some(self.list(positional.by_ref().chain(more).collect(), place))
                }
                Takes::TheNamedRest => {
                    let fields = std::mem::take(&mut named).into();
                    Some(self.object(Object { fields, openness: openness.into(), ..Object::default() }, place))
                }
            };
            let unknown = |this: &mut Self, cause: crate::eval::doubt::Cause<'a>| match cause.reason {
                Reason::Uncalled => this.term(Term::Parameter(name), place),
                _ => cause.unknown_at(place),
            };
            let python_default = closure.declared.get(index).and_then(|declared| declared.default);
            let value = match (given, &parameter.default, openness) {
                (Some(given), ..) if let Some((cause, default)) = given.absence().zip(python_default) => {
                    self.either(given.assumed_present(), default, cause)
                }
                (Some(given), Some(default), _) if language == Language::JavaScript => {
                    self.or_default(given, default, scope)
                }
                (Some(given), ..) => given.assumed_present(),
                (None, Some(default), _) => {
                    let default = python_default.unwrap_or_else(|| self.eval(default, scope));
                    openness
                        .filter(|_| default.is_null())
                        .map_or(default.doubted(openness), |cause| unknown(self, cause))
                }
                (None, None, Some(cause)) => unknown(self, cause),
                (None, None, None) if language == Language::JavaScript => place.nothing(),
                (None, None, None) => {
                    self.note_missing_argument(name, call);
                    place.unknown()
                }
            };
            self.bind(&parameter.target, value, scope, Binding::Declare);
        }
    }
}
