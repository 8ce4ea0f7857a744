use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Meta, Tier, example};
use crate::finding::{Findings, Severity};
use crate::language::english::is_english;
use crate::language::phrase::code_list;
use crate::rules::description::says_what_not_when::{cues, has_cue};

pub(crate) const META: Meta = Meta {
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
    ..Meta::USUAL
};

rule!(OptionalParamUndocumented {
    /// Words and phrases that count as saying so, in place of the built-in ones.
    omission_cues: Option<Vec<String>> = None,
});

impl Rule for OptionalParamUndocumented {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let cues = cues(&self.omission_cues, OMISSION_CUES);

        // A parameter with no description at all is left for `param-description-missing` to report.
        let described = subject.params().iter().filter(|param| !param.required && !param.description.is_empty());
        let readable =
            described.filter(|param| self.omission_cues.is_some() || is_english(&subject.split(param.description)));
        let silent: Vec<_> =
            readable.filter(|param| !param.schema.has("default") && !has_cue(param.description, &cues)).collect();
        if let [first, rest @ ..] = &silent[..] {
            let paths = silent.iter().map(|param| param.path.clone()).collect();
            let message = |paths: &[String]| format!("nothing says what leaving out {} does", code_list(paths, 5));
            let finding = findings
                .report_list(&first.pointer, paths, message)
                .param(&first.path)
                .help("add a `default`, or say it in the description");
            for param in rest {
                finding.also_at(&param.pointer, "optional");
            }
        }
    }
}

/// Words that say what leaving a parameter out does.
pub const OMISSION_CUES: &[&str] = &[
    "optional", "default", "defaults", "omit", "omitted", "if not", "when not", "absent", "all", "entire", "every",
    "fallback",
];

cases![
    param(json!({ "description": "The harbour." })).warns(""),
    param(json!({ "description": "The harbour.", "default": "home" })).passes(),
];
