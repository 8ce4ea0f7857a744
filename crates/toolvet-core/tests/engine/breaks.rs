//! `diff` on mutated schemas, held to another validator.

use std::collections::BTreeMap;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Map, Value, json};
use toolvet_core::schema::compare::Impact;

use crate::diff::compared;
use crate::*;

const NAMES: [&str; 3] = ["a", "b", "c"];

struct Dice(TestRng);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    fn pick(&mut self, values: Value) -> Value {
        values[self.below(values.as_array().unwrap().len())].clone()
    }

    fn leaf(&mut self) -> Value {
        self.pick(json!([
            {}, { "type": "string" }, { "type": "integer" }, { "type": "number" }, { "type": "boolean" }, { "type": "null" },
            { "type": ["string", "null"] }, { "enum": ["a", "b"] }, { "enum": ["a", 1, null] }, { "const": "a" }, { "const": 1 },
            { "type": "string", "minLength": 1 }, { "maxLength": 1 }, { "type": "string", "pattern": "^a" }, { "pattern": "b$" },
            { "type": "integer", "minimum": 1 }, { "exclusiveMinimum": 0, "maximum": 3 }, { "type": "number", "multipleOf": 2 },
            { "type": "array", "minItems": 1 }, { "maxItems": 1 }, { "uniqueItems": true }, { "type": "object" },
            { "$ref": "#/$defs/leaf" }, { "$ref": "#/$defs/leaf", "maxLength": 1 }, { "$ref": "#/$defs/leaf", "type": "string" },
        ]))
    }

    /// An open object declares every name. Otherwise `diff` would take it that no caller sends the others.
    fn object(&mut self, depth: usize) -> Value {
        let others = self.pick(json!([null, null, false, { "type": "string" }]));
        let mut properties = Map::new();
        for name in NAMES {
            if others.is_null() || self.below(3) > 0 {
                properties.insert(name.into(), if self.below(3) == 0 { json!({}) } else { self.schema(depth) });
            }
        }
        let required: Vec<_> = properties.keys().filter(|_| self.below(4) == 0).cloned().collect();
        let mut object = json!({ "type": "object", "properties": properties, "required": required });
        if !others.is_null() {
            object["additionalProperties"] = others;
        }
        object
    }

    fn schema(&mut self, depth: usize) -> Value {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf() };
        match self.below(14) {
            0 | 1 => self.object(depth),
            2 => json!({ "type": "array", "items": self.schema(depth) }),
            3 => {
                json!({ "prefixItems": [self.schema(depth), self.leaf()], "items": self.pick(json!([true, false, { "type": "string" }])) })
            }
            4 | 5 => json!({ "anyOf": [self.schema(depth), self.schema(depth), self.leaf()] }),
            6 => json!({ "oneOf": [self.schema(depth), self.schema(depth)] }),
            7 => json!({ "allOf": [self.schema(depth), self.leaf()] }),
            8 => json!({ "not": self.leaf() }),
            9 => json!({ "if": self.leaf(), "then": self.leaf(), "else": self.leaf() }),
            10 => json!({ "type": "object", "additionalProperties": self.schema(depth) }),
            _ => self.leaf(),
        }
    }

    fn input(&mut self) -> Value {
        let mut input = self.object(2);
        match self.below(8) {
            0 => input["anyOf"] = json!([{ "required": ["a"] }, { "required": ["b"] }]),
            1 => input["oneOf"] = json!([self.object(0), self.object(0)]),
            2 => input["allOf"] = json!([self.object(1)]),
            3 => input["dependentRequired"] = json!({ "a": ["b"] }),
            _ => {}
        }
        input["$defs"] = json!({ "leaf": self.pick(json!([{ "type": "string" }, { "enum": ["a", "ab", 1] }, {}])) });
        input
    }

    /// Edits one schema within, as an author might.
    fn mutate(&mut self, input: &Value) -> Value {
        let mut places = Vec::new();
        schemas_within(input, String::new(), &mut places);
        let at = &places[self.below(places.len())];
        let mut mutated = input.clone();
        let schema = mutated.pointer_mut(at).unwrap();
        let keywords = schema.as_object_mut().unwrap();
        let lists = ["anyOf", "oneOf", "allOf", "enum", "prefixItems", "required"];
        let list = keywords
            .iter_mut()
            .find(|(key, _)| lists.contains(&key.as_str()))
            .and_then(|(_, list)| list.as_array_mut());
        match (self.below(7), list.filter(|list| list.len() > 1)) {
            (0, Some(list)) => list.reverse(),
            (1, Some(list)) => _ = list.remove(self.below(list.len())),
            (2, _) => _ = keywords.insert("required".into(), self.pick(json!([[], ["a"], ["b", "c"]]))),
            (3, _) => keywords.retain(|key, _| {
                ["$defs", "properties", "additionalProperties"].contains(&key.as_str()) || self.below(2) == 0
            }),
            _ if at.is_empty() || at.starts_with("/$defs") => keywords.extend(
                self.pick(json!([{ "additionalProperties": false }, { "maxProperties": 1 }, { "minLength": 2 }]))
                    .as_object()
                    .unwrap()
                    .clone(),
            ),
            (4, _) => keywords.extend(self.leaf().as_object().unwrap().clone()),
            (5, _) => *schema = json!({ "anyOf": [self.leaf(), schema.clone()] }),
            _ => *schema = self.schema(1),
        }
        mutated
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 4 } else { 6 }) {
            4 => (0..self.below(4)).map(|_| self.value(depth - 1)).collect(),
            5 => self.call(depth - 1),
            _ => self.pick(json!([null, true, -1, 0, 1, 2, 4, 0.5, "", "a", "b", "ab", "ba", [], {}])),
        }
    }

    fn call(&mut self, depth: usize) -> Value {
        let names: Vec<_> = NAMES.into_iter().filter(|_| self.below(2) == 0).collect();
        Value::Object(names.into_iter().map(|name| (name.into(), self.value(depth))).collect())
    }
}

fn schemas_within(schema: &Value, at: String, found: &mut Vec<String>) {
    let Some(keywords) = schema.as_object() else { return };
    for (keyword, rule) in keywords {
        let parts: Vec<(String, &Value)> = match (keyword.as_str(), rule) {
            ("properties" | "$defs", Value::Object(parts)) => {
                parts.iter().map(|(name, part)| (format!("/{name}"), part)).collect()
            }
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(parts)) => {
                parts.iter().enumerate().map(|(index, part)| (format!("/{index}"), part)).collect()
            }
            ("items" | "additionalProperties" | "not" | "if" | "then" | "else", _) => vec![(String::new(), rule)],
            _ => continue,
        };
        for (step, part) in parts {
            schemas_within(part, format!("{at}/{keyword}{step}"), found);
        }
    }
    found.push(at);
}

#[test]
fn no_break_is_missed_and_each_example_is_true() {
    let mut dice = Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]));
    let calls: Vec<Value> = (0..1500).map(|_| dice.call(2)).collect();
    // By whether a sampled call is lost, and by the verdict.
    let mut tally: BTreeMap<(bool, Impact), usize> = BTreeMap::new();
    for _ in 0..1500 {
        let old = dice.input();
        let new = dice.mutate(&old);
        let [was, is] = [&old, &new].map(|schema| jsonschema::validator_for(schema).unwrap());
        let is_lost = |call: &&Value| was.is_valid(call) && !is.is_valid(call);
        let changes = compared(tool_with(old.clone()), tool_with(new.clone())).changes;
        for example in changes.iter().filter_map(|change| change.example.as_ref()) {
            assert!(is_lost(&example), "{example} is not lost\nfrom {old}\nto   {new}");
        }
        let verdict = changes.iter().map(|change| change.impact).min().unwrap_or(Impact::Harmless);
        let lost = calls.iter().find(is_lost);
        if let Some(call) = lost {
            assert_eq!(verdict, Impact::Breaking, "{call} is lost\nfrom {old}\nto   {new}");
        }
        *tally.entry((lost.is_some(), verdict)).or_default() += 1;
    }
    println!("{tally:?}");
    assert!(tally[&(true, Impact::Breaking)] > 300 && tally[&(false, Impact::Harmless)] > 300);
}

#[test]
fn safe_fixes_are_never_breaking() {
    let mut changed = 0;
    for targets in [json!([]), json!(["gemini"]), json!(["openai-strict", "anthropic-strict", "bedrock"])] {
        let linter = linter(json!({ "targets": targets }));
        for text in corpus_with(&["catalogs", "wild"]) {
            let fixed = fixed_text(&linter, &text, options(false, false));
            if fixed != text {
                changed += 1;
                let changes = compared(&text, &fixed).changes;
                let broken: Vec<_> = changes.iter().filter(|change| change.impact == Impact::Breaking).collect();
                assert!(broken.is_empty(), "for {targets}: {broken:?}");
            }
        }
    }
    assert!(changed > 0);
}
