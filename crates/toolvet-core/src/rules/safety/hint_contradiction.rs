use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::dialect::{Dialect, Hint};
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::effect::Effect;
use crate::language::phrase::code;
use crate::language::word_set::{StemSet, WordSet};

pub(crate) const META: Meta = Meta {
    id: "hint-contradiction",
    severity: Severity::Error,
    summary: "A hint that the tool's own name contradicts.",
    why: "Clients run read-only tools without asking. A read-only tool that deletes, sends or pays by its name is an \
          error. A tool marked both read-only and destructive, or one that deletes and is marked harmless, is a \
          warning.",
    example: example(
        r#"{"name": "delete_file", "annotations": {"readOnlyHint": true}}"#,
        r#"{"name": "delete_file", "annotations": {"destructiveHint": true}}"#,
    ),
    concern: Concern::Safety,
    finds_attacks: true,
    ..Meta::USUAL
};

rule!(HintContradiction {});

impl Rule for HintContradiction {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        static ERASES: StemSet = StemSet::new("delete destroy drop purge erase wipe truncate terminate");
        let tool = subject.tool;
        let read_only = tool.hint(Hint::ReadOnly) == Some(true);
        let destructive = tool.hint(Hint::Destructive);
        if !read_only && destructive != Some(false) {
            return;
        }
        let judged = subject.effect();
        let says = |claim: &str| {
            format!(
                "it is marked {claim}, but its {} says {}",
                if judged.from_name { "name" } else { "description" },
                code(judged.word)
            )
        };
        let (hint, severity, message) = match judged.effect {
            Effect::Destroys | Effect::Commits if read_only && judged.from_name => {
                (Hint::ReadOnly, Severity::Error, says("read-only"))
            }
            Effect::Destroys if read_only && ERASES.has_form_of(judged.word) => {
                (Hint::ReadOnly, Severity::Warn, says("read-only"))
            }
            Effect::Writes if read_only && judged.from_name && WRITES.contains(judged.word) => {
                (Hint::ReadOnly, Severity::Warn, says("read-only"))
            }
            _ if read_only && destructive == Some(true) => {
                (Hint::Destructive, Severity::Warn, "it is marked both read-only and destructive".into())
            }
            Effect::Destroys if tool.dialect == Dialect::Mcp && ERASES.has_form_of(judged.word) => {
                (Hint::Destructive, Severity::Warn, says("not destructive"))
            }
            _ => return,
        };
        let help = match hint {
            Hint::Destructive if read_only => {
                "if it only reads, set `destructiveHint` to false; some libraries, such as mcp-go, make it true by default"
            }
            _ => "correct the hint, or the name",
        };
        findings.report(tool.hint_pointer(hint).unwrap_or_default(), message).severity(severity).help(help);
    }
}

/// Verbs that no read-only tool is named with. `start_search` and `activate_project` may well change nothing.
static WRITES: WordSet = WordSet::new("create update insert write upload modify edit");

cases![
    catalog(json!({ "name": "send_mail", "annotations": { "readOnlyHint": true } })).errs("/annotations/readOnlyHint"),
    tool(json!({ "annotations": { "readOnlyHint": true, "destructiveHint": true } }))
        .warns("/annotations/destructiveHint"),
    catalog(json!({ "name": "start_search", "annotations": { "readOnlyHint": true } })).passes(),
];
