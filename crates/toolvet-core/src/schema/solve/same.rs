//! Tests whether two schemas are the same, following `$ref` and ignoring annotations.

use foldhash::HashSet;

use crate::schema::ANNOTATIONS;
use crate::schema::solve::{Goal, MOST_DEPTH, Solver};
use crate::syntax::json::Json;

/// Keywords that constrain nothing by themselves. Definitions count where a `$ref` leads to them.
fn is_inert(keyword: &str) -> bool {
    ANNOTATIONS.contains(&keyword) || matches!(keyword, "$defs" | "definitions" | "$schema" | "$id" | "format")
}

impl<'a> Solver<'a, '_> {
    pub(super) fn same(&mut self, a: Goal<'a>, b: Goal<'a>) -> bool {
        let mut assumed = HashSet::default();
        let is_same = self.same_assuming(a, b, &mut assumed, 0);
        if is_same {
            self.sameness.extend(assumed.into_iter().map(|pair| (pair, true)));
        }
        is_same
    }

    /// Compares two schemas. To end recursion, a pair that is met again is assumed to be equal. If it is not, its first
    /// comparison finds the difference.
    fn same_assuming(
        &mut self,
        a: Goal<'a>,
        b: Goal<'a>,
        assumed: &mut HashSet<(*const Json, *const Json)>,
        depth: usize,
    ) -> bool {
        let pair = (std::ptr::from_ref(a.schema), std::ptr::from_ref(b.schema));
        if let Some(&known) = self.sameness.get(&pair) {
            return known;
        }
        if !a.schema.is_object() || !b.schema.is_object() {
            return a.schema == b.schema;
        }
        if std::ptr::eq(a.schema, b.schema) || !assumed.insert(pair) {
            return true;
        }
        let rules = |goal: Goal<'a>| goal.schema.entries().filter(|(keyword, _)| !is_inert(keyword));
        let is_same = depth < 2 * MOST_DEPTH
            && self.spend(1)
            && rules(a).count() == rules(b).count()
            && rules(a).all(|(keyword, own)| {
                let parts = b.schema.get(keyword).and_then(|theirs| self.subschemas(keyword, (a, own), (b, theirs)));
                parts.is_some_and(|parts| {
                    parts.into_iter().all(|(x, y)| self.same_assuming(a.meets(x), b.meets(y), assumed, depth + 1))
                })
            });
        if !is_same {
            self.sameness.insert(pair, false);
        }
        is_same
    }

    /// The pairs of subschemas that must be equal for a keyword to be equal in both schemas. `None` if the keyword
    /// differs anyway.
    fn subschemas(
        &self,
        keyword: &str,
        (a, own): (Goal<'a>, &'a Json),
        (b, theirs): (Goal<'a>, &'a Json),
    ) -> Option<Vec<(&'a Json, &'a Json)>> {
        match keyword {
            "$ref" => match (self.resolver(a.side).follow(a.schema), self.resolver(b.side).follow(b.schema)) {
                (Some(x), Some(y)) => Some(vec![(x, y)]),
                (x, y) => (x.is_none() && y.is_none() && own == theirs).then(Vec::new),
            },
            "properties" | "patternProperties" | "dependentSchemas" | "dependencies"
                if own.members().len() == theirs.members().len() =>
            {
                own.entries().map(|(name, part)| Some((part, theirs.get(name)?))).collect()
            }
            "anyOf" | "oneOf" | "allOf" | "prefixItems" | "items" if own.is_array() && theirs.is_array() => {
                (own.items().len() == theirs.items().len()).then(|| own.items().iter().zip(theirs.items()).collect())
            }
            "items"
            | "additionalItems"
            | "unevaluatedItems"
            | "contains"
            | "additionalProperties"
            | "unevaluatedProperties"
            | "propertyNames"
            | "not"
            | "if"
            | "then"
            | "else" => Some(vec![(own, theirs)]),
            _ => (own == theirs).then(Vec::new),
        }
    }
}
