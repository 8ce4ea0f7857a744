//! The mark on generated placeholder text. `check` reports marked text, and the score gives it no points.

pub(crate) const MARK: &str = "TODO(toolvet)";

pub(crate) fn is_marked(text: &str) -> bool {
    static FINDER: std::sync::LazyLock<memchr::memmem::Finder<'_>> =
        std::sync::LazyLock::new(|| memchr::memmem::Finder::new(MARK));
    text.len() >= MARK.len() && FINDER.find(text.as_bytes()).is_some()
}

/// Code with the text of its scaffold left out.
pub(crate) fn blanked(code: &str) -> String {
    let parts =
        code.split_once(MARK).map(|(before, rest)| (before, &rest[rest.find(['"', '\'']).unwrap_or(rest.len())..]));
    parts.map_or(code.into(), |(before, after)| format!("{before}…{after}"))
}
