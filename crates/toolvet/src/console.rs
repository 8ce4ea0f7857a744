//! All printing. Results go to stdout and everything else to stderr, with secrets taken out of both.

use std::borrow::Cow;
use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use toolvet_core::syntax::sanitize::{visible, visible_lines};

use crate::secrets::redact;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default().bold();

/// Writes the bytes. A broken pipe is not an error, since a reader such as `head` may stop early.
pub(crate) fn write_bytes(mut stream: impl Write, bytes: &[u8]) -> Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(anyhow::Error::from(error).context("cannot write the output"))
        }
        _ => Ok(()),
    }
}

fn write(stream: impl Write, text: &str) -> Result<()> {
    write_bytes(stream, text.as_bytes())
}

/// Escapes anything that a CI runner would obey as a command: `::` at the start of a line, and `##[` anywhere. A
/// catalog's text could put either there.
fn without_runner_commands(text: &str) -> Cow<'_, str> {
    if !text.contains("::") && !text.contains("##[") && !text.contains("##vso[") {
        return text.into();
    }
    let defused = |line: &str| {
        let shown = anstream::adapter::strip_str(line).to_string();
        let is_command = shown.trim_start().starts_with("::");
        let line = if is_command { line.replacen("::", "\\::", 1) } else { line.into() };
        escaping_commands(&line, "\\[")
    };
    text.split_inclusive('\n').map(defused).collect()
}

/// A report for people. Its styles are dropped for a pipe or with `NO_COLOR`.
pub(crate) fn styled(text: &str) -> Result<()> {
    let redacted = redact(text);
    let text = without_runner_commands(&redacted);
    match AutoStream::choice(&std::io::stdout()) {
        // `anstream` would also strip the styles, but with a system call for each line.
        ColorChoice::Never => verbatim(&anstream::adapter::strip_str(&text).to_string()),
        _ => write(anstream::stdout().lock(), &text),
    }
}

/// Lines of text for a program, such as Markdown.
pub(crate) fn plain(text: &str) -> Result<()> {
    verbatim(&without_runner_commands(&redact(text)))
}

/// Prints commands for GitHub's runner. Any other command inside their messages is escaped.
pub(crate) fn annotations(text: &str) -> Result<()> {
    verbatim(&escaping_commands(&redact(text), "\\["))
}

pub(crate) fn json(text: &str) -> Result<()> {
    verbatim(&inert_json(&redact(text)))
}

/// XML or HTML.
pub(crate) fn markup(text: &str) -> Result<()> {
    verbatim(&escaping_commands(&redact(text), "&#91;"))
}

/// The same JSON, spelled so that a CI runner finds no command in it.
pub(crate) fn inert_json(text: &str) -> String {
    escaping_commands(text, "\\u005b")
}

/// `bracket` is how the format escapes a `[`.
fn escaping_commands(text: &str, bracket: &str) -> String {
    text.replace("##[", &format!("##{bracket}")).replace("##vso[", &format!("##vso{bracket}"))
}

/// Prints text without redacting it. Use it only for our own text, or for tools whose secrets are already taken out.
pub(crate) fn verbatim(text: &str) -> Result<()> {
    write(std::io::stdout().lock(), text)
}

static IS_QUIET: AtomicBool = AtomicBool::new(false);

/// Drops all later notes and errors, for a command that reads its sources again at each keystroke.
pub(crate) fn go_quiet() {
    IS_QUIET.store(true, Ordering::Relaxed);
}

pub(crate) fn styled_aside(text: &str) {
    if !IS_QUIET.load(Ordering::Relaxed) {
        _ = write(anstream::stderr().lock(), &without_runner_commands(&redact(text)));
    }
}

/// Prints a JSON report to stderr, for commands that use stdout for something else.
pub(crate) fn json_aside(text: &str) {
    _ = write(std::io::stderr().lock(), &inert_json(&redact(text)));
}

pub(crate) fn aside(text: &str) {
    styled_aside(&(visible_lines(&redact(text)) + "\n"));
}

/// A remark on stderr. It may hold a catalog's text.
pub(crate) fn note(text: &str) {
    aside(&format!("note: {}", visible(text)));
}

pub(crate) fn error(message: &str) {
    styled_aside(&format!("{RED}error{RED:#}: {}\n", visible_lines(&redact(message))));
}
