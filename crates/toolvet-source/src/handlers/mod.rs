//! What each tool's handler does with its arguments. It is followed several times, each with other arguments absent.

mod calling;
mod dispatch;
mod effects;
pub(crate) mod libraries;
mod parameters;
mod registries;
pub(crate) mod results;
mod shared;

use foldhash::HashSet;
use toolvet_core::Json;
use toolvet_core::catalog::observation::Fact;

use self::calling::{CallCase, Presence};
pub(crate) use self::calling::{Calling, Handler};
use self::parameters::Parameter;
use crate::eval::Evaluator;
use crate::eval::value::{Kind, Place, PlaceId, Value};
use crate::eval::watch::{Symbol, Usage, Watched};
use crate::limits;
use crate::node::Node;
use crate::text::whole_matches;

/// With more parameters than this, a tool's handler is not followed.
const MOST_PARAMETERS: usize = 200;

/// A tool whose handler is known.
pub(crate) struct Handled<'t, 'a> {
    pub(crate) name: &'t str,
    pub(crate) node: &'t Node,
    pub(crate) handler: Handler<'a>,
    /// Whether it is sure to be served.
    pub(crate) is_sure: bool,
}

/// Each fact with the code that shows it.
pub(crate) type Facts<'a> = Vec<(Fact, Place<'a>)>;

/// The facts about each of the tools, in their order.
pub(crate) fn observe<'a>(evaluator: &mut Evaluator<'a>, tools: &[Handled<'_, 'a>]) -> Vec<Facts<'a>> {
    evaluator.start_budget(limits::HANDLER_STEPS + tools.len() * limits::HANDLER_STEPS_FOR_A_TOOL);
    let mut outcomes: Vec<Outcome<'a>> = tools.iter().map(|tool| observe_one(evaluator, tool)).collect();
    shared::drop_reads_of_common_code(&mut outcomes);
    dispatch::add_facts(evaluator, tools, &mut outcomes);
    outcomes.into_iter().map(|outcome| outcome.facts).collect()
}

/// What following one tool's handler has shown.
#[derive(Default)]
struct Outcome<'a> {
    facts: Facts<'a>,
    route: dispatch::Route,
    /// Each key of its arguments that it reads, with the place where it does.
    key_reads: HashSet<(PlaceId, String)>,
}

fn observe_one<'a>(evaluator: &mut Evaluator<'a>, tool: &Handled<'_, 'a>) -> Outcome<'a> {
    let parameters = parameters::of(tool.node);
    let mut observer = Observer { evaluator, tool, parameters: &parameters, facts: Vec::new() };
    let whole = (parameters::all(&parameters).count() <= MOST_PARAMETERS).then(|| observer.run(Presence::All, None));
    let Some(whole) = whole.flatten() else {
        return Outcome { facts: vec![(Fact::NotFollowed, tool.handler.place())], ..Outcome::default() };
    };
    observer.facts.extend(whole.watch.is_cut_short.then_some((Fact::NotFollowed, tool.handler.place())));
    let route = dispatch::Route::of(tool.name, &whole);
    // A handler that cannot succeed here is misjudged, or is waiting for state that only running would give it.
    if let Some(result) = whole.result.filter(|_| route != dispatch::Route::Missing && !is_a_stub(&whole)) {
        observer.note_reads(&whole);
        observer.note_demands(&whole);
        observer.note_values(&whole);
        observer.facts.extend(effects::of(&whole, tool.handler.place()));
        observer.facts.extend(results::of(tool, result));
    }
    Outcome { facts: observer.facts, route, key_reads: whole.watch.key_reads }
}

/// A body that does nothing stands for work that is still to be written, or that the program does elsewhere.
fn is_a_stub(whole: &Watched<'_>) -> bool {
    let is_idle = whole.watch.library_calls.is_empty() && !whole.has_written && !whole.watch.has_gaps;
    is_idle && whole.result.is_some_and(|result| result.is_null() && result.is_sure())
}

struct Observer<'o, 'a> {
    evaluator: &'o mut Evaluator<'a>,
    tool: &'o Handled<'o, 'a>,
    parameters: &'o [Parameter],
    facts: Facts<'a>,
}

impl<'a> Observer<'_, 'a> {
    fn run(&mut self, presence: Presence<'_>, unnamed: Option<&str>) -> Option<Watched<'a>> {
        let trial = CallCase { name: Some(self.tool.name), parameters: self.parameters, presence, unnamed };
        self.tool.handler.follow(self.evaluator, &trial)
    }

    /// The call, if it is sure to fail.
    fn failure(&mut self, presence: Presence<'_>, unnamed: Option<&str>) -> Option<Watched<'a>> {
        self.run(presence, unnamed).filter(|watched| watched.result.is_none())
    }

    fn note_reads(&mut self, whole: &Watched<'a>) {
        let site = whole.watch.chosen.unwrap_or(self.tool.handler.place());
        let symbols = || whole.watch.symbols.iter().zip(&whole.usages).filter(|(symbol, _)| !symbol.path.is_empty());
        let is_unread = |path: &str| {
            let is_within =
                |own: &str| own.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
            symbols().all(|(symbol, usage)| *usage == Usage::None || !is_within(&symbol.path))
        };
        for (symbol, usage) in symbols() {
            let (param, place) = (symbol.path.clone(), symbol.read_at.unwrap_or(site));
            let is_in_unread_object = symbol.path.split_once('.').is_some_and(|(object, _)| is_unread(object));
            if symbol.is_stray {
                let is_wanted = *usage == Usage::Sure && !symbol.is_alias;
                self.facts.extend(is_wanted.then_some((Fact::ReadsUndeclared { key: param }, place)));
            } else if *usage == Usage::None && is_unread(&symbol.path) && !is_in_unread_object {
                if !self.is_used_in_another_way(symbol) {
                    self.facts.push((Fact::Unread { param }, symbol.passed_to.unwrap_or(place)));
                }
            } else if !whole.watch.has_defaults_filled || !self.has_default(symbol) {
                // A plain `get` falls back to nothing, and leaves the choice to the code after it.
                let fallbacks = || symbol.fallbacks.iter().copied().filter(|value| !value.is_null());
                let constants: Option<Vec<_>> = fallbacks().map(constant).collect();
                if let Some((values, first)) = constants.zip(fallbacks().next()) {
                    let place = Some(first.place).filter(|place| !place.written().is_empty()).unwrap_or(place);
                    self.facts.push((Fact::FallsBack { param, values }, place));
                }
            }
        }
    }

    /// Whether a query names it, as pandas' `@limit` does, or the handler only turns to it where others are absent.
    fn is_used_in_another_way(&mut self, symbol: &Symbol<'a>) -> bool {
        let code = self.tool.handler.function.place.written();
        if whole_matches(code, &symbol.path).any(|at| code[..at].ends_with('@')) {
            return true;
        }
        let is_another = |parameter: &&Parameter| !parameter.is_required && !symbol.path.starts_with(&parameter.path);
        let others: Vec<&str> = self.parameters.iter().filter(is_another).map(|other| other.path.as_str()).collect();
        let uses_it = |alone: Watched<'a>| {
            let mut usages = alone.watch.symbols.iter().zip(&alone.usages);
            usages.any(|(own, usage)| own.path == symbol.path && *usage != Usage::None)
        };
        symbol.read_at.is_none()
            && !others.is_empty()
            && self.run(Presence::Without(&others), None).is_some_and(uses_it)
    }

    fn has_default(&self, symbol: &Symbol<'a>) -> bool {
        parameters::all(self.parameters).any(|parameter| parameter.path == symbol.path && parameter.has_default)
    }

    fn note_demands(&mut self, whole: &Watched<'a>) {
        let may_be_absent = |parameter: &&Parameter| parameter.may_be_absent(whole.watch.has_defaults_filled);
        let optional: Vec<&Parameter> = parameters::all(self.parameters).filter(may_be_absent).collect();
        let paths: Vec<&str> = optional.iter().map(|parameter| parameter.path.as_str()).collect();
        // Most handlers can do without all of them, and one call shows that.
        let is_any_demanded = !paths.is_empty()
            && self.failure(Presence::Without(&paths), None).is_some()
            && self.run(Presence::Without(&[]), None).is_some_and(|control| control.result.is_some());
        for parameter in optional.into_iter().filter(|_| is_any_demanded) {
            let Some(Watched { watch, .. }) = self.failure(Presence::Without(&[&parameter.path]), None) else {
                continue;
            };
            // It may be needed only beside another optional one.
            let mut others = paths.iter().filter(|other| **other != parameter.path);
            if others.any(|other| self.failure(Presence::Without(&[&parameter.path, other]), None).is_none()) {
                continue;
            }
            let refusal = watch.failures.iter().rfind(|failure| failure.written().contains(&parameter.key)).copied();
            let reads = watch.absences.values().filter(|(path, _)| *path == parameter.path).map(|(_, place)| *place);
            let read = reads.min_by_key(|place| (place.file.name(), place.span.start));
            let place = refusal.or(read).or(watch.failures.last().copied()).unwrap_or(self.tool.handler.place());
            self.facts.push((Fact::Demands { param: parameter.path.clone() }, place));
        }
    }

    /// A handler takes only the texts that it names, if it refuses one that equals none of them.
    fn note_values(&mut self, whole: &Watched<'a>) {
        for symbol in whole.watch.symbols.iter().filter(|symbol| !symbol.is_stray) {
            let parameter = parameters::all(self.parameters).find(|parameter| parameter.path == symbol.path);
            let Some(parameter) = parameter.filter(|parameter| parameter.is_text) else { continue };
            let named = texts_of(symbol);
            if let Some((_, place)) = symbol.compared.first() {
                self.facts.push((Fact::Compares { param: symbol.path.clone(), values: named.clone() }, *place));
            }
            let agrees = !parameter.values.is_empty() && parameter.values.iter().all(|value| named.contains(value));
            if named.len() < 2 || agrees {
                continue;
            }
            let Some(Watched { watch, .. }) = self.failure(Presence::All, Some(&symbol.path)) else { continue };
            // What it compares with on the way to that failure is what it would have taken.
            let Some(own) = watch.symbols.iter().find(|own| own.path == symbol.path) else { continue };
            let first = own.compared.iter().find(|(text, _)| !text.is_empty());
            if let Some((_, place)) =
                first.filter(|(_, place)| texts_of(own).len() > 1 && !registries::may_grow(*place))
            {
                self.facts.push((Fact::TakesOnly { param: symbol.path.clone(), values: texts_of(own) }, *place));
            }
        }
    }
}

/// The texts that it is compared with, each once. The empty one only shows that it is absent.
fn texts_of(symbol: &Symbol<'_>) -> Vec<String> {
    let texts: indexmap::IndexSet<&str> = symbol.compared.iter().map(|(text, _)| *text).collect();
    texts.into_iter().filter(|text| !text.is_empty()).map(String::from).collect()
}

fn constant(value: Value<'_>) -> Option<Json> {
    Some(match Some(value.plain()).filter(|_| value.is_sure())?.kind {
        Kind::Bool(flag) => flag.into(),

        Kind::Number(number) | Kind::Float(number) => number.into(),
        _ => value.text()?.into(),
    })
}
