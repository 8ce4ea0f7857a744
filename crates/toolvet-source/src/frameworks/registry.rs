//! The tools that have been met, and whose they are.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::eval::Evaluator;
use crate::eval::term::Term;
use crate::eval::value::{Place, PlaceId, Value};
use crate::node::Node;
use crate::syntax::tree::Function;

/// Builds all of a tool but its name. It runs last, when nothing will change its parts any more.
pub(crate) type Build<'a> = Box<dyn FnOnce(&mut Evaluator<'a>) -> Node + 'a>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Protocol {
    Mcp,
    /// A function for a provider's API, which has no hints.
    Function,
}

#[derive(Clone, Copy)]
pub(crate) enum Name<'a> {
    Given(Value<'a>),
    /// The key or the variable that it is kept under, and whether that is sure to be its name.
    Kept(&'a str, Place<'a>, bool),
    /// A field of the tool, which code may still set.
    Field(Value<'a>, &'static str),
    NotYet,
}

pub(crate) struct Definition<'a> {
    pub(crate) site: Place<'a>,
    pub(crate) name: Name<'a>,
    pub(crate) protocol: Protocol,
    /// Where its server or agent is made.
    pub(crate) owner: Option<Place<'a>>,
    /// Whether something was seen to offer it. Else it only has the shape of a tool.
    pub(crate) is_offered: bool,
    pub(crate) is_conditional: bool,
    pub(crate) is_unlikely: bool,
    /// The registry's `guess` when it was met.
    pub(crate) guess: usize,
    pub(crate) build: Build<'a>,
}

#[derive(Default)]
pub(crate) struct Registry<'a> {
    pub(crate) definitions: Vec<Definition<'a>>,
    /// By the address of the value that stands for each.
    indexes: HashMap<usize, usize>,
    marked: HashMap<*const Function, usize>,
    /// For a server that another one includes: that one, and the prefix of its tools there.
    pub(crate) mounts: HashMap<PlaceId, (Place<'a>, Option<Value<'a>>)>,
    /// Why tools may be missing.
    pub(crate) gaps: Vec<(Place<'a>, &'static str)>,
    unnamed: usize,
    /// Counts the calls that were made up, with unknown arguments. It is 0 while the files' top levels are followed.
    pub(crate) guess: usize,
    /// How deep the schema that is being built is.
    pub(crate) levels: usize,
    pub(super) versions: HashMap<(PathBuf, &'static str), bool>,
}

impl<'a> Name<'a> {
    pub(crate) fn text(self) -> Option<&'a str> {
        match self {
            Self::Given(value) => value.text(),
            Self::Kept(name, ..) => Some(name),
            Self::Field(tool, key) => tool.get(key)?.text(),
            Self::NotYet => None,
        }
    }
}

/// `None` for a parameter, which may be any server.
pub(crate) fn made_at(server: Value<'_>) -> Option<Place<'_>> {
    let is_made =
        server.object().is_some() || (matches!(server.term(), Some(Term::Call(_))) && server.library().is_some());
    is_made.then_some(server.place)
}

impl<'a> Registry<'a> {
    /// How many definitions have had a name that could not be worked out.
    pub(crate) fn unnamed(&self) -> usize {
        self.unnamed
    }

    pub(crate) fn knows(&self, value: Value<'a>) -> bool {
        value.address().is_some_and(|address| self.indexes.contains_key(&address))
    }

    fn definition(&mut self, value: Value<'a>) -> Option<&mut Definition<'a>> {
        let of_function = || self.marked.get(&std::ptr::from_ref(value.function()?.function));
        self.definitions.get_mut(*self.indexes.get(&value.address()?).or_else(of_function)?)
    }

    pub(crate) fn is_marked(&self, value: Value<'a>) -> bool {
        value.function().is_some_and(|closure| self.marked.contains_key(&std::ptr::from_ref(closure.function)))
    }

    /// The function stands for the latest definition too, whatever it is bound to.
    pub(crate) fn note_marked(&mut self, function: &Function) {
        self.marked.insert(function, self.definitions.len() - 1);
    }

    pub(crate) fn note_gap(&mut self, place: Place<'a>, cause: &'static str) {
        self.gaps.push((place, cause));
    }

    /// For a tool that is named by what it is kept under.
    pub(crate) fn suggest_name(&mut self, value: Value<'a>, name: &'a str, place: Place<'a>, is_sure: bool) {
        if let Some(definition) = self.definition(value).filter(|definition| {
            matches!(definition.name, Name::NotYet) || (is_sure && matches!(definition.name, Name::Kept(.., false)))
        }) {
            definition.name = Name::Kept(name, place, is_sure);
        }
    }

    /// Notes that the server offers the tool that `value` stands for. False if it stands for none.
    pub(crate) fn offer(&mut self, value: Value<'a>, server: Option<Value<'a>>) -> bool {
        let Some(definition) = self.definition(value) else { return false };
        definition.is_offered = true;
        definition.owner = definition.owner.or(server.and_then(made_at));
        true
    }

    pub(crate) fn offer_all(&mut self, list: Value<'a>, server: Option<Value<'a>>) {
        for item in list.items().unwrap_or(vec![list]) {
            if !self.offer(item, server) {
                self.note_gap(item.place, "only running would tell which tools this lists");
            }
        }
    }

    pub(crate) fn mount(&mut self, parent: Value<'a>, child: Value<'a>, prefix: Option<Value<'a>>) {
        match made_at(parent).zip(made_at(child)) {
            Some((parent, child)) => _ = self.mounts.entry(child.id()).or_insert((parent, prefix)),
            None => self.note_gap(child.place, "only running would tell which tools this includes"),
        }
    }
}

impl<'a> Evaluator<'a> {
    /// `value` stands for the tool from now on, and is given back.
    pub(crate) fn define(
        &mut self,
        value: Value<'a>,
        name: Name<'a>,
        protocol: Protocol,
        build: impl FnOnce(&mut Self) -> Node + 'a,
    ) -> Value<'a> {
        self.registry.unnamed += usize::from(matches!(name, Name::Given(_) | Name::Field(..)) && name.text().is_none());
        self.registry.indexes.extend(value.address().map(|address| (address, self.registry.definitions.len())));
        self.registry.definitions.push(Definition {
            site: value.place,
            name,
            protocol,
            owner: None,
            is_offered: false,
            is_conditional: self.branches.is_in_one(),
            is_unlikely: self.branches.is_unlikely,
            guess: self.registry.guess,
            build: Box::new(build),
        });
        value
    }

    /// Whether the package of this file asks for a version of the library under this major one.
    pub(crate) fn is_below(&mut self, file: &Path, library: &'static str, major: u32) -> bool {
        let folder = file.parent().unwrap_or(file).into();
        *self
            .registry
            .versions
            .entry((folder, library))
            .or_insert_with(|| self.project.asks_for_version_below(file, library, [major, 0, 0]))
    }
}
