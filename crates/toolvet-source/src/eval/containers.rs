//! What lists, sets and dicts have in common in all the languages.

use foldhash::HashSet;

use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Certainty, Presence, Reason};
use crate::eval::merge::Identity;
use crate::eval::operators::Truth;
use crate::eval::value::{Field, Kind, List, Object, Place, Value};
use crate::syntax::Language;
use crate::syntax::tree::{Collection, Visits};

/// It starts the key under which a dict keeps a number or a flag. No text that is written as a key starts so.
const NOT_A_TEXT: char = '\0';

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Keys,
    Values,
    Pairs,
}

impl<'a> Value<'a> {
    /// Why its items may stand in another order.
    pub(crate) fn disorder(self) -> Option<Cause<'a>> {
        let list = self.list().filter(|list| list.items.borrow().len() > 1)?;
        let is_python_set = list.collection == Collection::Set && self.place.language() == Language::Python;
        list.disorder.get().or(is_python_set.then(|| self.place.because(Reason::Unordered)))
    }

    /// Whether it is a JavaScript `Map`, whose entries are no members.
    pub(crate) fn is_map(self) -> bool {
        self.object()
            .and_then(|object| object.class)
            .is_some_and(|class| matches!(class.last_name(), "Map" | "WeakMap"))
    }
}

impl<'a> Evaluator<'a> {
    /// What a loop over it is given.
    pub(crate) fn visits(&mut self, over: Value<'a>, takes: Visits) -> Vec<Value<'a>> {
        let place = over.place;
        let visited = match (over.kind, takes) {
            (Kind::Null | Kind::Undefined, _) if over.is_sure() => Vec::new(),
            (Kind::List(_), Visits::Items) => over.items().unwrap_or_default(),
            (Kind::List(_), _) => self.numbered(over, 0.0, takes),
            (Kind::Number(count), Visits::KeysAndItems) if over.is_sure() && self.spend(count as usize) => {
                (0..count as usize).map(|index| self.tuple(vec![place.count(index)], place)).collect()
            }
            (Kind::Text(_), Visits::Items) if let Some(text) = over.sure_text() => {
                text.chars().map(|letter| self.made_text(letter, place)).collect()
            }
            (Kind::Object(_), _) if over.is_map() || takes == Visits::KeysAndItems => self.entries(over, Part::Pairs),
            (Kind::Object(_) | Kind::Module(_), Visits::Keys) => self.entries(over, Part::Keys),
            (Kind::Object(_), _) if over.is_record() => self.entries(over, Part::Keys),
            (Kind::Object(_), _) if let Some(items) = self.deeper(|this| this.iterated(over)) => items,
            (Kind::Class(class), _) if class.is_enum => self.enum_members(class),
            _ => {
                self.expose(over);
                vec![over.why().many()]
            }
        };
        self.allow_unseen_calls_for(visited.len());
        if self.spend(visited.len()) { visited } else { vec![place.because(Reason::Limit).many()] }
    }

    /// Each item with its position, counted from `first`. With `Visits::Keys`, only the positions, as texts.
    pub(super) fn numbered(&mut self, list: Value<'a>, first: f64, takes: Visits) -> Vec<Value<'a>> {
        let mut lost = list.disorder();
        let mut numbered = Vec::new();
        for (index, item) in self.visits(list, Visits::Items).into_iter().enumerate() {
            let position = item.place.value(Kind::Number(first + index as f64)).doubted(lost);
            let visited = match takes {
                Visits::Keys => self.joined(&[position], item.place),
                _ => self.tuple(vec![position, item.assumed_present()], item.place),
            };
            numbered.push(visited.replacing(item));
            lost = lost.or(item.absence());
        }
        numbered
    }

    /// Of an object, or of a module.
    pub(crate) fn entries(&mut self, owner: Value<'a>, part: Part) -> Vec<Value<'a>> {
        if owner.list().is_some() {
            return self.visits(owner, [Visits::Keys, Visits::Items, Visits::KeysAndItems][part as usize]);
        }
        let mut entries = Vec::new();
        for (name, field) in self.fields_of(owner) {
            let entry = match part {
                Part::Values => field.value,
                Part::Keys => self.key_value(name, field.key_place).replacing(field.value),
                Part::Pairs => {
                    let key = self.key_value(name, field.key_place);
                    self.tuple(vec![key, field.value.assumed_present()], field.key_place).replacing(field.value)
                }
            };
            entries.push(entry);
        }
        entries.extend(self.openness_of(owner).map(Cause::many));
        entries
    }

    fn openness_of(&self, owner: Value<'a>) -> Option<Cause<'a>> {
        match owner.kind {
            Kind::Module(_) | Kind::Null | Kind::Undefined | Kind::Bool(_) => {
                owner.doubt().filter(|_| owner.certainty == Certainty::Likely)
            }
            _ => owner.openness(),
        }
    }

    pub(crate) fn fields_of(&mut self, owner: Value<'a>) -> Vec<(&'a str, Field<'a>)> {
        if let Kind::Module(module) = owner.kind {
            let names = self.exported_names(module).into_iter();
            return names
                .filter_map(|name| Some((name, Field::of(self.module_member(module, name, owner.place)?))))
                .collect();
        }
        let mut fields = owner.fields();
        self.spend(fields.len());
        if owner.place.language() == Language::JavaScript && owner.is_record() && !owner.place.file.layout.is_data {
            // JavaScript lists the keys that are whole numbers first.
            fields.sort_by_key(|(key, _)| key.parse::<u32>().map_or(u64::MAX, u64::from));
        }
        fields
    }

    /// The name that a container keeps a key under. `None` for a key that is not known.
    pub(super) fn key_name(&self, key: Value<'a>) -> Option<&'a str> {
        let mark = if key.place.language() == Language::JavaScript { String::new() } else { NOT_A_TEXT.into() };
        match key.plain().kind {
            Kind::Number(number) => Some(self.kept(format!("{mark}{number}"))),
            Kind::Bool(flag) => Some(self.kept(format!("{mark}{flag}"))),
            _ => key.text(),
        }
    }

    fn key_value(&mut self, name: &'a str, place: Place<'a>) -> Value<'a> {
        match name.strip_prefix(NOT_A_TEXT) {
            Some(written) => {
                written.parse().map_or(place.flag(written == "true"), |number| place.value(Kind::Number(number)))
            }
            None => self.made_text(name, place),
        }
    }

    pub(crate) fn push(&mut self, list: &'a List<'a>, mut items: Vec<Value<'a>>) {
        let length = list.items.borrow().len();
        if list.collection == Collection::Set && self.spend(length / 16) {
            let held = without_repeats(list.items.borrow().clone());
            items = without_repeats([&held[..], &items].concat()).split_off(held.len());
        }
        self.write_items(list, length, items);
    }

    pub(super) fn set_of(&mut self, items: Vec<Value<'a>>, place: Place<'a>) -> Value<'a> {
        self.collection(List::of(without_repeats(items), Collection::Set), place)
    }

    pub(super) fn chained(&mut self, lists: &[Value<'a>], collection: Collection, place: Place<'a>) -> Value<'a> {
        let items = lists.iter().flat_map(|&list| self.visits(list, Visits::Items)).collect();
        let disorder = lists.iter().find_map(|list| list.disorder());
        self.collection(List { disorder: disorder.into(), ..List::of(items, collection) }, place)
    }

    pub(crate) fn merged(&mut self, parts: &[Value<'a>], place: Place<'a>) -> Value<'a> {
        let slots = parts.iter().find_map(|part| part.object()).map(|first| first.slots.clone()).unwrap_or_default();
        let object = self.object(Object { slots, ..Object::default() }, place);
        for &part in parts {
            self.update(object, part);
        }
        object
    }

    /// Copies the fields of `other` into `owner`.
    pub(crate) fn update(&mut self, owner: Value<'a>, other: Value<'a>) {
        if let Some(cause) = self.openness_of(other) {
            self.may_set_any_field(owner, cause);
        }
        for (key, field) in self.fields_of(other) {
            let taken = Field { value: field.value.assumed_present(), ..field };
            self.run_under(field.value.absence(), |this| this.set_field(owner, key, taken));
        }
    }

    /// After a write under a key that is not known.
    pub(super) fn may_set_any_field(&mut self, owner: Value<'a>, cause: Cause<'a>) {
        let Some(object) = owner.object() else { return };
        object.open(cause);
        for (key, field) in object.fields.clone().into_inner() {
            // A table of tools or of handlers is added to, and rarely overwritten. Each stays what it is, if it stays.
            let value =
                if field.value.address().is_some() { field.value.perhaps(cause) } else { field.value.doubted(cause) };
            if value.certainty != field.value.certainty || value.presence != field.value.presence {
                self.write_field(object, key, Some(Field { value, ..field }));
            }
        }
        self.spend(object.fields.borrow().len());
    }

    /// It may have further items or fields.
    pub(crate) fn leave_open(&mut self, container: Value<'a>, cause: Cause<'a>) {
        match container.kind {
            Kind::List(list) => self.push(list, vec![cause.many()]),
            Kind::Object(object) => object.open(cause),
            _ => {}
        }
    }

    pub(crate) fn contains(&mut self, owner: Value<'a>, part: Value<'a>, place: Place<'a>) -> Value<'a> {
        let owner = owner.assumed_not_null();
        let answer = |likely| Truth::about(&[owner, part], likely).value(place);
        match owner.plain().kind {
            Kind::Text(_) => answer(owner.text().zip(part.text()).map(|(text, part)| text.contains(part))),
            Kind::Null | Kind::Undefined if place.language() == Language::Go => answer(Some(false)),
            Kind::Object(object) if owner.is_record() || owner.is_map() => {
                if self.is_sure_to_lack(owner, part) {
                    return place.flag(false);
                }
                let watched = part.text().and_then(|key| self.note_key(owner, key, place));
                if let Some(tested) = watched.or_else(|| owner.field(part.text()?)) {
                    self.note_presence_test(tested);
                }
                if watched.is_some() {
                    return place.flag(true);
                }
                let field = self.key_name(part).map(|key| object.fields.borrow().get(key).map(|field| field.value));
                match (field, object.openness.get()) {
                    (Some(Some(field)), _) => answer(Some(true)).doubted(field.absence()),
                    (Some(None), None) => answer(Some(false)),
                    (None, None) if object.fields.borrow().is_empty() => place.flag(false).after(owner),
                    (_, Some(cause)) => cause.unknown_at(place),
                    (None, None) => answer(None),
                }
            }
            Kind::List(_) | Kind::Class(_) => {
                let items = self.visits(owner, Visits::Items);
                self.any(items, place, |this, item| this.equals(item, part, place.language()))
            }
            _ => answer(None),
        }
    }

    /// Whether the test holds for some item. It stops at the first for which that is sure.
    pub(super) fn any(
        &mut self,
        items: Vec<Value<'a>>,
        place: Place<'a>,
        mut test: impl FnMut(&mut Self, Value<'a>) -> Truth<'a>,
    ) -> Value<'a> {
        let mut answer = place.flag(false);
        for item in items {
            let Some(truth) = self.for_item(item.perhaps(answer.doubt()), &mut test) else { continue };
            answer = match (truth.sure(), item.absence()) {
                (Some(true), None) => return place.flag(true),
                (Some(false), _) => answer,
                (_, absence) if truth.likely == Some(true) => place.flag(true).doubted(absence.or(truth.doubt())),
                _ if truth.likely.is_none() && answer.is_sure() => truth.value(place),
                _ => answer.doubted(truth.doubt()),
            };
        }
        answer
    }

    pub(super) fn length(&mut self, value: Value<'a>, place: Place<'a>) -> Value<'a> {
        let value = value.plain().after(value);
        let parts = match value.kind {
            Kind::Text(_) if let Some(text) = value.text() => {
                let length = match place.language() {
                    Language::Python => text.chars().count(),
                    Language::JavaScript => text.encode_utf16().count(),
                    Language::Go => text.len(),
                };
                return place.count(length).after(value);
            }
            Kind::Null | Kind::Undefined if place.language() == Language::Go => return place.count(0).after(value),
            Kind::List(list) if self.spend(list.items.borrow().len() / 64) => {
                let items = list.items.borrow();
                return place.count(items.len()).after(value).doubted(items.iter().find_map(|item| item.absence()));
            }
            Kind::Object(_) if value.is_record() || value.is_map() => self.entries(value, Part::Values),
            Kind::Class(_) => self.visits(value, Visits::Items),
            _ => return value.unknown_at(place),
        };
        place.count(parts.len()).after(value).doubted(parts.iter().find_map(|part| part.absence()))
    }

    /// Of a text or a list. Each bound may be null, and counts from the end if it is negative.
    pub(super) fn slice(&mut self, sequence: Value<'a>, bounds: [Value<'a>; 3], place: Place<'a>) -> Value<'a> {
        let sequence = sequence.plain().after(sequence);
        let is_whole = bounds.iter().all(|bound| bound.is_null());
        let sliced = match sequence.kind {
            Kind::List(list) if is_whole => Some(self.chained(&[sequence], list.collection, place)),
            Kind::List(list) => match sequence
                .exact_items()
                .filter(|_| sequence.disorder().is_none())
                .and_then(|items| sliced(&items, bounds))
            {
                Some(items) => Some(self.collection(List::of(items, list.collection), place).after_all(&bounds)),
                None => {
                    let cause =
                        Truth::about(&[&bounds[..], &sequence.items().unwrap_or_default()].concat(), None).cause;
                    let items =
                        self.visits(sequence, Visits::Items).into_iter().map(|item| item.perhaps(cause)).collect();
                    Some(self.list(items, place))
                }
            },
            // The languages count other characters differently.
            _ => sequence.text().filter(|text| place.language() == Language::Python || text.is_ascii()).and_then(
                |text| {
                    let letters: String = sliced(&text.chars().collect::<Vec<_>>(), bounds)?.into_iter().collect();
                    Some(self.reworded(sequence, |_| letters).after_all(&bounds))
                },
            ),
        };
        sliced.unwrap_or_else(|| sequence.unknown_at(place))
    }

    /// A copy whose parts can be changed without changing the original's.
    pub(crate) fn deep_copy(&mut self, value: Value<'a>) -> Value<'a> {
        let kind = self.deeper(|this| match value.kind {
            Kind::List(list) => {
                let items = list.items.clone().into_inner().into_iter().map(|item| this.deep_copy(item)).collect();
                Some(
                    this.collection(
                        List { disorder: list.disorder.clone(), ..List::of(items, list.collection) },
                        value.place,
                    )
                    .kind,
                )
            }
            Kind::Object(object) if !value.instance_of().is_some_and(|class| class.is_enum) => {
                let copy = object.copy();
                for field in copy.fields.borrow_mut().values_mut() {
                    field.value = this.deep_copy(field.value);
                }
                Some(this.object(copy, value.place).kind)
            }
            _ => Some(value.kind),
        });
        kind.map_or(value.place.unknown_for(Reason::Limit), |kind| Value { kind, ..value })
    }

    pub(crate) fn shallow_copy(&mut self, value: Value<'a>) -> Value<'a> {
        match value.kind {
            Kind::List(list) => self.chained(&[value], list.collection, value.place),
            Kind::Object(object) => Value { kind: self.object(object.copy(), value.place).kind, ..value },
            _ => value,
        }
    }
}

fn sliced<T: Copy>(items: &[T], bounds: [Value<'_>; 3]) -> Option<Vec<T>> {
    let [start, end, step] = bounds.map(|bound| if bound.is_null() { Some(None) } else { bound.number().map(Some) });
    let length = items.len() as f64;
    let position = |bound: f64| (if bound < 0.0 { bound + length } else { bound }).clamp(0.0, length) as usize;
    match (start?, end?, step?.unwrap_or(1.0)) {
        (None, None, -1.0) => Some(items.iter().rev().copied().collect()),
        (start, end, step @ 1.0..) => {
            let range = items.get(position(start.unwrap_or(0.0))..position(end.unwrap_or(length))).unwrap_or_default();
            Some(range.iter().step_by(step as usize).copied().collect())
        }
        _ => None,
    }
}

/// An item that may equal an earlier one may be absent.
fn without_repeats(items: Vec<Value<'_>>) -> Vec<Value<'_>> {
    let mut seen = HashSet::default();
    let mut kept = Vec::new();
    for item in items {
        let identity = item.plain().identity();
        if identity == Identity::Unknown || item.certainty != Certainty::Sure {
            kept.push(item.perhaps(item.doubt()));
        } else if !seen.contains(&identity) {
            seen.extend((item.presence == Presence::Sure).then_some(identity));
            kept.push(item);
        }
    }
    kept
}
