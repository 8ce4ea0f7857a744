//! Operations on dicts and maps.

use crate::eval::Evaluator;
use crate::eval::containers::Part;
use crate::eval::doubt::Certainty;
use crate::eval::term::Call;
use crate::eval::value::{Object, Place, Value};
use crate::syntax::tree::Visits;

impl<'a> Evaluator<'a> {
    pub(super) fn listed(&mut self, owner: Value<'a>, part: Part, place: Place<'a>) -> Value<'a> {
        let entries = self.entries(owner, part);
        self.list(entries, place)
    }

    /// What the table has under the key, or else the default.
    pub(crate) fn entry_or(
        &mut self,
        table: Value<'a>,
        key: Value<'a>,
        default: Value<'a>,
        place: Place<'a>,
    ) -> Value<'a> {
        if self.is_sure_to_lack(table, key) {
            return default;
        }
        let name = self.key_name(key);
        if name.is_none() || !key.is_sure() {
            self.expose(table);
        }
        let Some(name) = name else { return key.unknown_at(place) };
        let stray = self.note_key(table, name, place);
        let own = stray.or_else(|| Some(table.object()?.fields.borrow().get(name)?.value));
        own.inspect(|&own| self.note_fallback(own, default));
        let found = match (own, table.openness()) {
            (Some(own), _) if let Some(cause) = own.absence() => self.either(own.assumed_present(), default, cause),
            (Some(own), _) => own,
            (None, Some(cause)) if default.is_null() => cause.unknown_at(place),
            (None, cause) => self.as_state_of(table, default).doubted(cause),
        };
        found.after(key).doubted(table.doubt().filter(|_| table.certainty == Certainty::Likely))
    }

    pub(super) fn remove_or(
        &mut self,
        table: Value<'a>,
        key: Value<'a>,
        default: Value<'a>,
        place: Place<'a>,
    ) -> Value<'a> {
        let found = self.entry_or(table, key, default, place);
        self.remove_item(table, key);
        found
    }

    pub(super) fn clear(&mut self, table: Value<'a>) {
        for (name, _) in table.fields().into_iter().rev() {
            let Some(object) = table.object() else { return };
            self.run_under(table.doubt(), |this| this.write_field(object, name, None));
        }
    }

    /// Takes in another table, or a list of pairs.
    pub(super) fn update_from(&mut self, table: Value<'a>, source: Value<'a>) {
        if source.list().is_none() && !source.is_map() {
            return self.update(table, source);
        }
        for pair in self.visits(source, Visits::Items) {
            self.for_item(pair, |this, pair| {
                let [key, value] = [0.0, 1.0].map(|position| match pair.list() {
                    Some(_) => this.item_at(pair, position, pair.place),
                    None => pair.unknown_at(pair.place),
                });
                this.set_item(table, key, value);
            });
        }
    }

    /// Python's `dict(…)`.
    pub(in crate::eval) fn dict(&mut self, call: &Call<'a>) -> Value<'a> {
        let dict = self.object(Object::default(), call.place);
        self.update_with_arguments(dict, call);
        (self.hooks.on_made)(self, dict);
        dict
    }

    pub(super) fn update_with_arguments(&mut self, dict: Value<'a>, call: &Call<'a>) {
        if let Some(source) = call.nth(0) {
            self.update_from(dict, source);
        }
        let named = self.object(
            Object { fields: call.named.clone().into(), openness: call.openness.into(), ..Object::default() },
            call.place,
        );
        self.update(dict, named);
    }
}
