//! Makes up arguments that a schema accepts.

use crate::language::scaffold;
use crate::schema::validate::{Verdict, validate};
use crate::schema::{Resolver, Types, required};
use crate::syntax::json::Json;

/// Generates example arguments. `None` if no attempt is certainly valid, as for a `pattern` with no sample to copy.
pub(crate) fn generate<'a>(root: &'a Json, resolver: &Resolver<'a>) -> Option<Json> {
    Generator { resolver, budget: 2000 }.value(root, 0).filter(|example| example.entries().next().is_some())
}

struct Generator<'a, 'r> {
    resolver: &'r Resolver<'a>,
    budget: usize,
}

pub(super) const FORMATS: [(&str, &str); 11] = [
    ("date-time", "2030-01-31T09:00:00Z"),
    ("date", "2030-01-31"),
    ("time", "09:00:00Z"),
    ("duration", "PT1H"),
    ("email", "name@example.com"),
    ("hostname", "example.com"),
    ("uri", "https://example.com/"),
    ("url", "https://example.com/"),
    ("ipv4", "192.0.2.1"),
    ("ipv6", "2001:db8::1"),
    ("uuid", "00000000-0000-4000-8000-000000000000"),
];

impl<'a> Generator<'a, '_> {
    fn value(&mut self, schema: &'a Json, depth: usize) -> Option<Json> {
        self.budget = self.budget.checked_sub(1).filter(|_| depth < 12)?;
        let fits = |value: &Json| validate(value, schema, self.resolver) == Verdict::Valid;
        let facets: Vec<&Json> = self.resolver.facets(schema).collect();
        let written = facets.iter().flat_map(|facet| {
            let single = ["const", "example", "default"].into_iter().filter_map(|keyword| facet.field(keyword));
            facet.list("examples").iter().chain(single).chain(facet.list("enum").iter().take(8))
        });
        if let Some(value) = written.filter(|_| depth > 0).find(|value| fits(value)) {
            return Some(value.clone());
        }
        let resolver = self.resolver;
        let mut made = facets.into_iter().flat_map(|facet| self.candidates(facet, depth));
        made.find(|value| validate(value, schema, resolver) == Verdict::Valid)
    }

    fn candidates(&mut self, schema: &'a Json, depth: usize) -> Vec<Json> {
        let number = |keyword| schema.get(keyword).and_then(Json::as_f64);
        let types = Types::declared(schema);
        match types.without(Types::NULL).names().next() {
            Some("object") | None if schema.has("properties") => self.object(schema, depth).into_iter().collect(),
            Some("object") => vec![Json::object([])],
            Some("array") => {
                let item =
                    schema.field("items").map_or(Some(scaffold::MARK.into()), |items| self.value(items, depth + 1));
                let count = number("minItems").unwrap_or(1.0).clamp(1.0, 8.0) as usize;
                item.map(|item| Json::array(vec![item; count])).into_iter().chain([Json::array::<Json>([])]).collect()
            }
            Some("boolean") => vec![false.into()],
            Some("integer" | "number") => {
                let low = number("minimum").or(number("exclusiveMinimum"));
                let high = number("maximum").or(number("exclusiveMaximum"));
                let middle = low.zip(high).map(|(low, high)| low.midpoint(high));
                let step = number("multipleOf").map(|step| (low.unwrap_or(0.0) / step + 1.0).floor() * step);
                [Some(1.0), low, low.map(|low| low + 1.0), high, middle, step]
                    .into_iter()
                    .flatten()
                    .map(Json::from)
                    .collect()
            }
            None if types.has(Types::NULL) => vec![Json::default()],
            _ => match schema.text("format") {
                Some(format) => {
                    FORMATS.iter().filter(|(name, _)| *name == format).map(|(_, text)| (*text).into()).collect()
                }
                None => vec![
                    scaffold::MARK.into(),
                    "x".repeat(number("minLength").unwrap_or(1.0).clamp(1.0, 500.0) as usize).into(),
                ],
            },
        }
    }

    /// An object with the required properties. If the root requires none, it gets the first property that can be filled
    /// in.
    fn object(&mut self, schema: &'a Json, depth: usize) -> Option<Json> {
        let mut object = Json::object([]);
        for name in required(schema) {
            object.set(name, self.value(schema.get("properties")?.get(name)?, depth + 1)?);
        }
        if depth == 0 && object.members().is_empty() {
            let (name, value) =
                schema.entries_of("properties").find_map(|(name, part)| Some((name, self.value(part, 1)?)))?;
            object.set(name, value);
        }
        Some(object)
    }
}
