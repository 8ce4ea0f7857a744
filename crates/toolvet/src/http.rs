//! HTTP for embedders, judges and downloads: bounded in time, size and retries.

use std::io::Read;
use std::time::{Duration, Instant};

use anyhow::Result;
use reqwest::blocking::Client;
use serde_json::Value;
use toolvet_core::judge::typesafe::{failure, is_retried};
use toolvet_core::limits::REPLY_BYTES;

pub(crate) const OPENAI_URL: &str = "https://api.openai.com/v1";
const ATTEMPT: Duration = Duration::from_secs(60);

/// ring, and not the default provider, because it builds in seconds with only a C compiler.
#[allow(deprecated)]
pub(crate) fn use_tls() {
    _ = rustls::crypto::ring::default_provider().install_default();
}

pub(crate) fn client() -> Result<Client> {
    use_tls();
    Ok(Client::builder()
        .user_agent(concat!("toolvet/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(10))
        .build()?)
}

/// The innermost cause, which is the telling one and holds no URL.
pub(crate) fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}

/// The key for an OpenAI-compatible endpoint. OpenAI's own key goes to OpenAI alone.
pub(crate) fn key_for(base: &str, variable: &str) -> Option<String> {
    let vendor = match url::Url::parse(base).ok()?.host_str()? {
        "api.openai.com" => "OPENAI_API_KEY",
        "api.voyageai.com" => "VOYAGE_API_KEY",
        _ => variable,
    };
    crate::secrets::key_from(&[variable, vendor])
}

pub(crate) struct Endpoint {
    client: Client,
    url: url::Url,
    key: Option<String>,
    retries: u32,
}

pub(crate) enum Failure {
    /// The class is the TypeSafe SDK's name for it.
    Failed {
        class: &'static str,
        detail: String,
    },
    OutOfTime,
}

impl Endpoint {
    pub(crate) fn new(base: &str, path: &str, key: Option<String>, retries: u32) -> Result<Self> {
        crate::secrets::keep_url(base);
        let mut url = url::Url::parse(base).map_err(|error| anyhow::anyhow!("the base URL is not valid: {error}"))?;
        url.set_path(&format!("{}/{path}", url.path().trim_end_matches('/')));
        Ok(Self { client: client()?, url, key, retries })
    }

    /// The URL with no credentials or query.
    pub(crate) fn label(&self) -> String {
        toolvet_core::judge::page_label(self.url.as_str())
    }

    pub(crate) fn post(&self, body: &Value, deadline: Instant) -> Result<Value, Failure> {
        let mut attempt = 0;
        loop {
            let left = deadline.checked_duration_since(Instant::now()).ok_or(Failure::OutOfTime)?;
            let (failure, wait) = match self.attempt(body, left.min(ATTEMPT)) {
                Ok(reply) => return Ok(reply),
                Err(_) if Instant::now() >= deadline => return Err(Failure::OutOfTime),
                Err(failed) => failed,
            };
            let Some(wait) = wait.filter(|_| attempt < self.retries) else { return Err(failure) };
            std::thread::sleep(
                wait.unwrap_or(Duration::from_millis(500 << attempt))
                    .min(deadline.saturating_duration_since(Instant::now())),
            );
            attempt += 1;
        }
    }

    /// A failure comes with `Some` if it is worth a retry, holding the wait if the server names one.
    fn attempt(&self, body: &Value, time: Duration) -> Result<Value, (Failure, Option<Option<Duration>>)> {
        let start = Instant::now();
        let broken = |error: &(dyn std::error::Error + 'static)| {
            let class = if start.elapsed() >= time { "APITimeoutError" } else { "APIConnectionError" };
            (Failure::Failed { class, detail: cause(error) }, Some(None))
        };
        let request = self.client.post(self.url.clone()).header("accept", "application/json").json(body).timeout(time);
        let response = self
            .key
            .iter()
            .fold(request, |request, key| request.bearer_auth(key))
            .send()
            .map_err(|error| broken(&error.without_url()))?;
        let seconds = |name: &str, unit: f64| {
            response.headers().get(name)?.to_str().ok()?.parse::<f64>().ok().map(|wait| wait / unit)
        };
        let wait = seconds("retry-after-ms", 1000.0)
            .or(seconds("retry-after", 1.0))
            .filter(|wait| (0.0..=60.0).contains(wait));
        let (status, mut bytes) = (response.status(), Vec::new());
        response.take(REPLY_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| broken(&error))?;
        let unusable = |detail: String| (Failure::Failed { class: "APIError", detail }, None);
        if bytes.len() > REPLY_BYTES {
            return Err(unusable(format!("the reply is past the limit of {REPLY_BYTES} bytes")));
        }
        if !status.is_success() {
            let (class, detail) = failure(status.as_u16(), &crate::secrets::redact(&String::from_utf8_lossy(&bytes)));
            return Err((
                Failure::Failed { class, detail },
                is_retried(status.as_u16()).then(|| wait.map(Duration::from_secs_f64)),
            ));
        }
        serde_json::from_slice(&bytes).map_err(|error| unusable(format!("the reply is not JSON: {error}")))
    }
}
