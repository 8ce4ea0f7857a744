//! Text that is piped in with no `-` to ask for it.

use std::io::{BufRead, IsTerminal};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::files;

const PATIENCE: Duration = Duration::from_secs(10);

/// It waits for the end of a pipe. `None` for a terminal, and for an empty pipe.
pub(crate) fn piped() -> Result<Option<String>> {
    let text = if std::io::stdin().is_terminal() { String::new() } else { files::read_text(Path::new("-"))? };
    Ok(Some(text).filter(|text| !text.trim().is_empty()))
}

/// Like `piped`, but it fails if stdin stays open and silent. Task runners often leave stdin like that, and it looks
/// just like a slow pipe, so the user is asked to say which it is.
pub(super) fn piped_soon() -> Result<Option<String>> {
    if !std::io::stdin().is_terminal() {
        let (sender, has_spoken) = mpsc::channel();
        std::thread::spawn(move || sender.send(std::io::stdin().lock().fill_buf().is_ok()));
        ensure!(
            has_spoken.recv_timeout(PATIENCE).is_ok(),
            "stdin is open and has been silent for {} seconds; pass `.` for the project in this folder, or `-` to wait for stdin",
            PATIENCE.as_secs()
        );
    }
    piped()
}
