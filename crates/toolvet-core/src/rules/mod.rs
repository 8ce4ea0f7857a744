//! The built-in rules. Adding one takes a file in one of these folders, and a line in that folder's registry.

#[macro_use]
pub(crate) mod registry;

pub(crate) mod active;
#[cfg(test)]
pub(crate) mod cases;
pub(crate) mod custom;

pub(crate) mod advice;
pub(crate) mod agreement;
pub(crate) mod catalog;
pub(crate) mod cost;
pub(crate) mod description;
pub(crate) mod handler;
mod instructions;
pub(crate) mod judge;
pub(crate) mod naming;
pub(crate) mod provider;
pub(crate) mod safety;
pub(crate) mod schema;

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::rules::registry::Registered;

/// Every built-in rule, in the order that they run and are listed.
pub fn all() -> impl Iterator<Item = &'static Registered> + Clone {
    let folders = [
        catalog::RULES,
        naming::RULES,
        description::RULES,
        schema::RULES,
        agreement::RULES,
        handler::RULES,
        advice::RULES,
        cost::RULES,
        safety::RULES,
        provider::RULES,
        judge::RULES,
    ];
    folders.into_iter().flatten()
}

/// The built-in rule with this id.
pub fn find(id: &str) -> Option<&'static Registered> {
    static BY_ID: LazyLock<HashMap<&str, &Registered>> =
        LazyLock::new(|| all().map(|rule| (rule.meta.id, rule)).collect());
    BY_ID.get(id).copied()
}
