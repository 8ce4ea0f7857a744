//! Python's built-in functions, and those of its standard library.

mod files;
pub(crate) mod introspection;
mod methods;

use super::json::Style;
use super::lists::natural_order;
use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Presence, Reason};
use crate::eval::term::{Call, Term};
use crate::eval::texts::{cleaned, dedented};
use crate::eval::value::{Kind, Place, Value};
use crate::syntax::tree::{Collection, Operator, Visits};

impl<'a> Evaluator<'a> {
    pub(super) fn python_call(&mut self, call: &Call<'a>) -> Option<Value<'a>> {
        let callee = call.callee;
        if let Some(owner) = call.receiver().filter(|owner| !owner.is_opaque()) {
            return self.python_method(owner, call);
        }
        if let Some(inner) = callee.call().filter(|_| callee.is_from("functools")) {
            return match inner.name() {
                "wraps" => Some(self.wrap(call.nth(0)?, inner.nth(0)?, call.place)),
                "partial" => Some(self.call(completed(inner, call)?)),
                _ => call.nth(0),
            };
        }
        if let Some(made) = call
            .receiver()
            .filter(|owner| owner.call().is_some() || matches!(owner.term(), Some(Term::Path(_) | Term::Regex(..))))
        {
            return self.python_method_of_term(made, call);
        }
        let name = callee.dotted_name()?;
        self.python_function(&name, call)
            .or_else(|| self.python_collection(&name, call))
            .or_else(|| self.python_introspection(&name, call))
            .or_else(|| self.python_files(&name, call))
    }

    fn python_function(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        Some(match name {
            "sys.intern"
            | "asyncio.run"
            | "asyncio.create_task"
            | "types.MappingProxyType"
            | "staticmethod"
            | "functools.cache" => first?,
            "functools.lru_cache" => first.filter(|first| first.function().is_some())?,
            "typing.cast" | "typing.NewType" | "typing_extensions.NewType" => call.nth(1)?,
            "functools.update_wrapper" => self.wrap(first?, call.nth(1)?, place),
            "functools.partial" | "functools.wraps" => {
                self.term(Term::Call(Call { makes_something: true, ..call.clone() }), place)
            }
            "sys.exit" | "exit" | "quit" | "os._exit" => {
                self.throw();
                place.nothing()
            }
            "str" if first?.path().is_some() => first?,
            "str" => self.joined(&[first?], place),
            "repr" => self.python_format(first?, "r", "", place),
            "format" => self.python_format(first?, "", call.nth(1)?.text()?, place),
            "bool" => self.truth(first?).value(place),
            "int" if call.positional.len() == 1 => self.as_number(first?, |number| Kind::Number(number.trunc()), place),
            "float" => self.as_number(first?, Kind::Float, place),
            "len" => self.length(first?, place),
            "textwrap.dedent" => self.reworded(first?, dedented),
            "inspect.cleandoc" => self.reworded(first?, cleaned),
            "os.getenv" | "os.environ.get" => self.setting(call.argument(1, "default"), place),
            "json.loads" | "json.load" | "orjson.loads" => self.python_data(first?, "json", place),
            "yaml.safe_load" | "yaml.load" => self.python_data(first?, "yaml", place),
            "json.dumps" => {
                let indent =
                    call.named("indent").and_then(Value::number).map(|width| " ".repeat((width as usize).min(16)));
                let style =
                    Style { indent: indent.as_deref(), comma: if indent.is_some() { "," } else { ", " }, colon: ": " };
                self.encoded(first?, Some(style).filter(|_| call.named.len() == usize::from(indent.is_some())), place)
            }
            "copy.deepcopy" => self.deep_copy(first?),
            "copy.copy" => self.shallow_copy(first?),
            "dataclasses.replace" => {
                let copy = self.shallow_copy(first.filter(|first| first.object().is_some())?);
                call.named.iter().for_each(|(name, field)| self.set_field(copy, name, *field));
                copy
            }
            "dataclasses.asdict" => self.merged(&[first?], place),
            "types.SimpleNamespace" if call.openness.is_none() => {
                self.record(Some(call.callee), call.named.iter().map(|(name, field)| (*name, field.value)), place)
            }
            "re.compile" if call.arguments().count() == 1 => self.term(Term::Regex(first?, "g"), place),
            "re.sub" if call.arguments().count() == 3 => self.substituted(first?, call.nth(2)?, call.nth(1)?, '\\')?,
            "re.split" if call.arguments().count() == 2 => self.split_at_matches(first?, call.nth(1)?, place)?,
            _ => return None,
        })
    }

    fn python_collection(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        let mut items = || first.map(|items| self.visits(items, Visits::Items)).unwrap_or_default();
        Some(match name {
            "list" | "iter" | "itertools.chain" | "collections.deque" if call.named.is_empty() => {
                self.chained(&call.positional, Collection::List, place)
            }
            "tuple" => self.chained(&call.positional, Collection::Tuple, place),
            "itertools.chain.from_iterable" => {
                let lists = items();
                self.chained(&lists, Collection::List, place)
            }
            "set" | "frozenset" => {
                let items = items();
                self.set_of(items, place)
            }
            "dict" | "collections.OrderedDict" => self.dict(call),
            "dict.fromkeys" => {
                let (keys, dict) = (items(), self.record(None, [], place));
                for key in keys {
                    self.for_item(key, |this, key| this.set_item(dict, key, call.nth(1).unwrap_or(place.nothing())));
                }
                dict
            }
            "range" => self.range(call)?,
            "enumerate" => {
                let numbered = self.numbered(
                    first?,
                    call.argument(1, "start").map_or(Some(0.0), |start| start.number().filter(|_| start.is_sure()))?,
                    Visits::KeysAndItems,
                );
                self.list(numbered, place)
            }
            "zip" => self.zipped(&call.positional, place)?,
            "sorted" => {
                let sorted = self.python_sorted(first?, call)?;
                self.in_order(sorted, place)
            }
            "reversed" => {
                let reversed = self.reversed(first?);
                self.in_order(reversed, place)
            }
            "map" if call.positional.len() == 2 => {
                let mapped = self.mapped(call.nth(1)?, first?, place);
                self.derived(call.nth(1)?, mapped, place)
            }
            "filter" => self.filtered(call.nth(1)?, first?.given(), place),
            "functools.reduce" => self.folded(call.nth(1)?, first?, call.nth(2), place)?,
            "any" | "all" => {
                let (items, is_any) = (items(), name == "any");
                let found = self.any(
                    items,
                    place,
                    |this, item| if is_any { this.truth(item) } else { this.truth(item).negated() },
                );
                if is_any { found } else { self.truth(found).negated().value(place) }
            }
            "next" => match items().first() {
                // An iterator is kept as a list, so only one that is made on the spot is known to be at its start.
                _ if !place.holds(first?.place) => return None,
                Some(_) => self.item_at(first?, 0.0, place),
                None => call.nth(1)?,
            },
            "sum" => first?
                .exact_items()?
                .into_iter()
                .fold(call.nth(1).unwrap_or(place.count(0)), |sum, item| self.binary(Operator::Add, sum, item, place)),
            "min" | "max" if call.named.is_empty() => {
                let all = if call.positional.len() > 1 { call.positional.clone() } else { first?.exact_items()? };
                let (sorted, lost) =
                    self.sorted(all.into_iter().map(|item| (item, item)).collect(), |_, a, b| natural_order(a, b));
                if name == "min" { sorted.first() } else { sorted.last() }?.doubted(lost)
            }
            _ => return None,
        })
    }

    fn range(&mut self, call: &Call<'a>) -> Option<Value<'a>> {
        if let Some(unknown) = call.positional.iter().find(|bound| !bound.is_sure() || bound.number().is_none()) {
            return Some(self.list(vec![unknown.why().many()], call.place));
        }
        let bounds: Vec<f64> = call.positional.iter().filter_map(|bound| bound.number()).collect();
        let (start, end, step) = match bounds[..] {
            [end] => (0.0, end, 1.0),
            [start, end] => (start, end, 1.0),
            [start, end, step] if step != 0.0 => (start, end, step),
            _ => return None,
        };
        let count = ((end - start) / step).ceil() as usize;
        let numbers = (0..count).map(|index| call.place.value(Kind::Number(start + index as f64 * step)));
        let items = if count <= crate::limits::ROUNDS {
            numbers.collect()
        } else {
            vec![call.place.because(Reason::Limit).many()]
        };
        Some(self.list(items, call.place))
    }

    fn zipped(&mut self, lists: &[Value<'a>], place: Place<'a>) -> Option<Value<'a>> {
        let columns: Vec<Vec<_>> = lists.iter().map(|&list| self.visits(list, Visits::Items)).collect();
        let lost = columns.iter().flatten().find(|item| item.presence != Presence::Sure).map(|item| item.why());
        if let Some(cause) = lost.or(lists.iter().find_map(|list| list.disorder())) {
            lists.iter().for_each(|&list| self.expose(list));
            return Some(self.list(vec![cause.many()], place));
        }
        let row = |index| self.tuple(columns.iter().map(|column: &Vec<_>| column[index]).collect(), place);
        let rows = (0..columns.iter().map(Vec::len).min()?).map(row).collect();
        Some(self.list(rows, place))
    }

    fn python_sorted(&mut self, list: Value<'a>, call: &Call<'a>) -> Option<(Vec<Value<'a>>, Option<Cause<'a>>)> {
        let is_reversed = call.named("reverse").map_or(Some(false), |reverse| self.truth(reverse).sure())?;
        let items = self.visits(list, Visits::Items);
        let keys = call.named("key").map_or(items.clone(), |key| self.mapped(list, key, call.place));
        let order = |_: &mut Self, a, b| if is_reversed { natural_order(b, a) } else { natural_order(a, b) };
        let (sorted, lost) = self.sorted(items.into_iter().zip(keys).collect(), order);
        // Items with equal keys keep the order that they had.
        Some((sorted, lost.or(list.disorder().filter(|_| call.named("key").is_some()))))
    }

    /// The data in a text, or in a file that is open.
    fn python_data(&mut self, source: Value<'a>, extension: &str, place: Place<'a>) -> Value<'a> {
        let text = source.path().map_or(source, |path| self.read_file(path, place));
        let data = self.parsed_data(text, extension);
        self.branches.possible_throws += usize::from(data.is_none());
        data.unwrap_or(text.unknown_at(place))
    }

    pub(super) fn python_member(&mut self, owner: Value<'a>, name: &'a str, place: Place<'a>) -> Option<Value<'a>> {
        match owner.path() {
            Some(path) => self.member_of_path(path, name, place),
            None => (name == "TYPE_CHECKING").then(|| place.flag(false)),
        }
    }
}

/// `partial(f, a)(b)` as `f(a, b)`.
fn completed<'a>(partial: &Call<'a>, call: &Call<'a>) -> Option<Call<'a>> {
    let (&callee, earlier) = partial.positional.split_first()?;
    Some(Call {
        callee,
        positional: [earlier, &call.positional].concat(),
        named: partial.named.clone().into_iter().chain(call.named.clone()).collect(),
        openness: partial.openness.or(call.openness),
        ..*call
    })
}

pub(super) fn is_of_type(value: Value<'_>, class: Value<'_>) -> Option<bool> {
    const BUILT_IN: [&str; 11] =
        ["bool", "bytes", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple", "type"];
    let own: &[&str] = match value.kind {
        Kind::Bool(_) => &["bool", "int"],
        Kind::Number(_) => &["int"],
        Kind::Float(_) => &["float"],
        Kind::Text(_) => &["str", "Sequence", "Iterable"],
        Kind::List(list) if list.collection == Collection::List => &["list", "List", "Sequence", "Iterable"],
        Kind::List(list) if list.collection == Collection::Tuple => &["tuple", "Sequence", "Iterable"],
        Kind::List(_) => &["set", "Iterable"],
        Kind::Object(_) if value.is_record() => &["dict", "Dict", "Mapping", "MutableMapping", "Iterable"],
        Kind::Class(_) => &["type", "Callable"],
        Kind::Function(_) => &["Callable", "FunctionType"],
        _ => &[],
    };
    let name = class.last_name();
    let is_telling = BUILT_IN.contains(&name)
        || !class.is_from("collections")
            && !class.is_from("typing")
            && !class.is_from("types")
            && class.library().is_some();
    (own.contains(&name) || name == "object")
        .then_some(true)
        .or((is_telling || !own.is_empty() && class.library().is_some()).then_some(false))
}
