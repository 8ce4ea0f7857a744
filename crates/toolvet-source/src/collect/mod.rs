//! From the definitions that were met to catalogs: each tool once, under its full name, with its server.

mod drafts;
mod slots;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use rayon::prelude::*;
use toolvet_core::Catalog;
use toolvet_core::catalog::origin::ProgramTool;

use crate::eval::Evaluator;
use crate::eval::value::{Kind, Place, PlaceId};
use crate::frameworks::registry::{Definition, Name, Protocol, Registry};
use crate::map::{self, SourceMap};
use crate::node::{Data, Node, Spot};
use crate::syntax::File;
use crate::{Editing, Fault, Reading, limits};

/// Past this many, a name may have more prefixes, and is not sure.
const MOST_MOUNTS: usize = 16;

struct Tool<'a> {
    name: String,
    name_literals: Vec<Spot>,
    node: Node,
    /// Set where it is read for editing.
    editable: Option<Node>,
    site: Place<'a>,
    name_place: Place<'a>,
    owner: Option<Place<'a>>,
    package: PathBuf,
    protocol: Protocol,
    is_offered: bool,
    /// Whether it is made with the default settings.
    is_likely: bool,
    is_conditional: bool,
}

impl Tool<'_> {
    /// Whether it is sure to be offered beside the others of its server.
    fn is_certain(&self) -> bool {
        self.owner.is_some() && !self.is_conditional
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Home {
    Server(PlaceId),
    Package(PathBuf, Protocol),
    File(String),
}

pub(crate) fn reading(evaluator: &mut Evaluator<'_>, marked: &[PathBuf], editing: Option<&Editing<'_>>) -> Reading {
    let definitions = std::mem::take(&mut evaluator.registry.definitions);
    note_unknown_names(&mut evaluator.registry, &definitions);
    let mut tools: Vec<Tool<'_>> = Vec::new();
    for definition in definitions {
        tools.extend(built(evaluator, definition));
    }
    // A bundle that gave no tool, beside source that did, is a library or a web page.
    let sites: HashSet<&str> = tools.iter().map(|tool| tool.site.file.name()).collect();
    let matters = |file: &File| sites.is_empty() || sites.contains(file.name()) || !file.is_minified();
    let mut faults = faults(evaluator, marked, matters);
    let mut doubts: Vec<(PathBuf, String)> = Vec::new();
    for (place, cause) in
        std::mem::take(&mut evaluator.registry.gaps).into_iter().filter(|(place, _)| matters(place.file))
    {
        doubts
            .push((evaluator.project.package_of(Path::new(place.file.name())), format!("{}: {cause}", line_of(place))));
    }

    let mut homes: Vec<Vec<Tool<'_>>> =
        by_home(tools).into_values().flat_map(apart_by_agent).map(without_repeats).collect();
    slots::settle(homes.iter_mut().flatten().map(|tool| &mut tool.node).collect());
    if let Some(editing) = editing {
        slots::keep_editable(evaluator.project, editing, homes.iter_mut().flatten().collect());
    }
    homes.sort_by_key(|tools| std::cmp::Reverse(tools.len()));
    let server_of = |tools: &Vec<Tool<'_>>| {
        tools.iter().filter(|tool| tool.protocol == Protocol::Mcp).find_map(|tool| Some(tool.owner?.file.name().into()))
    };
    let servers = homes.iter().filter_map(server_of).collect();
    let mut names = HashSet::default();
    // A file that was not read may have more tools for the catalogs of its package.
    let unread = faults.iter().map(|fault| (evaluator.project.package_of(&fault.path), fault.message.clone()));
    let doubts: Vec<(PathBuf, String)> = unread.chain(doubts).collect();
    let mut catalogs = Vec::new();
    for tools in homes {
        let of_package = doubts.iter().filter(|(package, _)| *package == tools[0].package);
        let doubts = of_package.map(|(_, doubt)| doubt.clone()).collect();
        let home = PathBuf::from(tools[0].site.file.name());
        let name = name_of(&tools, &mut names);
        let (catalog, refusals) = Catalog::of_program(name, tools.into_par_iter().map(for_core).collect(), doubts);
        faults.extend(refusals.into_iter().map(|message| Fault { path: home.clone(), message }));
        catalogs.extend(Some(catalog).filter(|catalog| !catalog.tools().is_empty()));
    }
    let doubts = doubts.into_iter().map(|(_, doubt)| doubt).collect();
    Reading { catalogs, servers, faults, doubts, parsed: evaluator.parsed_files() }
}

/// A helper that was called with made-up arguments hides no tool, if its real callers gave names.
fn note_unknown_names<'a>(registry: &mut Registry<'a>, definitions: &[Definition<'a>]) {
    let (named, unnamed): (Vec<_>, Vec<_>) = definitions.iter().partition(|one| one.name.text().is_some());
    let named_sites: HashSet<PlaceId> = named.iter().map(|one| one.site.id()).collect();
    let named_in_guess: HashSet<(PlaceId, usize)> = named.iter().map(|one| (one.site.id(), one.guess)).collect();
    for Definition { site, guess, .. } in unnamed {
        let lacked_arguments = *guess > 0 && !named_in_guess.contains(&(site.id(), *guess));
        if !(lacked_arguments && named_sites.contains(&site.id())) {
            registry.note_gap(*site, "only running would tell this tool's name");
        }
    }
}

fn line_of(place: Place<'_>) -> String {
    let source = &place.file.layout.source;
    format!("{}:{}", source.name(), source.position(place.span.start).0 + 1)
}

/// What is wrong with the files that may define tools.
fn faults(evaluator: &mut Evaluator<'_>, marked: &[PathBuf], matters: impl Fn(&File) -> bool) -> Vec<Fault> {
    let project = evaluator.project;
    let mut too_large = project.too_large.lock().map(|paths| paths.clone()).unwrap_or_default();
    too_large.sort();
    let past_limit = |path: &PathBuf| Fault {
        path: path.clone(),
        message: format!("{} is past the limit of {} bytes for source", project.shown(path), limits::FILE_BYTES),
    };
    let broken = |path: &PathBuf| {
        let file = evaluator.file(path)?;
        let error =
            Place { file, span: file.errors.iter().find(|error| error.may_hide_tools).filter(|_| matters(file))?.span };
        Some(Fault { path: path.clone(), message: format!("{} cannot be parsed", line_of(error)) })
    };
    too_large.iter().map(past_limit).chain(marked.iter().filter_map(broken)).collect()
}

fn built<'a>(evaluator: &mut Evaluator<'a>, definition: Definition<'a>) -> Option<Tool<'a>> {
    let Definition { site, protocol, mut owner, .. } = definition;
    let mut name = definition.name.text()?.to_owned();
    let name_literals = match definition.name {
        Name::Given(value) => Some(value.kind),
        Name::Field(tool, key) => tool.get(key).map(|value| value.kind),
        _ => None,
    };
    let name_literals = match name_literals {
        Some(Kind::Text(text)) => text.literals.iter().map(|literal| literal.spot()).collect(),
        _ => Vec::new(),
    };
    let (name_place, mut is_sure) = match definition.name {
        Name::Given(value) => (value.place, value.is_sure),
        Name::Kept(_, place, is_sure) => (place, is_sure),
        Name::Field(tool, key) => tool.get(key).map(|value| (value.place, value.is_sure))?,
        Name::NotYet => return None,
    };
    for _ in 0..MOST_MOUNTS {
        let Some(&(parent, prefix)) = owner.and_then(|child| evaluator.registry.mounts.get(&child.id())) else { break };
        is_sure &= prefix.is_none_or(|prefix| prefix.is_sure && prefix.text().is_some());
        if let Some(prefix) = prefix.and_then(|prefix| prefix.text()).filter(|prefix| !prefix.is_empty()) {
            name = format!("{prefix}_{name}");
        }
        owner = Some(parent);
    }
    is_sure &= owner.is_none_or(|outermost| !evaluator.registry.mounts.contains_key(&outermost.id()));
    let unknown = || {
        ["description", "inputSchema", "annotations"]
            .into_iter()
            .fold(Node::object(site), |tool, key| tool.with(key, Node::unknown(site)))
    };
    let node = evaluator.within_limits(definition.build).unwrap_or_else(unknown);
    let node = node.with("name", Node::new(Data::Text(name.clone(), Vec::new()), name_place).sure_if(is_sure));
    let package = evaluator.project.package_of(Path::new(owner.unwrap_or(site).file.name()));

    Some(Tool {
        name,
        name_literals,
        node,
        editable: None,
        site,
        name_place,
        owner,
        package,
        protocol,
        is_offered: definition.is_offered,
        is_likely: !definition.is_unlikely,
        is_conditional: definition.is_conditional,
    })
}

fn by_home(mut tools: Vec<Tool<'_>>) -> IndexMap<Home, Vec<Tool<'_>>> {
    let homes = homes(&tools);
    let drafts = drafts::among(&tools);
    drafts::vouch(&mut tools, &drafts);
    let mut grouped: IndexMap<Home, Vec<Tool<'_>>> = IndexMap::new();
    for ((tool, home), _) in tools.into_iter().zip(homes).zip(drafts).filter(|(_, is_draft)| !is_draft) {
        grouped.entry(home).or_default().push(tool);
    }
    grouped
}

/// A tool that no server was seen to offer goes with a server of its file, or with the largest of its package.
fn homes(tools: &[Tool<'_>]) -> Vec<Home> {
    let mut servers: IndexMap<PlaceId, (Place<'_>, &Tool<'_>, usize)> = IndexMap::new();
    let mut offered: HashMap<(&Path, &str), PlaceId> = HashMap::default();
    let mut files_of_name: HashMap<(&Path, &str), HashSet<&str>> = HashMap::default();
    for tool in tools {
        match tool.owner {
            Some(owner) => {
                servers.entry(owner.id()).or_insert((owner, tool, 0)).2 += 1;
                offered.entry((&tool.package, &tool.name)).or_insert(owner.id());
            }
            None if tool.protocol == Protocol::Function => {
                _ = files_of_name.entry((&tool.package, &tool.name)).or_default().insert(tool.site.file.name())
            }
            None => {}
        }
    }
    // Scripts that each have a tool of one name are no single catalog.
    let scripts: HashSet<&Path> =
        files_of_name.iter().filter(|(_, files)| files.len() > 1).map(|((package, _), _)| *package).collect();
    let home_of = |tool: &Tool<'_>| {
        let nearest = || {
            let neighbours = servers.iter().filter(|(_, (_, first, _))| {
                first.package == tool.package && first.protocol == Protocol::Mcp && tool.protocol == Protocol::Mcp
            });
            neighbours
                .max_by_key(|(_, (server, _, size))| (std::ptr::eq(server.file, tool.site.file), *size))
                .map(|(id, _)| *id)
        };
        let as_offered = || {
            offered
                .get(&(tool.package.as_path(), tool.name.as_str()))
                .copied()
                .filter(|_| tool.protocol == Protocol::Mcp)
        };
        match tool.owner.map(Place::id).or_else(as_offered).or_else(nearest) {
            Some(server) => Home::Server(server),
            None if tool.protocol == Protocol::Function && scripts.contains(tool.package.as_path()) => {
                Home::File(tool.site.file.name().into())
            }
            None => Home::Package(tool.package.clone(), tool.protocol),
        }
    };
    tools.iter().map(home_of).collect()
}

/// Functions that share a name, and are sure to be made, belong to different agents.
fn apart_by_agent(tools: Vec<Tool<'_>>) -> Vec<Vec<Tool<'_>>> {
    let mut sites: HashMap<String, Vec<PlaceId>> = HashMap::default();
    let mut agents = vec![Vec::new()];
    for tool in tools {
        let mut agent = 0;
        if tool.protocol == Protocol::Function && tool.owner.is_none() && !tool.is_conditional {
            let known = sites.entry(tool.name.clone()).or_default();
            agent = known.iter().position(|site| *site == tool.site.id()).unwrap_or(known.len());
            known.extend((agent == known.len()).then(|| tool.site.id()));
        }
        agents.resize_with(agents.len().max(agent + 1), Vec::new);
        agents[agent].push(tool);
    }
    agents
}

/// Two definitions of one name are alternatives, unless both are sure to be offered.
fn without_repeats(mut tools: Vec<Tool<'_>>) -> Vec<Tool<'_>> {
    let mut kept: IndexMap<String, Vec<Tool<'_>>> = IndexMap::new();
    for tool in &tools {
        kept.entry(tool.name.clone()).or_default();
    }
    if kept.len() == tools.len() {
        return tools;
    }
    tools.sort_by_cached_key(|tool| {
        std::cmp::Reverse((
            tool.is_offered,
            tool.is_likely,
            tool.owner.is_some(),
            std::cmp::Reverse(map::unknown_parts(&tool.node).len()),
        ))
    });
    for tool in tools {
        let same = kept.entry(tool.name.clone()).or_default();
        let is_met = same.iter().any(|other| other.site.id() == tool.site.id());
        match same.first_mut() {
            Some(_) if is_met => {}
            Some(first) if !(first.is_certain() && tool.is_certain()) => doubt_differences(&mut first.node, &tool.node),
            _ => same.push(tool),
        }
    }
    kept.into_values().flatten().collect()
}

fn doubt_differences(kept: &mut Node, other: &Node) {
    for key in ["description", "inputSchema", "annotations"] {
        let differs = other.get(key).is_none_or(|theirs| theirs.is_sure)
            && kept.get(key).map(Node::json) != other.get(key).map(Node::json);
        if differs {
            let part = kept.take(key).unwrap_or(kept.beside(Data::Unknown));
            kept.set(key, part.sure_if(false));
        }
    }
}

/// The file of its server, or of its tools, or else its package.
fn name_of(tools: &[Tool<'_>], taken: &mut HashSet<String>) -> String {
    let first = &tools[0];
    let place = tools
        .iter()
        .find_map(|tool| tool.owner)
        .or(Some(first.site).filter(|site| tools.iter().all(|tool| std::ptr::eq(tool.site.file, site.file))));
    let package = Some(first.package.to_string_lossy()).filter(|package| !package.is_empty()).unwrap_or(".".into());
    let name = place.map_or(package.into_owned(), |place| place.file.name().into());
    let numbered = (2..).map(|number| format!("{name}#{number}"));
    std::iter::once(name.clone()).chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default()
}

fn for_core(tool: Tool<'_>) -> ProgramTool {
    let entry = map::entry(&tool.node).to_string();
    ProgramTool {
        entry,
        has_hints: tool.protocol == Protocol::Mcp,
        origin: Arc::new(SourceMap::new(tool.node, tool.editable)),
    }
}
