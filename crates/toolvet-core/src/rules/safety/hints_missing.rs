use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::dialect::{Dialect, Hint};
use crate::catalog::observation::Fact;
use crate::finding::fix::{Fix, Safety, Step};
use crate::finding::meta::{Meta, Tier, example};
use crate::finding::{Findings, Severity};
use crate::language::effect::{self, Effect};
use crate::language::words::words;

pub(crate) const META: Meta = Meta {
    id: "hints-missing",
    severity: Severity::Info,
    tier: Tier::FixOnly,
    summary: "A tool that plainly reads, or plainly writes, with no hint that says so.",
    why: "Clients can run a read-only tool without asking. A hint is set only where the name and the description \
          agree, and an author's hint is never changed. Tools that destroy, send or pay are for \
          `consequential-hint-missing`.",
    example: example(r#"{"name": "list_orders"}"#, r#"{"name": "list_orders", "annotations": {"readOnlyHint": true}}"#),
    fixes: &[Safety::Unsafe],
    ..Meta::USUAL
};

rule!(HintsMissing {});

impl Rule for HintsMissing {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let does = match subject.effect().effect {
            Effect::Reads => "only reads",
            Effect::Writes => "changes something",
            Effect::Unknown | Effect::Commits | Effect::Destroys => return,
        };
        if let Some(fix) = guess(subject) {
            // A read-only hint lets a client run the tool without asking. An author who set other hints may have left
            // that one out on purpose, so no fix adds it then.
            let has_other_hints =
                subject.tool.hints().is_some_and(|hints| hints.entries().any(|(key, _)| key.ends_with("Hint")));
            let is_offered = !(has_other_hints && subject.effect().effect == Effect::Reads);
            findings.report(fix.pointer(), format!("it {does}, but no hint says so")).fix(|| is_offered.then_some(fix));
        }
    }
}

/// A fix that guesses the tool's hints. It sets only what the name and the description agree on, and never overrides a
/// hint that the author set.
pub(super) fn guess(subject: &Subject<'_>) -> Option<Fix> {
    let tool = subject.tool;
    let claims = |hint| tool.hint(hint) == Some(true);
    if claims(Hint::ReadOnly)
        || claims(Hint::Consequential)
        || tool.hint(Hint::Destructive).is_some()
        || tool.hints().is_some_and(|hints| !hints.is_object())
    {
        return None;
    }
    let (title, guesses): (_, &[_]) = match (subject.effect().effect, tool.dialect) {
        (Effect::Unknown, _) => return None,
        (Effect::Reads, _) if may_have_an_effect(subject) => return None,
        (Effect::Reads, _) => ("mark it read-only", &[(Hint::ReadOnly, true)]),
        (Effect::Destroys | Effect::Commits, Dialect::Mcp) => {
            ("mark it destructive", &[(Hint::ReadOnly, false), (Hint::Destructive, true)])
        }
        (Effect::Destroys, Dialect::Toolmark) => ("mark it destructive", &[(Hint::Destructive, true)]),
        (Effect::Writes, _) => ("mark it as not read-only", &[(Hint::ReadOnly, false)]),
        (Effect::Destroys | Effect::Commits, _) => ("mark it consequential", &[(Hint::Consequential, true)]),
    };
    let unset = guesses.iter().filter(|(hint, _)| tool.hint(*hint).is_none());
    let steps: Vec<Step> =
        unset.filter_map(|&(hint, value)| Some(Step::Set(tool.hint_pointer(hint)?, value.into()))).collect();
    (!steps.is_empty()).then(|| Fix::new(title, Safety::Unsafe, steps))
}

/// Whether the handler or any part of the text shows an effect. A wrong guess would let a client run the tool unasked.
fn may_have_an_effect(subject: &Subject<'_>) -> bool {
    subject.tool.observations().iter().any(|seen| matches!(seen.fact, Fact::Does(_)))
        || effect::tells_of_a_change(subject.tool.description())
        || words(subject.tool.description()).any(|word| ["INSERT", "UPDATE", "DELETE", "DROP"].contains(&word))
}

cases![
    tool(json!({ "description": "Gets the result of any SQL, including INSERT and DROP." })).passes(),
    tool(json!({ "description": "Reads the next job. The job is consumed, and no other worker gets it." })).passes(),
    tool(json!({})).seen(Fact::Does(crate::catalog::observation::Deed::WritesFile)).passes(),
    tool(json!({})).advises("/annotations/readOnlyHint").fixes("/annotations/readOnlyHint", true),
    named(&["add_berth"]).advises("/annotations/readOnlyHint").fixes("/annotations/readOnlyHint", false),
    tool(json!({ "annotations": { "readOnlyHint": false } })).passes(),
    named(&["delete_berth"]).passes(),
];
