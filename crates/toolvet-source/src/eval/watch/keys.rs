//! Arguments that are read by their keys, compared, and replaced where they are absent.

use super::Symbol;
use crate::eval::Evaluator;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Place, Value};
use crate::syntax::Language;

/// A table with more keys is data, and no list of what a handler takes.
const MOST_KEYS: usize = 1000;

impl<'a> Evaluator<'a> {
    /// Notes that a key is read. It gives a stray symbol, if the owner holds the arguments and lacks this one.
    pub(crate) fn note_key(&mut self, owner: Value<'a>, key: &str, place: Place<'a>) -> Option<Value<'a>> {
        let watch = self.watch.as_mut()?;
        watch.key_reads.extend(watch.table_of(owner).map(|_| (place.id(), key.into())));
        if let Some(field) = owner.field(key) {
            let index = watch.symbol_of(field).or_else(|| watch.table_of(field)?.own)?;
            watch.symbols[index].read_at.get_or_insert(place);
            return None;
        }
        let table = watch.table_of(owner)?.clone();
        let path = table.own.map_or(key.into(), |own| format!("{}.{key}", watch.symbols[own].path));
        if !table.has_strays {
            watch.absences.insert(place.id(), (path, place));
            return None;
        }
        let known = watch.symbols.iter().position(|symbol| symbol.is_stray && symbol.path == path);
        match known {
            Some(index) => Some(self.term(Term::Argument(index), place)),
            None => {
                Some(self.symbol(Symbol { path, is_stray: true, read_at: Some(place), ..Symbol::default() }, place)?.1)
            }
        }
    }

    /// Like `note_part_taken`. It throws if the owner is an argument that the call lacks.
    pub(in crate::eval) fn note_part_taken_at(&mut self, owner: Value<'a>, place: Place<'a>) {
        self.note_part_taken(owner);
        if self.is_absent_argument(owner) && place.language() != Language::Go && !place.written().contains("?.") {
            self.throw();
        }
    }

    /// Python refuses a call that lacks an argument, as one with `**arguments` may.
    pub(in crate::eval) fn note_missing_argument(&mut self, name: &str, call: &Call<'a>) {
        let is_spread = call.place.language() == Language::Python && call.place.written().contains("**");
        if let Some(watch) = self.watch.as_mut().filter(|_| is_spread) {
            watch.absences.insert(call.place.id(), (name.into(), call.place));
            self.throw();
        }
    }

    /// Whether the value is an argument that the call lacks.
    pub(in crate::eval) fn is_absent_argument(&self, value: Value<'a>) -> bool {
        let is_noted = self.watch.as_ref().is_some_and(|watch| watch.absences.contains_key(&value.place.id()));
        is_noted && value.is_null() && value.is_sure()
    }

    /// `fallback` is taken where `value` is absent.
    pub(crate) fn note_fallback(&mut self, value: Value<'a>, fallback: Value<'a>) {
        self.note_alternatives(value, fallback);
        let Some(watch) = self.watch.as_mut().filter(|_| value.is_sure()) else { return };
        if let Some(index) = watch.symbol_of(value) {
            watch.symbols[index].fallbacks.push(fallback);
        }
    }

    /// One of the two is taken.
    pub(in crate::eval) fn note_alternatives(&mut self, a: Value<'a>, b: Value<'a>) {
        let Some(watch) = &mut self.watch else { return };
        if let Some((a, b)) = watch.symbol_of(a).zip(watch.symbol_of(b)).filter(|(a, b)| a != b) {
            (watch.symbols[a].is_alias, watch.symbols[b].is_alias) = (true, true);
        }
    }

    /// A value is written into a member or an item.
    pub(in crate::eval) fn note_write(&mut self, owner: Value<'a>, value: Value<'a>) {
        let Some(watch) = &mut self.watch else { return };
        if let Some(index) = watch.table_of(owner).and(watch.symbol_of(value)) {
            watch.symbols[index].is_alias = true;
        }
        self.note_part_taken(owner);
        self.note_use(value);
    }

    /// Notes a comparison. True if it is of a symbol that equals no text.
    pub(in crate::eval) fn are_sure_to_differ(&mut self, a: Value<'a>, b: Value<'a>) -> bool {
        let Some(watch) = &mut self.watch else { return false };
        let with_text =
            |symbol: Value<'a>, other: Value<'a>| Some((watch.symbol_of(symbol)?, other.sure_text()?, other.place));
        let Some((index, text, place)) = with_text(a, b).or_else(|| with_text(b, a)) else { return false };
        watch.name_tests += usize::from(watch.name.is_some_and(|(name, _)| name == index));
        watch.symbols[index].compared.push((text, place));
        watch.symbols[index].equals_nothing && a.is_sure() && b.is_sure()
    }

    /// Notes that a key is looked up. True if it is a symbol that equals none of the table's keys.
    pub(in crate::eval) fn is_sure_to_lack(&mut self, table: Value<'a>, key: Value<'a>) -> bool {
        let Some(watch) = &mut self.watch else { return false };
        let Some((index, object)) = watch.symbol_of(key).zip(table.object()) else { return false };
        let fields = object.fields.borrow();
        if !table.is_sure() || table.openness().is_some() || !(1..=MOST_KEYS).contains(&fields.len()) {
            return false;
        }
        watch.symbols[index].compared.extend(fields.iter().map(|(key, field)| (*key, field.key_place)));
        watch.symbols[index].equals_nothing && key.is_sure()
    }
}
