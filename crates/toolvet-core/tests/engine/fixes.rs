use serde_json::{Value, json};
use toolvet_core::catalog::canonical::canonical;
use toolvet_core::profiles::convert::convert;
use toolvet_core::{FixOptions, Linter};

use crate::*;

fn tools(text: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(&canonical(&read(text)).to_string()).unwrap()["tools"].as_array().unwrap().clone()
}

fn keeps_fields(old: &Value, new: &Value) -> bool {
    match old {
        Value::Object(members) => {
            let may_be_waste = |key: &str| ["title", "$defs", "definitions"].contains(&key);
            members
                .iter()
                .all(|(key, value)| may_be_waste(key) || new.get(key).is_some_and(|kept| keeps_fields(value, kept)))
        }
        _ => true,
    }
}

/// What every fix promises. It gives the tools before and after.
pub(crate) fn assert_promises(linter: &Linter, text: &str, options: FixOptions) -> Vec<(Value, Value)> {
    let after = fixed_text(linter, text, options);
    assert_eq!(fixed_text(linter, &after, options), after, "a second run changed something");
    let (was, is) = (tools(text), tools(&after));
    assert_eq!(was.len(), is.len());
    if linter.config().targets.is_empty() {
        let (before, now) = (linter.check(&read(text)).summary, linter.check(&read(&after)).summary);
        assert!(
            now.errors <= before.errors && now.rules.get("example-invalid") <= before.rules.get("example-invalid"),
            "{after}"
        );
        assert!(was.iter().zip(&is).all(|(old, new)| keeps_fields(old, new)), "{after}");
    }
    was.into_iter().zip(is).collect()
}

/// Judged by an independent validator, on arguments made to probe each parameter.
pub(crate) fn assert_same_arguments(old: &Value, new: &Value) {
    assert_eq!((&old["name"], &old["annotations"]), (&new["name"], &new["annotations"]));
    let (old, new) = (&old["inputSchema"], &new["inputSchema"]);
    let Ok(before) = jsonschema::validator_for(old) else { return };
    let after = jsonschema::validator_for(new).unwrap();
    let values = json!([null, true, 0, 1, 2.5, 3, 10, "", "a", "b", "zzz", [], ["a"], [1], {}, { "a": "a" }, { "a": 1, "b": null }]);
    let names: Vec<&String> =
        old["properties"].as_object().into_iter().flat_map(|properties| properties.keys()).collect();
    let part =
        |name: &String| json!({ "$defs": old.get("$defs").unwrap_or(&json!({})), "allOf": [old["properties"][name]] });
    let fitting = |name: &&String| {
        let listed = old["properties"][name]["enum"].as_array().into_iter().flatten();
        Some((
            (*name).clone(),
            listed
                .chain(values.as_array()?)
                .find(|value| jsonschema::validator_for(&part(name)).is_ok_and(|part| part.is_valid(value)))?
                .clone(),
        ))
    };
    let base: Value = names.iter().filter(|_| old != new).filter_map(fitting).collect::<serde_json::Map<_, _>>().into();
    let varied = names
        .iter()
        .map(|name| name.as_str())
        .chain(["undeclared"])
        .flat_map(|name| values.as_array().unwrap().iter().map(move |value| (name, value)));
    for arguments in varied.map(|(name, value)| with(&base, name, value)).chain([json!({}), base.clone()]) {
        assert_eq!(before.is_valid(&arguments), after.is_valid(&arguments), "{arguments} under {old} and {new}");
    }
}

fn with(object: &Value, key: &str, value: &Value) -> Value {
    let mut object = object.clone();
    object[key] = value.clone();
    object
}

#[test]
fn promises_hold_on_every_real_catalog() {
    let linter = linter(json!({}));
    for text in corpus() {
        assert_promises(&linter, &text, options(false, false))
            .iter()
            .filter(|(old, new)| old != new)
            .for_each(|(old, new)| assert_same_arguments(old, new));
        for (old, new) in assert_promises(&linter, &text, options(true, true)) {
            if let (None, Some(example)) = (old["inputSchema"].get("examples"), new["inputSchema"]["examples"].get(0)) {
                assert!(
                    jsonschema::options()
                        .should_validate_formats(true)
                        .build(&new["inputSchema"])
                        .unwrap()
                        .is_valid(example),
                    "{new}"
                );
            }
        }
    }
}

#[test]
fn json_keeps_its_comments_spellings_and_line_ends() {
    let before = "// mine\n[{\n\t\"name\": \"getIt\", /* why */\n\t\"description\": \"lists caf\\u00e9s; see getIt\",\n\t\"inputSchema\": {\n\t\t\"type\": \"object\",\n\t\t\"properties\": {\"n\": {\"enum\": [1.0, 2e1]}} // last\n\t},\n\t\"x\": 1E400,\n}]\n";
    let after = "// mine\n[{\n\t\"name\": \"get_it\", /* why */\n\t\"description\": \"Lists caf\\u00e9s; see get_it\",\n\t\"inputSchema\": {\n\t\t\"type\": \"object\",\n\t\t\"properties\": {\"n\": {\"enum\": [1.0, 2e1], \"type\": \"integer\"}}, // last\n\t\t\"required\": [],\n\t\t\"additionalProperties\": false\n\t},\n\t\"x\": 1E400,\n\t\"annotations\": {\n\t\t\"readOnlyHint\": true\n\t},\n}]\n";
    for newline in ["\n", "\r\n"] {
        assert_eq!(
            fixed_text(&linter(json!({})), before.replace('\n', newline), options(true, false)),
            after.replace('\n', newline)
        );
    }
}

#[test]
fn yaml_stays_yaml() {
    let before = "tools:\n  - name: deleteUser # old\n    description: >\n      Deletes one account,\n      like deleteUser did.\n    inputSchema:\n      type: object\n      properties:\n        why: {description: 'One of: spam, asked.'}\n      required:\n        - why\n\n# end\n";
    let after = "tools:\n  - name: delete_user # old\n    description: >\n      Deletes one account,\n      like delete_user did.\n    inputSchema:\n      type: object\n      properties:\n        why: {description: 'One of: spam, asked.', \"enum\": [\"spam\", \"asked\"], \"type\": \"string\"}\n      required:\n        - why\n      additionalProperties: false\n    annotations:\n      readOnlyHint: false\n      destructiveHint: true\n\n# end\n";
    assert_eq!(fixed_text(&linter(json!({})), before, options(true, false)), after);
}

#[test]
fn a_rename_adds_the_described_verb_and_never_collides() {
    let catalog = json!([
        { "name": "getUser" },
        { "name": "get_user" },
        { "name": "weather", "description": DESCRIPTION.replace("Looks up", "Returns") },
        { "name": "cancel-order", "description": "Call `weather` first, whatever the weather. See https://x.test/cancel-order" },
    ]);
    let fixed = tools(&fixed_text(&linter(json!({})), catalog, options(true, false)));
    assert_eq!(
        fixed.iter().map(|tool| &tool["name"]).collect::<Vec<_>>(),
        ["getUser", "get_user", "get_weather", "cancel_order"]
    );
    assert_eq!(
        fixed[3]["description"],
        "Call `get_weather` first, whatever the weather. See https://x.test/cancel-order"
    );
}

#[test]
fn only_a_parameter_marked_required_becomes_so() {
    let schema = json!({ "type": "object", "properties": { "a": { "description": "Required scopes." }, "b": { "description": "Its id (required)." } } });
    assert_eq!(
        tools(&fixed_text(&linter(json!({})), tool_with(schema), options(true, false)))[0]["inputSchema"]["required"],
        json!(["b"])
    );
}

#[test]
fn a_fix_that_would_break_an_example_is_left_out() {
    let mut tool = tool_taking(json!({ "type": "string" }));
    tool["examples"] = json!([{ "p": "a", "extra": 1 }]);
    assert!(!fixed_text(&linter(json!({})), tool, options(true, false)).contains("additionalProperties"));
}

#[test]
fn every_form_reads_back_and_names_its_losses() {
    let mut tool = tool_taking(json!({ "type": "string" }));
    tool["annotations"] = json!({ "readOnlyHint": true });
    for form in ["mcp", "openai", "openai-responses", "anthropic", "gemini", "bedrock"] {
        let converted = convert(&read(&tool), form.parse().unwrap());
        assert_eq!(tools(&converted.document.pretty())[0]["inputSchema"], tool["inputSchema"], "{form}");
        assert_eq!(
            converted.losses.concat(),
            if form == "mcp" { "" } else { "`annotations` of 1 tool: `get_weather`" }
        );
    }
}

#[test]
fn a_description_that_is_cleaned_renames_in_the_same_run() {
    let hidden_in_the_verb = "name: collection\ndescription: \"D\\belete a row\"";
    assert_promises(&linter(json!({})), hidden_in_the_verb, options(true, true));
}

#[test]
fn a_wrapped_flow_mapping_loses_a_key_and_keeps_its_margin() {
    let tool = |param: &str| {
        format!(
            "name: get_tide\ndescription: Gets the tide.\ninputSchema:\n  type: object\n  required: [p]\n  properties:\n    p: {param}\n"
        )
    };
    let fixed = |param: &str| fixed_text(&linter(json!({ "targets": ["gemini"] })), tool(param), options(false, false));
    assert_eq!(fixed("{type: string,\n      $comment: a}"), tool("{type: string}"));
    assert_eq!(fixed("{type: string, # why\n      $comment: a}"), tool("{type: string # why\n      }"));
}

#[test]
fn a_harmful_fix_holds_up_no_others() {
    // Gemini refuses `additionalProperties`, so closing the schema is the harmful one.
    let state = json!({ "type": "string", "description": "The state. One of: open, closed." });
    let properties: serde_json::Map<_, _> = (0..300).map(|n| (format!("p{n}"), state.clone())).collect();
    let text = tool_with(json!({ "type": "object", "properties": properties }));
    let fixed = fixed_text(&linter(json!({ "targets": ["gemini"] })), text, options(true, false));
    assert_eq!((fixed.matches("\"enum\"").count(), fixed.contains("additionalProperties")), (300, false));
}

#[test]
fn fixes_that_undo_each_other_are_not_made() {
    let both = linter(json!({ "targets": ["openai-strict", "gemini"] }));
    let text = tool_taking(json!({ "type": "string", "description": "The state. One of: open, closed." }));
    let once = fixed_text(&both, text, options(true, false));
    assert!(once.contains("\"enum\"") && !once.contains("additionalProperties"));
    assert_eq!(both.fix(&read(&once), options(true, false)).changes.len(), 0);
}

#[test]
fn an_all_of_of_objects_is_merged_for_each_strict_target() {
    let part =
        |name: &str| json!({ "type": "object", "properties": { name: { "type": "string" } }, "required": [name] });
    for target in ["openai-strict", "anthropic-strict"] {
        let strict = linter(json!({ "targets": [target] }));
        let fixed = fixed_text(&strict, tool_taking(json!({ "allOf": [part("a"), part("b")] })), options(true, false));
        assert!(strict.check(&read(&fixed)).summary.ok && fixed.contains("\"b\""), "{fixed}");
    }
}

#[test]
fn a_rename_spares_examples_and_a_name_that_the_instructions_have() {
    let catalog = |instructions: &str| {
        let other = json!({ "name": "list_ports", "description": "Has a `getTide` field.", "input_examples": [{ "description": "getTide" }] });
        json!({ "instructions": instructions, "tools": [{ "name": "getTide" }, other] }).to_string()
    };
    let linter = linter(json!({ "select": ["name-style"] }));
    let renamed = fixed_text(&linter, catalog("Be brief."), options(true, false));
    assert!(renamed.contains(r#""name":"get_tide""#) && renamed.contains(r#""description":"getTide""#), "{renamed}");
    assert!(renamed.contains("`getTide` field"), "{renamed}");
    assert_eq!(fixed_text(&linter, catalog("Call getTide."), options(true, false)), catalog("Call getTide."));
}

#[test]
fn two_misspellings_of_one_keyword_do_not_write_it_twice() {
    let text = tool_taking(json!({ "type": "integer", "max": 5, "maxValue": 9 })).to_string();
    assert_eq!(fixed_text(&linter(json!({})), &text, options(true, false)).matches("maximum").count(), 1);
}
