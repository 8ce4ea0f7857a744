//! What a server sent, as it sent it. The SDK's types drop unknown fields and refuse a malformed tool, and a linter needs
//! both, so each page of tools is kept as it was sent.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use toolvet_core::syntax::limits;
use toolvet_core::syntax::sanitize::excerpt;

use super::listing::Failure;
use crate::secrets::redact_log;

#[derive(Clone, Default)]
pub(super) struct Capture(Arc<Mutex<Seen>>);

#[derive(Default)]
struct Seen {
    page: Option<Value>,
    /// The answer to `initialize` or `server/discover`.
    greeting: Value,
    first_stray_line: Option<String>,
    fault: Option<Failure>,
    bytes: usize,
}

impl Capture {
    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Parses a message, and gives `None` if it is not JSON. JSON that is nested too deeply is an error, since it may
    /// be the answer that is awaited.
    pub(super) fn parse(&self, bytes: &[u8]) -> std::io::Result<Option<Value>> {
        match serde_json::from_slice(bytes) {
            Err(error) if error.to_string().starts_with("recursion limit") => {
                Err(self.fail(format!("the depth of nesting in its reply is past the limit of {}", limits::NESTING)))
            }
            parsed => Ok(parsed.ok()),
        }
    }

    pub(super) fn observe(&self, message: &Value) {
        let result = &message["result"];
        if result.get("tools").is_some() {
            self.seen().page = Some(result.clone());
        } else if result.get("capabilities").is_some() {
            self.seen().greeting = result.clone();
        }
    }

    pub(super) fn take_page(&self) -> Value {
        self.seen().page.take().unwrap_or_default()
    }

    pub(super) fn greeting(&self) -> Value {
        self.seen().greeting.clone()
    }

    pub(super) fn note_stray_line(&self, line: &str) {
        self.seen().first_stray_line.get_or_insert_with(|| excerpt(&redact_log(line.trim()), 120).into_owned());
    }

    pub(super) fn stray_output(&self) -> Option<String> {
        let line = self.seen().first_stray_line.clone()?;
        Some(format!("wrote \"{line}\" to stdout, which is for MCP messages alone"))
    }

    /// Notes the real cause of a failure that the SDK will only see as a closed transport.
    pub(super) fn fail_with(&self, failure: Failure) -> std::io::Error {
        std::io::Error::other(self.seen().fault.get_or_insert(failure).message_mut().clone())
    }

    pub(super) fn fail(&self, cause: impl Into<String>) -> std::io::Error {
        self.fail_with(Failure::Other(cause.into()))
    }

    pub(super) fn take_fault(&self) -> Option<Failure> {
        self.seen().fault.take()
    }

    pub(super) fn count(&self, bytes: usize) -> std::io::Result<()> {
        self.seen().bytes += bytes;
        let within = self.seen().bytes <= limits::REPLY_BYTES;
        if within { Ok(()) } else { Err(self.flooded()) }
    }

    pub(super) fn flooded(&self) -> std::io::Error {
        self.fail(format!("the server sent more than the limit of {} bytes", limits::REPLY_BYTES))
    }
}
