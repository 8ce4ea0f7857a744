//! Once a parameter is an enum, TypeScript refuses code that gives it another value, or compares it with one.

use std::collections::BTreeSet;

use toolvet_core::Json;

use crate::node::Spot;
use crate::project::remembered;
use crate::text::{QUOTES, whole_matches};

const COMPARISONS: [&str; 4] = ["===", "!==", "==", "!="];

/// `key` is where the parameter is named. Each use of that name in its file counts, whichever variable it means.
pub(super) fn still_compiles(key: &Spot, values: &Json) -> bool {
    let name = key.written().trim_matches(QUOTES);
    let needed = remembered(&key.layout.needed_values, name.into(), || needed_values(name, key.layout.source.text()));
    let is_listed = |value: &String| values.items().iter().any(|item| item.as_str() == Some(value));
    needed.is_some_and(|needed| needed.iter().all(is_listed))
}

/// The strings that the code gives this name, or compares it with. `None` if some use may break whatever is listed.
fn needed_values(name: &str, text: &str) -> Option<BTreeSet<String>> {
    // The items of a list have no name to look for.
    name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)).then_some(())?;
    let is_compared = |at: usize| COMPARISONS.iter().any(|sign| text[at + name.len()..].trim_start().starts_with(sign));
    let is_ever_compared = whole_matches(text, name).any(is_compared);
    let mut needed = BTreeSet::new();
    for at in whole_matches(text, name) {
        let (before, after) = (text[..at].trim_end(), text[at + name.len()..].trim_start());
        let statement = before.rsplit(['\n', ';', '{', '>']).next().unwrap_or_default().trim_start();
        if let Some(other_side) = COMPARISONS.iter().find_map(|sign| after.strip_prefix(sign)) {
            needed.extend(leading_string(other_side).map(String::from));
        } else if let Some(assigned) = after.strip_prefix('=').filter(|rest| !rest.starts_with('>')) {
            if !statement.starts_with("const") {
                needed.insert(leading_string(assigned)?.into());
            }
        } else if may_break(statement, after, is_ever_compared) {
            return None;
        }
    }
    Some(needed)
}

/// For a use that is neither an assignment nor the left side of a comparison. `statement` is the code before it.
fn may_break(statement: &str, after: &str, is_ever_compared: bool) -> bool {
    // A variable or a list that starts with its value takes its type too.
    let is_copied = ["let ", "var "].iter().any(|word| statement.starts_with(word))
        || statement.matches('[').count() > statement.matches(']').count();
    // Once every value is ruled out, its type is `never`, which has no methods.
    let may_be_never =
        statement.starts_with("switch") || (is_ever_compared && after.starts_with('.') && !after.starts_with(". "));
    let is_on_the_right = COMPARISONS.iter().any(|sign| statement.contains(sign)) && after.starts_with(')');
    is_copied || may_be_never || is_on_the_right
}

fn leading_string(code: &str) -> Option<&str> {
    code.trim_start().strip_prefix(QUOTES)?.split(QUOTES).next()
}
