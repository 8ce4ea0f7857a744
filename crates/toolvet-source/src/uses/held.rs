//! How a value holds the piece of source that would be edited.

/// The keys that a fix may add to an object, beside the hints.
const ADDED_KEYS: [&str; 20] = [
    "additionalProperties",
    "annotations",
    "default",
    "description",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "items",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "nullable",
    "properties",
    "required",
    "strict",
    "type",
];

/// What would be edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// The words of a string.
    Words,
    /// The value of a key that an object does not have yet.
    NewValue,
    /// A zod schema or a Python type, which would accept less.
    Constraint,
}

/// One level of a value. `None` is any key, or any position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Step<'a> {
    Key(Option<&'a str>),
    NewKey,
    Item(Option<usize>),
    /// A name that a module, a class or an instance offers.
    Export(&'a str),
    /// What a function returns.
    Result,
}

/// In `[{"description": TEXT}]`, the words of `TEXT` are held under a key, within an item.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Held<'a> {
    pub(super) part: Part,
    /// From the innermost to the outermost.
    pub(super) steps: Vec<Step<'a>>,
}

/// What reading one key of a value gives.
pub(super) enum Read<'a> {
    SomethingElse,
    Holder(Held<'a>),
    /// Something that depends on the edit in a way that is not followed.
    Derived,
}

impl<'a> Held<'a> {
    pub(super) fn bare(part: Part) -> Self {
        Self { part, steps: Vec::new() }
    }

    pub(super) fn is_bare(&self, part: Part) -> bool {
        self.part == part && self.steps.is_empty()
    }

    pub(super) fn outermost(&self) -> Option<Step<'a>> {
        self.steps.last().copied()
    }

    pub(super) fn within(&self, step: Step<'a>) -> Self {
        Self { part: self.part, steps: [&self.steps[..], &[step]].concat() }
    }

    pub(super) fn unwrapped(&self) -> Self {
        Self { part: self.part, steps: self.steps[..self.steps.len().saturating_sub(1)].into() }
    }

    /// As a list of the outer container's values.
    pub(super) fn as_list(&self) -> Self {
        self.unwrapped().within(Step::Item(None))
    }

    /// As one `[key, value]` pair of the outer container.
    pub(super) fn as_pair(&self) -> Self {
        self.unwrapped().within(Step::Item(Some(1)))
    }

    /// After the outer list was joined to another, sorted or spread.
    pub(super) fn reordered(&self) -> Self {
        if matches!(self.outermost(), Some(Step::Item(_))) { self.as_list() } else { self.clone() }
    }

    pub(super) fn is_returned(&self) -> bool {
        self.steps.contains(&Step::Result)
    }

    /// `None` is a key that is not known.
    pub(super) fn read(&self, key: Option<&str>) -> Read<'a> {
        let is_match = match self.outermost() {
            Some(Step::Key(own)) => own.zip(key).is_none_or(|(own, key)| own == key),
            Some(Step::Export(own)) => key.is_none_or(|key| own == key),
            Some(Step::NewKey) => key.is_none_or(may_be_added),
            Some(Step::Item(_)) => key.is_none(),
            Some(Step::Result) if key == Some("__name__") => false,
            Some(Step::Result) => return Read::Derived,
            None if self.part == Part::Words => return Read::Derived,
            None => return Read::Holder(self.clone()),
        };
        if is_match { Read::Holder(self.unwrapped()) } else { Read::SomethingElse }
    }
}

fn may_be_added(key: &str) -> bool {
    ADDED_KEYS.contains(&key) || key.to_ascii_lowercase().ends_with("hint")
}
