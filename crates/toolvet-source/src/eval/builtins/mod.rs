//! What each language has built in, and the parts of its standard library that tools are put together with.
//!
//! Each language has a table from its names to the operations in `lists`, `dicts` and `text`. A call that no table has
//! goes to unseen code, so what it may change is in doubt.

mod dicts;
mod formats;
mod go;
mod javascript;
mod json;
mod lists;
mod patterns;
pub(crate) mod python;
mod text;

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::scope::Scope;
use crate::eval::term::Call;
use crate::eval::value::{Kind, Place, Value};
use crate::syntax::Language;

impl<'a> Evaluator<'a> {
    /// `None` for a call that is no built-in.
    pub(super) fn built_in(&mut self, call: &Call<'a>) -> Option<Value<'a>> {
        let known = match call.place.language() {
            Language::Python => self.python_call(call),
            Language::JavaScript => self.javascript_call(call),
            Language::Go => self.go_call(call),
        };
        known.or_else(|| self.unknown_method(call))
    }

    /// A method that is not modelled, or that was given something unknown, of a value that is known.
    fn unknown_method(&mut self, call: &Call<'a>) -> Option<Value<'a>> {
        const ONLY_READS: [&str; 16] = [
            "at",
            "count",
            "difference",
            "findLast",
            "index",
            "indexOf",
            "intersection",
            "isdisjoint",
            "issubset",
            "issuperset",
            "lastIndexOf",
            "reduceRight",
            "symmetric_difference",
            "toSpliced",
            "toString",
            "with",
        ];
        let owner = call.receiver()?;
        let is_container =
            owner.list().is_some() || owner.is_map() || (owner.is_record() && owner.openness().is_none());
        if !is_container && owner.address().is_some() || owner.is_opaque() || owner.is_null() {
            return None;
        }
        let cause = call.arguments().find(|argument| argument.is_opaque() || !argument.is_sure()).map(Value::why);
        let cause = cause.or(owner.doubt()).unwrap_or(call.place.because(Reason::NotModelled));
        if ONLY_READS.contains(&call.name()) {
            self.expose(owner)
        } else {
            self.unsettle(owner, cause)
        }
        call.arguments().for_each(|argument| self.expose(argument));
        Some(cause.unknown_at(call.place))
    }

    /// A member of a term, such as `process.env.KEY` or `path.parent`.
    pub(super) fn built_in_member(&mut self, owner: Value<'a>, name: &'a str, place: Place<'a>) -> Option<Value<'a>> {
        match place.language() {
            Language::Python => self.python_member(owner, name, place),
            Language::JavaScript => self.javascript_member(owner, name, place),
            Language::Go => self.go_member(owner, name, place),
        }
    }

    /// An item of a term, such as `os.environ["KEY"]`.
    pub(super) fn built_in_item(&mut self, owner: Value<'a>, key: Value<'a>, place: Place<'a>) -> Option<Value<'a>> {
        match owner.last_name() {
            "environ" | "env" | "argv" | "Args" => Some(place.unknown_for(Reason::Setting)),
            "modules" if owner.is_from("sys") => Some(self.import_by_name(key, None, place)),
            _ => None,
        }
    }

    /// A name that the language defines for each file or method, such as `__file__`.
    pub(super) fn implicit_name(&mut self, scope: &'a Scope<'a>, name: &'a str, place: Place<'a>) -> Option<Value<'a>> {
        let file = std::path::Path::new(scope.file.name());
        match (scope.language(), name) {
            (_, "super") => self.super_of(scope, place),
            (Language::Python, "__file__" | "__name__" | "__package__" | "__path__") => {
                let module = self.module_of(scope.file);
                self.python_module_name(module, name, place)
            }
            (Language::Python, "TYPE_CHECKING") => Some(place.flag(false)),
            (Language::JavaScript, "__filename") => Some(self.path_value(file, place)),
            (Language::JavaScript, "__dirname") => Some(self.path_value(file.parent()?, place)),
            _ => None,
        }
    }

    /// Whether a value of the project's has a built-in type, or a library's.
    pub(super) fn is_of_built_in_type(&self, value: Value<'a>, class: Value<'a>) -> Option<bool> {
        match class.place.language() {
            Language::Python => python::is_of_type(value, class),
            _ => Some(match class.last_name() {
                "Object" => value.address().is_some(),
                "Function" => value.function().is_some() || value.class().is_some(),
                name @ ("Array" | "Set") => value
                    .list()
                    .is_some_and(|list| (list.collection == crate::syntax::tree::Collection::Set) == (name == "Set")),
                "Promise" => return None,
                _ => false,
            }),
        }
    }

    /// What an unset setting is likely to give.
    fn setting(&self, default: Option<Value<'a>>, place: Place<'a>) -> Value<'a> {
        default.unwrap_or(place.nothing()).doubted(place.because(Reason::Setting))
    }

    /// A number from a text or another number.
    fn as_number(&self, value: Value<'a>, kind: fn(f64) -> Kind<'a>, place: Place<'a>) -> Value<'a> {
        let number =
            value.number().or_else(|| value.text()?.trim().parse().ok().filter(|number: &f64| number.is_finite()));
        number.map_or(value.unknown_at(place), |number| place.value(kind(number)).after(value))
    }
}
