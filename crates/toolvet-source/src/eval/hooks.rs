//! What the evaluator shows to those who know the libraries.

use crate::eval::Evaluator;
use crate::eval::classes::Class;
use crate::eval::doubt::Cause;
use crate::eval::term::Call;
use crate::eval::value::{Place, Value};
use crate::syntax::Language;

pub(crate) struct Hooks {
    /// A call that is no built-in, with the term for its result. `None` means that the call is not known.
    pub(crate) on_call: for<'a> fn(&mut Evaluator<'a>, &'a Call<'a>, Value<'a>) -> Option<Value<'a>>,
    /// A function of the project's is about to be followed.
    pub(crate) on_own_call: for<'a> fn(&mut Evaluator<'a>, &Call<'a>),
    /// A member of a term is read, or one that an instance of a library's class lacks.
    pub(crate) on_member: for<'a> fn(&mut Evaluator<'a>, Value<'a>, &'a str, Place<'a>) -> Option<Value<'a>>,
    /// A member of a term, or of an instance of a library's class, is set.
    pub(crate) on_set: for<'a> fn(&mut Evaluator<'a>, Value<'a>, &'a str, Value<'a>),
    /// A literal or a class was made.
    pub(crate) on_made: for<'a> fn(&mut Evaluator<'a>, Value<'a>),
    /// A Go struct was copied, as it is when it is assigned. The original comes first.
    pub(crate) on_copy: for<'a> fn(&mut Evaluator<'a>, Value<'a>, Value<'a>),
    /// A term or an instance was given to code that cannot be seen.
    pub(crate) on_escape: for<'a> fn(&mut Evaluator<'a>, Value<'a>, Cause<'a>),
    /// A call of no function of the project's, while symbols are watched. `None` means that the call is not known.
    pub(crate) on_watched_call: for<'a> fn(&mut Evaluator<'a>, &Call<'a>) -> Option<Value<'a>>,
    /// What a Go call leaves in the variable that it is given a pointer to, if it decodes symbols that are watched.
    pub(crate) decoded_into: for<'a> fn(&mut Evaluator<'a>, &Call<'a>, Value<'a>) -> Option<Value<'a>>,
    /// Whether a function that returns this value reports a failure.
    pub(crate) is_refusal: fn(Value<'_>) -> bool,
    /// An entry point has been followed to its end.
    pub(crate) on_task_end: fn(&mut Evaluator<'_>),
    /// Whether the term is an instance of the library's class.
    pub(crate) is_instance: for<'a> fn(Value<'a>, Value<'a>) -> Option<bool>,
    /// Whether the hooks know all that the library does with what it is given.
    pub(crate) knows_library: fn(&str) -> bool,
    /// The library that a module is the project's own copy of.
    pub(crate) vendored_library: fn(&str) -> Option<&str>,
    /// The library that a bundler has copied this class from.
    pub(crate) bundled_library: for<'a> fn(&'a Class<'a>) -> Option<&'static str>,
    /// Whether the code may make a server.
    pub(crate) makes_a_server: fn(Language, &str) -> bool,
}
