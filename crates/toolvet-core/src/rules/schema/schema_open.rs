use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::observation::Fact;
use crate::finding::fix::{Fix, Safety};
use crate::finding::meta::{Meta, Tier, example};
use crate::finding::{Findings, Severity};
use crate::schema;

pub(crate) const META: Meta = Meta {
    id: "schema-open",
    severity: Severity::Info,
    tier: Tier::FixOnly,
    summary: "An input schema that takes arguments that it does not declare.",
    why: "A misspelt argument is then dropped in silence. A schema that is put together from others is left alone.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {}, "additionalProperties": false}}"#,
    ),
    fixes: &[Safety::Unsafe],
    ..Meta::USUAL
};

rule!(SchemaOpen {});

impl Rule for SchemaOpen {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let Some(root) = subject.tool.schema().filter(|_| !subject.tool.has_gemini_schema()) else { return };
        let Some(declared) = root.get("properties").filter(|properties| properties.is_object()) else { return };
        let is_settled = SETTLES_OTHERS.iter().any(|keyword| root.has(keyword));
        if !is_settled && schema::required(root).all(|name| declared.get(name).is_some()) {
            let at = subject.tool.schema_pointer() + "/additionalProperties";
            // Only the author knows whether a key that the handler reads is meant to be refused.
            let is_in_dispute = subject.tool.refusals().next().is_some()
                || subject.tool.observations().iter().any(|seen| matches!(seen.fact, Fact::ReadsUndeclared { .. }));
            findings.report(&at, "nothing says whether other arguments are allowed").fix(|| {
                (!is_in_dispute).then(|| Fix::set("refuse arguments that are not declared", Safety::Unsafe, at, false))
            });
        }
    }
}

/// Keywords that allow, refuse or declare more properties.
const SETTLES_OTHERS: [&str; 9] = [
    "additionalProperties",
    "unevaluatedProperties",
    "patternProperties",
    "$ref",
    "anyOf",
    "oneOf",
    "allOf",
    "if",
    "dependentSchemas",
];

cases![
    input(json!({ "properties": {} })).advises("/additionalProperties").fixes("/additionalProperties", false),
    input(json!({ "properties": {}, "required": ["port"] })).passes(),
    input(json!({ "properties": {}, "anyOf": [{}] })).passes(),
];
