//! Rules written as data in the config.

use regex_lite::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::{Findings, Severity};
use crate::language::phrase::{code, code_list};
use crate::language::wildcard::wildcard;
use crate::schema::pattern;
use crate::syntax::json::Json;
use crate::syntax::pointer;

/// One field of each tool or parameter, and what must hold for it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CustomRule {
    pub(crate) id: String,
    /// `warn` if left out.
    pub(crate) severity: Option<Severity>,
    /// What to say. If left out, the message names the test that failed.
    message: Option<String>,
    help: Option<String>,
    /// Whether to test each tool or each parameter.
    #[serde(default)]
    each: Each,
    /// Only tools with this name, in which `*` matches any text.
    tool: Option<String>,
    /// `name`, `description` or another key, with `.` between levels: `annotations.title`.
    field: String,
    /// `true` if the field must be there, `false` if it must not.
    present: Option<bool>,
    /// A regular expression that the field must match.
    matches: Option<String>,
    /// A regular expression that the field must not match.
    not_matches: Option<String>,
    /// The fewest characters or items.
    min_length: Option<usize>,
    /// The most characters or items.
    max_length: Option<usize>,
    /// The values that the field may have.
    one_of: Option<Vec<serde_json::Value>>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Each {
    #[default]
    Tool,
    Parameter,
}

pub(crate) struct Compiled {
    rule: CustomRule,
    path: String,
    matches: Option<Regex>,
    not_matches: Option<Regex>,
}

impl CustomRule {
    pub(crate) fn compile(&self) -> Result<Compiled, String> {
        let lengths = self.min_length.or(self.max_length);
        if self.present.is_none()
            && self.matches.is_none()
            && self.not_matches.is_none()
            && lengths.is_none()
            && self.one_of.is_none()
        {
            return Err(
                "give one of `present`, `matches`, `not-matches`, `min-length`, `max-length` and `one-of`".into()
            );
        }
        let regex = |source: &Option<String>| {
            source.as_deref().map(pattern::compile).transpose().map_err(|error| format!("bad pattern: {error}"))
        };
        let path = self.field.split('.').fold(String::new(), |path, key| pointer::join(&path, key));
        Ok(Compiled {
            rule: self.clone(),
            path,
            matches: regex(&self.matches)?,
            not_matches: regex(&self.not_matches)?,
        })
    }
}

impl Compiled {
    /// Why a value fails the rule, if it does. An absent field can only fail the `present` condition.
    fn failure(&self, value: Option<&Json>) -> Option<String> {
        let rule = &self.rule;
        let Some(value) = value.filter(|value| !value.is_null()) else {
            return (rule.present == Some(true)).then(|| "is missing".into());
        };
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        let length =
            if value.as_str().is_some() { text.chars().count() } else { value.items().len() + value.members().len() };
        let allowed = rule
            .one_of
            .as_ref()
            .map(|values| values.iter().map(|value| value.as_str().map_or_else(|| value.to_string(), String::from)));
        let failures = [
            (rule.present == Some(false)).then(|| "must not be set".into()),
            self.matches
                .as_ref()
                .filter(|regex| !regex.is_match(&text))
                .map(|regex| format!("must match {}", code(regex.as_str()))),
            self.not_matches
                .as_ref()
                .filter(|regex| regex.is_match(&text))
                .map(|regex| format!("must not match {}", code(regex.as_str()))),
            rule.min_length.filter(|&least| length < least).map(|least| format!("has length {length}, under {least}")),
            rule.max_length.filter(|&most| length > most).map(|most| format!("has length {length}, over {most}")),
            allowed
                .filter(|allowed| !allowed.clone().any(|value| value == text))
                .map(|allowed| format!("must be one of {}", code_list(allowed, 8))),
        ];
        failures.into_iter().flatten().next()
    }

    fn test(&self, value: Option<&Json>, at: String, owner: &str, findings: &mut Findings<'_>) {
        if let Some(failure) = self.failure(value) {
            let message =
                self.rule.message.clone().unwrap_or_else(|| format!("`{}`{owner} {failure}", self.rule.field));
            findings.report(at, message).help = self.rule.help.clone().map(Into::into);
        }
    }
}

impl Rule for Compiled {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;
        if !self.rule.tool.as_ref().is_none_or(|pattern| wildcard(pattern, tool.name())) {
            return;
        }
        match self.rule.each {
            Each::Tool => {
                // `inputSchema` means the schema in every dialect.
                let in_schema = self.path.strip_prefix("/inputSchema").map(|rest| tool.schema_pointer() + rest);
                let at = in_schema.unwrap_or_else(|| tool.pointer("").trim_end_matches('/').to_owned() + &self.path);
                self.test(tool.entry.at(&at), at, "", findings);
            }
            Each::Parameter => {
                for param in subject.params() {
                    let owner = format!(" of {}", code(&param.path));
                    if self.rule.field == "name" {
                        self.test(Some(&param.name.into()), param.pointer.clone(), &owner, findings);
                    } else {
                        let value =
                            subject.outline.resolver.facets(param.schema).find_map(|facet| facet.at(&self.path));
                        self.test(value, param.pointer.clone() + &self.path, &owner, findings);
                    }
                }
            }
        }
    }
}
