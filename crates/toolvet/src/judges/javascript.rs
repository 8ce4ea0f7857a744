//! Runs a judge module in the user's Node, through `host.mjs`.

use std::io::Write;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;
use toolvet_core::Catalog;
use toolvet_core::analysis::opinion::Opinion;
use toolvet_core::judge::plugin;
use toolvet_core::syntax::limits;
use toolvet_core::syntax::sanitize::excerpt;

use crate::process::{Supervised, read_lines};
use crate::secrets::redact_log;

/// Sets the host's replies apart from whatever the judge prints.
const MARK: &str = "\u{1e}toolvet ";

pub(crate) struct Module {
    spec: String,
    name: String,
    timeout: Duration,
    /// The Node process. It is `None` after a hang or a crash, and the next page then starts a new one.
    host: Option<Host>,
}

struct Host {
    _process: Supervised,
    pages: Sender<String>,
    lines: Receiver<Option<Vec<u8>>>,
    printed: String,
}

impl Host {
    fn start(spec: &str) -> Result<Self> {
        let mut command = Command::new("node");
        command
            .args(["--input-type=module", "--eval", include_str!("host.mjs")])
            .env("TOOLVET_JUDGE", spec)
            .env("TOOLVET_MARK", MARK);
        let (process, mut stdin, stdout) =
            Supervised::spawn(&mut command, true).context("a JavaScript judge needs `node` on the PATH")?;
        let (pages, to_write) = mpsc::channel::<String>();
        let (read, lines) = mpsc::sync_channel(16);
        // Pages are written on another thread, so that the time limit still applies to a judge that never reads its
        // input.
        std::thread::spawn(move || to_write.iter().try_for_each(|page| writeln!(stdin, "{page}")));
        read_lines(stdout, move |line| read.send(line).is_ok());
        Ok(Self { _process: process, pages, lines, printed: String::new() })
    }

    fn reply(&mut self, timeout: Duration) -> Result<Value> {
        let start = Instant::now();
        loop {
            let line = match self.lines.recv_timeout(timeout.saturating_sub(start.elapsed())) {
                Ok(Some(line)) => line,
                Ok(None) => bail!("it flooded stdout, past the limit of {} bytes", limits::REPLY_BYTES),
                Err(RecvTimeoutError::Timeout) => bail!("it gave no answer within {} ms", timeout.as_millis()),
                Err(RecvTimeoutError::Disconnected) => bail!("it ended, or waits for something that will never happen"),
            };
            let line = String::from_utf8_lossy(&line);
            let (printed, reply) =
                line.split_once(MARK).map_or((&*line, None), |(printed, reply)| (printed, Some(reply)));
            if self.printed.is_empty() {
                self.printed = excerpt(printed.trim(), 80).into();
            }
            if let Some(reply) = reply {
                return Ok(serde_json::from_str(reply)?);
            }
        }
    }
}

impl Module {
    /// `None` if no module has that specifier.
    pub(super) fn load(spec: &str, timeout: Duration) -> Result<Option<Self>> {
        let mut host = Host::start(spec)?;
        let loaded = host
            .reply(timeout.max(Duration::from_secs(10)))
            .with_context(|| format!("cannot load the judge {spec}"))?;
        if let Some(error) = loaded["error"].as_str() {
            bail!("cannot load the judge {spec}: {error}");
        }
        Ok(loaded["name"].as_str().map(|name| Self { spec: spec.into(), name: name.into(), timeout, host: Some(host) }))
    }

    pub(super) fn ask(&mut self, catalog: &Catalog) -> Opinion {
        match self.exchange(catalog) {
            Ok(result) => plugin::opinion(&self.name, catalog, &result),
            Err(error) => Opinion::Failed { judge: self.name.clone(), cause: redact_log(&format!("{error:#}")) },
        }
    }

    fn exchange(&mut self, catalog: &Catalog) -> Result<Value> {
        let restarted =
            || Self::load(&self.spec, self.timeout)?.and_then(|module| module.host).context("its module is gone");
        let mut host = self.host.take().map_or_else(restarted, Ok)?;
        host.pages.send(plugin::input(catalog).to_string())?;
        let mut reply = host.reply(self.timeout)?;
        let printed = std::mem::take(&mut host.printed);
        self.host = Some(host);
        match reply["error"].as_str() {
            Some(error) => Err(anyhow!("{error}")),
            None if !printed.is_empty() => {
                Err(anyhow!("it printed to stdout (\"{printed}\"); a judge may only print to stderr"))
            }
            None => Ok(reply["findings"].take()),
        }
    }
}
