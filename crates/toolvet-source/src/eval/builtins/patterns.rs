//! Regular expressions. They are matched in linear time, and one that needs more is unknown.

use regex_lite::{Captures, Regex, RegexBuilder};

use crate::eval::Evaluator;
use crate::eval::term::Term;
use crate::eval::value::{Place, Value};

const MOST_PATTERN_BYTES: usize = 1 << 16;

pub(super) struct Pattern {
    regex: Regex,
    pub(super) is_global: bool,
}

impl<'a> Evaluator<'a> {
    /// `None` where it might match this text differently than its own language does.
    pub(super) fn pattern(&mut self, written: Value<'a>, subject: Value<'a>) -> Option<Pattern> {
        let (source, flags) = match written.term() {
            Some(Term::Regex(source, flags)) => (source.sure_text()?, *flags),
            _ => (written.sure_text()?, "g"),
        };
        let text = subject.text()?;
        // The languages differ on what a letter is, and on whether `$` matches before a last line end.
        let depends_on_letters = !text.is_ascii() && source.contains(['\\', '.']);
        let depends_on_line_end = text.ends_with('\n') && source.contains('$');
        let is_plain = !depends_on_letters && !depends_on_line_end && !flags.contains('y');
        (is_plain && self.spend(20 + source.len() * (1 + text.len() / 256))).then_some(())?;
        let mut builder = RegexBuilder::new(source);
        builder
            .case_insensitive(flags.contains('i'))
            .multi_line(flags.contains('m'))
            .dot_matches_new_line(flags.contains('s'));
        Some(Pattern { regex: builder.size_limit(MOST_PATTERN_BYTES).build().ok()?, is_global: flags.contains('g') })
    }

    pub(super) fn matches(&mut self, written: Value<'a>, subject: Value<'a>, place: Place<'a>) -> Option<Value<'a>> {
        Some(place.flag(self.pattern(written, subject)?.regex.is_match(subject.text()?)).after(subject))
    }

    /// The first match and its groups, or null.
    pub(super) fn first_match(&mut self, pattern: &Pattern, subject: Value<'a>, place: Place<'a>) -> Option<Value<'a>> {
        let Some(found) = pattern.regex.captures(subject.text()?) else {
            return Some(place.value(crate::eval::value::Kind::Null).after(subject));
        };
        let groups = self.groups(&found, subject);
        Some(self.list(groups, place).after(subject))
    }

    fn groups(&mut self, found: &Captures<'_>, subject: Value<'a>) -> Vec<Value<'a>> {
        found
            .iter()
            .map(|group| group.map_or(subject.place.nothing(), |group| self.made_text(group.as_str(), subject.place)))
            .collect()
    }

    pub(super) fn split_at_matches(
        &mut self,
        written: Value<'a>,
        subject: Value<'a>,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let pattern = self
            .pattern(written, subject)
            .filter(|pattern| pattern.regex.captures_len() == 1 && !pattern.regex.is_match(""))?;
        Some(self.parts_of_text(subject, pattern.regex.split(subject.text()?).collect(), place))
    }

    /// `replacement` is a text in which `sign` and a digit name a group, or a function that is given the groups.
    pub(super) fn substituted(
        &mut self,
        written: Value<'a>,
        subject: Value<'a>,
        replacement: Value<'a>,
        sign: char,
    ) -> Option<Value<'a>> {
        let pattern = self.pattern(written, subject)?;
        let text = subject.text()?;
        let mut parts = vec![self.reworded(subject, |_| String::new())];
        let mut done = 0;
        for found in pattern.regex.captures_iter(text).take(if pattern.is_global { usize::MAX } else { 1 }) {
            let whole = found.get(0).filter(|whole| !whole.is_empty() && self.spend(1))?;
            parts.push(self.made_text(&text[done..whole.start()], subject.place));
            parts.push(match replacement.function() {
                Some(_) if sign == '$' => {
                    let groups = self.groups(&found, subject);
                    self.call_with(replacement, &groups)
                }
                _ => self.made_text(expanded(replacement.text()?, sign, &found)?, subject.place).after(replacement),
            });
            done = whole.end();
        }
        parts.push(self.made_text(&text[done..], subject.place));
        Some(self.joined(&parts, subject.place))
    }
}

fn expanded(replacement: &str, sign: char, found: &Captures<'_>) -> Option<String> {
    let mut pieces = replacement.split(sign);
    let mut text = pieces.next()?.to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_at_checked(1)?;
        let group =
            if name == "&" { 0 } else { name.parse().ok().filter(|&group| group > 0 && group < found.len())? };
        text.extend([found.get(group).map_or("", |group| group.as_str()), rest]);
    }
    Some(text)
}
