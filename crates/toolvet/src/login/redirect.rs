//! The loopback address that the browser comes back to.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use tiny_http::{Request, Response, Server};
use toolvet_core::syntax::sanitize::excerpt;
use url::Url;

pub(super) struct Redirect {
    server: Server,
    pub(super) url: Url,
}

/// The browser's request to the redirect address. It stays open until it is told the result of the sign-in.
pub(super) struct Arrival {
    request: Request,
    query: HashMap<String, String>,
}

impl Redirect {
    pub(super) fn listen(port: u16) -> Result<Self> {
        let server =
            Server::http(("127.0.0.1", port)).map_err(|error| anyhow!("cannot listen on port {port}: {error}"))?;
        let url = Url::parse(&format!("http://{}/callback", server.server_addr()))?;
        Ok(Self { server, url })
    }

    pub(super) fn wait(&self, timeout: Duration) -> Result<Arrival> {
        let deadline = Instant::now() + timeout;
        loop {
            let request = self.server.recv_timeout(deadline.saturating_duration_since(Instant::now()))?;
            let request = request.with_context(|| format!("nobody signed in within {} s", timeout.as_secs_f64()))?;
            match self.url.join(request.url()).ok().filter(|url| url.path() == self.url.path() && url.query().is_some())
            {
                Some(url) => return Ok(Arrival { query: url.query_pairs().into_owned().collect(), request }),
                None => _ = request.respond(Response::empty(404)),
            }
        }
    }
}

impl Arrival {
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.query.get(key).map(String::as_str)
    }

    /// The authorization code. `state` is the value that was sent with the sign-in request, and it must match.
    pub(super) fn code(&self, state: &str) -> Result<&str> {
        if self.get("state") != Some(state) {
            bail!("the browser came back with the wrong `state`, so its answer is not to this sign-in");
        }
        if let Some(error) = self.get("error") {
            let detail = self.get("error_description").map(|detail| format!(" ({})", excerpt(detail, 200)));
            bail!("the sign-in was refused: {}{}", excerpt(error, 80), detail.unwrap_or_default());
        }
        self.get("code").context("the browser came back with no code")
    }

    pub(super) fn answer(self, has_worked: bool) {
        let (status, text) = if has_worked {
            (200, "toolvet is signed in. You can close this tab.")
        } else {
            (400, "toolvet is not signed in. The terminal says why.")
        };
        _ = self.request.respond(Response::from_string(text).with_status_code(status));
    }
}
