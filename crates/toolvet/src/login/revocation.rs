//! Asks a sign-in server to revoke the tokens, as RFC 7009 has it.

use anyhow::{Context, Result, ensure};
use reqwest::redirect::Policy;
use url::{Url, form_urlencoded};

use super::store::{Login, Slot};
use super::{app, is_private};
use crate::http;

/// Revokes the tokens that a new sign-in has replaced, as far as the server allows. Those of the same app are left to run
/// out, since a server may revoke an app's whole grant with them.
pub(super) fn revoke_replaced(earlier: Option<Login>, slot: &Slot) {
    if let (Some(earlier), Ok(current)) = (earlier, slot.read())
        && earlier.credentials.client_id != current.credentials.client_id
    {
        _ = revoke(&earlier);
    }
}

pub(super) fn revoke(login: &Login) -> Result<()> {
    let endpoint = login.metadata.additional_fields.get("revocation_endpoint").and_then(|endpoint| endpoint.as_str());
    let endpoint = Url::parse(endpoint.context("the server offers no way to do that")?)?;
    ensure!(is_private(&endpoint), "its address for that does not use https://");
    http::use_tls();
    let client = reqwest::blocking::Client::builder()
        .user_agent(http::USER_AGENT)
        .redirect(Policy::none())
        .timeout(app::PATIENCE)
        .build()?;
    let id = &login.credentials.client_id;
    let revoke_one = |kind: &str, token: &str| {
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("token", token).append_pair("token_type_hint", kind);
        let mut request = client.post(endpoint.clone()).header("content-type", "application/x-www-form-urlencoded");
        let encoded = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
        match &login.client_secret {
            Some(secret) if !app::posts_secret(&login.metadata) => {
                request = request.basic_auth(encoded(id), Some(encoded(secret)))
            }
            secret => {
                _ = form
                    .append_pair("client_id", id)
                    .extend_pairs(secret.iter().map(|secret| ("client_secret", secret)))
            }
        }
        let status = request.body(form.finish()).send().map_err(reqwest::Error::without_url)?.status();
        ensure!(status.is_success(), "the server answered {status}");
        Ok(())
    };
    // Both are tried whatever becomes of the first, since a server may revoke only one kind.
    let tokens = serde_json::to_value(&login.credentials.token_response)?;
    let outcomes = ["refresh_token", "access_token"]
        .map(|kind| tokens[kind].as_str().map_or(Ok(()), |token| revoke_one(kind, token)));
    outcomes.into_iter().collect()
}
