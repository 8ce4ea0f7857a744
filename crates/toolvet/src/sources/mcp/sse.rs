//! The HTTP+SSE transport of protocol 2024-11-05, which the SDK no longer has: one stream in, and a POST for each message out.

use anyhow::{Context, anyhow};
use futures_util::stream::{BoxStream, StreamExt};
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use sse_stream::{Sse, SseStream};
use url::Url;

use super::capture::Capture;
use super::http::{self, EVENTS};
use super::listing::Failure;

pub(super) struct Events {
    client: reqwest::Client,
    endpoint: Url,
    events: BoxStream<'static, Result<Sse, sse_stream::Error>>,
    capture: Capture,
}

pub(super) async fn connect(url: &str, headers: &[(String, String)], capture: &Capture) -> Result<Events, Failure> {
    let client = http::client(url, headers)?;
    let sent = client.get(url).header("accept", EVENTS).send().await;
    let response = sent.map_err(|error| Failure::Refused(http::unreachable(error)))?;
    if !response.status().is_success() || !http::holds(&response, EVENTS) {
        return Err(match http::refusal(&response) {
            unauthorized @ Failure::Unauthorized(_) => unauthorized,
            other => Failure::Refused(other.into_message()),
        });
    }
    let home = response.url().clone();
    let mut events = SseStream::from_bytes_stream(http::counted(response, capture)).boxed();
    let named = loop {
        match events.next().await {
            Some(Ok(event)) if event.event.as_deref() == Some("endpoint") => break event.data.unwrap_or_default(),
            Some(Ok(_)) => {}
            _ => return Err(Failure::Refused("the event stream names no endpoint".into())),
        }
    };
    let endpoint = home.join(named.trim()).context("the event stream's endpoint is not a URL")?;
    if endpoint.origin() != home.origin() {
        return Err(anyhow!("the event stream names an endpoint on another origin, which is sent nothing").into());
    }
    Ok(Events { client, endpoint, events, capture: capture.clone() })
}

impl Transport<RoleClient> for Events {
    type Error = std::io::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        let request = self.client.post(self.endpoint.clone()).json(&message);
        let capture = self.capture.clone();
        async move {
            let response = request.send().await.map_err(|error| capture.fail(http::unreachable(error)))?;
            if response.status().is_success() { Ok(()) } else { Err(capture.fail_with(http::refusal(&response))) }
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        while let Some(Ok(event)) = self.events.next().await {
            let Some(message) = self.capture.parse(event.data.unwrap_or_default().as_bytes()).ok()? else { continue };
            self.capture.observe(&message);
            if let Some(message) = message.get("id").and_then(|_| serde_json::from_value(message.clone()).ok()) {
                return Some(message);
            }
        }
        self.capture.fail("the server closed its event stream before it listed its tools");
        None
    }

    async fn close(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
