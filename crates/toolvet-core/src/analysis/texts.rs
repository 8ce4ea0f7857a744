//! Every string of a tool that a model may read, at any depth.

use crate::syntax::json::Json;
use crate::syntax::pointer;

pub(crate) struct Text<'a> {
    pub(crate) text: &'a str,
    /// The key whose value is this text, or is the list that holds it. Empty if the text is itself a key.
    pub(crate) under: &'a str,
    place: Place<'a>,
}

impl Text<'_> {
    pub(super) fn may_be_sentence(&self) -> bool {
        self.text.len() > 15
    }
}

#[derive(Clone, Copy)]
struct Place<'a> {
    container: Option<usize>,
    /// A key, or else an index.
    step: Result<&'a str, usize>,
}

#[derive(Default)]
pub(crate) struct Texts<'a> {
    pub(crate) all: Vec<Text<'a>>,
    containers: Vec<Place<'a>>,
}

impl<'a> Texts<'a> {
    pub(crate) fn of(entry: &'a Json) -> Self {
        let mut texts = Self { all: Vec::with_capacity(24), containers: Vec::with_capacity(16) };
        texts.gather(entry, None, "");
        texts
    }

    fn gather(&mut self, value: &'a Json, container: Option<usize>, key: &'a str) {
        // Icons and `_meta` are for the client.
        let members = value.entries().filter(|(key, _)| container.is_some() || !matches!(*key, "icons" | "_meta"));
        let items = value.items().iter().enumerate().map(|(index, item)| (Err(index), item));
        for (step, child) in members.map(|(key, child)| (Ok(key), child)).chain(items) {
            let place = Place { container, step };
            let under = step.unwrap_or(key);
            if key == "properties" && step.is_ok() {
                self.all.push(Text { text: under, under: "", place });
            }
            if let Some(text) = child.as_str() {
                self.all.push(Text { text, under, place });
            } else if child.is_object() || child.is_array() {
                self.containers.push(place);
                self.gather(child, Some(self.containers.len() - 1), under);
            }
        }
    }

    pub(crate) fn pointer(&self, text: &Text<'a>) -> String {
        let way_up: Vec<_> =
            std::iter::successors(Some(text.place), |place| Some(self.containers[place.container?])).collect();
        way_up.iter().rev().fold(String::new(), |at, place| match place.step {
            Ok(key) => pointer::join(&at, key),
            Err(index) => format!("{at}/{index}"),
        })
    }
}
