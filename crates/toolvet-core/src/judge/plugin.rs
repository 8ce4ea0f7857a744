//! What a JavaScript judge is handed, and how its findings are taken in.

use serde_json::Value;

use crate::analysis::opinion::Opinion;
use crate::catalog::Catalog;
use crate::catalog::canonical::canonical_tool;
use crate::catalog::dialect::{Dialect, Hint};
use crate::catalog::tool::Tool;
use crate::finding::{Finding, Severity};
use crate::syntax::json::Json;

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

/// Reads a judge's result. Each finding's `catalog` holds the `page` that the judge gave it. A malformed result counts
/// as a failure of the judge.
pub fn opinion(judge: &str, catalog: &Catalog, result: &Value) -> Opinion {
    let finding = |item: &Value| {
        let severity = if item["severity"] == "error" { Severity::Error } else { Severity::Warn };
        let mut finding = Finding::new(item["rule"].as_str()?.to_owned(), severity, item["message"].as_str()?);
        finding.tool = item["tool"].as_str().map(String::from);
        finding.score = item["score"].as_f64();
        finding.tool_index = finding.tool.as_deref().and_then(|name| catalog.find(name));
        finding.catalog = item["page"].as_str().unwrap_or_default().into();
        Some(finding)
    };
    match result.as_array().and_then(|items| items.iter().map(finding).collect()) {
        Some(findings) => Opinion::Reported(findings),
        None => Opinion::Failed {
            judge: judge.into(),
            cause: "it returned something other than findings with a string `rule` and `message`".into(),
        },
    }
}
