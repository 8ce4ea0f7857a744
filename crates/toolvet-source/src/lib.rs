//! Reads LLM tools from Python, TypeScript, JavaScript, Go, Rust, Java and C#. It parses the source, and never runs or imports it.
//!
//! It serves toolvet's own front ends, and any of it may change in any release.

mod casing;
mod collect;
mod declared;
mod edit;
mod eval;
mod frameworks;
mod graph;
mod handlers;
mod limits;
mod map;
mod node;
mod parses;
mod project;
mod schema;
mod served;
mod syntax;
mod text;
mod uses;
mod versions;
mod workspace;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};
use toolvet_core::Catalog;
use toolvet_core::syntax::source::Source;

use crate::eval::Evaluator;
use crate::eval::value::Heap;
use crate::graph::Graph;
use crate::node::Spot;
pub use crate::parses::Parses;
use crate::project::Project;
pub use crate::project::{Files, normal};
use crate::syntax::{File, Language};

/// What a project's source says.
#[derive(Default)]
pub struct Reading {
    /// One for each server or agent.
    pub catalogs: Vec<Catalog>,
    /// The file that makes each MCP server, the largest first.
    pub servers: Vec<PathBuf>,
    /// The files that may define tools, and could not be read whole.
    pub faults: Vec<Fault>,
    /// Why there may be more tools, each with its place.
    pub doubts: Vec<String>,
    /// Remarks for the user, such as which tools nothing serves.
    pub notes: Vec<String>,
    /// The files that were parsed: those that may define a tool, those that import them, and what all of these import.
    pub parsed: Vec<PathBuf>,
}

/// A file that could not be read whole.
pub struct Fault {
    pub path: PathBuf,
    /// It names the file.
    pub message: String,
}

impl Fault {
    fn too_large(project: &Project<'_>, path: &Path) -> Self {
        let message = format!("{} is past the limit of {} bytes for source", project.shown(path), limits::FILE_BYTES);
        Self { path: path.into(), message }
    }

    fn unparsed(error: &Spot) -> Self {
        Self { path: error.layout.path.as_str().into(), message: format!("{} cannot be parsed", error.line()) }
    }
}

/// What a reading must know to offer edits.
pub struct Editing<'a> {
    /// Whether a file is one that the user allows edits in.
    pub may_edit: &'a (dyn Fn(&Path) -> bool + Sync),
    /// The files that may use what a tool is made of.
    pub users: &'a [PathBuf],
}

/// How far a reading goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// The tools, as a client would be told of them.
    Definitions,
    /// Those, and what their handlers do.
    Handlers,
}

/// Whether it is in a language that is read.
pub fn is_source(path: &Path) -> bool {
    Language::of(path).is_some() || declared::Language::of(path).is_some()
}

/// Whether it is source, or a component or a notebook that may import source.
pub fn may_use_source(path: &Path) -> bool {
    Language::of(path).is_some()
        || path.extension().is_some_and(|own| ["vue", "svelte", "astro", "ipynb"].iter().any(|known| own == *known))
}

/// How many places in the text are not valid in its language.
pub fn syntax_errors(name: &str, text: &str) -> usize {
    on_large_stack(|| File::parse(name, Source::new(name, text), |_, _| Vec::new()).map_or(0, |file| file.errors.len()))
}

/// Reads the tools that these files define. What they import is asked of `files`. With no `editing`, no tool can be edited.
pub fn read(files: &dyn Files, paths: &[PathBuf], depth: Depth, editing: Option<&Editing<'_>>) -> Reading {
    let mut project = Project::new(files, paths);
    // Editing notes facts about the whole project on each file, which would go stale on a kept one.
    project.parses = files.parses().filter(|_| editing.is_none());
    on_large_stack(|| {
        let heap = Heap::default();
        let mut evaluator = Evaluator::new(&heap, &project, &frameworks::HOOKS);
        let followed = Vec::from_iter(paths.iter().filter(|path| Language::of(path).is_some()).cloned());
        evaluator.explore(&Graph::of(&project, &followed));
        let mut reading = collect::reading(&mut evaluator, depth, editing);
        declared::read_into(&mut reading, &project, paths);
        reading
    })
}

/// Runs it on threads whose stacks can take the limits on nesting.
fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
        ThreadPoolBuilder::new().stack_size(limits::STACK_BYTES).build().expect("threads can be started")
    });
    POOL.install(work)
}

#[cfg(test)]
mod tests {
    use super::*;

    pub(crate) struct InMemory<'a>(pub(crate) &'a [(&'a str, &'a str)]);

    impl Files for InMemory<'_> {
        fn read(&self, path: &Path) -> Option<String> {
            self.0.iter().find(|(name, _)| path == *name).map(|(_, text)| text.to_string())
        }

        fn list(&self, folder: &Path) -> Vec<PathBuf> {
            let paths = self.0.iter().flat_map(|(name, _)| Path::new(name).ancestors());
            paths.filter(|path| path.parent() == Some(folder)).map(PathBuf::from).collect()
        }

        fn has(&self, path: &Path) -> bool {
            self.read(path).is_some()
        }
    }

    #[test]
    fn only_what_may_bear_on_a_tool_is_parsed() {
        let files = InMemory(&[
            (
                "server.py",
                "from app import mcp\nfrom words import TEXT\n@mcp.tool(description=TEXT)\ndef ping(): ...\n",
            ),
            ("words.py", "TEXT = 'Pings a host.'\n"),
            ("maths.py", "def add(a, b): return a + b\n"),
        ]);
        let mut reading =
            read(&files, &Vec::from_iter(files.0.iter().map(|(name, _)| name.into())), Depth::Definitions, None);
        reading.parsed.sort();
        assert_eq!(reading.parsed, ["server.py", "words.py"].map(PathBuf::from));
        assert_eq!(reading.catalogs[0].tools()[0].description(), "Pings a host.");
    }
}
