use std::cell::LazyCell;

use foldhash::HashSet;

use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code_list;
use crate::language::value_list;
use crate::syntax::json::Json;

pub(crate) const META: Meta = Meta {
    id: "enum-mismatch",
    severity: Severity::Warn,
    summary: "Values in the text that differ from those in `enum`.",
    why: "A value that only the text offers is refused, and one that a closed list in the text leaves out is hardly \
          ever chosen.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"state": {"description": "One of: open, paid, lost.", "enum": ["open", "paid"]}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"state": {"description": "One of: open, paid.", "enum": ["open", "paid"]}}}}"#,
    ),
    concern: Concern::Consistency,
    ..Meta::USUAL
};

rule!(EnumMismatch {});

impl Rule for EnumMismatch {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let in_any_enum = LazyCell::new(|| values_of_all(subject));
        let is_in_any_enum = |value: &str| in_any_enum.contains(value);
        for about in subject
            .described()
            .filter(|about| about.param.listed && !about.param.has_parts && !about.passages.is_empty())
        {
            let Some(values) = about.values() else { continue };
            let values: Vec<&str> = values.into_iter().filter_map(Json::as_str).collect();
            let fault_in = |text| fault(text, &values, subject, is_in_any_enum);
            let fault = about.passages.iter().find_map(|passage| Some((passage, fault_in(passage.text)?)));
            if let Some((passage, fault)) = fault {
                findings
                    .report(about.passage_pointer(passage), format!("the text of {} {fault}", about.name()))
                    .param(&about.param.path)
                    .help("list the same values in both")
                    .against(about.keyword_pointer("enum"), "the schema's values");
            }
        }
    }
}

/// The listed values of all the tool's parameters, because one parameter's text may mention another's values.
fn values_of_all<'a>(subject: &Subject<'a>) -> HashSet<&'a str> {
    let lists = subject.described().take(200).filter(|about| about.param.listed).filter_map(|about| about.values());
    lists.flat_map(|list| list.into_iter().take(200)).filter_map(Json::as_str).collect()
}

fn fault(text: &str, values: &[&str], subject: &Subject<'_>, is_in_any_enum: impl Fn(&str) -> bool) -> Option<String> {
    let closed = value_list::find(text);
    // The set is built lazily, because most texts list no values and an `enum` may be long.
    let allowed = LazyCell::new(|| values.iter().map(|value| value.to_lowercase()).collect::<HashSet<_>>());
    let listed = closed.clone().or_else(|| value_list::run_with(text, |word| allowed.contains(&word.to_lowercase())));
    let offered = listed.unwrap_or_else(|| value_list::offered(text));
    let (known, mut unknown): (Vec<&str>, Vec<&str>) =
        offered.iter().partition(|value| allowed.contains(&value.to_lowercase()));
    if closed.is_none() {
        let is_other_name = |name: &str| {
            subject.catalog.find(name).is_some() || subject.params().iter().take(200).any(|param| param.name == name)
        };
        let has_other_form = |value: &str| {
            ['.', ' ', '&', '=']
                .iter()
                .any(|&mark| value.contains(mark) && !values.iter().any(|own| own.contains(mark)))
        };
        let is_a_field = |value: &str| {
            text.split('{')
                .skip(1)
                .take(20)
                .any(|rest| rest.split('}').next().is_some_and(|fields| fields.contains(value)))
        };
        unknown.retain(|value| !is_a_field(value) && !is_in_any_enum(value) && value.contains(char::is_alphanumeric));
        unknown.retain(|value| {
            !["default", "optional", "required"].contains(value)
                && !is_other_name(value)
                && !has_other_form(value)
                && !value_list::KINDS_OF_VALUE.contains(value)
        });
    }
    // If most of the listed values are not in the `enum`, the text is listing something else.
    if known.is_empty() || (closed.is_none() && (known.len() < 2 || known.len() <= unknown.len())) {
        return None;
    }
    if !unknown.is_empty() {
        return Some(format!(
            "offers {}, which its `enum` lacks: that has {}",
            code_list(unknown, 5),
            code_list(values, 8)
        ));
    }
    closed?;
    let lowercase = text.to_lowercase();
    let unnamed: Vec<&&str> =
        values.iter().take(200).filter(|value| !lowercase.contains(&value.to_lowercase())).collect();
    (!unnamed.is_empty())
        .then(|| format!("lists only {}, but its `enum` has {} too", code_list(known, 8), code_list(unnamed, 5)))
}

cases![
    param(json!({ "description": "A '-' prefix reverses it: 'high', '-high', 'low'.", "enum": ["high", "-high", "low"] })).passes(),
param(json!({ "description": "'high' for floods, 'low' for ebbs, and 'slack' between.", "enum": ["high", "low"] })).warns("/description"),
param(json!({ "description": "Tides:\n- high: floods\n- low: ebbs\n- slack: between", "items": { "enum": ["high", "low"] } })).warns("/description"),
param(json!({ "description": "One of: high, low.", "enum": ["high", "low", "slack"] })).warns("/description"),
param(json!({ "description": "The tide (high/low/slack)", "enum": ["high", "low"] })).warns("/description"),
param(json!({ "description": "`high` or `low`: an `object` of `{ a, b }` rows, in `data.tides`.", "enum": ["high", "low"] })).passes(),
param(json!({ "description": "'high' or 'low'. An escaped '&lt;b&gt;' is refused.", "enum": ["high", "low"] })).passes(),
input(json!({ "properties": {
    "action": { "enum": ["add", "update"] },
    "tide": { "description": "What to keep on 'update': 'high' (default) or 'low'.", "enum": ["high", "low"] },
} })).passes(),
param(json!({ "description": "Whether `p` is 'high' or 'low'.", "enum": ["high", "low", "slack"] })).passes(),
param(json!({ "description": "One of: high, low, slack.", "anyOf": [{ "enum": ["high"] }, { "type": "string" }] })).passes(),
];
