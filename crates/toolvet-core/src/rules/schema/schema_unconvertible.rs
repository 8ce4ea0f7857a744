use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};

pub(crate) const META: Meta = Meta {
    id: "schema-unconvertible",
    severity: Severity::Error,
    summary: "A type in source code that its framework cannot turn into JSON Schema.",
    why: "The framework fails when it is asked for its tools, so one such type takes away every tool of the server. \
          zod 4 throws on `z.date()` and `z.bigint()`, and the Go SDK on a tag such as `jsonschema:\"description=…\"`. \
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
            findings.report(at, why).help(
                "use a type that JSON has, such as `z.iso.datetime()` for a date; in a Go tag, write only the description",
            );
        }
    }
}

cases![
    text(r#"{"name": "a", "inputSchema": {"properties": {"p": {}}}, "_meta": {"toolvet/refused": {"/inputSchema/properties/p": "It throws."}}}"#)
        .errs("/inputSchema/properties/p"),
    named(&["ping"]).passes(),
];
