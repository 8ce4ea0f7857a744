//! The engine through its public API. One binary, so that it is linked once.

mod breaks;
mod config;
mod diff;
mod fixes;
mod layers;
mod limits;
mod margins;
mod properties;
mod readers;
mod rules;
mod score;
mod search;
mod suppression;
mod targets;
mod trial;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use toolvet_core::{Catalog, FixOptions, Linter, Report};

const DESCRIPTION: &str = "Gets the forecast for one city.";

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

/// The texts of our own catalogs, and of the real ones where they are at hand.
fn corpus() -> Vec<String> {
    corpus_with(&["catalogs"])
}

fn corpus_with(real_folders: &[&str]) -> Vec<String> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut files = files_under(&repository.join("tests/catalogs"));
    files.retain(|file| !file.ends_with("README.md"));
    assert!(!files.is_empty());
    if let Some(real) = real_data() {
        files.extend(real_folders.iter().flat_map(|folder| files_under(&real.join(folder))));
    }
    files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect()
}

fn real_data() -> Option<PathBuf> {
    let real = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    if !real.is_dir() {
        assert!(std::env::var_os("TOOLVET_REQUIRE_SHARED").is_none(), "../shared is required");
        // Written past the test harness, which would swallow `eprintln!`.
        std::io::Write::write_all(&mut std::io::stderr(), b"SKIPPED the real catalogs: ../shared is absent\n").unwrap();
    }
    real.is_dir().then_some(real)
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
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
