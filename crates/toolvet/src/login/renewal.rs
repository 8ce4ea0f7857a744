//! The token of a stored sign-in, renewed where it must be.

use std::sync::Arc;

use anyhow::{Context, Result};
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, CredentialStore, InMemoryCredentialStore, OAuthHttpClient, OAuthHttpClientFuture,
    OAuthHttpRequest, default_oauth_http_client,
};
use toolvet_core::language::address::without_credentials;
use url::{Url, form_urlencoded};

use super::app;
use super::store::{Login, Slot};
use crate::http;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Freshness {
    /// Use the stored token, and renew it only if it has expired.
    AsStored,
    /// Renew the token, because the server has refused it.
    Renewed,
}

/// Makes a renewal name the resource of the grant. The SDK would name the server's URL, which a strict server refuses.
struct NamingResource<C> {
    client: C,
    resource: Option<String>,
}

impl<C: OAuthHttpClient> OAuthHttpClient for NamingResource<C> {
    fn execute(&self, mut call: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        if let Some(resource) = &self.resource {
            let others = form_urlencoded::parse(call.request.body()).filter(|(key, _)| key != "resource");
            let form = form_urlencoded::Serializer::new(String::new())
                .extend_pairs(others)
                .append_pair("resource", resource)
                .finish();
            *call.request.body_mut() = form.into();
        }
        self.client.execute(call)
    }
}

/// The access token for this server. `None` if the user has not signed in, or must again.
pub(crate) async fn token(url: &str, freshness: Freshness) -> Result<Option<String>> {
    let Ok(url) = Url::parse(url) else { return Ok(None) };
    let Some(slot) = Slot::of(&url).filter(Slot::is_filled) else { return Ok(None) };
    let _lock = slot.lock()?;
    let login = slot.read()?;
    http::use_tls();
    let client = NamingResource { client: default_oauth_http_client()?, resource: login.resource.clone() };
    let mut manager =
        AuthorizationManager::new_with_oauth_http_client(without_credentials(url.as_str()), Arc::new(client)).await?;
    let memory = InMemoryCredentialStore::new();
    manager.set_credential_store(memory.clone());
    manager.set_metadata(login.metadata.clone());
    manager.configure_client(app::client(&login.credentials.client_id, login.client_secret.as_deref(), &url))?;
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
        slot.write(&Login::new(login.metadata, login.client_secret, login.resource, credentials))?;
    }
    Ok(Some(token))
}
