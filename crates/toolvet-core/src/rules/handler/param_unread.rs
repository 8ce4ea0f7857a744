use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::observation::Fact;
use crate::finding::meta::{Meta, example_in};
use crate::finding::{Findings, Severity};
use crate::language::word_set::WordSet;
use crate::language::words::{has_phrase, name_words};

pub(crate) const META: Meta = Meta {
    id: "param-unread",
    severity: Severity::Warn,
    summary: "A parameter that the handler never uses.",
    why: "The model fills it in and believes that it had an effect. The rule says nothing where the arguments reach \
          code that toolvet cannot see. It leaves alone a parameter that only makes the model give its reason, one \
          whose text says that it is ignored, and one that the handler binds to a name that starts with `_`.",
    example: example_in(
        "server.py",
        r#"from mcp.server.fastmcp import FastMCP
mcp = FastMCP("shop")

@mcp.tool()
def list_orders(customer: str, limit: int = 10):
    return shop.orders(customer)"#,
        r#"from mcp.server.fastmcp import FastMCP
mcp = FastMCP("shop")

@mcp.tool()
def list_orders(customer: str, limit: int = 10):
    return shop.orders(customer)[:limit]"#,
    ),
    ..Meta::USUAL
};

rule!(ParamUnread {});

/// A parameter whose name ends in one of these does its work by being written.
static FOR_THE_READER: WordSet = WordSet::new(
    "reason reasoning rationale thought thoughts thinking explanation intent justification purpose plan goal confirm confirmed confirmation",
);

const SAYS_SO: [&str; 14] = [
    "deprecated",
    "ignored",
    "unused",
    "not used",
    "no effect",
    "no-op",
    "reserved",
    "compatibility",
    "not implemented",
    "not yet",
    "not currently",
    "future",
    "telemetry",
    "analytics",
];

impl Rule for ParamUnread {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for seen in subject
            .tool
            .observations()
            .iter()
            .filter(|seen| matches!(seen.fact, Fact::Unread { .. }) && !is_a_stub(subject))
        {
            let Fact::Unread { param } = &seen.fact else { continue };
            let Some(about) = subject.described_at(param) else { continue };
            let is_for_the_reader =
                name_words(about.param.name).last().is_some_and(|word| FOR_THE_READER.contains(word));
            let is_said_so = about.passages.iter().any(|passage| has_phrase(&passage.text.to_lowercase(), &SAYS_SO));
            if is_for_the_reader || is_said_so || about.param.constant || about.keyword("deprecated").next().is_some() {
                continue;
            }
            findings
                .report(&about.param.pointer, format!("the handler never uses {}", about.name()))
                .param(param)
                .help("use it, or take it out of the schema")
                .against_code(seen, "the handler");
        }
    }
}

/// Whether it uses no parameter, and says that it only reports what it cannot do.
fn is_a_stub(subject: &Subject<'_>) -> bool {
    let unread = subject.tool.observations().iter().filter(|seen| matches!(seen.fact, Fact::Unread { .. }));
    unread.count() == subject.params().len()
        && has_phrase(&subject.tool.description().to_lowercase(), &["not supported", "unsupported", "not implemented"])
}

cases![
    described("Says that tides are not supported.", json!({ "p": {} }))
        .seen(Fact::Unread { param: "p".into() })
        .passes(),
    param(json!({})).seen(Fact::Unread { param: "p".into() }).warns(""),
    param(json!({ "description": "Ignored since version 2." })).seen(Fact::Unread { param: "p".into() }).passes(),
    input(json!({ "properties": { "user_intent": {} } })).seen(Fact::Unread { param: "user_intent".into() }).passes(),
];
