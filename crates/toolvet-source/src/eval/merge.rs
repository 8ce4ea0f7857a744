//! One value that stands for either of two.

use foldhash::HashSet;

use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Presence};
use crate::eval::journal::{Changes, Content};
use crate::eval::scope::Variable;
use crate::eval::value::{Field, Fields, Kind, List, Object, Value};
use crate::syntax::Language;
use crate::syntax::tree::Collection;

/// Containers that nest deeper are not merged part by part.
const MOST_LEVELS: usize = 12;

/// What two values have in common if they are the same.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Identity<'a> {
    Unknown,
    Null,
    Bool(bool),
    Number(u64),
    Text(&'a str),
    Made(usize),
}

impl<'a> Value<'a> {
    pub(super) fn identity(self) -> Identity<'a> {
        match self.kind {
            Kind::Null | Kind::Undefined => Identity::Null,
            Kind::Bool(flag) => Identity::Bool(flag),
            Kind::Number(number) | Kind::Float(number) => Identity::Number(number.to_bits()),
            Kind::Text(text) => Identity::Text(&text.string),
            // Two wrappers of one function show the same name, docstring and signature.
            Kind::Function(closure) if let Some(wrapped) = closure.only_wraps() => Identity::Made(wrapped ^ 1),
            _ => self.address().map_or(Identity::Unknown, Identity::Made),
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn either(&mut self, likely: Value<'a>, other: Value<'a>, cause: Cause<'a>) -> Value<'a> {
        self.either_within(likely, other, cause, MOST_LEVELS)
    }

    fn either_within(&mut self, likely: Value<'a>, other: Value<'a>, cause: Cause<'a>, levels: usize) -> Value<'a> {
        self.note_alternatives(likely, other);
        let is_same_receiver =
            || likely.function().zip(other.function()).is_none_or(|(a, b)| a.receiver() == b.receiver());
        if likely.identity() == other.identity() && is_same_receiver() {
            return if other.certainty > likely.certainty { other } else { likely };
        }
        let is_nothing = |value: Value<'a>| value.is_null() && value.is_sure();
        if is_nothing(likely) || is_nothing(other) {
            return if is_nothing(other) { likely } else { other }.or_nothing(cause);
        }
        let merged = match (likely.kind, other.kind) {
            _ if levels == 0 || !self.spend(1) => None,
            (Kind::List(a), Kind::List(b)) if a.collection == b.collection => {
                Some(self.either_list(likely, other, cause, levels))
            }
            (Kind::Object(_), Kind::Object(_)) if are_alike_records(likely, other) => {
                Some(self.either_record(likely, other, cause, levels))
            }
            _ => None,
        };
        merged.unwrap_or_else(|| {
            let says_more =
                matches!(likely.kind, Kind::Unknown) || likely.is_null() || (likely.is_opaque() && !other.is_opaque());
            let (guess, lost) = if says_more && !other.is_null() { (other, likely) } else { (likely, other) };
            self.expose(lost);
            guess.doubted(cause)
        })
    }

    fn either_list(&mut self, likely: Value<'a>, other: Value<'a>, cause: Cause<'a>, levels: usize) -> Value<'a> {
        let collection = likely.list().map(|list| list.collection).unwrap_or_default();
        let [first, second] = [likely, other].map(|list| list.items().unwrap_or_default());
        let is_row = collection == Collection::Tuple
            && first.len() == second.len()
            && first.iter().chain(&second).all(|item| item.presence == Presence::Sure);
        let list = List { originals: vec![likely, other].into(), collection, ..List::default() };
        let items = match is_row {
            true => first.into_iter().zip(second).map(|(a, b)| self.either_within(a, b, cause, levels - 1)).collect(),
            false => either_items(&list, first, second, cause),
        };
        self.collection(List { items: items.into(), ..list }, likely.place)
    }

    fn either_record(&mut self, likely: Value<'a>, other: Value<'a>, cause: Cause<'a>, levels: usize) -> Value<'a> {
        let [first, mut second] = [likely, other].map(|record| Fields::from_iter(record.fields()));
        let mut fields = Fields::default();
        for (key, field) in first {
            let theirs = second.get_mut(key).map(|theirs| *theirs);
            fields.extend(self.either_field(Some(field), theirs, cause, levels - 1).map(|field| (key, field)));
        }
        for (key, field) in second {
            fields.entry(key).or_insert(Field { value: field.value.perhaps(cause), ..field });
        }
        let object = Object {
            fields: fields.into(),
            openness: likely.openness().or(other.openness()).into(),
            class: likely.object().and_then(|object| object.class),
            originals: vec![likely, other].into(),
            ..Object::default()
        };
        Value { is_pointer: likely.is_pointer, ..self.object(object, likely.place) }
    }

    fn either_field(
        &mut self,
        likely: Option<Field<'a>>,
        other: Option<Field<'a>>,
        cause: Cause<'a>,
        levels: usize,
    ) -> Option<Field<'a>> {
        let Some((a, b)) = likely.zip(other) else {
            return likely.or(other).map(|only| Field { value: only.value.perhaps(cause), ..only });
        };
        let value = self.either_within(a.value.assumed_present(), b.value.assumed_present(), cause, levels);
        Some(Field { value: value.perhaps(a.value.absence().or(b.value.absence())), ..a })
    }

    /// Gives all that either branch wrote to a value that stands for both outcomes.
    pub(super) fn merge_changes(&mut self, likely: Changes<'a>, other: Changes<'a>, cause: Cause<'a>) {
        let only_other: Vec<_> = other
            .iter()
            .filter(|(id, _)| !likely.contains_key(*id))
            .map(|(_, new)| (new.current(), new.clone()))
            .collect();
        let with_other = |(id, new): ((usize, &'a str), Content<'a>)| {
            let theirs = other.get(&id).cloned().unwrap_or_else(|| new.current());
            (new, theirs)
        };
        let pairs: Vec<_> = likely.into_iter().map(with_other).chain(only_other).collect();
        // A branch that ran out of steps must still leave its doubt behind.
        self.within(crate::limits::STEPS_AT_ONCE, |this| {
            for (likely, other) in pairs {
                let merged = this.either_content(likely, other, cause);
                this.write(merged);
            }
        });
    }

    fn either_content(&mut self, likely: Content<'a>, other: Content<'a>, cause: Cause<'a>) -> Content<'a> {
        match (likely, other) {
            (Content::Variable(scope, name, a), Content::Variable(_, _, b)) => {
                let variable = match (a, b) {
                    (Some(Variable::Set(a)), Some(Variable::Set(b))) => Some(Variable::Set(self.either(a, b, cause))),
                    (Some(Variable::Set(set)), Some(_)) | (Some(_), Some(Variable::Set(set))) => {
                        Some(Variable::Set(set.doubted(cause)))
                    }
                    // To read a variable that was never set is an error, so whoever reads it gets this value.
                    _ => a.or(b),
                };
                Content::Variable(scope, name, variable)
            }
            (Content::Field(object, key, a), Content::Field(_, _, b)) => {
                let [a, b] = [a, b].map(|side| side.map(|(_, field)| field));
                Content::Field(
                    object,
                    key,
                    self.either_field(a, b, cause, MOST_LEVELS).map(|field| (usize::MAX, field)),
                )
            }
            (Content::Items(list, a_from, a), Content::Items(_, b_from, b)) => {
                let from = a_from.min(b_from);
                let whole = |own_from, tail: Vec<_>| {
                    [list.items.borrow().get(from..own_from).unwrap_or_default(), &tail].concat()
                };
                let (a, b) = (whole(a_from, a), whole(b_from, b));
                self.spend(a.len() + b.len());
                Content::Items(list, from, either_items(list, a, b, cause))
            }
            (likely, _) => likely,
        }
    }
}

/// Whether the two are data of one kind, with no identity of their own.
fn are_alike_records(a: Value<'_>, b: Value<'_>) -> bool {
    match a.object().and_then(|object| object.class).zip(b.object().and_then(|object| object.class)) {
        Some((own, theirs)) => {
            let is_same_class =
                own.address() == theirs.address() || (own.is_opaque() && own.last_name() == theirs.last_name());
            match a.place.language() {
                Language::Go => is_same_class && (own.is_opaque() || !a.is_pointer),
                _ => own.is_opaque() && own.address() == theirs.address(),
            }
        }
        None => a.is_record() && b.is_record(),
    }
}

/// All that is in either list, so that no tool is missed. What is in both is still sure to be there.
fn either_items<'a>(
    list: &List<'a>,
    first: Vec<Value<'a>>,
    second: Vec<Value<'a>>,
    cause: Cause<'a>,
) -> Vec<Value<'a>> {
    let is_same = |(a, b): &(&Value<'a>, &Value<'a>)| {
        a.identity() == b.identity() && a.presence == b.presence && a.certainty == b.certainty
    };
    let shared = first.iter().zip(&second).take_while(is_same).count();
    let (start, first, second) = (&first[..shared], &first[shared..], &second[shared..]);
    let sure_ones = |items: &[Value<'a>]| {
        items.iter().filter(|item| item.is_sure()).map(|item| item.identity()).collect::<Vec<_>>()
    };
    let (in_first, in_second) = (sure_ones(first), sure_ones(second));
    let [first_set, second_set] = [&in_first, &in_second].map(|all| all.iter().collect::<HashSet<_>>());
    let has_repeats = first_set.len() < in_first.len() || second_set.len() < in_second.len();
    let is_in_both =
        |identity: &Identity<'a>| !has_repeats && first_set.contains(identity) && second_set.contains(identity);
    if !in_first.iter().filter(|one| is_in_both(one)).eq(in_second.iter().filter(|one| is_in_both(one))) {
        list.disorder.set(Some(cause));
    }
    let all_first: HashSet<_> = first.iter().map(|item| (item.identity(), item.presence == Presence::Many)).collect();
    let only_second =
        second.iter().filter(|item| !all_first.contains(&(item.identity(), item.presence == Presence::Many)));
    let kept = |item: &Value<'a>| item.perhaps((!is_in_both(&item.identity())).then_some(cause));
    start.iter().copied().chain(first.iter().chain(only_second).map(kept)).collect()
}
