//! The HTTP client under the SDK's Streamable HTTP transport.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use futures_util::stream::{BoxStream, StreamExt, TryStreamExt};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, RequestBuilder, StatusCode};
use rmcp::model::ClientJsonRpcMessage;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransport, StreamableHttpClientTransportConfig, StreamableHttpError,
    StreamableHttpPostResponse,
};
use serde_json::Value;
use sse_stream::{Sse, SseStream};

use super::mcp::Wire;
use crate::http;

const SESSION: &str = "mcp-session-id";
const EVENTS: &str = "text/event-stream";

type Headers = HashMap<HeaderName, HeaderValue>;
type Outcome<T> = Result<T, StreamableHttpError<std::io::Error>>;

#[derive(Clone)]
pub(super) struct Client {
    http: reqwest::Client,
    wire: Wire,
}

pub(super) fn transport(
    url: &str,
    headers: &[(String, String)],
    wire: &Wire,
) -> Result<StreamableHttpClientTransport<Client>> {
    let origin = url::Url::parse(url).context("the URL is not valid")?.origin();
    let header =
        |(name, value): &(String, String)| Some((name.parse::<HeaderName>().ok()?, value.parse::<HeaderValue>().ok()?));
    let headers: HeaderMap =
        headers.iter().map(header).collect::<Option<_>>().context("a header's name or value is not valid")?;
    // Custom headers hold keys, and would follow a redirect to another site.
    let redirects = reqwest::redirect::Policy::custom(move |step| {
        if step.url().origin() == origin && step.previous().len() < 5 { step.follow() } else { step.stop() }
    });
    http::use_tls();
    let client = Client {
        http: reqwest::Client::builder().default_headers(headers).redirect(redirects).build()?,
        wire: wire.clone(),
    };
    Ok(StreamableHttpClientTransport::with_client(client, StreamableHttpClientTransportConfig::with_uri(url)))
}

fn holds(response: &reqwest::Response, kind: &str) -> bool {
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

    async fn refusal(&self, uri: &str, status: StatusCode) -> std::io::Error {
        let streams = async || {
            self.request(Method::GET, uri, None, Headers::new())
                .send()
                .await
                .is_ok_and(|response| response.status().is_success() && holds(&response, EVENTS))
        };
        self.wire.fail(match status.as_u16() {
            401 | 403 => format!("the server answered {status}; pass a token with --header 'Authorization: Bearer ${{TOKEN}}'"),
            400 | 404 | 405 if streams().await => "the server has only the older HTTP+SSE transport; use its Streamable HTTP endpoint (often /mcp) or stdio".into(),
            _ => format!("the server answered {status}, and not with an MCP message"),
        })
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
        let response = sent.map_err(|error| {
            self.wire.fail(format!("cannot reach the server: {}", http::cause(&error.without_url())))
        })?;
        let (status, streams) = (response.status(), holds(&response, EVENTS));
        let session = response.headers().get(SESSION).and_then(|value| value.to_str().ok()).map(String::from);
        if status.is_success() && !matches!(message, ClientJsonRpcMessage::Request(_)) {
            return Ok(StreamableHttpPostResponse::Accepted);
        }
        let (counter, observer) = (self.wire.clone(), self.wire.clone());
        let bytes = response.bytes_stream().map(move |chunk| {
            let chunk = chunk
                .map_err(|error| counter.fail(format!("the reply broke off: {}", http::cause(&error.without_url()))))?;
            counter.count(chunk.len()).map(|()| chunk)
        });
        if streams && status.is_success() {
            let observe = move |event: &Sse| {
                event
                    .data
                    .iter()
                    .filter_map(|data| serde_json::from_str(data).ok())
                    .for_each(|message| observer.observe(&message))
            };
            return Ok(StreamableHttpPostResponse::Sse(
                SseStream::from_bytes_stream(bytes).inspect_ok(observe).boxed(),
                session,
            ));
        }
        let body: Value = serde_json::from_slice(&bytes.try_collect::<Vec<_>>().await?.concat()).unwrap_or_default();
        observer.observe(&body);
        match serde_json::from_value(body).ok().filter(|_| status.is_success() || status == StatusCode::BAD_REQUEST) {
            Some(message) => Ok(StreamableHttpPostResponse::Json(message, session)),
            None => Err(self.refusal(&uri, status).await.into()),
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

    /// Listing tools needs no stream of the server's own messages.
    async fn get_stream(
        &self,
        _: Arc<str>,
        _: Option<Arc<str>>,
        _: Option<String>,
        _: Option<String>,
        _: Headers,
    ) -> Outcome<BoxStream<'static, Result<Sse, sse_stream::Error>>> {
        Err(StreamableHttpError::ServerDoesNotSupportSse)
    }
}
