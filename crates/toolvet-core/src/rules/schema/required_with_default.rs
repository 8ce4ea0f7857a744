use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code_list;
use crate::schema::params::Param;
use crate::syntax::json::Json;
use crate::syntax::pointer;

pub(crate) const META: Meta = Meta {
    id: "required-with-default",
    severity: Severity::Warn,
    summary: "A required parameter that has a `default`.",
    why: "The default never applies, and a model that trusts it leaves the argument out and is refused. A strict tool \
          must require everything, and is left alone.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "integer", "default": 20}}, "required": ["limit"]}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "integer", "default": 20}}}}"#,
    ),
    ..Meta::USUAL
};

rule_for_targets!(RequiredWithDefault);

impl Rule for RequiredWithDefault {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let has_both = |param: &&Param<'_>| param.required && param.schema.has("default") && !param.constant;
        let params: Vec<_> = subject.params().iter().filter(has_both).collect();
        let Some(first) = params.first().filter(|_| !self.0.is_strict_for(subject.tool)) else { return };
        let with_default = |param: &&Param<'_>| {
            format!("{} = {}", param.path, param.schema.get("default").map(Json::to_string).unwrap_or_default())
        };
        let finding = findings.report_list(
            &pointer::join(&first.pointer, "default"),
            params.iter().map(with_default).collect(),
            |names| format!("`required` lists what has a default: {}", code_list(names, 4)),
        );
        finding.param(&first.path).help("take it out of `required`, or drop the default");
        finding.against(first.required_pointer(), "required here");
        for param in &params[1..] {
            finding.also_at(pointer::join(&param.pointer, "default"), "required too");
        }
    }
}

cases![
    input(json!({ "properties": { "a": { "default": 1 } }, "required": ["a"] })).warns("/properties/a/default"),
    input(json!({ "properties": { "a": { "default": 1 } }, "required": ["a"] })).target("openai-strict").passes(),
    input(json!({ "properties": { "a": { "const": "x", "default": "x" }, "b": { "default": 1 } }, "required": ["a"] }))
        .passes(),
];
