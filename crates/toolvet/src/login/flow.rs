//! One trip through the browser, which ends with a stored sign-in.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rmcp::transport::auth::{AuthorizationManager, AuthorizationMetadata, CredentialStore, InMemoryCredentialStore};
use toolvet_core::language::address::without_credentials;
use toolvet_core::language::phrase::code_list;
use url::Url;

use super::redirect::Redirect;
use super::store::{Login, Slot};
use super::{app, is_private};
use crate::{args, console, http, secrets};

pub(super) struct SignIn<'a> {
    pub(super) args: &'a args::Login,
    pub(super) url: &'a Url,
    pub(super) slot: &'a Slot,
    /// What the server answered to a real request with no token. It may be the only place that names the metadata.
    pub(super) challenge: Option<String>,
    pub(super) timeout: Duration,
}

impl SignIn<'_> {
    /// With no `scopes`, it asks for the least that the server names.
    pub(super) fn run(&self, scopes: &[String]) -> Result<()> {
        http::use_tls();
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(self.authorize(scopes))
    }

    async fn discover(&self, manager: &AuthorizationManager) -> Result<AuthorizationMetadata> {
        let found = manager.resolve_metadata_from_challenge(self.challenge.as_deref()).await;
        let found = found.context("cannot find out how to sign in")?;
        ensure!(found.source.is_discovered(), "it publishes no OAuth metadata, so there is no safe way to sign in");
        let metadata = found.metadata;
        let endpoints = [&metadata.authorization_endpoint, &metadata.token_endpoint].into_iter();
        ensure!(
            endpoints
                .chain(&metadata.registration_endpoint)
                .all(|endpoint| Url::parse(endpoint).is_ok_and(|endpoint| is_private(&endpoint))),
            "its sign-in does not use https://"
        );
        ensure!(
            metadata.code_challenge_methods_supported.iter().flatten().any(|method| method == "S256"),
            "its sign-in does not declare PKCE (S256 in `code_challenge_methods_supported`), without which a code can be \
             stolen; send a token with --header instead"
        );
        Ok(metadata)
    }

    async fn authorize(&self, scopes: &[String]) -> Result<()> {
        let memory = InMemoryCredentialStore::new();
        // Private addresses are allowed, because a company's sign-in server often has one.
        let mut manager =
            AuthorizationManager::new_allowing_private_addresses(without_credentials(self.url.as_str())).await?;
        manager.set_credential_store(memory.clone());
        let mut metadata = self.discover(&manager).await?;
        manager.set_metadata(metadata.clone());
        let scopes = if scopes.is_empty() { manager.select_initial_scopes(&[]).await } else { scopes.to_vec() };
        let redirect = Redirect::listen(self.args.port)?;
        let client = app::identify(self.args.client_id.as_deref(), &mut metadata, &redirect.url, &scopes).await?;
        manager.set_metadata(metadata.clone());
        manager.configure_client(client.clone())?;

        let page =
            Url::parse(&manager.get_authorization_url(&Vec::from_iter(scopes.iter().map(String::as_str))).await?)?;
        let asked = |name: &str| page.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned());
        let state = asked("state").context("the SDK gave no state")?;
        self.open(&page, &scopes);
        let arrival = redirect.wait(self.timeout)?;
        let finish = async {
            let code = arrival.code(&state)?;
            secrets::keep_named("token", code);
            manager.exchange_code_for_token_with_issuer(code, &state, arrival.get("iss")).await?;
            let credentials = memory.load().await?.context("no token came")?;
            self.slot.write(&Login::new(metadata, client.client_secret, asked("resource"), credentials))
        };
        let outcome = finish.await;
        arrival.answer(outcome.is_ok());
        outcome
    }

    fn open(&self, page: &Url, scopes: &[String]) {
        let scope =
            if scopes.is_empty() { String::new() } else { format!(", for the scope {}", code_list(scopes, 12)) };
        console::aside(&format!("Sign in at this address{scope}:\n{page}"));
        if !self.args.no_browser {
            let page = page.to_string();
            // The browser is opened on another thread, because a text browser would block. If none opens, the user has
            // the printed address.
            std::thread::spawn(move || _ = webbrowser::open(&page));
        }
    }
}
