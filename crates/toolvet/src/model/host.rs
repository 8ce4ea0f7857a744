//! Where each API is, and how it takes a key.

use anyhow::{Result, ensure};
use toolvet_core::chat::Api;

use crate::http::{self, Endpoint};

/// The API version that is sent by the SDK which the tests compare this client with.
const ANTHROPIC_VERSION: &str = "2026-10-21";

pub(crate) struct Host<'a> {
    pub(crate) api: Api,
    pub(crate) model: &'a str,
    /// The base URL, or `None` for the provider's own.
    pub(crate) url: Option<&'a str>,
    /// The variable with the key for this host, whoever runs it.
    pub(crate) key_variable: &'static str,
}

/// The API to use by default. If no URL is given, it is guessed from the model's name.
pub(crate) fn usual_api(model: &str, url: Option<&str>) -> Api {
    match url {
        None if model.starts_with("claude") => Api::Anthropic,
        None if model.trim_start_matches("models/").starts_with("gemini") => Api::Gemini,
        // OpenAI's current models take no tools on Chat Completions.
        None => Api::OpenAiResponses,
        Some(url) if http::vendor_variables(url) == http::vendor_variables(http::OPENAI_URL) => Api::OpenAiResponses,
        Some(_) => Api::OpenAi,
    }
}

impl Host<'_> {
    fn base(&self) -> &str {
        self.url.unwrap_or(match self.api {
            Api::OpenAi | Api::OpenAiResponses => http::OPENAI_URL,
            Api::Anthropic => "https://api.anthropic.com",
            Api::Gemini => "https://generativelanguage.googleapis.com",
        })
    }

    /// A large provider refuses a prompt that is too long. A local runtime may cut it, and say nothing.
    pub(super) fn may_cut_prompts(&self) -> bool {
        http::vendor_variables(self.base()).is_empty()
    }

    /// Fails if there is neither a URL nor a key, so that forgetting `--model-url` does not send the tools to a
    /// provider.
    pub(crate) fn ensure_has_key(&self) -> Result<()> {
        ensure!(
            self.url.is_some() || http::key_for(self.base(), self.key_variable).is_some(),
            "{} needs a key: set {}; for another host or a local model, give its URL with --model-url",
            self.base(),
            http::vendor_variables(self.base()).first().unwrap_or(&self.key_variable)
        );
        Ok(())
    }

    pub(super) fn endpoint(&self, retries: usize) -> Result<Endpoint> {
        let key = http::key_for(self.base(), self.key_variable);
        let key = key.as_deref();
        let at = |path: &str| Endpoint::new(self.base(), path, retries);
        match self.api {
            Api::OpenAi => at("chat/completions")?.with_bearer(key),
            Api::OpenAiResponses => at("responses")?.with_bearer(key),
            // The SDK sends a bearer token, and gateways made for its earlier releases want `x-api-key`.
            Api::Anthropic => at("v1/messages")?
                .with_bearer(key)?
                .with_header("x-api-key", key)?
                .with_header("anthropic-version", Some(ANTHROPIC_VERSION)),
            Api::Gemini => {
                // Only the beta has every model's alias.
                let version = if self.base().trim_end_matches('/').ends_with("/v1") { "v1" } else { "v1beta" };
                let model = self.model.trim_start_matches("models/");
                at(&format!("{version}/models/{model}:generateContent"))?.with_header("x-goog-api-key", key)
            }
        }
    }
}
