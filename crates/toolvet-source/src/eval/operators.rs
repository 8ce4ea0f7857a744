//! Truth, equality and the other operators.

use std::cmp::Ordering;

use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Certainty, Presence};
use crate::eval::term::Term;
use crate::eval::value::{Kind, List, Place, Value};
use crate::syntax::Language;
use crate::syntax::tree::{Collection, Operator, Visits};

/// The answer to a question of yes or no.
#[derive(Clone, Copy)]
pub(crate) struct Truth<'a> {
    /// `None` where there is not even a guess.
    pub(crate) likely: Option<bool>,
    is_sure: bool,
    /// Why it is not sure, if it is not.
    pub(crate) cause: Cause<'a>,
}

impl<'a> Truth<'a> {
    /// An answer that is as sure as the values which it is about.
    pub(super) fn about(values: &[Value<'a>], likely: Option<bool>) -> Self {
        let in_doubt = values.iter().find(|value| !value.is_sure());
        let telling = in_doubt.or(values.iter().find(|value| value.is_opaque())).unwrap_or(&values[0]);
        let is_sure = likely.is_some() && in_doubt.is_none();
        let cause =
            if is_sure { telling.place.because(crate::eval::doubt::Reason::NotModelled) } else { telling.why() };
        Self { likely, is_sure, cause }
    }

    pub(crate) fn sure(self) -> Option<bool> {
        self.likely.filter(|_| self.is_sure)
    }

    pub(crate) fn doubt(self) -> Option<Cause<'a>> {
        (!self.is_sure).then_some(self.cause)
    }

    pub(super) fn negated(self) -> Self {
        Self { likely: self.likely.map(|holds| !holds), ..self }
    }

    pub(super) fn value(self, place: Place<'a>) -> Value<'a> {
        self.likely.map_or(self.cause.unknown_at(place), |holds| place.flag(holds).doubted(self.doubt()))
    }
}

impl Value<'_> {
    /// Whether it is a term that is sure to be an object.
    pub(crate) fn is_something(self) -> bool {
        match self.term() {
            Some(Term::Call(call)) => call.makes_something,
            Some(Term::Import(_) | Term::Path(_) | Term::Regex(..) | Term::Reflected(_) | Term::Union(..)) => true,
            _ => false,
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn truth(&self, value: Value<'a>) -> Truth<'a> {
        let counts_size =
            value.place.language() == Language::Python || value.place.file.layout.is_data && self.is_in_python();
        let has_any =
            |parts: Vec<Value<'a>>| match parts.iter().find(|part| part.presence == Presence::Sure).or(parts.first()) {
                Some(part) if part.presence != Presence::Sure => Truth::about(&[*part], None),
                first => Truth::about(&[value], Some(first.is_some())),
            };
        let likely = match value.kind {
            _ if value.certainty == Certainty::OrNothing => None,
            Kind::Term(_) if value.is_something() || self.is_some_text(value) => Some(true),
            Kind::Unknown | Kind::Term(_) => None,
            Kind::Null | Kind::Undefined => Some(false),
            Kind::Bool(flag) => Some(flag),
            Kind::Number(number) | Kind::Float(number) => Some(number != 0.0 && !number.is_nan()),
            Kind::Text(text) => Some(!text.string.is_empty()),
            Kind::List(list) if counts_size => {
                let items = list.items.borrow();
                return has_any(
                    items
                        .iter()
                        .find(|item| item.presence == Presence::Sure)
                        .or(items.first())
                        .copied()
                        .into_iter()
                        .collect(),
                );
            }
            Kind::Object(object) if counts_size && value.is_record() => {
                let fields = object.fields.borrow();
                let telling =
                    fields.values().find(|field| field.value.presence == Presence::Sure).or(fields.values().next());
                return has_any(
                    telling
                        .map(|field| field.value)
                        .into_iter()
                        .chain(object.openness.get().map(Cause::many))
                        .collect(),
                );
            }
            _ => Some(true),
        };
        Truth::about(&[value], likely)
    }

    pub(super) fn is_nullish(&self, value: Value<'a>) -> Truth<'a> {
        let is_there = value.is_something() || self.is_some_text(value);
        let is_unknown = value.certainty == Certainty::OrNothing || (value.is_opaque() && !is_there);
        Truth::about(&[value], (!is_unknown).then_some(value.is_null()))
    }

    pub(crate) fn equals(&mut self, left: Value<'a>, right: Value<'a>, language: Language) -> Truth<'a> {
        let (a, b) = (left.plain(), right.plain());
        if self.are_sure_to_differ(a, b) {
            return Truth::about(&[a, b], Some(false));
        }
        let is_zero = |value: Value<'a>| {
            value.is_null() || (value.address().is_none() && self.truth(value).likely == Some(false))
        };
        let likely = match (a.kind, b.kind) {
            _ if a.certainty == Certainty::OrNothing || b.certainty == Certainty::OrNothing => None,
            _ if a.address().is_some() && a.address() == b.address() => Some(true),
            (Kind::Term(_), _) if b.is_null() && (a.is_something() || self.is_some_text(a)) => Some(false),
            (_, Kind::Term(_)) if a.is_null() && (b.is_something() || self.is_some_text(b)) => Some(false),
            (Kind::Term(_), Kind::Term(_)) => {
                a.dotted_name().filter(|name| Some(name) == b.dotted_name().as_ref()).map(|_| true)
            }
            _ if a.is_opaque() || b.is_opaque() => None,
            (Kind::Undefined, _) if language == Language::Go => Some(is_zero(b)),
            (_, Kind::Undefined) if language == Language::Go => Some(is_zero(a)),
            (Kind::Null, Kind::Null) | (Kind::Undefined, Kind::Undefined) => Some(true),
            (Kind::Bool(a), Kind::Bool(b)) => Some(a == b),
            (Kind::Number(a) | Kind::Float(a), Kind::Number(b) | Kind::Float(b)) => Some(a == b),
            (Kind::Bool(flag), Kind::Number(number)) | (Kind::Number(number), Kind::Bool(flag))
                if language == Language::Python =>
            {
                Some(number == f64::from(flag))
            }
            (Kind::Text(_), Kind::Text(_)) => a.text().zip(b.text()).map(|(a, b)| a == b),
            (Kind::List(_), Kind::List(_)) if language == Language::Python => {
                self.deeper(|this| this.equal_items(a, b))
            }
            (Kind::Object(_), Kind::Object(_)) if language != Language::JavaScript => None,
            // A nil slice is kept as an empty one.
            (Kind::List(list), Kind::Null) if language == Language::Go => {
                list.items.borrow().iter().any(|item| item.presence == Presence::Sure).then_some(false)
            }
            _ => Some(false),
        };
        Truth::about(&[a.after(left), b.after(right)], likely)
    }

    fn equal_items(&mut self, a: Value<'a>, b: Value<'a>) -> Option<bool> {
        let (ours, theirs) = (a.exact_items()?, b.exact_items()?);
        a.disorder().or(b.disorder()).is_none().then_some(())?;
        let is_same_kind = ours.len() == theirs.len() && a.list()?.collection == b.list()?.collection;
        ours.into_iter()
            .zip(theirs)
            .try_fold(is_same_kind, |all, (a, b)| Some(all && self.equals(a, b, Language::Python).sure()?))
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: Value<'a>,
        right: Value<'a>,
        place: Place<'a>,
    ) -> Value<'a> {
        let language = place.language();
        let truth = match operator {
            Operator::LooselyEqual if left.is_null() && left.is_sure() => self.is_nullish(right),
            Operator::LooselyEqual if right.is_null() && right.is_sure() => self.is_nullish(left),
            Operator::LooselyEqual if std::mem::discriminant(&left.kind) != std::mem::discriminant(&right.kind) => {
                Truth::about(&[left, right], None)
            }
            Operator::Same if left.list().is_some() || left.object().is_some() => {
                Truth::about(&[left, right], (!right.is_opaque()).then(|| left.address() == right.address()))
            }
            Operator::Same
                if matches!(left.kind, Kind::Bool(_)) != matches!(right.kind, Kind::Bool(_))
                    && !left.is_opaque()
                    && !right.is_opaque() =>
            {
                Truth::about(&[left, right], Some(false))
            }
            Operator::Equal | Operator::LooselyEqual | Operator::Same => self.equals(left, right, language),
            Operator::Less => Truth::about(&[left, right], ordering(left, right).map(Ordering::is_lt)),
            Operator::AtMost => Truth::about(&[left, right], ordering(left, right).map(Ordering::is_le)),
            Operator::Greater => Truth::about(&[left, right], ordering(left, right).map(Ordering::is_gt)),
            Operator::AtLeast => Truth::about(&[left, right], ordering(left, right).map(Ordering::is_ge)),
            Operator::InstanceOf => self.is_instance(left, right),
            Operator::In if language == Language::JavaScript => return self.has_member(right, left, place),
            Operator::In => return self.contains(right, left, place),
            _ => {
                let result = self.combined(operator, left.plain().after(left), right.plain().after(right), place);
                return result.unwrap_or_else(|| Truth::about(&[left, right], None).value(place));
            }
        };
        truth.value(place)
    }

    /// Arithmetic, and the same signs on texts, paths and containers.
    fn combined(
        &mut self,
        operator: Operator,
        left: Value<'a>,
        right: Value<'a>,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let is_python = place.language() == Language::Python;
        let is_set = |value: Value<'a>| value.list().is_some_and(|list| list.collection == Collection::Set);
        if let Some(number) = arithmetic(operator, left, right, place.language()) {
            return Some(place.value(number).after_all(&[left, right]));
        }
        Some(match (operator, left.kind, right.kind) {
            (Operator::Extend | Operator::Update, Kind::List(list), _) if list.collection != Collection::Tuple => {
                let more = self.visits(right, Visits::Items);
                self.run_under(left.assumed_not_null().doubt(), |this| this.push(list, more));
                left
            }
            (Operator::Update, Kind::Object(_), _) => {
                self.update(left, right);
                left
            }
            (Operator::Divide, Kind::Term(Term::Path(_)), _) => self.joined_path(&[left, right], place)?,
            (Operator::Add | Operator::Extend, Kind::Text(_), _)
            | (Operator::Add | Operator::Extend, _, Kind::Text(_)) => self.joined(&[left, right], place),
            (Operator::Add | Operator::Extend, Kind::List(list), _)
            | (Operator::Add | Operator::Extend, _, Kind::List(list))
                if is_python =>
            {
                self.chained(&[left, right], list.collection, place)
            }
            _ if !is_python => return None,
            (Operator::Remainder, Kind::Text(_), _) => self.percent_format(left, right)?,
            (Operator::Multiply, Kind::Text(_), Kind::Number(times)) => self.repeated_text(left, times)?.after(right),
            (Operator::Multiply, Kind::List(list), Kind::Number(times)) if self.spend(times as usize) => {
                self.chained(&vec![left; times as usize], list.collection, place).after(right)
            }
            (Operator::Union, ..) if is_set(left) || is_set(right) => {
                let items = [self.visits(left, Visits::Items), self.visits(right, Visits::Items)].concat();
                self.set_of(items, place)
            }
            (Operator::Subtract | Operator::Intersection, Kind::List(_), _) => {
                let mut kept = Vec::new();
                for item in left.items()? {
                    let is_shared = self.contains(right, item.assumed_present(), place);
                    let stays = if operator == Operator::Subtract {
                        self.truth(is_shared).negated()
                    } else {
                        self.truth(is_shared)
                    };
                    kept.extend((stays.sure() != Some(false)).then(|| item.perhaps(stays.doubt())));
                }
                self.collection(List::of(kept, Collection::Set), place)
            }
            (Operator::Union, ..) if left.is_record() || right.is_record() => self.merged(&[left, right], place),
            (Operator::Union, ..) => self.term(Term::Union(left, right), place),
            _ => return None,
        })
    }
}

/// `None` for values that cannot be ordered here.
pub(super) fn ordering(left: Value<'_>, right: Value<'_>) -> Option<Ordering> {
    if let Some((a, b)) = left.exact_items().zip(right.exact_items()) {
        // A list may hold itself, so only plain items are compared.
        let plain = |(a, b): (&Value<'_>, &Value<'_>)| {
            ordering(*a, Some(*b).filter(|b| b.list().is_none() && a.is_sure() && b.is_sure())?)
        };
        return a
            .iter()
            .zip(&b)
            .map(plain)
            .find(|order| *order != Some(Ordering::Equal))
            .unwrap_or(Some(a.len().cmp(&b.len())));
    }
    let number =
        |value: Value<'_>| if let Kind::Bool(flag) = value.kind { Some(f64::from(flag)) } else { value.number() };
    match number(left).zip(number(right)) {
        Some((a, b)) => a.partial_cmp(&b),
        None => Some(left.text()?.cmp(right.text()?)),
    }
}

fn arithmetic<'a>(operator: Operator, left: Value<'a>, right: Value<'a>, language: Language) -> Option<Kind<'a>> {
    /// Above this, a float no longer holds each integer.
    const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
    let number = |value: Value<'a>| {
        value.number().or((language == Language::Go && matches!(value.kind, Kind::Undefined)).then_some(0.0))
    };
    let (a, b) = (number(left)?, number(right)?);
    let mut is_float = [left, right].iter().any(|side| matches!(side.kind, Kind::Float(_)));
    let result = match operator {
        Operator::Add | Operator::Extend => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide if language == Language::Go && !is_float => (a / b).trunc(),
        Operator::Divide => {
            is_float = language != Language::JavaScript;
            a / b
        }
        Operator::FloorDivide => (a / b).floor(),
        Operator::Remainder if language == Language::Python => a - b * (a / b).floor(),
        Operator::Remainder => a % b,
        Operator::Power if b >= 0.0 => a.powf(b),
        _ => return None,
    };
    (result.abs() <= LARGEST_EXACT).then_some(if is_float { Kind::Float(result) } else { Kind::Number(result + 0.0) })
}
