use super::{Doc, Tier};
use crate::{Rule, Severity};

pub(super) const DOC: Doc = Doc {
    id: "token-budget",
    severity: Severity::Error,
    tier: Tier::OnRequest,
    summary: "A catalog that takes more tokens than `--token-budget`.",
    why: "Every request pays for every tool, and the room is taken from the conversation.",
    example: None,
};

options!(TokenBudget {
    /// The most tokens in one catalog. `--token-budget` sets it.
    budget: Option<usize> = None,
});

impl Rule for TokenBudget {}
