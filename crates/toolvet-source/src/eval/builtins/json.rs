//! Values written as JSON.

use crate::eval::Evaluator;
use crate::eval::texts::written_number;
use crate::eval::value::{HOLE, Kind, Place, Text, Value};
use crate::syntax::Language;

#[derive(Clone, Copy)]
pub(super) struct Style<'s> {
    /// What each level is indented by, where each item has a line of its own.
    pub(super) indent: Option<&'s str>,
    pub(super) comma: &'s str,
    pub(super) colon: &'s str,
}

impl<'a> Evaluator<'a> {
    /// With no style, the text is unknown. It can still be parsed back.
    pub(super) fn encoded(&mut self, value: Value<'a>, style: Option<Style<'_>>, place: Place<'a>) -> Value<'a> {
        let string = style.and_then(|style| self.json_text(value, style, "\n", place.language()));
        let has_holes = string.is_none();
        let text = Text {
            string: string.unwrap_or(HOLE.into()),
            has_holes,
            encodes: Some(self.deep_copy(value)),
            ..Text::default()
        };
        self.text(text, place).doubted(has_holes.then(|| value.why()))
    }

    fn json_text(
        &mut self,
        value: Value<'a>,
        style: Style<'_>,
        line_break: &str,
        language: Language,
    ) -> Option<String> {
        let value = Some(value.plain()).filter(|_| value.is_sure() && value.disorder().is_none())?;
        let inner_break = style.indent.map(|indent| format!("{line_break}{indent}")).unwrap_or_default();
        let mut inner = |part| self.deeper(|this| this.json_text(part, style, &inner_break, language));
        let string = |text: &str| {
            (text.is_ascii() || language == Language::JavaScript).then(|| serde_json::Value::from(text).to_string())
        };
        let (brackets, parts) = match value.kind {
            Kind::Null => return Some("null".into()),
            Kind::Bool(flag) => return Some(flag.to_string()),
            Kind::Number(_) | Kind::Float(_) => return written_number(value.kind, language),
            Kind::Text(_) => return string(value.text()?),
            Kind::List(_) => ("[]", value.exact_items()?.into_iter().map(inner).collect::<Option<Vec<_>>>()?),
            Kind::Object(_) if value.is_record() && value.openness().is_none() => {
                let fields = value
                    .fields()
                    .into_iter()
                    .filter(|(_, field)| !matches!(field.value.kind, Kind::Undefined) || !field.value.is_sure());
                let is_plain_key = |key: &str| !key.starts_with(|c: char| c.is_ascii_digit() || c == '\0');
                let entries = fields.map(|(key, field)| {
                    Some(format!(
                        "{}{}{}",
                        string(key).filter(|_| is_plain_key(key))?,
                        style.colon,
                        inner(field.value)?
                    ))
                });
                ("{}", entries.collect::<Option<Vec<_>>>()?)
            }
            _ => return None,
        };
        let last_break = if style.indent.is_some() { line_break } else { "" };
        let joined = parts.join(&format!("{}{inner_break}", style.comma));
        self.spend(joined.len() / 64).then_some(())?;
        Some(if parts.is_empty() {
            brackets.into()
        } else {
            format!("{}{inner_break}{joined}{last_break}{}", &brackets[..1], &brackets[1..])
        })
    }
}
