//! Whether the code that made an event runs whenever its host serves.

use foldhash::{HashMap, HashSet};

use crate::eval::Evaluator;
use crate::eval::branches::{Branch, Entry};
use crate::eval::doubt::Reason;
use crate::eval::modules::{Import, Module};
use crate::eval::value::Place;
use crate::served::selector::Match;
use crate::served::{Change, Event, HostId, HostKind};
use crate::syntax::Span;

/// Who imports whom.
pub(super) struct Imports<'e, 'a> {
    from: HashMap<usize, Vec<&'e Import<'a>>>,
    to: HashMap<usize, Vec<&'e Import<'a>>>,
}

impl<'e, 'a> Imports<'e, 'a> {
    pub(super) fn of(evaluator: &'e Evaluator<'a>) -> Self {
        let mut imports = Self { from: HashMap::default(), to: HashMap::default() };
        for import in evaluator.modules.imports.iter().filter(|import| import.from.id() != import.to.id()) {
            imports.from.entry(import.from.id()).or_default().push(import);
            imports.to.entry(import.to.id()).or_default().push(import);
        }
        imports
    }

    /// The module, and all that import it.
    fn above(&self, module: usize) -> HashSet<usize> {
        let mut found = HashSet::default();
        let mut waiting = vec![module];
        while let Some(next) = waiting.pop() {
            if found.insert(next) {
                waiting.extend(self.to.get(&next).into_iter().flatten().map(|import| import.from.id()));
            }
        }
        found
    }
}

pub(super) struct Standing<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    born: usize,
    /// Where the host, or one that it is mounted in, begins to serve.
    serves: Vec<&'e Event<'a>>,
    /// Whether code that nothing is seen to reach can be ruled out.
    is_wholly_seen: bool,
    /// Whether the project only exports all the code that adds to it.
    is_only_exported: bool,
    /// Whether each module is loaded when the host serves. `None` if no event comes from another module than its own.
    modules: Option<HashMap<usize, Match<'a>>>,
}

impl<'e, 'a> Standing<'e, 'a> {
    pub(super) fn new(
        evaluator: &'e Evaluator<'a>,
        id: HostId,
        events: &[&'e Event<'a>],
        serves: Vec<&'e Event<'a>>,
        imports: &Imports<'e, 'a>,
    ) -> Self {
        let host = &evaluator.log.hosts[id];
        let has_gap =
            events.iter().any(|event| matches!(event.change, Change::Gap(cause) if cause.reason != Reason::Uncalled));
        let is_uncalled =
            |branch: &Branch<'a>| branch.number > host.born && matches!(branch.entry, Some(Entry::Uncalled(..)));
        let mut adds = events
            .iter()
            .filter(|event| matches!(event.change, Change::Add(_) | Change::List(_) | Change::Mount { .. }));
        let is_only_exported =
            host.kind == HostKind::Unknown || adds.all(|event| Branch::chain(event.branch).any(is_uncalled));
        let mut standing = Self {
            evaluator,
            born: host.born,
            is_wholly_seen: !serves.is_empty() && !has_gap,
            serves,
            is_only_exported,
            modules: None,
        };
        let own = host.module.map(Module::id);
        if host.kind == HostKind::Made && events.iter().any(|event| event.module.map(Module::id) != own) {
            standing.modules = Some(standing.loaded_modules(own, events, imports));
        }
        standing
    }

    pub(super) fn of(&self, event: &Event<'a>) -> Match<'a> {
        self.of_branches(event.branch).and(self.of_module(event.module))
    }

    fn of_branches(&self, innermost: Option<&'a Branch<'a>>) -> Match<'a> {
        let later = Branch::chain(innermost).take_while(|branch| branch.number > self.born);
        later.map(|branch| self.of_branch(branch)).fold(Match::Yes, Match::and)
    }

    fn of_branch(&self, branch: &'a Branch<'a>) -> Match<'a> {
        let is_within = |serve: &&Event<'a>| Branch::chain(serve.branch).any(|own| std::ptr::eq(own, branch));
        let Some(cause) = branch.cause.get() else { return Match::Yes };
        match branch.entry {
            None if !self.serves.is_empty() && self.serves.iter().all(is_within) => Match::Yes,
            None => Match::Perhaps(cause),
            Some(_) if self.is_only_exported || self.serves.iter().any(is_within) => Match::Yes,
            Some(Entry::Main) if self.serves.is_empty() => Match::Yes,
            Some(entry) if self.is_wholly_seen && !may_be_reached(self.evaluator, entry) => Match::No,
            Some(_) => Match::Perhaps(cause),
        }
    }

    fn of_module(&self, module: Option<&'a Module<'a>>) -> Match<'a> {
        let Some((module, loaded)) = module.zip(self.modules.as_ref()) else { return Match::Yes };
        loaded.get(&module.id()).copied().unwrap_or_else(|| match module.file() {
            Some(file) if !self.is_wholly_seen || may_be_imported(self.evaluator, module) => {
                Match::Perhaps(Place { file, span: Span::default() }.because(Reason::Unimported))
            }
            _ => Match::No,
        })
    }

    /// The modules that are loaded from where the host is made and served.
    fn loaded_modules(
        &self,
        own: Option<usize>,
        events: &[&Event<'a>],
        imports: &Imports<'e, 'a>,
    ) -> HashMap<usize, Match<'a>> {
        let mut starts: Vec<usize> = own.into_iter().collect();
        for serve in &self.serves {
            let Some(module) = serve.module.map(Module::id) else { continue };
            // A module that serves as soon as it is loaded does so for whoever imports it.
            let is_on_import = Branch::chain(serve.branch).all(|branch| branch.entry.is_none());
            starts.extend(if is_on_import { imports.above(module) } else { HashSet::from_iter([module]) });
        }
        let mut loaded = self.reached_from(starts.clone(), imports);
        let is_wired_here = events
            .iter()
            .filter_map(|event| event.module)
            .any(|module| Some(module.id()) != own && loaded.contains_key(&module.id()));
        let has_own_tools =
            events.iter().any(|event| event.module.map(Module::id) == own && matches!(event.change, Change::Add(_)));
        if self.serves.is_empty() && !is_wired_here && !has_own_tools {
            // Nothing shows where it is started. That is a file which only gathers the others, or else any that adds to it.
            let adders: HashSet<usize> = events.iter().filter_map(|event| event.module).map(Module::id).collect();
            let importers = adders.iter().filter(|&&adder| Some(adder) != own).flat_map(|&adder| imports.above(adder));
            let gatherers: HashSet<usize> = importers.filter(|module| !adders.contains(module)).collect();
            starts.extend(if gatherers.is_empty() { adders } else { gatherers });
            loaded = self.reached_from(starts, imports);
        }
        loaded
    }

    fn reached_from(&self, starts: Vec<usize>, imports: &Imports<'e, 'a>) -> HashMap<usize, Match<'a>> {
        let mut reached = HashMap::default();
        let mut waiting: Vec<_> = starts.into_iter().map(|module| (module, Match::Yes)).collect();
        while let Some((module, standing)) = waiting.pop() {
            if matches!(
                (reached.get(&module), standing),
                (_, Match::No) | (Some(Match::Yes), _) | (Some(_), Match::Perhaps(_))
            ) {
                continue;
            }
            reached.insert(module, standing);
            let onward = imports.from.get(&module).into_iter().flatten();
            waiting.extend(onward.map(|import| (import.to.id(), standing.and(self.of_branches(import.branch)))));
        }
        reached
    }
}

/// Whether code that was not followed may call it.
pub(super) fn may_be_reached<'a>(evaluator: &Evaluator<'a>, entry: Entry<'a>) -> bool {
    match entry {
        Entry::Main => false,
        Entry::Uncalled(value, name) => {
            let is_method = value.function().is_some_and(|closure| closure.this.is_some());
            evaluator.exposure.reaches(value)
                || evaluator.exposure.may_call(name)
                || (is_method && is_called_somewhere(evaluator, name))
        }
    }
}

/// An instance can reach a caller that never imports its class, so a call of a method's name anywhere counts.
fn is_called_somewhere<'a>(evaluator: &Evaluator<'a>, method: &'a str) -> bool {
    let search = || {
        let call = format!(".{method}(");
        evaluator.parsed_files().iter().any(|file| file.text().contains(&call))
    };
    *evaluator.log.are_called.borrow_mut().entry(method).or_insert_with(search)
}

/// Whether an import that could not be resolved may mean this module, or a package that it is in.
pub(super) fn may_be_imported(evaluator: &Evaluator<'_>, module: &Module<'_>) -> bool {
    let names = [module.path.file_stem(), module.path.parent().and_then(std::path::Path::file_name)];
    names
        .into_iter()
        .flatten()
        .filter_map(|name| name.to_str())
        .chain([""])
        .any(|name| evaluator.modules.unresolved.contains(name))
}
