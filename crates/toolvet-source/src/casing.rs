//! The ways in which frameworks respell a name.

/// The words of a name in any style, in lower case. A digit stays with the word before it.
fn words(name: &str) -> Vec<String> {
    let chars: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, &c) in chars.iter().enumerate() {
        let (before, after) = (index.checked_sub(1).map(|index| chars[index]), chars.get(index + 1));
        let ends_an_acronym = before.is_some_and(char::is_uppercase) && after.is_some_and(|after| after.is_lowercase());
        if !c.is_ascii_alphanumeric()
            || (c.is_uppercase() && (before.is_some_and(char::is_lowercase) || ends_an_acronym))
        {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| c.is_ascii_alphanumeric()) {
            word.push(c.to_ascii_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

pub(crate) fn snake_case(name: &str) -> String {
    words(name).join("_")
}

/// Only the first letter changes, as in .NET's JSON.
pub(crate) fn with_small_initial(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_lowercase).chain(name.chars().skip(1)).collect()
}

/// `style` is a value of serde's `rename_all`.
pub(crate) fn renamed(name: &str, style: &str) -> String {
    let capitalised = || words(name).iter().map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect::<String>();
    match style {
        "lowercase" => name.to_lowercase(),
        "UPPERCASE" => name.to_uppercase(),
        "PascalCase" => capitalised(),
        "camelCase" => with_small_initial(&capitalised()),
        "snake_case" => snake_case(name),
        "SCREAMING_SNAKE_CASE" => snake_case(name).to_uppercase(),
        "kebab-case" => words(name).join("-"),
        "SCREAMING-KEBAB-CASE" => words(name).join("-").to_uppercase(),
        _ => name.into(),
    }
}
