//! Chooses what to follow: each program from its start, and then each function that may lead to a tool and that nothing was
//! seen to call.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::eval::Evaluator;
use crate::eval::branches::Entry;
use crate::eval::classes::Class;
use crate::eval::doubt::Reason;
use crate::eval::functions::Closure;
use crate::eval::leads::Leads;
use crate::eval::modules::module_path;
use crate::eval::scope::Scope;
use crate::eval::term::Call;
use crate::eval::value::{Kind, Place, Value};
use crate::graph::Graph;
use crate::limits;
use crate::syntax::tree::{Expr, FunctionRole, Statement};
use crate::syntax::{File, Language, Span};

/// Past this many rounds of putting callers first, the rest are followed in the order that they were met.
const MOST_ROUNDS: usize = 24;

#[derive(Default)]
pub(super) struct Exploration<'a> {
    leads: Leads<'a>,
    /// Functions, methods and classes that may lead to a tool.
    waiting: Vec<Value<'a>>,
    /// The addresses of what has been put into `waiting`, and of what needs no exploring. For a method, its class's is second.
    met: HashSet<(usize, usize)>,
    followed: HashSet<(usize, usize)>,
    /// The latest instance of each class, by the class's address.
    instances: HashMap<usize, Value<'a>>,
    /// What files do when they are run as programs.
    mains: Vec<(&'a [Statement], &'a Scope<'a>, Span)>,
}

fn address_of(class: &Class<'_>) -> usize {
    std::ptr::from_ref(class.definition).addr()
}

fn id_of_function(closure: &Closure<'_>) -> (usize, usize) {
    (std::ptr::from_ref(closure.function).addr(), closure.this.and_then(Value::instance_of).map_or(0, address_of))
}

fn id_of(value: Value<'_>) -> (usize, usize) {
    value.function().map_or_else(|| (value.class().map_or(0, address_of), 0), id_of_function)
}

/// The code that a call of it would run.
pub(super) fn body_of(value: Value<'_>) -> Place<'_> {
    match value.function() {
        Some(Closure { function, scope, .. }) => {
            scope.place(Span { start: function.head.end.max(function.span.start), ..function.span })
        }
        None => value.place,
    }
}

/// Its own name, or that of the variable or the key that it is first given to.
fn name_of(value: Value<'_>) -> &str {
    let Some(closure) = value.function() else { return value.class().map_or("", |class| &class.definition.name) };
    let given_to = || {
        let (text, start) = (closure.scope.file.text(), closure.function.span.start);
        // A bundle is one long line.
        let before = text[text.floor_char_boundary(start.saturating_sub(200))..start].trim_end();
        let declaration = toolvet_core::syntax::lines::last_line(before.strip_suffix(['=', ':'])?);
        declaration.split(':').next()?.rsplit(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty())
    };
    closure.function.name.as_ref().map(|(name, _)| &**name).or_else(given_to).unwrap_or_default()
}

impl<'a> Evaluator<'a> {
    pub(crate) fn explore(&mut self, graph: &Graph) {
        self.parse_together(&graph.reached);
        let wiring = self.parse_together(&graph.wiring);
        self.exploration.leads = Leads::among(self.project, &wiring);
        // A file that nothing imports must not change what the programs are seen to serve, so it comes last.
        for paths in [&graph.programs, &graph.wiring] {
            for path in paths {
                self.explore_file(path);
            }
            self.explore_waiting();
        }
    }

    fn explore_file(&mut self, path: &PathBuf) {
        let Some(language) = Language::of(path).filter(|_| !self.is_loaded(module_path(path))) else { return };
        self.reserve_steps(self.project.text(path).map_or(0, |text| text.len()));
        let module = self.module(module_path(Path::new(path)), language);
        self.modules.running = Some(module);
        self.within(limits::STEPS_AT_ONCE, self.hooks.on_task_end);
        if language == Language::Go
            && let Some(file) = module.file()
            && let Some(main) = self
                .within(limits::STEPS_ASIDE, |this| {
                    this.module_member(module, "main", Place { file, span: Span::default() })
                })
                .flatten()
            && main.function().is_some()
        {
            self.run_task(Entry::Main, main.place, limits::STEPS_AT_ONCE, |this| _ = this.call_with(main, &[]));
        }
        self.run_mains();
    }

    /// `if __name__ == "__main__"` is an entry point of its own, which is followed once the imports are done.
    pub(super) fn defers_main(&mut self, test: &Expr, block: &'a [Statement], scope: &'a Scope<'a>) -> bool {
        let written = scope.place(test.span).written();
        let is_main = scope.parent.is_none()
            && written.contains("__name__")
            && written.contains("__main__")
            && !written.contains("!=");
        self.exploration.mains.extend(is_main.then_some((block, scope, test.span)));
        is_main
    }

    fn run_mains(&mut self) {
        while let Some((block, scope, test)) = self.exploration.mains.pop() {
            let end = block.iter().rev().find_map(Statement::span).map_or(test.end, |last| last.end.max(test.end));
            let place = scope.place(Span { end, ..test });
            if self.leads_to_marks(place, None) {
                self.run_task(Entry::Main, place, limits::STEPS_AT_ONCE, |this| _ = this.run(block, scope));
            }
        }
    }

    /// What one entry point does is undone for the next, since they are separate runs. What a function does may stay.
    fn run_task(&mut self, entry: Entry<'a>, place: Place<'a>, steps: usize, run: impl FnOnce(&mut Self)) {
        self.modules.running = Some(self.module_of(place.file));
        let cause = place.because(Reason::Uncalled);
        let distinct_met = self.log.distinct_met();
        let attempt = self.attempt_as(Some(entry), cause, |this| {
            let finished = this.apart_from_calls(|this| this.within(steps, run));
            this.branches.unwinding = None;
            this.within(limits::STEPS_AT_ONCE, this.hooks.on_task_end);
            finished
        });
        let matters = matches!(entry, Entry::Main)
            || place.file.has_mark_in(place.span)
            || self.log.distinct_met() > distinct_met;
        if attempt.result.is_none() && matters {
            self.note_gap(place, Reason::Limit);
        }
        if matches!(entry, Entry::Uncalled(value, _) if value.class().is_some() || self.exposure.reaches(value)) {
            self.merge_changes(attempt.changes, Default::default(), cause);
        }
    }

    fn explore_waiting(&mut self) {
        for round in 0.. {
            self.add_methods_of_instances();
            let mut waiting = std::mem::take(&mut self.exploration.waiting);
            waiting.retain(|&value| !self.is_followed(value));
            if waiting.is_empty() {
                return;
            }
            let leads = &self.exploration.leads;
            let callees =
                |&caller: &Value<'a>| leads.names_in(body_of(caller)).filter(move |name| *name != name_of(caller));
            let called: HashSet<&str> = waiting.iter().flat_map(callees).collect();
            let (later, mut first): (Vec<_>, Vec<_>) =
                waiting.into_iter().partition(|&value| round < MOST_ROUNDS && called.contains(name_of(value)));
            self.exploration.waiting = later;
            if first.is_empty() {
                // They call each other, so the way in is likeliest where a server is made.
                let makes_a_server =
                    |value: &mut Value<'a>| (self.hooks.makes_a_server)(value.place.language(), value.place.written());
                first = self.exploration.waiting.extract_if(.., makes_a_server).collect();
                if first.is_empty() {
                    first = std::mem::take(&mut self.exploration.waiting);
                }
            }
            first.sort_by_cached_key(|value| {
                !(self.hooks.makes_a_server)(value.place.language(), value.place.written())
            });
            for value in first {
                self.explore_one(value);
            }
            self.run_mains();
        }
    }

    fn explore_one(&mut self, value: Value<'a>) {
        if self.is_followed(value) {
            return;
        }
        self.exploration.followed.insert(id_of(value));
        let (place, name) = (value.place, name_of(value));
        let is_an_entry = name == "main" || place.file.has_mark_in(place.span);
        let steps = if is_an_entry { limits::STEPS_AT_ONCE } else { limits::STEPS_ASIDE };
        self.run_task(Entry::Uncalled(value, name), place, steps, |this| {
            let cause = place.because(Reason::Uncalled);
            let result = match value.class().filter(|_| place.language() == Language::Go) {
                Some(_) => this.unknown_instance(value, cause),
                None => this.call(Call::with_unknown_arguments(value, cause)),
            };
            if this.exposure.reaches(value) {
                this.expose(result);
            }
        });
    }

    /// A method is followed on an instance, so that it sees what the constructor set.
    fn add_methods_of_instances(&mut self) {
        let mut instances: Vec<_> = self.exploration.instances.drain().map(|(_, instance)| instance).collect();
        instances.sort_by_key(|instance| (instance.place.file.name(), instance.place.span.start));
        for instance in instances {
            let Some(class) = instance.instance_of() else { continue };
            for name in class.method_names().into_iter().filter(|name| !["__init__", "constructor"].contains(name)) {
                let method = self.within(limits::STEPS_ASIDE, |this| match class.scope.language() {
                    Language::Go => this.inherited_member(instance, name, instance.place),
                    _ => class.lineage().find_map(|class| this.own(class.methods, name)),
                });
                let is_method = |method: &Value<'a>| {
                    method.function().is_some_and(|closure| closure.function.role == FunctionRole::Method)
                };
                if let Some(method) = method.flatten().filter(is_method) {
                    let bound = self.bound(method, instance);
                    self.add_if_it_leads(bound);
                }
            }
        }
    }

    pub(super) fn note_instance(&mut self, instance: Value<'a>) {
        let Some(class) = instance.instance_of() else { return };
        self.exploration.followed.insert((address_of(class), 0));
        if class.lineage().any(|class| self.is_wiring(class.place.file)) {
            self.exploration.instances.insert(address_of(class), Value { is_pointer: true, ..instance });
        }
    }

    /// For a new function or class.
    pub(super) fn explore_later(&mut self, value: Value<'a>) {
        let is_method = |closure: &Closure<'a>| {
            closure.function.role == FunctionRole::Method
                && (closure.is_method() || closure.function.receiver.is_some())
        };
        match value.kind {
            // A Go struct is written apart from its methods.
            Kind::Function(closure) if closure.function.receiver.is_some() => {
                let receiver = self.leads_to_marks(body_of(value), None).then(|| self.receiver_type(closure)).flatten();
                self.exploration.waiting.extend(receiver.filter(|&class| self.exploration.met.insert(id_of(class))));
            }
            Kind::Function(closure) if is_method(closure) => {}
            Kind::Class(class)
                if class.is_enum
                    || value.place.language() == Language::Go
                    || (self.hooks.bundled_library)(class).is_some() => {}
            _ => self.add_if_it_leads(value),
        }
    }

    fn add_if_it_leads(&mut self, value: Value<'a>) {
        if !self.exploration.met.contains(&id_of(value))
            && self.is_wiring(value.place.file)
            && self.leads_to_marks(body_of(value), Some(name_of(value)))
        {
            self.exploration.met.insert(id_of(value));
            self.exploration.waiting.push(value);
        }
    }

    /// Whether the code may define a tool, or names something other than `own_name` that may.
    pub(super) fn leads_to_marks(&self, place: Place<'_>, own_name: Option<&str>) -> bool {
        place.file.has_mark_in(place.span) || self.exploration.leads.names_in(place).any(|name| Some(name) != own_name)
    }

    pub(super) fn names_a_lead(&self, place: Place<'_>, name: &str) -> bool {
        self.exploration.leads.names_in(place).any(|lead| lead == name)
    }

    /// Whether the file may define a tool, or imports one that may.
    pub(super) fn is_wiring(&self, file: &File) -> bool {
        !file.marks.is_empty() || self.exploration.leads.covers(file)
    }

    fn is_followed(&self, value: Value<'a>) -> bool {
        let (own, class) = id_of(value);
        self.exploration.followed.contains(&(own, class)) || self.exploration.followed.contains(&(own, 0))
    }

    pub(super) fn note_followed(&mut self, closure: &Closure<'a>) {
        if self.is_wiring(closure.scope.file) {
            self.exploration.followed.insert(id_of_function(closure));
        }
    }

    /// A known library is given a handler, or options that hold some. One is only explored if it may define tools itself.
    pub(crate) fn leave_to_library(&mut self, given: Value<'a>) {
        if given.list().is_some() || given.object().is_some_and(|object| object.class.is_some()) {
            self.expose(given);
        }
        let inner = given.fields().into_iter().map(|(_, field)| field.value);
        for value in std::iter::once(given).chain(inner) {
            let mut handler = Some(value);
            for _ in 0..limits::RECURSION {
                let Some((value, closure)) = handler.and_then(|value| Some((value, value.function()?))) else { break };
                let body = body_of(value);
                if body.file.has_mark_in(body.span) {
                    self.expose(value)
                } else {
                    self.note_followed(closure)
                }
                self.exposure.called_blindly.extend(self.exploration.leads.names_in(body));
                handler = closure.attribute("__wrapped__");
            }
        }
    }
}
