//! A file of variables, read as VS Code reads it. It is no shell script: spaces and backslashes stay, and `$` means nothing.

use std::path::Path;

use anyhow::Result;

use crate::files;

const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(super) fn read(path: &Path) -> Result<Vec<(String, String)>> {
    Ok(files::read_text(path)?.split(['\r', '\n']).filter_map(variable).collect())
}

fn variable(line: &str) -> Option<(String, String)> {
    let line = before_comment(line).trim();
    let (name, value) = line.strip_prefix("export ").unwrap_or(line).split_once(['=', ':'])?;
    let value = value.trim();
    let unquoted = |quote: char| value.strip_prefix(quote)?.strip_suffix(quote);
    let value = match unquoted('"') {
        Some(inner) => inner.replace("\\n", "\n").replace("\\r", "\r"),
        None => QUOTES.into_iter().find_map(unquoted).unwrap_or(value).into(),
    };
    Some((name.trim().to_owned(), value)).filter(|(name, _)| !name.is_empty())
}

fn before_comment(line: &str) -> &str {
    let mut open_quote = None;
    for (at, c) in line.char_indices() {
        match open_quote {
            None if c == '#' => return &line[..at],
            None => open_quote = Some(c).filter(|c| QUOTES.contains(c)),
            Some(quote) if c == quote && !line[..at].ends_with('\\') => open_quote = None,
            Some(_) => {}
        }
    }
    line
}
