//! A text whose whole opening is written anew, over however many lines and joined literals it stands in.

use toolvet_core::catalog::origin::SourceEdit;
use toolvet_core::syntax::sanitize::is_hidden;

use crate::edit::{Slot, replacing};
use crate::node::{Node, Spot};
use crate::syntax::{Language, Span};
use crate::text::QUOTES;

pub(super) fn edit(node: &Node, old: &str, new: &str) -> Option<SourceEdit> {
    let kept = kept_lines(old, new);
    let (old, new) = (old[..old.len() - kept].trim(), new[..new.len() - kept].trim());
    let literals: Vec<&Spot> =
        node.slots.iter().filter(|slot| matches!(slot, Slot::Words(_))).map(Slot::spot).collect();
    let first = *literals.first()?;
    let is_in_a_tag = first.layout.language == Language::Go && first.written().contains(":\"");
    if old.is_empty() || is_in_a_tag || new.contains(|c| c != '\n' && is_hidden(c)) {
        return None;
    }
    let start = first.span.end - first.written().trim_start().len();
    let span = Span { start, end: end_of(old, &literals)? };
    let opening = Opening::of(first)?;
    let written = opening.escaped(new)?;
    let written = if written.contains('\n') { written.replace('\n', &line_break(first, &opening)?) } else { written };
    Some(SourceEdit { shown: None, ..replacing(first, span, written) })
}

/// How a line ends within this literal. A docstring's lines must share its indent, which the framework takes off.
fn line_break(literal: &Spot, opening: &Opening) -> Option<String> {
    let (earlier, own_line) = literal.layout.source.text()[..literal.span.start].rsplit_once('\n').unwrap_or_default();
    let end = if earlier.ends_with('\r') { "\r\n" } else { "\n" };
    let opens_its_line = own_line.trim_start().trim_start_matches(['r', 'R']).chars().all(|c| c == opening.quote);
    if opening.is_triple && opens_its_line && earlier.trim_end().ends_with(':') {
        return Some(format!("{end}{}", &own_line[..own_line.len() - own_line.trim_start().len()]));
    }
    match opening.is_raw {
        false => Some("\\n".into()),
        true => (opening.is_triple || opening.quote == '`').then(|| end.into()),
    }
}

/// The length of the closing lines that both texts have, such as an `Args:` section.
fn kept_lines(old: &str, new: &str) -> usize {
    let shared = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
    let from = old.ceil_char_boundary(old.len() - shared);
    old[from..].find('\n').map_or(0, |at| old.len() - from - at)
}

/// Where the literals have spelled all of `text`, with whatever indents and escapes.
fn end_of(text: &str, literals: &[&Spot]) -> Option<usize> {
    let mut wanted = text.chars().filter(|c| !c.is_whitespace()).peekable();
    for (index, literal) in literals.iter().enumerate() {
        if index > 0 && !are_joined(literals[index - 1], literal) {
            return None;
        }
        let opening = Opening::of(literal)?;
        let mut written = literal.written().char_indices().peekable();
        while let Some((mut at, mut c)) = written.next() {
            let is_escape = c == '\\' && !opening.is_raw;
            if is_escape || (opening.is_formatted && matches!(c, '{' | '}')) {
                (at, c) = written.next()?;
            }
            if c.is_whitespace() || (is_escape && matches!(c, 'n' | 't' | 'r')) {
                continue;
            }
            wanted.next_if_eq(&c)?;
            if wanted.peek().is_none() {
                return Some(literal.span.start + at + c.len_utf8());
            }
        }
    }
    None
}

/// Whether one edit can run from one into the next, and leave a single literal.
fn are_joined(first: &Spot, next: &Spot) -> bool {
    let between =
        first.layout.source.text().get(first.span.end..next.span.start).filter(|_| first.id().0 == next.id().0);
    let is_joint = |c: char| c.is_whitespace() || QUOTES.contains(&c) || "+\\fFrR".contains(c);
    between.is_some_and(|between| between.chars().all(is_joint)) && Opening::of(first) == Opening::of(next)
}

/// How a literal opens, which settles what must be escaped in it.
#[derive(PartialEq, Eq)]
struct Opening {
    quote: char,
    is_triple: bool,
    is_raw: bool,
    /// A Python f-string.
    is_formatted: bool,
}

impl Opening {
    fn of(literal: &Spot) -> Option<Self> {
        let before = literal.layout.source.text().get(..literal.span.start)?;
        let quote = before.chars().next_back().filter(|c| QUOTES.contains(c))?;
        let unquoted = before.trim_end_matches(quote);
        let prefix = &unquoted[unquoted.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..];
        let is_python = literal.layout.language == Language::Python;
        let has_prefix = |letter: char| is_python && prefix.len() <= 2 && prefix.to_ascii_lowercase().contains(letter);
        Some(Self {
            quote,
            is_triple: before.len() - unquoted.len() >= 3,
            is_raw: has_prefix('r') || (literal.layout.language == Language::Go && quote == '`'),
            is_formatted: has_prefix('f'),
        })
    }

    /// The text stays text: nothing in it can end the literal, or be run.
    fn escaped(&self, text: &str) -> Option<String> {
        let quote = self.quote.to_string();
        let would_end = if self.is_triple {
            text.contains(&quote.repeat(2)) || text.ends_with(self.quote)
        } else {
            text.contains(self.quote)
        };
        if self.is_raw && (would_end || text.contains('\\')) {
            return None;
        }
        let mut text = text.replace('\\', "\\\\");
        if would_end {
            text = text.replace(self.quote, &format!("\\{quote}"));
        }
        if self.is_formatted {
            text = text.replace('{', "{{").replace('}', "}}");
        }
        Some(if self.quote == '`' && !self.is_raw { text.replace("${", "\\${") } else { text })
    }
}
