//! Text as JSON values that know their places, and edits that turn changed values back into text.

pub(crate) mod builder;
pub(crate) mod comments;
pub(crate) mod error;
pub(crate) mod json;
pub mod limits;
pub(crate) mod line_diff;
pub mod lines;
pub(crate) mod mistaken;
pub(crate) mod parse;
pub(crate) mod patch;
pub mod pointer;
pub(crate) mod reply;
pub mod sanitize;
pub mod source;
pub mod write;
mod yaml;
