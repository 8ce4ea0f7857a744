//! The methods of JavaScript's texts, arrays, sets, maps, functions and promises.

use std::cmp::Ordering;

use super::promises::RESOLVE;
use crate::eval::Evaluator;
use crate::eval::builtins::formats::padded;
use crate::eval::builtins::lists::natural_order;
use crate::eval::builtins::text::TextMethod;
use crate::eval::containers::Part;
use crate::eval::doubt::{Cause, Reason};
use crate::eval::term::{Call, Term};
use crate::eval::value::{Kind, Value};
use crate::syntax::tree::{Collection, Visits};

fn text_method(name: &str) -> Option<TextMethod> {
    Some(match name {
        "trim" | "trimStart" | "trimEnd" => TextMethod::Strip { start: name != "trimEnd", end: name != "trimStart" },
        "toUpperCase" => TextMethod::Upper,
        "toLowerCase" => TextMethod::Lower,
        "startsWith" => TextMethod::StartsWith,
        "endsWith" => TextMethod::EndsWith,
        "includes" => TextMethod::Contains,
        "indexOf" => TextMethod::Find,
        "repeat" => TextMethod::Repeat,
        _ => return None,
    })
}

impl<'a> Evaluator<'a> {
    pub(super) fn javascript_method(&mut self, owner: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        match (owner.kind, call.name()) {
            // A promise is kept as its value.
            (_, "then") => {
                // A second function gives the value if the promise is rejected.
                let other_way = call.nth(1).map(|_| place.because(Reason::Failure));
                Some(self.call_with(first?, &[owner]).doubted(other_way))
            }
            (_, "catch") if first?.function().is_some() && !owner.is_from("zod") => Some(owner),
            (_, "finally") => Some(self.call_with(first?, &[])).and(Some(owner)),
            (Kind::List(calls), RESOLVE) => Some(self.note_resolved(calls, call)),
            (Kind::Text(_), _) => self.javascript_text_method(owner, call),
            (Kind::Number(_) | Kind::Bool(_), "toString") if first.is_none() => Some(self.joined(&[owner], place)),
            (Kind::List(_), _) => self.changing_method(owner, call).or_else(|| self.reading_method(owner, call)),
            (Kind::Object(_), _) if owner.is_map() => self.map_method(owner, call),
            (Kind::Object(_), "hasOwnProperty") => Some(self.contains(owner, first?, place)),
            (Kind::Function(_), name @ ("bind" | "call" | "apply")) => {
                let callee = self.bound_permanently(owner, first.unwrap_or(place.nothing()));
                let rest = call.positional.get(1..).unwrap_or_default();
                let positional =
                    if name == "apply" { self.chained(rest, Collection::List, place).items()? } else { rest.into() };
                if name == "bind" {
                    rest.is_empty().then_some(callee)
                } else {
                    Some(self.call(Call { positional, ..call.to(callee) }))
                }
            }
            (Kind::Term(Term::Member(..)), "bind") if call.positional.len() == 1 => Some(owner),
            (Kind::Term(Term::Member(..)), "call") => {
                Some(self.call(Call { positional: call.positional.get(1..)?.into(), ..call.to(owner) }))
            }
            (Kind::Term(Term::Member(..)), "apply") => {
                let positional = self.visits(call.nth(1)?, Visits::Items);
                Some(self.call(Call { positional, ..call.to(owner) }))
            }
            (Kind::Term(Term::Regex(_, flags)), "test") if !flags.contains('g') => self.matches(owner, first?, place),
            (Kind::Term(Term::Path(_)), "toString") => Some(owner),
            _ => None,
        }
    }

    fn javascript_text_method(&mut self, owner: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let (first, second) = (call.nth(0), call.nth(1));
        let is_pattern = first.is_some_and(|first| matches!(first.term(), Some(Term::Regex(..))));
        let nothing = place.nothing();
        Some(match call.name() {
            "toString" | "valueOf" => owner,
            "concat" => self.joined(&[&[owner], &call.positional[..]].concat(), place),
            "replace" | "replaceAll" if is_pattern => self.substituted(first?, owner, second?, '$')?,
            name @ ("replace" | "replaceAll")
                if second?.function().is_none() && second?.text().is_none_or(|new| !new.contains('$')) =>
            {
                self.replaced(owner, first?.text()?, second?, if name == "replace" { 1 } else { usize::MAX })?
                    .after(first?)
            }
            "split" if is_pattern && second.is_none() => self.split_at_matches(first?, owner, place)?,
            "split" if second.is_none() => self.text_method(TextMethod::Split, owner, &[first?], place)?,
            "match" if is_pattern => {
                let pattern = self.pattern(first?, owner).filter(|pattern| !pattern.is_global)?;
                self.first_match(&pattern, owner, place)?
            }
            "slice" => self.slice(owner, [first.unwrap_or(nothing), second.unwrap_or(nothing), nothing], place),
            "substring"
                if first?.number()? >= 0.0
                    && second.is_none_or(|end| end.number() >= first.and_then(Value::number)) =>
            {
                self.slice(owner, [first?, second.unwrap_or(nothing), nothing], place)
            }
            name @ ("charAt" | "at") if name == "at" || first?.number()? >= 0.0 => {
                self.item_at(owner, first?.number()?, place).after(first?)
            }
            name @ ("padStart" | "padEnd") => {
                let fill = second.map_or(Some(" "), Value::text).filter(|fill| fill.len() == 1)?;
                let text = padded(
                    owner.text().filter(|text| text.is_ascii())?,
                    first?.number()? as usize,
                    fill,
                    if name == "padEnd" { "<" } else { ">" },
                )?;
                self.reworded(owner, |_| text).after_all(&call.positional)
            }
            // The order of a locale is that of the letters only for plain words.
            "localeCompare" => {
                let plain = |value: Value<'a>| {
                    value.sure_text().filter(|text| text.bytes().all(|byte| byte.is_ascii_lowercase()))
                };
                place.value(Kind::Number(f64::from(plain(owner)?.cmp(plain(first?)?) as i8)))
            }
            name => self.text_method(text_method(name)?, owner, &call.positional, place)?,
        })
    }

    /// A method that changes an array or a set.
    fn changing_method(&mut self, owner: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        match call.name() {
            name @ ("push" | "add") => {
                self.append(owner, call.positional.clone());
                return Some(if name == "add" { owner } else { place.unknown() });
            }
            "unshift" => _ = self.splice(owner, place.count(0), 0, call.positional.clone()),
            "pop" => return Some(self.remove_at(owner, place.value(Kind::Number(-1.0)))),
            "shift" => return Some(self.remove_at(owner, place.count(0))),
            "splice" => {
                let count =
                    call.nth(1).map_or(Some(f64::INFINITY), |count| count.number().filter(|_| count.is_sure()))?;
                let removed =
                    self.splice(owner, first?, count as usize, call.positional.get(2..).unwrap_or_default().into());
                return Some(self.list(removed, place));
            }
            "delete" => self.remove_equal(owner, first?),
            "clear" => self.replace_items(owner, 0, Vec::new()),
            name @ ("sort" | "reverse") => {
                let ordered = if name == "sort" { self.javascript_sorted(owner, first) } else { self.reversed(owner) };
                self.reorder(owner, ordered);
                return Some(owner);
            }
            _ => return None,
        }
        Some(place.unknown())
    }

    fn reading_method(&mut self, owner: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        let nothing = place.nothing();
        let items = match call.name() {
            "includes" | "has" => return Some(self.contains(owner, first?, place)),
            "at" => return Some(self.item_at(owner, first?.number()?, place).after(first?)),
            "indexOf" if call.positional.len() == 1 => return Some(self.position_of(owner, first?, place)),
            "slice" => {
                return Some(self.slice(
                    owner,
                    [first.unwrap_or(nothing), call.nth(1).unwrap_or(nothing), nothing],
                    place,
                ));
            }
            "join" => {
                let separator = first.unwrap_or_else(|| self.made_text(",", place));
                return Some(self.join_with(separator, owner, place));
            }
            name @ ("find" | "findIndex") => {
                let test = first?;
                let (item, position) = self
                    .first_passing(owner, |this, item| this.passes(test, item))
                    .unwrap_or((nothing, place.value(Kind::Number(-1.0))));
                return Some(if name == "find" { item } else { position });
            }
            name @ ("some" | "every") => {
                let (items, test) = (self.visits(owner, Visits::Items), first?);
                let found = self.any(items, place, |this, item| {
                    if name == "some" { this.passes(test, item) } else { this.passes(test, item).negated() }
                });
                return Some(if name == "some" { found } else { self.truth(found).negated().value(place) });
            }
            "filter" => return Some(self.filtered(owner, first, place)),
            "reduce" => return self.folded(owner, first?, call.nth(1), place),
            name @ ("toSorted" | "toReversed") => {
                let ordered =
                    if name == "toSorted" { self.javascript_sorted(owner, first) } else { self.reversed(owner) };
                return Some(self.in_order(ordered, place));
            }
            "values" => self.visits(owner, Visits::Items),
            "keys" if owner.list()?.collection == Collection::Set => self.visits(owner, Visits::Items),
            "entries" => self.visits(owner, Visits::KeysAndItems),
            "concat" => self.flattened([&[owner], &call.positional[..]].concat()),
            "flat" if first.is_none() => self.flattened(owner.items()?),
            "map" | "forEach" => {
                let function = call.nth(1).map_or(first?, |this| self.bound(call.positional[0], this));
                self.mapped(owner, function, place)
            }
            "flatMap" => {
                let mapped = self.mapped(owner, first?, place);
                self.flattened(mapped)
            }
            _ => return None,
        };
        Some(self.derived(owner, items, place))
    }

    /// With no comparison, the items are put in order as texts.
    fn javascript_sorted(
        &mut self,
        list: Value<'a>,
        comparison: Option<Value<'a>>,
    ) -> (Vec<Value<'a>>, Option<Cause<'a>>) {
        let items = self.visits(list, Visits::Items);
        let keyed = items
            .into_iter()
            .map(|item| {
                (item, if comparison.is_some() { item } else { self.joined(&[item.assumed_present()], item.place) })
            })
            .collect();
        self.sorted(keyed, |this, a, b| match comparison {
            Some(comparison) => {
                let sign = this.call_with(comparison, &[b, a]);
                natural_order(sign, sign.place.count(0)).map(Ordering::reverse)
            }
            None => natural_order(a, b),
        })
    }

    /// A `WeakMap` has objects for keys, and never lists them, so a text of the object's address can stand in.
    fn identity_as_key(&mut self, key: Value<'a>) -> Value<'a> {
        match key.address().filter(|_| !key.is_opaque()) {
            Some(address) => self.made_text(self.kept(address.to_string()), key.place).after(key),
            None => key,
        }
    }

    fn map_method(&mut self, owner: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let is_weak = owner.object()?.class?.last_name() == "WeakMap";
        let key = call.nth(0).map(|key| if is_weak { self.identity_as_key(key) } else { key });
        Some(match call.name() {
            "keys" => self.listed(owner, Part::Keys, place),
            "values" => self.listed(owner, Part::Values, place),
            "entries" => self.listed(owner, Part::Pairs, place),
            "get" => self.entry_or(owner, key?, place.nothing(), place),
            "has" => self.contains(owner, key?, place),
            "set" => {
                self.set_item(owner, key?, call.nth(1)?);
                owner
            }
            "delete" => self.remove_item(owner, key?).map_or(place.flag(false), |_| place.unknown()),
            "clear" => {
                self.clear(owner);
                place.nothing()
            }
            "forEach" => {
                for pair in self.entries(owner, Part::Pairs) {
                    let arguments =
                        |pair: Value<'a>| pair.items().map_or(vec![pair; 2], |pair| pair.into_iter().rev().collect());
                    self.for_item(pair, |this, pair| key.map(|visit| this.call_with(visit, &arguments(pair))));
                }
                place.nothing()
            }
            _ => return None,
        })
    }
}
