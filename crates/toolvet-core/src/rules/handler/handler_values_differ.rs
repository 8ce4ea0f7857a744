use crate::analysis::passages::{Described, Passage};
use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::observation::Fact;
use crate::finding::Finding;
use crate::finding::fix::Safety;
use crate::finding::meta::{Meta, example_in};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code_list;
use crate::language::value_list;
use crate::rules::agreement::enum_in_prose;
use crate::syntax::json::Json;

pub(crate) const META: Meta = Meta {
    id: "handler-values-differ",
    severity: Severity::Warn,
    summary: "A handler that takes only some values, where the schema allows others.",
    why: "With no `enum`, the model has to guess the values and is refused when it guesses wrong. An `enum` that has a \
          value which the handler refuses is a promise that it does not keep.",
    example: example_in(
        "server.py",
        r#"from mcp.server.fastmcp import FastMCP
mcp = FastMCP("shop")

@mcp.tool()
def list_orders(state: str):
    if state not in ("open", "paid"):
        raise ValueError("no such state")
    return shop.orders(state)"#,
        r#"from typing import Literal
from mcp.server.fastmcp import FastMCP
mcp = FastMCP("shop")

@mcp.tool()
def list_orders(state: Literal["open", "paid"]):
    return shop.orders(state)"#,
    ),
    fixes: &[Safety::Unsafe],
    supersedes: &[enum_in_prose::META.id],
    ..Meta::USUAL
};

rule!(HandlerValuesDiffer {});

impl Rule for HandlerValuesDiffer {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for seen in subject.tool.observations() {
            let Fact::TakesOnly { param, values } = &seen.fact else { continue };
            let Some(about) = subject.described_at(param).filter(|about| !about.param.schema.has("pattern")) else {
                continue;
            };
            let taken: Vec<&str> = values.iter().map(String::as_str).collect();
            let finding = match about.values() {
                Some(listed) => refused_values(&about, &listed, &taken, findings),
                None => (!about.param.listed).then(|| missing_list(&about, &taken, findings)),
            };
            finding.map(|finding| finding.param(param).against_code(seen, "the handler's values"));
        }
    }
}

fn refused_values<'f>(
    about: &Described<'_, '_>,
    listed: &[&Json],
    taken: &[&str],
    findings: &'f mut Findings<'_>,
) -> Option<&'f mut Finding> {
    let texts = listed.iter().filter_map(|value| value.as_str());
    let refused: Vec<&str> = texts.filter(|value| !value.is_empty() && !taken.contains(value)).collect();
    let message = format!("the `enum` of {} has {}, which the handler refuses", about.name(), code_list(&refused, 5));
    (!refused.is_empty()).then(|| {
        findings.report(about.keyword_pointer("enum"), message).help("handle each value, or take it off the list")
    })
}

fn missing_list<'f>(about: &Described<'_, '_>, taken: &[&str], findings: &'f mut Findings<'_>) -> &'f mut Finding {
    let suggestion = enum_in_prose::suggestion(taken);
    let message = format!("{} takes any text, but the handler takes only {}", about.name(), code_list(taken, 8));
    // A default that is not on the list stands for no value, and the list would refuse it.
    let is_whole = about.param.schema.text("default").is_none_or(|default| taken.contains(&default));
    let finding = findings.report(about.keyword_pointer("description"), message).help(format!("add {suggestion}"));
    // A model that is told just these values in words has nothing to guess.
    let lists_just_those = |passage: &Passage<'_>| {
        value_list::find(passage.text)
            .is_some_and(|said| said.len() == taken.len() && said.iter().all(|value| taken.contains(value)))
    };
    if about.passages.iter().any(lists_just_those) {
        finding.severity(Severity::Info);
    }
    finding.suggestion = Some(suggestion);
    finding.fix(|| enum_in_prose::list_values(about.param, taken, false).filter(|_| is_whole))
}

#[cfg(test)]
fn takes_tides() -> Fact {
    Fact::TakesOnly { param: "p".into(), values: vec!["high".into(), "low".into()] }
}

cases![
    param(json!({ "type": "string", "description": "One of: high, low, slack." }))
        .seen(takes_tides())
        .warns("/description"),
    param(json!({ "type": "string", "description": "One of: high, low." })).seen(takes_tides()).advises("/description"),
    param(json!({ "type": "string" })).seen(takes_tides()).warns("").fixes("/enum", ["high", "low"]),
    param(json!({ "enum": ["high", "low", "slack"] })).seen(takes_tides()).warns("/enum"),
    param(json!({ "enum": ["high"] })).seen(takes_tides()).passes(),
];
