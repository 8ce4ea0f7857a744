//! Seeded property tests over generated catalogs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};
use toolvet_core::profiles::convert::convert;

use crate::fixes::{assert_promises, assert_same_arguments};
use crate::*;

fn pick(values: Value) -> impl Strategy<Value = Value> {
    proptest::sample::select(values.as_array().unwrap().clone())
}

fn object(schema: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let properties = proptest::collection::btree_map("[abc]", (schema, any::<bool>()), 0..4);
    (properties, pick(json!([null, null, false, true]))).prop_map(|(properties, additional)| {
        let required: Vec<_> = properties.iter().filter(|(_, (_, required))| *required).map(|(name, _)| name.clone()).collect();
        let mut object = json!({ "type": "object", "properties": properties.into_iter().map(|(name, (schema, _))| (name, schema)).collect::<Map<_, _>>() });
        if !required.is_empty() {
            object["required"] = required.into();
        }
        if !additional.is_null() {
            object["additionalProperties"] = additional;
        }
        object
    })
}

fn schema() -> impl Strategy<Value = Value> {
    let leaf = pick(json!([
        {}, { "type": "string" }, { "type": "array" }, { "type": "object" }, { "enum": ["a", "b"] }, { "enum": [1, 3] }, { "const": "a" },
        { "type": "string", "description": "One of: a, b.", "default": "a" }, { "type": "integer", "exclusiveMinimum": 0, "maximum": 5 },
        { "type": ["string", "null"], "description": "Optional 😀 text", "format": "uri" }, { "type": ["string", "integer"] },
        { "default": 3, "description": "Required." }, { "type": "integer", "default": "x" }, { "$ref": "#/$defs/shared" },
        { "$ref": "#/$defs/shared", "description": "Shared." }, { "type": "string", "pattern": "^(?=a)", "minLength": 1 },
    ]));
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            object(inner.clone()),
            inner.clone().prop_map(|items| json!({ "type": "array", "items": items })),
            (inner.clone(), inner.clone(), "anyOf|oneOf|allOf").prop_map(|(a, b, union)| json!({ union: [a, b] })),
            inner.prop_map(|some| json!({ "anyOf": [some, { "type": "null" }], "default": null })),
        ]
    })
}

fn catalog() -> impl Strategy<Value = Value> {
    let description = pick(json!([
        "",
        "lists them",
        "Deletes one order for good; see getOrder.",
        "Returns the orders of one \"customer\".",
        "获取订单"
    ]));
    let tools = proptest::collection::btree_map(
        "(getOrder|list-orders|delete_order|orders|shop\\.findItem|sendMail)",
        (description, object(schema())),
        1..5,
    );
    let tool = |(name, (description, mut schema)): (String, (Value, Value))| {
        schema["$defs"] = json!({ "shared": { "type": "string", "enum": ["a", "zzz"] } });
        json!({ "name": name, "description": description, "inputSchema": schema })
    };
    tools.prop_map(move |tools| tools.into_iter().map(tool).collect())
}

fn layouts(catalog: &Value) -> [String; 4] {
    let pretty = serde_json::to_string_pretty(catalog).unwrap();
    let lines = catalog.as_array().unwrap().iter().map(|tool| format!("{tool}\n")).collect();
    [catalog.to_string(), pretty.replace('\n', " // note\r\n"), lines, yaml(catalog, "")]
}

/// All that a report says, less its places in the text and what only MCP can express.
fn essence(text: &str) -> Vec<String> {
    // Of two tools with one description, the later is blamed.
    let report =
        linter(json!({ "ignore": ["consequential-hint-missing", "description-copied", "widely-rejected", "search-misses"], "pairs": { "top": 100 } }))
            .check(&read(text));
    let findings =
        report.findings.iter().map(|finding| format!("{:?} {} {}", finding.tool, finding.rule, finding.message));
    let pairs = report.pairs.iter().map(|pair| {
        format!(
            "{:?} {} {} {}",
            [(&pair.a).min(&pair.b), (&pair.a).max(&pair.b)],
            pair.similarity,
            pair.risk,
            pair.hint
        )
    });
    let mut lines: Vec<String> = findings.chain(pairs).collect();
    lines.sort();
    lines
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn dialect_order_and_layout_change_no_finding(catalog in catalog()) {
        let reversed: Value = catalog.as_array().unwrap().iter().rev().cloned().collect();
        let forms = ["openai", "openai-responses", "anthropic", "gemini", "bedrock"].map(|form| convert(&read(&catalog), form.parse().unwrap()).document.pretty());
        for text in layouts(&reversed).into_iter().chain(forms) {
            prop_assert_eq!(essence(&text), essence(&catalog.to_string()), "{}", text);
        }
    }

    #[test]
    fn fixes_keep_their_promises(catalog in catalog(), layout in 0..4_usize, targets in pick(json!([[], [], ["gemini"], ["openai"], ["openai-strict"], ["anthropic-strict"]]))) {
        let (linter, text) = (linter(json!({ "targets": targets })), &layouts(&catalog)[layout]);
        assert_promises(&linter, text, options(false, false)).iter().for_each(|(old, new)| assert_same_arguments(old, new));
        assert_promises(&linter, text, options(true, true));
    }

    #[test]
    fn defaults_are_judged_as_another_validator_judges_them(mut schema in schema(), default in pick(json!([true, 0, 3, 2.5, "", "a", [], ["a"], [1], {}, { "a": "a" }, { "b": 1, "d": 2 }]))) {
        let defs = json!({ "shared": { "type": "string", "enum": ["a", "zzz"] } });
        schema["default"] = default.clone();
        let valid = jsonschema::is_valid(&json!({ "$defs": defs, "allOf": [schema] }), &default);
        let is_decidable = !schema.to_string().contains("(?=");
        let report = check(tool_with(json!({ "type": "object", "$defs": defs, "properties": { "p": schema } })));
        let blamed = places(&report).contains(&"default-invalid /inputSchema/properties/p/default".into());
        prop_assert!(blamed != valid || !(is_decidable || blamed), "blamed: {}", blamed);
    }
}
