//! Things from outside the project, kept as what was written: `z.string().optional()` or `Annotated[str, Field()]`.

use std::path::Path;

use crate::eval::classes::Class;
use crate::eval::doubt::{Cause, Presence};
use crate::eval::value::{Fields, Kind, Place, Value};
use crate::syntax::tree::ListEnd;

pub(crate) enum Term<'a> {
    Import(&'a str),
    /// A name that the project does not define, such as a built-in.
    Global(&'a str),
    /// A parameter of a function that nothing was seen to call.
    Parameter(&'a str),
    /// A symbol that is being watched, by its index.
    Argument(usize),
    Member(Value<'a>, &'a str),
    Index(Value<'a>, Vec<Value<'a>>),
    Call(Call<'a>),
    /// `A | B`.
    Union(Value<'a>, Value<'a>),
    /// A path from the project's root, or the file that was opened there. Its text depends on the machine.
    Path(&'a Path),
    /// The pattern and the flags.
    Regex(Value<'a>, &'a str),
    /// An instance, as the classes after this one see it.
    Super(Value<'a>, &'a Class<'a>),
    /// What Go's `reflect` gives for a type, or for a function.
    Reflected(Value<'a>),
}

#[derive(Clone)]
pub(crate) struct Call<'a> {
    pub(crate) callee: Value<'a>,
    /// After a spread, some may be absent.
    pub(crate) positional: Vec<Value<'a>>,
    pub(crate) named: Fields<'a>,
    /// Why there may be more arguments.
    pub(crate) openness: Option<Cause<'a>>,
    pub(crate) place: Place<'a>,
    pub(crate) end: Option<ListEnd>,
    /// Whether its result is sure not to be null, as a constructor's is.
    pub(crate) makes_something: bool,
}

impl<'a> Call<'a> {
    pub(crate) fn new(callee: Value<'a>, positional: Vec<Value<'a>>, place: Place<'a>) -> Self {
        Self { callee, positional, named: Fields::default(), openness: None, place, end: None, makes_something: false }
    }

    pub(crate) fn with_unknown_arguments(callee: Value<'a>, cause: Cause<'a>) -> Self {
        Self { openness: Some(cause), ..Self::new(callee, Vec::new(), cause.place) }
    }

    /// The same call of something else.
    pub(crate) fn to(&self, callee: Value<'a>) -> Self {
        Self { callee, ..self.clone() }
    }

    /// Unknown where a spread leaves its position in doubt.
    pub(crate) fn nth(&self, index: usize) -> Option<Value<'a>> {
        match self.positional.iter().take(index + 1).find(|argument| argument.presence != Presence::Sure) {
            Some(spread) => Some(spread.unknown_at(spread.place)),
            None => self.positional.get(index).copied(),
        }
    }

    /// A keyword argument that is written out, unless it is `None`.
    pub(crate) fn named(&self, name: &str) -> Option<Value<'a>> {
        let value = self.named.get(name)?.value;
        value.assumed_present().or_nothing(value.absence()).given()
    }

    /// Like `named`, and unknown where it may have been spread in.
    pub(crate) fn keyword(&self, name: &str) -> Option<Value<'a>> {
        let spread = self.openness.filter(|_| !self.named.contains_key(name));
        self.named(name).or(spread.map(|cause| cause.unknown_at(self.place)))
    }

    /// An argument that may be given in either way.
    pub(crate) fn argument(&self, index: usize, name: &str) -> Option<Value<'a>> {
        self.nth(index).and_then(Value::given).or_else(|| self.named(name))
    }

    pub(crate) fn arguments(&self) -> impl Iterator<Item = Value<'a>> {
        self.positional.iter().copied().chain(self.named.values().map(|field| field.value))
    }

    /// The last name of what is called.
    pub(crate) fn name(&self) -> &'a str {
        self.callee.last_name()
    }

    /// What it is a method of.
    pub(crate) fn receiver(&self) -> Option<Value<'a>> {
        match self.callee.term()? {
            Term::Member(receiver, _) => Some(*receiver),
            _ => None,
        }
    }
}

impl<'a> Value<'a> {
    pub(crate) fn term(self) -> Option<&'a Term<'a>> {
        if let Kind::Term(term) = self.kind { Some(term) } else { None }
    }

    /// The call that it is the result of.
    pub(crate) fn call(self) -> Option<&'a Call<'a>> {
        if let Term::Call(call) = self.term()? { Some(call) } else { None }
    }

    pub(crate) fn path(self) -> Option<&'a Path> {
        if let Term::Path(path) = self.term()? { Some(path) } else { None }
    }

    /// `T` of `f[T]`.
    pub(crate) fn type_argument(self) -> Option<Self> {
        if let Term::Index(_, types) = self.term()? { types.first().copied() } else { None }
    }

    /// `Field` of `pydantic.Field`, and `list` of `list[str]`. Empty for anything else.
    pub(crate) fn last_name(self) -> &'a str {
        match self.steps().find(|term| !matches!(term, Term::Index(..))) {
            Some(Term::Member(_, name) | Term::Global(name) | Term::Parameter(name) | Term::Import(name)) => name,
            _ => "",
        }
    }

    /// The library that it comes from. An instance of the project's own class comes from that of its base.
    pub(crate) fn library(self) -> Option<&'a str> {
        let mut value = self;
        for _ in 0..crate::limits::NESTING {
            value = match (value.kind, value.term()) {
                (_, Some(Term::Import(name))) => return Some(name),
                (_, Some(term)) => term.base()?,
                (Kind::Object(object), _) => object.class?,
                (Kind::Class(class), _) => class.foreign_bases().next()?,
                _ => return None,
            };
        }
        None
    }

    /// Whether it comes from this library, or from a module within it.
    pub(crate) fn is_from(self, library: &str) -> bool {
        self.library().is_some_and(|name| is_within(name, library))
    }

    /// The call of `functools.partial` that it is the result of.
    pub(crate) fn partial(self) -> Option<&'a Call<'a>> {
        self.call().filter(|call| call.name() == "partial" && self.is_from("functools"))
    }

    /// The term, and each that it was made from.
    pub(crate) fn steps(self) -> impl Iterator<Item = &'a Term<'a>> {
        std::iter::successors(self.term(), |term| term.base()?.term()).take(crate::limits::NESTING)
    }

    /// `os.environ.get`, where it is only names. Of a module's path, only the last part counts.
    pub(crate) fn dotted_name(self) -> Option<String> {
        let mut names = Vec::new();
        for term in self.steps().take(5) {
            match term {
                Term::Member(_, "default") | Term::Index(..) => {}
                Term::Member(_, name) => names.push(*name),
                Term::Import(name) | Term::Global(name) => {
                    names.extend(name.rsplit(['/', ':']).next());
                    names.reverse();
                    return Some(names.join("."));
                }
                _ => break,
            }
        }
        None
    }
}

/// Whether the module is the library, or lies within it.
pub(crate) fn is_within(module: &str, library: &str) -> bool {
    module.strip_prefix(library).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
}

impl<'a> Term<'a> {
    pub(super) fn base(&self) -> Option<Value<'a>> {
        match self {
            Self::Member(base, _) | Self::Index(base, _) => Some(*base),
            Self::Call(call) => Some(call.callee),
            _ => None,
        }
    }
}
