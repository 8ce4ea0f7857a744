use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::observation::Fact;
use crate::finding::fix::{Fix, Safety};
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::language::value_list;
use crate::schema::params::Param;
use crate::schema::{self, Types};
use crate::syntax::json::Json;

pub(crate) const META: Meta = Meta {
    id: "enum-in-prose",
    severity: Severity::Warn,
    summary: "A parameter's values listed in its description, with no `enum`.",
    why: "Providers can hold a model to an `enum`, and not to prose. Lists that are only samples (\"e.g.\", \"such \
          as\", \"etc.\") are left alone.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"state": {"type": "string", "description": "One of: open, paid."}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"state": {"type": "string", "enum": ["open", "paid"]}}}}"#,
    ),
    fixes: &[Safety::Unsafe],
    ..Meta::USUAL
};

rule!(EnumInProse {});

impl Rule for EnumInProse {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for about in subject.described().filter(|about| !about.param.listed && !about.param.schema.has("pattern")) {
            let param = about.param;
            let is_list = about.types() == Types::ARRAY;
            let is_text = |types: Types| types.is_empty() || types.without(Types::NULL) == Types::STRING;
            let takes_text = match is_list {
                true => {
                    !param.has_parts
                        && about.keyword("items").all(|items| is_text(Types::declared(items)) && !items.has("pattern"))
                }
                false => is_text(param.types),
            };
            let find = if is_list { value_list::find_for_items } else { value_list::find };
            let mut passages = about.passages.iter().filter(|_| takes_text);
            let Some((passage, values)) = passages.find_map(|passage| Some((passage, find(passage.text)?))) else {
                continue;
            };
            // A default outside the list shows that the list is not whole.
            if param.schema.text("default").is_some_and(|default| !default.is_empty() && !values.contains(&default)) {
                continue;
            }
            // So does a branch of the handler for another value.
            let is_listed = |text: &String| values.iter().any(|value| value.eq_ignore_ascii_case(text));
            if !compared_with(subject, &param.path).all(is_listed) {
                continue;
            }
            let suggestion = suggestion(&values);
            let help = format!("add {suggestion}{}", if is_list { " to its `items`" } else { "" });
            findings
                .report(about.passage_pointer(passage), format!("{} lists its values in prose", code(&param.path)))
                .at_words(passage.text.lines().next().unwrap_or_default())
                .param(&param.path)
                .help(help)
                .fix(|| list_values(param, &values, is_list))
                .suggestion = Some(suggestion);
        }
    }
}

/// The texts that the tool's handler compares this parameter with.
fn compared_with<'a>(subject: &Subject<'a>, path: &str) -> impl Iterator<Item = &'a String> {
    subject.tool.observations().iter().flat_map(move |seen| match &seen.fact {
        Fact::Compares { param, values } if param == path => &values[..],
        _ => &[],
    })
}

pub(crate) fn suggestion(values: &[&str]) -> String {
    format!("\"enum\": {}", Json::array(values.iter().copied()))
}

pub(crate) fn list_values(param: &Param<'_>, values: &[&str], is_list: bool) -> Option<Fix> {
    let title = format!("list the values of {} in `enum`", code(&param.path));
    let listed = values.iter().map(|value| Json::from(*value));
    let wanted = if is_list { Types::ARRAY } else { Types::STRING };
    let branch = param.schema.list("anyOf").iter().position(|branch| Types::declared(branch) == wanted);
    let (at, allows_null) = match branch {
        Some(index) => (format!("{}/anyOf/{index}", param.pointer), false),
        None if param.schema.has("$ref") || schema::branches(param.schema).next().is_some() => return None,
        None => (param.pointer.clone(), param.types.has(Types::NULL)),
    };
    let null = (allows_null && !is_list).then(Json::default);
    Some(Fix::set(
        title,
        Safety::Unsafe,
        at + if is_list { "/items/enum" } else { "/enum" },
        Json::array(listed.chain(null)),
    ))
}

cases![
    param(json!({ "description": "Must not be one of: admin, root." })).passes(),
    param(json!({ "description": "Invalid values: admin, root." })).passes(),
    param(json!({ "description": "Must start with one of: http, ftp." })).passes(),
    param(json!({ "description": "A file, ending in one of: png, gif." })).passes(),
    param(json!({ "description": "A URL, or one of: home, back." })).passes(),
    param(json!({ "description": "If it is not a draft, one of: open, shut." })).warns("/description"),
    input(json!({ "properties": { "tide": { "description": "One of: high, low." } } }))
        .seen(Fact::Compares { param: "tide".into(), values: vec!["slack".into()] })
        .passes(),
    param(json!({ "type": "string", "description": "One of: asc, desc, ——— default is asc" })).passes(),
    param(json!({ "description": "What the gate does: open, shut or hold." })).warns("/description"),
    param(json!({ "description": "What to search for: boat, berth or owner." })).passes(),
    param(json!({ "description": "Part type: 'engines-diesel.small' or 'engines-outboard.large'" })).passes(),
    param(json!({ "description": "Must be one of bay, port, or river. 'Robin Hood Bay' is a good one." })).passes(),
    param(json!({ "type": "array", "description": "Any of: high, low." }))
        .warns("/description")
        .fixes("/items/enum", ["high", "low"]),
    described("Finds.\nArgs:\n  tide: One of: high, low.", json!({ "tide": {} })).warns("/description"),
    param(json!({ "description": "One of: high, low." })).warns("/description").fixes("/enum", ["high", "low"]),
    param(json!({ "description": "One of: high, low.", "default": "slack" })).passes(),
    param(json!({ "description": "A tide, e.g. high | low." })).passes(),
];
