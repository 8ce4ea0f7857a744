//! Functions as values: their attributes, their receivers and Python's decorators.

use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Reason};
use crate::eval::scope::{Scope, ScopeKind};
use crate::eval::term::Call;
use crate::eval::value::{Field, Kind, Object, Place, Value};
use crate::syntax::Language;
use crate::syntax::tree;

/// The attribute that holds the decorator of a library which has wrapped the function. No attribute in source can have this name.
const LIBRARY_DECORATOR: &str = " decorator";

#[derive(Clone, Copy)]
pub(crate) struct Closure<'a> {
    pub(crate) function: &'a tree::Function,
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) this: Option<Value<'a>>,
    /// Whether JavaScript's `bind` has settled `this`.
    is_bound_permanently: bool,
    /// What code has set on it, such as `__doc__`.
    pub(crate) attributes: &'a Object<'a>,
    /// One for each parameter of a Python function.
    pub(crate) declared: &'a [Declared<'a>],
}

/// What Python works out of a parameter when its function is defined.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    /// `None` also where annotations are only worked out later.
    pub(crate) annotation: Option<Value<'a>>,
    pub(crate) default: Option<Value<'a>>,
}

impl<'a> Closure<'a> {
    pub(crate) fn attribute(&self, name: &str) -> Option<Value<'a>> {
        self.scope.place(self.function.span).value(Kind::Object(self.attributes)).field(name)
    }

    pub(super) fn is_method(&self) -> bool {
        self.scope.kind == ScopeKind::Class
    }

    pub(super) fn receiver(&self) -> Option<usize> {
        self.this?.address()
    }

    /// The address of the function that it wraps, if it differs from that in nothing but its body.
    pub(super) fn only_wraps(&self) -> Option<usize> {
        self.attribute("__wrapped__").filter(|_| self.attribute("__signature__").is_none())?.address()
    }

    pub(crate) fn wrapped_by_library(&self) -> Option<Cause<'a>> {
        Some(self.attribute(LIBRARY_DECORATOR)?.place.because(Reason::Library))
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn closure(
        &mut self,
        function: &'a tree::Function,
        scope: &'a Scope<'a>,
        place: Place<'a>,
    ) -> Value<'a> {
        let mut declared = Vec::new();
        if scope.language() == Language::Python {
            let is_deferred = scope.file.layout.defers_annotations;
            for parameter in &function.parameters {
                let annotation =
                    parameter.annotation.as_ref().filter(|_| !is_deferred).map(|expr| self.eval(expr, scope));
                declared.push(Declared {
                    annotation,
                    default: parameter.default.as_ref().map(|expr| self.eval(expr, scope)),
                });
            }
        }
        let closure = Closure {
            function,
            scope,
            this: None,
            is_bound_permanently: false,
            attributes: self.allocate(Object::default()),
            declared: self.heap.declared.alloc_extend(declared),
        };
        let value = place.value(Kind::Function(self.heap.closures.alloc(closure)));
        self.explore_later(value);
        value
    }

    pub(crate) fn bound(&mut self, member: Value<'a>, this: Value<'a>) -> Value<'a> {
        let can_bind = |closure: &&Closure<'a>| match closure.scope.language() {
            Language::JavaScript => {
                !closure.is_bound_permanently && closure.function.role != tree::FunctionRole::Unbound
            }
            _ => closure.this.is_none(),
        };
        let Some(closure) = member.function().filter(can_bind) else { return member };
        Value {
            kind: Kind::Function(self.heap.closures.alloc(Closure { this: Some(this.assumed_present()), ..*closure })),
            ..member
        }
    }

    pub(super) fn bound_permanently(&mut self, function: Value<'a>, this: Value<'a>) -> Value<'a> {
        let Some(closure) = self.bound(function, this).function() else { return function };
        Value {
            kind: Kind::Function(self.heap.closures.alloc(Closure { is_bound_permanently: true, ..*closure })),
            ..function
        }
    }

    /// A generic Go function, with the types that stand in its brackets.
    pub(super) fn with_types(
        &mut self,
        closure: &'a Closure<'a>,
        types: &[Value<'a>],
        generic: Value<'a>,
    ) -> Value<'a> {
        let scope = self.inner(closure.scope, ScopeKind::Block);
        for (name, &given) in closure.function.type_parameters.iter().zip(types) {
            self.declare(scope, name, given);
        }
        Value { kind: Kind::Function(self.heap.closures.alloc(Closure { scope, ..*closure })), ..generic }
    }

    pub(super) fn member_of_function(
        &mut self,
        closure: &'a Closure<'a>,
        name: &'a str,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let set = closure.attribute(name);
        let function = closure.function;
        let is_python = closure.scope.language() == Language::Python;
        let own = match (name, &function.name) {
            _ if set.is_some_and(|set| set.certainty != crate::eval::doubt::Certainty::OrNothing) => return set,
            ("__doc__", _) => {
                Some(function.docstring.as_ref().map_or(place.nothing(), |text| self.eval(text, closure.scope)))
            }
            ("__name__", Some((name, span))) => Some(self.made_text(&**name, closure.scope.place(*span))),
            ("name", Some((name, span))) if !is_python => Some(self.made_text(&**name, closure.scope.place(*span))),
            ("__name__", None) => Some(self.made_text("<lambda>", closure.scope.place(function.span))),
            ("name" | "length", _) if !is_python => Some(place.unknown()),
            ("__annotations__", _) => {
                let annotations = self.annotations_of(closure, place);
                self.write_field(closure.attributes, name, Some(Field::of(annotations)));
                return Some(annotations);
            }
            ("__func__", _) => {
                Some(place.value(Kind::Function(self.heap.closures.alloc(Closure { this: None, ..*closure }))))
            }
            _ => closure.wrapped_by_library().map(|cause| cause.unknown_at(place)),
        };
        match set.zip(own) {
            Some((set, own)) => Some(self.either(set.assumed_not_null(), own, set.why())),
            None => set.or(own),
        }
    }

    /// A library's decorator is taken to keep the function's name, docstring and signature, as nearly all do.
    pub(super) fn decorate(&mut self, decorator: Value<'a>, value: Value<'a>, place: Place<'a>) -> Value<'a> {
        let call = Call::new(decorator, vec![value], place);
        if !decorator.is_opaque() {
            return self.call(call);
        }
        if let Some(result) = self.built_in(&call).or_else(|| self.show_call(call).1) {
            return result;
        }
        let is_of_the_language = decorator.library().is_none_or(|library| {
            ["abc", "contextlib", "dataclasses", "enum", "functools", "typing"].contains(&library)
        }) && decorator.why().reason != Reason::Uncalled;
        if decorator.library().is_some_and(self.hooks.knows_library) {
            self.leave_to_library(value);
        } else if !is_of_the_language {
            self.expose(value);
            if let Some(closure) = value.function() {
                self.write_field(closure.attributes, LIBRARY_DECORATOR, Some(Field::of(Value { place, ..decorator })));
            }
        }
        value
    }

    /// `functools.wraps(wrapped)(wrapper)`.
    pub(super) fn wrap(&mut self, wrapper: Value<'a>, wrapped: Value<'a>, place: Place<'a>) -> Value<'a> {
        let own = wrapped.function().map(|closure| closure.attributes.fields.clone().into_inner()).unwrap_or_default();
        for (name, field) in own {
            self.set_member(wrapper, name, place, field.value);
        }
        for name in ["__name__", "__doc__"] {
            let value = self.member(wrapped, name, place);
            self.set_member(wrapper, name, place, value);
        }
        self.set_member(wrapper, "__wrapped__", place, wrapped);
        wrapper
    }
}
