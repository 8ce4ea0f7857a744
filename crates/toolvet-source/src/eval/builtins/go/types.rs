//! Go's types as values: zero values, generics and reflection.

use crate::eval::Evaluator;
use crate::eval::doubt::Cause;
use crate::eval::functions::Closure;
use crate::eval::scope::Scope;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Field, Kind, Object, Place, Value};
use crate::syntax::tree::{Expr, Form};

fn is_number_type(name: &str) -> bool {
    ["int", "float", "byte"].contains(&name.trim_start_matches('u').trim_end_matches(char::is_numeric))
}

impl<'a> Evaluator<'a> {
    pub(in crate::eval) fn zero_of(&mut self, declared: Value<'a>, place: Place<'a>) -> Value<'a> {
        match (declared.kind, declared.last_name()) {
            (Kind::Term(Term::Global(_)), "string") => self.made_text("", place),
            (Kind::Term(Term::Global(_)), "bool") => place.flag(false),
            (Kind::Term(Term::Global(_)), name) if is_number_type(name) => place.count(0),
            (Kind::Function(_), _) | (_, "*" | "[]" | "map" | "any" | "error") => place.value(Kind::Null),
            (Kind::Class(_) | Kind::Term(Term::Member(..)), _) => {
                self.object(Object { class: Some(declared), ..Object::default() }, place)
            }
            _ => declared.unknown_at(place),
        }
    }

    /// A field that a struct's literal left out. A struct within it is made now, so that writes to it last.
    pub(in crate::eval) fn zero_field(
        &mut self,
        owner: Value<'a>,
        name: &'a str,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let Some(class) = owner.instance_of() else { return Some(place.nothing()) };
        let attribute = class.own_attributes().find(|attribute| attribute.name == name)?;
        let declared = self.eval(attribute.annotation?, attribute.scope);
        let zero = self.zero_of(declared, place);
        // A library's type may be an interface, whose zero is nil.
        if declared.class().is_some()
            || (zero.object().is_some() && ["sync", "strings"].iter().any(|library| declared.is_from(library)))
        {
            owner.object()?.fields.borrow_mut().insert(name, Field::of(zero));
            return Some(zero);
        }
        Some(if zero.object().is_some() { place.nothing() } else { zero })
    }

    pub(in crate::eval) fn unknown_instance(&mut self, class: Value<'a>, cause: Cause<'a>) -> Value<'a> {
        let instance =
            self.object(Object { class: Some(class), openness: Some(cause).into(), ..Object::default() }, class.place);
        self.note_instance(instance);
        instance
    }

    /// The struct that a method belongs to.
    pub(in crate::eval) fn receiver_type(&mut self, method: &'a Closure<'a>) -> Option<Value<'a>> {
        let receiver =
            method.scope.place(method.function.head).written().split_once('(')?.1.split([')', '[']).next()?;
        let name = receiver.rsplit([' ', '*']).next()?;
        self.own(method.scope.of_module(), name).filter(|declared| declared.class().is_some())
    }

    /// The `ok` of `operand.(T)`.
    pub(in crate::eval) fn has_go_type(
        &mut self,
        operand: Value<'a>,
        declared: Value<'a>,
        place: Place<'a>,
    ) -> Value<'a> {
        let declared = declared.type_argument().filter(|_| declared.last_name() == "*").unwrap_or(declared);
        let holds = match (operand.kind, declared.last_name()) {
            (Kind::Null | Kind::Undefined, _) => Some(false),
            (Kind::Unknown | Kind::Term(_), _) | (_, "any") => None,
            _ if declared.class().is_some() => {
                Some(operand.object().and_then(|object| object.class?.address()) == declared.address())
            }
            (Kind::Text(_), "string") | (Kind::Bool(_), "bool") => Some(true),
            (_, "string" | "bool") => Some(false),
            (_, "map") if !operand.is_record() => Some(false),
            (_, "map")
                if operand.place.written().starts_with(declared.place.written())
                    || operand.place.written().starts_with("make(") =>
            {
                Some(true)
            }
            _ => None,
        };
        holds.map_or(operand.unknown_at(place), |holds| place.flag(holds).after(operand))
    }

    /// The type of a function's parameter. A negative index counts from the end.
    pub(crate) fn parameter_type(&mut self, function: Value<'a>, index: isize) -> Option<Value<'a>> {
        let closure = function.function()?;
        let parameters = &closure.function.parameters;
        let parameter = parameters.get(usize::try_from(index).ok().or(parameters.len().checked_add_signed(index))?)?;
        Some(self.eval(parameter.annotation.as_ref()?, closure.scope))
    }

    pub(crate) fn result_types(&mut self, function: Value<'a>) -> Vec<Value<'a>> {
        let declared =
            function.function().and_then(|closure| Some(self.eval(closure.function.returns.as_ref()?, closure.scope)));
        declared.and_then(Value::items).unwrap_or_default()
    }

    /// Gives a generic function's types the meanings that the functions among its arguments show.
    pub(in crate::eval) fn infer_types(&mut self, closure: &'a Closure<'a>, call: &Call<'a>, scope: &'a Scope<'a>) {
        for name in closure.function.type_parameters.iter().filter(|name| !closure.scope.has(name)) {
            let parameters = closure.function.parameters.iter().zip(&call.positional);
            let mut given =
                parameters.filter_map(|(parameter, &argument)| Some((parameter.annotation.as_ref()?, argument)));
            let meaning =
                given.find_map(|(declared, argument)| self.meaning_of(name, declared, argument, closure.scope));
            self.declare(scope, name, meaning.unwrap_or(call.place.unknown()));
        }
    }

    /// What the type `name` must be, for the argument to have the declared type.
    fn meaning_of(
        &mut self,
        name: &str,
        declared: &'a Expr,
        argument: Value<'a>,
        scope: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        match &declared.kind {
            Form::Name(own) if &**own == name => argument.object()?.class,
            Form::Function(signature) => {
                let mut parameters = signature.parameters.iter().map(|parameter| parameter.annotation.as_ref());
                let index = parameters.position(|declared| declared.and_then(Expr::name) == Some(name))?;
                self.parameter_type(argument, index as isize)
            }
            Form::Index(generic, types) => {
                let position = types.iter().position(|own| own.name() == Some(name))?;
                let Some(named) = self.eval(generic, scope).function() else {
                    // A library's type for handlers takes the type of the input first, which is the last parameter.
                    return (position == 0).then(|| self.parameter_type(argument, -1))?;
                };
                let own_name = named.function.type_parameters.get(position)?;
                let mut parameters = named.function.parameters.iter().map(|parameter| parameter.annotation.as_ref());
                let index = parameters.position(|declared| declared.and_then(Expr::name) == Some(own_name))?;
                self.parameter_type(argument, index as isize)
            }
            _ => None,
        }
    }

    pub(super) fn go_reflection(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let reflected = match name {
            "reflect.TypeOf" | "reflect.ValueOf" => {
                call.nth(0).filter(|first| first.function().is_some()).or_else(|| call.nth(0)?.object()?.class)?
            }
            "reflect.TypeFor" => call.callee.type_argument()?,
            _ => return None,
        };
        Some(self.term(Term::Reflected(reflected), call.place))
    }

    pub(super) fn method_of_reflected(&mut self, reflected: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let inner = match call.name() {
            "Type" => reflected,
            "In" => self.parameter_type(reflected, call.nth(0)?.number()? as isize)?,
            "Elem" => reflected.type_argument().unwrap_or(reflected),
            "Kind" => {
                let kind = [("Func", reflected.function().is_some()), ("Struct", reflected.class().is_some())]
                    .into_iter()
                    .find(|(_, holds)| *holds)?
                    .0;
                return Some(self.made_text(kind, call.place));
            }
            _ => return None,
        };
        Some(self.term(Term::Reflected(inner), call.place))
    }

    /// `reflect.Struct` and its kin are kept as their names.
    pub(in crate::eval) fn go_member(
        &mut self,
        owner: Value<'a>,
        name: &'a str,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        const KINDS: [&str; 8] = ["Array", "Func", "Interface", "Map", "Pointer", "Ptr", "Slice", "Struct"];
        (matches!(owner.term(), Some(Term::Import("reflect"))) && KINDS.contains(&name))
            .then(|| self.made_text(name, place))
    }
}
