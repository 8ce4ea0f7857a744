//! What to write to earn a deduction back, for this tool and in the language that it is written in.

use crate::catalog::tool::Tool;
use crate::finding::fix::Step;
use crate::finding::steps;
use crate::language::verbs::Verb;
use crate::language::words::name_words;
use crate::syntax::json::Json;
use crate::syntax::pointer;

/// The key at `at` with this value, as it would be written. It is empty where the source has no plain place for it.
pub(super) fn setting(tool: &Tool, at: &str, value: impl Into<Json>) -> String {
    let value = value.into();
    let Some(origin) = tool.origin.as_ref().filter(|_| tool.is_in_program()) else {
        let key = pointer::keys(at).last().unwrap_or_default();
        return format!("\"{key}\": {value}");
    };
    let mut changed = tool.entry.clone();
    steps::apply(&[Step::Set(at.into(), value)], &mut changed);
    let edits = origin.proposed_edits(&tool.entry, &changed).unwrap_or_default();
    edits.into_iter().find_map(|edit| edit.shown).unwrap_or_default()
}

/// A sentence to fill in, with what the tool's name says that it acts on in place of `THING`.
pub(super) fn about(tool: &Tool, pattern: &str) -> String {
    let words = Vec::from_iter(name_words(tool.name()).take(8));
    let after_verb = words.iter().position(|word| Verb::in_name(word).is_some()).map(|verb| &words[verb + 1..]);
    let thing = after_verb.filter(|rest| (1..=3).contains(&rest.len())).map(|rest| rest.join(" ").to_lowercase());
    pattern.replace("THING", thing.as_deref().unwrap_or("result"))
}
