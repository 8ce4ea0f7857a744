//! A fix as data: steps that change a copy of a tool's entry.

use std::borrow::Cow;

use serde::Serialize;

use crate::finding::steps;
use crate::syntax::json::Json;

/// What a fix may change for those who call the tool.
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
    /// The rule that offers it. It is set when the fix is put on a finding.
    pub(crate) rule: Cow<'static, str>,
    pub(crate) title: String,
    pub(crate) safety: Safety,
    pub(crate) steps: Vec<Step>,
}

/// One change, at a pointer within the tool.
#[derive(Debug, Clone, PartialEq)]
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
    /// Sets the tool's name. Other tools' mentions of the name change too, so the engine applies this step first.
    RenameTool(String, String),
}

impl Fix {
    pub(crate) fn new(title: impl Into<String>, safety: Safety, steps: impl IntoIterator<Item = Step>) -> Self {
        Self { rule: Cow::default(), title: title.into(), safety, steps: steps.into_iter().collect() }
    }

    pub(crate) fn set(title: impl Into<String>, safety: Safety, at: String, value: impl Into<Json>) -> Self {
        Self::new(title, safety, [Step::Set(at, value.into())])
    }

    pub(crate) fn pointer(&self) -> &str {
        self.steps.first().map_or("", Step::pointer)
    }

    /// The tool's new name, where that is what the fix does.
    pub(crate) fn new_name(&self) -> Option<&str> {
        if let [Step::RenameTool(_, name)] = &self.steps[..] { Some(name) } else { None }
    }

    pub(crate) fn apply(&self, entry: &mut Json) {
        steps::apply(&self.steps, entry);
    }
}

impl Step {
    pub(crate) fn pointer(&self) -> &str {
        let (Self::Set(at, _)
        | Self::Remove(at)
        | Self::RenameKey(at, _)
        | Self::Include(at, _)
        | Self::Exclude(at, _)
        | Self::Describe(at, _)
        | Self::RenameTool(at, _)) = self;
        at
    }
}
