//! Who may read and save files. Every site in the user's browser, and every user of the machine, can reach the port.

use std::io::Read;

use anyhow::{Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use tiny_http::Request;
use toolvet_core::syntax::limits::FILE_BYTES;

/// A random key that each request must carry. It stands after the `#` of the printed address, so a browser does not send it
/// to other sites.
pub(super) struct AccessKey(String);

fn header<'r>(request: &'r Request, name: &'static str) -> Option<&'r str> {
    request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str())
}

impl AccessKey {
    pub(super) fn new() -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot make a key: {error}"))?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// Hashes are compared, so that the time taken tells nothing of the key.
    pub(super) fn is_sent_with(&self, request: &Request) -> bool {
        header(request, "x-toolvet-key").is_some_and(|key| Sha256::digest(key) == Sha256::digest(&self.0))
    }
}

/// Whether the request comes from our own page. The host name is checked too, because another site could point its own
/// name at 127.0.0.1.
pub(super) fn is_from_own_origin(request: &Request) -> bool {
    let Some(host) = header(request, "host") else { return false };
    matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"))
        && header(request, "origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

pub(super) fn message<T: DeserializeOwned>(request: &mut Request) -> Result<T> {
    let mut body = Vec::new();
    request.as_reader().take(FILE_BYTES as u64 + 1).read_to_end(&mut body)?;
    ensure!(body.len() <= FILE_BYTES, "the size is past the limit of {FILE_BYTES} bytes");
    Ok(serde_json::from_slice(&body)?)
}
