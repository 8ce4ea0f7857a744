//! The limits that a parameter's text states, each beside the keyword that would enforce it.

use crate::analysis::passages::{Described, Passage};
use crate::language::claims::Stated;
use crate::language::quantity::Quantity;
use crate::schema::Types;

/// The largest 32-bit integer. Schema generators write the bounds of an integer type where the author set no limit.
const TYPE_BOUND: f64 = 2_147_483_647.0;

pub(crate) struct Limit<'s, 'a> {
    pub(crate) passage: &'s Passage<'a>,
    pub(crate) stated: Stated<'a, Quantity<'a>>,
    /// The keyword that would state it.
    pub(crate) keyword: &'static str,
    /// The keyword that the schema has for it, with its value.
    pub(crate) declared: Option<(&'static str, f64)>,
}

impl Limit<'_, '_> {
    /// Whether the text can be read as giving this value.
    pub(crate) fn may_be(&self, declared: f64) -> bool {
        let inward = match self.declared {
            Some(("exclusiveMinimum", _)) => 1.0,
            Some(("exclusiveMaximum", _)) => -1.0,
            _ => 0.0,
        };
        let stated = self.stated.value;
        stated.may_be(declared)
            || stated.may_be(declared + inward)
            || self.passage.claims.other_numbers.contains(&declared)
    }
}

pub(crate) fn stated<'s, 'a>(about: &Described<'s, 'a>) -> Vec<Limit<'s, 'a>> {
    let mut limits = Vec::new();
    for passage in about.passages {
        let claims = &passage.claims;
        // Several ranges are the bands of a scale, or the limits of different things.
        let is_one =
            |all: &[Stated<'_, Quantity<'_>>]| all.iter().all(|stated| stated.value.value == all[0].value.value);
        if !is_one(&claims.minimums) || !is_one(&claims.maximums) {
            continue;
        }
        for (end, all) in [&claims.minimums, &claims.maximums].into_iter().enumerate() {
            let Some((&stated, keywords)) =
                all.first().and_then(|stated| Some((stated, keywords(about, stated)?[end])))
            else {
                continue;
            };
            let mut values = keywords
                .iter()
                .flat_map(|&keyword| about.keyword(keyword).filter_map(move |value| Some((keyword, value.as_f64()?))));
            let declared = values.find(|(_, value)| value.abs() < TYPE_BOUND);
            limits.push(Limit { passage, stated, keyword: keywords[0], declared });
        }
    }
    limits
}

/// The keywords for the lower and for the upper end.
fn keywords(about: &Described<'_, '_>, stated: &Stated<'_, Quantity<'_>>) -> Option<[&'static [&'static str]; 2]> {
    let noun = stated.value.noun;
    let counts_characters = noun.starts_with("char");
    // For an array, a range with no noun limits each item and not the number of items.
    let counts_items = !counts_characters
        && !stated.value.has_unit()
        && (stated.quote.starts_with(char::is_alphabetic) || noun.ends_with('s'));
    match about.types() {
        _ if about.is_numeric() => Some([&["minimum", "exclusiveMinimum"], &["maximum", "exclusiveMaximum"]]),
        Types::STRING if counts_characters => Some([&["minLength"], &["maxLength"]]),
        Types::ARRAY if counts_items && !about.param.has_parts => Some([&["minItems"], &["maxItems"]]),
        _ => None,
    }
}
