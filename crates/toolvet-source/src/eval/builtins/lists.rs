//! Operations on lists and sets.

use std::cmp::Ordering;

use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Presence};
use crate::eval::operators::{Truth, ordering};
use crate::eval::value::{Kind, List, Place, Value};
use crate::syntax::Language;
use crate::syntax::tree::{Collection, Visits};

impl<'a> Evaluator<'a> {
    /// Gives the list other items. If the list is only the likeliest one, the change may not happen.
    pub(super) fn replace_items(&mut self, owner: Value<'a>, from: usize, tail: Vec<Value<'a>>) {
        if let Some(list) = owner.list() {
            self.run_under(owner.doubt(), |this| this.write_items(list, from, tail));
        }
    }

    pub(super) fn append(&mut self, owner: Value<'a>, items: Vec<Value<'a>>) {
        if let Some(list) = owner.list() {
            self.run_under(owner.doubt(), |this| this.push(list, items));
        }
    }

    /// Replaces `count` items at a position, and gives those. A position may be negative, or past the end.
    pub(super) fn splice(
        &mut self,
        owner: Value<'a>,
        position: Value<'a>,
        count: usize,
        new: Vec<Value<'a>>,
    ) -> Vec<Value<'a>> {
        let Some(list) = owner.list() else { return Vec::new() };
        let length = list.items.borrow().len();
        let from = position
            .number()
            .map(|at| (if at < 0.0 { at + length as f64 } else { at }).clamp(0.0, length as f64) as usize);
        let items = list.items.borrow();
        let counted = from.map_or(&items[..], |from| match position.number() {
            Some(..0.0) => &items[from..],
            _ => &items[..length.min(from.saturating_add(count))],
        });
        let lost = counted.iter().find_map(|item| item.absence()).or(owner.disorder());
        let lost = lost.or((from.is_none() || !position.is_sure()).then(|| position.why()));
        let old = items[from.filter(|_| lost.is_none()).unwrap_or(0)..].to_vec();
        drop(items);
        if let Some(cause) = lost {
            let kept = old.into_iter().map(|item| item.perhaps((count > 0).then_some(cause)));
            list.disorder.set(list.disorder.get().or((!new.is_empty()).then_some(cause)));
            self.replace_items(owner, 0, kept.chain(new).collect());
            self.expose(owner);
            return vec![cause.many()];
        }
        let (removed, kept) = old.split_at(count.min(old.len()));
        self.replace_items(owner, from.unwrap_or(0), [&new, kept].concat());
        removed.into()
    }

    pub(in crate::eval) fn remove_at(&mut self, owner: Value<'a>, position: Value<'a>) -> Value<'a> {
        self.splice(owner, position, 1, Vec::new()).pop().map_or(position.place.nothing(), Value::assumed_present)
    }

    /// Takes out the first item that equals this one.
    pub(super) fn remove_equal(&mut self, owner: Value<'a>, unwanted: Value<'a>) {
        let mut items = owner.list().map(|list| list.items.borrow().clone()).unwrap_or_default();
        let mut earlier: Option<Cause<'a>> = None;
        for index in 0..items.len() {
            let is_it = self.equals(items[index].assumed_present(), unwanted, unwanted.place.language());
            if is_it.sure() == Some(true) && earlier.is_none() {
                earlier = items.remove(index).absence();
                for later in items[index..].iter_mut().filter(|later| later.identity() == unwanted.identity()) {
                    *later = later.perhaps(earlier);
                }
                break;
            }
            if is_it.sure() != Some(false) {
                earlier = earlier.or(is_it.doubt());
                items[index] = items[index].perhaps(earlier);
            }
        }
        self.replace_items(owner, 0, items);
    }

    /// The arguments that a callback is given for each item: in JavaScript, its position too.
    fn with_positions(&mut self, list: Value<'a>, language: Language) -> Vec<(Value<'a>, Vec<Value<'a>>)> {
        let mut lost = list.disorder();
        let with_position = |(index, item): (usize, Value<'a>)| {
            let more = vec![item.place.count(index).doubted(lost), list];
            lost = lost.or(item.absence());
            (item, if language == Language::JavaScript { more } else { Vec::new() })
        };
        self.visits(list, Visits::Items).into_iter().enumerate().map(with_position).collect()
    }

    /// What the function gives for each item, as sure to be there as the item is.
    pub(super) fn mapped(&mut self, list: Value<'a>, function: Value<'a>, place: Place<'a>) -> Vec<Value<'a>> {
        let items = self.with_positions(list, place.language());
        let apply = |(item, more): (Value<'a>, Vec<Value<'a>>)| {
            let result = self.for_item(item, |this, item| this.call_with(function, &[&[item], &more[..]].concat()));
            result.unwrap_or(place.unknown()).replacing(item)
        };

        items.into_iter().map(apply).collect()
    }

    /// A list in the order of another.
    pub(super) fn derived(&mut self, original: Value<'a>, items: Vec<Value<'a>>, place: Place<'a>) -> Value<'a> {
        self.collection(List { disorder: original.disorder().into(), ..List::of(items, Collection::List) }, place)
    }

    /// The items that pass the test, or with none, that count as true.
    pub(super) fn filtered(&mut self, list: Value<'a>, test: Option<Value<'a>>, place: Place<'a>) -> Value<'a> {
        let mut kept = Vec::new();
        for (item, more) in self.with_positions(list, place.language()) {
            let mut passes = |item: Value<'a>| {
                let verdict = test.map_or(Some(item), |test| {
                    self.run_under(item.absence(), |this| {
                        this.call_with(test, &[&[item.assumed_present()], &more[..]].concat())
                    })
                });
                self.truth(verdict.unwrap_or(place.unknown()).assumed_present())
            };
            let truth = passes(item);
            // If the test rejects null, an item that passes it is not null.
            let is_narrowed = item.certainty == crate::eval::doubt::Certainty::OrNothing
                && passes(place.nothing()).sure() == Some(false);
            let item = item.perhaps(truth.doubt());
            kept.extend(
                (truth.sure() != Some(false)).then(|| if is_narrowed { item.assumed_not_null() } else { item }),
            );
        }
        self.derived(list, kept, place)
    }

    /// The first item that passes the test, and its position. `None` if it is sure that none does.
    pub(super) fn first_passing(
        &mut self,
        list: Value<'a>,
        mut test: impl FnMut(&mut Self, Value<'a>) -> Truth<'a>,
    ) -> Option<(Value<'a>, Value<'a>)> {
        let mut lost = list.disorder();
        for (index, item) in self.visits(list, Visits::Items).into_iter().enumerate() {
            let truth = self
                .run_under(item.absence(), |this| test(this, item.assumed_present()))
                .filter(|truth| truth.sure() != Some(false));
            if let Some(truth) = truth {
                let doubt = truth.doubt().or(item.absence());
                if doubt.is_some() {
                    self.expose(list);
                }
                let found = doubt
                    .filter(|_| truth.likely.is_none())
                    .map_or(item.assumed_present(), |cause| cause.unknown_at(item.place));
                return Some((found.doubted(doubt), item.place.count(index).doubted(doubt.or(lost))));
            }
            lost = lost.or(item.absence());
        }
        None
    }

    pub(super) fn passes(&mut self, test: Value<'a>, item: Value<'a>) -> Truth<'a> {
        let verdict = self.call_with(
            test,
            &[item, item.place.unknown()][..if test.place.language() == Language::JavaScript { 2 } else { 1 }],
        );
        self.truth(verdict)
    }

    pub(super) fn position_of(&mut self, list: Value<'a>, wanted: Value<'a>, place: Place<'a>) -> Value<'a> {
        let found = self.first_passing(list, |this, item| this.equals(item, wanted, place.language()));
        found.map_or(place.value(Kind::Number(-1.0)), |(_, position)| position)
    }

    pub(super) fn flattened(&mut self, items: Vec<Value<'a>>) -> Vec<Value<'a>> {
        let laid_out = |item: Value<'a>| match item.kind {
            Kind::List(_) => self.visits(item, Visits::Items),
            Kind::Term(_) | Kind::Unknown if !item.is_something() => vec![item.why().many()],
            _ => vec![item],
        };
        items.into_iter().flat_map(laid_out).collect()
    }

    pub(super) fn folded(
        &mut self,
        list: Value<'a>,
        function: Value<'a>,
        start: Option<Value<'a>>,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let mut items = self.with_positions(list, place.language()).into_iter();
        let mut total =
            start.or_else(|| items.next().map(|(first, _)| first.assumed_present().doubted(first.absence())))?;
        for (item, more) in items {
            let next =
                self.for_item(item, |this, item| this.call_with(function, &[&[total, item], &more[..]].concat()))?;
            total = match item.absence() {
                Some(cause) => self.either(next, total, cause),
                None => next,
            };
            if item.presence == Presence::Many && total.address().is_none() {
                total = item.unknown_at(place);
            }
        }
        Some(total.doubted(list.disorder().filter(|_| total.address().is_none())))
    }

    /// The items in order, and why the order may be another. `compare` gives `Err` where it cannot tell.
    pub(super) fn sorted(
        &mut self,
        mut items: Vec<(Value<'a>, Value<'a>)>,
        mut compare: impl FnMut(&mut Self, Value<'a>, Value<'a>) -> Result<Ordering, Cause<'a>>,
    ) -> (Vec<Value<'a>>, Option<Cause<'a>>) {
        let mut sorted: Vec<(Value<'a>, Value<'a>)> = Vec::new();
        let mut lost = None;
        // A binary insertion is stable, and does not mind a comparison that is no total order.
        for (item, key) in items.drain(..) {
            let position = sorted.partition_point(|(_, own)| match lost {
                Some(_) => true,
                None => {
                    compare(self, own.assumed_present(), key.assumed_present())
                        .map_err(|cause| lost = Some(cause))
                        .is_ok_and(Ordering::is_le)
                        || lost.is_some()
                }
            });
            self.spend(1 + (sorted.len() - position) / 64);
            sorted.insert(position, (item, key));
        }
        (sorted.into_iter().map(|(item, _)| item).collect(), lost)
    }

    /// Gives a list its items in a new order.
    pub(super) fn reorder(&mut self, owner: Value<'a>, (items, lost): (Vec<Value<'a>>, Option<Cause<'a>>)) {
        self.replace_items(owner, 0, items);
        if let Some(list) = owner.list().filter(|list| lost.is_some() || list.born >= self.branches.guard) {
            list.disorder.set(lost);
        }
    }

    pub(super) fn reversed(&mut self, list: Value<'a>) -> (Vec<Value<'a>>, Option<Cause<'a>>) {
        (self.visits(list, Visits::Items).into_iter().rev().collect(), list.disorder())
    }

    pub(super) fn in_order(
        &mut self,
        (items, lost): (Vec<Value<'a>>, Option<Cause<'a>>),
        place: Place<'a>,
    ) -> Value<'a> {
        self.collection(List { disorder: lost.into(), ..List::of(items, Collection::List) }, place)
    }
}

/// The order of two numbers, texts or tuples.
pub(super) fn natural_order<'a>(a: Value<'a>, b: Value<'a>) -> Result<Ordering, Cause<'a>> {
    ordering(a, b).filter(|_| a.is_sure() && b.is_sure()).ok_or_else(|| Truth::about(&[a, b], None).cause)
}
