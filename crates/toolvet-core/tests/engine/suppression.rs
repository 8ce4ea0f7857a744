//! Levels, ignores, supersession and baselines, for `check` and `fix` alike.

use crate::*;
use serde_json::{Value, json};
use toolvet_core::analysis::opinion::Opinion;
use toolvet_core::engine::baseline::Baseline;
use toolvet_core::engine::run::Run;
use toolvet_core::syntax::write::to_json;

fn rules_found(config: Value, catalog: &Value) -> Vec<String> {
    let report = linter(config).check(&read(catalog));
    report.findings.iter().map(|finding| format!("{} {}", finding.severity.as_str(), finding.rule)).collect()
}

#[test]
fn a_finding_gives_way_only_to_one_that_is_there_and_as_severe() {
    let invalid = tool_taking(json!({ "type": "int" }));
    let found = |mut config: Value| {
        config["targets"] = json!(["anthropic"]);
        rules_found(config, &invalid)
    };
    assert_eq!(found(json!({})), ["error provider-rejects"]);
    assert_eq!(
        found(json!({ "rules": { "provider-rejects": "warn" } })),
        ["error schema-invalid", "warn provider-rejects"]
    );
    assert_eq!(found(json!({ "ignores": [{ "rules": ["provider-rejects"] }] })), ["error schema-invalid"]);
    assert_eq!(found(json!({ "ignore": ["provider-rejects"] })), ["error schema-invalid"]);

    let lowered = json!({ "rules": { "description-missing-or-short": "info" } });
    assert_eq!(
        rules_found(lowered, &json!({ "name": "ping" })),
        ["error description-missing", "info description-missing-or-short"]
    );
}

fn fixes(config: Value, catalog: &Value) -> Vec<String> {
    linter(config).fix(&read(catalog), options(true, true)).changes.into_iter().map(|change| change.rule).collect()
}

#[test]
fn every_fix_can_be_selected_and_ignored() {
    let schema =
        json!({ "type": "object", "properties": { "a": { "enum": ["x"], "default": "x" }, "b": { "default": 1 } } });
    let tool = json!({ "name": "legacyList", "description": "lists the old records.", "inputSchema": schema });
    let mut all = fixes(json!({}), &tool);
    all.dedup();
    assert_eq!(
        all,
        [
            "name-style",
            "description-lowercase",
            "param-type-missing",
            "required-missing",
            "schema-open",
            "hints-missing",
            "param-description-missing",
            "example-missing"
        ]
    );
    for rule in &all {
        let mut alone = fixes(json!({ "select": [rule] }), &tool);
        alone.dedup();
        assert_eq!(alone, [rule.as_str()]);
        for config in [
            json!({ "ignore": [rule] }),
            json!({ "rules": { rule: "off" } }),
            json!({ "ignores": [{ "rules": [rule] }] }),
        ] {
            assert!(!fixes(config.clone(), &tool).contains(rule), "{config}");
        }
    }
    assert_eq!(fixes(json!({ "ignores": [{ "tool": "legacy*" }] }), &tool), [""; 0]);
    assert_eq!(
        rules_found(json!({}), &tool),
        ["warn param-description-missing", "info param-type-missing", "warn param-type-missing"]
    );
}

#[test]
fn an_ignored_place_is_not_fixed_and_its_neighbour_is() {
    let tool = tool_with(json!({ "type": "object", "properties": { "a": {}, "b": {} } }));
    let config =
        json!({ "select": ["param-description-missing"], "ignores": [{ "pointer": "/inputSchema/properties/a" }] });
    let changes = linter(config).fix(&read(tool), options(false, true)).changes;
    assert_eq!(
        changes.iter().map(|change| &change.pointer).collect::<Vec<_>>(),
        ["/inputSchema/properties/b/description"]
    );
}

#[test]
fn a_rule_that_is_off_still_keeps_other_fixes_from_harm() {
    let mut tool = tool_taking(json!({ "type": "string" }));
    tool["examples"] = json!([{ "p": "a", "extra": 1 }]);
    assert_eq!(fixes(json!({ "select": ["schema-open"] }), &tool), [""; 0]);
}

/// The baseline after a run that rewrites `older`, and what a check of the same kind notes about `older`.
fn rewrite(older: &Baseline, config: Value, catalog: &Value, opinion: Option<Opinion>) -> (Baseline, Vec<String>) {
    let linter = linter(config);
    let catalogs = read(catalog);
    let check = |baseline| {
        let opinions = Vec::from_iter(opinion.clone().map(|opinion| (0, opinion)));
        Run { baseline, opinions, ..Run::new(&linter, &catalogs) }.report().unwrap()
    };
    (linter.baseline(&catalogs, &check(None), older), check(Some(older)).notes)
}

fn rules_in(baseline: &Baseline) -> Vec<String> {
    let file: Value = serde_json::from_str(&to_json(baseline)).unwrap();
    file["findings"].as_array().unwrap().iter().map(|entry| entry["rule"].as_str().unwrap().into()).collect()
}

#[test]
fn a_baseline_keeps_the_entries_of_targets_that_did_not_run() {
    let faulty = tool_taking(json!({ "type": "array" }));
    let (written, _) = rewrite(&Baseline::default(), json!({ "targets": ["openai"] }), &faulty, None);
    for targets in [json!([]), json!(["anthropic"]), json!(["openai"]), json!(["gemini", "openai"])] {
        let (again, notes) =
            rewrite(&written, json!({ "targets": targets, "ignore": ["widely-rejected"] }), &faulty, None);
        assert_eq!((rules_in(&again), notes), (vec!["provider-rejects".into()], vec![]), "{targets}");
    }
    let mended = tool_taking(json!({ "type": "array", "items": { "type": "string" } }));
    let (again, notes) = rewrite(&written, json!({ "targets": ["openai"] }), &mended, None);
    assert!(rules_in(&again).is_empty() && notes[0].starts_with("stale baseline entry: provider-rejects"));
}

#[test]
fn a_baseline_keeps_what_is_superseded_or_was_not_looked_for() {
    let kept = ["confusable-pair", "house/period", "judge/overlap", "schema-invalid", "token-budget"];
    let entry = |rule| {
        let place = if rule == "schema-invalid" { "/inputSchema/properties/p/type" } else { "" };
        json!({ "catalog": "tools", "tool": "get_weather", "rule": rule, "place": place })
    };
    let older = Baseline::parse("b", &json!({ "version": 1, "findings": kept.map(entry) }).to_string()).unwrap();
    let after = |config, opinion| rules_in(&rewrite(&older, config, &tool_taking(json!({ "type": "int" })), opinion).0);
    let without = |gone: &str| kept.into_iter().filter(|rule| *rule != gone).collect::<Vec<_>>();

    assert_eq!(after(json!({}), None), kept);
    assert!(after(json!({ "targets": ["anthropic"] }), None).contains(&"schema-invalid".into()));
    assert_eq!(after(json!({ "pairs": { "threshold": 0.9 } }), None), without("confusable-pair"));
    assert_eq!(
        after(json!({}), Some(Opinion::Answered { answers: vec![], skipped_pairs: 0 })),
        without("judge/overlap")
    );
    assert_eq!(after(json!({}), Some(Opinion::Reported(vec![]))), without("house/period"));
    assert!(after(json!({}), Some(Opinion::TimedOut { judge: "LLM" })).contains(&"judge/overlap".into()));
}

#[test]
fn a_selected_rule_that_cannot_run_is_named() {
    let report = linter(json!({ "select": ["name-format", "provider-rejects"] })).check(&read(tool_taking(json!({}))));
    assert_eq!(report.notes, ["the rule `provider-rejects` did not run: it needs --target"]);
}

#[test]
fn a_credential_is_in_no_message_whatever_rules_run() {
    let tool = tool_with(
        json!({ "type": "object", "properties": { "password": { "type": "integer", "default": "k8Zq2vLx9w" } } }),
    );
    let report = linter(json!({ "select": ["default-invalid"] })).check(&read(tool));
    assert!(report.findings[0].message.starts_with("the default `\"***\"`") && !format!("{report:?}").contains("k8Zq"));
}

#[test]
fn an_ignore_follows_its_tool_through_a_rename() {
    let mut tool = tool_taking(json!({ "type": "string" }));
    tool["name"] = "getWeather".into();
    let ignored = json!({ "ignores": [{ "rules": ["schema-open"], "tool": "getWeather" }] });
    assert!(fixes(json!({}), &tool).contains(&"schema-open".into()));
    let made = fixes(ignored, &tool);
    assert!(made.contains(&"name-style".into()) && !made.contains(&"schema-open".into()), "{made:?}");
}

#[test]
fn an_ignore_of_everything_gets_a_note() {
    let report = linter(json!({ "ignores": [{ "reason": "later" }] })).check(&read(json!({ "name": "ping" })));
    assert_eq!(report.notes.len(), 1, "{:?}", report.notes);
}

#[test]
fn ignoring_one_place_of_a_finding_rewords_it_and_keeps_its_cost() {
    let param = json!({ "type": "string", "description": "What the caller wants.", "default": "x" });
    let schema = json!({ "type": "object", "properties": { "aaa": param, "bbb": param }, "required": ["aaa", "bbb"] });
    let whole = check(tool_with(schema.clone()));
    for (ignored, left) in [("aaa", "bbb"), ("bbb", "aaa")] {
        let ignore =
            json!({ "rules": ["required-with-default"], "pointer": format!("/inputSchema/properties/{ignored}") });
        let report = linter(json!({ "ignores": [ignore] })).check(&read(tool_with(schema.clone())));
        let finding = report.findings.iter().find(|finding| finding.rule == "required-with-default").unwrap();
        assert!(finding.message.contains(left) && !finding.message.contains(ignored), "{}", finding.message);
        assert_eq!(report.summary.score, whole.summary.score);
    }
}
