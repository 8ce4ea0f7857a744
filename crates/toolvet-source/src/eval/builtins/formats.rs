//! Templates with slots: Python's `format` and `%`, and Go's `Sprintf`.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::{Kind, Place, Value};
use crate::syntax::Language;
use crate::syntax::tree::Collection;

/// A wider field is not followed.
const MOST_WIDTH: usize = 1000;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

fn with_commas(number: &str) -> String {
    let (whole, fraction) = number.split_at(number.find(['.', '%']).unwrap_or(number.len()));
    let (sign, digits) = whole.split_at(usize::from(whole.starts_with('-')));
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{sign}{}{fraction}", groups.join(","))
}

pub(super) fn padded(text: &str, width: usize, fill: &str, alignment: &str) -> Option<String> {
    let missing = Some(width).filter(|&width| width <= MOST_WIDTH)?.saturating_sub(text.chars().count());
    let before = match alignment {
        "<" => 0,
        "^" => missing / 2,
        _ => missing,
    };
    Some(format!("{}{text}{}", fill.repeat(before), fill.repeat(missing - before)))
}

impl<'a> Evaluator<'a> {
    /// `{value!conversion:format}`.
    pub(in crate::eval) fn python_format(
        &mut self,
        value: Value<'a>,
        conversion: &str,
        format: &str,
        place: Place<'a>,
    ) -> Value<'a> {
        let converted = match conversion {
            "" => Some(value),
            "s" => Some(self.joined(&[value], place)),
            "r" => self.represented(value).map(|text| self.made_text(text, place).after(value)),
            _ => None,
        };
        let formatted = converted
            .and_then(|value| if format.is_empty() { Some(value) } else { self.in_format(value, format, place) });
        formatted.unwrap_or(value.unknown_at(place))
    }

    fn in_format(&mut self, value: Value<'a>, format: &str, place: Place<'a>) -> Option<Value<'a>> {
        static FORMAT: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^(?:(.)?([<>^]))?(0)?(\d*)(,)?(?:\.(\d{1,2}))?([sdf%]?)$"));
        let parts = FORMAT.captures(format)?;
        let part = |index| parts.get(index).map_or("", |found| found.as_str());
        let precision = part(6).parse().ok();
        let mut text = match (value.kind, part(7), precision) {
            (Kind::Text(_), "" | "s", None) => value.text()?.into(),
            (Kind::Number(_) | Kind::Float(_), "" | "d", None) => self.joined(&[value], place).text()?.into(),
            (Kind::Number(number) | Kind::Float(number), "f", _) => format!("{number:.*}", precision.unwrap_or(6)),
            (Kind::Number(number) | Kind::Float(number), "%", _) => {
                format!("{:.*}%", precision.unwrap_or(6), number * 100.0)
            }
            _ => return None,
        };
        if part(5) == "," {
            text = with_commas(&text);
        }
        let is_zeroed = part(3) == "0";
        (!is_zeroed || (!text.starts_with('-') && part(5).is_empty())).then_some(())?;
        let fill = [part(1), part(3), " "].into_iter().find(|fill| !fill.is_empty())?;
        let alignment = if part(2).is_empty() && value.number().is_none() { "<" } else { part(2) };
        let text = padded(&text, part(4).parse().unwrap_or(0), fill, alignment)?;
        Some(self.made_text(text, place).after(value))
    }

    /// Puts a value in the place of each match of `slot`.
    fn filled(
        &mut self,
        template: Value<'a>,
        slot: &Regex,
        mut fill: impl FnMut(&mut Self, &regex_lite::Captures<'a>) -> Option<Value<'a>>,
    ) -> Option<Value<'a>> {
        let Kind::Text(text) = template.kind else { return None };
        let mut parts = vec![self.reworded(template, |_| String::new())];
        let mut done = 0;
        for found in slot.captures_iter(&text.string) {
            let whole = found.get(0)?;
            parts.push(self.made_text(&text.string[done..whole.start()], template.place));
            parts.push(match whole.as_str() {
                escaped @ ("%%" | "{{" | "}}" | "$$") => self.made_text(&escaped[..1], template.place),
                _ => fill(self, &found).unwrap_or(template.place.unknown()),
            });
            done = whole.end();
        }
        parts.push(self.made_text(&text.string[done..], template.place));
        Some(self.joined(&parts, template.place))
    }

    /// Python's `template.format(…)`.
    pub(super) fn brace_format(&mut self, template: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        static SLOT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{|\}\}|\{([^{}!:]*)(?:!(.))?(?::([^}]*))?\}"));
        let mut positions = 0..;
        self.filled(template, &SLOT, |this, slot| {
            let part = |index| slot.get(index).map_or("", |found| found.as_str());
            let mut names = part(1).split('.');
            let value = match names.next()? {
                "" => call.nth(positions.next()?),
                name => name.parse().map_or_else(
                    |_| call.named.get(name).map(|field| field.value).or(call.keyword(name)),
                    |index| call.nth(index),
                ),
            };
            let value = names.fold(value?, |owner, name| this.member(owner, name, call.place));
            Some(this.python_format(value, part(2), part(3), call.place))
        })
    }

    /// `string.Template(template).substitute(…)`.
    pub(super) fn dollar_format(&mut self, template: Value<'a>, values: Value<'a>) -> Option<Value<'a>> {
        static SLOT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\$|\$\{(\w+)\}|\$([A-Za-z_]\w*)"));
        self.filled(template, &SLOT, |_, slot| values.option(slot.get(1).or(slot.get(2))?.as_str()))
    }

    /// Python's `template % arguments`.
    pub(in crate::eval) fn percent_format(&mut self, template: Value<'a>, arguments: Value<'a>) -> Option<Value<'a>> {
        let is_tuple = arguments.list().is_some_and(|list| list.collection == Collection::Tuple);
        let listed = if is_tuple { arguments.exact_items()? } else { vec![arguments] };
        self.printed(template, &listed)
    }

    pub(super) fn printed(&mut self, template: Value<'a>, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        static SLOT: LazyLock<Regex> = LazyLock::new(|| pattern(r"%%|%(?:\((\w+)\))?([-+# \d.*\[\]]*)([A-Za-z])"));
        let mut listed = arguments.iter().copied();
        let is_go = template.place.language() == Language::Go;
        self.filled(template, &SLOT, |this, slot| {
            let value = match slot.get(1) {
                Some(name) => arguments.first()?.field(name.as_str())?,
                None => listed.next()?,
            };
            let place = template.place;
            match (&slot[2], &slot[3]) {
                ("", "s" | "v" | "t") => Some(value),
                ("", "r") => Some(this.python_format(value, "r", "", place)),
                ("", "q") if is_go => {
                    let is_plain = value.text()?.chars().all(|c| !c.is_control() && !"\"\\".contains(c));
                    is_plain.then(|| this.reworded(value, |text| format!("\"{text}\"")))
                }
                (_, "d") if !matches!(value.kind, Kind::Number(_)) => Some(value.unknown_at(place)),
                (flags, verb @ ("d" | "f")) if !flags.contains(['-', '+', ' ']) => {
                    Some(this.python_format(value, "", &format!("{flags}{verb}"), place))
                }
                _ => None,
            }
        })
    }
}
