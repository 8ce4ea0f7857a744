//! The few DevTools protocol calls that reading a page takes.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Value, json};
use toolvet_core::syntax::limits::REPLY_BYTES;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

pub(super) struct Devtools {
    socket: WebSocket<TcpStream>,
    last_id: u64,
    /// The tab that calls go to, once one is open.
    session: Option<Value>,
    loaded: bool,
}

#[derive(Debug)]
pub(super) struct TimedOut;

impl std::fmt::Display for TimedOut {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("timed out")
    }
}

impl std::error::Error for TimedOut {}

impl Devtools {
    pub(super) fn connect(port: u16, path: &str) -> Result<Self> {
        let config = WebSocketConfig::default().max_message_size(Some(REPLY_BYTES)).max_frame_size(Some(REPLY_BYTES));
        let stream = TcpStream::connect(("127.0.0.1", port))?;
        let connected =
            tungstenite::client::client_with_config(format!("ws://127.0.0.1:{port}{path}"), stream, Some(config));
        Ok(Self {
            socket: connected.map_err(|error| anyhow!("cannot talk to the browser: {error}"))?.0,
            last_id: 0,
            session: None,
            loaded: false,
        })
    }

    pub(super) fn open_tab(&mut self, deadline: Instant) -> Result<()> {
        let tab = self.call("Target.createTarget", json!({ "url": "about:blank" }), deadline)?;
        self.session =
            Some(
                self.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }), deadline)?
                    ["sessionId"]
                    .take(),
            );
        self.call("Page.enable", json!({}), deadline).map(drop)
    }

    pub(super) fn navigate(&mut self, url: &str, deadline: Instant) -> Result<()> {
        let started = self.call("Page.navigate", json!({ "url": url }), deadline)?;
        // A page may hold tools whatever its HTTP status.
        if let Some(error) =
            started["errorText"].as_str().filter(|error| !error.is_empty() && !error.contains("HTTP_RESPONSE_CODE"))
        {
            bail!("{error}");
        }
        self.loaded = false;
        let ready = json!({ "expression": "location.href !== 'about:blank' && document.readyState === 'complete'" });
        if !self.call("Runtime.evaluate", ready, deadline).is_ok_and(|answer| answer["result"]["value"] == true) {
            while !self.loaded {
                self.receive(deadline)?;
            }
        }
        Ok(())
    }

    fn send(&mut self, method: &str, params: Value) -> Result<u64> {
        self.last_id += 1;
        let mut message = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.socket.send(Message::text(message.to_string()))?;
        Ok(self.last_id)
    }

    pub(super) fn call(&mut self, method: &str, params: Value, deadline: Instant) -> Result<Value> {
        let id = self.send(method, params)?;
        loop {
            let mut message = self.receive(deadline)?;
            match message["error"]["message"].as_str() {
                _ if message["id"] != id => {}
                Some(error) => bail!("{method}: {error}"),
                None => return Ok(message["result"].take()),
            }
        }
    }

    fn receive(&mut self, deadline: Instant) -> Result<Value> {
        let left = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()).ok_or(TimedOut)?;
        self.socket.get_ref().set_read_timeout(Some(left))?;
        let message: Value = match self.socket.read() {
            Err(tungstenite::Error::Io(error))
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) =>
            {
                bail!(TimedOut)
            }
            read => {
                serde_json::from_slice(&read.context("the browser stopped answering")?.into_data()).unwrap_or_default()
            }
        };
        match message["method"].as_str() {
            Some("Page.loadEventFired") => self.loaded = true,
            // Dialogs are dismissed, because an open one stops the page's scripts.
            Some("Page.javascriptDialogOpening") => {
                _ = self.send("Page.handleJavaScriptDialog", json!({ "accept": false }))?
            }
            _ => {}
        }
        Ok(message)
    }
}
