//! Checks on a tool's own fields, beside its name and its input schema.

use crate::catalog::dialect::Dialect;
use crate::language::phrase::{code, code_list};
use crate::profiles::checks::Probe;
use crate::schema::validate::{Verdict, validate};
use crate::syntax::json::Json;
use crate::syntax::pointer;

enum Shape {
    Text,
    Flag,
    OneOf(&'static [&'static str]),
    List(&'static Shape),
    /// An object, with its required keys and the shape of each known key.
    Object(&'static [&'static str], &'static [(&'static str, Shape)]),
}

const ICON: Shape = Shape::Object(
    &["src"],
    &[
        ("src", Shape::Text),
        ("mimeType", Shape::Text),
        ("sizes", Shape::List(&Shape::Text)),
        ("theme", Shape::OneOf(&["light", "dark"])),
    ],
);
const ANNOTATIONS: Shape = Shape::Object(
    &[],
    &[
        ("title", Shape::Text),
        ("readOnlyHint", Shape::Flag),
        ("destructiveHint", Shape::Flag),
        ("idempotentHint", Shape::Flag),
        ("openWorldHint", Shape::Flag),
    ],
);
const MCP_TOOL: Shape = Shape::Object(
    &["name"],
    &[
        ("name", Shape::Text),
        ("title", Shape::Text),
        ("description", Shape::Text),
        ("icons", Shape::List(&ICON)),
        ("annotations", ANNOTATIONS),
        ("execution", Shape::Object(&[], &[("taskSupport", Shape::OneOf(&["required", "optional", "forbidden"]))])),
        ("_meta", Shape::Object(&[], &[])),
    ],
);

impl Shape {
    /// `at` gives the value's pointer.
    fn check(&self, value: &Json, at: &dyn Fn() -> String, probe: &mut Probe<'_, '_>) {
        let (fits, wanted) = match self {
            Self::Text => (value.as_str().is_some(), "a string"),
            Self::Flag => (value.as_bool().is_some(), "true or false"),
            Self::OneOf(names) => (value.as_str().is_some_and(|name| names.contains(&name)), "one of "),
            Self::List(_) => (value.is_array(), "a list"),
            Self::Object(..) => (value.is_object(), "an object"),
        };
        let name = || pointer::keys(&at()).collect::<Vec<_>>().join(".");
        match self {
            _ if !fits => probe.hit(|| {
                let names = if let Self::OneOf(names) = self { code_list(*names, 9) } else { String::new() };
                let subject = Some(name()).filter(|name| !name.is_empty()).map_or("a tool".into(), code);
                (at(), format!("{subject} is {}, and must be {wanted}{names}", value.describe()))
            }),
            Self::List(item) => {
                for (index, value) in value.items().iter().enumerate() {
                    item.check(value, &|| format!("{}/{index}", at()), probe);
                }
            }
            Self::Object(required, known) => {
                for key in required.iter().filter(|key| value.get(key).is_none()) {
                    probe.hit(|| (at(), format!("`{key}` is missing")));
                }
                // A `null` in an optional field of the tool itself is skipped, because a separate table entry reports
                // it.
                let is_own_entry = |key: &str, part: &Json| part.is_null() && key != "name" && at().is_empty();
                for (key, part) in value.entries().filter(|(key, part)| !is_own_entry(key, part)) {
                    if let Some((_, shape)) = known.iter().find(|(known, _)| *known == key) {
                        shape.check(part, &|| pointer::join(&at(), key), probe);
                    }
                }
            }
            _ => {}
        }
    }
}

pub(super) fn mcp_shapes(probe: &mut Probe<'_, '_>) {
    let tool = probe.subject.tool;
    if tool.dialect == Dialect::Mcp {
        MCP_TOOL.check(&tool.entry, &String::new, probe);
    }
}

fn has_hint(hints: Option<&Json>, key: &str) -> bool {
    hints.and_then(|hints| hints.get(key)?.as_bool()).is_some()
}

pub(super) fn hints_missing(probe: &mut Probe<'_, '_>, keys: &[&str]) {
    let tool = probe.subject.tool;
    let mut missing = keys.iter().filter(|key| !has_hint(tool.hints(), key)).peekable();
    if tool.dialect == Dialect::Mcp && missing.peek().is_some() {
        probe.hit(|| (tool.pointer("annotations"), format!("its directory demands {}", code_list(missing, 9))));
    }
}

pub(super) fn title_or_hint_missing(probe: &mut Probe<'_, '_>) {
    let tool = probe.subject.tool;
    let has_title = tool.body().has("title") || tool.hints().is_some_and(|hints| hints.has("title"));
    let has_effect = has_hint(tool.hints(), "readOnlyHint") || has_hint(tool.hints(), "destructiveHint");
    let lacks = [(!has_title).then_some("a `title`"), (!has_effect).then_some("`readOnlyHint` or `destructiveHint`")];
    let lacks: Vec<&str> = lacks.into_iter().flatten().collect();
    if tool.dialect == Dialect::Mcp && !lacks.is_empty() {
        let key = if has_title { "annotations" } else { "title" };
        probe.hit(|| (tool.pointer(key), format!("its directory demands {}", lacks.join(", and "))));
    }
}

pub(super) fn invalid_examples(probe: &mut Probe<'_, '_>) {
    let subject = probe.subject;
    let Some(schema) = subject.tool.schema() else { return };
    for (index, example) in subject.tool.body().list("input_examples").iter().enumerate() {
        if let Verdict::Invalid(cause) = validate(example, schema, &subject.outline.resolver) {
            let at = || format!("{}/{index}", subject.tool.pointer("input_examples"));
            probe.hit(|| (at(), format!("an example that the schema rejects: {cause}")));
        }
    }
}

/// The length of a schema as Codex sends it: compact, and with only the keywords that it keeps.
pub(super) fn bytes_in_codex(schema: &Json) -> usize {
    if !schema.is_object() {
        return schema.compact_length();
    }
    let of_value = |key: &str, value: &Json| match key {
        "properties" | "$defs" | "definitions" => {
            Some(1 + value.entries().map(|(name, part)| name.len() + 4 + bytes_in_codex(part)).sum::<usize>())
        }
        "anyOf" | "oneOf" | "allOf" => {
            Some(1 + value.items().iter().map(|part| 1 + bytes_in_codex(part)).sum::<usize>())
        }
        "items" | "additionalProperties" => Some(bytes_in_codex(value)),
        "$ref" | "type" | "description" | "enum" | "const" | "minItems" | "required" => Some(value.compact_length()),
        _ => None,
    };
    1 + schema.entries().filter_map(|(key, value)| Some(key.len() + 4 + of_value(key, value)?)).sum::<usize>()
}
