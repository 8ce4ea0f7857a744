use serde_json::{Value, json};
use toolvet_core::{Category, ToolScore};

use crate::*;

fn score(tool: impl ToString) -> ToolScore {
    linter(json!({})).score(&read(tool)).tools.remove(0)
}

fn checks(score: &ToolScore) -> Vec<&str> {
    score.deductions.iter().map(|deduction| deduction.check).collect()
}

fn perfect() -> Value {
    json!({
        "name": "get_weather",
        "description": "Looks up the forecast for one city. Returns the temperature for each hour. Fails if the city is unknown.",
        "inputSchema": {
            "type": "object",
            "properties": { "city": { "type": "string", "description": "Its name in English." } },
            "required": ["city"],
            "additionalProperties": false,
            "examples": [{ "city": "Oslo" }],
        },
        "annotations": { "readOnlyHint": true },
    })
}

#[test]
fn a_format_costs_no_points_for_what_it_cannot_hold() {
    let tool = perfect();
    assert_eq!(score(&tool).score, 100);
    let (name, description, mut schema) = (&tool["name"], &tool["description"], tool["inputSchema"].clone());
    let examples = schema.as_object_mut().unwrap().remove("examples").unwrap();
    assert_eq!(
        score(json!({ "name": name, "description": description, "input_schema": schema, "input_examples": examples }))
            .score,
        100
    );
    schema.as_object_mut().unwrap().remove("additionalProperties");
    schema["example"] = examples[0].clone();
    assert_eq!(
        score(json!({ "functionDeclarations": [{ "name": name, "description": description, "parameters": schema }] }))
            .score,
        100
    );
}

#[test]
fn an_empty_tool_fails_before_and_after_every_fix() {
    for name in ["thing", "get_x"] {
        for options in [options(false, false), options(true, false), options(true, true)] {
            assert_eq!(score(fixed_text(&linter(json!({})), json!({ "name": name }), options)).grade, 'F');
        }
    }
}

#[test]
fn padding_and_repeating_the_name_earn_next_to_nothing() {
    for text in [
        "Get weather.",
        "Retrieves the weather.",
        "Performs the get weather operation. Returns the result, or an error response if the request fails.",
    ] {
        let mut tool = perfect();
        tool["description"] = text.into();
        assert_eq!(
            checks(&score(tool)),
            ["description-hollow", "result-undocumented", "errors-undocumented"],
            "{text}"
        );
    }
}

#[test]
fn scaffolds_earn_nothing_until_they_are_written() {
    let tool = json!({ "name": "get_weather", "inputSchema": { "type": "object", "properties": { "days": { "type": "integer", "minimum": 3 } }, "required": ["days"] } });
    let scaffolded = fixed_text(&linter(json!({})), &tool, options(false, true));
    assert_eq!(score(&scaffolded).score, score(&tool).score);
    assert_eq!(score(&scaffolded).reachable, 88);
    assert_eq!(places(&check(&scaffolded)).iter().filter(|place| place.starts_with("scaffold-left")).count(), 1);
}

#[test]
fn the_verb_check_knows_namespaces_third_persons_and_extra_verbs() {
    let lacks_verb = |config, names: &[&str]| {
        let scores = linter(config).score(&read(names.iter().map(|name| json!({ "name": name })).collect::<Value>()));
        scores
            .tools
            .iter()
            .filter(|tool| checks(tool).contains(&"name-verb"))
            .map(|tool| tool.name.clone())
            .collect::<Vec<_>>()
    };
    let names =
        ["github_list_tags", "github_merge", "cart.add", "searches_mail", "settings", "address_book", "frob_it"];
    assert_eq!(lacks_verb(json!({}), &names), ["settings", "address_book", "frob_it"]);
    assert_eq!(lacks_verb(json!({ "score": { "verbs": ["frob"] } }), &names[6..]), [""; 0]);
}

#[test]
fn deductions_add_up_and_ids_are_unique_under_any_weights() {
    let weights = json!({ "description": 47, "parameters": 33, "best-practices": 13, "naming": 7, "examples": 0 });
    for linter in [linter(json!({})), linter(json!({ "score": { "weights": weights } }))] {
        for text in
            corpus().into_iter().chain([json!([{ "name": "a" }, { "name": "a" }, { "name": "a#2" }]).to_string()])
        {
            let scores = linter.score(&read(text));
            let mut ids = std::collections::HashSet::new();
            for tool in &scores.tools {
                assert_eq!(tool.score + tool.deductions.iter().map(|deduction| deduction.points).sum::<u32>(), 100);
                assert_eq!(
                    tool.score,
                    Category::ALL.iter().map(|&category| tool.categories.get(category)).sum::<u32>()
                );
                assert!(tool.deductions.iter().all(|deduction| ids.insert(&deduction.id)));
            }
            assert!(scores.tools.is_sorted_by_key(|tool| tool.score));
        }
    }
}
