//! Carries messages over stdin and stdout. The library's own reader is not used, because it allocates whatever size a
//! header claims.

use std::io::{BufRead, Read};

use anyhow::{Result, ensure};
use lsp_server::{Connection, Message};
use toolvet_core::syntax::limits::FILE_BYTES;

use crate::{Exit, console};

const MOST_HEADER_BYTES: u64 = 4096;

/// Runs `serve` until the editor says to exit, or its input ends.
pub(super) fn run(serve: impl FnOnce(Connection) -> Result<()>) -> Result<Exit> {
    let (connection, Connection { sender, receiver }) = Connection::memory();
    let writer =
        std::thread::spawn(move || receiver.iter().try_for_each(|message| message.write(&mut std::io::stdout())));
    let reader = std::thread::spawn(move || {
        let pass_on = || -> Result<()> {
            while let Some(message) = read(&mut std::io::stdin().lock())? {
                let is_last = matches!(&message, Message::Notification(notice) if notice.method == "exit");
                if sender.send(message).is_err() || is_last {
                    break;
                }
            }
            Ok(())
        };
        pass_on().inspect_err(|error| console::error(&format!("{error:#}"))).is_ok()
    });
    serve(connection)?;
    let is_written = writer.join().is_ok_and(|written| written.is_ok());
    let is_read = reader.join().unwrap_or(false);
    Ok(if is_written && is_read { Exit::Passed } else { Exit::Broken })
}

fn read(input: &mut impl BufRead) -> Result<Option<Message>> {
    let mut header = String::new();
    let mut limited = input.take(MOST_HEADER_BYTES);
    while !header.ends_with("\r\n\r\n") && limited.read_line(&mut header)? > 0 {}
    ensure!(limited.limit() > 0, "a message's header is past the limit of {MOST_HEADER_BYTES} bytes");
    let mut sizes = header.lines().filter_map(|line| line.split_once(": ")?.1.parse::<usize>().ok());
    ensure!(sizes.all(|size| size <= FILE_BYTES), "a message is past the limit of {FILE_BYTES} bytes");
    Ok(Message::read(&mut header.as_bytes().chain(input))?)
}
