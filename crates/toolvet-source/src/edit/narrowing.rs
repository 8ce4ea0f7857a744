//! Once a parameter is an enum, TypeScript refuses code that gives it another value, or compares it with one.

use toolvet_core::Json;

use crate::node::Spot;
use crate::text::QUOTES;
use crate::text::whole_matches;

const COMPARISONS: [&str; 4] = ["===", "!==", "==", "!="];
/// `key` is where the parameter is named. Each use of that name in its file counts, whichever variable it means.
pub(super) fn still_compiles(key: &Spot, values: &Json) -> bool {
    let name = key.written().trim_matches(QUOTES);
    let text = key.layout.source.text();
    let is_listed = |value: &str| values.items().iter().any(|item| item.as_str() == Some(value));
    let is_compared = |at: usize| COMPARISONS.iter().any(|sign| text[at + name.len()..].trim_start().starts_with(sign));
    let is_ever_compared = whole_matches(text, name).any(is_compared);
    // The items of a list have no name to look for.
    let is_a_name = name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    is_a_name
        && whole_matches(text, name).all(|at| {
            let (before, after) = (text[..at].trim_end(), text[at + name.len()..].trim_start());
            let line = before.rsplit(['\n', ';']).next().unwrap_or_default().trim_start();
            let statement = line.rsplit(['{', '>']).next().unwrap_or_default().trim_start();
            if let Some(other_side) = COMPARISONS.iter().find_map(|sign| after.strip_prefix(sign)) {
                leading_string(other_side).is_none_or(is_listed)
            } else if let Some(assigned) = after.strip_prefix('=').filter(|rest| !rest.starts_with('>')) {
                statement.starts_with("const") || leading_string(assigned).is_some_and(is_listed)
            } else {
                // A variable or a list that starts with its value takes its type too.
                let is_copied = ["let ", "var "].iter().any(|word| statement.starts_with(word))
                    || statement.matches('[').count() > statement.matches(']').count();
                // Once every value is ruled out, its type is `never`, which has no methods.
                let may_be_never = statement.starts_with("switch")
                    || (is_ever_compared && after.starts_with('.') && !after.starts_with(". "));
                let is_on_the_right = COMPARISONS.iter().any(|sign| statement.contains(sign)) && after.starts_with(')');
                !is_copied && !may_be_never && !is_on_the_right
            }
        })
}

fn leading_string(code: &str) -> Option<&str> {
    code.trim_start().strip_prefix(QUOTES)?.split(QUOTES).next()
}
