//! Collects a page's tools, from toolmark's test hook or from WebMCP.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use toolvet_core::Catalog;
use toolvet_core::compat::toolmark;
use toolvet_core::language::address::without_credentials;

use super::Loaded;
use super::browser::Browser;
use super::devtools::TimedOut;
use crate::{files, secrets};

/// How long after `load` the first tool may appear.
const PATIENCE: Duration = Duration::from_secs(5);
/// A page never says that all its tools are registered, so the list is accepted once it has not changed for this long
/// while the page is idle.
const STILL: Duration = Duration::from_millis(1000);
const NO_HOOK: &str = "Toolmark test hook not found: call installTestHook(toolmark) in your app's test build";

pub(crate) struct Page {
    pub(crate) url: String,
    pub(crate) storage_state: Option<PathBuf>,
    pub(crate) browser: Option<PathBuf>,
    pub(crate) timeout: Duration,
}

/// What `collect.js` sees at one moment.
#[derive(Default, Deserialize, PartialEq)]
#[serde(default)]
struct PageState {
    /// The hook's manifest, as JSON.
    hook: Option<String>,
    thrown: Option<String>,
    tools: Vec<Value>,
    rejected: Vec<(String, String)>,
    busy: bool,
}

impl PageState {
    fn has_tools(&self) -> bool {
        let in_hook =
            |hook: &String| serde_json::from_str::<Value>(hook).is_ok_and(|manifest| manifest["tools"] != json!([]));
        self.hook.as_ref().is_some_and(in_hook) || !self.tools.is_empty()
    }
}

impl Page {
    pub(super) fn load(&self) -> Result<Loaded> {
        let mut catalogs = self.catalogs()?;
        for catalog in &mut catalogs {
            catalog.rename(catalog.name().into(), without_credentials(&self.url));
        }
        Ok(Loaded::of(catalogs))
    }

    fn catalogs(&self) -> Result<Vec<Catalog>> {
        let label = secrets::page_address(&self.url);
        let state = self.watch(false)?;
        ensure!(
            state.has_tools(),
            "{label}: no tools found: the page has no toolmark test hook with tools, and registers none through WebMCP"
        );
        let from_hook = state.hook.as_ref().map(|hook| self.manifest(hook)).transpose()?;
        if let Some((_, manifest)) = from_hook.filter(|(catalogs, _)| !catalogs[0].tools().is_empty()) {
            return super::read_live(&label, &json!({ "tools": manifest["tools"] }));
        }
        let mut catalogs = super::read_live(&label, &json!({ "dialect": "webmcp", "tools": state.tools }))?;
        for (name, reason) in &state.rejected {
            catalogs[0].add_refusal(name, reason);
        }
        Ok(catalogs)
    }

    /// Reads a page as toolmark does: it uses only the test hook, calls it once, and accepts an empty list.
    pub(crate) fn load_like_toolmark(&self) -> Result<Vec<Catalog>> {
        Ok(self.manifest(&self.watch(true)?.hook.context(NO_HOOK)?)?.0)
    }

    fn manifest(&self, hook: &str) -> Result<(Vec<Catalog>, Value)> {
        let label = secrets::page_address(&self.url);
        let manifest = serde_json::from_str::<Value>(hook).unwrap_or_default();
        let bare = json!({ "rev": manifest["rev"], "tools": manifest["tools"] }).to_string();
        Ok((
            toolmark::read_manifest(&label, bare)
                .with_context(|| format!("invalid manifest collected from {label}"))?,
            manifest,
        ))
    }

    fn watch(&self, hook_only: bool) -> Result<PageState> {
        secrets::keep_url(&self.url);
        let label = secrets::page_address(&self.url);
        let state = self.storage_state.as_deref().map(storage_state).transpose()?.unwrap_or_default();
        let mut browser = Browser::start(self.browser.as_deref())?;
        let devtools = &mut browser.devtools;
        let setup = Instant::now() + super::DEFAULT_TIMEOUT;
        devtools
            .call("Storage.setCookies", json!({ "cookies": state.cookies }), setup)
            .context("the storage state's cookies are not valid")?;
        devtools.open_tab(setup)?;
        let script =
            format!("({})({});", include_str!("collect.js").trim_end().trim_end_matches(';'), json!(state.origins));
        devtools.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script }), setup)?;
        let navigated = devtools.navigate(&self.url, Instant::now() + self.timeout);
        navigated.with_context(|| format!("--url {label} did not respond within {}ms", self.timeout.as_millis()))?;

        let look =
            json!({ "expression": "globalThis.__toolvet_look__()", "awaitPromise": true, "returnByValue": true });
        let loaded = Instant::now();
        let mut changed = Instant::now();
        let mut last = PageState::default();
        loop {
            let now = match devtools.call(
                "Runtime.evaluate",
                look.clone(),
                Instant::now() + self.timeout.min(2 * PATIENCE),
            ) {
                Err(error) if error.is::<TimedOut>() => {
                    bail!("{label}: the page's test hook, or its own script, never answered")
                }
                // Errors are ignored, because a redirect in the page destroys the script's context for a moment.
                answer => answer
                    .ok()
                    .and_then(|answer| serde_json::from_str(answer["result"]["value"].as_str()?).ok())
                    .unwrap_or_default(),
            };
            if now != last {
                changed = Instant::now();
                last = now;
            }
            if let Some(thrown) = &last.thrown {
                return Err(anyhow!("{label}: the page's test hook threw: {thrown}"));
            }
            let settled = if hook_only {
                last.hook.is_some()
            } else {
                last.has_tools() && !last.busy && changed.elapsed() > STILL
            };
            if settled || loaded.elapsed() > PATIENCE {
                return Ok(last);
            }
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StorageState {
    cookies: Vec<serde_json::Map<String, Value>>,
    origins: Vec<Value>,
}

fn storage_state(path: &Path) -> Result<StorageState> {
    // The parser's own message could quote a cookie.
    let parsed = serde_json::from_str(&files::read_text(path)?)
        .map_err(|error| anyhow!("{}:{}: not a Playwright storage state", path.display(), error.line()));
    let mut state: StorageState = parsed?;
    let stored = state
        .origins
        .iter()
        .filter_map(|origin| origin["localStorage"].as_array())
        .flatten()
        .filter_map(Value::as_object);
    for item in state.cookies.iter().chain(stored) {
        let text = |key| item.get(key).and_then(Value::as_str).unwrap_or_default();
        secrets::keep_named(text("name"), text("value"));
    }
    // Playwright writes -1 for a session cookie.
    for cookie in &mut state.cookies {
        cookie.retain(|key, value| key != "expires" || *value != -1);
    }
    Ok(state)
}
