//! Signing in to a hosted MCP server, with the SDK's OAuth flow.

mod redirect;
mod store;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationMetadata, CredentialStore, InMemoryCredentialStore, OAuthClientConfig,
};
use toolvet_core::judge::state::page_label;
use url::{Host, Url};

use self::redirect::Redirect;
use self::store::{Login, Slot};
use crate::{Exit, args, console, http, secrets, sources};

const NO_FOLDER: &str = "there is no home folder to keep a sign-in in";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Freshness {
    /// Use the stored token, and renew it only if it has expired.
    AsStored,
    /// Renew the token, because the server has refused it.
    Renewed,
}

/// Whether a token sent to this URL is safe from being read on the way: the URL is HTTPS, or HTTP on loopback.
fn is_private(url: &Url) -> bool {
    let is_loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback)
}

fn parsed(url: &str) -> Result<Url> {
    secrets::keep_url(url);
    Url::parse(url).ok().filter(Url::has_host).context("give the server's URL, which starts with https://")
}

async fn manager(url: &Url) -> Result<(AuthorizationManager, InMemoryCredentialStore)> {
    http::use_tls();
    let memory = InMemoryCredentialStore::new();
    // Private addresses are allowed, because a company's sign-in server often has one.
    let mut manager = AuthorizationManager::new_allowing_private_addresses(page_label(url.as_str())).await?;
    manager.set_credential_store(memory.clone());
    Ok((manager, memory))
}

fn client(id: &str, secret: Option<&String>, redirect: &Url) -> OAuthClientConfig {
    let mut client = OAuthClientConfig::new(id, redirect.as_str());
    client.client_secret = secret.cloned();
    client
}

pub(crate) fn login(args: &args::Login) -> Result<Exit> {
    let url = parsed(&args.url)?;
    ensure!(is_private(&url), "signing in needs https://, except on this machine");
    let slot = Slot::of(&url).context(NO_FOLDER)?;
    let timeout = sources::seconds(Some(args.timeout))?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let label = secrets::server_address(&args.url);
    if let Err(error) = runtime.block_on(sign_in(args, &url, &slot, timeout)) {
        let is_open = !slot.is_filled() && sources::try_listing(&args.url).is_ok();
        return Err(error.context(if is_open {
            format!("{label} lists its tools with no sign-in, and none was made")
        } else {
            label
        }));
    }
    // One sign-in often covers a whole host, so it also succeeds for a mistyped path. Listing the tools catches that.
    sources::try_listing(&args.url)
        .with_context(|| format!("signed in, but {label} lists no tools; is that the server's whole address?"))?;
    console::aside(&format!("Signed in. `toolvet check --mcp {label}` now lists its tools."));
    Ok(Exit::Passed)
}

async fn discover(manager: &mut AuthorizationManager) -> Result<AuthorizationMetadata> {
    let metadata = manager.resolve_metadata().await.context("cannot find out how to sign in")?.metadata;
    let endpoints = [&metadata.authorization_endpoint, &metadata.token_endpoint];
    ensure!(
        endpoints.iter().all(|endpoint| Url::parse(endpoint).is_ok_and(|endpoint| is_private(&endpoint))),
        "its sign-in does not use https://"
    );
    manager.set_metadata(metadata.clone());
    Ok(metadata)
}

async fn sign_in(args: &args::Login, url: &Url, slot: &Slot, timeout: Duration) -> Result<()> {
    let (mut manager, memory) = manager(url).await?;
    let metadata = discover(&mut manager).await?;
    let scopes = if args.scope.is_empty() { manager.select_scopes(None, &[]) } else { args.scope.clone() };
    let scopes: Vec<&str> = scopes.iter().map(String::as_str).collect();
    let redirect = Redirect::listen(args.port)?;
    let client = match &args.client_id {
        Some(id) => client(id, secrets::key_from(&["TOOLVET_CLIENT_SECRET"]).as_ref(), &redirect.url),
        None => manager.register_client("toolvet", redirect.url.as_str(), &scopes).await.context(
            "it does not let toolvet register; if it needs a sign-in at all, register an app with it, and give --client-id and --port",
        )?,
    };
    manager.configure_client(client.clone())?;
    let page = Url::parse(&manager.get_authorization_url(&scopes).await?)?;
    let state =
        page.query_pairs().find(|(key, _)| key == "state").map(|(_, state)| state).context("the SDK gave no state")?;

    console::aside(&format!("Sign in at this address:\n{page}"));
    if !args.no_browser {
        let page = page.to_string();
        // The browser is opened on another thread, because a text browser would block. If none opens, the user has the
        // printed address.
        std::thread::spawn(move || _ = webbrowser::open(&page));
    }
    let arrival = redirect.wait(timeout)?;
    let finish = async {
        let code = arrival.code(&state)?;
        secrets::keep_named("token", code);
        manager.exchange_code_for_token_with_issuer(code, &state, arrival.get("iss")).await?;
        slot.write(&Login::new(metadata, client.client_secret, memory.load().await?.context("no token came")?))
    };
    let outcome = finish.await;
    arrival.answer(outcome.is_ok());
    outcome
}

pub(crate) fn logout(url: &str) -> Result<Exit> {
    let was_signed_in = Slot::of(&parsed(url)?).context(NO_FOLDER)?.clear()?;
    let outcome = if was_signed_in { "Signed out of" } else { "You were not signed in to" };
    console::aside(&format!("{outcome} {}", secrets::server_address(url)));
    Ok(Exit::Passed)
}

/// The access token for this server. `None` if the user has not signed in, or must again.
pub(crate) async fn token(url: &str, freshness: Freshness) -> Result<Option<String>> {
    let Ok(url) = Url::parse(url) else { return Ok(None) };
    let Some(slot) = Slot::of(&url).filter(Slot::is_filled) else { return Ok(None) };
    let _lock = slot.lock()?;
    let login = slot.read()?;
    let (mut manager, memory) = manager(&url).await?;
    manager.set_metadata(login.metadata.clone());
    manager.configure_client(client(&login.credentials.client_id, login.client_secret.as_ref(), &url))?;
    memory.save(login.credentials.clone()).await?;

    let token = async {
        if freshness == Freshness::Renewed {
            manager.refresh_token().await?;
        }
        manager.get_access_token().await
    };
    let token = match token.await {
        Ok(token) => token,
        Err(AuthError::AuthorizationRequired | AuthError::TokenRefreshRejected(_)) => return Ok(None),
        Err(error) => return Err(error).context("cannot renew the sign-in; try again, or run `toolvet login`"),
    };
    let credentials = memory.load().await?.context("no token came")?;
    if serde_json::to_value(&credentials)? != serde_json::to_value(&login.credentials)? {
        slot.write(&Login::new(login.metadata, login.client_secret, credentials))?;
    }
    Ok(Some(token))
}
