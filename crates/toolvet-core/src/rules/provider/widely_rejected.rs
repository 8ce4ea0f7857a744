use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};
use crate::profiles::usual;
use crate::rules::provider::objector;
use crate::rules::registry::{Build, NoOptions, Setup};

pub(crate) const META: Meta = Meta {
    id: "widely-rejected",
    severity: Severity::Warn,
    summary: "With no `--target`: something that a major provider or client refuses.",
    why: "An MCP tool is held to OpenAI, Anthropic, Claude Code and MCP's own SDK, and to what two other targets \
          refuse alike. A function is held to the provider that its file's form or its program's imports show, or else \
          to OpenAI and Anthropic. It is an error where clients drop the server's whole list. With a `--target`, \
          `provider-rejects` takes this rule's place, gives each entry's source, and offers fixes.",
    example: example(
        r#"{"name": "tag", "inputSchema": {"type": "object", "properties": {"tags": {"type": "array"}}}}"#,
        r#"{"name": "tag", "inputSchema": {"type": "object", "properties": {"tags": {"type": "array", "items": {}}}}}"#,
    ),
    ..Meta::USUAL
};

pub(crate) struct WidelyRejected;

impl Build for WidelyRejected {
    type Options = NoOptions;

    fn build(_: NoOptions, setup: &Setup) -> Option<Self> {
        setup.targets.is_empty().then_some(Self)
    }
}

impl Rule for WidelyRejected {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for objection in usual::objections(subject) {
            let drops_the_list = usual::drops_the_list(&objection);
            let lead = if drops_the_list { "the server's whole list is dropped by" } else { "rejected by" };
            objector::report(lead, &objection, findings)
                .severity(if drops_the_list { Severity::Error } else { Severity::Warn })
                .help("see what `toolvet fix --unsafe` offers with that `--target`");
        }
    }
}

cases![
    param(json!({ "type": "array" })).warns(""),
    named(&["tides.get"]).warns("/name"),
    tool(json!({ "title": null, "inputSchema": { "type": "object", "properties": { "p": true } } }))
        .errs("/inputSchema/properties/p"),
    param(json!({ "type": "array" })).target("anthropic").passes(),
    param(json!({ "type": "string", "const": "a" })).passes(),
    catalog(json!({ "name": "tag", "input_schema": { "type": "object", "properties": { "p": { "type": "array" } } } }))
        .passes(),
];
