//! The variables that hold symbols. Some of their mentions may stand in code that was not followed, and those may be uses.

use foldhash::{HashMap, HashSet};

use super::Usage;
use crate::eval::Evaluator;
use crate::eval::scope::{Scope, ScopeKind, Variable};
use crate::eval::value::{Place, PlaceId, Value};
use crate::syntax::tree::{Expr, Form, Function, Statement};
use crate::syntax::walk::{Visitor, walk_expr};
use crate::syntax::{File, Span};

struct Holder<'a> {
    function: &'a Function,
    file: &'a File,
    name: &'a str,
    value: Value<'a>,
}

#[derive(Default)]
pub(super) struct Holders<'a> {
    all: Vec<Holder<'a>>,
    /// The names that were evaluated.
    pub(super) followed: HashSet<PlaceId>,
    /// The functions that were given up. What was moved there may have been on its way to a use.
    pub(super) cut_short: HashSet<PlaceId>,
    /// For each function that chooses by the tool's name, by its address: the blocks that it chose.
    chosen: HashMap<usize, Vec<Span>>,
}

/// Each use of each name in a function, in order, with the key that is read of it there.
#[derive(Default)]
struct Mentions<'a>(HashMap<&'a str, Vec<(Span, Option<&'a str>)>>);

/// The mentions in each function, by its address.
#[derive(Default)]
pub(crate) struct MentionIndex<'a>(HashMap<usize, Mentions<'a>>);

fn address(function: &Function) -> usize {
    std::ptr::from_ref(function).addr()
}

impl<'a> Visitor<'a> for Mentions<'a> {
    fn expr(&mut self, expr: &'a Expr) {
        let (owner, key) = match &expr.kind {
            Form::Index(owner, keys) if let Some(key) = keys.first().and_then(Expr::constant) => (&**owner, Some(key)),
            Form::Member(owner, key) => (&**owner, Some(&**key)),
            Form::Assign(target, value) if target.name().is_some() => return self.expr(value),
            _ => (expr, None),
        };
        match owner.name() {
            Some(name) => self.0.entry(name).or_default().push((owner.span, key)),
            None => walk_expr(self, expr),
        }
    }

    fn declared(&mut self, target: &'a Expr) {
        match &target.kind {
            Form::Name(_) => {}
            Form::List(parts) | Form::Object(_, parts) => parts.list.iter().for_each(|part| self.declared(&part.value)),
            _ => self.expr(target),
        }
    }
}

impl<'a> Evaluator<'a> {
    /// A variable of the function at hand is declared with this value.
    pub(in crate::eval) fn note_held(&mut self, scope: &'a Scope<'a>, name: &'a str, value: Value<'a>) {
        let Some(watch) = self.watch.as_mut().filter(|watch| watch.carries(value)) else { return };
        let is_outer =
            matches!(scope.variables.borrow().get(name), Some(Variable::Outer(_))) || scope.kind == ScopeKind::Class;
        // A leading underscore says that the value is left alone on purpose.
        let is_set_aside = name.starts_with('_') && watch.symbol_of(value).is_some();
        match self.stack.last().filter(|_| !is_outer && !is_set_aside) {
            Some(frame) => {
                watch.holders.all.push(Holder { function: frame.closure.function, file: scope.file, name, value })
            }
            None => watch.note(value, Usage::Possible),
        }
    }

    pub(in crate::eval) fn name_tests(&self) -> usize {
        self.watch.as_ref().map_or(0, |watch| watch.name_tests)
    }

    /// The block runs if the test holds. If the tool's name decided that, the function's other blocks are other tools'.
    pub(in crate::eval) fn note_choice(&mut self, name_tests_before: usize, test: Value<'a>, block: &[Statement]) {
        if self.name_tests() == name_tests_before || self.truth(test).sure() != Some(true) {
            return;
        }
        let (Some(watch), Some(frame), Some(span)) = (&mut self.watch, self.stack.last(), Statement::span_of(block))
        else {
            return;
        };
        let chosen = watch.holders.chosen.entry(address(frame.closure.function)).or_default();
        chosen.retain(|outer| !outer.holds(span));
        chosen.push(span);
        watch.chosen = Some(frame.closure.scope.place(span));
    }

    pub(super) fn note_unfollowed_mentions(&mut self) {
        let Some(watch) = &mut self.watch else { return };
        let holders = std::mem::take(&mut watch.holders);
        for Holder { function, file, name, value } in holders.all {
            if let Some(index) = watch.symbol_of(value) {
                let span = function.name.as_ref().map_or(function.head, |(_, span)| *span);
                let is_read_there = |read: Place<'a>| Place { file, span: function.span }.holds(read);
                let symbol = &mut watch.symbols[index];
                symbol.passed_to = (!symbol.read_at.is_some_and(is_read_there)).then_some(Place { file, span });
            }
            let mentions = self.mentions.0.entry(address(function)).or_insert_with(|| {
                let mut mentions = Mentions::default();
                mentions.block(&function.body);
                mentions
            });
            let chosen = holders.chosen.get(&address(function));
            let is_live = |span| chosen.is_none_or(|blocks| blocks.iter().any(|block| block.holds(span)));
            let was_followed = |span| {
                let (own_file, _) = Place { file, span }.id();
                holders.followed.contains(&(own_file, span))
                    && !holders.cut_short.iter().any(|(other, cut)| *other == own_file && cut.holds(span))
            };
            for &(span, key) in mentions.0.get(name).into_iter().flatten() {
                if is_live(span) && !was_followed(span) {
                    watch.note(key.and_then(|key| value.field(key)).unwrap_or(value), Usage::Possible);
                }
            }
        }
    }
}
