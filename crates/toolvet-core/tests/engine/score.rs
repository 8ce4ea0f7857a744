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
        "description": "Looks up the forecast for one city, from the national weather office's latest run of the coming week. \
            Use it when someone plans a trip or outdoor event in that city. Returns the forecast's temperature, rain, wind speed and \
            cloud cover for each hour. Fails if the city is unknown, ambiguous or outside Europe. Forecasts are refreshed twice daily from satellite and radar readings.",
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
    assert_eq!(score(&scaffolded).reachable, 93);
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
    assert_eq!(lacks_verb(json!({}), &names), ["address_book", "settings", "frob_it"]);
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

fn described(text: &str) -> ToolScore {
    let mut tool = perfect();
    tool["description"] = text.into();
    score(tool)
}

#[test]
fn nonsense_stock_phrases_and_repeats_earn_nothing() {
    let text = "Looks up the forecast for one city.";
    for padding in [
        "Returns a velvet giraffe. Fails when the moon is shy.",
        "Use it when needed. Returns the result, or an error.",
        text,
    ] {
        assert_eq!(described(&format!("{text} {padding}")).score, described(text).score, "{padding}");
    }
    assert!(checks(&described("Paints the purple banana. Returns a giraffe.")).contains(&"description-hollow"));
}

#[test]
fn saying_when_is_a_good_opening_and_this_tool_a_little_worse() {
    let opening = |text| {
        described(text)
            .deductions
            .iter()
            .filter(|deduction| ["description-verb", "description-opening"].contains(&deduction.check))
            .map(|deduction| deduction.points)
            .sum::<u32>()
    };
    assert_eq!(
        ["Use this when a city's forecast is wanted.", "This tool gets a city's forecast.", "A city's forecast."]
            .map(opening),
        [0, 1, 2]
    );
}

/// What an author who follows each line of advice might write.
const FACTS: [(&str, &str); 5] = [
    ("description-missing", "Cancels one order that the warehouse has not shipped, and refunds the buyer's card. "),
    ("description-occasion", "Use it when a buyer withdraws an order before delivery. "),
    ("description-result", "Returns the order's refund: its amount, currency and due date. "),
    ("description-failure", "Fails if the order is packed, disputed or paid by voucher. "),
    (
        "description-short",
        "The order's coupons and loyalty points go back, and its courier booking is released. \
         A cancelled order keeps its invoice, and the depot is told by email within an hour.",
    ),
];

#[test]
fn the_form_of_advice_earns_nothing_and_a_fact_earns_in_any_words() {
    let text = "Gets the weather forecast of one city.";
    let with = |more: &str| described(&format!("{text} {more}"));
    for empty in [
        "Use it when the city is known. Returns the weather details. Fails if the city does not exist.",
        "Call this when asked about the weather. It gives back the full forecast. Requires a valid city.",
        "You MUST always call this tool for rain, snow and weather.",
        "A convenient, reliable way to streamline your weather workflows.",
    ] {
        assert_eq!(with(empty).score, described(text).score, "{empty}");
    }
    for (fact, check) in [
        ("Does not check availability.", "description-failure"),
        ("Cannot be undone.", "description-failure"),
        ("Returns: A success message or an error message.", "description-result"),
    ] {
        assert!(checks(&described(text)).contains(&check) && !checks(&with(fact)).contains(&check), "{fact}");
    }
}

#[test]
fn mending_a_schema_raises_the_score() {
    let with =
        |schema| score(json!({ "name": "reindex", "description": "Builds the index anew.", "inputSchema": schema }));
    let taking = |a, b| with(json!({ "type": "object", "properties": { "a": a, "b": b } })).score;
    let typed = || json!({ "type": "string" });
    let rising = [
        with(json!({ "type": "string" })).score,
        taking(json!({}), json!({})),
        taking(json!({}), typed()),
        taking(typed(), typed()),
    ];
    assert!(rising.is_sorted_by(|a, b| a < b), "{rising:?}");
    let without_input = with(json!({ "type": "object", "properties": {} }));
    assert!(!checks(&without_input).iter().any(|check| ["example-missing", "name-verb"].contains(check)));
}

#[test]
fn following_a_line_of_advice_earns_what_it_states() {
    let mut tool = json!({
        "name": "cancel_order",
        "inputSchema": { "type": "object", "properties": { "order": { "type": "string", "description": "As on the receipt." } }, "required": ["order"] },
    });
    for start in ["", "Cancels an order at the depot in the harbour."] {
        tool["description"] = start.into();
        let before = score(&tool);
        let about_text = |cause: &str| cause.starts_with("description-") && cause != "description-short";
        let lines: Vec<_> = before.advice().into_iter().filter(|(deduction, _)| about_text(deduction.cause)).collect();
        assert_eq!(lines.len(), if start.is_empty() { 1 } else { 3 });
        for (deduction, points) in lines {
            let mut mended = tool.clone();
            let advised = FACTS.iter().filter(|(cause, _)| start.is_empty() || *cause == deduction.cause);
            mended["description"] = format!("{start} {}", String::from_iter(advised.map(|(_, text)| *text))).into();
            assert!(score(mended).score >= before.score + points, "{}", deduction.cause);
        }
    }
}

#[test]
fn examples_count_where_authors_put_them() {
    let points = |description: &str, city: &str| {
        let schema = json!({ "type": "object", "properties": { "city": { "type": "string", "description": city } } });
        score(json!({ "name": "get_weather", "description": description, "inputSchema": schema })).categories.examples
    };
    assert_eq!(points("Gets the forecast.", "Its name, e.g. Oslo."), 15);
    assert_eq!(points("Gets the forecast.\nExample:\n  get_weather(city='Oslo')", ""), 15);
    assert_eq!(points("Gets the forecast.\nArgs:\n  city: Such as \"Oslo\".", ""), 15);
    assert_eq!([points("Gets the forecast.", "Its English name."), points("Gets the forecast.", "")], [7, 0]);
}

#[test]
fn a_generated_output_schema_documents_nothing() {
    let lacks_result = |properties: Value| {
        let tool = json!({ "name": "get_weather", "description": "Gets a weather forecast.", "outputSchema": { "type": "object", "properties": properties } });
        checks(&score(tool)).contains(&"description-result")
    };
    assert!(lacks_result(json!({ "result": { "type": "string" } })));
    assert!(!lacks_result(json!({ "celsius": { "type": "number" } })));
}

#[test]
fn a_finding_costs_points_unless_an_ignore_excuses_it() {
    let mut tool = perfect();
    tool["inputSchema"]["properties"]["days"] =
        json!({ "type": "integer", "description": "How far ahead. Defaults to 3.", "default": 5 });
    let total = |config| linter(config).check(&read(&tool)).summary.score;
    assert_eq!([total(json!({})), total(json!({ "select": ["name-format"] }))], [96, 96]);
    assert_eq!(total(json!({ "ignores": [{ "rules": ["default-mismatch"] }] })), 100);
}

#[test]
fn no_advice_is_given_that_a_target_refuses() {
    let mut tool = perfect();
    tool["inputSchema"].as_object_mut().unwrap().remove("additionalProperties");
    let total = |config| linter(config).score(&read(&tool)).score;
    assert_eq!([total(json!({})), total(json!({ "targets": ["gemini"] }))], [99, 100]);
}
