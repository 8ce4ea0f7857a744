use crate::syntax::json::{Json, Kind};

/// A set of JSON Schema types.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Types(u8);

impl Types {
    pub(crate) const NAMES: [&str; 7] = ["string", "object", "integer", "boolean", "array", "number", "null"];
    pub(crate) const STRING: Self = Self(1);
    pub(crate) const OBJECT: Self = Self(2);
    pub(crate) const INTEGER: Self = Self(4);
    pub(crate) const BOOLEAN: Self = Self(8);
    pub(crate) const ARRAY: Self = Self(16);
    /// Every integer is a number.
    pub(crate) const NUMBER: Self = Self(32 | 4);
    pub(crate) const NULL: Self = Self(64);

    /// Numbers that are not integers.
    pub(crate) const FRACTION: Self = Self(32);
    pub(crate) const ALL: Self = Self(127);

    /// The type with this name. Letter case is ignored, because Gemini writes `STRING`.
    pub(crate) fn named(name: &str) -> Self {
        match Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(5) => Self::NUMBER,
            Some(index) => Self(1 << index),
            None => Self(0),
        }
    }

    /// What the schema's own `type` allows; empty where it has none.
    pub(crate) fn declared(schema: &Json) -> Self {
        let Some(declared) = schema.get("type") else { return Self(0) };
        let names = declared.as_str().into_iter().chain(declared.items().iter().filter_map(Json::as_str));
        names.map(Self::named).fold(Self(0), Self::or)
    }

    pub(crate) fn of(value: &Json) -> Self {
        match value.kind {
            Kind::Null => Self::NULL,
            Kind::Bool(_) => Self::BOOLEAN,
            Kind::Number(_) if value.as_f64().is_some_and(|number| number.fract() == 0.0) => Self::INTEGER,
            Kind::Number(_) => Self::NUMBER,
            Kind::String(_) => Self::STRING,
            Kind::Array(_) => Self::ARRAY,
            Kind::Object(_) => Self::OBJECT,
        }
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Unlike `has`, it tells a fraction from an integer.
    pub(crate) fn admits(self, value: &Json) -> bool {
        let own = Self::of(value);
        self.has(if own == Self::NUMBER { Self::FRACTION } else { own })
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        Self::NAMES
            .into_iter()
            .filter(move |&name| self.has(Self::named(name)) && !(name == "integer" && self.has(Self::NUMBER)))
    }

    /// The name, where the set is one type.
    pub(crate) fn name(self) -> Option<&'static str> {
        self.names().next().filter(|&name| Self::named(name) == self)
    }
}
