//! YAML 1.2 with anchors, merge keys and several documents, read into the same values as JSON.

use foldhash::HashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::builder::{Builder, refusal};
use super::{Json, Kind, Span};
use crate::{Error, Result, limits};

pub(crate) fn parse_yaml(text: &str) -> Result<Vec<Json>> {
    let mut reader = Reader {
        text,
        events: Parser::new_from_str(text),
        cursor: (0, 0),
        builder: Builder::default(),
        anchors: HashMap::default(),
        copied_bytes: 0,
    };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(documents),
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
                let plain = style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                match plain_scalar(&text).filter(|_| plain) {
                    Some(kind) => (anchor, Json { kind, span }),
                    None => (anchor, Builder::string(&text, self.up_to_closing_quote(span, style))?),
                }
            }
            Event::SequenceStart(anchor, _) => (anchor, self.sequence(span)?),
            Event::MappingStart(anchor, _) => (anchor, self.mapping(span)?),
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

    /// The parser's span of a quoted scalar runs on over a comment after it.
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

    /// A block collection ends with its last child, and a flow collection with its bracket.
    fn end(&self, closing: Span, last_child_end: usize) -> usize {
        if self.text[closing.range()].starts_with([']', '}']) { closing.start() + 1 } else { last_child_end }
    }

    fn sequence(&mut self, opening: Span) -> Result<Json> {
        let open = self.builder.open(opening.start())?;
        let mut last = opening.start();
        loop {
            let item = match self.next()? {
                (Event::SequenceEnd, closing) => return Ok(self.builder.close_array(open, self.end(closing, last))),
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
        super::index_keys(members);
    }
    object
}

/// What an unquoted scalar is, when it is not a string.
pub(super) fn plain_scalar(text: &str) -> Option<Kind> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Kind::Null),
        "true" | "True" | "TRUE" => Some(Kind::Bool(true)),
        "false" | "False" | "FALSE" => Some(Kind::Bool(false)),
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => None,
        _ if serde_json::from_str::<serde_json::Number>(text).is_ok() => Some(Kind::Number(text.into())),
        _ => text.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| Json::from(number).kind),
    }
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
