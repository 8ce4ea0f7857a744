//! From what each host serves to catalogs: each tool once, under its full name, with its server.

mod agents;
mod choosing;
mod homes;
mod observing;
mod slots;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;
use toolvet_core::Catalog;
use toolvet_core::catalog::observation::{Fact, Observation};
use toolvet_core::catalog::origin::{ProgramCatalog, ProgramDialect};
use toolvet_core::language::phrase::code_list;

use crate::collect::choosing::PlacedGap;
use crate::eval::doubt::Reason;
use crate::eval::value::{Kind, Place};
use crate::eval::{Evaluator, Gap};
use crate::handlers::Handler;
use crate::map::SourceMap;
use crate::node::{Data, Doubt, Node, Spot};
use crate::served::definition::Protocol;
use crate::served::replay::Served;
use crate::syntax::{File, is_minified};
use crate::{Depth, Editing, Fault, Reading};

struct Tool<'a> {
    name: String,
    name_literals: Vec<Spot>,
    node: Node,
    /// Set where it is read for editing.
    editable: Option<Node>,
    site: Place<'a>,
    name_place: Place<'a>,
    /// Where its server is made, if that is known.
    owner: Option<Place<'a>>,
    agent: Option<agents::Agent<'a>>,
    package: PathBuf,
    protocol: Protocol,
    dialect: ProgramDialect,
    /// Why it may not be served.
    absence: Option<Doubt>,
    /// Whether it repeats an earlier entry of the same list.
    is_copy: bool,
    handler: Option<Handler<'a>>,
    observations: Vec<Observation>,
}

impl<'a> Tool<'a> {
    fn new(served: Served<'a>, owner: Option<Place<'a>>, package: PathBuf) -> Self {
        let Served { definition, name, name_doubt, absence, .. } = served;
        let (site, protocol, name_place) = (definition.site, definition.protocol, definition.name.place);
        let handler = definition.handler;
        let offer = definition.provider.map(|target| observing::observation((Fact::OfferedTo { target }, site)));
        let dialect = match protocol {
            Protocol::Mcp if definition.has_no_place_for_hints => ProgramDialect::Function,
            Protocol::Mcp => ProgramDialect::Mcp,
            Protocol::Function if definition.is_for_gemini => ProgramDialect::Gemini,
            Protocol::Function => ProgramDialect::Function,
        };
        let name_literals = match definition.name.plain().kind {
            Kind::Text(text) => text.literals.iter().map(|literal| literal.spot()).collect(),
            _ => Vec::new(),
        };
        let node = definition
            .into_node()
            .with("name", Node::new(Data::Text(name.clone(), Vec::new()), name_place).doubted(name_doubt));
        Self {
            name,
            name_literals,
            node,
            editable: None,
            site,
            name_place,
            owner,
            agent: None,
            package,
            protocol,
            dialect,
            absence: absence.map(Doubt::from),
            is_copy: false,
            handler,
            observations: Vec::from_iter(offer),
        }
    }
}

pub(crate) fn reading(evaluator: &mut Evaluator<'_>, depth: Depth, editing: Option<&Editing<'_>>) -> Reading {
    let choosing::Chosen { tools, mut gaps, unserved, of_test_helpers } = choosing::choose(evaluator);
    let project = evaluator.project;
    // A bundle that gave no tool, beside source that did, is a library or a web page.
    let sites: HashSet<&str> = tools.iter().map(|tool| tool.site.file.name()).collect();
    let matters = |file: &File| {
        (sites.is_empty() || sites.contains(file.name()) || !is_minified(file.text()))
            && !project.files.is_excluded(Path::new(file.name()))
    };
    let mut faults = faults(evaluator, matters);
    let mut doubts: Vec<(PathBuf, String)> =
        faults.iter().map(|fault| (project.package_of(&fault.path), fault.message.clone())).collect();
    let mut said = HashSet::default();
    gaps.retain(|placed| matters(placed.gap.place.file));
    let worded = gaps.iter().map(|placed| (placed.package.clone(), worded(placed.gap)));
    doubts.extend(worded.filter(|doubt| said.insert(doubt.clone())));

    let mut homes = homes::by_home(tools);
    if depth == Depth::Handlers {
        observing::observe(evaluator, homes.iter_mut().flatten().collect());
    }
    slots::settle(homes.iter_mut().flatten().map(|tool| &mut tool.node).collect());
    if let Some(editing) = editing {
        slots::keep_editable(project, editing, homes.iter_mut().flatten().collect());
    }
    homes.sort_by_key(|tools| std::cmp::Reverse(tools.len()));
    let server_of = |tools: &Vec<Tool<'_>>| {
        tools.iter().filter(|tool| tool.protocol == Protocol::Mcp).find_map(|tool| Some(tool.owner?.file.name().into()))
    };
    let servers = homes.iter().filter_map(server_of).collect();
    let packages: HashSet<PathBuf> = homes.iter().map(|tools| tools[0].package.clone()).collect();
    let names = homes::names(&homes);
    let mut catalogs = Vec::new();
    for (tools, name) in homes.into_iter().zip(names) {
        // A package that gave no tool may still have some, and the run must not seem whole.
        let is_own =
            |package: &PathBuf| *package == tools[0].package || (catalogs.is_empty() && !packages.contains(package));
        let doubts = doubts.iter().filter(|(package, _)| is_own(package)).map(|(_, doubt)| doubt.clone()).collect();
        let owners: HashSet<_> = tools.iter().filter_map(|tool| Some(tool.owner?.id())).collect();
        let may_be_own = |placed: &&PlacedGap<'_>| {
            is_own(&placed.package) && placed.owner.is_none_or(|owner| owners.is_empty() || owners.contains(&owner))
        };
        let own_doubts =
            gaps.iter().filter(may_be_own).map(|placed| placed.gap.place.id()).collect::<HashSet<_>>().len();
        let home = PathBuf::from(tools[0].site.file.name());
        let instructions = tools.iter().find_map(|tool| tool.owner).and_then(|owner| instructions_of(evaluator, owner));
        let mapped = |tool: Tool<'_>| (tool.node, tool.editable, tool.absence, tool.observations, tool.dialect);
        let tools = Vec::from_iter(tools.into_iter().map(mapped)).into_par_iter();
        let tools = tools.map(|(node, editable, absence, observations, dialect)| {
            SourceMap::new(node, editable, absence).with_observations(observations).into_tool(dialect)
        });
        let tools = tools.collect();
        let (catalog, refusals) = Catalog::of_program(ProgramCatalog { name, tools, instructions, doubts, own_doubts });
        faults.extend(refusals.into_iter().map(|message| Fault { path: home.clone(), message }));
        catalogs.extend(Some(catalog).filter(|catalog| !catalog.tools().is_empty()));
    }
    let doubts = doubts.into_iter().map(|(_, doubt)| doubt).collect();
    let parsed = evaluator.parsed_files().into_iter().map(|file| file.name().into()).collect();
    let notes = [
        left_out_note(&unserved, "nothing serves them"),
        left_out_note(&of_test_helpers, "their file's name is that of a test's helper"),
    ];
    Reading { catalogs, servers, faults, doubts, notes: notes.into_iter().flatten().collect(), parsed }
}

fn worded(Gap { place, cause }: Gap<'_>) -> String {
    match (place.spot().line(), cause.place.spot().line(), cause.reason) {
        (own, _, Reason::Uncalled) => format!("{own}: only its callers would tell this tool's name"),
        (own, other, reason) if own == other => format!("{own}: {}", reason.text()),
        (own, other, reason) => format!("{own}, because of {other}: {}", reason.text()),
    }
}

fn left_out_note(tools: &[(String, Place<'_>)], reason: &str) -> Option<String> {
    let (_, first) = tools.first()?;
    let names = code_list(tools.iter().map(|(name, _)| name.as_str()), 5);
    Some(format!("not checked, since {reason}: {names} ({})", first.spot().line()))
}

/// What is wrong with the files that may define tools.
fn faults(evaluator: &Evaluator<'_>, matters: impl Fn(&File) -> bool) -> Vec<Fault> {
    let project = evaluator.project;
    let broken = |file: &File| {
        let error = Place { file, span: file.errors.iter().find(|error| error.may_hide_tools)?.span };
        Some(Fault::unparsed(&error.spot()))
    };
    let marked = evaluator.parsed_files().into_iter().filter(|file| !file.marks.is_empty() && matters(file));
    project
        .too_large()
        .into_iter()
        .map(|path| Fault::too_large(project, &path))
        .chain(marked.filter_map(broken))
        .collect()
}

/// A server's instructions, wrapped as the `description` of an empty tool so that `SourceMap` can locate them.
fn instructions_of(
    evaluator: &Evaluator<'_>,
    server: Place<'_>,
) -> Option<(String, Arc<dyn toolvet_core::catalog::origin::Origin>)> {
    let mut hosts = evaluator.log.hosts.iter().filter(|host| host.place.id() == server.id());
    let node = hosts.find_map(|host| host.instructions.clone())?;
    let Data::Text(text, _) = &node.data else { return None };
    Some((
        text.clone(),
        Arc::new(SourceMap::new(
            node.beside(Data::Object(Default::default())).with("description", node.clone()),
            None,
            None,
        )),
    ))
}
