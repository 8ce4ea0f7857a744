//! Plays each host's events in order, to find what it serves.

use foldhash::HashMap;

use crate::eval::branches::Branch;
use crate::eval::doubt::{Cause, Reason};
use crate::eval::{Evaluator, Gap};
use crate::served::definition::ToolDefinition;
use crate::served::selector::{Match, Selector};
use crate::served::standing::{Imports, Standing, may_be_imported, may_be_reached};
use crate::served::{Change, Event, HostId, HostKind};

/// Servers that are mounted deeper within each other are not followed.
const MOST_MOUNTS: usize = 16;
/// Mounting one server many times at each level would multiply its tools. Past this many, there may be more.
const MOST_TOOLS: usize = 100_000;

#[derive(Clone)]
pub(crate) struct Served<'a> {
    pub(crate) definition: ToolDefinition<'a>,
    /// With the prefixes of the servers that it is mounted through.
    pub(crate) name: String,
    /// Why its name may be another.
    pub(crate) name_doubt: Option<Cause<'a>>,
    /// Why it may not be served.
    pub(crate) absence: Option<Cause<'a>>,
    /// Whether it was added to a server that is not known, by code that nothing reaches.
    pub(crate) is_unreached: bool,
    /// The event that added it.
    added: usize,
    visibility: Match<'a>,
}

#[derive(Default, Clone)]
pub(crate) struct Listing<'a> {
    pub(crate) tools: Vec<Served<'a>>,
    /// The tools that were added by code which does not run.
    pub(crate) unreached: Vec<Served<'a>>,
    pub(crate) gaps: Vec<Gap<'a>>,
}

struct Replay<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    imports: Imports<'e, 'a>,
    /// For each host: its events with their indexes, and the hosts that it is mounted in.
    events: Vec<Vec<(usize, &'e Event<'a>)>>,
    parents: Vec<Vec<HostId>>,
    listings: HashMap<HostId, Listing<'a>>,
}

/// What each host serves, less those that are mounted in another.
pub(crate) fn listings<'a>(evaluator: &Evaluator<'a>) -> Vec<(HostId, Listing<'a>)> {
    let count = evaluator.log.hosts.len();
    let (events, parents) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    let mut replay =
        Replay { evaluator, imports: Imports::of(evaluator), events, parents, listings: HashMap::default() };
    for (index, event) in evaluator.log.events.iter().enumerate() {
        replay.events[event.host].push((index, event));
        if let Change::Mount { child, .. } = event.change {
            replay.parents[child].push(event.host);
        }
    }
    let is_outermost =
        |id: &HostId| replay.ancestors(*id).iter().all(|&other| other >= *id && replay.ancestors(other).contains(id));
    let outermost: Vec<HostId> = (0..count).filter(is_outermost).collect();
    outermost.into_iter().map(|id| (id, replay.play(id, 0))).collect()
}

impl<'a> Replay<'_, 'a> {
    /// The host, and each that it is mounted in.
    fn ancestors(&self, id: HostId) -> Vec<HostId> {
        let mut all = indexmap::IndexSet::from([id]);
        let mut next = 0;
        while let Some(&host) = all.get_index(next).filter(|_| next < 4 * MOST_MOUNTS) {
            all.extend(&self.parents[host]);
            next += 1;
        }
        all.into_iter().collect()
    }

    fn play(&mut self, id: HostId, depth: usize) -> Listing<'a> {
        let evaluator = self.evaluator;
        let events = self.events[id].clone();
        let around = self.ancestors(id).into_iter().flat_map(|host| &self.events[host]);
        let serves = around.map(|(_, event)| *event).filter(|event| matches!(event.change, Change::Serve)).collect();
        let standing = Standing::new(
            evaluator,
            id,
            &Vec::from_iter(events.iter().map(|(_, event)| *event)),
            serves,
            &self.imports,
        );
        let mut listing = Listing::default();
        let mut marks = Vec::new();
        for (index, event) in events {
            let runs = standing.of(event);
            let gap = |cause| Gap { place: event.place, cause };
            match (&event.change, runs) {
                (Change::Add(definition) | Change::List(definition), _) => {
                    let is_unreached = evaluator.log.hosts[id].kind == HostKind::Unknown && self.is_unreached(event);
                    let dispatcher =
                        evaluator.log.hosts[id].dispatcher.filter(|_| matches!(event.change, Change::List(_)));
                    let definition =
                        ToolDefinition { handler: definition.handler.or(dispatcher), ..(**definition).clone() };
                    listing.add(definition, index, runs, is_unreached);
                }
                (Change::Mount { child, .. }, Match::No) if depth < MOST_MOUNTS => {
                    listing.unreached.extend(self.mounted(*child, depth).tools)
                }
                (_, Match::No) | (Change::Serve, _) => {}
                (Change::Remove(selector), _) => listing.remove(selector, runs),
                (Change::Hide(_) | Change::Show(_) | Change::Filter(_), _) => marks.push((&event.change, runs)),
                (Change::Update(added, newer), _) => listing.update(*added, newer, runs),
                (Change::Mount { .. }, _) if depth >= MOST_MOUNTS || listing.tools.len() > MOST_TOOLS => {
                    listing.gaps.push(gap(event.place.because(Reason::Limit)));
                }
                (Change::Mount { child, prefix }, _) => {
                    let inner = self.mounted(*child, depth);
                    listing.mount(inner, *prefix, runs);
                }
                (Change::Gap(cause), _) => listing.gaps.push(gap(*cause)),
            }
        }
        // A server applies these when it is asked for its tools, so they also hold for tools that were added later.
        for (mark, runs) in marks {
            listing.mark(mark, runs);
        }
        listing.settle(evaluator.log.hosts[id].replaces);
        listing
    }

    fn mounted(&mut self, child: HostId, depth: usize) -> Listing<'a> {
        if !self.listings.contains_key(&child) {
            // A server that is mounted within itself adds nothing more.
            self.listings.insert(child, Listing::default());
            let listing = self.play(child, depth + 1);
            self.listings.insert(child, listing);
        }
        self.listings[&child].clone()
    }

    fn is_unreached(&self, event: &Event<'a>) -> bool {
        let entry = Branch::chain(event.branch).find_map(|branch| branch.entry);
        entry.is_some_and(|entry| {
            matches!(entry, crate::eval::branches::Entry::Uncalled(..)) && !may_be_reached(self.evaluator, entry)
        }) && !event.module.is_some_and(|module| may_be_imported(self.evaluator, module))
    }
}

fn doubt_of(answer: Match<'_>) -> Option<Cause<'_>> {
    if let Match::Perhaps(cause) = answer { Some(cause) } else { None }
}

impl<'a> Served<'a> {
    /// `Err` if its name is not known at all.
    pub(crate) fn new(definition: ToolDefinition<'a>) -> Result<Self, Gap<'a>> {
        let name = definition.name;
        // A base class leaves the name to its subclasses.
        let cause =
            if name.is_null() && name.is_sure() { definition.site.because(Reason::Uncalled) } else { name.why() };
        let text = name.text().ok_or(Gap { place: definition.site, cause })?;
        Ok(Self {
            name: text.into(),
            name_doubt: name.doubt(),
            absence: definition.absence,
            is_unreached: false,
            added: 0,
            visibility: Match::Yes,
            definition,
        })
    }

    pub(crate) fn absent_if(self, cause: Option<Cause<'a>>) -> Self {
        Self { absence: self.absence.or(cause), ..self }
    }

    fn is_chosen_by(&self, selector: &Selector<'a>) -> Match<'a> {
        selector.matches(&self.name, &self.definition.tags, self.added)
    }
}

impl<'a> Listing<'a> {
    fn add(&mut self, definition: ToolDefinition<'a>, added: usize, runs: Match<'a>, is_unreached: bool) {
        match (Served::new(definition), runs) {
            (Ok(tool), Match::No) => self.unreached.push(tool),
            (Ok(tool), _) => {
                self.tools.push(Served { absence: doubt_of(runs).or(tool.absence), added, is_unreached, ..tool })
            }
            (Err(_), Match::No) => {}
            (Err(gap), _) => self.gaps.push(gap),
        }
    }

    fn remove(&mut self, selector: &Selector<'a>, runs: Match<'a>) {
        self.tools.retain_mut(|tool| {
            let goes = tool.is_chosen_by(selector).and(runs);
            tool.absence = tool.absence.or(doubt_of(goes));
            !matches!(goes, Match::Yes)
        });
    }

    fn update(&mut self, added: usize, newer: &ToolDefinition<'a>, runs: Match<'a>) {
        let Some(tool) = self.tools.iter_mut().rfind(|tool| tool.added == added) else { return };
        let doubt = doubt_of(runs);
        // The update may give it another handler.
        tool.definition.handler = None;
        for ((_, own), (_, new)) in tool.definition.parts().into_iter().zip(newer.clone().parts()) {
            *own = new.take().map(|new| new.doubted(doubt)).or(own.take());
        }
        if !newer.name.is_null() {
            tool.name = newer.name.text().unwrap_or(&tool.name).into();
            tool.name_doubt = doubt.or(newer.name.sure_text().is_none().then(|| newer.name.why()));
            tool.definition.name = newer.name;
        }
    }

    fn mount(&mut self, inner: Self, prefix: Option<crate::eval::value::Value<'a>>, runs: Match<'a>) {
        let prefix_doubt = prefix.filter(|prefix| prefix.sure_text().is_none()).map(|prefix| prefix.why());
        for mut tool in inner.tools {
            if let Some(prefix) = prefix.and_then(|prefix| prefix.text()).filter(|prefix| !prefix.is_empty()) {
                tool.name = format!("{prefix}_{}", tool.name);
            }
            self.tools.push(Served {
                name_doubt: tool.name_doubt.or(prefix_doubt),
                absence: doubt_of(runs).or(tool.absence),
                visibility: Match::Yes,
                ..tool
            });
        }
        self.unreached.extend(inner.unreached);
        self.gaps.extend(inner.gaps);
    }

    fn mark(&mut self, mark: &Change<'a>, runs: Match<'a>) {
        for tool in &mut self.tools {
            let (is_meant, shown) = match mark {
                Change::Hide(selector) => (tool.is_chosen_by(selector).and(runs), Match::No),
                Change::Show(selector) => (tool.is_chosen_by(selector).and(runs), Match::Yes),
                Change::Filter(cause) => (Match::Perhaps(*cause), Match::No),
                _ => continue,
            };
            tool.visibility = match (is_meant, tool.visibility, shown) {
                (Match::Yes, ..) => shown,
                (Match::No, ..)
                | (_, Match::Yes, Match::Yes)
                | (_, Match::No, Match::No)
                | (_, Match::Perhaps(_), _) => tool.visibility,
                _ => is_meant,
            };
        }
    }

    /// Takes out what is hidden, and settles which of two tools with one name is served.
    fn settle(&mut self, replaces: bool) {
        self.tools.retain(|tool| !matches!(tool.visibility, Match::No));
        let number = |tool: &Served<'a>| {
            let parts = |version: &str| {
                version
                    .trim_start_matches('v')
                    .split('.')
                    .map(|part| part.parse::<u64>().ok())
                    .collect::<Option<Vec<_>>>()
            };
            tool.definition.version.and_then(|version| {
                version.sure_text().and_then(parts).or(version.number().map(|number| vec![number as u64]))
            })
        };
        let mut newest: HashMap<String, Vec<u64>> = HashMap::default();
        for tool in &mut self.tools {
            tool.absence = tool.absence.or(doubt_of(tool.visibility));
            if let Some(version) = number(tool).filter(|_| tool.absence.is_none()) {
                let known = newest.entry(tool.name.clone()).or_default();
                *known = version.max(std::mem::take(known));
            }
        }
        self.tools.retain(|tool| number(tool).zip(newest.get(&tool.name)).is_none_or(|(own, newest)| own >= *newest));
        // These versions are settled, so a server that mounts this one does not compare them again.
        for tool in &mut self.tools {
            let is_unordered = number(tool).is_none();
            tool.definition.version = tool.definition.version.filter(|_| is_unordered);
        }
        if replaces {
            // Of two that share a name, the one that is served stands first.
            let mut first: HashMap<String, usize> = HashMap::default();
            for index in 0..self.tools.len() {
                let earlier = *first.entry(self.tools[index].name.clone()).or_insert(index);
                self.tools.swap(earlier, index);
            }
        }
    }
}
