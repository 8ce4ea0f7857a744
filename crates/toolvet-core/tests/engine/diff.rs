use serde_json::{Value, json};
use toolvet_core::catalog::snapshot::snapshot;
use toolvet_core::diff::{Diff, DiffOptions, diff};
use toolvet_core::schema::compare::Impact;
use toolvet_core::{Builtin, Catalog};

use crate::*;

pub(crate) fn compared(old: impl ToString, new: impl ToString) -> Diff {
    diff(
        &linter(json!({})),
        &read(old),
        &read(new),
        &DiffOptions { accepted: &[], embedder: &Builtin, tokenizer: None, fail_on: &[] },
    )
    .unwrap()
}

fn impacts(old: impl ToString, new: impl ToString) -> Vec<Impact> {
    compared(old, new).changes.iter().map(|change| change.impact).collect()
}

#[test]
fn narrowing_breaks_and_the_reverse_is_harmless() {
    let object = |properties: Value, required: Value| json!({ "type": "object", "properties": properties, "required": required });
    for (wide, narrow) in [
        (json!({ "type": "number" }), json!({ "type": "integer" })),
        (json!({ "anyOf": [{ "type": "string" }, { "type": "null" }] }), json!({ "type": "string" })),
        (json!({ "type": "string" }), json!({ "type": "string", "enum": ["a"] })),
        (json!({ "enum": ["a", "b"] }), json!({ "enum": ["a"] })),
        (
            json!({ "anyOf": [{ "type": "string" }, { "type": "integer" }] }),
            json!({ "anyOf": [{ "type": "string", "enum": ["a"] }, { "type": "integer" }] }),
        ),
        (
            json!({ "anyOf": [{ "enum": ["a", "b"] }, { "type": "integer" }] }),
            json!({ "anyOf": [{ "enum": ["a"] }, { "type": "integer" }] }),
        ),
        (
            json!({ "anyOf": [object(json!({ "a": {} }), json!(["a"])), object(json!({ "b": {} }), json!(["b"]))] }),
            json!({ "anyOf": [object(json!({ "a": {}, "b": {} }), json!(["a"]))] }),
        ),
        (json!({ "minimum": 0 }), json!({ "exclusiveMinimum": 0 })),
        (json!({ "maximum": 9 }), json!({ "maximum": 5 })),
        (json!({ "items": {} }), json!({ "items": { "minLength": 1 } })),
        (json!({}), json!({ "pattern": "^a" })),
        (json!({}), json!({ "additionalProperties": false })),
        (object(json!({ "a": {} }), json!([])), object(json!({ "a": {} }), json!(["a"]))),
        (object(json!({ "a": {} }), json!([])), object(json!({}), json!([]))),
    ] {
        assert_eq!(
            impacts(tool_taking(wide.clone()), tool_taking(narrow.clone())),
            [Impact::Breaking],
            "{wide} to {narrow}"
        );
        assert_eq!(
            impacts(tool_taking(narrow.clone()), tool_taking(wide.clone())),
            [Impact::Harmless],
            "{narrow} to {wide}"
        );
    }
}

#[test]
fn moving_a_schema_into_defs_is_no_change() {
    let city = json!({ "type": "string", "description": "A city." });
    let moved = json!({ "type": "object", "$defs": { "c": city }, "properties": { "p": { "$ref": "#/$defs/c" } }, "required": ["p"] });
    assert_eq!(impacts(tool_taking(city), tool_with(moved)), []);
    assert_eq!(
        impacts(
            tool_taking(json!({ "type": "integer", "exclusiveMinimum": 0 })),
            tool_taking(json!({ "type": "integer", "minimum": 1 }))
        ),
        []
    );
}

#[test]
fn a_new_twin_is_worth_review_and_a_lost_tool_breaks() {
    let (one, mut twin) = (tool_taking(json!({})), tool_taking(json!({})));
    twin["name"] = "get_weather_v2".into();
    assert_eq!(impacts(json!([one]), json!([one, twin])), [Impact::Review, Impact::Harmless]);
    assert_eq!(impacts(json!([one, twin]), json!([one])), [Impact::Breaking]);
}

#[test]
fn a_snapshot_is_sorted_and_version_1_opens() {
    let dump = |text: &str| snapshot(&read(text));
    let stored = dump(r#"[{"inputSchema": {"type": "object"}, "name": "b"}, {"name": "a"}]"#);
    assert_eq!(
        stored.replace([' ', '\n'], ""),
        r#"{"toolvet_snapshot":1,"tools":[{"name":"a"},{"name":"b","inputSchema":{"type":"object"}}]}"#
    );
    assert_eq!(dump(&stored), stored);
    let from_a_later_release = Catalog::read("s", stored.replace(": 1", ": 3"));
    assert!(from_a_later_release.unwrap_err().to_string().contains("up to version 2, not 3"));
}

#[test]
fn an_edit_to_one_variant_is_not_hidden_by_another() {
    let union = |sms: Value| {
        let variant = |kind: &str, mut properties: Value| {
            properties["kind"] = json!({ "const": kind });
            json!({ "type": "object", "properties": properties })
        };
        tool_taking(
            json!({ "oneOf": [variant("mail", json!({ "subject": { "default": "a" } })), variant("sms", sms)] }),
        )
    };
    let messages = |sms: Value| {
        let changes = compared(union(json!({ "subject": { "default": "b" } })), union(sms)).changes;
        changes.into_iter().map(|change| change.message).collect::<Vec<_>>()
    };
    assert!(messages(json!({})).contains(&"the parameter `p(sms).subject` was removed".into()));
    assert_eq!(messages(json!({ "subject": { "default": "c" } })).len(), 1);
}

#[test]
fn a_shorter_repetition_in_a_pattern_breaks() {
    let matching = |pattern: &str| tool_taking(json!({ "type": "string", "pattern": pattern }));
    assert_eq!(impacts(matching("^[a-z]{1,64}$"), matching("^[a-z]{1,32}$")), [Impact::Breaking]);
}

#[test]
fn a_long_integer_keeps_its_last_digit() {
    let with = |id: u64| tool_taking(json!({ "enum": [id] }));
    assert!(impacts(with(1_460_323_737_035_677_698), with(1_460_323_737_035_677_699)).contains(&Impact::Breaking));
}

#[test]
fn a_snapshot_keeps_each_tools_dialect() {
    let gemini = json!({ "functionDeclarations": [{ "name": "count_a", "description": DESCRIPTION }] });
    let mcp =
        json!({ "name": "delete_b", "description": "Deletes one b for good.", "inputSchema": { "type": "object" } });
    let catalogs = [read(gemini), read(mcp)].concat();
    let live = places(&linter(json!({})).check(&catalogs));
    assert!(live.iter().any(|place| place.starts_with("consequential-hint-missing")));
    assert_eq!(places(&check(snapshot(&catalogs))), live);
}
