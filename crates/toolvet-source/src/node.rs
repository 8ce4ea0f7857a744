//! A tool's JSON, in which each part knows where it is written and how it can be edited.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value as Json;
use toolvet_core::syntax::pointer;

use crate::edit::Slot;
use crate::eval::value::{HOLE, Place};
use crate::syntax::{Layout, Span};

/// The key of a child that stands for any number of further ones.
pub(crate) const MORE: &str = "*";

/// A place that outlives the reading.
#[derive(Debug, Clone)]
pub(crate) struct Spot {
    pub(crate) layout: Arc<Layout>,
    pub(crate) span: Span,
}

impl Spot {
    pub(crate) fn written(&self) -> &str {
        self.layout.source.text().get(self.span.range()).unwrap_or_default()
    }

    pub(crate) fn id(&self) -> (usize, Span) {
        (Arc::as_ptr(&self.layout).addr(), self.span)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub(crate) data: Data,
    pub(crate) spot: Spot,
    pub(crate) is_sure: bool,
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
    pub(crate) fn new(data: Data, place: Place<'_>) -> Self {
        Self { is_sure: !matches!(data, Data::Unknown), data, spot: place.spot(), slots: Vec::new() }
    }

    pub(crate) fn unknown(place: Place<'_>) -> Self {
        Self::new(Data::Unknown, place)
    }

    pub(crate) fn object(place: Place<'_>) -> Self {
        Self::new(Data::Object(Members::default()), place)
    }

    /// `{"type": name}`.
    pub(crate) fn typed(name: &str, place: Place<'_>) -> Self {
        Self::object(place).with_value("type", name)
    }

    /// A schema of which nothing is known, though it can still be given a description.
    pub(crate) fn unknown_schema(place: Place<'_>) -> Self {
        Self::object(place).sure_if(false)
    }

    /// Another node at the same place.
    pub(crate) fn beside(&self, data: Data) -> Self {
        Self { is_sure: !matches!(data, Data::Unknown), data, spot: self.spot.clone(), slots: Vec::new() }
    }

    pub(crate) fn sure_if(self, is_sure: bool) -> Self {
        Self { is_sure: self.is_sure && is_sure, ..self }
    }

    pub(crate) fn at(self, place: Place<'_>) -> Self {
        Self { spot: place.spot(), ..self }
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
        self.is_sure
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
        self.written_out(&mut String::new(), &mut Vec::new()).unwrap_or_default()
    }

    /// `None` for what is not known at all. The pointers of all that is not sure are added to `unknown`.
    pub(crate) fn written_out(&self, pointer: &mut String, unknown: &mut Vec<String>) -> Option<Json> {
        let first_inner = unknown.len();
        let mut child_json = |key: &str, child: &Self| {
            let length = pointer.len();
            pointer::push(pointer, key);
            let json = child.written_out(pointer, unknown);
            pointer.truncate(length);
            json
        };
        let mut is_sure = self.is_sure;
        let mut json = match &self.data {
            Data::Unknown => None,
            Data::Scalar(scalar) => Some(scalar.clone()),
            Data::Text(text, _) => Some(text.as_str().into()),
            Data::List(items) => {
                is_sure &= items.iter().all(|item| item.is_sure);
                Some(
                    items.iter().enumerate().filter_map(|(index, item)| child_json(&index.to_string(), item)).collect(),
                )
            }
            Data::Object(children) => Some(Json::Object(
                children.iter().filter_map(|(key, child)| Some((key.clone(), child_json(key, child)?))).collect(),
            )),
        };
        let is_parameter = || pointer.rsplit('/').nth(1) == Some("properties") && !pointer.ends_with(MORE);
        let has_unsure_text = || self.get("description").is_some_and(|text| !text.is_sure);
        if (!is_sure || has_unsure_text()) && is_parameter() {
            // So that it is not taken for one that lacks a description.
            let schema = json.get_or_insert_with(|| Json::Object(Default::default())).as_object_mut();
            schema.map(|schema| schema.entry("description").or_insert(HOLE.into()));
        }
        if !is_sure {
            unknown.truncate(first_inner);
            unknown.push(pointer.clone());
        }
        json
    }
}
