use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::schema::validate::{Verdict, validate};

pub(crate) const META: Meta = Meta {
    id: "default-invalid",
    severity: Severity::Warn,
    summary: "A `default` that its own schema rejects.",
    why: "Models copy defaults, and the call then fails validation. A server may take null and leave that out of its schema, so \
          `default: null` on an optional parameter is only reported in source, as for Python's `limit: int = None`.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "integer", "default": "20"}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "integer", "default": 20}}}}"#,
    ),
    concern: Concern::Consistency,
    ..Meta::USUAL
};

rule!(DefaultInvalid {});

impl Rule for DefaultInvalid {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let outline = &subject.outline;
        for node in &outline.nodes {
            let Some(default) = node.schema.get("default") else { continue };
            let may_take_null = !node.is_required && !subject.tool.is_in_program();
            if default.is_null() && (subject.tool.has_gemini_schema() || may_take_null) {
                continue;
            }
            if let Verdict::Invalid(cause) = validate(default, node.schema, &outline.resolver)
                && !subject.tool.has_unknown_in(&outline.pointer(node))
            {
                let message = format!(
                    "the default {} of {} is invalid: {cause}",
                    code(default.to_string()),
                    outline.subject(node)
                );
                findings
                    .report(outline.keyword_pointer(node, "default"), message)
                    .help("correct the default, or let the type take it");
            }
        }
    }
}

cases![
    param(json!({ "enum": ["high", "low"], "default": "slack" })).warns("/default"),
    param(json!({ "type": "string", "default": null })).passes(),
];
