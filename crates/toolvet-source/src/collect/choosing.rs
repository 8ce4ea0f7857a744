//! Which definitions are tools. One that nothing serves is none, unless the project only exports it.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::collect::Tool;
use crate::collect::agents::Agent;
use crate::eval::doubt::{Cause, Reason};
use crate::eval::modules::Module;
use crate::eval::value::{Place, PlaceId, Value};
use crate::eval::{Evaluator, Gap};
use crate::served::definition::{Protocol, ToolDefinition};
use crate::served::replay::{self, Listing, Served};
use crate::served::{Candidate, Change, Host, HostId, HostKind};

/// A file with one of these among the words of its path helps tests. What it defines is a tool only if something serves it.
const TEST_WORDS: [&str; 10] =
    ["eval", "evals", "fake", "fakes", "fixture", "fixtures", "mock", "mocks", "test", "tests"];

#[derive(Default)]
pub(super) struct Chosen<'a> {
    pub(super) tools: Vec<Tool<'a>>,
    pub(super) gaps: Vec<PlacedGap<'a>>,
    /// The tools that are defined for a framework, and that nothing serves.
    pub(super) unserved: Vec<(String, Place<'a>)>,
    /// The tools of the servers and agents that stand in files such as `mock_server.py`.
    pub(super) of_test_helpers: Vec<(String, Place<'a>)>,
}

pub(super) struct PlacedGap<'a> {
    pub(super) gap: Gap<'a>,
    /// The package that may have more tools.
    pub(super) package: PathBuf,
    /// Where the server or the agent is made that may have them, if that is known.
    pub(super) owner: Option<PlaceId>,
}

/// What the hosts of one package and one protocol come to.
#[derive(Default, Clone, Copy)]
struct Hosts<'a> {
    /// Whether one is made there, and serves something or has a gap.
    are_there: bool,
    gap: Option<Cause<'a>>,
    /// Set if one is handed to something that only a caller would tell, and no caller was followed to it.
    blind_gap: Option<Cause<'a>>,
}

struct Chooser<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    chosen: Chosen<'a>,
    hosts: HashMap<(PathBuf, Protocol), Hosts<'a>>,
    /// By file, the addresses of the values that it lists for an importer.
    listed_for_others: HashMap<&'a str, HashSet<usize>>,
}

pub(super) fn choose<'a>(evaluator: &mut Evaluator<'a>) -> Chosen<'a> {
    let listings = replay::listings(evaluator);
    let mut chooser = Chooser {
        evaluator,
        chosen: Chosen::default(),
        hosts: HashMap::default(),
        listed_for_others: HashMap::default(),
    };
    for gap in std::mem::take(&mut chooser.evaluator.gaps) {
        chooser.note_gap(chooser.package_of(gap.place), [Protocol::Mcp, Protocol::Function], gap);
    }
    let (unknown, known): (Vec<_>, Vec<_>) =
        listings.into_iter().partition(|(id, _)| chooser.evaluator.log.hosts[*id].kind == HostKind::Unknown);
    let has_own_tools = known
        .iter()
        .any(|(id, listing)| !listing.tools.is_empty() && !helps_tests(chooser.evaluator.log.hosts[*id].place));
    for (id, listing) in known {
        let host = &chooser.evaluator.log.hosts[id];
        if has_own_tools
            && helps_tests(host.place)
            && listing.tools.iter().all(|tool| helps_tests(tool.definition.site))
        {
            chooser
                .chosen
                .of_test_helpers
                .extend(listing.tools.into_iter().map(|tool| (tool.name, tool.definition.site)));
            continue;
        }
        chooser.take_known(id, listing);
    }
    for (_, listing) in unknown {
        chooser.take_unknown(listing);
    }
    chooser.take_candidates();
    chooser.finish()
}

impl<'a> Chooser<'_, 'a> {
    fn package_of(&self, place: Place<'_>) -> PathBuf {
        self.evaluator.project.package_of(Path::new(place.file.name()))
    }

    fn note_gap(&mut self, package: PathBuf, protocols: impl IntoIterator<Item = Protocol>, gap: Gap<'a>) {
        for protocol in protocols.into_iter().filter(|_| gap.cause.reason != Reason::Uncalled) {
            self.hosts.entry((package.clone(), protocol)).or_default().gap.get_or_insert(gap.cause);
        }
        self.chosen.gaps.push(PlacedGap { gap, package, owner: None });
    }

    fn keep(&mut self, mut tool: Served<'a>, owner: Option<Place<'a>>, agent: Option<Agent<'a>>) {
        let site = tool.definition.site;
        let package = self.package_of(owner.unwrap_or(site));
        // Under another name, it is another tool.
        if let Some(cause) =
            tool.name_doubt.filter(|cause| !matches!(cause.reason, Reason::Unserved | Reason::Uncalled))
        {
            tool.absence.get_or_insert(cause);
            self.note_gap(package.clone(), [tool.definition.protocol], Gap { place: site, cause });
        }
        if !self.evaluator.project.files.is_excluded(Path::new(site.file.name())) {
            let is_copy = self.evaluator.log.copied_names.contains(&tool.definition.name.place.id());
            self.chosen.tools.push(Tool { is_copy, agent, ..Tool::new(tool, owner, package) });
        }
    }

    fn leave_out(&mut self, tool: Served<'a>) {
        self.chosen.unserved.push((tool.name, tool.definition.site));
    }

    fn take_known(&mut self, id: HostId, listing: Listing<'a>) {
        let Host { place, kind, protocol, agent, .. } = self.evaluator.log.hosts[id];
        let package = self.package_of(place);
        let is_used = !listing.tools.is_empty() || listing.gaps.iter().any(|gap| gap.cause.reason != Reason::Uncalled);
        self.hosts.entry((package.clone(), protocol)).or_default().are_there |= is_used;
        let first_gap = self.chosen.gaps.len();
        for gap in listing.gaps {
            let hosts = self.hosts.entry((package.clone(), protocol)).or_default();
            hosts.blind_gap = hosts.blind_gap.or(Some(gap.cause).filter(|_| kind == HostKind::Made));
            self.note_gap(package.clone(), [protocol], gap);
        }
        let owner = (kind == HostKind::Made || protocol == Protocol::Function).then_some(place);
        for placed in &mut self.chosen.gaps[first_gap..] {
            placed.owner = owner.map(Place::id);
        }
        for tool in listing.tools {
            let agent = (protocol == Protocol::Function).then_some(Agent { id, kind, options: agent });
            self.keep(tool, owner, agent);
        }
        listing.unreached.into_iter().for_each(|tool| self.leave_out(tool));
    }

    /// What is added to a server that was not seen to be made may be served by one that was.
    fn take_unknown(&mut self, listing: Listing<'a>) {
        for gap in listing.gaps {
            self.note_gap(self.package_of(gap.place), [], gap);
        }
        for mut tool in listing.tools {
            let site = tool.definition.site;
            let hosts = self.hosts.get(&(self.package_of(site), tool.definition.protocol)).copied().unwrap_or_default();
            match hosts {
                _ if tool.is_unreached && helps_tests(site) => continue,
                Hosts { are_there: true, gap: None, .. } if tool.is_unreached => {
                    self.leave_out(tool);
                    continue;
                }
                Hosts { are_there: true, gap, .. } => {
                    _ = tool.absence.get_or_insert(gap.unwrap_or(site.because(Reason::Unserved)))
                }
                _ => {}
            }
            self.keep(tool, None, None);
        }
    }

    fn take_candidates(&mut self) {
        let added = self.evaluator.log.events.iter().filter_map(|event| match &event.change {
            Change::Add(definition) | Change::List(definition) => Some(definition),
            _ => None,
        });
        let mut used: HashSet<PlaceId> = HashSet::default();
        let mut used_names = HashSet::default();
        for definition in added {
            used.extend(places_of(definition));
            used_names.extend(definition.name.text().map(|name| (name, definition.protocol)));
        }
        let with_hosts: HashSet<PathBuf> = self.chosen.tools.iter().map(|tool| tool.package.clone()).collect();
        let has_any_host = !self.chosen.tools.is_empty();
        for candidate in std::mem::take(&mut self.evaluator.log.candidates) {
            let value = candidate.value;
            // A factory makes many tools at one place, so its place alone does not show that this one is used.
            let name = ["name", "Name"].into_iter().find_map(|key| value.get(key)).and_then(|name| name.text());
            if name.is_some_and(|name| used_names.contains(&(name, Protocol::Mcp))) && !candidate.is_from_a_framework
                || helps_tests(value.place)
            {
                continue;
            }
            let Some(definition) = self.evaluator.definition_of(value, candidate.read) else { continue };
            let is_draft = definition.name.text().is_some_and(|name| used_names.contains(&(name, definition.protocol)))
                || places_of(&definition).skip(1).any(|place| used.contains(&place) && is_own_text(&definition, place))
                || (!definition.name.is_sure() && used.contains(&definition.site.id()));
            if !is_draft {
                let is_beside_a_host = with_hosts.contains(&self.package_of(definition.site))
                    || (has_any_host && !candidate.is_from_a_framework);
                self.take_candidate(candidate, definition, is_beside_a_host);
            }
        }
    }

    fn take_candidate(&mut self, candidate: Candidate<'a>, definition: ToolDefinition<'a>, is_beside_a_host: bool) {
        let (site, package) = (definition.site, self.package_of(definition.site));
        let hosts = self.hosts.get(&(package.clone(), definition.protocol)).copied().unwrap_or_default();
        let is_exported = !hosts.are_there && (candidate.is_from_a_framework || !is_beside_a_host);
        let any_gap =
            self.hosts.get(&(package.clone(), Protocol::Mcp)).and_then(|hosts| hosts.gap).filter(|_| !hosts.are_there);
        let is_reachable = self.evaluator.exposure.reaches(candidate.value).then(|| site.because(Reason::Unserved));
        let is_for_others = self.is_listed_for_others(candidate.value).then(|| site.because(Reason::Unimported));
        let blind_gap = hosts.blind_gap.filter(|_| candidate.is_from_a_framework);
        let absence = match hosts.gap.or(any_gap).or(is_reachable).or(is_for_others).or(blind_gap) {
            _ if is_exported => candidate.condition,
            Some(cause) => Some(cause),
            None => {
                return Served::new(definition)
                    .into_iter()
                    .filter(|_| is_beside_a_host && hosts.are_there)
                    .for_each(|tool| self.leave_out(tool));
            }
        };
        match Served::new(definition) {
            Ok(tool) => self.keep(Served::absent_if(tool, absence), None, None),
            Err(gap) if is_exported => self.note_gap(package, [], gap),
            Err(_) => {}
        }
    }

    /// Whether a file that nothing in the project imports has the tool in a list or a table, as it would for an importer.
    fn is_listed_for_others(&mut self, tool: Value<'a>) -> bool {
        let (evaluator, file) = (&*self.evaluator, tool.place.file);
        let listed = self.listed_for_others.entry(file.name()).or_insert_with(|| {
            let has_host = evaluator.log.hosts.iter().any(|host| std::ptr::eq(host.place.file, file));
            let module = evaluator.modules.unimported(Path::new(file.name())).filter(|_| !has_host);
            held_by(module.map(Module::values).unwrap_or_default())
        });
        tool.address().is_some_and(|address| listed.contains(&address))
    }

    fn finish(mut self) -> Chosen<'a> {
        let names: HashSet<&str> = self.chosen.tools.iter().map(|tool| tool.name.as_str()).collect();
        let sites: HashSet<PlaceId> = self.chosen.tools.iter().map(|tool| tool.site.id()).collect();
        let mut seen = HashSet::default();
        for left_out in [&mut self.chosen.unserved, &mut self.chosen.of_test_helpers] {
            left_out.retain(|(name, _)| !names.contains(name.as_str()) && seen.insert(name.clone()));
        }
        // A helper that was called with made-up arguments hides no tool. It only says why a project gave none.
        let has_tools = !sites.is_empty();
        let are_all_for_tests = self.chosen.tools.iter().all(|tool| helps_tests(tool.site));
        self.chosen.gaps.retain(|PlacedGap { gap, .. }| {
            !has_tools || (gap.cause.reason != Reason::Uncalled && (are_all_for_tests || !helps_tests(gap.place)))
        });
        self.chosen
    }
}

/// The addresses of what these lists and tables hold, a few levels deep.
fn held_by<'a>(mut containers: Vec<Value<'a>>) -> HashSet<usize> {
    const LEVELS: usize = 4;
    let parts = |container: Value<'a>| {
        container.items().unwrap_or_else(|| container.fields().into_iter().map(|(_, field)| field.value).collect())
    };
    let mut held = HashSet::default();
    for _ in 0..LEVELS {
        let is_new = |part: &Value<'a>| part.address().is_some_and(|address| held.insert(address));
        containers = containers.into_iter().flat_map(parts).filter(is_new).collect();
    }
    held
}

/// Where it, its name and its description are written.
fn places_of(definition: &ToolDefinition<'_>) -> impl Iterator<Item = PlaceId> {
    [
        Some(definition.site.id()),
        Some(definition.name.place.id()),
        definition.description.as_ref().map(|text| text.spot.id()),
    ]
    .into_iter()
    .flatten()
}

/// Whether the place is a plain literal within the definition, and so belongs to this one tool.
fn is_own_text(definition: &ToolDefinition<'_>, (file, span): PlaceId) -> bool {
    let written = definition.site.to(span).written();
    file == definition.site.id().0 && definition.site.span.holds(span) && !written.contains(['{', '+'])
}

fn helps_tests(place: Place<'_>) -> bool {
    let path = place.file.name();
    let starts = path
        .char_indices()
        .filter(|&(at, c)| at == 0 || c.is_uppercase() || !path[..at].ends_with(char::is_alphabetic));
    let mut words = starts.map(|(at, first)| {
        let rest = &path[at + first.len_utf8()..];
        &path[at..at + first.len_utf8() + rest.find(|c: char| !c.is_lowercase()).unwrap_or(rest.len())]
    });
    !path.starts_with(['/', '.']) && words.any(|word| TEST_WORDS.iter().any(|own| own.eq_ignore_ascii_case(word)))
}
