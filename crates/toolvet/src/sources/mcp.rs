//! Lists an MCP server's tools through the official SDK. No tool is ever called.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rmcp::RoleClient;
use rmcp::model::{ClientRequest, ListToolsRequest, PaginatedRequestParams, ProtocolVersion};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use toolvet_core::judge::page_label;
use toolvet_core::{Catalog, limits};

use super::{mcp_http, mcp_stdio};
use crate::secrets;

pub(crate) enum Server {
    Stdio { command: Vec<String>, env: Vec<(String, String)>, cwd: Option<PathBuf> },
    Http { url: String, headers: Vec<(String, String)> },
}

/// What a transport saw on the wire. The SDK's types drop unknown fields and refuse a malformed tool, and a linter
/// needs both, so each page of tools is kept as it was sent.
#[derive(Clone, Default)]
pub(super) struct Wire(Arc<Mutex<Seen>>);

#[derive(Default)]
struct Seen {
    page: Option<Value>,
    fault: Option<String>,
    bytes: usize,
}

impl Wire {
    fn seen(&self) -> std::sync::MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn observe(&self, message: &Value) {
        if message["result"].get("tools").is_some() {
            self.seen().page = Some(message["result"].clone());
        }
    }

    /// Notes the real cause of a failure that the SDK will only see as a closed transport.
    pub(super) fn fail(&self, cause: impl Into<String>) -> std::io::Error {
        std::io::Error::other(self.seen().fault.get_or_insert(cause.into()).clone())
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

impl Server {
    pub(super) fn label(&self) -> String {
        self.keep_secrets();
        match self {
            Self::Http { url, .. } => page_label(url),
            Self::Stdio { command, .. } => {
                secrets::redact(&command.iter().map(|word| page_label(word)).collect::<Vec<_>>().join(" ")).into()
            }
        }
    }

    fn keep_secrets(&self) {
        match self {
            Self::Stdio { command, env, .. } => {
                secrets::keep_environment();
                secrets::keep_arguments(command);
                env.iter().for_each(|(name, value)| secrets::keep_named(name, value));
            }
            Self::Http { url, headers } => {
                secrets::keep_url(url);
                headers.iter().for_each(|(name, value)| secrets::keep_named(name, value));
            }
        }
    }

    pub(super) fn catalogs(&self, label: &str, timeout: Duration) -> Result<Vec<Catalog>> {
        self.keep_secrets();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        // Servers from protocol 2026-07-28 on may refuse `initialize`, and older ones may crash on what replaces it.
        let modern = ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
        let tools =
            runtime.block_on(self.attempt(ClientLifecycleMode::Initialize, timeout)).or_else(|error| match error
                .is::<Refused>()
            {
                true => runtime.block_on(self.attempt(modern, timeout)).map_err(|_| error),
                false => Err(error),
            })?;
        ensure!(!tools.is_empty(), "the server lists no tools");
        super::read_live(label, &json!({ "tools": tools }))
    }

    async fn attempt(&self, lifecycle: ClientLifecycleMode, timeout: Duration) -> Result<Vec<Value>> {
        let wire = Wire::default();
        let (outcome, mut process) = match self {
            Self::Http { url, headers } => (
                tokio::time::timeout(timeout, list(mcp_http::transport(url, headers, &wire)?, lifecycle, &wire)).await,
                None,
            ),
            Self::Stdio { command, env, cwd } => {
                let (transport, process) = mcp_stdio::start(command, env, cwd.as_deref(), &wire)?;
                (tokio::time::timeout(timeout, list(transport, lifecycle, &wire)).await, Some(process))
            }
        };
        // Its stdin is closed by now, and a server may have something to clean up.
        let status = process.as_mut().and_then(|process| process.exit_status(Duration::from_millis(250)));
        let error = match outcome {
            Ok(Ok(tools)) => return Ok(tools),
            Ok(Err(error)) => error,
            Err(_) => anyhow!("no list of tools within {} s; --timeout allows longer", timeout.as_secs_f64()),
        };
        let fault = wire.seen().fault.take().map(|fault| match status.filter(|_| fault == mcp_stdio::CLOSED) {
            Some(status) => format!("the server ended ({status}) before it listed its tools"),
            None => fault,
        });
        let refused = error.is::<Refused>();
        let message = fault.filter(|_| !refused).unwrap_or_else(|| format!("{error:#}"))
            + &process.as_mut().map(|process| process.last_words()).unwrap_or_default();
        Err(if refused { Refused(message).into() } else { anyhow!(message) })
    }
}

/// The server answered the handshake with an error.
#[derive(Debug)]
struct Refused(String);

impl std::fmt::Display for Refused {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refused {}

async fn list(
    transport: impl Transport<RoleClient> + 'static,
    lifecycle: ClientLifecycleMode,
    wire: &Wire,
) -> Result<Vec<Value>> {
    let client = ().serve_with_lifecycle(transport, lifecycle).await.map_err(|error| match error {
        ClientInitializeError::JsonRpcError(error) => {
            Refused(format!("the server refused the handshake: {}", error.message)).into()
        }
        other => anyhow!("the handshake failed: {other}"),
    })?;
    let (mut tools, mut cursor, mut seen) = (Vec::new(), None, HashSet::new());
    loop {
        let request = ListToolsRequest::with_param(PaginatedRequestParams::default().with_cursor(cursor));
        client.send_request(ClientRequest::ListToolsRequest(request)).await.context("tools/list failed")?;
        let mut page = wire.seen().page.take().unwrap_or_default();
        tools.append(page["tools"].as_array_mut().context("the answer to tools/list has no list of `tools`")?);
        ensure!(tools.len() <= limits::LIST_ITEMS, "the number of tools is past the limit of {}", limits::LIST_ITEMS);
        cursor = page["nextCursor"].as_str().filter(|cursor| !cursor.is_empty()).map(String::from);
        match &cursor {
            Some(cursor) => {
                ensure!(seen.insert(cursor.clone()), "the server repeats a pagination cursor, so its list never ends")
            }
            None => break,
        }
    }
    _ = tokio::time::timeout(Duration::from_secs(1), client.cancel()).await;
    Ok(tools)
}
