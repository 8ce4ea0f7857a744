//! A JSON value that remembers where each part of it was written.

mod builder;
mod parse;
pub(crate) mod patch;
pub mod pointer;
pub mod write;
mod yaml;

use std::ops::Range;

use compact_str::{CompactString, ToCompactString};

pub(crate) use parse::parse_json;
pub(crate) use yaml::parse_yaml;

/// A byte range of the source text. It is empty for a value that a fix made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        // `limits::FILE_BYTES` keeps offsets within 32 bits.
        Self { start: start as u32, end: end as u32 }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }
}

/// A value read from JSON or YAML. Equality is JSON's: places, key order and number spelling do not count.
#[derive(Debug, Clone, Default)]
pub struct Json {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

#[derive(Debug, Clone, Default)]
pub(crate) enum Kind {
    #[default]
    Null,
    Bool(bool),
    /// As it was spelled, so that no digit is lost.
    Number(CompactString),
    String(CompactString),
    Array(Vec<Json>),
    Object(Vec<Member>),
}

#[derive(Debug, Clone)]
pub(crate) struct Member {
    pub(crate) key: CompactString,
    pub(crate) key_span: Span,
    pub(crate) value: Json,
    /// In a wide object, the nth member holds the place of the nth key in sorted order, so that a look-up is a binary
    /// search. The last member's is `None` once the keys have changed.
    sorted: Option<u16>,
}

/// Up to this many keys, a plain search is faster.
const NARROW: usize = 24;

impl Member {
    fn new(key: CompactString, key_span: Span, value: Json) -> Self {
        Self { key, key_span, value, sorted: None }
    }
}

fn index_keys(members: &mut [Member]) {
    let mut order: Vec<usize> = (0..members.len()).collect();
    order.sort_unstable_by_key(|&place| &members[place].key);
    members.iter_mut().zip(order).for_each(|(member, place)| member.sorted = place.try_into().ok());
}

#[inline]
fn place_of(members: &[Member], key: &str) -> Option<usize> {
    if members.len() <= NARROW || members[members.len() - 1].sorted.is_none() {
        return members.iter().position(|member| member.key.as_str() == key);
    }
    let place = |member: &Member| usize::from(member.sorted.unwrap_or(0));
    members.binary_search_by(|member| members[place(member)].key.as_str().cmp(key)).ok().map(|nth| place(&members[nth]))
}

impl Json {
    pub(crate) fn object<'k>(entries: impl IntoIterator<Item = (&'k str, Json)>) -> Self {
        let member = |(key, value): (&str, Json)| Member::new(key.into(), Span::default(), value);
        Kind::Object(entries.into_iter().map(member).collect()).into()
    }

    pub(crate) fn array<T: Into<Json>>(items: impl IntoIterator<Item = T>) -> Self {
        Kind::Array(items.into_iter().map(Into::into).collect()).into()
    }

    /// The value under `key`, even when it is `null`.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.member(key).map(|member| &member.value)
    }

    /// The value under `key`, reading `null` as absent.
    #[inline]
    pub fn field(&self, key: &str) -> Option<&Json> {
        self.get(key).filter(|value| !value.is_null())
    }

    #[inline]
    pub fn has(&self, key: &str) -> bool {
        self.field(key).is_some()
    }

    /// The string under `key`.
    #[inline]
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The items of the list under `key`; none if it is anything else.
    #[inline]
    pub fn list(&self, key: &str) -> &[Json] {
        self.get(key).map_or(&[], Json::items)
    }

    #[inline]
    pub(crate) fn member(&self, key: &str) -> Option<&Member> {
        place_of(self.members(), key).map(|place| &self.members()[place])
    }

    #[inline]
    pub(crate) fn members(&self) -> &[Member] {
        if let Kind::Object(members) = &self.kind { members } else { &[] }
    }

    /// The keys and values of an object; none for anything else.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Json)> + Clone {
        self.members().iter().map(|member| (member.key.as_str(), &member.value))
    }

    /// The entries of the object under `key`.
    pub(crate) fn entries_of<'a>(&'a self, key: &str) -> impl Iterator<Item = (&'a str, &'a Json)> + Clone + use<'a> {
        self.get(key).map_or(&[][..], Json::members).iter().map(|member| (member.key.as_str(), &member.value))
    }

    /// The items of an array; none for anything else.
    #[inline]
    pub fn items(&self) -> &[Json] {
        if let Kind::Array(items) = &self.kind { items } else { &[] }
    }

    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let Kind::String(text) = &self.kind { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Kind::Bool(value) = self.kind { Some(value) } else { None }
    }

    pub fn as_f64(&self) -> Option<f64> {
        if let Kind::Number(spelling) = &self.kind { spelling.parse().ok() } else { None }
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    pub fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, Kind::Array(_))
    }

    /// The kind of value, for a message: "a string".
    pub(crate) fn describe(&self) -> &'static str {
        match self.kind {
            Kind::Null => "null",
            Kind::Bool(_) => "a boolean",
            Kind::Number(_) => "a number",
            Kind::String(_) => "a string",
            Kind::Array(_) => "a list",
            Kind::Object(_) => "an object",
        }
    }

    /// How many values this is made of, itself included.
    pub(crate) fn size(&self) -> usize {
        1 + self.items().iter().chain(self.members().iter().map(|member| &member.value)).map(Json::size).sum::<usize>()
    }

    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut Json> {
        let Kind::Object(members) = &mut self.kind else { return None };
        place_of(members, key).map(|place| &mut members[place].value)
    }

    /// Sets `key`, in its old place or at the end. `null` becomes an object; other values are left alone.
    pub(crate) fn set(&mut self, key: &str, value: impl Into<Json>) {
        if self.is_null() {
            self.kind = Kind::Object(Vec::new());
        }
        if let Some(slot) = self.get_mut(key) {
            *slot = value.into();
        } else if let Kind::Object(members) = &mut self.kind {
            members.push(Member::new(key.into(), Span::default(), value.into()));
        }
    }

    pub(crate) fn remove(&mut self, key: &str) -> Option<Json> {
        let Kind::Object(members) = &mut self.kind else { return None };
        let place = place_of(members, key)?;
        let removed = members.remove(place);
        members.iter_mut().for_each(|member| member.sorted = None);
        Some(removed.value)
    }

    /// The key keeps its span, so that only it is rewritten.
    pub(crate) fn rename(&mut self, key: &str, name: &str) -> Option<()> {
        let Kind::Object(members) = &mut self.kind else { return None };
        let place = place_of(members, key)?;
        members[place].key = name.into();
        members.iter_mut().for_each(|member| member.sorted = None);
        Some(())
    }

    pub(crate) fn sort_keys_by_key<K: Ord>(&mut self, rank: impl Fn(&str) -> K) {
        if let Kind::Object(members) = &mut self.kind {
            members.sort_by_cached_key(|member| (rank(&member.key), member.key.clone()));
            members.iter_mut().for_each(|member| member.sorted = None);
        }
    }

    pub(crate) fn children_mut(&mut self) -> impl Iterator<Item = (Option<&str>, &mut Json)> {
        let (items, members) = match &mut self.kind {
            Kind::Array(items) => (&mut items[..], &mut [][..]),
            Kind::Object(members) => (&mut [][..], &mut members[..]),
            _ => (&mut [][..], &mut [][..]),
        };
        let members = members.iter_mut().map(|member| (Some(member.key.as_str()), &mut member.value));
        items.iter_mut().map(|item| (None, item)).chain(members)
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::Null, Kind::Null) => true,
            (Kind::Bool(a), Kind::Bool(b)) => a == b,
            (Kind::Number(a), Kind::Number(b)) => a == b || self.as_f64() == other.as_f64(),
            (Kind::String(a), Kind::String(b)) => a == b,
            (Kind::Array(a), Kind::Array(b)) => a == b,
            (Kind::Object(a), Kind::Object(b)) => {
                let same = |(x, y): (&Member, &Member)| {
                    if x.key == y.key { x.value == y.value } else { other.get(&x.key) == Some(&x.value) }
                };
                a.len() == b.len() && a.iter().zip(b).all(same)
            }
            _ => false,
        }
    }
}

impl From<Kind> for Json {
    fn from(kind: Kind) -> Self {
        Self { kind, span: Span::default() }
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Kind::String(text.into()).into()
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        Kind::String(text.into()).into()
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Kind::Bool(value).into()
    }
}

impl From<f64> for Json {
    fn from(value: f64) -> Self {
        if value.is_finite() {
            Kind::Number(format_args!("{value}").to_compact_string()).into()
        } else {
            Self::default()
        }
    }
}
