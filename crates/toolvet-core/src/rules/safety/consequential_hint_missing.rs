use crate::analysis::passages::Described;
use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::dialect::{Dialect, Hint};
use crate::catalog::tool::Tool;
use crate::finding::fix::Safety;
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::effect::Effect;
use crate::language::phrase::code;
use crate::language::verbs::Verb;
use crate::language::words::name_words;
use crate::rules::safety::hints_missing;
use crate::syntax::json::Json;

pub(crate) const META: Meta = Meta {
    id: "consequential-hint-missing",
    severity: Severity::Warn,
    summary: "A tool that destroys, sends or pays, with no hint that says so.",
    why: "Clients read hints to decide when to ask the user first. For toolmark and WebMCP a tool with no hint runs \
          unasked, so this is an error there. MCP assumes the worst of a tool with no hints, so it is a warning. \
          Formats that cannot hold hints are left alone.",
    example: example(
        r#"{"name": "delete_invoice"}"#,
        r#"{"name": "delete_invoice", "annotations": {"destructiveHint": true}}"#,
    ),
    fixes: &[Safety::Unsafe],
    concern: Concern::Safety,
    ..Meta::USUAL
};

rule!(ConsequentialHintMissing {});

impl Rule for ConsequentialHintMissing {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        if !may_lack_hint(subject.tool) {
            return;
        }
        let judged = subject.effect();
        let is_plain_from_name =
            judged.from_name && Verb::in_name(judged.word).is_some_and(|verb| verb.effect == judged.effect);
        if !is_plain_from_name && subject.tool.is_unknown(&subject.tool.pointer("description")) {
            return;
        }
        match judged.effect {
            Effect::Destroys => {
                report(subject, judged.word, "destroy or overwrite something", Hint::Destructive, findings)
            }
            Effect::Commits => {
                report(subject, judged.word, "do what cannot be taken back", Hint::Consequential, findings)
            }
            Effect::Unknown | Effect::Writes => {
                if let Some(action) = destructive_action(subject) {
                    report(subject, action, "destroy or overwrite something", Hint::Destructive, findings);
                }
            }
            Effect::Reads => {}
        }
    }
}

/// A value of the parameter that chooses what the tool does, if it is one that deletes.
fn destructive_action<'a>(subject: &Subject<'a>) -> Option<&'a str> {
    let chooses = |about: &Described<'_, 'a>| {
        about.param.top_level
            && about.param.listed
            && ["action", "command", "method", "operation"].contains(&about.param.name)
    };
    let deletes = |value: &&str| {
        name_words(value).next().is_some_and(|verb| {
            ["delete", "destroy", "drop", "erase", "purge", "wipe"].iter().any(|own| verb.eq_ignore_ascii_case(own))
        })
    };
    subject
        .described()
        .filter(chooses)
        .filter_map(|about| about.values())
        .flatten()
        .filter_map(Json::as_str)
        .find(deletes)
}

pub(crate) fn may_lack_hint(tool: &Tool) -> bool {
    tool.dialect.hints_key().is_some_and(|key| !tool.has_unknown_in(&tool.pointer(key))) && !tool.declares_consequence()
}

/// `word` suggests that the tool `does` something that calls for `hint`.
pub(crate) fn report(subject: &Subject<'_>, word: &str, does: &str, hint: Hint, findings: &mut Findings<'_>) {
    let tool = subject.tool;
    let hints_key = tool.dialect.hints_key().unwrap_or_default();
    let key = [hint, Hint::Destructive, Hint::Consequential]
        .into_iter()
        .find_map(|hint| tool.dialect.hint_key(hint))
        .unwrap_or_default();
    let at = tool.pointer(if subject.effect().from_name { "name" } else { "description" });
    findings
        .report(at, format!("{} suggests that it can {does}, but no hint says so", code(word)))
        .severity(if tool.dialect == Dialect::Mcp { Severity::Warn } else { Severity::Error })
        .help(format!("set `{hints_key}.{key}`, so that clients know whether to ask the user first"))
        .fix(|| hints_missing::guess(subject));
}

cases![
    catalog(json!({ "name": "berths", "inputSchema": { "properties": { "action": { "enum": ["add", "delete"] } } } }))
        .warns("/description"),
    named(&["delete_berth"]).warns("/name").fixes("/annotations/destructiveHint", true),
    catalog(json!({ "name": "send_mail", "hints": {} })).errs("/name").fixes("/hints/consequential", true),
    named(&["get_refund"]).passes(),
];
