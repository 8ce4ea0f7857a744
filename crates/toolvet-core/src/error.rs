use std::fmt;

use crate::text::sanitize::visible;

/// Bad input, bad configuration or a failed embedder. The message names the file, the place and the cause.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    message: String,
    offset: Option<usize>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(message: impl AsRef<str>) -> Self {
        Self { message: visible(message.as_ref()).into_owned(), offset: None }
    }

    pub(crate) fn at(offset: usize, message: impl AsRef<str>) -> Self {
        Self { offset: Some(offset), ..Self::new(message) }
    }

    /// Where in the text the input broke, in bytes.
    pub fn offset(&self) -> Option<usize> {
        self.offset
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
