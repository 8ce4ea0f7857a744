//! What becomes of a value that is given to code which cannot be seen.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};

use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Certainty, Presence, Reason};
use crate::eval::scope::Scope;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Field, Kind, Object, Value};
use crate::limits;
use crate::syntax::Language;
use crate::syntax::tree::Collection;

/// Calls that only read what they are given: they log, write out, check or measure it.
const ONLY_READ: &str = "\
    Debug DebugContext Debugf Error ErrorContext Errorf Fprint Fprintf Fprintln Info InfoContext Infof Print Printf \
    Println Sprint Sprintln Warn WarnContext Warnf Write all any ceil child compile critical debug dump dumps echo \
    end entries equal error every exception fatal filter find floor format get getOwnPropertyDescriptor has id \
    includes indexOf info inspect is_dataclass isfinite join json keys len log map max min parse pformat pprint \
    print repr round safeParse safe_dump send some stringify success sum table test trace type validate values \
    verbose warn warning write";
/// Libraries that change nothing which they are given, or whose changes are modelled.
const PURE_LIBRARIES: &str = "\
    abc ajv argparse assert chalk click collections commander contextlib contextvars copy dataclasses datetime enum \
    fmt functools inspect itertools json json-schema-to-zod jsonschema log log/slog logging loguru maps math \
    node:assert node:path node:util operator os path pathlib pino re reflect rich string strconv strings structlog \
    textwrap typer types typing typing_extensions util winston yargs";
/// Calls that keep a function for some later event.
const KEEP_FOR_LATER: &str = "\
    Handle HandleFunc action addEventListener add_event_handler add_route all catch command createServer delete get \
    listen on once options patch post put register route serve setInterval signal subscribe use";

pub(super) fn is_among(words: &str, word: &str) -> bool {
    !word.is_empty() && words.as_bytes().split(|&byte| byte == b' ').any(|own| own == word.as_bytes())
}

#[derive(Default)]
pub(crate) struct Exposure<'a> {
    /// The addresses of the values that unseen code can reach.
    exposed: HashSet<usize>,
    /// Where the exposed objects were made. Go's structs are copied, and so have no lasting address.
    exposed_places: HashSet<crate::eval::value::PlaceId>,
    /// The methods that were called on a value which is not known, and the names that handlers use.
    pub(super) called_blindly: HashSet<&'a str>,
    /// What the project has set on each term, by the term's address.
    pub(super) attributes: HashMap<usize, &'a Object<'a>>,
}

impl Exposure<'_> {
    /// Whether code that was not followed may use it.
    pub(crate) fn reaches(&self, value: Value<'_>) -> bool {
        let receiver = value.function().and_then(|closure| closure.this);
        value.address().is_some_and(|address| self.exposed.contains(&address))
            || self.exposed_places.contains(&value.place.id())
            || receiver.is_some_and(|receiver| {
                receiver.library().is_some()
                    || receiver.address().is_some_and(|address| self.exposed.contains(&address))
            })
    }

    pub(crate) fn may_call(&self, method: &str) -> bool {
        self.called_blindly.contains(method)
    }
}

impl<'a> Evaluator<'a> {
    /// A call that is neither the project's, nor a built-in, nor known to the hooks.
    pub(super) fn call_unseen(&mut self, call: &Call<'a>) {
        let (name, library) = (call.name(), call.callee.library());
        if library.is_some_and(self.hooks.knows_library) {
            return call.arguments().for_each(|argument| self.leave_to_library(argument));
        }
        if library.is_none() && call.receiver().is_some() {
            self.exposure.called_blindly.insert(name);
        }
        let is_logging = ["console", "log", "logger", "logging"]
            .iter()
            .any(|own| call.receiver().is_some_and(|receiver| receiver.last_name() == *own));
        if !is_logging && name != "print" {
            self.branches.possible_throws += 1;
            self.count_unseen_call();
        }
        let is_pure = library.is_some_and(|library| {
            is_among(PURE_LIBRARIES, library) || is_among(PURE_LIBRARIES, library.split('.').next().unwrap_or(library))
        });
        let cause = match call.callee.why() {
            // The owner was lost on the way, and some class has a method of this name that may add tools.
            Cause { reason: Reason::Limit, .. } if self.names_a_lead(call.place, name) => {
                call.place.because(Reason::NotModelled)
            }
            cause @ Cause { reason: Reason::Uncalled | Reason::Limit | Reason::Unresolved, .. } => cause,
            _ => call.place.because(Reason::Escaped),
        };
        for argument in call.arguments() {
            match argument.function() {
                Some(_) if is_logging || library == Some("inspect") => {}
                Some(_) if is_among(KEEP_FOR_LATER, name) => self.expose(argument),
                Some(_) => self.call_back(argument, call),
                None if is_logging || (is_among(ONLY_READ, name) && name != "get") => {}
                None if is_pure || name == "get" => self.expose(argument),
                // A constructor keeps its arguments, and rarely changes them.
                None if call.makes_something => self.hand_over(argument, cause, false),
                None => self.escape(argument, cause),
            }
        }
    }

    /// The library may call the function at once, and any number of times.
    fn call_back(&mut self, function: Value<'a>, call: &Call<'a>) {
        self.expose(function);
        let cause = call
            .receiver()
            .filter(|receiver| receiver.library().is_none())
            .map_or(call.place.because(Reason::Library), Value::why);
        self.any_number_of_times(cause, |this| {
            let result = this.aside(function, |this| this.call(Call::with_unknown_arguments(function, cause)));
            result.inspect(|&result| this.expose(result));
        });
    }

    /// Follows a call that is not known to bear on tools, with few steps. `None` if those ran out.
    pub(super) fn aside<T>(&mut self, callee: Value<'a>, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let place = callee.place;
        let has_marks = place.file.has_mark_in(place.span);
        let result = if has_marks {
            self.within(limits::STEPS_AT_ONCE, run)
        } else {
            self.within_share(limits::STEPS_ASIDE, run)
        };
        if result.is_none() && has_marks {
            self.note_gap(place, Reason::Limit);
        }
        result
    }

    /// Unseen code may read it, call it and change it.
    pub(crate) fn escape(&mut self, value: Value<'a>, cause: Cause<'a>) {
        self.hand_over(value, cause, true);
    }

    fn hand_over(&mut self, value: Value<'a>, cause: Cause<'a>, may_change: bool) {
        self.expose(value);
        let mut seen = HashSet::default();
        let mut waiting = vec![value];
        while let Some(value) = waiting.pop() {
            if !value.address().is_some_and(|address| seen.insert(address)) || !self.spend(1) {
                continue;
            }
            (self.hooks.on_escape)(self, value, cause);
            let is_go_struct =
                value.place.language() == Language::Go && value.object().is_some_and(|object| object.class.is_some());
            if value.list().is_some() || value.is_record() || value.is_map() || (is_go_struct && value.is_pointer) {
                waiting.extend(parts_of(value));
                if may_change {
                    self.unsettle_own_parts(value, cause);
                }
            }
        }
    }

    /// Code that was not followed may have assigned to these variables, or changed what they hold.
    pub(super) fn doubt_variables(&mut self, scope: &'a Scope<'a>, names: Vec<&'a str>, cause: Cause<'a>) {
        for name in names {
            let Some(value) = self.own(scope, name) else { continue };
            self.escape(value, cause);
            if value.address().is_none() {
                self.declare(scope, name, value.doubted(cause));
            }
        }
    }

    /// It may have been changed in any way.
    pub(super) fn unsettle(&mut self, value: Value<'a>, cause: Cause<'a>) {
        self.unsettle_own_parts(value, cause);
        self.expose(value);
    }

    /// Each part may be gone, and there may be others. A part that is no container may be another.
    pub(super) fn unsettle_own_parts(&mut self, container: Value<'a>, cause: Cause<'a>) {
        match container.kind {
            Kind::List(list)
                if list.collection != Collection::Tuple || container.place.language() == Language::JavaScript =>
            {
                let mut items: Vec<_> = list.items.borrow().iter().map(|item| item.perhaps(cause)).collect();
                items.extend(items.last().is_none_or(|last| last.presence != Presence::Many).then(|| cause.many()));
                self.write_items(list, 0, items);
            }
            Kind::Object(object) => {
                object.open(cause);
                let is_settled = |field: &Field<'a>| {
                    field.value.presence == Presence::Sure
                        || (field.value.certainty == Certainty::Sure && field.value.address().is_none())
                };
                for (key, field) in
                    object.fields.clone().into_inner().into_iter().filter(|(_, field)| is_settled(field))
                {
                    let value = if field.value.address().is_some() { field.value } else { field.value.doubted(cause) };
                    self.write_field(object, key, Some(Field { value: value.perhaps(cause), ..field }));
                }
                self.spend(object.fields.borrow().len());
            }
            _ => {}
        }
    }

    /// Before a write to a container that stands for one of several.
    pub(super) fn unsettle_originals(&mut self, originals: &RefCell<Vec<Value<'a>>>) {
        for original in originals.take() {
            self.descend(|this| this.unsettle_own_parts(original, original.place.because(Reason::NotModelled)));
        }
    }

    /// Unseen code may read it or call it, and so all that it holds.
    pub(crate) fn expose(&mut self, value: Value<'a>) {
        self.note_use(value);
        let mut waiting = vec![value];
        while let Some(value) = waiting.pop() {
            if !value.address().is_some_and(|address| self.exposure.exposed.insert(address)) {
                continue;
            }
            match value.kind {
                Kind::Module(module) => waiting.extend(module.values()),
                Kind::Term(Term::Call(call)) if call.name() == "partial" => waiting.extend(call.arguments()),
                Kind::Function(closure) => waiting.extend(closure.this),
                Kind::Object(_) if value.place.language() == Language::Go => {
                    _ = self.exposure.exposed_places.insert(value.place.id())
                }
                _ => {}
            }
            waiting.extend(parts_of(value).into_iter().filter(|part| part.address().is_some()));
        }
    }
}

fn parts_of(value: Value<'_>) -> Vec<Value<'_>> {
    match value.kind {
        Kind::List(list) => list.items.borrow().clone(),
        Kind::Object(object) => object.fields.borrow().values().map(|field| field.value).collect(),
        _ => Vec::new(),
    }
}
