//! Tools that are written in a program, and where their parts stand in it.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use crate::catalog::dialect::Dialect;
use crate::catalog::observation::Observation;
use crate::catalog::tool::{Tool, Writing};
use crate::catalog::{Catalog, Instructions};
use crate::syntax::json::Json;
use crate::syntax::parse::parse_json;
use crate::syntax::source::{Location, Source};

/// The key of a tool's `_meta` that lists the pointers whose value is not known.
pub const UNKNOWN_KEY: &str = "toolvet/unknown";
/// The key of a tool's `_meta` that says, by pointer, why its framework fails on a schema.
pub const REFUSED_KEY: &str = "toolvet/refused";

/// A part of a tool that only running its program would tell.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Unknown {
    /// The part. The empty pointer means that the tool may not be served at all.
    pub pointer: String,
    /// A clause about the code at `location`.
    pub reason: &'static str,
    /// The code that is the cause.
    pub location: Location,
}

/// Where one tool is written in a program's source.
pub trait Origin: Debug + Send + Sync {
    /// The place of the part at this pointer, or of these words within it.
    fn place(&self, pointer: &str, words: Option<&str>) -> (Arc<Source>, Range<usize>);

    /// The files that its parts stand in.
    fn sources(&self) -> Vec<&Source>;

    /// The parts that are not known, each with its cause.
    fn unknowns(&self) -> Vec<Unknown> {
        Vec::new()
    }

    /// What the code around the tool shows.
    fn observations(&self) -> &[Observation] {
        &[]
    }

    /// Whether the literal parts of the partly unknown text at this pointer, such as an f-string, can reach a model.
    fn has_sure_words(&self, _pointer: &str) -> bool {
        false
    }

    /// Whether a comment there turns the rule off.
    fn is_ignored(&self, _rule: &str, _pointer: &str) -> bool {
        false
    }

    /// The edits that turn the old entry into the new one. `None` unless they are certain to change nothing else.
    fn edits(&self, _old: &Json, _new: &Json) -> Option<Vec<SourceEdit>> {
        None
    }

    /// Like `edits`, whatever else they may change. They are for a person to weigh, and are never applied.
    fn proposed_edits(&self, _old: &Json, _new: &Json) -> Option<Vec<SourceEdit>> {
        None
    }
}

/// One edit to a program's source.
#[derive(Debug, Clone)]
pub struct SourceEdit {
    /// The file.
    pub source: Arc<Source>,
    /// The bytes to replace.
    pub range: Range<usize>,
    /// What to put there.
    pub text: String,
    /// The code to show in a message that tells a person what to write.
    pub shown: Option<String>,
    /// Where the text ends in a list, such as that of an import: the offset of its one item. Edits that differ only there are joined.
    pub list_start: Option<usize>,
}

/// The kinds of tool that a program can define.
#[derive(Clone, Copy)]
pub enum ProgramDialect {
    /// A tool of an MCP server, which has hints.
    Mcp,
    /// A function for a provider's API.
    Function,
    /// A function whose schema is in Gemini's subset of OpenAPI.
    Gemini,
}

/// A tool as it was read from source.
pub struct ProgramTool {
    /// JSON, in MCP's form.
    pub entry: String,
    /// What its framework makes of it.
    pub dialect: ProgramDialect,
    /// Where it is written.
    pub origin: Arc<dyn Origin>,
}

/// What one server or agent of a program serves.
pub struct ProgramCatalog {
    /// What findings call it.
    pub name: String,
    /// Its tools.
    pub tools: Vec<ProgramTool>,
    /// The server's `instructions`. Their origin has them at `/description`.
    pub instructions: Option<(String, Arc<dyn Origin>)>,
    /// Why there may be more tools.
    pub doubts: Vec<String>,
    /// How many of those may be about this server or agent. The rest are about others of its package.
    pub own_doubts: usize,
}

impl Catalog {
    /// A tool that exceeds a limit is left out, and a message about it is returned.
    #[doc(hidden)]
    pub fn of_program(
        ProgramCatalog { name, tools, instructions, doubts, own_doubts }: ProgramCatalog,
    ) -> (Self, Vec<String>) {
        let mut faults = Vec::new();
        let mut read = Vec::new();
        for tool in tools {
            let source = Arc::new(Source::json(&name, tool.entry));
            match parse_json(source.text()).map(|mut parsed| parsed.documents.pop().unwrap_or_default()) {
                Ok(entry) => {
                    let dialect = match tool.dialect {
                        ProgramDialect::Mcp => Dialect::Mcp,
                        ProgramDialect::Function => Dialect::Function,
                        ProgramDialect::Gemini => Dialect::Gemini,
                    };
                    let mut new = Tool::new(entry, dialect, source);
                    new.origin = Some(tool.origin);
                    new.writing = Writing::InProgram;
                    read.push(new);
                }
                Err(error) => {
                    let (file, place) = tool.origin.place("/name", None);
                    faults.push(format!("{}:{}: in this tool, {error}", file.name(), file.locate(place).line));
                }
            }
        }
        let mut catalog = Self::new(name, read);
        catalog.doubts = [doubts, faults.clone()].concat();
        catalog.own_doubts = own_doubts + faults.len();
        catalog.instructions.extend(instructions.map(|(text, origin)| Instructions {
            server: None,
            text,
            origin: Some(origin),
        }));
        (catalog, faults)
    }

    /// Notes a reason why its project may have more tools.
    #[doc(hidden)]
    pub fn add_doubt(&mut self, doubt: String) {
        self.doubts.push(doubt);
    }

    /// Whether there may be more tools than those that were read.
    pub(crate) fn may_lack_tools(&self) -> bool {
        !self.gaps.is_empty() || !self.doubts.is_empty()
    }

    /// Only the tools that `keep` accepts.
    #[doc(hidden)]
    pub fn narrowed(&self, mut keep: impl FnMut(&Tool) -> bool) -> Self {
        let (kept, others): (Vec<&Tool>, Vec<&Tool>) = self.tools.iter().partition(|tool| keep(tool));
        let mut narrowed = self.with_tools(kept.into_iter().cloned().collect());
        narrowed.unshown.extend(others.into_iter().map(|tool| tool.name().to_owned()));
        narrowed
    }
}

impl Tool {
    /// See [`Origin::has_sure_words`].
    pub(crate) fn has_sure_words(&self, at: &str) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.has_sure_words(at))
    }

    /// Whether a comment in its source turns the rule off at this place.
    pub(crate) fn has_comment_against(&self, rule: &str, at: &str) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.is_ignored(rule, at))
    }

    /// Whether it was read from a program's source, and can be edited there.
    #[doc(hidden)]
    pub fn is_in_program(&self) -> bool {
        self.writing == Writing::InProgram
    }

    /// Where its name is written, if it is a program's function. Several agents may be given that one tool.
    pub(crate) fn shared_place(&self) -> Option<(String, usize)> {
        let origin = self.origin.as_ref().filter(|_| self.is_in_program() && self.dialect != Dialect::Mcp)?;
        let (source, range) = origin.place("/name", None);
        Some((source.name().into(), range.start))
    }

    /// Whether some part of it is written in this file of a program.
    #[doc(hidden)]
    pub fn is_written_in(&self, name: &str) -> bool {
        self.program_files().any(|source| source.name() == name)
    }

    /// The files of a program that its parts stand in.
    #[doc(hidden)]
    pub fn program_files(&self) -> impl Iterator<Item = &Source> {
        self.origin.iter().flat_map(|origin| origin.sources())
    }

    /// The source text with this name, for showing a finding on this tool. It falls back to the tool's own text.
    #[doc(hidden)]
    pub fn source_named(&self, name: &str) -> &Source {
        self.program_files().find(|source| source.name() == name).unwrap_or(&self.source)
    }

    #[doc(hidden)]
    pub fn set_origin(&mut self, origin: Arc<dyn Origin>) {
        self.origin = Some(origin);
    }

    /// Notes that a program uses its name, so that no fix renames it in its file.
    #[doc(hidden)]
    pub fn set_named_in_source(&mut self) {
        self.is_named_in_source = true;
    }

    /// Ties a live tool to the one that was read from its source.
    #[doc(hidden)]
    pub fn set_written_as(&mut self, written: &Self) {
        self.origin.clone_from(&written.origin);
        self.written_as = Some(Arc::new(written.clone()));
    }
}
