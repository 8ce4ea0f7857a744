use serde_json::{Value, json};
use toolvet_core::engine::baseline::Baseline;
use toolvet_core::engine::run::Run;
use toolvet_core::{Linter, Severity};

use crate::*;

fn two_bare_params() -> Value {
    tool_with(json!({ "type": "object", "properties": { "a": { "type": "string" }, "b": { "type": "string" } } }))
}

#[test]
fn a_misspelling_gets_the_nearest_right_one() {
    for (config, meant) in [
        (json!({ "rules": { "tool-budgte": "off" } }), "tool-budget"),
        (json!({ "select": ["enum_in_prose"] }), "enum-in-prose"),
        (json!({ "rules": { "description-short": { "min-char": 3 } } }), "min-chars"),
        (json!({ "rules": { "name-format": "eror" } }), "error"),
        (json!({ "targets": ["gemeni"] }), "gemini"),
    ] {
        let error = Linter::new(&serde_json::from_value(config).unwrap()).err().unwrap().to_string();
        assert!(error.ends_with(&format!("did you mean `{meant}`?")), "{error}");
    }
}

#[test]
fn severities_options_and_strict_apply() {
    let run = |config| linter(config).check(&read(two_bare_params()));
    assert!(run(json!({})).summary.ok && !run(json!({ "strict": true })).summary.ok);
    assert_eq!(run(json!({ "rules": { "param-description-missing": "error" } })).findings[0].severity, Severity::Error);
    let report =
        run(json!({ "rules": { "param-description-missing": "off", "description-short": { "min-chars": 80 } } }));
    assert_eq!(places(&report), ["description-short /description"]);
}

#[test]
fn an_ignore_covers_only_its_own_places() {
    let run = |ignores| linter(json!({ "ignores": ignores })).check(&read(two_bare_params()));
    assert!(run(json!([{ "tool": "get_*" }])).findings.is_empty());
    assert!(run(json!([{ "pointer": "/inputSchema/properties" }])).findings.is_empty());
    let partly = run(json!([{ "pointer": "/inputSchema/properties/a" }]));
    assert_eq!(places(&partly), ["param-description-missing /inputSchema/properties/b"]);
    assert_eq!(run(json!([{ "rules": ["name-format"] }])).notes, ["entry 1 of [[ignores]] matched nothing"]);
}

#[test]
fn custom_rules_are_data() {
    let rules = json!([
        { "id": "prefix", "field": "name", "matches": "^acme_" },
        { "id": "titled", "field": "annotations.title", "present": true },
        { "id": "long-names", "each": "parameter", "field": "name", "min-length": 2 },
        { "id": "passes", "field": "inputSchema.type", "one-of": ["object"] },
    ]);
    let report = linter(json!({ "custom-rules": rules, "ignore": ["param-description-missing"] }))
        .check(&read(two_bare_params()));
    assert_eq!(
        places(&report),
        [
            "prefix /name",
            "titled /annotations/title",
            "long-names /inputSchema/properties/a",
            "long-names /inputSchema/properties/b"
        ]
    );
}

#[test]
fn a_version_1_baseline_accepts_old_places_and_no_new_one() {
    let entry = |name: &str| json!({ "catalog": "tools", "tool": "get_weather", "rule": "param-description-missing", "place": format!("/inputSchema/properties/{name}") });
    let baseline =
        Baseline::parse("b", &json!({ "version": 1, "findings": [entry("a"), entry("b")] }).to_string()).unwrap();
    let run = |properties: Value| {
        let catalogs = read(yaml(&tool_with(json!({ "type": "object", "properties": properties })), ""));
        Run { baseline: Some(&baseline), ..Run::new(&linter(json!({})), &catalogs) }.report().unwrap()
    };
    assert_eq!(run(json!({ "b": { "type": "string" }, "a": { "type": "string" } })).summary.baselined, 1);
    assert_eq!(
        places(&run(json!({ "a": { "type": "string" }, "b": { "type": "string" }, "c": { "type": "string" } }))),
        ["param-description-missing /inputSchema/properties/c"]
    );
    assert!(run(json!({ "a": { "type": "string" } })).notes[0].ends_with("get_weather /inputSchema/properties/b"));
}
