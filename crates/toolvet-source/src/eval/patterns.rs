//! Assignments to names, members and patterns.

use crate::eval::Evaluator;
use crate::eval::doubt::{Certainty, Presence};
use crate::eval::scope::Scope;
use crate::eval::value::{Kind, Place, Value};
use crate::syntax::Language;
use crate::syntax::tree::{Expr, Form, Items, Key, Special, Visits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    Declare,
    Assign,
    /// JavaScript's `var`.
    FunctionWide,
}

impl<'a> Evaluator<'a> {
    pub(super) fn bind(&mut self, target: &'a Expr, value: Value<'a>, scope: &'a Scope<'a>, binding: Binding) {
        if self.is_unwinding() {
            return;
        }
        let place = scope.place(target.span);
        match &target.kind {
            Form::Name(name) => {
                let value = self.as_assigned(value);
                value.give_label(name, place, false);
                self.note_held(scope, name, value);
                match binding {
                    Binding::Declare => self.declare(scope, name, value),
                    Binding::Assign => self.assign_name(scope, name, value),
                    Binding::FunctionWide => self.declare(scope.of_function(), name, value),
                }
            }
            Form::Member(owner, name) => {
                let (owner, value) = (self.eval_moved(owner, scope), self.as_assigned(value));
                self.note_write(owner, value);
                self.set_member(owner, name, place, value);
            }
            Form::Index(owner, keys) => {
                let (owner, value) = (self.eval_moved(owner, scope), self.as_assigned(value));
                self.note_write(owner, value);
                let key = keys.first().map_or(place.unknown(), |key| self.eval(key, scope));
                self.set_item(owner, key, value);
            }
            Form::Assign(inner, default) => {
                let value = self.or_default(value, default, scope);
                self.bind(inner, value, scope, binding);
            }
            Form::List(parts) => self.bind_items(parts, value, scope, binding),
            Form::Object(_, parts) => self.bind_fields(parts, value, scope, binding),
            Form::Special(Special::Dereference, operands) => {
                let pointer = operands.first().map_or(place.unknown(), |pointer| self.eval(pointer, scope));
                self.note_use(value);
                self.overwrite(pointer, value, place);
            }
            // Such as a slice. All that it names may have changed.
            Form::Special(_, operands) => {
                for changed in self.eval_all(operands, scope) {
                    self.unsettle(changed, place.unknown().why());
                }
                self.expose(value);
            }
            _ => {}
        }
    }

    /// Go copies a struct whenever it is assigned or passed.
    pub(super) fn as_assigned(&mut self, value: Value<'a>) -> Value<'a> {
        let is_struct =
            |object: &&crate::eval::value::Object<'a>| object.class.is_some() && value.place.language() == Language::Go;
        let Some(object) = value.object().filter(is_struct).filter(|_| !value.is_pointer) else { return value };
        let copy = object.copy();
        for field in copy.fields.borrow_mut().values_mut() {
            field.value = self.deeper(|this| Some(this.as_assigned(field.value))).unwrap_or(field.value);
        }
        let copy = Value { kind: Kind::Object(self.allocate(copy)), ..value };
        (self.hooks.on_copy)(self, value, copy);
        copy
    }

    /// A default in JavaScript takes the place of `undefined` only.
    pub(super) fn or_default(&mut self, value: Value<'a>, default: &'a Expr, scope: &'a Scope<'a>) -> Value<'a> {
        let is_missing = matches!(value.kind, Kind::Undefined);
        if is_missing && value.is_sure() {
            return self.eval(default, scope);
        }
        let may_be_missing =
            is_missing || value.certainty != Certainty::Sure || (value.is_opaque() && !value.is_something());
        if !may_be_missing {
            return value;
        }
        let cause = value.why();
        match self.perhaps(cause, |this| this.eval(default, scope)) {
            Some(default) if is_missing => default.doubted(cause),
            Some(default) => {
                self.note_fallback(value, default);
                self.either(value.assumed_not_null(), default, cause)
            }
            None => value,
        }
    }

    fn bind_items(&mut self, parts: &'a Items, value: Value<'a>, scope: &'a Scope<'a>, binding: Binding) {
        let value = value.assumed_not_null();
        let is_row = value.certainty == Certainty::Likely && value.list().is_some();
        let items = match value.list().filter(|_| is_row) {
            Some(list) => list.items.borrow().iter().map(|item| item.after(value)).collect(),
            None => self.visits(value, Visits::Items),
        };
        let mut items = items.into_iter();
        // Once an item may be absent, the positions of the later ones are not known.
        let mut lost = value.disorder();
        for (index, part) in parts.list.iter().enumerate() {
            let place = scope.place(part.value.span);
            let item = if matches!(part.key, Key::Spread) {
                let later_parts = parts.list.len() - index - 1;
                lost = lost.or(items.as_slice().iter().find_map(|item| item.absence()).filter(|_| later_parts > 0));
                let length = items.len().saturating_sub(later_parts);
                self.list(items.by_ref().take(length).collect(), place)
            } else {
                let next = items.next();
                lost = lost.or(next.filter(|item| item.presence != Presence::Sure).map(Value::why));
                next.unwrap_or(place.nothing().after(value))
            };
            self.bind(&part.value, lost.map_or(item, |cause| cause.unknown_at(place)), scope, binding);
        }
        if lost.is_some() {
            self.expose(value);
        }
    }

    fn bind_fields(&mut self, parts: &'a Items, value: Value<'a>, scope: &'a Scope<'a>, binding: Binding) {
        let mut taken = Vec::new();
        for part in &parts.list {
            let place: Place<'a> = scope.place(part.value.span);
            let field = match &part.key {
                Key::Name(name, _) => {
                    taken.push(Some(&**name));
                    self.member(value, name, place)
                }
                Key::Computed(key) => {
                    let key = self.eval(key, scope);
                    taken.push(key.sure_text());
                    self.index(value, vec![key], place)
                }
                _ => {
                    self.note_part_taken(value);
                    let rest = self.merged(&[value], place);
                    if let Some(object) = rest.object() {
                        object.fields.borrow_mut().retain(|key, _| !taken.contains(&Some(key)));
                    }
                    rest.doubted(taken.contains(&None).then(|| place.unknown().why()))
                }
            };
            self.bind(&part.value, field, scope, binding);
        }
    }
}

impl<'a> Value<'a> {
    /// Notes the name that an object is kept under. A key outranks a variable.
    pub(super) fn give_label(self, name: &'a str, place: Place<'a>, is_key: bool) {
        let Some(object) = self.object() else { return };
        if object.label.get().is_none_or(|(.., was_key)| is_key && !was_key) {
            object.label.set(Some((name, place, is_key)));
            object.originals.borrow().iter().for_each(|original| original.give_label(name, place, is_key));
        }
    }
}
