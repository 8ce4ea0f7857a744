//! Hostile input ends, and past a limit it is refused by name. How fast is for the benchmarks.

use serde_json::{Map, json};
use toolvet_core::{Catalog, limits};

use crate::*;

#[test]
fn each_limit_is_refused_by_name() {
    let laughs: String = (0..40).map(|n| format!("a{}: &a{} [*a{n}, *a{n}]\n", n + 1, n + 1)).collect();
    for (name, text, cause) in [
        ("t.json", "[".repeat(100_000), "depth of nesting"),
        ("t.yaml", "- ".repeat(100_000), "depth of nesting"),
        (
            "t.json",
            json!({ "name": "a", "description": "x".repeat(limits::STRING_BYTES + 1) }).to_string(),
            "length of this string",
        ),
        ("t.json", format!("[{}]", "0,".repeat(limits::LIST_ITEMS + 1)), "items in this list"),
        ("t.json", format!("{{{}}}", "\"a\":0,".repeat(limits::OBJECT_KEYS + 1)), "keys in this object"),
        ("t.json", json!({ "k".repeat(limits::PATH_BYTES + 1): 0 }).to_string(), "keys leading here"),
        ("t.yaml", format!("a0: &a0 x\n{laughs}"), "YAML aliases"),
    ] {
        let error = Catalog::read(name, text).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("past the limit of"), "{error}");
    }
}

#[test]
fn a_wide_object_is_searched_rightly_before_and_after_a_fix() {
    let names: Vec<String> = (0..500).map(|n| format!("p{}", n * 7 % 500)).collect();
    let mut properties: Map<_, _> = names.iter().map(|name| (name.clone(), json!({ "const": 1 }))).collect();
    properties.insert("bare".into(), json!({}));
    let text =
        tool_with(json!({ "type": "object", "properties": properties, "required": names, "default": { "p3": 1 } }));
    let fixed = fixed_text(&linter(json!({})), text, options(true, false));
    assert_eq!(fixed.matches("integer").count(), 500);
    assert_eq!(
        places(&check(&fixed)),
        ["param-description-missing /inputSchema/properties/bare", "default-invalid /inputSchema/default"]
    );
}

#[test]
fn reference_cycles_doubling_chains_and_costly_patterns_end() {
    let chain = |shape: fn(serde_json::Value) -> serde_json::Value| {
        let link = |n: usize| {
            (
                format!("d{n}"),
                if n == 60 {
                    json!({ "type": "string" })
                } else {
                    shape(json!({ "$ref": format!("#/$defs/d{}", n + 1) }))
                },
            )
        };
        json!({ "type": "object", "$defs": (0..=60).map(link).collect::<Map<_, _>>(), "properties": { "p": { "$ref": "#/$defs/d0", "default": 1 } }, "required": ["p"] })
    };
    let every_target = linter(json!({ "targets": toolvet_core::targets::ids().collect::<Vec<_>>() }));
    for schema in [
        chain(|next| json!({ "anyOf": [next, next] })),
        chain(|next| json!({ "type": "object", "properties": { "a": next, "b": next }, "required": ["a", "b"] })),
        json!({ "type": "object", "properties": { "p": { "allOf": [{ "$ref": "#/properties/p" }], "default": 1 } } }),
        json!({ "type": "object", "properties": { "p": { "pattern": "^(a+)+$", "default": "a".repeat(200) + "!" }, "q": { "pattern": "(".repeat(5000) } } }),
    ] {
        let text = tool_with(schema).to_string();
        assert!(!every_target.check(&read(&text)).summary.ok);
        assert!(fixed_text(&linter(json!({ "targets": ["gemini"] })), &text, options(true, true)).len() < 4 << 20);
    }
}
