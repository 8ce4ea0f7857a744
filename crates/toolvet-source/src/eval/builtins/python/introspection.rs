//! What Python code asks about its own functions, classes and modules.

use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Reason};
use crate::eval::functions::Closure;
use crate::eval::term::{Call, Term};
use crate::eval::texts::cleaned;
use crate::eval::value::{Field, Fields, Kind, Object, Place, Value};
use crate::limits;
use crate::syntax::tree::{FunctionRole, Takes};

/// A parameter as `inspect.signature` shows it. A key's place is that of the expression which gave its value.
#[derive(Clone, Copy)]
pub(crate) struct Parameter<'a> {
    pub(crate) name: &'a str,
    pub(crate) place: Place<'a>,
    pub(crate) annotation: Option<Field<'a>>,
    pub(crate) default: Option<Field<'a>>,
    pub(crate) takes: Takes,
    /// Why the function may lack it.
    pub(crate) absence: Option<Cause<'a>>,
}

pub(crate) struct Signature<'a> {
    pub(crate) parameters: Vec<Parameter<'a>>,
    /// Why there may be more.
    pub(crate) openness: Option<Cause<'a>>,
    /// The function whose source it is, under any wrappers.
    pub(crate) closure: &'a Closure<'a>,
}

const KINDS: [(&str, Takes); 3] =
    [("POSITIONAL_OR_KEYWORD", Takes::One), ("VAR_POSITIONAL", Takes::TheRest), ("VAR_KEYWORD", Takes::TheNamedRest)];

fn is_empty_marker(value: Value<'_>) -> bool {
    matches!(value.last_name(), "empty" | "_empty")
}

impl<'a> Evaluator<'a> {
    pub(super) fn python_introspection(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        let is_kind = |holds: fn(Value<'a>) -> bool| {
            first
                .filter(|first| !first.is_opaque())
                .map(|first| place.flag(holds(first)).after(first.assumed_not_null()))
        };
        Some(match name {
            "getattr" => self.attribute_or(first?, call.nth(1)?, call.nth(2), place),
            "hasattr" => self.has_member(first?, call.nth(1)?, place),
            "setattr" | "object.__setattr__" => {
                match call.nth(1)?.sure_text() {
                    Some(name) => self.set_member(first?, name, place, call.nth(2)?),
                    None => self.set_item(first?, call.nth(1)?.unknown_at(place), call.nth(2)?),
                }
                place.nothing()
            }
            "isinstance" | "issubclass" => {
                let asked = match name {
                    "issubclass" => self.record(Some(first.filter(|first| first.class().is_some())?), [], place),
                    _ => first?,
                };
                let classes = alternatives(call.nth(1)?);
                self.any(classes, place, |this, class| this.is_instance(asked, class))
            }
            "type" if call.positional.len() == 1 => first?.object()?.class?,
            "callable" => is_kind(|value| {
                value.function().is_some()
                    || value.class().is_some()
                    || value.instance_of().is_some_and(|class| class.has_method("__call__"))
            })?,
            "inspect.isclass" => is_kind(|value| value.class().is_some())?,
            "inspect.ismodule" => is_kind(|value| matches!(value.kind, Kind::Module(_)))?,
            "inspect.isfunction" => is_kind(|value| value.function().is_some_and(|closure| closure.this.is_none()))?,
            "inspect.isroutine" => is_kind(|value| value.function().is_some())?,
            "inspect.ismethod" => is_kind(|value| value.function().is_some_and(|closure| closure.this.is_some()))?,
            "inspect.iscoroutinefunction" | "asyncio.iscoroutinefunction" => {
                is_kind(|value| value.function().is_some_and(|closure| closure.function.is_async))?
            }
            "inspect.getdoc" => {
                let docstring = self.member(first?, "__doc__", place);
                if docstring.is_null() { docstring } else { self.reworded(docstring, cleaned) }
            }
            "globals" => place.value(Kind::Module(self.module_of(place.file))),
            "vars" => self.merged(&[first?], place),
            "dir" | "inspect.getmembers" => self.members_listed(first?, call.nth(1), name == "dir", place)?,
            "typing.get_type_hints" if call.named("include_extras").is_some() => {
                let annotations =
                    self.member(first.filter(|first| first.function().is_some())?, "__annotations__", place);
                self.shallow_copy(annotations)
            }
            "inspect.signature" => {
                let signature = self.signature_of(first?)?;
                self.signature_value(&signature, call)
            }
            "inspect.Signature" | "inspect.Parameter" => {
                let blank = self.record(Some(call.callee), [], place);
                self.replaced_in_signature(blank, call)
            }
            _ => return None,
        })
    }

    fn attribute_or(
        &mut self,
        owner: Value<'a>,
        name: Value<'a>,
        default: Option<Value<'a>>,
        place: Place<'a>,
    ) -> Value<'a> {
        let Some(known) = name.sure_text() else {
            self.expose(owner);
            return name.unknown_at(place);
        };
        match (self.find_member(owner.assumed_not_null(), known, place), default) {
            (_, Some(default)) if owner.is_null() => default.after(owner),
            (Some(found), Some(default)) if found.certainty == crate::eval::doubt::Certainty::OrNothing => {
                self.either(found.assumed_not_null(), default, found.why())
            }
            (Some(found), _) => found,
            (None, default) => default.unwrap_or(place.unknown()).after(owner),
        }
    }

    /// The names of the members in order, or with `only_names` false, those that pass the test with their values.
    fn members_listed(
        &mut self,
        owner: Value<'a>,
        test: Option<Value<'a>>,
        only_names: bool,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let class = owner.class().or(owner.instance_of()).filter(|class| class.foreign_bases().next().is_none());
        let mut names: Vec<&str> = self.fields_of(owner).into_iter().map(|(name, _)| name).collect();
        (class.is_some() || matches!(owner.kind, Kind::Module(_))).then_some(())?;
        names.extend(class.map(|class| class.method_names()).unwrap_or_default());
        names.sort_unstable();
        names.dedup();
        let mut listed = Vec::new();
        for name in names {
            let key = self.made_text(name, place);
            if only_names {
                listed.push(key);
                continue;
            }
            let member = self.member(owner, name, place);
            let passes = test.map(|test| self.passes(test, member));
            // What a library gives a module is no function of the project's.
            let is_foreign = member.library().is_some() && member.is_opaque() && member.call().is_none();
            if passes.is_none_or(|passes| passes.sure() != Some(false)) && !is_foreign {
                listed.push(self.tuple(vec![key, member], place).perhaps(passes.and_then(|passes| passes.doubt())));
            }
        }
        Some(self.list(listed, place))
    }

    fn declared_annotation(&mut self, closure: &'a Closure<'a>, index: usize) -> Option<Field<'a>> {
        let expr = closure.function.parameters[index].annotation.as_ref()?;
        let value = closure
            .declared
            .get(index)
            .and_then(|declared| declared.annotation)
            .unwrap_or_else(|| self.eval(expr, closure.scope));
        Some(Field { key_place: closure.scope.place(expr.span), value })
    }

    /// `function.__annotations__`.
    pub(in crate::eval) fn annotations_of(&mut self, closure: &'a Closure<'a>, place: Place<'a>) -> Value<'a> {
        if let Some(wrapped) = closure
            .attribute("__wrapped__")
            .and_then(Value::function)
            .filter(|wrapped| !std::ptr::eq(wrapped.attributes, closure.attributes))
        {
            return self
                .deeper(|this| this.member_of_function(wrapped, "__annotations__", place))
                .unwrap_or(place.unknown());
        }
        let parameters = closure.function.parameters.iter().enumerate();
        let fields: Fields<'a> = parameters
            .filter_map(|(index, parameter)| {
                Some((parameter.target.name()?, self.declared_annotation(closure, index)?))
            })
            .collect();
        self.object_of(fields, place)
    }

    /// What `inspect.signature` gives, which is what a framework sees. `None` for what is no function.
    pub(crate) fn signature_of(&mut self, function: Value<'a>) -> Option<Signature<'a>> {
        let outermost = function.function()?;
        let mut closure = outermost;
        let mut doubt = function.assumed_not_null().doubt();
        for _ in 0..limits::DECIDED_RECURSION {
            let Some(wrapped) =
                closure.attribute("__wrapped__").filter(|_| closure.attribute("__signature__").is_none())
            else {
                break;
            };
            (closure, doubt) = (wrapped.function()?, doubt.or(wrapped.doubt()));
        }
        let mut signature = match closure.attribute("__signature__") {
            Some(set) => signature_in(set, closure),
            None => {
                let parameter = |(index, written): (usize, &'a crate::syntax::tree::Parameter)| Parameter {
                    name: written.target.name().unwrap_or_default(),
                    place: closure.scope.place(written.target.span),
                    annotation: self.declared_annotation(closure, index),
                    default: written
                        .default
                        .as_ref()
                        .zip(closure.declared.get(index).and_then(|declared| declared.default))
                        .map(|(expr, value)| Field { key_place: closure.scope.place(expr.span), value }),
                    takes: written.takes,
                    absence: None,
                };
                Signature {
                    parameters: closure.function.parameters.iter().enumerate().map(parameter).collect(),
                    openness: None,
                    closure,
                }
            }
        };
        let is_bound = |closure: &Closure<'a>| closure.this.is_some() && closure.function.role != FunctionRole::Unbound;
        let bound = usize::from(is_bound(outermost))
            + usize::from(
                !std::ptr::eq(closure, outermost) && is_bound(closure) && closure.attribute("__signature__").is_none(),
            );
        signature.parameters.drain(..bound.min(signature.parameters.len()));
        let annotations = outermost.attribute("__annotations__").or(closure.attribute("__annotations__"));
        for parameter in &mut signature.parameters {
            let set = annotations.and_then(|annotations| annotations.option(parameter.name));
            if let Some(value) = set.filter(|set| {
                parameter.annotation.is_none_or(|own| own.value.address() != set.address() || !set.is_sure())
            }) {
                parameter.annotation = Some(Field::of(value));
            }
            parameter.absence = parameter.absence.or(doubt);
        }
        Some(Signature { openness: signature.openness.or(doubt), ..signature })
    }

    fn signature_value(&mut self, signature: &Signature<'a>, call: &Call<'a>) -> Value<'a> {
        let place = call.place;
        let inspect = self.term(Term::Import("inspect"), place);
        let class = self.term(Term::Member(inspect, "Parameter"), place);
        let empty = Field::of(self.term(Term::Member(class, "empty"), place));
        let mut parameters = Fields::default();
        for parameter in &signature.parameters {
            let kind = KINDS.iter().find(|(_, takes)| *takes == parameter.takes).map_or("", |(name, _)| name);
            let fields = [
                ("name", Field::of(self.made_text(parameter.name, parameter.place))),
                ("annotation", parameter.annotation.unwrap_or(empty)),
                ("default", parameter.default.unwrap_or(empty)),
                ("kind", Field::of(self.term(Term::Member(class, kind), place))),
                ("empty", empty),
            ];
            let value = self.object(
                Object { fields: Fields::from_iter(fields).into(), class: Some(class), ..Object::default() },
                parameter.place,
            );
            parameters.insert(parameter.name, Field::of(value.perhaps(parameter.absence)));
        }
        let parameters = self.object(
            Object { fields: parameters.into(), openness: signature.openness.into(), ..Object::default() },
            place,
        );
        let class = self.term(Term::Member(inspect, "Signature"), place);
        self.record(Some(class), [("parameters", parameters)], place)
    }

    /// `replace(…)` of a signature or a parameter, or the constructor of either.
    pub(super) fn replaced_in_signature(&mut self, old: Value<'a>, call: &Call<'a>) -> Value<'a> {
        let copy = self.shallow_copy(old);
        let is_parameter =
            old.object().and_then(|object| object.class).is_some_and(|class| class.last_name() == "Parameter");
        let keys: &[&str] = if is_parameter { &["name", "kind"] } else { &["parameters"] };
        let in_order = keys.iter().zip(&call.positional).map(|(key, &value)| (*key, Field::of(value)));
        for (key, field) in in_order.chain(call.named.clone()).collect::<Vec<_>>() {
            let value = if key == "parameters" { self.by_their_names(field.value) } else { field.value };
            self.set_field(copy, key, Field { value, ..field });
        }
        copy.doubted(call.openness)
    }

    fn by_their_names(&mut self, parameters: Value<'a>) -> Value<'a> {
        let table = self.record(None, [], parameters.place);
        for parameter in self.visits(parameters, crate::syntax::tree::Visits::Items) {
            self.for_item(parameter, |this, parameter| {
                this.set_item(table, parameter.get("name").unwrap_or(parameter), parameter)
            });
        }
        table
    }
}

/// The signature that code has set as `__signature__`.
fn signature_in<'a>(set: Value<'a>, closure: &'a Closure<'a>) -> Signature<'a> {
    let table = set.get("parameters").unwrap_or(set);
    let parameter = |(name, field): (&'a str, Field<'a>)| {
        let object = field.value.object()?;
        let part = |key| object.fields.borrow().get(key).copied().filter(|part| !is_empty_marker(part.value));
        let kind = part("kind").and_then(|kind| KINDS.iter().find(|(name, _)| *name == kind.value.last_name()));
        let takes = kind.map_or(Takes::One, |(_, takes)| *takes);
        Some(Parameter {
            name,
            place: field.value.place,
            annotation: part("annotation"),
            default: part("default"),
            takes,
            absence: field.value.doubt(),
        })
    };
    let parameters: Vec<_> = table.fields().into_iter().map(parameter).collect();
    let unread = parameters.iter().any(Option::is_none).then(|| set.place.because(Reason::NotModelled));
    Signature { parameters: parameters.into_iter().flatten().collect(), openness: table.openness().or(unread), closure }
}

/// The classes of `(A, B)` or of `A | B`.
fn alternatives(classes: Value<'_>) -> Vec<Value<'_>> {
    let mut all = Vec::new();
    let mut rest = classes;
    while let Some(Term::Union(left, right)) = rest.term() {
        all.push(*right);
        rest = *left;
    }
    all.extend(rest.items_or_self());
    all
}
