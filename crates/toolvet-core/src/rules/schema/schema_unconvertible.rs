use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};

pub(crate) const META: Meta = Meta {
    id: "schema-unconvertible",
    severity: Severity::Error,
    summary: "A schema in source code that its framework cannot serve as it was meant.",
    why: "The framework fails when it is asked for its tools, so one such type takes away every tool of the server. \
          zod 4 throws on `z.date()` and `z.bigint()`, and the Go SDK on a tag such as `jsonschema:\"description=…\"`. \
          The rule also finds JSON Schema where the TypeScript SDK wants zod, a zod schema that a list handler gives \
          as it is, and JSON's `false` in Python. \
          The example is such a tool as `toolvet dump` shows it.",
    example: example(
        r#"{"name": "get_tide", "inputSchema": {"properties": {"day": {}}}, "_meta": {"toolvet/refused": {"/inputSchema/properties/day": "zod 4 cannot turn `z.date()` into JSON Schema, and throws"}}}"#,
        r#"{"name": "get_tide", "inputSchema": {"properties": {"day": {"type": "string", "format": "date"}}}}"#,
    ),
    ..Meta::USUAL
};

rule!(SchemaUnconvertible {});

impl Rule for SchemaUnconvertible {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for (at, why) in subject.tool.refusals() {
            findings.report(at, why);
        }
    }
}

cases![
    text(r#"{"name": "a", "inputSchema": {"properties": {"p": {}}}, "_meta": {"toolvet/refused": {"/inputSchema/properties/p": "It throws."}}}"#)
        .errs("/inputSchema/properties/p"),
    named(&["ping"]).passes(),
];
