//! Checks a default or an example against its schema. It may answer "unknown", so it never blames on a guess,
//! and its work is bounded whatever the schema does.

use super::{Resolver, Types, pattern};
use crate::json::Json;
use crate::limits;
use crate::text::phrase::{code, code_list};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Verdict {
    Valid,
    Unknown,
    Invalid(String),
}

pub(crate) fn validate<'a>(value: &Json, schema: &'a Json, resolver: &Resolver<'a>) -> Verdict {
    let mut validator = Validator { resolver, steps: 0, depth: 0 };
    match validator.check(value, schema) {
        Ok(true) => Verdict::Valid,
        Ok(false) => Verdict::Unknown,
        Err(cause) => Verdict::Invalid(cause),
    }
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

impl<'a> Validator<'a, '_> {
    fn check(&mut self, value: &Json, schema: &'a Json) -> Outcome {
        self.steps += 1 + schema.list("enum").len() / 16;
        if self.steps > limits::VALIDATION_STEPS || self.depth > limits::NESTING {
            return Ok(false);
        }
        if let Some(allows) = schema.as_bool() {
            return holds(allows, || "no value is allowed there".into());
        }
        if value.is_null() && schema.get("nullable").and_then(Json::as_bool) == Some(true) {
            return Ok(true);
        }
        self.depth += 1;
        let outcome = all(schema.entries().map(|(keyword, rule)| self.keyword(value, schema, keyword, rule)));
        self.depth -= 1;
        outcome
    }

    fn keyword(&mut self, value: &Json, schema: &'a Json, keyword: &str, rule: &'a Json) -> Outcome {
        match keyword {
            "const" => holds(value == rule, || format!("it must be {}", code(rule.to_string()))),
            _ if rule.is_null() => Ok(true),
            "type" => {
                let types = Types::declared(schema);
                let cause = || format!("it is {}, and the type is {}", value.describe(), code_list(types.names(), 7));
                if types.is_empty() { Ok(false) } else { holds(types.has(Types::of(value)), cause) }
            }
            "enum" if !rule.items().is_empty() => holds(rule.items().contains(value), || {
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
        let (mut valid, mut unknown, mut cause) = (0, 0, None);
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
        self.steps += value.members().len() * rule.members().len().max(rule.items().len()) / 64;
        match keyword {
            _ if self.steps > limits::VALIDATION_STEPS => Ok(false),
            "properties" => {
                all(value.entries().filter_map(|(key, part)| Some(within(key, self.check(part, rule.get(key)?)))))
            }
            "required" => all(super::required(schema)
                .map(|name| holds(value.get(name).is_some(), || format!("it lacks the required {}", code(name))))),
            "additionalProperties" if schema.has("patternProperties") => Ok(false),
            "additionalProperties" => {
                let extra = value
                    .entries()
                    .filter(|(key, _)| schema.get("properties").is_none_or(|known| known.get(key).is_none()));
                all(extra.map(|(key, part)| match rule.as_bool() {
                    Some(allows) => holds(allows, || format!("{} is not a known property", code(key))),
                    None => within(key, self.check(part, rule)),
                }))
            }
            "propertyNames" => all(value.entries().map(|(key, _)| within(key, self.check(&key.into(), rule)))),
            "minProperties" | "maxProperties" => bound(value.members().len() as f64, keyword, rule),
            "patternProperties"
            | "dependencies"
            | "dependentRequired"
            | "dependentSchemas"
            | "unevaluatedProperties" => Ok(false),
            _ => Ok(true),
        }
    }

    fn of_array(&mut self, items: &[Json], schema: &'a Json, keyword: &str, rule: &'a Json) -> Outcome {
        match keyword {
            "items" | "prefixItems" if rule.is_array() => {
                all(items.iter().zip(rule.items()).map(|(item, rule)| self.check(item, rule)))
            }
            "items" => {
                let rest = items.iter().skip(schema.list("prefixItems").len());
                all(rest.map(|item| self.check(item, rule))).map_err(|cause| format!("in an item, {cause}"))
            }
            "minItems" | "maxItems" => bound(items.len() as f64, keyword, rule),
            "uniqueItems" if rule.as_bool() == Some(true) && items.len() <= 200 => {
                holds(items.iter().enumerate().all(|(index, item)| !items[..index].contains(item)), || {
                    "an item repeats".into()
                })
            }
            "uniqueItems" => Ok(rule.as_bool() == Some(false)),
            "contains" | "additionalItems" | "unevaluatedItems" => Ok(false),
            _ => Ok(true),
        }
    }

    fn of_string(&mut self, text: &str, keyword: &str, rule: &Json) -> Outcome {
        match (keyword, rule.as_str()) {
            ("minLength" | "maxLength", _) => bound(text.chars().count() as f64, keyword, rule),
            ("pattern", Some(pattern)) => {
                self.steps += 100;
                let cause = || format!("it does not match {}", code(pattern));
                pattern::matches(pattern, text).map_or(Ok(false), |matches| holds(matches, cause))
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
