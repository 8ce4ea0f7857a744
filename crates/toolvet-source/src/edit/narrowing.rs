//! Once a parameter is an enum, TypeScript refuses code that gives it another value, or compares it with one.

use toolvet_core::Json;

use crate::edit::whole_matches;
use crate::node::Spot;

const COMPARISONS: [&str; 4] = ["===", "!==", "==", "!="];
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// `key` is where the parameter is named. Each use of that name in its file counts, whichever variable it means.
pub(super) fn still_compiles(key: &Spot, values: &Json) -> bool {
    let name = key.written().trim_matches(QUOTES);
    let text = key.layout.source.text();
    let is_listed = |value: &str| values.items().iter().any(|item| item.as_str() == Some(value));
    whole_matches(text, name).all(|at| {
        let (before, after) = (text[..at].trim_end(), text[at + name.len()..].trim_start());
        let line = before.rsplit(['\n', ';', '{']).next().unwrap_or_default().trim_start();
        if let Some(other_side) = COMPARISONS.iter().find_map(|sign| after.strip_prefix(sign)) {
            leading_string(other_side).is_none_or(is_listed)
        } else if let Some(assigned) = after.strip_prefix('=').filter(|rest| !rest.starts_with('>')) {
            line.starts_with("const") || leading_string(assigned).is_some_and(is_listed)
        } else if line.starts_with("switch") {
            cases(after).all(is_listed)
        } else {
            // A variable that starts with its value takes its type too.
            let is_copied = line.starts_with("let ") || line.starts_with("var ");
            !is_copied && !COMPARISONS.iter().any(|sign| line.contains(sign) && after.starts_with(')'))
        }
    })
}

fn leading_string(code: &str) -> Option<&str> {
    code.trim_start().strip_prefix(QUOTES)?.split(QUOTES).next()
}

/// The strings after `case`, up to the brace that closes the first block.
fn cases(code: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let closes = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == '}' && depth == 0
    };
    code[..code.find(closes).unwrap_or(code.len())].split("case").skip(1).filter_map(leading_string)
}
