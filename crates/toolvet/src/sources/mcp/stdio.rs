//! The SDK's transport over a child process that we supervise.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::mpsc;

use super::capture::Capture;
use super::listing::Failure;
use crate::process::{Supervised, read_lines};

const CLOSED: &str = "the server closed its stdout before it listed its tools";

pub(super) struct Pipes {
    requests: Option<std::sync::mpsc::Sender<String>>,
    lines: mpsc::Receiver<Option<Vec<u8>>>,
    capture: Capture,
}

pub(super) fn start(
    words: &[String],
    env: &[(String, String)],
    cwd: Option<&Path>,
    capture: &Capture,
) -> Result<(Pipes, Supervised)> {
    let (program, arguments) = words.split_first().context("the command is empty")?;
    let folder = std::path::absolute(cwd.unwrap_or(Path::new(".")))?;
    let search = env.iter().rfind(|(name, _)| name == "PATH").map(|(_, path)| path.into()).or(std::env::var_os("PATH"));
    // This also finds `npx.cmd` on Windows.
    let found = which::which_in(program, search, &folder).ok();
    let shown = super::program_name(program);
    let mut command = Command::new(found.with_context(|| match program.contains(char::is_whitespace) {
        true => format!("cannot find the program `{shown} …`; its arguments must be words of their own, as in `args`"),
        false if program.contains('=') => {
            "the command starts with NAME=value; set that variable in the environment".into()
        }
        false => format!("cannot find the program `{program}`"),
    })?);
    command.args(arguments).envs(env.iter().cloned()).current_dir(folder);
    let (process, mut stdin, stdout) =
        Supervised::spawn(&mut command, false).with_context(|| format!("cannot start `{shown}`"))?;
    let (requests, to_write) = std::sync::mpsc::channel::<String>();
    let (read, lines) = mpsc::channel(16);
    std::thread::spawn(move || to_write.iter().try_for_each(|line| stdin.write_all((line + "\n").as_bytes())));
    read_lines(stdout, move |line| read.blocking_send(line).is_ok());
    Ok((Pipes { requests: Some(requests), lines, capture: capture.clone() }, process))
}

impl Pipes {
    async fn next(&mut self) -> std::io::Result<Option<ServerJsonRpcMessage>> {
        let line = self
            .lines
            .recv()
            .await
            .ok_or_else(|| self.capture.fail_with(Failure::Closed(CLOSED.into())))?
            .ok_or_else(|| self.capture.flooded())?;
        let line = String::from_utf8_lossy(&line);
        if line.trim().is_empty() {
            return Ok(None);
        }
        let Some(message) = self.capture.parse(line.as_bytes())?.filter(|message| message.get("jsonrpc").is_some())
        else {
            self.capture.note_stray_line(&line);
            return Ok(None);
        };
        self.capture.observe(&message);
        // Notifications are of no use here, and a flood of them must not queue up.
        Ok(message.get("id").and_then(|_| serde_json::from_value(message.clone()).ok()))
    }
}

impl Transport<RoleClient> for Pipes {
    type Error = std::io::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        let line = serde_json::to_string(&message);
        if let (Ok(line), Some(requests)) = (&line, &self.requests) {
            // A failed send is ignored. If the server has exited, the reading side reports that with its cause.
            _ = requests.send(line.clone());
        }
        std::future::ready(line.map(drop).map_err(Into::into))
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            if let Some(message) = self.next().await.ok()? {
                return Some(message);
            }
        }
    }

    async fn close(&mut self) -> std::io::Result<()> {
        self.requests = None;
        Ok(())
    }
}
