//! Sentences as their author meant them, even where a docstring wraps one over several lines.

use crate::language::words::sentences;
use crate::syntax::lines::offset_in;

/// Like `sentences`, with each wrapped sentence whole.
pub(crate) fn statements(text: &str) -> impl Iterator<Item = &str> {
    let offset = move |part: &str| offset_in(text, part);
    let mut parts = sentences(text).peekable();
    std::iter::from_fn(move || {
        let mut last = parts.next()?;
        let start = offset(last);
        while let Some(next) = parts.next_if(|next| goes_on(last, &text[offset(last) + last.len()..offset(next)], next))
        {
            last = next;
        }
        Some(text[start..offset(last) + last.len()].trim_end())
    })
}

fn goes_on(line: &str, gap: &str, next: &str) -> bool {
    let is_entry = || {
        let after_name = next.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_`".contains(c));
        after_name.trim_start().starts_with(':') || (after_name.starts_with(" (") && after_name.contains("):"))
    };
    line.ends_with('\n')
        && !gap.contains('\n')
        && !line.trim_end().ends_with([':', '：'])
        && next.starts_with(|c: char| c.is_ascii_lowercase() || c == '`')
        && !is_entry()
}

#[cfg(test)]
mod tests {
    use super::statements;

    #[test]
    fn joins_only_what_was_wrapped() {
        let text = "Lists the\n  ports. Fast\n\nor not\nArgs:\n  port: Its name\n  days (int): How many";
        let wanted = ["Lists the\n  ports.", "Fast", "or not", "Args:", "port: Its name", "days (int): How many"];
        assert_eq!(statements(text).collect::<Vec<_>>(), wanted);
    }
}
