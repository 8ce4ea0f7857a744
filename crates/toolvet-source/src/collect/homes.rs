//! Which catalog each tool belongs to, and which definition stands where there are several.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use crate::collect::{Tool, agents};
use crate::eval::doubt::Reason;
use crate::eval::value::{Place, PlaceId};
use crate::map;
use crate::node::{Data, Doubt, Node};
use crate::served::HostId;
use crate::served::definition::Protocol;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Home {
    /// Servers that one line of code makes are one catalog.
    Server(PlaceId),
    Agent(HostId),
    Package(PathBuf, Protocol),
    File(String),
}

pub(super) fn by_home(tools: Vec<Tool<'_>>) -> Vec<Vec<Tool<'_>>> {
    let homes = homes(&tools);
    let mut grouped: IndexMap<Home, Vec<Tool<'_>>> = IndexMap::new();
    for (tool, home) in tools.into_iter().zip(homes) {
        grouped.entry(home).or_default().push(tool);
    }
    agents::without_repeats(grouped.into_values().flat_map(apart_by_agent).map(without_repeats).collect())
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
        if let Some(agent) = tool.agent {
            return Home::Agent(agent.id);
        }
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
        if tool.protocol == Protocol::Function && tool.owner.is_none() && tool.absence.is_none() {
            let known = sites.entry(tool.name.clone()).or_default();
            agent = known.iter().position(|site| *site == tool.site.id()).unwrap_or(known.len());
            known.extend((agent == known.len()).then(|| tool.site.id()));
        }
        agents.resize_with(agents.len().max(agent + 1), Vec::new);
        agents[agent].push(tool);
    }
    agents
}

/// Two definitions of one name are alternatives, unless both are sure to be added to one server.
fn without_repeats(tools: Vec<Tool<'_>>) -> Vec<Tool<'_>> {
    let mut by_name: IndexMap<String, Vec<Tool<'_>>> = IndexMap::new();
    for tool in tools {
        by_name.entry(tool.name.clone()).or_default().push(tool);
    }
    by_name
        .into_values()
        .flat_map(|namesakes| if namesakes.len() == 1 { namesakes } else { settled(namesakes) })
        .collect()
}

fn settled(mut namesakes: Vec<Tool<'_>>) -> Vec<Tool<'_>> {
    namesakes.sort_by_cached_key(|tool| (tool.absence.is_some(), tool.owner.is_none(), map::unknown_count(&tool.node)));
    let is_certain = |tool: &Tool<'_>| tool.owner.is_some() && tool.absence.is_none();
    let mut kept: Vec<Tool<'_>> = Vec::new();
    for mut tool in namesakes {
        let is_met =
            kept.iter().any(|other| other.site.id() == tool.site.id() || other.name_place.id() == tool.name_place.id());
        let is_new_copy = tool.is_copy
            && tool.owner.is_some()
            && kept.iter().all(|other| other.name_place.id() != tool.name_place.id());
        match kept.first_mut() {
            None => kept.push(tool),
            // What merely may be served casts no doubt on what a server is seen to have.
            Some(first) if first.owner.is_some() && tool.owner.is_none() => {}
            Some(_) if is_new_copy => kept.push(tool),
            Some(first) if is_certain(first) && is_certain(&tool) && !is_met => {
                tool.absence = Some(first.site.because(Reason::Shadowed).into());
                kept.push(tool);
            }
            Some(first) => {
                doubt_differences(&mut first.node, &tool.node, &tool.site.because(Reason::Ambiguous).into(), 0)
            }
        }
    }
    kept
}

/// A part that the other definition surely has otherwise is in doubt. Parameters are compared one by one.
fn doubt_differences(kept: &mut Node, other: &Node, doubt: &Doubt, depth: usize) {
    let keys = |node: &Node| {
        if let Data::Object(members) = &node.data { members.keys().cloned().collect() } else { Vec::new() }
    };
    for key in [keys(kept), keys(other)].concat() {
        let theirs = other.get(&key);
        let is_unsure = theirs.map_or(other.get(crate::node::MORE).is_some(), |theirs| !theirs.is_sure())
            || key == crate::node::MORE;
        if is_unsure || kept.get(&key).zip(theirs).is_some_and(|(ours, theirs)| ours.has_value_of(theirs)) {
            continue;
        }
        let goes_deeper = [(0, "inputSchema"), (1, "properties")].contains(&(depth, &key));
        let absent = kept.beside(Data::Unknown);
        let Some(ours) = kept.members().map(|members| members.entry(key).or_insert(absent)) else { continue };
        match theirs.filter(|_| goes_deeper && matches!(ours.data, Data::Object(_))) {
            Some(theirs) => doubt_differences(ours, theirs, doubt, depth + 1),
            None if theirs.is_none_or(Node::is_all_sure) => ours.doubt = Some(doubt.clone()),
            None => {}
        }
    }
}

/// The name of each catalog. Where one file makes several agents, each has its own name after the file's.
pub(super) fn names(homes: &[Vec<Tool<'_>>]) -> Vec<String> {
    let files: Vec<String> = homes.iter().map(|tools| file_of(tools)).collect();
    let mut counts: HashMap<&str, usize> = HashMap::default();
    files.iter().for_each(|file| *counts.entry(file).or_default() += 1);
    let mut taken: HashMap<String, usize> = HashMap::default();
    let name_of = |(tools, file): (&Vec<Tool<'_>>, &String)| {
        let own = tools[0].agent.and_then(agents::Agent::name).filter(|_| counts[file.as_str()] > 1);
        let name = own.map_or(file.clone(), |own| format!("{file}#{}", own.trim().replace(['/', '\\'], " ")));
        match *taken.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            number => format!("{name}#{number}"),
        }
    };
    homes.iter().zip(&files).map(name_of).collect()
}

/// The file of its server or its agent, or of its tools, or else its package.
fn file_of(tools: &[Tool<'_>]) -> String {
    let first = &tools[0];
    let place = tools
        .iter()
        .find_map(|tool| tool.owner)
        .or(Some(first.site).filter(|site| tools.iter().all(|tool| std::ptr::eq(tool.site.file, site.file))));
    let package = Some(first.package.to_string_lossy()).filter(|package| !package.is_empty()).unwrap_or(".".into());
    place.map_or(package.into_owned(), |place| place.file.name().into())
}
