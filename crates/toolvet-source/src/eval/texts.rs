//! Texts, and how each language writes a value into one.

use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Presence, Reason};
use crate::eval::value::{HOLE, Kind, Place, Text, Value};
use crate::syntax::Language;
use crate::syntax::tree::{Collection, Visits};

/// With more, a finding points at the whole text.
const MOST_LITERALS: usize = 200;

/// Python's `textwrap.dedent`.
pub(crate) fn dedented(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = text.split('\n').filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    text.split('\n')
        .map(|line| if line.trim().is_empty() { "" } else { &line[margin..] })
        .collect::<Vec<_>>()
        .join("\n")
}

/// Python's `inspect.cleandoc`.
pub(crate) fn cleaned(docstring: &str) -> String {
    let (first, rest) = docstring.split_once('\n').unwrap_or((docstring, ""));
    format!("{}\n{}", first.trim_start(), dedented(rest)).trim_matches('\n').to_owned()
}

/// `None` where the language would use an exponent.
pub(super) fn written_number(kind: Kind<'_>, language: Language) -> Option<String> {
    let (Kind::Number(number) | Kind::Float(number)) = kind else { return None };
    let is_float = matches!(kind, Kind::Float(_));
    let plain = match language {
        Language::JavaScript => 1e-6..1e21,
        Language::Go if is_float => 1e-4..1e6,
        _ => 1e-4..1e16,
    };
    let point = if is_float && language == Language::Python && number.fract() == 0.0 { ".0" } else { "" };
    (number == 0.0 || plain.contains(&number.abs())).then(|| format!("{number}{point}"))
}

/// Python's `repr` of a text, if it needs no escapes but the usual ones.
fn quoted(text: &str) -> Option<String> {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let escaped =
        text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")).replace('\n', "\\n").replace('\t', "\\t");
    (!escaped.contains(char::is_control)).then(|| format!("{quote}{escaped}{quote}"))
}

impl<'a> Evaluator<'a> {
    /// A value as its language writes it into a text.
    fn written(&mut self, value: Value<'a>, language: Language) -> Option<String> {
        let is_python = language == Language::Python;
        Some(match value.kind {
            Kind::Text(_) => value.text()?.into(),
            Kind::Number(_) | Kind::Float(_) => written_number(value.kind, language)?,
            Kind::Bool(flag) if is_python => if flag { "True" } else { "False" }.into(),
            Kind::Bool(flag) => flag.to_string(),
            // A setting that may be unset is more likely set, if it is written into a text.
            Kind::Null | Kind::Undefined if !value.is_sure() || language == Language::Go => return None,
            Kind::Null | Kind::Undefined if is_python => "None".into(),
            Kind::Null => "null".into(),
            Kind::Undefined => "undefined".into(),
            Kind::Object(_)
                if let Some(class) =
                    value.instance_of().filter(|class| class.is_enum && !class.has_method("__str__")) =>
            {
                match class.derives_from("StrEnum") || class.derives_from("IntEnum") {
                    true => self.written(value.plain(), language)?,
                    // What an enum with a mixed-in type gives depends on Python's version.
                    false if class.foreign_bases().count() > 1 => return None,
                    false => format!("{}.{}", class.definition.name, value.get("name")?.text()?),
                }
            }
            Kind::List(_) | Kind::Object(_) if is_python => self.represented(value)?,
            Kind::List(_) => {
                let items = value.exact_items().filter(|_| value.disorder().is_none())?;
                let mut item = |item: Value<'a>| {
                    self.deeper(|this| {
                        this.written(Some(item).filter(|item| item.is_sure() && !item.is_null())?, language)
                    })
                };
                let items = items.into_iter().map(&mut item).collect::<Option<Vec<_>>>()?;
                if language == Language::Go { format!("[{}]", items.join(" ")) } else { items.join(",") }
            }
            _ => return None,
        })
    }

    /// Python's `repr`.
    pub(super) fn represented(&mut self, value: Value<'a>) -> Option<String> {
        let mut inner =
            |part: Value<'a>| self.deeper(|this| this.represented(Some(part).filter(|part| part.is_sure())?));
        Some(match value.kind {
            Kind::Text(_) => quoted(value.text()?)?,
            Kind::List(list) if list.collection != Collection::Set && value.disorder().is_none() => {
                let items = value.exact_items()?.into_iter().map(inner).collect::<Option<Vec<_>>>()?;
                match (list.collection, &items[..]) {
                    (Collection::Tuple, [only]) => format!("({only},)"),
                    (Collection::Tuple, _) => format!("({})", items.join(", ")),
                    _ => format!("[{}]", items.join(", ")),
                }
            }
            Kind::Object(_) if value.is_record() && value.openness().is_none() => {
                let entry = |(key, field): (&str, crate::eval::value::Field<'a>)| {
                    Some(format!("{}: {}", quoted(key)?, inner(field.value)?))
                };
                format!("{{{}}}", value.fields().into_iter().map(entry).collect::<Option<Vec<_>>>()?.join(", "))
            }
            Kind::List(_) | Kind::Object(_) => return None,
            _ => self.written(value, Language::Python)?,
        })
    }

    pub(crate) fn joined(&mut self, parts: &[Value<'a>], place: Place<'a>) -> Value<'a> {
        if let [only @ Value { kind: Kind::Text(_), .. }] = parts {
            return Value { place, ..only.assumed_present() }.after(*only);
        }
        if let Some(path) = self.path_from_pieces(parts, place) {
            return path;
        }
        let mut text = Text::default();
        let mut doubt: Option<Cause<'a>> = None;
        for &part in parts {
            let length = text.string.len();
            if let Kind::Text(inner) = part.kind {
                text.string.push_str(&inner.string);
                text.has_holes |= inner.has_holes;
                text.has_guesses |= part.is_guess();
                text.literals.extend(inner.literals.iter().take(MOST_LITERALS.saturating_sub(text.literals.len())));
                doubt = doubt.or(part.doubt());
            } else {
                let string = self.written(part, place.language());
                text.has_holes |= string.is_none();
                text.has_guesses |= string.is_some() && !part.is_sure();
                text.string.push_str(string.as_deref().unwrap_or(HOLE));
                doubt =
                    doubt.or(if string.is_some() { part.doubt() } else { Some(part.disorder().unwrap_or(part.why())) });
            }
            if !self.spend((text.string.len() - length) / 64) {
                return place.unknown_for(Reason::Limit);
            }
        }
        self.text(text, place).doubted(doubt)
    }

    /// `${__dirname}/texts/a.md`.
    fn path_from_pieces(&mut self, parts: &[Value<'a>], place: Place<'a>) -> Option<Value<'a>> {
        let start = parts.iter().position(|part| part.path().is_some())?;
        parts[..start].iter().all(|before| matches!(before.text(), Some("" | "file://"))).then_some(())?;
        let rest: String = parts[start + 1..].iter().map(|part| part.sure_text()).collect::<Option<_>>()?;
        (rest.is_empty() || rest.starts_with('/')).then(|| {
            self.path_value(&parts[start].path().unwrap_or("".as_ref()).join(rest.trim_start_matches('/')), place)
        })
    }

    pub(super) fn join_with(&mut self, separator: Value<'a>, list: Value<'a>, place: Place<'a>) -> Value<'a> {
        let is_javascript = place.language() == Language::JavaScript;
        let mut parts = Vec::new();
        for item in self.visits(list, Visits::Items) {
            let shown = if is_javascript && item.is_null() {
                self.made_text("", item.place).after(item)
            } else {
                item.plain().after(item)
            };
            parts.extend([separator, if item.presence == Presence::Many { item } else { shown }]);
        }
        self.joined(parts.get(1..).unwrap_or_default(), place).doubted(list.disorder())
    }

    /// A text after a change that keeps its literals.
    pub(crate) fn reworded(&mut self, value: Value<'a>, change: impl FnOnce(&str) -> String) -> Value<'a> {
        let Kind::Text(text) = value.plain().kind else { return value.unknown_at(value.place) };
        let changed = Text {
            string: change(&text.string),
            literals: text.literals.clone(),
            encodes: None,
            has_guesses: value.is_guess(),
            has_holes: text.has_holes,
        };
        self.text(changed, value.place).after(value.assumed_not_null())
    }

    pub(super) fn repeated_text(&mut self, text: Value<'a>, times: f64) -> Option<Value<'a>> {
        let length = text.text()?.len().saturating_mul(times as usize);
        self.spend(length / 64).then(|| self.reworded(text, |text| text.repeat(times as usize)))
    }
}

impl Value<'_> {
    /// Whether the words of a text may be others. Words around a hole are sure, although the text is not.
    pub(crate) fn is_guess(self) -> bool {
        match self.kind {
            Kind::Text(text) if text.has_holes => text.has_guesses,
            _ => !self.is_sure(),
        }
    }
}
