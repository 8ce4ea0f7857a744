use super::enum_in_prose::top_level;
use super::says_what_not_when::{cues, has_cue};
use super::{Doc, Tier, example};
use crate::schema::required;
use crate::text::javascript::trim;
use crate::text::language::is_english;
use crate::text::phrase::code_list;
use crate::{Findings, Rule, Severity, Subject, Tool};

pub(super) const DOC: Doc = Doc {
    id: "optional-param-undocumented",
    severity: Severity::Warn,
    tier: Tier::OptIn,
    summary: "An optional parameter that does not say what leaving it out does.",
    why: "Without that, a model fills in every parameter or none. A `default` in the schema says it too. Most good \
          catalogs trip this, so it is opt-in.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"shop": {"type": "string", "description": "The shop to look in."}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"shop": {"type": "string", "description": "The shop to look in; all if omitted."}}}}"#,
    ),
};

options!(OptionalParamUndocumented {
    /// Words and phrases that count as saying so, in place of the built-in ones.
    omission_cues: Option<Vec<String>> = None,
    /// Report each top-level parameter by itself and ignore `default`, as agentfootprint does.
    faithful: bool = false,
});

impl Rule for OptionalParamUndocumented {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let cues = cues(&self.omission_cues, OMISSION_CUES);
        if self.faithful {
            return like_agentfootprint(subject.tool, &cues, findings);
        }
        // A parameter with no description at all is for `param-description-missing`.
        let described = subject.params().iter().filter(|param| !param.required && !param.description.is_empty());
        let readable = described.filter(|param| self.omission_cues.is_some() || is_english(param.description));
        let silent: Vec<_> =
            readable.filter(|param| !param.schema.has("default") && !has_cue(param.description, &cues)).collect();
        if let [first, rest @ ..] = &silent[..] {
            let message =
                format!("nothing says what leaving out {} does", code_list(silent.iter().map(|param| &param.path), 5));
            let finding = findings
                .report(&first.pointer, message)
                .param(&first.path)
                .help("add a `default`, or say it in the description");
            for param in rest {
                finding.also_at(&param.pointer, "optional");
            }
        }
    }
}

pub(crate) const OMISSION_CUES: &[&str] = &[
    "optional", "default", "defaults", "omit", "omitted", "if not", "when not", "absent", "all", "entire", "every",
    "fallback",
];

fn like_agentfootprint(tool: &Tool, cues: &[&str], findings: &mut Findings<'_>) {
    let needed: foldhash::HashSet<&str> = tool.schema().into_iter().flat_map(required).collect();
    for (at, name, schema) in top_level(tool).filter(|(_, name, _)| !needed.contains(name.as_str())) {
        let fault = match trim(schema.text("description").unwrap_or_default()) {
            "" => "has no description",
            description if !has_cue(description, cues) => "does not say what leaving it out does",
            _ => continue,
        };
        findings.report(at, format!("optional param '{name}' {fault}")).param(name);
    }
}
