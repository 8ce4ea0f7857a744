use crate::analysis::limits;
use crate::analysis::limits::Limit;
use crate::analysis::passages::{Described, quoted};
use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::fix::{Fix, Safety, Step};
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};
use crate::syntax::json::Json;
use crate::syntax::pointer;

pub(crate) const META: Meta = Meta {
    id: "limit-in-prose",
    severity: Severity::Info,
    summary: "A limit that only the text states.",
    why: "A keyword lets the provider and the server hold a call to it. It is not advised where a chosen target refuses \
          the keyword.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "integer", "description": "Rows (max 100)."}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "integer", "description": "Rows (max 100).", "maximum": 100}}}}"#,
    ),
    fixes: &[Safety::Unsafe],
    ..Meta::USUAL
};

rule_for_targets!(LimitInProse);

impl Rule for LimitInProse {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for about in subject.described().filter(|about| !about.param.listed) {
            let mut missing = limits::stated(&about);
            missing.retain(|limit| {
                is_enforceable(limit, &about)
                    && self.0.take(subject, about.types(), limit.keyword, limit.stated.value.value.into())
            });
            missing.sort_by_key(|limit| std::cmp::Reverse(limit.keyword));
            missing.dedup_by_key(|limit| limit.keyword);
            let Some(last) = missing.last() else { continue };
            let keywords: Vec<_> =
                missing.iter().map(|limit| format!("\"{}\": {}", limit.keyword, limit.stated.value.value)).collect();
            let suggestion = keywords.join(", ");
            let set = |limit: &Limit<'_, '_>| {
                Step::Set(pointer::join(&about.param.pointer, limit.keyword), limit.stated.value.value.into())
            };
            // A limit with a unit may need converting, since the parameter's unit is not known. The help then names
            // only the keyword.
            let is_plain = about.param.schema.has("type") && missing.iter().all(|limit| !limit.stated.value.has_unit());
            let help = if is_plain { format!("add {suggestion}") } else { format!("add `{}`", last.keyword) };
            findings
                .report(
                    about.passage_pointer(last.passage),
                    format!("only the text of {} says {}", about.name(), quoted(last.stated.quote)),
                )
                .param(&about.param.path)
                .help(help)
                .fix(|| {
                    is_plain.then(|| {
                        Fix::new(
                            format!("give {} the limits in its text", about.name()),
                            Safety::Unsafe,
                            missing.iter().map(set),
                        )
                    })
                })
                .suggestion = is_plain.then_some(suggestion);
        }
    }
}

/// Whether the schema could enforce the limit. It could not if the default or the text has a value outside it, such as
/// "0 for all".
fn is_enforceable(limit: &Limit<'_, '_>, about: &Described<'_, '_>) -> bool {
    let bound = limit.stated.value.value;
    let is_outside = |value: f64| if limit.keyword.starts_with("min") { value < bound } else { value > bound };
    let mut others =
        about.keyword("default").filter_map(Json::as_f64).chain(limit.passage.claims.other_numbers.iter().copied());
    limit.declared.is_none() && !(about.is_numeric() && !limit.stated.value.has_unit() && others.any(is_outside))
}

cases![
    param(json!({ "type": "integer", "description": "Days (1-14)." }))
        .advises("/description")
        .fixes("/minimum", 1)
        .fixes("/maximum", 14),
    param(json!({ "type": "integer", "description": "Days (1-14)." })).target("anthropic-strict").passes(),
    param(json!({ "type": "integer", "description": "Days (1-14), or 0 for all.", "maximum": 14 })).passes(),
];
