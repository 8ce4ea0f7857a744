use super::{Doc, Tier, example};
use crate::schema::validate::{Verdict, validate};
use crate::text::phrase::code;
use crate::{Findings, Rule, Severity, Subject};

pub(super) const DOC: Doc = Doc {
    id: "default-invalid",
    severity: Severity::Warn,
    tier: Tier::Default,
    summary: "A `default` that its own schema rejects.",
    why: "Models copy defaults, and the call then fails validation. `default: null` on an optional parameter is how \
          Python writes \"none\", and is no fault.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "integer", "default": "20"}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "integer", "default": 20}}}}"#,
    ),
};

options!(DefaultInvalid {});

impl Rule for DefaultInvalid {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let outline = &subject.outline;
        for node in &outline.nodes {
            let Some(default) = node.schema.get("default") else { continue };
            let is_required = || {
                outline.parent(node).is_some_and(|owner| {
                    crate::schema::required(owner.schema).any(|name| Some(name) == node.property())
                })
            };
            if default.is_null() && (subject.tool.has_gemini_schema() || !is_required()) {
                continue;
            }
            if let Verdict::Invalid(cause) = validate(default, node.schema, &outline.resolver) {
                let message = format!(
                    "the default {} of {} is invalid: {cause}",
                    code(default.to_string()),
                    outline.subject(node)
                );
                findings
                    .report(outline.keyword_pointer(node, "default"), message)
                    .help("correct the default, or the schema");
            }
        }
    }
}
