//! Reading names and descriptions as words.

pub(crate) mod effect;
pub(crate) mod intent;
pub mod javascript;
pub(crate) mod language;
pub(crate) mod name_rule;
pub(crate) mod namespace;
pub mod phrase;
pub mod sanitize;
pub mod secrets;
pub(crate) mod value_list;
pub(crate) mod verbs;
pub(crate) mod words;
