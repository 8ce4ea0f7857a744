//! One conversation with a server, over any transport: the greeting, then each page of tools.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rmcp::model::{
    ClientCapabilities, ClientConfig, ClientRequest, Implementation, ListToolsRequest, PaginatedRequestParams,
    ProtocolVersion,
};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt};
use rmcp::transport::Transport;
use rmcp::{Peer, RoleClient};
use serde_json::Value;
use toolvet_core::syntax::limits;

use super::capture::Capture;

/// For a request that a healthy server may leave unanswered.
const SHORT_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Era {
    /// `initialize`, up to protocol 2025-11-25.
    Handshake,
    /// `server/discover`, from 2026-07-28 on.
    Discovery,
}

pub(super) enum Failure {
    /// The server refused the first request, so another protocol version or transport may work.
    Refused(String),
    Unauthorized(Denial),
    /// The server closed its stdout, which usually means that it has ended.
    Closed(String),
    Other(String),
}

/// A server's 401 or 403.
#[derive(Clone)]
pub(crate) struct Denial {
    pub(super) message: String,
    /// For a 403: the token is known, and does not allow this.
    pub(crate) is_forbidden: bool,
    /// Its `WWW-Authenticate`, which says how to sign in and for which scope.
    pub(crate) challenge: Option<String>,
}

impl Failure {
    pub(super) fn message_mut(&mut self) -> &mut String {
        let (Self::Refused(message)
        | Self::Unauthorized(Denial { message, .. })
        | Self::Closed(message)
        | Self::Other(message)) = self;
        message
    }

    pub(super) fn into_message(mut self) -> String {
        std::mem::take(self.message_mut())
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::Other(format!("{error:#}"))
    }
}

/// What a server offers a model.
pub(super) struct Listing {
    pub(super) tools: Vec<Value>,
    pub(super) instructions: Option<String>,
    /// What it calls itself.
    pub(super) own_name: Option<String>,
    /// Where it broke the protocol, and could still be read.
    pub(super) breaches: Vec<String>,
    /// Whether the server chose the last protocol version that has a handshake, and so may support `server/discover`
    /// too.
    pub(super) may_speak_both_eras: bool,
}

pub(super) async fn list(
    transport: impl Transport<RoleClient> + 'static,
    era: Era,
    capture: &Capture,
) -> Result<Listing, Failure> {
    let mut config =
        ClientConfig::new(ClientCapabilities::default(), Implementation::new("toolvet", env!("CARGO_PKG_VERSION")));
    let lifecycle = match era {
        Era::Handshake => {
            config.protocol_version = ProtocolVersion::V_2025_11_25;
            ClientLifecycleMode::Initialize
        }
        Era::Discovery => ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] },
    };
    let client = config.serve_with_lifecycle(transport, lifecycle).await.map_err(|error| match error {
        ClientInitializeError::JsonRpcError(error) => {
            Failure::Refused(format!("the server refused the handshake: {}", error.message))
        }
        other => Failure::Other(format!("the handshake failed: {other}")),
    })?;

    let greeting = capture.greeting();
    let mut breaches = Vec::new();
    let tools = if greeting["capabilities"]["tools"].is_null() {
        // A server of prompts or resources alone may answer with anything, or not at all.
        match tokio::time::timeout(SHORT_WAIT, page(&client, None, capture)).await {
            Ok(Ok((first, _))) if !first.is_empty() => {
                breaches.push(
                    "has tools and does not declare the `tools` capability, so clients may never ask for them".into(),
                );
                all_pages(&client, capture).await?
            }
            _ => Vec::new(),
        }
    } else {
        all_pages(&client, capture).await?
    };
    _ = tokio::time::timeout(Duration::from_secs(1), client.cancel()).await;
    breaches.extend(capture.stray_output());
    let about = [&greeting["serverInfo"], &greeting["_meta"]["io.modelcontextprotocol/serverInfo"]];
    Ok(Listing {
        tools,
        own_name: about.iter().find_map(|about| about["name"].as_str()).map(String::from),
        instructions: greeting["instructions"].as_str().map(String::from),
        breaches,
        may_speak_both_eras: era == Era::Handshake
            && greeting["protocolVersion"] == ProtocolVersion::V_2025_11_25.as_str(),
    })
}

/// Fetches one page of tools, with the cursor of the next page.
async fn page(
    client: &Peer<RoleClient>,
    cursor: Option<String>,
    capture: &Capture,
) -> Result<(Vec<Value>, Option<String>)> {
    let request = ListToolsRequest::with_param(PaginatedRequestParams::default().with_cursor(cursor));
    client.send_request(ClientRequest::ListToolsRequest(request)).await.context("tools/list failed")?;
    let mut page = capture.take_page();
    let tools =
        std::mem::take(page["tools"].as_array_mut().context("the answer to tools/list has no list of `tools`")?);
    Ok((tools, page["nextCursor"].as_str().map(String::from)))
}

async fn all_pages(client: &Peer<RoleClient>, capture: &Capture) -> Result<Vec<Value>> {
    let (mut tools, mut next) = page(client, None, capture).await?;
    let mut seen = HashSet::new();
    while let Some(cursor) = next {
        let is_new = seen.insert(cursor.clone());
        let mut more;
        if cursor.is_empty() {
            // An empty cursor is valid, but many servers use it to mean "no more", and then refuse it or repeat a page.
            let Ok(Ok(found)) = tokio::time::timeout(SHORT_WAIT, page(client, Some(cursor), capture)).await else {
                break;
            };
            (more, next) = found;
            if more.first().is_none_or(|first| tools.iter().any(|tool| tool["name"] == first["name"])) {
                break;
            }
        } else {
            ensure!(is_new, "the server repeats a pagination cursor, so its list never ends");
            (more, next) = page(client, Some(cursor), capture).await?;
        }
        tools.append(&mut more);
        ensure!(tools.len() <= limits::LIST_ITEMS, "the number of tools is past the limit of {}", limits::LIST_ITEMS);
    }
    Ok(tools)
}
