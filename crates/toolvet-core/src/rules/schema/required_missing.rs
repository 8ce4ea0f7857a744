use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::fix::{Fix, Safety};
use crate::finding::meta::{Meta, Tier, example};
use crate::finding::{Findings, Severity};
use crate::language::claims::requirement;
use crate::language::phrase::code_list;
use crate::language::words::has_phrase;
use crate::schema::meta::Draft;
use crate::schema::params::Param;
use crate::syntax::json::Json;

pub(crate) const META: Meta = Meta {
    id: "required-missing",
    severity: Severity::Info,
    tier: Tier::FixOnly,
    summary: "No `required`, where the descriptions show what it should hold.",
    why: "An empty list says what no list did, and is added unless a description hints that a parameter is needed. A \
          parameter goes on the list only where its description marks it as required, which is unsafe.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"shop": {"type": "string", "description": "The shop (required)."}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"shop": {"type": "string", "description": "The shop."}}, "required": ["shop"]}}"#,
    ),
    fixes: &[Safety::Safe, Safety::Unsafe],
    ..Meta::USUAL
};

rule!(RequiredMissing {});

impl Rule for RequiredMissing {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        if let Some(fix) = required(subject) {
            findings
                .report(subject.tool.schema_pointer() + "/required", "nothing says which parameters are required")
                .fix(|| Some(fix));
        }
    }
}

fn required(subject: &Subject<'_>) -> Option<Fix> {
    let root =
        subject.tool.schema().filter(|root| !root.has("required") && root.entries_of("properties").next().is_some())?;
    let top_level = || {
        subject
            .params()
            .iter()
            .filter(|param| param.top_level && root.get("properties").is_some_and(|own| own.get(param.name).is_some()))
    };
    let says = |param: &Param<'_>, phrases: &[&str]| has_phrase(&param.description.to_lowercase(), phrases);
    let optional = |param: &Param<'_>| {
        param.schema.get("default").is_some()
            || says(param, &["optional", "optionally", "default", "defaults", "omit", "omitted"])
    };
    let demanded = |param: &&Param<'_>| {
        !optional(param)
            && requirement(param.description, param.schema.has("properties")).is_some_and(|stated| stated.value)
            && !says(param, &["if", "when", "for", "unless", "not", "either", "only"])
    };
    let names: Vec<&str> = top_level().filter(demanded).map(|param| param.name).collect();
    let at = subject.tool.schema_pointer() + "/required";
    if names.is_empty() {
        let may_be_needed = |param: &Param<'_>| !optional(param) && says(param, &["required", "mandatory", "must"]);
        let may_be_empty = !top_level().any(may_be_needed) && Draft::named_in(root) != Some(Draft::Four);
        return may_be_empty
            .then(|| Fix::set("say that no parameter is required", Safety::Safe, at, Json::array::<Json>([])));
    }
    Some(Fix::set(format!("require {}", code_list(&names, 5)), Safety::Unsafe, at, Json::array(names)))
}

cases![
    input(json!({ "properties": { "a": { "description": "A key. No login is required." } } })).passes(),
    input(json!({ "properties": { "a": { "default": 1 } } })).advises("/required").fixes("/required", json!([])),
    input(json!({ "properties": { "a": { "description": "Required." }, "b": {} } }))
        .advises("/required")
        .fixes("/required", ["a"]),
    input(json!({ "properties": { "a": { "description": "The port." } } }))
        .advises("/required")
        .fixes("/required", json!([])),
    input(json!({ "properties": { "a": { "description": "Required for a sea port." } } })).passes(),
];
