//! YAML 1.2 with anchors, merge keys and several documents, read into the same values as JSON.

use foldhash::HashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use crate::syntax::builder::{Builder, Parsed, refusal};
use crate::syntax::error::{Error, Result};
use crate::syntax::json::{Json, Kind, Span, index_keys};
use crate::syntax::limits;

/// Where each scalar is written, keys included, in order.
pub(super) fn scalar_spans(text: &str) -> Result<Vec<Span>> {
    let mut reader = Reader::new(text);
    let mut spans = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(spans),
            (Event::Scalar(_, style, ..), span) => spans.push(reader.up_to_closing_quote(span, style)),
            _ => {}
        }
    }
}

pub(crate) fn parse_yaml(text: &str) -> Result<Parsed> {
    let mut reader = Reader::new(text);
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(reader.builder.finish(documents)),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, span) => {
                reader.builder.count(1, span.start())?;
                documents.extend(Some(reader.value(event, span)?).filter(|document| !document.is_null()));
            }
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    /// The last place converted, in characters and in bytes.
    cursor: (usize, usize),
    builder: Builder,
    anchors: HashMap<usize, Json>,
    copied_bytes: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            events: Parser::new_from_str(text),
            cursor: (0, 0),
            builder: Builder::default(),
            anchors: HashMap::default(),
            copied_bytes: 0,
        }
    }

    /// The parser counts characters, and spans count bytes.
    fn byte_offset(&mut self, index: usize) -> usize {
        let (chars, bytes) = self.cursor;
        let offset = if index >= chars {
            bytes + self.text[bytes..].chars().take(index - chars).map(char::len_utf8).sum::<usize>()
        } else {
            bytes - self.text[..bytes].chars().rev().take(chars - index).map(char::len_utf8).sum::<usize>()
        };
        if offset < self.text.len() {
            self.cursor = (index, offset);
        }
        offset
    }

    fn next(&mut self) -> Result<(Event<'a>, Span)> {
        match self.events.next_event() {
            None => Ok((Event::StreamEnd, Span::default())),
            Some(Ok((event, span))) => {
                let start = self.byte_offset(span.start.index());
                let end = self.byte_offset(span.end.index()).max(start);
                Ok((event, Span::new(start, start + self.text[start..end].trim_end().len())))
            }
            Some(Err(error)) => {
                Err(Error::at(self.byte_offset(error.marker().index()), format!("invalid YAML: {}", error.info())))
            }
        }
    }

    fn value(&mut self, event: Event<'a>, span: Span) -> Result<Json> {
        let (anchor, value) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let span = self.up_to_closing_quote(span, style);
                let is_resolved = match tag {
                    Some(tag) => {
                        tag.is_yaml_core_schema() && ["int", "float", "bool", "null"].contains(&tag.suffix.as_str())
                    }
                    None => style == ScalarStyle::Plain,
                };
                match plain_scalar(&text).filter(|_| is_resolved) {
                    Some(kind) => (anchor, Json { kind, span }),
                    None => (anchor, Builder::string(&text, span)?),
                }
            }
            Event::SequenceStart(anchor, _) => (anchor, self.sequence(self.past_properties(span))?),
            Event::MappingStart(anchor, _) => (anchor, self.mapping(self.past_properties(span))?),
            Event::Alias(anchor) => {
                let inside = || Error::at(span.start(), "invalid YAML: an alias stands inside its own anchor");
                let weight = weigh(self.anchors.get(&anchor).ok_or_else(inside)?);
                self.builder.check_depth(weight.depth, span.start())?;
                self.charge(weight, span)?;
                return Ok(Json { span, ..self.anchors[&anchor].clone() });
            }
            _ => return Err(Error::at(span.start(), "invalid YAML: expected a value")),
        };
        if anchor != 0 {
            self.charge(weigh(&value), span)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    /// Trims the span of a quoted scalar, because the parser's span also covers a comment after it.
    fn up_to_closing_quote(&self, span: Span, style: ScalarStyle) -> Span {
        let (quote, escape) = match style {
            ScalarStyle::DoubleQuoted => (b'"', b'\\'),
            ScalarStyle::SingleQuoted => (b'\'', b'\''),
            _ => return span,
        };
        let raw = &self.text.as_bytes()[span.range()];
        let mut at = 1;
        while at < raw.len() {
            if raw[at] == escape && (escape != quote || raw.get(at + 1) == Some(&quote)) {
                at += 1;
            } else if raw[at] == quote {
                return Span::new(span.start(), span.start() + at + 1);
            }
            at += 1;
        }
        span
    }

    fn charge(&mut self, weight: Weight, span: Span) -> Result<()> {
        self.copied_bytes += weight.bytes;
        if self.copied_bytes > limits::ALIAS_BYTES {
            return Err(refusal(span.start(), "the size in bytes of what YAML aliases copy", limits::ALIAS_BYTES));
        }
        self.builder.count(weight.values, span.start())
    }

    /// Moves the start of a collection past its anchor or tag, which is where the parser starts it.
    fn past_properties(&self, opening: Span) -> Span {
        let mut rest = &self.text[opening.start()..];
        while rest.starts_with(['&', '!', '#']) {
            let end =
                if rest.starts_with('#') { rest.find('\n') } else { rest.find([' ', '\t', '\r', '\n', '{', '[']) };
            rest = rest[end.unwrap_or(rest.len())..].trim_start();
        }
        let start = self.text.len() - rest.len();
        Span::new(start, opening.end().max(start))
    }

    /// A block collection ends with its last child, and a flow collection with its bracket.
    fn end(&self, closing: Span, last_child_end: usize) -> usize {
        if self.text[closing.range()].starts_with([']', '}']) { closing.start() + 1 } else { last_child_end }
    }

    /// The offset of a list's first dash. If a list is not indented past its key, the parser starts it at the first
    /// item, which may itself be a bracket.
    fn first_dash(&self, opening: Span) -> usize {
        let before = self.text[..opening.start()].trim_end();
        if before.ends_with('-') && !self.text[opening.start()..].starts_with("- ") {
            before.len() - 1
        } else {
            opening.start()
        }
    }

    fn sequence(&mut self, opening: Span) -> Result<Json> {
        let open = self.builder.open(opening.start())?;
        let mut last = opening.start();
        loop {
            let item = match self.next()? {
                (Event::SequenceEnd, closing) => {
                    let mut list = self.builder.close_array(open, self.end(closing, last));
                    if !self.text[closing.range()].starts_with(']') {
                        list.span = Span::new(self.first_dash(opening), list.span.end());
                    }
                    return Ok(list);
                }
                (event, span) => self.value(event, span)?,
            };
            last = last.max(item.span.end());
            self.builder.push_item(open, item)?;
        }
    }

    fn mapping(&mut self, opening: Span) -> Result<Json> {
        let open = self.builder.open(opening.start())?;
        let mut last = opening.start();
        loop {
            let (key, key_span) = match self.next()? {
                (Event::MappingEnd, closing) => {
                    return Ok(merged(self.builder.close_object(open, self.end(closing, last))));
                }
                (Event::Scalar(key, style, ..), span) => (key, self.up_to_closing_quote(span, style)),
                (_, span) => return Err(Error::at(span.start(), "invalid YAML: a key must be plain text")),
            };
            self.builder.enter_key(&key, key_span.start())?;
            let (event, span) = self.next()?;
            let value = self.value(event, span)?;
            last = last.max(key_span.end()).max(value.span.end());
            self.builder.push_member(open, key.as_ref().into(), key_span, value)?;
        }
    }
}

fn merged(mut object: Json) -> Json {
    if !object.get("<<").is_some_and(|bases| bases.is_object() || bases.is_array()) {
        return object;
    }
    let bases = object.remove("<<").unwrap_or_default();
    if let Kind::Object(members) = &mut object.kind {
        let mut taken: foldhash::HashSet<_> = members.iter().map(|member| member.key.clone()).collect();
        let inherited = bases.members().iter().chain(bases.items().iter().flat_map(Json::members));
        members.extend(inherited.filter(|member| taken.insert(member.key.clone())).cloned());
        index_keys(members);
    }
    object
}

/// What an unquoted scalar is by YAML 1.2's core schema, when it is not a string.
pub(super) fn plain_scalar(text: &str) -> Option<Kind> {
    match text {
        // JSON has no NaN, and JavaScript writes it as `null` too.
        "" | "~" | "null" | "Null" | "NULL" | ".nan" | ".NaN" | ".NAN" => Some(Kind::Null),
        "true" | "True" | "TRUE" => Some(Kind::Bool(true)),
        "false" | "False" | "FALSE" => Some(Kind::Bool(false)),
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => None,
        _ => json_number(text).map(|spelling| Kind::Number(spelling.into())),
    }
}

/// A number of the core schema as JSON spells it, with no digit lost.
fn json_number(text: &str) -> Option<String> {
    for (mark, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(mark).filter(|digits| !digits.starts_with('+')) {
            return u128::from_str_radix(digits, radix).ok().map(|number| number.to_string());
        }
    }
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if matches!(unsigned, ".inf" | ".Inf" | ".INF") {
        return Some(format!("{sign}1e999"));
    }
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') || unsigned.parse::<f64>().is_err() {
        return None;
    }
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_at(mantissa.find('.').unwrap_or(mantissa.len()));
    let whole = Some(whole.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0");
    Some([sign, whole, fraction.trim_end_matches('.'), exponent].concat())
}

#[derive(Clone, Copy)]
struct Weight {
    values: usize,
    bytes: usize,
    depth: usize,
}

fn weigh(value: &Json) -> Weight {
    let own = Weight { values: 1, bytes: size_of::<Json>() + value.as_str().map_or(0, str::len), depth: 0 };
    let children = value.items().iter().map(|item| ("", item)).chain(value.entries());
    children.fold(own, |sum, (key, child)| {
        let child = weigh(child);
        Weight {
            values: sum.values + child.values,
            bytes: sum.bytes + key.len() + child.bytes,
            depth: sum.depth.max(child.depth + 1),
        }
    })
}
