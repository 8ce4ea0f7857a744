//! The methods that narrow a string, a number or an array.

use super::Reader;
use crate::eval::term::{Call, Term};
use crate::node::{Data, Node};

/// The largest whole number that JavaScript holds exactly. Version 4 bounds each integer by it.
const SAFE_INTEGER: i64 = (1 << 53) - 1;
const DATE: &str = r"(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))";
const FORMATS: [(&str, &str); 9] = [
    ("url", "uri"),
    ("email", "email"),
    ("uuid", "uuid"),
    ("datetime", "date-time"),
    ("date", "date"),
    ("time", "time"),
    ("duration", "duration"),
    ("ipv4", "ipv4"),
    ("ipv6", "ipv6"),
];

/// The pattern that version 4 serves beside a format, when it is given no options.
fn pattern_of(format: &str) -> Option<String> {
    Some(match format {
        "date" => format!("^{DATE}$"),
        "date-time" => format!(r"^{DATE}T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$"),
        "time" => r"^(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?$".into(),
        "email" => r"^(?:[A-Za-z0-9_'+\-]+\.)*[A-Za-z0-9_'+\-]*[A-Za-z0-9_+-]@(?:[A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$".into(),
        "uuid" => "^([0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[1-8][0-9a-fA-F]{3}-[89abAB][0-9a-fA-F]{3}-[0-9a-fA-F]{12}|00000000-0000-0000-0000-000000000000|ffffffff-ffff-ffff-ffff-ffffffffffff)$".into(),
        _ => return None,
    })
}

impl<'a> Reader<'_, 'a> {
    /// `None` for a method that is not known.
    pub(super) fn add_check(&mut self, schema: &mut Node, call: &Call<'a>) -> Option<()> {
        let [least, most] = match schema.type_name()? {
            "string" => ["minLength", "maxLength"],
            "array" => ["minItems", "maxItems"],
            _ => ["minimum", "maximum"],
        };
        let first = call
            .nth(0)
            .map(|first| if let Some(Term::Regex(pattern, _)) = first.term() { pattern.after(first) } else { first });
        let argument = first.map(|first| self.evaluator.data(first));
        let number = |number: i64| Node::new(Data::Scalar(number.into()), call.place);
        match call.name() {
            "min" | "gte" => self.tighten(schema, least, argument?),
            "max" | "lte" => self.tighten(schema, most, argument?),
            "length" => [least, most]
                .into_iter()
                .try_for_each(|keyword| argument.clone().map(|length| schema.set(keyword, length)))?,
            "gt" => self.tighten(schema, "exclusiveMinimum", argument?),
            "lt" => self.tighten(schema, "exclusiveMaximum", argument?),
            "nonempty" => self.tighten(schema, least, number(1)),
            "positive" => self.tighten(schema, "exclusiveMinimum", number(0)),
            "negative" => self.tighten(schema, "exclusiveMaximum", number(0)),
            "nonnegative" => self.tighten(schema, "minimum", number(0)),
            "nonpositive" => self.tighten(schema, "maximum", number(0)),
            "multipleOf" | "step" => schema.set("multipleOf", argument?),
            "regex" => schema.set("pattern", argument?.sure_if(schema.get("pattern").is_none())),
            "int" => *schema = self.as_integer(schema.clone()),
            "startsWith" | "endsWith" | "includes" => schema.set("pattern", Node::unknown(call.place)),
            _ => *schema = self.with_format(schema.clone(), call)?,
        }
        Some(())
    }

    /// Version 4 keeps only the tightest bound on each side. In version 3, a later bound replaces one of its keyword.
    fn tighten(&self, schema: &mut Node, keyword: &str, bound: Node) {
        let is_lower = keyword.to_lowercase().contains("min");
        let rivals = match keyword {
            _ if self.is_version_3 => &[][..],
            "minimum" | "exclusiveMinimum" => &["minimum", "exclusiveMinimum"],
            "maximum" | "exclusiveMaximum" => &["maximum", "exclusiveMaximum"],
            _ => &[keyword],
        };
        for rival in rivals {
            let Some((old, new)) = schema
                .get(rival)
                .and_then(|old| old.json().as_f64())
                .zip(bound.json().as_f64().filter(|_| bound.is_sure()))
            else {
                schema.take(rival);
                continue;
            };
            if (if is_lower { old > new } else { old < new }) || (old == new && rival.starts_with("exclusive")) {
                return;
            }
            schema.take(rival);
        }
        schema.set(keyword, bound);
    }

    pub(super) fn as_integer(&self, schema: Node) -> Node {
        let mut schema = schema.with_value("type", "integer");
        for (keyword, exclusive, bound) in
            [("minimum", "exclusiveMinimum", -SAFE_INTEGER), ("maximum", "exclusiveMaximum", SAFE_INTEGER)]
        {
            if !self.is_version_3 && schema.get(keyword).or(schema.get(exclusive)).is_none() {
                schema.set_value(keyword, bound);
            }
        }
        schema
    }

    /// `None` if the call names no format.
    pub(super) fn with_format(&self, mut schema: Node, call: &Call<'a>) -> Option<Node> {
        let (_, format) = *FORMATS.iter().find(|(method, _)| *method == call.name())?;
        if self.is_version_3 || format != "time" {
            schema.set_value("format", format);
        }
        if !self.is_version_3 && format != "uri" {
            let has_options = call.nth(0).is_some_and(|options| {
                ["offset", "local", "precision", "version", "pattern"].iter().any(|key| options.get(key).is_some())
            });
            let pattern = pattern_of(format)
                .map_or(Node::unknown(call.place), |pattern| Node::new(Data::Scalar(pattern.into()), call.place));
            schema.set("pattern", pattern.sure_if(!has_options));
        }
        Some(schema)
    }
}
