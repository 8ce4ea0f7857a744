//! Expressions.

use crate::eval::Evaluator;
use crate::eval::doubt::{Certainty, Reason};
use crate::eval::patterns::Binding;
use crate::eval::scope::Scope;
use crate::eval::term::Term;
use crate::eval::value::{Field, Kind, List, Object, Place, Text, Value};
use crate::syntax::Language;
use crate::syntax::tree::{Collection, Expr, Form, Item, Items, Key, Operator, Special, Visits};

impl<'a> Evaluator<'a> {
    pub(crate) fn eval(&mut self, expr: &'a Expr, scope: &'a Scope<'a>) -> Value<'a> {
        let value = self.eval_moved(expr, scope);
        self.note_use(value);
        value
    }

    /// For a value that is only passed on, which is no use of a symbol that is being watched.
    pub(super) fn eval_moved(&mut self, expr: &'a Expr, scope: &'a Scope<'a>) -> Value<'a> {
        let place = scope.place(expr.span);
        if self.is_unwinding() {
            return place.unknown();
        }
        let value = self.deeper(|this| Some(this.form(&expr.kind, scope, place)));
        self.watched_value(expr, scope, value.unwrap_or_else(|| place.unknown_for(Reason::Limit)))
    }

    pub(super) fn eval_all(&mut self, exprs: &'a [Expr], scope: &'a Scope<'a>) -> Vec<Value<'a>> {
        exprs.iter().map(|expr| self.eval(expr, scope)).collect()
    }

    fn form(&mut self, form: &'a Form, scope: &'a Scope<'a>, place: Place<'a>) -> Value<'a> {
        match form {
            Form::Null => place.value(Kind::Null),
            Form::Undefined => place.value(Kind::Undefined),
            Form::Bool(flag) => place.flag(*flag),
            Form::Number(number) => place.value(Kind::Number(*number)),
            Form::Float(number) => place.value(Kind::Float(*number)),
            Form::Piece(string) => {
                self.text(Text { string: string.clone(), literals: vec![place], ..Text::default() }, place)
            }
            Form::Text(pieces) => {
                let parts = self.eval_all(pieces, scope);
                self.joined(&parts, place)
            }
            Form::Name(name) => self.look_up(scope, name, place),
            Form::List(items) => self.list_literal(items, scope, place),
            Form::Object(class, items) => self.literal(class.as_deref(), items, scope, place),
            Form::Member(owner, name) => {
                let owner = self.eval_moved(owner, scope);
                self.member(owner, name, place)
            }
            Form::Index(owner, keys) => {
                let owner = self.eval_moved(owner, scope);
                let keys = self.eval_all(keys, scope);
                self.index(owner, keys, place)
            }
            Form::Call(callee, arguments) => self.eval_call(callee, arguments, scope, place),
            Form::Binary(operator @ (Operator::Or | Operator::And | Operator::IfNull), left, right) => {
                self.short_circuit(*operator, left, right, scope)
            }
            Form::Binary(operator @ (Operator::Equal | Operator::LooselyEqual | Operator::Same), left, right) => {
                let [left, right] = [left, right].map(|side| self.eval_tested(side, scope));
                let has_null = left.is_null() || right.is_null();
                [left, right]
                    .into_iter()
                    .filter(|side| !has_null && !side.is_opaque())
                    .for_each(|side| self.note_use(side));
                self.binary(*operator, left, right, place)
            }
            Form::Binary(Operator::In, part, owner) => {
                let (part, owner) = (self.eval(part, scope), self.eval_tested(owner, scope));
                if !owner.is_record() || part.sure_text().is_none() {
                    self.note_use(owner);
                }
                self.binary(Operator::In, part, owner, place)
            }
            Form::Binary(operator, left, right) => {
                let left = self.eval(left, scope);
                let right = self.eval(right, scope);
                self.binary(*operator, left, right, place)
            }
            Form::Not(operand) => {
                let operand = self.eval_tested(operand, scope);
                self.truth(operand).negated().value(place)
            }
            Form::Choice(parts) => {
                let test = self.eval_tested(&parts[0], scope);
                self.choose(test, |this| this.eval(&parts[1], scope), |this| this.eval(&parts[2], scope))
            }
            Form::Function(function) => self.closure(function, scope, place),
            Form::Class(class) => self.define_class(class, scope, place),
            Form::Assign(target, value) => {
                let value = self.eval(value, scope);
                self.bind(target, value, scope, Binding::Assign);
                value
            }
            Form::Sequence(parts) => self.eval_all(parts, scope).pop().unwrap_or(place.unknown()),
            Form::Comprehension(comprehension) => self.comprehension(comprehension, scope, place),
            Form::Import(name) => self.import(name, place),
            Form::Special(Special::Delete, targets) => {
                for target in targets {
                    self.delete(target, scope);
                }
                place.flag(true)
            }
            Form::Special(operation, operands) => {
                let passes_on = {
                    use Special::*;
                    matches!(operation, TypeOf | AddressOf | Dereference | LookUp | Assertion | Results)
                };
                let operand =
                    |operand| if passes_on { self.eval_tested(operand, scope) } else { self.eval(operand, scope) };
                let operands: Vec<_> = operands.iter().map(operand).collect();
                self.special(*operation, &operands, place).unwrap_or_else(|| self.opaque(&operands, place))
            }
        }
    }

    /// `None` where it is not followed.
    fn special(&mut self, operation: Special, operands: &[Value<'a>], place: Place<'a>) -> Option<Value<'a>> {
        Some(match (operation, operands) {
            (Special::TypeOf, &[operand]) => self.javascript_type(operand, place),
            (Special::Slice, &[sequence, start, end, step]) => self.slice(sequence, [start, end, step], place),
            (Special::Format, &[value, conversion, format]) => {
                self.python_format(value, conversion.text()?, format.text()?, place)
            }
            (Special::Yield, &[item]) => self.yielded(vec![item], place)?,
            (Special::YieldEach, &[items]) => {
                let items = self.visits(items, Visits::Items);
                self.yielded(items, place)?
            }
            (Special::Enter, &[manager]) => self.enter(manager, place),
            (Special::AddressOf, &[target]) => Value { is_pointer: true, ..target },
            (Special::Dereference, &[pointer]) => Value { is_pointer: false, ..pointer.assumed_not_null() },
            (Special::Regex, &[pattern, flags]) => self.term(Term::Regex(pattern, flags.text()?), place),
            (Special::Zero, &[declared]) => self.zero_of(declared, place),
            (Special::LookUp, &[table, key]) => {
                let results = vec![self.index(table, vec![key], place), self.contains(table, key, place)];
                self.tuple(results, place)
            }
            (Special::Assertion, &[operand, declared]) => {
                let holds = self.has_go_type(operand, declared, place);
                self.tuple(vec![operand, holds], place)
            }
            (Special::Results, &[results])
                if results.list().is_some_and(|list| list.collection == Collection::Tuple) =>
            {
                results
            }
            (Special::Results, &[first]) => self.tuple(vec![first, first.why().many()], place),
            (Special::Embed, &[name]) => self.embedded_file(name, place),
            _ => return None,
        })
    }

    fn opaque(&mut self, operands: &[Value<'a>], place: Place<'a>) -> Value<'a> {
        for &operand in operands {
            self.escape(operand, place.because(Reason::NotModelled));
        }
        place.unknown()
    }

    fn delete(&mut self, target: &'a Expr, scope: &'a Scope<'a>) {
        let place = scope.place(target.span);
        let (owner, key) = match &target.kind {
            Form::Name(name) => return self.assign_name(scope, name, place.unknown()),
            Form::Member(owner, name) => (self.eval(owner, scope), self.made_text(&**name, place)),
            Form::Index(owner, keys) if keys.len() == 1 => (self.eval(owner, scope), self.eval(&keys[0], scope)),
            _ => return self.bind(target, place.unknown(), scope, Binding::Assign),
        };
        self.remove_item(owner, key);
    }

    fn list_literal(&mut self, items: &'a Items, scope: &'a Scope<'a>, place: Place<'a>) -> Value<'a> {
        let (values, disorder) = self.positional(&items.list, scope);
        match items.collection {
            Collection::Set => self.set_of(values, place),
            collection => {
                let list = self.collection(List { disorder: disorder.into(), ..List::of(values, collection) }, place);
                (self.hooks.on_made)(self, list);
                list
            }
        }
    }

    /// The items that have no key, with spreads laid out, and why their order may be another.
    pub(super) fn positional(
        &mut self,
        items: &'a [Item],
        scope: &'a Scope<'a>,
    ) -> (Vec<Value<'a>>, Option<crate::eval::doubt::Cause<'a>>) {
        let mut values = Vec::new();
        let mut disorder = None;
        for item in items {
            match item.key {
                Key::None => values.push(self.eval_moved(&item.value, scope)),
                Key::Spread => {
                    let spread = self.eval_moved(&item.value, scope);
                    disorder = disorder.or(spread.disorder());
                    values.extend(self.visits(spread, Visits::Items));
                }
                _ => {}
            }
        }
        (values, disorder)
    }

    /// Adds an item that has a key, or that is spread.
    pub(super) fn add_entry(&mut self, object: Value<'a>, item: &'a Item, scope: &'a Scope<'a>) {
        match &item.key {
            Key::Name(name, span) => {
                let value = self.eval_moved(&item.value, scope);
                let value = self.as_assigned(value);
                self.set_field(object, name, Field { key_place: scope.place(*span), value });
            }
            Key::Computed(key) => {
                let (key, value) = (self.eval(key, scope), self.eval(&item.value, scope));
                self.set_item(object, key, value);
            }
            Key::Spread | Key::SpreadNamed => {
                let spread = self.eval_moved(&item.value, scope);
                self.note_part_taken(spread);
                self.update(object, spread);
            }
            Key::None => {
                let value = self.eval(&item.value, scope);
                self.set_item(object, value.place.unknown(), value);
            }
        }
    }

    fn literal(
        &mut self,
        class: Option<&'a Expr>,
        items: &'a Items,
        scope: &'a Scope<'a>,
        place: Place<'a>,
    ) -> Value<'a> {
        let class = class.map(|class| self.eval(class, scope));
        // In Go, the type may be a name for a slice or a map.
        match class.map(Value::last_name) {
            Some("[]") => return self.list_literal(items, scope, place),
            Some("map") => return self.named_map(items, scope, place),
            _ => {}
        }
        let object = self.object(Object { class, end: items.end, ..Object::default() }, place);
        let is_in_order = items.list.first().is_some_and(|first| matches!(first.key, Key::None));
        let attributes = class.and_then(Value::class).filter(|_| is_in_order).map(|class| class.attributes());
        let mut attributes = attributes.unwrap_or_default().into_iter();
        for item in &items.list {
            // A Go struct may give its fields in order, with no names.
            match attributes.next() {
                Some(attribute) => {
                    let value = self.eval(&item.value, scope);
                    self.set_field(object, attribute.name, Field::of(value));
                }
                None => self.add_entry(object, item, scope),
            }
        }
        if class.is_some_and(Value::is_opaque) {
            // A library may call the functions in its own struct.
            for (_, field) in object.fields().into_iter().filter(|(_, field)| field.value.function().is_some()) {
                self.expose(field.value);
            }
        }
        self.note_instance(object);
        (self.hooks.on_made)(self, object);
        object
    }

    /// The keys of such a literal were taken for the names of fields.
    fn named_map(&mut self, items: &'a Items, scope: &'a Scope<'a>, place: Place<'a>) -> Value<'a> {
        let map = self.object(Object::default(), place);
        for item in &items.list {
            let key = match &item.key {
                Key::Name(name, span) => match name.strip_prefix('"').and_then(|quoted| quoted.strip_suffix('"')) {
                    Some(text) => self.made_text(text, scope.place(*span)),
                    None => self.look_up(scope, name, scope.place(*span)),
                },
                _ => place.unknown(),
            };
            let value = self.eval(&item.value, scope);
            self.set_item(map, key, value);
        }
        map
    }

    fn short_circuit(
        &mut self,
        operator: Operator,
        left: &'a Expr,
        right: &'a Expr,
        scope: &'a Scope<'a>,
    ) -> Value<'a> {
        let left = self.eval_tested(left, scope);
        let truth = match operator {
            Operator::IfNull => self.is_nullish(left),
            Operator::Or => self.truth(left).negated(),
            _ => self.truth(left),
        };
        let cause = match truth.sure() {
            Some(true) => return self.eval_moved(right, scope),
            Some(false) => return left,
            None => truth.cause,
        };
        let Some(right) = self.perhaps(cause, |this| this.eval_tested(right, scope)) else {
            return left.assumed_not_null();
        };
        if operator != Operator::And {
            self.note_fallback(left, right);
        }
        let is_test = scope.language() == Language::Go || matches!(right.kind, Kind::Bool(_));
        match (operator, self.truth(right).sure(), truth.likely) {
            // `x && false` is false, and `x || true` true, whatever `x` is.
            (Operator::And, Some(false), _) | (Operator::Or, Some(true), _) if is_test => right,
            (Operator::And, _, Some(false)) if is_test => left,
            (Operator::And, ..) if right.address().is_some() => right.or_nothing(cause),
            (Operator::And, ..) => right.doubted(cause),
            (.., Some(true)) => right.doubted(cause),
            _ if left.certainty == Certainty::OrNothing => self.either(left.assumed_not_null(), right, cause),
            _ => self.either(left, right, cause).doubted(cause),
        }
    }
}
