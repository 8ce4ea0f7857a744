//! Writes a requests file.

use serde_json::{Map, Value, json};

use crate::syntax::write::{quoted, to_json_line};
use crate::trial::requests::{Request, VERSION};

fn names(names: &[String]) -> Value {
    match names {
        [] => Value::Null,
        [name] => name.as_str().into(),
        names => names.into(),
    }
}

fn fields(request: &Request) -> Map<String, Value> {
    let fields = [
        ("request", Some(json!(request.text))),
        ("history", (!request.history.is_empty()).then(|| json!(request.history))),
        ("expect", request.expect.as_deref().map(names)),
        ("arguments", (!request.arguments.is_empty()).then(|| json!(request.arguments))),
        ("never", (!request.never.is_empty()).then(|| names(&request.never))),
        ("catalog", request.catalog.as_deref().map(Value::from)),
        ("generated", request.generated.as_deref().map(Value::from)),
        ("note", request.note.as_deref().map(Value::from)),
    ];
    fields.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

fn yaml_item(fields: &Map<String, Value>) -> String {
    let line = |(key, value): (&String, &Value)| match value {
        Value::String(text) => format!("{key}: {}", quoted(text)),
        Value::Array(turns) if key == "history" => {
            turns.iter().fold(format!("{key}:"), |lines, turn| lines + "\n      - " + &to_json_line(turn))
        }
        value => format!("{key}: {}", to_json_line(value)),
    };
    format!("  - {}\n", fields.iter().map(line).collect::<Vec<_>>().join("\n    "))
}

/// The file's text, in the syntax that its name asks for: YAML unless it is `.json` or `.jsonl`.
pub fn write_requests(name: &str, requests: &[Request]) -> String {
    let items = requests.iter().map(fields);
    if name.ends_with(".jsonl") || name.ends_with(".ndjson") {
        return items.map(|item| to_json_line(&item) + "\n").collect();
    }
    if name.ends_with(".json") {
        let items: Vec<String> = items.map(|item| to_json_line(&item)).collect();
        return format!("{{\"version\": {VERSION}, \"requests\": [\n  {}\n]}}\n", items.join(",\n  "));
    }
    let head = format!("# Check each `expect`, and delete `generated` once you have.\nversion: {VERSION}\nrequests:\n");
    items.fold(head, |text, item| text + &yaml_item(&item))
}
