//! Operations on texts.

use crate::eval::Evaluator;
use crate::eval::value::{Kind, Place, Value};

/// An operation, whatever a language calls it.
#[derive(Clone, Copy)]
pub(super) enum TextMethod {
    /// Takes whitespace, or the letters that are given, off the start, the end or both.
    Strip {
        start: bool,
        end: bool,
    },
    StripPrefix,
    StripSuffix,
    Upper,
    Lower,
    Capitalize,
    Title,
    /// Each match, unless a third argument says how many.
    Replace,
    Split,
    Lines,
    StartsWith,
    EndsWith,
    Contains,
    Find,
    Repeat,
}

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters.flat_map(char::to_lowercase)).collect()
}

impl<'a> Evaluator<'a> {
    /// `None` where the result is not known.
    pub(super) fn text_method(
        &mut self,
        method: TextMethod,
        owner: Value<'a>,
        arguments: &[Value<'a>],
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        use TextMethod::*;
        let Kind::Text(_) = owner.plain().kind else { return None };
        let argument = |index: usize| arguments.get(index)?.text();
        // `startswith` may be given several texts.
        let holds_for_any = |test: &dyn Fn(&str, &str) -> bool| {
            let (text, given) = (owner.text()?, *arguments.first().filter(|_| arguments.len() == 1)?);
            let parts =
                given.exact_items().unwrap_or(vec![given]).into_iter().map(Value::text).collect::<Option<Vec<_>>>()?;
            Some(place.flag(parts.into_iter().any(|part| test(text, part))).after(owner))
        };
        let result = match method {
            Strip { start, end } => {
                let letters = if arguments.is_empty() { None } else { Some(argument(0)?) };
                let goes = |c: char| letters.map_or(c.is_whitespace(), |letters| letters.contains(c));
                self.reworded(owner, |text| {
                    text.trim_start_matches(|c| start && goes(c)).trim_end_matches(|c| end && goes(c)).into()
                })
            }
            StripPrefix => argument(0)
                .map(|prefix| self.reworded(owner, |text| text.strip_prefix(prefix).unwrap_or(text).into()))?,
            StripSuffix => argument(0)
                .map(|suffix| self.reworded(owner, |text| text.strip_suffix(suffix).unwrap_or(text).into()))?,
            Upper => self.reworded(owner, str::to_uppercase),
            Lower => self.reworded(owner, str::to_lowercase),
            Capitalize => self.reworded(owner, capitalized),
            Title => self
                .reworded(owner, |text| text.split_inclusive(|c: char| !c.is_alphabetic()).map(capitalized).collect()),
            Replace => {
                let count = arguments.get(2).map_or(Some(-1.0), |count| count.number())?;
                self.replaced(
                    owner,
                    argument(0)?,
                    *arguments.get(1)?,
                    if count < 0.0 { usize::MAX } else { count as usize },
                )?
            }
            Split | Lines => {
                let text = owner.text()?;
                let most = arguments.get(1).map_or(Some(-1.0), |count| count.number())?;
                let parts: Vec<&str> = match (method, arguments.first().and_then(|separator| separator.given())) {
                    (Lines, None) => text.lines().collect(),
                    (Split, None) if most < 0.0 => text.split_whitespace().collect(),
                    (Split, Some(separator)) if separator.text()?.is_empty() => {
                        text.split_inclusive(|_| true).collect()
                    }
                    (Split, Some(separator)) if most < 0.0 => text.split(separator.text()?).collect(),
                    (Split, Some(separator)) => text.splitn(most as usize + 1, separator.text()?).collect(),
                    _ => return None,
                };
                self.parts_of_text(owner, parts, place)
            }
            StartsWith => holds_for_any(&|text, part| text.starts_with(part))?,
            EndsWith => holds_for_any(&|text, part| text.ends_with(part))?,
            Contains => holds_for_any(&|text, part| text.contains(part))?,
            Find => {
                let text = owner.text().filter(|text| text.is_ascii() && arguments.len() == 1)?;
                place.value(Kind::Number(text.find(argument(0)?).map_or(-1.0, |at| at as f64))).after(owner)
            }
            Repeat => self.repeated_text(owner, arguments.first()?.number()?)?,
        };
        Some(result.after_all(arguments))
    }

    pub(super) fn parts_of_text(&mut self, owner: Value<'a>, parts: Vec<&str>, place: Place<'a>) -> Value<'a> {
        let parts = parts.into_iter().map(|part| self.reworded(owner, |_| part.into())).collect();
        self.list(parts, place).after(owner)
    }

    /// What is put in may be unknown, and then leaves a hole.
    pub(super) fn replaced(&mut self, owner: Value<'a>, old: &str, new: Value<'a>, count: usize) -> Option<Value<'a>> {
        let Kind::Text(text) = owner.plain().kind else { return None };
        (!old.is_empty()).then_some(())?;
        let mut parts = vec![self.reworded(owner, |_| String::new())];
        for (index, piece) in text.string.splitn(count.saturating_add(1), old).enumerate() {
            parts.extend((index > 0).then_some(new));
            parts.push(self.made_text(piece, owner.place));
        }
        Some(self.joined(&parts, owner.place))
    }
}
