//! Tools in Rust, Java and C#. Their frameworks declare a tool with attributes or a builder, so no code is followed.
//! Constants are resolved, and what is computed is unknown.

mod csharp;
mod expressions;
mod items;
mod java;
mod program;
mod rust;
mod schemas;
mod text;
mod tokens;
mod tree;
mod values;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;
use rayon::prelude::*;
use toolvet_core::Catalog;
use toolvet_core::catalog::origin::{ProgramCatalog, ProgramDialect, ProgramTool};

use self::program::Program;
use self::tree::Unit;
use crate::map::SourceMap;
use crate::node::{Data, Node, Spot};
use crate::project::Project;
use crate::{Fault, Reading};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Rust,
    Java,
    CSharp,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "rs" => Some(Self::Rust),
            "java" => Some(Self::Java),
            "cs" => Some(Self::CSharp),
            _ => None,
        }
    }

    fn may_define_tools(self, text: &str) -> bool {
        match self {
            Self::Rust => rust::may_define_tools(text),
            Self::Java => java::may_define_tools(text),
            Self::CSharp => text.contains("McpServerTool") || text.contains(csharp::LISTER),
        }
    }

    fn is_manifest(self, name: &str) -> bool {
        match self {
            Self::Rust => name == "Cargo.toml",
            Self::Java => name == "pom.xml" || name.starts_with("build.gradle"),
            Self::CSharp => name.ends_with(".csproj"),
        }
    }
}

/// One tool, in MCP's form.
struct Declared {
    node: Node,
    dialect: ProgramDialect,
}

pub(crate) fn read_into(reading: &mut Reading, project: &Project<'_>, paths: &[PathBuf]) {
    for language in [Language::Rust, Language::Java, Language::CSharp] {
        let own = paths.par_iter().filter(|path| Language::of(path) == Some(language));
        let texts: Vec<(&Path, String)> = own.filter_map(|path| Some((path.as_path(), project.text(path)?))).collect();
        let mut marked: Vec<usize> =
            (0..texts.len()).filter(|&index| language.may_define_tools(&texts[index].1)).collect();
        if language == Language::Rust && !marked.is_empty() {
            let for_tests: HashSet<PathBuf> =
                texts.iter().flat_map(|(path, text)| text::test_modules(path, text)).collect();
            marked.retain(|&index| !texts[index].0.with_extension("").ancestors().any(|own| for_tests.contains(own)));
        }
        if !marked.is_empty() {
            read_files(reading, &Program::new(project, language, &texts), &marked);
        }
    }
}

/// What one package has shown.
#[derive(Default)]
struct Package {
    tools: Vec<Declared>,
    /// The places of the tools whose names are not known.
    nameless: Vec<Spot>,
}

fn read_files(reading: &mut Reading, program: &Program<'_>, marked: &[usize]) {
    let read = |&index: &usize| program.unit(index).map(|unit| (unit, tools_in(program, unit)));
    let mut packages: IndexMap<PathBuf, Package> = IndexMap::new();
    for (&index, read) in marked.iter().zip(marked.par_iter().map(read).collect::<Vec<_>>()) {
        let path = program.path(index);
        let Some((unit, tools)) = read else {
            reading.faults.push(Fault::too_large(program.project, path));
            continue;
        };
        reading.parsed.push(path.into());
        reading.faults.extend(unit.error.map(|span| Fault::unparsed(&unit.spot(span))));
        let package = packages.entry(program.package_of(path)).or_default();
        for tool in tools {
            match tool.node.get("name") {
                Some(Node { data: Data::Text(..), doubt: None, .. }) => package.tools.push(tool),
                _ => package.nameless.push(tool.node.spot),
            }
        }
    }
    for (folder, package) in packages {
        add_catalog(reading, &folder, package);
    }
}

fn tools_in(program: &Program<'_>, unit: &Unit) -> Vec<Declared> {
    let mut tools = match program.language {
        Language::Rust => rust::tools(program, unit),
        Language::Java => java::tools(program, unit),
        Language::CSharp => csharp::tools(program, unit),
    };
    // A tool with no name says that there may be more.
    tools.extend(unit.unread.iter().map(|&span| Declared { node: unit.object(span), dialect: ProgramDialect::Mcp }));
    tools
}

/// Which class a server is given is settled when the program runs, so a package is one catalog.
fn add_catalog(reading: &mut Reading, folder: &Path, package: Package) {
    let worded = |spot: &Spot| format!("{}: only running would tell which tools this makes", spot.line());
    let doubts: Vec<String> = package.nameless.iter().map(worded).collect();
    reading.doubts.extend(doubts.clone());
    let Some(first) = package.tools.first().map(|tool| tool.node.spot.layout.path.clone()) else { return };
    if package.tools.iter().any(|tool| matches!(tool.dialect, ProgramDialect::Mcp)) || first.ends_with(".java") {
        reading.servers.push(first.as_str().into());
    }
    let is_one_file = package.tools.iter().all(|tool| tool.node.spot.layout.path == first);
    let name = if is_one_file { first.as_str().into() } else { Path::new(".").join(folder) };
    let name =
        Some(crate::normal(&name).to_string_lossy().into_owned()).filter(|name| !name.is_empty()).unwrap_or(".".into());
    for (number, tools) in apart_by_name(package.tools).into_iter().enumerate() {
        let name = if number == 0 { name.clone() } else { format!("{name}#{}", number + 1) };
        let (catalog, refusals) = Catalog::of_program(ProgramCatalog {
            name,
            tools,
            instructions: None,
            doubts: doubts.clone(),
            own_doubts: doubts.len(),
        });
        reading.faults.extend(refusals.into_iter().map(|message| Fault { path: first.as_str().into(), message }));
        reading.catalogs.push(catalog);
    }
}

/// A file that repeats a name of another file's is taken for another server, such as a second program of the package.
fn apart_by_name(tools: Vec<Declared>) -> Vec<Vec<ProgramTool>> {
    let name_of = |tool: &Declared| tool.node.get("name").map(Node::json).unwrap_or_default();
    let mut servers: Vec<(HashSet<serde_json::Value>, Vec<ProgramTool>)> = Vec::new();
    for file in tools.chunk_by(|a, b| Arc::ptr_eq(&a.node.spot.layout, &b.node.spot.layout)) {
        let has_room = |(names, _): &(HashSet<_>, _)| !file.iter().any(|tool| names.contains(&name_of(tool)));
        let index = servers.iter().position(has_room).unwrap_or(servers.len());
        servers.resize_with(servers.len().max(index + 1), Default::default);
        for tool in file {
            servers[index].0.insert(name_of(tool));
            servers[index].1.push(SourceMap::new(tool.node.clone(), None, None).into_tool(tool.dialect));
        }
    }
    servers.into_iter().map(|(_, tools)| tools).collect()
}
