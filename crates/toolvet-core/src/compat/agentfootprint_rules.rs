//! Rules as agentfootprint has them, where ours differ.

use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::tool::Tool;
use crate::compat::Twin;
use crate::finding::Findings;
use crate::language::javascript::{self, is_space, trim};
use crate::rules::agreement::enum_in_prose::{self, suggestion};
use crate::rules::description::description_missing_or_short::{self, DescriptionMissingOrShort};
pub use crate::rules::description::optional_param_undocumented::OMISSION_CUES;
use crate::rules::description::optional_param_undocumented::{self, OptionalParamUndocumented};
use crate::rules::description::says_what_not_when::{self, SaysWhatNotWhen, cues, has_cue};
use crate::rules::registry::build;
use crate::schema::required;
use crate::syntax::json::Json;
use crate::syntax::pointer;

pub(super) static TWINS: &[Twin] = &[
    Twin {
        meta: &description_missing_or_short::META,
        difference: "Count UTF-16 units in every script, as agentfootprint does.",
        build: build::<ShortInUtf16>,
    },
    Twin {
        meta: &says_what_not_when::META,
        difference: "Use agentfootprint's six cues, in every language.",
        build: build::<SixCues>,
    },
    Twin {
        meta: &enum_in_prose::META,
        difference: "Search top-level parameters with agentfootprint's two patterns.",
        build: build::<TwoPatterns>,
    },
    Twin {
        meta: &optional_param_undocumented::META,
        difference: "Report each top-level parameter by itself and ignore `default`, as agentfootprint does.",
        build: build::<EachOptional>,
    },
];

twin!(ShortInUtf16 of DescriptionMissingOrShort);

impl Rule for ShortInUtf16 {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        self.0.check(subject.tool, char::len_utf16, findings);
    }
}

pub const WHEN_CUES: &[&str] = &["for", "when", "after", "first", "fallback", "only"];

twin!(SixCues of SaysWhatNotWhen);

impl Rule for SixCues {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        self.0.check(subject.tool, WHEN_CUES, findings);
    }
}

rule!(TwoPatterns {});

impl Rule for TwoPatterns {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for (at, name, schema) in top_level(subject.tool) {
            let is_text = schema.get("enum").is_none()
                && schema.get("type").is_none_or(|declared| declared.as_str() == Some("string"));
            let description = schema.text("description").filter(|_| is_text).unwrap_or_default();
            if let Some(values) = listed_values(description) {
                let message =
                    format!("param '{name}' lists its values in prose (\"{}\")", javascript::head(description, 80));
                findings.report(at, message).param(name).suggestion = Some(suggestion(&values));
            }
        }
    }
}

/// Finds the values that a description lists, with agentfootprint's quirks: it ignores word boundaries, and `or` can be
/// a value.
fn listed_values(description: &str) -> Option<Vec<&str>> {
    fn literal_end(text: &str) -> usize {
        text.find(|c: char| !(c.is_ascii_alphanumeric() || "_.-".contains(c))).unwrap_or(text.len())
    }
    fn joined(mut text: &str, mark: char) -> Option<Vec<&str>> {
        let mut values = Vec::new();
        while text.starts_with(|c: char| c.is_ascii_alphabetic()) {
            let (value, after) = text.split_at(literal_end(text));
            values.push(value);
            text =
                after.trim_start_matches(is_space).strip_prefix(mark).unwrap_or_default().trim_start_matches(is_space);
        }
        (values.len() > 1).then_some(values)
    }
    let mut rest = description;
    while let Some(start) = rest.find(|c: char| c.is_ascii_alphabetic()) {
        if let Some(values) = joined(&rest[start..], '|') {
            return Some(values);
        }
        rest = &rest[start + literal_end(&rest[start..])..];
    }
    let markers = ["one of", "allowed values", "allowed value", "valid values", "valid value", "options", "values"];
    let starts = description.char_indices().flat_map(|(at, _)| markers.map(|marker| (at, marker)));
    starts.into_iter().find_map(|(at, marker)| {
        description.get(at..at + marker.len()).filter(|found| found.eq_ignore_ascii_case(marker))?;
        let rest = description[at + marker.len()..].trim_start_matches(is_space);
        joined(rest.strip_prefix(':').unwrap_or(rest).trim_start_matches(is_space), ',')
    })
}

twin!(EachOptional of OptionalParamUndocumented);

impl Rule for EachOptional {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;
        let cues = cues(&self.0.omission_cues, OMISSION_CUES);
        let needed: foldhash::HashSet<&str> = tool.schema().into_iter().flat_map(required).collect();
        for (at, name, schema) in top_level(tool).filter(|(_, name, _)| !needed.contains(name.as_str())) {
            let fault = match trim(schema.text("description").unwrap_or_default()) {
                "" => "has no description",
                description if !has_cue(description, &cues) => "does not say what leaving it out does",
                _ => continue,
            };
            findings.report(at, format!("optional param '{name}' {fault}")).param(name);
        }
    }
}

/// What agentfootprint calls parameters: the top level only, in JavaScript's order, with their pointers.
fn top_level(tool: &Tool) -> impl Iterator<Item = (String, String, &Json)> {
    let properties =
        tool.schema().and_then(|schema| schema.get("properties")).map(javascript::entries).unwrap_or_default();
    let base = tool.schema_pointer() + "/properties";
    let properties = properties.into_iter().filter(|(_, schema)| schema.is_object() || schema.is_array());
    properties.map(move |(name, schema)| (pointer::join(&base, &name), name, schema))
}
