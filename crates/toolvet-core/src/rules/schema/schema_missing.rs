use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::fix::{Fix, Safety};
use crate::finding::meta::{Meta, Tier, example};
use crate::finding::{Findings, Severity};
use crate::rules::catalog::parameters_unread;
use crate::syntax::json::Json;

pub(crate) const META: Meta = Meta {
    id: "schema-missing",
    severity: Severity::Info,
    tier: Tier::FixOnly,
    summary: "No input schema, in a format that asks for one.",
    why: "The fix is unsafe, since an empty schema claims that the tool takes no input, which only its author knows.",
    example: example(r#"{"name": "ping"}"#, r#"{"name": "ping", "inputSchema": {"type": "object"}}"#),
    fixes: &[Safety::Unsafe],
    ..Meta::USUAL
};

rule!(SchemaMissing {});

impl Rule for SchemaMissing {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;

        if tool.schema().is_none() && !tool.dialect.schema_is_optional() && parameters_unread::stray_key(tool).is_none()
        {
            findings
                .report(tool.schema_pointer(), "the tool has no input schema")
                .fix(|| Some(open_schema(subject, Safety::Unsafe)));
        }
    }
}

/// A fix that adds the schema `{"type": "object"}`. Any arguments are accepted both before and after it.
pub(crate) fn open_schema(subject: &Subject<'_>, safety: Safety) -> Fix {
    let schema = Json::object([("type", "object".into())]);
    Fix::set("add an object schema", safety, subject.tool.schema_pointer(), schema)
}

cases![
    named(&["ping"]).advises("/inputSchema").fixes("/inputSchema/type", "object"),
    tool(json!({ "type": "function" })).passes(),
];
