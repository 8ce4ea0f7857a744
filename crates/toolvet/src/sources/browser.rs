//! Finds and starts a headless Chromium.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::devtools::Devtools;
use crate::process::{Scratch, Supervised, wait_until};
use crate::settings::variable;

const NAMES: [&str; 7] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge"];
const INSTALLED: [&str; 6] = [
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];
const PLAYWRIGHT_NAMES: [&str; 7] = [
    "chrome",
    "chrome.exe",
    "Chromium",
    "Google Chrome for Testing",
    "headless_shell",
    "chrome-headless-shell",
    "chrome-headless-shell.exe",
];
const FLAGS: &str = "--headless --remote-debugging-port=0 --enable-features=WebMCP --no-first-run --no-default-browser-check \
    --disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync --disable-extensions \
    --disable-breakpad --disable-dev-shm-usage --password-store=basic --use-mock-keychain";

/// The fields drop in this order: the connection, the process, then its profile.
pub(super) struct Browser {
    pub(super) devtools: Devtools,
    _process: Supervised,
    _profile: Scratch,
}

fn find(chosen: Option<&Path>) -> Result<PathBuf> {
    if let Some(path) = chosen.map(PathBuf::from).or(variable("TOOLVET_BROWSER").map(PathBuf::from)) {
        return which::which(&path).ok().with_context(|| format!("there is no browser at {}", path.display()));
    }
    let from_playwright = || {
        let folder = variable("PLAYWRIGHT_BROWSERS_PATH")
            .map(PathBuf::from)
            .or(dirs::cache_dir().map(|cache| cache.join("ms-playwright")))?;
        let entries = ignore::WalkBuilder::new(folder).standard_filters(false).max_depth(Some(6)).build().flatten();
        entries
            .map(ignore::DirEntry::into_path)
            .filter(|path| PLAYWRIGHT_NAMES.iter().any(|name| path.ends_with(name)) && path.is_file())
            .max()
    };
    let found = NAMES.into_iter().chain(INSTALLED).find_map(|name| which::which(name).ok()).or_else(from_playwright);
    found.context("--url needs Chrome, Chromium or Edge: install one (or run `npx playwright install chromium`), or give its path with --browser")
}

impl Browser {
    pub(super) fn start(chosen: Option<&Path>) -> Result<Self> {
        let program = find(chosen)?;
        let profile = Scratch::new()?;
        let mut command = Command::new(&program);
        command
            .args(FLAGS.split_whitespace())
            .arg(format!("--user-data-dir={}", profile.0.display()))
            .env("TMPDIR", &profile.0);
        // Chromium cannot start as root with its sandbox on.
        #[cfg(unix)]
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let (mut process, ..) = Supervised::spawn(command.arg("about:blank"), false)
            .with_context(|| format!("cannot start {}", program.display()))?;
        let address = || {
            let text = std::fs::read_to_string(profile.0.join("DevToolsActivePort")).ok()?;
            text.split_once('\n')
                .and_then(|(port, path)| Some((port.trim().parse::<u16>().ok()?, path.trim().to_owned())))
        };
        wait_until(Duration::from_secs(30), || address().is_some() || process.exit_status(Duration::ZERO).is_some());
        let Some((port, path)) = address() else {
            bail!("{} did not start{}", program.display(), process.stop_and_read_stderr())
        };
        Ok(Self { devtools: Devtools::connect(port, &path)?, _process: process, _profile: profile })
    }
}
