//! The requests file: what users ask, and which call each request needs.

mod read;
mod write;

use std::sync::Arc;

use foldhash::HashSet;
use serde_json::{Map, Value};

use crate::chat::Turn;
use crate::margins::Recorder;
use crate::syntax::error::Error;
use crate::syntax::source::Source;
pub use crate::trial::requests::write::write_requests;

const VERSION: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Request {
    pub text: String,
    /// The acceptable tools. Empty if no tool should be called, and `None` if all is right that `never` allows.
    pub expect: Option<Vec<String>>,
    /// Values that the call must have. It may have others too.
    pub arguments: Map<String, Value>,
    /// Tools that must not be called.
    pub never: Vec<String>,
    pub history: Vec<Turn>,
    /// The server or agent that it is for, where there are several.
    pub catalog: Option<String>,
    /// The model that wrote it, or `log`.
    pub generated: Option<String>,
    /// For whoever reviews the file.
    pub note: Option<String>,
}

pub struct Requests {
    source: Arc<Source>,
    /// Each with the offset of its `expect`, or of its start if it has none.
    pub(super) items: Vec<(Request, usize)>,
}

impl Request {
    pub(super) fn expected(&self) -> &[String] {
        self.expect.as_deref().unwrap_or_default()
    }
}

impl Requests {
    pub(super) fn error_at(&self, offset: usize, cause: &str) -> Error {
        self.source.error_at(offset, cause)
    }
}

/// The npm package's recorder writes a query as `user: …`, and in later turns adds what the assistant said.
fn users_words(query: &str) -> &str {
    let Some(turns) = query.strip_prefix("user: ") else { return query.trim() };
    turns.split_once("\n\nassistant: ").map_or(turns, |(words, _)| words).trim()
}

/// Each distinct query, with the first tool that was called for it. Later calls answer a tool's result, not the user.
pub fn requests_from_log(recorder: &Recorder) -> Vec<Request> {
    let mut seen = HashSet::default();
    let calls = recorder.calls().map(|(query, chosen)| (users_words(query), chosen));
    let firsts = calls.filter(|(query, _)| !query.is_empty() && seen.insert(*query));
    let request = |(query, chosen): (&str, &[String])| Request {
        text: query.into(),
        expect: Some(chosen.iter().take(1).cloned().collect()),
        generated: Some("log".into()),
        ..Request::default()
    };
    firsts.map(request).collect()
}
