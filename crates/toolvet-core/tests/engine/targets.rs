use serde_json::{Value, json};

use crate::*;

/// Each of the target's findings as "rule pointer", with the common words left out.
fn found(target: &str, catalog: impl ToString) -> Vec<String> {
    let report = linter(json!({ "targets": [target] })).check(&read(catalog));
    let own = report.findings.iter().filter(|finding| finding.targets == [target]);
    own.map(|finding| {
        format!(
            "{} {}",
            finding.rule.trim_start_matches("provider-"),
            finding.pointer.trim_start_matches("/inputSchema")
        )
    })
    .collect()
}

fn closed(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().unwrap().keys().cloned().collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

#[test]
fn each_construct_is_found_at_every_depth() {
    let text = |extra: Value| {
        let mut schema = extra;
        schema["type"] = "string".into();
        schema
    };
    let rows = [
        ("mcp", json!({ "type": "text" }), "rejects /type"),
        ("openai", json!({ "type": "array" }), "rejects "),
        ("openai", json!({ "type": "array", "items": [{}] }), "rejects /items"),
        ("openai", text(json!({ "pattern": "\\p{L}" })), "rejects /pattern"),
        ("openai", text(json!({ "pattern": "[\\w-.]" })), "rejects /pattern"),
        ("openai", text(json!({ "pattern": "(?<=a+)b" })), "rejects /pattern"),
        ("openai", text(json!({ "pattern": "(?!a)[\\w-]" })), "disputed /pattern"),
        ("openai-strict", json!({ "type": "object" }), "rejects "),
        (
            "openai-strict",
            json!({ "type": "object", "additionalProperties": false, "properties": { "a": text(json!({})) } }),
            "rejects /properties/a",
        ),
        ("openai-strict", json!({ "oneOf": [text(json!({}))] }), "rejects /oneOf"),
        ("openai-strict", json!({ "enum": ["a"] }), "rejects "),
        ("openai-strict", text(json!({ "format": "uri" })), "rejects /format"),
        ("openai-strict", text(json!({ "contentEncoding": "base64" })), "rejects /contentEncoding"),
        ("openai-strict", text(json!({ "default": "a" })), "disputed /default"),
        ("openai-strict", json!({ "$ref": "#/nowhere" }), "rejects /$ref"),
        ("anthropic", json!({ "type": "number", "exclusiveMinimum": true }), "rejects /exclusiveMinimum"),
        ("anthropic-strict", text(json!({ "maxLength": 3 })), "rejects /maxLength"),
        ("anthropic-strict", json!({ "type": "array", "minItems": 2 }), "rejects /minItems"),
        ("anthropic-strict", json!({ "enum": [[1]] }), "rejects /enum"),
        ("anthropic-strict", text(json!({ "anyOf": [{ "const": "a" }] })), "rejects /anyOf"),
        ("anthropic-strict", json!({ "allOf": [{ "type": "string" }, { "type": "integer" }] }), "rejects /allOf"),
        ("anthropic-strict", text(json!({ "pattern": "\\bx" })), "rejects /pattern"),
        ("anthropic-strict", json!({ "$ref": "#" }), "rejects /$ref"),
        ("anthropic-strict", closed(json!({})), "ignores "),
        ("gemini", text(json!({ "const": "a" })), "rejects /const"),
        ("gemini", json!({ "type": ["string", "null"] }), "rejects /type"),
        ("gemini", text(json!({ "enum": ["", "a"] })), "rejects /enum"),
        ("gemini", json!({ "type": "integer", "enum": ["1"] }), "disputed /enum"),
        ("gemini", text(json!({ "items": text(json!({})) })), "rejects /items"),
        ("gemini", text(json!({ "format": "uuid" })), "ignores /format"),
        ("gemini-json-schema", json!({ "$ref": "#/properties", "title": "a" }), "disputed /$ref"),
        ("bedrock", text(json!({ "required": true })), "rejects /required"),
    ];
    for (target, schema, expected) in rows {
        let nestings = [
            (schema.clone(), ""),
            (json!({ "type": "array", "items": schema }), "/items"),
            (json!({ "anyOf": [{ "type": "null" }, schema] }), "/anyOf/1"),
            (
                json!({ "type": "object", "properties": { "pattern": schema }, "required": ["pattern"] }),
                "/properties/pattern",
            ),
        ];
        for (param, path) in nestings {
            let tool = |mut param: Value| {
                let strict = target.ends_with("strict");
                if strict && path.starts_with("/properties") {
                    param["additionalProperties"] = false.into();
                }
                tool_with(if strict {
                    closed(json!({ "p": param }))
                } else {
                    json!({ "type": "object", "properties": { "p": param } })
                })
            };
            assert_eq!(
                found(target, tool(param)),
                [expected.replacen(' ', &format!(" /properties/p{path}"), 1)],
                "{target}: {schema}"
            );
        }
    }
}

#[test]
fn limits_on_a_request_name_the_first_tool_past_them() {
    let many = |count: usize, schema: Value| {
        (0..count)
            .map(|n| json!({ "name": format!("t{n}"), "description": DESCRIPTION, "inputSchema": schema }))
            .collect::<Value>()
    };
    let mut optional = closed(json!({ "a": { "type": "string" }, "b": { "type": "string" } }));
    optional["required"] = json!([]);
    for (target, most, schema) in [
        ("openai", 128, closed(json!({}))),
        ("anthropic-strict", 20, closed(json!({}))),
        ("anthropic-strict", 12, optional),
        ("anthropic-strict", 16, closed(json!({ "a": { "type": ["string", "null"] } }))),
    ] {
        assert_eq!(found(target, many(most, schema.clone())), [""; 0]);
        let report =
            linter(json!({ "targets": [target], "ignore": ["tool-budget"] })).check(&read(many(most + 1, schema)));
        let rejected: Vec<_> = report
            .findings
            .iter()
            .filter(|finding| !finding.targets.is_empty())
            .map(|finding| finding.tool.clone().unwrap())
            .collect();
        assert_eq!(rejected, [format!("t{most}")]);
    }
}

#[test]
fn limits_on_a_schema_hold_at_their_edge() {
    let nested = |levels: usize| {
        tool_with((0..levels).fold(json!({ "type": "string" }), |inner, _| closed(json!({ "a": inner }))))
    };
    let listing = |values: usize| {
        tool_with(closed(json!({ "a": { "type": "integer", "enum": (0..values).collect::<Vec<_>>() } })))
    };
    assert_eq!(
        [nested(10), nested(11), listing(1000), listing(1001)].map(|tool| found("openai-strict", tool).len()),
        [0, 1, 0, 1]
    );
}

#[test]
fn mcp_headers_must_be_plain_and_distinct() {
    let header = |name: &str, kind: &str| json!({ "type": kind, "x-mcp-header": name });
    let tool = tool_with(closed(
        json!({ "a": header("Region", "string"), "b": header("region", "string"), "c": header("a b", "string"), "d": header("N", "number") }),
    ));
    assert_eq!(found("mcp", tool), ["b", "c", "d"].map(|name| format!("rejects /properties/{name}/x-mcp-header")));
}

#[test]
fn a_strict_tool_gets_the_strict_rules_and_no_target_fails_nothing() {
    let tool = json!({ "type": "function", "name": "get_weather", "description": DESCRIPTION, "strict": true, "parameters": { "type": "object", "properties": {} } });
    assert_eq!(found("openai", &tool), ["rejects /parameters"]);
    let report = check(&tool);
    assert!(report.summary.ok && !report.catalogs[0].verdicts[1].accepted);
}

#[test]
fn a_fix_passes_its_target_or_says_what_stands_in_the_way() {
    let schema = json!({
        "type": "object",
        "$defs": { "unit": { "type": "string", "enum": ["c", "f"] } },
        "properties": { "unit": { "$ref": "#/$defs/unit", "description": "Scale." }, "days": { "type": ["integer", "null"], "maximum": 9, "default": 3 } },
    });
    for target in toolvet_core::profiles::ids() {
        let fixed =
            fixed_text(&linter(json!({ "targets": [target] })), tool_with(schema.clone()), options(true, false));
        // Only a person knows a title, or whether a tool reaches the outside world.
        let left: &[&str] = match target {
            "claude-desktop" => &["disputed /title"],
            "claude-directory" => &["rejects /title"],
            "chatgpt" => &["rejects /annotations"],
            _ => &[],
        };
        assert_eq!(found(target, fixed), left, "{target}");
    }
    let strict = linter(json!({ "targets": ["openai-strict"] }));
    let outcome = strict.outcome(&strict.fix(&read(tool_taking(json!({ "type": "object" }))), options(true, false)));
    assert!(!outcome.ok && outcome.errors[0].pointer == "/inputSchema/properties/p");
}

#[test]
fn an_unknown_part_does_not_hide_that_the_whole_list_is_dropped() {
    let mut tool = tool_with(json!({ "type": "object", "properties": { "p": true } }));
    tool["_meta"] = json!({ "toolvet/unknown": ["/description"] });
    assert!(check(tool).catalogs[0].verdicts[0].loses_the_list());
}
