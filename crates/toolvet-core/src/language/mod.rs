//! Reading names and descriptions as words.

pub(crate) mod claims;
pub(crate) mod digest;
pub(crate) mod docstring;
pub(crate) mod effect;
pub(crate) mod english;
pub(crate) mod guidance;
pub(crate) mod intent;
pub(crate) mod javascript;
pub mod mask;
pub(crate) mod mentions;
pub(crate) mod misspellings;
pub(crate) mod name_rule;
pub(crate) mod namespace;
pub mod phrase;
pub mod plain;
pub(crate) mod quantity;
pub(crate) mod scaffold;
pub(crate) mod scan;
pub mod secrets;
pub(crate) mod split;
pub(crate) mod statements;
mod stem;
pub(crate) mod value_list;
pub(crate) mod verbs;
pub mod wildcard;
pub(crate) mod word_set;
pub(crate) mod words;
