//! HTTP for models, embedders, judges and downloads: bounded in time, size and retries.

mod failure;

use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, ensure};
use backon::{BackoffBuilder, ExponentialBuilder};
use reqwest::StatusCode;
use reqwest::blocking::{Client, ClientBuilder};
use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::redirect::Policy;
use serde_json::Value;
use toolvet_core::chat::errors::is_retried;
use toolvet_core::language::address::without_credentials;
use toolvet_core::syntax::limits::REPLY_BYTES;

use crate::process;
use crate::secrets::redact_log;

pub(crate) use self::failure::Failure;

pub(crate) const USER_AGENT: &str = concat!("toolvet/", env!("CARGO_PKG_VERSION"));
pub(crate) const OPENAI_URL: &str = "https://api.openai.com/v1";
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for a longer wait is not tried again.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const ATTEMPT: Duration = Duration::from_secs(60);
const MOST_REDIRECTS: usize = 5;

/// Installs ring as the TLS provider. Unlike the default provider, it builds in seconds with only a C compiler.
#[allow(deprecated)]
pub(crate) fn use_tls() {
    _ = rustls::crypto::ring::default_provider().install_default();
}

fn client_builder() -> ClientBuilder {
    use_tls();
    Client::builder().user_agent(USER_AGENT).connect_timeout(Duration::from_secs(10))
}

#[cfg(feature = "local-embedder")]
pub(crate) fn client() -> Result<Client> {
    Ok(client_builder().build()?)
}

/// The redirect policy. A request with a key is not redirected to another origin, because reqwest would pass on a
/// header such as `x-api-key`.
pub(crate) fn redirects(has_key: bool) -> Policy {
    Policy::custom(move |attempt| {
        let is_at_home = attempt.previous().first().is_some_and(|first| first.origin() == attempt.url().origin());
        if (is_at_home || !has_key) && attempt.previous().len() <= MOST_REDIRECTS {
            attempt.follow()
        } else {
            attempt.stop()
        }
    })
}

/// The innermost cause of an error. It is the most informative one, and holds no URL.
pub(crate) fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}

/// The environment variables that hold the API key of the vendor at this URL.
pub(crate) fn vendor_variables(base: &str) -> &'static [&'static str] {
    let url = url::Url::parse(base).ok().filter(|url| url.scheme() == "https");
    match url.as_ref().and_then(url::Url::host_str) {
        Some("api.openai.com") => &["OPENAI_API_KEY"],
        Some("api.voyageai.com") => &["VOYAGE_API_KEY"],
        Some("api.anthropic.com") => &["ANTHROPIC_API_KEY"],
        Some("generativelanguage.googleapis.com") => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        Some("openrouter.ai") => &["OPENROUTER_API_KEY"],
        _ => &[],
    }
}

/// The key in `variable`, or else the one in the vendor's usual variable. A vendor's key is only ever sent to that
/// vendor.
pub(crate) fn key_for(base: &str, variable: &str) -> Option<String> {
    crate::secrets::key_from(&[&[variable], vendor_variables(base)].concat())
}

pub(crate) struct Endpoint {
    client: Client,
    url: url::Url,
    headers: HeaderMap,
    retries: usize,
    timeout: Duration,
    /// The earliest time for the next request. It is shared, because a `Retry-After` applies to every thread.
    not_before: Mutex<Instant>,
    /// How many requests it has answered.
    answered: AtomicUsize,
    /// Whether the body of an error is an answer all the same.
    is_answer: fn(&Value) -> bool,
}

struct FailedAttempt {
    failure: Failure,
    retry: Retry,
}

enum Retry {
    No,
    Backoff,
    /// The server named the wait.
    After(Duration),
}

impl Retry {
    fn asked_by(status: StatusCode, headers: &HeaderMap, body: &Value) -> Self {
        if !is_retried(status.as_u16()) {
            return Self::No;
        }
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let span = |name: &str, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
        let until_date = || {
            let date = httpdate::parse_http_date(header("retry-after")?).ok()?;
            Some(date.duration_since(SystemTime::now()).unwrap_or_default())
        };
        // Gemini names the wait in the body, as in "37s". Its OpenAI endpoint wraps that body in a list.
        let in_body = || {
            let details = body.get(0).unwrap_or(body)["error"]["details"].as_array()?;
            let delay = details.iter().find_map(|detail| detail["retryDelay"].as_str())?;
            Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok().map(|wait| wait.max(FIRST_WAIT))
        };
        match span("retry-after-ms", 0.001).or_else(|| span("retry-after", 1.0)).or_else(until_date).or_else(in_body) {
            Some(wait) => Self::After(wait),
            None => Self::Backoff,
        }
    }
}

/// Joins a base URL and a path. The base may already end in the start of the path, or in all of it, and that part is
/// not repeated.
fn joined(base: &str, path: &str) -> String {
    let base = base.trim_end_matches('/');
    let starts = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]);
    let stem = starts.rev().find_map(|start| base.strip_suffix(start)?.strip_suffix('/')).unwrap_or(base);
    format!("{stem}/{path}")
}

impl Endpoint {
    pub(crate) fn new(base: &str, path: &str, retries: usize) -> Result<Self> {
        crate::secrets::keep_url(base);
        ensure!(
            ["http://", "https://"].iter().any(|start| base.to_ascii_lowercase().starts_with(start)),
            "the base URL must start with http:// or https://"
        );
        let mut url = url::Url::parse(base).map_err(|error| anyhow::anyhow!("the base URL is not valid: {error}"))?;
        url.set_path(&joined(url.path(), path));
        Ok(Self {
            client: client_builder().redirect(redirects(false)).build()?,
            url,
            headers: HeaderMap::new(),
            retries,
            timeout: ATTEMPT,
            not_before: Mutex::new(Instant::now()),
            answered: AtomicUsize::new(0),
            is_answer: |_| false,
        })
    }

    /// Adds the key as a bearer token. reqwest drops that header if a redirect leads to another host.
    pub(crate) fn with_bearer(mut self, key: Option<&str>) -> Result<Self> {
        if let Some(key) = key {
            self.headers.insert("authorization", header_value(&format!("Bearer {key}"))?);
        }
        Ok(self)
    }

    pub(crate) fn with_header(mut self, name: &'static str, value: Option<&str>) -> Result<Self> {
        if let Some(value) = value {
            self.headers.insert(name, header_value(value)?);
            self.client = client_builder().redirect(redirects(true)).build()?;
        }
        Ok(self)
    }

    /// Sets the time limit for each attempt.
    pub(crate) fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    pub(crate) fn answering_with(self, is_answer: fn(&Value) -> bool) -> Self {
        Self { is_answer, ..self }
    }

    /// The URL with no credentials or query.
    pub(crate) fn label(&self) -> String {
        without_credentials(self.url.as_str())
    }

    fn not_before(&self) -> MutexGuard<'_, Instant> {
        self.not_before.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tries until it works, the retries run out or the deadline passes.
    pub(crate) fn post(&self, body: &Value, deadline: Instant) -> Result<Value, Failure> {
        let time_left = || deadline.checked_duration_since(Instant::now()).ok_or(Failure::OutOfTime);
        let mut backoff = ExponentialBuilder::new().with_min_delay(FIRST_WAIT).with_max_times(self.retries).build();
        let mut own_turn = Instant::now();
        let mut answered_before = self.answered.load(Ordering::Relaxed);
        loop {
            let is_turn = || Instant::now() >= own_turn.max(*self.not_before());
            process::wait_until(time_left()?, || is_turn() || process::is_interrupted());
            if process::is_interrupted() {
                return Err(Failure::NotAsked("not asked, since the run was interrupted"));
            }
            let FailedAttempt { failure, retry } = match self.attempt(body, time_left()?.min(self.timeout)) {
                Ok(value) => {
                    self.answered.fetch_add(1, Ordering::Relaxed);
                    return Ok(value);
                }
                Err(failed) => failed,
            };
            time_left()?;
            // Under a rate limit, other threads may use each free slot. While they get answers, a wait that the server
            // asks for does not count as a retry.
            let answered = self.answered.load(Ordering::Relaxed);
            let others_went_on = std::mem::replace(&mut answered_before, answered) < answered;
            let is_queuing = others_went_on && matches!(retry, Retry::After(wait) if wait >= FIRST_WAIT);
            match (retry, if is_queuing { Some(Duration::ZERO) } else { backoff.next() }) {
                (Retry::No, _) | (_, None) => return Err(failure),
                (Retry::After(wait), _) if wait > LONGEST_WAIT => {
                    let minutes = wait.as_secs().div_ceil(60);
                    let detail = format!("{failure}; the server asks for a wait of about {minutes} min");
                    return Err(Failure::Status { code: StatusCode::TOO_MANY_REQUESTS.as_u16(), detail });
                }
                (Retry::Backoff, Some(wait)) => own_turn = Instant::now() + wait,
                (Retry::After(wait), _) => {
                    let mut not_before = self.not_before();
                    *not_before = (*not_before).max(Instant::now() + wait);
                }
            }
        }
    }

    fn attempt(&self, body: &Value, time: Duration) -> Result<Value, FailedAttempt> {
        let start = Instant::now();
        let broken = |error: &(dyn std::error::Error + 'static)| {
            let failure = if start.elapsed() >= time { Failure::Timeout } else { Failure::Connection };
            FailedAttempt { failure: failure(cause(error)), retry: Retry::Backoff }
        };
        let unusable = |detail: String| FailedAttempt { failure: Failure::Unusable(detail), retry: Retry::No };

        let request =
            self.client.post(self.url.clone()).header("accept", "application/json").headers(self.headers.clone());
        let response = request.json(body).timeout(time).send().map_err(|error| broken(&error.without_url()))?;
        let status = response.status();
        let headers = response.headers().clone();
        let mut bytes = Vec::new();
        response.take(REPLY_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| broken(&error))?;
        if bytes.len() > REPLY_BYTES {
            return Err(unusable(format!("the reply is past the limit of {REPLY_BYTES} bytes")));
        }
        if status.is_redirection() {
            return Err(unusable(format!(
                "{} redirects to another host, which the key is not sent to",
                status.as_u16()
            )));
        }
        if !status.is_success() {
            let error = serde_json::from_slice(&bytes).unwrap_or_default();
            if (self.is_answer)(&error) {
                return Ok(error);
            }
            let retry = Retry::asked_by(status, &headers, &error);
            let failure = Failure::of_status(status.as_u16(), &redact_log(&String::from_utf8_lossy(&bytes)));
            return Err(FailedAttempt { failure, retry });
        }
        serde_json::from_slice(&bytes).map_err(|error| unusable(format!("the reply is not JSON: {error}")))
    }
}

fn header_value(text: &str) -> Result<HeaderValue> {
    let mut value =
        HeaderValue::from_str(text).map_err(|_| anyhow::anyhow!("the key has a character that no header can hold"))?;
    value.set_sensitive(true);
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_may_hold_part_of_the_path() {
        for base in ["", "/", "/v1", "/v1/", "/v1/messages"] {
            assert_eq!(joined(base, "v1/messages"), "/v1/messages");
        }
        assert_eq!(joined("/apiv1", "v1/messages"), "/apiv1/v1/messages");
    }

    #[test]
    fn a_vendors_key_is_for_its_own_host_over_tls() {
        assert_eq!(vendor_variables("https://api.anthropic.com"), ["ANTHROPIC_API_KEY"]);
        for base in
            ["http://api.anthropic.com", "https://api.anthropic.com.example", "https://api.openai.com@example.com"]
        {
            assert_eq!(vendor_variables(base), [""; 0], "{base}");
        }
    }
}
