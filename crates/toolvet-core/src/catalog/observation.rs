//! What a program's code shows about a tool, beyond its definition. A reader gives only facts that it is sure of.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use crate::catalog::tool::Tool;
use crate::syntax::json::Json;
use crate::syntax::source::{Location, Source};

/// A fact, with the code that shows it.
#[derive(Debug, Clone)]
pub struct Observation {
    /// What is so.
    pub fact: Fact,
    /// The file of that code.
    pub source: Arc<Source>,
    /// Its bytes there.
    pub range: Range<usize>,
}

/// A `param` is a parameter's path, such as `filter.kiln`.
#[derive(Debug, Clone)]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Fact {
    /// The handler is past a limit, so nothing else is known of it.
    NotFollowed,
    /// The handler does nothing with this argument.
    Unread { param: String },
    /// The handler uses this key, which the schema lacks.
    ReadsUndeclared { key: String },
    /// The handler fails whenever this argument is absent.
    Demands { param: String },
    /// The handler takes these values, each at some place, where this argument is absent.
    FallsBack { param: String, values: Vec<Json> },
    /// The handler compares this argument with these texts.
    Compares { param: String, values: Vec<String> },
    /// The handler fails on each text but these.
    TakesOnly { param: String, values: Vec<String> },
    /// The function that answers for all of the server's tools does not know this one.
    NotDispatched,
    /// That function also knows this name, which no tool has. Only one tool of a server has such facts.
    AlsoDispatches { name: String },
    /// The handler's structured result has this shape. A part that is not known is null, and an object that may have
    /// more keys has the key `*`.
    Gives { sample: Value },
    /// The handler's result has no structured part.
    GivesOnlyText,
    /// The handler does this to something that an argument names.
    Does(Deed),
    /// The handler changes nothing, and calls nothing outside the project.
    DoesNothing,
    /// Hints are written for the tool, and its server is not given them.
    HintsDropped,
    /// The tool's `destructiveHint` is its library's default.
    HintsDefaulted,
    /// The tool is sent to the provider that has this id as a target.
    OfferedTo { target: &'static str },
}

/// An effect of a handler.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Deed {
    WritesFile,
    MovesFile,
    DeletesFile,
    SendsDelete,
}

impl Observation {
    pub(crate) fn location(&self) -> Location {
        self.source.locate(self.range.clone())
    }
}

impl Tool {
    pub(crate) fn observations(&self) -> &[Observation] {
        self.origin.as_ref().map_or(&[], |origin| origin.observations())
    }
}
