//! Lists an MCP server's tools through the official SDK. No tool is ever called.

mod capture;
mod http;
mod listing;
mod sse;
mod stdio;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use serde_json::json;
use toolvet_core::Catalog;
use toolvet_core::language::address::without_credentials;
use toolvet_core::syntax::sanitize::excerpt;

use self::capture::Capture;
pub(crate) use self::listing::Denial;
use self::listing::{Era, Failure, Listing};
use crate::login::{self, Freshness};
use crate::secrets;

pub(crate) enum Server {
    Stdio { command: Vec<String>, env: Vec<(String, String)>, cwd: Option<PathBuf> },
    Http { url: String, headers: Vec<(String, String)> },
}

/// One way to ask a server.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Protocol {
    Usual(Era),
    /// The HTTP+SSE transport of 2024.
    Events,
}

/// A program's name, without its folder and without any arguments that were written into the same word.
fn program_name(word: &str) -> &str {
    let is_a_path = Path::new(word).exists();
    let program =
        if is_a_path { word } else { word.split_whitespace().find(|part| !part.contains('=')).unwrap_or_default() };
    Path::new(program).file_name().and_then(|name| name.to_str()).unwrap_or("the server")
}

/// Turns a server's own name into a catalog name that stays the same from run to run.
fn lasting_name(own: &str) -> Option<String> {
    const MOST_CHARACTERS: usize = 80;
    // FastMCP gives a server that has no name a new one at each start.
    let is_made_up =
        own.strip_prefix("FastMCP-").is_some_and(|id| id.len() == 4 && id.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let name = secrets::redact(if is_made_up { "FastMCP" } else { own.trim() });
    Some(excerpt(&name, MOST_CHARACTERS).into_owned()).filter(|name| !name.is_empty())
}

impl Server {
    /// The name that errors use. It leaves out arguments and unusual path segments, because any of them may be a
    /// secret.
    pub(super) fn label(&self) -> String {
        match self {
            Self::Http { url, .. } => secrets::server_address(url),
            Self::Stdio { command, .. } => program_name(command.first().map_or("", String::as_str)).into(),
        }
    }

    /// Its URL or its command. `[[ignores]]` and stored baselines may name it so, and it tells two servers of one name
    /// apart.
    fn typed(&self) -> String {
        match self {
            Self::Http { url, .. } => without_credentials(url),
            Self::Stdio { command, .. } => {
                command.iter().map(|word| without_credentials(word)).collect::<Vec<_>>().join(" ")
            }
        }
    }

    fn keep_secrets(&self) {
        let named = match self {
            Self::Stdio { command, env, .. } => {
                secrets::keep_environment();
                secrets::keep_arguments(command);
                env
            }
            Self::Http { url, headers } => {
                secrets::keep_url(url);
                headers
            }
        };
        for (name, value) in named {
            secrets::keep_named(name, value);
        }
    }

    /// Like `catalog`, but a server with no tools is an error. It is for a server that was named directly, where
    /// nothing would be checked otherwise.
    pub(super) fn catalog_with_tools(&self, name: Option<&str>, timeout: Duration) -> Result<Catalog> {
        let catalog = self.catalog(name, timeout)?;
        ensure!(!catalog.tools().is_empty(), "the server lists no tools");
        Ok(catalog)
    }

    /// With no `name`, the catalog gets the one that the server gives itself.
    pub(super) fn catalog(&self, name: Option<&str>, timeout: Duration) -> Result<Catalog> {
        self.keep_secrets();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let Listing { tools, instructions, breaches, own_name, .. } =
            runtime.block_on(self.signed_in(timeout)).map_err(|failure| anyhow!(failure.into_message()))?;
        let typed = name.map_or_else(|| self.typed(), String::from);
        let name =
            name.map(String::from).or(own_name.as_deref().and_then(lasting_name)).unwrap_or_else(|| self.label());
        let read = if tools.is_empty() { Vec::new() } else { super::read_live(&name, &json!({ "tools": tools }))? };
        let mut catalog = Catalog::merge("", read);
        catalog.rename(name, typed);
        catalog.set_instructions(instructions.as_deref());
        catalog.add_breaches(breaches);
        Ok(catalog)
    }

    /// How the server turns a request for its tools down, if it does. With `signed_in`, the stored token is sent.
    pub(crate) fn denial(&self, signed_in: bool, timeout: Duration) -> Result<Option<Denial>> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let outcome = if signed_in {
            runtime.block_on(self.signed_in(timeout))
        } else {
            runtime.block_on(self.in_any_way(timeout))
        };
        Ok(if let Err(Failure::Unauthorized(denial)) = outcome { Some(denial) } else { None })
    }

    /// Lists the tools with the token from `toolvet login`, unless the user gave an `Authorization` header. It never
    /// opens a browser or waits for the user.
    async fn signed_in(&self, timeout: Duration) -> Result<Listing, Failure> {
        let Self::Http { url, headers } = self else { return self.in_any_way(timeout).await };
        if headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("authorization")) {
            let mut outcome = self.in_any_way(timeout).await;
            if let Err(Failure::Unauthorized(denial)) = &mut outcome {
                denial.message +=
                    "; check the `Authorization` header that you gave, which is sent in place of any sign-in";
            }
            return outcome;
        }
        let token = async |freshness| {
            let token = tokio::time::timeout(timeout, login::token(url, freshness)).await;
            token.map_err(|_| anyhow!("the sign-in was not renewed within {} s", timeout.as_secs_f64()))?
        };
        let list_with = async |token: Option<String>| {
            let bearer = token.map(|token| ("authorization".into(), format!("Bearer {token}")));
            let server = Self::Http { url: url.clone(), headers: headers.iter().cloned().chain(bearer).collect() };
            server.in_any_way(timeout).await
        };
        let stored = token(Freshness::AsStored).await?;
        let was_signed_in = stored.is_some();
        let mut outcome = list_with(stored).await;
        // A new token has the same scope, so it cannot help against a 403.
        if matches!(&outcome, Err(Failure::Unauthorized(denial)) if !denial.is_forbidden)
            && let Some(renewed) = token(Freshness::Renewed).await?
        {
            outcome = list_with(Some(renewed)).await;
        }
        if let Err(Failure::Unauthorized(denial)) = &mut outcome {
            denial.message = format!("{}; {}", denial.message, login::advice(url, denial, was_signed_in));
        }
        outcome
    }

    /// Tries each protocol in turn. The handshake comes first, because older servers may crash or hang on
    /// `server/discover`.
    async fn in_any_way(&self, timeout: Duration) -> Result<Listing, Failure> {
        let start = Instant::now();
        let refusal = match self.attempt(Protocol::Usual(Era::Handshake), timeout).await {
            // A server that supports both protocols may give current clients a different list, so it is asked again.
            // The wait for that is based on how long the first answer took.
            Ok(listing) if listing.may_speak_both_eras => {
                let patience = timeout.min(3 * start.elapsed() + Duration::from_secs(2));
                return Ok(self.attempt(Protocol::Usual(Era::Discovery), patience).await.unwrap_or(listing));
            }
            Err(refusal @ Failure::Refused(_)) => refusal,
            outcome => return outcome,
        };
        let events = matches!(self, Self::Http { .. }).then_some(Protocol::Events);
        for protocol in [Protocol::Usual(Era::Discovery)].into_iter().chain(events) {
            match self.attempt(protocol, timeout).await {
                Err(Failure::Refused(_)) => {}
                outcome => return outcome,
            }
        }
        Err(refusal)
    }

    async fn attempt(&self, protocol: Protocol, timeout: Duration) -> Result<Listing, Failure> {
        let capture = Capture::default();
        let mut process = None;
        let list = async {
            match (self, protocol) {
                (Self::Http { url, headers }, Protocol::Usual(era)) => {
                    listing::list(http::transport(url, headers, &capture)?, era, &capture).await
                }
                (Self::Http { url, headers }, Protocol::Events) => {
                    listing::list(sse::connect(url, headers, &capture).await?, Era::Handshake, &capture).await
                }
                (Self::Stdio { command, env, cwd }, _) => {
                    let (transport, started) = stdio::start(command, env, cwd.as_deref(), &capture)?;
                    process = Some(started);
                    let era = if let Protocol::Usual(era) = protocol { era } else { Era::Handshake };
                    listing::list(transport, era, &capture).await
                }
            }
        };
        let outcome = tokio::time::timeout(timeout, list).await.unwrap_or_else(|_| {
            Err(Failure::Other(format!("no list of tools within {} s; --timeout allows longer", timeout.as_secs_f64())))
        });
        // The server's stdin is closed at this point, so it gets a moment to clean up and exit.
        let status = process.as_mut().and_then(|process| process.exit_status(Duration::from_millis(250)));
        outcome.map_err(|failure| {
            let mut failure = match failure {
                Failure::Refused(_) => failure,
                _ => capture.take_fault().unwrap_or(failure),
            };
            if let (Failure::Closed(message), Some(status)) = (&mut failure, status) {
                *message = format!("the server ended ({status}) before it listed its tools");
            }
            let message = failure.message_mut();
            *message = secrets::redact_log(message);
            message.extend(capture.stray_output().map(|stray| format!("; the server {stray}")));
            message.extend(process.as_mut().map(|process| process.stop_and_read_stderr()));
            failure
        })
    }
}
