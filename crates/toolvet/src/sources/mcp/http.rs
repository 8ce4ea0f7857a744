//! The HTTP client under the SDK's Streamable HTTP transport.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use futures_util::stream::{BoxStream, Stream, StreamExt, TryStreamExt};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, RequestBuilder};
use rmcp::model::ClientJsonRpcMessage;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransport, StreamableHttpClientTransportConfig, StreamableHttpError,
    StreamableHttpPostResponse,
};
use serde_json::Value;
use sse_stream::{Sse, SseStream};

use super::capture::Capture;
use super::listing::{Denial, Failure};
use crate::http;

const SESSION: &str = "mcp-session-id";
pub(super) const EVENTS: &str = "text/event-stream";

type Headers = HashMap<HeaderName, HeaderValue>;
type Outcome<T> = Result<T, StreamableHttpError<std::io::Error>>;

#[derive(Clone)]
pub(super) struct Client {
    http: reqwest::Client,
    capture: Capture,
}

pub(super) fn client(url: &str, headers: &[(String, String)]) -> Result<reqwest::Client> {
    url::Url::parse(url).context("the URL is not valid")?;
    let header =
        |(name, value): &(String, String)| Some((name.parse::<HeaderName>().ok()?, value.parse::<HeaderValue>().ok()?));
    let headers: HeaderMap =
        headers.iter().map(header).collect::<Option<_>>().context("a header's name or value is not valid")?;
    // Redirects to another origin are not followed, because custom headers may hold keys and would be sent along.
    let redirects = http::redirects(true);
    http::use_tls();
    Ok(reqwest::Client::builder().user_agent(http::USER_AGENT).default_headers(headers).redirect(redirects).build()?)
}

pub(super) fn transport(
    url: &str,
    headers: &[(String, String)],
    capture: &Capture,
) -> Result<StreamableHttpClientTransport<Client>> {
    let client = Client { http: client(url, headers)?, capture: capture.clone() };
    Ok(StreamableHttpClientTransport::with_client(client, StreamableHttpClientTransportConfig::with_uri(url)))
}

pub(super) fn unreachable(error: reqwest::Error) -> String {
    format!("cannot reach the server: {}", http::cause(&error.without_url()))
}

pub(super) fn refusal(response: &reqwest::Response) -> Failure {
    let status = response.status();
    let answered = format!("the server answered {status}");
    let challenges = response.headers().get_all("www-authenticate").iter().filter_map(|value| value.to_str().ok());
    let challenge = challenges.map(String::from).reduce(|all, next| format!("{all}, {next}"));
    match status.as_u16() {
        code @ (401 | 403) => Failure::Unauthorized(Denial { message: answered, is_forbidden: code == 403, challenge }),
        400 | 404 | 405 => Failure::Refused(answered + ", and not with an MCP message"),
        _ => Failure::Other(answered + ", and not with an MCP message"),
    }
}

/// The body, up to the limit on all that a server sends.
pub(super) fn counted(
    response: reqwest::Response,
    capture: &Capture,
) -> impl Stream<Item = std::io::Result<bytes::Bytes>> + use<> {
    let capture = capture.clone();
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk
            .map_err(|error| capture.fail(format!("the reply broke off: {}", http::cause(&error.without_url()))))?;
        capture.count(chunk.len()).map(|()| chunk)
    })
}

pub(super) fn holds(response: &reqwest::Response, kind: &str) -> bool {
    response.headers().get("content-type").is_some_and(|value| value.as_bytes().starts_with(kind.as_bytes()))
}

impl Client {
    fn request(&self, method: Method, uri: &str, session: Option<Arc<str>>, headers: Headers) -> RequestBuilder {
        let request = self
            .http
            .request(method, uri)
            .header("accept", format!("application/json, {EVENTS}"))
            .headers(headers.into_iter().collect());
        session.iter().fold(request, |request, session| request.header(SESSION, &**session))
    }

    /// The events of a response, each shown to the capture on its way to the SDK.
    fn events(&self, response: reqwest::Response) -> BoxStream<'static, Result<Sse, sse_stream::Error>> {
        let capture = self.capture.clone();
        let observe = move |event: Sse| {
            let parsed = capture.parse(event.data.as_deref().unwrap_or_default().as_bytes());
            if let Ok(Some(message)) = &parsed {
                capture.observe(message);
            }
            std::future::ready(parsed.map(|_| event).map_err(|error| sse_stream::Error::Body(error.into())))
        };
        SseStream::from_bytes_stream(counted(response, &self.capture)).and_then(observe).boxed()
    }
}

impl StreamableHttpClient for Client {
    type Error = std::io::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<StreamableHttpPostResponse> {
        let sent = self.request(Method::POST, &uri, session, headers).json(&message).send().await;
        let response = sent.map_err(|error| self.capture.fail(unreachable(error)))?;
        let status = response.status();
        let streams = holds(&response, EVENTS);
        let session = response.headers().get(SESSION).and_then(|value| value.to_str().ok()).map(String::from);
        if status.is_success() && !matches!(message, ClientJsonRpcMessage::Request(_)) {
            return Ok(StreamableHttpPostResponse::Accepted);
        }
        if streams && status.is_success() {
            return Ok(StreamableHttpPostResponse::Sse(self.events(response), session));
        }
        let refusal = refusal(&response);
        let bytes = counted(response, &self.capture).try_collect::<Vec<_>>().await?.concat();
        let mut body: Value = self.capture.parse(&bytes)?.unwrap_or_default();
        self.capture.observe(&body);
        // An error from a server's HTTP layer has no JSON-RPC id, so it is given the request's.
        if let (ClientJsonRpcMessage::Request(request), true) = (&message, body["error"].is_object()) {
            body["id"] = request.id.clone().into_json_value();
        }
        let may_be_message = status.is_success() || matches!(refusal, Failure::Refused(_));
        match serde_json::from_value(body).ok().filter(|_| may_be_message) {
            Some(message) => Ok(StreamableHttpPostResponse::Json(message, session)),
            None => Err(self.capture.fail_with(refusal).into()),
        }
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<()> {
        _ = self.request(Method::DELETE, &uri, Some(session), headers).send().await;
        Ok(())
    }

    /// Resumes a reply that the server broke off. Listing tools needs no other stream of the server's messages.
    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<BoxStream<'static, Result<Sse, sse_stream::Error>>> {
        let last_event = last_event.ok_or(StreamableHttpError::ServerDoesNotSupportSse)?;
        let sent = self.request(Method::GET, &uri, session, headers).header("last-event-id", last_event).send().await;
        let response = sent.map_err(|error| self.capture.fail(unreachable(error)))?;
        if !response.status().is_success() || !holds(&response, EVENTS) {
            self.capture.fail(format!(
                "the server closed its reply, and answered {} when asked for the rest",
                response.status()
            ));
            return Err(StreamableHttpError::ServerDoesNotSupportSse);
        }
        Ok(self.events(response))
    }
}
