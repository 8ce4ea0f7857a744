//! Recognises values that are ordinary words and numbers. They are not treated as secrets, whatever their setting is
//! called.

use crate::language::words::{name_words, words};

/// Ports, limits and dates have at most this many digits. Account numbers and one-time keys have more.
const MOST_DIGITS: usize = 11;
const MOST_LETTERS: usize = 15;
const MOST_CONSONANTS_IN_A_ROW: usize = 4;

/// One word or one number: `production`, `100000`, `0.25`.
pub fn is_plain_word(value: &str) -> bool {
    is_word(value) || is_number(value)
}

/// Words and numbers with punctuation between them: `us-east-1`, `clientCredentials`, `https://auth.example.com/v2`.
pub fn is_plain_phrase(value: &str) -> bool {
    words(value).all(|part| {
        is_number(part)
            || is_abbreviation(part)
            || name_words(part).all(|word| word.len() > 2 && is_versioned_word(word))
    })
}

fn is_number(value: &str) -> bool {
    value.bytes().filter(u8::is_ascii_digit).count() <= MOST_DIGITS
        && value.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}

/// `gpt`, `v2`, `4o`.
fn is_abbreviation(part: &str) -> bool {
    part.len() <= 3
}

/// `oauth`, `oauth2`.
fn is_versioned_word(word: &str) -> bool {
    is_word(word.strip_suffix(|c: char| c.is_ascii_digit()).unwrap_or(word))
}

/// Letters in one case, or with a capital first, that can be spoken.
fn is_word(value: &str) -> bool {
    let is_in_one_case = value.chars().skip(1).all(char::is_lowercase) || value.chars().all(char::is_uppercase);
    let is_vowel = |c: char| !c.is_ascii() || "aeiouy".contains(c.to_ascii_lowercase());
    let is_speakable =
        value == "https" || value.split(is_vowel).all(|consonants| consonants.len() <= MOST_CONSONANTS_IN_A_ROW);
    value.starts_with(char::is_alphabetic) && value.chars().count() <= MOST_LETTERS && is_in_one_case && is_speakable
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_plain_and_keys_are_not() {
        for value in ["production", "Staging", "READONLY", "100000", "0.2500", "geschäft"] {
            assert!(is_plain_word(value) && is_plain_phrase(value), "{value}");
        }
        for value in [
            "us-east-1",
            "client_credentials",
            "clientCredentials",
            "gpt-4o-2024-08-06",
            "https://auth.example.com/oauth2",
        ] {
            assert!(!is_plain_word(value) && is_plain_phrase(value), "{value}");
        }
        for value in [
            "Zr7q4Lm92xKe81Vb",
            "qzkwmxhtplvb",
            "hunter22",
            "st0red-value",
            "aBcDeFgHiJ",
            "481516234248151623",
            "3f2b8c1e-9d4a",
        ] {
            assert!(!is_plain_word(value) && !is_plain_phrase(value), "{value}");
        }
    }
}
