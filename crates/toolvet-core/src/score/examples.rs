//! The points for examples, wherever authors put them: in the schema, in a parameter's text, or in the description.

use crate::analysis::passages::Described;
use crate::catalog::examples::schema_examples;
use crate::language::phrase::{code, code_list};
use crate::language::split::Split;
use crate::language::value_list;
use crate::language::word_set::WordSet;
use crate::schema::Types;
use crate::schema::validate::{Verdict, validate};
use crate::score::checks;
use crate::score::definition::is_no_object;
use crate::score::scorecard::{Detail, Scorecard};
use crate::syntax::json::Json;

static LEADS: WordSet = WordSet::new("example examples eg sample usage");
/// A standard or a pattern shows how a value is written, as an example would.
static FORMS: WordSet = WordSet::new("yyyy hh");

impl<'a> Scorecard<'_, 'a> {
    pub(super) fn examples(&mut self) {
        let subject = self.subject;
        let tool = subject.tool;
        let has_schema = tool.schema().map_or(tool.dialect.schema_is_optional(), |schema| !is_no_object(schema));
        let takes_nothing = has_schema && subject.params().is_empty();
        if self.is_unknown("/inputSchema")
            || self.is_unknown("/inputSchema/properties/*")
            || self.has_whole_call(takes_nothing)
        {
            return;
        }
        if subject.params().is_empty() {
            // A tool with no input needs no example, but only a description can show that it was meant so.
            let is_undescribed = self.losses.iter().any(|loss| loss.check.id == checks::NO_DESCRIPTION.id);
            if !takes_nothing || is_undescribed {
                self.lose(&checks::NO_EXAMPLE, || Detail::new(tool.schema_pointer(), "nothing shows how it is called"));
            }
            if let Some(loss) = self.losses.last_mut().filter(|_| takes_nothing && is_undescribed) {
                loss.advice = &checks::NO_DESCRIPTION;
            }
        } else if !has_usage_section(&subject.split(tool.description())) {
            self.parameter_examples();
        }
    }

    fn is_valid(&self, value: &Json, schema: &'a Json) -> bool {
        !matches!(validate(value, schema, &self.subject.outline.resolver), Verdict::Invalid(_))
    }

    /// Whether a valid object of arguments is given. An invalid one beside it costs points.
    fn has_whole_call(&mut self, takes_nothing: bool) -> bool {
        let tool = self.subject.tool;
        let works = |value: &Json| {
            value.is_object()
                && (takes_nothing || !value.members().is_empty())
                && tool.schema().is_none_or(|schema| self.is_valid(value, schema))
        };
        let mut examples = tool.examples();
        examples.retain(|example| self.trusts_scaffolds() || !tool.is_generated_example(example.value));
        let (good, bad): (Vec<_>, Vec<_>) = examples.into_iter().partition(|example| works(example.value));
        if let Some(bad) = bad.first().filter(|_| !good.is_empty()) {
            self.lose(&checks::BAD_EXAMPLE, || {
                Detail::new(&bad.pointer, "an example is not a valid object of arguments")
            });
        }
        !good.is_empty()
    }

    /// Deducts points for parameters with no example. A required parameter weighs twice as much as an optional one, and
    /// a description halves the loss.
    fn parameter_examples(&mut self) {
        let subject = self.subject;
        let weight = |about: &Described<'_, '_>| if about.param.required { 2.0 } else { 1.0 };
        let leaves = || subject.described().filter(|about| !about.param.has_parts);
        let bare: Vec<_> = leaves().filter(|about| !self.is_shown(about)).collect();
        let Some(first) = bare.first() else { return };
        let lost: f64 =
            bare.iter().map(|about| weight(about) * if self.is_undescribed(about) { 1.0 } else { 0.5 }).sum();
        let share = lost / leaves().map(|about| weight(&about)).sum::<f64>();
        let check = if bare.len() == leaves().count() { &checks::NO_EXAMPLE } else { &checks::PARTIAL_EXAMPLE };
        self.lose_share(check, share, || {
            Detail::new(
                &first.param.pointer,
                format!("no example of {}", code_list(bare.iter().map(|about| &about.param.path), 5)),
            )
            .written(format!("in the text of {}: \"…, such as <a real value>\"", code(&first.param.path)))
        });
    }

    /// Whether a model can see how the value is written.
    fn is_shown(&self, about: &Described<'_, 'a>) -> bool {
        let param = about.param;
        let is_evident = param.listed || about.is_numeric() || about.types() == Types::BOOLEAN;
        let is_sample = |value: &Json| !value.is_null() && value.as_str() != Some("");
        is_evident
            || self.subject.tool.has_unknown_in(&param.pointer)
            || about.keyword("format").next().is_some()
            || about.keyword("default").any(is_sample)
            || about.passages.iter().any(|passage| gives_example(&self.subject.split(passage.text)))
            || schema_examples(param.schema, String::new).any(|example| self.is_valid(example.value, param.schema))
    }
}

fn gives_example(split: &Split<'_, '_>) -> bool {
    let text = split.text;
    split.words().any(|(_, key)| LEADS.has(key) || FORMS.has(key))
        || ["e.g", "E.g", "such as", "like "].iter().any(|lead| text.contains(lead))
        || (!text.is_ascii() && text.contains(['例', '如']))
        || has_bracketed_sample(text)
        || !value_list::offered(text).is_empty()
        || value_list::find(text).is_some()
}

/// Whether the text has a sample value in brackets, such as "(SH-1042)".
fn has_bracketed_sample(text: &str) -> bool {
    let mut bracketed = text.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    bracketed.any(|inner| !inner.contains(' ') && inner.contains(|c: char| c.is_ascii_digit()))
}

/// A heading or a lead-in such as "Example:", and then something that is written as a value or a call is.
fn has_usage_section(split: &Split<'_, '_>) -> bool {
    let description = split.text;
    let leads = split.words().filter(|&(word, key)| LEADS.has(key) || word.starts_with("示例")).take(20);
    leads.map(|(word, _)| &description[word.as_ptr().addr() + word.len() - description.as_ptr().addr()..]).any(
        |after| {
            let is_heading = after[..after.floor_char_boundary(20)].contains([':', '：', '\n']);
            is_heading && after[..after.floor_char_boundary(300)].contains(['{', '=', '"', '\'', '`', '('])
        },
    )
}
