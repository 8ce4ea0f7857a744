//! Works out what a project's code comes to, without running it. It touches nothing outside itself.
//!
//! A library's call is only written down, as a term, and shown to the hooks. Where a test cannot be decided, both
//! branches are followed, and what they leave different is in doubt. It models each language's built-ins, and a
//! little of Pydantic and zod.

pub(crate) mod branches;
mod budget;
pub(crate) mod builtins;
mod calls;
pub(crate) mod classes;
mod containers;
pub(crate) mod doubt;
mod escape;
mod explore;
mod expressions;
mod files;
mod flow;
pub(crate) mod functions;
pub(crate) mod hooks;
mod instances;
mod journal;
mod leads;
mod loops;
mod members;
mod mentions;
mod merge;
pub(crate) mod modules;
mod operators;
mod patterns;
mod recursion;
pub(crate) mod scope;
mod skipped;
mod statements;
pub(crate) mod term;
pub(crate) mod texts;
pub(crate) mod value;
pub(crate) mod watch;

use std::cell::RefCell;

use crate::eval::branches::Branches;
use crate::eval::budget::Budget;
use crate::eval::doubt::{Cause, Reason};
use crate::eval::escape::Exposure;
use crate::eval::explore::Exploration;
use crate::eval::hooks::Hooks;
use crate::eval::journal::Journal;
use crate::eval::modules::Modules;
use crate::eval::recursion::Frame;
use crate::eval::skipped::SkippedFunctions;
use crate::eval::term::Term;
use crate::eval::value::{Field, Fields, Heap, Kind, List, Object, Place, Text, Value};
use crate::eval::watch::{LongFunctions, MentionIndex, Watch};
use crate::project::Project;
use crate::served::Log;
use crate::syntax::tree::Collection;

pub(crate) struct Evaluator<'a> {
    pub(crate) heap: &'a Heap<'a>,
    pub(crate) project: &'a Project<'a>,
    hooks: &'static Hooks,
    /// What the frameworks have recorded. The evaluator reads its length, to tell whether a call found a tool.
    pub(crate) log: Log<'a>,
    /// The places where code that may bear on tools was not followed.
    pub(crate) gaps: Vec<Gap<'a>>,
    pub(crate) modules: Modules<'a>,
    pub(crate) branches: Branches<'a>,
    pub(crate) exposure: Exposure<'a>,
    journal: Journal<'a>,
    exploration: Exploration<'a>,
    budget: Budget,
    skipped: SkippedFunctions,
    stack: Vec<Frame<'a>>,
    /// Set while a call with symbols for arguments is followed.
    pub(crate) watch: Option<Watch<'a>>,
    mentions: MentionIndex<'a>,
    long_functions: LongFunctions,
}

/// Why there may be more tools.
#[derive(Clone, Copy)]
pub(crate) struct Gap<'a> {
    pub(crate) place: Place<'a>,
    pub(crate) cause: Cause<'a>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(heap: &'a Heap<'a>, project: &'a Project<'a>, hooks: &'static Hooks) -> Self {
        Self {
            heap,
            project,
            hooks,
            log: Log::default(),
            gaps: Vec::new(),
            modules: Modules::default(),
            branches: Branches::default(),
            exposure: Exposure::default(),
            journal: Journal::default(),
            exploration: Exploration::default(),
            budget: Budget::default(),
            skipped: SkippedFunctions::default(),
            stack: Vec::new(),
            watch: None,
            mentions: MentionIndex::default(),
            long_functions: LongFunctions::default(),
        }
    }

    fn note_gap(&mut self, place: Place<'a>, reason: Reason) {
        self.gaps.push(Gap { place, cause: place.because(reason) });
    }

    pub(crate) fn term(&self, term: Term<'a>, place: Place<'a>) -> Value<'a> {
        place.value(Kind::Term(self.heap.terms.alloc(term)))
    }

    pub(crate) fn text(&mut self, text: Text<'a>, place: Place<'a>) -> Value<'a> {
        match self.spend(text.string.len() / 64 + text.literals.len()) {
            true => place.value(Kind::Text(self.heap.texts.alloc(text))),
            false => place.unknown_for(Reason::Limit),
        }
    }

    /// A text that no literal has.
    pub(crate) fn made_text(&mut self, string: impl Into<String>, place: Place<'a>) -> Value<'a> {
        self.text(Text { string: string.into(), ..Text::default() }, place)
    }

    /// A string that lives as long as the values do.
    pub(crate) fn kept(&self, string: impl Into<String>) -> &'a str {
        &self.heap.texts.alloc(Text { string: string.into(), ..Text::default() }).string
    }

    pub(crate) fn list(&mut self, items: Vec<Value<'a>>, place: Place<'a>) -> Value<'a> {
        self.collection(List::of(items, Collection::List), place)
    }

    pub(crate) fn tuple(&mut self, items: Vec<Value<'a>>, place: Place<'a>) -> Value<'a> {
        self.collection(List::of(items, Collection::Tuple), place)
    }

    pub(crate) fn collection(&mut self, list: List<'a>, place: Place<'a>) -> Value<'a> {
        let size = list.items.borrow().len();
        match self.spend(size) {
            true => place.value(Kind::List(self.heap.lists.alloc(List { born: self.branches.guard, ..list }))),
            false => place.unknown_for(Reason::Limit),
        }
    }

    fn allocate(&self, object: Object<'a>) -> &'a Object<'a> {
        self.heap.objects.alloc(Object { born: self.branches.guard, ..object })
    }

    pub(crate) fn object(&mut self, object: Object<'a>, place: Place<'a>) -> Value<'a> {
        let size = object.fields.borrow().len();
        match self.spend(size) {
            true => place.value(Kind::Object(self.allocate(object))),
            false => place.unknown_for(Reason::Limit),
        }
    }

    pub(crate) fn object_of(&mut self, fields: Fields<'a>, place: Place<'a>) -> Value<'a> {
        self.object(Object { fields: RefCell::new(fields), ..Object::default() }, place)
    }

    /// An instance of `class`, or a plain object, whose keys are not written anywhere.
    pub(crate) fn record(
        &mut self,
        class: Option<Value<'a>>,
        fields: impl IntoIterator<Item = (&'a str, Value<'a>)>,
        place: Place<'a>,
    ) -> Value<'a> {
        let fields: Fields<'a> = fields.into_iter().map(|(key, value)| (key, Field::of(value))).collect();
        self.object(Object { fields: fields.into(), class, ..Object::default() }, place)
    }
}
