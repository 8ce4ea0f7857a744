use serde_json::json;
use toolvet_core::margins::logs::read_log;
use toolvet_core::syntax::source::Source;
use toolvet_core::{Builtin, Recorder};

use crate::*;

#[test]
fn every_kind_of_log_gives_the_same_margin() {
    let query = "What is the forecast for Oslo?";
    let tools = json!([{ "name": "get_weather", "description": DESCRIPTION }, { "name": "book_table", "description": "Reserves a table." }]);
    let mut recorder = Recorder::default();
    recorder.record(query, read(&tools)[0].tools(), ["book_table"]);
    let expected = recorder.margins(&Builtin, 0.05).unwrap();
    assert_eq!((expected.pairs[0].rival.as_str(), expected.pairs[0].disagreements), ("get_weather", 1));

    let wrapped: Vec<_> =
        tools.as_array().unwrap().iter().map(|tool| json!({ "type": "function", "function": tool })).collect();
    let chat = json!({
        "request": { "messages": [{ "role": "user", "content": query }], "tools": wrapped },
        "response": { "choices": [{ "message": { "tool_calls": [{ "type": "function", "function": { "name": "book_table" } }] } }] },
    });
    let responses = json!({ "request": { "input": query, "tools": tools }, "response": { "tools": wrapped, "output": [{ "type": "function_call", "name": "book_table" }] } });
    let asked = json!([{ "role": "user", "content": [{ "type": "text", "text": query }] }, { "role": "user", "content": [{ "type": "tool_result", "content": "x" }] }]);
    let anthropic = format!(
        "{}\n{}",
        json!({ "messages": asked, "tools": tools }),
        json!({ "content": [{ "type": "tool_use", "name": "book_table" }] })
    );
    let attributes = [
        ("gen_ai.tool.definitions", tools.clone()),
        ("gen_ai.input.messages", json!([{ "role": "user", "parts": [{ "type": "text", "content": query }] }])),
        (
            "gen_ai.output.messages",
            json!([{ "role": "assistant", "parts": [{ "type": "tool_call", "name": "book_table" }] }]),
        ),
    ];
    let listed =
        attributes.clone().map(|(key, value)| json!({ "key": key, "value": { "stringValue": value.to_string() } }));
    let otlp = json!({ "resourceSpans": [{ "scopeSpans": [{ "spans": [{ "attributes": listed }] }] }] });
    let console = json!({ "name": "chat", "attributes": attributes.into_iter().collect::<serde_json::Value>() });
    let stored = json!({ "version": 1, "query": query, "offered": tools, "chosen": ["book_table"] });
    for log in [
        recorder.to_json_lines(),
        stored.to_string(),
        chat.to_string(),
        responses.to_string(),
        anthropic,
        otlp.to_string(),
        console.to_string(),
    ] {
        let mut read_back = Recorder::default();
        read_log(&Source::json("log", log.as_str()), &mut read_back).unwrap();
        assert_eq!(json!(read_back.margins(&Builtin, 0.05).unwrap()), json!(expected), "{log}");
    }
    assert!(read_log(&Source::json("log", "{}"), &mut recorder).is_err());
}
