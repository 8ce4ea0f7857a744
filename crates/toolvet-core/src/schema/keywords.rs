//! Which keywords a schema has anywhere, so that a check for one that it lacks need not walk it.

/// A set of keywords as bits. Keywords that checks always ask for together share one bit, and all rare keywords share
/// another.
#[derive(Clone, Copy, Default)]
pub(crate) struct KeywordSet(u32);

impl KeywordSet {
    pub(crate) const fn of(keywords: &[&str]) -> Self {
        match keywords {
            [] => Self(0),
            [first, rest @ ..] => Self::of(rest).with(first),
        }
    }

    #[inline]
    pub(super) const fn with(self, keyword: &str) -> Self {
        let bit = match keyword.as_bytes() {
            b"type" | b"description" | b"properties" | b"required" | b"title" | b"$schema" | b"examples" => 0,
            b"additionalProperties" | b"items" => 1,
            b"default" => 2,
            b"enum" => 3,
            b"anyOf" => 4,
            b"format" => 5,
            b"pattern" => 6,
            b"$ref" => 7,
            b"minimum" | b"maximum" => 8,
            b"minLength" | b"maxLength" => 9,
            b"minItems" | b"maxItems" => 10,
            _ => 11,
        };
        Self(self.0 | 1 << bit)
    }

    /// Whether the two sets may have a keyword in common. Keywords share bits, so only `false` is certain.
    pub(crate) fn may_meet(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
