//! What an expression comes to, as far as that can be known without running it.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use indexmap::IndexMap;
use typed_arena::Arena;

use crate::edit::Slot;
use crate::eval::branches::Branch;
use crate::eval::classes::Class;
use crate::eval::doubt::{Cause, Certainty, Presence};
use crate::eval::functions::{Closure, Declared};
use crate::eval::modules::Module;
use crate::eval::scope::Scope;
use crate::eval::term::Term;
use crate::node::Spot;
use crate::syntax::tree::{Collection, ListEnd};
use crate::syntax::{File, Language, Span};

/// It stands in a text for a part that is not known.
pub(crate) const HOLE: &str = "…";

#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) file: &'a File,
    pub(crate) span: Span,
}

/// Tells one place from every other.
pub(crate) type PlaceId = (usize, Span);

impl<'a> Place<'a> {
    pub(crate) fn id(self) -> PlaceId {
        (Arc::as_ptr(&self.file.layout).addr(), self.span)
    }

    pub(crate) fn to(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub(crate) fn spot(self) -> Spot {
        Spot { layout: Arc::clone(&self.file.layout), span: self.span }
    }

    pub(crate) fn written(self) -> &'a str {
        self.file.text().get(self.span.range()).unwrap_or_default()
    }

    pub(crate) fn language(self) -> Language {
        self.file.language()
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        std::ptr::eq(self.file, other.file) && self.span.holds(other.span)
    }

    pub(crate) fn value(self, kind: Kind<'a>) -> Value<'a> {
        Value {
            kind,
            place: self,
            certainty: Certainty::Sure,
            presence: Presence::Sure,
            cause: None,
            is_pointer: false,
        }
    }

    pub(crate) fn flag(self, flag: bool) -> Value<'a> {
        self.value(Kind::Bool(flag))
    }

    pub(crate) fn count(self, count: usize) -> Value<'a> {
        self.value(Kind::Number(count as f64))
    }

    /// What a function gives that returns nothing.
    pub(crate) fn nothing(self) -> Value<'a> {
        self.value(if self.language() == Language::Python { Kind::Null } else { Kind::Undefined })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub(crate) kind: Kind<'a>,
    /// Where it was made.
    pub(crate) place: Place<'a>,
    pub(crate) certainty: Certainty,
    pub(crate) presence: Presence,
    /// Set wherever either of those is not sure.
    pub(super) cause: Option<Cause<'a>>,
    /// In Go, a struct is copied when it is assigned, unless this is set.
    pub(super) is_pointer: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Unknown,
    Null,
    /// JavaScript's `undefined`, or a field of a Go struct that has its zero value.
    Undefined,
    Bool(bool),
    Number(f64),
    Float(f64),
    Text(&'a Text<'a>),
    List(&'a List<'a>),
    Object(&'a Object<'a>),
    Function(&'a Closure<'a>),
    Class(&'a Class<'a>),
    Module(&'a Module<'a>),
    /// Something from outside the project, and what was done with it.
    Term(&'a Term<'a>),
}

#[derive(Default, Clone)]
pub(crate) struct Text<'a> {
    pub(crate) string: String,
    pub(crate) has_holes: bool,
    /// Whether what stands between the holes is only the likeliest wording.
    pub(crate) has_guesses: bool,
    /// The literals that it is made of, inside their quotes.
    pub(crate) literals: Vec<Place<'a>>,
    /// The value that it is the JSON of.
    pub(crate) encodes: Option<Value<'a>>,
}

#[derive(Default)]
pub(crate) struct List<'a> {
    pub(crate) items: RefCell<Vec<Value<'a>>>,
    pub(crate) collection: Collection,
    /// Why its items may stand in another order.
    pub(crate) disorder: Cell<Option<Cause<'a>>>,
    /// The containers that it stands for, one of which it is. They are in doubt once it is changed.
    pub(crate) originals: RefCell<Vec<Value<'a>>>,
    /// The branch that it was made in.
    pub(crate) born: usize,
}

impl<'a> List<'a> {
    pub(crate) fn of(items: Vec<Value<'a>>, collection: Collection) -> Self {
        Self { items: items.into(), collection, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub(crate) key_place: Place<'a>,
    pub(crate) value: Value<'a>,
}

impl<'a> Field<'a> {
    pub(crate) fn of(value: Value<'a>) -> Self {
        Self { key_place: value.place, value }
    }
}

pub(crate) type Fields<'a> = IndexMap<&'a str, Field<'a>, foldhash::fast::RandomState>;

#[derive(Default)]
pub(crate) struct Object<'a> {
    pub(crate) fields: RefCell<Fields<'a>>,
    /// Why it may have more fields.
    pub(crate) openness: Cell<Option<Cause<'a>>>,
    pub(crate) class: Option<Value<'a>>,
    /// What the constructor of its class's base gave, where that is a library's.
    pub(crate) foreign: Cell<Option<Value<'a>>>,
    /// See [`List::originals`].
    pub(crate) originals: RefCell<Vec<Value<'a>>>,
    /// The first key that it was kept under, or else the first variable, with whether it is a key.
    pub(crate) label: Cell<Option<(&'a str, Place<'a>, bool)>>,
    /// Whether it is what a module exports, and so is its own `default`.
    pub(crate) is_exports: Cell<bool>,
    pub(crate) born: usize,
    /// Of the literal that made it.
    pub(crate) end: Option<ListEnd>,
    /// Of the schema that a library derived it from.
    pub(crate) slots: Vec<Slot>,
}

impl<'a> Object<'a> {
    pub(crate) fn open(&self, cause: impl Into<Option<Cause<'a>>>) {
        self.openness.set(self.openness.get().or(cause.into()));
    }

    /// Another object with the same fields.
    pub(crate) fn copy(&self) -> Self {
        Self {
            fields: self.fields.clone(),
            openness: self.openness.clone(),
            class: self.class,
            foreign: self.foreign.clone(),
            end: self.end,
            slots: self.slots.clone(),
            ..Self::default()
        }
    }
}

/// Values refer to each other in circles, so they all live until the project is read.
#[derive(Default)]
pub(crate) struct Heap<'a> {
    pub(crate) files: Arena<Arc<File>>,
    pub(crate) texts: Arena<Text<'a>>,
    pub(crate) lists: Arena<List<'a>>,
    pub(crate) objects: Arena<Object<'a>>,
    pub(crate) closures: Arena<Closure<'a>>,
    pub(crate) declared: Arena<Declared<'a>>,
    pub(crate) classes: Arena<Class<'a>>,
    pub(crate) modules: Arena<Module<'a>>,
    pub(crate) terms: Arena<Term<'a>>,
    pub(crate) scopes: Arena<Scope<'a>>,
    pub(crate) branches: Arena<Branch<'a>>,
}

impl<'a> Value<'a> {
    pub(crate) fn is_null(self) -> bool {
        matches!(self.kind, Kind::Null | Kind::Undefined)
    }

    /// In Go, a struct that is shared, and not copied, when it is assigned.
    pub(crate) fn as_pointer(self) -> Self {
        Self { is_pointer: true, ..self }
    }

    /// Whether not even a guess is known.
    pub(crate) fn is_opaque(self) -> bool {
        matches!(self.kind, Kind::Unknown | Kind::Term(_))
    }

    /// `None` where it is sure to be null.
    pub(crate) fn given(self) -> Option<Self> {
        Some(self).filter(|value| !value.is_null() || !value.is_sure())
    }

    /// The value of a member of a Python enum. Anything else stays as it is.
    pub(crate) fn plain(self) -> Self {
        let is_member = self.instance_of().is_some_and(|class| class.is_enum);
        if is_member { self.get("value").unwrap_or(self) } else { self }
    }

    /// A text with no holes.
    pub(crate) fn text(self) -> Option<&'a str> {
        let Kind::Text(text) = self.plain().kind else { return None };
        Some(text.string.as_str()).filter(|_| !text.has_holes)
    }

    pub(crate) fn sure_text(self) -> Option<&'a str> {
        self.text().filter(|_| self.is_sure())
    }

    pub(crate) fn number(self) -> Option<f64> {
        if let Kind::Number(number) | Kind::Float(number) = self.plain().kind { Some(number) } else { None }
    }

    pub(crate) fn list(self) -> Option<&'a List<'a>> {
        if let Kind::List(list) = self.kind { Some(list) } else { None }
    }

    pub(crate) fn object(self) -> Option<&'a Object<'a>> {
        if let Kind::Object(object) = self.kind { Some(object) } else { None }
    }

    pub(crate) fn function(self) -> Option<&'a Closure<'a>> {
        if let Kind::Function(closure) = self.kind { Some(closure) } else { None }
    }

    pub(crate) fn class(self) -> Option<&'a Class<'a>> {
        if let Kind::Class(class) = self.kind { Some(class) } else { None }
    }

    /// The project's own class that it is an instance of.
    pub(crate) fn instance_of(self) -> Option<&'a Class<'a>> {
        self.object()?.class?.class()
    }

    /// Whether it is a dict or an object literal.
    pub(crate) fn is_record(self) -> bool {
        self.object().is_some_and(|object| object.class.is_none())
    }

    /// A list's items. If the list itself is in doubt, each may be absent, and there may be others.
    pub(crate) fn items(self) -> Option<Vec<Self>> {
        let mut items: Vec<Self> = self.list()?.items.borrow().iter().map(|item| item.perhaps(self.doubt())).collect();
        items.extend(self.doubt().filter(|_| self.certainty == Certainty::Likely).map(Cause::many));
        Some(items)
    }

    /// Its items, for an argument that takes either a list or one value.
    pub(crate) fn items_or_self(self) -> Vec<Self> {
        self.items().unwrap_or(vec![self])
    }

    /// A list's items, where each is sure to be there.
    pub(crate) fn exact_items(self) -> Option<Vec<Self>> {
        self.items().filter(|items| self.is_sure() && items.iter().all(|item| item.presence == Presence::Sure))
    }

    /// A field as its container's own doubt leaves it.
    fn seen_through(self, field: Self) -> Self {
        match self.certainty {
            Certainty::Likely => field.after(self).perhaps(self.doubt()),
            _ => field.perhaps(self.doubt()),
        }
    }

    pub(crate) fn fields(self) -> Vec<(&'a str, Field<'a>)> {
        let Some(object) = self.object() else { return Vec::new() };
        let seen =
            |(key, field): (&&'a str, &Field<'a>)| (*key, Field { value: self.seen_through(field.value), ..*field });
        object.fields.borrow().iter().map(seen).collect()
    }

    /// An object's own field. One that may be absent is that or nothing.
    pub(crate) fn field(self, key: &str) -> Option<Self> {
        let field = self.seen_through(self.object()?.fields.borrow().get(key)?.value);
        Some(field.assumed_present().or_nothing(field.absence()))
    }

    /// An object's own field, unless it is null.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.field(key)?.given()
    }

    /// Like `get`, and unknown where the object may have more fields than are known.
    pub(crate) fn option(self, key: &str) -> Option<Self> {
        match self.field(key) {
            Some(field) => field.given(),
            None => self.openness().filter(|_| !self.is_null()).map(|cause| cause.unknown_at(self.place)),
        }
    }

    /// Why it may have more fields than are known.
    pub(crate) fn openness(self) -> Option<Cause<'a>> {
        match self.object() {
            Some(object) => object.openness.get().or(self.doubt().filter(|_| self.certainty == Certainty::Likely)),
            None => Some(self.why()),
        }
    }

    /// What tells a value that was made from every other.
    pub(crate) fn address(self) -> Option<usize> {
        Some(match self.kind {
            Kind::List(list) => std::ptr::from_ref(list).addr(),
            Kind::Object(object) => std::ptr::from_ref(object).addr(),
            // A method is the same whatever it is bound to.
            Kind::Function(closure) => std::ptr::from_ref(closure.attributes).addr(),
            Kind::Class(class) => std::ptr::from_ref(class).addr(),
            Kind::Module(module) => std::ptr::from_ref(module).addr(),
            Kind::Term(term) => std::ptr::from_ref(term).addr(),
            _ => return None,
        })
    }
}
