//! Assembles values for the JSON and the YAML parser, and enforces the same limits for both.

use compact_str::CompactString;
use foldhash::{HashMap, HashMapExt};

use crate::syntax::error::{Error, Result};
use crate::syntax::json::{Json, Kind, Member, NARROW, Span, index_keys};
use crate::syntax::limits;

/// Children wait on shared stacks, so that each container is allocated once, at its final size.
#[derive(Default)]
pub(super) struct Builder {
    items: Vec<Json>,
    members: Vec<Member>,
    depth: usize,
    path_bytes: usize,
    values: usize,
    loses_values: bool,
}

/// The documents of a text.
pub(crate) struct Parsed {
    pub(crate) documents: Vec<Json>,
    /// Whether some member `overwrites` another.
    pub(crate) loses_values: bool,
    /// The JSON strings that hold a line break which is not escaped, in order.
    pub(crate) broken_strings: Vec<Span>,
}

/// An array or object that is still being read.
#[derive(Clone, Copy)]
pub(super) struct Open {
    start: usize,
    items: usize,
    members: usize,
}

#[cold]
pub(super) fn refusal(offset: usize, what: &str, limit: usize) -> Error {
    Error::at(offset, format!("{what} is past the limit of {limit}"))
}

#[inline]
fn within(count: usize, limit: usize, offset: usize, what: &str) -> Result<()> {
    if count > limit { Err(refusal(offset, what, limit)) } else { Ok(()) }
}

impl Builder {
    #[inline]
    pub(super) fn string(text: &str, span: Span) -> Result<Json> {
        within(text.len(), limits::STRING_BYTES, span.start(), "the length of this string in bytes")?;
        Ok(Json { kind: Kind::String(text.into()), span })
    }

    #[inline]
    pub(super) fn count(&mut self, values: usize, offset: usize) -> Result<()> {
        self.values += values;
        within(self.values, limits::VALUES, offset, "the number of values")
    }

    pub(super) fn check_depth(&self, below: usize, offset: usize) -> Result<()> {
        within(self.depth + below, limits::NESTING, offset, "the depth of nesting")
    }

    #[inline]
    pub(super) fn open(&mut self, start: usize) -> Result<Open> {
        self.depth += 1;
        self.check_depth(0, start)?;
        Ok(Open { start, items: self.items.len(), members: self.members.len() })
    }

    #[inline]
    pub(super) fn push_item(&mut self, open: Open, item: Json) -> Result<()> {
        self.count(1, item.span.start())?;
        self.items.push(item);
        within(self.items.len() - open.items, limits::LIST_ITEMS, open.start, "the number of items in this list")
    }

    /// Call before reading the key's value, and `push_member` after.
    #[inline]
    pub(super) fn enter_key(&mut self, key: &str, offset: usize) -> Result<()> {
        self.path_bytes += key.len();
        within(self.path_bytes, limits::PATH_BYTES, offset, "the length in bytes of the keys leading here")
    }

    #[inline]
    pub(super) fn push_member(&mut self, open: Open, key: CompactString, key_span: Span, value: Json) -> Result<()> {
        self.path_bytes -= key.len();
        self.count(1, key_span.start())?;
        self.members.push(Member::new(key, key_span, value));
        within(self.members.len() - open.members, limits::OBJECT_KEYS, open.start, "the number of keys in this object")
    }

    pub(super) fn finish(self, documents: Vec<Json>) -> Parsed {
        Parsed { documents, loses_values: self.loses_values, broken_strings: Vec::new() }
    }

    pub(super) fn close_array(&mut self, open: Open, end: usize) -> Json {
        self.depth -= 1;
        Json { kind: Kind::Array(self.items.drain(open.items..).collect()), span: Span::new(open.start, end) }
    }

    pub(super) fn close_object(&mut self, open: Open, end: usize) -> Json {
        self.depth -= 1;
        let mut members: Vec<Member> = self.members.drain(open.members..).collect();
        let repeats = |(index, member): (usize, &Member)| members[..index].iter().any(|other| other.key == member.key);
        if members.len() > NARROW || members.iter().enumerate().any(repeats) {
            members = without_repeats(members);
            self.loses_values |= members.iter().any(|member| member.overwrites);
            index_keys(&mut members);
        }
        Json { kind: Kind::Object(members), span: Span::new(open.start, end) }
    }
}

/// A repeated key keeps its first place and its last value, as in JavaScript and Python.
fn without_repeats(members: Vec<Member>) -> Vec<Member> {
    let mut places = HashMap::with_capacity(members.len());
    let mut kept: Vec<Member> = Vec::with_capacity(members.len());
    for member in members {
        let place = *places.entry(member.key.clone()).or_insert(kept.len());
        match kept.get_mut(place) {
            Some(earlier) => {
                let overwrites = earlier.overwrites || earlier.value != member.value;
                *earlier = member;
                earlier.overwrites = overwrites;
            }
            None => kept.push(member),
        }
    }
    kept
}
