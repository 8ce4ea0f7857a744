//! Each write to something that is older than the current branch is noted, so that the branch can be undone.

use indexmap::IndexMap;

use crate::eval::Evaluator;
use crate::eval::scope::{Scope, Variable};
use crate::eval::value::{Field, List, Object, Value};

/// What one variable, field or list holds.
#[derive(Clone)]
pub(super) enum Content<'a> {
    Variable(&'a Scope<'a>, &'a str, Option<Variable<'a>>),
    /// With its position among the object's fields.
    Field(&'a Object<'a>, &'a str, Option<(usize, Field<'a>)>),
    /// The items from this position on. Those before it are untouched, so a `push` costs no copy.
    Items(&'a List<'a>, usize, Vec<Value<'a>>),
}

/// What a branch leaves in all that it wrote to, by the address of the holder and the name.
pub(super) type Changes<'a> = IndexMap<(usize, &'a str), Content<'a>, foldhash::fast::RandomState>;

#[derive(Default)]
pub(super) struct Journal<'a> {
    /// What was there before each write.
    entries: Vec<Content<'a>>,
    /// Counts the writes to containers, and the assignments to variables that had a value.
    changes: usize,
}

impl<'a> Content<'a> {
    fn id(&self) -> (usize, &'a str) {
        match self {
            Self::Variable(scope, name, _) => (std::ptr::from_ref(*scope).addr(), name),
            Self::Field(object, key, _) => (std::ptr::from_ref(*object).addr(), key),
            Self::Items(list, ..) => (std::ptr::from_ref(*list).addr(), ""),
        }
    }

    fn born(&self) -> usize {
        match self {
            Self::Variable(scope, ..) => scope.born,
            Self::Field(object, ..) => object.born,
            Self::Items(list, ..) => list.born,
        }
    }

    /// What its holder has there now.
    pub(super) fn current(&self) -> Self {
        match *self {
            Self::Variable(scope, name, _) => Self::Variable(scope, name, scope.variables.borrow().get(name).copied()),
            Self::Field(object, key, _) => {
                Self::Field(object, key, object.fields.borrow().get_full(key).map(|(index, _, field)| (index, *field)))
            }
            Self::Items(list, from, _) => {
                Self::Items(list, from, list.items.borrow().get(from..).unwrap_or_default().into())
            }
        }
    }

    fn store(self) {
        match self {
            Self::Variable(scope, name, Some(variable)) => scope.define(name, variable),
            Self::Variable(scope, name, None) => _ = scope.variables.borrow_mut().shift_remove(name),
            Self::Field(object, key, Some((index, field))) => {
                let mut fields = object.fields.borrow_mut();
                match fields.contains_key(key) || index >= fields.len() {
                    true => _ = fields.insert(key, field),
                    false => _ = fields.shift_insert(index, key, field),
                }
            }
            Self::Field(object, key, None) => _ = object.fields.borrow_mut().shift_remove(key),
            Self::Items(list, from, tail) => {
                let mut items = list.items.borrow_mut();
                items.truncate(from);
                items.extend(tail);
            }
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn write(&mut self, content: Content<'a>) {
        if content.born() < self.branches.guard {
            self.journal.entries.push(content.current());
        }
        content.store();
    }

    pub(super) fn write_variable(&mut self, scope: &'a Scope<'a>, name: &'a str, variable: Option<Variable<'a>>) {
        self.journal.changes += usize::from(scope.parent.is_none() && scope.has(name));
        self.write(Content::Variable(scope, name, variable));
    }

    pub(super) fn write_field(&mut self, object: &'a Object<'a>, key: &'a str, field: Option<Field<'a>>) {
        self.journal.changes += 1;
        self.unsettle_originals(&object.originals);
        self.write(Content::Field(object, key, field.map(|field| (usize::MAX, field))));
    }

    /// Replaces the items from this position on.
    pub(super) fn write_items(&mut self, list: &'a List<'a>, from: usize, tail: Vec<Value<'a>>) {
        self.journal.changes += 1;
        self.unsettle_originals(&list.originals);
        if self.spend(tail.len()) {
            self.write(Content::Items(list, from, tail));
        }
    }

    /// It grows whenever something is changed that a later reading could see.
    pub(crate) fn change_count(&self) -> usize {
        self.journal.changes
    }

    pub(super) fn journal_length(&self) -> usize {
        self.journal.entries.len()
    }

    /// Undoes the writes since the journal had this length, and gives what they had led to.
    pub(super) fn undo(&mut self, length: usize) -> Changes<'a> {
        let entries = self.journal.entries.split_off(length);
        let mut changes = Changes::default();
        for entry in &entries {
            match (changes.get_mut(&entry.id()), entry) {
                (None, Content::Items(list, from, _)) => {
                    _ = changes.insert(entry.id(), Content::Items(list, *from, Vec::new()))
                }
                (None, _) => _ = changes.insert(entry.id(), entry.clone()),
                (Some(Content::Items(_, earliest, _)), Content::Items(_, from, _)) => {
                    *earliest = (*earliest).min(*from)
                }
                _ => {}
            }
        }
        for content in changes.values_mut() {
            *content = content.current();
        }
        entries.into_iter().rev().for_each(Content::store);
        changes
    }

    pub(super) fn commit(&mut self, changes: Changes<'a>) {
        for content in changes.into_values() {
            self.write(content);
        }
    }
}
