//! The keys, cookies and URL parts that this run was handed. None of them may reach output or a snapshot.

use std::borrow::Cow;
use std::sync::Mutex;

use toolvet_core::text::secrets::mask;

static KNOWN: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn known() -> std::sync::MutexGuard<'static, Vec<String>> {
    KNOWN.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

pub(crate) fn keep(secret: &str) {
    // Hiding a shorter value would eat ordinary words.
    if secret.trim().len() >= 6 {
        let mut known = known();
        known.push(secret.trim().into());
        known.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    }
}

fn names_a_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let marks = ["key", "token", "secret", "pass", "auth", "credential", "cookie", "session", "sig"];
    marks.iter().any(|mark| name.contains(mark))
        && !["_file", "_path", "_sock", "_dir", "_type", "author"].iter().any(|end| name.ends_with(end))
}

/// Keeps a named value, such as a variable, a header or a cookie, if its name or its shape suggests a secret.
pub(crate) fn keep_named(name: &str, value: &str) {
    let is_opaque = value.len() >= 12 && !value.contains(['/', ' ']) && value.contains(|c: char| c.is_ascii_digit());
    if names_a_secret(name) || is_opaque {
        keep(value);
        value.split([' ', ';', '=']).skip(1).for_each(keep);
    }
    keep_url(value);
}

pub(crate) fn keep_url(text: &str) {
    let Ok(url) = url::Url::parse(text) else { return };
    [Some(url.username()), url.password(), url.query()].into_iter().flatten().for_each(keep);
    url.query_pairs().for_each(|(name, value)| keep_named(&name, &value));
}

/// A server inherits the environment, and may print it.
pub(crate) fn keep_environment() {
    let variables =
        std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    for (name, value) in variables {
        // A desktop sets `…SESSION` variables to plain words.
        if names_a_secret(&name) && (value.len() >= 12 || !name.contains("SESSION")) {
            keep(&value);
        }
        url::Url::parse(&value).iter().filter_map(url::Url::password).for_each(keep);
    }
}

/// Keeps what follows `--token`, `API_KEY=` and the like.
pub(crate) fn keep_arguments(words: &[String]) {
    for (index, word) in words.iter().enumerate() {
        match word.split_once(['=', ':']).filter(|_| !word.contains("://")) {
            Some((name, value)) if names_a_secret(name) => keep_named(name, value.trim()),
            _ if word.starts_with('-') && names_a_secret(word) => {
                words.get(index + 1).into_iter().for_each(|value| keep(value))
            }
            _ => keep_url(word.rsplit_once("=http").map_or(word, |(name, _)| &word[name.len() + 1..])),
        }
    }
}

fn without<'t>(text: &'t str, hides: impl Fn(&str) -> bool) -> Cow<'t, str> {
    let hide = |text: Cow<'t, str>, secret: &String| {
        if hides(secret) && text.contains(secret.as_str()) { text.replace(secret.as_str(), "***").into() } else { text }
    };
    known().iter().fold(text.into(), hide)
}

fn masked(text: Cow<'_, str>) -> Cow<'_, str> {
    match text {
        Cow::Borrowed(text) => mask(text),
        Cow::Owned(text) => mask(&text).into_owned().into(),
    }
}

/// Takes out what this run was handed.
pub(crate) fn redact_known(text: &str) -> Cow<'_, str> {
    without(text, |_| true)
}

/// Also takes out anything in a known credential format.
pub(crate) fn redact(text: &str) -> Cow<'_, str> {
    masked(redact_known(text))
}

/// A password such as `postgres` may be a word of a tool's name too. What a report quotes was redacted as it came in,
/// so such a word may stay.
pub(crate) fn redact_report(text: &str) -> Cow<'_, str> {
    masked(without(text, |secret| secret.len() >= 12 || !secret.bytes().all(|byte| byte.is_ascii_lowercase())))
}

/// The first of these variables that is set and not blank.
pub(crate) fn key_from(variables: &[&str]) -> Option<String> {
    variables.iter().find_map(|name| crate::settings::variable(name)).inspect(|key| keep(key))
}
