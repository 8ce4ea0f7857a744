//! Mechanical fixes. They change a copy of each tool's entry; `text` then finds the smallest edits that say the same.

mod engine;
pub(crate) mod improve;
mod outcome;
mod rename;
pub(crate) mod repair;
pub(crate) mod scaffold;
mod text;

use serde::Serialize;

pub use self::engine::{Change, FixOptions, Fixed};
pub use self::outcome::Outcome;
pub use self::text::{FixedText, QuickFix, quick_fix};
use crate::json::{Json, Kind, pointer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// It changes nothing that a caller or a confirmation prompt relies on.
    Safe,
    /// It renames, changes which arguments are accepted, or guesses.
    Unsafe,
    /// It adds marked placeholder text.
    Scaffold,
}

#[derive(Debug, Clone)]
pub(crate) struct Fix {
    pub(crate) title: String,
    pub(crate) safety: Safety,
    pub(crate) steps: Vec<Step>,
}

/// One change, at a pointer within the tool.
#[derive(Debug, Clone)]
pub(crate) enum Step {
    /// Sets a key or an item, and makes the objects on the way to it.
    Set(String, Json),
    Remove(String),
    RenameKey(String, &'static str),
    /// Adds to a list, unless it is there already.
    Include(String, Json),
    Exclude(String, Json),
    /// Adds a sentence to the description of the schema at the pointer.
    Describe(String, String),
}

impl Fix {
    pub(crate) fn new(title: impl Into<String>, safety: Safety, steps: impl IntoIterator<Item = Step>) -> Self {
        Self { title: title.into(), safety, steps: steps.into_iter().collect() }
    }

    pub(crate) fn set(title: impl Into<String>, safety: Safety, at: String, value: impl Into<Json>) -> Self {
        Self::new(title, safety, [Step::Set(at, value.into())])
    }

    fn pointer(&self) -> &str {
        self.steps.first().map_or("", Step::pointer)
    }

    fn apply(&self, entry: &mut Json) {
        self.steps.iter().for_each(|step| _ = step.apply(entry));
    }
}

fn split(at: &str) -> Option<(&str, String)> {
    Some((pointer::parent(at), pointer::keys(at).next_back()?.into_owned()))
}

fn set(entry: &mut Json, at: &str, value: Json) -> Option<()> {
    let (parent, key) = split(at)?;
    if entry.at(parent).is_none() {
        set(entry, parent, Json::object([]))?;
    }
    match entry.at_mut(at) {
        Some(slot) => *slot = value,
        None => entry.at_mut(parent)?.set(&key, value),
    }
    Some(())
}

impl Step {
    fn pointer(&self) -> &str {
        let (Self::Set(at, _)
        | Self::Remove(at)
        | Self::RenameKey(at, _)
        | Self::Include(at, _)
        | Self::Exclude(at, _)
        | Self::Describe(at, _)) = self;
        at
    }

    fn apply(&self, entry: &mut Json) -> Option<()> {
        match self {
            Self::Set(at, value) => set(entry, at, value.clone()),
            Self::Remove(at) => split(at).and_then(|(parent, key)| entry.at_mut(parent)?.remove(&key)).map(drop),
            Self::RenameKey(at, name) => {
                let (parent, key) = split(at)?;
                entry.at_mut(parent)?.rename(&key, name)
            }
            Self::Include(at, item) => match entry.at_mut(at).map(|list| &mut list.kind) {
                Some(Kind::Array(items)) => (!items.contains(item)).then(|| items.push(item.clone())),
                _ => set(entry, at, Json::array([item.clone()])),
            },
            Self::Exclude(at, item) => {
                let Kind::Array(items) = &mut entry.at_mut(at)?.kind else { return None };
                items.retain(|other| other != item);
                Some(())
            }
            Self::Describe(at, sentence) => {
                let schema = entry.at_mut(at)?;
                let old = schema.text("description").unwrap_or_default();
                let ended = old.trim_end().ends_with(['.', '!', '?', '。']);
                let joint = if old.is_empty() {
                    ""
                } else if ended {
                    " "
                } else {
                    ". "
                };
                schema.set("description", format!("{old}{joint}{sentence}"));
                Some(())
            }
        }
    }
}
