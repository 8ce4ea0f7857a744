//! Checks a default, an example or a call against its schema. When it is not sure it answers "unknown", so it never
//! reports a fault on a guess. Its work is bounded for any schema.

use crate::language::phrase::{code, code_list};
use crate::schema::{Resolver, Types, branches, pattern, required};
use crate::syntax::json::Json;
use crate::syntax::limits;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Verdict {
    Valid,
    Unknown,
    Invalid(String),
}

/// Stands for a value that could not be made up. Every schema's verdict on it is "unknown".
pub(super) const PLACEHOLDER: &str = "\0any value";

pub(crate) fn validate<'a>(value: &Json, schema: &'a Json, resolver: &Resolver<'a>) -> Verdict {
    metered(value, schema, None, resolver).0
}

/// The verdict of the schema, or of one of its keywords, and the steps that it took.
pub(crate) fn metered<'a>(
    value: &Json,
    schema: &'a Json,
    keyword: Option<&str>,
    resolver: &Resolver<'a>,
) -> (Verdict, usize) {
    let mut validator = Validator { resolver, steps: 1, depth: 0 };
    let outcome = match keyword.and_then(|keyword| Some((keyword, schema.get(keyword)?))) {
        Some((keyword, rule)) => validator.keyword(value, schema, keyword, rule),
        None => validator.check(value, schema),
    };
    let verdict = match outcome {
        Ok(true) => Verdict::Valid,
        Ok(false) => Verdict::Unknown,
        Err(cause) => Verdict::Invalid(cause),
    };
    (verdict, validator.steps)
}

/// `Ok(true)` is certainly valid, `Ok(false)` unknown, and `Err` the cause of a rejection.
type Outcome = Result<bool, String>;

struct Validator<'a, 'r> {
    resolver: &'r Resolver<'a>,
    steps: usize,
    depth: usize,
}

fn holds(condition: bool, cause: impl FnOnce() -> String) -> Outcome {
    if condition { Ok(true) } else { Err(cause()) }
}

fn all(outcomes: impl Iterator<Item = Outcome>) -> Outcome {
    outcomes.into_iter().try_fold(true, |certain, outcome| Ok(certain & outcome?))
}

/// Whether one is true, where `None` is "unknown".
fn any(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut is_known = true;
    for answer in answers {
        match answer {
            Some(true) => return answer,
            _ => is_known &= answer.is_some(),
        }
    }
    is_known.then_some(false)
}

pub(super) fn has_placeholder(value: &Json) -> bool {
    value.as_str() == Some(PLACEHOLDER) || value.children().any(has_placeholder)
}

/// The first index that a keyword for the rest of an array applies to. `None` where it applies to none.
pub(super) fn rest_start(schema: &Json, keyword: &str) -> Option<usize> {
    match (keyword, schema.field("items")) {
        ("items", _) | ("unevaluatedItems", None) => Some(schema.list("prefixItems").len()),
        (_, Some(tuple)) if tuple.is_array() && (keyword == "additionalItems" || !schema.has("additionalItems")) => {
            Some(tuple.items().len())
        }
        _ => None,
    }
}

/// Whether an array's items are constrained only by the schema's own tuple and `items`.
pub(super) fn is_plain_array(schema: &Json) -> bool {
    !["$ref", "allOf", "anyOf", "oneOf", "if", "contains"].iter().any(|keyword| schema.has(keyword))
}

impl<'a> Validator<'a, '_> {
    fn check(&mut self, value: &Json, schema: &'a Json) -> Outcome {
        self.steps += 1 + schema.list("enum").len() / 16;
        if self.steps > limits::VALIDATION_STEPS || self.depth > limits::NESTING || value.as_str() == Some(PLACEHOLDER)
        {
            return Ok(false);
        }
        if let Some(allows) = schema.as_bool() {
            return holds(allows, || "no value is allowed there".into());
        }
        if value.is_null() && schema.is_true("nullable") {
            return Ok(true);
        }
        self.depth += 1;
        let outcome = all(schema.entries().map(|(keyword, rule)| self.keyword(value, schema, keyword, rule)));
        self.depth -= 1;
        outcome
    }

    fn keyword(&mut self, value: &Json, schema: &'a Json, keyword: &str, rule: &'a Json) -> Outcome {
        match keyword {
            "const" | "enum" if (value.is_object() || value.is_array()) && has_placeholder(value) => Ok(false),
            "const" => holds(value == rule, || format!("it must be {}", code(rule.to_string()))),
            _ if rule.is_null() => Ok(true),
            "type" => {
                let types = Types::declared(schema);
                let cause = || format!("it is {}, and the type is {}", value.describe(), code_list(types.names(), 7));
                if types.is_empty() { Ok(false) } else { holds(types.has(Types::of(value)), cause) }
            }
            "enum" if rule.is_array() => holds(self.resolver.is_listed(value, rule), || {
                format!("it is not one of {}", code_list(rule.items().iter().map(Json::to_string), 6))
            }),
            "$ref" => self.resolver.follow(schema).map_or(Ok(false), |target| self.check(value, target)),
            "allOf" => all(rule.items().iter().map(|branch| self.check(value, branch))),
            "anyOf" | "oneOf" => self.union(value, keyword, rule.items()),
            "not" => match self.check(value, rule) {
                Ok(certain) => holds(!certain, || "`not` rules it out".into()).map(|_| false),
                Err(_) => Ok(true),
            },
            "if" => match self.check(value, rule) {
                Ok(false) => Ok(false),
                outcome => schema
                    .field(if outcome.is_ok() { "then" } else { "else" })
                    .map_or(Ok(true), |next| self.check(value, next)),
            },
            "$dynamicRef" | "$recursiveRef" => Ok(false),
            _ if value.is_object() => self.of_object(value, schema, keyword, rule),
            _ if value.is_array() => self.of_array(value.items(), schema, keyword, rule),
            _ => match (value.as_str(), value.as_f64()) {
                (Some(text), _) => self.of_string(text, keyword, rule),
                (_, Some(number)) => of_number(number, schema, keyword, rule),
                _ => Ok(true),
            },
        }
    }

    fn union(&mut self, value: &Json, keyword: &str, branches: &'a [Json]) -> Outcome {
        let mut valid = 0;
        let mut unknown = 0;
        let mut cause = None;
        for branch in branches {
            match self.check(value, branch) {
                Ok(true) if keyword == "anyOf" => return Ok(true),
                Ok(true) => valid += 1,
                Ok(false) => unknown += 1,
                Err(why) => cause = cause.or(Some(why)),
            }
        }
        match (valid, unknown, cause) {
            (0, 0, Some(cause)) => Err(cause),
            (2.., ..) => Err("it fits more than one branch of `oneOf`".into()),
            _ => Ok(valid == 1 && unknown == 0),
        }
    }

    fn of_object(&mut self, value: &Json, schema: &'a Json, keyword: &str, rule: &'a Json) -> Outcome {
        let within = |key: &str, outcome: Outcome| outcome.map_err(|cause| format!("at {}, {cause}", code(key)));
        self.steps += (value.members().len() + rule.items().len()) / 8;
        match keyword {
            _ if self.steps > limits::VALIDATION_STEPS => Ok(false),
            "properties" => {
                all(value.entries().filter_map(|(key, part)| Some(within(key, self.check(part, rule.get(key)?)))))
            }
            "required" => all(required(schema)
                .map(|name| holds(value.get(name).is_some(), || format!("it lacks the required {}", code(name))))),
            "additionalProperties" | "unevaluatedProperties" => all(value.entries().map(|(key, part)| {
                let is_taken = if keyword == "additionalProperties" {
                    self.declares(schema, key)
                } else {
                    self.evaluates(value, schema, key)
                };
                match (is_taken, rule.as_bool()) {
                    (Some(is_certain @ true), _) | (_, Some(is_certain @ true)) => Ok(is_certain),
                    (None, _) => Ok(false),
                    (_, Some(false)) => Err(format!("{} is not a known property", code(key))),
                    _ => within(key, self.check(part, rule)),
                }
            })),
            "patternProperties" => {
                let pairs =
                    value.entries().flat_map(|member| rule.entries().map(move |by_pattern| (member, by_pattern)));
                all(pairs.map(|((key, part), (pattern, rule))| match self.matches(pattern, key) {
                    Some(true) => within(key, self.check(part, rule)),
                    is_match => Ok(is_match.is_some()),
                }))
            }
            "dependencies" | "dependentRequired" | "dependentSchemas" => {
                all(rule.entries().filter(|(key, _)| value.get(key).is_some()).map(|(key, needs)| {
                    match needs.items().iter().filter_map(Json::as_str).find(|name| value.get(name).is_none()) {
                        Some(name) => Err(format!("it has {} and lacks {}", code(key), code(name))),
                        None => self.check(value, needs),
                    }
                }))
            }
            "propertyNames" => all(value.entries().map(|(key, _)| within(key, self.check(&key.into(), rule)))),
            "minProperties" | "maxProperties" => bound(value.members().len() as f64, keyword, rule),

            _ => Ok(true),
        }
    }

    fn matches(&mut self, pattern: &str, text: &str) -> Option<bool> {
        self.steps += 100;
        pattern::matches(pattern, text).filter(|_| self.steps <= limits::VALIDATION_STEPS)
    }

    /// Whether `properties` or `patternProperties` takes the key. `None` where that is not known.
    fn declares(&mut self, schema: &Json, key: &str) -> Option<bool> {
        let is_named = schema.get("properties").is_some_and(|known| known.get(key).is_some());
        any(std::iter::once(Some(is_named))
            .chain(schema.entries_of("patternProperties").map(|(pattern, _)| self.matches(pattern, key))))
    }

    /// Whether the schema, or another that applies to the same value, evaluates the key in the sense of
    /// `unevaluatedProperties`.
    fn evaluates(&mut self, value: &Json, schema: &'a Json, key: &str) -> Option<bool> {
        if schema.has("additionalProperties") {
            return Some(true);
        }
        let mut inner: Vec<&'a Json> = self.resolver.follow(schema).into_iter().chain(branches(schema)).collect();
        inner.extend(
            schema.entries_of("dependentSchemas").filter(|(name, _)| value.get(name).is_some()).map(|(_, part)| part),
        );
        if let Some(condition) = schema.field("if") {
            let taken = if self.is_valid(value, condition)? { "then" } else { "else" };
            inner.extend([condition].into_iter().chain(schema.field(taken)));
        }
        self.depth += 1;
        let own = self.declares(schema, key);
        let verdict =
            any(std::iter::once(own).chain(inner.into_iter().map(|part| match self.is_valid(value, part)? {
                true if !part.has("unevaluatedProperties") => self.evaluates(value, part, key),
                is_valid => Some(is_valid),
            })));
        self.depth -= 1;
        verdict
    }

    fn is_valid(&mut self, value: &Json, schema: &'a Json) -> Option<bool> {
        self.check(value, schema).map_or(Some(false), |is_certain| is_certain.then_some(true))
    }

    fn of_array(&mut self, items: &[Json], schema: &'a Json, keyword: &str, rule: &'a Json) -> Outcome {
        match keyword {
            "items" | "prefixItems" if rule.is_array() => {
                all(items.iter().zip(rule.items()).map(|(item, rule)| self.check(item, rule)))
            }
            "unevaluatedItems" if !is_plain_array(schema) => Ok(false),
            "items" | "additionalItems" | "unevaluatedItems" => {
                let rest = items.iter().skip(rest_start(schema, keyword).unwrap_or(items.len()));
                all(rest.map(|item| self.check(item, rule))).map_err(|cause| format!("in an item, {cause}"))
            }
            "minItems" | "maxItems" => bound(items.len() as f64, keyword, rule),
            "uniqueItems"
                if rule.as_bool() == Some(true) && items.len() <= 200 && !items.iter().any(has_placeholder) =>
            {
                holds(items.iter().enumerate().all(|(index, item)| !items[..index].contains(item)), || {
                    "an item repeats".into()
                })
            }
            "uniqueItems" => Ok(rule.as_bool() == Some(false)),
            "contains" if schema.has("minContains") || schema.has("maxContains") => Ok(false),
            "contains" => match any(items.iter().map(|item| self.is_valid(item, rule))) {
                Some(is_found) => holds(is_found, || "no item fits `contains`".into()),
                None => Ok(false),
            },
            _ => Ok(true),
        }
    }

    fn of_string(&mut self, text: &str, keyword: &str, rule: &Json) -> Outcome {
        match (keyword, rule.as_str()) {
            ("minLength" | "maxLength", _) => bound(text.chars().count() as f64, keyword, rule),
            ("pattern", Some(pattern)) => {
                let cause = || format!("it does not match {}", code(pattern));
                self.matches(pattern, text).map_or(Ok(false), |matches| holds(matches, cause))
            }
            _ => Ok(true),
        }
    }
}

fn of_number(number: f64, schema: &Json, keyword: &str, rule: &Json) -> Outcome {
    match (keyword, rule.as_bool()) {
        ("exclusiveMinimum" | "exclusiveMaximum", Some(true)) => {
            let plain = if keyword == "exclusiveMinimum" { "minimum" } else { "maximum" };
            schema.get(plain).map_or(Ok(true), |limit| bound(number, keyword, limit))
        }
        ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum", None) => bound(number, keyword, rule),
        ("multipleOf", _) => rule.as_f64().filter(|step| *step > 0.0).map_or(Ok(false), |step| {
            let times = number / step;
            holds((times - times.round()).abs() < 1e-6, || format!("it is not a multiple of {step}"))
        }),
        _ => Ok(true),
    }
}

fn bound(measure: f64, keyword: &str, rule: &Json) -> Outcome {
    let Some(limit) = rule.as_f64() else { return Ok(false) };
    let within = match keyword {
        "exclusiveMinimum" => measure > limit,
        "exclusiveMaximum" => measure < limit,
        _ if keyword.starts_with("min") => measure >= limit,
        _ => measure <= limit,
    };
    holds(within, || format!("`{keyword}` is {limit}"))
}
