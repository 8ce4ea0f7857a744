use foldhash::HashSet;

use crate::analysis::passages::{Described, Passage, quoted};
use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::claims;
use crate::language::claims::Stated;
use crate::schema;
use crate::schema::Types;

pub(crate) const META: Meta = Meta {
    id: "required-mismatch",
    severity: Severity::Warn,
    summary: "\"Optional\" on a required parameter, or \"required\" on an optional one.",
    why: "The model leaves out what it must send, or makes up what it need not. A required parameter that takes `null` \
          may be called optional, as strict modes demand, and a requirement with a condition is left alone.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"shop": {"type": "string", "description": "Optional. The shop."}}, "required": ["shop"]}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"shop": {"type": "string", "description": "Optional. The shop."}}}}"#,
    ),
    concern: Concern::Consistency,
    ..Meta::USUAL
};

rule!(RequiredMismatch {});

impl Rule for RequiredMismatch {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let in_some_branch = std::cell::LazyCell::new(|| {
            let branches = subject.outline.nodes.iter().filter(|node| node.is_in_place());
            branches.flat_map(|node| schema::required(node.schema)).collect::<HashSet<_>>()
        });
        for about in subject.described() {
            let param = about.param;
            let Some((passage, stated)) =
                about.passages.iter().find_map(|passage| Some((passage, stated_in(passage, &about)?)))
            else {
                continue;
            };
            let (schema_says, help) = match (stated.value, param.required) {
                (false, true) if !param.types.has(Types::NULL) || param.schema.get("default").is_some() => {
                    ("lists it", "take it out of `required`, or correct the text")
                }
                (true, false) if !in_some_branch.contains(param.name) => {
                    ("lacks it", "add it to `required`, or correct the text")
                }
                _ => continue,
            };
            let list = param.required_pointer();
            findings
                .report(
                    about.passage_pointer(passage),
                    format!("the text of {} says {}, but `required` {schema_says}", about.name(), quoted(stated.quote)),
                )
                .at_words(stated.quote)
                .param(&param.path)
                .help(help)
                .against(list, "the schema's list");
        }
    }
}

fn stated_in<'a>(passage: &Passage<'a>, about: &Described<'_, 'a>) -> Option<Stated<'a, bool>> {
    let in_note =
        passage.note.into_iter().flat_map(|note| note.split(',')).map(str::trim).filter(|part| !part.contains(' '));
    let has_parts = about.param.has_parts
        || about.types().has(Types::OBJECT)
        || about.types().has(Types::ARRAY)
        || passage.text.contains("JSON");
    in_note.chain([passage.text]).find_map(|text| claims::requirement(text, has_parts))
}

cases![
input(json!({ "properties": { "a": { "description": "The port (optional)." } }, "required": ["a"] })).warns("/properties/a/description"),
param(json!({ "description": "Required. The port." })).warns("/description"),
param(json!({ "description": "The port. For 'get', required." })).passes(),
described("Finds.\nArgs:\n  port (str, required): Its name.", json!({ "port": {} })).warns("/description"),
input(json!({ "properties": { "a": { "type": ["string", "null"], "description": "Optional." } }, "required": ["a"] })).passes(),
input(json!({ "properties": { "a": { "description": "Required." } }, "anyOf": [{ "required": ["a"] }] })).passes(),
input(json!({ "properties": { "a": { "type": "object", "description": "A port (optional) and a day." } }, "required": ["a"] })).passes(),
];
