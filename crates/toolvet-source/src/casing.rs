//! The ways in which frameworks respell a name.

/// Whether a capital starts a word, given the characters before and after it.
type StartsWord = fn(char, Option<char>) -> bool;

/// The words of a name in any style, in lower case.
fn words(name: &str, starts_word: StartsWord) -> Vec<String> {
    let chars: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, &c) in chars.iter().enumerate() {
        let is_initial = c.is_uppercase() && index > 0 && starts_word(chars[index - 1], chars.get(index + 1).copied());
        if !c.is_ascii_alphanumeric() || is_initial {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| c.is_ascii_alphanumeric()) {
            word.push(c.to_ascii_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn follows_a_word(before: char, after: Option<char>) -> bool {
    let ends_an_acronym = before.is_uppercase() && after.is_some_and(char::is_lowercase);
    before.is_lowercase() || ends_an_acronym
}

pub(crate) fn snake_case(name: &str) -> String {
    words(name, follows_a_word).join("_")
}

/// In .NET a digit ends a word too.
pub(crate) fn dotnet_snake_case(name: &str) -> String {
    words(name, |before, after| before.is_ascii_digit() || follows_a_word(before, after)).join("_")
}

/// Only the first word changes: `URLPath` becomes `urlPath`.
pub(crate) fn dotnet_camel_case(name: &str) -> String {
    let capitals = name.bytes().take_while(u8::is_ascii_uppercase).count();
    let last_starts_a_word = capitals > 1 && name[capitals..].starts_with(char::is_lowercase);
    let (first, rest) = name.split_at(capitals - usize::from(last_starts_a_word));
    first.to_ascii_lowercase() + rest
}

/// serde takes a field's name to be in snake case already, so these styles keep each `_` where it is.
pub(crate) fn renamed_field(name: &str, style: &str) -> String {
    match style {
        "snake_case" | "lowercase" => name.into(),
        "SCREAMING_SNAKE_CASE" => name.to_ascii_uppercase(),
        "kebab-case" => name.replace('_', "-"),
        "SCREAMING-KEBAB-CASE" => name.to_ascii_uppercase().replace('_', "-"),
        _ => renamed(name, style),
    }
}

/// `style` is a value of serde's `rename_all`, for which each capital starts a word.
pub(crate) fn renamed(name: &str, style: &str) -> String {
    let words = words(name, |_, _| true);
    let pascal_case = |words: &[String]| String::from_iter(words.iter().map(|word| capitalised(word)));
    match (style, words.split_first()) {
        ("lowercase", _) => name.to_lowercase(),
        ("UPPERCASE", _) => name.to_uppercase(),
        ("PascalCase", _) => pascal_case(&words),
        ("camelCase", Some((first, rest))) => format!("{first}{}", pascal_case(rest)),
        ("snake_case", _) => words.join("_"),
        ("SCREAMING_SNAKE_CASE", _) => words.join("_").to_uppercase(),
        ("kebab-case", _) => words.join("-"),
        ("SCREAMING-KEBAB-CASE", _) => words.join("-").to_uppercase(),
        _ => name.into(),
    }
}

pub(crate) fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}
