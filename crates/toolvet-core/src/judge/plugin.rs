//! What a JavaScript judge is handed, and how its findings are taken in.

use serde_json::Value;

use crate::convert::canonical_tool;
use crate::dialect::{Dialect, Hint};
use crate::json::Json;
use crate::{Catalog, Finding, Severity, Tool};

/// `{page, tools}`, each tool in toolmark's shape.
pub fn input(catalog: &Catalog) -> Json {
    Json::object([
        ("page", catalog.page().into()),
        ("tools", Json::array(catalog.tools.iter().filter(|tool| tool.body().is_object()).map(manifest))),
    ])
}

fn manifest(tool: &Tool) -> Json {
    let mut entry = canonical_tool(tool);
    if tool.dialect != Dialect::Toolmark {
        let hint = |hint| Some((Dialect::Toolmark.hint_key(hint)?, tool.hint(hint)?.into()));
        entry.set("llmName", tool.name());
        entry.set("description", tool.description());
        entry.set(
            "hints",
            Json::object([Hint::ReadOnly, Hint::Destructive, Hint::Consequential].into_iter().filter_map(hint)),
        );
        entry.set(
            "inputSchema",
            entry.field("inputSchema").cloned().unwrap_or_else(|| Json::object([("type", "object".into())])),
        );
    }
    entry
}

pub fn failed(judge: &str, catalog: &Catalog, cause: &str) -> Finding {
    let finding = Finding::new("judge-failed", Severity::Warn, format!("judge \"{judge}\" failed: {cause}"));
    Finding { catalog: catalog.page().into(), ..finding }
}

/// Each finding keeps the `page` that the judge gave it, in `catalog`. Nonsense gives one `judge-failed`.
pub fn findings(judge: &str, catalog: &Catalog, result: &Value) -> Vec<Finding> {
    let finding = |item: &Value| {
        let severity = if item["severity"] == "error" { Severity::Error } else { Severity::Warn };
        let mut finding = Finding::new(item["rule"].as_str()?.to_owned(), severity, item["message"].as_str()?);
        (finding.tool, finding.score) = (item["tool"].as_str().map(String::from), item["score"].as_f64());
        finding.tool_index = finding.tool.as_deref().and_then(|name| catalog.find(name));
        finding.catalog = item["page"].as_str().unwrap_or_default().into();
        Some(finding)
    };
    result.as_array().and_then(|items| items.iter().map(finding).collect()).unwrap_or_else(|| {
        vec![failed(judge, catalog, "it returned something other than findings with a string `rule` and `message`")]
    })
}
