//! The secrets that this run knows of. They are masked where output is written, and never in the tools under test.

use std::borrow::Cow;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use toolvet_core::Catalog;
use toolvet_core::catalog::snapshot::starred_like;
use toolvet_core::language::address::without_credentials;
use toolvet_core::language::mask::Mask;
use toolvet_core::language::plain::{is_plain_phrase, is_plain_word};
use toolvet_core::language::secrets::{is_bare_key, names_a_secret};

/// Shorter values are not masked, because that would also hide ordinary words.
const LEAST_BYTES: usize = 6;
/// From this length, a value that is not words is a secret whatever it is called.
const LEAST_OPAQUE_BYTES: usize = 12;

#[derive(Default)]
struct Known {
    /// The keys, cookies and URL parts that the run was handed.
    handed: Mask,
    /// The secrets of `handed`, and the credentials in the run's catalogs.
    all: Mask,
    /// What was handed under a name that hints at a secret, plain words included.
    suspects: Mask,
}

fn known() -> MutexGuard<'static, Known> {
    static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Registers a value as a suspect, and also as a secret unless `is_plain` says that it is ordinary text.
fn keep_unless(value: &str, is_plain: fn(&str) -> bool) {
    let value = value.trim();
    if value.len() < LEAST_BYTES {
        return;
    }
    let mut known = known();
    known.suspects.add(value);
    if !is_plain(value) {
        known.handed.add(value);
        known.all.add(value);
    }
}

/// Registers a value as a suspect only, so that it is hidden in another program's output but not in reports.
fn suspect(value: &str) {
    keep_unless(value, |_| true);
}

fn keep(secret: &str) {
    keep_unless(secret, is_plain_word);
}

/// Registers a named value. Its name decides how plain it must be to pass as ordinary text: `API_TOKEN=open-sesame`
/// holds a secret, and `AUTH_MODE=read-only` does not.
fn keep_as(name: &str, value: &str) {
    keep_unless(value, if names_a_secret(name) { is_plain_word } else { is_plain_phrase });
}

fn hints_at_a_secret(written: &str) -> bool {
    let name = written.to_ascii_lowercase();
    let marks = ["key", "token", "secret", "pass", "auth", "credential", "cookie", "session", "sig", "pwd"];
    marks.iter().any(|mark| name.contains(mark))
        && !["_file", "_path", "_sock", "_dir", "_type", "author"].iter().any(|end| name.ends_with(end))
        // A shell keeps its working folders in these variables, so they are not passwords.
        && !(name.ends_with("pwd") && ["PWD", "OLDPWD"].contains(&written))
}

/// Keeps a named value, such as a variable, a header or a cookie, if its name or its shape suggests a secret.
pub(crate) fn keep_named(name: &str, value: &str) {
    let is_opaque = value.len() >= LEAST_OPAQUE_BYTES
        && !value.contains(['/', ' '])
        && value.contains(|c: char| c.is_ascii_digit());
    if hints_at_a_secret(name) || is_opaque {
        keep_as(name, value);
        for part in value.split([' ', ';', '=']).skip(1) {
            keep_as(name, part);
        }
    }
    keep_pairs(value);
    keep_url(value);
}

/// Keeps the secrets of a connection string, such as `host=db password=…` or `Server=db;Pwd=…`.
fn keep_pairs(text: &str) {
    for (name, value) in text.split([' ', ';', '&', ',']).filter_map(|pair| pair.split_once('=')) {
        if hints_at_a_secret(name) || name == "PWD" {
            keep_as(name, value.trim_matches(['"', '\'']));
        }
    }
}

pub(crate) fn keep_url(text: &str) {
    let Ok(url) = url::Url::parse(text) else { return };
    keep(url.password().unwrap_or_default());
    keep_unless(url.username(), is_plain_phrase);
    keep_unless(url.query().unwrap_or_default(), is_plain_phrase);
    for step in url.path_segments().into_iter().flatten().filter(|step| url.has_host() && !is_page_name(step)) {
        suspect(step);
        if step.len() >= LEAST_OPAQUE_BYTES {
            keep(step);
        }
    }
    for (name, value) in url.query_pairs() {
        keep_named(&name, &value);
    }
}

/// Registers the secrets in the environment, because a server inherits it and may print it.
pub(crate) fn keep_environment() {
    let variables =
        std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    for (name, value) in variables {
        // A desktop sets `…SESSION` variables to plain words.
        if hints_at_a_secret(&name) && (value.len() >= 12 || !name.contains("SESSION")) {
            keep_as(&name, &value);
        }
        if let Ok(url) = url::Url::parse(&value) {
            keep(url.password().unwrap_or_default());
        }
    }
}

/// Keeps what follows `--token`, `API_KEY=` and the like, and what looks like a key by itself.
pub(crate) fn keep_arguments(command: &[String]) {
    // One word may be a whole command line, as after `sh -c`.
    let words: Vec<&str> = command.iter().flat_map(|word| word.split_whitespace()).collect();
    for (index, &word) in words.iter().enumerate() {
        let next = words.get(index + 1).copied().unwrap_or_default();
        match word.split_once('=').filter(|(name, _)| !name.contains("://")) {
            Some((name, value)) => keep_named(name, value),
            None if word.starts_with('-') && hints_at_a_secret(word) => keep_as(word, next),
            None if word == "-p" => suspect(next),
            None if is_bare_key(word) => keep_unless(word, is_plain_phrase),
            None => keep_url(word),
        }
        keep_pairs(word);
        suspect_parts(word);
    }
    for word in command {
        if let Some((name, value)) =
            word.split_once(['=', ':']).filter(|(name, _)| hints_at_a_secret(name) && !word.contains("://"))
        {
            keep_named(name, value.trim());
        }
    }
}

/// Registers as suspects the parts of an argument that are not ordinary words, unless it is a file's path. A server may
/// print its arguments when it fails.
fn suspect_parts(word: &str) {
    if !std::path::Path::new(word).exists() {
        word.split(['=', ';', ',', ':', '/', '@']).filter(|part| !is_plain_phrase(part)).for_each(suspect);
    }
}

/// A hosted server's URL for display. Only common path segments such as `mcp` are shown, because any other may be a
/// key.
pub(crate) fn server_address(url: &str) -> String {
    let is_version = |step: &str| step.strip_prefix('v').is_some_and(|digit| digit.len() == 1);
    with_steps(url, |step| ["", "mcp", "sse", "api"].contains(&step) || is_version(step))
}

/// A page's URL for display. Only path segments that are words are shown, which is enough to tell the page from others
/// on its site.
pub(crate) fn page_address(url: &str) -> String {
    if url.starts_with("file:") { without_credentials(url) } else { with_steps(url, is_page_name) }
}

fn is_page_name(step: &str) -> bool {
    const MOST_DIGITS: usize = 5;
    const MOST_WORDS: usize = 5;
    let is_short = step.bytes().filter(u8::is_ascii_digit).count() <= MOST_DIGITS
        && step.split(['-', '_', '.']).count() <= MOST_WORDS;
    is_short && is_plain_phrase(step)
}

fn with_steps(url: &str, is_shown: impl Fn(&str) -> bool) -> String {
    // Splitting a URL at `/` gives three parts before the path: the scheme, the empty text between `//`, and the host.
    const BEFORE_THE_PATH: usize = 3;
    let label = without_credentials(url);
    let shown = |(index, step)| if index < BEFORE_THE_PATH || is_shown(step) { step } else { "***" };
    label.split('/').enumerate().map(shown).collect::<Vec<_>>().join("/")
}

/// Keeps the credentials that catalogs hold.
pub(crate) fn keep_credentials(credentials: &Mask) {
    known().all.include(credentials);
}

/// The first of these variables that is set and not blank.
pub(crate) fn key_from(variables: &[&str]) -> Option<String> {
    variables.iter().find_map(|name| crate::settings::variable(name)).inspect(|key| keep(key))
}

/// For a report, a message or a request: every secret is taken out.
pub(crate) fn redact(text: &str) -> Cow<'_, str> {
    known().all.hide(text)
}

/// The mask for showing lines of a file. It also hides the values that the file assigns to names such as `password`.
pub(crate) fn for_lines_of(text: &str) -> Mask {
    known().all.with_assigned(text)
}

/// Redacts a command line or another program's output. It hides every suspect, because there even a plain word may be
/// the password.
pub(crate) fn redact_log(text: &str) -> String {
    Mask::default().star_out(&known().suspects.hide_known(text)).into_owned()
}

/// The secrets that the run was handed.
pub(crate) fn handed() -> Mask {
    known().handed.clone()
}

/// The user's own tools, to be saved again: only what the run was handed is taken out.
pub(crate) fn without_run_secrets(catalogs: &[Catalog]) -> Cow<'_, [Catalog]> {
    let handed = &known().handed;
    if handed.is_empty() { catalogs.into() } else { catalogs.iter().map(|catalog| catalog.masked(handed)).collect() }
}

/// For a snapshot or a model: the credentials in the catalogs are taken out too.
pub(crate) fn without_any_secrets(catalogs: &[Catalog]) -> Vec<Catalog> {
    catalogs.iter().map(|catalog| catalog.masked(&known().all)).collect()
}

/// Masks both sides of a comparison as a snapshot would be masked, so that a snapshot still compares equal to its
/// server.
pub(crate) fn as_compared(old: &[Catalog], new: &[Catalog]) -> [Vec<Catalog>; 2] {
    let known = known();
    if known.suspects.is_empty() && known.all.is_empty() {
        return [old.into(), new.into()];
    }
    [(old, new), (new, old)].map(|(own, other)| {
        let as_in_snapshot = starred_like(&starred_like(own, other, &known.all), other, &known.suspects);
        as_in_snapshot.iter().map(|catalog| catalog.masked(&known.handed)).collect()
    })
}
