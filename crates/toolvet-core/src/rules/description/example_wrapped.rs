use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};

pub(crate) const META: Meta = Meta {
    id: "example-wrapped",
    severity: Severity::Warn,
    summary: "An example that wraps the arguments in a whole call.",
    why: "Smaller models copy the example, and send `name` and `arguments` as the tool's arguments.",
    example: example(
        r#"{"name": "get_order", "description": "Gets an order. Example: {\"name\": \"get_order\", \"arguments\": {\"id\": 7}}"}"#,
        r#"{"name": "get_order", "description": "Gets an order. Example: {\"id\": 7}"}"#,
    ),
    ..Meta::USUAL
};

rule!(ExampleWrapped {});

const NAME_KEYS: [&str; 3] = ["name", "tool", "tool_name"];
const ARGUMENT_KEYS: [&str; 5] = ["arguments", "args", "input", "parameters", "params"];

impl Rule for ExampleWrapped {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let (tool, text) = (subject.tool, subject.tool.description());
        if !text.contains('{') {
            return;
        }
        let is_its_own = |key: &str| subject.params().iter().any(|param| param.top_level && param.name == key);
        let quoted_name = format!("\"{}\"", tool.name());
        let is_in_an_envelope = |(at, _): (usize, &str)| {
            let key = text[..at].trim_end().strip_suffix(':')?.trim_end().strip_suffix('"')?.rsplit('"').next()?;
            let after = text[at + quoted_name.len()..].trim_start().strip_prefix(',')?.trim_start();
            let next_key = after.strip_prefix('"')?.split('"').next()?;
            (NAME_KEYS.contains(&key) && ARGUMENT_KEYS.contains(&next_key) && !is_its_own(next_key)).then_some(next_key)
        };
        if let Some(key) = text.match_indices(&quoted_name).find_map(is_in_an_envelope) {
            findings
                .report(
                    tool.pointer("description"),
                    format!("its example wraps the arguments in `{key}`, beside the tool's name"),
                )
                .at_words(key)
                .help("show only the arguments");
        }
    }
}

cases![
    described(r#"Example: { "name": "get_tide", "arguments": { "port": "Hull" } }"#, json!({})).warns("/description"),
    described(r#"Example: { "name": "get_tide", "arguments": {} }"#, json!({ "arguments": {} })).passes(),
    described(r#"Then call { "name": "get_wind", "arguments": {} }"#, json!({})).passes(),
];
