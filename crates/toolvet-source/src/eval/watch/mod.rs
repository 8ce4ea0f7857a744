//! Follows a call whose arguments are symbols, and notes what becomes of each.
//!
//! An expression that gives a symbol uses it, unless the code around it only moves it: into a variable, a literal, a
//! parameter or a result. Whatever is not known to be a move is a use, so a symbol with no use is sure to have none.

mod calls;
mod holders;
mod keys;

use foldhash::{HashMap, HashSet};

use self::holders::Holders;
pub(crate) use self::holders::MentionIndex;
use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::scope::Scope;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Kind, Place, PlaceId, Value};
use crate::limits;
use crate::syntax::Language;
use crate::syntax::tree::{Expr, Form};

/// Containers that nest deeper are taken to hold no symbol. A request has its arguments three levels down.
const MOST_LEVELS: usize = 7;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Usage {
    #[default]
    None,
    /// Code asks whether it is there or what type it has, or may do anything with it on a way that was not followed.
    Possible,
    Sure,
}

/// One argument, or a field of one, or the tool's name.
#[derive(Default)]
pub(crate) struct Symbol<'a> {
    /// As a caller would write it: `filter.kiln`.
    pub(crate) path: String,
    /// Whether the code reads it although the call has no such argument.
    pub(crate) is_stray: bool,
    /// Whether it takes another argument's place where that is absent, as an old name does.
    pub(crate) is_alias: bool,
    /// Whether it stands for a text that the code does not name anywhere.
    pub(crate) equals_nothing: bool,
    /// Where it is first taken out by its key.
    pub(crate) read_at: Option<Place<'a>>,
    /// The last function that it is passed to.
    pub(crate) passed_to: Option<Place<'a>>,
    /// What would have taken its place if it were absent.
    pub(crate) fallbacks: Vec<Value<'a>>,
    /// The texts that it is compared with or looked up among.
    pub(crate) compared: Vec<(&'a str, Place<'a>)>,
}

/// An object that holds arguments under their keys.
#[derive(Clone)]
pub(crate) struct Table {
    /// The symbol of the argument that it is. `None` for the object of all arguments.
    pub(crate) own: Option<usize>,
    /// Whether each other key that is read gives a stray symbol. Otherwise such a key is absent.
    pub(crate) has_strays: bool,
}

/// What is known of one call so far.
#[derive(Default)]
pub(crate) struct Watch<'a> {
    pub(crate) symbols: Vec<Symbol<'a>>,
    uses: Vec<(usize, Usage)>,
    /// Set while a statement that only logs is followed.
    is_logging: bool,
    /// Each key of the arguments that is read, with the place where it is.
    pub(crate) key_reads: HashSet<(PlaceId, String)>,
    /// By their addresses.
    pub(crate) tables: HashMap<usize, Table>,
    /// The symbol of the tool's name, with the text that stands for it.
    pub(crate) name: Option<(usize, Value<'a>)>,
    /// How often the name has been compared.
    name_tests: usize,
    /// Where an absent argument was read, each with the argument's path.
    pub(crate) absences: HashMap<PlaceId, (String, Place<'a>)>,
    /// The block that the tool's name last chose.
    pub(crate) chosen: Option<Place<'a>>,
    /// The statements that threw or returned an error.
    pub(crate) failures: Vec<Place<'a>>,
    holders: Holders<'a>,
    /// Whatever was born before this branch is the program's state, which other calls may have changed.
    born: usize,
    /// The calls that left the project.
    pub(crate) library_calls: Vec<&'a Call<'a>>,
    /// Whether some call within the project was not followed to its end.
    pub(crate) has_gaps: bool,
    /// Whether the steps ran out in the watched function itself, and not only in one that it calls.
    pub(crate) is_cut_short: bool,
    /// Whether a library fills in defaults before the code sees the arguments.
    pub(crate) has_defaults_filled: bool,
}

/// A call that has been watched to its end.
pub(crate) struct Watched<'a> {
    pub(crate) watch: Watch<'a>,
    /// For each symbol.
    pub(crate) usages: Vec<Usage>,
    /// What the ways that do not fail come to. `None` if all fail.
    pub(crate) result: Option<Value<'a>>,
    /// Whether it wrote to the program's state.
    pub(crate) has_written: bool,
}

impl<'a> Watch<'a> {
    fn symbol_of(&self, value: Value<'a>) -> Option<usize> {
        match value.kind {
            Kind::Term(Term::Argument(index)) => Some(*index).filter(|&index| index < self.symbols.len()),
            Kind::Text(text) => {
                let is_it = |name: Value<'a>| matches!(name.kind, Kind::Text(own) if std::ptr::eq(own, text));
                self.name.filter(|(_, name)| is_it(*name)).map(|(index, _)| index)
            }
            _ => None,
        }
    }

    pub(crate) fn table_of(&self, value: Value<'a>) -> Option<&Table> {
        self.tables.get(&value.object().and(value.address())?)
    }

    fn is_old(&self, value: Value<'a>) -> bool {
        match value.kind {
            Kind::List(list) => list.born < self.born,
            Kind::Object(object) => object.born < self.born,
            _ => matches!(value.kind, Kind::Module(_) | Kind::Class(_)),
        }
    }

    /// The symbols in a value. Writing one into an old container is a use, so those need no search.
    fn gather(&self, value: Value<'a>, levels: usize, found: &mut Vec<usize>) {
        // To log all the arguments is no use of any one.
        if self.is_logging && self.table_of(value).is_some_and(|table| table.own.is_none()) {
            return;
        }
        found.extend(self.symbol_of(value).or_else(|| self.table_of(value)?.own));
        match value.kind {
            _ if levels == 0 || self.is_old(value) || found.len() > limits::WATCHED_STEPS => {}
            Kind::List(list) => list.items.borrow().iter().for_each(|&item| self.gather(item, levels - 1, found)),
            Kind::Object(object) => {
                object.fields.borrow().values().for_each(|field| self.gather(field.value, levels - 1, found));
            }
            Kind::Function(closure) => closure.this.into_iter().for_each(|this| self.gather(this, levels - 1, found)),
            _ => {}
        }
    }

    fn symbols_in(&self, value: Value<'a>) -> Vec<usize> {
        let mut found = Vec::new();
        self.gather(value, MOST_LEVELS, &mut found);
        found
    }

    fn carries(&self, value: Value<'a>) -> bool {
        self.table_of(value).is_some() || !self.symbols_in(value).is_empty()
    }

    fn note(&mut self, value: Value<'a>, usage: Usage) {
        self.uses.extend(self.symbols_in(value).into_iter().map(|index| (index, usage)));
    }

    fn note_all_possible(&mut self) {
        self.uses.extend((0..self.symbols.len()).map(|index| (index, Usage::Possible)));
    }
}

impl<'a> Evaluator<'a> {
    /// `call` makes its symbols and calls with them. All that it changes is undone. `None` if its steps ran out.
    pub(crate) fn watching(
        &mut self,
        place: Place<'a>,
        call: impl FnOnce(&mut Self) -> Option<Value<'a>>,
    ) -> Option<Watched<'a>> {
        let attempt = self.attempt(place.because(Reason::Request), |this| {
            this.watch = Some(Watch { born: this.branches.guard, ..Watch::default() });
            let result = this.within(limits::WATCHED_STEPS, call).flatten()?;
            this.note_use(result);
            this.note_unfollowed_mentions();
            Some(result)
        });
        let (watch, result) = self.watch.take().zip(attempt.result)?;
        let mut usages = vec![Usage::None; watch.symbols.len()];
        for &(index, usage) in &watch.uses {
            usages[index] = usages[index].max(usage);
        }
        let has_failed = attempt.unwinding.is_some() || (self.hooks.is_refusal)(result);
        Some(Watched {
            watch,
            usages,
            result: (!has_failed).then_some(result),
            has_written: !attempt.changes.is_empty(),
        })
    }

    /// A new symbol's index and value.
    pub(crate) fn symbol(&mut self, symbol: Symbol<'a>, place: Place<'a>) -> Option<(usize, Value<'a>)> {
        let symbols = &mut self.watch.as_mut()?.symbols;
        symbols.push(symbol);
        let index = symbols.len() - 1;
        Some((index, self.term(Term::Argument(index), place)))
    }

    /// Whether it is a symbol that stands for some text, which is not empty.
    pub(super) fn is_some_text(&self, value: Value<'a>) -> bool {
        let is_unnamed =
            |watch: &Watch<'a>| watch.symbol_of(value).is_some_and(|index| watch.symbols[index].equals_nothing);
        self.watch.as_ref().is_some_and(is_unnamed)
    }

    /// Code may do anything with it, and with all that it holds.
    pub(crate) fn note_use(&mut self, value: Value<'a>) {
        if let Some(watch) = &mut self.watch {
            watch.note(value, Usage::Sure);
        }
    }

    /// Code looks at the value itself, and at nothing in it.
    pub(super) fn note_test(&mut self, value: Value<'a>) {
        let Some(watch) = &mut self.watch else { return };
        // Go's helpers test each argument that they read, whether or not their callers want it.
        let usage = if value.place.language() == Language::Go { Usage::Possible } else { Usage::Sure };
        let own = watch.symbol_of(value).or_else(|| watch.table_of(value)?.own);
        watch.uses.extend(own.map(|index| (index, usage)));
    }

    /// Code asks whether a container has it.
    pub(super) fn note_presence_test(&mut self, value: Value<'a>) {
        if let Some(watch) = &mut self.watch {
            watch.uses.extend(watch.symbol_of(value).map(|index| (index, Usage::Possible)));
        }
    }

    /// A part is taken of it. The part of a container is a value of its own, and that of a symbol is a use.
    pub(super) fn note_part_taken(&mut self, owner: Value<'a>) {
        if owner.is_opaque() { self.note_use(owner) } else { self.note_test(owner) }
    }

    pub(super) fn eval_tested(&mut self, expr: &'a Expr, scope: &'a Scope<'a>) -> Value<'a> {
        let value = self.eval_moved(expr, scope);
        self.note_test(value);
        value
    }

    pub(super) fn note_failure(&mut self, place: Place<'a>) {
        self.watch.iter_mut().for_each(|watch| watch.failures.push(place));
    }

    /// For an expression whose value is dropped.
    pub(super) fn eval_statement(&mut self, expr: &'a Expr, scope: &'a Scope<'a>) {
        let Some(watch) = self.watch.as_mut().filter(|_| only_logs(expr)) else {
            self.eval_moved(expr, scope);
            return;
        };
        let outer = std::mem::replace(&mut watch.is_logging, true);
        self.eval_moved(expr, scope);
        self.watch.iter_mut().for_each(|watch| watch.is_logging = outer);
    }

    pub(super) fn use_count(&self) -> usize {
        self.watch.as_ref().map_or(0, |watch| watch.uses.len())
    }

    /// What a branch does on its way to an error, such as to quote an argument, is no work of the tool's.
    pub(super) fn weaken_uses_since(&mut self, count: usize) {
        let later = self.watch.iter_mut().flat_map(|watch| &mut watch.uses[count..]);
        later.for_each(|(_, usage)| *usage = Usage::Possible);
    }

    /// State that is empty once the program has started, such as a session, may have been set by an earlier call.
    pub(super) fn as_state_of(&self, owner: Value<'a>, part: Value<'a>) -> Value<'a> {
        let is_old = self.watch.as_ref().is_some_and(|watch| watch.is_old(owner));
        if is_old { as_state(part) } else { part }
    }

    /// The value of an expression that is being watched.
    pub(super) fn watched_value(&mut self, expr: &'a Expr, scope: &'a Scope<'a>, value: Value<'a>) -> Value<'a> {
        let (Some(watch), Form::Name(name)) = (&mut self.watch, &expr.kind) else { return value };
        watch.holders.followed.insert(scope.place(expr.span).id());
        let is_old = || scope.outward().find(|scope| scope.has(name)).is_some_and(|home| home.born < watch.born);
        if is_empty(value) && is_old() { as_state(value) } else { value }
    }
}

fn only_logs(statement: &Expr) -> bool {
    const LOGGERS: [&str; 8] = ["_logger", "console", "debug", "log", "logger", "logging", "print", "trace"];
    let Form::Call(callee, _) = &statement.kind else { return false };
    let name = match &callee.kind {
        Form::Member(owner, _) if let Form::Member(_, field) = &owner.kind => Some(&**field),
        Form::Member(owner, _) => owner.name(),
        _ => callee.name(),
    };
    name.is_some_and(|name| LOGGERS.iter().any(|logger| logger.eq_ignore_ascii_case(name)))
}

fn is_empty(value: Value<'_>) -> bool {
    value.is_null() || matches!(value.kind, Kind::Bool(false)) || value.text() == Some("")
}

fn as_state(value: Value<'_>) -> Value<'_> {
    if is_empty(value) { value.place.unknown_for(Reason::Setting) } else { value }
}

/// The functions that proved too long to follow where nothing that is watched goes in, by their addresses.
pub(crate) type LongFunctions = HashSet<usize>;
