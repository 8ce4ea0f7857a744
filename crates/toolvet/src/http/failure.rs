//! Why a request to an API gave no answer.

use std::fmt;

use toolvet_core::chat::errors::error_text;

#[derive(Clone)]
pub(crate) enum Failure {
    /// The server answered with an error.
    Status {
        code: u16,
        detail: String,
    },
    Connection(String),
    /// One attempt took too long.
    Timeout(String),
    /// A reply came, and is of no use.
    Unusable(String),
    /// The time for all attempts is over.
    OutOfTime,
    NotAsked(&'static str),
}

impl Failure {
    pub(super) fn of_status(code: u16, body: &str) -> Self {
        Self::Status { code, detail: error_text(code, body) }
    }

    /// Whether the server found fault with what was sent.
    pub(crate) fn is_about_the_request(&self) -> bool {
        matches!(self, Self::Status { code: 400 | 422, .. })
    }

    /// Whether any other request to this endpoint would fail in the same way.
    pub(crate) fn is_about_the_endpoint(&self) -> bool {
        matches!(self, Self::Connection(_) | Self::Status { code: 401 | 403 | 404, .. })
    }

    /// Whether the server turned the request down, so that waiting will not help.
    pub(crate) fn is_refusal(&self) -> bool {
        matches!(self, Self::Status { code: 400 | 401 | 403 | 404 | 422, .. })
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Timeout(_) => f.write_str("no answer in time; --timeout allows more"),
            Self::Connection(detail) => write!(f, "cannot reach the server: {detail}"),
            Self::Status { code: 404, detail } => {
                write!(f, "{detail}; check the model's name, and the URL, which often ends in /v1")
            }
            Self::Status { detail, .. } | Self::Unusable(detail) => f.write_str(detail),
            Self::OutOfTime => f.write_str("no answer in time"),
            Self::NotAsked(cause) => f.write_str(cause),
        }
    }
}
