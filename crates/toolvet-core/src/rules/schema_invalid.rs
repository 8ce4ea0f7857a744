use super::{Doc, Tier, example};
use crate::fix::repair;
use crate::json::Json;
use crate::schema::Types;
use crate::schema::meta::{self, Draft, Fault, Reading};
use crate::text::phrase::code;
use crate::{Findings, Rule, Severity, Subject};

pub(super) const DOC: Doc = Doc {
    id: "schema-invalid",
    severity: Severity::Error,
    tier: Tier::Default,
    summary: "An input schema that is not valid JSON Schema, or not for an object.",
    why: "Providers reject the whole request. A schema is read by the draft that it names: draft-04, -06, -07, 2019-09 \
          and 2020-12 are all valid. A `$ref` is never fetched, so one that points outside the schema is a fault.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "int"}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "integer"}}}}"#,
    ),
};

options!(SchemaInvalid {
    /// Accept only draft 2020-12 as Ajv compiles it, and report one fault for each tool, as toolmark does.
    faithful: bool = false,
});

impl Rule for SchemaInvalid {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let Some(schema) = subject.tool.schema() else { return };
        if self.faithful {
            if let Some(fault) = first_ajv_fault(subject, schema) {
                findings.report(fault.pointer, fault.message);
            }
            return;
        }
        let faults = subject.schema_faults();
        let root = root_fault(subject, schema).filter(|root| {
            (schema.is_object() || schema.as_bool().is_some())
                && faults.iter().all(|fault| fault.pointer != root.pointer)
        });
        for fault in root.iter().chain(faults) {
            findings.report(&fault.pointer, &fault.message).fix(|| repair::schema_fault(subject, &fault.pointer));
        }
    }
}

fn root_fault(subject: &Subject<'_>, schema: &Json) -> Option<Fault> {
    let at = subject.tool.schema_pointer();
    match schema.field("type") {
        Some(declared) if declared.as_str().map(Types::named) == Some(Types::OBJECT) => None,
        Some(declared) => {
            let message =
                format!("the schema's root `type` is {}; arguments are always an `object`", code(declared.to_string()));
            Some(Fault { pointer: at + "/type", message })
        }
        None if schema.is_object() && schema.members().is_empty() && subject.tool.dialect.schema_is_optional() => None,
        None => Some(Fault { pointer: at, message: "the schema's root lacks `\"type\": \"object\"`".into() }),
    }
}

fn first_ajv_fault(subject: &Subject<'_>, schema: &Json) -> Option<Fault> {
    let known = ["https://json-schema.org/draft/2020-12/schema", "http://json-schema.org/schema", ""];
    let other_draft =
        schema.text("$schema").filter(|uri| !known.contains(&uri.strip_suffix('#').unwrap_or(uri))).map(|uri| Fault {
            pointer: subject.tool.schema_pointer() + "/$schema",
            message: format!("`$schema` is {}, not draft 2020-12", code(uri)),
        });
    let reading = Reading { draft: Draft::Latest, null_is_absent: false, gemini: false };
    other_draft
        .or_else(|| meta::shape_faults(&subject.outline, reading).into_iter().next())
        .or_else(|| meta::compile_faults(&subject.outline, true).into_iter().next())
        .or_else(|| root_fault(subject, schema))
}
