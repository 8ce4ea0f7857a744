//! Which of a server's tools a change is about.

use crate::eval::doubt::Cause;
use crate::eval::value::Value;

/// Names or tags, as far as they are known.
#[derive(Clone, Default)]
pub(crate) struct Words<'a> {
    /// Each with why it may not be among them.
    known: Vec<(&'a str, Option<Cause<'a>>)>,
    /// Why there may be others.
    openness: Option<Cause<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Match<'a> {
    Yes,
    No,
    Perhaps(Cause<'a>),
}

impl<'a> Match<'a> {
    pub(crate) fn unless(doubt: Option<Cause<'a>>) -> Self {
        doubt.map_or(Self::Yes, Self::Perhaps)
    }

    pub(crate) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::No, _) | (_, Self::No) => Self::No,
            (Self::Yes, _) => other,
            _ => self,
        }
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Yes, _) | (_, Self::Yes) => Self::Yes,
            (Self::No, _) => other,
            _ => self,
        }
    }
}

impl<'a> Words<'a> {
    /// From one text, or from a list of them.
    pub(crate) fn of(value: Value<'a>) -> Self {
        let mut words = Self::default();
        for item in value.items_or_self() {
            words.known.extend(item.text().map(|text| (text, item.doubt())));
            if item.assumed_present().assumed_not_null().sure_text().is_none() {
                words.openness = Some(item.why());
            }
        }
        words
    }

    fn have(&self, word: &str) -> Match<'a> {
        let found = self.known.iter().filter(|(own, _)| *own == word).map(|(_, doubt)| Match::unless(*doubt));
        found.fold(self.openness.map_or(Match::No, Match::Perhaps), Match::or)
    }

    fn meet(&self, other: &Self) -> Match<'a> {
        let has_any = !self.known.is_empty() || self.openness.is_some();
        let unknown = self.openness.filter(|_| !other.known.is_empty()).or(other.openness.filter(|_| has_any));
        let shared = other.known.iter().map(|(word, doubt)| self.have(word).and(Match::unless(*doubt)));
        shared.fold(unknown.map_or(Match::No, Match::Perhaps), Match::or)
    }
}

/// A tool must meet each condition that is set.
#[derive(Default)]
pub(crate) struct Selector<'a> {
    pub(crate) names: Option<Words<'a>>,
    pub(crate) tags: Option<Words<'a>>,
    /// The event that added it.
    pub(crate) added: Option<usize>,
    /// Why a tool that meets them may still not be meant.
    pub(crate) doubt: Option<Cause<'a>>,
}

impl<'a> Selector<'a> {
    pub(crate) fn named(names: Value<'a>) -> Self {
        Self { names: Some(Words::of(names)), ..Self::default() }
    }

    pub(crate) fn tagged(tags: Value<'a>) -> Self {
        Self { tags: Some(Words::of(tags)), ..Self::default() }
    }

    pub(crate) fn added_by(event: usize) -> Self {
        Self { added: Some(event), ..Self::default() }
    }

    pub(super) fn matches(&self, name: &str, tags: &Words<'a>, added: usize) -> Match<'a> {
        let by_name = self.names.as_ref().map_or(Match::Yes, |names| names.have(name));
        let by_tag = self.tags.as_ref().map_or(Match::Yes, |own| own.meet(tags));
        let by_event = if self.added.is_none_or(|own| own == added) { Match::Yes } else { Match::No };
        by_event.and(by_name).and(by_tag).and(Match::unless(self.doubt))
    }
}
