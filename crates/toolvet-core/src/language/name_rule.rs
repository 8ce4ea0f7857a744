//! What a name may be made of.

/// A name may consist of ASCII letters, digits and `marks`, up to `most` characters.
pub(crate) struct NameRule {
    pub(crate) marks: &'static str,
    pub(crate) most: usize,
    /// The first character is a letter or `_`.
    pub(crate) letter_first: bool,
}

impl NameRule {
    pub(crate) fn fault(&self, name: &str) -> Option<String> {
        match name.chars().find(|&c| !c.is_ascii_alphanumeric() && !self.marks.chars().any(|mark| mark == c)) {
            Some(' ') => Some("has a space".into()),
            Some(bad) => Some(format!("has the character `{bad}`")),
            None if name.is_empty() => Some("is empty".into()),
            None if name.len() > self.most => {
                Some(format!("has {} characters, over the limit of {}", name.len(), self.most))
            }
            None => (self.letter_first && !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'))
                .then(|| "does not start with a letter".into()),
        }
    }

    pub(crate) fn describe(&self) -> String {
        format!(
            "not 1 to {} letters, digits and `{}`{}",
            self.most,
            self.marks,
            if self.letter_first { ", a letter or `_` first" } else { "" }
        )
    }
}
