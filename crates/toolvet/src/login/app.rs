//! Who toolvet is to a sign-in server: an app that the user names, or one that it registers.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rmcp::transport::auth::{AuthorizationMetadata, OAuthClientConfig};
use serde_json::{Value, json};
use toolvet_core::syntax::sanitize::excerpt;
use url::Url;

use crate::{http, secrets};

/// The SDK picks the way to send a secret from this list in the metadata.
const METHODS: &str = "token_endpoint_auth_methods_supported";
pub(super) const PATIENCE: Duration = Duration::from_secs(30);

pub(super) fn client(id: &str, secret: Option<&str>, redirect: &Url) -> OAuthClientConfig {
    let mut client = OAuthClientConfig::new(id, redirect.as_str());
    client.client_secret = secret.map(String::from);
    client
}

/// Whether a secret goes in a request's body, and not in its `Authorization` header. The SDK decides in the same way.
pub(super) fn posts_secret(metadata: &AuthorizationMetadata) -> bool {
    let methods = metadata.additional_fields.get(METHODS).and_then(Value::as_array);
    methods.is_some_and(|methods| {
        methods.contains(&json!("client_secret_post")) && !methods.contains(&json!("client_secret_basic"))
    })
}

/// What toolvet says of itself, in a registration and in a client ID metadata document alike.
fn description(redirect: &str) -> Value {
    json!({
        "client_name": "toolvet",
        "application_type": "native",
        "redirect_uris": [redirect],
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
    })
}

/// A registration decides how its secret is sent, so that way becomes the only one in `metadata`.
pub(super) async fn identify(
    id: Option<&str>,
    metadata: &mut AuthorizationMetadata,
    redirect: &Url,
    scopes: &[String],
) -> Result<OAuthClientConfig> {
    if let Some(id) = id {
        // An app that a document describes has no secret.
        let is_a_document = id.starts_with("https://") && takes_documents(metadata);
        return Ok(client(
            id,
            secrets::key_from(&["TOOLVET_CLIENT_SECRET"]).as_deref().filter(|_| !is_a_document),
            redirect,
        ));
    }
    let endpoint = metadata.registration_endpoint.as_deref().ok_or_else(|| anyhow!(other_ways(metadata)))?;
    let registered = register(endpoint, redirect, scopes).await.with_context(|| other_ways(metadata))?;
    let method = registered["token_endpoint_auth_method"].as_str();
    metadata.additional_fields.extend(method.map(|method| (METHODS.into(), json!([method]))));
    let secret = registered["client_secret"].as_str().filter(|secret| !secret.is_empty() && method != Some("none"));
    Ok(client(registered["client_id"].as_str().context("its registration gave no client_id")?, secret, redirect))
}

async fn register(endpoint: &str, redirect: &Url, scopes: &[String]) -> Result<Value> {
    let mut body = description(redirect.as_str());
    if !scopes.is_empty() {
        body["scope"] = scopes.join(" ").into();
    }
    let client = reqwest::Client::builder()
        .user_agent(http::USER_AGENT)
        .redirect(http::redirects(true))
        .timeout(PATIENCE)
        .build()?;
    let response = client.post(endpoint).json(&body).send().await.map_err(reqwest::Error::without_url)?;
    let status = response.status();
    let answer: Value = response.json().await.unwrap_or_default();
    let cause = answer["error_description"].as_str().or(answer["error"].as_str()).unwrap_or_default();
    ensure!(status.is_success(), "it answered {status} {}", excerpt(cause, 200));
    Ok(answer)
}

fn takes_documents(metadata: &AuthorizationMetadata) -> bool {
    metadata.additional_fields.get("client_id_metadata_document_supported") == Some(&json!(true))
}

fn other_ways(metadata: &AuthorizationMetadata) -> String {
    if !takes_documents(metadata) {
        return "it does not let toolvet register; if it needs a sign-in at all, register an app with it, and give --client-id and --port".into();
    }
    let mut document = description("http://127.0.0.1:8976/callback");
    document["client_id"] = "https://YOUR-HOST/toolvet.json".into();
    format!(
        "it knows apps by a client ID metadata document. Publish this one at an https address, write that address in it, and \
         sign in with `--client-id ADDRESS --port 8976`:\n{document:#}"
    )
}
