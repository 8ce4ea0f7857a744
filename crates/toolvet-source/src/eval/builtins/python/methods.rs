//! The methods of Python's texts, lists, sets and dicts.

use crate::eval::Evaluator;
use crate::eval::builtins::text::TextMethod;
use crate::eval::containers::Part;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Kind, Value};
use crate::syntax::tree::{Collection, Operator, Visits};

fn text_method(name: &str) -> Option<TextMethod> {
    Some(match name {
        "strip" | "lstrip" | "rstrip" => TextMethod::Strip { start: name != "rstrip", end: name != "lstrip" },
        "removeprefix" => TextMethod::StripPrefix,
        "removesuffix" => TextMethod::StripSuffix,
        "upper" => TextMethod::Upper,
        "lower" | "casefold" => TextMethod::Lower,
        "capitalize" => TextMethod::Capitalize,
        "title" => TextMethod::Title,
        "replace" => TextMethod::Replace,
        "split" => TextMethod::Split,
        "splitlines" => TextMethod::Lines,
        "startswith" => TextMethod::StartsWith,
        "endswith" => TextMethod::EndsWith,
        "find" => TextMethod::Find,
        _ => return None,
    })
}

impl<'a> Evaluator<'a> {
    pub(super) fn python_method(&mut self, owner: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        match (owner.plain().kind, call.name()) {
            (Kind::Text(_), "join") => Some(self.join_with(owner, call.nth(0)?, place)),
            (Kind::Text(_), "format") => self.brace_format(owner, call),
            (Kind::Text(_), "format_map") => {
                let values = call.nth(0)?;
                self.brace_format(
                    owner,
                    &Call { named: values.fields().into_iter().collect(), openness: values.openness(), ..call.clone() },
                )
            }
            (Kind::Text(_), "decode" | "encode") => Some(owner),
            (Kind::Text(_), name) if call.named.is_empty() => {
                self.text_method(text_method(name)?, owner, &call.positional, place)
            }
            (Kind::List(_), _) => self.python_list_method(owner, call),
            (Kind::Object(_), _) if owner.is_record() => self.python_dict_method(owner, call),
            (Kind::Object(_), "model_dump" | "dict" | "_asdict")
                if call.arguments().count() == 0 && owner.instance_of().is_some() =>
            {
                Some(self.merged(&[owner], place))
            }
            (Kind::Object(_), "replace") if owner.object()?.class?.is_from("inspect") => {
                Some(self.replaced_in_signature(owner, call))
            }
            (Kind::Class(class), "__subclasses__") => Some(self.list(class.subclasses.clone().into_inner(), place)),
            _ => None,
        }
    }

    fn python_list_method(&mut self, owner: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        match call.name() {
            "append" | "add" => self.append(owner, vec![first?]),
            "extend" | "update" => {
                let more = self.chained(&call.positional, Collection::List, place);
                owner.list()?.disorder.set(owner.list()?.disorder.get().or(more.disorder()));
                self.append(owner, more.items()?);
            }
            "insert" => _ = self.splice(owner, first?, 0, vec![call.nth(1)?]),
            "appendleft" => _ = self.splice(owner, place.count(0), 0, vec![first?]),
            "pop" => return Some(self.remove_at(owner, first.unwrap_or(place.value(Kind::Number(-1.0))))),
            "popleft" => return Some(self.remove_at(owner, place.count(0))),
            "remove" | "discard" => self.remove_equal(owner, first?),
            "clear" => self.replace_items(owner, 0, Vec::new()),
            "sort" => {
                let sorted = self.python_sorted(owner, call)?;
                self.reorder(owner, sorted);
            }
            "reverse" => {
                let reversed = self.reversed(owner);
                self.reorder(owner, reversed);
            }
            "copy" => return Some(self.shallow_copy(owner)),
            "index" if call.positional.len() == 1 => return Some(self.position_of(owner, first?, place)),
            name @ ("union" | "difference" | "intersection") if call.positional.len() == 1 => {
                let operator = [Operator::Union, Operator::Subtract, Operator::Intersection]
                    [["union", "difference", "intersection"].iter().position(|own| *own == name)?];
                let other = self.visits(first?, Visits::Items);
                let other = self.set_of(other, place);
                return Some(self.binary(operator, owner, other, place));
            }
            _ => return None,
        }
        Some(place.nothing())
    }

    fn python_dict_method(&mut self, owner: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let (key, default) = (call.nth(0), call.nth(1).unwrap_or(place.nothing()));
        Some(match call.name() {
            "keys" => self.listed(owner, Part::Keys, place),
            "values" => self.listed(owner, Part::Values, place),
            "items" => self.listed(owner, Part::Pairs, place),
            "get" => self.entry_or(owner, key?, default, place),
            "pop" => self.remove_or(owner, key?, default, place),
            "copy" => self.shallow_copy(owner),
            "setdefault" => {
                let value = self.entry_or(owner, key?, default, place);
                self.set_item(owner, key?, if value.is_opaque() { default.after(value) } else { value });
                value
            }
            "update" => {
                self.update_with_arguments(owner, call);
                place.nothing()
            }
            "clear" => {
                self.clear(owner);
                place.nothing()
            }
            _ => return None,
        })
    }

    /// A method of a path, a pattern or something else that the standard library has made.
    pub(super) fn python_method_of_term(&mut self, owner: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        match (owner.term()?, call.name()) {
            (Term::Path(_), _) => self.method_of_path(owner, call),
            (Term::Regex(..), "sub") if call.arguments().count() == 2 => {
                self.substituted(owner, call.nth(1)?, call.nth(0)?, '\\')
            }
            (Term::Call(template), "substitute" | "safe_substitute") if owner.is_from("string") => {
                let values = self.record(None, [], call.place);
                self.update_with_arguments(values, call);
                self.dollar_format(template.nth(0)?, values)
            }
            (Term::Call(_), "run_until_complete") => call.nth(0),
            _ => None,
        }
    }
}
