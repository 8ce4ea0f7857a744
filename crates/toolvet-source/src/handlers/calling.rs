//! Calls a handler as its framework does, with symbols for the arguments.

use super::libraries;
use super::parameters::Parameter;
use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Field, Fields, Object, Place, Value};
use crate::eval::watch::{Symbol, Table, Watched};
use crate::schema::pydantic::unannotated;
use crate::syntax::Language;
use crate::syntax::tree::Expr;

/// How a framework hands a call to a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Calling {
    /// `f(a=…, b=…)`, with the defaults filled in.
    Keywords,
    /// `f({a, b}, extra)`, with the defaults filled in.
    Object,
    /// `f({context: {a, b}})`, with the defaults filled in.
    UnderContext,
    /// `f(arguments)`, as they were sent.
    Arguments,
    /// `f(name, arguments)`, for all of a server's tools.
    NameAndArguments,
    /// `f(context, {name, arguments})`, likewise.
    ContextAndParams,
    /// `f({params: {name, arguments}}, extra)`, likewise.
    Request,
    /// Go's `f(context, request)`.
    GoRequest,
    /// Go's `f(context, request, input)`, where the input is decoded from the arguments.
    GoInput { fills_defaults: bool },
    /// Go's, where a project's own wrapper calls it. The request is told by its type, and the input follows it.
    GoByTypes,
}

#[derive(Clone, Copy)]
pub(crate) struct Handler<'a> {
    pub(crate) function: Value<'a>,
    pub(crate) calling: Calling,
}

#[derive(Clone, Copy)]
pub(super) enum Presence<'p> {
    /// Each parameter is given, and so is whatever other key the handler asks for.
    All,
    /// Each parameter but those with these paths is given, and nothing else.
    Without(&'p [&'p str]),
}

/// One call to follow.
pub(super) struct CallCase<'t> {
    /// `None` for a name that the code does not know.
    pub(super) name: Option<&'t str>,
    pub(super) parameters: &'t [Parameter],
    pub(super) presence: Presence<'t>,
    /// The path of a parameter whose value is a text that the code does not know.
    pub(super) unnamed: Option<&'t str>,
}

impl<'a> Handler<'a> {
    /// `None` for a value that is not sure to be one function of the project's.
    pub(crate) fn new(function: Value<'a>, calling: Calling) -> Option<Self> {
        let function = function.assumed_present().assumed_not_null();
        (function.function().is_some() && function.is_sure()).then_some(Self { function, calling })
    }

    /// Whether one function answers for all the tools of a server.
    pub(super) fn dispatches(self) -> bool {
        matches!(self.calling, Calling::NameAndArguments | Calling::ContextAndParams | Calling::Request)
    }

    /// The head of its function, under any wrappers.
    pub(super) fn place(self) -> Place<'a> {
        let wrapped = |outer: &Value<'a>| outer.function()?.attribute("__wrapped__");
        let innermost = std::iter::successors(Some(self.function), wrapped).take(8).filter_map(Value::function).last();
        innermost.map_or(self.function.place, |closure| {
            let function = closure.function;
            closure.scope.place(function.name.as_ref().map_or(function.head, |(_, span)| *span))
        })
    }

    pub(super) fn follow(self, evaluator: &mut Evaluator<'a>, trial: &CallCase<'_>) -> Option<Watched<'a>> {
        let place = self.place();
        evaluator.watching(place, |evaluator| {
            let call = Caller { evaluator, trial, place }.call_of(self)?;
            Some(evaluator.call(call))
        })
    }
}

struct Caller<'c, 'a> {
    evaluator: &'c mut Evaluator<'a>,
    trial: &'c CallCase<'c>,
    place: Place<'a>,
}

impl<'a> Caller<'_, 'a> {
    fn call_of(&mut self, Handler { function, calling }: Handler<'a>) -> Option<Call<'a>> {
        let (place, other) = (self.place, self.place.unknown_for(Reason::Library));
        self.evaluator.watch.as_mut()?.has_defaults_filled = matches!(
            calling,
            Calling::Keywords | Calling::Object | Calling::UnderContext | Calling::GoInput { fills_defaults: true }
        );
        if calling == Calling::Keywords {
            return Some(Call { named: self.keywords(function)?, ..Call::new(function, Vec::new(), place) });
        }
        let (name, arguments) = (self.name()?, self.table(self.trial.parameters, None, None)?);
        let positional = match calling {
            Calling::Keywords | Calling::Object => vec![arguments, other],
            Calling::UnderContext => vec![self.message("Params", [("context", arguments)]), other],
            Calling::Arguments => vec![arguments],
            Calling::NameAndArguments => vec![name, arguments],
            Calling::ContextAndParams => {
                vec![other, self.message("Params", [("name", name), ("arguments", arguments)])]
            }
            Calling::Request => {
                let params = self.message("Params", [("name", name), ("arguments", arguments)]);
                vec![self.message(libraries::REQUEST, [("params", params)]), other]
            }
            Calling::GoRequest | Calling::GoInput { .. } | Calling::GoByTypes => {
                let params = self.message("Params", [("Name", name), ("Arguments", arguments)]);
                let request_at = if calling == Calling::GoByTypes { position_of_request(function)? } else { 1 };
                let mut all = vec![other; request_at];
                all.push(self.message(libraries::REQUEST, [("Params", params)]));
                if let Some(declared) = self.evaluator.parameter_type(function, all.len() as isize) {
                    all.push(libraries::decoded_as(self.evaluator, arguments, declared, place)?);
                }
                all
            }
        };
        Some(Call::new(function, positional, place))
    }

    fn name(&mut self) -> Option<Value<'a>> {
        let symbol = Symbol { equals_nothing: self.trial.name.is_none(), ..Symbol::default() };
        let (index, unknown) = self.evaluator.symbol(symbol, self.place)?;
        let name = self.trial.name.map_or(unknown, |name| self.evaluator.made_text(name, self.place));
        self.evaluator.watch.as_mut()?.name = Some((index, name));
        Some(name)
    }

    /// A library's object, which has more fields than these.
    fn message<const N: usize>(&mut self, class: &'a str, fields: [(&'a str, Value<'a>); N]) -> Value<'a> {
        let class = self.evaluator.term(Term::Global(class), self.place);
        let message = self.evaluator.record(Some(class), fields, self.place);
        self.evaluator.leave_open(message, self.place.because(Reason::Library));
        message.as_pointer()
    }

    fn is_given(&self, parameter: &Parameter) -> bool {
        !matches!(self.trial.presence, Presence::Without(paths) if paths.contains(&parameter.path.as_str()))
    }

    /// `class` is the Python model that the framework makes of an object.
    fn argument(&mut self, parameter: &Parameter, class: Option<Value<'a>>) -> Option<Value<'a>> {
        let equals_nothing = self.trial.unnamed == Some(&parameter.path);
        let symbol = Symbol { path: parameter.path.clone(), equals_nothing, ..Symbol::default() };
        let (index, value) = self.evaluator.symbol(symbol, self.place)?;
        let has_fields =
            !parameter.fields.is_empty() && (class.is_some() || self.place.language() == Language::JavaScript);
        if has_fields { self.table(&parameter.fields, Some(index), class) } else { Some(value) }
    }

    fn table(&mut self, parameters: &[Parameter], own: Option<usize>, class: Option<Value<'a>>) -> Option<Value<'a>> {
        let mut fields = Fields::default();
        for parameter in parameters {
            if self.is_given(parameter) {
                fields.insert(self.evaluator.kept(&parameter.key), Field::of(self.argument(parameter, None)?));
            }
        }
        let is_open = class.is_none() && matches!(self.trial.presence, Presence::All);
        let openness = is_open.then(|| self.place.because(Reason::Request)).into();
        let table =
            self.evaluator.object(Object { fields: fields.into(), class, openness, ..Object::default() }, self.place);
        let entry = Table { own, has_strays: is_open && own.is_none() };
        self.evaluator.watch.as_mut()?.tables.insert(table.address()?, entry);
        Some(table)
    }

    /// `None` where the schema's names are not the function's, as with an alias.
    fn keywords(&mut self, function: Value<'a>) -> Option<Fields<'a>> {
        let signature = self.evaluator.signature_of(function).filter(|signature| signature.openness.is_none())?;
        let is_taken = |parameter: &Parameter| signature.parameters.iter().any(|own| own.name == parameter.key);
        self.trial.parameters.iter().all(is_taken).then_some(())?;
        let mut keywords = Fields::default();
        for own in &signature.parameters {
            let value = match self.trial.parameters.iter().find(|parameter| parameter.key == own.name) {
                Some(parameter) if !self.is_given(parameter) => continue,
                Some(parameter) => {
                    let model = own.annotation.and_then(|annotation| model_in(annotation.value, parameter));
                    self.argument(parameter, model)?
                }
                None => own.place.unknown_for(Reason::Library),
            };
            keywords.insert(own.name, Field::of(value));
        }
        Some(keywords)
    }
}

fn position_of_request(function: Value<'_>) -> Option<usize> {
    let closure = function.function()?;
    let is_a_request = |declared: &Expr| closure.scope.place(declared.span).written().ends_with(libraries::REQUEST);
    closure.function.parameters.iter().position(|parameter| parameter.annotation.as_ref().is_some_and(is_a_request))
}

/// The class of `Model` or of `Model | None`, if its fields are the parameter's, and no code of its own checks them.
fn model_in<'a>(annotation: Value<'a>, parameter: &Parameter) -> Option<Value<'a>> {
    let bare = unannotated(annotation).0;
    let model = match bare.term() {
        Some(Term::Union(model, null)) if null.is_null() => *model,
        _ if bare.last_name() == "Optional" => bare.type_argument()?,
        _ => bare,
    };
    let class = model.class().filter(|class| !class.derives_from("TypedDict"))?;
    let has_field = |field: &Parameter| class.attributes().iter().any(|attribute| attribute.name == field.key);
    let has_hooks = class.lineage().any(|class| libraries::has_own_checks(class.place));
    (parameter.fields.iter().all(has_field) && !has_hooks).then_some(model)
}
