use super::{Doc, Tier, example};
use crate::dialect::SCHEMA_KEYS;
use crate::text::phrase::{code, nearest};
use crate::{Findings, Rule, Severity, Subject};

pub(super) const DOC: Doc = Doc {
    id: "tool-malformed",
    severity: Severity::Error,
    tier: Tier::Default,
    summary: "An entry that cannot be read as a tool.",
    why: "An entry with no name, or with a field of the wrong kind, fails the request. A schema under a misspelt key \
          is never sent, so the model calls the tool with no arguments.",
    example: example(
        r#"{"name": "ping", "inputschema": {"type": "object"}}"#,
        r#"{"name": "ping", "inputSchema": {"type": "object"}}"#,
    ),
};

options!(ToolMalformed {});

impl Rule for ToolMalformed {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let (tool, body) = (subject.tool, subject.tool.body());
        if !body.is_object() {
            findings.report("", format!("this entry is {}, not a tool", body.describe()));
            return;
        }
        if !body.has("name") {
            findings.report(tool.pointer("name"), "this tool has no `name`");
        }
        for key in ["name", "description"] {
            if let Some(value) = body.field(key).filter(|value| value.as_str().is_none()) {
                findings.report(tool.pointer(key), format!("`{key}` is {}, not a string", value.describe()));
            }
        }
        if let Some((key, hints)) = tool.dialect.hints_key().zip(tool.hints()) {
            if !hints.is_object() {
                findings.report(tool.pointer(key), format!("`{key}` is {}, not an object", hints.describe()));
            }
            for (hint, value) in
                hints.entries().filter(|(hint, value)| hint.ends_with("Hint") && value.as_str().is_some())
            {
                let message = format!("{} is the string {value}; it must be true or false", code(hint));
                findings.report(crate::json::pointer::join(&tool.pointer(key), hint), message);
            }
        }
        if tool.schema().is_some() {
            return;
        }
        if body.has(tool.schema_key()) {
            findings
                .report(tool.pointer(tool.schema_key()), "Bedrock's `inputSchema` must hold the schema under `json`");
        }
        for (key, _) in body
            .entries()
            .filter(|(key, value)| value.has("type") && !SCHEMA_KEYS.contains(key) && !key.starts_with("out"))
        {
            if let Some(meant) = nearest(key, SCHEMA_KEYS, 0.6) {
                findings
                    .report(tool.pointer(key), format!("no client reads a schema under {}", code(key)))
                    .help(format!("did you mean `{meant}`?"));
            }
        }
    }
}
