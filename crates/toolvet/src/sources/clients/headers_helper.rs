//! Runs the command that a Claude Code config names under `headersHelper`, which prints a server's headers as JSON.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::process::{Supervised, read_lines};
use crate::secrets;

pub(super) fn run(
    line: &str,
    server: &str,
    url: &str,
    folder: &Path,
    timeout: Duration,
) -> Result<Vec<(String, String)>> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut command = Command::new(shell);
    command.args([flag, line]).current_dir(folder);
    command.env("CLAUDE_CODE_MCP_SERVER_NAME", server).env("CLAUDE_CODE_MCP_SERVER_URL", url);
    let (mut process, _, stdout) =
        Supervised::spawn(&mut command, false).context("cannot start its `headersHelper`")?;
    let (printed, lines) = std::sync::mpsc::channel();
    read_lines(stdout, move |line| line.is_some_and(|line| printed.send(line).is_ok()));

    // What it printed is never quoted, since it may be a token.
    let status = process.exit_status(timeout).context("its `headersHelper` did not end in time")?;
    ensure!(status.success(), "its `headersHelper` failed ({status})");
    let output: Vec<u8> = std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(1)).ok()).flatten().collect();
    let headers: BTreeMap<String, String> =
        serde_json::from_slice(&output).ok().context("its `headersHelper` printed no JSON object of texts")?;
    for value in headers.values() {
        secrets::keep_named("token", value);
    }
    Ok(headers.into_iter().collect())
}
