//! Recognises credentials, to report them and to keep them out of the output.

use std::ops::Range;

use crate::language::plain::is_plain_phrase;
use crate::language::word_set::WordSet;
use crate::language::words::name_words;
use crate::syntax::lines::offset_in;

/// A prefix, the least number of characters after it, and what it is.
const FORMATS: [(&str, usize, &str); 20] = [
    ("sk-", 20, "an API key"),
    ("sk_live_", 16, "a Stripe key"),
    ("rk_live_", 16, "a Stripe key"),
    ("ghp_", 30, "a GitHub token"),
    ("gho_", 30, "a GitHub token"),
    ("ghs_", 30, "a GitHub token"),
    ("ghu_", 30, "a GitHub token"),
    ("github_pat_", 30, "a GitHub token"),
    ("glpat-", 20, "a GitLab token"),
    ("xoxb-", 20, "a Slack token"),
    ("xoxp-", 20, "a Slack token"),
    ("xapp-", 20, "a Slack token"),
    ("AKIA", 16, "an AWS access key"),
    ("ASIA", 16, "an AWS access key"),
    ("AIza", 30, "a Google API key"),
    ("hf_", 30, "a Hugging Face token"),
    ("npm_", 30, "an npm token"),
    ("eyJ", 60, "a signed token"),
    ("Bearer ", 20, "a bearer token"),
    ("PRIVATE KEY-----\n", 40, "a private key"),
];

static SECRET_NAMES: WordSet =
    WordSet::new("password passwd passphrase secret apikey credential credentials authorization");
static KEY_KINDS: WordSet = WordSet::new("api access auth private secret bearer refresh session");

/// Whether a value looks like a real key, which mixes letters with digits or capitals and has no word such as "example"
/// in it.
pub(crate) fn looks_random(value: &str) -> bool {
    let lowercase = value.to_ascii_lowercase();
    let samples = [
        "example",
        "your",
        "xxxx",
        "test",
        "sample",
        "dummy",
        "placeholder",
        "pass",
        "secret",
        "change",
        "...",
        "***",
        "0000",
        "${",
        "{{",
        "<",
        "abcd",
        "1234",
    ];
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = value
        .as_bytes()
        .windows(2)
        .filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric) && class(&pair[0]) != class(&pair[1]))
        .count();
    changes >= 3 && !value.contains(' ') && !samples.iter().any(|sample| lowercase.contains(sample))
}

/// Each credential in a known format, with what it is.
pub(crate) fn find(text: &str) -> impl Iterator<Item = (&'static str, Range<usize>)> {
    static PREFIXES: std::sync::LazyLock<aho_corasick::AhoCorasick> = std::sync::LazyLock::new(|| {
        // Leftmost matching lets the search use vector instructions.
        aho_corasick::AhoCorasick::builder()
            .kind(Some(aho_corasick::AhoCorasickKind::ContiguousNFA))
            .match_kind(aho_corasick::MatchKind::LeftmostFirst)
            .build(FORMATS.iter().map(|(prefix, ..)| *prefix).chain(["://"]))
            .expect("the prefixes are few")
    });
    let matches = (text.len() >= 16).then(|| PREFIXES.find_iter(text));
    matches.into_iter().flatten().filter_map(move |found| {
        let rest = &text[found.end()..text.floor_char_boundary(found.end() + 4096)];
        let Some(&(prefix, least, kind)) = FORMATS.get(found.pattern().as_usize()) else {
            let (kind, secret) = in_url(rest)?;
            let start = offset_in(text, secret);
            return Some((kind, start..start + secret.len()));
        };
        // The body of a private key runs over many lines.
        let is_armoured = prefix.ends_with('\n');
        let marks = if is_armoured { "+/=\r\n" } else { "_-.+/=" };
        let belongs = |c: char| c.is_ascii_alphanumeric() || marks.contains(c);
        let length = rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        let starts_word = !text[..found.start()].ends_with(|c: char| c.is_ascii_alphanumeric());
        (starts_word && length >= least && looks_random(&rest[..length]))
            .then(|| (kind, found.end()..found.end() + length))
    })
}

/// The credential in what follows a URL's `://`, with what it is.
fn in_url(rest: &str) -> Option<(&'static str, &str)> {
    let url = rest.split([' ', '\n', '"']).next()?;
    let password = url.split('/').next()?.rsplit_once('@').and_then(|(user, _)| user.split_once(':'));
    let in_query = || {
        let mut pairs =
            url.split_once('?')?.1.split(['&', '#', ')', '`', '\'']).filter_map(|pair| pair.split_once('='));
        pairs.find(|(name, value)| is_secret_value(name, value)).map(|(_, value)| ("a key in a URL", value))
    };
    password
        .filter(|(_, password)| looks_random(password))
        .map(|(_, password)| ("a password in a URL", password))
        .or_else(in_query)
}

/// Whether a word is a key by its look alone: long, and of digits and both cases in no order.
pub fn is_bare_key(word: &str) -> bool {
    let has = |class: fn(&u8) -> bool| word.bytes().filter(class).count() >= 2;
    word.len() >= 16
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_lowercase)
        && looks_random(word)
}

/// Whether a variable, header or flag is named for the secret that it holds, as `DB_PASSWORD` is and `AUTH_ENV` is not.
pub fn names_a_secret(name: &str) -> bool {
    static ENDINGS: WordSet = WordSet::new("key token pass pwd auth cookie jwt sig signature");
    static OF_DATA: WordSet = WordSet::new("sort primary foreign partition cache project issue space public");
    let words: Vec<&str> = name_words(name).collect();
    match words[..] {
        [.., kind, _] if OF_DATA.contains(kind) => false,
        [.., last] => {
            ENDINGS.contains(last) || SECRET_NAMES.contains(last) || last.to_ascii_lowercase().ends_with("password")
        }
        [] => false,
    }
}

/// The quoted values that a text of code or data gives to a name such as `password` or `authorization`.
pub(crate) fn assigned_secrets(text: &str) -> impl Iterator<Item = &str> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    const MOST_BYTES: usize = 4096;
    text.match_indices([':', '=']).filter_map(|(sign, _)| {
        let before = text[..sign].trim_end_matches([' ', ':']).trim_end_matches(QUOTES);
        let name = before.rsplit(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).next()?;
        let after = text[sign + 1..text.floor_char_boundary(sign + MOST_BYTES).max(sign + 1)].trim_start_matches(' ');
        // YAML needs no quotes.
        let value = after.strip_prefix(QUOTES).unwrap_or(after).split(['"', '\'', '`', '\r', '\n']).next()?;
        let value = value.trim_start_matches("Bearer ").trim_start_matches("Basic ").trim_end();
        let is_code = !after.starts_with(QUOTES) && value.contains(['(', '[', '{', '.', ',', ';']);
        let is_opaque = value.len() >= 6 && !value.contains([' ', '{', '<']) && !is_plain_phrase(value);
        (is_opaque && !is_code && names_a_secret(name)).then_some(value)
    })
}

/// A random-looking value for a parameter that is named like a secret.
pub(crate) fn is_secret_value(name: &str, value: &str) -> bool {
    let words = || name_words(name);
    let last_is = |word: &str| words().last().is_some_and(|last| last.eq_ignore_ascii_case(word));
    let is_key = || {
        (last_is("key") || last_is("token"))
            && (words().any(|word| KEY_KINDS.contains(word)) || name.eq_ignore_ascii_case("token"))
    };
    // A blockchain's `token` is a public address.
    let is_an_address = value.len() == 42 && value.starts_with("0x");
    value.len() >= 8
        && !is_an_address
        && (words().last().is_some_and(|last| SECRET_NAMES.contains(last)) || is_key())
        && looks_random(value)
}
