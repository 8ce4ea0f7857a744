//! What is generated from the rules' metadata: their reference, and the config's JSON Schema.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::compat::{self, FAITHFUL};
use crate::engine::config::Config;
use crate::finding::fix::Safety;
use crate::finding::meta::{Example, Meta};
use crate::rules;
use crate::rules::registry::Registered;

/// A JSON Schema for one rule's options.
fn options_schema(rule: &Registered) -> Value {
    let mut schema = (rule.options_schema)();
    if let Some(twin) = compat::twin_of(rule.meta.id) {
        schema["properties"][FAITHFUL] = json!({ "description": twin.difference, "type": "boolean", "default": false });
    }
    schema
}

/// The kinds of fix that a rule offers: "safe, unsafe".
fn fix_kinds(meta: &Meta) -> String {
    let name = |safety: &Safety| match safety {
        Safety::Safe => "safe",
        Safety::Unsafe => "unsafe",
        Safety::Scaffold => "scaffold",
    };
    meta.fixes.iter().map(name).collect::<Vec<_>>().join(", ")
}

/// One rule in Markdown.
pub fn explain(rule: &Registered) -> String {
    let meta = rule.meta;
    let fix = if meta.fixes.is_empty() { String::new() } else { format!("; fix: {}", fix_kinds(meta)) };
    let mut out = format!(
        "## {}\n\n{} ({}, {}{fix})\n\n{}\n",
        meta.id,
        meta.summary,
        meta.severity.as_str(),
        meta.tier.as_str(),
        meta.why
    );
    if let Some(options) = options_schema(rule)["properties"].as_object().filter(|options| !options.is_empty()) {
        out.push_str("\n| Option | Default | Meaning |\n|---|---|---|\n");
        for (name, option) in options {
            let meaning = option["description"].as_str().unwrap_or_default().replace('\n', " ");
            let default = if option["default"].is_null() { "none".into() } else { format!("`{}`", option["default"]) };
            _ = writeln!(out, "| `{name}` | {default} | {meaning} |");
        }
    }
    if let Some(Example { config, file, bad, good }) = &meta.example {
        let with = if *config == "{}" { String::new() } else { format!(", with the settings `{config}`") };
        let language = file.rsplit('.').next().unwrap_or_default();
        _ = write!(out, "\nReported{with}:\n\n```{language}\n{bad}\n```\n\nFine:\n\n```{language}\n{good}\n```\n");
    }
    out
}

/// Every rule in Markdown.
pub fn page() -> String {
    let mut out = String::from(
        "# Rules\n\nThis page is the output of `toolvet rule --all`. Turn an opt-in rule on with `--select default,ID` or in the \
         [config](config.md). A rule \"in fix\" exists to offer a fix: [`toolvet fix`](fix.md) runs it, and for `check` it is \
         opt-in. A rule \"on request\" speaks when a flag asks for its check.\n\n\
         | Rule | Severity | Runs | Fix | Reports |\n|---|---|---|---|---|\n",
    );
    for meta in rules::all().map(|rule| rule.meta) {
        let link = format!("[{}](#{})", meta.id, meta.id.replace('/', ""));
        let cells = [&link, meta.severity.as_str(), meta.tier.as_str(), &fix_kinds(meta), meta.summary];
        _ = writeln!(out, "| {} |", cells.join(" | "));
    }
    for rule in rules::all() {
        _ = write!(out, "\n{}", explain(rule));
    }
    out
}

/// A JSON Schema for the config file, with each rule's options.
pub fn config_schema() -> Value {
    let mut schema = schemars::schema_for!(Config).to_value();
    let level = json!({ "$ref": "#/$defs/Level" });
    for rule in rules::all() {
        let mut options = options_schema(rule);
        options["properties"]["severity"] = level.clone();
        if let Some(options) = options.as_object_mut() {
            options.retain(|key, _| key != "$schema" && key != "title");
        }
        schema["properties"]["rules"]["properties"][rule.meta.id] = json!({ "anyOf": [level, options] });
    }
    schema["$defs"]["Level"] = json!({ "enum": ["off", "on", "info", "warn", "error"] });
    schema
}
