//! A tool's JSON, in which each part knows where it is written and how it can be edited.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value as Json;
use toolvet_core::syntax::pointer;

use crate::edit::Slot;
use crate::eval::doubt::{Cause, Reason};
use crate::eval::value::{HOLE, Place};
use crate::syntax::{Layout, Span};

/// The key of a child that stands for any number of further ones.
pub(crate) const MORE: &str = "*";
/// The key of a child that says why the framework fails on this schema.
pub(crate) const REFUSAL: &str = " refusal";

/// The key of a child that says that a tool's parameters are a library's.
pub(crate) const LIBRARY_SCHEMA: &str = " library schema";

/// A place that outlives the reading.
#[derive(Debug, Clone)]
pub(crate) struct Spot {
    pub(crate) layout: Arc<Layout>,
    pub(crate) span: Span,
}

impl Spot {
    /// `server.py:12`, for a message.
    pub(crate) fn line(&self) -> String {
        let source = &self.layout.source;
        format!("{}:{}", source.name(), source.position(self.span.start).0 + 1)
    }

    pub(crate) fn written(&self) -> &str {
        self.layout.source.text().get(self.span.range()).unwrap_or_default()
    }

    pub(crate) fn id(&self) -> (usize, Span) {
        (Arc::as_ptr(&self.layout).addr(), self.span)
    }
}

/// Why a part is not sure.
#[derive(Debug, Clone)]
pub(crate) struct Doubt {
    pub(crate) reason: Reason,
    pub(crate) spot: Spot,
    /// Whether it is a text whose words are sure, apart from its holes.
    pub(crate) is_only_holes: bool,
}

impl From<Cause<'_>> for Doubt {
    fn from(cause: Cause<'_>) -> Self {
        Self { reason: cause.reason, spot: cause.place.spot(), is_only_holes: false }
    }
}

/// What writing a tool out finds beside its JSON, each with its pointer.
#[derive(Default)]
pub(crate) struct Remarks {
    pub(crate) unknown: Vec<(String, Doubt)>,
    pub(crate) refusals: Vec<(String, String)>,
}

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub(crate) data: Data,
    pub(crate) spot: Spot,
    pub(crate) doubt: Option<Doubt>,
    pub(crate) slots: Vec<Slot>,
}

pub(crate) type Members = IndexMap<String, Node, foldhash::fast::RandomState>;

#[derive(Debug, Clone)]
pub(crate) enum Data {
    Unknown,
    Scalar(Json),
    /// With the literals that it is made of.
    Text(String, Vec<Spot>),
    List(Vec<Node>),
    Object(Members),
}

impl Node {
    /// A value that was read as JSON. `spot_of` places each part, given the place of what holds it.
    pub(crate) fn of_json(
        json: &toolvet_core::Json,
        spot: Spot,
        spot_of: &dyn Fn(&toolvet_core::Json, &Spot) -> Spot,
    ) -> Self {
        let inner = |part| Self::of_json(part, spot_of(part, &spot), spot_of);
        let data = match json.as_str() {
            // A text has no literals, so that no fix edits the document.
            Some(text) => Data::Text(text.into(), Vec::new()),
            None if json.is_array() => Data::List(json.items().iter().map(inner).collect()),
            None if json.is_object() => {
                Data::Object(json.entries().map(|(key, part)| (key.into(), inner(part))).collect())
            }
            None => Data::Scalar(serde_json::from_str(&json.to_string()).unwrap_or_default()),
        };
        Self::at_spot(data, spot)
    }

    pub(crate) fn new(data: Data, place: Place<'_>) -> Self {
        Self::at_spot(data, place.spot())
    }

    pub(crate) fn at_spot(data: Data, spot: Spot) -> Self {
        let is_known = !matches!(data, Data::Unknown);
        Self { data, spot, doubt: None, slots: Vec::new() }.sure_if(is_known)
    }

    pub(crate) fn unknown(place: Place<'_>) -> Self {
        Self::new(Data::Unknown, place)
    }

    pub(crate) fn unknown_for(cause: Cause<'_>, place: Place<'_>) -> Self {
        Self { doubt: Some(cause.into()), ..Self::unknown(place) }
    }

    pub(crate) fn object(place: Place<'_>) -> Self {
        Self::new(Data::Object(Members::default()), place)
    }

    /// `{"type": name}`.
    pub(crate) fn typed(name: &str, place: Place<'_>) -> Self {
        Self::object(place).with_value("type", name)
    }

    /// A schema of which nothing is known, though it can still be given a description.
    pub(crate) fn unknown_schema(of: crate::eval::value::Value<'_>) -> Self {
        Self::object(of.place).doubted(of.why())
    }

    /// Another node at the same place.
    pub(crate) fn beside(&self, data: Data) -> Self {
        Self::at_spot(data, self.spot.clone())
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.doubt.is_none()
    }

    pub(crate) fn doubted<'a>(mut self, cause: impl Into<Option<Cause<'a>>>) -> Self {
        self.cast_doubt(cause.into().map(Doubt::from));
        self
    }

    pub(crate) fn cast_doubt(&mut self, doubt: Option<Doubt>) {
        if self.doubt.as_ref().is_none_or(|own| own.is_only_holes && doubt.is_some()) {
            self.doubt = doubt;
        }
    }

    /// Where it is not, the cause is its own code, which is not modelled.
    pub(crate) fn sure_if(mut self, is_sure: bool) -> Self {
        self.doubt_unless(is_sure);
        self
    }

    pub(crate) fn doubt_unless(&mut self, is_sure: bool) {
        self.cast_doubt((!is_sure).then(|| Doubt {
            reason: Reason::NotModelled,
            spot: self.spot.clone(),
            is_only_holes: false,
        }));
    }

    pub(crate) fn at(self, place: Place<'_>) -> Self {
        Self { spot: place.spot(), ..self }
    }

    /// A part of an object is shown at its key, but a text is shown at its own words.
    pub(crate) fn at_key(self, key: Place<'_>) -> Self {
        if matches!(self.data, Data::Text(..)) { self } else { self.at(key) }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        match &self.data {
            Data::Object(children) => children.get(key),
            Data::List(items) => items.get(key.parse::<usize>().ok()?),
            _ => None,
        }
    }

    pub(crate) fn members(&mut self) -> Option<&mut Members> {
        if let Data::Object(children) = &mut self.data { Some(children) } else { None }
    }

    pub(crate) fn take(&mut self, key: &str) -> Option<Self> {
        self.members()?.shift_remove(key)
    }

    pub(crate) fn set(&mut self, key: &str, child: Self) {
        if let Some(children) = self.members() {
            children.insert(key.into(), child);
        }
    }

    pub(crate) fn set_all(&mut self, members: Members) {
        if let Some(children) = self.members() {
            children.extend(members);
        }
    }

    /// Sets what the framework adds, and no author wrote.
    pub(crate) fn set_value(&mut self, key: &str, value: impl Into<Json>) {
        self.set(key, self.beside(Data::Scalar(value.into())));
    }

    pub(crate) fn with(mut self, key: &str, child: impl Into<Option<Self>>) -> Self {
        if let Some(child) = child.into() {
            self.set(key, child);
        }
        self
    }

    pub(crate) fn with_value(mut self, key: &str, value: impl Into<Json>) -> Self {
        self.set_value(key, value);
        self
    }

    pub(crate) fn with_slot(mut self, slot: impl Into<Option<Slot>>) -> Self {
        self.slots.extend(slot.into());
        self
    }

    /// Its `type`, where that is one name.
    pub(crate) fn type_name(&self) -> Option<&str> {
        match &self.get("type")?.data {
            Data::Scalar(name) => name.as_str(),
            Data::Text(name, _) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn visit(&mut self, visitor: &mut impl FnMut(&mut Self)) {
        visitor(self);
        match &mut self.data {
            Data::List(items) => {
                for item in items {
                    item.visit(visitor);
                }
            }
            Data::Object(children) => {
                for child in children.values_mut() {
                    child.visit(visitor);
                }
            }
            _ => {}
        }
    }

    pub(crate) fn is_all_sure(&self) -> bool {
        self.is_sure()
            && match &self.data {
                Data::List(items) => items.iter().all(Self::is_all_sure),
                Data::Object(children) => children.iter().all(|(key, child)| key != MORE && child.is_all_sure()),
                _ => true,
            }
    }

    /// Whether the two come to the same, wherever they are written.
    pub(crate) fn has_value_of(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            _ if std::ptr::eq(self, other) => true,
            (Data::List(ours), Data::List(theirs)) => {
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a.has_value_of(b))
            }
            (Data::Object(ours), Data::Object(theirs)) => {
                let is_matched =
                    |(key, child): (&String, &Self)| theirs.get(key).is_some_and(|their| child.has_value_of(their));
                ours.len() == theirs.len() && ours.iter().all(is_matched)
            }
            (Data::Text(ours, _), Data::Text(theirs, _)) => ours == theirs,
            (Data::Scalar(ours), Data::Scalar(theirs)) => ours == theirs,
            _ => self.json() == other.json(),
        }
    }

    pub(crate) fn json(&self) -> Json {
        self.written_out(&mut String::new(), &mut Remarks::default()).unwrap_or_default()
    }

    /// `None` for what is not known at all.
    pub(crate) fn written_out(&self, pointer: &mut String, remarks: &mut Remarks) -> Option<Json> {
        let first_inner = remarks.unknown.len();
        if let Some(Node { data: Data::Text(why, _), .. }) = self.get(REFUSAL) {
            remarks.refusals.push((pointer.clone(), why.clone()));
        }
        let holds_properties = pointer.ends_with("/properties");
        let mut child_json = |key: &str, child: &Self| {
            let length = pointer.len();
            pointer::push(pointer, key);
            let json = child.written_out(pointer, remarks);
            pointer.truncate(length);
            json
        };
        let mut doubt = self.doubt.as_ref();
        let mut json = match &self.data {
            Data::Unknown => None,
            Data::Scalar(scalar) => Some(scalar.clone()),
            Data::Text(text, _) => Some(text.as_str().into()),
            Data::List(items) => {
                doubt = doubt.or(items.iter().find_map(|item| item.doubt.as_ref()));
                Some(
                    items.iter().enumerate().filter_map(|(index, item)| child_json(&index.to_string(), item)).collect(),
                )
            }
            Data::Object(children) => {
                // What a schema's other keywords mean depends on its type.
                doubt =
                    doubt.or(children.get("type").filter(|_| !holds_properties).and_then(|name| name.doubt.as_ref()));
                let shown = children.iter().filter(|(key, _)| *key != REFUSAL);
                Some(Json::Object(
                    shown.filter_map(|(key, child)| Some((key.clone(), child_json(key, child)?))).collect(),
                ))
            }
        };
        let is_parameter = || pointer.rsplit('/').nth(1) == Some("properties") && !pointer.ends_with(MORE);
        let has_unsure_text = || self.get("description").is_some_and(|text| !text.is_sure());
        if (doubt.is_some() || has_unsure_text()) && is_parameter() {
            // So that it is not taken for one that lacks a description.
            let schema = json.get_or_insert_with(|| Json::Object(Default::default())).as_object_mut();
            schema.map(|schema| schema.entry("description").or_insert(HOLE.into()));
        }
        match (doubt, self.get(MORE).and_then(|more| more.doubt.as_ref())) {
            (Some(doubt), _) => _ = remarks.unknown.splice(first_inner.., [(pointer.clone(), doubt.clone())]),
            // An object that may have more keys is listed as both `P/*` and `P`. Its known keys are still sure.
            (None, Some(doubt)) => remarks.unknown.push((pointer.clone(), doubt.clone())),
            (None, None) => {}
        }
        json
    }
}
