//! Reading and writing the parts of a value.

use crate::eval::Evaluator;
use crate::eval::doubt::{Certainty, Presence, Reason};
use crate::eval::term::Term;
use crate::eval::value::{Field, Kind, Object, Place, Value};
use crate::syntax::Language;
use crate::syntax::tree::FunctionRole;

impl<'a> Evaluator<'a> {
    pub(crate) fn member(&mut self, owner: Value<'a>, name: &'a str, place: Place<'a>) -> Value<'a> {
        self.note_part_taken_at(owner, place);
        if let Some(stray) = self.note_key(owner, name, place) {
            return stray;
        }
        let absent = || if place.language() == Language::Python { place.unknown() } else { place.nothing() };
        let found = self
            .find_member(owner.assumed_not_null(), name, place)
            .unwrap_or_else(|| absent().after(owner.assumed_not_null()));
        // With `a?.b`, nothing stays nothing. Without it, the program would have failed.
        let is_optional = owner.certainty == Certainty::OrNothing && place.written().contains("?.");
        self.as_state_of(owner, found).or_nothing(owner.doubt().filter(|_| is_optional))
    }

    /// `None` where it is sure to have no such member.
    pub(crate) fn find_member(&mut self, owner: Value<'a>, name: &'a str, place: Place<'a>) -> Option<Value<'a>> {
        let is_python = place.language() == Language::Python;
        let found = match (owner.kind, name) {
            (Kind::Object(object), _) => return self.object_member(owner, object, name, place),
            (Kind::Module(module), _) => Some(self.module_member(module, name, place)?),
            (Kind::Class(class), _) => match self.member_of_class(owner, class, name, place) {
                None if owner.library().is_none() && !name.starts_with("__") => return None,
                found => found,
            },
            (Kind::Function(closure), _) => match self.member_of_function(closure, name, place) {
                None if !["bind", "call", "apply"].contains(&name) && !name.starts_with("__") => return None,
                found => found,
            },
            (Kind::List(_) | Kind::Text(_), "length") => Some(self.length(owner, place)),
            (Kind::List(_), "size") if !is_python => Some(self.length(owner, place)),
            // A dict gives back the value of an enum's member that it has as a key.
            (Kind::Text(_) | Kind::Number(_), "value") if is_python => Some(owner),
            (Kind::Null | Kind::Undefined, _) if !is_python => Some(place.nothing()),
            (Kind::Term(Term::Super(instance, class)), _) => Some(self.member_of_super(*instance, class, name, place)),
            (Kind::Term(_), _) => self.member_of_term(owner, name, place),
            _ => None,
        };
        Some(found.map_or_else(|| self.term(Term::Member(owner, name), place), |found| found.after(owner)))
    }

    fn member_of_term(&mut self, owner: Value<'a>, name: &'a str, place: Place<'a>) -> Option<Value<'a>> {
        let set = owner.address().and_then(|address| self.exposure.attributes.get(&address));
        let set = set.and_then(|attributes| place.value(Kind::Object(attributes)).field(name));
        set.or_else(|| self.built_in_member(owner, name, place))
            .or_else(|| (self.hooks.on_member)(self, owner, name, place))
    }

    fn object_member(
        &mut self,
        owner: Value<'a>,
        object: &'a Object<'a>,
        name: &'a str,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let is_table = owner.is_map() || (object.class.is_none() && place.language() == Language::Python);
        let as_term = |this: &mut Self| this.term(Term::Member(owner, name), place);
        if is_table {
            return Some(if name == "size" { self.length(owner, place) } else { as_term(self) });
        }
        let own = owner.field(name);
        let inherited = match own.is_none_or(|own| own.certainty == Certainty::OrNothing) {
            true => self.inherited_member(owner, name, place),
            false => None,
        };
        let member = match (own, inherited) {
            (Some(own), Some(inherited)) => return Some(self.either(own.assumed_not_null(), inherited, own.why())),
            // A function in a JavaScript object is its method. Elsewhere, one that is kept in a field is not.
            (Some(own), None) if place.language() == Language::JavaScript => self.read_from(own, owner, name),
            (Some(member), None) => member,
            (None, Some(member)) => member.doubted(object.openness.get().filter(|_| member.function().is_none())),
            (None, None) if name == "default" && object.is_exports.get() => owner,
            (None, None)
                if matches!(name, "constructor" | "__class__")
                    && let Some(class) = object.class =>
            {
                class
            }
            (None, None) if name == "__dict__" => self.merged(&[owner], place),
            (None, None) if let Some(cause) = owner.openness() => as_term(self).doubted(cause),
            (None, None) if place.language() == Language::Go => self.zero_field(owner, name, place)?,
            (None, None) if object.class.is_some_and(|class| class.is_opaque() || class.library().is_some()) => {
                (self.hooks.on_member)(self, owner, name, place).unwrap_or_else(|| as_term(self))
            }
            (None, None) => return None,
        };
        Some(member)
    }

    /// A member of a class, as an instance of it gives it: a method is bound, and a getter is called.
    pub(super) fn read_from(&mut self, member: Value<'a>, owner: Value<'a>, name: &'a str) -> Value<'a> {
        let Some(closure) = member.function() else { return member };
        match closure.function.role {
            FunctionRole::Unbound => member,
            FunctionRole::Method => self.bound(member, owner),
            FunctionRole::OfClass => {
                self.bound(member, owner.object().and_then(|object| object.class).unwrap_or(owner))
            }
            FunctionRole::Getter | FunctionRole::CachedGetter => {
                let getter = self.bound(member, owner);
                let value = self.call_with(getter, &[]);
                if closure.function.role == FunctionRole::CachedGetter {
                    self.set_field(owner, name, Field::of(value));
                }
                value
            }
        }
    }

    pub(crate) fn index(&mut self, owner: Value<'a>, keys: Vec<Value<'a>>, place: Place<'a>) -> Value<'a> {
        let key = keys.first().copied().unwrap_or(place.unknown());
        let language = place.language();
        let name = self.key_name(key);
        self.note_part_taken_at(owner, place);
        if self.is_sure_to_lack(owner, key) {
            self.throw_if(language == Language::Python);
            return place.nothing();
        }
        let found = match (owner.kind, name) {
            (Kind::List(_) | Kind::Text(_), _)
                if let Some(position) = key.number().or(key.text().and_then(|text| text.parse().ok())) =>
            {
                let is_from_end = position < 0.0 && language == Language::Python;
                Some(if position < 0.0 && !is_from_end {
                    place.nothing()
                } else {
                    self.item_at(owner, position, place)
                })
            }
            (Kind::Function(closure), _) if language == Language::Go => return self.with_types(closure, &keys, owner),
            // What stands in the brackets is a type.
            (Kind::Class(class), _) if language != Language::JavaScript && !class.is_enum => return owner,
            (Kind::Term(_), _) if language != Language::JavaScript || name.is_none() => {
                return self
                    .built_in_item(owner, key, place)
                    .unwrap_or_else(|| self.term(Term::Index(owner, keys), place));
            }
            (Kind::Object(_), Some(name)) if language != Language::JavaScript && owner.is_record() => {
                Some(self.entry(owner, name, place))
            }
            (Kind::Object(_), _)
                if language == Language::Python
                    && let Some(method) = self.inherited_member(owner, "__getitem__", place) =>
            {
                return self.call_with(method, &[key]);
            }
            (Kind::Null | Kind::Undefined, _) if language != Language::Python => return place.nothing().after(owner),
            (_, Some(name)) => Some(self.member(owner, name, place)),
            _ => None,
        };
        if found.is_none() || !key.is_sure() {
            // Any of its parts may be the one that is taken.
            self.expose(owner);
        }
        found.map_or_else(|| if key.is_opaque() { key } else { owner }.unknown_at(place), |value| value.after(key))
    }

    /// What a dict or a map has under a key.
    fn entry(&mut self, table: Value<'a>, key: &str, place: Place<'a>) -> Value<'a> {
        let is_python = place.language() == Language::Python;
        if let Some(stray) = self.note_key(table, key, place) {
            return stray;
        }
        let found = table.assumed_not_null().field(key);
        self.branches.possible_throws += usize::from(is_python && found.is_none_or(|found| !found.is_sure()));
        match (found, table.openness()) {
            (Some(found), _)
                if is_python
                    && table
                        .object()
                        .is_some_and(|object| object.fields.borrow()[key].value.certainty == Certainty::Sure) =>
            {
                found.assumed_not_null()
            }
            (Some(found), _) => found,
            (None, Some(cause)) => cause.unknown_at(place),
            (None, None) if is_python => {
                self.throw_if(self.is_absent_argument(place.nothing()));
                place.unknown()
            }
            (None, None) => self.as_state_of(table, place.nothing()),
        }
    }

    /// A negative position counts from the end.
    pub(super) fn item_at(&mut self, sequence: Value<'a>, position: f64, place: Place<'a>) -> Value<'a> {
        let Some(list) = sequence.list() else {
            let end = if position == -1.0 { Kind::Null } else { Kind::Number(position + 1.0) };
            let letter =
                self.slice(sequence, [Kind::Number(position), end, Kind::Null].map(|bound| place.value(bound)), place);
            return if letter.text() == Some("") || place.language() == Language::Go {
                place.unknown()
            } else {
                letter
            };
        };
        let items = list.items.borrow();
        let is_from_end = position < 0.0;
        let count = (if is_from_end { -position } else { position + 1.0 }) as usize;
        let on_the_way =
            if is_from_end { &items[items.len().saturating_sub(count)..] } else { &items[..count.min(items.len())] };
        let lost = on_the_way.iter().find_map(|item| item.absence()).or(sequence.disorder());
        let found =
            if is_from_end { on_the_way.first() } else { on_the_way.last() }.filter(|_| count <= items.len()).copied();
        drop(items);
        self.spend(count.min(list.items.borrow().len()) / 64);
        if lost.is_some() {
            self.expose(sequence);
        }
        self.branches.possible_throws += usize::from(found.is_none());
        let missing = if place.language() == Language::JavaScript { place.nothing() } else { place.unknown() };
        found.map_or(missing, Value::assumed_present).doubted(lost).after(sequence.assumed_not_null())
    }

    /// `key in owner` in JavaScript, and `hasattr` in Python.
    pub(super) fn has_member(&mut self, owner: Value<'a>, key: Value<'a>, place: Place<'a>) -> Value<'a> {
        let Some(name) = self.key_name(key) else { return key.unknown_at(place) };
        if owner.is_record() && place.language() == Language::JavaScript {
            return self.contains(owner, key, place);
        }
        let found = self.find_member(owner.assumed_not_null(), name, place);
        match found {
            Some(found) if found.is_opaque() && !found.is_something() => found.unknown_at(place),
            _ => place
                .flag(found.is_some())
                .after_all(&[owner, key])
                .doubted(found.filter(|found| found.certainty == Certainty::OrNothing).map(Value::why)),
        }
    }

    pub(crate) fn set_field(&mut self, owner: Value<'a>, key: &'a str, field: Field<'a>) {
        let Some(object) = owner.object() else { return };
        field.value.give_label(key, field.key_place, object.class.is_none() || owner.is_map());
        self.run_under(owner.assumed_not_null().doubt(), |this| this.write_field(object, key, Some(field)));
    }

    pub(crate) fn set_member(&mut self, owner: Value<'a>, name: &'a str, key_place: Place<'a>, value: Value<'a>) {
        let field = Field { key_place, value };
        match owner.kind {
            Kind::Object(_) if let Some(setter) = self.setter(owner, name) => _ = self.call_with(setter, &[value]),
            Kind::Object(object) => {
                self.set_field(owner, name, field);
                if object.foreign.get().is_some() {
                    (self.hooks.on_set)(self, owner, name, value);
                }
            }
            Kind::Class(class) => self.declare(class.scope, name, value),
            Kind::Function(closure) => self.write_field(closure.attributes, name, Some(field)),
            Kind::Module(module) => self.set_in_module(module, name, value),
            Kind::List(_) if name == "length" => {
                let nothing = key_place.nothing();
                let kept = self.slice(owner, [nothing, value, nothing], key_place);
                self.overwrite(owner, kept, key_place);
            }
            Kind::Term(_) if let Some(address) = owner.address() => {
                let fresh = || &*self.heap.objects.alloc(Object::default());
                let attributes = *self.exposure.attributes.entry(address).or_insert_with(fresh);
                self.write_field(attributes, name, Some(field));
                (self.hooks.on_set)(self, owner, name, value);
                self.expose(value);
            }
            _ => self.expose(value),
        }
    }

    pub(crate) fn set_item(&mut self, owner: Value<'a>, key: Value<'a>, value: Value<'a>) {
        let position = key.number().filter(|_| key.is_sure());
        match (owner.kind, self.key_name(key)) {
            (Kind::List(list), _) => {
                let length = list.items.borrow().len();
                let from =
                    position.map(|position| if position < 0.0 { position + length as f64 } else { position } as usize);
                let is_exact =
                    list.items.borrow().iter().all(|item| item.presence == Presence::Sure) && self.spend(length / 64);
                match from.filter(|&from| is_exact && from <= length) {
                    Some(from) => {
                        let tail = [&[value], list.items.borrow().get(from + 1..).unwrap_or_default()].concat();
                        self.run_under(owner.assumed_not_null().doubt(), |this| this.write_items(list, from, tail));
                    }
                    None => {
                        self.unsettle_own_parts(owner, key.why());
                        self.push(list, vec![value.perhaps(key.why())]);
                    }
                }
            }
            (Kind::Object(object), Some(name)) if object.class.is_none() || owner.is_map() => {
                self.run_under(key.doubt(), |this| this.set_field(owner, name, Field { key_place: key.place, value }));
                object.open(key.doubt());
            }
            (Kind::Term(_) | Kind::Unknown, _) if key.place.language() != Language::JavaScript => {
                (self.hooks.on_set)(self, owner, "", value);
                self.expose(value);
            }
            (_, Some(name)) if key.is_sure() => self.set_member(owner, name, key.place, value),
            _ => {
                self.may_set_any_field(owner, key.why());
                self.expose(value);
            }
        }
    }

    /// Takes out what a dict has under a key, or a list at a position, and gives it.
    pub(super) fn remove_item(&mut self, owner: Value<'a>, key: Value<'a>) -> Option<Value<'a>> {
        let Some(object) = owner.object() else {
            if owner.is_opaque() {
                (self.hooks.on_set)(self, owner, "", key);
            }
            return Some(self.remove_at(owner, key));
        };
        let Some(name) = self.key_name(key).filter(|_| key.is_sure()) else {
            for (name, field) in object.fields.clone().into_inner() {
                self.write_field(object, name, Some(Field { value: field.value.perhaps(key.why()), ..field }));
            }
            self.spend(object.fields.borrow().len());
            self.expose(owner);
            return Some(key.unknown_at(key.place));
        };
        let removed = owner.option(name).or(owner.field(name));
        self.spend(object.fields.borrow().len() / 16);
        self.run_under(owner.assumed_not_null().doubt(), |this| this.write_field(object, name, None));
        removed
    }

    /// Go's `*pointer = value`.
    pub(super) fn overwrite(&mut self, target: Value<'a>, value: Value<'a>, place: Place<'a>) {
        match target.kind {
            Kind::List(list) => {
                let items = self.visits(value, crate::syntax::tree::Visits::Items);
                self.write_items(list, 0, items);
            }
            Kind::Object(object) if value.object().is_some() => {
                let fields = value.fields();
                for key in object.fields.clone().into_inner().into_keys().rev() {
                    self.write_field(object, key, None);
                }
                for (key, field) in fields {
                    self.write_field(object, key, Some(field));
                }
                object.open(value.openness());
            }
            _ => self.unsettle(target, place.because(Reason::NotModelled)),
        }
    }
}
