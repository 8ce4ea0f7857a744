use super::{Doc, Tier, example};
use crate::dialect::{Dialect, Hint};
use crate::fix::improve;
use crate::text::effect::Effect;
use crate::text::javascript::trim;
use crate::text::phrase::code;
use crate::text::words::WordSet;
use crate::{Findings, Rule, Severity, Subject, Tool};

pub(super) const DOC: Doc = Doc {
    id: "consequential-hint-missing",
    severity: Severity::Warn,
    tier: Tier::Default,
    summary: "A tool that destroys, sends or pays, with no hint that says so.",
    why: "Clients read hints to decide when to ask the user first. For toolmark and WebMCP a tool with no hint runs \
          unasked, so this is an error there. MCP assumes the worst of a tool with no hints, so it is a warning. \
          Formats that cannot hold hints are left alone.",
    example: example(
        r#"{"name": "delete_invoice"}"#,
        r#"{"name": "delete_invoice", "annotations": {"destructiveHint": true}}"#,
    ),
};

options!(ConsequentialHintMissing {
    /// Look for toolmark's 14 words anywhere in the name or the first sentence, as it does.
    faithful: bool = false,
});

impl Rule for ConsequentialHintMissing {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;
        let Some(hints_key) = tool.dialect.hints_key() else { return };
        if tool.declares_consequence() {
            return;
        }
        let (word, does, hint) = match subject.effect() {
            _ if self.faithful => (toolmark_word(tool), "have consequences", Hint::Consequential),
            judged if judged.effect == Effect::Destroys => {
                (Some(judged.word), "destroy or overwrite something", Hint::Destructive)
            }
            judged if judged.effect == Effect::Commits => {
                (Some(judged.word), "do what cannot be taken back", Hint::Consequential)
            }
            _ => return,
        };
        let Some(word) = word else { return };
        let key = [hint, Hint::Destructive, Hint::Consequential]
            .into_iter()
            .find_map(|hint| tool.dialect.hint_key(hint))
            .unwrap_or_default();
        let at = tool.pointer(if subject.effect().from_name { "name" } else { "description" });
        findings
            .report(at, format!("{} suggests that it can {does}, but no hint says so", code(word)))
            .severity(if tool.dialect == Dialect::Mcp { Severity::Warn } else { Severity::Error })
            .help(format!("set `{hints_key}.{key}`, so that clients know whether to ask the user first"))
            .fix(|| improve::hints(subject));
    }
}

fn toolmark_word(tool: &Tool) -> Option<&str> {
    static WORDS: WordSet =
        WordSet::new("delete remove archive destroy drop cancel refund pay charge submit send publish approve reject");
    let sentence = trim(tool.description()).split(['.', '!', '?']).next().unwrap_or_default();
    let in_name = tool.name().split(|c: char| !c.is_ascii_alphanumeric());
    in_name.chain(sentence.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')).find(|word| WORDS.contains(word))
}
