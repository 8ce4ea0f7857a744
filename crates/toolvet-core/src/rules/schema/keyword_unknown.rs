use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::fix::{Fix, Safety, Step};
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::mentions::is_same_folded;
use crate::language::phrase::code;
use crate::schema::Types;

pub(crate) const META: Meta = Meta {
    id: "keyword-unknown",
    severity: Severity::Warn,
    summary: "A keyword that JSON Schema does not have, and that was meant to do something.",
    why: "`optional: true` or `maxlength` constrains nothing, and a strict validator refuses the whole schema. A key \
          that only labels a schema is left alone, since generators write many of those.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"state": {"type": "string", "optional": true}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object", "properties": {"state": {"type": "string"}}}}"#,
    ),
    fixes: &[Safety::Safe, Safety::Unsafe],
    ..Meta::USUAL
};

rule!(KeywordUnknown {});

/// The keywords that are written in another case or style by mistake.
const KEYWORDS: [&str; 22] = [
    "additionalProperties",
    "allOf",
    "anyOf",
    "default",
    "description",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "items",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "multipleOf",
    "oneOf",
    "pattern",
    "properties",
    "required",
    "type",
    "uniqueItems",
];

/// What other schema languages call a keyword.
const FOREIGN: [(&str, &str); 14] = [
    ("allowedValues", "enum"),
    ("choices", "enum"),
    ("defaultValue", "default"),
    ("desc", "description"),
    ("enums", "enum"),
    ("ge", "minimum"),
    ("gt", "exclusiveMinimum"),
    ("le", "maximum"),
    ("lt", "exclusiveMaximum"),
    ("maxValue", "maximum"),
    ("minValue", "minimum"),
    ("regex", "pattern"),
    ("max", "maximum"),
    ("min", "minimum"),
];

impl Rule for KeywordUnknown {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let outline = &subject.outline;
        for node in outline.nodes.iter().filter(|_| !subject.tool.has_gemini_schema()) {
            for (key, value) in node.schema.entries().filter(|(key, _)| !KEYWORDS.contains(key)) {
                let is_about_presence =
                    matches!(key, "optional" | "isOptional" | "isRequired") && value.as_bool().is_some();
                let meant = meant_by(key, node.types).filter(|meant| !node.schema.has(meant));
                if !is_about_presence && meant.is_none() {
                    continue;
                }
                let at = outline.keyword_pointer(node, key);
                let help = meant.map_or("only the object's `required` says what may be left out".into(), |meant| {
                    format!("write `{meant}`")
                });
                let fix = match meant {
                    Some(meant) => Fix::new(
                        format!("write `{meant}` for {}", code(key)),
                        Safety::Unsafe,
                        [Step::RenameKey(at.clone(), meant)],
                    ),
                    None => Fix::new(format!("remove {}", code(key)), Safety::Safe, [Step::Remove(at.clone())]),
                };
                // To remove a claim that `required` contradicts would hide the fault.
                let agrees = meant.is_some() || (value.as_bool() == Some(node.is_required)) == (key == "isRequired");
                let finding = findings.report(
                    at,
                    format!("{} has {}, which JSON Schema does not have", outline.subject(node), code(key)),
                );
                finding.help(help).fix(|| agrees.then_some(fix)).param = node.property().map(String::from);
            }
        }
    }
}

fn meant_by(key: &str, types: Types) -> Option<&'static str> {
    let spellings = KEYWORDS.iter().map(|keyword| (*keyword, *keyword)).chain(FOREIGN);
    let (_, meant) = spellings
        .into_iter()
        .find(|(spelling, _)| is_same_folded(spelling, key))
        .filter(|_| !key.starts_with(['$', '_']))?;
    Some(match (meant, types.without(Types::NULL)) {
        ("minimum", Types::STRING) => "minLength",
        ("maximum", Types::STRING) => "maxLength",
        ("minimum", Types::ARRAY) => "minItems",
        ("maximum", Types::ARRAY) => "maxItems",
        _ => meant,
    })
}

cases![
    param(json!({ "optional": true })).warns("/optional").fixes("/optional", json!(null)),
    param(json!({ "type": "string", "max_length": 5 })).warns("/max_length").fixes("/maxLength", 5),
    param(json!({ "type": "array", "min": 1 })).warns("/min").fixes("/minItems", 1),
    param(json!({ "x-order": 1, "example": "a", "nullable": true })).passes(),
    input(json!({ "properties": { "optional": {}, "min": {} } })).passes(),
];
