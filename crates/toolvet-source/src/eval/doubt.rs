//! How sure a value is, and why it is not.

use crate::eval::term::Term;
use crate::eval::value::{Kind, Place, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Reason {
    Setting,
    Request,
    Library,
    Escaped,
    Failure,
    Uncalled,
    Unimported,
    Unresolved,
    Unordered,
    NotModelled,
    Limit,
    Recursion,
    Filtered,
    Shadowed,
    Unserved,
    Ambiguous,
}

impl Reason {
    /// A clause about the code at the cause's place.
    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::Setting => "this reads a setting",
            Self::Request => "this depends on the client's request",
            Self::Library => "this comes from outside the project",
            Self::Escaped => "this call leaves the project, and may change what it is given",
            Self::Failure => "this may fail, and the program then goes on",
            Self::Uncalled => "nothing is seen to call this",
            Self::Unimported => "nothing is seen to import this file",
            Self::Unresolved => "the file that this names cannot be found or read",
            Self::Unordered => "a set has no fixed order",
            Self::NotModelled => "toolvet does not follow this code",
            Self::Limit => "this takes more steps to follow than the limit allows",
            Self::Recursion => "only running would tell how often this calls itself",
            Self::Filtered => "this may change which tools are listed",
            Self::Shadowed => "another tool takes this name",
            Self::Unserved => "nothing is seen to serve this",
            Self::Ambiguous => "the same tool is also defined otherwise here",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cause<'a> {
    pub(crate) reason: Reason,
    pub(crate) place: Place<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    Sure,
    /// It is this, or else null or false.
    OrNothing,
    /// It is only the likeliest value, such as a setting's default.
    Likely,
}

/// Whether an item or a field is in its container.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Presence {
    Sure,
    Perhaps,
    /// It stands for any number of unknown items.
    Many,
}

impl<'a> Place<'a> {
    pub(crate) fn because(self, reason: Reason) -> Cause<'a> {
        Cause { reason, place: self }
    }

    pub(crate) fn unknown(self) -> Value<'a> {
        self.unknown_for(Reason::NotModelled)
    }

    pub(crate) fn unknown_for(self, reason: Reason) -> Value<'a> {
        self.because(reason).unknown_at(self)
    }
}

impl<'a> Cause<'a> {
    pub(crate) fn unknown_at(self, place: Place<'a>) -> Value<'a> {
        place.value(Kind::Unknown).doubted(self)
    }

    /// An item that stands for any number of unknown ones.
    pub(crate) fn many(self) -> Value<'a> {
        Value { presence: Presence::Many, ..self.unknown_at(self.place) }
    }
}

impl<'a> Value<'a> {
    pub(crate) fn is_sure(self) -> bool {
        self.certainty == Certainty::Sure && self.presence == Presence::Sure
    }

    /// Why it is not sure. `None` if it is.
    pub(crate) fn doubt(self) -> Option<Cause<'a>> {
        self.cause.filter(|_| !self.is_sure())
    }

    /// Why its container may lack it.
    pub(crate) fn absence(self) -> Option<Cause<'a>> {
        self.cause.filter(|_| self.presence != Presence::Sure)
    }

    /// Why nothing more can be told of it.
    pub(crate) fn why(self) -> Cause<'a> {
        let mut value = self;
        for _ in 0..crate::limits::NESTING {
            match (value.doubt(), value.term()) {
                (Some(cause), _) => return cause,
                (_, Some(Term::Parameter(_))) => return value.place.because(Reason::Uncalled),
                (_, Some(Term::Argument(_))) => return value.place.because(Reason::Request),
                (_, Some(Term::Import(_))) => return self.place.because(Reason::Library),
                (_, Some(term)) if let Some(base) = term.base() => value = base,
                _ => break,
            }
        }
        self.place.because(if self.library().is_some() { Reason::Library } else { Reason::NotModelled })
    }

    /// An unknown value that is worked out from this one.
    pub(crate) fn unknown_at(self, place: Place<'a>) -> Self {
        self.why().unknown_at(place)
    }

    fn weakened(self, certainty: Certainty, cause: Option<Cause<'a>>) -> Self {
        match cause {
            Some(_) if certainty > self.certainty => Self { certainty, cause, ..self },
            _ => self,
        }
    }

    pub(crate) fn doubted(self, cause: impl Into<Option<Cause<'a>>>) -> Self {
        self.weakened(Certainty::Likely, cause.into())
    }

    /// No surer than a value that it was worked out from.
    pub(crate) fn after(self, other: Self) -> Self {
        self.doubted(other.doubt())
    }

    pub(crate) fn after_all(self, others: &[Self]) -> Self {
        self.doubted(others.iter().find_map(|other| other.doubt()))
    }

    pub(crate) fn or_nothing(self, cause: impl Into<Option<Cause<'a>>>) -> Self {
        self.weakened(Certainty::OrNothing, cause.into())
    }

    /// For a place where the program would have failed if the value were null.
    pub(crate) fn assumed_not_null(self) -> Self {
        if self.certainty == Certainty::OrNothing { Self { certainty: Certainty::Sure, ..self } } else { self }
    }

    /// As an item or a field that its container may lack.
    pub(crate) fn perhaps(self, cause: impl Into<Option<Cause<'a>>>) -> Self {
        match cause.into() {
            Some(cause) if self.presence == Presence::Sure => {
                Self { presence: Presence::Perhaps, cause: self.doubt().or(Some(cause)), ..self }
            }
            _ => self,
        }
    }

    /// Out of its container, in code that runs only if it is there.
    pub(crate) fn assumed_present(self) -> Self {
        Self { presence: Presence::Sure, ..self }
    }

    /// In the place of another item, and no surer to be there.
    pub(crate) fn replacing(self, item: Self) -> Self {
        match item.presence {
            Presence::Many => item,
            _ => self.perhaps(item.absence()),
        }
    }
}
