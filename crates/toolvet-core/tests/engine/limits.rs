//! Hostile input ends, and past a limit it is refused by name. How fast is for the benchmarks.

use serde_json::{Map, json};
use toolvet_core::Catalog;
use toolvet_core::syntax::limits;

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
        [
            "param-description-missing /inputSchema/properties/bare",
            "default-invalid /inputSchema/default",
            "param-type-missing /inputSchema/properties/bare"
        ]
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
    let every_target = linter(json!({ "targets": toolvet_core::profiles::ids().collect::<Vec<_>>() }));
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

#[test]
fn what_is_past_a_limit_of_one_check_is_not_blamed() {
    let is_blamed = |param, rule: &str| check(tool_taking(param)).findings.iter().any(|finding| finding.rule == rule);
    let padded =
        |bytes: usize| json!({ "default": 5, "description": format!("Defaults to 3.{}", " ab".repeat(bytes / 3)) });
    assert!(is_blamed(padded(1900), "default-mismatch") && !is_blamed(padded(2100), "default-mismatch"));
    let unmatched =
        |pattern: usize, text: usize| json!({ "pattern": "a".repeat(pattern), "default": "b".repeat(text) });
    assert!(is_blamed(unmatched(limits::PATTERN_BYTES, 1000), "default-invalid"));
    assert!(!is_blamed(unmatched(limits::PATTERN_BYTES + 1, 1), "default-invalid"));
    assert!(!is_blamed(unmatched(1, 1001), "default-invalid"));
    let unclosed = |groups: usize| json!({ "pattern": "(".repeat(groups) });
    assert!(is_blamed(unclosed(100), "schema-invalid") && !is_blamed(unclosed(101), "schema-invalid"));
    let last_is_wrong = |items: usize| {
        let values: Vec<_> = std::iter::repeat_n(json!(1), items).chain([json!("a")]).collect();
        json!({ "items": { "type": "integer" }, "default": values })
    };
    assert!(is_blamed(last_is_wrong(100), "default-invalid"));
    assert!(!is_blamed(last_is_wrong(limits::VALIDATION_STEPS), "default-invalid"));
}

#[test]
fn the_end_of_a_long_description_is_neither_scored_nor_compared() {
    let tool = |name: &str, gap: usize, ending: &str| json!({ "name": name, "description": format!("{DESCRIPTION}{}{ending}", " ".repeat(gap)) });
    let ending = "Returns the forecast with wind, rain and sunshine for each hour.";
    let score = |gap, ending| check(json!({ "tools": [tool("get_forecast", gap, ending)] })).summary.score;
    assert!(score(5000, ending) > score(5000, "-") && score(6000, ending) == score(6000, "-"));
    let similarity =
        |gap| check(json!({ "tools": [tool("get_city", gap, ending), tool("city_get", 0, "")] })).pairs[0].similarity;
    assert!(similarity(8000) < 1.0 && similarity(8192) == 1.0);
}
