use crate::analysis::passages::{Described, Passage, quoted};
use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::claims::{Literal, Stated};
use crate::language::phrase::code;
use crate::syntax::json::Json;

pub(crate) const META: Meta = Meta {
    id: "default-mismatch",
    severity: Severity::Warn,
    summary: "A default in the text that differs from the schema's.",
    why: "The model leaves the argument out, trusting one of them, and gets the other. A figure in another unit agrees, \
          and so does an empty, zero or negative `default` that stands for the stated one.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "integer", "description": "Defaults to 20.", "default": 50}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "integer", "description": "Defaults to 50.", "default": 50}}}}"#,
    ),
    concern: Concern::Consistency,
    ..Meta::USUAL
};

rule!(DefaultMismatch {});

impl Rule for DefaultMismatch {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for about in subject.described() {
            for passage in about.passages.iter().filter(|passage| !passage.claims.defaults.is_empty()) {
                let Some(declared) = about.keyword("default").next() else { break };
                let Some(quote) = other_than(declared, passage, &about) else { continue };
                let message = format!(
                    "the text of {} says {}, but its `default` is {}",
                    about.name(),
                    quoted(quote),
                    code(declared.to_string())
                );
                findings
                    .report(about.passage_pointer(passage), message)
                    .at_words(quote)
                    .param(&about.param.path)
                    .help("correct whichever the code does not do")
                    .against(about.keyword_pointer("default"), "the schema's default");
                break;
            }
        }
    }
}

/// The words in which a passage states a default, if it states none that agrees with this one.
pub(crate) fn other_than<'a>(value: &Json, passage: &Passage<'a>, about: &Described<'_, '_>) -> Option<&'a str> {
    let stated = &passage.claims.defaults;
    let verdict = |stated: &Stated<'_, Literal<'_>>| agrees(stated.value, value, about);
    let is_in_other_words = value.as_f64().is_some_and(|number| passage.claims.other_numbers.contains(&number));
    let is_stated = is_in_other_words || stated.iter().any(|stated| verdict(stated) == Some(true));
    stated.iter().find(|stated| verdict(stated) == Some(false)).filter(|_| !is_stated).map(|other| other.quote)
}

/// Whether the default that the text states agrees with the schema's. `None` if the two cannot be compared.
fn agrees(stated: Literal<'_>, declared: &Json, about: &Described<'_, '_>) -> Option<bool> {
    let text = declared.as_str().filter(|text| !text.is_empty());
    match stated {
        Literal::Flag(flag) => Some(flag == declared.as_bool()?),
        Literal::Number(quantity) => {
            let number = declared.as_f64().or_else(|| text?.parse().ok())?;
            let stands_for_it = number <= 0.0 && quantity.value > 1.0;
            Some(quantity.may_be(number) || stands_for_it)
        }
        Literal::Quoted(value) => Some(value.eq_ignore_ascii_case(text?)),
        Literal::Word(word) => {
            let is_a_value = about.values()?.iter().any(|value| value.as_str() == Some(word));
            is_a_value.then_some(word == text?)
        }
    }
}

cases![
    param(json!({ "description": "Rows (default: 20, max: 50).", "default": 50 })).warns("/description"),
    param(json!({ "description": "Default is true.", "default": false })).warns("/description"),
    param(json!({ "description": "high (default) or low", "enum": ["high", "low"], "default": "low" }))
        .warns("/description"),
    described("Finds.\nArgs:\n  unit: Defaults to 'm'.", json!({ "unit": { "default": "ft" } })).warns("/description"),
    described("Finds tides. `days` defaults to 3.", json!({ "days": { "default": 7 } })).warns("/description"),
    param(json!({ "description": "Defaults to 30 seconds.", "default": 30000 })).passes(),
    param(json!({ "description": "Defaults to the home port.", "default": "~" })).passes(),
    param(json!({ "description": "Default: 10 at sea, or 20 in port.", "default": 20 })).passes(),
];
