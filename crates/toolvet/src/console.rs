//! All printing. Results go to stdout and everything else to stderr, with keys taken out of both.

use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use toolvet_core::text::sanitize::visible_lines;

use crate::secrets::{redact, redact_report};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default().bold();

/// A reader that has gone, such as `head`, is no failure.
fn write(mut stream: impl Write, text: &str) -> Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(anyhow::Error::from(error).context("cannot write the output"))
        }
        _ => Ok(()),
    }
}

/// A report with styles, which are dropped for a pipe or with `NO_COLOR`.
pub(crate) fn styled(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), &redact_report(text))
}

/// A report with no styles.
pub(crate) fn plain(text: &str) -> Result<()> {
    verbatim(&redact_report(text))
}

/// The user's own tools, to be saved again: nothing is taken out.
pub(crate) fn verbatim(text: &str) -> Result<()> {
    write(std::io::stdout().lock(), text)
}

pub(crate) fn styled_aside(text: &str) {
    _ = write(anstream::stderr().lock(), &redact(text));
}

pub(crate) fn aside(text: &str) {
    styled_aside(&(visible_lines(&redact(text)) + "\n"));
}

pub(crate) fn error(error: &anyhow::Error) {
    styled_aside(&format!("{RED}error{RED:#}: {}\n", visible_lines(&redact(&format!("{error:#}")))));
}
