//! One file for each server that the user signed in to, which only the user can read.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rmcp::transport::auth::{AuthorizationMetadata, StoredCredentials};
use serde::{Deserialize, Serialize};
use toolvet_core::language::address::without_credentials;

use crate::cache::sha256;
use crate::{save, secrets};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Login {
    version: u32,
    /// The metadata as it was at sign-in. Keeping it means that the server cannot later redirect a refresh token
    /// elsewhere.
    pub(super) metadata: AuthorizationMetadata,
    pub(super) client_secret: Option<String>,
    /// What the grant is for, as the sign-in named it. Without it, the server's URL is named.
    pub(super) resource: Option<String>,
    pub(super) credentials: StoredCredentials,
}

impl Login {
    pub(super) fn new(
        metadata: AuthorizationMetadata,
        client_secret: Option<String>,
        resource: Option<String>,
        credentials: StoredCredentials,
    ) -> Self {
        let login = Self { version: VERSION, metadata, client_secret, resource, credentials };
        login.keep_secrets();
        login
    }

    fn keep_secrets(&self) {
        let tokens = serde_json::to_value(&self.credentials.token_response).unwrap_or_default();
        let tokens = ["access_token", "refresh_token", "id_token"].map(|key| tokens[key].as_str());
        for secret in tokens.into_iter().chain([self.client_secret.as_deref()]).flatten() {
            secrets::keep_named("token", secret);
        }
    }
}

pub(super) struct Slot(PathBuf);

impl Slot {
    /// The file for a server. A server is identified by the origin and the path of its URL.
    pub(super) fn of(url: &url::Url) -> Option<Self> {
        let name = sha256(without_credentials(url.as_str()).trim_end_matches('/'));
        Some(Self(dirs::data_local_dir()?.join("toolvet/logins").join(format!("{name}.json"))))
    }

    pub(super) fn is_filled(&self) -> bool {
        self.0.exists()
    }

    /// A refresh token may work only once, so two runs must not use it together.
    pub(super) fn lock(&self) -> Result<fs::File> {
        save::lock(&self.0)
    }

    pub(super) fn read(&self) -> Result<Login> {
        let stored: serde_json::Value = serde_json::from_slice(&fs::read(&self.0)?).unwrap_or_default();
        let version = stored["version"].as_u64().unwrap_or(VERSION.into());
        ensure!(version == u64::from(VERSION), "this release reads sign-ins of version {VERSION}, not {version}");
        // serde's own message could quote a token.
        let login: Login =
            serde_json::from_value(stored).ok().context("the stored sign-in is damaged; run `toolvet login` again")?;
        login.keep_secrets();
        Ok(login)
    }

    pub(super) fn write(&self, login: &Login) -> Result<()> {
        let folder = self.0.parent().context("the file has no folder")?;
        let write = || -> Result<()> {
            let mut folders = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
            folders.recursive(true).create(folder)?;
            // A temporary file is readable only by its owner from the moment that it is created.
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&serde_json::to_vec(login)?)?;
            Ok(file.into_temp_path().persist(&self.0)?)
        };
        write().with_context(|| format!("cannot keep the sign-in in {}", folder.display()))
    }

    pub(super) fn clear(&self) -> Result<()> {
        fs::remove_file(&self.0).context("cannot delete the sign-in")
    }
}
