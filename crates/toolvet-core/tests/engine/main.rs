//! The engine through its public API. One binary, so that it is linked once.

mod config;
mod diff;
mod fixes;
mod limits;
mod margins;
mod properties;
mod readers;
mod rules;
mod score;
mod targets;

use serde_json::{Value, json};
use toolvet_core::{Catalog, FixOptions, Linter, Report};

const DESCRIPTION: &str = "Looks up the forecast for one city.";

fn read(text: impl ToString) -> Vec<Catalog> {
    Catalog::read("tools", text.to_string()).unwrap()
}

fn linter(config: Value) -> Linter {
    Linter::new(&serde_json::from_value(config).unwrap()).unwrap()
}

fn check(text: impl ToString) -> Report {
    linter(json!({})).check(&read(text))
}

/// Each finding as "rule pointer".
fn places(report: &Report) -> Vec<String> {
    report.findings.iter().map(|finding| format!("{} {}", finding.rule, finding.pointer)).collect()
}

fn tool_with(schema: Value) -> Value {
    json!({ "name": "get_weather", "description": DESCRIPTION, "inputSchema": schema })
}

/// A tool with one required, described parameter `p`.
fn tool_taking(mut param: Value) -> Value {
    if param.is_object() && param.get("description").is_none() {
        param["description"] = "What the caller wants.".into();
    }
    tool_with(json!({ "type": "object", "properties": { "p": param }, "required": ["p"] }))
}

fn options(allow_unsafe: bool, scaffold: bool) -> FixOptions {
    let mut options = FixOptions::default();
    (options.allow_unsafe, options.scaffold) = (allow_unsafe, scaffold);
    options
}

fn fixed_text(linter: &Linter, text: impl ToString, options: FixOptions) -> String {
    linter.fix(&read(text), options).texts().unwrap().remove(0).after
}

/// The real catalogs. Without them the test says so and passes, unless `TOOLVET_REQUIRE_SHARED` is set.
fn corpus() -> Vec<String> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/corpus/catalogs");
    let Ok(groups) = std::fs::read_dir(folder) else {
        assert!(std::env::var_os("TOOLVET_REQUIRE_SHARED").is_none(), "{folder} is required");
        // Written past the test harness, which would swallow `eprintln!`.
        std::io::Write::write_all(&mut std::io::stderr(), b"SKIPPED: ../shared/corpus is absent\n").unwrap();
        return Vec::new();
    };
    let files = groups.flat_map(|group| std::fs::read_dir(group.unwrap().path()).unwrap());
    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

/// Block-style YAML. Scalars and lists of them stay JSON, which YAML reads too.
fn yaml(value: &Value, margin: &str) -> String {
    let inner = format!("{margin}  ");
    match value {
        Value::Object(members) if !members.is_empty() => {
            members.iter().map(|(key, value)| format!("\n{margin}{}:{}", json!(key), yaml(value, &inner))).collect()
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            items.iter().map(|item| format!("\n{margin}- {}", yaml(item, &inner).trim_start())).collect()
        }
        _ => format!(" {value} # note"),
    }
}
