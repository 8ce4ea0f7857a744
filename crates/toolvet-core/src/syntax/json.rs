//! A JSON value that remembers where each part of it was written.

use std::ops::Range;

use compact_str::{CompactString, ToCompactString};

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
    /// A number as it was written, so that no digit is lost.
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
    /// The key was written before with another value, which is lost.
    pub(crate) overwrites: bool,
    /// In a wide object, the nth member holds the place of the nth key in sorted order, so that a look-up is a binary
    /// search. The last member's is `None` once the keys have changed.
    sorted: Option<u16>,
}

/// Up to this many keys, a plain search is faster.
pub(crate) const NARROW: usize = 24;

impl Member {
    pub(super) fn new(key: CompactString, key_span: Span, value: Json) -> Self {
        Self { key, key_span, value, overwrites: false, sorted: None }
    }
}

pub(super) fn index_keys(members: &mut [Member]) {
    let mut order: Vec<usize> = (0..members.len()).collect();
    order.sort_unstable_by_key(|&place| &members[place].key);
    for (member, place) in members.iter_mut().zip(order) {
        member.sorted = place.try_into().ok();
    }
}

fn drop_index(members: &mut [Member]) {
    for member in members {
        member.sorted = None;
    }
}

/// The index of a key. This is the hottest look-up of a check, and inlining makes the comparison with a literal key a
/// few instructions.
#[inline(always)]
fn place_of(members: &[Member], key: &str) -> Option<usize> {
    if members.len() <= NARROW {
        members.iter().position(|member| member.key.as_str() == key)
    } else {
        place_in_wide(members, key)
    }
}

#[inline(never)]
fn place_in_wide(members: &[Member], key: &str) -> Option<usize> {
    if members[members.len() - 1].sorted.is_none() {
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

    /// An object whose keys stand at these places. Of two with one name, the first is found.
    pub(crate) fn placed(entries: Vec<(String, Span, Json)>) -> Self {
        let member = |(key, place, value): (String, Span, Json)| {
            let span = if value.span.range().is_empty() { place } else { value.span };
            Member::new(key.into(), place, Json { span, ..value })
        };
        let mut members: Vec<Member> = entries.into_iter().map(member).collect();
        if members.len() > NARROW {
            index_keys(&mut members);
        }
        Kind::Object(members).into()
    }

    pub(crate) fn array<T: Into<Json>>(items: impl IntoIterator<Item = T>) -> Self {
        Kind::Array(items.into_iter().map(Into::into).collect()).into()
    }

    /// The value under `key`, even when it is `null`.
    #[inline(always)]
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.member(key).map(|member| &member.value)
    }

    /// The value under `key`, reading `null` as absent.
    #[inline(always)]
    pub fn field(&self, key: &str) -> Option<&Json> {
        self.get(key).filter(|value| !value.is_null())
    }

    /// Whether `key` is there, and is not `null`.
    #[inline(always)]
    pub fn has(&self, key: &str) -> bool {
        self.field(key).is_some()
    }

    /// The string under `key`.
    #[inline(always)]
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The items of the list under `key`; none if it is anything else.
    #[inline(always)]
    pub fn list(&self, key: &str) -> &[Json] {
        self.get(key).map_or(&[], Json::items)
    }

    #[inline(always)]
    pub(crate) fn member(&self, key: &str) -> Option<&Member> {
        place_of(self.members(), key).map(|place| &self.members()[place])
    }

    /// The key's index in `members`.
    pub(crate) fn place_of(&self, key: &str) -> Option<usize> {
        place_of(self.members(), key)
    }

    #[inline]
    pub(crate) fn members(&self) -> &[Member] {
        if let Kind::Object(members) = &self.kind { members } else { &[] }
    }

    /// Where it is written.
    #[doc(hidden)]
    pub fn span(&self) -> Span {
        self.span
    }

    /// Where each key of an object is written.
    #[doc(hidden)]
    pub fn key_spans(&self) -> impl Iterator<Item = Span> {
        self.members().iter().map(|member| member.key_span)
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

    /// The text, if it is a string.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let Kind::String(text) = &self.kind { Some(text) } else { None }
    }

    /// The value, if it is a boolean.
    pub fn as_bool(&self) -> Option<bool> {
        if let Kind::Bool(value) = self.kind { Some(value) } else { None }
    }

    /// The value, if it is a number.
    pub fn as_f64(&self) -> Option<f64> {
        if let Kind::Number(spelling) = &self.kind { spelling.parse().ok() } else { None }
    }

    /// Whether it is `null`.
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    /// Whether it is an object.
    pub fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object(_))
    }

    /// Whether it is a list.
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

    /// The items of an array, or the values of an object.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Json> {
        self.items().iter().chain(self.members().iter().map(|member| &member.value))
    }

    /// How many values this is made of, itself included.
    pub(crate) fn size(&self) -> usize {
        1 + self.children().map(Json::size).sum::<usize>()
    }

    /// About the bytes that it takes with no white space.
    pub(crate) fn compact_length(&self) -> usize {
        let keys: usize = self.entries().map(|(key, _)| key.len() + 3).sum();
        let children: usize = self.children().map(|child| child.compact_length() + 1).sum();
        self.as_str().map_or(2, |text| text.len() + 2) + keys + children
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

    /// Like `set`, for a value that is made from the text at `place`, where findings about it will point.
    pub(crate) fn set_from(&mut self, key: &str, value: impl Into<Json>, place: Span) {
        let mut value = value.into();
        if value.span.range().is_empty() {
            value.span = place;
        }
        self.remove(key);
        if let Kind::Object(members) = &mut self.kind {
            members.push(Member::new(key.into(), place, value));
        }
    }

    pub(crate) fn remove(&mut self, key: &str) -> Option<Json> {
        let Kind::Object(members) = &mut self.kind else { return None };
        let place = place_of(members, key)?;
        let removed = members.remove(place);
        drop_index(members);
        Some(removed.value)
    }

    /// Removes all of these keys in one pass.
    pub(crate) fn remove_all(&mut self, keys: &foldhash::HashSet<String>) {
        if let Kind::Object(members) = &mut self.kind {
            members.retain(|member| !keys.contains(member.key.as_str()));
            drop_index(members);
        }
    }

    /// Makes look-ups in each wide object quick again, after its keys have changed.
    pub(crate) fn index_wide_objects(&mut self) {
        if let Kind::Object(members) = &mut self.kind
            && members.len() > NARROW
            && members[members.len() - 1].sorted.is_none()
        {
            index_keys(members);
        }
        for (_, child) in self.children_mut() {
            child.index_wide_objects();
        }
    }

    /// A number that is written as a whole one, with all its digits.
    pub(crate) fn as_i128(&self) -> Option<i128> {
        if let Kind::Number(spelling) = &self.kind { spelling.parse().ok() } else { None }
    }

    /// Whether this key of an object is set to `true`.
    pub(crate) fn is_true(&self, key: &str) -> bool {
        self.get(key).and_then(Self::as_bool) == Some(true)
    }

    /// The key keeps its span, so that only it is rewritten.
    pub(crate) fn rename(&mut self, key: &str, name: &str) -> Option<()> {
        let Kind::Object(members) = &mut self.kind else { return None };
        let place = place_of(members, key)?;
        members[place].key = name.into();
        drop_index(members);
        Some(())
    }

    pub(crate) fn sort_keys_by_key<K: Ord>(&mut self, rank: impl Fn(&str) -> K) {
        if let Kind::Object(members) = &mut self.kind {
            members.sort_by_cached_key(|member| (rank(&member.key), member.key.clone()));
            drop_index(members);
        }
    }

    /// Replaces each string and key, at any depth, for which `replacement` gives another.
    pub(crate) fn replace_strings(&mut self, replacement: &dyn Fn(&str) -> Option<String>) {
        if let Some(text) = self.as_str().and_then(replacement) {
            self.kind = Kind::String(text.into());
        }
        let keys: Vec<(String, String)> = self
            .entries()
            .filter_map(|(key, _)| Some((key.into(), replacement(key).filter(|new| new != key)?)))
            .collect();
        for (key, name) in keys {
            self.rename(&key, &name);
        }
        for (_, child) in self.children_mut() {
            child.replace_strings(replacement);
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
            // Two long ids may round to one `f64`.
            (Kind::Number(a), Kind::Number(b)) => match (self.as_i128(), other.as_i128()) {
                (Some(a), Some(b)) => a == b,
                _ => a == b || self.as_f64() == other.as_f64(),
            },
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
